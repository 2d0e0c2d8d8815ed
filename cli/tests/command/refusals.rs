//! Bad input and usage exit with status 2, and the message names the cause and the place.

use crate::common::{Folder, csv, normal_rows, npy};

const GOOD: &str = "a,b\n1,2\n3,5\n4,1\n";

#[test]
fn faults_in_a_file_are_named_with_their_place() {
    let units = String::from_iter((0..9).map(|row| format!("{row} mm,1\n")));
    let cases: &[(&[u8], &[&str])] = &[
        (b"", &["bad.csv", "empty"]),
        (b"a,b\n", &["0 rows"]),
        (b"a,b\n1,2\n", &["bad.csv", "at least 2 rows", "there are 1"]),
        (b"a,b\n1,2\n\n3,oops\n4,5\n", &["bad.csv", "line 4", "\"b\"", "\"oops\""]),
        (b"a,b\n1,?\n3,?\n4,?\n5,?\n", &["line 2", "\"?\"", "--missing"]),
        (b"1,oops\n3,4\n5,6\n7,8\n", &["line 1", "--header"]),
        (b"b,a\n1,2\n3,inf\n", &["line 3", "column \"a\"", "infinite"]),
        (b"a,b\n1,2\n3,1e999\n", &["line 3", "column \"b\"", "infinite"]),
        (b"a,b\n1,2\n3\n4,5\n", &["line 3", "expected 2", "found 1"]),
        (b"a,b\n1,2\n3,4,5\n4,5\n", &["line 3", "found 3"]),
        (b"a,b\n1,2\n3,\"4\n5,6\n", &["line 3", "quote"]),
        (b"a,a\n1,2\n3,4\n", &["two columns", "\"a\""]),
        (b"a,c\n1,2\n3,4\n", &["only good.csv has \"b\"", "only bad.csv has \"c\""]),
        (b"1,2,3\n4,5,6\n", &["2 columns", "has 3"]),
        (b"a,b\n1,\"1,234\"\n3,4\n", &["line 2", "\"b\"", "--decimal"]),
        (b"a;b\n1,5;1.234\n3;4\n", &["line 2", "\"b\"", "--decimal"]),
        (b"a;b\n1;1.5\n3;4,5\n", &["line 3", "line 2", "--decimal"]),
        (b"a,b\n1,2\n,\n,\n,\n,\n3,4\n", &["line 3", "4 rows", "--empty-rows"]),
        (b"a,b\n1,2\n3,caf\xe9\n", &["line 3", "UTF-8", "--encoding"]),
        (b"[{\"a\":1,\"b\":2}]", &["not a text table"]),
        (b"PK\x03\x04\x14\0\0\0\x08\0\0\0", &["not a text table"]),
    ];
    let folder = Folder::with(&[("good.csv", GOOD)]);
    for (bytes, words) in cases {
        folder.write("bad.csv", bytes);
        folder.refuses("test good.csv bad.csv", words);
    }
    for (text, words) in [
        (format!("a,b\n{units}"), ["line 2", "\"0 mm\"", "unit"]),
        ("a,b\nAA,1\nAa,2\n".into(), ["line 3", "\"Aa\"", "--letter-case"]),
        (
            String::from_iter((0..30).map(|row| format!("u{row}\n"))),
            ["bad.csv", "label of its own", "no other"],
        ),
        ("when\n2024-01-01\n2024-01-02\n".into(), ["\"when\"", "dates", "--columns"]),
    ] {
        folder.write("bad.csv", text);
        folder.refuses("indep bad.csv bad.csv", &words);
    }
    folder.write("bad.csv", ",\n,\n");
    folder.refuses("test good.csv bad.csv --separator , --empty-rows missing", &["empty"]);
    folder.write("bad.csv", "when\n01/02/2024\n03/02/2024\n");
    folder.refuses("test bad.csv bad.csv --columns when", &["line 2", "01/02/2024", "2024-01-31"]);
}

#[test]
fn arrays_that_are_not_tables_or_claim_too_much() {
    let cases = [
        (npy("'<f8'", false, "(900000000, 900000)", &[0; 16]), "900000000 rows"),
        (npy("'<f8'", false, "(100000000, 8)", &[0; 16]), "only 2 can be read"),
        (npy("'<f8'", false, "(18446744073709551615, 3)", &[]), "impossible size"),
        (npy("'<f8'", false, "(1, 2000000)", &[]), "limit"),
        (npy("'<f8'", false, "(0, 3)", &[]), "0 rows"),
        (npy("'<f8'", false, "(1, 1, 1, 1, 1)", &[0; 8]), "5 dimensions"),
        (npy("'<c16'", false, "(1,)", &[0; 16]), "real numbers"),
        (npy("'|O'", false, "(1,)", &[0; 8]), "real numbers"),
        (npy("[('a', '<f8')]", false, "(1,)", &[0; 8]), "real numbers"),
        (
            npy("'<f8'", false, "(2,)", &[1.0, f64::INFINITY].map(f64::to_le_bytes).concat()),
            "row 2, column 1",
        ),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), "4294967295 bytes"),
        (b"\x93NUMPY\x01\x00\x40\x00{".into(), "cut short"),
    ];
    let folder = Folder::new();
    for (bytes, word) in cases {
        folder.write("bad.npy", bytes);
        folder.refuses("test bad.npy bad.npy", &["bad.npy", word]);
    }
}

