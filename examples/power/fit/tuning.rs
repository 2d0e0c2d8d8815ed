//! Further problems that the default was tuned on.
//!
//! Each is sized so that a test made for its kind has a power of 0.6 to 0.9.

use crate::problem::{Case, Misfit, named};
use crate::random::{add, dot, logistic};
use crate::tables::Draws;

pub const PROBLEMS: &[(&str, Misfit)] =
    named![langevin, laplace_approximation, light_tails, dense_shift, waiting_times];

/// A logistic regression's posterior. The chain of unadjusted Langevin is too wide; that of MALA fits.
fn langevin(draws: &mut Draws, e: f64) -> Case {
    const WARM_UP: usize = 100;
    const STEP: f64 = 0.023;
    let design = draws.normals(100, 5);
    let log_odds = design.times(&[1.0, -0.5, 0.5, 0.0, 0.2]);
    let signs =
        Vec::from_iter(log_odds.iter().map(|&odds| 2.0 * draws.event(logistic(odds)) - 1.0));
    // The log density, with a standard normal prior, and the score.
    let posterior = |point: &[f64]| {
        let chances =
            design.times(point).into_iter().zip(&signs).map(|(odds, sign)| logistic(sign * odds));
        let chances = Vec::from_iter(chances);
        let mut score =
            design.combined(chances.iter().zip(&signs).map(|(chance, sign)| sign * (1.0 - chance)));
        add(&mut score, -1.0, point);
        (chances.iter().map(|chance| chance.ln()).sum::<f64>() - 0.5 * dot(point, point), score)
    };
    let mut point = vec![0.0; 5];
    let (mut density, mut score) = posterior(&point);
    // One leapfrog step from a fresh momentum is a step of Langevin.
    let mut advance = |draws: &mut Draws| {
        let (mut momentum, mut next) = (draws.normal_row(5), point.clone());
        let energy = 0.5 * dot(&momentum, &momentum) - density;
        add(&mut momentum, 0.5 * STEP.sqrt(), &score);
        add(&mut next, STEP.sqrt(), &momentum);
        let (next_density, next_score) = posterior(&next);
        add(&mut momentum, 0.5 * STEP.sqrt(), &next_score);
        let next_energy = 0.5 * dot(&momentum, &momentum) - next_density;
        if e != 0.0 || draws.uniform().ln() < energy - next_energy {
            (point, density, score) = (next, next_density, next_score);
        }
        (point.clone(), score.clone())
    };
    (0..WARM_UP).for_each(|_| _ = advance(draws));
    Case::from_rows(draws, 2000, advance)
}

/// The posterior of six Poisson log rates is skewed. The sample is from its Laplace approximation.
fn laplace_approximation(draws: &mut Draws, e: f64) -> Case {
    let counts = [4.0, 7.0, 9.0, 15.0, 24.0, 40.0];
    let x = draws.table(110, 6, |draws, column| {
        let count: f64 = counts[column];
        if e == 0.0 { draws.gamma(count).ln() } else { count.ln() + draws.normal() / count.sqrt() }
    });
    let scores = x.map(|log_rate, column| counts[column] - log_rate.exp());
    Case::new(x, scores)
}

/// The model is a multivariate t with 3 degrees of freedom. The sample's tails are lighter.
fn light_tails(draws: &mut Draws, e: f64) -> Case {
    let freedom = 3.0 + e * 4.0;
    Case::from_rows(draws, 250, |draws| {
        let scale = (0.5 * freedom / draws.gamma(0.5 * freedom)).sqrt();
        let x = [0; 4].map(|_| scale * draws.normal());
        (x, x.map(|cell| -(3.0 + 4.0) * cell / (3.0 + dot(&x, &x))))
    })
}

/// A hundred logistic columns, each shifted a little, up or down.
fn dense_shift(draws: &mut Draws, e: f64) -> Case {
    let shifts = [0; 100].map(|_| draws.sign() * e * 0.17);
    let x = draws.table(50, 100, |draws, column| {
        (draws.gamma(1.0) / draws.gamma(1.0)).ln() + shifts[column]
    });
    let scores = x.map(|cell, _| -(0.5 * cell).tanh());
    Case::new(x, scores)
}

/// The model's waiting times are exponential. The sample's are Weibull, with the same mean.
fn waiting_times(draws: &mut Draws, e: f64) -> Case {
    let shape = 1.0 + e * 0.22;
    let scale = 30.0 / statrs::function::gamma::gamma(1.0 + 1.0 / shape);
    let case = Case::from_rows(draws, 120, |draws| {
        ([scale * draws.gamma(1.0).powf(1.0 / shape)], [-1.0 / 30.0])
    });
    case.within(0.0, f64::INFINITY)
}
