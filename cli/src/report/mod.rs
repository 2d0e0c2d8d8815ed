//! Results for programs, and what is said of a monitor. The report on a test is the library's.

pub mod calibration;
mod design;
pub mod event;
pub mod json;
pub mod study;
pub mod tally;
