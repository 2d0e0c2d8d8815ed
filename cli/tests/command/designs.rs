//! Many groups, pairs, given columns, weights and a tolerance, from files.

use crate::common::{Folder, PENGUINS, column, csv, normal_rows, svg_texts};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const SLEEP: &str = include_str!("../../data/sleep.csv");
const WAGES: &str = include_str!("../../data/wages.csv");

/// One field of each entry of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in {text}");
    }
}

/// The header of a table, and the rows that `keep` picks by their cells.
fn rows_where(table: &str, keep: impl Fn(&[&str]) -> bool) -> String {
    let (header, rows) = table.split_once('\n').unwrap();
    let kept = rows.lines().filter(|row| keep(&Vec::from_iter(row.split(','))));
    [header].into_iter().chain(kept).map(|row| format!("{row}\n")).collect()
}

/// Four files of three columns. In c.csv, the column v is higher by one standard deviation.
fn four_clinics() -> Folder {
    let folder = Folder::new();
    for (name, seed) in ["a", "b", "c", "d"].into_iter().zip(0..) {
        let shift = if name == "c" { 1.0 } else { 0.0 };
        let rows = normal_rows(seed, 100 + 10 * seed as usize, 3, |_, row| row[1] += shift);
        folder.write(&format!("{name}.csv"), csv("u,v,w", rows));
    }
    folder
}

#[test]
fn the_group_that_stands_out_is_named_with_its_column() {
    let (folder, test) = (four_clinics(), "test a.csv b.csv c.csv d.csv --alpha 0.01");
    let result = folder.json(test);
    assert_eq!(each(&result["groups"], "name"), json!(["a.csv", "b.csv", "c.csv", "d.csv"]));
    assert_eq!(each(&result["groups"], "rows"), json!([100, 110, 120, 130]));
    assert_eq!(result["rows"], each(&result["groups"], "rows"));
    assert_eq!(result["effective_rows"], each(&result["groups"], "effective_rows"));
    let groups = result["groups"].as_array().unwrap();
    let stand_out = Vec::from_iter(groups.iter().map(|group| number(&group["p_value"]) <= 0.01));
    assert_eq!(stand_out, [false, false, true, false]);
    assert_eq!(each(&groups[2]["columns"], "name"), json!(["v"]));
    assert_eq!(column(&result, "v")["group"], "c.csv");
    assert_eq!(column(&result, "v")["distance"], result["distance"]);

    let report = folder.text(&format!("{test} --plot plot.svg"));
    assert_says(&report, &["4 groups", "d.csv: 130 rows", "higher in c.csv (median: ", "the rest"]);
    assert!(!report.split(|c: char| !c.is_alphabetic()).any(|word| word == "Y"), "{report}");
    assert_says(&svg_texts(&folder).join(" "), &["c.csv stands out", "Higher in c.csv"]);
    folder.refuses(&format!("{test} --save-witness w"), &["no witness"]);
}

#[test]
fn groups_keep_the_order_in_which_they_occur_or_are_named() {
    let folder = Folder::new();
    let names =
        |flags: &str| each(&folder.json(&format!("test penguins.csv {flags}"))["groups"], "name");
    assert_eq!(names("--by island"), json!(["Torgersen", "Biscoe", "Dream"]));
    let named = names("--by island --groups dream,Torgersen,Biscoe");
    assert_eq!(named, json!(["Dream", "Torgersen", "Biscoe"]));
    assert_eq!(names("--by island --groups Dream,Biscoe"), json!(["Dream", "Biscoe"]));
}

#[test]
fn files_and_the_groups_of_one_file_are_the_same_samples() {
    let folder = Folder::new();
    for island in ["Torgersen", "Biscoe", "Dream"] {
        folder.write(island, rows_where(PENGUINS, |cells| cells[1] == island));
    }
    let flags = "--method energy --block-length 1";
    let files = folder.json(&format!("test Torgersen Biscoe Dream --exclude island {flags}"));
    let groups = folder.json(&format!("test penguins.csv --by island {flags}"));
    for field in ["statistic", "columns", "groups", "distance"] {
        assert_eq!(files[field], groups[field], "{field}");
    }
}

