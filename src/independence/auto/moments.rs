//! The mean, spread and skew of terms.

use crate::Result;
use crate::numeric::lanes::{LANES, load, splat};
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// A term with less variance than this is constant,
const LEAST_VARIANCE: f64 = 1e-14;
/// and so is one with less than this share of its mean square, which sums in f32 can leave.
const ROUNDING_SHARE: f64 = 1e-5;

/// The sums of the first three powers of some terms, and the rows that they are over.
pub(super) struct Powers {
    sums: Vec<[f64; 3]>,
    pub rows: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub mean: f64,
    /// 1 over the standard deviation, or 0 for a constant.
    pub precision: f64,
    pub skew: f64,
}

impl Powers {
    pub fn new(terms: usize) -> Result<Self> {
        Ok(Self { sums: filled(terms, [0.0; 3])?, rows: 0.0 })
    }

    /// `values` has a row for each term.
    pub fn add(&mut self, isa: Isa, values: View) {
        vectorized!(isa, simd => for (term, sums) in self.sums.iter_mut().enumerate() {
            let (lines, rest) = values.row(term).as_chunks::<LANES>();
            let mut last = [0.0; LANES];
            last[..rest.len()].copy_from_slice(rest);
            let mut powers = [splat(simd, 0.0); 3];
            for line in lines.iter().chain([&last]) {
                let value = load(simd, line);
                let square = value * value;
                powers = [powers[0] + value, powers[1] + square, square.mul_add(value, powers[2])];
            }
            for (sum, power) in sums.iter_mut().zip(powers) {
                *sum += f64::from(power.reduce_sum());
            }
        });
        self.rows += values.cols as f64;
    }

    pub fn moments(&self) -> Result<Vec<Moments>> {
        collected(self.sums.iter().map(|sums| {
            let [mean, square, cube] = sums.map(|sum| sum / self.rows);
            let variance = square - mean * mean;
            let varies = variance > LEAST_VARIANCE + ROUNDING_SHARE * square;
            let precision = if varies { 1.0 / libm::sqrt(variance) } else { 0.0 };
            let third = cube - 3.0 * mean * variance - mean * mean * mean;
            Moments { mean, precision, skew: third * precision * precision * precision }
        }))
    }
}
