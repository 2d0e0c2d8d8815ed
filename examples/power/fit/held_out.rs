//! Problems that played no part in tuning.
//!
//! Each is sized so that a test made for its kind has a power of 0.6 to 0.9.

use super::models::{beta_score, funnel_row, mixture_score};
use crate::problem::{Case, Misfit, named};
use crate::random::add;
use crate::tables::{Draws, Table};
use std::f64::consts::TAU;

pub const PROBLEMS: &[(&str, Misfit)] =
    named![funnel_neck, loose_path, moved_mode, forgotten_jacobian, hot_ring];

/// The sampler never enters the neck of Neal's funnel.
fn funnel_neck(draws: &mut Draws, e: f64) -> Case {
    let lowest = if e == 0.0 { f64::NEG_INFINITY } else { -4.6 };
    Case::from_rows(draws, 300, |draws| {
        loop {
            let (row, score) = funnel_row(draws, 10);
            if row[0] > lowest {
                return (row, score);
            }
        }
    })
}

/// The model is a path of 60 states, each like the last. A variational fit has them less alike.
fn loose_path(draws: &mut Draws, e: f64) -> Case {
    const MEMORY: f64 = 0.7;
    Case::from_rows(draws, 30, |draws| {
        let x = draws.chain(60, 1, MEMORY - e * 0.036).cells;
        let mut score = vec![0.0; 60];
        score[0] = -x[0];
        for state in 1..60 {
            let pull = (x[state] - MEMORY * x[state - 1]) / (1.0 - MEMORY * MEMORY);
            score[state] -= pull;
            score[state - 1] += MEMORY * pull;
        }
        (x, score)
    })
}

/// One of five modes is out of place.
fn moved_mode(draws: &mut Draws, e: f64) -> Case {
    let centres =
        Table { cells: vec![0.0, 0.0, 5.0, 1.0, -4.0, 3.0, 1.0, -6.0, 7.0, 7.0], columns: 2 };
    Case::from_rows(draws, 400, |draws| {
        let mode = draws.below(5);
        let mut x = centres.rows().nth(mode).unwrap().to_vec();
        add(&mut x, 1.0, &draws.normal_row(2));
        add(&mut x, f64::from(mode == 1) * e * 0.4, &[0.6, -0.8]);
        let score = mixture_score(&centres, &x);
        (x, score)
    })
}

/// Four beta posteriors, sampled as log odds without the Jacobian, which takes 1 from each parameter.
fn forgotten_jacobian(draws: &mut Draws, e: f64) -> Case {
    let shapes = [[6.0, 14.0], [12.0, 9.0], [20.0, 7.0], [10.0, 30.0]];
    let x = draws.table(50, 4, |draws, column| draws.beta(shapes[column].map(|shape| shape - e)));
    let scores = x.map(|cell, column| beta_score(shapes[column], cell));
    Case::new(x, scores).within(0.0, 1.0)
}

/// Only the length of two parameters is identified, so their posterior is a ring. The sampler is too hot.
fn hot_ring(draws: &mut Draws, e: f64) -> Case {
    const RADIUS: f64 = 3.0;
    const WIDTH: f64 = 0.2;
    Case::from_rows(draws, 40, |draws| {
        let offset = (1.0 + e * 0.35) * draws.normal();
        let radius = RADIUS + WIDTH * offset;
        let (sin, cos) = (TAU * draws.uniform()).sin_cos();
        let outward = -offset / WIDTH - 1.0 / radius;
        ([radius * cos, radius * sin], [outward * cos, outward * sin])
    })
}
