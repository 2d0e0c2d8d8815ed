//! Simulated sensors, each with one change, and how the monitor does on them.

use crate::common::{Draws, Table};
use samedist::monitor::Movement::{self, *};
use samedist::monitor::{Calibration, Monitor, Status, calibrate};
use std::f64::consts::TAU;

/// Normal rows are watched up to an earlier fault, if there is one, and then the change comes.
const NORMAL: usize = 3000;
const EARLIER: usize = 500;
const CHANGED: usize = 400;
const DAY: usize = 288;

pub struct Stream {
    pub name: &'static str,
    pub reference: usize,
    /// The alarm is due within this many rows, and should say one of these things.
    pub most: usize,
    says: &'static [Movement],
    /// Makes this many rows, with the change from this row on.
    make: fn(&mut Draws, usize, usize) -> Table,
}

const fn stream(
    name: &'static str,
    [reference, most]: [usize; 2],
    says: &'static [Movement],
    make: fn(&mut Draws, usize, usize) -> Table,
) -> Stream {
    Stream { name, reference, most, says, make }
}

/// Changes the first column from a row on, as a function of the cell and the rows since then.
fn from(mut table: Table, onset: usize, mut change: impl FnMut(f64, usize) -> f64) -> Table {
    let cells = table.cells.iter_mut().step_by(table.columns).skip(onset);
    cells.enumerate().for_each(|(since, cell)| *cell = change(*cell, since));
    table
}

fn up(table: Table, onset: usize, step: f64) -> Table {
    from(table, onset, |cell, _| cell + step)
}

/// The cycle runs until the row `until`.
fn daily(draws: &mut Draws, rows: usize, until: usize) -> Table {
    from(draws.chain(rows, 2, 0.5), 0, |cell, row| {
        cell + if row < until { 5.0 * (TAU * row as f64 / DAY as f64).sin() } else { 0.0 }
    })
}

fn second_column(mut table: Table, rows: std::ops::Range<usize>, to: fn(f64, f64) -> f64) -> Table {
    let changed = table.cells.chunks_mut(table.columns).take(rows.end).skip(rows.start);
    changed.for_each(|row| row[1] = to(row[0], row[1]));
    table
}

#[rustfmt::skip]
pub const STREAMS: &[Stream] = &[
    stream("One of 8 columns up by 1 sd", [5000, 60], &[Higher], |d, n, at| up(d.normals(n, 8), at, 1.0)),
    stream("Down by 8 sd", [3000, 10], &[Lower], |d, n, at| up(d.normals(n, 2), at, -8.0)),
    stream("Up by 2 sd, after a short reference", [400, 40], &[Higher], |d, n, at| up(d.normals(n, 4), at, 2.0)),
    stream("Up by 1.5 sd, after a gap in the reference", [3000, 50], &[Higher], |d, n, at| {
        up(from(d.normals(n, 2), 1000, |cell, since| if since < 20 { f64::NAN } else { cell }), at, 1.5)
    }),
    stream("A drift of 1 sd in 200 rows", [3000, 350], &[Higher], |d, n, at| {
        from(d.chain(n, 2, 0.5), at, |cell, since| cell + since as f64 / 200.0)
    }),
    stream("A very slow sensor up by 0.4 sd", [3000, 20], &[Higher], |d, n, at| up(d.chain(n, 2, 0.9995), at, 0.4)),
    stream("A slow sensor with new noise of 0.25 sd", [5000, 60], &[Wider], |d, n, at| {
        from(d.chain(n, 2, 0.99), at, |cell, _| cell + 0.25 * d.normal())
    }),
    stream("Noise down to a third", [3000, 100], &[Narrower], |d, n, at| from(d.normals(n, 2), at, |cell, _| cell / 3.0)),
    stream("A daily cycle up by 2 sd of its noise", [14 * DAY, 100], &[Higher], |d, n, at| up(daily(d, n, n), at, 2.0)),
    stream("A daily cycle stops", [14 * DAY, 150], &[Higher, Lower, CycleStopped], daily),
    stream("A tone doubles in pitch", [5000, 100], &[Pitch], |d, n, at| {
        from(d.normals(n, 1), 0, |cell, row| 0.2 * cell + (0.31 * (row + row.saturating_sub(at)) as f64).sin())
    }),
    stream("A correlation of 0.8 ends", [3000, 100], &[Relation], |d, n, at| {
        second_column(d.normals(n, 4), 0..at, |first, own| 0.8 * first + 0.6 * own)
    }),
    stream("A sensor freezes", [5000, 50], &[Stuck], |d, n, at| {
        let mut held = None;
        from(d.chain(n, 2, 0.9), at, |cell, _| *held.get_or_insert(cell))
    }),
    stream("A sensor dies", [5000, 50], &[Dead], |d, n, at| up(d.normals(n, 2), at, f64::NAN)),
    stream("A sensor clips at 1 sd", [3000, 200], &[Saturated], |d, n, at| from(d.normals(n, 2), at, |cell, _| cell.min(1.0))),
    stream("A sensor reads -999", [3000, 10], &[OutOfRange], |d, n, at| from(d.chain(n, 2, 0.9), at, |_, _| -999.0)),
    stream("Up by 20 sd, after a fault of 1", [5000, 20], &[Higher], |d, n, at| {
        up(up(d.normals(n, 2), at - EARLIER, 1.0), at, 20.0)
    }),
    stream("Up by 5 sd, beside a dead sensor", [5000, 20], &[Higher], |d, n, at| {
        up(second_column(d.normals(n, 2), at - EARLIER..n, |_, _| f64::NAN), at, 5.0)
    }),
];

#[derive(Clone, Debug, Default)]
pub struct Scored {
    /// The draws with an alarm in time, and those in which it said rightly what happened.
    pub found: usize,
    pub told: usize,
    /// The rows that each of those alarms took.
    pub delays: Vec<usize>,
    pub false_alarms: usize,
    pub asked: f64,
}

impl Stream {
    /// Runs the monitor at its defaults on this many draws.
    pub fn score(&self, draws: usize) -> Scored {
        let (mut scored, options) = (Scored::default(), Calibration::default());
        for seed in 0..draws as u64 {
            let (onset, first) = (NORMAL + EARLIER, self.reference);
            let mut table =
                (self.make)(&mut Draws::new(seed), first + onset + CHANGED, first + onset);
            let watched = table.cells.split_off(first * table.columns);
            let model = calibrate(table.sample(), &options).unwrap().model;
            let view = model.view().unwrap();
            let mut state = vec![0.0; view.state_len()];
            let mut monitor = Monitor::new(view, &mut state).unwrap();
            for (row, cells) in watched.chunks(table.columns).enumerate().take(onset + self.most) {
                let is_alarm = monitor.update(cells).unwrap() == Status::Alarm;
                scored.false_alarms += usize::from(is_alarm && row < NORMAL);
                if is_alarm && row >= onset {
                    let first = monitor.moved().find(|moved| moved.column == 0 && moved.new);
                    scored.found += 1;
                    scored.told +=
                        usize::from(first.is_some_and(|it| self.says.contains(&it.movement)));
                    scored.delays.push(row - onset);
                    break;
                }
            }
            scored.asked += NORMAL as f64 / options.run_length as f64;
        }
        scored
    }
}
