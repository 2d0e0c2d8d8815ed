//! The maximum mean discrepancy (Gretton and others 2012) of a Gaussian kernel, unbiased and with
//! all cross pairs kept:
//!
//! MMD² = mean k(x, x′) + mean k(y, y′) − 2 mean k(x, y), over pairs of different rows.

use super::pairwise::{self, Pairwise};
use super::pooled::Pooled;
use crate::design::units::Units;
use crate::kernel::{Kernel, bandwidth::median_distance};
use crate::limits;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::{Bandwidth, Options, Outcome, Result, Sample};

/// A trained bandwidth is the median times a power of two, at most this far from 0.
const MOST_DOUBLINGS: i32 = 3;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 3,
        name: "mmd",
        title: "Maximum mean discrepancy test",
        statistic: "unbiased MMD^2",
        takes_given: true,
        takes_weights: true,
        takes: &["bandwidth", "training_share"],
        trains_bandwidth: true,
        most_rows: limits::QUADRATIC_ROWS,
        ..About::new(Question::TwoSample, 2)
    },
    memory: pairwise::memory,
};

/// The MMD test, at the median bandwidth by default. Its time grows with the square of the rows.
pub fn mmd(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

pub(super) fn test(pooled: &Pooled) -> Result<Outcome> {
    let options = pooled.options;
    let (rows, unit) = (pooled.rows.view(), pooled.encoding.unit);
    let parts =
        (options.bandwidth == Bandwidth::Trained).then(|| pooled.split(usize::MAX)).transpose()?;
    let tested = parts.as_ref().map_or(&pooled.units, |[_, tested]| tested);
    pooled.rules(tested, true)?;
    let bandwidth = match (options.bandwidth, &parts) {
        (Bandwidth::Given(bandwidth), _) => bandwidth / unit,
        (_, Some([training, _])) => trained_bandwidth(pooled, training)?,
        _ => median_distance(&pooled.run, rows)?,
    };
    let outcome = Pairwise::test(pooled, Kernel::Gaussian(bandwidth), tested, false, 1.0)?;
    Ok(Outcome { bandwidths: [bandwidth * unit].into(), ..outcome })
}

/// Cheng and Cloninger's gmmd-ad: the power of two, times the median, with the largest biased
/// MMD² on the training rows.
fn trained_bandwidth(pooled: &Pooled, training: &Units) -> Result<f64> {
    let median = median_distance(&pooled.run, pooled.rows.view())?;
    let mut best = (f64::NEG_INFINITY, median);
    for bandwidth in (-MOST_DOUBLINGS..=MOST_DOUBLINGS).map(|power| libm::scalbn(median, power)) {
        let pairwise = Pairwise::new(Kernel::Gaussian(bandwidth), pooled.rows.view(), training)?;
        let value = pairwise.discrepancy(&pooled.run, 0)?.observed(true);
        if value > best.0 {
            best = (value, bandwidth);
        }
    }
    Ok(best.1)
}
