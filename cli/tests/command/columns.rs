//! Measurements are used, and keys, clocks and bookkeeping are left out and named.

use crate::common::{Folder, column};
use crate::layouts::{frame, names};
use samedist::table::Frame;

/// A table of 30 rows with this column, and another beside it.
fn beside_another(name: &str, cell: impl Fn(usize) -> String) -> String {
    let rows = (0..30).map(|row| format!("{}\t{}.5\n", cell(row), row * row % 7));
    format!("{name}\tother\n{}", String::from_iter(rows))
}

/// The rows' numbers, out of order.
fn scattered(row: usize) -> usize {
    row * 7 % 30
}

type Cell = fn(usize) -> String;

#[test]
fn files_of_samplers_loggers_and_spreadsheets() {
    let stan = "accept_stat__ stepsize__ treedepth__ n_leapfrog__ divergent__ energy__";
    let cases = [
        ("minutes-x.csv minutes-y.csv", true, "k:numeric v:numeric", ""),
        ("timedelta-x.csv timedelta-y.csv", true, "k:numeric v:numeric", ""),
        ("version-x.csv version-y.csv", true, "k:numeric v:categorical", ""),
        ("key-x.csv key-y.csv", false, "spend:numeric", "customer_id"),
        ("sampler-x.csv sampler-y.csv", false, "lp__:numeric rate:numeric", stan),
        ("draws.csv --by .chain", false, "rate:numeric", ".iteration .draw"),
        ("logger-x.dat logger-y.dat", false, "Soil_C:numeric Batt:numeric", "TIMESTAMP RECORD"),
        ("numbered-x.csv numbered-y.csv", false, "grade:categorical pay:numeric", ""),
        ("boolean-x.csv boolean-y.csv", false, "load:numeric passed:categorical", ""),
        (
            "boolean-x.csv boolean-y.csv --categorical passed",
            false,
            "load:numeric passed:categorical",
            "",
        ),
        ("key-x.csv key-y.csv --columns customer_id", true, "customer_id:numeric", ""),
    ];
    let folder = Folder::with_saved_files();
    for (files, differ, used, left_out) in cases {
        let result = folder.json(&format!("test {files}"));
        let list = |field: &str, keys: &[&str]| {
            let entry = |item: &serde_json::Value| {
                Vec::from_iter(keys.iter().map(|key| item[key].as_str().unwrap())).join(":")
            };
            Vec::from_iter(result[field].as_array().unwrap().iter().map(entry)).join(" ")
        };
        assert_eq!(result["rejected"], differ, "{files}");
        assert_eq!(
            [list("columns", &["name", "reading"]), list("left_out", &["name"])],
            [used, left_out]
        );
    }
    folder.refuses("test powers-x.csv powers-y.csv", &["line 2", "\"cells\"", "10⁶"]);
    folder.refuses("test powers-x.csv powers-x.csv", &["line 2", "10⁶"]);
}

#[test]
fn durations_are_seconds_in_any_spelling() {
    let spellings: [(Cell, f64); 10] = [
        (|n| format!("{n}:09"), 7.0 * 60.0 + 9.0),
        (|n| format!("{n}:09.5"), 7.0 * 60.0 + 9.5),
        (|n| format!("00:{n:02}:09"), 7.0 * 60.0 + 9.0),
        (|n| format!("{:02}:30", n % 24), 7.5 * 3600.0),
        (|n| if n == 7 { "19:30".into() } else { format!("1:{n:02}:03") }, 19.5 * 60.0),
        (|n| format!("-1 days +23:{n:02}:00"), -53.0 * 60.0),
        (|n| format!("{n} days, 2:00:00"), 170.0 * 3600.0),
        (|n| format!("{n}h 30m"), 7.5 * 3600.0),
        (|n| format!("{n} ms"), 0.007),
        (|n| format!("PT{n}M"), 420.0),
    ];
    for (cell, seconds) in spellings {
        let frame = frame(beside_another("time", |row| cell(scattered(row))));
        assert_eq!(
            (frame.fields.len(), frame.tables[0].column(0).nth(1)),
            (2, Some(seconds)),
            "{}",
            cell(7)
        );
    }
}

#[test]
fn a_saved_witness_reads_minutes_as_its_test_did() {
    let folder = Folder::with_saved_files();
    folder.text("test minutes-x.csv minutes-y.csv --method logit --save-witness witness");
    folder.write("clock.csv", "k,v\n0,13:38\n0,11:00\n");
    folder.write("seconds.csv", "k,v\n0,818\n0,660\n");
    assert_eq!(folder.text("score witness clock.csv"), folder.text("score witness seconds.csv"));
}

