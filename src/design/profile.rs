//! How slow the rows are as a whole, and how many independent ones they are worth.

use super::band::{Band, Spectrum};
use super::prepared::Table;
use super::probes::{LEAST_VARIANCE, Probes, ROUNDING_SHARE};
use super::sorting::is_in_order;
use super::stretches::{Stretches, Transformed, joint_power};
use super::units::Units;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, try_collected};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

pub(super) struct Profile {
    /// That of all the levels together or of all the sizes, whichever is narrower. The slowest weigh most.
    pub band: Band,
    /// For each sample, the variance of its slowest probe's mean over that of independent rows.
    pub inflation: Vec<f64>,
}

impl Profile {
    pub fn new(run: &Run, table: Table, units: &Units) -> Result<Self> {
        let probes = try_collected(units.samples().map(|sample| {
            let rows = units.rows_of(sample);
            let mut probes = Probes::new(table, rows)?;
            // A clock is as slow as can be, and says nothing of the columns beside it.
            let in_order =
                table.columns().enumerate().filter(|&(_, column)| is_in_order(column, rows));
            in_order.for_each(|(index, _)| probes.silence(index));
            Ok(probes)
        }))?;
        let (mut filled_rows, mut sample) = (0, 0);
        let stretches = Stretches::of_groups(units)?;
        let mut samples = stretches.transform(run, 2 * table.width(), |rows, out| {
            out.data_mut().fill(0.0);
            sample += usize::from(filled_rows == units.start(units.sample(sample).end));
            probes[sample].add(run.isa, rows, 1, out);
            filled_rows += rows.len();
        })?;
        samples.iter_mut().try_for_each(standardise)?;

        let band_of = |parts: &[Matrix]| {
            units.ordered().map_or(Ok(Band::WHOLE), |_| narrower_band(run, parts))
        };
        let inflation = try_collected(samples.iter().map(|sample| {
            Ok(slowest_inflation(sample, band_of(core::slice::from_ref(&sample.slow))?))
        }))?;
        Ok(Self {
            band: band_of(&stretches.to_parts(samples.into_iter().map(|sample| sample.slow))?)?,
            inflation,
        })
    }
}

fn narrower_band(run: &Run, parts: &[Matrix]) -> Result<Band> {
    let (frequencies, columns) = (collected(0..parts[0].rows as u32)?, parts[0].cols / 2);
    let [levels, sizes] = [0, columns].map(|first| {
        let half =
            |part: &Matrix| Matrix::gathered(part.view().col_range(first, columns), &frequencies);
        let halves = try_collected(parts.iter().map(half))?;
        let [power, overlaps] = joint_power(run.isa, halves.iter().map(|half| [half; 2]))?;
        Ok(Spectrum::new(&power, &overlaps).own_band())
    });
    Ok(core::cmp::min_by_key(levels?, sizes?, |band| band.width))
}

/// Gives each probe a variance of 1 in single rows.
fn standardise(sample: &mut Transformed) -> Result<()> {
    let factor = |(&variance, &mean): (&f64, &f64)| {
        let least = ROUNDING_SHARE * mean * mean + LEAST_VARIANCE;
        if variance > least { 1.0 / libm::sqrt(variance) as f32 } else { 0.0 }
    };
    let factors = collected(sample.variances.iter().zip(&sample.means).map(factor))?;
    for frequency in 0..sample.slow.rows {
        let coefficients = sample.slow.row_mut(frequency).iter_mut();
        coefficients.zip(&factors).for_each(|(coefficient, factor)| *coefficient *= factor);
    }
    Ok(())
}

fn slowest_inflation(sample: &Transformed, band: Band) -> f64 {
    let (slow, used) = (&sample.slow, band.used(sample.slow.rows));
    let of_probe = |probe: usize| {
        let power: f32 = (0..used).map(|frequency| slow.row(frequency)[probe]).map(|c| c * c).sum();
        f64::from(band.tilt * power) * sample.rows as f64 / used.max(1) as f64
    };
    let columns = slow.cols / 2;
    let levels = (0..columns).map(of_probe).filter(|&inflation| inflation > 0.0);
    let typical = levels.clone().sum::<f64>() / levels.count().max(1) as f64;
    // Each estimate has a relative variance of 2 / used, and the highest of d lies about √(2 ln d)
    // standard deviations too high.
    let luck = 1.0 + libm::sqrt(4.0 * libm::log(columns as f64) / used.max(1) as f64);
    let slowest = (0..slow.cols).map(of_probe).fold(0.0, f64::max) / luck;
    slowest.max(typical).clamp(1.0, sample.rows as f64)
}
