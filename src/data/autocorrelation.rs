//! Whether rows are a series, and how far apart two of them must be to count as independent.

use crate::error::Result;
use crate::numeric::buffer::filled;
use crate::numeric::isa::{Isa, vectorized};
use crate::numeric::lanes::{dot, padded};
use crate::numeric::view::View;

/// The autocorrelation that may be left across a gap.
const NEGLIGIBLE: f64 = 0.05;

/// Rows of each recording that are screened for likeness to their neighbours.
const SCREENED_ROWS: usize = 2048;
/// A series spans at least this many decay times. A table sorted or grouped by something spans few.
const FEWEST_DECAYS: usize = 16;

/// What the order of some rows shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    /// Neighbours are no more alike than other rows.
    Random,
    /// Neighbours are alike as in a sorted or grouped table, or a trend.
    Arranged,
    /// Neighbours are alike, and the likeness soon fades.
    Series,
}

impl Order {
    /// `series` are separate recordings of the same columns.
    pub fn of(isa: Isa, series: &[View]) -> Result<Self> {
        if !neighbours_are_alike(isa, series)? {
            return Ok(Self::Random);
        }
        let longest = series.iter().map(|view| view.rows).max().unwrap_or(0);
        let arranged = series.iter().all(|&view| has_sorted_column(view))
            || FEWEST_DECAYS * memory(isa, series)?.decay > longest;
        Ok(if arranged { Self::Arranged } else { Self::Series })
    }
}

