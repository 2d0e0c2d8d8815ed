//! A sample against a distribution function.

use crate::common::{Draws, Table, assert_level, rate};
use rand::RngExt;
use samedist::goodness_of_fit::{self, Model, auto};
use samedist::{Bounds, Change, Dependence, ErrorKind, Meaning, Method, Note};
use samedist::{Options, Outcome, Result, Sample};
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Normal, Poisson};

/// The fewest that tell a level from twice itself.
const DRAWS: usize = 350;

fn normal(value: f64) -> f64 {
    Normal::standard().cdf(value)
}

/// That of a squared standard normal, whose density is infinite at 0.
fn chi_square(value: f64) -> f64 {
    2.0 * normal(value.max(0.0).sqrt()) - 1.0
}

fn poisson(value: f64) -> [f64; 2] {
    let up_to = |k: f64| if k < 0.0 { 0.0 } else { Poisson::new(3.0).unwrap().cdf(k as u64) };
    [value.ceil() - 1.0, value.floor()].map(up_to)
}

fn counts(draws: &mut Draws, rows: usize, mean: f64) -> Table {
    draws.table(rows, 1, |draws, _| draws.0.sample(rand_distr::Poisson::new(mean).unwrap()))
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let factor = 10f64.powi(decimals);
    (value * factor).round() / factor
}

fn by_function(sample: &Table, cdf: impl Fn(f64) -> [f64; 2], options: &Options) -> Outcome {
    auto(sample.sample(), Model::CdfFunction(&|_, value| Ok(cdf(value))), options).unwrap()
}

fn against_normal(sample: &Table, options: &Options) -> Outcome {
    by_function(sample, |value| [normal(value); 2], options)
}

fn by_values(sample: &Table, cdf: impl Fn(f64) -> f64, options: &Options) -> Result<Outcome> {
    let at = sample.map(|value, _| cdf(value));
    auto(sample.sample(), Model::Cdf { at: at.sample(), below: None }, options)
}

#[test]
fn the_level_holds_from_two_rows_and_on_related_columns() {
    for (rows, columns, shared) in [(2, 1, 0.0), (5, 1, 0.0), (300, 1, 0.0), (20, 12, 0.8f64)] {
        assert_level((rows, columns), DRAWS, |draws, options| {
            let mut sample = draws.normals(rows, columns);
            for row in sample.cells.chunks_mut(columns) {
                let common = shared.sqrt() * draws.normal();
                row.iter_mut().for_each(|cell| *cell = common + (1.0 - shared).sqrt() * *cell);
            }
            against_normal(&sample, &options).rejected()
        });
    }
}

#[test]
fn the_level_holds_on_counts_chains_clusters_and_copies() {
    assert_level("counts", DRAWS, |draws, options| {
        let outcome = by_function(&counts(draws, 100, 3.0), poisson, &options);
        assert!(outcome.observations.iter().all(|seen| seen.kind() != "repeats"));
        outcome.rejected()
    });
    assert_level("chain", DRAWS, |draws, options| {
        against_normal(&draws.chain(600, 2, 0.8), &options).rejected()
    });
    assert_level("clusters", DRAWS, |draws, options| {
        let (sample, ids) = draws.clustered();
        let dependence = Dependence::Clusters(&ids);
        against_normal(&sample, &Options { dependence, ..options }).rejected()
    });
    assert_level("copies", DRAWS, |draws, options| {
        let source = draws.normals(100, 1).cells;
        let sample = draws.table(300, 1, |draws, _| source[draws.0.random_range(0..100)]);
        against_normal(&sample, &options).rejected()
    });
}

