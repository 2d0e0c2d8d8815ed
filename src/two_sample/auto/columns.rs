//! Statistics of single columns, and the p-value of each column adjusted for all of them.

use super::parts::{Kind, Statistic};
use super::ranks::{SCORE, SQUARED_SCORE, TAILS, VALUE, WAVES};
use super::shared::{Scores, Shared};
use crate::numeric::lanes::LANES;
use crate::runtime::buffer::{collected, push};
use crate::runtime::workers::Run;
use crate::table::feature::Feature;
use crate::{Change, Outcome, Result};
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

const TALLIES: [(Kind, f32, Join, Range<usize>); 11] = [
    (Kind::Location, 8.0, Join::Largest, lane(SCORE)),
    (Kind::Location, 3.0, Join::Squares, lane(SCORE)),
    (Kind::Location, 1.0, Join::Largest, lane(VALUE)),
    (Kind::Location, 2.0, Join::Squares, ROBUST_LOCATION),
    (Kind::Location, 4.0, Join::Drift, ROBUST_LOCATION),
    (Kind::Spread, 5.0, Join::Largest, lane(SQUARED_SCORE)),
    (Kind::Spread, 1.5, Join::Squares, lane(SQUARED_SCORE)),
    (Kind::Spread, 2.5, Join::Drift, lane(SQUARED_SCORE)),
    (Kind::Shape, 4.0, Join::Largest, TAILS),
    (Kind::Shape, 0.5, Join::Squares, TAILS),
    (Kind::Shape, 2.0, Join::Largest, RIPPLES),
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

/// Features whose scores are computed at once, each in a vector of its own.
const GROUP: usize = 8;

pub(super) struct Columns {
    /// Each of [`TALLIES`], then the largest evidence of any column.
    tallies: Vec<Vec<f32>>,
    /// Each feature's observed evidence, and what it points to.
    observed: Vec<(f32, Change)>,
}

impl Columns {
    pub fn empty(shared: &Shared) -> Result<Self> {
        Ok(Self {
            tallies: (0..=TALLIES.len()).map(|_| shared.zeros()).collect::<Result<_>>()?,
            observed: Vec::new(),
        })
    }

    pub fn new(run: &Run, shared: &Shared, features: Range<usize>) -> Result<Self> {
        let (mut columns, ranks) = (Self::empty(shared)?, &shared.ranks);
        for first in features.clone().step_by(GROUP) {
            let group = first..features.end.min(first + GROUP);
            let scores =
                shared.scores_of_families(run, group.len() * LANES, LANES, |rows, out| {
                    for (at, &row) in rows.iter().enumerate() {
                        let values = shared.rows.row(row as usize);
                        for (feature, lanes) in group.clone().zip(out.row_mut(at).as_chunks_mut().0)
                        {
                            *lanes =
                                ranks.functions[usize::from(ranks.grades[feature][row as usize])].0;
                            lanes[VALUE] = values[feature];
                        }
                    }
                })?;
            for start in (0..group.len()).map(|index| index * LANES) {
                columns.add(&scores, start)?;
            }
        }
        Ok(columns)
    }

    fn add(&mut self, scores: &Scores, start: usize) -> Result<()> {
        for ((_, _, join, lanes), tally) in TALLIES.into_iter().zip(&mut self.tallies) {
            lanes.for_each(|lane| match join {
                Join::Largest => scores.keep_largest(start + lane, 0.0, tally),
                Join::Squares => scores.add_square(start + lane, tally),
                Join::Drift => scores.add(start + lane, tally),
            });
        }
        // The evidence, and separately the best explanation. Any shift moves the tails too, so
        // "shape" must win by a wide margin.
        let (mut evidence, mut best) = (0.0f32, (f32::NEG_INFINITY, Change::Shape));
        for (lanes, handicap, changes) in SIGNS {
            for lane in lanes {
                scores.keep_largest(start + lane, -handicap, &mut self.tallies[TALLIES.len()]);
                let z = scores.observed(start + lane);
                evidence = evidence.max(z * z - handicap);
                let merit = z * z * if changes[0] == Change::Shape { 0.6 } else { 1.0 } - handicap;
                if merit > best.0 {
                    best = (merit, changes[usize::from(z < 0.0)]);
                }
            }
        }
        push(&mut self.observed, (evidence, best.1))
    }

    /// Adds the features that follow this one's.
    pub fn merge(&mut self, more: Self) -> Result<()> {
        let joins = TALLIES.into_iter().map(|tally| tally.2).chain([Join::Largest]);
        for ((tally, more), join) in self.tallies.iter_mut().zip(more.tallies).zip(joins) {
            tally
                .iter_mut()
                .zip(more)
                .for_each(|(a, b)| *a = if join == Join::Largest { a.max(b) } else { *a + b });
        }
        more.observed.into_iter().try_for_each(|observed| push(&mut self.observed, observed))
    }

    pub fn statistics(&self) -> Result<Vec<Statistic>> {
        let statistics =
            TALLIES.into_iter().zip(&self.tallies).map(|((kind, weight, join, _), tally)| {
                // A lone column is its own principal component, so location takes that part's weight.
                let weight = if self.observed.len() == 1 && kind == Kind::Location {
                    1.5 * weight
                } else {
                    weight
                };
                Ok(kind.weighing(
                    weight,
                    collected(tally.iter().map(|&v| if join == Join::Drift { v * v } else { v }))?,
                ))
            });
        statistics.collect()
    }

    /// Westfall and Young's max-T: a column's p-value is how often any column does as well under
    /// permutation. None is put below the whole test's, so a column is named only if that rejects.
    pub fn report(mut self, features: &[Feature], outcome: &mut Outcome) -> Result<()> {
        let largest = &mut self.tallies[TALLIES.len()];
        largest.sort_unstable_by(|a, b| b.total_cmp(a));
        let mut order = collected(
            features.iter().zip(self.observed).filter(|(feature, _)| feature.factor != 0.0),
        )?;
        order.sort_unstable_by(|a, b| a.1.0.total_cmp(&b.1.0));
        // A column's strongest feature comes last, and has the last word.
        for (feature, (evidence, change)) in order {
            let reached =
                largest.partition_point(|&value| value >= evidence - 1e-4 * (1.0 + evidence));
            let p_value = (reached as f64 / largest.len() as f64).max(outcome.p_value);
            let change = match (feature.role, change) {
                (Feature::VALUE, _) => change,
                (Feature::MISSING, Change::Higher) => Change::MoreMissing,
                (Feature::MISSING, _) => Change::LessMissing,
                _ => Change::Frequencies,
            };
            let column = &mut outcome.columns[feature.column as usize];
            (column.p_value, column.change) =
                (Some(p_value), (p_value <= outcome.alpha).then_some(change));
        }
        Ok(())
    }
}
