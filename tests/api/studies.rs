//! Many groups, pairs, given columns and weights.

use crate::common::{Draws, Table, assert_level, assert_relative, bound_about, rate};
use crate::designs::{Design, Study, groups, rounded};
use samedist::{Bandwidth, Change, Dependence, ErrorKind, Given, Method, Note, Options, Outcome};
use samedist::{Question, Sample, Scale, goodness_of_fit, two_sample};

const METHODS: [Method; 3] = [Method::Auto, Method::Mmd, Method::Energy];

fn column(cells: &[f64]) -> Table {
    Table { cells: cells.to_vec(), columns: 1 }
}

fn independent() -> Options<'static> {
    Options { dependence: Dependence::Independent, scale: Scale::None, ..Options::default() }
}

fn kinds(outcome: &Outcome) -> Vec<&'static str> {
    outcome.observations.iter().map(|seen| seen.kind()).collect()
}

/// Student's sleep data.
fn sleep() -> Study {
    let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    Study::of([column(&first), column(&second)])
}

#[test]
fn the_energy_of_many_groups_is_that_of_r() {
    // From `eqdist.e` of the package energy 1.7.11. The larger groups are stacked.
    for (sizes, expected) in
        [(&[7, 12, 9][..], 2.58421209869), (&[150, 400, 90, 260], 115.582557976)]
    {
        let mut rows = (0..).map(|row| f64::from(row * row));
        let tables = (0..).zip(sizes).map(|(group, &size)| {
            let group = f64::from(group);
            let row = |at: f64| {
                [(0.37 * at).sin() + 0.3 * group, (0.91 * at).cos() * (1.0 + 0.2 * group)]
            };
            Table { cells: rows.by_ref().take(size).flat_map(row).collect(), columns: 2 }
        });
        let study = Study::of(tables);
        for dependence in [Dependence::Independent, Dependence::Blocks(None)] {
            let found = study.test(Method::Energy, &Options { dependence, ..independent() });
            assert_relative(found.unwrap().statistic, expected, 1e-4);
        }
    }
}

#[test]
fn whole_weights_give_the_statistic_of_repeated_rows() {
    let mut study = groups(&mut Draws::new(1), &[30, 45, 20], 2).moved(0.5);
    study.weights = (0..95).map(|row| f64::from(row % 4)).collect();
    let mut weights = study.weights.iter();
    let repeated = Study::of(study.tables.iter().map(|table| {
        let rows = table.cells.chunks(2).zip(weights.by_ref());
        Table {
            cells: rows.flat_map(|(row, &count)| row.repeat(count as usize)).collect(),
            columns: 2,
        }
    }));
    let two = |study: &Study| Study {
        weights: study.weights.iter().copied().take(75).collect(),
        ..Study::of(study.tables[..2].to_vec())
    };
    let [weighted, plain] =
        [&study, &repeated].map(|study| two(study).test(Method::Energy, &independent()).unwrap());
    assert_relative(weighted.statistic, plain.statistic, 1e-4);
    assert_eq!(kinds(&weighted), ["zero_weight"]);
    // Kish's number for 8 ones, 7 twos and 7 threes.
    assert_relative(weighted.groups[0].effective_rows, 43.0 * 43.0 / 99.0, 1e-5);
    let [weighted, plain] =
        [&study, &repeated].map(|study| study.test(Method::Auto, &independent()).unwrap());
    assert_relative(weighted.distance.unwrap().value, plain.distance.unwrap().value, 1e-5);
}

#[test]
fn weights_that_are_equal_within_each_sample_change_nothing() {
    let plain = groups(&mut Draws::new(2), &[40, 60], 2);
    let weights = [vec![1e-300; 40], vec![1e300; 60]].concat();
    let weighted = Study { weights, ..Study::of(plain.tables.clone()) };
    let [plain, weighted] =
        [plain, weighted].map(|study| study.test(Method::Auto, &Options::default()));
    assert_eq!(plain.unwrap(), weighted.unwrap());
}

#[test]
fn the_sleep_data_differ_only_as_pairs() {
    let options = &Options { resamples: 99_999, ..Options::default() };
    let (paired, clusters) =
        (Study { paired: true, ..sleep() }, (0..20).map(|row| row % 10).collect());
    let clustered = Study { clusters, ..sleep() };
    for method in METHODS {
        assert!(!sleep().test(method, &Options::default()).unwrap().rejected());
        let outcome = paired.test(method, options).unwrap();
        assert_eq!((outcome.design.pairs, outcome.rejected()), (10, true), "{method:?}");
        assert_eq!(clustered.test(method, options).unwrap().p_value, outcome.p_value);
    }
    // One pair is tied, and all others point the same way, so 4 of the 1,024 swaps are as extreme.
    let p_value = paired.test(Method::Energy, options).unwrap().p_value;
    assert!((p_value - 4.0 / 1024.0).abs() < 8e-4, "{p_value}");
}

