//! What must hold for any data, tried on seeded random tables.

use crate::common::{Draws, Table, assert_relative, run};
use samedist::{
    Bandwidth, Dependence, ErrorKind, Locations, Method, Options, Question, Sample, Scale, Witness,
    two_sample,
};

/// A table of an awkward kind, chosen at random.
fn awkward(draws: &mut Draws, kind: usize, rows: usize, columns: usize) -> Table {
    draws.table(rows, columns, |draws, column| match (kind + column) % 8 {
        0 => draws.normal(),
        1 => draws.normal().round(),
        2 => f64::from(draws.uniform() < 0.03),
        3 => (40.0 * draws.normal()).exp(),
        4 if draws.uniform() < 0.8 => f64::NAN,
        5 => 1e-310 * draws.normal(),
        6 => f64::MAX * (2.0 * draws.uniform() - 1.0),
        _ => 1.0,
    })
}

#[test]
fn any_table_gets_a_sound_result_or_a_plain_error() {
    for seed in 0..250 {
        let mut draws = Draws::new(seed);
        let mut pick = |count: usize| (draws.uniform().powi(2) * count as f64) as usize;
        let (rows, other_rows, columns, kind) =
            (2 + pick(200), 2 + pick(200), 1 + pick(40), seed as usize);
        let dependence =
            [Dependence::Independent, Dependence::Blocks(None), Dependence::Blocks(Some(3))]
                [pick(3)];
        let (scale, bandwidth) =
            ([Scale::Pooled, Scale::None][pick(2)], [1e-200, 1e200, 1.0][pick(3)]);
        let base =
            Options { seed, resamples: 19 + pick(60), dependence, scale, ..Options::default() };
        let (plain, count) = (pick(4) == 0, Some(1 + pick(20)));
        for method in Method::ALL {
            let other_rows =
                if method.question() == Question::Independence { rows } else { other_rows };
            let [x, y] = [rows, other_rows].map(|rows| awkward(&mut draws, kind, rows, columns));
            let x = if method.question() == Question::GoodnessOfFit {
                x.map(|cell, _| if cell.is_nan() { 0.0 } else { cell })
            } else {
                x
            };
            let options = match method.default_locations() {
                Some(_) if !plain => Options {
                    locations: Locations::Optimised(count),
                    bandwidth: Bandwidth::Given(bandwidth),
                    ..base
                },
                _ => base,
            };
            match run(method, &x, &y, &options) {
                Ok(outcome) => {
                    assert!(
                        outcome.p_floor > 0.0 && (outcome.p_floor..=1.0).contains(&outcome.p_value),
                        "{method:?}, {seed}"
                    );
                    assert!(
                        outcome.row_witness.iter().chain([&outcome.statistic]).all(|v| !v.is_nan()),
                        "{method:?}, {seed}"
                    );
                    assert_eq!(
                        outcome.rejected(),
                        outcome.statistic > outcome.threshold,
                        "{method:?}, {seed}: {:?}",
                        (outcome.statistic, outcome.threshold)
                    );
                }
                Err(error) => assert!(
                    matches!(error.kind(), ErrorKind::TooFewRows | ErrorKind::Numerical),
                    "{method:?}, {seed}: {error}"
                ),
            }
        }
    }
}

fn pair(seed: u64) -> (Table, Table) {
    let mut draws = Draws::new(seed);
    // Multiples of 2⁻¹⁰ stay exact in f32, and beside an offset of 1e9.
    let [x, y] = [0.0, 0.2].map(|shift| {
        draws.normals(90, 3).map(|cell, _| (1024.0 * (cell + shift)).round() / 1024.0)
    });
    (x, y)
}

#[test]
fn units_and_offsets_change_nothing() {
    for (seed, method) in
        (0..).zip(Method::ALL).filter(|(_, method)| method.question() != Question::GoodnessOfFit)
    {
        let (x, y) = pair(seed);
        let [moved_x, moved_y] = [&x, &y].map(|table| {
            table.map(|cell, column| [cell + 1e9, cell * 4096.0, cell / 64.0 - 7.0][column])
        });
        let [plain, moved] = [(&x, &y), (&moved_x, &moved_y)]
            .map(|(x, y)| run(method, x, y, &Options::default()).unwrap());
        assert_eq!(plain.p_value, moved.p_value, "{method:?}");
    }
}

