//! The monitor on categories, missing cells and bad input, and across a break.

use crate::common::{Draws, Table};
use crate::monitor::{alarms, calibrated, feed, with_monitor};
use samedist::monitor::{Behaviour, Calibration, Monitor, Movement, calibrate};
use samedist::{Column, ErrorKind, Reading};
use std::ops::ControlFlow;

fn saved(monitor: &Monitor) -> Vec<u8> {
    monitor.save(&mut [0xff; 4000]).unwrap().to_vec()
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
        (1, f64::NAN, Movement::Dead),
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
        for bad in [f64::NEG_INFINITY, f64::INFINITY] {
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
    for row in (0..1500).step_by(37).chain(100..125) {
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
fn a_reference_under_a_hundred_rows_is_refused() {
    let error = calibrate(Draws::new(5).normals(99, 2).sample(), &Calibration::default());
    let error = error.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooFewRows);
    assert!(error.to_string().contains("at least 100 rows, and there are 99"), "{error}");
}

#[test]
fn calibration_says_what_it_learned() {
    let mut draws = Draws::new(5);
    let mut walk = 0.0;
    let cells = (0..4000).flat_map(|row| {
        let (time, plain) = (f64::from(row), draws.normal());
        walk += 0.1 * draws.normal();
        let cycle = 5.0 * (time * std::f64::consts::TAU / 137.4).sin() + draws.normal();
        let coarse = if row % 10 == 0 { f64::NAN } else { 0.5 * draws.normal().round() };
        let follower = 0.9 * plain + 0.3 * draws.normal();
        [20.0 + 2.0 * plain, walk, cycle, time, coarse, follower, 7.5, f64::NAN]
    });
    let model = calibrated(&Table { cells: cells.collect(), columns: 8 });
    let view = model.view().unwrap();
    let learned: Vec<_> = (0..8).map(|column| view.learned(column).unwrap()).collect();
    use Behaviour::*;
    let expected = [Steady, Wandering, Steady, Trending, Steady, Steady, Constant, Empty];
    assert_eq!(Vec::from_iter(learned.iter().map(|learned| learned.behaviour)), expected);
    let near = |found: f64, truth: f64, share: f64| (found / truth - 1.0).abs() < share;
    assert!(near(learned[0].centre, 20.0, 0.01) && near(learned[0].spread, 2.0, 0.05));
    assert!(near(learned[1].noise, 0.1, 0.05) && near(learned[2].cycle.unwrap(), 137.4, 0.001));
    assert_eq!(learned.iter().filter(|learned| learned.cycle.is_some()).count(), 1);
    assert!(near(learned[4].step.unwrap(), 0.5, 1e-6) && near(learned[4].missing, 0.1, 0.01));
    assert!(view.follows(5).eq([0]) && view.follows(4).eq([]));
    assert_eq!(view.descriptions()[6], "column 7: constant at 7.5");
}

#[test]
fn a_column_that_a_float_cannot_hold_is_refused_as_one() {
    let mut draws = Draws::new(8);
    let mut table = |spread: f64, whole: bool| {
        let cell = |cell: f64, column| cell * spread + [0.0, 10_000_000.3][column];
        draws.normals(1000, 2).map(cell).map(|cell, _| if whole { cell.round() } else { cell })
    };
    let fine = calibrated(&table(0.2, false));
    assert_eq!(fine.to_c("pump").err().unwrap().column(), Some(1));
    let counts = calibrated(&table(3.0, true));
    assert!(counts.to_c("pump").is_ok());
    with_monitor(&counts, |monitor| {
        assert_eq!(monitor.update(&[0.0f32, 1e7]).unwrap_err().column(), Some(1));
        assert!(monitor.update(&[0, 10_000_000]).is_ok() && monitor.rows() == 1);
    });
}

#[test]
fn bad_options_and_cells_are_refused() {
    let (mut table, base) = (Draws::new(6).normals(2000, 2), Calibration::default());
    let cases = [
        (Calibration { run_length: 0, ..base }, ErrorKind::Option),
        (Calibration { run_length: usize::MAX, ..base }, ErrorKind::Limit),
        (Calibration { kept_rows: 99, ..base }, ErrorKind::Option),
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
