//! The defaults for fit and independence: choosing them, bounds, and what they name.

use crate::common::{Folder, column, csv, normal_rows};
use serde_json::json;

/// The lines of a report from one heading up to the next.
fn section(report: &str, heading: &str) -> String {
    let mut lines = report.lines().skip_while(|line| !line.starts_with(heading));
    let first = lines.next();
    Vec::from_iter(first.into_iter().chain(lines.take_while(|line| line.starts_with(' '))))
        .join("\n")
}

/// With the rows as sample.csv, and a standard normal's scores there as scores.csv.
fn against_a_standard_normal(header: &str, rows: &[Vec<f64>]) -> Folder {
    let scores = rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| -cell)));
    Folder::with(&[("sample.csv", &csv(header, rows)), ("scores.csv", &csv(header, scores))])
}

#[test]
fn without_a_method_the_flags_choose_the_first_that_takes_them() {
    let folder = against_a_standard_normal("a,b", &normal_rows(1, 40, 2, |_, _| ()));
    folder.write("points.csv", "a,b\n0,0\n");
    let (gof, indep) = ("gof sample.csv --scores scores.csv", "indep sample.csv --x-columns a");
    for (job, flags, method) in [
        (gof, "", "auto"),
        (gof, "--locations 2", "fssd"),
        (gof, "--locations-file points.csv", "fssd"),
        (gof, "--null asymptotic", "fssd"),
        (gof, "--kernel imq", "ksd"),
        (indep, "", "auto"),
        (indep, "--bandwidth 1,2 --training-share 0.4", "auto"),
        (indep, "--ridge 0.1", "nfsic"),
        (indep, "--null asymptotic", "nfsic"),
        ("test sample.csv scores.csv", "--refit --epochs 1 --resamples 19", "logit"),
    ] {
        assert_eq!(folder.json(&format!("{job} {flags}"))["method"], method, "{job} {flags}");
    }
    folder.refuses(&format!("{gof} --method auto --locations 2"), &["--locations", "fssd"]);
    folder.refuses(&format!("{gof} --locations 2 --kernel imq"), &["--kernel", "ksd and lks"]);
}

#[test]
fn features_are_screened_against_one_target() {
    let rows = normal_rows(2, 300, 5, |_, row| row[4] = 0.3 * row[4] + row[1] - 2.0 * row[3]);
    let folder = Folder::with(&[("table.csv", &csv("a,b,c,d,target", rows))]);
    let job = "indep table.csv --x-columns a,b,c,d";
    let result = folder.json(job);
    let strength = |name| column(&result, name)["strength"].as_f64().unwrap();
    assert!(strength("d") > strength("b") && strength("b") > strength("a"));
    assert_eq!(column(&result, "b")["change"], "rises");
    assert_eq!(result["pairs"][0]["columns"], json!(["d", "target"]));
    assert_eq!(result["pairs"][0]["change"], "falls");

    let report = folder.text(job);
    let columns = section(&report, "Columns");
    let starts = Vec::from_iter(columns.lines().map(|line| line[10..].split(' ').next().unwrap()));
    assert_eq!(starts, ["against", "d", "b", "no"], "{report}");
    assert!(columns.contains("no dependence found in") && !report.contains("change"));
    assert_eq!(section(&report, "Pairs"), "");
}

#[test]
fn a_dependence_on_labels_comes_with_their_means() {
    // The means of the penguins' masses by species are 3700.66, 3733.09 and 5076.02 grams.
    let job = "indep penguins.csv --x-columns body_mass_g --y-columns species --block-length 1";
    let columns = section(&Folder::new().text(job), "Columns");
    assert!(columns.contains("by category (mean: Adelie 3701, Gentoo 5076)"), "{columns}");
}

#[test]
fn the_plot_shows_the_pair_that_is_named() {
    let rows = normal_rows(3, 200, 6, |_, row| row[5] += 2.0 * row[1]);
    let folder = Folder::with(&[("table.csv", &csv("x1,x2,x3,y1,y2,y3", rows))]);
    let report = folder.text("indep table.csv --x-columns x1,x2,x3 --plot plot.svg");
    assert!(section(&report, "Pairs").contains("x2 and y3  p = "), "{report}");
    let plot = String::from_utf8(folder.read("plot.svg")).unwrap();
    let labelled = |name: &&str| plot.lines().any(|line| line == *name);
    let axes = Vec::from_iter(["x1", "x2", "x3", "y1", "y2", "y3"].into_iter().filter(labelled));
    assert_eq!(axes, ["x2", "y3"]);
}

