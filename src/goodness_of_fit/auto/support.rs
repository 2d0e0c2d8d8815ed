//! Where a model ends.
//!
//! Stein's identity needs functions that vanish at a hard edge. A logarithm moves the edge to infinity,
//! where every function of the test does, so the rows and their scores change variable, and nothing else
//! needs to know. The test stays valid if the edge is not the model's: it is then one of the model's
//! part on that side.

use crate::report::observation::Fact;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::{Run, Stage};
use crate::{Bounds, Error, ErrorKind, Result, Sample};
use alloc::vec::Vec;

/// A value this near a bound, for the bound's size, is on it: one rounding of f32.
const ON_THE_BOUND: f64 = 1.2e-7;
/// Values run up against an edge if their gap from it, over their mean depth behind the nearest one,
/// is under this over the root of the rows. That all but never misses a density that falls to 0 as a
/// straight line. Those that fall much faster have tame scores, and need no edge.
const NEAR: f64 = 10.0;
/// The same, over the rows themselves. It takes in only densities that stop abruptly.
const ABRUPTLY_NEAR: f64 = 10.0;
/// The same for the other end of shares that run up against one, whatever the rows.
const OTHER_END: f64 = 3.0;
/// The same for a bound that is given, whatever the rows. One farther off would change only the rounding.
const WITHIN_SIGHT: f64 = 100.0;
/// Past so many steps from an edge, a step is under a twentieth on the log scale.
const BLURRED_STEPS: f64 = 20.5;
const ROWS_PER_REPORT: usize = 4096;

/// The least, the greatest and the mean of a column.
#[derive(Clone, Copy)]
struct Extent {
    ends: [f64; 2],
    mean: f64,
}

impl Extent {
    /// Whether the values stop within `reach` of an edge below them (side 0) or above them (side 1).
    fn runs_up_to(&self, side: usize, edge: f64, reach: f64) -> bool {
        let inward = [1.0, -1.0][side];
        let gap = inward * (self.ends[side] - edge);
        let depth = inward * (self.mean - self.ends[side]);
        depth > 0.0 && depth.is_finite() && (-slack(edge)..=reach * depth).contains(&gap)
    }

    /// Shares end at 0 and 1, and sizes at 0. Any other column is near 1 mostly by chance.
    fn likely_edges(&self, rows: f64) -> [Option<f64>; 2] {
        let (near, abruptly_near) = (NEAR / libm::sqrt(rows), ABRUPTLY_NEAR / rows);
        let reaches =
            |[low, high]: [f64; 2]| self.runs_up_to(0, 0.0, low) && self.runs_up_to(1, 1.0, high);
        let far = near.max(OTHER_END);
        if reaches([near, far]) || reaches([far, near]) {
            return [Some(0.0), Some(1.0)];
        }
        [0, 1].map(|side| {
            let mut candidates = [(0.0, near), (1.0, abruptly_near)];
            // The nearer comes first.
            candidates.rotate_left(1 - side);
            let found =
                candidates.into_iter().find(|&(edge, reach)| self.runs_up_to(side, edge, reach));
            found.map(|(edge, _)| edge)
        })
    }
}

fn slack(bound: f64) -> f64 {
    ON_THE_BOUND * bound.abs()
}

/// The edges that one column runs up against: below it, and above it.
struct Edges {
    column: usize,
    edges: [Option<f64>; 2],
    /// For an edge that some value is on, the distance to the nearest that is not. Otherwise 0.
    steps: [f64; 2],
}

impl Edges {
    fn new(sample: Sample, column: usize, edges: [Option<f64>; 2], extent: &Extent) -> Self {
        let step = |side: usize| {
            let is_touched = |edge: &f64| (extent.ends[side] - edge).abs() <= slack(*edge);
            let Some(edge) = edges[side].filter(is_touched) else { return 0.0 };
            let distances = (0..sample.rows()).map(|row| (sample.get(row, column) - edge).abs());
            distances.filter(|&distance| distance > slack(edge)).fold(f64::MAX, f64::min)
        };
        Self { column, edges, steps: [0, 1].map(step) }
    }