#[test]
fn chains_are_compared_without_their_bookkeeping() {
    let folder = Folder::with_real_data();
    let result = folder.json("test draws.csv --by .chain");
    assert_eq!(each(&result["columns"], "name"), json!(["mu", "tau", "theta[1]"]));
    assert_eq!(each(&result["left_out"], "name"), json!([".iteration", ".draw"]));
    assert_eq!(result["rows"], json!([100, 100, 100, 100]));

    // Stan's files, of which the last is of a chain that moves slowly.
    for (chain, memory) in [0.0, 0.0, 0.95f64].into_iter().enumerate() {
        let mut rows = normal_rows(chain as u64, 1000, 3, |_, row| row[2] = chain as f64);
        for row in 1..rows.len() {
            let fresh = (1.0 - memory * memory).sqrt() * rows[row][1];
            rows[row][1] = memory * rows[row - 1][1] + fresh;
        }
        let text = format!("# model = m\n{}# Elapsed Time\n", csv("lp__,mu,stepsize__", rows));
        folder.write(&format!("{chain}.csv"), text);
    }
    let result = folder.json("test 0.csv 1.csv 2.csv");
    assert_eq!(each(&result["left_out"], "name"), json!(["stepsize__"]));
    let worth = [0, 2].map(|chain| number(&result["effective_rows"][chain]));
    assert!(worth[0] > 500.0 && worth[1] < 100.0, "{worth:?}");
}

#[test]
fn the_report_on_very_many_groups_fits_a_screen() {
    let rows = normal_rows(0, 2000, 2, |index, row| {
        row[0] = (index % 100) as f64;
        row[1] += if index % 100 < 20 { 3.0 } else { 0.0 };
    });
    let folder = Folder::with(&[("sites.csv", &csv("site,v", rows))]);
    let report = folder.text("test sites.csv --by site --plot plot.svg");
    assert_says(&report, &["100 groups", "and 91 more, each of 20 rows"]);
    assert!(report.lines().count() <= 40, "{report}");
    assert_says(&svg_texts(&folder).join(" "), &["8 of the 100 groups"]);
}

#[test]
fn a_label_stays_text_in_the_report_and_the_plot() {
    let table = PENGUINS.replace("Gentoo", "<b>\u{1b}[2J in Y");
    let folder = Folder::with(&[("odd.csv", &table)]);
    let report = folder.text("test odd.csv --by species --block-length 1 --plot plot.svg");
    assert!(!report.contains('\u{1b}') && report.contains(r"<b>\u{1b}[2J in Y"), "{report}");
    assert_says(&svg_texts(&folder).join(" "), &[r"<b>\u{1b}[2J in Y"]);
}

#[test]
fn bad_groups_are_refused_by_name() {
    let lone = format!("{PENGUINS}Emperor,Dream,80,20,300,30000,male,2009\n");
    let keyed = csv("key,v", (0..30).map(|row| [f64::from(row), f64::from(row % 7)]));
    let crowd = csv("g,v", (0..2002).map(|row| [f64::from(row / 2), f64::from(row % 7)]));
    let folder = four_clinics();
    let files = [("lone.csv", lone), ("keyed.csv", keyed), ("crowd.csv", crowd)];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder.write("other.csv", "u,v,z\n1,2,3\n4,5,6\n");
    folder.write("wild.csv", "u,v,w\n1,2,3\n4,inf,6\n7,8,9\n");
    folder.refuses("test lone.csv --by species", &["species = Emperor", "rows"]);
    folder.refuses("test keyed.csv --by key", &["\"key\"", "a key or a measurement"]);
    folder.refuses("test penguins.csv --by body_mass_g", &["a key or a measurement", "--groups"]);
    folder.refuses("test crowd.csv --by g", &["1001 groups", "1000"]);
    folder.refuses("test a.csv b.csv other.csv", &["only other.csv has \"z\""]);
    folder.refuses("test a.csv b.csv wild.csv", &["wild.csv: line 3, column \"v\"", "infinite"]);
    folder.refuses("test a.csv b.csv c.csv --method logit", &["two"]);
}

