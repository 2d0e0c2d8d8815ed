//! The problems on which other tools were measured.

use super::models::against_normal;
use crate::problem::{Case, Misfit, named};
use crate::random::{add, logistic};
use crate::tables::Draws;
use std::f64::consts::FRAC_1_SQRT_2;

pub const PROBLEMS: &[(&str, Misfit)] = named![
    shift_small,
    spread,
    narrow,
    sparse_mean,
    student,
    laplace,
    skew,
    stray_rows,
    correlation,
    stiff_direction,
    soft_direction,
    banana,
    gamma,
    boltzmann,
];

fn instead_of_normal(
    draws: &mut Draws,
    e: f64,
    [rows, columns]: [usize; 2],
    cell: fn(&mut Draws) -> f64,
) -> Case {
    let cell = if e == 0.0 { Draws::normal } else { cell };
    against_normal(draws.table(rows, columns, |draws, _| cell(draws)))
}

fn shift_small(draws: &mut Draws, e: f64) -> Case {
    against_normal(draws.normals(50, 1).map(|cell, _| cell + 0.42 * e))
}

fn spread(draws: &mut Draws, e: f64) -> Case {
    against_normal(draws.normals(200, 1).map(|cell, _| cell * (1.0 + 0.17 * e)))
}

fn narrow(draws: &mut Draws, e: f64) -> Case {
    against_normal(draws.normals(200, 10).map(|cell, _| cell * (1.0 - 0.045 * e)))
}

fn sparse_mean(draws: &mut Draws, e: f64) -> Case {
    let shift = |column| 0.24 * e * f64::from(column == 9);
    against_normal(draws.normals(300, 50).map(|cell, column| cell + shift(column)))
}

fn student(draws: &mut Draws, e: f64) -> Case {
    instead_of_normal(draws, e, [500, 2], |draws| draws.student(7.0) * (5.0f64 / 7.0).sqrt())
}

fn laplace(draws: &mut Draws, e: f64) -> Case {
    instead_of_normal(draws, e, [100, 15], |draws| draws.sign() * draws.gamma(1.0) * FRAC_1_SQRT_2)
}

fn skew(draws: &mut Draws, e: f64) -> Case {
    instead_of_normal(draws, e, [300, 3], |draws| (draws.gamma(16.0) - 16.0) / 4.0)
}

fn stray_rows(draws: &mut Draws, e: f64) -> Case {
    let mut x = draws.normals(500, 2);
    x.cells.chunks_mut(2).for_each(|row| add(row, draws.event(0.006), &[5.0 * e; 2]));
    against_normal(x)
}

fn correlation(draws: &mut Draws, e: f64) -> Case {
    let (mut x, correlation) = (draws.normals(400, 10), 0.21 * e);
    let fresh = (1.0 - correlation * correlation).sqrt();
    x.cells.chunks_mut(10).for_each(|row| row[1] = correlation * row[0] + fresh * row[1]);
    against_normal(x)
}

/// A normal model whose axes have scales from 0.01 to 10. The sample's width along one is wrong.
fn posterior(draws: &mut Draws, axis: usize, width: f64) -> Case {
    let axes = draws.rotation(10);
    let scale = |axis: usize| 0.01 * 1000f64.powf(axis as f64 / 9.0);
    Case::from_rows(draws, 500, |draws| {
        let mut z = draws.normal_row(10);
        z[axis] *= width;
        let x = axes.combined((0..10).map(|axis| z[axis] * scale(axis)));
        (x, axes.combined((0..10).map(|axis| -z[axis] / scale(axis))))
    })
}

/// The sampler is too wide in the narrowest direction, as unadjusted Langevin is.
fn stiff_direction(draws: &mut Draws, e: f64) -> Case {
    posterior(draws, 0, 1.0 + 0.14 * e)
}

/// The sampler has not explored the widest direction.
fn soft_direction(draws: &mut Draws, e: f64) -> Case {
    posterior(draws, 9, 1.0 - 0.12 * e)
}

/// The model has b = a² + noise. The sample is bent less.
fn banana(draws: &mut Draws, e: f64) -> Case {
    Case::from_rows(draws, 300, |draws| {
        let a = draws.normal();
        let rest = 0.1 * e * (1.0 - a * a) + draws.normal();
        ([a, a * a + rest], [-a + 2.0 * a * rest, -rest])
    })
}

/// Gamma(5.3, scale 5) against Gamma(5, scale 5) (Schrab, Guedj and Gretton 2022).
fn gamma(draws: &mut Draws, e: f64) -> Case {
    Case::from_rows(draws, 500, |draws| {
        let x = 5.0 * draws.gamma(5.0 + 0.3 * e);
        ([x], [4.0 / x - 1.0 / 5.0])
    })
}

/// A Gaussian-Bernoulli restricted Boltzmann machine whose weights are perturbed (after the same paper).
fn boltzmann(draws: &mut Draws, e: f64) -> Case {
    const VISIBLE: usize = 50;
    const HIDDEN: usize = 40;
    const GIBBS_SWEEPS: usize = 60;
    let weights = draws.table(VISIBLE, HIDDEN, |draws, _| 0.5 * draws.sign());
    let (visible, hidden) = (draws.normal_row(VISIBLE), draws.normal_row(HIDDEN));
    let mut actual = weights.clone();
    add(&mut actual.cells, 0.0075 * e, &draws.normal_row(VISIBLE * HIDDEN));
    let by_hidden_unit = actual.transposed();
    Case::from_rows(draws, 500, |draws| {
        let mut x = draws.normal_row(VISIBLE);
        for _ in 0..GIBBS_SWEEPS {
            let fields = actual.combined(x.iter().copied());
            let chances =
                fields.iter().zip(&hidden).map(|(field, bias)| logistic(2.0 * (field + bias)));
            x = by_hidden_unit.combined(chances.map(|chance| 2.0 * draws.event(chance) - 1.0));
            x.iter_mut().zip(&visible).for_each(|(cell, bias)| *cell += bias + draws.normal());
        }
        let fields = weights.combined(x.iter().copied());
        let means = fields.iter().zip(&hidden).map(|(field, bias)| (field + bias).tanh());
        let mut score = weights.times(&Vec::from_iter(means));
        add(&mut score, 1.0, &visible);
        add(&mut score, -1.0, &x);
        (x, score)
    })
}
