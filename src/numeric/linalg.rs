//! Covariances and factorisations, in f64.

use super::{matrix::Matrix, view::View};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;
use nalgebra::{Cholesky, DMatrix, SymmetricEigen};

/// Adds aᵀa to `gram`, for a row-major `a` with `cols` columns.
#[allow(unsafe_code)]
pub(crate) fn add_gram(a: &[f64], cols: usize, gram: &mut [f64]) {
    assert_eq!(Some(gram.len()), cols.checked_mul(cols));
    let (rows, stride, a, gram) = (a.len() / cols, cols as isize, a.as_ptr(), gram.as_mut_ptr());
    // SAFETY: `a` holds rows × cols numbers and `gram` cols × cols, which is all that these
    // strides reach, and a shared and a mutable borrow cannot overlap.
    unsafe {
        matrixmultiply::dgemm(
            cols, rows, cols, 1.0, a, 1, stride, a, stride, 1, 1.0, gram, stride, 1,
        );
    }
}

/// The mean and covariance of rows that arrive in chunks.
pub(crate) struct Moments {
    count: usize,
    /// The first row. Sums are taken about it so that they do not cancel.
    origin: Vec<f64>,
    sums: Vec<f64>,
    gram: Vec<f64>,
    chunk: Vec<f64>,
}

impl Moments {
    const CHUNK_ROWS: usize = 128;

    pub fn new(cols: usize) -> Result<Self> {
        let (origin, sums) = (filled(cols, 0.0)?, filled(cols, 0.0)?);
        let gram = filled(cols.saturating_mul(cols), 0.0)?;
        Ok(Self { count: 0, origin, sums, gram, chunk: filled(Self::CHUNK_ROWS * cols, 0.0)? })
    }

    pub fn add(&mut self, rows: View) {
        let cols = self.sums.len();
        if self.count == 0 && rows.rows > 0 {
            self.origin.iter_mut().zip(rows.row(0)).for_each(|(to, &from)| *to = from.into());
        }
        for start in (0..rows.rows).step_by(Self::CHUNK_ROWS) {
            let chunk = &mut self.chunk[..Self::CHUNK_ROWS.min(rows.rows - start) * cols];
            for (row, to) in (start..).zip(chunk.chunks_exact_mut(cols)) {
                for (col, to) in to.iter_mut().enumerate() {
                    *to = f64::from(rows.row(row)[col]) - self.origin[col];
                    self.sums[col] += *to;
                }
            }
            add_gram(chunk, cols, &mut self.gram);
        }
        self.count += rows.rows;
    }

    /// The covariance, with divisor n − 1.
    pub fn covariance(mut self) -> Vec<f64> {
        let (cols, count) = (self.sums.len(), self.count as f64);
        for (at, entry) in self.gram.iter_mut().enumerate() {
            let outer = self.sums[at / cols] * self.sums[at % cols];
            *entry = (*entry - outer / count) / (count - 1.0).max(1.0);
        }
        self.gram
    }
}

pub(crate) fn mean_diagonal(matrix: &[f64], size: usize) -> f64 {
    matrix.iter().step_by(size + 1).sum::<f64>() / size as f64
}

