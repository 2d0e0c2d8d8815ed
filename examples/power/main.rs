//! Prints the power of methods, or their level, as a Markdown table. It fails if a level is above its
//! binomial bound, or if a method refuses a draw.
//!
//! `cargo run --release --example power -- --question fit --methods auto,ksd --draws 200`

mod classical;
mod distribution;
mod fit;
mod independence;
mod problem;
mod random;
mod spearman;
#[allow(dead_code)]
#[path = "../../tests/support/tables.rs"]
mod tables;
mod tally;
mod two_sample;

use clap::{Parser, ValueEnum};
use problem::{Grid, Problem, Set};
use samedist::{Options, Question, Scale};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tables::level_bound;
use tally::{Tally, Test};

#[derive(Clone, Copy, ValueEnum)]
enum Asked {
    TwoSample,
    Fit,
    /// Fit, to a distribution function
    Distribution,
    Independence,
}

#[derive(Parser)]
struct Arguments {
    #[arg(long, value_enum, default_value = "two-sample")]
    question: Asked,
    /// Methods for that question. Independence also has `spearman`, and a distribution function has
    /// `anderson-darling`, `ks` and `chi-square`
    #[arg(long, value_delimiter = ',', default_value = "auto")]
    methods: Vec<String>,
    /// Problems, or the sets `suite`, `tuning` and `held-out`. Fit and independence also have
    /// `nulls`, which implies `--null`, and independence has `hyppo`
    #[arg(long, value_delimiter = ',', default_value = "suite")]
    problems: Vec<String>,
    #[command(flatten)]
    grid: Grid,
    /// Draws of each problem: 200 for power, and 2,000 for the level
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    draws: Option<u64>,
    /// The seed of the first draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Make the null hypothesis true, to measure the level
    #[arg(long)]
    null: bool,
    /// Leave the columns in their own units
    #[arg(long)]
    unscaled: bool,
    /// Also print the power that `auto` loses without each of its parts
    #[arg(long)]
    parts: bool,
    /// MNIST images and labels, as two .npy files of bytes; without them, digits are skipped
    #[arg(long, num_args = 2)]
    digits: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let Err(cause) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{cause}");
    ExitCode::FAILURE
}

fn run(arguments: &Arguments) -> Result<(), String> {
    let files =
        arguments.digits.iter().map(|path| read_bytes(path)).collect::<Result<Vec<_>, _>>()?;
    let digits: Vec<_> = match &files[..] {
        [images, labels] => images.chunks(784).zip(labels.iter().copied()).collect(),
        _ => Vec::new(),
    };
    let (question, sets) = match arguments.question {
        Asked::TwoSample => (Question::TwoSample, two_sample::sets(&digits)),
        Asked::Fit => (Question::GoodnessOfFit, fit::sets(&arguments.grid)),
        Asked::Distribution => (Question::GoodnessOfFit, distribution::sets(&arguments.grid)),
        Asked::Independence => (Question::Independence, independence::sets(&arguments.grid)),
    };
    let tests = arguments.methods.iter().map(|name| Test::named(question, name));
    let tests = tests.collect::<Result<Vec<_>, _>>()?;
    let problems = choose(&sets, &arguments.problems)?;
    let null = arguments.null || problems.iter().any(|problem| problem.null_shape.is_some());
    let draws = arguments.draws.unwrap_or(if null { 2000 } else { 200 });
    let seeds = arguments.seed..arguments.seed + draws;
    let scale = if arguments.unscaled { Scale::None } else { Scale::default() };

    println!("| Problem | {} |", arguments.methods.join(" | "));
    println!("| --- |{}", " --- |".repeat(tests.len()));
    let decimals = if null { 3 } else { 2 };
    let mut table = Vec::new();
    for problem in problems {
        let mut tallies = Vec::from_iter(tests.iter().map(|_| Tally::default()));
        for seed in seeds.clone() {
            let case = (problem.draw)(seed, null);
            let options = Options { seed, scale, ..Options::default() };
            tallies
                .iter_mut()
                .zip(&tests)
                .for_each(|(tally, &test)| tally.add(test, &case, &options));
        }
        print_row(&problem.label(), tallies.iter().map(|tally| cell(tally, decimals)));
        table.push((problem.label(), tallies));
    }
    let shares = |test: usize| table.iter().map(move |(_, tallies)| tallies[test].share());
    let mean = |test| shares(test).sum::<f64>() / table.len() as f64;
    let worse = if null { f64::max } else { f64::min };
    let worst = |test| shares(test).fold(f64::NAN, worse);
    print_row("Mean", (0..tests.len()).map(|test| format!("{:.decimals$}", mean(test))));
    print_row("Worst", (0..tests.len()).map(|test| format!("{:.decimals$}", worst(test))));
    if arguments.parts {
        print_losses(&table);
    }
    let above = if null { above_bound(&table, draws) } else { Vec::new() };
    let failures = [above, refusals(&table)].concat();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let read = || npyz::NpyFile::new(&std::fs::read(path)?[..])?.into_vec();
    read().map_err(|error| format!("{}: expected an .npy file of bytes: {error}", path.display()))
}

fn choose<'a>(sets: &'a [Set], names: &[String]) -> Result<Vec<&'a Problem<'a>>, String> {
    let mut chosen = Vec::new();
    for name in names {
        let before = chosen.len();
        for set in sets {
            chosen.extend(
                set.problems.iter().filter(|problem| name == set.name || *name == problem.name),
            );
        }
        if chosen.len() == before {
            return Err(format!("no problem or set for this question is called {name}"));
        }
    }
    Ok(chosen)
}

fn cell(tally: &Tally, decimals: usize) -> String {
    match tally.refusals.len() {
        0 => format!("{:.decimals$}", tally.share()),
        refused => format!("{:.decimals$} ({refused} refused)", tally.share()),
    }
}

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}

/// A problem's label, and the tally of each test.
type Row = (String, Vec<Tally>);

fn cells(table: &[Row]) -> impl Iterator<Item = (&str, &Tally)> {
    table
        .iter()
        .flat_map(|(problem, tallies)| tallies.iter().map(|tally| (problem.as_str(), tally)))
}

fn print_losses(table: &[Row]) {
    let mut by_part = BTreeMap::<_, Vec<_>>::new();
    for (problem, tally) in cells(table) {
        tally
            .losses()
            .for_each(|(part, lost)| by_part.entry(part).or_default().push((lost, problem)));
    }
    println!("\n| Part left out | Mean power lost | Most lost | On |\n| --- | --- | --- | --- |");
    for (part, losses) in by_part {
        let mean = losses.iter().map(|loss| loss.0).sum::<f64>() / losses.len() as f64;
        let (most, problem) =
            losses.iter().fold(losses[0], |most, &loss| if loss.0 > most.0 { loss } else { most });
        println!("| `{part}` | {mean:.3} | {most:.2} | {problem} |");
    }
}

fn above_bound(table: &[Row], draws: u64) -> Vec<String> {
    let bound = level_bound(draws as usize);
    println!("\nThe binomial bound at {draws} draws is {bound:.3}.");
    let above = cells(table).filter(|(_, tally)| tally.share() > bound);
    above
        .map(|(problem, tally)| format!("{problem}: {:.3} is above the bound", tally.share()))
        .collect()
}

/// The first cause in each cell.
fn refusals(table: &[Row]) -> Vec<String> {
    let causes =
        cells(table).filter_map(|(problem, tally)| Some((problem, tally.refusals.first()?)));
    causes.map(|(problem, cause)| format!("{problem} was refused: {cause}")).collect()
}
