//! Statistics of single columns, and the p-value of each column adjusted for all of them.

use super::parts::Kind;
use super::shared::Shared;
use super::weights::{self, Statistic, Weight, emphasis_within_strata, location_emphasis};
use crate::numeric::{lanes::LANES, matrix::Matrix};
use crate::resample::{max_t::MaxT, scores::Scores, sheet::Sheet};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::workers::Run;
use crate::table::feature::Feature;
use crate::table::ranks::{SCORE, SQUARED_SCORE, TAILS, VALUE, WAVES};
use crate::{Change, Outcome, Result, Standout};
use alloc::vec::Vec;
use core::ops::Range;

/// How a tally joins the features' standard scores z.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// The largest z², for a change in one column.
    Largest,
    /// Σ z², for changes in many.
    Squares,
    /// (Σ z)², for a drift that all columns share.
    Drift,
}

const fn lane(index: usize) -> Range<usize> {
    index..index + 1
}

/// The first wave is a bounded measure of location, and the second of spread.
const ROBUST_LOCATION: Range<usize> = lane(WAVES.start);
const RIPPLES: Range<usize> = WAVES.start + 2..WAVES.end;

const TALLIES: [(Weight, Join, Range<usize>); 11] = [
    (weights::SCORE_LARGEST, Join::Largest, lane(SCORE)),
    (weights::SCORE_SUM, Join::Squares, lane(SCORE)),
    (weights::VALUE_LARGEST, Join::Largest, lane(VALUE)),
    (weights::RANK_SUM, Join::Squares, ROBUST_LOCATION),
    (weights::RANK_DRIFT, Join::Drift, ROBUST_LOCATION),
    (weights::SQUARE_LARGEST, Join::Largest, lane(SQUARED_SCORE)),
    (weights::SQUARE_SUM, Join::Squares, lane(SQUARED_SCORE)),
    (weights::SQUARE_DRIFT, Join::Drift, lane(SQUARED_SCORE)),
    (weights::TAIL_LARGEST, Join::Largest, TAILS),
    (weights::TAIL_SUM, Join::Squares, TAILS),
    (weights::RIPPLE_LARGEST, Join::Largest, RIPPLES),
];

/// A column's evidence is its largest z² less a handicap, so that a plain change is preferred. Each
/// lane also says what changed if it is higher in X, and if it is higher in Y.
const SIGNS: [(Range<usize>, f32, [Change; 2]); 6] = [
    (lane(SCORE), 0.0, [Change::Lower, Change::Higher]),
    (ROBUST_LOCATION, 1.0, [Change::Higher, Change::Lower]),
    (lane(VALUE), 2.0, [Change::Lower, Change::Higher]),
    (lane(SQUARED_SCORE), 1.0, [Change::Narrower, Change::Wider]),
    (TAILS, 3.0, [Change::Shape; 2]),
    (RIPPLES, 5.0, [Change::Shape; 2]),
];

/// Any shift moves the tails too, so as an explanation, "shape" gets only this share of its z².
const SHAPE_CREDIT: f32 = 0.6;

/// Features whose scores are computed at once, each in a vector of its own.
pub(super) const GROUP: usize = 8;

pub(super) struct Columns {
    /// Each of [`TALLIES`], then the largest evidence of any column.
    tallies: Vec<Vec<f32>>,
    /// Each feature's observed evidence, and what it points to, in each contrast.
    observed: Vec<(f32, Change)>,
}

impl Columns {
    pub fn empty(shared: &Shared) -> Result<Self> {
        Ok(Self {
            tallies: (0..=TALLIES.len()).map(|_| shared.draws.zeros()).collect::<Result<_>>()?,
            observed: Vec::new(),
        })
    }

    pub fn new(run: &Run, shared: &Shared, features: Range<usize>) -> Result<Self> {
        let (mut columns, ranks) = (Self::empty(shared)?, &shared.ranks);
        for first in features.clone().step_by(GROUP) {
            let group = first..features.end.min(first + GROUP);
            let fill = |rows: &[u32], out: &mut Matrix| {
                for (at, &row) in rows.iter().enumerate() {
                    let values = shared.rows.row(row as usize);
                    for (feature, lanes) in group.clone().zip(out.row_mut(at).as_chunks_mut().0) {
                        let grade = ranks.grades[feature][row as usize];
                        *lanes = ranks.functions[usize::from(grade)].0;
                        lanes[VALUE] = values[feature];
                    }
                }
            };
            let scores = shared.draws.scores_of_families(run, group.len() * LANES, LANES, fill)?;
            for start in (0..group.len()).map(|index| index * LANES) {
                columns.add(&shared.draws.sheet, &scores, start)?;
            }
        }
        Ok(columns)
    }

