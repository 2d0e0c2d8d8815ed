//! The default test.

use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::{Options, Outcome, Result, Sample};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 14,
        name: "auto",
        title: "Fused independence test",
        statistic: "fused evidence",
        ..About::new(Question::Independence, 8)
    },
    memory: super::nfsic::DEFINITION.memory,
};

/// The default test. It has no statistics of its own yet, and gives the result of `nfsic`.
pub fn auto(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Ok(Outcome { method: DEFINITION.method(), ..super::nfsic(x, y, options)? })
}
