//! The test vectors that every front end shares.

#[path = "../../../tests/vectors/file.rs"]
mod file;

use crate::common::Folder;
use file::{Case, Table};
use samedist::Question;
use serde_json::{Value, json};
use std::collections::HashMap;

type Tables = HashMap<&'static str, Table>;

/// The cells as text, with the labels of the case's categorical column. `first` is the number, among
/// all the test's columns, of the table's first.
fn spelled(case: &Case, table: &Table, first: usize) -> Vec<Vec<String>> {
    let spell = |(cell, column): (&f64, usize)| match case.get("levels") {
        Some([at, labels @ ..]) if at.parse() == Ok(column) && !cell.is_nan() => {
            labels[*cell as usize].into()
        }
        _ => format!("{cell:?}"),
    };
    table
        .cells
        .chunks(table.columns)
        .map(|row| row.iter().zip(first..).map(spell).collect())
        .collect()
}

fn write(folder: &Folder, name: &str, rows: &[Vec<String>]) {
    let header = Vec::from_iter((0..rows[0].len()).map(|column| format!("c{column}")));
    folder.write(
        name,
        String::from_iter([&header].into_iter().chain(rows).map(|row| row.join(",") + "\n")),
    );
}

/// Writes the case's files, and returns its command line and the point that the witness is checked at.
fn prepare(folder: &Folder, case: &Case, tables: &Tables) -> (String, Vec<String>) {
    let question = case.method().question();
    let x = spelled(case, &tables[case.get("x").unwrap()[0]], 0);
    let beside = if question == Question::Independence { x[0].len() } else { 0 };
    let y = case.get("y").map_or(Vec::new(), |name| spelled(case, &tables[name[0]], beside));
    let point = x[0].iter().chain(y.iter().take(beside.min(1)).flatten()).cloned().collect();
    let (width, mut samples) = (x[0].len(), [x, y]);
    if let Some(name) = case.get("clusters") {
        samples
            .iter_mut()
            .flatten()
            .zip(&tables[name[0]].cells)
            .for_each(|(row, cluster)| row.push(cluster.to_string()));
    }
    for (name, rows) in
        ["x.csv", "y.csv"].iter().zip(&samples).filter(|sample| !sample.1.is_empty())
    {
        write(folder, name, rows);
    }

    let model = |keys: &[&str], names: &[&str]| {
        let parameters =
            keys.iter().zip(names).map(|(key, name)| (*key, json!(tables[name].cells)));
        folder.write("model.json", Value::from_iter(parameters).to_string());
        "--model model.json".into()
    };
    let file = |flag: &str, name: &str| {
        let lines = spelled(case, &tables[name], 0).into_iter().map(|row| row.join(",") + "\n");
        folder.write(name, String::from_iter(lines));
        format!("{flag} {name}")
    };
    let flag = |line: &Vec<&str>| match line[..] {
        ["case" | "x" | "y" | "paired" | "levels" | "expect" | "refuse" | "y_bandwidth", ..] => {
            String::new()
        }
        ["clusters", _] => format!("--clusters c{width}"),
        ["scores", name] => file("--scores", name),
        ["cdf", name] => file("--cdf", name),
        ["cdf_below", name] => file("--cdf-below", name),
        ["bounds", column, low, high] => format!("--bounds c{column}={low}:{high}"),
        ["locations", name] if tables.contains_key(name) => file("--locations-file", name),
        ["gaussian", ref names @ ..] => model(&["mean", "covariance"], names),
        ["mixture", ref names @ ..] => model(&["weights", "means", "covariances"], names),
        ["rbm", ref names @ ..] => model(&["weights", "visible_bias", "hidden_bias"], names),
        ["fitted_mixture", count] => format!("--mixture {count}"),
        ["image", ref sizes @ ..] => format!("--image {}", sizes.join("x")),
        [name, "true"] => format!("--{}", name.replace('_', "-")),
        [name, ref values @ ..] => format!("--{} {}", name.replace('_', "-"), values.join(",")),
        [] => unreachable!(),
    };
    let job = match question {
        Question::TwoSample => "test x.csv y.csv",
        Question::GoodnessOfFit => "gof x.csv",
        Question::Independence => "indep x.csv y.csv",
        other => panic!("{other:?} has no case here"),
    };
    let x_bandwidth = case.get("bandwidth").map_or("auto", |words| words[0]);
    let bandwidths =
        case.get("y_bandwidth").map(|words| format!("--bandwidth {x_bandwidth},{}", words[0]));
    (
        Vec::from_iter([job.into()].into_iter().chain(case.0.iter().map(flag)).chain(bandwidths))
            .join(" "),
        point,
    )
}

#[test]
fn the_command_gives_the_shared_results() {
    let ((tables, cases), folder) = (file::read(), Folder::new());
    for case in &cases {
        let (arguments, point) = prepare(&folder, case, &tables);
        if let Some(argument) = case.get("refuse") {
            folder.refuses(&arguments, &[&argument[0].replace('_', "-")]);
            continue;
        }
        let result = folder.json(&arguments);
        let list = |values: &Value, pick: fn(&Value) -> &Value| {
            Vec::from_iter(values.as_array().unwrap().iter().map(pick).cloned())
        };
        for (field, tolerance, expected) in case.expected() {
            let found = match field {
                "tested_rows" => vec![result["rows_tested"].clone()],
                "column_p_values" => list(&result["columns"], |column| &column["p_value"]),
                "location" => list(&result["locations"][0]["point"], |cell| cell),
                "witness" => {
                    folder.text(&format!("{arguments} --save-witness witness"));
                    folder.write("point.csv", point.join(","));
                    list(&folder.json("score witness point.csv --header no")["witness"], |value| {
                        value
                    })
                }
                field => vec![result[field].clone()],
            };
            let close = |(found, expected): (&Value, &f64)| {
                found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance)
            };
            assert!(
                found.len() == expected.len() && found.iter().zip(&expected).all(close),
                "{} {field}: {found:?}, not {expected:?}",
                case.name()
            );
        }
    }
}
