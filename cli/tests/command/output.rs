//! Reports, JSON, plots, exit statuses and saved files.

use crate::common::{Folder, PENGUINS, column, csv, normal_rows, svg_texts};
use samedist::{InstructionSet, Method, Question};

#[test]
fn every_method_reports_and_plots_in_one_two_and_more_columns() {
    let folder = Folder::new();
    for method in Method::ALL {
        for columns in ["bill_length_mm", "bill_length_mm,5", "bill_length_mm,4,5,year"] {
            let job = match method.question() {
                Question::TwoSample => "demo --columns",
                Question::GoodnessOfFit => "gof penguins.csv --mixture 1 --complete-rows --columns",
                Question::Independence => "indep penguins.csv --y-columns species --x-columns",
                other => panic!("{other:?} has no case here"),
            };
            let arguments = format!(
                "{job} {columns} --method {} --resamples 39 --plot plot.svg",
                method.name()
            );
            let result = folder.json(&arguments);
            assert_eq!(result["method"], method.name());
            assert!(
                ["statistic", "p_value", "seconds"].iter().all(|field| result[field].is_f64()),
                "{arguments}"
            );
            let texts = svg_texts(&folder);
            assert!(texts.iter().any(|text| text.starts_with("observed: ")), "{arguments}");
            let names = result["columns"].as_array().unwrap();
            assert!(
                names.iter().any(|column| texts.iter().any(|text| column["name"] == **text)),
                "{arguments}"
            );
            assert!(
                folder.text(&arguments).contains(result["verdict"].as_str().unwrap()),
                "{arguments}"
            );
        }
    }
}

#[test]
fn plots_survive_awkward_values() {
    let changes: [fn(usize, f64) -> f64; 7] = [
        |_, _| 3.0,
        |_, _| f64::NAN,
        |_, value| value * 1e300,
        |_, value| value * 1e-310,
        |_, value| value.signum() * f64::MAX,
        |_, value| 1e15 + value.round(),
        |row, value| if row == 0 { 1e12 } else { value.round().max(1.0) },
    ];
    let folder = Folder::new();
    for change in changes {
        for (name, seed) in [("x.csv", 0), ("y.csv", 1)] {
            folder.write(
                name,
                csv(
                    "a,b",
                    normal_rows(seed, 30, 2, |row, cells| {
                        cells.iter_mut().for_each(|cell| *cell = change(row, *cell))
                    }),
                ),
            );
        }
        for job in
            ["test", "test --method me --columns a", "test --method energy --scale none", "indep"]
        {
            folder.text(&format!("{job} x.csv y.csv --resamples 39 --plot plot.svg"));
            assert!(
                svg_texts(&folder)
                    .iter()
                    .all(|text| !text.contains("NaN") && !text.contains("inf"))
            );
        }
    }
}

#[test]
fn the_demo_names_what_differs_on_one_screen() {
    let folder = Folder::new();
    let result = folder.json("demo");
    let p_value = |name| column(&result, name)["p_value"].as_f64().unwrap();
    assert!(p_value("bill_length_mm") < 0.01 && p_value("island") < 0.01 && p_value("sex") > 0.05);

    let report = folder.text("test penguins.csv --by species --groups Adelie,Chinstrap");
    let places = ["Verdict", "Size", "Columns", "Rows", "Read as"]
        .map(|heading| report.find(heading).unwrap());
    assert!(places.is_sorted() && report.contains(InstructionSet::detect().name()));
    assert!(report.lines().count() <= 30 && report.lines().all(|line| line.chars().count() <= 100));
    assert!(folder.text("demo --instruction-set portable").contains("portable instructions"));
}

#[test]
fn check_turns_a_rejection_into_status_1() {
    let folder = Folder::new();
    let statuses = ["demo", "demo --check", "test penguins.csv penguins.csv --check"]
        .map(|arguments| folder.status(arguments));
    assert_eq!(statuses, [0, 1, 0]);
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = Folder::new();
    for (arguments, status) in
        [("demo --csv", 0), ("demo --check --plot plot.svg", 1), ("demo --alpha 2", 2)]
    {
        let closed = || std::io::pipe().unwrap().1;
        assert_eq!(
            folder.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code(),
            Some(status)
        );
    }
    assert!(!svg_texts(&folder).is_empty());
}

