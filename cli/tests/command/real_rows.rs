//! Series, copies, precision and small alphas, as the command reports them.

use crate::common::{Folder, csv, normal_rows};
use serde_json::json;

/// Two columns at autocorrelation 0.95, moved by `shift`.
fn chain(seed: u64, count: usize, shift: f64) -> Vec<Vec<f64>> {
    let mut rows = normal_rows(seed, count, 2, |_, _| {});
    for row in 1..count {
        rows[row] =
            Vec::from_iter((0..2).map(|at| 0.95 * rows[row - 1][at] + 0.312 * rows[row][at]));
    }
    rows.iter_mut().flatten().for_each(|cell| *cell += shift);
    rows
}

#[test]
fn chains_get_an_answer_that_says_how_they_were_read() {
    let [x, y, far] =
        [(1, 0.0), (2, 0.0), (3, 10.0)].map(|(seed, shift)| csv("a,b", chain(seed, 400, shift)));
    let folder = Folder::with(&[("x.csv", &x), ("y.csv", &y), ("far.csv", &far)]);
    let result = folder.json("test x.csv y.csv");
    let worth = result["effective_rows"].as_array().unwrap();
    assert!(worth.len() == 2 && worth.iter().all(|rows| rows.as_f64().unwrap() < 40.0));
    let notes = result["notes"].to_string();
    assert!(
        notes.contains("level is approximate") && notes.contains("--block-length 1"),
        "{notes}"
    );
    assert!(folder.text("test x.csv y.csv").contains("400 rows (worth about "));
    assert_eq!(
        ["", "--block-length 1"]
            .map(|flag| folder.status(&format!("test x.csv y.csv --check {flag}"))),
        [0, 1]
    );
    assert_eq!(folder.status("test x.csv far.csv --check"), 1);
}

#[test]
fn labels_scattered_through_a_series_give_plain_permutations() {
    let coins = normal_rows(9, 600, 1, |_, _| {});
    let rows = chain(4, 600, 0.0)
        .into_iter()
        .zip(coins)
        .map(|(row, coin)| [row[0], row[1], f64::from(coin[0] > 0.0)]);
    let folder = Folder::with(&[("all.csv", &csv("a,b,group", rows))]);
    let [found, plain] = ["", "--block-length 1"]
        .map(|flag| folder.json(&format!("test all.csv --by group {flag}")));
    assert_eq!((&found["statistic"], &found["p_value"]), (&plain["statistic"], &plain["p_value"]));
    assert_eq!(found["notes"], json!([]));
}

#[test]
fn copies_and_precision_are_observed() {
    let twice = normal_rows(1, 100, 2, |_, _| {}).into_iter().flat_map(|row| [row.clone(), row]);
    let short = normal_rows(2, 200, 2, |_, row| row[1] = (1000.0 * row[1]).round() / 1000.0);
    let folder = Folder::with(&[("x.csv", &csv("a,b", twice)), ("y.csv", &csv("a,b", short))]);
    let seen = folder.json("test x.csv y.csv")["observations"].take();
    assert_eq!([&seen[0]["kind"], &seen[0]["column"]], [&json!("repeats"), &json!(null)]);
    assert_eq!([&seen[1]["kind"], &seen[1]["column"]], [&json!("precision"), &json!("b")]);
    let report = folder.text("test x.csv y.csv");
    assert!(
        report.contains("100 of the 200 rows of X repeat") && report.contains("to 3 decimals"),
        "{report}"
    );
}

#[test]
fn a_check_never_passes_what_it_could_not_have_failed() {
    let sample =
        |seed, rows, shift: f64| csv("a", normal_rows(seed, rows, 1, |_, row| row[0] += shift));
    let files =
        [("x", 1, 50, 0.0), ("y", 2, 50, 100.0), ("few", 3, 3, 0.0), ("fewer", 4, 2, 100.0)];
    let folder = Folder::new();
    files
        .iter()
        .for_each(|&(name, seed, rows, shift)| folder.write(name, sample(seed, rows, shift)));
    assert_eq!(folder.status("test x y --alpha 0.0001 --check"), 1);
    assert_eq!(folder.status("test x x --alpha 0.0001 --check"), 0);
    folder.refuses("test x y --alpha 0.0001 --resamples 999", &["--resamples", "at least 9999"]);
    folder.refuses("test few fewer --check", &["could not have rejected"]);
    assert_eq!(folder.status("test few fewer"), 0);
}
