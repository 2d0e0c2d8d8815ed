//! The monitor on categories, missing cells and bad input, and across a break.

use crate::common::{Draws, Table};
use crate::monitor::{alarms, calibrated, feed, with_monitor};
use samedist::monitor::{Calibration, Monitor, Movement, calibrate};
use samedist::{Column, ErrorKind, Reading};
use std::ops::ControlFlow;

fn saved(monitor: &Monitor) -> Vec<u8> {
    monitor.save(&mut [0xff; 1000]).unwrap().to_vec()
}

#[test]
fn categories_constants_and_missing_cells_are_watched() {
    let labels: Vec<_> = (0..3000).map(|id| id.to_string()).collect();
    let ids: Vec<_> = labels.iter().map(String::as_str).collect();
    let columns = [
        Column::categorical("mode", &["idle", "run", "purge"]),
        Column::numeric("patchy"),
        Column::numeric("set point"),
        Column::categorical("site", &["north", "south"]),
        Column::categorical("serial", &ids),
        Column::numeric("unplugged"),
    ];
    let mut draws = Draws::new(1);
    let mut table = |rows| {
        let cells = (0..rows).flat_map(|row| {
            let patchy = if draws.uniform() < 0.1 { f64::NAN } else { draws.normal() };
            [(2.0 * draws.uniform()).floor(), patchy, 0.1, 1.0, f64::from(row), f64::NAN]
        });
        Table { cells: cells.collect(), columns: 6 }
    };
    let options = Calibration { columns: &columns, ..Calibration::default() };
    let found = calibrate(table(3000).sample(), &options).unwrap();
    assert_eq!(found.readings[2..5], [Reading::Constant, Reading::Constant, Reading::Identifier]);

    let changes = [
        (0, 2.0, Movement::Frequencies),
        (0, -1.0, Movement::Frequencies),
        (1, f64::NAN, Movement::MoreMissing),
        (2, 0.11, Movement::Higher),
        (3, 0.0, Movement::Frequencies),
        (5, 7.0, Movement::LessMissing),
    ];
    for (column, value, movement) in changes {
        let stream = table(30).map(|cell, at| if at == column { value } else { cell });
        let raised = alarms(&found.model, &stream);
        assert!(raised.len() == 1 && raised[0].moved.contains(&(column, movement)), "{raised:?}");
    }
    // A device's f32 is not quite 0.1, and an identifier may hold anything.
    let rounded = table(30).map(|cell, at| if at == 4 { f64::NAN } else { (cell as f32).into() });
    assert_eq!(alarms(&found.model, &rounded), []);
}

#[test]
fn a_refused_row_leaves_the_state_unharmed() {
    let mut draws = Draws::new(2);
    with_monitor(&calibrated(&draws.normals(2000, 3)), |monitor| {
        feed(monitor, &draws.normals(50, 3).cells);
        let before = saved(monitor);
        for bad in [f64::NAN, f64::INFINITY] {
            let error = monitor.update(&[9.0, 9.0, bad]).unwrap_err();
            assert_eq!((error.kind(), error.column()), (ErrorKind::Value, Some(2)));
        }
        let error = monitor.update(&[0.0f32; 4]).unwrap_err();
        assert_eq!(error.to_string(), "row: there are 4 columns, but the monitor takes 3");
        assert_eq!(monitor.update::<f32>(&[]).unwrap_err().kind(), ErrorKind::Shape);
        assert_eq!(saved(monitor), before);
    });
}

#[test]
fn a_break_at_any_row_changes_no_alarm() {
    let mut draws = Draws::new(3);
    let model = calibrated(&draws.normals(2000, 3));
    let mut stream = draws.normals(1500, 3);
    for changed in [100..400, 1200..1500] {
        stream.cells[3 * changed.start..3 * changed.end].iter_mut().for_each(|cell| *cell += 1.0);
    }
    let whole = alarms(&model, &stream);
    assert!(whole.len() >= 2);
    for row in [0, 105, 137, 300, 500] {
        let (before, after) = stream.cells.split_at(3 * row);
        let (mut found, state) =
            with_monitor(&model, |monitor| (feed(monitor, before), saved(monitor)));
        let at_odd_address = [&[0], &state[..]].concat();
        found.extend(with_monitor(&model, |monitor| {
            monitor.restore(&at_odd_address[1..]).unwrap();
            feed(monitor, after)
        }));
        assert_eq!(found, whole);
    }
}

