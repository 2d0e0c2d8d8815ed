//! Two-sample problems, each sized so that a good test finds the difference most of the time.

use crate::problem::{self, Case, Set};
use crate::tables::Table;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Gamma, Poisson, StandardNormal, StudentT};
use rand_pcg::Pcg64;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

/// Fills a row, which arrives as independent standard normals.
type Shape = fn(&mut Draw, &mut [f64]);

/// The pixels of an image, and its label.
pub type Digit<'a> = (&'a [u8], u8);

#[derive(Clone, Copy)]
struct Problem {
    name: &'static str,
    rows: [usize; 2],
    columns: usize,
    shape: Shape,
}

/// The state of one draw of a problem.
struct Draw<'a> {
    rng: Pcg64,
    /// Whether the row being made belongs to Y.
    y: bool,
    /// Random signs that hold for the whole draw.
    signs: [f64; 4],
    /// Digits not yet used.
    digits: Vec<Digit<'a>>,
}

/// Without `digits`, the problems that need them are left out.
pub fn sets<'a>(digits: &'a [Digit]) -> Vec<Set<'a>> {
    let set = |name, problems: &[Problem]| {
        let usable =
            problems.iter().filter(|problem| !problem.needs_digits() || !digits.is_empty());
        let problems = usable.map(|&problem| {
            problem::Problem::new(problem.name, move |seed, null| problem.draw(seed, null, digits))
        });
        Set { name, problems: problems.collect() }
    };
    vec![set("suite", &SUITE), set("tuning", &TUNING), set("held-out", &HELD_OUT)]
}

impl Problem {
    /// Under the `null` hypothesis, Y is drawn as X is.
    fn draw(&self, seed: u64, null: bool, digits: &[Digit]) -> Case {
        let mut rng = Pcg64::seed_from_u64(seed);
        let signs = [0; 4].map(|_| if rng.random() { 1.0 } else { -1.0 });
        let mut digits = if self.needs_digits() { digits.to_vec() } else { Vec::new() };
        digits.shuffle(&mut rng);
        let mut draw = Draw { rng, y: false, signs, digits };
        let [x, y] = [0, 1].map(|side| {
            draw.y = side == 1 && !null;
            let mut cells: Vec<f64> =
                (0..self.rows[side] * self.columns).map(|_| draw.normal()).collect();
            cells.chunks_mut(self.columns).for_each(|row| (self.shape)(&mut draw, row));
            Table { cells, columns: self.columns }
        });
        Case::new(x, y)
    }

    fn needs_digits(&self) -> bool {
        self.columns == 784
    }
}

impl Draw<'_> {
    fn normal(&mut self) -> f64 {
        self.rng.sample(StandardNormal)
    }

    fn uniform(&mut self) -> f64 {
        self.rng.random()
    }

    /// The first value in X and the second in Y.
    fn either(&self, x: f64, y: f64) -> f64 {
        if self.y { y } else { x }
    }

    /// True for this share of Y's rows.
    fn some_of_y(&mut self, share: f64) -> bool {
        self.y && self.uniform() < share
    }

    fn digit(&mut self, row: &mut [f64], allowed: impl Fn(u8) -> bool) {
        let mut unused = std::iter::from_fn(|| self.digits.pop());
        let (pixels, _) = unused.find(|digit| allowed(digit.1)).expect("too few digits");
        row.iter_mut().zip(pixels).for_each(|(cell, &pixel)| *cell = f64::from(pixel) / 255.0);
    }
}

fn each(row: &mut [f64], mut change: impl FnMut(usize, f64) -> f64) {
    row.iter_mut().enumerate().for_each(|(column, cell)| *cell = change(column, *cell));
}

fn correlate(row: &mut [f64], correlation: f64) {
    row[1] = correlation * row[0] + (1.0 - correlation * correlation).sqrt() * row[1];
}

/// A fixed, irregular pattern in (−1, 1), for centres and loadings.
fn pattern(a: usize, b: usize) -> f64 {
    ((1 + a * 37 + b * 11 + a * b * 7) as f64).sin()
}

fn sphere(draw: &mut Draw, row: &mut [f64]) {
    let (sin, cos) = (FRAC_PI_2 * draw.uniform()).sin_cos();
    let (a, b, turn) = (cos - FRAC_1_SQRT_2, sin - FRAC_1_SQRT_2, draw.either(0.0, 0.04));
    row[0] = (FRAC_1_SQRT_2 + a * turn.cos() - b * turn.sin() + 0.05 * row[0]) / 1.5;
    row[1] = (FRAC_1_SQRT_2 + a * turn.sin() + b * turn.cos() + 0.05 * row[1]) / 1.5;
    row[2] = (1.0 - row[0] * row[0] - row[1] * row[1]).sqrt();
}

