//! One optimiser of test locations and bandwidths, for all three families of linear-time tests.
//!
//! A method supplies a [`Criterion`]: a measure of power, and its derivative in each kernel value.
//! This module starts from the best of many candidate rows and a grid of bandwidths, and climbs.

mod climb;
mod criterion;
mod drawn;
pub(crate) mod hotelling;
mod lbfgs;
mod request;
pub(crate) mod side;
mod start;

pub(crate) use climb::TRAINING_ROWS;
pub(crate) use criterion::Criterion;
#[cfg(test)]
pub(crate) use criterion::check_gradient;
pub use request::Locations;
pub(crate) use request::{Placed, Request, Variable};
pub(crate) use start::SCANNING_THREADS;
