//! Does a sample fit a model?
//!
//! The model enters through its score, the gradient of its log density, so it needs no
//! normalising constant. Its density must be smooth, and fall to 0 at any edge of its support.
//!
//! **The model must not have been fitted to the rows being tested**, or the p-value is wrong.
//! [`Model::FittedMixture`] is the exception: it allows for its own fit.

mod em;
pub(crate) mod fssd;
mod fssd_power;
mod ksd;
mod lks;
mod mixture;
mod model;
mod modelled;
mod rbm;
mod rounding;

pub use {fssd::fssd, ksd::ksd, lks::lks};
pub use {
    mixture::{Gaussian, Mixture},
    model::{Model, ScoreFunction},
    rbm::Rbm,
};

use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample};

/// Runs a goodness-of-fit method chosen at run time.
pub fn test(method: Method, sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    match method {
        Method::Fssd => fssd(sample, model, options),
        Method::Ksd => ksd(sample, model, options),
        Method::Lks => lks(sample, model, options),
        _ => {
            Err(Error::new(ErrorKind::Option, "this is not a goodness-of-fit method")
                .about("method"))
        }
    }
}
