//! The simulations of the Python package `hyppo` 0.5.2 (NeuroData), at 100 rows, one column and with noise.
//!
//! They have the distributions that its code gives with its defaults. Its twentieth is a null.

use crate::problem::{Case, Dependent, named};
use crate::tables::Draws;
use std::f64::consts::PI;

pub const PROBLEMS: &[(&str, Dependent)] = named![
    linear,
    exponential,
    cubic,
    joint_normal,
    step,
    quadratic,
    w_shaped,
    spiral,
    uncorrelated_bernoulli,
    logarithmic,
    fourth_root,
    sin_four_pi,
    sin_sixteen_pi,
    square,
    two_parabolas,
    circle,
    ellipse,
    diamond,
    multiplicative_noise,
];

fn points(draws: &mut Draws, point: impl Fn(&mut Draws) -> (f64, f64)) -> Case {
    Case::from_rows(draws, 100, |draws| {
        let (x, y) = point(draws);
        ([x], [y])
    })
}

fn centred_uniform(draws: &mut Draws) -> f64 {
    draws.between(-1.0, 1.0)
}

/// Y is the `mean` at X, plus normal noise with the standard deviation `noise`.
fn curve(draws: &mut Draws, x: fn(&mut Draws) -> f64, noise: f64, mean: fn(f64) -> f64) -> Case {
    points(draws, |draws| {
        let x = x(draws);
        (x, mean(x) + noise * draws.normal())
    })
}

fn linear(draws: &mut Draws) -> Case {
    curve(draws, centred_uniform, 1.0, |x| x)
}

fn exponential(draws: &mut Draws) -> Case {
    curve(draws, |draws| draws.between(0.0, 3.0), 10.0, f64::exp)
}

/// The package's code puts its coefficient of −12 on the cube, beside that of 128.
fn cubic(draws: &mut Draws) -> Case {
    curve(draws, centred_uniform, 80.0, |x| {
        let moved = x - 1.0 / 3.0;
        116.0 * moved.powi(3) + 48.0 * moved.powi(2)
    })
}

/// A correlation of 0.5, which leaves a variance of 0.75, and noise with a variance of 0.25.
fn joint_normal(draws: &mut Draws) -> Case {
    curve(draws, Draws::normal, 1.0, |x| 0.5 * x)
}

fn step(draws: &mut Draws) -> Case {
    curve(draws, centred_uniform, 1.0, |x| f64::from(x > 0.0))
}

fn quadratic(draws: &mut Draws) -> Case {
    curve(draws, centred_uniform, 0.5, |x| x * x)
}

fn w_shaped(draws: &mut Draws) -> Case {
    points(draws, |draws| {
        let x = centred_uniform(draws);
        let height = (x * x - 0.5).powi(2) + draws.uniform() / 500.0;
        (x, 4.0 * height + 0.5 * draws.normal())
    })
}

fn spiral(draws: &mut Draws) -> Case {
    points(draws, |draws| {
        let radius = draws.between(0.0, 5.0);
        let (sin, cos) = (PI * radius).sin_cos();
        (radius * cos, radius * sin + 0.4 * draws.normal())
    })
}

fn uncorrelated_bernoulli(draws: &mut Draws) -> Case {
    points(draws, |draws| {
        let x = draws.event(0.5) + 0.5 * draws.normal();
        (x, draws.sign() * x + 0.5 * draws.normal())
    })
}

fn logarithmic(draws: &mut Draws) -> Case {
    curve(draws, Draws::normal, 3.0, |x| (x * x).ln())
}

fn fourth_root(draws: &mut Draws) -> Case {
    curve(draws, centred_uniform, 0.25, |x| x.abs().powf(0.25))
}

fn blurred_uniform(draws: &mut Draws) -> f64 {
    centred_uniform(draws) + 0.02 * draws.normal()
}

fn sin_four_pi(draws: &mut Draws) -> Case {
    curve(draws, blurred_uniform, 1.0, |x| (4.0 * PI * x).sin())
}

fn sin_sixteen_pi(draws: &mut Draws) -> Case {
    curve(draws, blurred_uniform, 0.5, |x| (16.0 * PI * x).sin())
}

fn turned_square(draws: &mut Draws, angle: f64) -> Case {
    let (sin, cos) = angle.sin_cos();
    points(draws, |draws| {
        let (u, v) = (centred_uniform(draws), centred_uniform(draws));
        (u * cos - v * sin + 0.05 * draws.normal(), u * sin + v * cos)
    })
}

fn square(draws: &mut Draws) -> Case {
    turned_square(draws, PI / 8.0)
}

fn diamond(draws: &mut Draws) -> Case {
    turned_square(draws, PI / 4.0)
}

fn two_parabolas(draws: &mut Draws) -> Case {
    points(draws, |draws| {
        let x = centred_uniform(draws);
        (x, draws.sign() * (0.5 * x * x + draws.uniform()))
    })
}

fn ring(draws: &mut Draws, width: f64) -> Case {
    points(draws, |draws| {
        let (sin, cos) = draws.between(-PI, PI).sin_cos();
        (width * (cos + 0.4 * draws.normal()), sin)
    })
}

fn circle(draws: &mut Draws) -> Case {
    ring(draws, 1.0)
}

fn ellipse(draws: &mut Draws) -> Case {
    ring(draws, 5.0)
}

fn multiplicative_noise(draws: &mut Draws) -> Case {
    points(draws, |draws| {
        let x = draws.normal();
        (x, x * draws.normal())
    })
}
