//! The energy distance (Székely and Rizzo), as a V-statistic:
//!
//! E = 2 mean ‖x − y‖ − mean ‖x − x′‖ − mean ‖y − y′‖,
//!
//! which is the biased MMD² of the kernel −‖a − b‖.

use super::{pairwise::Pairwise, pooled::Pooled};
use crate::kernel::Kernel;
use crate::{Method, Options, Outcome, Result, Sample};

/// The energy distance test. Its time grows with the square of the rows.
pub fn energy(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(Method::Energy, x, y, options, test)
}

fn test(pooled: &Pooled) -> Result<Outcome> {
    pooled.rules(&pooled.units, true)?;
    Pairwise::new(Kernel::Distance, pooled.rows.view(), &pooled.units)?.test(
        pooled,
        true,
        pooled.encoding.unit,
    )
}
