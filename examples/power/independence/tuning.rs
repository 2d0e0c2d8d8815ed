//! Further problems that the default was tuned on.
//!
//! Each is sized so that a test made for its kind has a power of 0.6 to 0.9.

use crate::problem::{Case, Dependent, named};
use crate::tables::Draws;

pub const PROBLEMS: &[(&str, Dependent)] =
    named![regions, claims, two_assays, rare_failures, opposite_slopes];

/// Incomes differ a little between eight regions of unequal size.
fn regions(draws: &mut Draws) -> Case {
    let effects = [0.0, 0.5, -0.6, 1.0, -1.0, 0.2, 1.5, -1.2];
    let case = Case::from_rows(draws, 240, |draws| {
        let region = draws.uneven_label(8);
        ([region as f64], [(effects[region] * 0.36 + draws.normal()).exp()])
    });
    case.with_labels(&[(0, 8)])
}

/// Overdispersed counts, most of them 0, whose rate follows one of six skewed columns.
fn claims(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 400, |draws| {
        let logs = [0; 6].map(|_| draws.normal());
        let rate = 0.4 * draws.gamma(1.0) * (logs[4] * 0.33).exp();
        (logs.map(f64::exp), [draws.poisson(rate)])
    })
}

/// Two assays of 60 and 40 columns have three factors each. The weakest of each are correlated.
fn two_assays(draws: &mut Draws) -> Case {
    let loadings = [60, 40].map(|columns| draws.normals(3, columns));
    Case::from_rows(draws, 80, |draws| {
        let weakest = draws.chain(2, 1, 0.45).cells;
        let [x, y] = [0, 1].map(|side| {
            let factors = [draws.normal(), 0.7 * draws.normal(), 0.4 * weakest[side]];
            let mut row = loadings[side].combined(factors);
            row.iter_mut().for_each(|cell| *cell += draws.normal());
            row
        });
        (x, y)
    })
}

/// A machine fails in one row of a hundred, and more often when one of eight sensors is at either extreme.
fn rare_failures(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 2000, |draws| {
        let x = draws.normal_row(8);
        let risk = 0.01 * (1.0 + f64::from(x[5].abs() > 2.0) * 7.0);
        (x, [draws.event(risk)])
    })
}

/// One of five measurements raises the outcome in one arm of a trial, and lowers it in the other.
fn opposite_slopes(draws: &mut Draws) -> Case {
    let case = Case::from_rows(draws, 250, |draws| {
        let mut x = draws.chain(5, 1, 0.4).cells;
        let arm = draws.event(0.5);
        let y = (2.0 * arm - 1.0) * x[2] * 0.24 + draws.normal();
        x.push(arm);
        (x, [y])
    });
    case.with_labels(&[(5, 2)])
}
