//! The result of a test, its findings, and its text.

pub(crate) mod effect;
pub(crate) mod findings;
pub(crate) mod observation;
pub(crate) mod outcome;
pub(crate) mod parts;

mod contrast;
pub(crate) mod page;
mod ranking;
mod readings;
pub(crate) mod subject;
mod text;
