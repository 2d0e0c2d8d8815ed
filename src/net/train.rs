//! Training by Adam on shuffled batches.

use super::backward::{Batch, softmax_loss};
#[cfg(feature = "conv")]
use super::conv_backward::ConvStep;
use super::dense::{Dense, Layer};
pub use super::image::Image;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::adam::Adam;
use crate::numeric::lanes::{LANES, padded};
use crate::numeric::matrix::Matrix;
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// The classifier and its training. The defaults are those of Cheng and Cloninger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Network<'a> {
    /// The width of each hidden layer.
    pub hidden: &'a [u32],
    /// Passes over the training rows.
    pub epochs: usize,
    /// Rows in each step.
    pub batch: usize,
    /// Adam's step size.
    pub learning_rate: f64,
    /// Reads each row as an image, for the convolutional classifier (feature `conv`). Its
    /// layers are fixed, so `hidden` must keep its default.
    pub image: Option<Image>,
}

impl Default for Network<'_> {
    fn default() -> Self {
        Self { hidden: &[32, 32], epochs: 100, batch: 100, learning_rate: 1e-3, image: None }
    }
}

pub(crate) const DIVERGED: Error =
    Error::new(ErrorKind::Numerical, "training diverged; use a smaller learning rate");

pub(crate) struct Trainer<'a> {
    /// The whole network, or the head of a convolutional one.
    pub dense: Dense<'a>,
    /// The parameters of any filters come before this place.
    dense_start: usize,
    pub parameters: Matrix,
    pub loss_by_epoch: Vec<f64>,
    rate: f32,
    rows: View<'a>,
    /// Training rows. Those of the second sample have [`SECOND`] set.
    examples: Vec<u32>,
    /// Gives both samples the same total weight.
    class_weights: [f32; 2],
    stream: Stream,
    adam: Adam,
    step: Step,
}

const SECOND: u32 = 1 << 31;
/// Multiply-adds between two reports of progress: a few milliseconds.
const WORK_PER_REPORT: usize = 1 << 24;

/// The buffers of one step, allocated once.
struct Step {
    indexes: Vec<u32>,
    weights: Vec<f32>,
    gradient: Matrix,
    pass: Pass,
}

/// What depends on the kind of network.
enum Pass {
    Dense {
        logits: Vec<f32>,
        gathered: Matrix,
        activations: Matrix,
        spare: Matrix,
    },
    #[cfg(feature = "conv")]
    Conv(ConvStep),
}

impl Pass {
    /// Also returns the network's dense part, and the layers of filters before it.
    fn new<'a>(
        network: &Network<'a>,
        inputs: usize,
        batch: usize,
    ) -> Result<(Self, Dense<'a>, Vec<Layer>)> {
        #[cfg(feature = "conv")]
        if let Some(conv) = network.image.and_then(Image::network) {
            let filters = conv.layers.map(|layer| layer.filters).into();
            return Ok((Self::Conv(ConvStep::new(conv, batch)?), conv.head, filters));
        }
        let dense = Dense { inputs, hidden: network.hidden };
        let layers = (1..dense.hidden.len()).map(|index| dense.layer(index));
        let spare = layers.map(|layer| layer.stride * padded(layer.inputs)).max().unwrap_or(0);
        let pass = Self::Dense {
            logits: filled(padded(batch), 0.0)?,
            gathered: Matrix::packed(batch, inputs)?,
            activations: Matrix::packed(batch, dense.activation_count())?,
            spare: Matrix::zeros(1, spare)?,
        };
        Ok((pass, dense, Vec::new()))
    }
}

