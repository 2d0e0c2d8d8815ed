//! Many statistics, computed on the same resamples, fused into one:
//!
//! T = ln Σ weight / (the statistic's tail probability).
//!
//! A weight is a prior belief that a statistic is the one that will see something. No choice of them
//! can break the level, and halving one takes at most ln 2 from T, so only rough sizes matter. They
//! are scaled to add up to 1 over the statistics that run.

use super::evidence::to_evidence;
use super::sheet::Sheet;
use super::significance::{Rules, Significance};
use super::standing::Standing;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Values of T this close are ties. It is the logarithm of evidence that was summed in f32.
pub(crate) const TIE: f64 = 1e-3;

/// The share of the weight for all groups together. Neither way of differing is the likelier.
const SUM_SHARE: f32 = 0.5;

/// A sum of overlapping squares is more skewed as well as wider. Its excess over its mean is divided by
/// this power of the overlap, which keeps a chi-square's tail down to one in a thousand.
const OVERLAP_POWER: f32 = 0.75;

/// The kinds of statistic in a fused test, each of which is a part of its result.
pub(crate) trait Kinds: Copy + PartialEq + 'static {
    /// The plainest first.
    const ALL: &[Self];

    /// A short name, and what it looks at.
    fn words(self) -> (&'static str, &'static str);
}

/// A statistic's kind, and its weight.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Weight<K>(pub K, pub f32);

pub(crate) struct Statistic<K> {
    weight: Weight<K>,
    /// Its value as observed and in each resample. Large values count against the null hypothesis.
    pub values: Vec<f32>,
}

impl<K: Copy> Statistic<K> {
    pub fn copied(&self) -> Result<Self> {
        Ok(self.weight.on(collected(self.values.iter().copied())?))
    }
}

impl<K> Weight<K> {
    pub fn times(self, factor: f32) -> Self {
        Self(self.0, factor * self.1)
    }

    pub fn on(self, values: Vec<f32>) -> Statistic<K> {
        Statistic { weight: self, values }
    }
}

struct Evidence<K> {
    kind: K,
    sums: Vec<f64>,
}

/// The weighted evidence of each kind of statistic, as observed and in each resample.
pub(crate) struct Fused<K>(Vec<Evidence<K>>);

impl<K: Kinds> Fused<K> {
    pub fn new(run: &Run, statistics: Vec<Statistic<K>>) -> Result<Self> {
        let labelings = statistics[0].values.len();
        Self::of_evidence(run, statistics, labelings, &mut |_, values| to_evidence(run.isa, values))
    }

    /// For statistics of each group against the rest. Their mean evidence sees one group that differs.
    /// The evidence of their sum sees many that differ a little. That sum varies `overlap` times more than
    /// its resamples show.
    pub fn of_groups(
        run: &Run,
        statistics: Vec<Statistic<K>>,
        (sheet, standing): (&Sheet, &mut Standing),
        overlap: f32,
    ) -> Result<Self> {
        let (labelings, groups) = (sheet.labelings, 0..sheet.contrasts());
        let group_share = (1.0 - SUM_SHARE) / groups.len() as f32;
        let surplus = 1.0 - libm::powf(overlap, -OVERLAP_POWER);
        let mut joined = filled(labelings, 0.0)?;
        Self::of_evidence(run, statistics, labelings, &mut |share, values| {
            let add = |joined: &mut [f32], values: &[f32], group: usize, factor: f32| {
                let own = &values[sheet.run(group)];
                joined.iter_mut().zip(own).for_each(|(sum, value)| *sum += factor * value);
            };
            joined.fill(0.0);
            groups.clone().for_each(|group| add(&mut joined, values, group, sheet.rest(group)));
            let mean = joined.iter().map(|sum| sum / labelings as f32).sum::<f32>();
            joined[0] -= surplus * (joined[0] - mean);
            to_evidence(run.isa, &mut joined)?;
            joined.iter_mut().for_each(|evidence| *evidence *= SUM_SHARE);
            standing.add(run.isa, share, values)?;
            groups.clone().for_each(|group| add(&mut joined, values, group, group_share));
            values[..labelings].copy_from_slice(&joined);
            Ok(())
        })
    }

    /// `to_evidence` takes a statistic's share of the weight, and leaves its evidence in its first values.
    fn of_evidence(
        run: &Run,
        mut statistics: Vec<Statistic<K>>,
        labelings: usize,
        to_evidence: &mut dyn FnMut(f32, &mut [f32]) -> Result<()>,
    ) -> Result<Self> {
        let total: f32 = statistics.iter().map(|statistic| statistic.weight.1).sum();
        let mut parts = reserved(K::ALL.len())?;
        for (index, kind) in K::ALL.iter().copied().enumerate() {
            run.report(Stage::Resampling, index, K::ALL.len())?;
            let mut own =
                statistics.iter_mut().filter(|statistic| statistic.weight.0 == kind).peekable();
            if own.peek().is_some() {
                let mut part = Evidence { kind, sums: filled(labelings, 0.0)? };
                for Statistic { weight, values } in own {
                    to_evidence(weight.1 / total, values)?;
                    let share = f64::from(weight.1 / total);
                    part.sums
                        .iter_mut()
                        .zip(values)
                        .for_each(|(sum, value)| *sum += share * f64::from(*value));
                }
                parts.push(part);
            }
        }
        Ok(Self(parts))
    }

    /// Whether a part ran.
    pub fn has(&self, kind: K) -> bool {
        self.0.iter().any(|part| part.kind == kind)
    }

    pub fn significance(&self, included: impl Fn(K) -> bool, rules: Rules) -> Result<Significance> {
        let mut values = filled(self.0[0].sums.len(), 0.0)?;
        for part in self.0.iter().filter(|part| included(part.kind)) {
            values.iter_mut().zip(&part.sums).for_each(|(value, sum)| *value += sum);
        }
        values.iter_mut().for_each(|value| *value = libm::log(value.max(f64::MIN_POSITIVE)));
        Significance::from_values(values, rules)
    }
}
