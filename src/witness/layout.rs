//! A witness function to and from its saved layout: a form's number, then sizes, three constants
//! and one array of numbers. `docs/formats.md` sets it out for each form.
//!
//! Points lie one in each column of a matrix whose rows are padded to whole vectors.

use super::forms::{Additive, Expansion, Layers, Logit};
use super::function::Function;
use super::surface::Surface;
use crate::kernel::Kernel;
use crate::limits;
#[cfg(feature = "conv")]
use crate::net::conv::Conv;
use crate::net::dense::Dense;
use crate::numeric::lanes::{LANES, padded};
use crate::numeric::view::View;

const NETWORK: u32 = 1;
const EXPANSION: u32 = 2;
const ADDITIVE: u32 = 3;
const MEAN_SURFACE: u32 = 4;
const STEIN_SURFACE: u32 = 5;
const PAIR_SURFACE: u32 = 6;
pub(super) const CONVOLUTIONAL: u32 = 7;

/// The function of `inputs` features, if the sections agree, so that evaluation stays in bounds.
pub(super) fn read<'a>(
    form: u32,
    inputs: usize,
    sizes: &'a [u32],
    constants: [f64; 3],
    numbers: &'a [f32],
) -> Option<Function<'a>> {
    if inputs == 0 || !constants.iter().all(|constant| constant.is_finite()) {
        return None;
    }
    let [bandwidth, ..] = constants;
    Some(match (form, sizes) {
        (NETWORK, hidden) => {
            let dense = Dense { inputs, hidden };
            let logit = Logit { layers: Layers::Dense(dense), parameters: numbers };
            has_parameters(dense, numbers.len()).then_some(Function::Logit(logit))?
        }
        #[cfg(feature = "conv")]
        (CONVOLUTIONAL, &[height, width, channels]) => {
            let shape = [height, width, channels];
            let fits = Conv::new(shape)?.parameter_count() == numbers.len()
                && (height * width * channels) as usize == inputs;
            let logit = Logit { layers: Layers::Convolutional(shape), parameters: numbers };
            fits.then_some(Function::Logit(logit))?
        }
        (EXPANSION, &[count]) => {
            let [centres, weights] = stacked(numbers, count, [inputs, 1])?;
            let [_, factor, offset] = constants;
            let kernel =
                if bandwidth > 0.0 { Kernel::Gaussian(bandwidth) } else { Kernel::Distance };
            Function::Expansion(Expansion {
                kernel,
                centres,
                weights: weights.data,
                factor,
                offset,
            })
        }
        (ADDITIVE, []) => {
            let (&constant, terms) = numbers.split_last()?;
            let (linear, quadratic) = terms.split_at_checked(inputs)?;
            let additive = Additive { linear, quadratic, constant };
            (quadratic.len() == inputs).then_some(Function::Additive(additive))?
        }
        (MEAN_SURFACE, &[count, x_rows]) if (1..count).contains(&x_rows) => {
            let [rows, _] = stacked(numbers, count, [inputs, 0])?;
            Function::Surface(Surface::Mean { rows, x_rows: x_rows as usize, bandwidth })
        }
        (STEIN_SURFACE, &[count]) => {
            let [rows, scores] = stacked(numbers, count, [inputs, inputs])?;
            Function::Surface(Surface::Stein { rows, scores, bandwidth })
        }
        (PAIR_SURFACE, &[count, x_inputs]) if (1..inputs).contains(&(x_inputs as usize)) => {
            let x_inputs = x_inputs as usize;
            let [x, y] = stacked(numbers, count, [x_inputs, inputs - x_inputs])?;
            let [x_bandwidth, y_bandwidth, _] = constants;
            Function::Surface(Surface::Pair { x, y, x_bandwidth, y_bandwidth })
        }
        _ => return None,
    })
}

fn has_parameters(dense: Dense, count: usize) -> bool {
    let is_allowed = |&width: &u32| (1..=limits::LAYER_WIDTH as u32).contains(&width);
    // The first layer is measured in 64 bits, after which the count of all cannot overflow.
    (1..=limits::HIDDEN_LAYERS).contains(&dense.hidden.len())
        && dense.hidden.iter().all(is_allowed)
        && dense.inputs as u64 * padded(dense.hidden[0] as usize) as u64 <= count as u64
        && dense.parameter_count() == count
}

/// Two matrices of `count` columns and these `heights`, if they are just what `numbers` holds.
fn stacked(numbers: &[f32], count: u32, heights: [usize; 2]) -> Option<[View<'_>; 2]> {
    let count = count as usize;
    let stride = count.checked_next_multiple_of(LANES).filter(|&stride| stride > 0)?;
    let (upper, lower) = numbers.split_at_checked(heights[0].checked_mul(stride)?)?;
    (lower.len() == heights[1].checked_mul(stride)?).then(|| {
        [View::new(upper, heights[0], count, stride), View::new(lower, heights[1], count, stride)]
    })
}

/// What [`read`] takes, with the numbers in the pieces that the function holds.
#[cfg(feature = "alloc")]
pub(super) struct Saved<'a> {
    pub form: u32,
    pub sizes: alloc::vec::Vec<u32>,
    pub constants: [f64; 3],
    pub numbers: [&'a [f32]; 3],
}

#[cfg(feature = "alloc")]
impl<'a> Function<'a> {
    pub(super) fn saved(&self) -> Saved<'_> {
        let cells = |matrix: View<'a>| &matrix.data[..matrix.rows * matrix.stride];
        match *self {
            Self::Logit(Logit { layers, parameters }) => {
                let (form, sizes) = match layers {
                    Layers::Dense(dense) => (NETWORK, dense.hidden.into()),
                    #[cfg(feature = "conv")]
                    Layers::Convolutional(shape) => (CONVOLUTIONAL, shape.into()),
                };
                Saved { form, sizes, constants: [0.0; 3], numbers: [parameters, &[], &[]] }
            }
            Self::Expansion(Expansion { kernel, centres, weights, factor, offset }) => {
                let bandwidth = match kernel {
                    Kernel::Gaussian(bandwidth) => bandwidth,
                    Kernel::Distance => 0.0,
                };
                Saved {
                    form: EXPANSION,
                    sizes: [centres.cols as u32].into(),
                    constants: [bandwidth, factor, offset],
                    numbers: [cells(centres), weights, &[]],
                }
            }
            Self::Additive(Additive { linear, quadratic, ref constant }) => Saved {
                form: ADDITIVE,
                sizes: [].into(),
                constants: [0.0; 3],
                numbers: [linear, quadratic, core::slice::from_ref(constant)],
            },
            Self::Surface(Surface::Mean { rows, x_rows, bandwidth }) => Saved {
                form: MEAN_SURFACE,
                sizes: [rows.cols as u32, x_rows as u32].into(),
                constants: [bandwidth, bandwidth, 0.0],
                numbers: [cells(rows), &[], &[]],
            },
            Self::Surface(Surface::Stein { rows, scores, bandwidth }) => Saved {
                form: STEIN_SURFACE,
                sizes: [rows.cols as u32].into(),
                constants: [bandwidth, bandwidth, 0.0],
                numbers: [cells(rows), cells(scores), &[]],
            },
            Self::Surface(Surface::Pair { x, y, x_bandwidth, y_bandwidth }) => Saved {
                form: PAIR_SURFACE,
                sizes: [x.cols as u32, x.rows as u32].into(),
                constants: [x_bandwidth, y_bandwidth, 0.0],
                numbers: [cells(x), cells(y), &[]],
            },
        }
    }
}
