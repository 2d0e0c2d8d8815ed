//! Chains, sensors, copies and rounded readings, with default options. A refusal fails a test.
//!
//! These are the quick checks. `examples/real_rows.rs` takes every method through every kind.

use crate::common::{Draws, Table, assert_level, bound_about, rate, run};
use crate::rows::{COMMON, Kind};
use samedist::goodness_of_fit::{self, Model};
use samedist::{Dependence, Method, Network, Note, Null, Observation, Options, Outcome, Question};

fn rejects(
    method: Method,
    kind: &Kind,
    changed: bool,
    draws: &mut Draws,
    options: Options,
) -> bool {
    let [x, y] = kind.tables(method, draws, changed);
    let epochs =
        if matches!(method, Method::Logit | Method::Accuracy) { 3 } else { options.network.epochs };
    let network = Network { epochs, ..options.network };
    run(method, &x, &y, &Options { network, ..options }).unwrap().rejected()
}

fn auto(x: &Table, y: &Table, options: &Options) -> Outcome {
    run(Method::Auto, x, y, options).unwrap()
}

fn with(dependence: Dependence) -> Options {
    Options { dependence, ..Options::default() }
}

#[test]
fn the_default_keeps_its_level_and_power_where_permutations_do_not() {
    for name in
        ["short", "slow_and_noisy", "subjects", "resampled", "shuffled_repeats", "fewer_decimals"]
    {
        let kind = Kind::named(name);
        assert_level(name, 500, |draws, options| {
            rejects(Method::Auto, kind, false, draws, options)
        });
        let power = rate(100, |draws, options| rejects(Method::Auto, kind, true, draws, options));
        assert!(power >= 0.35, "{name}: {power}");
    }
    // The same check fails when the rows are declared independent.
    let careless = rate(50, |draws, options| {
        let options = Options { dependence: Dependence::Independent, ..options };
        rejects(Method::Auto, Kind::named("subjects"), false, draws, options)
    });
    assert!(careless > 0.5, "{careless}");
}

#[test]
fn uneven_times_do_not_explain_a_slow_series_away() {
    let kind = Kind::named("slow_beside_times");
    assert_level(kind.name, 500, |draws, options| {
        rejects(Method::Auto, kind, false, draws, options)
    });
    let power = rate(100, |draws, options| rejects(Method::Auto, kind, true, draws, options));
    assert!(power > bound_about(0.05, 100), "{power}");
}

#[test]
fn every_method_keeps_its_level_over_a_mix_of_kinds() {
    let names = [
        "antithetic",
        "faint_memory",
        "far_apart",
        "subjects",
        "daily_cycle",
        "volatility",
        "resampled",
        "shuffled_repeats",
        "batches",
        "weekly_pattern",
        "sorted_relatives",
    ];
    for method in Method::ALL {
        let kinds =
            Vec::from_iter(names.map(Kind::named).into_iter().filter(|kind| kind.concerns(method)));
        assert_level(method, 600, |draws, options| {
            rejects(method, kinds[options.seed as usize % kinds.len()], false, draws, options)
        });
    }
}

#[test]
fn every_method_finds_a_change_in_chains() {
    for method in Method::ALL.into_iter().filter(|&method| method != Method::Lks) {
        let power = rate(40, |draws, options| {
            rejects(method, Kind::named("metropolis"), true, draws, options)
        });
        assert!(power > bound_about(0.05, 40), "{method:?}: {power}");
    }
}

#[test]
fn no_common_kind_is_refused_and_chains_far_apart_differ() {
    for kind in &COMMON {
        let [x, y] = kind.tables(Method::Auto, &mut Draws::new(1), true);
        let outcome = auto(&x, &y, &Options::default());
        assert!(
            outcome.p_floor < 0.01 && (outcome.rejected() || kind.name != "far_apart"),
            "{}",
            kind.name
        );
    }
}

/// The median of X's effective rows over some draws.
fn effective_rows(name: &str) -> f64 {
    let worth = |seed| {
        let [x, y] = Kind::named(name).tables(Method::Me, &mut Draws::new(seed), false);
        run(Method::Me, &x, &y, &Options::default()).unwrap().effective_rows[0]
    };
    let mut all = Vec::from_iter((0..21).map(worth));
    all.sort_by(f64::total_cmp);
    all[10]
}

#[test]
fn effective_rows_are_near_their_known_values() {
    // n (1 − ρ)/(1 + ρ) for a chain, a little more for short walkers, and n/2 for a bootstrap.
    let known = [
        ("independent", 200.0),
        ("chains", 105.0),
        ("interleaved", 215.0),
        ("many_walkers", 227.0),
        ("resampled", 150.0),
    ];
    for (name, expected) in known {
        let found = effective_rows(name);
        assert!((0.75..1.33).contains(&(found / expected)), "{name}: {found}");
    }
    let [x, y] = Kind::named("chain_and_exact").tables(Method::Auto, &mut Draws::new(0), false);
    assert_eq!(auto(&x, &y, &Options::default()).effective_rows[1], 10_000.0);
}

