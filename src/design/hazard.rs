//! Whether a weighted sample may lack the rows that matter most.
//!
//! Uneven weights that follow the columns, as in importance sampling, are heaviest where there are few
//! rows or none. The sample is then both off and too sure of itself. Weights that have nothing to do
//! with the columns only cost rows.

use super::prepared::Table;
use super::probes::{LEAST_VARIANCE, Probes};
use super::units::Units;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, try_collected};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// Rows of a sample that show how its weights follow the columns.
const PROBED_ROWS: usize = 1024;

/// For each sample, from 0 to 1: the share of its rows that its weights waste, times how closely
/// they follow the columns.
pub(super) fn hazards(run: &Run, table: Table, units: &Units) -> Result<Vec<f64>> {
    try_collected(units.samples().map(|sample| {
        let rows = units.rows_of(sample);
        let wasted = (1.0 - 1.0 / (units.concentration(rows) * rows.len() as f64)).max(0.0);
        let probed = collected(rows.iter().copied().step_by(rows.len().div_ceil(PROBED_ROWS)))?;
        Ok(wasted * following(run, table, units, &probed)?)
    }))
}

/// The root of the squared correlations of a bounded weight with each column's level and size, less
/// what chance gives.
fn following(run: &Run, table: Table, units: &Units, rows: &[u32]) -> Result<f64> {
    let mut probes = Matrix::zeros(rows.len(), 2 * table.width())?;
    Probes::new(table, rows)?.add(run.isa, rows, 1, &mut probes);
    let weights = standardised(rows.iter().map(|&row| units.weight(row)).map(|w| w / (1.0 + w)))?;
    let (count, mut explained) = (rows.len() as f64, 0.0);
    for probe in 0..probes.cols {
        let values = standardised((0..rows.len()).map(|row| probes.row(row)[probe]))?;
        let correlation = values.iter().zip(&weights).map(|(a, b)| a * b).sum::<f64>() / count;
        explained += correlation * correlation - f64::from(correlation != 0.0) / (count - 1.0);
    }
    Ok(libm::sqrt(explained.clamp(0.0, 1.0)))
}

fn standardised(values: impl ExactSizeIterator<Item = f32> + Clone) -> Result<Vec<f64>> {
    let (count, values) = (values.len() as f64, values.map(f64::from));
    let mean = values.clone().sum::<f64>() / count;
    let variance = values.clone().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
    let factor = if variance > LEAST_VARIANCE { 1.0 / libm::sqrt(variance) } else { 0.0 };
    collected(values.map(|value| (value - mean) * factor))
}
