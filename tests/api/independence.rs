//! What the default independence test finds, and what it says of columns and pairs.

use crate::common::{Draws, Table, assert_level, bound_about, level_bound, rate};
use samedist::{Change, Column, Dependence, Note, Options, Outcome, independence};

fn auto(x: &Table, y: &Table, options: &Options) -> Outcome {
    independence::auto(x.sample(), y.sample(), options).unwrap()
}

fn column(cells: impl IntoIterator<Item = f64>) -> Table {
    Table { cells: cells.into_iter().collect(), columns: 1 }
}

/// A column with a cell for each row of `x`.
fn from_rows(x: &Table, cell: impl FnMut(&[f64]) -> f64) -> Table {
    column(x.cells.chunks(x.columns).map(cell))
}

#[test]
fn height_and_weight_rise_together_in_fifteen_sorted_rows() {
    // R's `women`.
    let weights = [115, 117, 120, 123, 126, 129, 132, 135, 139, 142, 146, 150, 154, 159, 164];
    let (x, y) = (column((58..73).map(f64::from)), column(weights.map(f64::from)));
    let found = auto(&x, &y, &Options::default());
    assert!(found.at_floor() && found.rejected());
    assert_eq!((found.pairs[0].columns, found.pairs[0].change), ([0, 1], Change::Rises));
    assert!(found.columns.iter().all(|column| column.strength.unwrap() > 0.99));
    assert!(found.surface.is_some() && found.locations.len() == 10);
    assert_eq!((found.row_witness.len(), found.bandwidths.len()), (15, 2));
}

#[test]
fn with_few_rows_the_p_value_is_that_of_all_their_orders() {
    // Of the 120 orders of five rows, one rises as these do and one falls.
    let x = column([1.0, 2.0, 3.0, 4.0, 5.0]);
    let found = auto(&x, &x, &Options { resamples: 9999, ..Options::default() });
    assert!((1.0 / 120.0..2.5 / 120.0).contains(&found.p_value), "{}", found.p_value);
    assert!(found.locations.is_empty() && found.row_witness.len() == 5);
    let x = column([1.0, 2.0, 3.0]);
    assert!(auto(&x, &x, &Options::default()).notes.contains(&Note::AlphaOutOfReach));
}

#[test]
fn thirty_features_are_screened_in_one_call() {
    let mut draws = Draws::new(1);
    let mut x = draws.normals(3000, 30);
    let y = from_rows(&x, |row| row[2] - 0.5 * row[5] + 0.5 * row[11] * row[11] + draws.normal());
    let found = auto(&x, &y, &Options::default());
    let named = Vec::from_iter(found.pairs.iter().map(|pair| (pair.columns, pair.change)));
    let expected =
        [([2, 30], Change::Rises), ([11, 30], Change::Related), ([5, 30], Change::Falls)];
    assert_eq!(named, expected);
    assert_eq!(found.columns.iter().filter(|column| column.change.is_some()).count(), 4);
    assert!(found.columns.iter().all(|column| column.p_value.unwrap() >= found.p_value));
    // Features that do not matter are at their centre, and the surface ignores them.
    assert!(
        found.locations.iter().all(|location| location.point[0] == found.locations[0].point[0])
    );

    // A perfect copy must not hide the others.
    x.cells.chunks_mut(30).zip(&y.cells).for_each(|(row, &y)| row[0] = y);
    let named = auto(&x, &y, &Options::default()).pairs;
    assert_eq!(Vec::from_iter(named.iter().map(|pair| pair.columns[0])), [0, 2, 11, 5]);
}

