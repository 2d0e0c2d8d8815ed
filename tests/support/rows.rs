//! Rows as users bring them: chains, sensors, groups, copies and rounded readings.

use crate::common::{Draws, Table};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::{Gamma, Geometric};
use samedist::{Method, Question};
use std::f64::consts::TAU;

pub struct Kind {
    pub name: &'static str,
    /// Draws sample 0 or 1, moved by some amount from the distribution that both then have.
    draw: fn(&mut Draws, usize, f64) -> Table,
    /// An amount that a good test mostly finds.
    shift: f64,
    /// The standard deviation of the columns, if they are normal and independent of each other.
    normal: Option<f64>,
    /// Whether its columns are independent of each other.
    unrelated: bool,
    /// The highest share of false rejections that is accepted, at alpha 0.05.
    pub level: f64,
}

impl Kind {
    const fn new(
        name: &'static str,
        shift: f64,
        draw: fn(&mut Draws, usize, f64) -> Table,
    ) -> Self {
        Self { name, draw, shift, normal: Some(1.0), unrelated: true, level: 0.07 }
    }

    const fn spread(self, normal: Option<f64>) -> Self {
        Self { normal, ..self }
    }

    const fn only_two_samples(self) -> Self {
        Self { normal: None, unrelated: false, ..self }
    }

    /// For a series whose memory is nearly as long as it is.
    const fn scant(self) -> Self {
        Self { level: 0.15, ..self }
    }

    pub fn named(name: &str) -> &'static Self {
        COMMON.iter().chain(&FURTHER).find(|kind| kind.name == name).unwrap()
    }

    pub fn concerns(&self, method: Method) -> bool {
        match method.question() {
            Question::TwoSample => true,
            Question::GoodnessOfFit => self.normal.is_some(),
            Question::Independence => self.unrelated,
            other => panic!("{other:?} has no case here"),
        }
    }

    /// The tables for `method`. Its null hypothesis is true unless they are `changed`: two samples
    /// and a model by the shift, and two variables to a correlation of about 0.7.
    pub fn tables(&self, method: Method, draws: &mut Draws, changed: bool) -> [Table; 2] {
        let shift = if changed { self.shift } else { 0.0 };
        match method.question() {
            Question::TwoSample => [(self.draw)(draws, 0, 0.0), (self.draw)(draws, 1, shift)],
            Question::GoodnessOfFit => {
                let x = (self.draw)(draws, 0, shift).map(|cell, _| cell / self.normal.unwrap());
                [x.clone(), x]
            }
            Question::Independence => {
                let table = (self.draw)(draws, 0, 0.0);
                // The columns go to X and Y in turn.
                let pairs = table.cells.chunks(2);
                let x = pairs.clone().map(|pair| pair[0]).collect();
                let y = pairs.map(|pair| pair[1] + f64::from(changed) * pair[0]).collect();
                [x, y].map(|cells| Table { cells, columns: table.columns / 2 })
            }
            other => panic!("{other:?} has no case here"),
        }
    }
}

fn moved(table: Table, shift: f64) -> Table {
    table.map(|cell, _| cell + shift)
}

fn chain(draws: &mut Draws, rows: usize, autocorrelation: f64, shift: f64) -> Table {
    moved(draws.chain(rows, 2, autocorrelation), shift)
}

/// Adds to each cell the `extra` of its row and column.
fn plus(mut table: Table, mut extra: impl FnMut(usize, usize) -> f64) -> Table {
    let columns = table.columns;
    (0..).zip(&mut table.cells).for_each(|(at, cell)| *cell += extra(at / columns, at % columns));
    table
}

fn picked(table: &Table, rows: impl IntoIterator<Item = usize>) -> Table {
    let row = |row: usize| &table.cells[row * table.columns..][..table.columns];
    Table { cells: rows.into_iter().flat_map(row).copied().collect(), ..*table }
}

fn walkers(
    draws: &mut Draws,
    count: usize,
    steps: usize,
    autocorrelation: f64,
    shift: f64,
) -> Table {
    Table { columns: 2, ..moved(draws.chain(steps, 2 * count, autocorrelation), shift) }
}

