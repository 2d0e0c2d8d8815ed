//! A kernel's weighted sums over each pair of some runs of rows.

use crate::design::{stretches::Stretches, units::Units};
use crate::error::Result;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::{Line, Matrix};
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;

/// Runs of consecutive rows, or none.
#[derive(Default)]
pub(crate) struct Cells {
    pub count: usize,
    pub of_row: Vec<u16>,
    /// What each row counts for.
    pub masses: Vec<f32>,
}

impl Cells {
    pub(super) fn of_stretches(stretches: &Stretches, units: &Units) -> Result<Self> {
        let (count, mut of_row) = (stretches.total(), filled(units.rows.len(), 0)?);
        (0..count).for_each(|at| of_row[stretches.places(at..at + 1)].fill(at as u16));
        Ok(Self {
            count,
            of_row,
            masses: collected(units.rows.iter().map(|&row| units.weight(row)))?,
        })
    }
}

/// The kernel's sum over the rows of each cell and the earlier rows of each other.
pub(super) struct CellPairs<'a> {
    cells: &'a Cells,
    sums: Vec<f64>,
}

impl<'a> CellPairs<'a> {
    pub fn new(cells: &'a Cells) -> Result<Self> {
        Ok(Self { cells, sums: filled(cells.count * cells.count, 0.0)? })
    }

    /// `by_cell` has, for each cell, the sums over it of a vector of rows from `top` on.
    pub fn add(&mut self, by_cell: &[Line], top: usize) {
        let Cells { count, of_row, masses } = self.cells;
        for (lane, (&own, &mass)) in of_row.iter().zip(masses).skip(top).take(LANES).enumerate() {
            let own = usize::from(own);
            for (total, sums) in self.sums[own * count..][..=own].iter_mut().zip(by_cell) {
                *total += f64::from(mass * sums.0[lane]);
            }
        }
    }

    /// The sums over ordered pairs of rows, each row with itself too.
    pub fn both_ways(self, diagonal: &dyn Fn(usize) -> f32) -> Result<Matrix> {
        let (&Cells { count, ref of_row, ref masses }, mut sums) = (self.cells, self.sums);
        for (row, (&own, mass)) in of_row.iter().zip(masses).enumerate() {
            sums[usize::from(own) * (count + 1)] += 0.5 * f64::from(mass * mass * diagonal(row));
        }
        let mut both_ways = Matrix::zeros(count, count)?;
        for a in 0..count {
            for (b, sum) in both_ways.row_mut(a).iter_mut().enumerate() {
                *sum = (sums[a * count + b] + sums[b * count + a]) as f32;
            }
        }
        Ok(both_ways)
    }
}
