//! Tests of the public API, in one binary so that they link once.

mod alpha;
mod auto;
#[path = "../support/tables.rs"]
mod common;
mod descriptions;
#[allow(dead_code)]
#[path = "../support/designs.rs"]
mod designs;
mod determinism;
mod distance;
mod distribution;
mod fit;
#[path = "../support/gaps.rs"]
mod gaps;
mod independence;
mod inputs;
mod level;
mod power;
mod properties;
mod real_rows;
mod reference;
#[allow(dead_code)]
#[path = "../support/rows.rs"]
mod rows;
mod studies;
mod typed;
