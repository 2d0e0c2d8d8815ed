//! Do two samples share a distribution?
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

pub use groups::groups;
#[allow(unused_imports)]
pub(crate) use groups::groups_of_table;
pub use logit::logit_scores;

use crate::method::list::methods;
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
