//! Rounded values, and rounded probabilities.
//!
//! A rounded value stands for all that round to it, so it gets the probability of them all, as a
//! value of a discrete model does. Otherwise a large sample would be rejected for its ties, and a
//! value written as 0.000000 for lying at the edge of the model.

use super::cells::{Cell, Cells, probabilities};
use crate::goodness_of_fit::model::Model;
use crate::numeric::tails::{normal_quantile, normal_tail};
use crate::runtime::buffer::{collected, push};
use crate::runtime::workers::{Run, Stage};
use crate::table::precision::Storage;
use crate::{Error, ErrorKind, Result, Sample};
use alloc::vec::Vec;
use libm::{exp, log, sqrt};

/// Rounding is left alone where it moves a count by under a tenth of its standard deviation,
const NEGLIGIBLE_SQUARE: f64 = 0.01;
/// for a range with this probability, or for the tail beyond the value if that has less.
const SMALL_RANGE: f64 = 1.0 / 64.0;
/// A step of more than this share of the standard deviation is no rounding of a measurement,
const COARSEST: f64 = 0.5;
/// unless it adds no more mean probability above the values than that does for a normal model. A
/// discrete model's steps add none.
const MOST_GAINED: f64 = 0.075;
/// Standard errors by which half a step may move the mean probability, before it matters whether
/// the model is discrete or the values rounded. This many raise a level of 5% to 7%.
const HARMLESS_SHIFT: f64 = 0.4;
/// A value's step is used if it holds this many of its probability's, which otherwise say it better.
const CLEARLY_WIDER: f64 = 1.5;
/// A step at the model's edge that expects fewer rows than this does not explain a value there.
const FEWEST_AT_EDGE: f64 = 0.01;
/// An edge is looked for within this share of the gap to the next value: little, but enough to move
/// a probability near 1.
const NEAR_EDGE: f64 = 1e-6;
/// The density there is at least this share of its mean over the gap, or it is taken to die away.
const LEAST_EDGE_DENSITY: f64 = 0.5;
/// Values between two reports of progress.
const VALUES_PER_REPORT: usize = 4096;

/// What was made of a column's steps, where that could change the verdict.
#[derive(Clone, Copy, Default)]
pub(super) struct Rounding {
    /// The step that was allowed for, at the middle value.
    pub step: Option<f64>,
    /// Whether the model may be a discrete one, for all that its probabilities show.
    pub may_be_discrete: bool,
}

/// The cells of one value, and the probabilities at the ends of its step.
struct Widened {
    first: usize,
    count: usize,
    ends: [f64; 2],
}

/// Gives each rounded value the probability of its step.
pub(super) fn widen_values(
    run: &Run,
    sample: Sample,
    model: Model,
    cells: &mut Cells,
) -> Result<Rounding> {
    let storage = Storage::of_column(sample, cells.column);
    let (rows, step) =
        (cells.list.len() as f64, storage.step(cells.list[cells.list.len() / 2].value));
    let are_counts = step == 1.0;
    let rounded_afterwards = cells.groups().any(|group| group[0].at != group[group.len() - 1].at);
    if rounded_afterwards || are_counts && cells.has_atoms {
        return Ok(Rounding::default());
    }
    let widened = steps(run, model, cells, storage)?;
    let gain = |one: &Widened| one.count as f64 * (one.ends[1] - cells.list[one.first].at);
    let mean_gain = widened.iter().map(gain).sum::<f64>() / rows;
    let matters = shift_matters(mean_gain, rows);
    let is_table = matches!(model, Model::Cdf { below: None, .. });
    let has_ties = widened.iter().any(|one| one.count > 1);
    if matters && is_table && are_counts && has_ties {
        let cause = "the values are whole numbers with ties, so the distribution function just below each is needed too: P(X < x) for a discrete model, or for rounded measurements its values at x - 1/2 and x + 1/2";
        return Err(Error::new(ErrorKind::Value, cause).about("sample").in_column(cells.column));
    }
    let is_measured = mean_gain <= MOST_GAINED || step <= COARSEST * deviation(&cells.list);
    for Widened { first, count, ends } in widened.into_iter().filter(|_| is_measured) {
        for cell in &mut cells.list[first..][..count] {
            [cell.below, cell.at] = ends;
        }
    }
    let is_told = matters && is_measured;
    Ok(Rounding { step: is_told.then_some(step), may_be_discrete: is_told && is_table && has_ties })
}

