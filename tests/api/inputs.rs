//! The input contract, for every method that each case concerns.

use crate::common::{Draws, Table, assert_level, level_bound, rate, run};
use samedist::goodness_of_fit::{self, Gaussian, Mixture, Model};
use samedist::{Column, Dependence, ErrorKind, Locations, Method, Network, Note, Options, Outcome};
use samedist::{Question, Reading, Sample, Scale, two_sample};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn column(cells: impl IntoIterator<Item = f64>) -> Table {
    Table { cells: cells.into_iter().collect(), columns: 1 }
}

fn each_two_sample(x: &Table, y: &Table, options: &Options, check: impl Fn(&Outcome) -> bool) {
    for &method in Question::TwoSample.methods() {
        let outcome = run(method, x, y, options).unwrap();
        assert!(check(&outcome), "{method:?}: p = {}", outcome.p_value);
        assert!(outcome.row_witness.iter().all(|value| value.is_finite()), "{method:?}");
    }
}

fn without_a_model() -> impl Iterator<Item = Method> {
    Method::ALL.into_iter().filter(|method| method.question() != Question::GoodnessOfFit)
}

/// A pair that every method rejects: Y is shifted from X and depends on it, and X is off N(0, 1).
fn plain_case(rows: usize) -> (Table, Table) {
    let mut draws = Draws::new(3);
    let x = draws.normals(rows, 2).map(|cell, _| cell + 1.0);
    let cells = x.cells.iter().map(|x| x + 1.5 + 0.3 * draws.normal()).collect();
    (x, Table { cells, columns: 2 })
}

#[test]
fn p_is_never_zero_and_says_when_it_is_at_its_floor() {
    let (x, y) = (column((0..10).map(f64::from)), column((100..110).map(f64::from)));
    let options = Options { resamples: 99, ..Options::default() };
    each_two_sample(&x, &y, &options, |outcome| {
        outcome.p_value >= 0.01
            && outcome.rejected()
            && outcome.at_floor() == (outcome.p_value == 0.01)
    });
}

#[test]
fn identical_rows_give_one_and_different_constants_reject() {
    for rows in [30, 5000] {
        let threes = column(vec![3.0; rows]);
        for method in
            without_a_model().filter(|method| rows < 100 || method.most_rows() > 1_000_000)
        {
            assert_eq!(
                run(method, &threes, &threes, &Options::default()).unwrap().p_value,
                1.0,
                "{method:?}"
            );
        }
    }
    each_two_sample(&column([3.0; 30]), &column([4.0; 30]), &Options::default(), Outcome::rejected);
}

#[test]
fn a_constant_column_is_ignored_and_named() {
    let (x, y) = plain_case(60);
    let widened = |table: &Table| Table {
        cells: table.cells.chunks(2).flat_map(|row| [row[0], 7.0, row[1]]).collect(),
        columns: 3,
    };
    for method in without_a_model() {
        let outcome = run(method, &widened(&x), &widened(&y), &Options::default()).unwrap();
        assert_eq!(outcome.columns[1].reading, Reading::Constant);
        assert_eq!(outcome.statistic, run(method, &x, &y, &Options::default()).unwrap().statistic);
    }
}

#[test]
fn a_shift_in_a_small_column_is_found_beside_a_huge_one() {
    let mut draws = Draws::new(1);
    let [x, y] = [0.0, 1.2]
        .map(|shift| draws.normals(200, 2).map(|cell, column| [cell + shift, 1e6 * cell][column]));
    each_two_sample(&x, &y, &Options::default(), Outcome::rejected);
}

#[test]
fn extreme_sizes_and_one_wild_row_hide_nothing() {
    let (x, y) = plain_case(150);
    for method in without_a_model() {
        for (factor, scale) in
            [1e300, 1e-300].into_iter().flat_map(|f| [(f, Scale::Pooled), (f, Scale::None)])
        {
            let [x, y] = [&x, &y].map(|table| table.map(|cell, _| cell * factor));
            let outcome = run(method, &x, &y, &Options { scale, ..Options::default() }).unwrap();
            assert!(
                outcome.rejected() && outcome.statistic.is_finite(),
                "{method:?} at {factor:e}"
            );
        }
        // Wherever the split puts the wild row.
        for (seed, wild) in [(0, 1e12), (1, 1e12), (2, -1e12), (3, f64::MAX), (4, f64::MIN)] {
            let mut x = x.clone();
            x.cells[..2].fill(wild);
            assert!(
                run(method, &x, &y, &Options { seed, ..Options::default() }).unwrap().rejected(),
                "{method:?}"
            );
        }
    }
}