    /// A value's distance from one edge. Values on an edge were rounded, and a logarithm would magnify the
    /// steps near it, so there each goes to a random place in its step.
    fn distance(&self, side: usize, value: f64, stream: &mut Stream) -> Option<f64> {
        let (distance, step) = ((value - self.edges[side]?).abs(), self.steps[side]);
        let is_near = distance < BLURRED_STEPS * step;
        let blur = if is_near { step * (stream.uniform() - 0.5) } else { 0.0 };
        Some((distance + blur).abs().max(f64::MIN_POSITIVE))
    }

    /// A value and its score in the new variable, ln(distance to the low edge / that to the high one).
    fn open(&self, value: f64, score: f64, stream: &mut Stream) -> (f64, f64) {
        // The new score is the old one times dx/dy, plus the slope of dx/dy.
        match [0, 1].map(|side| self.distance(side, value, stream)) {
            [Some(below), Some(above)] => {
                let share = below / (below + above);
                (libm::log(below) - libm::log(above), score * share * above + 1.0 - 2.0 * share)
            }
            [Some(below), None] => (libm::log(below), score * below + 1.0),
            [None, Some(above)] => (-libm::log(above), score * above - 1.0),
            [None, None] => (value, score),
        }
    }

    fn close(&self, opened: f64) -> f64 {
        match self.edges {
            [Some(low), Some(high)] => low + (high - low) / (1.0 + libm::exp(-opened)),
            [Some(low), None] => low + libm::exp(opened),
            [None, Some(high)] => high - libm::exp(-opened),
            [None, None] => opened,
        }
    }
}

#[derive(Default)]
pub(super) struct Support {
    bounded: Vec<Edges>,
    /// The edges that were taken for granted, and the values past those that were given.
    pub facts: Vec<Fact>,
}

impl Support {
    /// With `guesses`, a column that has no bounds may still be taken to have edges.
    pub fn find(run: &Run, sample: Sample, given: &[Bounds], guesses: bool) -> Result<Self> {
        let given = by_column(given, sample.columns())?;
        let mut support = Self::default();
        for (column, (extent, given)) in extents(run, sample)?.iter().zip(given).enumerate() {
            let in_sight =
                |side: usize, end: f64| extent.runs_up_to(side, end, WITHIN_SIGHT).then_some(end);
            let edges = match given {
                Some([low, high]) => [in_sight(0, low), in_sight(1, high)],
                None if guesses => extent.likely_edges(sample.rows() as f64),
                None => [None; 2],
            };
            if let Some(fact) = given.and_then(|ends| outside(sample, column, ends, extent)) {
                push(&mut support.facts, fact)?;
            }
            for edge in edges.into_iter().flatten().filter(|_| given.is_none()) {
                push(&mut support.facts, Fact::Bounded { column, edge })?;
            }
            if edges != [None; 2] {
                push(&mut support.bounded, Edges::new(sample, column, edges, extent))?;
            }
        }
        Ok(support)
    }

    pub fn has_edges(&self) -> bool {
        !self.bounded.is_empty()
    }

    /// Whether some value lies past a bound that was given.
    pub fn is_passed(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::OutOfRange { .. }))
    }

    /// The rows and their `scores` in the new variables, each row after row.
    pub fn open(&self, run: &Run, sample: Sample, scores: &[f64]) -> Result<[Vec<f64>; 2]> {
        let (mut rows, mut scores) =
            (filled(scores.len(), 0.0)?, collected(scores.iter().copied())?);
        let (columns, mut stream) = (sample.columns(), run.stream(Purpose::Rounding, 1));
        for (row, (values, scores)) in
            rows.chunks_mut(columns).zip(scores.chunks_mut(columns)).enumerate()
        {
            if row.is_multiple_of(ROWS_PER_REPORT) {
                run.report(Stage::Preparing, row, sample.rows())?;
            }
            sample.read_row(row, values);
            for edges @ &Edges { column, .. } in &self.bounded {
                let (value, score) = edges.open(values[column], scores[column], &mut stream);
                // A huge score times a huge distance overflows.
                (values[column], scores[column]) = (value, score.clamp(f64::MIN, f64::MAX));
            }
        }
        Ok([rows, scores])
    }

    /// Takes a point back to the caller's variables.
    pub fn close(&self, point: &mut [f64]) {
        self.bounded
            .iter()
            .for_each(|edges| point[edges.column] = edges.close(point[edges.column]));
    }
}

