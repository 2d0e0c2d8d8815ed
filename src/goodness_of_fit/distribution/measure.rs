//! Statistics that every column has, and each column's p-value adjusted for all of them.

use super::weights::{Kind, Statistic};
use crate::Result;
use crate::resample::evidence::Ruler;
use crate::resample::fusion::Weight;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::Isa;
use crate::runtime::random::Stream;
use alloc::vec::Vec;

pub(super) struct Measure {
    pub weight: Weight<Kind>,
    /// For each column.
    pub observed: Vec<f32>,
    /// For each resample, the largest of any column.
    pub null: Vec<f32>,
}

impl Measure {
    /// One that is −2 ln of a p-value in `columns` of the columns, and 0 in any others. Those are
    /// drawn as if independent, which errs on the safe side.
    pub fn of_p_values(
        weight: Weight<Kind>,
        observed: Vec<f32>,
        [columns, resamples]: [usize; 2],
        stream: &mut Stream,
    ) -> Result<Self> {
        let least_p = |_| -libm::expm1(libm::log(stream.uniform()) / columns as f64);
        let null = collected((0..resamples).map(least_p).map(|p| -2.0 * libm::log(p) as f32))?;
        Ok(Self { weight, observed, null })
    }

    /// The largest of any column.
    pub fn statistic(&self) -> Result<Statistic> {
        let largest = self.observed.iter().copied().fold(0.0, f32::max);
        Ok(self.weight.on(collected([largest].into_iter().chain(self.null.iter().copied()))?))
    }
}

/// Westfall and Young's max-T, on the fused evidence: a column's p-value is how often the best that
/// any columns do in a resample is as much. The scales come from the resamples alone, so that one
/// wild column cannot hide another.
pub(super) fn column_p_values(isa: Isa, measures: &[Measure]) -> Result<Vec<f64>> {
    let Measure { observed, null, .. } = &measures[0];
    let (mut of_columns, mut of_resamples) =
        (filled(observed.len(), 0.0)?, filled(null.len(), 0.0)?);
    for Measure { weight, observed, null } in measures {
        let ruler = Ruler::fit(null);
        for (sums, values) in [(&mut of_columns, observed), (&mut of_resamples, null)] {
            let mut evidence = collected(values.iter().copied())?;
            ruler.write(isa, &mut evidence);
            for (sum, evidence) in sums.iter_mut().zip(evidence) {
                *sum += f64::from(weight.1) * f64::from(evidence);
            }
        }
    }
    of_resamples.sort_unstable_by(|a: &f64, b| b.total_cmp(a));
    let p_value = |evidence: &f64| {
        let reached = of_resamples.partition_point(|value| value >= evidence);
        (1 + reached) as f64 / (1 + of_resamples.len()) as f64
    };
    collected(of_columns.iter().map(p_value))
}
