//! The classifier accuracy test (Lopez-Paz and Oquab 2017): the balanced accuracy, on held-out rows,
//! of a network that guesses which sample a row is from.

use super::classifier::{self, HeldOut};
use super::pooled::Pooled;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::{Options, Outcome, Result, Sample};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 2,
        name: "accuracy",
        title: "Classifier accuracy test",
        statistic: "balanced accuracy",
        takes: &["hidden", "epochs", "batch", "learning_rate", "image", "training_share", "null"],
        ..About::new(Question::TwoSample, 2)
    },
    memory: |size, options| size.linear_resampling(1.0) + classifier::memory(size, options),
};

/// The accuracy test: the balanced accuracy, on held-out rows, of the network that
/// [`logit`](super::logit()) trains.
pub fn accuracy(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    // Balanced accuracy is ½ + ½ (the share of X that is called X − the share of Y that is).
    let half_if_called_x = |logit| if logit >= 0.0 { 0.5 } else { 0.0 };
    Pooled::test(&DEFINITION, x, y, options, |pooled| {
        let (rows, parts) = (pooled.rows.view(), &pooled.split(usize::MAX)?);
        HeldOut::test::<false>(&pooled.run, pooled.options, rows, parts, 0.5, half_if_called_x)?
            .outcome(pooled)
    })
}
