//! The default test beside the classical one, on that test's own ground and off it.

use crate::common::{Draws, Table, rate};
use crate::designs::{Study, correlated, groups, matched};
use nalgebra::{DMatrix, DVector};
use samedist::{Method, Options};
use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

/// The power that the default may lack on a classical test's own ground.
const MOST_BEHIND: f64 = 0.15;

struct Contest {
    name: &'static str,
    method: Method,
    /// The classical test's p-value.
    classical: fn(&Study) -> f64,
    draw: fn(&mut Draws) -> Study,
}

fn rows_of(table: &Table) -> DMatrix<f64> {
    DMatrix::from_row_slice(table.cells.len() / table.columns, table.columns, &table.cells)
}

fn scatter(rows: &DMatrix<f64>) -> DMatrix<f64> {
    let sums = rows.row_sum();
    rows.transpose() * rows - sums.transpose() * &sums / rows.nrows() as f64
}

fn stacked(study: &Study) -> Table {
    let cells = study.tables.iter().flat_map(|table| table.cells.iter().copied());
    Table { cells: cells.collect(), columns: study.tables[0].columns }
}

/// Wilks' lambda, by Bartlett's approximation.
fn manova(study: &Study) -> f64 {
    let all = rows_of(&stacked(study));
    let within = study.tables.iter().map(|table| scatter(&rows_of(table))).reduce(|a, b| a + b);
    let lambda = within.unwrap().determinant() / scatter(&all).determinant();
    let [rows, columns, groups] = [all.nrows(), all.ncols(), study.tables.len()].map(|n| n as f64);
    let statistic = -(rows - 1.0 - (columns + groups) / 2.0) * lambda.ln();
    ChiSquared::new(columns * (groups - 1.0)).unwrap().sf(statistic)
}

/// The t-test of the last of some `terms`, in a least-squares fit of `outcome`.
fn last_term(outcome: &[f64], terms: &[&[f64]]) -> f64 {
    let outcome = DVector::from_column_slice(outcome);
    let left = |terms: &[&[f64]]| {
        let design = DMatrix::from_fn(outcome.len(), terms.len(), |row, term| terms[term][row]);
        let products = design.transpose() * &outcome;
        let slopes = (design.transpose() * &design).try_inverse().unwrap() * &products;
        outcome.norm_squared() - slopes.dot(&products)
    };
    let (with, without) = (left(terms), left(&terms[..terms.len() - 1]));
    let degrees = (outcome.len() - terms.len()) as f64;
    FisherSnedecor::new(1.0, degrees).unwrap().sf((without - with).max(0.0) / with * degrees)
}

fn paired_t(study: &Study) -> f64 {
    let [x, y] = [0, 1].map(|side| &study.tables[side].cells);
    let differences = Vec::from_iter(x.iter().zip(y).map(|(x, y)| x - y));
    last_term(&differences, &[&vec![1.0; x.len()]])
}

fn analysis_of_covariance(study: &Study) -> f64 {
    let (outcome, first) = (stacked(study).cells, study.tables[0].cells.len());
    let in_y = Vec::from_iter((0..outcome.len()).map(|row| f64::from(row >= first)));
    last_term(&outcome, &[&vec![1.0; in_y.len()], &study.given.as_ref().unwrap().cells, &in_y])
}

fn partial_correlation(study: &Study) -> f64 {
    let [x, y] = [0, 1].map(|side| &study.tables[side].cells[..]);
    last_term(y, &[&vec![1.0; x.len()], &study.given.as_ref().unwrap().cells, x])
}

/// Changes the first column of the last sample.
fn changed(mut study: Study, change: fn(f64) -> f64) -> Study {
    let last = study.tables.last_mut().unwrap();
    *last = last.map(|cell, column| if column == 0 { change(cell) } else { cell });
    study
}

/// Two modes, with the mean and variance of a standard normal.
fn two_modes(z: f64) -> f64 {
    (z + 2.0 * z.signum()) / 2.862
}

fn pairs(draws: &mut Draws, rows: usize) -> Study {
    let subjects = draws.normals(rows, 1);
    matched(draws, 2, &subjects, 0.0)
}

