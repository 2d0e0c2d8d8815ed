//! A sample against each column's distribution function.

use super::model::Model;
use crate::method::{definition::Definition, memory::Size};
use crate::{Error, ErrorKind, Options, Outcome, Result, Sample};

pub(super) fn memory(_: &Size, _: &Options) -> f64 {
    0.0
}

pub(super) fn test(_: &Definition, _: Sample, _: Model, _: &Options) -> Result<Outcome> {
    Err(Error::new(ErrorKind::Option, "a distribution function cannot be tested yet")
        .about("model"))
}