pub(crate) fn squared_length(vector: &[f32]) -> f64 {
    vector.iter().map(|&entry| f64::from(entry) * f64::from(entry)).sum()
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The lower triangular L of a positive definite matrix LLᵀ.
#[derive(Debug)]
pub(crate) struct Factor {
    lower: DMatrix<f64>,
}

impl Factor {
    /// Factorises `matrix + ridge × I`, if that is positive definite.
    pub fn new(matrix: &[f64], size: usize, ridge: f64) -> Result<Option<Self>> {
        let mut copy = collected(matrix.iter().copied())?;
        copy.iter_mut().step_by(size + 1).for_each(|entry| *entry += ridge);
        let factor = Cholesky::new(DMatrix::from_vec(size, size, copy));
        Ok(factor.map(|factor| Self { lower: factor.unpack() }))
    }

    /// Factorises a covariance that may be singular, raising the ridge until it works.
    pub fn regularised(matrix: &[f64], size: usize, ridge: f64) -> Result<Self> {
        // The least ridge is above the rounding errors of the factorisation, and above 0.
        const LEAST_SHARE: f64 = 1e-9;
        const LEAST_RIDGE: f64 = 1e-60;
        let least = LEAST_SHARE * mean_diagonal(matrix, size).abs() + LEAST_RIDGE;
        let mut ridge = ridge.max(least);
        for _ in 0..24 {
            if let Some(factor) = Self::new(matrix, size, ridge)? {
                return Ok(factor);
            }
            ridge *= 10.0;
        }
        Err(Error::new(ErrorKind::Numerical, "a covariance of features is not finite"))
    }

    /// Column `index` of L, from the diagonal down.
    pub fn column(&self, index: usize) -> &[f64] {
        let size = self.lower.nrows();
        &self.lower.as_slice()[index * size + index..(index + 1) * size]
    }

    /// Replaces v with L⁻¹v, and returns vᵀ(LLᵀ)⁻¹v.
    pub fn whiten(&self, vector: &mut [f64]) -> f64 {
        for index in 0..vector.len() {
            if vector[index] != 0.0 {
                let column = self.column(index);
                let value = vector[index] / column[0];
                vector[index..].iter_mut().zip(column).for_each(|(v, l)| *v -= value * l);
                vector[index] = value;
            }
        }
        dot(vector, vector)
    }

    /// L⁻ᵀ, by which a row is multiplied to whiten it.
    pub fn whitener(&self) -> Result<Matrix> {
        let size = self.lower.nrows();
        let (mut whitener, mut unit) = (Matrix::zeros(size, size)?, filled(size, 0.0)?);
        for row in 0..size {
            unit.iter_mut().enumerate().for_each(|(at, entry)| *entry = f64::from(at == row));
            self.whiten(&mut unit);
            whitener.row_mut(row).iter_mut().zip(&unit).for_each(|(to, &from)| *to = from as f32);
        }
        Ok(whitener)
    }

    /// Replaces v with (LLᵀ)⁻¹v, and returns vᵀ(LLᵀ)⁻¹v.
    pub fn solve(&self, vector: &mut [f64]) -> f64 {
        let form = self.whiten(vector);
        for index in (0..vector.len()).rev() {
            let column = self.column(index);
            vector[index] = (vector[index] - dot(&column[1..], &vector[index + 1..])) / column[0];
        }
        form
    }

    /// Replaces v with Lv.
    pub fn colour(&self, vector: &mut [f64]) {
        for index in (0..vector.len()).rev() {
            let value = core::mem::take(&mut vector[index]);
            vector[index..].iter_mut().zip(self.column(index)).for_each(|(v, l)| *v += value * l);
        }
    }

    /// ln |L|, which is half the log determinant of the matrix.
    pub fn log_determinant(&self) -> f64 {
        (0..self.lower.nrows()).map(|index| libm::log(self.column(index)[0])).sum()
    }
}

/// Eigenvalues of a symmetric matrix, largest first, and their vectors, one after another.
pub(crate) fn eigen(matrix: Vec<f64>, size: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    // Far finer than the f32 that the vectors are used in, and far more steps than that ever takes.
    const TOLERANCE: f64 = 1e-12;
    const MOST_STEPS_EACH: usize = 1000;
    let finite = matrix.iter().all(|entry| entry.is_finite());
    let matrix = DMatrix::from_vec(size, size, matrix);
    let found = finite
        .then(|| SymmetricEigen::try_new(matrix, TOLERANCE, MOST_STEPS_EACH * size))
        .flatten();
    let found = found.ok_or(Error::new(ErrorKind::Numerical, "an eigendecomposition failed"))?;
    let mut order = collected(0..size)?;
    order.sort_unstable_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
    let vectors = found.eigenvectors.as_slice();
    Ok((
        collected(order.iter().map(|&index| found.eigenvalues[index]))?,
        collected((0..size * size).map(|at| vectors[order[at / size] * size + at % size]))?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, noise_matrix};

    #[test]
    fn covariance_and_solve_match_their_definitions() {
        let rows = noise_matrix(1, 300, 5);
        let mut moments = Moments::new(5).unwrap();
        moments.add(rows.top(7));
        moments.add(rows.view().row_range(7, 293));
        let covariance = moments.covariance();
        let mean = |f: &dyn Fn(&[f32]) -> f32| {
            (0..300).map(|row| f64::from(f(rows.row(row)))).sum::<f64>() / 300.0
        };
        let plain = mean(&|r| r[1] * r[3]) - mean(&|r| r[1]) * mean(&|r| r[3]);
        assert_close(covariance[8], plain * 300.0 / 299.0, 1e-6);

        let right = [1.0, 0.0, -2.0, 0.5, 3.0];
        let mut solution = right;
        let form = Factor::new(&covariance, 5, 0.0).unwrap().unwrap().solve(&mut solution);
        assert_close(form, dot(&right, &solution), 1e-12);
        for (row, expected) in covariance.chunks(5).zip(right) {
            assert_close(dot(row, &solution), expected, 1e-12);
        }
    }

    #[test]
    fn a_singular_matrix_is_regularised() {
        assert!(Factor::new(&[1.0; 4], 2, 0.0).unwrap().is_none());
        for matrix in [[1.0; 4], [0.0; 4]] {
            assert!(
                Factor::regularised(&matrix, 2, 0.0).unwrap().whiten(&mut [1.0, 0.0]).is_finite()
            );
        }
    }
}
