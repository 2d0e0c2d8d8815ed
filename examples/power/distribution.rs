//! Samples against a distribution function.

use crate::problem::{Case, Grid, Misfit, Problem, Set, named};
use crate::tables::{Draws, Table};
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Gamma, Normal, Poisson};
use std::f64::consts::{PI, TAU};

const ROWS: &[usize] = &[5, 50, 1000];
const COLUMNS: &[usize] = &[1, 10];

/// Problems like these set the weights.
const TUNING: &[(&str, Misfit)] = named![
    shift_5_rows,
    shift,
    wide,
    narrow,
    cauchy_shift,
    student,
    skew,
    ripple,
    bump,
    cut_off,
    poisson_mean,
    rare_event,
    loaded_die,
    one_of_50,
];
const HELD_OUT: &[(&str, Misfit)] = named![
    exponential_rate,
    gamma_shape,
    logistic_for_normal,
    sum_of_3_uniforms,
    two_modes,
    gap,
    stray_rows,
    beta_for_uniform,
    overdispersed,
    extra_zeros,
    all_a_little_high,
];

pub fn sets(grid: &Grid) -> Vec<Set<'static>> {
    let shapes = &grid.shapes(ROWS, COLUMNS);
    let nulls = [
        Problem::nulls("normal", shapes, |draws, [rows, columns]| {
            normal(draws.normals(rows, columns))
        }),
        Problem::nulls("correlated", shapes, correlated),
        Problem::nulls("poisson", shapes, |draws, [rows, columns]| {
            poisson(draws.table(rows, columns, |draws, _| draws.poisson(1.5)), 1.5)
        }),
        Problem::nulls("six_decimals", shapes, six_decimals),
    ];
    vec![
        crate::fit::set("suite", &[TUNING, HELD_OUT].concat()),
        crate::fit::set("tuning", TUNING),
        crate::fit::set("held-out", HELD_OUT),
        Set { name: "nulls", problems: nulls.into_iter().flatten().collect() },
    ]
}

fn continuous(x: Table, cdf: impl Fn(f64) -> f64) -> Case {
    let [below, at] = [0; 2].map(|_| x.map(|value, _| cdf(value)));
    Case { below: Some(below), ..Case::new(x, at) }
}

fn discrete(x: Table, cdf: impl Fn(f64) -> f64) -> Case {
    let below = x.map(|value, _| if value > 0.0 { cdf(value - 1.0) } else { 0.0 });
    Case { below: Some(below), ..continuous(x, cdf) }
}

fn normal(x: Table) -> Case {
    continuous(x, |value| Normal::standard().cdf(value))
}

fn poisson(x: Table, mean: f64) -> Case {
    discrete(x, |count| Poisson::new(mean).unwrap().cdf(count as u64))
}

fn column(draws: &mut Draws, rows: usize, mut draw: impl FnMut(&mut Draws) -> f64) -> Table {
    draws.table(rows, 1, |draws, _| draw(draws))
}

/// Standard normal draws, or with an error those of `draw`.
fn for_normal(draws: &mut Draws, error: f64, rows: usize, draw: fn(&mut Draws) -> f64) -> Case {
    normal(column(draws, rows, if error > 0.0 { draw } else { Draws::normal }))
}

/// The first of `draw` that is kept.
fn until(
    draws: &mut Draws,
    draw: fn(&mut Draws) -> f64,
    keep: impl Fn(&mut Draws, f64) -> bool,
) -> f64 {
    loop {
        let value = draw(draws);
        if keep(draws, value) {
            return value;
        }
    }
}

fn correlated(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Case {
    let mut x = draws.normals(rows, columns);
    for row in x.cells.chunks_mut(columns) {
        let shared = draws.normal();
        row.iter_mut().for_each(|cell| *cell = 0.8 * shared + 0.6 * *cell);
    }
    normal(x)
}

/// A gamma(0.5) sample and its probabilities, both as `%f` prints them.
fn six_decimals(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Case {
    let printed = |value: f64| (value * 1e6).round() / 1e6;
    let x = draws.table(rows, columns, |draws, _| printed(draws.gamma(0.5)));
    continuous(x, |value| printed(Gamma::new(0.5, 1.0).unwrap().cdf(value)))
}

fn shift_5_rows(draws: &mut Draws, error: f64) -> Case {
    normal(column(draws, 5, |draws| draws.normal() + 1.2 * error))
}

fn shift(draws: &mut Draws, error: f64) -> Case {
    normal(column(draws, 200, |draws| draws.normal() + 0.19 * error))
}

fn wide(draws: &mut Draws, error: f64) -> Case {
    normal(column(draws, 50, |draws| draws.normal() * (1.0 + 0.35 * error)))
}

fn narrow(draws: &mut Draws, error: f64) -> Case {
    normal(column(draws, 50, |draws| draws.normal() * (1.0 - 0.3 * error)))
}

fn cauchy_shift(draws: &mut Draws, error: f64) -> Case {
    let x = column(draws, 100, |draws| draws.cauchy() + 0.45 * error);
    continuous(x, |value| 1.0f64.atan2(-value) / PI)
}

fn student(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 300, |draws| draws.student(5.0) * 0.6f64.sqrt())
}

fn skew(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 400, |draws| (draws.gamma(16.0) - 16.0) / 4.0)
}

