//! The default test says where the difference is and how large, and says so honestly.

use crate::common::{Draws, Table, assert_level, rate, run};
use samedist::{Change, Column, Method, Options, Outcome};

fn auto(x: &Table, y: &Table, options: &Options) -> Outcome {
    run(Method::Auto, x, y, options).unwrap()
}

#[test]
fn each_changed_column_is_named_with_its_change() {
    let mut draws = Draws::new(1);
    let mut columns = [Column::numeric(""); 20];
    columns[19] = Column::categorical("", &["a", "b", "c"]);
    let x = draws.table(1500, 20, |draws, column| {
        if column == 19 { (3.0 * draws.uniform()).floor() } else { draws.normal() }
    });
    let y = draws.table(1500, 20, |draws, column| match column {
        2 => draws.normal() - 0.4,
        5 => 1.4 * draws.normal(),
        7 => 0.7 * draws.normal(),
        9 => draws.normal().signum() * 0.9 + 0.44 * draws.normal(),
        11 if draws.uniform() < 0.1 => f64::NAN,
        13 => draws.normal() + 0.4,
        19 => (2.2 * draws.uniform()).floor(),
        _ => draws.normal(),
    });
    let outcome = auto(&x, &y, &Options { columns: &columns, alpha: 0.01, ..Options::default() });
    let named: Vec<_> = outcome
        .columns
        .iter()
        .enumerate()
        .filter_map(|(at, column)| Some((at, column.change?)))
        .collect();
    use Change::*;
    assert_eq!(
        named,
        [
            (2, Lower),
            (5, Wider),
            (7, Narrower),
            (9, Shape),
            (11, MoreMissing),
            (13, Higher),
            (19, Frequencies)
        ]
    );
}

#[test]
fn unchanged_columns_are_seldom_named() {
    for shift in [0.0, 1.0] {
        assert_level(shift, 500, |draws, options| {
            let (x, y) = (
                draws.normals(50, 20),
                draws.normals(50, 20).map(|cell, column| cell + shift * f64::from(column == 13)),
            );
            let columns = auto(&x, &y, &options).columns;
            (0..20).any(|at| columns[at].change.is_some() && (at != 13 || shift == 0.0))
        });
    }
}

/// P(Z < z), by Simpson's rule.
fn normal_cdf(z: f64) -> f64 {
    let density = |step: i32| {
        (-0.5 * (z * f64::from(step) / 100.0).powi(2)).exp() / std::f64::consts::TAU.sqrt()
    };
    0.5 + (0..50)
        .map(|at| density(2 * at) + 4.0 * density(2 * at + 1) + density(2 * at + 2))
        .sum::<f64>()
        * z
        / 300.0
}

#[test]
fn the_effect_size_covers_the_truth_on_gaussian_shifts() {
    for (shift, columns) in [(0.0, 2), (0.5, 1), (1.0, 5), (2.5, 2)] {
        let (auc, distance) =
            (normal_cdf(shift / 2f64.sqrt()), 2.0 * normal_cdf(shift / 2.0) - 1.0);
        let mut effects = Vec::new();
        assert_level(("AUC", shift), 400, |draws, options| {
            let (x, y) = (
                draws.normals(300, columns),
                draws.normals(200, columns).map(|cell, c| cell + shift * f64::from(c == 0)),
            );
            let effect = auto(&x, &y, &Options { resamples: 19, ..options }).effect.unwrap();
            effects.push(effect);
            !(effect.auc_interval[0]..=effect.auc_interval[1]).contains(&auc)
        });
        // A bound of 0 would always hold, so it must also be near the truth.
        assert!(
            effects.iter().map(|effect| effect.total_variation).sum::<f64>() / 400.0
                > distance - 0.15
        );
        assert_level(("total variation", shift), 400, |_, _| {
            effects.pop().unwrap().total_variation > distance
        });
    }
}

#[test]
fn the_part_that_found_it_comes_first() {
    let found = rate(20, |draws, options| {
        let (x, mut y) = (draws.normals(400, 10), draws.normals(400, 10));
        y.cells.chunks_mut(10).for_each(|row| row[1] = 0.6 * row[0] + 0.8 * row[1]);
        auto(&x, &y, &Options { resamples: 999, ..options }).parts[0].name == "pairs"
    });
    assert!(found >= 0.9, "{found}");
}

#[test]
fn parts_that_cannot_run_are_listed_as_left_out() {
    let mut draws = Draws::new(1);
    let parts = auto(&draws.normals(3, 1), &draws.normals(3, 1), &Options::default()).parts;
    let mut ran: Vec<_> =
        parts.iter().filter(|part| part.p_value.is_some()).map(|part| part.name).collect();
    ran.sort();
    assert_eq!((ran, parts.len()), (vec!["location", "shape", "spread"], 10));
}

#[test]
fn the_classifier_keeps_the_level_and_finds_what_nothing_else_can() {
    let mut joined = 0;
    assert_level("with the classifier", 400, |draws, options| {
        let outcome = auto(
            &draws.normals(1000, 3),
            &draws.normals(1000, 3),
            &Options { resamples: 399, ..options },
        );
        joined += usize::from(outcome.parts.iter().all(|part| part.p_value.is_some()));
        outcome.rejected()
    });
    // It stays out of the one draw in fifty that looks like a series by chance.
    assert!(joined > 380, "{joined}");
    let mut draws = Draws::new(2);
    let (x, mut y) = (draws.normals(6000, 10), draws.normals(6000, 10));
    y.cells
        .chunks_mut(10)
        .for_each(|row| row[3] = row[3].abs() * (row[0] * row[1] * row[2]).signum());
    let outcome = auto(&x, &y, &Options::default());
    assert!(outcome.rejected() && outcome.effect.unwrap().auc > 0.6);
}

#[test]
fn two_thousand_columns_work() {
    let mut draws = Draws::new(1);
    let (x, y) = (
        draws.normals(200, 2000),
        draws.normals(200, 2000).map(|cell, column| cell + 0.8 * f64::from(column == 1234)),
    );
    assert_eq!(auto(&x, &y, &Options::default()).columns[1234].change, Some(Change::Higher));
}
