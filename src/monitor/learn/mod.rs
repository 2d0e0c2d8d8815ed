//! Calibration, a row at a time and with no heap. The first rows are kept, and give each series its
//! cycle, its predictor and its relations. The series then run as they will when watched, and the
//! course of their channels sets the limits.

pub(super) mod calibrator;

mod fences;
mod least_squares;
mod limits;
mod period;
mod relation;
mod scale;
mod shape;
mod tally;
