//! `watch --plot`.

use crate::common::{Folder, csv, normal_rows, svg_texts};

fn plotted(reference: &str, stream: &str) -> Folder {
    let folder = Folder::with(&[("reference.csv", reference), ("stream.csv", stream)]);
    folder.text("calibrate reference.csv --output model --run-length 1000000");
    let report = folder.text("watch model stream.csv --plot plot.svg");
    assert_eq!(report, folder.text("watch model stream.csv"));
    folder
}

#[test]
fn the_columns_that_moved_come_first_with_what_their_alarms_said() {
    let header = Vec::from_iter((0..20).map(|column| format!("s{column}"))).join(",");
    let stream = normal_rows(2, 300, 20, |row, cells| {
        cells[17] -= if row >= 50 { 20.0 } else { 0.0 };
        cells[11] += if row >= 200 { f64::NAN } else { 0.0 };
    });
    let folder = plotted(&csv(&header, normal_rows(1, 1000, 20, |_, _| {})), &csv(&header, stream));
    let texts = svg_texts(&folder);
    let shown = texts
        .iter()
        .filter(|text| header.split(',').chain(["lower", "dead"]).any(|name| name == *text));
    assert_eq!(
        Vec::from_iter(shown),
        ["s17", "lower", "s11", "dead", "s0", "s1", "s2", "s3", "s4", "s5"]
    );
    assert!(texts.iter().any(|text| text.contains("8 of 20 columns")));
}

#[test]
fn names_and_labels_stay_text_and_any_values_can_be_drawn() {
    let table = |rows: usize, value: fn(usize, f64) -> f64| {
        let noise = normal_rows(1, rows, 2, |_, _| {}).into_iter().enumerate();
        let lines = noise.map(|(row, cells)| {
            let label = if cells[1] > 0.0 { "<b>&" } else { "off" };
            format!("{label},{:?}\n", value(row, cells[0]))
        });
        format!("mode\u{1b},</text><a>&\n{}", String::from_iter(lines))
    };
    let values: [fn(usize, f64) -> f64; 5] = [
        |_, _| 3.0,
        |_, _| f64::NAN,
        |_, value| value * 1e-310,
        |_, value| value.signum() * f64::MAX,
        |row, value| if row == 7 { 1e300 } else { value },
    ];
    for (value, rows) in values.into_iter().zip([1, 40, 40, 40, 200]) {
        let texts = svg_texts(&plotted(&table(500, |_, value| value), &table(rows, value)));
        assert!(texts.iter().any(|text| text.starts_with("</text><a>&")));
        assert!(rows == 1 || texts.iter().any(|text| text == "<b>&"));
        assert!(
            texts.iter().all(|text| !text.contains("NaN") && !text.contains("inf")),
            "{texts:?}"
        );
    }
}

#[test]
fn a_long_stream_makes_a_small_file_that_still_shows_one_wild_row() {
    let stream =
        normal_rows(2, 100_000, 1, |row, cells| cells[0] += if row == 77_777 { 1e6 } else { 0.0 });
    let folder = plotted(&csv("a", normal_rows(1, 5000, 1, |_, _| {})), &csv("a", stream));
    assert!(folder.read("plot.svg").len() < 100_000);
    assert!(svg_texts(&folder).iter().any(|text| text == "a value off the axis"));
}