#[test]
fn only_keys_clocks_and_bookkeeping_are_left_out() {
    let (counting, shuffled): (Cell, Cell) =
        (|row| (100 + row).to_string(), |row| scattered(row).to_string());
    let left_out: [(&str, Cell); 12] = [
        ("order_id", |row| if row == 4 { "NA".into() } else { scattered(row).to_string() }),
        ("PassengerId", shuffled),
        ("id_order", shuffled),
        ("userid", counting),
        ("Sample No.", counting),
        ("iteration", |row| (row % 15 * 10).to_string()),
        ("X", |row| (row + 1).to_string()),
        ("Uhrzeit", |row| format!("9:{row:02}:00")),
        ("Time", |row| format!("10:{:02}:{:02}", row * row / 60, row * row % 60)),
        ("timestamp", |row| (1_700_000_000_000 + scattered(row)).to_string()),
        ("time", |row| (1_700_000_000 + row * row).to_string()),
        ("log_g__", shuffled),
    ];
    let used: [(&str, Cell); 9] = [
        ("age", counting),
        ("height", counting),
        ("lipid", shuffled),
        ("case", |row| (row % 2).to_string()),
        ("price_index", |row| (100 + row * row).to_string()),
        ("store_id", |row| (row % 3).to_string()),
        ("finish", |row| format!("02:{:02}:{:02}", row * row / 60, row * row % 60)),
        ("time_ns", |row| (1_700_000_000 + scattered(row)).to_string()),
        ("chain", |row| (row / 10).to_string()),
    ];
    let named = |frame: &Frame| Vec::from_iter(frame.left_out.iter().map(|left| left.name.clone()));
    for (name, cell) in left_out {
        assert_eq!(named(&frame(beside_another(name, cell))), [name]);
    }
    for (name, cell) in used {
        assert_eq!(names(&frame(beside_another(name, cell))), [name, "other"]);
    }
    assert_eq!(
        names(&frame("chain,draw,mu,step_size\n0,0,1.5,0.1\n0,1,2.5,0.1\n0,2,0.5,0.1\n")),
        ["mu"]
    );
}

#[test]
fn labels_with_digits_are_categories_and_measurements_are_not() {
    let labels: [Cell; 9] = [
        |n| format!("{}. {}", n % 10, &"abcdefghijklm"[n % 10..][..3]),
        |n| format!("{}th", 4 + n % 12),
        |n| format!("{}-{}", n % 10 * 5, n % 10 * 5 + 4),
        |n| format!("({},{}]", n % 10, n % 10 + 1),
        |n| format!("1.{}.10", n % 12),
        |n| format!("20{}-{}", 13 + n % 9, 14 + n % 9),
        |n| format!("{}{}", n % 9 + 1, ["A", "B", "C", "D"][n % 4]),
        |n| format!("{} mg", n % 3 * 10),
        |n| ["0", "1", "2", "3+"][n % 4].into(),
    ];
    for cell in labels {
        assert!(frame(beside_another("kind", cell)).fields[0].has_labels(), "{}", cell(1));
    }
    let measurements: [Cell; 8] = [
        |n| format!("np.float64({n}.5)"),
        |n| format!("{n} m"),
        |n| format!("{}/80", 110 + n),
        |n| format!("5'{n}\""),
        |n| format!("{n}.5 ± 0.2"),
        |n| format!("1.{n}D+03"),
        |n| format!("3:{n:02} min"),
        |n| format!("{n}½"),
    ];
    let folder = Folder::new();
    for cell in measurements {
        folder.write("bad.tsv", beside_another("size", cell));
        folder.refuses("test bad.tsv bad.tsv", &["line 2", "\"size\"", &cell(0)]);
    }
}

#[test]
fn truths_are_the_same_in_any_spelling() {
    let folder = Folder::new();
    folder.write("x", beside_another("ok", |row| ["False", "True", "True"][row % 3].into()));
    folder.text("test x x --method ume --save-witness witness");
    for [no, yes] in [["0", "1"], ["0.0", "1.0"], ["F", "T"], ["no", "yes"]] {
        folder.write("y", beside_another("ok", |row| [no, yes, yes][row % 3].into()));
        assert_eq!(column(&folder.json("test x y"), "ok")["p_value"], 1.0, "{yes}");
        assert_eq!(folder.text("score witness y"), folder.text("score witness x"), "{yes}");
    }
    let three = frame(beside_another("ok", |row| ["T", "F", "N"][row % 3].into()));
    assert_eq!(three.fields[0].labels.len(), 3);
}
