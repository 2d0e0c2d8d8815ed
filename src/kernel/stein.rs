//! The Stein kernel of a model with score s. For a base kernel f(q) of q = ‖x − y‖²,
//!
//! h(x, y) = f s(x)·s(y) + 2f′ (x − y)·(s(y) − s(x)) − 2d f′ − 4q f″.
//!
//! Blocking: 16 rows lie in the lanes, and the three sums over columns run in one pass, for four
//! other rows at a time where there are registers for it.

use super::precision;
use crate::numeric::lanes::{LANES, exp, load, splat, store};
use crate::numeric::view::View;
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::{f32x16, prelude::*};

/// The base kernel of a Stein test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SteinKernel {
    /// exp(−‖a − b‖² / 2σ²), with σ the median distance by default.
    Gaussian,
    /// The inverse multiquadric (σ² + ‖a − b‖²)^(−1/2), with σ = 1 by default. Its slow decay
    /// lets it see samples that drift away from the model (Gorham and Mackey 2017).
    Imq,
}

impl SteinKernel {
    /// Takes h from prepared units, whose length is `unit`, to those that are reported.
    pub(crate) fn statistic_unit(self, unit: f64) -> f64 {
        // Keeps a statistic finite and above 0, whatever the data's scale.
        const SMALLEST: f64 = 1e-200;
        const LARGEST: f64 = 1e200;
        // Two scores are each 1/length, and so is the inverse multiquadric itself.
        let power = if self == Self::Imq { -3.0 } else { -2.0 };
        libm::pow(unit, power).clamp(SMALLEST, LARGEST)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stein {
    pub kind: SteinKernel,
    pub bandwidth: f64,
}

/// Rows and their scores, in the same layout.
#[derive(Clone, Copy)]
pub(crate) struct Scored<'a> {
    pub rows: View<'a>,
    pub scores: View<'a>,
}

/// q/σ² stops here, where the Gaussian kernel is nothing, so that its product with q stays finite.
const FARTHEST: f32 = 100.0;

/// Σ (x − y)², Σ (x − y)(s(y) − s(x)) and Σ s(x) s(y).
type Sums<S> = [f32x16<S>; 3];

#[inline(always)]
fn accumulate<S: Simd>(sums: &mut Sums<S>, [x, s]: [f32x16<S>; 2], [y, t]: [f32x16<S>; 2]) {
    let gap = x - y;
    *sums = [gap.mul_add(gap, sums[0]), gap.mul_add(t - s, sums[1]), s.mul_add(t, sums[2])];
}

impl Stein {
    /// h, from the sums over d `columns`, where c = 1/σ².
    #[inline(always)]
    fn combine<S: Simd>(self, [q, cross, product]: Sums<S>, columns: f32, c: f32) -> f32x16<S> {
        match self.kind {
            SteinKernel::Gaussian => {
                // f′ = −cf/2 and f″ = c²f/4.
                let scaled = (q * c).min(FARTHEST);
                let f = exp(scaled * -0.5);
                let from_derivatives = (cross + scaled - columns) * c;
                f * (product - from_derivatives).clamp(f32::MIN, f32::MAX)
            }
            SteinKernel::Imq => {
                // f′ = −f³/2 and f″ = 3f⁵/4.
                let f_squared = splat(q.simd, 1.0) / (q + 1.0 / c);
                let from_derivatives = (cross + q * f_squared * 3.0 - columns) * f_squared;
                f_squared.sqrt() * (product - from_derivatives)
            }
        }
    }

    /// Writes 16 lanes for each of `others`: h against each point of `strip`, which holds a point
    /// in each column.
    pub fn tile(self, isa: Isa, strip: Scored, others: Scored, out: &mut [f32]) {
        let c = precision(self.bandwidth);
        vectorized!(isa, simd => self.tile_on(simd, strip, others, c, out));
    }

    #[inline(always)]
    fn tile_on<S: Simd>(self, simd: S, strip: Scored, others: Scored, c: f32, out: &mut [f32]) {
        let mut row = 0;
        while S::f32s::LEN == LANES && row + 4 <= others.rows.rows {
            self.block::<S, 4>(simd, strip, others, row, c, out);
            row += 4;
        }
        for row in row..others.rows.rows {
            self.block::<S, 1>(simd, strip, others, row, c, out);
        }
    }

