//! The weighted evidence of each part of `auto`, under each labeling.

use super::parts::Kind;
use super::weights::Statistic;
use crate::Result;
use crate::resample::fusion::to_evidence;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::buffer::{filled, reserved};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

struct Evidence {
    kind: Kind,
    sums: Vec<f64>,
}

pub(super) struct Fused(Vec<Evidence>);

impl Fused {
    pub fn new(run: &Run, mut statistics: Vec<Statistic>, labelings: usize) -> Result<Self> {
        let total: f32 = statistics.iter().map(|statistic| statistic.weight).sum();
        let mut parts = reserved(Kind::ALL.len())?;
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            run.report(Stage::Resampling, index, Kind::ALL.len())?;
            let mut own =
                statistics.iter_mut().filter(|statistic| statistic.kind == kind).peekable();
            if own.peek().is_some() {
                let mut part = Evidence { kind, sums: filled(labelings, 0.0)? };
                for Statistic { weight, values, .. } in own {
                    to_evidence(values)?;
                    let share = f64::from(*weight / total);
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
    pub fn has(&self, kind: Kind) -> bool {
        self.0.iter().any(|part| part.kind == kind)
    }

    pub fn significance(
        &self,
        included: impl Fn(Kind) -> bool,
        rules: Rules,
    ) -> Result<Significance> {
        let mut values = filled(self.0[0].sums.len(), 0.0)?;
        for part in self.0.iter().filter(|part| included(part.kind)) {
            values.iter_mut().zip(&part.sums).for_each(|(value, sum)| *value += sum);
        }
        values.iter_mut().for_each(|value| *value = libm::log(*value));
        Significance::from_values(values, rules)
    }
}