    fn add(&mut self, sheet: &Sheet, scores: &Scores, start: usize) -> Result<()> {
        for ((_, join, lanes), tally) in TALLIES.into_iter().zip(&mut self.tallies) {
            lanes.for_each(|lane| match join {
                Join::Largest => scores.keep_largest(start + lane, 0.0, tally),
                Join::Squares => scores.add_square(start + lane, tally),
                Join::Drift => scores.add(start + lane, tally),
            });
        }
        for (lanes, handicap, _) in SIGNS {
            let largest = &mut self.tallies[TALLIES.len()];
            lanes.for_each(|lane| scores.keep_largest(start + lane, -handicap, largest));
        }
        // A group is the X of its contrast, and is spoken of as Y is.
        let sign = if sheet.has_groups() { -1.0 } else { 1.0 };
        let finding = |column: usize| finding(|lane| sign * scores.at(start + lane, column));
        let columns = sheet.telling_columns(|column| finding(column).0)?;
        columns.into_iter().try_for_each(|column| push(&mut self.observed, finding(column)))
    }

    /// Adds the features that follow this one's.
    pub fn merge(&mut self, more: Self) -> Result<()> {
        let joins = TALLIES.into_iter().map(|(_, join, _)| join).chain([Join::Largest]);
        for ((tally, more), join) in self.tallies.iter_mut().zip(more.tallies).zip(joins) {
            tally
                .iter_mut()
                .zip(more)
                .for_each(|(a, b)| *a = if join == Join::Largest { a.max(b) } else { *a + b });
        }
        more.observed.into_iter().try_for_each(|observed| push(&mut self.observed, observed))
    }

    pub fn statistics(&self, features: usize, has_strata: bool) -> Result<Vec<Statistic>> {
        let emphasis = location_emphasis(features);
        let statistics =
            TALLIES.into_iter().zip(&self.tallies).map(|((weight, join, _), tally)| {
                let by_design = if has_strata { emphasis_within_strata(weight) } else { 1.0 };
                let weight = weight.times(by_design);
                let weight =
                    if weight.0 == Kind::Location { weight.times(emphasis) } else { weight };
                let values =
                    tally.iter().map(|&sum| if join == Join::Drift { sum * sum } else { sum });
                Ok(weight.on(collected(values)?))
            });
        statistics.collect()
    }

    /// Gives each column its adjusted p-value, and each of several groups its columns.
    pub fn report(
        mut self,
        sheet: &Sheet,
        features: &[Feature],
        outcome: &mut Outcome,
    ) -> Result<()> {
        let largest = sheet.greatest(self.tallies.swap_remove(TALLIES.len()));
        let max_t = MaxT::new(largest, outcome.p_value);
        let contrasts =
            features.iter().flat_map(|feature| (0..sheet.contrasts()).map(move |at| (feature, at)));
        let mut order =
            collected(contrasts.zip(self.observed).filter(|found| found.0.0.factor != 0.0))?;
        order.sort_unstable_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b));
        // A column's strongest feature comes first, and has the word.
        let mut is_named = filled(outcome.columns.len() * sheet.contrasts(), false)?;
        for ((feature, group), (evidence, change)) in order.into_iter().rev() {
            let (column, p_value) = (feature.column as usize, max_t.p_value(evidence));
            let change = match (feature.role, change) {
                (Feature::VALUE, _) => change,
                (Feature::MISSING, Change::Higher) => Change::MoreMissing,
                (Feature::MISSING, _) => Change::LessMissing,
                _ => Change::Frequencies,
            };
            let stands_out = p_value <= outcome.alpha;
            let report = &mut outcome.columns[column];
            if report.p_value.is_none() {
                (report.p_value, report.change) = (Some(p_value), stands_out.then_some(change));
                report.group = (stands_out && sheet.has_groups()).then_some(group);
            }
            let was_named =
                core::mem::replace(&mut is_named[column * sheet.contrasts() + group], true);
            if stands_out && sheet.has_groups() && !was_named {
                let group = &mut outcome.groups[group];
                group.p_value = group.p_value.min(p_value);
                push(&mut group.columns, Standout { column, p_value, change })?;
            }
        }
        Ok(())
    }
}

/// A feature's evidence and what it points to, from the `score` of each of its lanes.
fn finding(score: impl Fn(usize) -> f32) -> (f32, Change) {
    let mut evidence = 0.0f32;
    let (mut best_merit, mut explanation) = (f32::NEG_INFINITY, Change::Shape);
    for (lanes, handicap, changes) in SIGNS {
        for z in lanes.map(&score) {
            evidence = evidence.max(z * z - handicap);
            let credit = if changes[0] == Change::Shape { SHAPE_CREDIT } else { 1.0 };
            let merit = z * z * credit - handicap;
            if merit > best_merit {
                (best_merit, explanation) = (merit, changes[usize::from(z < 0.0)]);
            }
        }
    }
    (evidence, explanation)
}
