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

/// Only keeps the standard deviation above 0.
const FLOOR: f64 = 1e-40;
const NULL_SHARE: f64 = 2.0;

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
    of_r: Vec<f64>,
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
            floor: FLOOR,
            null_share: NULL_SHARE,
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
        let of_r = collected(cells.zip(&rows).map(|((j, k), x)| {
            f64::from(products.row(j)[columns + k])
                - c * (x - totals[j] * f64::from(side.locations.row(j)[k]))
        }))?;
        Ok(Weighted { of_r, rows, totals })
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
        let estimate = self.estimate(isa, side)?;
        if with_gradient {
            self.differentiate(isa, side, &estimate)?;
        }
        Ok(estimate.unbiased / estimate.sd)
    }
}

/// FSSD² on the training rows, and what its gradient needs again.
struct Estimate {
    /// 1/(J d), for J locations in d columns.
    a: f64,
    /// 1/(n − 1).
    per_pair: f64,
    /// The sums under the weights kᵢⱼ, and from them the mean features M.
    plain: Weighted,
    means: Vec<f64>,
    /// a times the mean of ‖τᵢ‖².
    diagonal: f64,
    unbiased: f64,
    sd: f64,
}

impl Power {
    fn estimate(&mut self, isa: Isa, side: &Side) -> Result<Estimate> {
        let n = side.rows.rows as f64;
        let a = 1.0 / (side.count * side.rows.cols) as f64;
        let per_pair = 1.0 / (n - 1.0).max(1.0);
        self.shift(isa, side);

        let kernel = side.kernel.top(side.count);
        let plain = Self::weighted(isa, &self.joined, &mut self.products, side, kernel)?;
        let means = collected(plain.of_r.iter().map(|sum| sum / n))?;
        let shares = self.write_shares(isa, side, &means, a);
        let biased = sum(isa, shares) / n;
        centre(isa, shares, side.rows.rows);
        let variance = 4.0 * dot(isa, shares, shares) / n;

        let diagonal = a * self.squared_norms(isa, side) / n;
        let unbiased = (n * biased - diagonal) * per_pair;
        let null_variance = self.null_share / n * diagonal * diagonal;
        let sd = libm::sqrt(variance + null_variance + self.floor);
        Ok(Estimate { a, per_pair, plain, means, diagonal, unbiased, sd })
    }

    /// The derivative in τᵢⱼ is a eᵢ Mⱼ + Nⱼ + β τᵢⱼ, where eᵢ is the derivative in gᵢ.
    fn differentiate(&mut self, isa: Isa, side: &mut Side, estimate: &Estimate) -> Result<()> {
        let &Estimate { a, per_pair, ref plain, ref means, diagonal, unbiased, sd } = estimate;
        let n = side.rows.rows as f64;
        let c = f64::from(precision(side.bandwidth));
        let sd_cubed = sd * sd * sd;
        let through_sd = unbiased * (self.null_share / n) * diagonal / sd_cubed;
        let beta = -2.0 * a / n * (per_pair / sd + through_sd);

        // The weights still hold kᵢⱼ².
        let squared =
            Self::weighted(isa, &self.joined, &mut self.products, side, self.weights.view())?;
        let mut by_precision = -beta * self.weighted_inner_products(isa, side);

        // The centred shares become a eᵢ.
        let factor = (-4.0 * a * unbiased / (n * sd * sd * sd)) as f32;
        self.shares.data_mut().iter_mut().for_each(|share| *share *= factor);
        Self::weigh(isa, side, Some(self.shares.data()), &mut self.weights);
        let erring =
            Self::weighted(isa, &self.joined, &mut self.products, side, self.weights.view())?;
        let pull = |(mean, error): (&f64, &f64)| 2.0 * a * per_pair / sd * mean + error / n;
        let pulls = collected(means.iter().zip(&erring.of_r).map(pull))?;
        self.write_derivatives(isa, side, &pulls, beta as f32);

        // The locations and σ also act through r.
        for at in 0..means.len() {
            let j = at / side.rows.cols;
            let v = f64::from(side.locations.data()[at]);
            let by_r = means[at] * erring.totals[j]
                + pulls[at] * plain.totals[j]
                + beta * squared.of_r[at];
            side.gradient[1 + at] += c * by_r;
            by_precision += v * (by_r - beta * c * squared.rows[at])
                - means[at] * erring.rows[at]
                - pulls[at] * plain.rows[at];
        }
        side.gradient[0] -= 2.0 * c * by_precision;
        Ok(())
    }

