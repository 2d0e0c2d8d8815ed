//! A common scale for statistics that were computed on the same resamples.
//!
//! Each statistic's values are put on a common scale, 1 / (upper tail probability), by a shifted
//! gamma distribution fitted to all of them alike. Ranks would be too coarse: every strong result
//! would tie at the top. The fit treats the observed value as any other, so the fused statistic is
//! still exchangeable, and its rank is an exact p-value however poor the fit.

use crate::error::Result;
use crate::numeric::lanes::{LANES, exp, ln, load, splat, store};
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::{f32x16, prelude::*};

/// The fit needs some skew. With this little, it is all but normal.
const LEAST_SKEW: f64 = 0.05;
/// Values whose standard deviation is under this share of their mean, or under the least, differ only
/// by rounding.
const ROUNDING_SHARE: f64 = 1e-4;
const LEAST_SD: f64 = 1e-20;
/// Normal scores stop here, where their evidence is still a finite f32.
const HIGHEST_SCORE: f32 = 12.0;
/// The score of a statistic that does not vary, which gives it a tail probability of nearly 1.
const CONSTANT_SCORE: f32 = -1e3;

struct Gamma {
    mean: f32,
    sd: f32,
    skew: f32,
}

impl Gamma {
    /// `None` for values that only rounding errors move.
    fn fit(values: &[f32]) -> Option<Self> {
        let count = values.len() as f64;
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
        let (mut squares, mut cubes) = (0.0, 0.0);
        for offset in values.iter().map(|&value| f64::from(value) - mean) {
            squares += offset * offset;
            cubes += offset * offset * offset;
        }
        let sd = libm::sqrt(squares / count);
        let skew = (cubes / count / (sd * sd * sd)).max(LEAST_SKEW);
        let varies = sd > ROUNDING_SHARE * mean.abs() + LEAST_SD;
        varies.then_some(Self { mean: mean as f32, sd: sd as f32, skew: skew as f32 })
    }

    /// Wilson and Hilferty: the cube root of a gamma variable is nearly normal.
    #[inline(always)]
    fn normal_scores<S: Simd>(&self, values: f32x16<S>) -> f32x16<S> {
        let over_its_mean = (values - self.mean) * (0.5 * self.skew / self.sd) + 1.0;
        let root = exp(ln(over_its_mean.max(f32::MIN_POSITIVE)) * (1.0 / 3.0));
        (root - 1.0) * (6.0 / self.skew) + self.skew / 6.0
    }
}

/// The scale of one statistic, on which other values than its own can be read.
pub(crate) struct Ruler(Option<Gamma>);

impl Ruler {
    pub fn fit(values: &[f32]) -> Self {
        Self(Gamma::fit(values))
    }

    /// Replaces each value with the inverse of its fitted tail probability.
    pub fn write(&self, isa: Isa, values: &mut [f32]) {
        let (whole, rest) = values.as_chunks_mut::<LANES>();
        let mut last = [[0.0; LANES]];
        last[0][..rest.len()].copy_from_slice(rest);
        for lines in [whole, &mut last] {
            vectorized!(isa, simd => for line in lines.iter_mut() {
                let scores = match &self.0 {
                    Some(gamma) => gamma.normal_scores(load(simd, line)),
                    None => splat(simd, CONSTANT_SCORE),
                };
                store(inverse_normal_tail(scores.min(HIGHEST_SCORE)), line);
            });
        }
        rest.copy_from_slice(&last[0][..rest.len()]);
    }
}

pub(super) fn check_finite(values: &[f32]) -> Result<()> {
    let finite = values.iter().fold(true, |finite, value| finite & value.is_finite());
    if finite { Ok(()) } else { Err(super::significance::NOT_FINITE) }
}

/// Puts values on the scale that is fitted to them.
pub(crate) fn to_evidence(isa: Isa, values: &mut [f32]) -> Result<()> {
    check_finite(values)?;
    Ruler::fit(values).write(isa, values);
    Ok(())
}

/// About 1 / P(Z > z). Above 0 this is a close bound on Mills' ratio. Below, only the order matters,
/// so it is a rough curve that rises from 1 to 2.
#[inline(always)]
fn inverse_normal_tail<S: Simd>(z: f32x16<S>) -> f32x16<S> {
    const ROOT_OF_HALF_PI: f32 = 1.253_314;
    const EIGHT_OVER_PI: f32 = 2.546_479;
    let (high, low) = (z.max(0.0), z.min(0.0));
    let mills = (high + (high * high + EIGHT_OVER_PI).sqrt()) * ROOT_OF_HALF_PI;
    let below = splat(z.simd, 1.0) / (low * (low * 2.0 - 1.6) + 1.0) + 1.0;
    z.simd_gt(0.0).select(exp(high * high * 0.5) * mills, below)
}

#[test]
fn evidence_is_near_the_inverse_tail_of_a_chi_square() {
    use crate::numeric::{tails::chi_square_tail, testing::noise};
    let mut values: alloc::vec::Vec<f32> =
        noise(1, 250_000).chunks(5).map(|z| z.iter().map(|z| z * z).sum()).collect();
    values[..2].copy_from_slice(&[11.0, 20.0]);
    to_evidence(Isa::best(), &mut values).unwrap();
    for (evidence, x) in values.into_iter().zip([11.0, 20.0]) {
        assert!((f64::from(evidence) * chi_square_tail(x, 5) - 1.0).abs() < 0.2);
    }
}
