//! How often the monitor raises alarms, how soon, and what it says.

use crate::common::{Draws, Table};
use samedist::monitor::{Calibration, Model, Monitor, Movement, Status, calibrate};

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
            let moved = monitor.moved().map(|moved| (moved.column, moved.movement)).collect();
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
fn a_shift_is_found_soon_named_and_announced_once() {
    let mut draws = Draws::new(3);
    let model = calibrated(&draws.normals(50_000, 8));
    let (mut delays, mut once, mut named) = (Vec::new(), 0, 0);
    for column in (0..8).cycle().take(104) {
        let mut stream = draws.normals(1600, 8);
        stream.cells[800 + column..].iter_mut().step_by(8).for_each(|cell| *cell += 1.0);
        let found = alarms(&model, &stream);
        // A false alarm before the shift spoils the trial.
        if let Some(delay) = found[0].row.checked_sub(100) {
            delays.push(delay);
            once += usize::from(found.len() == 1);
            named += usize::from(found[0].moved.iter().map(|moved| moved.0).eq([column]));
        }
    }
    let trials = delays.len();
    assert!(trials >= 90 && delays.iter().sum::<usize>() <= 40 * trials, "{delays:?}");
    assert!(once * 100 >= 95 * trials && named * 100 >= 80 * trials, "{once}, {named} of {trials}");
}

#[test]
fn a_second_change_and_a_relapse_each_raise_an_alarm() {
    let mut draws = Draws::new(4);
    let model = calibrated(&draws.normals(10_000, 4));
    let mut part = |rows, change: fn(f64, usize) -> f64| draws.normals(rows, 4).map(change).cells;
    let lower = |cell, column| cell - 2.0 * f64::from(column == 1);
    with_monitor(&model, |monitor| {
        let first = feed(monitor, &part(1000, lower));
        assert!(first.len() == 1 && first[0].moved.contains(&(1, Movement::Lower)), "{first:?}");
        let both = part(1000, |cell, column| [cell, cell - 2.0, cell, 3.0 * cell][column]);
        let second = feed(monitor, &both);
        assert!(second.len() == 1 && second[0].moved.iter().any(|m| m.0 == 3), "{second:?}");
        assert!(monitor.moved().any(|m| (m.column, m.movement) == (3, Movement::Wider)));

        let mut calm = part(1000, |cell, _| cell).into_iter();
        while monitor.is_changed() {
            assert_eq!(feed(monitor, &calm.by_ref().take(4).collect::<Vec<_>>()), []);
            assert!(calm.len() > 0, "the change never ended");
        }
        assert_eq!(feed(monitor, &part(200, lower)).len(), 1);
    });
}

#[test]
fn columns_that_stop_going_together_raise_an_alarm() {
    let mut draws = Draws::new(5);
    let mut reference = draws.normals(10_000, 2);
    reference.cells.chunks_mut(2).for_each(|row| row[1] = 0.96 * row[0] + 0.28 * row[1]);
    let model = calibrated(&reference);
    assert!((0..10).all(|_| !alarms(&model, &draws.normals(50, 2)).is_empty()));
}

#[test]
fn one_wild_value_is_not_a_change() {
    let mut draws = Draws::new(6);
    let model = calibrated(&draws.normals(10_000, 8));
    let raised = (0..50).filter(|_| {
        let mut stream = draws.normals(60, 8);
        stream.cells[8 * 50] = 1e300;
        !alarms(&model, &stream).is_empty()
    });
    assert!(raised.count() <= 10);
}

#[test]
fn the_model_does_not_depend_on_the_threads() {
    let reference = Draws::new(7).chain(4000, 3, 0.5);
    let threaded = calibrate(reference.sample(), &Calibration { threads: 3, ..Default::default() });
    assert_eq!(threaded.unwrap().model, calibrated(&reference));
}