/// Groups of neighbouring rows that share an effect with this standard deviation.
fn grouped(draws: &mut Draws, sizes: &[usize], effect: f64, shift: f64) -> Table {
    let groups = sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size]);
    let effects = picked(&draws.normals(sizes.len(), 2), groups);
    plus(effects.map(|cell, _| effect * cell + shift), |_, _| draws.normal())
}

/// `wave` has a period of 1, and starts anywhere.
fn cycle(draws: &mut Draws, rows: usize, period: f64, wave: fn(f64) -> f64, shift: f64) -> Table {
    let start = (draws.uniform() * period).floor();
    plus(chain(draws, rows, 0.5, shift), |row, _| wave(((row as f64 + start) / period).fract()))
}

fn sine(phase: f64) -> f64 {
    2.0 * (TAU * phase).sin()
}

fn volatile(draws: &mut Draws, shift: f64) -> Table {
    let mut variance = 1.0f64;
    let table = draws.table(1500, 1, |draws, _| {
        let value = draws.normal() * variance.sqrt();
        variance = 0.01 + 0.05 * value * value + 0.94 * variance;
        value + shift
    });
    picked(&table, 500..1500)
}

fn resampled(draws: &mut Draws, rows: usize, shift: f64) -> Table {
    let table = chain(draws, rows, 0.0, shift);
    picked(&table, (0..rows).map(|_| draws.0.random_range(0..rows)))
}

fn shuffled_repeats(draws: &mut Draws, shift: f64) -> Table {
    let mut copies = |row| vec![row; 1 + draws.0.sample(Geometric::new(0.3).unwrap()) as usize];
    let mut rows: Vec<usize> = (0..200).flat_map(&mut copies).collect();
    rows.shuffle(&mut draws.0);
    picked(&chain(draws, 200, 0.0, shift), rows)
}

/// A thousand of the rows, drawn with replacement in proportion to their `weights`.
fn by_weights(draws: &mut Draws, table: &Table, mut weights: Vec<f64>) -> Table {
    (1..weights.len()).for_each(|at| weights[at] += weights[at - 1]);
    let pick = |_| {
        let drawn = draws.uniform() * weights[weights.len() - 1];
        weights.partition_point(|&sum| sum < drawn)
    };
    picked(table, (0..1000).map(pick))
}

/// Draws of N(0, 1.5²), resampled by their weights for the standard normal.
fn importance_resampled(draws: &mut Draws, shift: f64) -> Table {
    let proposals = draws.normals(1500, 2).map(|cell, _| 1.5 * cell);
    let weigh =
        |row: &[f64]| (-0.5 * (1.0 - 1.0 / 2.25) * (row[0] * row[0] + row[1] * row[1])).exp();
    moved(by_weights(draws, &proposals, proposals.cells.chunks(2).map(weigh).collect()), shift)
}

/// Fractional noise with a Hurst exponent of about 0.75: chains whose memories are powers of 4.
fn long_memory(draws: &mut Draws, shift: f64) -> Table {
    (0..6).fold(chain(draws, 1000, 0.0, shift), |sum, octave| {
        let part = draws.chain(1000, 2, (-0.25f64.powi(octave)).exp());
        plus(sum, |row, column| 0.5f64.powi(octave).sqrt() * part.cells[2 * row + column])
    })
}

/// Random-walk Metropolis on the standard normal, for walkers that take turns.
fn metropolis(draws: &mut Draws, count: usize, steps: usize, shift: f64) -> Table {
    let mut table = draws.normals(count * steps, 2);
    for row in count..count * steps {
        let last = [0, 1].map(|column| table.cells[2 * (row - count) + column]);
        let next = last.map(|cell| cell + 1.7 * draws.normal());
        let energy = |point: [f64; 2]| 0.5 * (point[0] * point[0] + point[1] * point[1]);
        let accepted = draws.uniform().ln() < energy(last) - energy(next);
        table.cells[2 * row..][..2].copy_from_slice(if accepted { &next } else { &last });
    }
    moved(table, shift)
}

