//! Where the values of a statistic lie, when each of several groups is set against the rest.
//!
//! A group has a run of columns: its value as observed, in each resample, and then as observed with
//! each other group taken out of the rest. One far group moves the rest of all the others, and those
//! last columns show what is left of them without it.

use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::{lanes::padded, matrix::Matrix};
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;
use core::ops::Range;

pub(crate) struct Sheet {
    /// The resamples, and the observed labeling.
    pub labelings: usize,
    /// Each group's share of the rows. Two samples make one contrast, and have none.
    shares: Vec<f32>,
}

impl Sheet {
    pub fn new(units: &Units, resamples: usize) -> Result<Self> {
        let groups = units.samples().filter(|_| units.sample_count() > 2);
        let share = |sample| units.rows_of(sample).len() as f32 / units.rows.len() as f32;
        Ok(Self { labelings: resamples + 1, shares: collected(groups.map(share))? })
    }

    /// Whether there are more than two samples.
    pub fn has_groups(&self) -> bool {
        !self.shares.is_empty()
    }

    pub fn contrasts(&self) -> usize {
        self.shares.len().max(1)
    }

    /// The share of the rows that are not in a group.
    pub fn rest(&self, group: usize) -> f32 {
        1.0 - self.shares[group]
    }

    /// The columns of one contrast.
    pub fn run(&self, contrast: usize) -> Range<usize> {
        let length = self.labelings + self.shares.len();
        contrast * padded(length)..contrast * padded(length) + length
    }

    pub fn columns(&self) -> usize {
        self.run(self.contrasts() - 1).end
    }

    /// The column of a group as observed, against the rest but for `other`.
    pub fn without(&self, group: usize, other: usize) -> usize {
        self.run(group).start + self.labelings + other
    }

    /// What is added to a group's standardised contrast, for each unit of the `other`'s, to take that
    /// out of the rest, and the factor that makes the sum standard again.
    pub fn step(&self, group: usize, other: usize) -> [f32; 2] {
        let odds = |group: usize| self.shares[group] / self.rest(group);
        let squared = if group == other { 0.0 } else { odds(group) * odds(other) };
        [libm::sqrtf(squared), 1.0 / libm::sqrtf((1.0 - squared).max(f32::EPSILON))]
    }

    /// How many times more the sum of the groups' squared contrasts varies than if they were independent,
    /// for groups that are `worth` so many rows. One noisy group is in the rest of all the others.
    pub fn overlap(&self, worth: &[f64]) -> f32 {
        let groups = 0..self.shares.len();
        let with_all = |group: usize| f64::from(self.shares[group]) / worth[group];
        let of_all: f64 = groups.clone().map(|at| f64::from(self.shares[at]) * with_all(at)).sum();
        let covariance =
            |a: usize, b: usize| f64::from(a == b) / worth[a] - with_all(a) - with_all(b) + of_all;
        let squared_correlation =
            |a, b| covariance(a, b) * covariance(a, b) / (covariance(a, a) * covariance(b, b));
        let pairs = groups.clone().flat_map(|a| groups.clone().map(move |b| (a, b)));
        (pairs.map(|(a, b)| squared_correlation(a, b)).sum::<f64>() / groups.len() as f64) as f32
    }

    /// What standardises a group's mean less that of the rest.
    pub fn balance(&self, group: usize) -> f32 {
        libm::sqrtf(self.shares[group] * self.rest(group))
    }

    /// Writes the last columns of each run of `width` features' scores. `contrast` takes a feature, a
    /// group and its observed score, and gives the standardised contrast that this is proportional to.
    /// A score that `levels_off` is so only up to its own size.
    pub fn take_others_out(
        &self,
        width: usize,
        scores: &mut Matrix,
        levels_off: bool,
        contrast: impl Fn(usize, usize, f32) -> f32,
    ) -> Result<()> {
        let count = self.shares.len();
        let steps = collected((0..count * count).map(|at| self.step(at / count, at % count)))?;
        let mut contrasts = filled(count, 0.0)?;
        for feature in (0..width).filter(|_| self.has_groups()) {
            let scores = scores.row_mut(feature);
            for (group, own) in contrasts.iter_mut().enumerate() {
                *own = contrast(feature, group, scores[self.run(group).start]);
            }
            for (group, (&own, steps)) in contrasts.iter().zip(steps.chunks(count)).enumerate() {
                let slope = if own == 0.0 { 0.0 } else { scores[self.run(group).start] / own };
                let most = if levels_off { own.abs() } else { f32::INFINITY };
                let out = scores[self.without(group, 0)..].iter_mut().zip(&contrasts);
                for ((score, theirs), [step, factor]) in out.zip(steps) {
                    *score = slope * ((own + step * theirs) * factor).min(most).max(-most);
                }
            }
        }
        Ok(())
    }

    /// For each contrast, the column that speaks for it, given the logarithm of some `evidence` in any.
    ///
    /// The most unusual group is the one whose evidence is farthest above all that is left without it.
    /// Each other group then has the lesser of its own, and that without the most unusual.
    pub fn telling_columns(&self, evidence: impl Fn(usize) -> f32) -> Result<Vec<usize>> {
        let (groups, observed) = (0..self.shares.len(), |group: usize| self.run(group).start);
        let lead = |top: usize| {
            let others = groups.clone().filter(|&group| group != top);
            let left = others.map(|group| evidence(self.without(group, top)));
            (top, evidence(observed(top)) - left.fold(f32::MIN, f32::max))
        };
        let top = groups.clone().map(lead).max_by(|a, b| a.1.total_cmp(&b.1));
        collected((0..self.contrasts()).map(|group| {
            let without = top.map(|(top, _)| self.without(group, top));
            without
                .filter(|&at| evidence(at) < evidence(observed(group)))
                .unwrap_or(observed(group))
        }))
    }

    /// The greatest value of any contrast, as observed and in each resample.
    pub fn greatest(&self, mut values: Vec<f32>) -> Vec<f32> {
        let (first, others) = values.split_at_mut(self.labelings);
        for contrast in 1..self.contrasts() {
            let own = &others[self.run(contrast).start - self.labelings..];
            first.iter_mut().zip(own).for_each(|(most, value)| *most = most.max(*value));
        }
        values.truncate(self.labelings);
        values
    }
}
