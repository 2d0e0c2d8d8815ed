//! The `samedist` command. It reads files, calls the library, and writes for people and programs.

mod choosing;
mod commands;
mod exit;
mod files;
mod flags;
mod model;
mod plot;
mod progress;
mod report;
mod settings;
mod signals;
mod watcher;

use clap::Parser;
use commands::{calibrate, demo, gof, indep, saved, test, watch};
use exit::Exit;
use std::process::ExitCode;

/// Do two samples share a distribution? Does a sample fit a model? Are two variables independent?
///
/// Files are CSV, TSV, Parquet, xlsx or .npy, gzipped or not, and - is standard input. The exit status is 0 when the job ran,
/// 2 for bad input or usage, and 1 for a rejection or an alarm under --check.
#[derive(Parser)]
#[command(name = "samedist", version, max_term_width = 100, args_override_self = true)]
enum Command {
    /// Test whether two or more samples share a distribution, and say where they differ
    Test(test::Arguments),
    /// Test whether a sample fits a model
    Gof(gof::Arguments),
    /// Test whether two variables are independent
    Indep(indep::Arguments),
    /// Evaluate a saved witness at new rows
    Score(saved::Score),
    /// Make a monitor from rows of a stream at its normal
    Calibrate(calibrate::Arguments),
    /// Watch a stream with a monitor, and report each change at once
    Watch(watch::Arguments),
    /// Write a saved witness or monitor as a C header
    Export(saved::Export),
    /// Compare two groups of penguins, from data inside the program
    Demo(demo::Arguments),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Test(arguments) => arguments.run(),
        Command::Gof(arguments) => arguments.run(),
        Command::Indep(arguments) => arguments.run(),
        Command::Score(arguments) => arguments.run(),
        Command::Calibrate(arguments) => arguments.run(),
        Command::Watch(arguments) => arguments.run(),
        Command::Export(arguments) => arguments.run(),
        Command::Demo(arguments) => arguments.run(),
    };
    let exit = result.unwrap_or_else(|error| {
        files::complain("error", &error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
