//! From a statistic's resampled values to a p-value.

use super::blocks;
use super::labels::{Scheme, smallest_p};
use crate::design::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::order::select;
use crate::runtime::buffer::collected;
use alloc::vec::Vec;

/// A chi-square tail is nothing beyond this, at any degrees of freedom that a test can have.
const FAR_CHI_SQUARE: f64 = 1e4;
/// The clusters that an error asks for, at most. They reach any level that could be wanted.
const MOST_CLUSTERS_ASKED: usize = 200;

/// A statistic, and where it lies in its null distribution.
pub(crate) struct Significance {
    pub statistic: f64,
    pub p_value: f64,
    /// The smallest p-value that could have come out.
    pub floor: f64,
    /// The same, however many resamples had been drawn.
    pub floor_of_rows: f64,
    /// The statistic must pass this for the test to reject.
    pub threshold: f64,
    /// The resampled values.
    pub null: Vec<f64>,
}

/// What a p-value needs besides the values.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub alpha: f64,
    /// The smallest p-value that the units allow.
    pub smallest_p: f64,
    /// Values this close to the observed one count as ties. Sums cancel, so methods scale it by
    /// their summands, not by the statistic.
    pub tolerance: f64,
}

pub(crate) const NOT_FINITE: Error = Error::new(
    ErrorKind::Numerical,
    "the statistic is not finite; the values or the bandwidth are too extreme",
);

impl Significance {
    /// p = (1 + resampled values at least as large) / (1 + resamples), with the observed value first.
    pub fn from_values(values: Vec<f64>, rules: Rules) -> Result<Self> {
        if !values.iter().chain([&rules.tolerance]).all(|value| value.is_finite()) {
            return Err(NOT_FINITE);
        }
        let count = values.len() as f64;
        // A copy, since to shift them in place would add `memmove` to a firmware.
        let (statistic, null) = (values[0], collected(values[1..].iter().copied())?);
        drop(values);
        let reached = null.iter().filter(|&&value| value >= statistic - rules.tolerance).count();
        let floor = rules.smallest_p.max(1.0 / count);
        let p_value = ((1 + reached) as f64 / count).max(floor);
        let allowed = if floor > rules.alpha { 0 } else { whole_part(rules.alpha * count) };
        let threshold = largest(&null, allowed)? + rules.tolerance;
        Ok(Self { statistic, p_value, floor, floor_of_rows: rules.smallest_p, threshold, null })
    }

    /// The p-value and threshold of a limiting law, given by its upper tail
    /// and a value beyond which that tail is nothing.
    pub fn asymptotic(
        statistic: f64,
        alpha: f64,
        tail: impl Fn(f64) -> f64,
        far: f64,
    ) -> Result<Self> {
        let p_value = tail(statistic);
        if !(statistic.is_finite() && p_value.is_finite()) {
            return Err(NOT_FINITE);
        }
        let threshold = crate::numeric::tails::solve_decreasing(tail, alpha, -far, far);
        let floor = f64::MIN_POSITIVE;
        Ok(Self {
            statistic,
            p_value: p_value.max(floor),
            floor,
            floor_of_rows: floor,
            threshold,
            null: Vec::new(),
        })
    }

    pub fn chi_square(statistic: f64, degrees: usize, alpha: f64) -> Result<Self> {
        Self::asymptotic(
            statistic,
            alpha,
            |x| crate::numeric::tails::chi_square_tail(x, degrees),
            FAR_CHI_SQUARE,
        )
    }

    /// The same, with the statistic in other units.
    pub fn scaled(mut self, factor: f64) -> Self {
        for value in self.null.iter_mut().chain([&mut self.statistic, &mut self.threshold]) {
            *value *= factor;
        }
        self
    }
}

/// Rounds down, but not a whole number that a product such as 0.29 × 100 leaves a little too low.
pub(super) fn whole_part(product: f64) -> usize {
    const ROUNDING: f64 = 1e-9;
    (product + ROUNDING) as usize
}

/// The `rank`-th largest value, counting from 1; infinite for rank 0.
pub(super) fn largest(values: &[f64], rank: usize) -> Result<f64> {
    if rank == 0 || values.is_empty() {
        return Ok(f64::INFINITY);
    }
    let mut copy = collected(values.iter().copied())?;
    Ok(select(&mut copy, values.len().saturating_sub(rank)))
}

impl Rules {
    /// Refuses clusters too few to reach alpha. Too few rows only earn a note, since nothing could
    /// be done differently with them.
    pub fn new(alpha: f64, units: &Units, scheme: Scheme, two_sided: bool) -> Result<Self> {
        if units.series.is_some() {
            // Rotations are endless, but one unit has no copy to turn into.
            return Ok(Self { alpha, smallest_p: f64::from(units.fewest() < 2), tolerance: 0.0 });
        }
        let rules = match units.layout.has_blocks() {
            true => {
                Self { alpha, smallest_p: blocks::smallest_p(units, two_sided)?, tolerance: 0.0 }
            }
            false => Self::exchangeable(alpha, units, scheme, two_sided),
        };
        let is_short = rules.smallest_p > alpha || units.require(1).is_err();
        if units.are_clusters() && is_short && units.sample_count() <= 2 {
            // A swap within a pair changes the sign of its difference.
            let scheme = if units.layout.are_pairs { Scheme::SignFlips } else { scheme };
            let samples = if scheme == Scheme::Permutation { 2 } else { 1 };
            let enough =
                |&each: &usize| smallest_p(scheme, samples * each, each, two_sided) <= alpha;
            return Err(
                units.too_few((2..MOST_CLUSTERS_ASKED).find(enough).unwrap_or(MOST_CLUSTERS_ASKED))
            );
        }
        Ok(rules)
    }

    /// For units that are no series, however few.
    pub fn exchangeable(alpha: f64, units: &Units, scheme: Scheme, two_sided: bool) -> Self {
        let smallest_p = smallest_p(scheme, units.count(), units.first, two_sided);
        Self { alpha, smallest_p, tolerance: 0.0 }
    }

    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}