/// The paired t-test gives p = 0.003, and Welch's 0.08.
#[test]
fn the_drugs_of_sleep_differ_only_when_patients_are_paired() {
    let folder = Folder::with_real_data();
    assert_eq!(folder.status("test sleep.csv --by group --columns extra --check"), 0);
    let paired = folder.json("test sleep.csv --by group --pairs ID");
    assert_eq!((&paired["rejected"], &paired["design"]["pairs"]), (&json!(true), &json!(10)));
    assert_eq!(each(&paired["columns"], "name"), json!(["extra"]));

    // The second file is in another order, which its labels undo.
    let [one, two] = ["1", "2"].map(|drug| rows_where(SLEEP, |cells| cells[1] == drug));
    let reversed = Vec::from_iter(two.lines().take(1).chain(two.lines().rev().take(10)));
    folder.write("reversed.csv", reversed.join("\n"));
    folder.write("one.csv", one);
    folder.write("two.csv", &two);
    for rest in ["two.csv --paired", "reversed.csv --pairs ID", "reversed.csv --clusters ID"] {
        let result = folder.json(&format!("test one.csv {rest} --columns extra"));
        assert_eq!(result["rejected"], true, "{rest}");
        assert_eq!(result["design"]["pairs"], 10, "{rest}");
    }
    let report = folder.text("test sleep.csv --by group --pairs ID --plot plot.svg");
    assert_says(&report, &["10 pairs by ID"]);
    assert_says(&svg_texts(&folder).join(" "), &["against its partner", "extra in Y"]);
}

#[test]
fn a_row_with_no_partner_is_counted_and_a_bad_pairing_is_refused() {
    let folder = Folder::with(&[
        // As labels, 010 and 10 are two patients.
        ("extra.csv", &format!("{SLEEP}9.9,1,010\n")),
        ("blank.csv", &format!("{SLEEP}9.9,2,\n")),
        ("x.csv", "v,id\n1,a\n2,b\n3,c\n"),
        ("y.csv", "v,id\n1,d\n2,e\n3,f\n4,g\n"),
        ("early.csv", "v\n1\n\n2\n3\n"),
        ("late.csv", "v\n1\n2\n\n3\n"),
    ]);
    let result = folder.json("test extra.csv --by group --pairs ID --full");
    assert_eq!(result["design"]["pairs"], 10);
    assert_says(&each(&result["observations"], "text").to_string(), &["1 ", "partner"]);
    assert_eq!(result["row_weights"][10], 0.0);
    folder.refuses("test blank.csv --by group --pairs ID", &["line 22, column \"ID\"", "missing"]);
    folder.refuses("test x.csv y.csv --pairs id", &["x.csv", "column \"id\"", "partner"]);
    folder.refuses("test x.csv y.csv --paired --columns v", &["--paired"]);
    folder.refuses("test x.csv early.csv --pairs id", &["early.csv", "no column \"id\""]);
    folder.refuses("test early.csv late.csv --paired", &["empty lines"]);
    folder.refuses("test extra.csv --by group --pairs group", &["--by and --pairs both"]);
}

/// Deals each worker to x.csv or y.csv by a chance that depends on his education alone, and
/// multiplies the wages in y.csv by `factor`.
fn deal_workers(folder: &Folder, seed: u64, factor: f64) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut sides = [Vec::new(), Vec::new()];
    for worker in WAGES.lines().skip(1) {
        let mut cells = worker.split(',').map(|cell| cell.parse::<f64>().unwrap());
        let (wage, education) = (cells.next().unwrap(), cells.next().unwrap());
        let in_y = random.random_bool(if education > 12.0 { 0.75 } else { 0.25 });
        sides[usize::from(in_y)].push([if in_y { factor * wage } else { wage }, education]);
    }
    for (name, rows) in ["x.csv", "y.csv"].into_iter().zip(sides) {
        let to_cents = |[wage, education]: [f64; 2]| [(100.0 * wage).round() / 100.0, education];
        folder.write(name, csv("wage,education", rows.into_iter().map(to_cents)));
    }
}

