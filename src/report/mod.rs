//! The result of a test, its findings, and its text.

pub(crate) mod check;
pub(crate) mod distance;
pub(crate) mod effect;
pub(crate) mod findings;
pub(crate) mod groups;
pub(crate) mod observation;
pub(crate) mod outcome;
pub(crate) mod parts;

mod contrast;
mod figures;
pub(crate) mod page;
mod ranking;
mod readings;
mod samples;
mod standouts;
pub(crate) mod subject;
mod text;
mod tolerance;
