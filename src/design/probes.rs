//! The series that are examined for memory: each column's level and its size.
//!
//! Both are bounded, so that heavy tails neither hide memory nor imitate it. Sizes show what
//! levels miss, such as calm and wild spells.

use super::prepared::Table;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Rows that set a column's centre and spread, which need only be rough.
const SCALING_ROWS: usize = 128;
/// A level is half way to its bound at this many mean deviations, so it is nearly linear within.
const SOFTNESS: f32 = 4.0;

/// Keeps the level of a constant column at 0.
const LEAST_WIDTH: f32 = 1e-30;
/// A probe that varies by a thousandth of its mean holds only the rounding errors of that mean,
pub(super) const ROUNDING_SHARE: f64 = 1e-6;
/// and one with less variance than this is constant.
pub(super) const LEAST_VARIANCE: f64 = 1e-12;

/// A column's centre, and the distance from it at which a level is one half.
pub(super) fn scale(count: usize, cell: impl Fn(usize) -> f32) -> (f32, f32) {
    let step = count.div_ceil(SCALING_ROWS);
    let (places, origin) = ((0..count).step_by(step), cell(0));
    let share = 1.0 / places.len() as f32;
    // About the first cell, so that a constant column has levels of exactly 0.
    let centre = origin + share * places.clone().map(|at| cell(at) - origin).sum::<f32>();
    let deviation = share * places.map(|at| (cell(at) - centre).abs()).sum::<f32>();
    (centre, SOFTNESS * deviation + LEAST_WIDTH)
}

#[inline(always)]
pub(super) fn level(cell: f32, centre: f32, width: f32) -> f32 {
    (cell - centre) / (width + (cell - centre).abs())
}

/// The probes of one sample.
pub(super) struct Probes<'a> {
    table: Table<'a>,
    centres: Vec<f32>,
    widths: Vec<f32>,
}

impl<'a> Probes<'a> {
    pub fn new(table: Table<'a>, rows: &[u32]) -> Result<Self> {
        let (mut centres, mut widths) = (filled(table.width(), 0.0)?, filled(table.width(), 0.0)?);
        for (index, column) in table.columns().enumerate() {
            (centres[index], widths[index]) = scale(rows.len(), |at| column.at(rows[at]));
        }
        Ok(Self { table, centres, widths })
    }

    /// Makes a column's probes 0.
    pub fn silence(&mut self, column: usize) {
        self.widths[column] = f32::INFINITY;
    }

    /// Adds the levels, and then the sizes, of each `span` of `rows` to a row of `out`.
    pub fn add(&self, isa: Isa, rows: &[u32], span: usize, out: &mut Matrix) {
        let (width, mut first) = (self.centres.len(), 0);
        for variable in self.table.0 {
            let (view, count) = (variable.rows, variable.rows.cols);
            let (centres, widths) =
                (&self.centres[first..][..count], &self.widths[first..][..count]);
            vectorized!(isa, _ => for (at, rows) in rows.chunks(span).enumerate() {
                let (levels, sizes) = out.row_mut(at).split_at_mut(width);
                let (levels, sizes) = (&mut levels[first..][..count], &mut sizes[first..][..count]);
                for &row in rows {
                    let cells = view.row(row as usize);
                    for column in 0..count {
                        let level = level(cells[column], centres[column], widths[column]);
                        levels[column] += level;
                        sizes[column] += level.abs();
                    }
                }
            });
            first += count;
        }
    }
}
