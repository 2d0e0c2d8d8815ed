//! The problems on which other tools were measured.

use crate::problem::{Case, Dependent, named};
use crate::random::{dot, logistic};
use crate::tables::Draws;
use std::f64::consts::PI;

pub const PROBLEMS: &[(&str, Dependent)] = named![
    linear_small,
    linear_weak,
    one_of_twenty,
    many_weak,
    one_pair_of_400,
    fan,
    wave,
    checker,
    signs,
    product,
    heavy,
    rare_event,
    joint_tail,
];

/// X is standard normal, and Y is its `mean` plus standard normal noise.
fn regression(
    draws: &mut Draws,
    [rows, columns]: [usize; 2],
    mean: impl Fn(&[f64]) -> f64,
) -> Case {
    Case::from_rows(draws, rows, |draws| {
        let x = draws.normal_row(columns);
        let y = mean(&x) + draws.normal();
        (x, [y])
    })
}

fn linear_small(draws: &mut Draws) -> Case {
    regression(draws, [30, 1], |x| 0.55 * x[0])
}

fn linear_weak(draws: &mut Draws) -> Case {
    regression(draws, [1000, 1], |x| 0.09 * x[0])
}

fn one_of_twenty(draws: &mut Draws) -> Case {
    regression(draws, [200, 20], |x| 0.3 * x[7])
}

fn many_weak(draws: &mut Draws) -> Case {
    let signs = [0; 20].map(|_| draws.sign());
    regression(draws, [200, 20], |x| 0.09 * dot(x, &signs))
}

fn one_pair_of_400(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 300, |draws| {
        let (x, mut y) = (draws.normal_row(20), draws.normal_row(20));
        y[3] += 0.22 * (x[11] * x[11] - 1.0);
        (x, y)
    })
}

fn fan(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 200, |draws| {
        let x = draws.normal();
        ([x], [(0.17 * x).exp() * draws.normal()])
    })
}

fn wave(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 300, |draws| {
        let x = draws.uniform();
        ([x], [0.6 * (16.0 * PI * x).sin() + draws.normal()])
    })
}

/// The density is proportional to 1 + sin 3x sin 3y (Jitkrittum, Szabó and Gretton 2017).
fn checker(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 120, |draws| {
        loop {
            let (x, y) = (draws.between(-PI, PI), draws.between(-PI, PI));
            if 2.0 * draws.uniform() < 1.0 + (3.0 * x).sin() * (3.0 * y).sin() {
                return ([x], [y]);
            }
        }
    })
}

/// Y has the product of the signs of three columns (the same paper).
fn signs(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 70, |draws| {
        let x = draws.normal_row(3);
        let y = draws.normal().copysign(x.iter().product());
        (x, [y])
    })
}

fn product(draws: &mut Draws) -> Case {
    regression(draws, [300, 8], |x| 0.27 * x[2] * x[5])
}

fn heavy(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 100, |draws| {
        let x = draws.cauchy();
        ([x], [0.17 * x + draws.cauchy()])
    })
}

fn rare_event(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 1000, |draws| {
        let x = draws.normal_row(5);
        let y = draws.event(logistic(0.55 * x[0] - 3.2));
        (x, [y])
    })
}

/// Two per cent of the rows have a shock in both variables.
fn joint_tail(draws: &mut Draws) -> Case {
    Case::from_rows(draws, 500, |draws| {
        let shock = 2.6 * draws.event(0.02) * draws.sign();
        ([draws.normal() + shock], [draws.normal() + shock.abs()])
    })
}
