//! Checks, or regenerates, the test vectors that every front end shares.
//!
//! They show that the front ends agree with each other. That the statistics are right is shown by
//! the reference cases in `tests/api`.

mod file;

use file::{Case, Table, numbers};
use samedist::goodness_of_fit::{self, Gaussian, Mixture, Model, Rbm};
use samedist::*;
use std::collections::HashMap;

type Tables = HashMap<&'static str, Table>;
type Fields = Vec<(&'static str, Vec<f64>)>;

fn sample(table: &Table) -> Sample<'_> {
    Sample::row_major(&table.cells, table.columns).unwrap()
}

fn bandwidth(word: &str) -> Bandwidth {
    match word {
        "median" => Bandwidth::Median,
        "trained" => Bandwidth::Trained,
        value => Bandwidth::Given(value.parse().unwrap()),
    }
}

fn set<'a>(options: &mut Options<'a>, case: &Case, line: &[&str], tables: &'a Tables) {
    let (count, number) = (|| line[1].parse::<usize>().unwrap(), || line[1].parse().unwrap());
    match (line[0], line.get(1).copied().unwrap_or_default()) {
        ("seed", seed) => options.seed = seed.parse().unwrap(),
        ("alpha", _) => options.alpha = number(),
        ("resamples", _) => options.resamples = count(),
        ("threads", _) => options.threads = count(),
        ("memory_limit", _) => options.memory_limit = count() as u64,
        ("instruction_set", "portable") => options.instruction_set = InstructionSet::Portable,
        ("scale", "none") => options.scale = Scale::None,
        ("null", "asymptotic") => options.null = Null::Asymptotic,
        ("bandwidth", word) => options.bandwidth = bandwidth(word),
        ("y_bandwidth", word) => options.y_bandwidth = bandwidth(word),
        ("kernel", "gaussian") => options.kernel = Some(SteinKernel::Gaussian),
        ("kernel", "imq") => options.kernel = Some(SteinKernel::Imq),
        ("locations", word) => {
            options.locations = match (tables.get(word), case.get("random_locations")) {
                (Some(points), _) => Locations::Given(sample(points)),
                (None, Some(_)) => Locations::Random(Some(count())),
                (None, None) => Locations::Optimised(Some(count())),
            }
        }
        ("ridge", _) => options.ridge = Some(number()),
        ("training_share", _) => options.training_share = Some(number()),
        ("refit", "true") => options.refit = true,
        ("hidden", _) => options.network.hidden = numbers(&line[1..]).leak(),
        ("epochs", _) => options.network.epochs = count(),
        ("batch", _) => options.network.batch = count(),
        ("learning_rate", _) => options.network.learning_rate = number(),
        ("image", _) => {
            let [height, width, channels] = numbers(&line[1..]).try_into().unwrap();
            options.network.image = Some(Image { height, width, channels });
        }
        ("block_length", word) => options.dependence = Dependence::Blocks(word.parse().ok()),
        ("bounds", _) => {
            let [low, high] = numbers(&line[2..]).try_into().unwrap();
            options.bounds = vec![Bounds { column: count(), low, high }].leak();
        }
        ("clusters", name) => {
            let ids: Vec<_> = tables[name].cells.iter().map(|&id| id as u64).collect();
            options.dependence = Dependence::Clusters(ids.leak());
        }
        _ => {}
    }
}

fn fit(method: Method, case: &Case, tables: &Tables, options: &Options) -> Result<Outcome> {
    let x = sample(&tables[case.get("x").unwrap()[0]]);
    let test = |model: Model| goodness_of_fit::test(method, x, model, options);
    let cells = |name: &str| &tables[name].cells;
    if let Some([mean, covariance]) = case.get("gaussian") {
        test(Model::Gaussian(&Gaussian::new(cells(mean), cells(covariance))?))
    } else if let Some([weights, means, covariances]) = case.get("mixture") {
        test(Model::Mixture(&Mixture::new(cells(weights), cells(means), cells(covariances))?))
    } else if let Some([weights, visible, hidden]) = case.get("rbm") {
        test(Model::Rbm(&Rbm::new(cells(weights), cells(visible), cells(hidden))?))
    } else if let Some([at]) = case.get("cdf") {
        let below = case.get("cdf_below").map(|name| sample(&tables[name[0]]));
        test(Model::Cdf { at: sample(&tables[at]), below })
    } else if let Some([components]) = case.get("fitted_mixture") {
        test(Model::FittedMixture(components.parse().unwrap()))
    } else {
        test(Model::Scores(sample(&tables[case.get("scores").unwrap()[0]])))
    }
}

