//! Does a sample fit a model?
//!
//! The model enters through its score, the gradient of its log density, so it needs no
//! normalising constant. Its density must be smooth. Only [`auto()`] allows for a hard edge, or takes
//! each column's distribution function instead, continuous or discrete.
//!
//! **The model must not have been fitted to the rows being tested**, or the p-value is wrong.
//! [`Model::FittedMixture`] is the exception: it allows for its own fit.

mod auto;
mod distribution;
mod em;
pub(crate) mod fssd;
mod fssd_features;
mod fssd_power;
mod ksd;
mod lks;
mod mixture;
mod model;
mod modelled;
mod parameter;
mod rbm;
mod rounding;

pub use {
    mixture::{Gaussian, Mixture},
    model::{CdfFunction, Model, ScoreFunction, TryScoreFunction},
    rbm::Rbm,
};

use crate::method::list::methods;
use crate::{Method, Options, Outcome, Question, Result, Sample};

type Function = fn(Sample, Model, &Options) -> Result<Outcome>;

methods! {
    Question::GoodnessOfFit;
    FitAuto = auto,
    Fssd = fssd,
    Ksd = ksd,
    Lks = lks,
}

/// Runs a goodness-of-fit method chosen at run time.
pub fn test(method: Method, sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    let function = FUNCTIONS[LIST.place(method)?];
    function(sample, model, options).map_err(|error| TAKERS.explain(error))
}