#[test]
fn rounding_is_no_misfit() {
    for (rows, decimals) in [(500, 1), (1000, 3)] {
        let squares =
            |draws: &mut Draws| draws.normals(rows, 1).map(|z, _| rounded(z * z, decimals));
        assert_level(("function", decimals), DRAWS, |draws, options| {
            by_function(&squares(draws), |value| [chi_square(value); 2], &options).rejected()
        });
        assert_level(("values", decimals), DRAWS, |draws, options| {
            by_values(&squares(draws), chi_square, &options).unwrap().rejected()
        });
    }
    assert_level("probabilities", DRAWS, |draws, options| {
        let cdf = |value| rounded(normal(value), 2);
        by_values(&draws.normals(1000, 1), cdf, &options).unwrap().rejected()
    });
    let tenths = Draws::new(0).normals(500, 1).map(|value, _| rounded(value, 1));
    let seen = against_normal(&tenths, &Options::default()).observations;
    assert!(seen[0].to_string().contains("rounded to steps of 0.1"));
}

/// The z-test's power is 0.85 for each.
#[test]
fn power_is_near_that_of_the_best_test_of_a_mean() {
    for rows in [5, 200] {
        let power = rate(150, |draws, options| {
            let sample = draws.normals(rows, 1).map(|z, _| z + 3.0 / (rows as f64).sqrt());
            against_normal(&sample.sorted(), &options).rejected()
        });
        assert!(power > 0.65, "{rows}: {power}");
    }
    let power = rate(150, |draws, options| {
        let flips = draws.table(400, 1, |draws, _| f64::from(draws.uniform() < 0.575));
        by_function(&flips, |flip| [0.5 * flip, 0.5 * flip + 0.5], &options).rejected()
    });
    assert!(power > 0.7, "{power}");
}

#[test]
fn the_far_tails_of_a_million_rows_are_seen() {
    let options = Options { dependence: Dependence::Independent, ..Options::default() };
    let draws = Draws::new(1).normals(1_000_000, 1);
    for strays in [&[30.0; 5][..], &[-30.0], &[50.0]] {
        let mut sample = draws.map(|value, _| value);
        sample.cells[7..][..strays.len()].copy_from_slice(strays);
        let outcome = against_normal(&sample, &options);
        assert!(outcome.at_floor(), "{strays:?}");
        assert_eq!(outcome.telling_rows(strays.len())[0], Vec::from_iter(7..7 + strays.len()));
    }
    let near = Vec::from_iter(draws.cells.into_iter().filter(|value| value.abs() < 3.5));
    let outcome = against_normal(&Table { cells: near, columns: 1 }, &options);
    assert!(outcome.at_floor());
    assert_eq!(outcome.columns[0].change, Some(Change::CutOff));
    assert_eq!(outcome.locations[0].meaning, Meaning::TooMuchMass);
    assert!((outcome.locations[0].point[0].abs() - 3.5).abs() < 0.1);
}

#[test]
fn each_column_is_named_with_its_change() {
    let sample = Draws::new(2).table(3000, 9, |draws, column| {
        let (z, u) = (draws.normal(), draws.uniform());
        match column {
            0 => z + 0.2,
            1 => z - 0.2,
            2 => z * 1.2,
            3 => z * 0.8,
            4 => z * (-u.ln()).sqrt().min(1.7) * 1.03,
            5 if z < -1.8 => std::iter::repeat_with(|| draws.normal()).find(|z| *z > -1.8).unwrap(),
            6 if u < 0.06 => 0.3 + 0.02 * z,
            _ => z,
        }
    });
    let outcome = against_normal(&sample, &Options::default());
    use Change::{CutOff, HeavyTails, TooHigh, TooLow, TooNarrow, TooWide, WrongShape};
    let named = [TooHigh, TooLow, TooWide, TooNarrow, HeavyTails, CutOff, WrongShape].map(Some);
    let changes = Vec::from_iter(outcome.columns.iter().map(|column| column.change));
    assert_eq!(changes, [&named[..], &[None; 2]].concat());
    let bump = outcome.locations.iter().find(|found| !found.point[6].is_nan()).unwrap();
    assert!(bump.meaning == Meaning::TooLittleMass && (bump.point[6] - 0.3).abs() < 0.05);
    assert!(outcome.notes.contains(&Note::ModelTakenAsFixed));
    // As text, since a location is NaN in the other columns.
    let threaded = against_normal(&sample, &Options { threads: 3, ..Options::default() });
    assert_eq!(format!("{threaded:?}"), format!("{outcome:?}"));
}