#[test]
fn a_wrong_state_or_a_small_buffer_is_refused() {
    let mut draws = Draws::new(4);
    let [model, other] = [(); 2].map(|()| calibrated(&draws.normals(2000, 3)));
    let view = model.view().unwrap();
    let short = Monitor::new(view, &mut vec![0.0; view.state_len() - 1]).err().unwrap();
    assert_eq!((short.kind(), short.argument()), (ErrorKind::BufferTooSmall, Some("state")));
    with_monitor(&model, |monitor| {
        feed(monitor, &draws.normals(50, 3).cells);
        let before = saved(monitor);
        let error = monitor.save(&mut vec![0; before.len() - 1]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BufferTooSmall);
        for foreign in [&with_monitor(&other, |other| saved(other))[..], model.as_bytes()] {
            assert_eq!(monitor.restore(foreign).unwrap_err().kind(), ErrorKind::Mismatch);
        }
        assert_eq!(saved(monitor), before);
    });
}

#[test]
fn a_short_reference_is_told_how_many_rows_it_needs() {
    let refusal = |table: &Table, run_length| {
        let options = Calibration { run_length, ..Calibration::default() };
        let error = calibrate(table.sample(), &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooFewRows);
        error
    };
    let mut draws = Draws::new(5);
    assert!(refusal(&draws.normals(900, 2), 5000).to_string().contains("at least 5000 rows"));
    assert!(refusal(&draws.normals(0, 2), 100).to_string().contains("at least 500 rows"));
    assert!(refusal(&draws.chain(2000, 2, 0.98), 500).to_string().contains("rows are needed"));
    let mut clocked = draws.normals(5000, 3);
    clocked.cells.chunks_mut(3).zip(0..).for_each(|(row, time)| row[1] = time.into());
    assert_eq!(refusal(&clocked, 500).column(), Some(1));
}

#[test]
fn bad_options_and_cells_are_refused() {
    let (mut table, base) = (Draws::new(6).normals(2000, 2), Calibration::default());
    let cases = [
        (Calibration { run_length: 0, ..base }, ErrorKind::Option),
        (Calibration { run_length: usize::MAX, ..base }, ErrorKind::Limit),
        (Calibration { threads: 0, ..base }, ErrorKind::Option),
        (Calibration { memory_limit: 1000, ..base }, ErrorKind::Limit),
        (Calibration { columns: &[Column::numeric("only")], ..base }, ErrorKind::Shape),
        (Calibration { progress: Some(&|_| ControlFlow::Break(())), ..base }, ErrorKind::Cancelled),
    ];
    for (options, kind) in cases {
        assert_eq!(calibrate(table.sample(), &options).unwrap_err().kind(), kind);
    }
    table.cells[15] = f64::INFINITY;
    let error = calibrate(table.sample(), &base).unwrap_err();
    assert_eq!(error.to_string(), "reference, row 7, column 1: the value is infinite");
}

#[test]
fn extreme_scales_and_constant_tables_still_work() {
    let mut draws = Draws::new(7);
    for (scale, offset) in [(1e300, 0.0), (1e-300, 0.0), (1.0, 1e9), (0.0, 3.0), (0.0, 0.0)] {
        let mut table = |rows| draws.normals(rows, 2).map(|cell, _| offset + scale * cell);
        let model = calibrated(&table(2000));
        assert_eq!(alarms(&model, &table(10)), []);
        let step = if scale == 0.0 { 1.0 } else { 2.0 * scale };
        assert_eq!(alarms(&model, &table(40).map(|cell, _| cell + step)).len(), 1, "{scale}");
    }
}
