//! The default test of fit holds its level on awkward models, and says what is wrong.

use crate::common::{Draws, Table, assert_level, rate, standard_normal_score};
use samedist::goodness_of_fit::{Gaussian, Model, auto};
use samedist::{Bounds, Change, ErrorKind, Note, Options, Outcome};

const NORMAL: Model = Model::Function(&standard_normal_score);

fn against_normal(x: &Table, options: &Options) -> Outcome {
    auto(x.sample(), NORMAL, options).unwrap()
}

fn against(x: &Table, score: fn(f64) -> f64, options: &Options) -> Outcome {
    auto(x.sample(), Model::Scores(x.map(|cell, _| score(cell)).sample()), options).unwrap()
}

fn named(outcome: &Outcome) -> Vec<(usize, Change)> {
    let columns = outcome.columns.iter().enumerate();
    columns.filter_map(|(at, column)| Some((at, column.change?))).collect()
}

fn strict() -> Options<'static> {
    Options { alpha: 0.01, ..Options::default() }
}

#[test]
fn each_column_that_misfits_is_named_with_its_fault() {
    let x = Draws::new(1).table(3000, 12, |draws, column| match column {
        1 => draws.normal() + 0.2,
        2 => draws.normal() - 0.2,
        4 => 1.2 * draws.normal(),
        5 => 0.85 * draws.normal(),
        7 => draws.normal().signum() * draws.uniform().ln() / 2f64.sqrt(),
        9 => std::iter::repeat_with(|| draws.normal()).find(|&z| z < 1.7).unwrap(),
        _ => draws.normal(),
    });
    let outcome = against_normal(&x, &strict());
    use Change::*;
    let faults =
        [(1, TooHigh), (2, TooLow), (4, TooWide), (5, TooNarrow), (7, HeavyTails), (9, CutOff)];
    assert_eq!(named(&outcome), faults);
    assert!(outcome.locations.len() == 5 && outcome.surface.is_some());
}

#[test]
fn a_wrong_correlation_names_its_pair() {
    let mut x = Draws::new(2).normals(1000, 6);
    x.cells.chunks_mut(6).for_each(|row| row[4] = 0.28 * row[1] + 0.96 * row[4]);
    let pair = against_normal(&x, &strict()).pairs[0];
    assert_eq!((pair.columns, pair.change), ([1, 4], Change::CorrelationTooHigh));
}

#[test]
fn a_ridge_that_is_too_wide_names_its_direction_in_the_columns_own_units() {
    // The model has b = 100 a + noise, and the sample's noise is a third too large.
    let mut x = Draws::new(3).normals(1000, 2);
    x.cells.chunks_mut(2).for_each(|row| row[1] = 100.0 * row[0] + 1.33 * row[1]);
    let score = |row: &[f64], score: &mut [f64]| {
        let noise = row[1] - 100.0 * row[0];
        score.copy_from_slice(&[100.0 * noise - row[0], -noise]);
    };
    let outcome = auto(x.sample(), Model::Function(&score), &strict()).unwrap();
    let [direction] = &outcome.directions[..] else { panic!("{outcome}") };
    assert_eq!(direction.change, Change::TooWide);
    assert!((direction.weights[0] / direction.weights[1] + 100.0).abs() < 1.0, "{direction:?}");
}

#[test]
fn one_stray_row_is_found_and_named() {
    let mut x = Draws::new(4).normals(500, 3);
    x.cells[3 * 123 + 2] = 9.0;
    let outcome = against_normal(&x, &Options::default());
    assert_eq!(
        (named(&outcome), &outcome.telling_rows(1)[0]),
        (vec![(2, Change::HeavyTails)], &vec![123])
    );
}

#[test]
fn the_level_holds_at_a_hard_edge_with_no_bounds_given() {
    assert_level("exponential", 500, |draws, options| {
        let x = draws.table(60, 1, |draws, _| -draws.uniform().ln());
        against(&x, |_| -1.0, &options).rejected()
    });
    assert_level("uniform", 500, |draws, options| {
        against(&draws.table(30, 3, |draws, _| draws.uniform()), |_| 0.0, &options).rejected()
    });
}

