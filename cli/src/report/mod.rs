//! Results for programs, and the report on a new monitor. The report on a test is the library's.

pub mod calibration;
pub mod json;
pub mod study;
