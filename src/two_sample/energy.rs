//! The energy distance (Székely and Rizzo), as a V-statistic:
//!
//! E = 2 mean ‖x − y‖ − mean ‖x − x′‖ − mean ‖y − y′‖,
//!
//! which is the biased MMD² of the kernel −‖a − b‖.

use super::pairwise::{self, Pairwise};
use super::pooled::Pooled;
use crate::kernel::Kernel;
use crate::limits;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::{Options, Outcome, Result, Sample};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 4,
        name: "energy",
        title: "Energy distance test",
        statistic: "energy distance",
        takes_given: true,
        takes_weights: true,
        most_rows: limits::QUADRATIC_ROWS,
        ..About::new(Question::TwoSample, 2)
    },
    memory: pairwise::memory,
};

/// The energy distance test. Its time grows with the square of the rows.
pub fn energy(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

pub(super) fn test(pooled: &Pooled) -> Result<Outcome> {
    Pairwise::test(pooled, Kernel::Distance, &pooled.units, true, pooled.encoding.unit)
}
