//! Measures the monitor on simulated streams of 8 columns, over many references:
//! `cargo run --release --example monitor_run_lengths [REFERENCES [ROWS [RUN_LENGTH]]]`.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;
use samedist::monitor::{Calibration, ModelView, Monitor, Status, calibrate};
use samedist::{Result, Sample};

const COLUMNS: usize = 8;
type Row = [f32; COLUMNS];

/// A stationary series with standard normal margins.
fn series(seed: u64, autocorrelation: f32) -> impl Iterator<Item = Row> {
    let mut random = Pcg32::seed_from_u64(seed);
    let mut noise = move || -> f32 { random.sample(StandardNormal) };
    let mut row: Row = std::array::from_fn(|_| noise());
    let fresh = (1.0 - autocorrelation * autocorrelation).sqrt();
    std::iter::repeat_with(move || {
        row = row.map(|cell| autocorrelation * cell + fresh * noise());
        row
    })
}

/// The row, counted from 1, and the columns that are named.
type Alarm = (u64, Vec<usize>);

fn alarms(model: ModelView, rows: impl Iterator<Item = Row>) -> Result<Vec<Alarm>> {
    let (mut state, mut found) = (vec![0.0; model.state_len()], Vec::new());
    let mut monitor = Monitor::new(model, &mut state)?;
    for row in rows {
        if monitor.update(&row)? == Status::Alarm {
            found.push((monitor.rows(), monitor.moved().map(|moved| moved.column).collect()));
        }
    }
    Ok(found)
}

type Change = fn(&mut Row);
const CHANGES: [(&str, Change); 5] = [
    ("one column up by 1 sd", |row| row[2] += 1.0),
    ("one column up by 3 sd", |row| row[2] += 3.0),
    ("one column twice as wide", |row| row[2] *= 2.0),
    ("one column stuck at its mean", |row| row[2] = 0.0),
    ("every column up by 0.5 sd", |row| *row = row.map(|cell| cell + 0.5)),
];
const CHANGES_EACH: u64 = 20;
const BEFORE: usize = 200;
const AFTER: usize = 5000;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let argument = |at, default| std::env::args().nth(at).map_or(Ok(default), |text| text.parse());
    let (references, rows, run_length) =
        (argument(1, 40)?, argument(2, 50_000)?, argument(3, 2000)?);
    for autocorrelation in [0.0, 0.9] {
        let (mut lengths, mut trials) = (Vec::new(), CHANGES.map(|_| Vec::new()));
        for seed in (0..references as u64).map(|reference| 1000 * reference) {
            let reference: Vec<f32> = series(seed, autocorrelation).take(rows).flatten().collect();
            let options = Calibration { run_length, ..Calibration::default() };
            let model = calibrate(Sample::row_major(&reference, COLUMNS)?, &options)?.model;
            let (model, watched) = (model.view()?, 250 * run_length);
            let false_alarms = alarms(model, series(seed + 1, autocorrelation).take(watched))?;
            lengths.push(watched / false_alarms.len().max(1));

            for ((_, change), trials) in CHANGES.iter().zip(&mut trials) {
                for trial in 0..CHANGES_EACH {
                    let stream = series(seed + 2 + trial, autocorrelation).take(BEFORE + AFTER);
                    let changed = stream.enumerate().map(|(at, mut row)| {
                        if at >= BEFORE {
                            change(&mut row);
                        }
                        row
                    });
                    let found = alarms(model, changed)?;
                    // A false alarm before the change spoils the trial.
                    if found.first().is_none_or(|first| first.0 > BEFORE as u64) {
                        trials.push(found);
                    }
                }
            }
        }
        lengths.sort_unstable();
        let [least, median, most] = [0, references / 2, references - 1].map(|at| lengths[at]);
        println!("autocorrelation {autocorrelation}");
        println!("  rows between false alarms: median {median}, from {least} to {most}");
        for ((name, _), trials) in CHANGES.iter().zip(&trials) {
            let mean = |of: fn(&[Alarm]) -> f64| {
                trials.iter().map(|found| of(found)).sum::<f64>() / trials.len() as f64
            };
            println!(
                "  {name}: found after {:.0} rows; just one alarm {:.1}%; names that column alone {:.1}%",
                mean(|found| found.first().map_or(AFTER, |first| first.0 as usize - BEFORE) as f64),
                100.0 * mean(|found| (found.len() == 1).into()),
                100.0 * mean(|found| found.first().is_some_and(|first| first.1 == [2]).into()),
            );
        }
    }
    Ok(())
}