#[test]
fn permutations_within_strata_have_the_exact_law() {
    // Two strata of three rows, in each of which one is of X, and is the highest: 1 order in 9.
    let study = Study::of([column(&[5.0, 5.5]), column(&[0.0, 0.1, 0.5, 0.6])]);
    let study = Study { given: Some(column(&[0.0, 1.0, 0.0, 0.0, 1.0, 1.0])), labels: 2, ..study };
    for method in METHODS {
        let outcome = study.test(method, &Options { resamples: 49_999, ..independent() }).unwrap();
        let reached =
            outcome.null_distribution.iter().filter(|&&value| value > outcome.statistic - 1e-3);
        assert!((reached.count() as f64 / 50_000.0 - 1.0 / 9.0).abs() < 0.006, "{method:?}");
        assert_relative(outcome.p_floor, 1.0 / 9.0, 1e-9);
        assert!(outcome.notes.contains(&Note::AlphaOutOfReach) && outcome.witness.is_none());
    }
}

#[test]
fn each_kind_of_design_holds_its_level_and_has_power() {
    let cases = [
        ("unequal_groups", Method::Energy),
        ("triples", Method::Mmd),
        ("pairs", Method::Auto),
        ("paired_clusters", Method::Mmd),
        ("given_labels", Method::Mmd),
        ("given_four_numbers", Method::Energy),
        ("small_survey", Method::Energy),
        ("related_by_number_few_rows", Method::IndependenceAuto),
        ("related_by_fold", Method::IndependenceAuto),
        ("given_rules", Method::Energy),
    ];
    for (name, method) in cases {
        let design = Design::named(name);
        let rejects = |draws: &mut Draws, options: Options, effect| {
            (design.draw)(draws, effect).test(method, &options).unwrap().rejected()
        };
        assert_level(name, 400, |draws, options| rejects(draws, options, 0.0));
        let power = rate(40, |draws, options| rejects(draws, options, 1.5 * design.effect));
        assert!(power >= 0.7, "{name}: {power}");
    }
}

#[test]
fn methods_that_train_keep_partners_together() {
    for method in [Method::Ume, Method::Me] {
        assert_level(method, 400, |draws, options| {
            (Design::named("pairs").draw)(draws, 0.0).test(method, &options).unwrap().rejected()
        });
        let study = (Design::named("pairs").draw)(&mut Draws::new(1), 0.0);
        let tested = study.test(method, &Options::default()).unwrap().row_tested;
        assert!(tested[..20] == tested[20..] && tested.contains(&false));
    }
}

#[test]
fn what_is_held_fixed_would_otherwise_be_found() {
    for name in
        ["given_labels", "given_number", "importance", "related_by_labels", "related_by_selection"]
    {
        let design = Design::named(name);
        let bare = Study::of((design.draw)(&mut Draws::new(3), 0.0).tables);
        assert!(
            bare.test(design.question.methods()[0], &Options::default()).unwrap().rejected(),
            "{name}"
        );
    }
}

#[test]
fn ages_have_neighbours_and_codes_have_only_equals() {
    let share_matched = |recode: fn(f64) -> f64, own_effect| {
        rate(40, |draws, options| {
            let study = (Design::named("related_by_number").draw)(draws, 0.0);
            let mut study = rounded(study, draws, own_effect);
            study.given = study.given.map(|ages| ages.map(|age, _| recode(age)));
            study.test(Method::IndependenceAuto, &options).unwrap().design.matched
        })
    };
    assert!(share_matched(|age| age, 0.0) >= 0.4);
    assert_eq!(share_matched(|age| age, 1.0), 0.0);
    assert_eq!(share_matched(|age| age * 37.0 % 211.0, 0.0), 0.0);
}

#[test]
fn one_far_group_is_named_and_the_others_are_not() {
    for (name, method) in
        ["five_groups", "chains"].into_iter().flat_map(|name| METHODS.map(|m| (name, m)))
    {
        const DRAWS: usize = 20;
        let others_named = rate(DRAWS, |draws, options| {
            let outcome = (Design::named(name).draw)(draws, 6.0).test(method, &options).unwrap();
            let (far, others) = outcome.groups.split_last().unwrap();
            assert!(far.p_value <= 0.05, "{name}, {method:?}");
            if method == Method::Auto {
                assert_eq!((far.columns[0].column, far.columns[0].change), (0, Change::Higher));
                assert_eq!(outcome.columns[0].group, Some(others.len()));
            }
            others.iter().any(|group| group.p_value <= 0.05 || !group.columns.is_empty())
        });
        assert!(others_named <= bound_about(0.05, DRAWS), "{name}, {method:?}: {others_named}");
    }
}