#[test]
fn names_and_labels_stay_text() {
    let names = ["=1<b>&\"*/\u{1b}[2J", "<script>\u{202e}\n\u{9b}"];
    let quote = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let rows = (0..600).map(|row| {
        format!(
            "{},{},{}\n",
            row % 2,
            row % 2 * 9 + row * 7919 % 13,
            quote(names[usize::from(row % 4 == 1)])
        )
    });
    let folder = Folder::with(&[(
        "t.csv",
        &format!("g,{},{}\n{}", quote(names[0]), quote(names[1]), String::from_iter(rows)),
    )]);
    let job = "test t.csv --by g --method me --plot plot.svg --save-witness w";
    assert_eq!(folder.json(job)["columns"][1]["name"], names[1]);
    assert!(svg_texts(&folder).iter().any(|text| text == "=1<b>&\"*/\\u{1b}[2J"));
    let refusal = String::from_utf8(folder.piped("test t.csv --by nothing", b"").stderr).unwrap();
    for text in [
        folder.text(job),
        folder.text("test t.csv --by g"),
        folder.text("score w t.csv"),
        folder.text("export w"),
        refusal,
    ] {
        assert!(!text.contains(['\u{1b}', '\u{202e}', '\u{9b}']), "{text}");
    }
    assert!(!folder.text("score w t.csv").contains('='));
    let header = folder.text("export w");
    assert_eq!(header.matches("*/").count(), header.matches("/*").count());
}

#[test]
fn a_saved_witness_scores_rows_as_the_test_did() {
    let folder = Folder::new();
    let reversed = PENGUINS
        .lines()
        .map(|line| Vec::from_iter(line.rsplit(',')).join(";").to_uppercase() + "\n");
    folder.write("other.csv", String::from_iter(reversed));
    for method in ["logit", "mmd", "me"] {
        let result = folder.json(&format!("demo --method {method} --save-witness w --full"));
        let scored = folder.json("score w other.csv");
        for (line, expected) in result["row_line"]
            .as_array()
            .unwrap()
            .iter()
            .zip(result["row_witness"].as_array().unwrap())
        {
            let found = &scored["witness"][line.as_u64().unwrap() as usize - 2];
            assert!(
                (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-4,
                "{method}"
            );
        }
    }
    assert!(folder.text("score w penguins.csv").starts_with("line,witness\n2,"));
    folder.write("renamed.csv", PENGUINS.replace("year", "age"));
    folder.refuses("score w renamed.csv", &["renamed.csv", "missing: \"year\""]);
    folder.write("short", &folder.read("w")[..90]);
    folder.refuses("score short penguins.csv", &["short", "cut short"]);
}

#[test]
fn saving_harms_no_file() {
    let folder = Folder::with(&[("old", "good")]);
    let job = "test penguins.csv --by sex --method mmd";
    folder.refuses(&format!("{job} --save-witness ./penguins.csv"), &["an input"]);
    folder.refuses(&format!("{job} --save-witness old --plot old"), &["two outputs"]);
    folder.refuses(&format!("{job} --save-witness old --alpha 2"), &["--alpha"]);
    assert_eq!(folder.read("old"), b"good");

    // A second link keeps the old contents only if the file was replaced, not written over.
    std::fs::hard_link(folder.path("old"), folder.path("link")).unwrap();
    folder.text(&format!("{job} --save-witness old"));
    assert!(folder.read("old").starts_with(b"samedist") && folder.read("link") == b"good");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("penguins.csv", folder.path("alias")).unwrap();
        folder.refuses(&format!("{job} --save-witness alias"), &["an input"]);
        let input = std::fs::File::open(folder.path("penguins.csv")).unwrap();
        let redirected = folder
            .command("test - --by sex --method mmd --save-witness penguins.csv")
            .stdin(input)
            .output();
        assert_eq!(redirected.unwrap().status.code(), Some(2));
    }
    assert_eq!(folder.read("penguins.csv"), PENGUINS.as_bytes());
}
