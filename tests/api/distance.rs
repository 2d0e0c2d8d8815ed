//! The distance between samples, its interval, the tolerance and the assertion.

use crate::common::{Draws, Table, assert_relative};
use crate::gaps::STUDIES;
use samedist::{Check, Column, Dependence, Distance, Method, Options, Outcome, Question, Sample};
use samedist::{assert_same_distribution, two_sample};
use std::panic::{UnwindSafe, catch_unwind};

fn quick() -> Options<'static> {
    Options { resamples: 19, dependence: Dependence::Independent, ..Options::default() }
}

fn compare(x: &[f64], y: &[f64], options: &Options) -> Outcome {
    two_sample::energy(Sample::from_column(x), Sample::from_column(y), options).unwrap()
}

fn distance(x: &[f64], y: &[f64], options: &Options) -> Distance {
    compare(x, y, options).distance.unwrap()
}

#[track_caller]
fn assert_same_share(got: f64, expected: f64) {
    assert!((got - expected).abs() < 1e-15, "got {got}, expected {expected}");
}

/// The figures are those of `scipy.stats.ks_2samp`.
#[test]
fn it_is_scipys_kolmogorov_smirnov_statistic() {
    let plain: fn(f64) -> f64 = |value| value;
    let tied: fn(f64) -> f64 = |value| (value / 1000.0).floor();
    let heavy: fn(f64) -> f64 = |value| 1.0 / (value - 5000.5);
    let cases = [
        (plain, [0.5833333333333334, 0.10568627450980392, 0.015066666666666667]),
        (tied, [0.5, 0.10568627450980392, 0.012422222222222222]),
        (heavy, [0.4166666666666667, 0.06764705882352941, 0.016933333333333335]),
    ];
    for (shape, statistics) in cases {
        let cells = |rows: u64, factor: u64| {
            Vec::from_iter((0..rows).map(|row| shape(((row * row * factor + row) % 10_007) as f64)))
        };
        for ((x, y), expected) in [(7, 12), (300, 170), (9000, 5000)].into_iter().zip(statistics) {
            assert_same_share(distance(&cells(x, 31), &cells(y, 57), &quick()).value, expected);
        }
    }
}

/// The largest gap in the share of all rows that are up to a cell, past it, or missing.
fn by_definition(x: &[f64], y: &[f64]) -> f64 {
    let gap = |is_in: &dyn Fn(f64) -> bool| {
        let share = |cells: &[f64]| {
            cells.iter().filter(|&&cell| is_in(cell)).count() as f64 / cells.len() as f64
        };
        (share(x) - share(y)).abs()
    };
    let gaps =
        x.iter().chain(y).flat_map(|&cut| [gap(&|cell| cell <= cut), gap(&|cell| cell > cut)]);
    gaps.fold(gap(&f64::is_nan), f64::max)
}

#[test]
fn it_is_exact_whatever_the_cells() {
    let shapes: [fn(f64) -> f64; 8] = [
        |z| z,
        |z| (8.0 * z).exp(),
        |z| (2.0 * z).round(),
        |z| z.max(1.0),
        |z| z.tanh() * f64::MAX,
        |z| 1.0 + (20.0 * z).round() * f64::EPSILON,
        |z| if z.abs() < 1.0 { 0.0f64.copysign(z) } else { z },
        |z| if (0.0..0.7).contains(&z) { f64::NAN } else { z },
    ];
    for (seed, shape) in (0..).zip(shapes.repeat(6)) {
        let mut draws = Draws::new(seed);
        let [x, y] = [0.0, 0.1].map(|shift| {
            let rows = 70 + (600.0 * draws.uniform()) as usize;
            draws.normals(rows, 1).map(|z, _| shape(z + shift)).cells
        });
        assert_same_share(distance(&x, &y, &quick()).value, by_definition(&x, &y));
    }
}

