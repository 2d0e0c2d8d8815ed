//! The check that every built-in model makes of its parameters.

use crate::runtime::buffer::collected;
use crate::{Error, ErrorKind, Result};
use alloc::vec::Vec;

/// Refuses a model's parameter unless it is `expected` finite numbers, and copies it.
pub(super) fn parameter(name: &'static str, values: &[f64], expected: usize) -> Result<Vec<f64>> {
    if values.len() != expected || expected == 0 {
        let error = Error::new(ErrorKind::Shape, "there are {} numbers, but {} are needed");
        return Err(error.with([values.len(), expected.max(1)]).about(name));
    } else if values.iter().any(|value| !value.is_finite()) {
        return Err(Error::new(ErrorKind::Value, "a number is NaN or infinite").about(name));
    }
    collected(values.iter().copied())
}
