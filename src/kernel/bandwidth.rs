//! Bandwidths from the distances between rows.

use crate::error::Result;
use crate::numeric::lanes::{LANES, load, store};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, squared_distances};
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::isa::vectorized;
use crate::runtime::random::Purpose;
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// The σ of a kernel. It is in robust standard deviations under [`Scale::Pooled`](crate::Scale),
/// and in the data's own units under `Scale::None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Bandwidth {
    /// The method's own choice.
    #[default]
    Auto,
    /// The median of the non-zero distances between rows.
    Median,
    /// Learned on a training part of the rows, which the test then leaves out.
    Trained,
    /// This value.
    Given(f64),
}

/// The median is exact up to this many rows, and that of a seeded subsample beyond.
pub(crate) const MEDIAN_ROWS: usize = 1000;
/// With more rows than this, there are several times as many distances as the bracket is found from.
const BRACKETED_ROWS: usize = 200;
/// The bracket is these quantiles of so many random distances: 3.8 standard errors each way.
const BRACKET: [f64; 2] = [0.47, 0.53];
const BRACKET_PAIRS: usize = 4096;

/// The median of the non-zero distances between rows, or 1 if there are none.
///
/// A small sample brackets the median, so one pass can count the distances below the bracket and
/// keep only those inside it. In the rare case of a miss, a second pass keeps everything.
pub(crate) fn median_distance(run: &Run, rows: View) -> Result<f64> {
    let chosen = run.stream(Purpose::Bandwidth, 0).subset(rows.rows, MEDIAN_ROWS)?;
    let points = Matrix::gathered(rows, &chosen)?;
    let mut brackets = [(f32::MIN_POSITIVE, f32::INFINITY); 2];
    if chosen.len() > BRACKETED_ROWS {
        let mut sample = sampled_squares(run, points.view(), BRACKET_PAIRS)?;
        brackets[0] = (quantile(&mut sample, BRACKET[0]), quantile(&mut sample, BRACKET[1]));
    }
    for bracket in brackets {
        let (mut kept, below, positive) = squares_within(run, points.view(), bracket)?;
        if positive == 0 {
            break;
        }
        if below <= (positive - 1) / 2 && positive / 2 < below + kept.len() {
            let upper = positive / 2 - below;
            let (smaller, &mut high, _) = kept.select_nth_unstable_by_key(upper, |d| d.to_bits());
            let low =
                if positive % 2 == 1 { high } else { smaller.iter().fold(0.0, |a, d| d.max(a)) };
            return Ok(0.5 * (libm::sqrt(low.into()) + libm::sqrt(high.into())));
        }
    }
    Ok(1.0)
}

/// The squared distances inside a bracket, and counts of the non-zero ones below it and in all.
fn squares_within(
    run: &Run,
    points: View,
    bracket: (f32, f32),
) -> Result<(Vec<f32>, usize, usize)> {
    let (columns, count) = (Matrix::transposed(points)?, points.rows);
    let mut tile = Matrix::zeros(LANES, count)?;
    let mut staged = filled(tile.stride + LANES, 0.0)?;
    let mut kept = reserved(count * count / 2)?;
    let (mut below, mut positive) = (0, 0);
    for top in (0..count).step_by(LANES) {
        let strip = points.row_range(top, LANES.min(count - top));
        let earlier = columns.view().col_range(0, top + strip.rows);
        squared_distances(run.isa, strip, earlier, Finish::Store, tile.target());
        for row in 0..strip.rows {
            let squares = &mut tile.padded_row_mut(row)[..top + LANES];
            squares[top + row..].fill(0.0);
            let mut inside = 0;
            vectorized!(run.isa, simd => for squares in squares.chunks_exact(LANES) {
                let squares = load(simd, squares);
                let (nonzero, reached) = (squares.simd_ge(f32::MIN_POSITIVE), squares.simd_ge(bracket.0));
                let within = reached & squares.simd_le(bracket.1);
                positive += nonzero.to_bitmask().count_ones() as usize;
                below += (nonzero & !reached).to_bitmask().count_ones() as usize;
                store(squares.compress(within), &mut staged[inside..]);
                inside += within.to_bitmask().count_ones() as usize;
            });
            kept.extend_from_slice(&staged[..inside]);
        }
    }
    Ok((kept, below, positive))
}

/// The median of the non-zero distances among about `pairs` random pairs of rows.
pub(crate) fn rough_median_distance(run: &Run, rows: View, pairs: usize) -> Result<f64> {
    let mut squares = sampled_squares(run, rows, pairs)?;
    Ok(libm::sqrt(quantile(&mut squares, 0.5).into()))
}

/// The non-zero squared distances among about `pairs` random pairs of rows; `[1]` if none is.
pub(crate) fn sampled_squares(run: &Run, rows: View, pairs: usize) -> Result<Vec<f32>> {
    let mut stream = run.stream(Purpose::Bandwidth, 1);
    let mut squares = collected((0..pairs).map(|_| {
        let (a, b) = (rows.row(stream.below(rows.rows)), rows.row(stream.below(rows.rows)));
        a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
    }))?;
    squares.retain(|&square| square >= f32::MIN_POSITIVE);
    if squares.is_empty() {
        squares.push(1.0);
    }
    Ok(squares)
}

/// A quantile of numbers that are not negative, whose bits sort as they do.
pub(crate) fn quantile(values: &mut [f32], share: f64) -> f32 {
    let rank = ((values.len() as f64 * share) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by_key(rank, |value| value.to_bits()).1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};

    #[test]
    fn median_matches_sorting_every_distance() {
        for (count, cols, tied) in [(2, 1, false), (19, 3, false), (333, 17, false), (400, 2, true)]
        {
            let mut rows = noise_matrix(5, count, cols);
            if tied {
                rows.data_mut().iter_mut().for_each(|value| *value = value.round());
            }
            let distance = |i: usize, j: usize| {
                let squares =
                    rows.row(i).iter().zip(rows.row(j)).map(|(a, b)| f64::from(a - b).powi(2));
                squares.sum::<f64>().sqrt()
            };
            let pairs = (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));
            let mut all: Vec<_> = pairs.map(|(i, j)| distance(i, j)).filter(|&d| d > 0.0).collect();
            all.sort_by(f64::total_cmp);
            let expected = 0.5 * (all[(all.len() - 1) / 2] + all[all.len() / 2]);
            for isa in every_isa() {
                assert_close(
                    median_distance(&Run::plain(isa), rows.view()).unwrap(),
                    expected,
                    1e-6,
                );
            }
        }
    }
}
