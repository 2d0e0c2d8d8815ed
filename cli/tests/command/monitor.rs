//! `calibrate`, `watch` and `export`.

use crate::common::{Folder, csv, normal_rows};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};

const CHANGE: usize = 100;

fn calibrated() -> Folder {
    let folder =
        Folder::with(&[("reference.csv", &csv("a,b,c", normal_rows(1, 20_000, 3, |_, _| {})))]);
    assert_eq!(
        folder.json("calibrate reference.csv --output model --run-length 20000")["run_length"],
        20_000
    );
    folder
}

/// Column b rises after [`CHANGE`] rows.
fn stream() -> Vec<Vec<f64>> {
    normal_rows(2, 200, 3, |row, cells| cells[1] += if row >= CHANGE { 3.0 } else { 0.0 })
}

fn alarms(output: &[u8]) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn an_alarm_comes_while_the_pipe_is_still_open() {
    let folder = calibrated();
    let mut child = folder.command("watch model --json --check").spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    input
        .write_all(csv("C,B,A", stream().iter().map(|row| [row[2], row[1], row[0]])).as_bytes())
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let alarm =
        &alarms(lines.recv_timeout(std::time::Duration::from_secs(120)).unwrap().as_bytes())[0];
    let row = alarm["row"].as_u64().unwrap() as usize;
    assert!((CHANGE + 1..CHANGE + 30).contains(&row) && alarm["line"] == row + 1);
    assert_eq!(alarm["columns"][0]["name"], "b");
    drop(input);
    assert_eq!((child.wait().unwrap().code(), lines.iter().count()), (Some(1), 0));
}

#[test]
fn bad_rows_and_breaks_leave_the_alarm_where_it_was() {
    let (folder, rows) = (calibrated(), stream());
    let watch = |flags: &str, text: String| {
        folder.piped(&format!("watch model --json {flags}"), text.as_bytes())
    };
    let unbroken = &alarms(&watch("", csv("", &rows)).stdout)[0];

    for (bad, status) in [("1,NaN,2\n", 0), ("1,oops,2\n", 2), ("1,inf,2\n", 2), ("1,2\n", 2)] {
        let output = watch("", csv("", &rows[..50]) + bad + &csv("", &rows[50..]));
        let alarm = &alarms(&output.stdout)[0];
        assert_eq!((&alarm["score"], output.status.code()), (&unbroken["score"], Some(status)));
        assert_eq!(alarm["row"], unbroken["row"].as_u64().unwrap() + 1);
        assert!(String::from_utf8(output.stderr).unwrap().contains("line 51"));
    }

    assert!(watch("--state state", csv("", &rows[..CHANGE])).stdout.is_empty());
    let resumed = &alarms(&watch("--state state", csv("", &rows[CHANGE..])).stdout)[0];
    assert_eq!(resumed["score"], unbroken["score"]);
}

#[test]
fn streams_and_references_that_do_not_fit_are_refused() {
    let folder = calibrated();
    for (text, word) in [
        ("a,b,d\n1,2,3\n", "\"c\""),
        ("x,y,z\n1,2,3\n", "line 1"),
        ("1,2\n3,4\n", "3 values"),
        ("", "no rows"),
    ] {
        folder.write("stream.csv", text);
        folder.refuses("watch model stream.csv", &["stream.csv", word]);
    }
    folder.refuses("calibrate penguins.csv --output other", &["penguins.csv", "344"]);
    folder.refuses("calibrate reference.csv --output reference.csv", &["an input"]);
    folder.refuses("watch model reference.csv --state model", &["an input"]);
    folder.refuses("score model reference.csv", &["monitor"]);
    folder.refuses("export model --name 1st", &["--name"]);
}

#[test]
fn an_exported_header_holds_the_saved_bytes() {
    let folder = calibrated();
    folder.text("demo --method me --save-witness witness");
    for name in ["model", "witness"] {
        folder.text(&format!("export {name} --name pump --output pump.h"));
        let header = String::from_utf8(folder.read("pump.h")).unwrap();
        let array = header.split_once("pump_bytes[]").unwrap().1;
        let bytes =
            array.split("0x").skip(1).map(|digits| u8::from_str_radix(&digits[..2], 16).unwrap());
        assert_eq!(Vec::from_iter(bytes), folder.read(name));
    }
}
