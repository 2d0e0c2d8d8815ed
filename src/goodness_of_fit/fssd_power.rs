//! FSSD² over its standard deviation, which decides the test's power, and its gradient.
//!
//! Write τᵢⱼ = kᵢⱼ rᵢⱼ, with rᵢⱼ = uᵢ + c vⱼ, uᵢ = sᵢ − c xᵢ and c = 1/σ². Every sum over rows is then
//! a product of weights with the rows and scores, and τ itself is never formed.

use crate::Result;
use crate::kernel::{precision, stein::Scored};
use crate::numeric::lanes::{dot, sum};
use crate::numeric::product::{Finish, multiply, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::optimize::{Criterion, hotelling::centre, side::Side};
use crate::runtime::buffer::collected;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

pub(super) struct Power {
    /// Added to n × the variance.
    floor: f64,
    /// So is this times (mean ‖τ‖²)²/n, which bounds what the null alone contributes. Unlike a fixed
    /// floor, it favours no bandwidth.
    null_share: f64,
    /// Each training row followed by its score.
    joined: Matrix,
    score_columns: Matrix,
    /// uᵢ in each column, for the precision `shifted_for`.
    shifted: Matrix,
    shifted_for: f32,
    /// A row for each location and a column for each training row.
    along_mean: Matrix,
    norms: Matrix,
    weights: Matrix,
    /// One value for each training row.
    shares: Matrix,
    scratch: Matrix,
    /// A row for each location.
    vectors: Matrix,
    products: Matrix,
}

/// For some weights w: Σᵢ wᵢⱼ rᵢⱼ and Σᵢ wᵢⱼ xᵢ, location after location, and Σᵢ wᵢⱼ.
struct Weighted {
    gradients: Vec<f64>,
    rows: Vec<f64>,
    totals: Vec<f64>,
}

impl Power {
    pub fn new(data: Scored, training: &[u32], count: usize) -> Result<Self> {
        let (rows, columns) = (training.len(), data.rows.cols);
        let mut joined = Matrix::zeros(rows, 2 * columns)?;
        for (at, &row) in training.iter().enumerate() {
            let (x, s) = joined.row_mut(at).split_at_mut(columns);
            x.copy_from_slice(data.rows.row(row as usize));
            s.copy_from_slice(data.scores.row(row as usize));
        }
        Ok(Self {
            floor: 1e-40,
            null_share: 2.0,
            score_columns: Matrix::transposed(joined.view().col_range(columns, columns))?,
            joined,
            shifted: Matrix::zeros(columns, rows)?,
            shifted_for: 0.0,
            along_mean: Matrix::zeros(count, rows)?,
            norms: Matrix::zeros(count, rows)?,
            weights: Matrix::zeros(count, rows)?,
            shares: Matrix::zeros(1, rows)?,
            scratch: Matrix::zeros(1, rows)?,
            vectors: Matrix::packed(count, columns)?,
            products: Matrix::zeros(count, 2 * columns)?,
        })
    }

    fn weighted(
        isa: Isa,
        joined: &Matrix,
        products: &mut Matrix,
        side: &Side,
        weights: View,
    ) -> Result<Weighted> {
        let (columns, c) = (side.rows.cols, f64::from(precision(side.bandwidth)));
        multiply(isa, weights, joined.view(), Finish::Store, products.target());
        let totals = collected(
            (0..weights.rows)
                .map(|j| sum(isa, &weights.data[j * weights.stride..][..weights.stride])),
        )?;
        let cells = (0..weights.rows * columns).map(|at| (at / columns, at % columns));
        let rows = collected(cells.clone().map(|(j, k)| f64::from(products.row(j)[k])))?;
        let gradients = collected(cells.zip(&rows).map(|((j, k), x)| {
            f64::from(products.row(j)[columns + k])
                - c * (x - totals[j] * f64::from(side.locations.row(j)[k]))
        }))?;
        Ok(Weighted { gradients, rows, totals })
    }

    /// Writes vectorⱼ·rᵢⱼ.
    fn project(
        isa: Isa,
        (shifted, buffer): (&Matrix, &mut Matrix),
        side: &Side,
        vectors: &[f64],
        out: &mut Matrix,
    ) {
        buffer.data_mut().iter_mut().zip(vectors).for_each(|(to, &from)| *to = from as f32);
        for j in 0..side.count {
            let products = buffer.row(j).iter().zip(side.locations.row(j)).map(|(a, v)| a * v);
            out.padded_row_mut(j).fill(precision(side.bandwidth) * products.sum::<f32>());
        }
        multiply(isa, buffer.top(side.count), shifted.view(), Finish::Add, out.target());
    }

    /// Writes kᵢⱼ times each row's factor, or kᵢⱼ².
    fn weigh(isa: Isa, side: &Side, factors: Option<&[f32]>, out: &mut Matrix) {
        for j in 0..side.count {
            let kernel = side.kernel.padded_row(j);
            let terms = kernel.iter().zip(factors.unwrap_or(kernel));
            let out = out.padded_row_mut(j).iter_mut();
            vectorized!(isa, _ => out.zip(terms).for_each(|(w, (k, factor))| *w = k * factor));
        }
    }
}

impl Criterion for Power {
    // There are J·d coordinates to fit, on only a fifth of the rows.
    const CAUTION: f64 = 60.0;

    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64> {
        let side = &mut sides[0];
        let (count, columns, n) = (side.count, side.rows.cols, side.rows.rows as f64);
        let (a, c, used) = (
            1.0 / (count * columns) as f64,
            precision(side.bandwidth),
            ..count * side.kernel.stride,
        );
        if core::mem::replace(&mut self.shifted_for, c) != c {
            let (terms, out) = (
                self.score_columns.data().iter().zip(side.columns.data()),
                self.shifted.data_mut(),
            );
            vectorized!(isa, _ => out.iter_mut().zip(terms).for_each(|(u, (s, x))| *u = s - c * x));
        }

        // Row i's share is gᵢ = a Σⱼ τᵢⱼ·Mⱼ, for the mean features M.
        let plain =
            Self::weighted(isa, &self.joined, &mut self.products, side, side.kernel.top(count))?;
        let means = collected(plain.gradients.iter().map(|sum| sum / n))?;
        Self::project(isa, (&self.shifted, &mut self.vectors), side, &means, &mut self.along_mean);
        let shares = self.shares.data_mut();
        shares.fill(0.0);
        for j in 0..count {
            let terms = side.kernel.padded_row(j).iter().zip(self.along_mean.padded_row(j));
            vectorized!(isa, _ => shares.iter_mut().zip(terms).for_each(|(g, (k, along))| *g += a as f32 * k * along));
        }
        let biased = sum(isa, shares) / n;
        centre(isa, shares, side.rows.rows);
        let variance = 4.0 * dot(isa, shares, shares) / n;

        self.vectors
            .data_mut()
            .iter_mut()
            .zip(side.locations.data())
            .for_each(|(to, v)| *to = -c * v);
        squared_distances(
            isa,
            self.vectors.top(count),
            self.shifted.view(),
            Finish::Store,
            self.norms.target(),
        );
        Self::weigh(isa, side, None, &mut self.weights);
        let diagonal = a * dot(isa, &self.weights.data()[used], self.norms.data()) / n;
        let per_pair = 1.0 / (n - 1.0).max(1.0);
        let unbiased = (n * biased - diagonal) * per_pair;
        let null_share = self.null_share / n;
        let sd = libm::sqrt(variance + null_share * diagonal * diagonal + self.floor);
        if !with_gradient {
            return Ok(unbiased / sd);
        }

        // The derivative in τᵢⱼ is a eᵢ Mⱼ + Nⱼ + β τᵢⱼ, where eᵢ is the derivative in gᵢ.
        let beta =
            -2.0 * a / n * (per_pair / sd + unbiased * null_share * diagonal / (sd * sd * sd));
        let squared =
            Self::weighted(isa, &self.joined, &mut self.products, side, self.weights.view())?;
        let inner = self.scratch.data_mut();
        inner.fill(0.0);
        for k in 0..columns {
            let terms = self.shifted.padded_row(k).iter().zip(side.columns.padded_row(k));
            vectorized!(isa, _ => inner.iter_mut().zip(terms).for_each(|(sum, (u, x))| *sum += u * x));
        }
        let mut by_precision =
            -beta * (0..count).map(|j| dot(isa, self.weights.padded_row(j), inner)).sum::<f64>();
        let to_derivative = (-4.0 * a * unbiased / (n * sd * sd * sd)) as f32;
        self.shares.data_mut().iter_mut().for_each(|share| *share *= to_derivative);
        let errors = &self.shares;
        Self::weigh(isa, side, Some(errors.data()), &mut self.weights);
        let erring =
            Self::weighted(isa, &self.joined, &mut self.products, side, self.weights.view())?;
        let pulls = collected(
            means.iter().zip(&erring.gradients).map(|(m, e)| 2.0 * a * per_pair / sd * m + e / n),
        )?;

        Self::project(isa, (&self.shifted, &mut self.vectors), side, &pulls, &mut self.weights);
        for j in 0..count {
            let first = errors
                .data()
                .iter()
                .zip(self.along_mean.padded_row(j))
                .zip(self.weights.padded_row(j));
            let terms = first.zip(side.kernel.padded_row(j).iter().zip(self.norms.padded_row(j)));
            let out = side.derivatives.padded_row_mut(j).iter_mut();
            vectorized!(isa, _ => for (derivative, (((e, along), pull), (k, norm))) in out.zip(terms) {
                *derivative = e * along + pull + beta as f32 * k * norm;
            });
        }
        // The locations and σ also act through r.
        for at in 0..count * columns {
            let (j, v, c) = (at / columns, f64::from(side.locations.data()[at]), f64::from(c));
            let through = means[at] * erring.totals[j]
                + pulls[at] * plain.totals[j]
                + beta * squared.gradients[at];
            side.gradient[1 + at] += c * through;
            by_precision += v * (through - beta * c * squared.rows[at])
                - means[at] * erring.rows[at]
                - pulls[at] * plain.rows[at];
        }
        side.gradient[0] -= 2.0 * f64::from(c) * by_precision;
        Ok(unbiased / sd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{Reference, assert_close, noise_matrix};

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (rows, scores) = (noise_matrix(1, 37, 3), noise_matrix(2, 37, 3));
        let data = Scored { rows: rows.view(), scores: scores.view() };
        let power = Power::new(data, &(0..37).collect::<Vec<_>>(), 3).unwrap();
        crate::optimize::check_gradient(&[rows.view()], power);
    }

    #[test]
    fn the_value_matches_the_reference() {
        let (reference, all, isa) = (Reference::load(), (0..50).collect::<Vec<_>>(), Isa::best());
        for model in ["gaussian", "mixture"] {
            let rows = reference.matrix("/data/gof_x");
            let scores =
                Reference::to_matrix(&reference.case(&std::format!("score_{model}"))["score"]);
            let data = Scored { rows: rows.view(), scores: scores.view() };
            let mut power =
                Power { floor: 0.01, null_share: 0.0, ..Power::new(data, &all, 3).unwrap() };
            let mut side = Side::new(rows.view(), &all, 3).unwrap();
            side.locations = reference.matrix("/data/locations");
            side.measure(isa, 3);
            side.set_bandwidth(isa, 1.7f64.sqrt());
            let expected =
                reference.case(&std::format!("fssd2_{model}"))["power_criterion"].as_f64().unwrap();
            assert_close(power.evaluate(isa, &mut [side], false).unwrap() / expected, 1.0, 1e-4);
        }
    }
}
