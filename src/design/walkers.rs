//! Series that take turns, row by row: an ensemble's walkers, or a panel sorted by date.
//!
//! Their memory lies at multiples of their number and nowhere between. Read one series after
//! another, the same rows show it at every lag, and give a null many more degrees of freedom.

use super::prepared::{Cells, Table};
use super::probes::{level, scale};
use super::sorting::is_in_order;
use super::units::Units;
use crate::error::Result;
use crate::numeric::lanes::{LANES, dot};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::Isa;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// The longest lag that is tried.
const MOST_WALKERS: usize = 1024;
/// Columns that are read. Walkers show in all alike.
const MOST_COLUMNS: usize = 8;
/// Cells that are compared at each lag. They show a correlation of about 0.2.
const COMPARED_CELLS: usize = 2048;
/// The first lag to reach this share of the highest correlation is the period, and not a multiple.
const FIRST_PEAK: f64 = 0.6;
/// The peak stands this far above the lags before it, as that of a smooth cycle does not.
const PROMINENCE: f64 = 4.0;
/// Those lags add up to less than this many peaks. More is memory that the walkers share.
const MOST_SHARED: f64 = 2.0;
/// Nor do the columns, each taken alone, have this share of the peak at lag 1.
const MOST_AT_LAG_ONE: f64 = 0.5;
/// The z-score of a peak that the best of all lags reaches by chance once in 3,000 times.
const CLEAR: f32 = 5.0;

/// How many series take turns in `rows`: 1, unless there are plainly more.
fn count(isa: Isa, table: Table, rows: &[u32]) -> Result<usize> {
    let spread_out = table.columns().step_by(table.width().div_ceil(MOST_COLUMNS));
    let columns = collected(spread_out.filter(|&column| !is_in_order(column, rows)))?;
    let (width, lags) = (columns.len().max(1), MOST_WALKERS.min(rows.len() / 2));
    let compared = ((rows.len() - lags) * width).min(COMPARED_CELLS) / LANES * LANES;
    let rows = &rows[..lags + compared.div_ceil(width)];
    if compared == 0 {
        return Ok(1);
    }
    let levels = centred_levels(&columns, rows)?;

    let covariance = |lag: usize| dot(isa, &levels[..compared], &levels[lag * width..]);
    let covariances = collected((1..=lags).map(covariance))?;
    let highest = covariances.iter().fold(0.0, |highest, covariance| covariance.max(highest));
    let before = covariances.iter().take_while(|&&found| found < FIRST_PEAK * highest).count();
    let (earlier, Some(&peak)) = (&covariances[..before], covariances.get(before)) else {
        return Ok(1);
    };
    let mean_square = earlier.iter().map(|found| found * found).sum::<f64>() / before.max(1) as f64;
    let stands_alone = peak > PROMINENCE * libm::sqrt(mean_square)
        && earlier.iter().sum::<f64>() < MOST_SHARED * peak;

    // The peak is judged by its own terms, so that two rare values do not make one.
    let pairs = levels[..compared].chunks(width).zip(levels[(before + 1) * width..].chunks(width));
    let terms = pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>());
    let standard_error = libm::sqrtf(terms.map(|term| term * term).sum());
    let is_clear = peak as f32 > CLEAR * standard_error;

    // A column that lingers and one that alternates would cancel at lag 1, and both peak at lag 2.
    let at_lag_one = |column: usize| {
        let pairs = levels[column..compared].iter().zip(&levels[column + width..]).step_by(width);
        f64::from(pairs.map(|(a, b)| a * b).sum::<f32>().abs())
    };
    let neighbours_are_strangers = (0..width).map(at_lag_one).sum::<f64>() < MOST_AT_LAG_ONE * peak;
    Ok(if stands_alone && is_clear && neighbours_are_strangers { before + 1 } else { 1 })
}

/// Each column's level less its mean, row after row. With no columns, each row has one 0.
fn centred_levels(columns: &[Cells], rows: &[u32]) -> Result<Vec<f32>> {
    let width = columns.len().max(1);
    let mut levels = filled(rows.len() * width, 0.0)?;
    for (index, column) in columns.iter().enumerate() {
        let (centre, spread) = scale(rows.len(), |at| column.at(rows[at]));
        let own = &mut levels[index..];
        for (value, &row) in own.iter_mut().step_by(width).zip(rows) {
            *value = level(column.at(row), centre, spread);
        }
        let mean = own.iter().step_by(width).sum::<f32>() / rows.len() as f32;
        own.iter_mut().step_by(width).for_each(|value| *value -= mean);
    }
    Ok(levels)
}

/// Puts each sample's single rows one walker after another, and says whether any moved.
pub(super) fn untangle(run: &Run, table: Table, units: &mut Units) -> Result<bool> {
    let mut moved = false;
    for sample in collected(units.samples())? {
        let rows = &mut units.rows[sample];
        let walkers = count(run.isa, table, rows)?;
        if walkers > 1 {
            let walker = |first: usize| rows[first..].iter().copied().step_by(walkers);
            let untangled = collected((0..walkers).flat_map(walker))?;
            rows.copy_from_slice(&untangled);
            moved = true;
        }
    }
    Ok(moved)
}
