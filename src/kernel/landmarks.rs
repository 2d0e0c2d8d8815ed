//! Gaussian kernels at landmark rows, at several bandwidths.

use super::bandwidth::{quantile, sampled_squares};
use crate::error::Result;
use crate::numeric::lanes::{LANES, exp, load, store};
use crate::numeric::product::{Finish, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::collected;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Fewer rows give too few distances to set a bandwidth.
pub(crate) const FEWEST_ROWS: usize = 8;

/// Places of bandwidths on a log scale, from half of the distances' low quantile to their median.
pub(crate) const FINEST: f32 = 0.0;
pub(crate) const FINE: f32 = 1.0 / 3.0;
pub(crate) const BROAD: f32 = 1.0;
const LOW_QUANTILE: f64 = 0.05;
/// Pairs of rows that give those quantiles.
const SAMPLED_PAIRS: usize = 1024;
/// σ² stays within this factor of 1, so that its inverse is a finite f32.
const VARIANCE_RANGE: f32 = 1e30;

pub(crate) struct Landmarks {
    /// A landmark in each column.
    centres: Matrix,
    /// Each landmark's squared distance to its nearest other row. Nothing counts as nearer: in many
    /// columns, the landmark's own row would outweigh all the rest.
    nearest: Matrix,
    /// −1/2σ² for each band.
    factors: Vec<f32>,
}

impl Landmarks {
    /// The landmarks are the first rows of `pilot`, one for each column of `squares`, which is left
    /// with the pilot's squared distances to them. There is a band for each of `places`.
    pub fn new(
        run: &Run,
        pilot: View,
        places: impl Iterator<Item = f32>,
        squares: &mut Matrix,
    ) -> Result<Self> {
        let centres = Matrix::transposed(pilot.row_range(0, squares.cols))?;
        squared_distances(run.isa, pilot, centres.view(), Finish::Store, squares.target());
        let nearest = nearest_squares(run.isa, squares, pilot.rows)?;
        Ok(Self { centres, nearest, factors: exponent_factors(run, pilot, places)? })
    }

    pub fn count(&self) -> usize {
        self.centres.cols
    }

    /// Writes each band's features at some points, in whole vectors. `squares` is room to work in.
    pub fn evaluate(&self, isa: Isa, points: View, squares: &mut Matrix, out: &mut Matrix) {
        squared_distances(isa, points, self.centres.view(), Finish::Store, squares.target());
        self.features(isa, squares.top(points.rows), out);
    }

    /// Writes each band's features, from squared distances.
    pub fn features(&self, isa: Isa, squares: View, out: &mut Matrix) {
        let stride = self.centres.stride;
        vectorized!(isa, simd => for row in 0..squares.rows {
            let squares = &squares.data[row * squares.stride..][..stride];
            for (out, &factor) in out.padded_row_mut(row).chunks_exact_mut(stride).zip(&self.factors) {
                let terms = squares.chunks_exact(LANES).zip(self.nearest.data().chunks_exact(LANES));
                for (out, (square, nearest)) in out.chunks_exact_mut(LANES).zip(terms) {
                    store(exp(load(simd, square).max(load(simd, nearest)) * factor), out);
                }
            }
        });
    }
}

/// Each landmark's least squared distance to another row. Landmark j is row j of `squares`.
fn nearest_squares(isa: Isa, squares: &mut Matrix, rows: usize) -> Result<Matrix> {
    let mut nearest = Matrix::zeros(1, squares.cols)?;
    nearest.data_mut().fill(f32::MAX);
    (0..squares.cols).for_each(|own| squares.row_mut(own)[own] = f32::MAX);
    vectorized!(isa, _ => for row in 0..rows {
        nearest.data_mut().iter_mut().zip(squares.row(row)).for_each(|(least, square)| *least = square.min(*least));
    });
    (0..squares.cols).for_each(|own| squares.row_mut(own)[own] = 0.0);
    Ok(nearest)
}

/// −1/2σ² for each band.
fn exponent_factors(run: &Run, pilot: View, places: impl Iterator<Item = f32>) -> Result<Vec<f32>> {
    let mut squares = sampled_squares(run, pilot, SAMPLED_PAIRS)?;
    let finest = quantile(&mut squares, LOW_QUANTILE) / 4.0;
    let broadest = quantile(&mut squares, 0.5);
    collected(places.map(|place| {
        let variance = finest * libm::powf(broadest / finest, place);
        -0.5 / variance.clamp(1.0 / VARIANCE_RANGE, VARIANCE_RANGE)
    }))
}
