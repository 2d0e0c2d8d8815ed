//! Fusing many statistics, computed on the same permutations, into one.
//!
//! Each statistic's values are put on a common scale, 1 / (upper tail probability), by a shifted
//! gamma distribution fitted to all of them alike. Ranks would be too coarse: every strong result
//! would tie at the top. The fit treats the observed value as any other, so the fused statistic is
//! still exchangeable, and its rank is an exact p-value however poor the fit.

use crate::error::Result;
use libm::{cbrtf, expf, sqrtf};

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
        let offsets = values.iter().map(|&value| f64::from(value) - mean);
        let (second, third) =
            offsets.fold((0.0, 0.0), |sums, d| (sums.0 + d * d, sums.1 + d * d * d));
        let sd = libm::sqrt(second / count);
        let skew = (third / count / (sd * sd * sd)).max(0.05) as f32;
        (sd > 1e-4 * mean.abs() + 1e-20).then_some(Self { mean: mean as f32, sd: sd as f32, skew })
    }

    /// Wilson and Hilferty: the cube root of a gamma variable is nearly normal.
    fn normal_score(&self, value: f32) -> f32 {
        let root = cbrtf((1.0 + 0.5 * self.skew * (value - self.mean) / self.sd).max(0.0));
        6.0 / self.skew * (root - 1.0) + self.skew / 6.0
    }
}

/// Replaces each value with the inverse of its fitted tail probability.
pub(crate) fn to_evidence(values: &mut [f32]) -> Result<()> {
    if !values.iter().all(|value| value.is_finite()) {
        return Err(super::significance::NOT_FINITE);
    }
    let gamma = Gamma::fit(values);
    for value in values {
        let z = gamma.as_ref().map_or(-1e3, |gamma| gamma.normal_score(*value).min(12.0));
        // Above 0 this is a close bound on Mills' ratio. Below, only the order matters.
        *value = if z > 0.0 {
            expf(0.5 * z * z) * 1.253_314 * (z + sqrtf(z * z + 2.546_479))
        } else {
            1.0 + 1.0 / (1.0 - 1.6 * z + 2.0 * z * z)
        };
    }
    Ok(())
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
