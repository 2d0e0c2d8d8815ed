//! Tests of the public API, in one binary so that they link once.

mod auto;
#[path = "../support/tables.rs"]
mod common;
mod determinism;
mod inputs;
mod level;
mod power;
mod properties;
mod reference;
