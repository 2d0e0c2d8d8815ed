//! `gof --distribution` and `gof --cdf`.

use crate::common::{Folder, column, csv, normal_rows};
use rand::{RngExt, SeedableRng};
use serde_json::json;

/// Columns `wait`, exponential with rate 2, and `count`, the failures before a success of chance 1/4.
fn draws() -> Vec<[f64; 2]> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let (waits, counts) =
        (rand_distr::Exp::new(2.0).unwrap(), rand_distr::Geometric::new(0.25).unwrap());
    (0..400).map(|_| [random.sample(waits), random.sample(counts) as f64]).collect()
}

/// With the distribution functions as at.csv and below.csv, whose columns are the other way round.
fn folder(rows: &[[f64; 2]]) -> Folder {
    let cdf = |offset: f64| {
        let row = |&[wait, count]: &[f64; 2]| {
            [1.0 - 0.75f64.powf(count + offset), -(-2.0 * wait).exp_m1()]
        };
        csv("count,wait", rows.iter().map(row))
    };
    Folder::with(&[
        ("x.csv", &csv("wait,count", rows)),
        ("at.csv", &cdf(1.0)),
        ("below.csv", &cdf(0.0)),
    ])
}

#[test]
fn every_way_to_give_one_model_agrees() {
    let folder = folder(&draws());
    let expected = folder.json("gof x.csv --cdf at.csv --cdf-below below.csv");
    assert_eq!(expected["rejected"], false);
    for flags in [
        "--distribution exp(2) --distribution geom(0.25)",
        "--distribution count=geom(prob=1/4) --distribution Exponential(rate=2)",
        "--distribution 2=nbinom(1,mu=3),wait=gamma(1,scale=0.5)",
        "--distribution weibull(scale=0.5,1),geometric(.25)",
    ] {
        assert_eq!(
            folder.json(&format!("gof x.csv {flags}"))["p_value"],
            expected["p_value"],
            "{flags}"
        );
    }
    let report = folder.text("gof x.csv --columns wait --distribution gamma(1,scale=0.5)");
    assert!(report.contains("gamma(shape = 1, rate = 2)"), "{report}");
}

#[test]
fn a_misfit_is_named_and_drawn() {
    let rows = normal_rows(1, 500, 3, |_, row| row[1] *= 1.4);
    let folder = Folder::with(&[("x.csv", &csv("a,b,c", rows))]);
    let job = "gof x.csv --distribution norm";
    let result = folder.json(job);
    assert_eq!(column(&result, "b")["description"], "too wide");
    assert_eq!(column(&result, "a")["change"], json!(null));
    assert_eq!(folder.status(&format!("{job} --check")), 1);
    let report = folder.text(&format!("{job} --plot plot.svg"));
    assert!(report.contains("1. b = ") && !report.contains("NaN"), "{report}");
    let plot = String::from_utf8(folder.read("plot.svg")).unwrap();
    assert!(plot.contains("Too wide") && plot.lines().any(|line| line == "b"));
}

#[test]
fn a_value_that_the_model_cannot_give_has_its_line_named() {
    let mut rows = draws();
    (rows[5][0], rows[8][1]) = (-1.0, 2.5);
    let result = folder(&rows).json("gof x.csv --distribution exp(2),geom(0.25)");
    for (index, (name, line)) in [("wait", 7), ("count", 10)].into_iter().enumerate() {
        let seen = &result["observations"][index];
        assert_eq!(
            json!([seen["kind"], seen["column"], seen["line"]]),
            json!(["out_of_range", name, line])
        );
    }
}

#[test]
fn a_file_with_the_samples_header_follows_the_choice_of_columns() {
    let rows = draws();
    let folder = folder(&rows);
    let expected = folder.json("gof x.csv --columns wait --distribution exp(2)");
    assert_eq!(
        folder.json("gof x.csv --exclude count --cdf at.csv")["p_value"],
        expected["p_value"]
    );
    folder.write("both.csv", csv("count,wait", rows.iter().map(|_| [7.0, -2.0])));
    folder.write("one.csv", csv("wait", rows.iter().map(|_| [-2.0])));
    let [both, one] = ["both", "one"]
        .map(|name| folder.json(&format!("gof x.csv --columns wait --scores {name}.csv")));
    assert_eq!(both["statistic"].as_f64().unwrap(), one["statistic"]);
}

