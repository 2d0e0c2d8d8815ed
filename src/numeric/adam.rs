//! Adam (Kingma and Ba 2015), fused into one pass over the parameters.

use super::lanes::compact::{STEP, load, splat, store};
use super::matrix::Matrix;
use crate::error::Result;
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::prelude::*;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Moments of dead units decay for ever; below this they would turn subnormal, and slow.
const SMALLEST_MOMENT: f32 = 1e-25;

pub(crate) struct Adam {
    mean: Matrix,
    square: Matrix,
    /// Each decay raised to the number of steps taken.
    decayed: [f64; 2],
}

impl Adam {
    pub fn new(parameters: usize) -> Result<Self> {
        let (mean, square) = (Matrix::zeros(1, parameters)?, Matrix::zeros(1, parameters)?);
        Ok(Self { mean, square, decayed: [1.0; 2] })
    }

    /// One step. Parameters from `doubled_from` on move twice as far.
    pub fn step(
        &mut self,
        isa: Isa,
        parameters: &mut [f32],
        gradient: &[f32],
        rate: f32,
        doubled_from: usize,
    ) {
        for (decayed, decay) in self.decayed.iter_mut().zip([MEAN_DECAY, SQUARE_DECAY]) {
            *decayed = (*decayed * f64::from(decay)).max(f64::from(SMALLEST_MOMENT));
        }
        let root_correction = libm::sqrtf((1.0 - self.decayed[1]) as f32);
        let size = rate * root_correction / (1.0 - self.decayed[0]) as f32;
        let (means, squares) = (self.mean.data_mut(), self.square.data_mut());
        vectorized!(isa, simd => {
            for at in (0..parameters.len()).step_by(STEP) {
                let g = load(simd, &gradient[at..]);
                let mean = load(simd, &means[at..]).mul_add(MEAN_DECAY, g * (1.0 - MEAN_DECAY));
                let mean = mean.abs().simd_lt(SMALLEST_MOMENT).select(splat(simd, 0.0), mean);
                let square = load(simd, &squares[at..]) * SQUARE_DECAY;
                let square = g.mul_add(g * (1.0 - SQUARE_DECAY), square).max(SMALLEST_MOMENT);
                store(mean, &mut means[at..]);
                store(square, &mut squares[at..]);
                let size = if at < doubled_from { size } else { 2.0 * size };
                let step = mean * size / (square.sqrt() + EPSILON * root_correction);
                store(load(simd, &parameters[at..]) - step, &mut parameters[at..]);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise};

    #[test]
    fn matches_the_textbook_update_in_f64() {
        for isa in every_isa() {
            let mut fast = noise(0, 48);
            let mut plain: [[f64; 3]; 48] = core::array::from_fn(|i| [fast[i].into(), 0.0, 0.0]);
            let mut adam = Adam::new(48).unwrap();
            for t in 1..=20 {
                let gradient = noise(t as u64, 48);
                adam.step(isa, &mut fast, &gradient, 0.01, 32);
                for (i, [p, m, v]) in plain.iter_mut().enumerate() {
                    let g = f64::from(gradient[i]);
                    *m = 0.9 * *m + 0.1 * g;
                    *v = 0.999 * *v + 0.001 * g * g;
                    let root = (*v / (1.0 - 0.999f64.powi(t))).sqrt() + 1e-8;
                    *p -= if i < 32 { 0.01 } else { 0.02 } * *m / (1.0 - 0.9f64.powi(t)) / root;
                }
            }
            fast.iter().zip(plain).for_each(|(&got, [p, ..])| assert_close(got.into(), p, 1e-5));
        }
    }
}
