//! The time of each design, over that of two plain samples with as many rows in all.

use crate::common::{Draws, Table};
use crate::designs::{Study, groups};
use cpu_time::ProcessTime;
use samedist::{Method, Options, Question};

/// Rows in all, and columns.
const SIZES: [(usize, usize); 5] = [(200, 3), (2000, 10), (2000, 100), (20_000, 5), (400_000, 4)];
/// Each study is run for at least this long, and its best time counts.
const SECONDS: f64 = 0.3;
/// The most rows that a quadratic method is timed on.
const QUADRATIC_ROWS: usize = 20_000;

/// A design's name, the ratio that it may reach, and how it changes two plain samples.
type Timed = (&'static str, f64, fn(&mut Draws, [usize; 2]) -> Study);

fn plain(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Study {
    groups(draws, &[rows / 2; 2], columns)
}

fn given(draws: &mut Draws, size: [usize; 2], cells: Table, labels: usize) -> Study {
    Study { given: Some(cells), labels, ..plain(draws, size) }
}

const DESIGNS: [Timed; 6] = [
    ("Pairs", 1.5, |d, size| Study { paired: true, ..plain(d, size) }),
    ("Given labels", 1.5, |d, size| {
        let cells = d.table(size[0], 1, |d, _| (10.0 * d.uniform()).floor());
        given(d, size, cells, 10)
    }),
    ("Given a number", 1.5, |d, size| {
        let cells = d.normals(size[0], 1);
        given(d, size, cells, 0)
    }),
    ("Given three", 1.5, |d, size| {
        let cells = d.normals(size[0], 3);
        given(d, size, cells, 0)
    }),
    ("Weights", 1.5, |d, size| Study {
        weights: d.normals(size[0], 1).map(|z, _| z.exp()).cells,
        ..plain(d, size)
    }),
    ("Ten groups", 3.0, |d, [rows, columns]| groups(d, &[rows / 10; 10], columns)),
];

fn seconds(study: &Study, method: Method) -> f64 {
    let (start, mut best) = (ProcessTime::now(), f64::INFINITY);
    for round in 0.. {
        if round >= 2 && start.elapsed().as_secs_f64() > SECONDS {
            break;
        }
        let before = ProcessTime::now();
        study.test(method, &Options::default()).unwrap();
        best = best.min(before.elapsed().as_secs_f64());
    }
    best
}

/// Whether every design is within its ratio.
pub fn compare(methods: &[String]) -> bool {
    let names = DESIGNS.map(|design| design.0).join(" | ");
    println!(
        "| Method | Rows | Columns | Plain, ms | {names} |\n|{}",
        " --- |".repeat(DESIGNS.len() + 4)
    );
    let (draws, mut holds) = (&mut Draws::new(1), true);
    for method in methods.iter().filter_map(|name| Question::TwoSample.method(name)) {
        let suits = |size: &(usize, _)| method == Method::Auto || size.0 <= QUADRATIC_ROWS;
        for (rows, columns) in SIZES.into_iter().filter(suits) {
            let base = seconds(&plain(draws, [rows, columns]), method);
            let ratios = DESIGNS.map(|(_, most, study)| {
                let ratio = seconds(&study(draws, [rows, columns]), method) / base;
                holds &= ratio <= most;
                format!("{ratio:.2}")
            });
            println!(
                "| `{}` | {rows} | {columns} | {:.1} | {} |",
                method.name(),
                1e3 * base,
                ratios.join(" | ")
            );
        }
    }
    holds
}
