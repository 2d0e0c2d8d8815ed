//! How often the monitor raises alarms, how soon, and what it says.

use crate::common::{Draws, Table};
use crate::streams::{STREAMS, Scored};
use samedist::monitor::{
    Calibration, Calibrator, Course, Model, Monitor, Movement, Status, calibrate,
};
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Alarm {
    /// Counted from 1.
    pub row: usize,
    pub moved: Vec<(usize, Movement)>,
}

pub fn feed(monitor: &mut Monitor, cells: &[f64]) -> Vec<Alarm> {
    let mut alarms = Vec::new();
    for row in cells.chunks(monitor.model().columns().len()) {
        if monitor.update(row).unwrap() == Status::Alarm {
            let moved = monitor.moved().filter(|moved| moved.new);
            let moved = moved.map(|moved| (moved.column, moved.movement)).collect();
            alarms.push(Alarm { row: monitor.rows() as usize, moved });
        }
    }
    alarms
}

pub fn with_monitor<T>(model: &Model, body: impl FnOnce(&mut Monitor) -> T) -> T {
    let view = model.view().unwrap();
    body(&mut Monitor::new(view, &mut vec![f32::NAN; view.state_len()]).unwrap())
}

pub fn alarms(model: &Model, stream: &Table) -> Vec<Alarm> {
    with_monitor(model, |monitor| feed(monitor, &stream.cells))
}

pub fn calibrated(reference: &Table) -> Model {
    calibrate(reference.sample(), &Calibration::default()).unwrap().model
}

fn run_length(model: &Model, stream: &Table) -> usize {
    stream.sample().rows() / alarms(model, stream).len()
}

#[test]
fn false_alarms_come_as_seldom_as_asked() {
    for autocorrelation in [0.0, 0.9] {
        let mut draws = Draws::new(1);
        let model = calibrated(&draws.chain(50_000, 8, autocorrelation));
        let found = run_length(&model, &draws.chain(500_000, 8, autocorrelation));
        assert!((1600..=4000).contains(&found), "{found} at {autocorrelation}");
    }
}

#[test]
fn false_alarms_stay_rare_on_awkward_columns() {
    let table = |draws: &mut Draws, rows| {
        let slow = draws.chain(rows, 1, 0.97).cells;
        let cells = slow.into_iter().enumerate().flat_map(|(row, slow)| {
            let heavy = draws.normal() / draws.normal();
            let rare = f64::from(draws.uniform() < 0.002);
            let cycle = (row as f64 / 9.0).sin() + 0.3 * draws.normal();
            [1e9 + slow, heavy, rare, draws.normal().exp(), cycle]
        });
        Table { cells: cells.collect(), columns: 5 }
    };
    let mut draws = Draws::new(2);
    let model = calibrated(&table(&mut draws, 50_000));
    let found = run_length(&model, &table(&mut draws, 300_000));
    assert!(found >= 1200, "{found}");
}

#[test]
fn each_change_is_found_in_time_and_told_rightly() {
    const DRAWS: usize = 20;
    for stream in STREAMS {
        let scored = stream.score(DRAWS);
        let Scored { found, told, false_alarms, asked, .. } = scored;
        // At a true 97% found and 90% told, each bound fails about 3 times in 1,000.
        assert!(found >= 17 && told >= 14, "{}: {scored:?}", stream.name);
        assert!(false_alarms as f64 <= 1.5 * asked, "{}: {scored:?}", stream.name);
    }
}

/// False alarms would blur the stories below, so they ask for next to none.
fn strict(reference: &Table) -> Model {
    let options = Calibration { run_length: 10_000_000, ..Calibration::default() };
    calibrate(reference.sample(), &options).unwrap().model
}

/// A white column, a slow one and one with a cycle, cut into a model and the rows that follow.
fn plant(seed: u64) -> (Model, Table) {
    let mut draws = Draws::new(seed);
    let slow = draws.chain(9000, 1, 0.9).cells;
    let cycle = |row: usize| 5.0 * (row as f64 * std::f64::consts::TAU / 96.0).sin();
    let rows = (0..9000).flat_map(|row| [draws.normal(), slow[row], cycle(row) + draws.normal()]);
    let mut cells: Vec<f64> = rows.collect();
    // The stream does not start where the reference ends.
    let stream = Table { cells: cells.split_off(3 * 5000), columns: 3 };
    cells.truncate(3 * 4960);
    (strict(&Table { cells, columns: 3 }), stream)
}

fn change(stream: &mut Table, column: usize, rows: Range<usize>, to: impl Fn(f64) -> f64) {
    rows.for_each(|row| stream.cells[3 * row + column] = to(stream.cells[3 * row + column]));
}

