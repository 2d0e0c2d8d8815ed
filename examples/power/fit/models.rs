//! Models that several problems share.

use crate::problem::Case;
use crate::random::{add, dot};
use crate::tables::{Draws, Table};

pub fn against_normal(x: Table) -> Case {
    let scores = x.map(|cell, _| -cell);
    Case::new(x, scores)
}

pub fn beta_score([a, b]: [f64; 2], x: f64) -> f64 {
    (a - 1.0) / x - (b - 1.0) / (1.0 - x)
}

/// A draw from Neal's funnel, and its score. The first column is N(0, 3²), and the log variance of the rest.
pub fn funnel_row(draws: &mut Draws, columns: usize) -> (Vec<f64>, Vec<f64>) {
    let (log_variance, z) = (3.0 * draws.normal(), draws.normal_row(columns - 1));
    let scale = (0.5 * log_variance).exp();
    let first_score = -log_variance / 9.0 + 0.5 * (dot(&z, &z) - z.len() as f64);
    let row = [log_variance].into_iter().chain(z.iter().map(|z| z * scale));
    let score = [first_score].into_iter().chain(z.iter().map(|z| -z / scale));
    (row.collect(), score.collect())
}

/// The score of an even mixture of standard normals, one at each row of `centres`.
pub fn mixture_score(centres: &Table, x: &[f64]) -> Vec<f64> {
    let logs =
        Vec::from_iter(centres.rows().map(|centre| dot(centre, x) - 0.5 * dot(centre, centre)));
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let weights = logs.iter().map(|log| (log - largest).exp());
    let total: f64 = weights.clone().sum();
    let mut score = centres.combined(weights.map(|weight| weight / total));
    add(&mut score, -1.0, x);
    score
}
