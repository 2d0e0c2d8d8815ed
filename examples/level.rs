//! Prints how often each method rejects a true null hypothesis at alpha 0.05, as Markdown tables,
//! and fails if any share is above its binomial bound.
//!
//! `cargo run --release --example level`

#[path = "../tests/support/names.rs"]
mod names;
#[allow(dead_code)]
#[path = "../tests/support/tables.rs"]
mod tables;

use clap::Parser;
use names::distinct_name;
use samedist::goodness_of_fit::{self, Model};
use samedist::{Bandwidth, Dependence, Method, Network, Options, Question};
use std::process::ExitCode;
use tables::{Draws, Table, level_bound, rate, run};

#[derive(Parser)]
struct Arguments {
    /// Null draws in each cell
    #[arg(long, default_value_t = 2000)]
    draws: usize,
    /// Tables to print: methods, variants, mixtures, auto
    #[arg(long, value_delimiter = ',', default_value = "methods,variants,mixtures,auto")]
    tables: Vec<String>,
}

struct Tally {
    draws: usize,
    worst: f64,
}

impl Tally {
    fn cell(&mut self, trial: impl FnMut(&mut Draws, Options<'static>) -> bool) -> String {
        let share = rate(self.draws, trial);
        self.worst = self.worst.max(share);
        format!("{share:.3}")
    }

    fn normal(
        &mut self,
        method: Method,
        rows: usize,
        columns: usize,
        change: fn(Options) -> Options,
    ) -> String {
        self.cell(|draws, options| {
            let (x, y) = (draws.normals(rows, columns), draws.normals(rows, columns));
            run(method, &x, &y, &change(options)).unwrap().rejected()
        })
    }

    fn clustered(&mut self, method: Method) -> String {
        self.cell(|draws, options| {
            let ((x, ids), (y, _)) = (draws.clustered(), draws.clustered());
            let samples = if method.question() == Question::TwoSample { 2 } else { 1 };
            let ids = Vec::from_iter(
                (0..samples).flat_map(|side| ids.iter().map(move |id| 2 * id + side)),
            );
            run(method, &x, &y, &Options { dependence: Dependence::Clusters(&ids), ..options })
                .unwrap()
                .rejected()
        })
    }
}

fn methods(tally: &mut Tally) {
    println!(
        "\n| Method | Fewest rows | At those, d = 1 | At those, d = 5 | 30 rows, d = 2 | 200 rows, d = 5 | Clusters |"
    );
    println!("|{}", " --- |".repeat(7));
    for method in Method::ALL {
        let fewest = method.fewest_rows();
        let sizes = [(fewest, 1), (fewest, 5), (30, 2), (200, 5)];
        let cells = sizes
            .map(|(rows, columns)| tally.normal(method, rows, columns, |options| options))
            .join(" | ");
        let clusters = tally.clustered(method);
        println!("| `{}` | {fewest} | {cells} | {clusters} |", distinct_name(method));
    }
}

fn variants(tally: &mut Tally) {
    println!("\n| Variant | 30 rows, d = 2 | 150 rows, d = 2 |\n| --- | --- | --- |");
    let mut row = |name: &str, method, change: fn(Options) -> Options| {
        println!(
            "| {name} | {} |",
            [30, 150].map(|rows| tally.normal(method, rows, 2, change)).join(" | ")
        );
    };
    row("`logit` with `refit` (10 epochs, 39 resamples)", Method::Logit, |options| Options {
        refit: true,
        resamples: 39,
        network: Network { epochs: 10, ..options.network },
        ..options
    });
    row("`mmd` with a trained bandwidth", Method::Mmd, |options| Options {
        bandwidth: Bandwidth::Trained,
        ..options
    });
    for &method in Question::GoodnessOfFit.methods() {
        let cells = [30, 150].map(|rows| {
            tally.cell(|draws, options| {
                let (x, options) = (draws.two_normals(rows), Options { resamples: 39, ..options });
                goodness_of_fit::test(method, x.sample(), Model::FittedMixture(2), &options)
                    .unwrap()
                    .rejected()
            })
        });
        println!(
            "| `{}` with a fitted mixture of 2 (39 resamples) | {} |",
            distinct_name(method),
            cells.join(" | ")
        );
    }
}

fn mixtures(tally: &mut Tally) {
    type Draw = fn(&mut Draws) -> Table;
    let kinds: [(&str, usize, Draw); 4] = [
        ("1,000 heights in whole inches", 1, |draws| {
            draws.normals(1000, 1).map(|cell, _| (67.0 + 2.5 * cell).round())
        }),
        ("Two normals in 300 rows, in steps of half a deviation", 2, |draws| {
            draws.two_normals(300).map(|cell, _| (2.0 * cell).round())
        }),
        ("A chain of 600 rows at autocorrelation 0.8", 1, |draws| draws.chain(600, 2, 0.8)),
        ("200 rows, each written twice", 1, |draws| Table {
            cells: draws.normals(200, 2).cells.repeat(2),
            columns: 2,
        }),
    ];
    let methods = Question::GoodnessOfFit.methods();
    let titles =
        String::from_iter(methods.iter().map(|&method| format!(" `{}` |", distinct_name(method))));
    println!("\n| Rows for a fitted mixture |{titles}\n| --- |{}", " --- |".repeat(methods.len()));
    for (name, components, draw) in kinds {
        let cells = methods.iter().map(|&method| {
            tally.cell(|draws, options| {
                let (x, options) = (draw(draws), Options { resamples: 39, ..options });
                goodness_of_fit::test(
                    method,
                    x.sample(),
                    Model::FittedMixture(components),
                    &options,
                )
                .unwrap()
                .rejected()
            })
        });
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    }
}

fn auto(tally: &mut Tally) {
    type Draw = fn(&mut Draws, usize) -> Table;
    let kinds: [(&str, [usize; 2], Draw); 8] = [
        ("Normal, d = 5", [100, 100], |draws, rows| draws.normals(rows, 5)),
        ("Cauchy, d = 5", [100, 100], |draws, rows| {
            draws.table(rows, 5, |draws, _| draws.normal() / draws.normal())
        }),
        ("Three levels, d = 3", [60, 60], |draws, rows| {
            draws.table(rows, 3, |draws, _| (3.0 * draws.uniform()).floor())
        }),
        ("90% zeros, d = 3", [15, 600], |draws, rows| {
            draws.table(rows, 3, |draws, _| (draws.uniform() - 0.9).max(0.0))
        }),
        ("20% missing, d = 3", [80, 50], |draws, rows| {
            draws.table(
                rows,
                3,
                |draws, _| if draws.uniform() < 0.2 { f64::NAN } else { draws.normal() },
            )
        }),
        ("Sorted, d = 2", [100, 100], |draws, rows| draws.normals(rows, 2).sorted()),
        ("Very unequal, d = 2", [20, 5000], |draws, rows| draws.normals(rows, 2)),
        ("Wider than long, d = 60", [15, 15], |draws, rows| draws.normals(rows, 60)),
    ];
    println!("\n| Data | Rows | `auto` rejects | It names a column |\n| --- | --- | --- | --- |");
    for (name, [n, m], draw) in kinds {
        let mut named = 0.0;
        let rejected = tally.cell(|draws, options| {
            let outcome = run(Method::Auto, &draw(draws, n), &draw(draws, m), &options).unwrap();
            named += f64::from(outcome.columns.iter().any(|column| column.change.is_some()));
            outcome.rejected()
        });
        println!("| {name} | {n} + {m} | {rejected} | {:.3} |", named / tally.draws as f64);
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut tally = Tally { draws: arguments.draws, worst: 0.0 };
    let tables = [
        ("methods", methods as fn(&mut Tally)),
        ("variants", variants),
        ("mixtures", mixtures),
        ("auto", auto),
    ];
    for (_, print) in
        tables.iter().filter(|table| arguments.tables.iter().any(|name| name == table.0))
    {
        print(&mut tally);
    }
    let bound = level_bound(tally.draws);
    println!("\nThe largest share is {:.3}, and the bound is {bound:.3}.", tally.worst);
    if tally.worst <= bound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
