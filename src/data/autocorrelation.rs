//! How far apart two rows of a series must be to count as independent.

use crate::error::Result;
use crate::numeric::buffer::filled;
use crate::numeric::isa::Isa;
use crate::numeric::lanes::{dot, padded};
use crate::numeric::view::View;

/// The autocorrelation that may be left across a gap.
const NEGLIGIBLE: f64 = 0.05;

/// Whether a column rises throughout, or falls throughout, in each recording.
pub(super) fn is_sorted(series: &[View], column: usize) -> bool {
    series.iter().all(|view| {
        let cells = (0..view.rows).map(|row| view.row(row)[column]);
        cells.clone().is_sorted() != cells.rev().is_sorted()
    })
}

/// How long the slowest column, or its size, remembers its past.
#[derive(Default)]
pub(super) struct Memory {
    /// The lag at which the autocorrelation has fallen to 1/e of its first value.
    pub decay: usize,
    /// The lag at which it is negligible. This is extrapolated: far lags are mostly noise.
    gap: usize,
}

/// The rows to skip so that every column, and its size, has all but forgotten its past.
/// 0 means that the rows look independent. `series` are separate recordings of the same columns.
pub(crate) fn decorrelation_gap(isa: Isa, series: &[View]) -> Result<usize> {
    Ok(memory(isa, series, &|_| true)?.gap)
}

/// The same for blocks. A time or a counter never forgets, so sorted columns count only when no
/// other has a memory.
pub(super) fn block_gap(isa: Isa, series: &[View]) -> Result<usize> {
    match memory(isa, series, &|column| !is_sorted(series, column))?.gap {
        0 => Ok(memory(isa, series, &|column| is_sorted(series, column))?.gap),
        gap => Ok(gap),
    }
}

pub(super) fn memory(isa: Isa, series: &[View], counts: &dyn Fn(usize) -> bool) -> Result<Memory> {
    let rows: usize = series.iter().map(|view| view.rows).sum();
    let longest = series.iter().map(|view| view.rows).max().unwrap_or(0);
    let columns = series[0].cols;
    // Zeros after each recording keep every lag from reaching the next.
    let slot = padded(longest) + longest;
    let mut values = filled(slot * series.len(), 0.0f32)?;
    let noise = libm::sqrt(2.0 * libm::log(40.0 * columns as f64) / rows as f64);
    let mut slowest = Memory::default();
    for column in (0..columns).filter(|&column| counts(column)) {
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
}
