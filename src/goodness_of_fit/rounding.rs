//! Rounded columns, for a fitted mixture.
//!
//! A density never gives ties, so a test that looks closely enough rejects any rounded sample. Each
//! value is spread at random over its step, which hides the steps, and the mixture's own draws are
//! rounded and spread alike, which allows for what still shows.

use crate::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, push};
use crate::runtime::random::Stream;
use crate::table::lattice::Lattice;
use alloc::vec::Vec;

/// Ties for each row, below which rounding is too fine for any statistic here to see.
const FEWEST_TIES: f64 = 0.1;
/// Two values are a flag, and no rounded measurement.
const FEWEST_VALUES: usize = 3;

/// A prepared column's steps. One of them is at 0, since the column is centred on one of its cells.
pub(super) struct Steps {
    pub column: usize,
    pub step: f32,
}

pub(super) fn find(rows: &Matrix) -> Result<Vec<Steps>> {
    let mut found = Vec::new();
    for column in 0..rows.cols {
        let lattice = Lattice::of(&mut collected(rows.column(column))?);
        let ties = (rows.rows - lattice.distinct) as f64 / rows.rows as f64;
        if lattice.is_coarse() && lattice.distinct >= FEWEST_VALUES && ties >= FEWEST_TIES {
            push(&mut found, Steps { column, step: lattice.mean_step() })?;
        }
    }
    Ok(found)
}

/// Moves each rounded column's values to a random place within their step.
pub(super) fn blur(columns: &[Steps], stream: &mut Stream, rows: &mut Matrix) {
    for row in 0..rows.rows {
        for &Steps { column, step } in columns {
            let cell = &mut rows.row_mut(row)[column];
            *cell = step * (libm::rintf(*cell / step) + stream.uniform() as f32 - 0.5);
        }
    }
}
