//! Watching a stream for a change, one row at a time, in constant time and memory.
//!
//! `calibrate`, or a [`Calibrator`] where there is no heap, turns reference rows into a model. A
//! [`Monitor`] runs that model in place, on state that the caller lends.
//!
//! Each column is a *series*, and so is what is left of a column once others have explained it. A
//! series is predicted from its cycle and its recent past. Its errors become *signals*, whose moving
//! averages over several spans are its *channels*. Each channel has limits, set from the reference.

mod acceptance;
mod account;
mod case;
mod channels;
mod cycle;
mod episode;
mod faults;
mod findings;
mod first_format;
mod health;
mod learn;
mod learned;
mod model;
mod panel;
mod predictor;
mod row;
mod series;
mod standing;
mod track;
mod watch;

#[cfg(feature = "alloc")]
mod calibration;
#[cfg(feature = "alloc")]
mod description;
#[cfg(feature = "alloc")]
mod owned;

pub use findings::{Moved, Movement, Status};
pub use learn::calibrator::{Calibrator, Course};
pub use learned::{Behaviour, Learned};
pub use model::ModelView;
pub use watch::Monitor;

#[cfg(feature = "alloc")]
pub use {
    calibration::{Calibrated, Calibration, calibrate},
    owned::Model,
};