fn run(case: &Case, tables: &Tables, instruction_set: InstructionSet) -> Result<Fields> {
    let method = case.method();
    let table = |key| &tables[case.get(key).unwrap()[0]];
    let mut first_row = table("x").cells[..table("x").columns].to_vec();
    if method.question() == Question::Independence {
        first_row.extend(&table("y").cells[..table("y").columns]);
    }
    let mut columns = vec![Column::default(); first_row.len()];
    if let Some([column, labels @ ..]) = case.get("levels") {
        columns[column.parse::<usize>().unwrap()].levels = Some(labels);
    }
    let mut options = Options { columns: &columns, instruction_set, ..Options::default() };
    case.0.iter().for_each(|line| set(&mut options, case, line, tables));

    let x = sample(table("x"));
    let outcome = match method.question() {
        Question::TwoSample => two_sample::test(method, x, sample(table("y")), &options),
        Question::Independence => independence::test(method, x, sample(table("y")), &options),
        Question::GoodnessOfFit => fit(method, case, tables, &options),
        other => panic!("{other:?} has no case here"),
    }?;
    let point = Sample::row_major(&first_row, first_row.len())?;
    let witness = outcome.witness.as_ref().or(outcome.surface.as_ref());
    // Each front end has its own form for a point with a label.
    let best = outcome.locations.first().filter(|_| case.get("levels").is_none());
    let mut fields = vec![
        ("statistic", vec![outcome.statistic]),
        ("p_value", vec![outcome.p_value]),
        ("threshold", vec![outcome.threshold]),
        ("tested_rows", vec![outcome.row_tested.iter().filter(|&&row| row).count() as f64]),
        ("witness", witness.map_or(Ok(vec![]), |witness| witness.evaluate(point))?),
        ("location", best.map_or(vec![], |best| best.point.clone())),
        ("column_p_values", outcome.columns.iter().filter_map(|column| column.p_value).collect()),
    ];
    fields.retain(|(_, values)| !values.is_empty());
    Ok(fields)
}

fn agrees(case: &Case, found: &Result<Fields>) -> bool {
    let fields = match found {
        Ok(fields) => fields,
        Err(error) => return case.get("refuse").map(|words| words[0]) == error.argument(),
    };
    fields.len() == case.expected().count()
        && case.expected().zip(fields).all(|((name, tolerance, expected), (field, values))| {
            (name, expected.len()) == (*field, values.len())
                && expected.iter().zip(values).all(|(a, b)| a == b || (a - b).abs() <= tolerance)
        })
}

/// Wide enough for another processor's rounding, which training magnifies.
fn tolerance(field: &str, values: &[f64], trained: bool) -> f64 {
    let share = if trained { 0.05 } else { 0.002 };
    let largest = values.iter().filter(|v| v.is_finite()).fold(0.0, |most, v| v.abs().max(most));
    match field {
        "tested_rows" => 0.0,
        "p_value" | "column_p_values" => 0.003 + share / 2.0,
        _ => share * largest + 1e-6,
    }
}

fn is_trained(case: &Case) -> bool {
    let method = case.method();
    let counted = case.get("locations").is_none_or(|words| words[0].parse::<u32>().is_ok());
    method.name() == "auto"
        || matches!(method, Method::Logit | Method::Accuracy)
        || case.get("bandwidth") == Some(&["trained"])
        || method.default_locations().is_some() && counted && case.get("random_locations").is_none()
}

fn regenerate(tables: &Tables, cases: &[Case]) {
    let mut cases = cases.iter();
    let blocks = file::TEXT.trim_end().split("\n\n").map(|block| {
        let kept = block.lines().filter(|line| !line.starts_with("expect "));
        let mut lines: Vec<_> = kept.map(String::from).collect();
        let case = block.starts_with("case ").then(|| cases.next().unwrap());
        if let Some(case) = case.filter(|case| case.get("refuse").is_none()) {
            let found = run(case, tables, InstructionSet::Portable);
            for (field, values) in found.unwrap_or_else(|e| panic!("{}: {e}", case.name())) {
                let words: Vec<_> = values.iter().map(|&v| (v as f32).to_string()).collect();
                let tolerance = tolerance(field, &values, is_trained(case));
                lines.push(format!("expect {field} {tolerance:.1e} {}", words.join(" ")));
            }
        }
        lines.join("\n")
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/vectors.txt");
    std::fs::write(path, blocks.collect::<Vec<_>>().join("\n\n") + "\n").unwrap();
}

#[test]
fn every_instruction_set_gives_the_vectors_and_every_option_matters() {
    let (tables, mut cases) = file::read();
    if std::env::var_os("SAMEDIST_REGENERATE").is_some() {
        return regenerate(&tables, &cases);
    }
    for method in Method::ALL {
        assert!(cases.iter().any(|case| case.method() == method));
    }
    cases.retain(|case| cfg!(feature = "conv") || case.get("image").is_none());

    let mut faults = Vec::new();
    for case in &cases {
        for set in [InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512] {
            let found = run(case, &tables, set);
            if !agrees(case, &found) {
                faults.push(format!("{} up to {}: {found:?}", case.name(), set.name()));
            }
        }
        // Otherwise a front end could drop the option and still pass.
        for (at, line) in case.0.iter().enumerate().filter(|(_, line)| is_telling(line)) {
            let mut without = case.clone();
            without.0.remove(at);
            if agrees(case, &run(&without, &tables, InstructionSet::Avx512)) {
                faults.push(format!("{} gives the same without {}", case.name(), line[0]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Whether the line is an option that is meant to change the result.
fn is_telling(line: &[&str]) -> bool {
    let inputs =
        ["x", "y", "scores", "cdf", "cdf_below", "gaussian", "mixture", "rbm", "fitted_mixture"];
    let others = ["case", "method", "paired", "expect", "refuse", "threads", "instruction_set"];
    !inputs.contains(&line[0]) && !others.contains(&line[0])
}
