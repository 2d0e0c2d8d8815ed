//! Locations drawn at random around the rows.

use crate::error::Result;
use crate::kernel::bandwidth::quantile;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::collected;
use crate::runtime::{random::Purpose, workers::Run};

/// Rows that give each column's mean and standard deviation, which need only be rough.
const MOMENT_ROWS: usize = 1000;
/// One wild row must not send every draw far from the rest, so cells are clipped at this multiple of
/// this quantile of their sizes. For normal data that is 5.6 standard deviations.
const CLIP_MULTIPLE: f32 = 3.0;
const CLIP_QUANTILE: f64 = 0.94;

/// Draws from a normal distribution with the rows' means, and `spread` times their deviations.
pub(super) fn random_locations(
    run: &Run,
    rows: View,
    count: usize,
    variable: usize,
    spread: f64,
) -> Result<Matrix> {
    let mut stream = run.stream(Purpose::Locations, 1 + variable);
    let chosen = stream.subset(rows.rows, MOMENT_ROWS)?;
    let mut locations = Matrix::packed(count, rows.cols)?;
    for column in 0..rows.cols {
        let (mean, sd) = clipped_moments(chosen.iter().map(|&row| rows.row(row as usize)[column]))?;
        for row in 0..count {
            locations.row_mut(row)[column] = (mean + spread * sd * stream.normal()) as f32;
        }
    }
    Ok(locations)
}

/// The mean and standard deviation of a centred column.
fn clipped_moments(cells: impl ExactSizeIterator<Item = f32> + Clone) -> Result<(f64, f64)> {
    let count = cells.len() as f64;
    let mut sizes = collected(cells.clone().map(f32::abs))?;
    let reach = CLIP_MULTIPLE * quantile(&mut sizes, CLIP_QUANTILE);
    let reach = if reach > 0.0 { reach } else { f32::MAX };
    let clipped = cells.map(|cell| f64::from(cell.clamp(-reach, reach)));
    let mean = clipped.clone().sum::<f64>() / count;
    let variance = clipped.map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / count;
    Ok((mean, libm::sqrt(variance)))
}