#[test]
fn labels_have_no_order_and_missing_is_one_of_them() {
    let columns = [Column::categorical("kind", &["a", "b", "c", "d"])];
    let options = Options { columns: &columns, ..quick() };
    let cells = |counts: [usize; 5]| {
        let labels = [0.0, 1.0, 2.0, 3.0, f64::NAN].into_iter().zip(counts);
        Vec::from_iter(labels.flat_map(|(label, count)| vec![label; count]))
    };
    let x = cells([30, 30, 20, 20, 0]);
    assert_same_share(distance(&x, &cells([20, 20, 30, 30, 0]), &options).value, 0.1);
    assert_same_share(distance(&x, &cells([25, 25, 15, 15, 20]), &options).value, 0.2);
}

#[test]
fn storage_is_no_distance() {
    // With few cells that storage moves, the report does not mention it.
    for zeros in [0, 190] {
        let x = Vec::from_iter(
            (0..200).map(|row| if row < zeros { 0.0 } else { 0.1 + 0.2 * f64::from(row % 2) }),
        );
        let y = Vec::from_iter(x.iter().map(|&cell| f64::from(cell as f32)));
        assert_eq!(distance(&x, &y, &quick()).value, 0.0);
    }
}

#[test]
fn a_whole_weight_counts_as_so_many_copies() {
    let mut draws = Draws::new(6);
    let cells = draws.normals(500, 1).cells;
    let weights = Vec::from_iter((0..500).map(|_| (4.0 * draws.uniform()).floor()));
    let [x, y] = [0..200, 200..500]
        .map(|rows| Vec::from_iter(rows.flat_map(|row| vec![cells[row]; weights[row] as usize])));
    let weighted =
        distance(&cells[..200], &cells[200..], &Options { weights: &weights, ..quick() });
    // The weights are kept in f32.
    assert_relative(weighted.value, by_definition(&x, &y), 1e-5);
}

#[test]
fn of_many_groups_it_is_that_of_the_farthest_two() {
    let mut draws = Draws::new(7);
    let groups = [(150, 0.0), (400, 0.4), (90, 0.1), (200, -0.4)]
        .map(|(rows, shift)| draws.normals(rows, 1).map(|z, _| z + shift));
    let samples = groups.each_ref().map(Table::sample);
    let found = two_sample::groups(Method::Energy, &samples, &quick()).unwrap().distance.unwrap();
    assert_eq!(found.groups, [1, 3]);
    assert_same_share(found.value, by_definition(&groups[1].cells, &groups[3].cells));
}

#[test]
fn pairs_narrow_the_interval() {
    let x = Draws::new(8).normals(400, 1).cells;
    let upper = |paired| distance(&x, &x, &Options { paired, ..quick() }).interval[1];
    assert!(0.0 < upper(true) && upper(true) < 0.2 * upper(false));
}

#[test]
fn threads_change_no_bit() {
    let mut draws = Draws::new(9);
    let [x, y] = [(); 2].map(|()| draws.normals(3000, 21));
    let [one, three] = [1, 3].map(|threads| {
        let outcome =
            two_sample::me(x.sample(), y.sample(), &Options { threads, ..quick() }).unwrap();
        (outcome.distance, outcome.columns)
    });
    assert_eq!(one, three);
}

/// `examples/tolerance.rs` takes more draws.
#[test]
fn the_interval_covers_and_the_tolerance_holds_its_level() {
    const DRAWS: usize = 200;
    for study in STUDIES {
        let rates = study.rates(DRAWS);
        assert!(rates.hold(DRAWS), "{}: {rates:?}", study.name);
    }
}

#[test]
fn every_method_gives_each_used_column_its_distance() {
    let mut draws = Draws::new(1);
    let [x, y] = [0.0, 1.0].map(|shift| {
        draws.normals(100, 19).map(|z, column| match column {
            0 => 5.0,
            17 => z + shift,
            _ => z,
        })
    });
    let column =
        |table: &Table, at| Vec::from_iter(table.cells.iter().copied().skip(at).step_by(19));
    for &method in Question::TwoSample.methods() {
        let outcome = two_sample::test(method, x.sample(), y.sample(), &quick()).unwrap();
        assert_eq!(outcome.columns[0].distance, None);
        for (at, report) in outcome.columns.iter().enumerate().skip(1) {
            assert_same_share(
                report.distance.unwrap(),
                by_definition(&column(&x, at), &column(&y, at)),
            );
        }
        let found = outcome.distance.unwrap();
        assert_eq!((found.column, Some(found.value)), (17, outcome.columns[17].distance));
        assert_eq!((found.groups, found.within_tolerance), ([0, 1], None));
    }
}

