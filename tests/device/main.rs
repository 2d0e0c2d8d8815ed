//! Saved witnesses, the monitor and mergeable summaries, through the public API.

#[allow(dead_code)]
#[path = "../support/tables.rs"]
mod common;
#[path = "../../fuzz/saved/exercise.rs"]
mod exercise;

#[path = "../support/streams.rs"]
mod streams;

mod monitor;
mod monitor_input;
mod saved;
mod summary;