#[test]
fn a_misfit_is_named_with_the_figure_that_shows_it() {
    let rows = normal_rows(4, 400, 4, |_, row| {
        row[0] *= 2.0;
        row[2] = 0.8 * row[1] + 0.6 * row[2];
    });
    let squares: f64 = rows.iter().map(|row| row[0] * row[0]).sum();
    let sum: f64 = rows.iter().map(|row| row[0]).sum();
    let deviation = ((squares - sum * sum / 400.0) / 399.0).sqrt();
    let folder = against_a_standard_normal("a,b,c,d", &rows);
    let result = folder.json("gof sample.csv --scores scores.csv");
    assert_eq!(column(&result, "a")["description"], "too wide");
    assert_eq!(result["pairs"][0]["columns"], json!(["b", "c"]));

    let report = folder.text("gof sample.csv --scores scores.csv");
    let figure = format!("too wide (its standard deviation is {deviation:.3})");
    assert!(section(&report, "Columns").contains(&figure), "{report}");
    assert!(section(&report, "Pairs").contains("correlation too high (it is 0."), "{report}");
    assert!(!report.contains("change"), "{report}");
}

#[test]
fn a_direction_is_named_by_its_largest_terms() {
    // The model's first two columns have a correlation of 0.98, and the sample's of 0.8.
    let rows = normal_rows(5, 400, 3, |_, row| row[1] = 0.8 * row[0] + 0.6 * row[1]);
    let model = json!({ "mean": [0, 0, 0], "covariance": [1, 0.98, 0, 0.98, 1, 0, 0, 0, 1] });
    let folder =
        Folder::with(&[("sample.csv", &csv("a,b,c", rows)), ("model.json", &model.to_string())]);
    let result = folder.json("gof sample.csv --model model.json");
    let name = result["directions"][0]["name"].as_str().unwrap().trim_start_matches('-');
    let words = Vec::from_iter(name.split(' '));
    assert_eq!((words.len(), words[1], words[4]), (5, "a", "b"), "{name}");
    assert!((words[0].parse::<f64>().unwrap() - 0.5f64.sqrt()).abs() < 0.05);
    let along = section(&folder.text("gof sample.csv --model model.json"), "Along");
    assert!(along.contains(name) && along.contains("too wide"), "{along}");
}

#[test]
fn bounds_follow_the_columns_of_the_file() {
    // A half-normal distribution that starts at -3, beside a standard normal.
    let mut rows = normal_rows(6, 200, 3, |_, row| row[2] = row[2].abs() - 3.0);
    let mut scores = Vec::from_iter(rows.iter().map(|row| [-row[1], -(row[2] + 3.0)]));
    let folder = Folder::with(&[
        ("sample.csv", &csv("unused,a,\"b[1,2]\"", &rows)),
        ("bare.csv", &csv("", &rows)),
        ("scores.csv", &csv("", &scores)),
    ]);
    let job = |file, flags| format!("gof {file} --exclude 1 --scores scores.csv {flags}");
    let bounded = folder.json(&job("sample.csv", "--bounds b[1,2]=-3:"));
    assert_eq!(bounded["rejected"], false);
    assert_eq!(folder.json(&job("sample.csv", ""))["rejected"], true);
    for (file, flags) in [
        ("sample.csv", "--bounds unused=0:1,b[1,2]=-3:inf"),
        ("sample.csv", "--bounds a=: --bounds 3=-3e0:"),
        ("bare.csv", "--bounds 3=-3:"),
    ] {
        assert_eq!(folder.json(&job(file, flags))["statistic"], bounded["statistic"], "{flags}");
    }

    (rows[8][2], scores[8][1]) = (-3.5, f64::NAN);
    folder.write("sample.csv", csv("unused,a,b", &rows));
    folder.write("scores.csv", csv("", &scores));
    let result = folder.json(&job("sample.csv", "--bounds b=-3:"));
    let seen = &result["observations"][0];
    assert_eq!(result["rejected"], true);
    assert_eq!(
        json!([seen["kind"], seen["column"], seen["line"]]),
        json!(["out_of_range", "b", 10])
    );
    assert!(folder.text(&job("sample.csv", "--bounds b=-3:")).contains("b (line 10): "));
}

#[test]
fn bad_bounds_are_refused_by_name() {
    let folder = against_a_standard_normal("a,b", &normal_rows(7, 30, 2, |_, _| ()));
    for (flags, words) in [
        ("--bounds b", ["--bounds", "NAME=LOW:HIGH"]),
        ("--bounds a=0:1,b=0", ["\"b=0\"", "NAME=LOW:HIGH"]),
        ("--bounds b=low:", ["\"b=low:\"", "\"low\" is not a number"]),
        ("--bounds b=:nan", ["--bounds", "\"nan\" is not a number"]),
        ("--bounds c=0:", ["sample.csv", "no column \"c\""]),
        ("--bounds b=1:0", ["--bounds", "\"b\""]),
        ("--bounds b=-9: --method ksd", ["--bounds", "auto"]),
    ] {
        folder.refuses(&format!("gof sample.csv --scores scores.csv {flags}"), &words);
    }
}
