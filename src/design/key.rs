//! Two variables whose rows are sorted by one of them, so that the other's memory may be just the
//! dependence that is asked about.

use super::memory::Evidence;
use super::prepared::{Cells, Table};
use super::sorting::{changes, is_clock, is_in_order, unsorted};
use crate::error::Result;
use crate::runtime::workers::Run;

/// The pieces of a trend that turns once. With more, a short series would pass for a trend in its clock.
const PIECES_OF_A_TURN: usize = 2;
/// One set of n random arrivals in a hundred strays from a steady pace by this / √n of its range (Kolmogorov).
const CHANCE_STRAY: f32 = 1.63;
/// Successive steps have a correlation of -1/2 in noise about a curve, and near 0 in a slow series.
const STEPS_OF_NOISE: f64 = -1.0 / 3.0;

/// Whether one variable is a single column in order, which explains the memory of the other.
/// Sorted draws explain a curve of any shape. What may be the time explains only noise about a smooth one.
pub(crate) fn explains_order(run: &Run, table: Table, rows: &[u32]) -> Result<bool> {
    let lone = table.variables().filter(|variable| variable.width() == 1);
    let mut columns = lone.map(|variable| variable.column(0));
    let Some(key) = columns.find(|&column| is_in_order(column, rows)) else { return Ok(false) };
    if holds_draws(key, rows) {
        return Ok(true);
    }
    if !table.columns().all(|column| is_in_order(column, rows) || steps_back(column, rows)) {
        return Ok(false);
    }
    let left = unsorted::<PIECES_OF_A_TURN>(run, table, rows, true)?;
    Ok(Evidence::which_remember(&[Evidence::new(run.isa, left, 0.0)?]) == [false; 2])
}

/// Whether a column that is in order holds sorted draws: it cannot be the time, and most of its values
/// differ, as those that subjects or batches share do not.
fn holds_draws(key: Cells, rows: &[u32]) -> bool {
    let (first, steps) = (key.at(rows[0]), (rows.len() - 1) as f32);
    let range = key.at(rows[rows.len() - 1]) - first;
    let stray = |(place, &row): (usize, &u32)| (key.at(row) - first) / range - place as f32 / steps;
    let farthest = rows.iter().enumerate().map(stray).map(f32::abs).fold(0.0, f32::max);
    let is_uneven = farthest * libm::sqrtf(steps) > CHANCE_STRAY;
    let mostly_differs = 2 * changes(key, rows).count() > rows.len();
    is_uneven && mostly_differs && !is_clock(key, rows)
}

/// Whether each of a column's steps tends to undo the last, as those of independent noise do.
fn steps_back(column: Cells, rows: &[u32]) -> bool {
    let step = |pair: &[u32]| f64::from(column.at(pair[1]) - column.at(pair[0]));
    let squares: f64 = rows.windows(2).map(|pair| step(pair) * step(pair)).sum();
    let products: f64 = rows.windows(3).map(|three| step(three) * step(&three[1..])).sum();
    products <= STEPS_OF_NOISE * squares
}
