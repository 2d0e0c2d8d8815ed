//! `watch` and `export`.

use crate::common::{Folder, csv, normal_rows};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};

const CHANGE: usize = 100;

fn calibrated() -> Folder {
    let folder =
        Folder::with(&[("reference.csv", &csv("a,b,c", normal_rows(1, 3000, 3, |_, _| {})))]);
    assert_eq!(
        folder.json("calibrate reference.csv --output model --run-length 20000")["run_length"],
        20_000
    );
    folder
}

/// Column b rises after [`CHANGE`] rows.
fn stream() -> Vec<Vec<f64>> {
    normal_rows(2, 200, 3, |row, cells| cells[1] += if row >= CHANGE { 8.0 } else { 0.0 })
}

fn alarms(output: &[u8]) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// The exit status, the output and the complaints.
fn watched(folder: &Folder, flags: &str, input: &str) -> (i32, String, String) {
    let output = folder.piped(&format!("watch {flags}"), input.as_bytes());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The lines of a pipe, as they come. Each is waited for, but not for ever.
fn arriving(pipe: impl Read + Send + 'static) -> impl Iterator<Item = String> {
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(pipe).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    std::iter::from_fn(move || lines.recv_timeout(std::time::Duration::from_secs(120)).ok())
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn an_alarm_comes_while_the_pipe_is_still_open() {
    let folder = calibrated();
    let mut child = folder.command("watch model --json --check").spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    input
        .write_all(csv("C,B,A", stream().iter().map(|row| [row[2], row[1], row[0]])).as_bytes())
        .unwrap();
    let mut lines = arriving(output);
    let alarm = &alarms(lines.next().unwrap().as_bytes())[0];
    let row = alarm["row"].as_u64().unwrap() as usize;
    assert!((CHANGE + 1..CHANGE + 30).contains(&row) && alarm["line"] == row + 1);
    assert_eq!(alarm["columns"][0]["name"], "b");
    drop(input);
    assert_eq!((child.wait().unwrap().code(), lines.count()), (Some(1), 0));
}

#[test]
fn bad_rows_and_breaks_leave_the_alarm_where_it_was() {
    let (folder, rows) = (calibrated(), stream());
    let watch = |flags: &str, text: String| {
        folder.piped(&format!("watch model --json {flags}"), text.as_bytes())
    };
    let unbroken = &alarms(&watch("", csv("", &rows)).stdout)[0];

    for bad in ["1,oops,2\n", "1,inf,2\n", "1,2\n", "1,\"2,3\n", "\"1\",\"2\n"] {
        let output = watch("", csv("", &rows[..50]) + bad + &csv("", &rows[50..]));
        let alarm = &alarms(&output.stdout)[0];
        assert_eq!((&alarm["score"], output.status.code()), (&unbroken["score"], Some(2)));
        assert_eq!(alarm["row"], unbroken["row"].as_u64().unwrap() + 1);
        assert!(String::from_utf8(output.stderr).unwrap().contains("line 51"));
    }

    assert!(watch("--state state", csv("", &rows[..CHANGE])).stdout.is_empty());
    let resumed = &alarms(&watch("--state state", csv("", &rows[CHANGE..])).stdout)[0];
    assert_eq!(resumed["score"], unbroken["score"]);
}

#[test]
fn two_stray_quotes_spoil_two_rows() {
    let (folder, rows) = (calibrated(), stream());
    let lines = rows.iter().enumerate().map(|(index, row)| {
        let note = [(0, "7"), (20, "\"see log"), (150, "pipe 3\""), (170, "\"again")]
            .into_iter()
            .find(|note| note.0 == index);
        format!("{},{},{},{}\n", row[0], row[1], row[2], note.map_or("ok", |note| note.1))
    });
    let output =
        folder.piped("watch model", format!("a,b,c,note\n{}", String::from_iter(lines)).as_bytes());
    let (report, complaints) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(report.contains("1 alarm in 200 rows, of which 2 could not be used"), "{report}");
    assert!(complaints.contains("line 22 ") && complaints.contains("line 172 "), "{complaints}");
}

#[test]
#[cfg(unix)]
fn the_state_is_saved_after_an_alarm_and_on_a_signal() {
    use std::os::unix::process::ExitStatusExt;
    let (folder, rows) = (calibrated(), stream());
    let state_after = |count: usize| {
        let name = format!("after-{count}");
        let output = folder.piped(
            &format!("watch model --json --state {name}"),
            csv("", &rows[..count]).as_bytes(),
        );
        (folder.read(&name), alarms(&output.stdout))
    };
    let (whole, alarms) = state_after(rows.len());
    let at_alarm = state_after(alarms[0]["row"].as_u64().unwrap() as usize).0;
    // A child inherits an ignored SIGHUP, as under nohup, but not a handled one.
    signal_hook::flag::register(1, std::sync::Arc::default()).unwrap();
    for (signal, expected) in [(2, &whole), (15, &whole), (1, &whole), (9, &at_alarm)] {
        let mut child = folder.command(&format!("watch model --state {signal}")).spawn().unwrap();
        // The complaint about the bad row shows that all have arrived. Half a row follows it.
        let mut input = child.stdin.take().unwrap();
        input.write_all((csv("", &rows) + "oops\n1,2,3").as_bytes()).unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        send(&signal.to_string(), &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(&folder.read(&signal.to_string()), expected, "signal {signal}");
    }
}

#[test]
fn what_calibrate_reads_watch_reads() {
    let rows = normal_rows(3, 2000, 2, |_, _| {});
    let lines = |line: &dyn Fn(usize, f64, u32) -> String| {
        let lap = |row: &[f64]| (600.0 + 60.0 * row[1]) as u32;
        String::from_iter(
            rows.iter().enumerate().map(|(at, row)| line(at, row[0], lap(row)) + "\n"),
        )
    };
    let time =
        |at: usize| format!("2025-01-{:02} {:02}:{:02}", 1 + at / 1440, at / 60 % 24, at % 60);
    let files = [
        format!("a,lap\n{}", lines(&|_, a, lap| format!("{a},{lap}"))),
        format!("a,lap\n{}", lines(&|_, a, lap| format!("{a},{}:{:02}", lap / 60, lap % 60))),
        format!(
            "TOA5,Site,1,2,3,4\nTIMESTAMP,RECORD,a,lap\nTS,RN,V,s\n{}",
            lines(&|at, a, lap| format!("{},{at},{a},{lap}", time(at)))
        ),
        lines(&|at, a, lap| format!("{},{a},{lap}", time(at))),
        format!("# a lap\n{}# done\n", lines(&|_, a, lap| format!("{a}  {lap}"))),
    ];
    let folder = Folder::new();
    let reports = files.map(|file| {
        folder.write("file", &file);
        folder.text("calibrate file --output model --run-length 200");
        let from_file = folder.text("watch model file --json");
        assert_eq!(
            folder.piped("watch model --json", file.as_bytes()).stdout,
            from_file.as_bytes()
        );
        Vec::from_iter(
            alarms(from_file.as_bytes())
                .iter()
                .map(|alarm| [alarm["row"].clone(), alarm["score"].clone()]),
        )
    });
    assert!(!reports[0].is_empty() && reports.iter().all(|report| *report == reports[0]));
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
    folder.write("short.csv", csv("a,b", normal_rows(1, 17, 2, |_, _| {})));
    folder.refuses("calibrate short.csv --output other", &["short.csv", "17"]);
    folder.refuses("watch model reference.csv --accept", &["--state"]);
    folder.refuses("watch model reference.csv --accept --state absent", &["absent"]);
    folder.refuses("watch model reference.csv --state both.svg --plot both.svg", &["two outputs"]);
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

#[test]
fn a_dead_sensor_raises_an_alarm_and_the_others_are_still_watched() {
    let folder = calibrated();
    let mut rows = stream();
    rows[20..].iter_mut().for_each(|row| row[0] = f64::NAN);
    let (status, report, complaints) = watched(&folder, "model --check", &csv("a,b,c", &rows));
    let lines = Vec::from_iter(report.lines());
    assert_eq!((status, lines.len(), &*complaints), (1, 3, ""), "{report}");
    assert!(lines[0].ends_with("); a: dead") && lines[1].ends_with("); b: higher"), "{report}");
    let changed = lines[2].strip_prefix("2 alarms in 200 rows; still changed: ").unwrap();
    assert!(changed.contains("a: dead") && changed.contains("b: higher"), "{report}");
}

#[test]
fn empty_rows_reach_the_monitor_even_at_the_start_of_an_open_pipe() {
    let folder = calibrated();
    folder.text("calibrate reference.csv --columns b --output lone");
    for (model, header, row) in
        [("model", "a,b,c", ",,\n"), ("lone", "b", "\n"), ("lone", "b", "NA\n")]
    {
        let text = format!("{header}\n{}", row.repeat(60));
        let mut child = folder.command(&format!("watch {model} --check")).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        let mut lines = arriving(child.stdout.take().unwrap());
        assert!(lines.next().unwrap().contains("b: dead"), "{row:?}");
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!(lines.next().unwrap().starts_with("1 alarm in 60 rows"));
    }
    let spaced = csv("a,b,c", &stream()[..CHANGE]) + &",,\n".repeat(60);
    assert_eq!(watched(&folder, "model --empty-rows skip", &spaced).1, "0 alarms in 100 rows\n");
}

#[test]
fn a_sensor_that_writes_no_numbers_never_looks_well() {
    let (folder, rows) = (calibrated(), stream());
    for word in ["ERR", "inf"] {
        let failed = rows[50..].iter().map(|row| format!("{},{word},{}\n", row[0], row[2]));
        let text = csv("a,b,c", &rows[..50]) + &String::from_iter(failed);
        let (status, report, complaints) = watched(&folder, "model", &text);
        assert!(status == 2 && report.contains("nothing was watched for 150 rows"), "{report}");
        assert!(complaints.contains("line 52, column \"b\"") && !complaints.contains("--exclude"));
        assert_eq!(complaints.matches("no column is being watched").count(), 1);
        let (status, report, _) =
            watched(&folder, &format!("model --check --missing {word}"), &text);
        assert!(status == 1 && report.contains("b: dead"), "{report}");
    }
}

#[test]
fn a_first_format_monitor_says_when_a_dead_sensor_blinds_it() {
    let folder = Folder::new();
    folder.write("old", include_bytes!("../../../tests/data/v1-monitor.sdm"));
    let text = format!("mode,°C\nidle,20\n{}", "NA,20\n".repeat(30));
    assert_eq!(watched(&folder, "old", &text).0, 0);
    let (status, report, complaints) = watched(&folder, "old --check", &text);
    assert!(status == 2 && report.contains("nothing was watched for 30 rows"), "{report}");
    assert!(complaints.contains("no column is being watched; calibrate again"), "{complaints}");
}

#[test]
fn recoveries_are_printed_only_when_asked_for() {
    let folder = calibrated();
    let rise =
        |row, cells: &mut [f64]| cells[1] += if (50..100).contains(&row) { 8.0 } else { 0.0 };
    let text = csv("a,b,c", normal_rows(2, 700, 3, rise));
    let events = alarms(watched(&folder, "model --json --events", &text).1.as_bytes());
    let [alarm, recovery] = &events[..] else { panic!("{events:?}") };
    assert!(alarm["event"] == "alarm" && recovery["event"] == "recovery");
    assert!(recovery["row"].as_u64() > Some(100) && recovery["columns"][0]["name"] == "b");
    assert_eq!(alarms(watched(&folder, "model --json", &text).1.as_bytes()), events[..1]);
    assert!(
        watched(&folder, "model --events", &text)
            .1
            .ends_with("back to normal: b\n1 alarm in 700 rows\n")
    );
    assert!(!watched(&folder, "model", &text).1.contains("recovery"));
}

#[test]
fn a_change_in_the_last_row_is_announced_unless_the_stream_goes_on() {
    let (folder, mut rows) = (calibrated(), stream());
    rows[CHANGE..].iter_mut().for_each(|row| row[1] += 50.0);
    let (start, rest) = (csv("", &rows[..=CHANGE]), csv("", &rows[CHANGE + 1..]));
    let alarm_rows = |flags: &str, text: &str| {
        let found = alarms(watched(&folder, &format!("model --json {flags}"), text).1.as_bytes());
        Vec::from_iter(found.iter().map(|alarm| alarm["row"].as_u64().unwrap() as usize))
    };
    assert_eq!(alarm_rows("", &start), [CHANGE + 1]);
    assert!(alarm_rows("--state state", &start).is_empty());
    assert_eq!(
        alarm_rows("--state state", &rest),
        [alarm_rows("", &csv("", &rows))[0] - CHANGE - 1]
    );
}

#[test]
fn an_accepted_change_is_the_new_normal() {
    let folder = calibrated();
    let raised = csv("", normal_rows(5, 300, 3, |_, cells| cells[1] += 8.0));
    watched(&folder, "model --state kept", &csv("", stream()));
    for copy in ["alone", "with-rows"] {
        folder.write(copy, folder.read("kept"));
    }
    assert!(watched(&folder, "model --state kept", &raised).1.contains("still changed: b: higher"));
    let said = folder.text("watch model --state alone --accept");
    assert_eq!(said, "acceptance; now normal: b: higher\n");
    assert_eq!(watched(&folder, "model --state alone", &raised).1, "0 alarms in 300 rows\n");
    assert_eq!(watched(&folder, "model --state with-rows --accept --json", &raised).1, "");
    assert_eq!(folder.read("alone"), folder.read("with-rows"));
    assert!(
        watched(&folder, "model --state alone", &csv("", &stream()[..CHANGE]))
            .1
            .contains("b: lower")
    );
}

#[test]
#[cfg(unix)]
fn a_signal_accepts_a_live_stream() {
    let folder = calibrated();
    let mut child = folder.command("watch model").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // The complaint about the bad row shows that all have arrived.
    input.write_all((csv("", stream()) + "oops\n").as_bytes()).unwrap();
    arriving(child.stderr.take().unwrap()).next().unwrap();
    send("USR1", &child);
    input.write_all(csv("", &stream()[CHANGE..]).as_bytes()).unwrap();
    drop(input);
    let report = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(report.contains("acceptance at row 200 (line 200); now normal: b: higher"), "{report}");
    assert!(!report.contains("still changed"), "{report}");
}
