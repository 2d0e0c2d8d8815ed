//! The products of `nfsic` and `fsic`, for a series.
//!
//! They are taken as they are. Filtering each variable first would make them faster, but would test
//! whether the whole series are independent, which the coordinates of a Metropolis chain are not.

use super::{finite_set::FiniteSet, paired::Paired};
use crate::Result;
use crate::design::{stretches::Stretches, units::Units};
use crate::numeric::linalg::{Moments, squared_length};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply};
use crate::resample::{linear::CHUNK_ROWS, rotation::copies::Copies};
use crate::runtime::buffer::collected;
use alloc::vec::Vec;

pub(super) struct SeriesProducts<'a> {
    paired: &'a Paired<'a>,
    tested: &'a Units,
    /// Those of X and of Y, in the order of the units.
    features: [Matrix; 2],
}

impl<'a> SeriesProducts<'a> {
    pub fn new(paired: &'a Paired<'a>, set: &'a FiniteSet) -> Result<Self> {
        Ok(Self { paired, tested: set.tested(), features: set.in_order()? })
    }

    /// The covariance that the products would have if the variables were independent.
    pub fn null_covariance(&self) -> Result<Vec<f64>> {
        let [k, l] = self.features.each_ref().map(covariance);
        collected(k?.iter().zip(l?).map(|(k, l)| k * l))
    }

    /// The squared length of the means of some features, as observed and at each rotation. They are
    /// the products times `mixing`, and have the null `variances`.
    pub fn rotated(&self, mixing: &Matrix, variances: &[f64]) -> Result<Vec<f64>> {
        let (run, [k, l]) = (&self.paired.run, &self.features);
        let (mut products, mut places) = (Matrix::zeros(CHUNK_ROWS, k.cols)?, 0..);
        let fill = |rows: &[u32], out: &mut Matrix| {
            for (at, place) in (0..rows.len()).zip(&mut places) {
                let terms = k.row(place).iter().zip(l.row(place));
                for (product, (k, l)) in products.row_mut(at).iter_mut().zip(terms) {
                    *product = k * l;
                }
            }
            multiply(run.isa, products.top(rows.len()), mixing.view(), Finish::Store, out.target());
        };
        let stretches = Stretches::new(self.tested)?;
        let mut copies = Copies::under_null(run, &stretches, k.cols, fill)?;
        copies.expect(run.isa, stretches.worth[0], variances)?;
        copies.resample(run, self.paired.options.resamples, &mut squared_length)
    }
}

fn covariance(features: &Matrix) -> Result<Vec<f64>> {
    let mut moments = Moments::new(features.cols)?;
    moments.add(features.view());
    Ok(moments.covariance())
}