impl<'a> Trainer<'a> {
    /// Prepares to tell the rows `sides.0` (positive logits) from the rows `sides.1`.
    pub fn new(
        run: &Run,
        network: &Network<'a>,
        rows: View<'a>,
        (first, second): (&[u32], &[u32]),
        round: usize,
    ) -> Result<Self> {
        let examples =
            collected(first.iter().copied().chain(second.iter().map(|row| row | SECOND)))?;
        let (half, batch) = (0.5 * examples.len() as f32, network.batch.min(examples.len()));
        let (pass, dense, filters) = Pass::new(network, rows.cols, batch)?;
        let dense_start = filters.last().map_or(0, Layer::end);
        let count = dense_start + dense.parameter_count();
        // The slack lets the backward pass read any layer's weights as whole blocks.
        let mut parameters = Matrix::zeros(1, count + LANES * dense.activation_count())?;
        let mut stream = run.stream(Purpose::Training, round);
        filters.iter().for_each(|&layer| start_layer(layer, parameters.data_mut(), &mut stream));
        start_dense(dense, &mut parameters.data_mut()[dense_start..], &mut stream);
        Ok(Self {
            dense,
            dense_start,
            parameters,
            loss_by_epoch: Vec::new(),
            rate: network.learning_rate as f32,
            rows,
            examples,
            class_weights: [half / first.len() as f32, -half / second.len() as f32],
            stream,
            adam: Adam::new(count)?,
            step: Step {
                indexes: filled(batch, 0)?,
                weights: filled(padded(batch), 0.0)?,
                gradient: Matrix::zeros(1, count)?,
                pass,
            },
        })
    }

    pub fn fitted(&self) -> &[f32] {
        &self.parameters.data()[..self.dense_start + self.dense.parameter_count()]
    }

    /// The height, width and channels that a convolutional network takes.
    #[cfg(feature = "conv")]
    pub fn image_shape(&self) -> Option<&[u32; 3]> {
        if let Pass::Conv(step) = &self.step.pass { Some(&step.conv.shape) } else { None }
    }

    /// Runs `epochs` more epochs.
    pub fn train(&mut self, run: &Run, epochs: usize) -> Result<()> {
        let (count, batch) = (self.examples.len(), self.step.indexes.len());
        let parameter_count = self.fitted().len();
        let output_layer = self.dense_start + self.dense.last().end();
        let report_every = (WORK_PER_REPORT / batch.saturating_mul(parameter_count)).max(1);
        for epoch in 0..epochs {
            self.stream.shuffle(&mut self.examples);
            let mut loss = 0.0;
            // A step on images is long, so it too can be cancelled, but progress counts epochs.
            let relay = |_| match run.report(Stage::Training, epoch, epochs) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            let within = Run { progress: run.progress.and(Some(&relay)), ..*run };
            for (step, start) in (0..count).step_by(batch).enumerate() {
                if step.is_multiple_of(report_every) {
                    run.report(Stage::Training, epoch, epochs)?;
                }
                let size = batch.min(count - start);
                loss += f64::from(self.differentiate(&within, start, size)?) * size as f64;
                let parameters = &mut self.parameters.data_mut()[..parameter_count];
                self.adam.step(
                    run.isa,
                    parameters,
                    self.step.gradient.data(),
                    self.rate,
                    output_layer,
                );
            }
            if !loss.is_finite() {
                return Err(DIVERGED);
            }
            push(&mut self.loss_by_epoch, loss / count as f64)?;
        }
        // A ReLU turns NaN into 0, so a finite loss does not prove the weights finite.
        if self.fitted().iter().all(|weight| weight.is_finite()) { Ok(()) } else { Err(DIVERGED) }
    }

    /// The mean loss of one batch. Its gradient is left in `step.gradient`.
    fn differentiate(&mut self, run: &Run, start: usize, size: usize) -> Result<f32> {
        let (isa, step) = (run.isa, &mut self.step);
        let class_weights = self.class_weights.map(|weight| weight / size as f32);
        let slots = step.indexes.iter_mut().zip(&mut step.weights);
        for ((index, weight), &example) in slots.zip(&self.examples[start..start + size]) {
            (*index, *weight) = (example & !SECOND, class_weights[usize::from(example >= SECOND)]);
        }
        step.weights[size..].fill(0.0);
        let batch =
            Batch { rows: self.rows, indexes: &step.indexes[..size], weights: &step.weights };
        let unknowns = (self.parameters.data(), step.gradient.data_mut());
        match &mut step.pass {
            Pass::Dense { logits, gathered, activations, spare } => {
                let (rows, activations) =
                    (gathered.gather(batch.rows, batch.indexes), activations.data_mut());
                self.dense.forward(isa, unknowns.0, rows, activations, logits);
                let loss = softmax_loss(isa, logits, batch.weights);
                self.dense.backward(
                    isa,
                    unknowns,
                    (rows, logits),
                    (activations, 1.0),
                    spare.data_mut(),
                );
                Ok(loss)
            }
            #[cfg(feature = "conv")]
            Pass::Conv(step) => step.differentiate(run, unknowns, batch, &mut self.stream),
        }
    }
}

