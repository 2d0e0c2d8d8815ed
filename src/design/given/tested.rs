//! What becomes of a tested column: it stays as it is, or is fitted as it is, or as its normal scores.

use super::draws::Draws;
use crate::error::Result;
use crate::numeric::order::{indexed_key, ordered_bits, sort_by_high_half};
use crate::numeric::{matrix::Matrix, tails::normal_quantile};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{random::Stream, workers::Run};
use alloc::vec::Vec;

/// A column is coarse if two of its cells are equal this often, as any with two values is. The residual
/// of such a cell would tell more of the given columns than of itself, so it is left to the matching.
const COARSE_TIES: f64 = 0.45;
/// Rows that show whether it is.
const PROBED_ROWS: usize = 256;

pub(super) fn is_coarse(run: &Run, rows: &Matrix, feature: usize) -> Result<bool> {
    let chosen = Draws::Coarse.stream(run).subset(rows.rows, PROBED_ROWS)?;
    let mut cells =
        collected(chosen.into_iter().map(|row| ordered_bits(rows.row(row as usize)[feature])))?;
    cells.sort_unstable();
    let pairs = |count: usize| (count * (count - 1)) as f64;
    let tied: f64 = cells.chunk_by(u32::eq).map(|equal| pairs(equal.len())).sum();
    Ok(tied >= COARSE_TIES * pairs(cells.len()))
}

/// Normal scores with the spread of the `values`. Ties are broken at random, so that rows at a floor,
/// such as counts of 0, have as much noise as the rest.
pub(super) fn normal_scores(values: &[f32], mut ties: Stream) -> Result<Vec<f32>> {
    let mut keys = collected(values.iter().copied().enumerate().map(indexed_key))?;
    ties.shuffle(&mut keys);
    sort_by_high_half(&mut keys)?;
    let rows = values.len() as f64;
    let spread = libm::sqrt(squares_about_mean(values) / rows);
    let mut scores = filled(values.len(), 0.0)?;
    for (rank, key) in keys.into_iter().enumerate() {
        scores[key as u32 as usize] = (spread * normal_quantile((rank as f64 + 0.5) / rows)) as f32;
    }
    Ok(scores)
}

pub(super) fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

pub(super) fn squares_about_mean(values: &[f32]) -> f64 {
    let mean = mean(values);
    values.iter().map(|&value| f64::from(value) - mean).map(|gap| gap * gap).sum()
}
