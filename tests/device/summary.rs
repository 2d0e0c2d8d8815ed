//! Mergeable summaries against the tests on one machine.

use crate::common::{Draws, Table, assert_level, assert_relative, run};
use samedist::summary::{Plan, PlanView, Share};
use samedist::{
    Bandwidth, Dependence, ErrorKind, Locations, Method, Options, Outcome, Sample, Scale,
};

/// The rows between two shares of the table, and the place of the first.
fn part<'a>(table: &'a Table, cut: &[f64]) -> (Sample<'a>, u64) {
    let [first, end] = [cut[0], cut[1]].map(|at| (at * table.sample().rows() as f64) as usize);
    let cells = &table.cells[first * table.columns..end * table.columns];
    (Sample::row_major(cells, table.columns).unwrap(), first as u64)
}

/// The summary of each part of the rows, where `cuts` are the shares at which parts begin and end.
/// Without `y`, the model is the standard normal.
fn summaries(plan: PlanView, x: &Table, y: Option<&Table>, cuts: &[f64]) -> Vec<Vec<f64>> {
    let (scores, mut scratch) = (x.map(|cell, _| -cell), vec![0.0; plan.scratch_len()]);
    let summarise = |cut: &[f64]| {
        let ((rows, first), mut summary) = (part(x, cut), vec![0.0; plan.summary_len()]);
        let shares = match y.map(|y| part(y, cut)) {
            Some((y, y_first)) => vec![(Share::Y(y), y_first), (Share::X(rows), first)],
            None => vec![(Share::Scored(rows, part(&scores, cut).0), first)],
        };
        for (share, first) in shares {
            plan.add(&mut summary, share, first, &mut scratch).unwrap();
        }
        summary
    };
    cuts.windows(2).map(summarise).collect()
}

/// The pilot is all of X.
fn planned(x: &Table, y: Option<&Table>, options: &Options) -> Plan {
    let rows = |table: &Table| table.sample().rows() as u64;
    match y {
        Some(y) => Plan::two_sample(x.sample(), [rows(x), rows(y)], options).unwrap(),
        None => Plan::goodness_of_fit(x.sample(), rows(x), options).unwrap(),
    }
}

const UNEQUAL: [f64; 6] = [0.0, 0.07, 0.07, 0.6, 0.8, 1.0];

fn spread_out(x: &Table, y: Option<&Table>, options: &Options, cuts: &[f64]) -> Outcome {
    let plan = planned(x, y, options);
    let plan = plan.view().unwrap();
    let mut total = vec![0.0; plan.summary_len()];
    for summary in summaries(plan, x, y, cuts).iter().rev() {
        plan.merge(&mut total, summary).unwrap();
    }
    plan.test(&total, options).unwrap()
}

