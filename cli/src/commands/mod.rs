//! One file for each command, and in `common` the steps that all tests share.

mod common;
pub mod demo;
pub mod gof;
pub mod indep;
pub mod monitor;
pub mod saved;
pub mod test;