#[test]
fn ties_under_a_named_distribution_ask_for_no_other_file() {
    let rows = normal_rows(1, 500, 1, |_, row| row[0] = row[0].round());
    let report = Folder::with(&[("x.csv", &csv("a", rows))]).text("gof x.csv --distribution norm");
    assert!(report.contains("are tied") && !report.contains("below"), "{report}");
}

#[test]
fn draws_that_underflow_are_no_misfit() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let gamma = rand_distr::Gamma::new(0.005, 1.0).unwrap();
    let lines = String::from_iter((0..2000).map(|_| format!("{:e}\n", random.sample(gamma))));
    assert!(lines.contains("\n0e0\n"));
    let folder = Folder::with(&[("x.csv", &format!("x\n{lines}"))]);
    assert_eq!(
        folder.json("gof x.csv --distribution gamma(.005) --alpha 0.005")["rejected"],
        false
    );
}

#[test]
fn incomplete_rows_leave_every_file() {
    let mut rows = draws();
    rows[3][0] = f64::NAN;
    let (folder, job) = (folder(&rows), "gof x.csv --cdf at.csv --cdf-below below.csv");
    folder.refuses(job, &["x.csv: line 5", "--complete-rows"]);
    assert_eq!(folder.json(&format!("{job} --complete-rows"))["rejected"], false);
}

#[test]
fn mistakes_name_their_place() {
    let folder = folder(&draws());
    folder.write("three.csv", "x\n0.5\n1.5\n2.25\n");
    folder.write("high.csv", "F\n0.1\n1.2\n0.9\n");
    folder.write("falls.csv", "F\n0.1\n0.6\n0.5\n");
    folder.write("fine.csv", "F\n0.1\n0.5\n0.9\n");
    for (arguments, words) in [
        ("three.csv --cdf high.csv", &["high.csv: line 3", "outside [0, 1]"][..]),
        ("three.csv --cdf falls.csv", &["falls.csv: line 4", "out of order"]),
        (
            "three.csv --cdf fine.csv --cdf-below falls.csv",
            &["falls.csv: line 3", "higher just below"],
        ),
        ("x.csv --columns wait --cdf fine.csv", &["fine.csv", "3 rows", "400"]),
        ("x.csv --cdf at.csv", &["x.csv", "count", "just below each"]),
        ("x.csv --cdf-below below.csv", &["--cdf"]),
        ("x.csv --distribution norm --cdf-below below.csv", &["--cdf-below"]),
        ("x.csv --distribution norm --method ksd", &["--method", "only the method auto"]),
        ("x.csv --distribution norm --bounds wait=0:", &["--bounds", "takes no bounds"]),
        ("x.csv --distribution gama(5)", &["--distribution", "gama", "gamma, beta"]),
        ("x.csv --distribution wait=gamma(5,-2)", &["wait=gamma(5,-2)", "rate must be above 0"]),
        ("x.csv --distribution gamma", &["shape is needed"]),
        ("x.csv --distribution gamma(5,2,1)", &["too many", "rate or scale"]),
        ("x.csv --distribution gamma(5,2,scale=1)", &["not both"]),
        ("x.csv --distribution norm(mu=1)", &["norm(mean, sd) has no parameter", "mu"]),
        ("x.csv --distribution norm(0,1", &["closing parenthesis"]),
        ("x.csv --distribution binom(2.5,0.5)", &["size must be a whole number"]),
        ("x.csv --distribution unif(2,1)", &["min must be below max"]),
        ("x.csv --distribution wait=exp(2)", &["none is given for", "count"]),
        ("x.csv --distribution time=exp(2)", &["no column is called", "time"]),
        ("x.csv --distribution exp(1),exp(2),exp(3)", &["3 without a name", "2 columns"]),
    ] {
        folder.refuses(&format!("gof {arguments}"), words);
    }
}
