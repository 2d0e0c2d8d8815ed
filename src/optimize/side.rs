//! One variable's kernel values at the locations, and the chain rule back from them.
//!
//! Locations are few and rows are many, so rows lie along the vector lanes: each matrix here has a
//! row for each location and a column for each training row, with zeros in the padding.

use crate::error::Result;
use crate::kernel::precision;
use crate::numeric::lanes::{LANES, dot, exp_above, load, store, sum};
use crate::numeric::product::{Finish, multiply, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Kernel values below e to this are 0. Criteria take their fourth powers, which must not turn subnormal.
const LEAST_EXPONENT: f32 = -18.0;
/// Rows whose gaps to their nearest neighbours give the usual gap, as their median.
const GAP_PROBES: usize = 15;
/// Straying beyond the leash by this share of the median distance costs a factor of e.
const GIVE: f64 = 0.25;

pub(crate) struct Side {
    pub rows: Matrix,
    pub columns: Matrix,
    pub locations: Matrix,
    /// The locations in use.
    pub count: usize,
    pub bandwidth: f64,
    squares: Matrix,
    pub kernel: Matrix,
    /// The criterion's derivative in each kernel value.
    pub derivatives: Matrix,
    /// The derivative in ln σ, then in each coordinate of each location.
    pub gradient: Vec<f64>,
    weighted_rows: Matrix,
}

/// Keeps locations among the data, where they mean something. Left alone, they would often do
/// slightly better far outside it.
#[derive(Clone, Copy)]
pub(crate) struct Leash {
    length: f64,
    give: f64,
}

impl Side {
    pub fn new(prepared: View, training: &[u32], count: usize) -> Result<Self> {
        let rows = Matrix::gathered(prepared, training)?;
        let values = || Matrix::zeros(count, training.len());
        Ok(Self {
            columns: Matrix::transposed(rows.view())?,
            locations: Matrix::packed(count, rows.cols)?,
            count,
            bandwidth: 1.0,
            squares: values()?,
            kernel: values()?,
            derivatives: values()?,
            gradient: filled(1 + count * rows.cols, 0.0)?,
            weighted_rows: Matrix::zeros(count, rows.cols)?,
            rows,
        })
    }

    /// Measures the distances to the first `count` locations.
    pub fn measure(&mut self, isa: Isa, count: usize) {
        self.count = count;
        squared_distances(
            isa,
            self.locations.top(count),
            self.columns.view(),
            Finish::Store,
            self.squares.target(),
        );
    }

    pub fn set_bandwidth(&mut self, isa: Isa, bandwidth: f64) {
        self.bandwidth = bandwidth;
        let factor = -0.5 * precision(bandwidth);
        for location in 0..self.count {
            let (squares, kernel) =
                (self.squares.padded_row(location), self.kernel.padded_row_mut(location));
            vectorized!(isa, simd => {
                for (square, value) in squares.chunks_exact(LANES).zip(kernel.chunks_exact_mut(LANES)) {
                    store(exp_above(load(simd, square) * factor, LEAST_EXPONENT), value);
                }
            });
            kernel[self.rows.rows..].fill(0.0);
        }
    }

    /// A leash as long as the usual gap between neighbouring rows. `median` is their median distance.
    pub fn leash(&mut self, isa: Isa, median: f64) -> Leash {
        let mut gaps = [0.0; GAP_PROBES];
        for (probe, gap) in gaps.iter_mut().enumerate() {
            let row = (probe * self.rows.rows / GAP_PROBES) as u32;
            self.locations.gather(self.rows.view(), &[row]);
            self.measure(isa, 1);
            self.squares.row_mut(0)[row as usize] = f32::MAX;
            *gap = self.nearest(isa, 0).1;
        }
        gaps.sort_unstable_by(f64::total_cmp);
        Leash { length: gaps[GAP_PROBES / 2], give: GIVE * median }
    }

    /// The row nearest to a location, and its distance.
    fn nearest(&self, isa: Isa, location: usize) -> (usize, f64) {
        let squares = self.squares.row(location);
        // Squares are not negative, so their bits sort as they do, and integer minima vectorise.
        let key = |(row, square): (usize, &f32)| u64::from(square.to_bits()) << 32 | row as u64;
        let least =
            vectorized!(isa, _ => squares.iter().enumerate().map(key).fold(u64::MAX, u64::min));
        (least as u32 as usize, libm::sqrt(f32::from_bits((least >> 32) as u32).into()))
    }

    /// The penalty for locations that have strayed from the rows. Takes `weight` times its gradient
    /// from the gradient.
    pub fn restrain(&mut self, isa: Isa, leash: Leash, weight: f64) -> f64 {
        let mut penalty = 0.0;
        for location in 0..self.count {
            let (row, distance) = self.nearest(isa, location);
            let excess = (distance - leash.length) / leash.give;
            if excess > 0.0 {
                penalty += excess * excess;
                let pull = weight * 2.0 * excess / (leash.give * distance);
                let offsets = self.locations.row(location).iter().zip(self.rows.row(row));
                let gradient = &mut self.gradient[1 + location * self.rows.cols..];
                gradient
                    .iter_mut()
                    .zip(offsets)
                    .for_each(|(derivative, (v, x))| *derivative -= pull * f64::from(v - x));
            }
        }
        penalty
    }

    /// Adds to the gradient what acts through the kernel values, using ∂k/∂v = k (x − v)/σ² and
    /// ∂k/∂ln σ = k ‖x − v‖²/σ².
    pub fn propagate(&mut self, isa: Isa) {
        let (derivatives, kernel) = (self.derivatives.data_mut(), self.kernel.data());
        vectorized!(isa, _ => derivatives.iter_mut().zip(kernel).for_each(|(derivative, k)| *derivative *= k));
        multiply(
            isa,
            self.derivatives.view(),
            self.rows.view(),
            Finish::Store,
            self.weighted_rows.target(),
        );
        let precision = f64::from(precision(self.bandwidth));
        self.gradient[0] += precision * dot(isa, self.derivatives.data(), self.squares.data());
        for (location, gradient) in self.gradient[1..].chunks_mut(self.rows.cols).enumerate() {
            let weight = sum(isa, self.derivatives.padded_row(location));
            let coordinates =
                self.weighted_rows.row(location).iter().zip(self.locations.row(location));
            for (derivative, (&x, &v)) in gradient.iter_mut().zip(coordinates) {
                *derivative += precision * (f64::from(x) - weight * f64::from(v));
            }
        }
    }
}
