//! Prints the power of two-sample methods, as a Markdown table.
//!
//! `cargo run --release --example power -- --methods auto,mmd --draws 200`

mod problems;

use clap::Parser;
use problems::{HELD_OUT, Problem, SUITE, TUNING};
use rand::SeedableRng;
use samedist::{Method, Options, Outcome, Sample, Scale, two_sample};
use std::error::Error;
use std::path::{Path, PathBuf};

#[derive(Parser)]
struct Arguments {
    /// Two-sample methods
    #[arg(long, value_delimiter = ',', default_value = "auto")]
    methods: Vec<String>,
    /// Problems, or the sets `suite`, `tuning` and `held-out`
    #[arg(long, value_delimiter = ',', default_value = "suite")]
    problems: Vec<String>,
    /// Draws of each problem
    #[arg(long, default_value_t = 200)]
    draws: u64,
    /// The seed of the first draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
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

fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let read = || npyz::NpyFile::new(&std::fs::read(path)?[..])?.into_vec();
    read().map_err(|error| format!("{}: expected an .npy file of bytes: {error}", path.display()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let methods = arguments
        .methods
        .iter()
        .map(|name| Method::from_name(name).ok_or(format!("no method is called {name}")));
    let methods = methods.collect::<Result<Vec<_>, _>>()?;
    let files =
        arguments.digits.iter().map(|path| read_bytes(path)).collect::<Result<Vec<_>, _>>()?;
    let digits: Vec<_> = match &files[..] {
        [images, labels] => images.chunks(784).zip(labels.iter().copied()).collect(),
        _ => Vec::new(),
    };
    let sets = [("suite", &SUITE[..]), ("tuning", &TUNING), ("held-out", &HELD_OUT)];
    let chosen =
        sets.iter().flat_map(|(set, problems)| problems.iter().map(move |problem| (set, problem)));
    let chosen = chosen.filter(|(set, problem)| {
        arguments.problems.iter().any(|name| name == *set || name == problem.name)
            && !(problem.needs_digits() && digits.is_empty())
    });

    println!(
        "| Problem | {} |\n| --- |{}",
        arguments.methods.join(" | "),
        " --- |".repeat(methods.len())
    );
    let (mut table, mut losses) = (Vec::new(), Losses::new());
    for (_, problem) in chosen {
        let mut powers = Vec::new();
        for &method in &methods {
            let outcomes = simulate(problem, method, &arguments, &digits)?;
            powers.push(
                outcomes.iter().filter(|outcome| outcome.rejected()).count() as f64
                    / outcomes.len() as f64,
            );
            add_losses(&mut losses, problem.name, &outcomes);
        }
        print_row(&format!("`{}`", problem.name), powers.iter().copied());
        table.push(powers);
    }
    if table.is_empty() {
        return Err("no problem was chosen".into());
    }
    let column = |method: usize| table.iter().map(move |row| row[method]);
    print_row(
        "Mean",
        (0..methods.len()).map(|method| column(method).sum::<f64>() / table.len() as f64),
    );
    print_row("Worst", (0..methods.len()).map(|method| column(method).fold(1.0, f64::min)));
    if arguments.parts {
        print_losses(&losses);
    }
    Ok(())
}

fn simulate(
    problem: &Problem,
    method: Method,
    arguments: &Arguments,
    digits: &[(&[u8], u8)],
) -> samedist::Result<Vec<Outcome>> {
    let one = |seed: u64| {
        let [x, y] = problem.draw(rand_pcg::Pcg64::seed_from_u64(seed), digits);
        let (x, y) =
            (Sample::row_major(&x, problem.columns)?, Sample::row_major(&y, problem.columns)?);
        let scale = if arguments.unscaled { Scale::None } else { Scale::Pooled };
        let mut outcome =
            two_sample::test(method, x, y, &Options { seed, scale, ..Options::default() })?;
        outcome.witness = None;
        Ok(outcome)
    };
    (arguments.seed..arguments.seed + arguments.draws).map(one).collect()
}

fn print_row(label: &str, cells: impl Iterator<Item = f64>) {
    println!(
        "| {label} | {} |",
        cells.map(|cell| format!("{cell:.2}")).collect::<Vec<_>>().join(" | ")
    );
}

/// For each part, the power lost without it on each problem.
type Losses = std::collections::BTreeMap<&'static str, Vec<(f64, &'static str)>>;

fn add_losses(losses: &mut Losses, problem: &'static str, outcomes: &[Outcome]) {
    for name in outcomes[0].parts.iter().map(|part| part.name) {
        let lost = outcomes.iter().map(|outcome| {
            let without = outcome
                .parts
                .iter()
                .find(|part| part.name == name)
                .map_or(1.0, |part| part.p_value_without);
            f64::from(outcome.rejected()) - f64::from(without <= outcome.alpha)
        });
        losses.entry(name).or_default().push((lost.sum::<f64>() / outcomes.len() as f64, problem));
    }
}

fn print_losses(losses: &Losses) {
    println!("\n| Part left out | Mean power lost | Most lost | On |\n| --- | --- | --- | --- |");
    for (part, losses) in losses {
        let mean = losses.iter().map(|loss| loss.0).sum::<f64>() / losses.len() as f64;
        let (most, problem) =
            losses.iter().fold(losses[0], |most, &loss| if loss.0 > most.0 { loss } else { most });
        println!("| `{part}` | {mean:.3} | {most:.2} | `{problem}` |");
    }
}
