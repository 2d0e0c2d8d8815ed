//! Taking each cell to a bucket, and never a larger cell to an earlier one.
//!
//! Buckets are even near the median, and double in width with the distance from it, so that skewed
//! and heavy-tailed columns spread over them too. Only the time depends on how well they do.

use crate::error::Result;
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Cells that give the ruler its centre, its scale and its range.
const SAMPLED_CELLS: usize = 32;
/// The steps of an f32 from one power of two to the next. Adding it rounds a smaller number to a whole
/// one, in the low bits.
const OCTAVE: f32 = (1 << 23) as f32;

#[derive(Clone, Copy)]
pub(super) struct Ruler {
    centre: f64,
    per_unit: f64,
    /// The mark at which the first bucket starts.
    start: f32,
    buckets_per_mark: f32,
    last_bucket: f32,
}

impl Ruler {
    /// The cells may be infinite, but not NaN.
    pub fn new(cells: &[f64], buckets: u16) -> Self {
        let spaced = cells.iter().step_by(cells.len().div_ceil(SAMPLED_CELLS));
        let (mut sampled, mut count) = ([0.0; SAMPLED_CELLS], 0);
        for &cell in spaced.filter(|cell| cell.is_finite()) {
            (sampled[count], count) = (cell, count + 1);
        }
        let sampled = &mut sampled[..count.max(1)];
        sampled.sort_unstable_by(f64::total_cmp);
        let [least, lower, centre, upper, greatest] =
            [0, 1, 2, 3, 4].map(|quarter| sampled[quarter * (sampled.len() - 1) / 4]);
        let spread = if lower < upper { upper - lower } else { greatest - least };
        // Neither 0 nor infinite, so that no product with it is NaN.
        let per_unit = (2.0 / spread).clamp(f64::MIN_POSITIVE, f64::MAX);

        let last_bucket = f32::from(buckets - 1);
        let ruler = Self { centre, per_unit, start: 0.0, buckets_per_mark: 0.0, last_bucket };
        // An octave more at each end holds nearly all the cells that were not sampled.
        let (start, end) = (ruler.mark(least) - OCTAVE, ruler.mark(greatest) + OCTAVE);
        Self { start, buckets_per_mark: last_bucket / (end - start), ..ruler }
    }

    /// A signed logarithm of the distance from the centre, which an f32's bits give at no cost.
    #[inline(always)]
    fn mark(self, cell: f64) -> f32 {
        let scaled = ((cell - self.centre) * self.per_unit) as f32;
        let steps = (1.0 + scaled.abs()).to_bits().wrapping_sub(1f32.to_bits());
        (steps as i32 as f32).copysign(scaled)
    }

    pub fn buckets(self, isa: Isa, cells: &[f64]) -> Result<Vec<u16>> {
        let mut buckets = filled(cells.len(), 0)?;
        vectorized!(isa, _ => for (bucket, &cell) in buckets.iter_mut().zip(cells) {
            let position = (self.mark(cell) - self.start) * self.buckets_per_mark;
            *bucket = (position.max(0.0).min(self.last_bucket) + OCTAVE).to_bits() as u16;
        });
        Ok(buckets)
    }
}
