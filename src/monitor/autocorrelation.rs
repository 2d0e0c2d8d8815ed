//! How far apart two rows of a series must be to count as independent.

use crate::error::Result;
use crate::numeric::lanes::{dot, padded};
use crate::numeric::view::View;
use crate::runtime::buffer::filled;
use crate::runtime::isa::Isa;

/// The autocorrelation that may be left across a gap.
const NEGLIGIBLE: f64 = 0.05;

/// The rows to skip so that every column, and its size, has all but forgotten its past.
/// 0 means that the rows look independent.
pub(super) fn decorrelation_gap(isa: Isa, series: View) -> Result<usize> {
    let rows = series.rows;
    // Zeros after the rows let every lag be taken in whole vectors.
    let mut values = filled(padded(rows) + rows, 0.0f32)?;
    let noise = libm::sqrt(2.0 * libm::log(40.0 * series.cols as f64) / rows as f64);
    let mut widest = 0;
    for column in 0..series.cols {
        for sizes in [false, true] {
            let own = &mut values[..rows];
            for (row, value) in own.iter_mut().enumerate() {
                *value = if sizes { value.abs() } else { series.row(row)[column] };
            }
            let mean = own.iter().map(|&v| f64::from(v)).sum::<f64>() / rows as f64;
            own.iter_mut().for_each(|value| *value -= mean as f32);
            let covariance = |lag: usize| dot(isa, &values[..padded(rows)], &values[lag..]);
            let (variance, first) = (covariance(0), covariance(1));
            if first <= variance * noise.max(NEGLIGIBLE) {
                continue;
            }
            let mut lag = 2;
            while lag < rows && covariance(lag) > first / core::f64::consts::E {
                lag += 1 + lag / 8;
            }
            // Far lags are mostly noise, so the gap is extrapolated from the fall to 1/e.
            let gap = libm::ceil((lag - 1) as f64 * libm::log(first / variance / NEGLIGIBLE));
            widest = widest.max(gap as usize);
        }
    }
    Ok(widest)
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
