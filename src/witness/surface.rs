//! The witness and the score that a single test location would have at a point.

use super::function::{Form, Function, Height};
use crate::kernel::{Kernel, precision};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;

/// A mean of `count` terms and that mean's variance.
#[derive(Clone, Copy)]
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn of(terms: impl Iterator<Item = f32>) -> Self {
        let (count, sum, squares) = terms.map(f64::from).fold((0.0, 0.0, 0.0), |sums, term| {
            (sums.0 + 1.0, sums.1 + term, sums.2 + term * term)
        });
        let mean = sum / count;
        // The floor is the noise of a row that sits a few bandwidths away. Without it, empty
        // regions would get high scores from ratios of next to nothing.
        Self { mean, variance: ((squares / count - mean * mean).max(0.0) + 0.01 / count) / count }
    }

    fn height(self) -> Height {
        Height { witness: self.mean, score: self.mean * self.mean / self.variance }
    }
}

pub(super) fn at(function: &Function, isa: Isa, point: &[f32], scratch: &mut [f32]) -> Height {
    let (count, stride) = (function.sizes[0] as usize, function.centres(0, 1).stride);
    let kernel_to = |top: usize, point: &[f32], bandwidth: f64, out: &mut [f32]| {
        let (point, centres) = (View::single_row(point), function.centres(top, point.len()));
        Kernel::Gaussian(bandwidth).evaluate(isa, point, centres, Target::new(out, stride));
    };
    let (values, spare) = scratch.split_at_mut(stride);
    let split =
        if function.form == Form::PairSurface { function.sizes[1] as usize } else { point.len() };
    kernel_to(0, &point[..split], function.constants[0], values);
    let values = &values[..count];
    match function.form {
        Form::MeanSurface => {
            let (x, y) = values.split_at(function.sizes[1] as usize);
            let [x, y] = [x, y].map(|side| Estimate::of(side.iter().copied()));
            Estimate { mean: x.mean - y.mean, variance: x.variance + y.variance }.height()
        }
        Form::PairSurface => {
            kernel_to(split, &point[split..], function.constants[1], spare);
            let others = &spare[..count];
            let [k, l] =
                [values, others].map(|side| Estimate::of(side.iter().copied()).mean as f32);
            Estimate::of(values.iter().zip(others).map(|(a, b)| (a - k) * (b - l))).height()
        }
        _ => stein(function, point, values, &mut spare[..count]),
    }
}

/// The Stein witness g(v) = mean of k(x, v) (s(x) − (x − v)/σ²) is a vector. Its divergence is
/// positive where the sample has more mass than the model, so that is the witness reported. The
/// score adds up the squared standard scores of g's components.
fn stein(function: &Function, point: &[f32], kernel: &[f32], divergence: &mut [f32]) -> Height {
    let (rows, scores) =
        (function.centres(0, point.len()), function.centres(point.len(), point.len()));
    let precision = precision(function.constants[0]);
    divergence.fill(point.len() as f32);
    let mut score = 0.0;
    for (column, &v) in point.iter().enumerate() {
        let cells = rows.row(column).iter().zip(scores.row(column));
        let terms = cells.zip(kernel).zip(divergence.iter_mut()).map(|(((x, s), k), sum)| {
            let slope = s - precision * (x - v);
            *sum += (x - v) * slope;
            k * slope * function.constants[0] as f32
        });
        score += Estimate::of(terms).height().score;
    }
    Height {
        witness: Estimate::of(kernel.iter().zip(&*divergence).map(|(k, d)| k * d)).mean,
        score,
    }
}