/// Uniform in ±1/√fan-in. The wider starts of He or Glorot cost power in small samples.
fn starting_weight(fan_in: usize, stream: &mut Stream) -> f32 {
    (2.0 * stream.uniform() - 1.0) as f32 / libm::sqrtf(fan_in as f32)
}

fn start_layer(layer: Layer, parameters: &mut [f32], stream: &mut Stream) {
    for row in parameters[layer.weights..layer.end()].chunks_exact_mut(layer.stride) {
        row[..layer.width].fill_with(|| starting_weight(layer.inputs, stream));
    }
}

fn start_dense(dense: Dense, parameters: &mut [f32], stream: &mut Stream) {
    (0..dense.hidden.len()).for_each(|index| start_layer(dense.layer(index), parameters, stream));
    let last = dense.last();
    for at in (0..last.width).chain([last.stride]) {
        parameters[last.end() + at] =
            starting_weight(last.width, stream) - starting_weight(last.width, stream);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};

    /// The class-balanced loss, in plain f64, where the first `first` rows are positive.
    fn plain_loss(dense: Dense, parameters: &[f64], rows: View, first: usize) -> f64 {
        let loss_of = |row: usize| {
            let mut values: Vec<f64> = rows.row(row).iter().map(|&value| value.into()).collect();
            for layer in (0..dense.hidden.len()).map(|index| dense.layer(index)) {
                let unit = |j: usize| {
                    let weight = |i: usize| parameters[layer.weights + i * layer.stride + j];
                    let sum: f64 = values.iter().enumerate().map(|(i, v)| v * weight(i)).sum();
                    (sum + parameters[layer.biases() + j]).max(0.0)
                };
                values = (0..layer.width).map(unit).collect();
            }
            let output = &parameters[dense.last().end()..];
            let logit = crate::numeric::linalg::dot(&values, output) + output[dense.last().stride];
            let (margin, class) =
                if row < first { (logit, first) } else { (-logit, rows.rows - first) };
            (-margin).exp().ln_1p() / (2 * class) as f64
        };
        (0..rows.rows).map(loss_of).sum()
    }

    #[test]
    fn loss_and_gradient_match_finite_differences() {
        let indexes: Vec<u32> = (0..23).collect();
        for (inputs, hidden) in [(1, &[32, 32][..]), (5, &[7]), (17, &[19, 35, 3])] {
            let rows = noise_matrix(2, 23, inputs);
            let network = Network { hidden, ..Network::default() };
            for isa in every_isa() {
                let sides = indexes.split_at(9);
                let mut trainer =
                    Trainer::new(&Run::plain(isa), &network, rows.view(), sides, 0).unwrap();
                let loss = trainer.differentiate(&Run::plain(isa), 0, 23).unwrap();
                let mut point: Vec<f64> = trainer.fitted().iter().map(|&p| p.into()).collect();
                let plain = |point: &[f64]| plain_loss(trainer.dense, point, rows.view(), 9);
                assert_close(loss.into(), plain(&point), 1e-5);
                for at in 0..point.len() {
                    point[at] += 1e-7;
                    let above = plain(&point);
                    point[at] -= 2e-7;
                    let derivative = (above - plain(&point)) / 2e-7;
                    point[at] += 1e-7;
                    assert_close(trainer.step.gradient.data()[at].into(), derivative, 1e-6);
                }
            }
        }
    }
}
