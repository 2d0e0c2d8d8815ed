//! Do two samples, or more, share a distribution?
//!
//! For independent rows, every test here is a permutation test, so its level is exact at any size.

mod accuracy;
mod auto;
mod between;
mod classifier;
#[cfg(any(feature = "capi", test))]
pub(crate) mod compact;
mod embedding;
mod energy;
mod groups;
mod logit;
pub(crate) mod me;
mod mmd;
mod pairwise;
mod pooled;
mod ume;
mod ume_power;

pub use logit::logit_scores;

use crate::method::list::methods;
use crate::runtime::buffer::collected;
use crate::{Method, Options, Outcome, Question, Result, Sample};

type Function = fn(Sample, Sample, &Options) -> Result<Outcome>;

methods! {
    Question::TwoSample;
    Auto = auto,
    Logit = logit,
    Accuracy = accuracy,
    Mmd = mmd,
    Energy = energy,
    Ume = ume,
    Me = me,
}

/// Runs a two-sample method chosen at run time.
pub fn test(method: Method, x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    let function = FUNCTIONS[LIST.place(method)?];
    function(x, y, options).map_err(|error| TAKERS.explain(error))
}

/// Tests whether two or more samples share a distribution. More than two need `auto`, `mmd` or `energy`.
///
/// Lists in the options with an entry for each row go sample after sample. With more than two, an
/// error in the data is about `"samples"`, and its row is counted in the same way.
pub fn groups(method: Method, samples: &[Sample], options: &Options) -> Result<Outcome> {
    groups_of_table(method, samples, &[], options)
}

/// The same for the groups of one table. `order` has the group of each of its rows, or is empty.
pub(crate) fn groups_of_table(
    method: Method,
    samples: &[Sample],
    order: &[u32],
    options: &Options,
) -> Result<Outcome> {
    if let [x, y] = *samples {
        let in_y = collected(order.iter().map(|&group| group > 0))?;
        let interleaving = if order.is_empty() { options.interleaving } else { &in_y };
        return test(method, x, y, &Options { interleaving, ..*options });
    }
    let method = LIST.methods[LIST.place(method)?];
    groups::test_many(method, samples, order, options).map_err(|error| TAKERS.explain(error))
}
