//! The fused product behind dense layers, their gradients, distances and kernel features:
//! out[i][j] = finish(Σ_k term(a[i][k], b[k][j])).
//!
//! Blocking: a tile of the output stays in registers while k runs. Each step loads one row of `b`
//! as vectors and broadcasts one number for each row of `a`, so nothing is packed. The tile is
//! 8 × 32 with AVX-512 (16 of 32 registers) and 6 × 16 with AVX2 (12 of 16) and NEON (24 of 32).
//! Rows of `b` and of the output are padded to whole vectors, so only rows have edge tiles.
//!
//! Distances add up squared differences instead of expanding the square. That costs one more
//! instruction, and keeps duplicate rows at exactly 0 and near rows accurate.

use super::lanes::compact::{STEP, Vector, exp, load, splat, store};
use super::lanes::{LANES, padded};
use super::view::{Target, View};
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::prelude::*;

/// What happens to each sum before it is stored.
#[derive(Clone, Copy)]
pub(crate) enum Finish<'a> {
    Store,
    /// Adds to what the output holds.
    Add,
    /// max(0, sum + bias[j]).
    BiasRelu(&'a [f32]),
    /// The sum where the output was positive, else 0: a ReLU's gradient, over its activations.
    WherePositive,
    /// exp(factor × sum), with a negative factor.
    Exp(f32),
    /// −√sum.
    NegativeRoot,
}

const PRODUCT: u8 = 0;
const TRANSPOSED_PRODUCT: u8 = 1;
const SQUARED_DIFFERENCE: u8 = 2;

/// a × b.
pub(crate) fn multiply(isa: Isa, a: View, b: View, finish: Finish, out: Target) {
    run::<PRODUCT>(isa, Job { a, b, finish, out }, a.rows);
}

/// aᵀ × b.
pub(crate) fn multiply_transposed(isa: Isa, a: View, b: View, finish: Finish, out: Target) {
    run::<TRANSPOSED_PRODUCT>(isa, Job { a, b, finish, out }, a.cols);
}

/// Squared Euclidean distances between the rows of `a` and the columns of `b`.
pub(crate) fn squared_distances(isa: Isa, a: View, b: View, finish: Finish, out: Target) {
    run::<SQUARED_DIFFERENCE>(isa, Job { a, b, finish, out }, a.rows);
}

struct Job<'a> {
    a: View<'a>,
    b: View<'a>,
    finish: Finish<'a>,
    out: Target<'a>,
}

fn run<const TERM: u8>(isa: Isa, mut job: Job, rows: usize) {
    vectorized!(isa, simd => sweep::<_, TERM>(simd, &mut job, rows));
}

#[inline(always)]
fn sweep<S: Simd, const TERM: u8>(simd: S, job: &mut Job, rows: usize) {
    let mut col = 0;
    while col < padded(job.b.cols) {
        if S::f32s::LEN == LANES && job.b.cols - col > LANES {
            sweep_rows::<S, TERM, 8, 2>(simd, job, rows, col);
            col += STEP;
        } else if S::f32s::LEN == LANES {
            sweep_rows::<S, TERM, 8, 1>(simd, job, rows, col);
        } else if !simd.level().is_fallback() {
            sweep_rows::<S, TERM, 6, 1>(simd, job, rows, col);
        } else {
            // One tile shape keeps firmware small.
            for row in 0..rows {
                tile::<S, TERM, 1, 1>(simd, job, row, col);
            }
        }
        col += STEP;
    }
}

#[inline(always)]
fn sweep_rows<S: Simd, const TERM: u8, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    job: &mut Job,
    rows: usize,
    col: usize,
) {
    let mut row = 0;
    // Two tiles of 4 rows keep more multipliers busy than one of 6 and two of 1.
    while rows - row >= ROWS && (ROWS == 8 || rows - row != 8) {
        tile::<S, TERM, ROWS, VECTORS>(simd, job, row, col);
        row += ROWS;
    }
    while rows - row >= 4 {
        tile::<S, TERM, 4, VECTORS>(simd, job, row, col);
        row += 4;
    }
    for row in row..rows {
        tile::<S, TERM, 1, VECTORS>(simd, job, row, col);
    }
}