fn ripple(draws: &mut Draws, error: f64) -> Case {
    let keep = |draws: &mut Draws, u: f64| {
        2.0 * draws.uniform() < 1.0 + 0.25 * error * (9.0 * TAU * u).sin()
    };
    continuous(column(draws, 800, |draws| until(draws, Draws::uniform, keep)), |u| u)
}

fn bump(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 600, |draws| match draws.uniform() < 0.04 {
        true => 0.5 + 0.03 * draws.normal(),
        false => draws.normal(),
    })
}

fn cut_off(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 700, |draws| until(draws, Draws::normal, |_, z| z.abs() < 2.5))
}

fn poisson_mean(draws: &mut Draws, error: f64) -> Case {
    poisson(column(draws, 200, |draws| draws.poisson(4.0 + 0.38 * error)), 4.0)
}

fn rare_event(draws: &mut Draws, error: f64) -> Case {
    let x = column(draws, 500, |draws| draws.event(0.05 + 0.028 * error));
    discrete(x, |happened| if happened > 0.0 { 1.0 } else { 0.95 })
}

fn loaded_die(draws: &mut Draws, error: f64) -> Case {
    let throw = |draws: &mut Draws| if draws.uniform() < 0.09 * error { 3 } else { draws.below(6) };
    discrete(column(draws, 300, |draws| throw(draws) as f64), |face| (face + 1.0) / 6.0)
}

fn one_of_50(draws: &mut Draws, error: f64) -> Case {
    normal(
        draws
            .table(300, 50, |draws, column| draws.normal() + 0.24 * error * f64::from(column == 9)),
    )
}

fn exponential_rate(draws: &mut Draws, error: f64) -> Case {
    let x = column(draws, 30, |draws| draws.gamma(1.0) * (1.0 + 0.6 * error));
    continuous(x, |value| -(-value).exp_m1())
}

/// With the model's mean.
fn gamma_shape(draws: &mut Draws, error: f64) -> Case {
    let shape = 3.0 - 0.8 * error;
    let x = column(draws, 150, |draws| draws.gamma(shape) * 3.0 / shape);
    continuous(x, |value| Gamma::new(3.0, 1.0).unwrap().cdf(value))
}

fn logistic_for_normal(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 500, |draws| {
        let u = draws.uniform();
        (u / (1.0 - u)).ln() * 3.0f64.sqrt() / PI
    })
}

fn sum_of_3_uniforms(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 1500, |draws| (0..3).map(|_| draws.between(-1.0, 1.0)).sum())
}

fn two_modes(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 200, |draws| 0.8 * draws.sign() + 0.6 * draws.normal())
}

fn gap(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 400, |draws| {
        until(draws, Draws::normal, |_, z| !(0.9..1.02).contains(&z))
    })
}

fn stray_rows(draws: &mut Draws, error: f64) -> Case {
    for_normal(draws, error, 2000, |draws| draws.normal() * (1.0 + 3.0 * draws.event(0.003)))
}

fn beta_for_uniform(draws: &mut Draws, error: f64) -> Case {
    continuous(
        column(draws, 100, |draws| draws.beta([1.0 + 0.4 * error, 1.0 + 0.1 * error])),
        |u| u,
    )
}

fn overdispersed(draws: &mut Draws, error: f64) -> Case {
    let count = |draws: &mut Draws| {
        let factor = 1.0 + error * (draws.gamma(6.0) / 6.0 - 1.0);
        draws.poisson(2.0 * factor)
    };
    poisson(column(draws, 200, count), 2.0)
}

fn extra_zeros(draws: &mut Draws, error: f64) -> Case {
    poisson(
        column(draws, 300, |draws| draws.poisson(3.0) * (1.0 - draws.event(0.045 * error))),
        3.0,
    )
}

fn all_a_little_high(draws: &mut Draws, error: f64) -> Case {
    normal(draws.table(100, 20, |draws, _| draws.normal() + 0.07 * error))
}