#[test]
fn flags_are_named_as_they_were_typed() {
    let cases: &[(&str, &[&str])] = &[
        ("test penguins.csv", &["<Y>"]),
        ("test absent.csv penguins.csv", &["absent.csv"]),
        ("test - -", &["standard input"]),
        ("test penguins.csv --by species --groups Adelie", &["--groups", "labels"]),
        ("test penguins.csv --by species --groups Adelie,Emperor", &["\"Emperor\"", "\"Gentoo\""]),
        ("test penguins.csv --by species --groups Adelie,adelie", &["same group"]),
        ("test penguins.csv --by colour", &["no column \"colour\"", "\"island\""]),
        ("demo --exclude colour", &["no column \"colour\""]),
        ("demo --alpha -1", &["--alpha"]),
        ("demo --resamples 99999999999", &["--resamples", "10000000"]),
        ("demo --threads 0", &["--threads"]),
        ("demo --method fssd", &["fssd", "auto"]),
        ("demo --method mmd --bandwidth 1,2", &["--bandwidth"]),
        ("demo --method mmd --epochs 3", &["epochs"]),
        ("demo --method mmd --save-surface s", &["--save-surface"]),
        ("demo --image 28x28 --columns 3,4", &["--image", "2"]),
        ("demo --clusters sex", &["line 5", "\"sex\"", "missing"]),
        ("demo --memory-limit 1K", &["--memory-limit"]),
        ("demo --memory-limit 100K", &["--memory-limit"]),
        ("demo --plot plot.png", &[".svg"]),
        ("demo --plot absent/plot.svg", &["absent/plot.svg"]),
        ("gof penguins.csv", &["--scores", "--mixture"]),
        ("gof penguins.csv --mixture 1", &["\"species\"", "--columns"]),
        (
            "gof penguins.csv --mixture 1 --columns 3,4",
            &["line 5", "bill_length_mm", "--complete-rows"],
        ),
        ("score penguins.csv penguins.csv", &["penguins.csv", "not data that samedist saved"]),
    ];
    let folder = Folder::new();
    cases.iter().for_each(|(arguments, words)| folder.refuses(arguments, words));
}

#[test]
fn models_and_pairs_must_fit_their_samples() {
    let rows = normal_rows(1, 30, 2, |_, _| {});
    let folder = Folder::with(&[
        ("sample.csv", &csv("a,b", &rows)),
        ("short.csv", &csv("a,b", &rows[1..])),
        ("narrow.csv", &csv("a", rows.iter().map(|row| &row[..1]))),
        (
            "holed.csv",
            &csv(
                "b,a",
                normal_rows(2, 30, 2, |row, cells| {
                    cells[0] = if row == 6 { f64::NAN } else { 1.0 }
                }),
            ),
        ),
        ("flat.json", r#"{"mean": [0, 0], "covariance": [[1, 2], [2, 1]]}"#),
        ("x.csv", "x\n1\n\n2\n3\n4\n5\n"),
        ("y.csv", "y\n1\n2\n3\n\n4\n5\n"),
    ]);
    folder.refuses("gof sample.csv --scores short.csv", &["short.csv", "29", "30"]);
    folder.refuses("gof sample.csv --scores narrow.csv", &["narrow.csv", "missing: \"b\""]);
    folder.write("wide.csv", csv("a,other", &rows));
    folder.refuses("gof sample.csv --scores wide.csv --columns a", &["2 columns", "1"]);
    folder.refuses("gof sample.csv --scores holed.csv", &["holed.csv", "line 8", "\"b\""]);
    folder.refuses("gof sample.csv --model flat.json", &["flat.json", "positive definite"]);
    folder.refuses("indep sample.csv short.csv", &["30", "short.csv has 29"]);
    folder.refuses("indep x.csv y.csv --method hsic", &["line 4", "empty lines"]);
}

#[test]
fn endless_or_huge_input_is_refused() {
    let folder = Folder::with(&[("many.csv", &"1\n2\n".repeat(60_000))]);
    folder.refuses("test many.csv many.csv --method energy", &["240000", "use auto"]);
    for (cell, count, cause) in [("1,", 1_100_000, "columns"), ("1", 70 << 20, "longer than")] {
        let output = folder.piped("test - many.csv", cell.repeat(count).as_bytes());
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}