#[test]
fn a_value_that_the_model_cannot_give_is_named() {
    let (options, draws) = (&Options::default(), &mut Draws::new(3));
    let (mut whole, mut squares) = (counts(draws, 80, 3.0), draws.normals(80, 1).map(|z, _| z * z));
    (whole.cells[11], squares.cells[11]) = (2.5, -0.4);
    let [below, at] = [0, 1].map(|side| whole.map(|value, _| poisson(value)[side]));
    let tables = Model::Cdf { at: at.sample(), below: Some(below.sample()) };
    for outcome in [
        by_function(&whole, poisson, options),
        auto(whole.sample(), tables, options).unwrap(),
        by_function(&squares, |value| [chi_square(value); 2], options),
        by_values(&squares, |value| rounded(chi_square(value), 6), options).unwrap(),
    ] {
        assert!(outcome.at_floor());
        assert_eq!(outcome.columns[0].change, Some(Change::OutOfRange));
        let seen = outcome.observations[0];
        assert_eq!((seen.kind(), seen.row()), ("out_of_range", Some(11)));
    }
}

#[test]
fn the_places_in_a_step_reject_nothing_by_themselves() {
    let coin = |chance: f64| {
        move |x: f64| if x == 0.0 { [0.0, 1.0 - chance] } else { [1.0 - chance, 1.0] }
    };
    let zeros = Table { cells: vec![0.0; 200], columns: 1 };
    for seed in 0..40 {
        assert!(
            !by_function(&zeros, coin(0.0), &Options { seed, ..Options::default() }).rejected()
        );
    }
    assert_level("one seed", DRAWS, |draws, options| {
        let flips = draws.table(200, 1, |draws, _| f64::from(draws.uniform() < 0.01));
        by_function(&flips, coin(0.01), &Options { seed: 0, ..options }).rejected()
    });
    // 8 events or more have a chance of 0.001.
    let eight =
        Table { cells: Vec::from_iter((0..200).map(|row| f64::from(row % 25 == 0))), columns: 1 };
    let options = Options { dependence: Dependence::Independent, ..Options::default() };
    assert_eq!(by_function(&eight, coin(0.01), &options).columns[0].change, Some(Change::TooHigh));
}

#[test]
fn a_value_on_the_edge_is_no_misfit_but_a_point_mass_is() {
    let (options, draws) = (&Options::default(), &mut Draws::new(6));
    let at_floor = |sample: &Table, power: f64| {
        let cdf = |value: f64| value.clamp(0.0, 1.0).powf(power);
        [
            by_function(sample, |value| [cdf(value); 2], options),
            by_values(sample, cdf, options).unwrap(),
        ]
        .map(|outcome| outcome.at_floor())
    };
    let underflowing = draws.table(5000, 1, |draws, _| draws.uniform().powi(125));
    assert!(underflowing.cells.contains(&0.0));
    assert_eq!(at_floor(&underflowing, 0.008), [false; 2]);
    let single = underflowing.map(|value, _| f64::from(value as f32));
    assert_eq!(at_floor(&single, 0.008), [false; 2]);
    let mut uniform = draws.table(300, 1, |draws, _| draws.uniform());
    uniform.cells[..2].copy_from_slice(&[0.0, 1.0]);
    assert_eq!(at_floor(&uniform, 1.0), [false; 2]);
    assert_eq!(at_floor(&uniform.map(|value, _| value.cbrt()), 3.0), [true; 2]);
    uniform.cells[2..4].fill(0.0);
    assert_eq!(at_floor(&uniform, 1.0), [true; 2]);
}

