//! FSSD's features at some of the pilot rows, with nothing learned. The sum of their squared means is close to a
//! kernel Stein discrepancy, at linear cost.

use super::standard::Tested;
use super::{pilot::Pilot, scan::Scan, weights};
use crate::Result;
use crate::goodness_of_fit::fssd_features::Features;
use crate::kernel::bandwidth::{quantile, sampled_squares};
use crate::numeric::matrix::Matrix;
use crate::optimize::Placed;
use crate::resample::rotation::scores::NO_FASTER;
use crate::runtime::{random::Purpose, workers::Run};
use core::ops::Range;

/// The landmarks have about this many features, unless that leaves fewer than the fewest.
const FEATURES: usize = 384;
pub(super) const FEWEST: usize = 4;
/// Past this, a broad kernel is nearly level, and only repeats the sum over the columns.
pub(super) const BROAD_COLUMNS: usize = 64;
/// Pairs of rows that give the distances' quantiles.
const SAMPLED_PAIRS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Width {
    Broad,
    Fine,
}

impl Width {
    /// The quantile of the squared distances between rows that is 2σ².
    fn quantile(self) -> f64 {
        match self {
            Self::Broad => 0.5,
            Self::Fine => 0.1,
        }
    }

    /// Broad kernels overlap, so a few cover the rows.
    pub fn count(self, columns: usize) -> usize {
        let most = match self {
            Self::Broad => 8,
            Self::Fine => 16,
        };
        (FEATURES / columns).clamp(FEWEST, most)
    }
}

pub(super) fn scan(run: &Run, tested: &Tested, pilot: &Pilot, width: Width) -> Result<Scan> {
    let data = tested.data;
    let square = quantile(&mut sampled_squares(run, data.rows, SAMPLED_PAIRS)?, width.quantile());
    let mut stream = run.stream(Purpose::Landmarks, width as usize);
    let chosen = stream.choose(&pilot.rows, width.count(data.rows.cols))?;
    let bandwidth = libm::sqrtf(0.5 * square).into();
    let placed = Placed { locations: Matrix::gathered(data.rows, &chosen)?, bandwidth };
    let mut features = Features::new(&placed, data)?;
    let (slopes, room) = (features.width(), features.room());
    let fill = |rows: &[u32], out: &mut Matrix| {
        features.fill(run.isa, rows, out);
        pilot.leave_out(rows, out);
    };
    let scores = tested.raw(run, [room, NO_FASTER], fill)?.scores;
    let sum_of = |features: Range<usize>| {
        let mut sums = tested.draws.zeros()?;
        features.for_each(|feature| scores.add_raw_square(feature, &mut sums));
        Ok(sums)
    };

    let (mut scan, sum) = (Scan::default(), sum_of(0..slopes)?);
    if width == Width::Broad {
        scan.statistics.push(weights::BROAD_SUM.on(sum));
    } else {
        let masses = sum_of(slopes..slopes + chosen.len())?;
        scan.statistics.extend([weights::FINE_SUM.on(sum), weights::FINE_MASS.on(masses)]);
    }
    Ok(scan)
}