#[test]
fn wages_given_education_differ_only_if_more_than_the_mix_has_changed() {
    const SPLITS: u64 = 20;
    /// At a level of 0.05, more of 20 tests reject with a chance of 0.003.
    const BY_CHANCE: usize = 4;
    let folder = Folder::new();
    let rejections = |factor: f64, flags: &str| {
        let rejects = |&seed: &u64| {
            deal_workers(&folder, seed, factor);
            folder.json(&format!("test x.csv y.csv {flags}"))["rejected"] == true
        };
        (0..SPLITS).filter(rejects).count()
    };
    assert_eq!(rejections(1.0, "--columns wage"), SPLITS as usize);
    assert!(rejections(1.0, "--given education") <= BY_CHANCE);
    assert_eq!(rejections(0.87, "--given education"), SPLITS as usize);

    // The raw median is higher in Y, so only one that allows for education agrees with the words.
    let report = folder.text("test x.csv y.csv --given education --plot plot.svg");
    assert_says(&report, &["given education", "lower in Y", "at one mix"]);
    let medians = report.split_once("(median: X ").unwrap().1.split_once(')').unwrap().0;
    let (x, y) = medians.split_once(", Y ").unwrap();
    assert!(y.parse::<f64>().unwrap() < x.parse().unwrap(), "{report}");
    assert_says(&svg_texts(&folder).join(" "), &["Among rows that are alike", "education"]);
}

#[test]
fn labels_and_dates_may_be_given_and_a_lone_stratum_is_counted() {
    let table = |seed: u64, sites: [&str; 3]| {
        let line = |(index, row): (usize, &Vec<f64>)| {
            format!("{},2024-01-{:02},{}\n", sites[index % 3], 1 + index % 5, row[0])
        };
        let rows = normal_rows(seed, 90, 1, |_, _| {});
        format!("site,date,v\n{}", String::from_iter(rows.iter().enumerate().map(line)))
    };
    let folder = Folder::with(&[
        ("x.csv", &table(1, ["north", "south", "east"])),
        ("y.csv", &table(2, ["South", "west", "North"])),
        ("z.csv", &table(3, ["up", "down", "out"])),
        ("bare.csv", "v\n1\n2\n3\n"),
    ]);
    let result = folder.json("test x.csv y.csv --given site");
    let design =
        json!({"pairs": 0, "given": ["site"], "strata": 2, "matched": false, "weighted": false});
    assert_eq!(result["design"], design);
    assert_says(&each(&result["observations"], "text").to_string(), &["60 rows"]);
    let result = folder.json("test x.csv y.csv --given site,date");
    assert_eq!((&result["design"]["strata"], &result["left_out"]), (&json!(10), &json!([])));
    folder.refuses("test x.csv z.csv --given site", &["x.csv", "column \"site\""]);
    folder.refuses("test x.csv bare.csv --given site", &["bare.csv", "no column \"site\""]);
    folder.refuses("test x.csv y.csv --given site --save-witness w", &["no witness"]);
}

