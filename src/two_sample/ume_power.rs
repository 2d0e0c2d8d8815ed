//! UME² over its standard deviation, which decides the test's power, and its gradient.
//!
//! Row i has the weight aᵢ, which is 1/n in X and −1/m in Y, and at location j the kernel value cᵢⱼ,
//! centred in its own sample. With the witness wⱼ and the projection pᵢ = Σⱼ cᵢⱼ wⱼ,
//!
//! UME² = (1/J) Σⱼ (wⱼ² − Σᵢ bᵢ cᵢⱼ²), with bᵢ = 1/n(n − 1) in X and 1/m(m − 1) in Y,
//!
//! variance = (2/J)² Σᵢ aᵢ² pᵢ².

use super::pooled::contrast_weights;
use crate::Result;
use crate::numeric::lanes::{dot, sum};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::{matrix::Matrix, view::View};
use crate::optimize::{Criterion, side::Side};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};

/// Added to n² × the variance, so that locations that rest on a few rows gain little.
const VARIANCE_FLOOR: f64 = 0.03;

pub(super) struct Power {
    /// The rows of X, which come first.
    first: usize,
    /// aᵢ.
    weights: Matrix,
    /// bᵢ.
    noise_weights: Matrix,
    /// pᵢ.
    projection: Matrix,
    /// bᵢ cᵢⱼ for one location, and later aᵢ² pᵢ.
    scratch: Matrix,
}

impl Power {
    pub fn new(first: usize, total: usize) -> Result<Self> {
        let row = || Matrix::zeros(1, total);
        let (mut weights, mut noise_weights) = (row()?, row()?);
        contrast_weights(weights.row_mut(0), first);
        let (x, y) = noise_weights.row_mut(0).split_at_mut(first);
        for side in [x, y] {
            side.fill(1.0 / (side.len() as f32 * (side.len() - 1).max(1) as f32));
        }
        Ok(Self { first, weights, noise_weights, projection: row()?, scratch: row()? })
    }

    /// Centres one location's kernel values in each sample, and returns wⱼ and Σᵢ bᵢ cᵢⱼ².
    fn centre(&mut self, isa: Isa, kernel: &[f32], centred: &mut [f32]) -> (f64, f64) {
        let (first, total) = (self.first, self.weights.cols);
        let witness = dot(isa, kernel, self.weights.data());
        let mean = sum(isa, kernel) / total as f64;
        let x_mean = mean + witness * (total - first) as f64 / total as f64;
        let y_mean = x_mean - witness;
        let (noise_weights, weighted) = (self.noise_weights.data(), self.scratch.data_mut());
        vectorized!(isa, _ => {
            for (rows, mean) in [(0..first, x_mean), (first..total, y_mean)] {
                for (c, k) in centred[rows.clone()].iter_mut().zip(&kernel[rows]) {
                    *c = k - mean as f32;
                }
            }
            for (weighted, (c, b)) in weighted.iter_mut().zip(centred.iter().zip(noise_weights)) {
                *weighted = c * b;
            }
        });
        (witness, dot(isa, weighted, centred))
    }

    /// Returns Σᵢ aᵢ² pᵢ², and leaves aᵢ² pᵢ in the scratch.
    fn project(&mut self, isa: Isa, witness: &[f32], centred: View) -> f64 {
        multiply(isa, View::single_row(witness), centred, Finish::Store, self.projection.target());
        let (weights, projection) = (self.weights.data(), self.projection.data());
        let pulls = self.scratch.data_mut();
        vectorized!(isa, _ => {
            for (pull, (p, a)) in pulls.iter_mut().zip(projection.iter().zip(weights)) {
                *pull = p * a * a;
            }
        });
        dot(isa, pulls, projection)
    }

    /// Replaces each cᵢⱼ of one location by a sum of aᵢ, aᵢ² pᵢ and −bᵢ cᵢⱼ, with these factors.
    fn combine(&self, isa: Isa, [of_weight, of_pull, of_noise]: [f32; 3], centred: &mut [f32]) {
        let weights = self.weights.data().iter().zip(self.noise_weights.data());
        let terms = weights.zip(self.scratch.data());
        vectorized!(isa, _ => for (c, ((a, b), pull)) in centred.iter_mut().zip(terms) {
            *c = of_weight * a + of_pull * pull - of_noise * b * *c;
        });
    }
}

impl Criterion for Power {
    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64> {
        let Side { kernel, derivatives: centred, count, .. } = &mut sides[0];
        let (count, rows) = (*count, kernel.cols as f64);
        let per_location = 1.0 / count as f64;
        let (mut witness, mut ume) = (filled(count, 0.0f32)?, 0.0);
        for (j, witness) in witness.iter_mut().enumerate() {
            let (w, noise) = self.centre(isa, kernel.padded_row(j), centred.padded_row_mut(j));
            *witness = w as f32;
            ume += per_location * (w * w - noise);
        }

        let variance_factor = 4.0 * per_location * per_location;
        let variance = variance_factor * self.project(isa, &witness, centred.top(count));
        let sd = libm::sqrt(variance + VARIANCE_FLOOR / (rows * rows));
        if with_gradient {
            // The quotient rule, with each part's constant factors.
            let by_ume = 2.0 * per_location / sd;
            let by_variance = -ume * variance_factor / (sd * sd * sd);
            let pulls = self.scratch.data();
            let through_witness =
                collected((0..count).map(|j| dot(isa, pulls, centred.padded_row(j))))?;
            for (j, (&w, through_witness)) in witness.iter().zip(through_witness).enumerate() {
                let of_weight = (by_ume * f64::from(w) + by_variance * through_witness) as f32;
                let of_pull = by_variance as f32 * w;
                self.combine(isa, [of_weight, of_pull, by_ume as f32], centred.padded_row_mut(j));
            }
        }
        Ok(ume / sd)
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let mut rows = crate::numeric::testing::noise_matrix(1, 37, 3);
    (0..15).for_each(|row| rows.row_mut(row)[0] += 1.0);
    crate::optimize::check_gradient(&[rows.view()], Power::new(15, 37).unwrap());
}
