//! A column's values in order, with each sample's mass at each, for less than the cost of a sort.
//!
//! The cells are counted into buckets. Only those that the caller needs to see into are then sorted.

use super::rows::Rows;
use super::ruler::Ruler;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::Isa;
use alloc::vec::Vec;

/// Buckets for each square root of the rows. Chance gaps shrink with that root, and a bucket must
/// hold much less than the widest gap, or most buckets could hide it.
const BUCKETS_PER_ROOT: usize = 8;
/// A bucket has at least this many rows of each sample on average, or sorting would be faster.
const ROWS_PER_BUCKET: usize = 2;
/// Cells that are sifted at once, without a branch for each.
const SIFTED: usize = 256;

/// A cell of an opened bucket.
#[derive(Clone, Copy, Default)]
struct Cell {
    value: f64,
    weight: f32,
    sample: u32,
}

/// One column, which may hold infinities but no NaN.
pub(super) struct Steps<'a> {
    rows: &'a Rows<'a>,
    cells: &'a [f64],
    /// That of each cell.
    buckets: Vec<u16>,
    /// Each bucket's least cell negated, and its greatest, so that one instruction updates both.
    extremes: Vec<[f64; 2]>,
    /// Each sample's mass, bucket after bucket.
    masses: Vec<f64>,
}

impl<'a> Steps<'a> {
    pub fn new(isa: Isa, rows: &'a Rows, cells: &'a [f64]) -> Result<Self> {
        let samples = rows.totals.len();
        let most = cells.len() / (ROWS_PER_BUCKET * samples);
        let count = (BUCKETS_PER_ROOT * cells.len().isqrt()).min(most).clamp(1, u16::MAX.into());
        let buckets = Ruler::new(cells, count as u16).buckets(isa, cells)?;
        let mut extremes = filled(count, [f64::NEG_INFINITY; 2])?;
        let mut masses = filled(count * samples, 0.0)?;
        // A comparison, since `max` takes longer to allow for NaN.
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        for (sample, places) in rows.samples().enumerate() {
            let own = cells[places.clone()].iter().zip(&buckets[places.clone()]);
            for (place, (&cell, &bucket)) in places.zip(own) {
                let ends = &mut extremes[usize::from(bucket)];
                *ends = [larger(ends[0], -cell), larger(ends[1], cell)];
                masses[usize::from(bucket) * samples + sample] += rows.weight(place);
            }
        }
        Ok(Self { rows, cells, buckets, extremes, masses })
    }

    /// Each sample's mass in each bucket, in order.
    pub fn coarse(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.masses.chunks_exact(self.rows.totals.len())
    }

    /// Visits each step in order, with its greatest value and each sample's mass in it. A step is one
    /// value of a bucket that `is_opened`, or all the buckets between two such.
    pub fn walk(&self, is_opened: &[bool], mut visit: impl FnMut(f64, &[f64])) -> Result<()> {
        let is_mixed = self.extremes.iter().map(|&[negated, greatest]| -negated < greatest);
        let is_sorted = collected(is_mixed.zip(is_opened).map(|(mixed, opened)| mixed & opened))?;
        let (mut sifted, ends) = self.sift(&is_sorted)?;

        let mut step = filled(self.rows.totals.len(), 0.0)?;
        let (mut start, mut passed_over) = (0, None);
        let mut take = |value: f64, step: &mut [f64]| {
            visit(value, step);
            step.fill(0.0);
        };
        for (bucket, masses) in self.coarse().enumerate() {
            let [negated, greatest] = self.extremes[bucket];
            if -negated > greatest {
                continue;
            } else if !is_opened[bucket] {
                step.iter_mut().zip(masses).for_each(|(step, mass)| *step += mass);
                passed_over = Some(greatest);
                continue;
            }
            if let Some(greatest) = passed_over.take() {
                take(greatest, &mut step);
            }
            if !is_sorted[bucket] {
                step.copy_from_slice(masses);
                take(greatest, &mut step);
            }
            let cells = &mut sifted[start..ends[bucket] as usize];
            start += cells.len();
            cells.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
            for tied in cells.chunk_by(|a, b| a.value == b.value) {
                tied.iter().for_each(|cell| step[cell.sample as usize] += f64::from(cell.weight));
                take(tied[0].value, &mut step);
            }
        }
        passed_over.into_iter().for_each(|greatest| take(greatest, &mut step));
        Ok(())
    }

    /// The cells of some buckets, bucket after bucket, and where each bucket ends among them.
    fn sift(&self, is_kept: &[bool]) -> Result<(Vec<Cell>, Vec<u32>)> {
        let places = if is_kept.contains(&true) { self.places_in(is_kept)? } else { Vec::new() };
        let bucket = |place: u32| usize::from(self.buckets[place as usize]);
        let mut next = filled(is_kept.len(), 0u32)?;
        places.iter().for_each(|&place| next[bucket(place)] += 1);
        next.iter_mut().fold(0, |before, next| before + core::mem::replace(next, before));

        let (mut cells, mut rest) = (filled(places.len(), Cell::default())?, &places[..]);
        for (sample, own) in (0..).zip(self.rows.samples()) {
            let count = rest.partition_point(|&place| (place as usize) < own.end);
            for &place in rest.split_off(..count).unwrap_or_default() {
                let (value, next) = (self.cells[place as usize], &mut next[bucket(place)]);
                let weight = self.rows.weight(place as usize) as f32;
                cells[*next as usize] = Cell { value, weight, sample };
                *next += 1;
            }
        }
        Ok((cells, next))
    }

    fn places_in(&self, is_kept: &[bool]) -> Result<Vec<u32>> {
        let (mut places, mut kept) = (Vec::new(), [0; SIFTED]);
        for (first, buckets) in (0u32..).step_by(SIFTED).zip(self.buckets.chunks(SIFTED)) {
            let mut count = 0;
            for (offset, &bucket) in buckets.iter().enumerate() {
                kept[count % SIFTED] = first + offset as u32;
                count += usize::from(is_kept[usize::from(bucket)]);
            }
            kept[..count].iter().try_for_each(|&place| push(&mut places, place))?;
        }
        Ok(places)
    }
}
