//! Prints the level and power of the tests on rows that are not clean and independent, as Markdown
//! tables, and fails if a level is above both what is accepted for its kind and its binomial bound.
//!
//! `cargo run --release --example real_rows -- --methods auto,mmd --draws 500`

#[allow(dead_code)]
#[path = "../tests/support/tables.rs"]
mod common;
#[path = "../tests/support/names.rs"]
mod names;
#[path = "../tests/support/rows.rs"]
mod rows;

use clap::{Parser, builder::PossibleValuesParser};
use common::{level_bound, rate, run};
use names::distinct_name;
use rows::{COMMON, FURTHER, Kind};
use samedist::Method;
use std::process::ExitCode;

#[derive(Parser)]
struct Arguments {
    /// Methods of any question, or `all`. The defaults are `auto`, `fit-auto` and `independence-auto`
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = method_names())]
    methods: Vec<String>,
    /// Kinds of rows, or the sets `common` and `further`
    #[arg(long, value_delimiter = ',', default_value = "common,further")]
    kinds: Vec<String>,
    /// Null draws in each cell
    #[arg(long, default_value_t = 2000)]
    draws: usize,
    /// Draws with a change, whose share of rejections is put in brackets
    #[arg(long, default_value_t = 0)]
    power_draws: usize,
}

fn method_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Method::ALL.map(distinct_name).into_iter().chain(["all"]))
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let is_asked = |method: &Method| {
        arguments.methods.iter().any(|name| name == "all" || name == distinct_name(*method))
    };
    let methods = Vec::from_iter(Method::ALL.into_iter().filter(is_asked));
    let kinds = arguments.kinds.iter().flat_map(|name| match name.as_str() {
        "common" => &COMMON[..],
        "further" => &FURTHER,
        name => std::slice::from_ref(Kind::named(name)),
    });
    let names =
        Vec::from_iter(methods.iter().map(|&method| format!("`{}`", distinct_name(method))));
    println!("| Rows | {} |\n| --- |{}", names.join(" | "), " --- |".repeat(methods.len()));
    let mut holds = true;
    for kind in kinds {
        let cell = |&method: &Method| {
            if !kind.concerns(method) {
                return String::new();
            }
            let rejections = |count, changed| {
                rate(count, |draws, options| {
                    let [x, y] = kind.tables(method, draws, changed);
                    run(method, &x, &y, &options).unwrap().rejected()
                })
            };
            let level = rejections(arguments.draws, false);
            holds &= level <= kind.level.max(level_bound(arguments.draws));
            match arguments.power_draws {
                0 => format!("{level:.3}"),
                count => format!("{level:.3} ({:.2})", rejections(count, true)),
            }
        };
        println!("| `{}` | {} |", kind.name, Vec::from_iter(methods.iter().map(cell)).join(" | "));
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