    // Indexing, unlike iterator chains, reliably keeps the sums in registers.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn block<S: Simd, const ROWS: usize>(
        self,
        simd: S,
        strip: Scored,
        others: Scored,
        top: usize,
        c: f32,
        out: &mut [f32],
    ) {
        let columns = others.rows.cols;
        let mut sums = [[splat(simd, 0.0); 3]; ROWS];
        let mut rows = [[&others.rows.data[..0]; 2]; ROWS];
        for r in 0..ROWS {
            rows[r] = [others.rows.row(top + r), &others.scores.row(top + r)[..columns]];
        }
        for k in 0..columns {
            let lanes = [load(simd, strip.rows.row(k)), load(simd, strip.scores.row(k))];
            for r in 0..ROWS {
                accumulate(
                    &mut sums[r],
                    lanes,
                    [splat(simd, rows[r][0][k]), splat(simd, rows[r][1][k])],
                );
            }
        }
        for r in 0..ROWS {
            store(self.combine(sums[r], columns as f32, c), &mut out[(top + r) * LANES..]);
        }
    }

    /// h for each of up to 16 pairs of rows.
    pub fn pairs(self, isa: Isa, data: Scored, pairs: &[[u32; 2]]) -> [f32; LANES] {
        let (c, mut out) = (precision(self.bandwidth), [0.0; LANES]);
        vectorized!(isa, simd => {
            let mut sums = [splat(simd, 0.0); 3];
            for k in 0..data.rows.cols {
                let mut cells = [[0.0; LANES]; 4];
                for (lane, &[a, b]) in pairs.iter().enumerate() {
                    for (side, row) in [(0, a as usize), (2, b as usize)] {
                        (cells[side][lane], cells[side + 1][lane]) = (data.rows.row(row)[k], data.scores.row(row)[k]);
                    }
                }
                let first = [load(simd, &cells[0]), load(simd, &cells[1])];
                accumulate(&mut sums, first, [load(simd, &cells[2]), load(simd, &cells[3])]);
            }
            store(self.combine(sums, data.rows.cols as f32, c), &mut out);
        });
        out
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::matrix::Matrix;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};

    /// The definition, with the base kernel's derivatives taken numerically.
    fn plain(stein: Stein, data: Scored, i: usize, j: usize) -> f64 {
        let f = |q: f64| match stein.kind {
            SteinKernel::Gaussian => (-q / (2.0 * stein.bandwidth.powi(2))).exp(),
            SteinKernel::Imq => (stein.bandwidth.powi(2) + q).powf(-0.5),
        };
        let over = |term: &dyn Fn(usize) -> f32| {
            (0..data.rows.cols).map(|k| f64::from(term(k))).sum::<f64>()
        };
        let (x, y, s, t) =
            (data.rows.row(i), data.rows.row(j), data.scores.row(i), data.scores.row(j));
        let q = over(&|k| (x[k] - y[k]).powi(2));
        let (first, second) =
            ((f(q + 1e-3) - f(q - 1e-3)) / 2e-3, (f(q + 1e-3) - 2.0 * f(q) + f(q - 1e-3)) / 1e-6);
        f(q) * over(&|k| s[k] * t[k])
            + 2.0 * first * (over(&|k| (x[k] - y[k]) * (t[k] - s[k])) - x.len() as f64)
            - 4.0 * q * second
    }

    #[test]
    fn tiles_and_pairs_match_the_definition() {
        for (cols, kind) in
            [(1, SteinKernel::Imq), (17, SteinKernel::Imq), (5, SteinKernel::Gaussian)]
        {
            let (rows, scores) = (noise_matrix(1, 23, cols), noise_matrix(2, 23, cols));
            let (data, stein) = (
                Scored { rows: rows.view(), scores: scores.view() },
                Stein { kind, bandwidth: 1.7 },
            );
            let [a, b] = [&rows, &scores].map(|matrix| Matrix::transposed(matrix.top(16)).unwrap());
            for isa in every_isa() {
                let mut tile = [0.0; 23 * LANES];
                stein.tile(isa, Scored { rows: a.view(), scores: b.view() }, data, &mut tile);
                for (at, &got) in tile.iter().enumerate() {
                    assert_close(got.into(), plain(stein, data, at % LANES, at / LANES), 1e-5);
                }
                assert_close(
                    stein.pairs(isa, data, &[[0, 0], [22, 4]])[1].into(),
                    plain(stein, data, 22, 4),
                    1e-5,
                );
            }
        }
    }
}
