//! Are two variables independent?
//!
//! Row i of X goes with row i of Y. The null distribution permutes the rows of Y only, so the
//! level is exact, unless both variables are series.

mod finite_set;
mod fsic;
mod hsic;
mod nfsic;
mod paired;
mod product_kernel;
mod series_products;

pub use {fsic::fsic, hsic::hsic, nfsic::nfsic};

use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample};

/// Runs an independence method chosen at run time.
pub fn test(method: Method, x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    match method {
        Method::Nfsic => nfsic(x, y, options),
        Method::Fsic => fsic(x, y, options),
        Method::Hsic => hsic(x, y, options),
        _ => {
            Err(Error::new(ErrorKind::Option, "this is not an independence method").about("method"))
        }
    }
}