#[test]
fn a_wild_row_hides_no_misfit() {
    let (mut x, _) = plain_case(400);
    x.cells[0] = 1e12;
    for (&method, seed) in
        Question::GoodnessOfFit.methods().iter().flat_map(|m| (0..4).map(move |seed| (m, seed)))
    {
        assert!(
            run(method, &x, &x, &Options { seed, ..Options::default() }).unwrap().rejected(),
            "{method:?}"
        );
    }
}

#[test]
fn bad_shapes_get_errors_with_the_numbers() {
    let (good, message) = (Draws::new(1).normals(30, 2), |found: samedist::Result<Outcome>| {
        found.unwrap_err().to_string()
    });
    for method in Method::ALL {
        for rows in [0, 1] {
            let found =
                message(run(method, &Draws::new(1).normals(rows, 2), &good, &Options::default()));
            assert!(
                found.ends_with(&format!("{} rows, and there are {rows}", method.fewest_rows())),
                "{found}"
            );
        }
    }
    let (none, options) = (Sample::strided::<f64>(&[], 30, 0, [0, 1]).unwrap(), Options::default());
    assert_eq!(
        message(two_sample::auto(none, none, &options)),
        "x: there are 30 rows and 0 columns"
    );
    assert_eq!(
        message(run(Method::Me, &good, &column([0.0; 9]), &options)),
        "x has 2 columns and y has 1"
    );
    assert!(
        message(run(Method::Hsic, &good, &column([0.0; 9]), &options))
            .starts_with("x has 30 rows and y has 9")
    );
    let scores = Model::Scores(Sample::from_column(&[0.0; 9]));
    let found = message(goodness_of_fit::ksd(good.sample(), scores, &options));
    assert_eq!(found, "scores: there are 9 rows and 1 columns, but the sample has 30 and 2");
    let found = Gaussian::new(&[0.0; 2], &[1.0, 2.0, 2.0, 1.0]).unwrap_err().to_string();
    assert_eq!(found, "covariance: the 2 by 2 matrix is not positive definite");
    assert!(
        Sample::strided(&[0.0; 5], 2, 3, [3, 1]).is_err()
            && Sample::row_major(&[0.0; 5], 2).is_err()
    );
}

#[test]
fn too_few_rows_to_reach_alpha_is_said() {
    let (x, y) = (column([0.0, 1.0]), column([9.0, 8.0]));
    for method in [Method::Auto, Method::Logit, Method::Accuracy, Method::Mmd, Method::Energy] {
        let outcome = run(method, &x, &y, &Options::default()).unwrap();
        assert!(
            outcome.notes.contains(&Note::AlphaOutOfReach)
                && !outcome.rejected()
                && outcome.p_floor > 0.3
        );
    }
}

#[test]
fn too_few_clusters_or_blocks_say_how_many_are_needed() {
    let (x, y) = plain_case(240);
    for method in Method::ALL {
        let samples = if method.question() == Question::TwoSample { 2 } else { 1 };
        // Samples that share their labels are pairs.
        let attempt = |count: u64, step: u64| {
            let ids =
                Vec::from_iter((0..240 * samples).map(|row| row % 240 % count + row / 240 * step));
            run(
                method,
                &x,
                &y,
                &Options { dependence: Dependence::Clusters(&ids), ..Options::default() },
            )
        };
        for (few, step) in [(1, 240), (3, 240), (3, 0)] {
            let message = attempt(few, step).unwrap_err().to_string();
            let needed =
                message.split(' ').filter_map(|word| word.parse().ok()).next_back().unwrap();
            assert!(attempt(needed, step).unwrap().p_floor <= 0.05, "{method:?}: {message}");
        }
        let error = run(
            method,
            &x,
            &y,
            &Options { dependence: Dependence::Blocks(Some(1000)), ..Options::default() },
        )
        .unwrap_err();
        assert_eq!(
            (error.kind(), error.argument()),
            (ErrorKind::TooFewRows, Some("block_length")),
            "{method:?}"
        );
    }
}

#[test]
fn missing_cells_are_counted_and_their_rate_is_compared() {
    let mut draws = Draws::new(5);
    let x = draws.normals(400, 1);
    let y = column((0..400).map(|row| if row % 10 < 3 { f64::NAN } else { draws.normal() }));
    each_two_sample(&x, &y, &Options::default(), |outcome| {
        outcome.rejected() && outcome.columns[0].missing == 120
    });
    let copy = y.map(|cell, _| if cell.is_nan() { cell } else { 1.0 });
    for &method in Question::Independence.methods() {
        assert!(run(method, &y, &copy, &Options::default()).unwrap().rejected());
    }
}