#[test]
fn two_variables_may_depend_only_through_a_given_column() {
    let rows = normal_rows(0, 400, 3, |_, row| {
        row[0] += row[2];
        row[1] += row[2];
    });
    let folder = Folder::with(&[
        ("all.csv", &csv("a,b,z", &rows)),
        ("x.csv", &csv("a,z", rows.iter().map(|row| [row[0], row[2]]))),
        ("y.csv", &csv("c,b", rows.iter().map(|row| [1.0, row[1]]))),
        (
            "wild.csv",
            "a,b,y,z\n1,2,3,4\n2,3,4,inf\n3,1,2,5\n4,4,1,2\n5,0,0,0\n6,1,1,1\n7,3,2,3\n8,2,9,9\n",
        ),
    ]);
    assert_eq!(folder.json("indep all.csv --x-columns a --y-columns b")["rejected"], true);
    let given = folder.json("indep all.csv --x-columns a --given z --alpha 0.01 --plot plot.svg");
    assert_eq!((&given["rejected"], &given["design"]["matched"]), (&json!(false), &json!(true)));
    assert_eq!(each(&given["columns"], "name"), json!(["a", "b"]));
    assert_says(&svg_texts(&folder).join(" "), &["z from "]);
    // A column's number in the first file says nothing of the second.
    let two_files = folder.json("indep x.csv y.csv --given 2");
    assert_eq!(each(&two_files["columns"], "name"), json!(["a", "c", "b"]));
    folder.refuses("indep y.csv x.csv --given z", &["y.csv", "no column \"z\""]);
    folder.refuses("indep wild.csv --x-columns a --given y,z", &["line 3, column \"z\""]);
}

#[test]
fn a_stratified_survey_agrees_with_a_random_one_once_it_is_weighted() {
    let folder = Folder::with_real_data();
    let test = "test schools-stratified.csv schools-random.csv --alpha 0.01";
    let plain = folder.json(&format!("{test} --exclude pw"));
    let weighted = folder.json(&format!("{test} --weights pw"));
    assert_eq!((&plain["rejected"], &weighted["rejected"]), (&json!(true), &json!(false)));
    assert_eq!(each(&weighted["columns"], "name"), json!(["stype", "enroll", "api00"]));
    assert!(number(&weighted["distance"]) < number(&plain["distance"]));
    assert!(number(&weighted["effective_rows"][0]) < 200.0);
    let report = folder.text(&format!("{test} --weights pw --plot plot.svg"));
    assert_says(&report, &["weighted by pw; there is no such column in Y"]);
    assert_says(&svg_texts(&folder).join(" "), &["shares are weighted", "drawn by weight"]);
}

#[test]
fn quoted_figures_follow_the_weights() {
    // By count the median of Y is 0, as that of X is. By weight it is 2.
    let y = (0..500).map(|row| [f64::from(row * 3 % 5 - 2), if row % 5 == 3 { 8.0 } else { 1.0 }]);
    let x = (0..500).map(|row| [f64::from(row * 3 % 5 - 2)]);
    let folder = Folder::with(&[("x.csv", &csv("v", x.clone())), ("y.csv", &csv("v,w", y))]);
    folder.write("unnamed.csv", csv("", x));
    for x in ["x.csv", "unnamed.csv"] {
        let report = folder.text(&format!("test {x} y.csv --weights w --block-length 1"));
        assert_says(&report, &["higher in Y (median: X 0, Y 2)", "the figures are weighted"]);
    }
}

#[test]
fn weights_undo_a_dependence_that_sampling_made() {
    // Rows whose signs agree are sampled three times as often as the others.
    let rows =
        normal_rows(0, 1500, 3, |_, row| row[2] = if row[0] * row[1] > 0.0 { 1.0 } else { 3.0 });
    let sampled = rows.iter().enumerate().filter(|(index, row)| row[2] == 1.0 || index % 3 == 0);
    let folder = Folder::with(&[("rows.csv", &csv("a,b,w", sampled.map(|row| row.1)))]);
    let test = "indep rows.csv --x-columns a --alpha 0.01 --check";
    assert_eq!(folder.status(&format!("{test} --exclude w")), 1);
    assert_eq!(folder.status(&format!("{test} --weights w")), 0);
}