#[test]
fn each_chain_has_its_own_effective_rows() {
    let draws = &mut Draws::new(4);
    let study = Study::of([0.9, 0.0, 0.6].map(|memory| draws.chain(20_000, 1, memory)));
    let outcome = study.test(Method::Auto, &Options::default()).unwrap();
    for (group, memory) in outcome.groups.iter().zip([0.9, 0.0, 0.6]) {
        assert_relative(group.effective_rows, 20_000.0 * (1.0 - memory) / (1.0 + memory), 0.5);
    }
}

#[test]
fn designs_give_the_same_bits_on_any_threads() {
    for name in ["unequal_groups", "chains", "many_pairs", "given_four_numbers", "weighted_given"] {
        let study = (Design::named(name).draw)(&mut Draws::new(5), 0.2);
        for method in [Method::Auto, Method::Mmd] {
            let on =
                |threads| study.test(method, &Options { threads, ..Options::default() }).unwrap();
            assert_eq!(on(1), on(3), "{name}");
        }
    }
}

#[test]
fn rows_with_nothing_to_compare_are_counted() {
    let study = groups(&mut Draws::new(6), &[12, 11], 1);
    let pairs = Vec::from_iter((0..12).chain(1..12));
    for method in Question::TwoSample.methods() {
        let outcome =
            study.test(*method, &Options { pairs: &pairs, ..Options::default() }).unwrap();
        assert_eq!((outcome.design.pairs, kinds(&outcome)), (11, vec!["no_partner"]));
        assert_eq!((outcome.row_weights[0], outcome.row_tested[0]), (0.0, false));
    }

    // The rows of the lone stratum would be a plain difference.
    let mut study = groups(&mut Draws::new(6), &[60, 30], 1);
    study.tables[0].cells[..30].fill(100.0);
    let strata = Vec::from_iter((0..90).map(|row| if row < 30 { 2.0 } else { f64::from(row % 2) }));
    let study = Study { given: Some(column(&strata)), labels: 3, ..study };
    let outcome = study.test(Method::Auto, &Options { alpha: 0.01, ..Options::default() }).unwrap();
    assert_eq!(
        (outcome.design.strata, outcome.design.matched, outcome.rejected()),
        (2, false, false)
    );
    assert!(outcome.observations[0].to_string().starts_with("30 rows have nothing alike"));
}

#[test]
fn a_column_that_the_given_one_decides_is_no_evidence() {
    let draws = &mut Draws::new(7);
    let given = draws.table(3000, 1, |draws, _| (4.0 * draws.uniform()).floor()).sorted();
    let (x, y): (Vec<_>, Vec<_>) =
        given.cells.iter().partition(|&&level| draws.uniform() < 0.1 + 0.2 * level);
    let tables = [&x, &y].map(|levels| column(levels).map(|level, _| 0.1 * level + 0.3));
    let study = Study { given: Some(column(&[x, y].concat())), ..Study::of(tables) };
    for method in METHODS {
        assert_eq!(study.test(method, &independent()).unwrap().p_value, 1.0, "{method:?}");
    }
}

#[test]
fn bad_designs_are_refused_with_their_place() {
    let base = || groups(&mut Draws::new(8), &[10, 10, 10], 1);
    let weighted = |change: fn(&mut [f64])| {
        let mut weights = vec![1.0; 30];
        change(&mut weights);
        Study { weights, ..base() }
    };
    let mut infinite = base();
    infinite.tables[2].cells[3] = f64::INFINITY;
    let apart = column(&Vec::from_iter((0..30).map(|row| f64::from(row < 20))));
    let cases = [
        (weighted(|weights| weights[14] = -1.0), ErrorKind::Value, "weights", Some(14)),
        (weighted(|weights| weights[3] = f64::NAN), ErrorKind::Value, "weights", Some(3)),
        (weighted(|weights| weights[11..20].fill(0.0)), ErrorKind::TooFewRows, "weights", Some(10)),
        (Study { weights: vec![1.0; 29], ..base() }, ErrorKind::Shape, "weights", None),
        (groups(&mut Draws::new(8), &[10, 1, 10], 1), ErrorKind::TooFewRows, "samples", Some(10)),
        (infinite, ErrorKind::Value, "samples", Some(23)),
        (
            Study { paired: true, ..groups(&mut Draws::new(8), &[10, 9], 1) },
            ErrorKind::Shape,
            "paired",
            None,
        ),
        (Study { given: Some(apart), ..base() }, ErrorKind::TooFewRows, "given", Some(20)),
        (
            Study { paired: true, clusters: (0..30).collect(), ..base() },
            ErrorKind::Value,
            "clusters",
            Some(10),
        ),
    ];
    for (study, kind, argument, row) in cases {
        let error = study.test(Method::Auto, &Options::default()).unwrap_err();
        assert_eq!(
            (error.kind(), error.argument(), error.row()),
            (kind, Some(argument), row),
            "{error}"
        );
    }
}

