//! A common scale for statistics that were computed on the same resamples.
//!
//! Each statistic's values are put on a common scale, 1 / (upper tail probability), by a shifted
//! gamma distribution fitted to all of them alike. Ranks would be too coarse: every strong result
//! would tie at the top. The fit treats the observed value as any other, so the fused statistic is
//! still exchangeable, and its rank is an exact p-value however poor the fit.

use crate::error::Result;
use libm::{cbrtf, expf, sqrtf};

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
    fn normal_score(&self, value: f32) -> f32 {
        let over_its_mean = 1.0 + 0.5 * self.skew * (value - self.mean) / self.sd;
        let root = cbrtf(over_its_mean.max(0.0));
        6.0 / self.skew * (root - 1.0) + self.skew / 6.0
    }
}

/// The scale of one statistic, on which other values than its own can be read.
pub(crate) struct Ruler(Option<Gamma>);

impl Ruler {
    pub fn fit(values: &[f32]) -> Self {
        Self(Gamma::fit(values))
    }

    /// The inverse of a value's fitted tail probability.
    pub fn evidence(&self, value: f32) -> f32 {
        let z = self.0.as_ref().map_or(CONSTANT_SCORE, |gamma| gamma.normal_score(value));
        inverse_normal_tail(z.min(HIGHEST_SCORE))
    }
}

/// Replaces each value with the inverse of its fitted tail probability.
pub(crate) fn to_evidence(values: &mut [f32]) -> Result<()> {
    if !values.iter().all(|value| value.is_finite()) {
        return Err(super::significance::NOT_FINITE);
    }
    let ruler = Ruler::fit(values);
    values.iter_mut().for_each(|value| *value = ruler.evidence(*value));
    Ok(())
}

/// About 1 / P(Z > z). Above 0 this is a close bound on Mills' ratio. Below, only the order matters,
/// so it is a rough curve that rises from 1 to 2.
fn inverse_normal_tail(z: f32) -> f32 {
    const ROOT_OF_HALF_PI: f32 = 1.253_314;
    const EIGHT_OVER_PI: f32 = 2.546_479;
    if z > 0.0 {
        expf(0.5 * z * z) * ROOT_OF_HALF_PI * (z + sqrtf(z * z + EIGHT_OVER_PI))
    } else {
        1.0 + 1.0 / (1.0 - 1.6 * z + 2.0 * z * z)
    }
}

#[test]
fn evidence_is_near_the_inverse_tail_of_a_chi_square() {
    use crate::numeric::{tails::chi_square_tail, testing::noise};
    let mut values: alloc::vec::Vec<f32> =
        noise(1, 250_000).chunks(5).map(|z| z.iter().map(|z| z * z).sum()).collect();
    values[..2].copy_from_slice(&[11.0, 20.0]);
    to_evidence(&mut values).unwrap();
    for (evidence, x) in values.into_iter().zip([11.0, 20.0]) {
        assert!((f64::from(evidence) * chi_square_tail(x, 5) - 1.0).abs() < 0.2);
    }
}
