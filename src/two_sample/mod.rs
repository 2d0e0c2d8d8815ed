//! Do two samples share a distribution?
//!
//! For independent rows, every test here is a permutation test, so its level is exact at any size.

mod auto;
mod classifier;
#[cfg(any(feature = "capi", test))]
pub(crate) mod compact;
mod embedding;
mod energy;
mod logit;
pub(crate) mod me;
mod mmd;
mod pairwise;
mod pooled;
mod ume;

pub use logit::{accuracy, logit, logit_scores};
pub use {auto::auto, energy::energy, me::me, mmd::mmd, ume::ume};

use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample};

/// Runs a two-sample method chosen at run time.
pub fn test(method: Method, x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    match method {
        Method::Auto => auto(x, y, options),
        Method::Logit => logit(x, y, options),
        Method::Accuracy => accuracy(x, y, options),
        Method::Mmd => mmd(x, y, options),
        Method::Energy => energy(x, y, options),
        Method::Ume => ume(x, y, options),
        Method::Me => me(x, y, options),
        _ => Err(Error::new(ErrorKind::Option, "this is not a two-sample method").about("method")),
    }
}
