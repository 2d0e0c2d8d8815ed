//! How slow the rows are as a whole, and how many independent ones they are worth.

use super::band::{Band, Spectrum};
use super::probes::Probes;
use super::sorting::is_in_order;
use super::stretches::{Stretches, Transformed, joint_power};
use super::table::Table;
use super::units::Units;
use crate::error::Result;
use crate::numeric::buffer::{collected, try_collected};
use crate::numeric::{matrix::Matrix, workers::Run};
use core::ops::Range;

pub(super) struct Profile {
    /// That of all the levels together or of all the sizes, whichever is narrower. The slowest weigh most.
    pub band: Band,
    /// For each sample, the variance of its slowest probe's mean over that of independent rows.
    pub inflation: [f64; 2],
}

impl Profile {
    pub fn new(run: &Run, table: Table, units: &Units) -> Result<Self> {
        let (x, y) = units.sides();
        let probes = try_collected([x, y][..units.samples().count()].iter().map(|&rows| {
            let mut probes = Probes::new(table, rows)?;
            // A clock is as slow as can be, and says nothing of the columns beside it.
            let in_order =
                table.columns().enumerate().filter(|&(_, column)| is_in_order(column, rows));
            in_order.for_each(|(index, _)| probes.silence(index));
            Ok(probes)
        }))?;
        let mut filled_rows = 0;
        let mut samples =
            Stretches::new(units)?.transform(run, 2 * table.width(), |rows, out| {
                out.data_mut().fill(0.0);
                probes[usize::from(filled_rows >= x.len())].add(run.isa, rows, 1, out);
                filled_rows += rows.len();
            })?;
        samples.iter_mut().try_for_each(standardise)?;

        let band = match units.ordered() {
            Some(_) => {
                let (levels, sizes) = (0..table.width(), table.width()..2 * table.width());
                let [levels, sizes] = [band(run, &samples, levels)?, band(run, &samples, sizes)?];
                if sizes.width < levels.width { sizes } else { levels }
            }
            None => Band::WHOLE,
        };
        let inflation =
            [0, 1].map(|side| samples.get(side).map_or(1.0, |sample| inflation(sample, band)));
        Ok(Self { band, inflation })
    }
}

/// The band of some probes together.
fn band(run: &Run, samples: &[Transformed], probes: Range<usize>) -> Result<Band> {
    let parts = try_collected(samples.iter().map(|sample| {
        let frequencies = collected(0..sample.slow.rows as u32)?;
        Matrix::gathered(sample.slow.view().col_range(probes.start, probes.len()), &frequencies)
    }))?;
    let [power, overlaps] = joint_power(run.isa, parts.iter().map(|part| [part; 2]))?;
    Ok(Spectrum::new(&power, &overlaps).own_band())
}

/// Gives each probe a variance of 1 in single rows.
fn standardise(sample: &mut Transformed) -> Result<()> {
    let factor = |(&variance, &mean): (&f64, &f64)| {
        if variance > 1e-6 * mean * mean + 1e-12 { 1.0 / libm::sqrt(variance) as f32 } else { 0.0 }
    };
    let factors = collected(sample.variances.iter().zip(&sample.means).map(factor))?;
    for frequency in 0..sample.slow.rows {
        let coefficients = sample.slow.row_mut(frequency).iter_mut();
        coefficients.zip(&factors).for_each(|(coefficient, factor)| *coefficient *= factor);
    }
    Ok(())
}

fn inflation(sample: &Transformed, band: Band) -> f64 {
    let (slow, used) = (&sample.slow, band.used(sample.slow.rows));
    let of_probe = |probe: usize| {
        let power: f32 = (0..used).map(|frequency| slow.row(frequency)[probe]).map(|c| c * c).sum();
        f64::from(band.tilt * power) * sample.rows as f64 / used.max(1) as f64
    };
    let levels = (0..slow.cols / 2).map(of_probe).filter(|&inflation| inflation > 0.0);
    let typical = levels.clone().sum::<f64>() / levels.count().max(1) as f64;
    // The highest of several noisy estimates is too high by about this factor.
    let luck = 1.0 + libm::sqrt(4.0 * libm::log(slow.cols as f64 / 2.0) / used.max(1) as f64);
    let slowest = (0..slow.cols).map(of_probe).fold(0.0, f64::max) / luck;
    slowest.max(typical).clamp(1.0, sample.rows as f64)
}