#[test]
fn a_tolerance_has_three_answers() {
    let mut draws = Draws::new(2);
    let [x, y] = [0.0, 0.5].map(|shift| draws.normals(500, 1).map(|z, _| z + shift).cells);
    let [low, high] = distance(&x, &y, &quick()).interval;
    let cases = [
        (high + 1e-4, Some(true), Check::Passed, "Tolerance within"),
        (high - 0.02, None, Check::Failed, "rows in all would decide"),
        (low + 0.02, None, Check::Failed, "rows in all would decide"),
        (low - 1e-4, Some(false), Check::Failed, "Tolerance beyond"),
    ];
    for (tolerance, within, check, words) in cases {
        let outcome = compare(&x, &y, &Options { tolerance: Some(tolerance), ..quick() });
        let found = outcome.distance.unwrap();
        assert!(outcome.rejected());
        assert_eq!((found.within_tolerance, outcome.check()), (within, check));
        let report = Vec::from_iter(outcome.to_string().split_whitespace().map(String::from));
        assert!(report.join(" ").contains(words), "{outcome}");
        assert_eq!(found.rows_to_decide.is_some(), within.is_none());
    }
}

#[test]
fn the_rows_that_would_decide_do() {
    let mut draws = Draws::new(3);
    let [x, y] = [0.0, 0.5].map(|shift| draws.normals(100, 1).map(|z, _| z + shift).cells);
    let value = distance(&x, &y, &quick()).value;
    for (tolerance, within) in [(value + 0.04, true), (value - 0.05, false)] {
        let options = Options { tolerance: Some(tolerance), ..quick() };
        let times = distance(&x, &y, &options).rows_to_decide.unwrap() / 200.0;
        let answer = |times: f64| {
            distance(&x.repeat(times as usize), &y.repeat(times as usize), &options)
                .within_tolerance
        };
        assert_eq!((answer(0.8 * times), answer(times.ceil())), (None, Some(within)));
    }
}

#[test]
fn a_joint_difference_is_beyond_the_tolerance_though_no_column_is() {
    let mut draws = Draws::new(4);
    let [x, y] = [1.0, -1.0].map(|sign| {
        let cells = draws.normals(1000, 1).cells.into_iter().flat_map(|z| [z, sign * z]);
        Table { cells: cells.collect(), columns: 2 }
    });
    let options = Options { tolerance: Some(0.2), ..quick() };
    let outcome = two_sample::test(Method::Auto, x.sample(), y.sample(), &options).unwrap();
    let found = outcome.distance.unwrap();
    assert!(found.interval[1] < 0.2);
    assert_eq!(found.within_tolerance, Some(false));
    assert!(outcome.to_string().contains("beyond 0.2: a classifier"));
}

fn message(assertion: impl FnOnce() + UnwindSafe) -> String {
    *catch_unwind(assertion).unwrap_err().downcast().unwrap()
}

#[test]
fn the_assertion_passes_or_says_why_not() {
    let mut draws = Draws::new(5);
    let [x, y, moved] =
        [0.0, 0.0, 1.0].map(|shift| draws.normals(200, 1).map(|z, _| z + shift).cells);
    assert_same_distribution!(x, y[..150]);
    assert_same_distribution!(Sample::from_column(&x), &y, tolerance = Some(0.4), seed = 1);
    assert_same_distribution!(
        x,
        moved,
        Options { tolerance: Some(0.8), ..Options::for_assertion() }
    );

    let differs = message(|| assert_same_distribution!(x, moved));
    assert!(differs.contains("Verdict") && differs.contains("alpha 0.0001"), "{differs}");
    let undecided = message(|| assert_same_distribution!(x, y, tolerance = Some(0.15)));
    assert!(undecided.contains("undecided at 0.15"), "{undecided}");
    let few = message(|| assert_same_distribution!(x[..5], moved[..5]));
    assert!(few.contains("too few rows to tell"), "{few}");
    let infinite = message(|| assert_same_distribution!(x, [f32::INFINITY; 9]));
    assert!(infinite.contains("infinite"), "{infinite}");
}
