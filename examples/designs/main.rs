//! Prints the level and power of the tests under each design as a Markdown table, and fails if a level
//! is above its binomial bound. `--classical` prints their power beside the classical tests' instead,
//! and `--times` what each design costs.
//!
//! `cargo run --release --example designs -- --methods auto,mmd,energy --draws 2000`

mod classical;
#[allow(dead_code)]
#[path = "../../tests/support/tables.rs"]
mod common;
#[allow(dead_code)]
#[path = "../../tests/support/designs.rs"]
mod designs;
mod times;

use clap::Parser;
use common::{level_bound, rate};
use designs::{DESIGNS, Design};
use std::process::ExitCode;

#[derive(Parser)]
struct Arguments {
    /// The methods, each for the designs of its own question
    #[arg(long, value_delimiter = ',', default_value = "auto")]
    methods: Vec<String>,
    /// Only the designs whose names start with one of these
    #[arg(long, value_delimiter = ',', default_value = "")]
    designs: Vec<String>,
    /// Null draws in each cell
    #[arg(long, default_value_t = 2000)]
    draws: usize,
    /// Draws with an effect, whose share of rejections is put in brackets
    #[arg(long, default_value_t = 0)]
    power_draws: usize,
    #[arg(long)]
    classical: bool,
    #[arg(long)]
    times: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let holds = match arguments {
        Arguments { classical: true, .. } => classical::compare(arguments.draws),
        Arguments { times: true, .. } => times::compare(&arguments.methods),
        _ => levels(&arguments),
    };
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn levels(arguments: &Arguments) -> bool {
    let names = Vec::from_iter(arguments.methods.iter().map(|name| format!("`{name}`")));
    println!("| Design | {} |\n| --- |{}", names.join(" | "), " --- |".repeat(names.len()));
    let is_asked =
        |design: &&Design| arguments.designs.iter().any(|part| design.name.starts_with(part));
    let mut holds = true;
    for design in DESIGNS.iter().filter(is_asked) {
        let cell = |name: &String| {
            let Some(method) = design.question.method(name) else { return String::new() };
            let rejections = |count, effect| {
                rate(count, |draws, options| {
                    (design.draw)(draws, effect).test(method, &options).unwrap().rejected()
                })
            };
            let level = rejections(arguments.draws, 0.0);
            holds &= design.is_past_the_limit || level <= level_bound(arguments.draws);
            match arguments.power_draws {
                0 => format!("{level:.3}"),
                count => format!("{level:.3} ({:.2})", rejections(count, design.effect)),
            }
        };
        let cells = Vec::from_iter(arguments.methods.iter().map(cell));
        println!("| `{}` | {} |", design.name, cells.join(" | "));
    }
    holds
}