/// Whether it would show if the probabilities of so many rows were all moved by `shift`.
pub(super) fn shift_matters(shift: f64, rows: f64) -> bool {
    // A uniform value has a variance of 1/12.
    shift * sqrt(12.0 * rows) > HARMLESS_SHIFT
}

fn deviation(cells: &[Cell]) -> f64 {
    let rows = cells.len() as f64;
    let mean: f64 = cells.iter().map(|cell| cell.value / rows).sum();
    sqrt(cells.iter().map(|cell| (cell.value - mean) * (cell.value - mean) / rows).sum())
}

/// The values whose steps are worth allowing for.
fn steps(run: &Run, model: Model, cells: &Cells, storage: Storage) -> Result<Vec<Widened>> {
    let distinct = collected(cells.groups().map(|group| group[0]))?;
    let (curve, rows) = (Curve::through(&distinct), cells.list.len() as f64);
    let (mut widened, mut first) = (Vec::new(), 0);
    // Steps only grow away from 0, so this one spares most values the search for their own.
    let widest =
        storage.step(distinct[0].value.abs().max(distinct[distinct.len() - 1].value.abs()));
    for (index, group) in cells.groups().enumerate() {
        if index.is_multiple_of(VALUES_PER_REPORT) {
            run.report(Stage::Preparing, first, cells.list.len())?;
        }
        let (cell, count) = (group[0], group.len());
        first += count;
        let tail = cell.at.min(1.0 - cell.at).min(SMALL_RANGE);
        let slope = steepest(&distinct, index);
        let is_visible = |step: f64| {
            let mass = step * slope;
            // Values between equal probabilities show no slope, and at an edge it may be infinite.
            slope == 0.0 || tail == 0.0 || rows * mass * mass >= NEGLIGIBLE_SQUARE * tail
        };
        if cell.mass() > 0.0 || !is_visible(widest) || !is_visible(storage.step(cell.value)) {
            continue;
        }
        let half = half_step(storage, &distinct, index);
        let low = (cell.value - half).min(cell.value.next_down());
        let high = (cell.value + half).max(cell.value.next_up());
        let ask = |value| match model {
            Model::CdfFunction(_) => {
                probabilities(model, [cell.row as usize, cells.column], value).map(|[_, at]| at)
            }
            _ => Ok(curve.before(index + usize::from(value > cell.value), value)),
        };
        // `min` and `max` pass over a NaN, which a function may give beyond its range.
        let mut ends = [ask(low)?.min(cell.at).max(0.0), ask(high)?.max(cell.at).min(1.0)];
        if count == 1 && tail == 0.0 && rows * (ends[1] - ends[0]) < FEWEST_AT_EDGE {
            ends = gap_at_edge(&distinct, index, ask)?.unwrap_or(ends);
        }
        let is_exact = matches!(model, Model::CdfFunction(_));
        if ends[1] - ends[0] > if is_exact { 0.0 } else { CLEARLY_WIDER * cells.resolution } {
            push(&mut widened, Widened { first: first - count, count, ends })?;
        }
    }
    Ok(widened)
}

/// A 0 also stands for all that underflow to it, short of the values that did not.
fn half_step(storage: Storage, distinct: &[Cell], index: usize) -> f64 {
    let value = distinct[index].value;
    let half = 0.5 * storage.step(value);
    if value != 0.0 {
        return half;
    }
    let neighbours =
        [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| distinct.get(at));
    let underflow =
        neighbours.map(|next| 0.5 * next.value.abs()).fold(storage.underflow(), f64::min);
    half.max(underflow)
}