#[test]
fn the_strength_and_the_form_are_those_of_the_relation() {
    type Relation = fn(f64, f64) -> f64;
    let cases: [(Relation, [f64; 2], Change); 6] = [
        (|x, noise| 0.6 * x + 0.8 * noise, [0.55, 0.65], Change::Rises),
        (|x, noise| -0.3 * x + 0.954 * noise, [0.24, 0.36], Change::Falls),
        (|x, _| (-3.0 * x).exp(), [0.99, 1.0], Change::Falls),
        (|x, _| (x - 0.5).powi(2), [0.97, 1.0], Change::Related),
        (|x, _| (20.0 * x).sin(), [0.95, 1.0], Change::Related),
        (|x, noise| (0.5 * x).exp() * noise, [0.2, 0.6], Change::Spread),
    ];
    let mut draws = Draws::new(2);
    for (relation, [least, most], change) in cases {
        let x = draws.normals(1000, 1);
        let y = from_rows(&x, |row| relation(row[0], draws.normal()));
        let found = auto(&x, &y, &Options::default()).columns[0];
        assert!((least..=most).contains(&found.strength.unwrap()), "{found:?}");
        assert_eq!(found.change, Some(change), "{found:?}");
    }
    let found = auto(&draws.normals(1000, 20), &draws.normals(1000, 1), &Options::default());
    let strengths = found.columns[..20].iter().map(|column| column.strength.unwrap());
    assert!(strengths.sum::<f64>() / 20.0 < 0.08);
}

#[test]
fn one_pair_is_found_among_thousands_and_an_interaction_names_its_columns() {
    let mut draws = Draws::new(3);
    let (x, mut y) = (draws.normals(1500, 70), draws.normals(1500, 150));
    y.cells.chunks_mut(150).zip(x.cells.chunks(70)).for_each(|(y, x)| y[141] -= 0.25 * x[66]);
    let pairs = auto(&x, &y, &Options::default()).pairs;
    assert_eq!((pairs.len(), pairs[0].columns, pairs[0].change), (1, [66, 211], Change::Falls));

    // Neither sign alone tells anything of their product.
    let x = draws.normals(200, 8);
    let y = from_rows(&x, |row| (row[1] * row[6]).signum());
    let found = auto(&x, &y, &Options::default());
    let named = (0..9).filter(|&column| found.columns[column].change.is_some());
    assert_eq!((Vec::from_iter(named), found.pairs.len()), (vec![1, 6, 8], 0));
}

#[test]
fn gaps_that_follow_the_other_variable_give_no_false_form() {
    let mut draws = Draws::new(4);
    let y = draws.normals(600, 1);
    let x = from_rows(&y, |row| if row[0] > 0.5 { f64::NAN } else { draws.normal().exp() });
    for (x, y) in [(&x, &y), (&y, &x)] {
        assert_eq!(auto(x, y, &Options::default()).pairs[0].change, Change::Related);
    }
}

#[test]
fn a_column_of_many_rare_labels_hides_nothing_and_is_found_by_its_levels_together() {
    let levels = ["a"; 120];
    let columns =
        [Column::categorical("label", &levels), Column::numeric("x"), Column::numeric("y")];
    let draw = |draws: &mut Draws| {
        draws.table(300, 2, |draws, column| {
            [(120.0 * draws.uniform().powi(3)).floor(), draws.normal()][column]
        })
    };
    for dependent in [0, 1] {
        let named = rate(20, |draws, options| {
            let (x, effects) = (draw(draws), draws.normals(120, 1).cells);
            let signal = |row: &[f64]| [effects[row[0] as usize], 0.3 * row[1]][dependent];
            let y = from_rows(&x, |row| signal(row) + draws.normal());
            auto(&x, &y, &Options { columns: &columns, ..options }).columns[dependent]
                .change
                .is_some()
        });
        assert!(named >= 0.8, "{dependent}: {named}");
    }
}

#[test]
fn independent_columns_are_seldom_named_beside_dependent_ones() {
    let named = rate(300, |draws, options| {
        let x = draws.table(60, 4, |draws, column| match column {
            1 => draws.normal() / draws.normal(),
            2 if draws.uniform() < 0.3 => f64::NAN,
            3 => f64::from(draws.uniform() < 0.1),
            _ => draws.normal(),
        });
        let y = from_rows(&x, |row| row[0] + 0.5 * draws.normal());
        let found = auto(&x, &y, &options);
        assert_eq!(found.columns[0].change, Some(Change::Rises));
        found.columns[1..4].iter().any(|column| column.change.is_some())
    });
    assert!(named <= level_bound(300), "{named}");
}