#[test]
fn an_edge_is_the_models_only_at_0_or_1_or_where_it_is_given() {
    let waits = Draws::new(5).table(500, 1, |draws, _| -draws.uniform().ln());
    let outcome = against(&waits, |_| -1.0, &strict());
    let kinds = Vec::from_iter(outcome.observations.iter().map(|seen| seen.kind()));
    assert!(!outcome.rejected() && kinds == ["bounds"], "{outcome}");
    assert!(outcome.locations.iter().all(|location| location.point[0] > 0.0));
    assert!(outcome.surface.is_some());
    assert_eq!(named(&against(&waits, |_| -1.4, &strict())), [(0, Change::TooHigh)]);

    let late = waits.map(|cell, _| cell + 7.0);
    assert_eq!(named(&against(&late, |_| -1.0, &strict())), [(0, Change::CutOff)]);
    let bounds = &[Bounds { column: 0, low: 7.0, high: f64::INFINITY }];
    let given = against(&late, |_| -1.0, &Options { bounds, ..strict() });
    assert!(!given.rejected() && given.observations.is_empty(), "{given}");
    let bounds = &[Bounds { column: 0, low: f64::NEG_INFINITY, high: f64::INFINITY }];
    assert!(against(&waits, |_| -1.0, &Options { bounds, ..strict() }).rejected());
}

#[test]
fn a_row_outside_its_bounds_is_misfit_and_is_named() {
    let mut x =
        Draws::new(6).table(100, 2, |draws, column| [50.0, 0.0][column] - draws.uniform().ln());
    x.cells[2 * 41 + 1] = -0.5;
    let bounds = &[Bounds { column: 1, low: 0.0, high: f64::INFINITY }];
    let score = |cell: f64| if cell < 0.0 { f64::NAN } else { -1.0 };
    let outcome = against(&x, score, &Options { bounds, ..Options::default() });
    assert_eq!(named(&outcome), [(1, Change::OutOfRange)]);
    let [seen] = outcome.observations[..] else { panic!("{outcome}") };
    assert_eq!((seen.kind(), seen.column(), seen.row()), ("out_of_range", Some(1), Some(41)));
}

#[test]
fn bad_bounds_are_refused_by_column() {
    let x = Draws::new(7).normals(30, 2);
    for (column, low, high) in [(1, 1.0, -1.0), (1, f64::NAN, 1.0), (2, 0.0, 1.0)] {
        let options = Options { bounds: &[Bounds { column, low, high }], ..Options::default() };
        let error = auto(x.sample(), NORMAL, &options).unwrap_err();
        assert_eq!(
            (error.kind(), error.argument(), error.column()),
            (ErrorKind::Option, Some("bounds"), Some(column))
        );
        assert!(samedist::goodness_of_fit::ksd(x.sample(), NORMAL, &options).is_err());
    }
}

#[test]
fn a_doubled_spread_is_found_in_50_rows() {
    let power = rate(60, |draws, options| {
        against_normal(&draws.normals(50, 1).map(|cell, _| 2.0 * cell), &options).rejected()
    });
    assert!(power > 0.9, "{power}");
}

#[test]
fn scores_with_the_wrong_sign_get_a_note() {
    let x = Draws::new(8).normals(200, 3);
    let has_note = |score| against(&x, score, &strict()).notes.contains(&Note::ScoresReversed);
    assert!(has_note(|cell| cell) && !has_note(|cell| -3.0 * cell));
}

#[test]
fn values_that_were_rounded_onto_an_edge_fit_and_a_point_mass_there_does_not() {
    let waits = Draws::new(9).table(20_000, 1, |draws, _| -draws.uniform().ln());
    let rounded = waits.map(|cell, _| (10.0 * cell).round() / 10.0);
    assert!(!against(&rounded, |_| -1.0, &strict()).rejected());
    let clipped = waits.map(|cell, _| (cell - 0.02).max(0.0));
    assert!(against(&clipped, |_| -1.0, &strict()).rejected());
}

#[test]
fn a_normal_model_is_known_to_have_no_edge() {
    let sizes = Draws::new(10).normals(300, 1).map(|cell, _| cell.abs());
    let normal = Gaussian::new(&[0.0], &[1.0]).unwrap();
    assert!(auto(sizes.sample(), Model::Gaussian(&normal), &strict()).unwrap().rejected());
}
