//! How the gradients of some targets vary over the given numbers, by two kinds of fit.

use super::covariates::Numbers;
use super::terms::raise_cone;
use crate::error::Result;
use crate::numeric::linalg::{Factor, Moments, dot, mean_diagonal};
use crate::numeric::product::{Finish, multiply, multiply_transposed, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// Enough rows and cones to show a few directions, in about a millisecond.
const MOST_ROWS: usize = 1024;
const MOST_CONES: usize = 96;
const ROWS_PER_CONE: usize = 5;
/// Half the coordinates' variance. Blunter cones follow fewer kinks, and sharper ones more noise.
const ROUNDING: f32 = 0.5;
/// Added to each input's sum of squares. It holds back only what the rows hardly show.
const RIDGE: f64 = 0.03;
/// What the straight lines count for beside the bends. A target's shape often changes with its level.
const LINES_SHARE: f64 = 0.1;
/// A target that a fit leaves less than this share of is counted as leaving that much.
const LEAST_NOISE: f64 = 1e-6;

pub(super) struct Bends {
    /// Each row's cones, its numbers, and what straight lines leave of each target, with a variance of 1.
    table: Matrix,
    cones: usize,
    numbers: usize,
    whitener: Matrix,
    /// The sum of the outer products of the lines' slopes.
    slopes: Vec<f64>,
}

/// Least squares of the later columns of a table on its first `inputs`.
struct LeastSquares {
    covariance: Vec<f64>,
    columns: usize,
    inputs: usize,
    factor: Factor,
}

impl LeastSquares {
    fn new(table: View, inputs: usize) -> Result<Self> {
        let covariance = covariance_of(table)?;
        let corner = covariance.chunks(table.cols).take(inputs).flat_map(|row| &row[..inputs]);
        let ridge = RIDGE / table.rows as f64;
        let factor = Factor::regularised(&collected(corner.copied())?, inputs, ridge)?;
        Ok(Self { covariance, columns: table.cols, inputs, factor })
    }

    /// The slopes of a column, and 1 over the spread of its noise.
    fn solve(&self, column: usize) -> Result<(Vec<f64>, f64)> {
        let own = &self.covariance[column * self.columns..][..self.columns];
        let mut slopes = collected(own[..self.inputs].iter().copied())?;
        let noise = (own[column] - self.factor.solve(&mut slopes)).max(LEAST_NOISE * own[column]);
        Ok((slopes, if noise > 0.0 { 1.0 / libm::sqrt(noise) } else { 0.0 }))
    }
}

fn covariance_of(rows: View) -> Result<Vec<f64>> {
    let mut moments = Moments::new(rows.cols)?;
    moments.add(rows);
    Ok(moments.covariance())
}

fn product(isa: Isa, a: View, b: View) -> Result<Matrix> {
    let mut product = Matrix::zeros(a.rows, b.cols)?;
    multiply(isa, a, b, Finish::Store, product.target());
    Ok(product)
}

impl Bends {
    /// Takes the first rows.
    pub fn new(given: &[Numbers], targets: &[Vec<f32>]) -> Result<Self> {
        let (rows, numbers) = (given[0].values.len().min(MOST_ROWS), given.len());
        let cones = (rows / ROWS_PER_CONE).min(MOST_CONES);
        let mut table = Matrix::zeros(rows, cones + numbers + targets.len())?;
        for (at, column) in (cones..).zip(given.iter().map(|own| &own.values).chain(targets)) {
            let mean = column[..rows].iter().sum::<f32>() / rows as f32;
            (0..rows).for_each(|row| table.row_mut(row)[at] = column[row] - mean);
        }

        let lines = LeastSquares::new(table.view().col_range(cones, table.cols - cones), numbers)?;
        let mut slopes = filled(numbers * numbers, 0.0)?;
        let mut cells = filled(numbers, 0.0)?;
        for target in numbers..lines.columns {
            let (own, per_noise) = lines.solve(target)?;
            for row in 0..rows {
                let row = &mut table.row_mut(row)[cones..];
                cells.iter_mut().zip(&*row).for_each(|(to, &from)| *to = from.into());
                row[target] = ((f64::from(row[target]) - dot(&cells, &own)) * per_noise) as f32;
            }
            for (at, sum) in slopes.iter_mut().enumerate() {
                *sum += own[at / numbers] * own[at % numbers] * per_noise * per_noise;
            }
        }
        Ok(Self { table, cones, numbers, whitener: lines.factor.whitener()?, slopes })
    }

    fn values(&self) -> View<'_> {
        self.table.view().col_range(self.cones, self.numbers)
    }

    /// The sum of the covariances of each target's `gradients`, with the lines' share.
    fn summed(&self, mut gradients: impl FnMut(usize) -> Result<Matrix>) -> Result<Vec<f64>> {
        let mut sums = filled(self.slopes.len(), 0.0)?;
        for target in self.cones + self.numbers..self.table.cols {
            let own = covariance_of(gradients(target)?.view().col_range(0, self.numbers))?;
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        }
        let [bent, sloped] = [&sums, &self.slopes].map(|sums| mean_diagonal(sums, self.numbers));
        let factor = if sloped > 0.0 { LINES_SHARE * bent / sloped } else { 0.0 };
        sums.iter_mut().zip(&self.slopes).for_each(|(sum, slope)| *sum += factor * slope);
        Ok(sums)
    }

    /// By principal Hessian directions: for white normal numbers z, the mean of residual × zzᵀ is that
    /// of the Hessian. This is rough, but it works in more numbers than cones can start in.
    pub fn of_quadratics(&self, isa: Isa) -> Result<Vec<f64>> {
        let white = product(isa, self.values(), self.whitener.view())?;
        let unwhitener = Matrix::transposed(self.whitener.view())?;
        let mut hessian = Matrix::zeros(self.numbers, self.numbers)?;
        self.summed(|target| {
            let mut weighted = white.copied()?;
            for row in 0..white.rows {
                let weight = self.table.row(row)[target] / white.rows as f32;
                weighted.row_mut(row).iter_mut().for_each(|value| *value *= weight);
            }
            let out = hessian.target();
            multiply_transposed(isa, weighted.view(), white.view(), Finish::Store, out);
            product(isa, white.view(), product(isa, hessian.view(), unwhitener.view())?.view())
        })
    }

    /// By cones whose tips are the first rows, in the coordinates of some `axes`.
    pub fn of_cones(&mut self, isa: Isa, axes: &Matrix) -> Result<Vec<f64>> {
        let (rows, cones, numbers) = (self.table.rows, self.cones, self.numbers);
        let points = product(isa, self.values(), axes.view())?;
        let tips = Matrix::transposed(points.top(cones))?;
        let mut inverses = Matrix::zeros(rows, cones)?;
        squared_distances(isa, points.view(), tips.view(), Finish::Store, inverses.target());
        raise_cone(isa, inverses.data_mut(), ROUNDING);
        for row in 0..rows {
            self.table.row_mut(row)[..cones].copy_from_slice(inverses.row(row));
        }
        vectorized!(isa, _ => inverses.data_mut().iter_mut().for_each(|height| *height = 1.0 / *height));
        let fit = LeastSquares::new(self.table.view(), cones + numbers)?;

        // A cone's gradient at a row is the row's pull less the tip's, over the cone's height there.
        let pulls = product(isa, points.view(), Matrix::transposed(axes.view())?.view())?;
        let mut of_tips = Matrix::zeros(cones, numbers + 1)?;
        self.summed(|target| {
            let (slopes, per_noise) = fit.solve(target)?;
            for (cone, slope) in slopes[..cones].iter().enumerate() {
                let cells =
                    of_tips.row_mut(cone).iter_mut().zip(pulls.row(cone).iter().chain(&[1.0]));
                cells.for_each(|(cell, pull)| *cell = (slope * per_noise) as f32 * pull);
            }
            let mut gradients = product(isa, inverses.view(), of_tips.view())?;
            for row in 0..rows {
                let (parts, total) = gradients.row_mut(row).split_at_mut(numbers);
                let parts = parts.iter_mut().zip(pulls.row(row));
                parts.for_each(|(part, pull)| *part = total[0] * pull - *part);
            }
            Ok(gradients)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{every_isa, noise};

    #[test]
    fn both_fits_find_the_one_direction_of_a_fold() {
        const COUNT: usize = 4;
        let column =
            |seed| Numbers { column: 0, values: noise(seed, MOST_ROWS), places: Vec::new() };
        let given = Vec::from_iter((1..=COUNT as u64).map(column));
        let fold = |row: usize| (given[0].values[row] - given[2].values[row]).abs();
        let targets = [Vec::from_iter((0..MOST_ROWS).map(fold))];
        let mut axes = Matrix::zeros(COUNT, COUNT).unwrap();
        (0..COUNT).for_each(|at| axes.row_mut(at)[at] = 1.0);
        for isa in every_isa() {
            let mut bends = Bends::new(&given, &targets).unwrap();
            for found in [bends.of_quadratics(isa).unwrap(), bends.of_cones(isa, &axes).unwrap()] {
                let along = (found[0] + found[2 * COUNT + 2]) / 2.0 - found[2];
                let share = along / (COUNT as f64 * mean_diagonal(&found, COUNT));
                assert!(share > 0.85, "{share}");
            }
        }
    }
}