/// Each alarm's movement and each recovery, as `None`, with the 500 rows in which it came.
fn story(
    model: &Model,
    stream: &Table,
    accepted: Option<usize>,
) -> Vec<(usize, usize, Option<Movement>)> {
    with_monitor(model, |monitor| {
        let mut told = Vec::new();
        for (row, cells) in stream.cells.chunks(3).enumerate() {
            if monitor.update(cells).unwrap() == Status::Alarm {
                let new = monitor.moved().filter(|moved| moved.new);
                told.extend(new.map(|moved| (row / 500, moved.column, Some(moved.movement))));
            }
            told.extend(monitor.recovered().map(|column| (row / 500, column, None)));
            if accepted == Some(row) {
                monitor.accept().unwrap();
                assert!(!monitor.is_changed());
            }
        }
        told
    })
}

#[test]
fn a_worse_change_a_recovery_and_a_relapse_are_each_told_once() {
    for column in 0..3 {
        let (model, mut stream) = plant(4);
        change(&mut stream, column, 500..2000, |cell| cell - 8.0);
        change(&mut stream, column, 1500..2000, |cell| cell - 50.0);
        change(&mut stream, column, 3000..4000, |cell| cell - 8.0);
        let lower = Some(Movement::Lower);
        let expected =
            [(1, column, lower), (3, column, lower), (4, column, None), (6, column, lower)];
        assert_eq!(story(&model, &stream, None), expected);
    }
}

#[test]
fn a_dead_or_stuck_sensor_hides_no_other_and_recovers() {
    for (reading, fault) in [(f64::NAN, Movement::Dead), (0.25, Movement::Stuck)] {
        let (model, mut stream) = plant(5);
        change(&mut stream, 1, 500..2000, |_| reading);
        change(&mut stream, 0, 1000..4000, |cell| cell + 3.0);
        let expected = [(1, 1, Some(fault)), (2, 0, Some(Movement::Higher)), (4, 1, None)];
        assert_eq!(story(&model, &stream, None), expected);
    }
}

#[test]
fn an_accepted_change_is_normal_and_the_old_normal_is_a_change() {
    for column in 0..3 {
        let (model, mut stream) = plant(6);
        change(&mut stream, column, 500..3000, |cell| cell + 30.0);
        let expected = [(1, column, Some(Movement::Higher)), (6, column, Some(Movement::Lower))];
        assert_eq!(story(&model, &stream, Some(510)), expected);
    }
}

#[test]
fn a_cycle_that_stops_is_named() {
    let (model, mut stream) = plant(7);
    let mut draws = Draws::new(8);
    (1000..4000).for_each(|row| stream.cells[3 * row + 2] = draws.normal());
    assert!(story(&model, &stream, None).contains(&(2, 2, Some(Movement::CycleStopped))));
}

#[test]
fn a_wild_value_in_the_last_row_is_not_lost() {
    let (model, mut stream) = plant(9);
    stream.cells.truncate(3 * 300);
    change(&mut stream, 0, 299..300, |_| 1e300);
    with_monitor(&model, |monitor| {
        assert_eq!(feed(monitor, &stream.cells), []);
        assert_eq!((monitor.finish(), monitor.finish()), (Status::Alarm, Status::Changed));
        assert_eq!(monitor.moved().next().unwrap().movement, Movement::OutOfRange);
    });
}

#[test]
fn lent_memory_gives_the_hosts_model() {
    let reference = Draws::new(10).chain(3000, 8, 0.7).map(|cell, _| (100.0 * cell).round());
    for kept_rows in [640, 3000] {
        let course = Course { columns: 8, rows: 3000, kept_rows, run_length: 2000 };
        let mut memory = vec![u64::MAX; course.memory_size().unwrap() / 8];
        assert!(Calibrator::new(course, &mut memory[1..]).is_err());
        let mut calibrator = Calibrator::new(course, &mut memory).unwrap();
        for row in reference.cells.chunks(8) {
            assert!(
                calibrator.add(&[f32::INFINITY; 8]).is_err() && calibrator.add(&[0; 7]).is_err()
            );
            calibrator.add(&Vec::from_iter(row.iter().map(|&cell| cell as i16))).unwrap();
        }
        assert!(calibrator.add(&[0; 8]).is_err());
        let on_host =
            calibrate(reference.sample(), &Calibration { kept_rows, ..Default::default() });
        assert_eq!(calibrator.finish().unwrap(), on_host.unwrap().model.as_bytes());
    }
}

#[test]
fn the_model_does_not_depend_on_the_threads() {
    let reference = Draws::new(7).chain(4000, 3, 0.5);
    let threaded = calibrate(reference.sample(), &Calibration { threads: 3, ..Default::default() });
    assert_eq!(threaded.unwrap().model, calibrated(&reference));
}