/// Adds a given column to every table, which is 1 higher in the second of two samples.
fn on_a_line(draws: &mut Draws, mut study: Study, are_samples: bool) -> Study {
    let rows = study.tables[0].cells.len();
    let mut given = draws.normals(if are_samples { 2 * rows } else { rows }, 1);
    given.cells[rows..].iter_mut().for_each(|cell| *cell += 1.0);
    for (table, given) in study.tables.iter_mut().zip(given.cells.chunks(rows).cycle()) {
        table.cells.iter_mut().zip(given).for_each(|(cell, given)| *cell += 2.0 * given);
    }
    Study { given: Some(given), ..study }
}

fn samples_on_a_line(draws: &mut Draws, rows: usize, change: fn(f64) -> f64) -> Study {
    let study = changed(groups(draws, &[rows; 2], 1), change);
    on_a_line(draws, study, true)
}

fn variables_on_a_line(draws: &mut Draws, rows: usize, correlation: f64, spreads: bool) -> Study {
    let [x, mut y] = correlated(draws, rows, 0.0, correlation);
    y.cells.iter_mut().zip(&x.cells).filter(|_| spreads).for_each(|(y, x)| *y *= (0.3 * x).exp());
    on_a_line(draws, Study::of([x, y]), false)
}

const fn contest(
    name: &'static str,
    classical: fn(&Study) -> f64,
    draw: fn(&mut Draws) -> Study,
) -> Contest {
    Contest { name, method: Method::Auto, classical, draw }
}

const fn of_variables(name: &'static str, draw: fn(&mut Draws) -> Study) -> Contest {
    Contest { name, method: Method::IndependenceAuto, classical: partial_correlation, draw }
}

#[rustfmt::skip] // One contest a line.
const CONTESTS: &[Contest] = &[
    contest("MANOVA: 5 groups of 50 in 10 columns, one shifted in one", manova, |d| groups(d, &[50; 5], 10).moved(0.75)),
    contest("MANOVA: 5 groups of 200", manova, |d| groups(d, &[200; 5], 10).moved(0.35)),
    contest("MANOVA: one wider in one column", manova, |d| changed(groups(d, &[50; 5], 10), |z| 1.8 * z)),
    contest("MANOVA: one with two modes in one column", manova, |d| changed(groups(d, &[100; 5], 10), two_modes)),
    contest("Paired t: 10 pairs, shifted", paired_t, |d| pairs(d, 10).moved(1.3)),
    contest("Paired t: 30 pairs, shifted", paired_t, |d| pairs(d, 30).moved(0.7)),
    contest("Paired t: 300 pairs, shifted", paired_t, |d| pairs(d, 300).moved(0.21)),
    contest("Paired t: 30 pairs, wider", paired_t, |d| changed(pairs(d, 30), |z| 1.35 * z)),
    contest("Regression: 30 + 30 rows, shifted", analysis_of_covariance, |d| samples_on_a_line(d, 30, |z| z + 0.75)),
    contest("Regression: 100 + 100 rows, shifted", analysis_of_covariance, |d| samples_on_a_line(d, 100, |z| z + 0.41)),
    contest("Regression: 1,000 + 1,000 rows, shifted", analysis_of_covariance, |d| samples_on_a_line(d, 1000, |z| z + 0.13)),
    contest("Regression: 100 + 100 rows, wider", analysis_of_covariance, |d| samples_on_a_line(d, 100, |z| 1.5 * z)),
    contest("Regression: 100 + 100 rows, two modes", analysis_of_covariance, |d| samples_on_a_line(d, 100, two_modes)),
    of_variables("Regression: 200 rows of two variables, correlated", |d| variables_on_a_line(d, 200, 0.18, false)),
    of_variables("Regression: 200 rows, one's spread follows the other", |d| variables_on_a_line(d, 200, 0.0, true)),
];

/// Whether the default is close enough in every contest.
pub fn compare(count: usize) -> bool {
    println!("| Contest | Classical | `auto` |\n| --- | --- | --- |");
    let is_close = |contest: &&Contest| {
        let theirs = rate(count, |draws, _| (contest.classical)(&(contest.draw)(draws)) <= 0.05);
        let ours = rate(count, |draws, options| {
            let options = Options { seed: options.seed, ..Options::default() };
            (contest.draw)(draws).test(contest.method, &options).unwrap().rejected()
        });
        println!("| {} | {theirs:.2} | {ours:.2} |", contest.name);
        ours >= theirs - MOST_BEHIND
    };
    CONTESTS.iter().filter(is_close).count() == CONTESTS.len()
}