fn shares(draws: &mut Draws, side: usize, shift: f64) -> Table {
    let shapes = [2.0 + shift, 3.0, 4.0].map(|shape| Gamma::new(shape, 1.0).unwrap());
    let mut table = draws.table(300, 3, |draws, column| draws.0.sample(shapes[column]));
    for row in table.cells.chunks_mut(3) {
        let total: f64 = row.iter().sum();
        row.iter_mut().for_each(|cell| *cell /= total);
    }
    table.map(|cell, _| if side == 1 { (1000.0 * cell).round() / 1000.0 } else { cell })
}

/// Each column keeps its state of four with probability 0.9.
fn sticky_states(draws: &mut Draws, shift: f64) -> Table {
    let mut states = [f64::NAN; 2];
    draws.table(1500, 2, |draws, column| {
        if states[column].is_nan() || draws.uniform() < 0.1 {
            states[column] = (4.0 * draws.uniform() + shift).floor().min(3.0);
        }
        states[column]
    })
}

/// Puts in the first column the times of the rows, which come evenly or at random.
fn timed(mut table: Table, draws: &mut Draws, even: bool) -> Table {
    let mut time = 0.0;
    for row in table.cells.chunks_mut(2) {
        time += if even { 1.0 } else { -draws.uniform().ln() };
        (row[0], row[1]) = (time, row[1] + f64::from(even) * draws.normal());
    }
    table
}

fn slow_and_noisy(draws: &mut Draws, shift: f64) -> Table {
    plus(chain(draws, 300, 0.98, shift), |_, _| 1.5 * draws.normal())
}

pub const COMMON: [Kind; 17] = [
    Kind::new("independent", 0.22, |draws, _, shift| chain(draws, 200, 0.0, shift)),
    Kind::new("chains", 0.33, |draws, _, shift| chain(draws, 2000, 0.9, shift)),
    Kind::new("chain_and_exact", 0.25, |draws, side, shift| {
        chain(draws, [2000, 10_000][side], [0.9, 0.0][side], shift)
    })
    .only_two_samples(),
    Kind::new("interleaved", 0.25, |draws, _, shift| walkers(draws, 8, 500, 0.9, shift)),
    Kind::new("antithetic", 0.3, |draws, _, shift| chain(draws, 500, -0.98, shift)),
    Kind::new("faint_memory", 0.5, |draws, _, shift| chain(draws, 100, 0.3, shift)),
    Kind::new("short", 4.0, |draws, _, shift| chain(draws, 40, 0.9, shift)).scant(),
    Kind::new("slow_and_noisy", 2.5, |draws, _, shift| slow_and_noisy(draws, shift))
        .spread(Some(1.802_775_6))
        .scant(),
    Kind::new("far_apart", 10.0, |draws, _, shift| chain(draws, 1000, 0.99, shift)),
    Kind::new("subjects", 1.5, |draws, _, shift| grouped(draws, &[30; 10], 1.0, shift))
        .spread(Some(std::f64::consts::SQRT_2)),
    Kind::new("daily_cycle", 0.25, |draws, _, shift| cycle(draws, 720, 24.0, sine, shift))
        .only_two_samples(),
    Kind::new("volatility", 0.2, |draws, _, shift| volatile(draws, shift)).only_two_samples(),
    Kind::new("resampled", 0.27, |draws, _, shift| resampled(draws, 300, shift)),
    Kind::new("shuffled_repeats", 0.3, |draws, _, shift| shuffled_repeats(draws, shift)),
    Kind::new("single_precision", 0.1, |draws, side, shift| {
        let readings =
            chain(draws, 1000, 0.0, 5.0 + shift).map(|cell, _| (10.0 * cell).round() / 10.0);
        readings.map(|cell, _| if side == 1 { f64::from(cell as f32) } else { cell })
    })
    .spread(None),
    Kind::new("fewer_decimals", 0.35, shares).only_two_samples(),
    Kind::new("sorted_table", 0.22, |draws, _, shift| chain(draws, 200, 0.0, shift).sorted()),
];