#[test]
fn one_missing_cell_is_no_evidence() {
    let zeros = column([0.0; 500]);
    let mut small = column([0.0; 10]);
    small.cells[3] = f64::NAN;
    each_two_sample(&small, &zeros, &Options::default(), |outcome| outcome.p_value == 1.0);
}

#[test]
fn bad_cells_are_named() {
    let (good, _) = plain_case(200);
    for (method, bad) in Method::ALL
        .into_iter()
        .flat_map(|m| [f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(|bad| (m, bad)))
    {
        let (mut table, modelled) = (good.clone(), method.question() == Question::GoodnessOfFit);
        table.cells[2 * 137 + 1] = bad;
        if modelled {
            let error = run(method, &table, &good, &Options::default()).unwrap_err();
            assert!(error.to_string().starts_with("sample, row 137, column 1: "));
            let error = goodness_of_fit::test(
                method,
                good.sample(),
                Model::Scores(table.sample()),
                &Options::default(),
            );
            assert!(
                error
                    .unwrap_err()
                    .counted_from(1)
                    .to_string()
                    .starts_with("scores, row 138, column 2: ")
            );
        } else if bad.is_infinite() {
            let error = run(method, &good, &table, &Options::default()).unwrap_err();
            assert_eq!(error.to_string(), "y, row 137, column 1: the value is infinite");
        }
    }
}

#[test]
fn a_new_category_is_evidence_and_an_identifier_is_left_out() {
    let ids: Vec<String> = (0..400).map(|id| format!("id{id}")).collect();
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    let columns = [Column::categorical("kind", &["a", "b", "c"]), Column::categorical("id", &ids)];
    let table = |first: u32, kinds: u32| Table {
        cells: (first..first + 200).flat_map(|id| [id % kinds, id]).map(f64::from).collect(),
        columns: 2,
    };
    let options = Options { columns: &columns, ..Options::default() };
    each_two_sample(&table(0, 2), &table(200, 3), &options, |outcome| {
        outcome.rejected()
            && outcome
                .columns
                .iter()
                .map(|c| c.reading)
                .eq([Reading::Categorical { levels: 3 }, Reading::Identifier])
    });
    each_two_sample(&table(0, 2), &table(200, 2), &options, |outcome| !outcome.rejected());
    let error = run(Method::Auto, &table(0, 2), &table(200, 4), &options).unwrap_err();
    assert_eq!((error.argument(), error.row(), error.column()), (Some("y"), Some(3), Some(0)));
}

#[test]
fn a_row_far_from_every_component_has_a_finite_score() {
    let mixture = Mixture::new(&[1.0, 3.0], &[0.0, 5.0], &[1.0, 4.0]).unwrap();
    let scores = Model::Mixture(&mixture).scores(Sample::from_column(&[1e5, -1e200])).unwrap();
    assert!(scores[0] == (5.0 - 1e5) / 4.0 && scores[1].is_finite());
}

#[test]
fn no_count_overflows_in_many_independent_rows() {
    for method in [Method::Nfsic, Method::Fsic] {
        let rejections = rate(20, |draws, options| {
            let (x, y) = (
                draws.normals(200_000, 1),
                draws.normals(200_000, 1).map(|cell, _| 50.0 + 3.0 * cell),
            );
            run(method, &x, &y, &Options { locations: Locations::Random(Some(3)), ..options })
                .unwrap()
                .rejected()
        });
        assert!(rejections <= level_bound(20), "{method:?}: {rejections}");
    }
}

#[test]
fn a_million_rows_fit_the_default_memory_limit_on_many_cores() {
    let options = Options { threads: 256, ..Options::default() };
    for method in Method::ALL.into_iter().filter(|method| method.most_rows() > 2_000_000) {
        let needed = samedist::memory_bound(method, 2_000_000, 16, &options);
        assert!(needed <= options.memory_limit, "{method:?}: {needed}");
    }
}

#[test]
fn a_million_rows_run_or_are_refused_at_once() {
    let mut draws = Draws::new(1);
    let (x, y) = (
        draws.normals(1_000_000, 4),
        draws.normals(1_000_000, 4).map(|cell, c| cell + 0.01 * f64::from(c == 2)),
    );
    let untouched = |_| panic!("work began");
    for method in Method::ALL {
        let options =
            Options { progress: Some(&untouched), memory_limit: 1 << 20, ..Options::default() };
        let error = run(method, &x, &y, &options).unwrap_err();
        let advice = if method.most_rows() < 1_000_000 { "; use " } else { "memory_limit: " };
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(advice), "{error}");
    }
    for method in [Method::Ume, Method::Me, Method::Fssd, Method::Lks, Method::Nfsic] {
        assert!(run(method, &x, &y, &Options::default()).unwrap().row_witness.len() >= 1_000_000);
    }
    let outcome = run(Method::Auto, &x, &y, &Options { threads: 2, ..Options::default() }).unwrap();
    let effect = outcome.effect.unwrap();
    assert!(outcome.rejected() && effect.auc_interval[1] < 0.51 && effect.total_variation < 0.01);
    assert!(outcome.columns[2].change.is_some());
}

