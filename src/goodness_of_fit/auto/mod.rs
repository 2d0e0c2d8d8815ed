//! The default test.

use super::model::Model;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::{Options, Outcome, Result, Sample};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 13,
        name: "auto",
        title: "Fused goodness-of-fit test",
        statistic: "fused evidence",
        ..About::new(Question::GoodnessOfFit, 2)
    },
    memory: |size, options| {
        (super::fssd::DEFINITION.memory)(size, options)
            .max(super::distribution::memory(size, options))
    },
};

/// The default test. It has no statistics of its own yet, and gives the result of `fssd`.
pub fn auto(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    if model.is_distribution() {
        return super::distribution::test(&DEFINITION, sample, model, options);
    }
    Ok(Outcome { method: DEFINITION.method(), ..super::fssd(sample, model, options)? })
}
