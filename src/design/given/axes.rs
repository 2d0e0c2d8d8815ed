//! Coordinates in which rows are near each other if the targets are alike there.
//!
//! Rows have no near neighbours in many numbers, but most functions of them bend along only a few
//! combinations. A fit shows which, by how its gradient varies. Stretching those sharpens the next fit.

use super::bends::Bends;
use super::covariates::Numbers;
use crate::error::Result;
use crate::numeric::{lanes::add_multiple, linalg::eigen, matrix::Matrix};
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::isa::Isa;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Only the first so many numbers have axes, as the cost grows with the cube of their count.
const MOST_NUMBERS: usize = 64;
/// Fits of cones, after the quadratic one. More gain nothing.
const ROUNDS: usize = 2;
/// An axis's variance is this power of its gradient's. At 1, a strong bend soon hides a weaker one.
const POWER: f64 = 0.75;
/// The share of the variance that goes to all axes alike, so that every number counts for something.
const EVEN_SHARE: f64 = 0.001;

/// A matrix that takes a row's numbers to its coordinates, whose variances add up to about 1.
pub(super) struct Axes(Matrix);

impl Axes {
    /// The rows must be in a random order.
    pub fn learn(run: &Run, numbers: &[Numbers], targets: &[Vec<f32>]) -> Result<Self> {
        let count = numbers.len().min(MOST_NUMBERS);
        if count == 1 {
            return Self::stretched(filled(1, 1.0)?, count);
        }
        let mut bends = Bends::new(&numbers[..count], targets)?;
        let mut axes = Self::stretched(bends.of_quadratics(run.isa)?, count)?;
        for round in 0..ROUNDS {
            run.report(Stage::Preparing, round, ROUNDS)?;
            axes = Self::stretched(bends.of_cones(run.isa, &axes.0)?, count)?;
        }
        Ok(axes)
    }

    /// From the `covariance` of some gradients.
    fn stretched(covariance: Vec<f64>, count: usize) -> Result<Self> {
        let (values, vectors) = eigen(covariance, count)?;
        let weight = |value: &f64| libm::pow(value.max(f64::MIN_POSITIVE), POWER);
        let weights = collected(values.iter().map(weight))?;
        let total: f64 = weights.iter().sum();
        let mut axes = Matrix::zeros(count, count)?;
        for (axis, (vector, weight)) in vectors.chunks(count).zip(weights).enumerate() {
            let length = libm::sqrt(weight / total + EVEN_SHARE / count as f64);
            (0..count).for_each(|at| axes.row_mut(at)[axis] = (length * vector[at]) as f32);
        }
        Ok(Self(axes))
    }

    /// For each axis, each row's coordinate.
    pub fn coordinates(&self, isa: Isa, numbers: &[Numbers]) -> Result<Vec<Vec<f32>>> {
        try_collected((0..self.0.cols).map(|axis| {
            let mut coordinate = filled(numbers[0].values.len(), 0.0)?;
            for (at, number) in numbers[..self.0.rows].iter().enumerate() {
                add_multiple(isa, &mut coordinate, self.0.row(at)[axis], &number.values);
            }
            Ok(coordinate)
        }))
    }
}