#[test]
fn a_result_says_how_the_order_was_read_and_the_caller_can_overrule_it() {
    let mut draws = Draws::new(9);
    let (x, y) = (draws.chain(900, 2, 0.7), draws.chain(900, 2, 0.7));
    for method in Method::ALL {
        let [noticed, asked, single] =
            [Dependence::Auto, Dependence::Blocks(None), Dependence::Blocks(Some(1))]
                .map(|dependence| run(method, &x, &y, &with(dependence)).unwrap());
        assert!(
            noticed.notes.contains(&Note::TakenAsSeries)
                && asked.notes.contains(&Note::Approximate)
        );
        assert_eq!(noticed.notes.contains(&Note::SafeReading), !noticed.rejected());
        assert_eq!(
            (noticed.p_value, single.block_length, single.effective_rows[0]),
            (asked.p_value, Some(1), 900.0)
        );
        let sorted = run(method, &x.sorted(), &y.sorted(), &Options::default()).unwrap();
        assert!(sorted.notes.contains(&Note::TakenAsSorted) && sorted.effective_rows[0] == 900.0);
    }
}

#[test]
fn options_that_need_independent_rows_give_way_and_say_so() {
    let mut draws = Draws::new(2);
    let (x, y) = (draws.chain(400, 2, 0.8), draws.chain(400, 2, 0.8));
    for method in [Method::Logit, Method::Me, Method::Fssd, Method::Lks, Method::Nfsic] {
        let limit =
            run(method, &x, &y, &Options { null: Null::Asymptotic, ..Options::default() }).unwrap();
        assert_eq!(limit, run(method, &x, &y, &Options::default()).unwrap(), "{method:?}");
    }
    let refit = run(Method::Logit, &x, &y, &Options { refit: true, ..Options::default() }).unwrap();
    assert!(refit.notes.contains(&Note::NotRefitted));
}

#[test]
fn a_table_sorted_by_two_columns_keeps_its_permutations() {
    let mut draws = Draws::new(4);
    let [x, y] = [0; 2].map(|_| {
        let table = draws
            .normals(300, 2)
            .map(|cell, column| if column == 0 { (4.0 * cell).round() } else { cell });
        let mut rows = Vec::from_iter(table.cells.chunks(2));
        rows.sort_by(|a, b| a.partial_cmp(b).unwrap());
        Table { cells: rows.concat(), columns: 2 }
    });
    assert_eq!(auto(&x, &y, &Options::default()).notes, [Note::TakenAsSorted]);
}

/// The rows of a slow series, dealt to X and Y by `in_y`.
fn dealt(draws: &mut Draws, in_y: &[bool], shift: f64) -> [Table; 2] {
    let series = draws.chain(in_y.len(), 1, 0.99);
    [false, true].map(|side| {
        let own = series.cells.iter().zip(in_y).filter(|row| *row.1 == side);
        Table { cells: own.map(|row| row.0 + shift * f64::from(side)).collect(), columns: 1 }
    })
}

#[test]
fn scattered_labels_give_the_answer_of_plain_permutations() {
    let mut draws = Draws::new(6);
    let interleaving = &Vec::from_iter((0..800).map(|_| draws.uniform() < 0.3));
    let [x, y] = dealt(&mut draws, interleaving, 0.0);
    assert_eq!(
        auto(&x, &y, &Options { interleaving, ..Options::default() }),
        auto(&x, &y, &with(Dependence::Independent))
    );
    let error =
        run(Method::Auto, &y, &x, &Options { interleaving, ..Options::default() }).unwrap_err();
    assert_eq!(error.argument(), Some("interleaving"));
}

#[test]
fn labels_in_runs_keep_the_level_and_cancel_a_shared_drift() {
    let trial = |draws: &mut Draws, options: Options, shift: f64, told: bool| {
        let in_y =
            Vec::from_iter(draws.chain(1000, 1, 0.7).cells.into_iter().map(|cell| cell > 0.0));
        let [x, y] = dealt(draws, &in_y, shift);
        let interleaving = if told { &in_y[..] } else { &[] };
        run(Method::Energy, &x, &y, &Options { interleaving, ..options }).unwrap().rejected()
    };
    assert_level("runs", 1000, |draws, options| trial(draws, options, 0.0, true));
    let [told, untold] =
        [true, false].map(|told| rate(100, |draws, options| trial(draws, options, 0.5, told)));
    assert!(told > 3.0 * untold.max(0.1), "{told}, {untold}");
}