#[test]
fn rows_keep_the_callers_numbers() {
    let mut draws = Draws::new(2);
    let (x, y) = (draws.normals(40, 1), draws.normals(70, 1).map(|cell, _| cell + 2.0));
    let pooled = column([x.cells.clone(), y.cells.clone()].concat());
    each_two_sample(&x, &y, &Options::default(), |outcome| {
        let again = outcome.witness.as_ref().unwrap().evaluate(pooled.sample()).unwrap();
        let size = again.iter().fold(0.0, |most, value| value.abs().max(most));
        let tested = |rows: std::ops::Range<usize>| {
            outcome.row_tested[rows].iter().filter(|&&tested| tested).count()
        };
        let [of_x, of_y] = outcome.telling_rows(1);
        again.iter().zip(&outcome.row_witness).all(|(a, b)| (a - b).abs() < 1e-4 * size)
            && [[20, 35], [40, 70]].contains(&[tested(0..40), tested(40..110)])
            && x.cells[of_x[0]] < 0.5
            && y.cells[of_y[0]] > 1.5
    });
}

#[test]
fn training_that_diverges_is_an_error() {
    let (x, y) = plain_case(100);
    for (method, refit) in
        [(Method::Logit, false), (Method::Logit, true), (Method::Accuracy, false)]
    {
        let options = Options {
            refit,
            network: Network { learning_rate: 1e20, ..Network::default() },
            ..Options::default()
        };
        assert_eq!(run(method, &x, &y, &options).unwrap_err().kind(), ErrorKind::Numerical);
    }
}

#[test]
fn options_out_of_range_or_out_of_place_are_named() {
    let ((x, y), base) = (plain_case(50), Options::default());
    let cases = [
        ("alpha", Options { alpha: f64::NAN, ..base }),
        ("resamples", Options { resamples: 0, ..base }),
        ("resamples", Options { resamples: usize::MAX / 2, ..base }),
        ("threads", Options { threads: 0, ..base }),
        ("bandwidth", Options { bandwidth: samedist::Bandwidth::Given(-1.0), ..base }),
        ("refit", Options { refit: true, ..base }),
        ("locations", Options { locations: Locations::Random(None), ..base }),
        ("clusters", Options { dependence: Dependence::Clusters(&[1, 2]), ..base }),
    ];
    for (name, options) in cases {
        assert_eq!(run(Method::Mmd, &x, &y, &options).unwrap_err().argument(), Some(name));
    }
}

#[test]
fn every_report_of_progress_can_cancel() {
    let (x, y) = plain_case(1200);
    for (method, threads) in Method::ALL.into_iter().flat_map(|method| [(method, 1), (method, 3)]) {
        for allowed in [0, 1, 4, 9, 30, 100, 400] {
            let (calls, caller) = (AtomicUsize::new(0), std::thread::current().id());
            let progress = |_| {
                assert_eq!(std::thread::current().id(), caller);
                if calls.fetch_add(1, Relaxed) < allowed {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let found = run(
                method,
                &x,
                &y,
                &Options { threads, progress: Some(&progress), ..Options::default() },
            );
            assert_eq!(
                found.err().map(|error| error.kind()),
                (calls.load(Relaxed) > allowed).then_some(ErrorKind::Cancelled),
                "{method:?}"
            );
        }
    }
}

#[test]
fn a_trend_depends_on_time_and_a_wandering_series_need_not() {
    let time = Table { cells: (0..300).map(f64::from).collect(), columns: 1 };
    let mut draws = Draws::new(0);
    let trend = column((0..300).map(|step| (f64::from(step) / 50.0).sin() + draws.normal()));
    let outcome = run(Method::Hsic, &time, &trend, &Options::default()).unwrap();
    assert!(outcome.rejected() && outcome.notes.contains(&Note::TakenAsSorted));
    assert_level("wandering", 400, |draws, options| {
        run(Method::Hsic, &time, &draws.chain(300, 1, 0.9), &options).unwrap().rejected()
    });
}
