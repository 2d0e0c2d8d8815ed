//! How many resamples a test draws: those that the caller gives, or as many as alpha needs.

use super::options::{Null, Options};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;

/// The default at any alpha from 0.01 up, and the first look at a smaller one.
pub(crate) const USUAL: usize = 999;
/// Resamples that may pass the observed value in a rejection. Fewer lose power to their own noise.
const AMPLE: f64 = 10.0;
/// The fewest that may, where more would take over [`COSTLY`] resamples.
const LEAST: f64 = 2.0;
const COSTLY: f64 = 100_000.0;
/// Keeps a quotient that is whole but for its rounding from going up to the next number.
const ROUNDING: f64 = 1e-6;

impl Options<'_> {
    /// The resamples that the test draws, unless it stops early.
    pub(crate) fn most_resamples(&self) -> usize {
        if self.resamples != Self::FOLLOW_ALPHA {
            return self.resamples;
        }
        let wanted = (AMPLE / self.alpha).min(COSTLY.max(LEAST / self.alpha));
        (libm::ceil(wanted - ROUNDING) as usize).saturating_sub(1).clamp(USUAL, limits::RESAMPLES)
    }

    /// Refuses resamples too few for any p-value to reach alpha.
    pub(crate) fn check_reach(&self) -> Result<()> {
        let (resamples, needed) =
            (self.most_resamples(), libm::ceil(1.0 / self.alpha - ROUNDING) - 1.0);
        if resamples as f64 >= needed || self.null == Null::Asymptotic {
            Ok(())
        } else if needed > limits::RESAMPLES as f64 {
            let template = "no p-value from the limit of {} resamples could be this small";
            Err(Error::new(ErrorKind::Limit, template).with([limits::RESAMPLES]).about("alpha"))
        } else {
            let template = "no p-value from {} could reach alpha; give at least {}, or leave the number to follow alpha";
            Err(Error::new(ErrorKind::Option, template)
                .with([resamples, needed as usize])
                .about("resamples"))
        }
    }
}