#[test]
fn clusters_beside_single_rows_keep_the_level() {
    assert_level("unlike clusters", 1000, |draws, options| {
        let ((x, mut ids), y) = (draws.clustered(), draws.normals(400, 1));
        ids.extend(0..400);
        let options = Options { dependence: Dependence::Clusters(&ids), ..options };
        run(Method::Energy, &x, &y, &options).unwrap().rejected()
    });
}

#[test]
fn the_interval_of_the_auc_covers_a_half_in_chains() {
    assert_level("misses", 500, |draws, options| {
        let (x, y) = (draws.chain(600, 1, 0.9), draws.chain(600, 1, 0.9));
        let scored = samedist::two_sample::logit_scores(x.sample(), y.sample(), &options).unwrap();
        let [low, high] = scored.effect.unwrap().auc_interval;
        low > 0.5 || high < 0.5
    });
}

fn kinds(outcome: &Outcome) -> Vec<(&'static str, Option<usize>)> {
    outcome.observations.iter().map(|seen| (seen.kind(), seen.column())).collect()
}

#[test]
fn copies_are_mentioned_and_natural_ties_are_evidence() {
    let mut draws = Draws::new(7);
    for method in [Method::Auto, Method::Ksd, Method::Hsic] {
        let [x, y] = Kind::named("resampled").tables(method, &mut draws, false);
        let outcome = run(method, &x, &y, &Options::default()).unwrap();
        let samples = if method.question() == Question::TwoSample { 2 } else { 1 };
        assert_eq!(kinds(&outcome), [("repeats", None)].repeat(samples));
    }
    let x = draws.normals(400, 2);
    let mut point_mass = draws.normals(400, 2);
    point_mass.cells.chunks_mut(2).step_by(8).for_each(|row| row.fill(0.3));
    let coarse = draws.normals(400, 2).map(|cell, _| cell.round());
    for y in [point_mass, coarse] {
        let outcome = auto(&x, &y, &Options::default());
        assert!(
            outcome.rejected() && outcome.observations.is_empty(),
            "{:?}",
            outcome.observations
        );
    }
}

#[test]
fn missing_cells_that_lie_together_are_still_a_difference() {
    let mut draws = Draws::new(3);
    let (x, mut y) = (draws.normals(100, 1), draws.normals(100, 1));
    y.cells[20..50].fill(f64::NAN);
    assert_eq!(
        auto(&x, &y, &Options::default()).columns[0].change,
        Some(samedist::Change::MoreMissing)
    );
}

#[test]
fn storage_is_no_difference() {
    type Store = fn(f64) -> f64;
    // Sevenths tie within each sample, and between them only once they are stored alike.
    let sevenths = Draws::new(8).normals(3000, 1).map(|cell, _| 20.0 + (7.0 * cell).round() / 7.0);
    let stores: [(Store, &str); 3] = [
        (|cell| f64::from(cell as f32), "as 32-bit floats."),
        (|cell| format!("{cell:.3}").parse().unwrap(), "to 3 decimals."),
        (|cell| format!("{:.5e}", cell - 20.0).parse().unwrap(), "to 6 significant digits."),
    ];
    for (store, ending) in stores {
        let x = sevenths.map(|cell, _| if ending.contains("digits") { cell - 20.0 } else { cell });
        let outcome = auto(&x, &sevenths.map(|cell, _| store(cell)), &Options::default());
        assert_eq!(
            (outcome.p_value, kinds(&outcome)),
            (1.0, vec![("precision", Some(0))]),
            "{ending}"
        );
        assert!(
            outcome.observations[0].to_string().ends_with(ending),
            "{}",
            outcome.observations[0]
        );
    }
    for constant in [0.1, std::f64::consts::PI] {
        let x = Table { cells: vec![constant; 50], columns: 1 };
        assert_eq!(
            auto(&x, &x.map(|cell, _| f64::from(cell as f32)), &Options::default()).p_value,
            1.0
        );
    }
}

fn fitted(method: Method, x: &Table, options: Options) -> Outcome {
    let options = Options { resamples: 39, ..options };
    goodness_of_fit::test(method, x.sample(), Model::FittedMixture(1), &options).unwrap()
}

#[test]
fn a_fitted_mixture_allows_for_rounding_and_for_chains() {
    let inches = |cell: f64, _| (67.0 + 2.5 * cell).round();
    assert_level("inches", 400, |draws, options| {
        fitted(Method::Fssd, &draws.normals(1000, 1).map(inches), options).rejected()
    });
    assert_level("chain", 400, |draws, options| {
        fitted(Method::Fssd, &draws.chain(600, 1, 0.8), options).rejected()
    });
    let skewed =
        Draws::new(1).normals(1000, 1).map(|cell, column| inches(cell + 0.2 * cell * cell, column));
    let outcome = fitted(Method::Fssd, &skewed, Options::default());
    let said = Vec::from_iter(outcome.observations.iter().map(Observation::to_string));
    assert!(outcome.rejected() && said[0].contains("steps of 1,"), "{said:?}");
}