#[test]
fn combinations_with_no_null_say_why() {
    let study = groups(&mut Draws::new(9), &[30, 30], 1);
    let [x, y] = [0, 1].map(|side| study.tables[side].sample());
    let (base, weights) = (Options::default(), Vec::from_iter((1..=60).map(f64::from)));
    let given = Some(Given { rows: Sample::from_column(&weights), columns: &[] });
    let score = goodness_of_fit::Model::Function(&crate::common::standard_normal_score);
    let errors = [
        (two_sample::groups(Method::Logit, &[x, y, x], &base), "method"),
        (two_sample::me(x, y, &Options { weights: &weights, ..base }), "weights"),
        (two_sample::logit(x, y, &Options { given, ..base }), "given"),
        (
            two_sample::mmd(x, y, &Options { given, bandwidth: Bandwidth::Trained, ..base }),
            "bandwidth",
        ),
        (two_sample::auto(x, y, &Options { tolerance: Some(1.0), ..base }), "tolerance"),
        (study.test(Method::Hsic, &Options { tolerance: Some(0.1), ..base }), "tolerance"),
        (samedist::independence::auto(x, y, &Options { paired: true, ..base }), "paired"),
        (goodness_of_fit::auto(x, score, &Options { weights: &weights[..30], ..base }), "weights"),
    ];
    for (result, argument) in errors {
        let error = result.unwrap_err();
        assert_eq!(
            (error.kind(), error.argument()),
            (ErrorKind::Option, Some(argument)),
            "{error}"
        );
    }
}

/// A few rows of coarse, gappy or constant cells, under any mix of designs.
fn awkward(draws: &mut Draws) -> (Study, Options<'static>, Method) {
    let mut below = |count: usize| (draws.uniform() * count as f64) as usize;
    let [samples, columns, most_rows, levels, kind] =
        [4, 3, 40, 12, 4].map(|count| 1 + below(count));
    let flags = [(); 5].map(|()| below(3) == 0);
    let [paired, clustered, has_given, weighted, is_series] = flags;
    let alike = paired || samples == 1;
    let sizes = Vec::from_iter(
        (0..samples.max(2)).map(|_| 2 + if alike { most_rows } else { below(most_rows) }),
    );
    let rows = if samples == 1 { sizes[0] } else { sizes.iter().sum() };
    let methods =
        if samples == 1 { &[Method::IndependenceAuto, Method::Hsic][..] } else { &METHODS };
    let (method, given_columns) = (methods[below(methods.len())], 1 + below(3));
    let cell = |draws: &mut Draws, column: usize| match (kind + column) % 4 {
        0 => draws.normal(),
        1 => (levels as f64 * draws.uniform()).floor(),
        2 if draws.uniform() < 0.3 => f64::NAN,
        2 => draws.normal().powi(9),
        _ => f64::from(draws.uniform() < 0.05),
    };
    let mut study = Study::of(sizes.iter().map(|&rows| draws.table(rows, columns, cell)));
    study.paired = paired && samples > 1;
    study.given = has_given.then(|| draws.table(rows, given_columns, cell));
    let weight = |_| (8.0 * draws.normal()).exp() * f64::from(draws.uniform() < 0.8);
    study.weights.extend((0..rows * usize::from(weighted)).map(weight));
    study.clusters.extend(
        (0..rows * usize::from(clustered)).map(|row| (row % sizes[0] % (3 * levels)) as u64),
    );
    let dependence = if is_series { Dependence::Blocks(None) } else { Dependence::Auto };
    (study, Options { dependence, resamples: 39, ..Options::default() }, method)
}

#[test]
fn any_mix_of_designs_gives_an_answer_or_a_plain_refusal() {
    const COUNT: u64 = 1500;
    let answers = (0..COUNT).filter(|&seed| {
        let (study, options, method) = awkward(&mut Draws::new(seed));
        let result = study.test(method, &options);
        match &result {
            Ok(outcome) => {
                let mut p_values =
                    outcome.groups.iter().map(|group| group.p_value).chain([outcome.p_value]);
                assert!(p_values.all(|p| p > 0.0 && p <= 1.0), "{seed}: {outcome}");
                let is_sound = |distance: samedist::Distance| {
                    [0.0, distance.interval[0], distance.interval[1], 1.0].is_sorted()
                        && distance.value <= 1.0 + 1e-6
                };
                assert!(outcome.distance.is_none_or(is_sound), "{seed}: {outcome}");
                assert!(!outcome.to_string().contains("NaN"), "{seed}: {outcome}");
            }
            Err(error) => assert!(error.argument().is_some(), "{seed}: {error}"),
        }
        result.is_ok()
    });
    assert!(answers.count() as u64 > COUNT / 2);
}