fn blobs(draw: &mut Draw, row: &mut [f64]) {
    const COVARIANCES: [f64; 9] = [-0.02, -0.022, -0.024, -0.026, 0.0, 0.02, 0.022, 0.024, 0.026];
    let blob = draw.rng.random_range(0..9);
    correlate(row, draw.either(0.0, COVARIANCES[blob] / 0.03));
    each(row, |column, cell| 0.03f64.sqrt() * cell + [blob / 3, blob % 3][column] as f64);
}

fn ripple(draw: &mut Draw, row: &mut [f64], height: f64) {
    let lump = |s: f64| if s.abs() < 1.0 { (1.0 - 1.0 / (1.0 - s * s)).exp() } else { 0.0 };
    loop {
        each(row, |_, _| draw.uniform());
        let cell = row.iter().fold(0, |cell, &u| 2 * cell + usize::from(u >= 0.5));
        let wave = |&u: &f64| lump(8.0 * (u % 0.5) - 1.0) - lump(8.0 * (u % 0.5) - 3.0);
        let density = 1.0
            + draw.either(0.0, height) * draw.signs[cell] * row.iter().map(wave).product::<f64>();
        if 2.0 * draw.uniform() < density {
            return;
        }
    }
}

const fn problem(name: &'static str, rows: usize, columns: usize, shape: Shape) -> Problem {
    Problem { name, rows: [rows; 2], columns, shape }
}

/// The problems on which other tools were measured.
const SUITE: [Problem; 18] = [
    problem("shift", 200, 1, |d, row| row[0] += d.either(0.0, 0.27)),
    problem("spread", 200, 1, |d, row| row[0] *= d.either(1.0, 1.25)),
    problem("bump", 200, 1, |d, row| {
        row[0] = if d.some_of_y(0.08) { 3.0 + row[0] / 4.0 } else { row[0] }
    }),
    problem("sphere", 200, 3, sphere),
    problem("blobs", 135, 2, blobs),
    problem("four_modes", 500, 2, |d, row| {
        let mode = d.rng.random_range(0..4);
        let sd = if mode == 0 { d.either(1.0, 1.6) } else { 1.0 };
        each(row, |column, cell| sd * cell + if mode >> column & 1 == 1 { 20.0 } else { -20.0 });
    }),
    problem("ripple_1d", 500, 1, |d, row| ripple(d, row, 0.3)),
    problem("ripple_2d", 500, 2, |d, row| ripple(d, row, 0.6)),
    problem("sparse_mean", 200, 50, |d, row| row[0] += d.either(0.0, 0.45)),
    problem("sparse_spread", 200, 50, |d, row| row[0] *= d.either(1.0, 2.0).sqrt()),
    problem("dense_mean", 200, 50, |d, row| each(row, |_, cell| cell + d.either(0.0, 0.08))),
    problem("dense_spread", 200, 50, |d, row| each(row, |_, cell| cell * d.either(1.0, 1.032))),
    problem("correlation", 300, 10, |d, row| correlate(row, d.either(0.0, 0.35))),
    problem("two_modes", 1500, 10, |d, row| {
        let second: bool = d.rng.random();
        correlate(row, d.either(0.0, if second { -0.5 } else { 0.5 }));
        each(row, |_, cell| cell + 0.5 * f64::from(second));
    }),
    problem("units", 200, 8, |d, row| {
        row[0] += d.either(0.0, 0.4);
        each(row, |column, cell| cell * 10f64.powi(column as i32 - 2));
    }),
    problem("heavy", 200, 5, |d, row| {
        each(row, |_, _| d.rng.sample(StudentT::new(1.5).unwrap()) + d.either(0.0, 0.24))
    }),
    Problem {
        rows: [600, 30],
        ..problem("unequal", 0, 4, |d, row| each(row, |_, cell| cell * d.either(1.0, 1.3)))
    },
    problem("digits", 250, 784, |d, row| {
        let y = d.y;
        d.digit(row, |label| !(y && (label == 6 || label == 8)));
    }),
];

