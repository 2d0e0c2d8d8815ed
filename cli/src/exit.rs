//! How a job ends: its status, and the library's errors in the user's terms.

use anyhow::anyhow;
use samedist::table::{Dialect, Refusal, Table};
use samedist_cli::table::Command;

/// How a job that ran ended.
#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    /// A rejection or an alarm, under `--check`.
    Flagged = 1,
    BadInput = 2,
}

/// `tables` gives the table behind some of the call's arguments; any other argument is a flag.
pub fn located(error: samedist::Error, tables: &[(&str, &Table)]) -> anyhow::Error {
    let (Some(argument), cause) = (error.argument(), error.cause()) else {
        return anyhow!("{error}");
    };
    if let Some((_, table)) = tables.iter().find(|table| table.0 == argument) {
        return table.refusal(error.kind(), error.row(), error.column(), cause).into();
    }
    match argument {
        "y_bandwidth" => anyhow!("--y-bandwidth, or a second --bandwidth: {cause}"),
        "columns" | "rows" | "samples" => anyhow!("{cause}"),
        flag => anyhow!("{}: {cause}", Command.option(flag)),
    }
}

/// The same for a refusal that a frame could not place.
pub fn refused(refusal: Refusal, tables: &[(&str, &Table)]) -> anyhow::Error {
    match refusal.error {
        Some(error) => located(*error, tables),
        None => refusal.into(),
    }
}
