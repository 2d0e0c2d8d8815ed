//! The command, run as a user runs it.

mod common;
mod layouts;
mod manual;
mod monitor;
mod output;
mod real_rows;
mod refusals;
mod values;
mod vectors;