#[test]
fn locations_differ_and_lie_in_named_columns() {
    let draws = &mut Draws::new(7);
    let cut = draws.table(500, 1, |draws, _| {
        std::iter::repeat_with(|| draws.normal()).find(|z| *z > -1.0).unwrap()
    });
    let found = against_normal(&cut, &Options::default()).locations;
    assert!((1..found.len()).all(|at| found[..at].iter().all(|old| old.point != found[at].point)));
    for _ in 0..20 {
        let sample =
            draws.normals(200, 6).map(|z, column| z + if column == 0 { 0.25 } else { 0.0 });
        let Outcome { columns, locations, .. } = against_normal(&sample, &Options::default());
        let is_shown = |at: usize| locations.iter().any(|found| !found.point[at].is_nan());
        let names_none = columns.iter().all(|column| column.change.is_none());
        assert!(names_none || (0..6).all(|at| columns[at].change.is_some() || !is_shown(at)));
    }
}

#[test]
fn a_discrete_model_given_as_continuous_is_not_silently_rejected() {
    let (options, sample) = (&Options::default(), counts(&mut Draws::new(4), 200, 3.0));
    let error = by_values(&sample, |value| poisson(value)[1], options).unwrap_err();
    assert!(error.to_string().contains("just below each") && error.column() == Some(0));
    let thirds = sample.map(|count, _| count / 3.0);
    let outcome = by_values(&thirds, |value| poisson((3.0 * value).round())[1], options).unwrap();
    assert!(outcome.observations.iter().any(|seen| seen.kind() == "ties"));
    // A function can be asked between the values, so it needs no more.
    assert_level("function", DRAWS, |draws, options| {
        by_function(&counts(draws, 100, 3.0), |value| [poisson(value)[1]; 2], &options).rejected()
    });
}

#[test]
fn bad_probabilities_are_placed() {
    let sample = Sample::row_major(&[1.5, 1.5, 2.5, 2.5, 3.5, 3.5], 2).unwrap();
    let (at, below) = ([0.2, 0.2, 0.5, 0.5, 0.9, 0.9], [0.1, 0.1, 0.3, 0.3, 0.6, 0.6]);
    let test = |at: &[f64], below: &[f64]| {
        let [at, below] = [at, below].map(|cells| Sample::row_major(cells, 2).unwrap());
        auto(sample, Model::Cdf { at, below: Some(below) }, &Options::default())
    };
    for (argument, values, words) in [
        ("cdf", [0.3, 1.001], "outside [0, 1]"),
        ("cdf", [0.3, f64::NAN], "NaN"),
        ("cdf", [0.1, 0.15], "out of order"),
        ("cdf_below", [-0.1, 0.5], "outside [0, 1]"),
        ("cdf_below", [0.6, 0.5], "higher just below"),
        ("cdf_below", [0.15, 0.5], "out of order"),
    ] {
        let (mut at, mut below) = (at, below);
        [below[3], at[3]] = values;
        let error = test(&at, &below).unwrap_err();
        let place = (error.argument(), error.row(), error.column());
        assert_eq!(place, (Some(argument), Some(1), Some(1)), "{error}");
        assert!(error.kind() == ErrorKind::Value && error.to_string().contains(words), "{error}");
    }
    assert!(test(&[0.2, 0.2, 0.5, 0.5, 0.9, 1.0 + 1e-12], &below).is_ok());
    assert_eq!(test(&at, &below[..4]).unwrap_err().kind(), ErrorKind::Shape);

    let failing =
        |column, value| if (column, value) == (1, 2.5) { Err("no") } else { Ok([0.5; 2]) };
    let error = auto(sample, Model::CdfFunction(&failing), &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "model, row 1, column 1: no");
}

#[test]
fn what_needs_scores_refuses_a_distribution_function() {
    let (sample, options) = (Draws::new(5).normals(50, 1), Options::default());
    let model = Model::CdfFunction(&|_, value| Ok([normal(value); 2]));
    let tests = [Method::Fssd, Method::Ksd, Method::Lks]
        .map(|method| goodness_of_fit::test(method, sample.sample(), model, &options).unwrap_err());
    for error in tests.into_iter().chain(model.scores(sample.sample()).err()) {
        assert!(error.to_string().contains("only the method auto"), "{error}");
    }
    let bounds = &[Bounds { column: 0, low: -9.0, high: 9.0 }];
    let error = auto(sample.sample(), model, &Options { bounds, ..options }).unwrap_err();
    assert_eq!(error.argument(), Some("bounds"));
}