fn walk(draws: &mut Draws, rows: usize) -> Table {
    let mut place = 0.0;
    draws.table(rows, 1, |draws, _| {
        place += draws.normal();
        place
    })
}

#[test]
fn walks_and_trends_are_dependent_only_if_they_step_together() {
    let trend =
        |draws: &mut Draws| column((0..200).map(|row| 0.05 * f64::from(row) + draws.normal()));
    assert_level("walks", 400, |draws, options| {
        auto(&walk(draws, 200), &walk(draws, 200), &options).rejected()
    });
    assert_level("trends", 400, |draws, options| {
        auto(&trend(draws), &trend(draws), &options).rejected()
    });
    let power = rate(20, |draws, options| {
        let (x, mut y) = (walk(draws, 200), walk(draws, 200));
        y.cells.iter_mut().zip(&x.cells).for_each(|(y, x)| *y += 0.6 * x);
        auto(&x, &y, &options).rejected()
    });
    assert!(power > 2.0 * bound_about(0.05, 20), "{power}");
}

#[test]
fn any_few_rows_get_an_answer_however_they_are_read() {
    for (rows, columns) in (2..14).flat_map(|rows| [(rows, 1), (rows, 5)]) {
        let mut draws = Draws::new(rows as u64);
        let (x, y) = (draws.chain(rows, columns, 0.9), draws.chain(rows, 2, 0.9));
        for dependence in [Dependence::Auto, Dependence::Blocks(None)] {
            let options = Options { dependence, resamples: 99, ..Options::default() };
            assert_eq!(auto(&x, &y, &options).row_witness.len(), rows);
            let flat = auto(&x.map(|_, _| 1.0), &y, &options);
            assert_eq!((flat.p_value, flat.columns[0].p_value, flat.pairs.len()), (1.0, None, 0));
        }
    }
}

#[test]
fn sorting_by_a_column_hides_no_curve_and_a_clock_explains_no_series() {
    let mut draws = Draws::new(11);
    let mut sorted = Vec::from_iter((0..60).map(|_| draws.normal().exp()));
    sorted.sort_by(f64::total_cmp);
    let clock = || column((0..60).map(|tick| f64::from(tick) / 15.0));
    for (x, turn) in [(column(sorted), 1.0), (clock(), 2.0)] {
        let y = from_rows(&x, |row| (row[0] - turn).abs().min(2.0) + 0.2 * draws.normal());
        for found in [auto(&x, &y, &Options::default()), auto(&y, &x, &Options::default())] {
            assert!(found.rejected() && found.notes.contains(&Note::TakenAsSorted), "{found}");
        }
    }
    let found = auto(&clock(), &walk(&mut draws, 60), &Options::default());
    assert!(found.notes.contains(&Note::TakenAsSeries), "{found}");
}

#[test]
fn the_report_names_strong_columns_that_a_series_cannot_confirm() {
    let mut draws = Draws::new(12);
    let mut trend = || column((0..200).map(|row| f64::from(row) + 10.0 * draws.normal()));
    let found = auto(&trend(), &trend(), &Options { alpha: 0.001, ..Options::default() });
    let (text, strength) = (found.to_string(), found.columns[0].strength.unwrap());
    assert!(!found.rejected() && strength > 0.9, "{text}");
    assert!(
        text.contains("strongly related") && text.contains(&format!("({strength:.2})")),
        "{text}"
    );
    assert!(text.contains("cannot confirm") && text.contains("not run on these rows"), "{text}");
}

#[test]
fn a_lone_column_is_the_response_on_either_side() {
    let mut draws = Draws::new(13);
    let features = draws.normals(2000, 2);
    let target =
        from_rows(&features, |row| row[0] * row[0] + (0.7 * row[1]).exp() * draws.normal());
    let last = auto(&features, &target, &Options::default());
    let first = auto(&target, &features, &Options::default());
    for reports in [&last.columns[..2], &first.columns[1..]] {
        let forms = [reports[0].change, reports[1].change];
        assert_eq!(forms, [Some(Change::Related), Some(Change::Spread)]);
    }
}