/// Further problems that the defaults were tuned on.
const TUNING: [Problem; 11] = [
    problem("skew", 300, 4, |d, row| {
        let shape = d.either(12.0, 2.0);
        row[0] = (d.rng.sample(Gamma::new(shape, 1.0).unwrap()) - shape) / shape.sqrt();
    }),
    problem("counts", 250, 6, |d, row| {
        each(row, |column, _| {
            let rate =
                if d.y && column < 2 { d.rng.sample(Gamma::new(4.0, 0.5).unwrap()) } else { 2.0 };
            d.rng.sample(Poisson::new(rate).unwrap())
        });
    }),
    problem("tight_cluster", 400, 20, |d, row| {
        if d.some_of_y(0.035) {
            each(row, |column, cell| 0.2 * cell + 1.3 * pattern(1, column));
        }
    }),
    problem("triple", 400, 6, |d, row| {
        if d.some_of_y(0.55) {
            row[2] = row[2].abs() * (row[0] * row[1]).signum();
        }
    }),
    problem("chain_shift", 250, 20, |d, row| {
        (0..19).for_each(|column| correlate(&mut row[column..], 0.9));
        row[9] += d.either(0.0, 0.14);
    }),
    problem("class_mix", 300, 12, |d, row| {
        let class = if d.some_of_y(0.13) { 0 } else { d.rng.random_range(0..5) };
        each(row, |column, cell| cell + 2.0 * pattern(class, column));
    }),
    problem("mixed_signs", 200, 30, |d, row| {
        each(row, |column, cell| cell + d.either(0.0, 0.14) * pattern(2, column))
    }),
    problem("hidden_rule", 4000, 24, |d, row| {
        if d.some_of_y(0.35) {
            row[3] = row[3].abs() * ((row[0] + row[1]) * (row[2] - row[4])).signum();
        }
    }),
    problem("four_way", 5000, 8, |d, row| {
        if d.some_of_y(0.6) {
            row[3] = row[3].abs() * (row[0] * row[1] * row[2]).signum();
        }
    }),
    problem("noisy_sensor", 250, 16, |d, row| {
        let factors = [d.normal(), d.normal(), d.normal()];
        row[5] *= d.either(1.0, 1.35);
        each(row, |column, cell| {
            0.3 * cell + (0..3).map(|f| factors[f] * pattern(f, column)).sum::<f64>()
        });
    }),
    problem("fan", 400, 5, |d, row| {
        if d.y {
            row[1] *= (0.25 * row[0] - 0.0625).exp();
        }
    }),
];

/// Problems that played no part in tuning.
const HELD_OUT: [Problem; 11] = [
    problem("tail_weight", 400, 4, |d, row| {
        if d.y {
            each(row, |_, _| d.rng.sample(StudentT::new(6.0).unwrap()) / 1.5f64.sqrt());
        }
    }),
    problem("far_cluster", 300, 10, |d, row| {
        if d.some_of_y(0.04) {
            each(row, |column, cell| 0.5 * cell + 2.0 * pattern(3, column));
        }
    }),
    problem("ring", 300, 4, |d, row| {
        let (angle, radius) = (TAU * d.uniform(), 1.0 + d.either(0.1, 0.145) * row[0]);
        (row[0], row[1]) = (radius * angle.cos(), radius * angle.sin());
    }),
    problem("binary", 300, 25, |d, row| {
        each(row, |column, _| {
            f64::from(
                d.uniform()
                    < 0.25 + 0.2 * pattern(4, column) + d.either(0.0, 0.09) * f64::from(column < 3),
            )
        });
    }),
    problem("zero_inflated", 300, 8, |d, row| {
        each(row, |column, cell| {
            if d.uniform() < 0.6 {
                0.0
            } else {
                (cell + d.either(0.0, 0.55) * f64::from(column < 2)).exp()
            }
        });
    }),
    problem("rounded", 300, 3, |d, row| {
        row[0] = if d.some_of_y(0.45) { row[0].round() } else { row[0] }
    }),
    problem("clipped", 300, 6, |d, row| row[2] = row[2].min(d.either(f64::MAX, 1.3))),
    problem("memory", 150, 40, |d, row| {
        (0..39).for_each(|column| correlate(&mut row[column..], d.either(0.5, 0.55)))
    }),
    problem("lost_mode", 300, 6, |d, row| {
        let mode = d.rng.random_range(usize::from(d.y)..25);
        each(row, |column, cell| 0.4 * cell + 2.0 * pattern(mode, column));
    }),
    problem("bent", 300, 5, |d, row| {
        row[1] = 0.5 * row[1] + row[0] + d.either(0.0, 0.12) * (row[0] * row[0] - 1.0)
    }),
    problem("faint_digits", 200, 784, |d, row| {
        d.digit(row, |_| true);
        if d.some_of_y(0.1) {
            each(row, |_, cell| 0.6 * cell);
        }
    }),
];
