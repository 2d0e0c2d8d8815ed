//! Normal distributions and their mixtures.

use super::parameter::parameter;
use crate::numeric::linalg::Factor;
use crate::runtime::buffer::reserved;
use crate::runtime::random::Stream;
use crate::{Error, ErrorKind, Result};
use alloc::vec::Vec;

/// Mirrored covariances may differ by this much of a correlation, as they do after rounding to f32.
const ASYMMETRY: f64 = 1e-6;

/// A normal distribution.
#[derive(Debug)]
pub struct Gaussian {
    pub(super) mean: Vec<f64>,
    factor: Factor,
    log_determinant: f64,
}

impl Gaussian {
    /// `covariance` is a symmetric, positive definite matrix, row after row.
    pub fn new(mean: &[f64], covariance: &[f64]) -> Result<Self> {
        let (mean, size) = (parameter("mean", mean, mean.len())?, mean.len());
        let covariance = parameter("covariance", covariance, size.saturating_mul(size))?;
        for (row, column) in (0..size).flat_map(|row| (0..row).map(move |column| (row, column))) {
            let sd = |index: usize| libm::sqrt(covariance[index * (size + 1)].abs());
            let difference = covariance[row * size + column] - covariance[column * size + row];
            if difference.abs() > ASYMMETRY * (sd(row) * sd(column)) {
                return Err(Error::new(ErrorKind::Value, "the matrix is not symmetric")
                    .about("covariance")
                    .at(row, column));
            }
        }
        let refusal = Error::new(ErrorKind::Value, "the {} by {} matrix is not positive definite");
        let factor = Factor::new(&covariance, size, 0.0)?
            .ok_or(refusal.with([size, size]).about("covariance"))?;
        Ok(Self::from_factor(mean, factor))
    }

    pub(super) fn from_factor(mean: Vec<f64>, factor: Factor) -> Self {
        Self { mean, log_determinant: factor.log_determinant(), factor }
    }

    fn offset(&self, point: &[f64], out: &mut [f64]) {
        out.iter_mut()
            .zip(self.mean.iter().zip(point))
            .for_each(|(out, (mean, x))| *out = mean - x);
    }

    /// The log density, up to a constant that depends only on the dimension.
    pub(super) fn log_density(&self, point: &[f64], scratch: &mut [f64]) -> f64 {
        self.offset(point, scratch);
        -0.5 * self.factor.whiten(scratch).min(f64::MAX) - self.log_determinant
    }

    /// Writes the score, and returns the log density.
    pub(super) fn score(&self, point: &[f64], score: &mut [f64]) -> f64 {
        self.offset(point, score);
        -0.5 * self.factor.solve(score).min(f64::MAX) - self.log_determinant
    }
}

/// A mixture of normal distributions.
#[derive(Debug)]
pub struct Mixture {
    /// Each component with its weight. The weights add up to 1.
    pub(super) components: Vec<(f64, Gaussian)>,
}

impl Mixture {
    /// `weights` are positive, and are scaled to add up to 1. `means` and `covariances` hold each
    /// component's, one after another.
    pub fn new(weights: &[f64], means: &[f64], covariances: &[f64]) -> Result<Self> {
        let (weights, count) = (parameter("weights", weights, weights.len())?, weights.len());
        let size = means.len().div_ceil(count).max(1);
        let means = parameter("means", means, count * size)?;
        let covariances = parameter("covariances", covariances, means.len().saturating_mul(size))?;
        if weights.iter().any(|&weight| weight <= 0.0) {
            return Err(Error::new(ErrorKind::Value, "each must be above 0").about("weights"));
        }
        let (mut components, total) = (reserved(count)?, weights.iter().sum::<f64>());
        for ((weight, mean), covariance) in
            weights.iter().zip(means.chunks(size)).zip(covariances.chunks(size * size))
        {
            components.push((weight / total, Gaussian::new(mean, covariance)?));
        }
        Ok(Self { components })
    }

    pub(super) fn dimension(&self) -> usize {
        self.components[0].1.mean.len()
    }

    /// The components' scores, averaged by their posterior weights. Weights are kept relative to
    /// the largest so far, so a row far from every component still gets a finite score.
    pub(super) fn score(&self, point: &[f64], score: &mut [f64], scratch: &mut [f64]) {
        let (mut largest, mut total) = (f64::NEG_INFINITY, 0.0);
        score.fill(0.0);
        for (weight, component) in &self.components {
            let log_mass = libm::log(*weight) + component.score(point, scratch);
            let top = largest.max(log_mass);
            let (kept, added) = (libm::exp(largest - top), libm::exp(log_mass - top));
            score
                .iter_mut()
                .zip(scratch.iter())
                .for_each(|(sum, own)| *sum = *sum * kept + own * added);
            (largest, total) = (top, total * kept + added);
        }
        score.iter_mut().for_each(|sum| *sum /= total);
    }

    pub(super) fn draw(&self, stream: &mut Stream, point: &mut [f64]) {
        let mut left = stream.uniform();
        let chosen = self.components.iter().position(|(weight, _)| {
            left -= weight;
            left < 0.0
        });
        let component = &self.components[chosen.unwrap_or(0)].1;
        point.fill_with(|| stream.normal());
        component.factor.colour(point);
        point.iter_mut().zip(&component.mean).for_each(|(x, mean)| *x += mean);
    }
}
