//! The criterion zᵀ(S + γI)⁻¹z that `me` and `nfsic` share, where z = Σ wᵢfᵢ for features f and S is
//! their covariance.

use crate::error::Result;
use crate::numeric::lanes::{dot, sum};
use crate::numeric::linalg::Factor;
use crate::numeric::product::{Finish, multiply};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};

/// γ times the rows. It is the variance of a feature that one row half reaches, so locations that
/// rest on a few rows gain little.
const TRAINING_RIDGE: f64 = 0.25;

pub(crate) struct Hotelling {
    weights: Matrix,
    projection: Matrix,
}

/// Subtracts the mean from the first `cols` numbers of a padded row.
pub(crate) fn centre(isa: Isa, row: &mut [f32], cols: usize) {
    let mean = (sum(isa, row) / cols as f64) as f32;
    vectorized!(isa, _ => row[..cols].iter_mut().for_each(|value| *value -= mean));
}

impl Hotelling {
    /// `weights` is one padded row.
    pub fn new(weights: Matrix) -> Result<Self> {
        Ok(Self { projection: Matrix::zeros(1, weights.cols)?, weights })
    }

    /// The criterion of the first `count` rows of `features`. If `with_gradient`, each feature is
    /// replaced by the criterion's derivative in it.
    pub fn evaluate(
        &mut self,
        isa: Isa,
        features: &mut Matrix,
        count: usize,
        with_gradient: bool,
    ) -> Result<f64> {
        let (rows, weights) = (features.cols, self.weights.padded_row(0));
        let mut solution =
            collected((0..count).map(|j| dot(isa, features.padded_row(j), weights)))?;
        let mut covariance = filled(count * count, 0.0)?;
        for j in 0..count {
            centre(isa, features.padded_row_mut(j), rows);
            for l in 0..=j {
                let entry = dot(isa, features.padded_row(j), features.padded_row(l)) / rows as f64;
                (covariance[j * count + l], covariance[l * count + j]) = (entry, entry);
            }
        }
        let value = Factor::regularised(&covariance, count, TRAINING_RIDGE / rows as f64)?
            .solve(&mut solution);
        if with_gradient {
            // With a = (S + γI)⁻¹z, the derivative in fᵢⱼ is 2aⱼ (wᵢ − a·(fᵢ − mean)/n).
            let scaled = collected(solution.iter().map(|a| (a / rows as f64) as f32))?;
            multiply(
                isa,
                View::single_row(&scaled),
                features.top(count),
                Finish::Store,
                self.projection.target(),
            );
            for (j, a) in solution.into_iter().enumerate() {
                let (twice, terms) = (2.0 * a as f32, weights.iter().zip(self.projection.data()));
                let out = features.padded_row_mut(j).iter_mut();
                vectorized!(isa, _ => out.zip(terms).for_each(|(derivative, (w, p))| *derivative = twice * (w - p)));
            }
        }
        Ok(value)
    }
}
