//! One file for each command, and in `common` the steps that all tests share.

pub mod calibrate;
mod common;
pub mod demo;
pub mod gof;
pub mod indep;
pub mod saved;
pub mod test;
pub mod watch;
