//! Watching a stream for a change, one row at a time, in constant time and memory.
//!
//! `calibrate` turns reference rows into a `Model`, which is saved as bytes or as a C header.
//! A [`Monitor`] runs that model in place, on state that the caller lends, with no heap.
//!
//! Each row becomes bounded signals: every column's level and spread, or its categories, and
//! whitened kernel features that see how the columns go together. Each signal has an exponentially
//! weighted mean e, in units of its own standard deviation on the reference. An alarm is raised when
//!
//! score = Σ max(e² − 3, 0)
//!
//! passes a threshold, which a block bootstrap of the reference sets.

mod findings;
mod model;
mod signals;
mod watch;

#[cfg(feature = "alloc")]
mod autocorrelation;
#[cfg(feature = "alloc")]
mod calibration;
#[cfg(feature = "alloc")]
pub(crate) mod constants;
#[cfg(feature = "alloc")]
mod threshold;

pub use findings::{Moved, Movement, Status};
pub use model::ModelView;
pub use watch::Monitor;

#[cfg(feature = "alloc")]
pub use {
    calibration::{Calibrated, Calibration, calibrate},
    model::Model,
};