// Indexing, unlike iterator chains, reliably keeps the tile in registers.
#[allow(clippy::needless_range_loop)]
#[inline(always)]
fn tile<S: Simd, const TERM: u8, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    job: &mut Job,
    row: usize,
    col: usize,
) {
    let (a, b, depth) = (job.a, job.b, job.b.rows);
    let zero = splat(simd, 0.0);
    let mut sums = [[zero; VECTORS]; ROWS];
    let mut a_rows = [&a.data[..0]; ROWS];
    if TERM != TRANSPOSED_PRODUCT {
        for r in 0..ROWS {
            a_rows[r] = &a.data[(row + r) * a.stride..][..depth];
        }
    }
    for k in 0..depth {
        let b_row = &b.data[k * b.stride + col..][..VECTORS * STEP];
        let a_column =
            if TERM == TRANSPOSED_PRODUCT { &a.data[k * a.stride + row..][..ROWS] } else { &[] };
        for r in 0..ROWS {
            let left = if TERM == TRANSPOSED_PRODUCT { a_column[r] } else { a_rows[r][k] };
            let left = splat(simd, left);
            for v in 0..VECTORS {
                let right = load(simd, &b_row[v * STEP..]);
                sums[r][v] = if TERM == SQUARED_DIFFERENCE {
                    (left - right).mul_add(left - right, sums[r][v])
                } else {
                    left.mul_add(right, sums[r][v])
                };
            }
        }
    }

    macro_rules! finish_each {
        (|$at:pat_param, $sum:ident, $old:pat_param| $value:expr) => {
            for r in 0..ROWS {
                let out = &mut job.out.data[(row + r) * job.out.stride + col..][..VECTORS * STEP];
                for v in 0..VECTORS {
                    let ($at, $sum) = (v * STEP, sums[r][v]);
                    let $old = load(simd, &out[v * STEP..]);
                    let value: Vector<S> = $value;
                    store(value, &mut out[v * STEP..]);
                }
            }
        };
    }
    match (TERM, job.finish) {
        (PRODUCT | TRANSPOSED_PRODUCT, Finish::Add) => finish_each!(|_, sum, old| sum + old),
        (PRODUCT, Finish::BiasRelu(bias)) => {
            let bias = &bias[col..][..VECTORS * STEP];
            finish_each!(|at, sum, _| (sum + load(simd, &bias[at..])).max(zero));
        }
        (PRODUCT, Finish::WherePositive) => {
            finish_each!(|_, sum, old| old.simd_gt(zero).select(sum, zero));
        }
        (SQUARED_DIFFERENCE, Finish::Exp(factor)) => finish_each!(|_, sum, _| exp(sum * factor)),
        (SQUARED_DIFFERENCE, Finish::NegativeRoot) => finish_each!(|_, sum, _| -sum.sqrt()),
        (_, Finish::Store) => finish_each!(|_, sum, _| sum),
        _ => unreachable!("no caller pairs this term with this finish"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::lanes::padded;
    use crate::numeric::testing::{assert_close, every_isa, noise};

    type Kernel = fn(Isa, View, View, Finish, Target);

    fn plain(term: u8, a: View, b: View, finish: Finish, old: f32, i: usize, j: usize) -> f64 {
        let sum: f64 = (0..b.rows)
            .map(|k| {
                let left = if term == TRANSPOSED_PRODUCT { a.row(k)[i] } else { a.row(i)[k] };
                let (left, right) = (f64::from(left), f64::from(b.row(k)[j]));
                if term == SQUARED_DIFFERENCE { (left - right).powi(2) } else { left * right }
            })
            .sum();
        match finish {
            Finish::Store => sum,
            Finish::Add => sum + f64::from(old),
            Finish::BiasRelu(bias) => (sum + f64::from(bias[j])).max(0.0),
            Finish::WherePositive => f64::from(old > 0.0) * sum,
            Finish::Exp(factor) => (f64::from(factor) * sum).exp(),
            Finish::NegativeRoot => -sum.sqrt(),
        }
    }

    #[test]
    fn every_term_and_finish_matches_f64_at_awkward_sizes() {
        for (m, k, n) in [(1, 1, 1), (7, 3, 17), (8, 17, 16), (13, 5, 33), (23, 40, 50)] {
            let stride = padded(n);
            let (a, b, old) = (noise(1, m * k), noise(2, k * stride), noise(3, m * stride));
            let b = View::new(&b, k, n, stride);
            let cases: [(u8, Kernel, Finish); 9] = [
                (PRODUCT, multiply, Finish::Store),
                (PRODUCT, multiply, Finish::Add),
                (PRODUCT, multiply, Finish::BiasRelu(&old)),
                (PRODUCT, multiply, Finish::WherePositive),
                (TRANSPOSED_PRODUCT, multiply_transposed, Finish::Store),
                (TRANSPOSED_PRODUCT, multiply_transposed, Finish::Add),
                (SQUARED_DIFFERENCE, squared_distances, Finish::Store),
                (SQUARED_DIFFERENCE, squared_distances, Finish::Exp(-0.1)),
                (SQUARED_DIFFERENCE, squared_distances, Finish::NegativeRoot),
            ];
            for isa in every_isa() {
                for (term, kernel, finish) in cases {
                    let (rows, cols) = if term == TRANSPOSED_PRODUCT { (k, m) } else { (m, k) };
                    let a = View::new(&a, rows, cols, cols);
                    let mut out = old.clone();
                    kernel(isa, a, b, finish, Target::new(&mut out, stride));
                    for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
                        let expected = plain(term, a, b, finish, old[i * stride + j], i, j);
                        assert_close(out[i * stride + j].into(), expected, 1e-5);
                    }
                }
            }
        }
    }
}
