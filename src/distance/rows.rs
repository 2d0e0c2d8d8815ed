//! The rows that are compared, in the order of their units, and what each counts for.

use crate::design::units::Units;
use crate::error::Result;
use crate::runtime::buffer::collected;
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::Pool;
use alloc::vec::Vec;
use core::ops::Range;

/// Rows that stay in the cache while each column of a batch is read from them.
const STRIP: usize = 128;
const STRIPS_PER_REPORT: usize = 1024;

/// A row's place is its index in the units' rows.
pub(super) struct Rows<'a> {
    pool: Pool<'a>,
    pub units: &'a Units,
    /// The weight at each place, or nothing if all are 1.
    weights: Vec<f32>,
    /// Each sample's weight.
    pub totals: Vec<f64>,
}

impl<'a> Rows<'a> {
    pub fn new(pool: Pool<'a>, units: &'a Units) -> Result<Self> {
        let weighted = if units.layout.weights.is_empty() { &[] } else { &units.rows[..] };
        let weights = collected(weighted.iter().map(|&row| units.weight(row)))?;
        let totals = collected(units.samples().map(|sample| units.mass(units.rows_of(sample))))?;
        Ok(Self { pool, units, weights, totals })
    }

    pub fn count(&self) -> usize {
        self.units.rows.len()
    }

    /// The places of each sample.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.units.samples().map(|units| self.units.start(units.start)..self.units.start(units.end))
    }

    pub fn are_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    #[inline(always)]
    pub fn weight(&self, place: usize) -> f64 {
        self.weights.get(place).map_or(1.0, |&weight| weight.into())
    }

    /// Each sample's share, given its mass.
    pub fn shares(&self, masses: &[f64]) -> impl Iterator<Item = f64> + Clone {
        masses.iter().zip(&self.totals).map(|(mass, total)| mass / total)
    }

    /// Writes the caller's cell at every place, column after column.
    pub fn read(&self, run: &Run, columns: &[usize], cells: &mut [f64]) -> Result<()> {
        let mut first_row = 0;
        for ((_, sample), places) in self.pool.0.iter().zip(self.samples()) {
            for (strip, top) in places.clone().step_by(STRIP).enumerate() {
                if strip.is_multiple_of(STRIPS_PER_REPORT) {
                    run.report(Stage::Preparing, top, self.count())?;
                }
                let rows = &self.units.rows[top..places.end.min(top + STRIP)];
                let is_run =
                    (rows[0]..).zip(rows).fold(true, |so_far, (next, &row)| so_far & (row == next));
                for (&column, cells) in columns.iter().zip(cells.chunks_mut(self.count())) {
                    let cells = &mut cells[top..top + rows.len()];
                    if is_run {
                        sample.read_column(column, rows[0] as usize - first_row, cells);
                        continue;
                    }
                    for (cell, &row) in cells.iter_mut().zip(rows) {
                        *cell = sample.get(row as usize - first_row, column);
                    }
                }
            }
            first_row += sample.rows();
        }
        Ok(())
    }
}