#[test]
fn a_bad_weight_is_refused_at_its_line() {
    let table = |weight: &dyn Fn(usize) -> &'static str| {
        let line =
            |row: usize| format!("{},{},{}\n", ["a", "b", "c"][row % 3], row % 7, weight(row));
        format!("g,v,w\n{}", String::from_iter((0..60).map(line)))
    };
    let folder = Folder::with(&[("good.csv", &table(&|_| "2"))]);
    let faults = [("-1", "negative"), ("NA", "missing"), ("heavy", "\"heavy\""), ("inf", "finite")];
    for (bad, cause) in faults {
        folder.write("bad.csv", table(&|row| if row == 10 { bad } else { "2" }));
        let place = "bad.csv: line 12, column \"w\"";
        folder.refuses("test bad.csv --by g --weights w", &[place, cause]);
        folder.refuses("test good.csv bad.csv --weights w", &[place, cause]);
        folder.refuses("indep bad.csv --x-columns g --weights w", &[place, cause]);
    }
    folder.write("zeros.csv", table(&|row| if row % 3 == 2 && row > 2 { "0" } else { "1" }));
    folder.refuses("test zeros.csv --by g --weights w", &["g = c", "weight"]);
    folder.refuses("test good.csv good.csv --weights mass", &["no column \"mass\""]);

    folder.write("some.csv", table(&|row| if row == 10 { "0" } else { "1" }));
    let result = folder.json("test some.csv good.csv --weights w");
    assert_says(&each(&result["observations"], "text").to_string(), &["weight"]);
}

#[test]
fn a_check_passes_only_if_the_tolerance_is_shown_to_hold() {
    // A shift of a quarter of a standard deviation is a distance of 0.1.
    let folder = Folder::with(&[
        ("x.csv", &csv("v", normal_rows(1, 2000, 1, |_, _| {}))),
        ("y.csv", &csv("v", normal_rows(2, 2000, 1, |_, row| row[0] += 0.25))),
    ]);
    for (tolerance, within, status) in
        [(0.2, json!(true), 0), (0.1, json!(null), 1), (0.02, json!(false), 1)]
    {
        let test = format!("test x.csv y.csv --tolerance {tolerance}");
        let result = folder.json(&test);
        assert_eq!((&result["rejected"], &result["within_tolerance"]), (&json!(true), &within));
        assert_eq!(result["rows_to_decide"].is_null(), !within.is_null());
        assert_eq!(folder.status(&format!("{test} --check")), status);
    }
    let result = folder.json("test x.csv y.csv");
    let [low, high] = [0, 1].map(|end| number(&result["distance_interval"][end]));
    assert!((low..high).contains(&number(&result["distance"])));
    assert!(result["within_tolerance"].is_null() && result["tolerance"].is_null());
    assert!(folder.json("indep x.csv y.csv")["distance"].is_null());
    for tolerance in ["0", "1", "-0.1", "NaN"] {
        folder.refuses(&format!("test x.csv y.csv --tolerance {tolerance}"), &["--tolerance"]);
    }
}

#[test]
fn a_design_is_offered_only_where_it_is_taken_and_elsewhere_the_error_says_why() {
    let folder = Folder::new();
    let flags = ["--pairs", "--paired", "--given", "--weights", "--tolerance"];
    let offered = |command: &str| {
        let help = folder.text(&format!("{command} -h"));
        flags.map(|flag| help.lines().any(|line| line.trim_start().starts_with(flag)))
    };
    assert_eq!([offered("test"), offered("demo")], [[true; 5]; 2]);
    assert_eq!(offered("indep"), [false, false, true, true, false]);
    assert_eq!([offered("gof"), offered("calibrate")], [[false; 5]; 2]);
    for job in ["gof penguins.csv --mixture 1", "calibrate penguins.csv -o m"] {
        for flag in ["--pairs", "--given", "--weights"] {
            folder.refuses(&format!("{job} {flag} year"), &[flag, "a model or a monitor"]);
        }
    }
    folder.refuses("indep penguins.csv --x-columns sex --pairs year", &["--pairs", "--clusters"]);
    folder.refuses("indep penguins.csv --x-columns sex --tolerance 0.1", &["--tolerance"]);
}
