//! How far apart two rows of a series must be to count as independent.

use crate::error::Result;
use crate::numeric::lanes::{dot, padded};
use crate::numeric::view::View;
use crate::runtime::buffer::filled;
use crate::runtime::isa::Isa;

/// The autocorrelation that may be left across a gap.
const NEGLIGIBLE: f64 = 0.05;
/// Among d columns, a z² at lag 1 is taken for noise up to 2 ln(this × d). Independent rows pass that
/// in a level or a size less than once in a hundred times.
const NOISE_ODDS: f64 = 40.0;
/// Each lag that is tried is longer than the last by 1, and by 1 in this many.
const LAG_GROWTH: usize = 8;

/// The rows to skip so that every column, and its size, has all but forgotten its past.
/// 0 means that the rows look independent.
pub(super) fn decorrelation_gap(isa: Isa, series: View) -> Result<usize> {
    let rows = series.rows;
    // Zeros after the rows let every lag be taken in whole vectors.
    let mut values = filled(padded(rows) + rows, 0.0f32)?;
    let noise = libm::sqrt(2.0 * libm::log(NOISE_ODDS * series.cols as f64) / rows as f64);
    let mut widest = 0;
    for column in 0..series.cols {
        for sizes in [false, true] {
            let own = &mut values[..rows];
            for (row, value) in own.iter_mut().enumerate() {
                *value = if sizes { value.abs() } else { series.row(row)[column] };
            }
            let mean = own.iter().map(|&v| f64::from(v)).sum::<f64>() / rows as f64;
            own.iter_mut().for_each(|value| *value -= mean as f32);
            widest = widest.max(gap_of(isa, &values, rows, noise));
        }
    }
    Ok(widest)
}

/// The gap of one centred series, or 0 if its autocorrelation at lag 1 is within the `noise`.
fn gap_of(isa: Isa, values: &[f32], rows: usize, noise: f64) -> usize {
    let covariance = |lag: usize| dot(isa, &values[..padded(rows)], &values[lag..]);
    let (variance, at_lag_one) = (covariance(0), covariance(1));
    if at_lag_one <= variance * noise.max(NEGLIGIBLE) {
        return 0;
    }
    let mut lag = 2;
    while lag < rows && covariance(lag) > at_lag_one / core::f64::consts::E {
        lag += 1 + lag / LAG_GROWTH;
    }
    // Far lags are mostly noise, so the gap is extrapolated from the fall to 1/e.
    let rows_per_fall = (lag - 1) as f64;
    let falls_needed = libm::log(at_lag_one / variance / NEGLIGIBLE);
    libm::ceil(rows_per_fall * falls_needed) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::noise_matrix;

    #[test]
    fn gap_follows_the_autocorrelation() {
        let mut rows = noise_matrix(1, 20_000, 1);
        assert_eq!(decorrelation_gap(Isa::best(), rows.view()).unwrap(), 0);
        for row in 1..20_000 {
            rows.row_mut(row)[0] += 0.9 * rows.row(row - 1)[0];
        }
        // 0.9 to the power 28.4 is 0.05.
        assert!((24..=36).contains(&decorrelation_gap(Isa::best(), rows.view()).unwrap()));
    }
}
