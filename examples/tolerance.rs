//! Prints how often a tolerance at the true distance is decided, and how often the distance's interval
//! covers it, as a Markdown table. Fails if a share of errors is above its binomial bound.
//!
//! `cargo run --release --example tolerance -- --only pairs,chains --draws 500`

#[allow(dead_code)]
#[path = "../tests/support/tables.rs"]
mod common;
#[path = "../tests/support/gaps.rs"]
mod gaps;

use clap::Parser;
use gaps::{Rates, STUDIES, Study};
use std::process::ExitCode;

#[derive(Parser)]
struct Arguments {
    /// Only the studies whose names start with one of these
    #[arg(long, value_delimiter = ',', default_value = "")]
    only: Vec<String>,
    /// Draws of each study
    #[arg(long, default_value_t = 2000)]
    draws: usize,
}

fn main() -> ExitCode {
    let Arguments { only, draws } = Arguments::parse();
    let is_asked = |study: &&Study| only.iter().any(|start| study.name.starts_with(start));
    println!("| Study | True distance | \"Within\" | \"Beyond\" | Coverage | Mean width |");
    println!("|{}", " --- |".repeat(6));
    let mut holds = true;
    for study in STUDIES.iter().filter(is_asked) {
        let (name, truth, rates) = (study.name, study.true_distance(), study.rates(draws));
        holds &= rates.hold(draws);
        let Rates { within, beyond, missed, mean_width } = rates;
        let coverage = 1.0 - missed;
        println!(
            "| {name} | {truth:.2} | {within:.3} | {beyond:.3} | {coverage:.3} | {mean_width:.2} |"
        );
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
