//! Are two variables independent?
//!
//! Row i of X goes with row i of Y. The null distribution permutes the rows of Y only, so the
//! level is exact, unless both variables are series.

mod auto;
mod centring;
mod finite_set;
mod fsic;
mod hsic;
mod hsic_tiles;
mod nfsic;
mod paired;
mod product_kernel;
mod series_products;

use crate::method::list::methods;
use crate::{Method, Options, Outcome, Question, Result, Sample};

type Function = fn(Sample, Sample, &Options) -> Result<Outcome>;

methods! {
    Question::Independence;
    IndependenceAuto = auto,
    Nfsic = nfsic,
    Fsic = fsic,
    Hsic = hsic,
}

/// Runs an independence method chosen at run time.
pub fn test(method: Method, x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    let function = FUNCTIONS[LIST.place(method)?];
    function(x, y, options).map_err(|error| TAKERS.explain(error))
}
