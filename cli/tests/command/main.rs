//! The command, run as a user runs it.

mod calibration;
mod columns;
mod common;
mod designs;
mod distribution;
mod findings;
mod formats;
mod layouts;
mod lost_rows;
mod manual;
mod mixed;
mod monitor;
mod output;
mod real_rows;
mod refusals;
mod stream_plots;
mod values;
mod vectors;
