//! A column's values in order, with each sample's mass at each, for less than the cost of a sort.
//!
//! The cells are counted into buckets of equal width. Only those buckets that the caller needs to see
//! into are then sorted.

use super::rows::Rows;
use crate::error::Result;
use crate::runtime::buffer::{filled, reserved};
use alloc::vec::Vec;

/// Buckets for each square root of the rows. Chance gaps shrink with that root, and a bucket must
/// hold much less than the widest gap, or most buckets could hide it.
const BUCKETS_PER_ROOT: usize = 8;
/// A bucket has at least this many rows of each sample on average, or sorting would be faster.
const ROWS_PER_BUCKET: usize = 2;
/// One below the range, one that starts at its end, and one above.
const OUTER_BUCKETS: usize = 3;
/// Cells whose range the buckets span. So few seldom include a wild value.
const RANGING_CELLS: usize = 128;

/// Takes a cell to its bucket, and never a larger cell to an earlier one.
#[derive(Clone, Copy)]
struct Ruler {
    start: f64,
    per_unit: f64,
    last: f64,
}

impl Ruler {
    fn new(cells: &[f64], buckets: usize) -> Self {
        let spaced = cells.iter().step_by(cells.len().div_ceil(RANGING_CELLS));
        let finite = spaced.copied().filter(|cell| cell.is_finite());
        let start = finite.clone().reduce(f64::min).unwrap_or(0.0);
        let end = finite.fold(start, f64::max);
        let inner_buckets = (buckets - OUTER_BUCKETS) as f64;
        // Neither 0 nor infinite, so that no product with it is NaN.
        let per_unit = (inner_buckets / (end - start)).clamp(f64::MIN_POSITIVE, f64::MAX);
        Self { start, per_unit, last: (buckets - 1) as f64 }
    }

    #[inline(always)]
    fn bucket(self, cell: f64) -> usize {
        let position = (cell - self.start) * self.per_unit + 1.0;
        (if position < self.last { position } else { self.last }) as u32 as usize
    }
}

#[derive(Clone, Copy)]
struct Bucket {
    least: f64,
    greatest: f64,
    cells: u32,
    is_opened: bool,
}

/// A cell of an opened bucket.
struct Sorted {
    value: f64,
    weight: f32,
    sample: u32,
}

/// One column, which may hold infinities but no NaN.
pub(super) struct Steps<'a> {
    rows: &'a Rows<'a>,
    cells: &'a [f64],
    ruler: Ruler,
    buckets: Vec<Bucket>,
    /// Each sample's mass, bucket after bucket.
    masses: Vec<f64>,
}

impl<'a> Steps<'a> {
    pub fn new(rows: &'a Rows, cells: &'a [f64]) -> Result<Self> {
        let samples = rows.totals.len();
        let most = cells.len() / (ROWS_PER_BUCKET * samples);
        let count = (BUCKETS_PER_ROOT * cells.len().isqrt()).min(most).max(OUTER_BUCKETS + 1);
        let ruler = Ruler::new(cells, count);
        let empty = Bucket {
            least: f64::INFINITY,
            greatest: f64::NEG_INFINITY,
            cells: 0,
            is_opened: false,
        };
        let (mut buckets, mut masses) = (filled(count, empty)?, filled(count * samples, 0.0)?);
        for (sample, places) in rows.samples().enumerate() {
            for (place, &cell) in places.clone().zip(&cells[places]) {
                let at = ruler.bucket(cell);
                let bucket = &mut buckets[at];
                // Comparisons, since `min` and `max` take longer to allow for NaN.
                bucket.least = if cell < bucket.least { cell } else { bucket.least };
                bucket.greatest = if cell > bucket.greatest { cell } else { bucket.greatest };
                bucket.cells += 1;
                masses[at * samples + sample] += rows.weight(place);
            }
        }
        Ok(Self { rows, cells, ruler, buckets, masses })
    }

    /// Each sample's mass in each bucket that has cells, in order.
    pub fn coarse(&self) -> impl Iterator<Item = &[f64]> {
        let masses = self.masses.chunks(self.rows.totals.len()).zip(&self.buckets);
        masses.filter(|(_, bucket)| bucket.cells > 0).map(|(masses, _)| masses)
    }

    /// Visits each step in order, with its greatest value and each sample's mass in it. A step is one
    /// value, or a whole bucket if `opens` refuses it. That is asked of all of [`Self::coarse`] first.
    pub fn walk(
        mut self,
        mut opens: impl FnMut(&[f64]) -> bool,
        mut visit: impl FnMut(f64, &[f64]),
    ) -> Result<()> {
        let samples = self.rows.totals.len();
        for (bucket, masses) in self.buckets.iter_mut().zip(self.masses.chunks(samples)) {
            bucket.is_opened = bucket.cells > 0 && opens(masses) && bucket.least < bucket.greatest;
        }
        let mut opened = self.opened_cells()?;
        let mut rest = &mut opened[..];
        for (bucket, masses) in self.buckets.iter().zip(self.masses.chunks_mut(samples)) {
            if bucket.is_opened {
                let cells = rest.split_off_mut(..bucket.cells as usize).unwrap_or_default();
                cells.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
                for tied in cells.chunk_by(|a, b| a.value == b.value) {
                    masses.fill(0.0);
                    tied.iter()
                        .for_each(|cell| masses[cell.sample as usize] += f64::from(cell.weight));
                    visit(tied[0].value, masses);
                }
            } else if bucket.cells > 0 {
                visit(bucket.greatest, masses);
            }
        }
        Ok(())
    }

    /// The cells of the opened buckets, bucket after bucket.
    fn opened_cells(&self) -> Result<Vec<Sorted>> {
        let (mut next, mut count) = (reserved(self.buckets.len())?, 0);
        for bucket in &self.buckets {
            next.push(bucket.is_opened.then_some(count));
            count += if bucket.is_opened { bucket.cells } else { 0 };
        }
        let mut opened = reserved(count as usize)?;
        if count == 0 {
            return Ok(opened);
        }
        opened.resize_with(count as usize, || Sorted { value: 0.0, weight: 0.0, sample: 0 });
        for (sample, places) in (0..).zip(self.rows.samples()) {
            for (place, &value) in places.clone().zip(&self.cells[places]) {
                if let Some(next) = &mut next[self.ruler.bucket(value)] {
                    let weight = self.rows.weight(place) as f32;
                    opened[*next as usize] = Sorted { value, weight, sample };
                    *next += 1;
                }
            }
        }
        Ok(opened)
    }
}
