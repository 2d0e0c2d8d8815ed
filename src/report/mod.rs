//! The result of a test, its findings, and its text.

pub(crate) mod effect;
pub(crate) mod findings;
pub(crate) mod observation;
pub(crate) mod outcome;
