//! The contract for values, wherever reading a file could break it, and each question on real rows.

use crate::common::{Folder, PENGUINS, column, csv, normal_rows};
use serde_json::json;

fn pair(
    header: &str,
    rows: usize,
    columns: usize,
    change: impl Fn(usize, usize, &mut [f64]),
) -> Folder {
    let [x, y] = [0, 1].map(|side| {
        csv(header, normal_rows(side as u64, rows, columns, |row, cells| change(side, row, cells)))
    });
    Folder::with(&[("x.csv", &x), ("y.csv", &y)])
}

#[test]
fn p_values_at_their_ends() {
    let folder = pair("", 10, 1, |side, row, cells| cells[0] = (100 * side + row) as f64);
    let result = folder.json("test x.csv y.csv --resamples 99");
    assert_eq!(
        (&result["p_value"], &result["at_floor"], &result["rows"]),
        (&json!(0.01), &json!(true), &json!([10, 10]))
    );

    let folder = pair("v", 20, 1, |side, _, cells| cells[0] = 3.0 + side as f64);
    assert_eq!(folder.p_value("test x.csv x.csv"), 1.0);
    assert!(folder.p_value("test x.csv y.csv") < 0.05);
    let report = folder.text("test x.csv x.csv");
    assert!(report.contains("no difference found") && !report.contains("the same"));
    assert!(pair("v", 2, 1, |_, _, _| {}).text("test x.csv y.csv").contains("too few rows"));
}

#[test]
fn digits_survive_large_offsets_and_extreme_scales() {
    let p_value = |change: fn(f64) -> f64| {
        pair("t", 60, 1, |side, _, cells| {
            cells[0] = change((8.0 * cells[0]).round() / 8.0 + side as f64 / 4.0)
        })
        .p_value("test x.csv y.csv --method energy")
    };
    let plain = p_value(|value| value);
    assert!(plain > 0.001 && plain < 1.0);
    assert_eq!(
        [
            p_value(|value| value + 1e9),
            p_value(|value| value * 1e300),
            p_value(|value| value * 1e-300)
        ],
        [plain; 3]
    );
}

#[test]
fn missing_cells_are_counted_and_are_evidence() {
    let folder = pair("a,b", 200, 2, |side, row, cells| {
        cells[1] = if side == 1 && row % 10 < 3 { f64::NAN } else { cells[1] }
    });
    folder.write("y.csv", String::from_utf8(folder.read("y.csv")).unwrap().replace("NaN", ""));
    let result = folder.json("test x.csv y.csv");
    assert_eq!((&result["rejected"], &column(&result, "b")["missing"]), (&json!(true), &json!(60)));
}

#[test]
fn each_kind_of_column_is_read_and_named() {
    let file = |side: usize, kinds: [&str; 2]| {
        let rows = (0..60).map(|row| {
            format!(
                "{0},u{0},7,{1},2024-0{2}-01,{3}\n",
                60 * side + row,
                kinds[row % 2],
                side + 1,
                row % 7
            )
        });
        format!("ID,user,same,kind,day,x\n{}", String::from_iter(rows))
    };
    let folder = Folder::with(&[
        ("x.csv", &file(0, ["cat", "dog"])),
        ("y.csv", &file(1, ["Cat", "DOG"])),
        ("z.csv", &file(1, ["cat", "emu"])),
    ]);
    let result = folder.json("test x.csv y.csv");
    let readings = ["user", "same", "kind", "x"]
        .map(|name| column(&result, name)["reading"].as_str().unwrap());
    assert_eq!(readings, ["identifier", "constant", "categorical", "numeric"]);
    assert_eq!(
        result["left_out"],
        json!([{ "name": "ID", "reason": "row numbers" }, { "name": "day", "reason": "dates or times" }])
    );
    assert_eq!(result["rejected"], false);
    for arguments in [
        "test x.csv z.csv",
        "test x.csv y.csv --columns day,x",
        "test x.csv y.csv --categorical day",
    ] {
        assert_eq!(folder.json(arguments)["rejected"], true, "{arguments}");
    }
    assert_eq!(folder.json("test x.csv z.csv --exclude kind")["rejected"], false);
}