/// Independent rows pass for alike less than once in 10,000 times. Each sum of products is judged by
/// its own squares, so two rare values that happen to meet count for little.
fn neighbours_are_alike(isa: Isa, series: &[View]) -> Result<bool> {
    let columns = series[0].cols;
    let (mut means, mut sums) = (filled(columns, 0.0f32)?, filled(2 * columns, 0.0f32)?);
    let bar = 2.0 * libm::logf(4000.0 * columns as f32);
    for sizes in [false, true] {
        // Bounded, so that fourth powers of unscaled data stay finite.
        let read = |cell: f32| if sizes { cell.abs() } else { cell }.clamp(-1e7, 1e7);
        sums.fill(0.0);
        let (products, squares) = sums.split_at_mut(columns);
        vectorized!(isa, _ => for view in series {
            let rows = view.rows.min(SCREENED_ROWS);
            // Means are taken about the first row, so that a constant column comes out as exactly 0.
            let (origin, share) = (view.row(0), 1.0 / rows as f32);
            means.fill(0.0);
            for row in 0..rows {
                for ((mean, &cell), &origin) in means.iter_mut().zip(view.row(row)).zip(origin) {
                    *mean += read(cell) - read(origin);
                }
            }
            means.iter_mut().zip(origin).for_each(|(mean, &at)| *mean = *mean * share + read(at));
            for row in 1..rows {
                let cells = view.row(row - 1).iter().zip(view.row(row)).zip(&means);
                let sums = products.iter_mut().zip(squares.iter_mut());
                for ((sum, square), ((&before, &cell), mean)) in sums.zip(cells) {
                    let product = (read(before) - mean) * (read(cell) - mean);
                    (*sum, *square) = (*sum + product, *square + product * product);
                }
            }
        });
        let mut sums = products.iter().zip(squares.iter());
        if sums.any(|(&sum, &square)| square > 1e-30 && sum > libm::sqrtf(bar * square)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_sorted_column(view: View) -> bool {
    (0..view.cols).any(|column| {
        let cells = (0..view.rows).map(|row| view.row(row)[column]);
        cells.clone().is_sorted() != cells.rev().is_sorted()
    })
}

/// How long the slowest column, or its size, remembers its past.
#[derive(Default)]
struct Memory {
    /// The lag at which the autocorrelation has fallen to 1/e of its first value.
    decay: usize,
    /// The lag at which it is negligible. This is extrapolated: far lags are mostly noise.
    gap: usize,
}

/// The rows to skip so that every column, and its size, has all but forgotten its past.
/// 0 means that the rows look independent. `series` are separate recordings of the same columns.
pub(crate) fn decorrelation_gap(isa: Isa, series: &[View]) -> Result<usize> {
    Ok(memory(isa, series)?.gap)
}

fn memory(isa: Isa, series: &[View]) -> Result<Memory> {
    let rows: usize = series.iter().map(|view| view.rows).sum();
    let longest = series.iter().map(|view| view.rows).max().unwrap_or(0);
    let columns = series[0].cols;
    // Zeros after each recording keep every lag from reaching the next.
    let slot = padded(longest) + longest;
    let mut values = filled(slot * series.len(), 0.0f32)?;
    let noise = libm::sqrt(2.0 * libm::log(40.0 * columns as f64) / rows as f64);
    let mut slowest = Memory::default();
    for column in 0..columns {
        for sizes in [false, true] {
            for (view, values) in series.iter().zip(values.chunks_mut(slot)) {
                let values = &mut values[..view.rows];
                for (row, value) in values.iter_mut().enumerate() {
                    *value = if sizes { value.abs() } else { view.row(row)[column] };
                }
                let mean = values.iter().map(|&v| f64::from(v)).sum::<f64>() / view.rows as f64;
                values.iter_mut().for_each(|value| *value -= mean as f32);
            }
            let covariance = |lag: usize| -> f64 {
                values.chunks(slot).map(|v| dot(isa, &v[..padded(longest)], &v[lag..])).sum()
            };
            let (variance, first) = (covariance(0), covariance(1));
            if first <= variance * noise.max(NEGLIGIBLE) {
                continue;
            }
            let mut lag = 2;
            while lag < longest && covariance(lag) > first / core::f64::consts::E {
                lag += 1 + lag / 8;
            }
            let gap = libm::ceil((lag - 1) as f64 * libm::log(first / variance / NEGLIGIBLE));
            slowest =
                Memory { decay: slowest.decay.max(lag - 1), gap: slowest.gap.max(gap as usize) };
        }
    }
    Ok(slowest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::noise_matrix;

    #[test]
    fn gap_follows_the_autocorrelation() {
        let mut rows = noise_matrix(1, 20_000, 1);
        assert_eq!(decorrelation_gap(Isa::best(), &[rows.view()]).unwrap(), 0);
        for row in 1..20_000 {
            rows.row_mut(row)[0] += 0.9 * rows.row(row - 1)[0];
        }
        // 0.9 to the power 28.4 is 0.05.
        assert!((24..=36).contains(&decorrelation_gap(Isa::best(), &[rows.view()]).unwrap()));
    }

    #[test]
    fn series_are_told_from_random_sorted_and_grouped_rows() {
        let order = |seed, cell: &dyn Fn(usize, f32, f32) -> f32| {
            let mut rows = noise_matrix(seed, 600, 3);
            for row in 1..600 {
                rows.row_mut(row)[1] = cell(row, rows.row(row - 1)[1], rows.row(row)[1]);
            }
            rows.row_mut(0)[1] = 0.0;
            Order::of(Isa::best(), &[rows.view()]).unwrap()
        };
        for seed in 0..50 {
            assert_eq!(order(seed, &|_, _, noise| noise), Order::Random);
            assert_eq!(order(seed, &|row, _, _| f32::from(row / 2 == 7)), Order::Random);
            assert_eq!(order(seed, &|_, last, noise| 0.5 * last + noise), Order::Series);
            assert_eq!(order(seed, &|_, last, noise| 0.9 * last + noise), Order::Series);
            assert_eq!(order(seed, &|row, _, _| f32::from(row > 20)), Order::Arranged);
            assert_eq!(
                order(seed, &|row, _, noise| (row / 150 % 2 * 3) as f32 + noise),
                Order::Arranged
            );
        }
    }
}
