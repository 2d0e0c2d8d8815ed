//! The witness and the score that a single test location would have at a point.

use super::height::Height;
use crate::kernel::{Kernel, precision};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;

/// Added to each sum of squared deviations: the noise of one row a few bandwidths away. Without it,
/// empty regions would get high scores from ratios of next to nothing.
const LEAST_SQUARES: f64 = 0.01;

/// Each matrix holds a row of the data in each column, and is padded to whole vectors.
#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    /// The mean kernel value to the first `x_rows` rows, less that to the rest.
    Mean { rows: View<'a>, x_rows: usize, bandwidth: f64 },
    /// The Stein witness of some rows and a model's scores at them.
    Stein { rows: View<'a>, scores: View<'a>, bandwidth: f64 },
    /// The covariance of the kernel values of two variables.
    Pair { x: View<'a>, y: View<'a>, x_bandwidth: f64, y_bandwidth: f64 },
}

impl Surface<'_> {
    pub(super) fn scratch_len(&self) -> usize {
        match self {
            Self::Mean { rows, .. } => rows.stride,
            Self::Stein { rows, .. } | Self::Pair { x: rows, .. } => 2 * rows.stride,
        }
    }

    pub(super) fn at(&self, isa: Isa, point: &[f32], mut scratch: &mut [f32]) -> Height {
        let scratch = &mut scratch;
        match *self {
            Self::Mean { rows, x_rows, bandwidth } => {
                let (x, y) = kernel_values(isa, point, rows, bandwidth, scratch).split_at(x_rows);
                let [x, y] = [x, y].map(|sample| Estimate::of(sample.iter().copied()));
                Estimate { mean: x.mean - y.mean, variance: x.variance + y.variance }.height()
            }
            Self::Stein { rows, scores, bandwidth } => {
                let kernel = kernel_values(isa, point, rows, bandwidth, scratch);
                stein(point, [rows, scores], bandwidth, kernel, &mut scratch[..rows.cols])
            }
            Self::Pair { x, y, x_bandwidth, y_bandwidth } => {
                let (v, w) = point.split_at(x.rows);
                let k = kernel_values(isa, v, x, x_bandwidth, scratch);
                let l = kernel_values(isa, w, y, y_bandwidth, scratch);
                let [k_mean, l_mean] =
                    [k, l].map(|values| Estimate::of(values.iter().copied()).mean as f32);
                Estimate::of(k.iter().zip(l).map(|(k, l)| (k - k_mean) * (l - l_mean))).height()
            }
        }
    }
}

/// The Gaussian kernel from `point` to each of `rows`, in numbers taken from the start of `scratch`.
fn kernel_values<'s>(
    isa: Isa,
    point: &[f32],
    rows: View,
    bandwidth: f64,
    scratch: &mut &'s mut [f32],
) -> &'s [f32] {
    let values;
    (values, *scratch) = core::mem::take(scratch).split_at_mut(rows.stride);
    let out = Target::new(values, rows.stride);
    Kernel::Gaussian(bandwidth).evaluate(isa, View::single_row(point), rows, out);
    &values[..rows.cols]
}

/// The Stein witness g(v) = mean of k(x, v) (s(x) − (x − v)/σ²) is a vector. Its divergence is
/// positive where the sample has more mass than the model, so that is the witness reported. The
/// score adds up the squared standard scores of g's components.
fn stein(
    point: &[f32],
    [rows, scores]: [View; 2],
    bandwidth: f64,
    kernel: &[f32],
    divergences: &mut [f32],
) -> Height {
    let precision = precision(bandwidth);
    divergences.fill(point.len() as f32);
    let mut score = 0.0;
    for (column, &v) in point.iter().enumerate() {
        let cells = rows.row(column).iter().zip(scores.row(column));
        let terms = cells.zip(kernel).zip(divergences.iter_mut()).map(|(((x, s), k), sum)| {
            // The derivative of ln (p k) in this column of x.
            let derivative = s - precision * (x - v);
            *sum += (x - v) * derivative;
            k * derivative * bandwidth as f32
        });
        score += Estimate::of(terms).height().score;
    }
    let witness = Estimate::of(kernel.iter().zip(&*divergences).map(|(k, d)| k * d)).mean;
    Height { witness, score }
}

/// The mean of some terms, and that mean's variance.
#[derive(Clone, Copy)]
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn of(terms: impl Iterator<Item = f32>) -> Self {
        let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for term in terms.map(f64::from) {
            count += 1.0;
            sum += term;
            squares += term * term;
        }
        let mean = sum / count;
        let term_variance = (squares / count - mean * mean).max(0.0) + LEAST_SQUARES / count;
        Self { mean, variance: term_variance / count }
    }

    fn height(self) -> Height {
        Height { witness: self.mean, score: self.mean * self.mean / self.variance }
    }
}