#[test]
fn groups_files_and_standard_input_agree() {
    let species = |name| {
        String::from_iter(
            PENGUINS
                .split_inclusive('\n')
                .filter(|line| line.starts_with("species") || line.starts_with(name)),
        )
    };
    let folder = Folder::with(&[("x.csv", &species("Gentoo")), ("y.csv", &species("Adelie"))]);
    let grouped = folder.json("test penguins.csv --by SPECIES --groups gentoo,Adelie --threads 1");
    let piped =
        folder.piped("test x.csv - --exclude species --threads 3 --json", &folder.read("y.csv"));
    let piped: serde_json::Value = serde_json::from_slice(&piped.stdout).unwrap();
    for field in ["statistic", "threshold", "rows", "columns"] {
        assert_eq!(grouped[field], piped[field], "{field}");
    }
}

#[test]
fn telling_rows_are_lines_of_the_file() {
    let rows = normal_rows(3, 110, 2, |row, cells| {
        cells[0] = f64::from(row % 11 >= 4);
        cells[1] += if row % 11 == 10 { 9.0 } else { 0.0 };
    });
    let folder = Folder::with(&[("both.csv", &format!("A title\n\n{}", csv("group,v", rows)))]);
    let result = folder.json("test both.csv --by group --method logit");
    assert_eq!(result["rows"], json!([40, 70]));
    for row in result["telling_rows"][1].as_array().unwrap() {
        assert_eq!((row["line"].as_u64().unwrap() - 4) % 11, 10);
    }
}

#[test]
fn given_locations_and_bandwidth_learn_nothing() {
    let folder = pair("a,b", 50, 2, |_, _, _| {});
    folder.write("places.csv", "B,A\n1,2\n");
    let result = folder.json(
        "test x.csv y.csv --method ume --scale none --bandwidth 1.5 --locations-file places.csv",
    );
    assert_eq!((&result["rows_tested"], &result["bandwidths"]), (&json!(100), &json!([1.5])));
    let kernel =
        |row: &Vec<f64>| (-((row[0] - 2.0).powi(2) + (row[1] - 1.0).powi(2)) / 4.5).exp() / 50.0;
    let [x, y] =
        [0, 1].map(|seed| normal_rows(seed, 50, 2, |_, _| {}).iter().map(kernel).sum::<f64>());
    assert!((result["locations"][0]["witness"].as_f64().unwrap() - (x - y)).abs() < 1e-5);
}

#[test]
fn scores_are_matched_by_name_or_else_by_position() {
    let rows = normal_rows(4, 200, 2, |_, cells| cells[1] *= 3.0);
    let scores = |order: [usize; 2]| {
        rows.iter().map(move |row| order.map(|column| -row[column] / [1.0, 9.0][column]))
    };
    let folder = Folder::with(&[
        ("sample.csv", &csv("a,b", &rows)),
        ("named.csv", &csv("b,a", scores([1, 0]))),
        ("placed.csv", &csv("da,db", scores([0, 1]))),
        ("model.json", r#"{"mean": [0, 0], "covariance": [[1, 0], [0, 9]]}"#),
    ]);
    let statistic = |model| {
        folder.json(&format!("gof sample.csv --method ksd {model}"))["statistic"].as_f64().unwrap()
    };
    assert_eq!(statistic("--scores named.csv"), statistic("--scores placed.csv"));
    assert!((statistic("--scores named.csv") - statistic("--model model.json")).abs() < 1e-6);
}

#[test]
fn the_penguins_answer_all_three_questions() {
    let folder = Folder::new();
    for arguments in [
        "demo",
        "test penguins.csv --by species --groups Adelie,Chinstrap",
        // The file is grouped by species, which these columns alone cannot tell from a series.
        "gof penguins.csv --columns bill_length_mm,bill_depth_mm --mixture 1 --complete-rows --block-length 1",
        "indep penguins.csv --x-columns flipper_length_mm --y-columns body_mass_g --block-length 1",
        "indep penguins.csv --x-columns species --block-length 1",
    ] {
        assert!(folder.p_value(arguments) < 0.01, "{arguments}");
    }
    assert_eq!(folder.text("demo --csv"), PENGUINS);
}