/// The probabilities from a value halfway to its neighbour, if it lies on an edge with density.
///
/// A generator gives the edge itself when its uniform draw is 0, however many digits the other values
/// have. So one row there stands for those up to halfway. Several are a point mass.
fn gap_at_edge(
    distinct: &[Cell],
    index: usize,
    ask: impl Fn(f64) -> Result<f64>,
) -> Result<Option<[f64; 2]>> {
    let cell = distinct[index];
    let inward = if cell.at == 0.0 { index + 1 } else { index.wrapping_sub(1) };
    let Some(next) = distinct.get(inward) else { return Ok(None) };
    let gap = (next.at - cell.at).abs();
    let ends = if cell.at == 0.0 { [0.0, 0.5 * gap] } else { [1.0 - 0.5 * gap, 1.0] };
    let near = ask(cell.value + NEAR_EDGE * (next.value - cell.value))?;
    let density = (near - cell.at).abs() / NEAR_EDGE;
    Ok((density > LEAST_EDGE_DENSITY * gap).then_some(ends))
}

/// The greater slope of the distribution function, from a value to its neighbours.
fn steepest(distinct: &[Cell], index: usize) -> f64 {
    let near = &distinct[index.saturating_sub(1)..distinct.len().min(index + 2)];
    let slope = |pair: &[Cell]| (pair[1].below - pair[0].at) / (pair[1].value - pair[0].value);
    near.windows(2).map(slope).fold(0.0, f64::max)
}

/// The distribution function between the values that it was given at.
///
/// It is drawn straight on scales where most are nearly so: normal scores against the value or, if
/// it reaches 0 or 1, log odds against the logarithm of the distance from there.
struct Curve<'a> {
    knots: &'a [Cell],
    /// The knots strictly between probabilities 0 and 1.
    inner: core::ops::Range<usize>,
}

impl<'a> Curve<'a> {
    fn through(knots: &'a [Cell]) -> Self {
        let start = knots.iter().take_while(|knot| knot.at == 0.0).count();
        let beyond = knots.iter().rev().take_while(|knot| knot.at == 1.0).count();
        Self { knots, inner: start..knots.len() - beyond }
    }

    /// The probability at a value that lies between the knot `next` and the one before it.
    fn before(&self, next: usize, value: f64) -> f64 {
        let Self { knots, inner } = self;
        let least = next.checked_sub(1).map_or(0.0, |before| knots[before].at);
        let most = knots.get(next).map_or(1.0, |knot| knot.below);
        if inner.len() < 2 || most <= least {
            return f64::NAN;
        }
        let right = next.clamp(inner.start + 1, inner.end - 1);
        let (left, right) = (knots[right - 1], knots[right]);
        let [from, to, here] = [left.value, right.value, value].map(|value| self.across(value));
        let between = |low: f64, high: f64| low + (high - low) * (here - from) / (to - from);
        let estimate = if self.has_edge() {
            let log_odds = |probability: f64| log(probability / (1.0 - probability));
            1.0 / (1.0 + exp(-between(log_odds(left.at), log_odds(right.below))))
        } else {
            normal_tail(-between(normal_quantile(left.at), normal_quantile(right.below)))
        };
        estimate.clamp(least, most)
    }

    fn has_edge(&self) -> bool {
        self.inner.len() < self.knots.len()
    }

    fn across(&self, value: f64) -> f64 {
        let low = self.inner.start.checked_sub(1).map(|edge| log(value - self.knots[edge].value));
        let high = self.knots.get(self.inner.end).map(|edge| log(edge.value - value));
        if self.has_edge() { low.unwrap_or(0.0) - high.unwrap_or(0.0) } else { value }
    }
}

/// Gives each rounded probability its step. One that is far smaller was not rounded to it.
pub(super) fn widen_probabilities(cells: &mut Cells) {
    let half = 0.5 * cells.resolution;
    for cell in cells.list.iter_mut().filter(|cell| cell.mass() < half) {
        if cell.at == 0.0 || cell.at > half {
            (cell.below, cell.at) = ((cell.below - half).max(0.0), (cell.at + half).min(1.0));
        }
    }
}