pub(super) fn is_outside([low, high]: [f64; 2], value: f64) -> bool {
    value < low - slack(low) || value > high + slack(high)
}

fn outside(sample: Sample, column: usize, ends: [f64; 2], extent: &Extent) -> Option<Fact> {
    if !extent.ends.iter().any(|&value| is_outside(ends, value)) {
        return None;
    }
    let mut rows = (0..sample.rows()).filter(|&row| is_outside(ends, sample.get(row, column)));
    let row = rows.next()?;
    Some(Fact::OutOfRange { column, rows: 1 + rows.count(), row, value: sample.get(row, column) })
}

fn by_column(given: &[Bounds], columns: usize) -> Result<Vec<Option<[f64; 2]>>> {
    let mut ends = filled(columns, None)?;
    for &Bounds { column, low, high } in given {
        let refusal =
            |cause| Error::new(ErrorKind::Option, cause).about("bounds").in_column(column);
        let Some(ends) = ends.get_mut(column) else {
            return Err(refusal("the sample has only {} columns").with([columns]));
        };
        if low.is_nan() || high.is_nan() {
            return Err(refusal("an end is NaN; an open end is infinite"));
        } else if low >= high {
            return Err(refusal("the low end must be below the high one"));
        } else if ends.replace([low, high]).is_some() {
            return Err(refusal("the column is given twice"));
        }
    }
    Ok(ends)
}

fn extents(run: &Run, sample: Sample) -> Result<Vec<Extent>> {
    let empty = Extent { ends: [f64::INFINITY, f64::NEG_INFINITY], mean: 0.0 };
    let (mut extents, mut values) =
        (filled(sample.columns(), empty)?, filled(sample.columns(), 0.0)?);
    let share = 1.0 / sample.rows() as f64;
    for row in 0..sample.rows() {
        if row.is_multiple_of(ROWS_PER_REPORT) {
            run.report(Stage::Preparing, row, sample.rows())?;
        }
        sample.read_row(row, &mut values);
        for (Extent { ends: [least, greatest], mean }, &value) in extents.iter_mut().zip(&values) {
            (*least, *greatest) = (least.min(value), greatest.max(value));
            *mean += share * value;
        }
    }
    Ok(extents)
}

#[test]
fn an_opened_score_is_the_slope_of_the_opened_density() {
    use crate::numeric::testing::assert_close;
    // Any smooth log density will do.
    let (log_density, score) = (|x: f64| x.sin() - x * x, |x: f64| x.cos() - 2.0 * x);
    for edges in [[Some(-1.0), Some(3.0)], [Some(0.0), None], [None, Some(1.0)]] {
        let edges = Edges { column: 0, edges, steps: [0.0; 2] };
        let slope = |f: &dyn Fn(f64) -> f64, at: f64| (f(at + 1e-4) - f(at - 1e-4)) / 2e-4;
        let opened_density =
            |y: f64| log_density(edges.close(y)) + slope(&|y| edges.close(y), y).ln();
        let (y, opened_score) =
            edges.open(0.3, score(0.3), &mut Stream::new(0, Purpose::Rounding, 0));
        assert_close(edges.close(y), 0.3, 1e-12);
        assert_close(opened_score, slope(&opened_density, y), 1e-5);
    }
}