#[test]
fn a_model_test_follows_a_change_of_units() {
    use samedist::goodness_of_fit::{Gaussian, Model, test};
    let (x, _) = pair(1);
    let moved = x.map(|cell, column| [cell + 1e9, cell * 4096.0, cell][column]);
    let model =
        Gaussian::new(&[1e9, 0.0, 0.0], &[1.0, 0.0, 0.0, 0.0, 4096.0 * 4096.0, 0.0, 0.0, 0.0, 1.0])
            .unwrap();
    for &method in Question::GoodnessOfFit.methods() {
        let found =
            test(method, moved.sample(), Model::Gaussian(&model), &Options::default()).unwrap();
        assert_eq!(
            found.p_value,
            run(method, &x, &x, &Options::default()).unwrap().p_value,
            "{method:?}"
        );
    }
}

/// Methods that draw no rows or starting weights at random have a statistic that cannot move.
#[test]
fn swapping_samples_or_columns_leaves_the_statistic() {
    for seed in 0..5 {
        let (x, y) = pair(seed);
        let reversed = |table: &Table| Table {
            cells: table.cells.chunks(3).flat_map(|row| [row[2], row[0], row[1]]).collect(),
            columns: 3,
        };
        for method in [Method::Mmd, Method::Energy, Method::Hsic, Method::Ksd] {
            let statistic =
                |x: &Table, y: &Table| run(method, x, y, &Options::default()).unwrap().statistic;
            assert_relative(statistic(&reversed(&x), &reversed(&y)), statistic(&x, &y), 1e-4);
            if method != Method::Ksd {
                assert_relative(statistic(&y, &x), statistic(&x, &y), 1e-4);
            }
        }
    }
}

#[test]
fn layout_and_precision_change_nothing() {
    let (x, y) = pair(7);
    let by_column: Vec<f32> = (0..270).map(|at| x.cells[at % 90 * 3 + at / 90] as f32).collect();
    let backwards_with_gaps: Vec<f64> =
        x.cells.iter().rev().flat_map(|&cell| [cell, f64::INFINITY]).collect();
    let layouts = [
        Sample::column_major(&by_column, 3).unwrap(),
        Sample::strided(&backwards_with_gaps, 90, 3, [-6, -2]).unwrap(),
    ];
    for &method in Question::TwoSample.methods() {
        let plain = run(method, &x, &y, &Options::default()).unwrap();
        for layout in layouts {
            assert!(
                two_sample::test(method, layout, y.sample(), &Options::default()).unwrap() == plain,
                "{method:?}"
            );
        }
    }
}

#[test]
fn witnesses_and_surfaces_survive_saving() {
    let (x, y) = pair(3);
    for method in Method::ALL {
        let outcome = run(method, &x, &y, &Options::default()).unwrap();
        let points = Sample::row_major(&x.cells, outcome.columns.len()).unwrap();
        for witness in outcome.witness.iter().chain(&outcome.surface) {
            let reopened = Witness::from_bytes(&witness.to_bytes().unwrap()).unwrap();
            assert_eq!(reopened.evaluate(points).unwrap(), witness.evaluate(points).unwrap());
        }
    }
}

#[test]
fn the_smallest_and_dullest_series_get_an_answer() {
    for method in Method::ALL {
        for (extra, flat) in (0..8).flat_map(|extra| [(extra, false), (extra, true)]) {
            let (mut draws, rows) = (Draws::new(extra as u64), method.fewest_rows() + extra);
            let other_rows = if method.question() == Question::TwoSample { 300 } else { rows };
            let x = draws.chain(rows, 2, 0.9).map(|cell, _| if flat { 1.0 } else { cell });
            let y = draws.chain(other_rows, 2, 0.9).map(|cell, column| cell * column as f64);
            let options = Options { dependence: Dependence::Blocks(None), ..Options::default() };
            let outcome = run(method, &x, &y, &options).unwrap();
            assert!((outcome.p_floor..=1.0).contains(&outcome.p_value), "{method:?}, {rows}");
            assert!((1.0..=rows as f64).contains(&outcome.effective_rows[0]), "{method:?}, {rows}");
            assert!(
                outcome
                    .effect
                    .is_none_or(|effect| effect.auc_interval[0] <= effect.auc_interval[1])
            );
        }
    }
}