#[test]
fn the_result_is_that_of_the_test_on_one_machine() {
    let mut draws = Draws::new(1);
    let points = draws.normals(5, 3);
    let options = Options {
        scale: Scale::None,
        bandwidth: Bandwidth::Given(1.5),
        locations: Locations::Given(points.sample()),
        resamples: 9999,
        ..Options::default()
    };
    for (n, m) in [(200, 270), (5003, 1700), (250, 9000)] {
        let shift = 1.0 / (n.min(m) as f64).sqrt();
        let (x, y) = (draws.normals(n, 3).map(|cell, _| cell + shift), draws.normals(m, 3));
        for (method, other) in [(Method::Me, Some(&y)), (Method::Fssd, None)] {
            let (found, expected) =
                (spread_out(&x, other, &options, &UNEQUAL), run(method, &x, &y, &options).unwrap());
            assert_relative(found.statistic, expected.statistic, 1e-4);
            assert_eq!(
                (found.method, found.rows, &found.notes),
                (method, expected.rows, &expected.notes)
            );
            // With unequal samples, the rows that keep their labels differ between the two.
            if 10 * n > m {
                assert_relative(found.threshold, expected.threshold, 0.25);
            }
            for location in &found.locations {
                let same = expected
                    .locations
                    .iter()
                    .find(|l| (l.point[0] - location.point[0]).abs() < 1e-5);
                assert!((location.witness - same.unwrap().witness).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn the_result_does_not_depend_on_the_shares() {
    let mut draws = Draws::new(2);
    let (x, y) = (draws.normals(3001, 4), draws.normals(1234, 4));
    for y in [Some(&y), None] {
        let [many, one] =
            [&UNEQUAL[..], &[0.0, 1.0]].map(|cuts| spread_out(&x, y, &Options::default(), cuts));
        assert_relative(many.statistic, one.statistic, 1e-6);
        assert_eq!(many.p_value, one.p_value);
    }
}

#[test]
fn the_level_holds() {
    type Cell = fn(&mut Draws, usize) -> f64;
    let skewed: Cell = |draws, _| draws.normal().exp();
    let sparse: Cell = |draws, _| f64::from(draws.uniform() < 0.1);
    for (n, m, cell) in
        [(200, 200, skewed), (200, 600, sparse), (200, 5000, skewed), (1500, 700, skewed)]
    {
        assert_level(("me, sorted", n, m), 400, |draws, options| {
            let (x, y) = (draws.table(n, 2, cell).sorted(), draws.table(m, 2, cell).sorted());
            spread_out(&x, Some(&y), &options, &UNEQUAL).rejected()
        });
    }
    for n in [20, 1500] {
        assert_level(("fssd, sorted", n), 400, |draws, options| {
            spread_out(&draws.normals(n, 2).sorted(), None, &options, &UNEQUAL).rejected()
        });
    }
}

#[test]
fn differences_are_found_even_where_the_pilot_shows_nothing() {
    let (mut draws, options) = (Draws::new(3), Options::default());
    let mut table =
        || draws.normals(3000, 3).map(|cell, column| if column == 2 { 5.0 } else { cell });
    let x = table();
    let changes: [fn(f64, usize) -> f64; 3] = [
        |cell, column| if column == 0 { 1.2 * cell } else { cell },
        |cell, column| if column == 1 && cell.abs() < 0.1 { f64::NAN } else { cell },
        |cell, column| cell + f64::from(column == 2),
    ];
    for change in changes {
        assert!(spread_out(&x, Some(&table().map(change)), &options, &UNEQUAL).at_floor());
    }
    let wide = draws.normals(3000, 3).map(|cell, _| 1.1 * cell);
    assert!(spread_out(&wide, None, &options, &UNEQUAL).at_floor());
    let same = wide.map(|_, _| 3.0);
    assert_eq!(spread_out(&same, Some(&same), &options, &UNEQUAL).p_value, 1.0);
}

#[test]
fn summaries_that_do_not_belong_together_are_refused() {
    let (mut draws, options) = (Draws::new(4), Options::default());
    let (x, y) = (draws.normals(2000, 2), draws.normals(2000, 2));
    let plans = [0, 1].map(|seed| planned(&x, Some(&y), &Options { seed, ..options }));
    let [plan, other] = [&plans[0], &plans[1]].map(|plan| plan.view().unwrap());
    let [own, foreign] = [plan, other].map(|plan| summaries(plan, &x, Some(&y), &[0.0, 0.5, 1.0]));
    let test = |a: &[f64], b: &[f64]| {
        plan.test(&a.iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>(), &options)
    };

    assert!(test(&own[0], &own[1]).is_ok());
    assert_eq!(
        plan.merge(&mut own[0].clone(), &foreign[1]).unwrap_err().kind(),
        ErrorKind::Mismatch
    );
    assert_eq!(test(&own[0], &foreign[1]).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(test(&foreign[0], &foreign[1]).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(test(&own[0][1..], &own[1]).unwrap_err().kind(), ErrorKind::BufferTooSmall);
    assert!(
        plan.test(&own[0], &options)
            .unwrap_err()
            .to_string()
            .contains("1000 rows of a sample, but 2000")
    );
    assert!(test(&own[0], &own[0]).unwrap_err().to_string().contains("used twice"));
    let mut damaged = own[1].clone();
    damaged[9] = f64::NAN;
    assert_eq!(test(&own[0], &damaged).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn a_refused_share_leaves_the_summary_unharmed() {
    let (x, options) = (Draws::new(5).normals(200, 2), Options::default());
    let plans = [Some(&x), None].map(|y| planned(&x, y, &options));
    let (mut infinite, mut missing) = (x.clone(), x.clone());
    (infinite.cells[199], missing.cells[199]) = (f64::INFINITY, f64::NAN);
    let (good, narrow) = (x.sample(), Sample::from_column(&x.cells[..200]));
    let cases = [
        (0, Share::Y(infinite.sample()), 0, 99, ErrorKind::Value),
        (0, Share::X(narrow), 0, 99, ErrorKind::Shape),
        (0, Share::X(good), 1, 99, ErrorKind::Shape),
        (0, Share::X(good), u64::MAX, 99, ErrorKind::Shape),
        (0, Share::X(good), 0, 3, ErrorKind::BufferTooSmall),
        (0, Share::Scored(good, good), 0, 99, ErrorKind::Mismatch),
        (1, Share::Y(good), 0, 99, ErrorKind::Mismatch),
        (1, Share::Scored(missing.sample(), good), 0, 99, ErrorKind::Value),
        (1, Share::Scored(good, missing.sample()), 0, 99, ErrorKind::Value),
        (1, Share::Scored(good, narrow), 0, 99, ErrorKind::Shape),
    ];
    for (plan, share, first_row, scratch, kind) in cases {
        let plan = plans[plan].view().unwrap();
        let mut summary = vec![0.0; plan.summary_len()];
        let error = plan.add(&mut summary, share, first_row, &mut vec![0.0; scratch]).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(summary.iter().all(|&number| number == 0.0));
    }
}

#[test]
fn a_plan_refuses_what_it_cannot_honour() {
    let (pilot, base) = (Draws::new(6).normals(100, 2), Options::default());
    let cases = [
        (
            [900, 900],
            Options { locations: Locations::Optimised(Some(3)), ..base },
            ErrorKind::Option,
        ),
        ([900, 900], Options { bandwidth: Bandwidth::Trained, ..base }, ErrorKind::Option),
        ([900, 900], Options { dependence: Dependence::Blocks(None), ..base }, ErrorKind::Option),
        ([900, 199], base, ErrorKind::TooFewRows),
        ([u64::MAX, 900], base, ErrorKind::Limit),
    ];
    for (rows, options, kind) in cases {
        assert_eq!(Plan::two_sample(pilot.sample(), rows, &options).unwrap_err().kind(), kind);
    }
    let length = |rows| {
        Plan::two_sample(pilot.sample(), [rows; 2], &base).unwrap().view().unwrap().summary_len()
    };
    assert_eq!(length(1 << 20), length(1 << 40));
}
