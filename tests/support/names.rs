//! Names for tables that mix questions, each of which has a method called `auto`.

use samedist::Method;

pub fn distinct_name(method: Method) -> &'static str {
    match method {
        Method::FitAuto => "fit-auto",
        Method::IndependenceAuto => "independence-auto",
        _ => method.name(),
    }
}