    /// Writes each uᵢ, unless they are already those of this bandwidth.
    fn shift(&mut self, isa: Isa, side: &Side) {
        let c = precision(side.bandwidth);
        if core::mem::replace(&mut self.shifted_for, c) != c {
            let terms = self.score_columns.data().iter().zip(side.columns.data());
            let out = self.shifted.data_mut();
            vectorized!(isa, _ => out.iter_mut().zip(terms).for_each(|(u, (s, x))| *u = s - c * x));
        }
    }

    /// Row i's share, gᵢ = a Σⱼ τᵢⱼ·Mⱼ. Leaves Mⱼ·rᵢⱼ in `along_mean`.
    fn write_shares(&mut self, isa: Isa, side: &Side, means: &[f64], a: f64) -> &mut [f32] {
        Self::project(isa, (&self.shifted, &mut self.vectors), side, means, &mut self.along_mean);
        let shares = self.shares.data_mut();
        shares.fill(0.0);
        for j in 0..side.count {
            let terms = side.kernel.padded_row(j).iter().zip(self.along_mean.padded_row(j));
            vectorized!(isa, _ => shares.iter_mut().zip(terms).for_each(|(g, (k, along))| *g += a as f32 * k * along));
        }
        shares
    }

    /// Σᵢⱼ ‖τᵢⱼ‖². Leaves ‖rᵢⱼ‖² in `norms`, and kᵢⱼ² in `weights`.
    fn squared_norms(&mut self, isa: Isa, side: &Side) -> f64 {
        let c = precision(side.bandwidth);
        for (to, v) in self.vectors.data_mut().iter_mut().zip(side.locations.data()) {
            *to = -c * v;
        }
        let opposites = self.vectors.top(side.count);
        squared_distances(isa, opposites, self.shifted.view(), Finish::Store, self.norms.target());
        Self::weigh(isa, side, None, &mut self.weights);
        dot(isa, &self.weights.data()[..side.count * side.kernel.stride], self.norms.data())
    }

    /// Σᵢⱼ wᵢⱼ uᵢ·xᵢ, for the current weights.
    fn weighted_inner_products(&mut self, isa: Isa, side: &Side) -> f64 {
        let inner = self.scratch.data_mut();
        inner.fill(0.0);
        for k in 0..side.rows.cols {
            let terms = self.shifted.padded_row(k).iter().zip(side.columns.padded_row(k));
            vectorized!(isa, _ => inner.iter_mut().zip(terms).for_each(|(sum, (u, x))| *sum += u * x));
        }
        (0..side.count).map(|j| dot(isa, self.weights.padded_row(j), inner)).sum()
    }

    /// The derivative in kᵢⱼ, which is that in τᵢⱼ along rᵢⱼ. `pulls` are the Nⱼ.
    fn write_derivatives(&mut self, isa: Isa, side: &mut Side, pulls: &[f64], beta: f32) {
        Self::project(isa, (&self.shifted, &mut self.vectors), side, pulls, &mut self.weights);
        for j in 0..side.count {
            let errors = self.shares.data().iter().zip(self.along_mean.padded_row(j));
            let norms = side.kernel.padded_row(j).iter().zip(self.norms.padded_row(j));
            let terms = errors.zip(self.weights.padded_row(j)).zip(norms);
            let out = side.derivatives.padded_row_mut(j).iter_mut();
            vectorized!(isa, _ => for (derivative, (((e, along), pull), (k, norm))) in out.zip(terms) {
                *derivative = e * along + pull + beta * k * norm;
            });
        }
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
