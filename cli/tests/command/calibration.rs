//! What `calibrate` takes, and what it says that it learned.

use crate::common::{Folder, column, csv, normal_rows};
use serde_json::json;

#[test]
fn each_sensor_is_kept_and_described_and_the_clock_is_not() {
    let header = "timestamp,steady,twin,daily,total_counter,level,ramp,fine,fixed,none";
    let mut rows = normal_rows(1, 2000, 10, |_, _| {});
    let mut total = 0.0;
    for (cells, row) in rows.iter_mut().zip((0..).map(f64::from)) {
        total += (20.0 + 3.0 * cells[4]).round();
        let daily = 10.0 * (row / 100.0 * std::f64::consts::TAU).sin() + cells[3];
        let (steady, twin) = (50.0 + 2.0 * cells[1], cells[1] + 0.1 * cells[2]);
        let (level, fine) = ((row / 400.0).floor(), 10_000_000.3 + 0.2 * cells[7]);
        *cells =
            vec![1.7e9 + row, steady, twin, daily, total, level, row / 2.0, fine, 3.0, f64::NAN];
    }
    let folder = Folder::with(&[("reference.csv", &csv(header, rows))]);
    let result = folder.json("calibrate reference.csv --output model");
    assert_eq!(result["left_out"], json!([{ "name": "timestamp", "reason": "dates or times" }]));
    let learned = |name| &column(&result, name)["learned"];
    let is_near = |name, field, truth: f64| {
        (learned(name)[field].as_f64().unwrap() / truth - 1.0).abs() < 0.1
    };
    assert!(is_near("steady", "centre", 50.0) && is_near("steady", "spread", 2.0));
    assert!(is_near("daily", "cycle", 100.0) && learned("steady")["cycle"].is_null());
    assert_eq!(column(&result, "twin")["follows"], json!(["steady"]));
    assert!(learned("fixed")["behaviour"] == "constant" && learned("none")["centre"].is_null());
    assert!(learned("fine")["fits_float"] == false && learned("steady")["fits_float"] == true);

    let report = folder.text("calibrate reference.csv --output model");
    assert!(report.lines().all(|line| line.chars().count() <= 100) && !report.contains("exclude"));
    assert!(
        header.split(',').skip(1).all(|name| report.contains(&format!("  {name}: "))),
        "{report}"
    );
    assert!(report.contains("shape of \"daily\"") && report.contains("too coarse for \"fine\""));
    folder.refuses("export model", &["model: column \"fine\"", "float"]);
}

#[test]
fn a_wide_table_is_described_on_one_screen() {
    let folder = Folder::with(&[("reference.csv", &csv("", normal_rows(1, 300, 60, |_, _| {})))]);
    let report = folder.text("calibrate reference.csv --output model");
    assert!(report.lines().count() < 40 && report.contains("and 40 more columns"), "{report}");
}

#[test]
fn empty_rows_in_a_reference_are_gaps_but_those_below_it_are_not() {
    for (header, width, empty) in [("a,b", 2, ",\n"), ("a", 1, "\n")] {
        let rows = normal_rows(1, 600, width, |_, _| {});
        let text = csv(header, &rows[..300])
            + &empty.repeat(50)
            + &csv("", &rows[300..])
            + &empty.repeat(70);
        let result = Folder::with(&[("reference.csv", &text)])
            .json("calibrate reference.csv --output model");
        assert_eq!((&result["rows"], &column(&result, "a")["missing"]), (&json!(650), &json!(50)));
    }
}