pub const FURTHER: [Kind; 21] = [
    Kind::new("weekly_pattern", 0.3, |draws, _, shift| {
        cycle(draws, 365, 7.0, |phase| 3.0 * f64::from(phase > 0.7), shift)
    })
    .only_two_samples(),
    Kind::new("broken_cycles", 0.6, |draws, _, shift| cycle(draws, 1000, 97.3, sine, shift))
        .only_two_samples(),
    Kind::new("skewed_chains", 0.35, |draws, _, shift| {
        chain(draws, 2000, 0.9, shift).map(|cell, _| cell.exp())
    })
    .spread(None),
    Kind::new("short_chain_and_exact", 0.7, |draws, side, shift| {
        chain(draws, [400, 3000][side], [0.9, 0.0][side], shift).map(|cell, _| cell.exp())
    })
    .only_two_samples(),
    Kind::new("unlike_chains", 0.5, |draws, side, shift| {
        chain(draws, [3000, 500][side], [0.97, 0.5][side], shift)
    })
    .only_two_samples(),
    Kind::new("many_walkers", 0.25, |draws, _, shift| walkers(draws, 100, 30, 0.9, shift)),
    Kind::new("metropolis", 0.25, |draws, _, shift| metropolis(draws, 1, 2000, shift)),
    Kind::new("metropolis_walkers", 0.25, |draws, _, shift| metropolis(draws, 32, 60, shift)),
    Kind::new("batches", 0.35, |draws, _, shift| {
        let sizes: Vec<usize> = (0..40).map(|_| draws.0.random_range(5..45)).collect();
        grouped(draws, &sizes, 0.5, shift)
    })
    .spread(Some(1.118_034)),
    Kind::new("sticky_states", 0.45, |draws, _, shift| sticky_states(draws, shift)).spread(None),
    Kind::new("rare_events", 0.5, |draws, _, shift| {
        chain(draws, 1500, 0.9, shift).map(|cell, _| (cell - 0.5).floor().max(0.0))
    })
    .spread(None),
    Kind::new("wide_chains", 0.3, |draws, _, shift| moved(draws.chain(600, 20, 0.8), shift)),
    Kind::new("one_slow_column", 0.2, |draws, _, shift| {
        let slow = draws.chain(1000, 1, 0.98).cells;
        let noise = draws.normals(1000, 4).map(|cell, column| f64::from(column > 0) * cell);
        plus(noise, |row, column| [slow[row], shift, 0.0, 0.0][column])
    }),
    Kind::new("importance_resampled", 0.2, |draws, _, shift| importance_resampled(draws, shift)),
    Kind::new("heavy_weights", 0.7, |draws, _, shift| {
        let weights = draws.normals(1000, 1).map(|cell, _| (2.0 * cell).exp());
        let table = chain(draws, 1000, 0.0, shift);
        by_weights(draws, &table, weights.cells)
    }),
    Kind::new("resampled_and_exact", 0.25, |draws, side, shift| match side {
        0 => resampled(draws, 200, shift),
        _ => chain(draws, 3000, 0.0, shift),
    })
    .only_two_samples(),
    Kind::new("beside_a_clock", 0.5, |draws, _, shift| {
        timed(chain(draws, 1500, 0.9, shift), draws, true)
    })
    .spread(None),
    Kind::new("beside_uneven_times", 0.5, |draws, _, shift| {
        timed(chain(draws, 1500, 0.9, shift), draws, false)
    })
    .spread(None),
    Kind::new("slow_beside_times", 4.0, |draws, _, shift| {
        let readings = timed(slow_and_noisy(draws, shift), draws, false);
        // Both samples pause alike, or their times would truly differ.
        let (resumed, pause) = (100, 300.0);
        plus(readings, |row, column| if column == 0 && row >= resumed { pause } else { 0.0 })
    })
    .only_two_samples(),
    Kind::new("long_memory", 1.2, |draws, _, shift| long_memory(draws, shift)).spread(None).scant(),
    Kind::new("sorted_relatives", 0.28, |draws, _, shift| {
        let mut table = chain(draws, 200, 0.0, shift);
        table.cells.chunks_mut(2).for_each(|row| row[1] = row[0] + 0.5 * row[1]);
        table.sorted()
    })
    .only_two_samples(),
];
