//! The convolutional network's gradient. A batch is cut into groups of images that fit the cache.
//! Threads share the groups, and their gradients are added in order.

use super::backward::{Batch, softmax_loss};
use super::conv::{Activations, Conv, Convolution, HEAD_WIDTH};
use super::dense::Layer;
use crate::error::Result;
use crate::numeric::lanes::{LANES, load, splat, store};
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::view::{Target, View};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Stream;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use fearless_simd::prelude::*;

/// Images in a group.
const GROUP: usize = 8;
/// Dropout silences half of the head's units, and this keeps their expected output.
const DROPOUT_GAIN: f32 = 2.0;

/// What the groups of one step share.
pub(super) struct ConvStep {
    pub conv: Conv,
    /// For each example, a bit for each unit of the head that dropout keeps.
    kept: Vec<u128>,
    /// The transposed weights of the second layer and of the head.
    transposed: [Matrix; 2],
}

impl ConvStep {
    pub fn new(conv: Conv, batch: usize) -> Result<Self> {
        let room = |layer: Layer| Matrix::zeros(layer.width, layer.inputs);
        let transposed = [room(conv.layers[1].filters)?, room(conv.head.last())?];
        Ok(Self { conv, kept: filled(batch, 0)?, transposed })
    }

    /// Numbers that each thread needs: a group's gradient, and then its activations.
    pub fn scratch_count(conv: &Conv) -> usize {
        conv.parameter_count() + GROUP * conv.activation_count()
    }

    /// Writes the gradient and returns the loss, with dropout drawn from `stream`.
    pub fn differentiate(
        &mut self,
        run: &Run,
        (parameters, gradient): (&[f32], &mut [f32]),
        batch: Batch,
        stream: &mut Stream,
    ) -> Result<f32> {
        let (conv, count) = (&self.conv, self.conv.parameter_count());
        self.kept.fill_with(|| u128::from(stream.bits()) << 64 | u128::from(stream.bits()));
        let head = conv.head.last().weights_in(&parameters[conv.head_start()..]);
        let weights = [conv.layers[1].filters.weights_in(parameters), head];
        for (weights, transposed) in weights.into_iter().zip(&mut self.transposed) {
            transpose_blocks(run.isa, weights, transposed.target());
        }
        gradient.fill(0.0);
        let (isa, mut loss) = (run.isa, 0.0);
        let groups = batch.indexes.len().div_ceil(GROUP);
        run.fold(
            Tasks { stage: Stage::Training, count: groups, cost: 128 * Self::scratch_count(conv) },
            || Ok((Matrix::zeros(1, Self::scratch_count(conv))?, 0.0)),
            |_, (scratch, share), group| {
                let scratch = scratch.data_mut().split_at_mut(count);
                *share = self.differentiate_group(isa, parameters, batch, group * GROUP, scratch);
                Ok(())
            },
            |(scratch, share), _| {
                loss += *share;
                vectorized!(isa, _ => for (total, part) in gradient.iter_mut().zip(scratch.data()) {
                    *total += part;
                });
                ControlFlow::Continue(())
            },
        )?;
        Ok(loss)
    }

    fn differentiate_group(
        &self,
        isa: Isa,
        parameters: &[f32],
        batch: Batch,
        start: usize,
        (gradient, scratch): (&mut [f32], &mut [f32]),
    ) -> f32 {
        let (conv, group) = (&self.conv, start..batch.indexes.len().min(start + GROUP));
        let pictures = batch.indexes[group.clone()].iter().map(|&row| batch.rows.row(row as usize));
        let Activations { images, inputs: [stacked, middle, features], sums, head } =
            conv.activate(isa, parameters, pictures, scratch);
        for (units, kept) in head.chunks_exact_mut(HEAD_WIDTH).zip(&self.kept[start..]) {
            for (at, unit) in units.iter_mut().enumerate() {
                *unit *= DROPOUT_GAIN * f32::from((kept >> at) as u8 & 1);
            }
        }
        let head_parameters = &parameters[conv.head_start()..];
        let (mut logits, mut weights) = ([0.0; LANES], [0.0; LANES]);
        weights[..images].copy_from_slice(&batch.weights[group]);
        conv.head.output(isa, head_parameters, head, &mut logits[..images]);
        let loss = softmax_loss(isa, &mut logits, &weights);

        // From here on, each buffer's errors overwrite its activations.
        let (gradient, head_gradient) = gradient.split_at_mut(conv.head_start());
        let (unknowns, width) = ((head_parameters, head_gradient), conv.head.inputs);
        let rows = View::new(features, images, width, width);
        conv.head.backward(isa, unknowns, (rows, &logits), (head, DROPOUT_GAIN), &mut []);
        let errors = View::new(head, images, HEAD_WIDTH, HEAD_WIDTH);
        let out = Target::new(features, width);
        multiply(isa, errors, self.transposed[1].view(), Finish::Store, out);
        let [first, second] = &conv.layers;
        gradient.fill(0.0);
        second.backward(isa, (parameters, gradient), (images, middle), sums[1], features);
        second.pass_down(isa, self.transposed[0].view(), (images, middle), sums[1]);
        first.backward(isa, (parameters, gradient), (images, stacked), sums[0], middle);
        loss
    }
}

impl Convolution {
    /// Given the errors of the `averages`, turns the `sums` into theirs and adds to the gradient.
    fn backward(
        &self,
        isa: Isa,
        (parameters, gradient): (&[f32], &mut [f32]),
        (images, input): (usize, &[f32]),
        sums: &mut [f32],
        averages: &[f32],
    ) {
        let (width, biases) = (self.filters.width, self.filters.biases());
        vectorized!(isa, simd => for first in (0..width).step_by(LANES) {
            let (zero, bias) = (splat(simd, 0.0), load(simd, &parameters[biases + first..]));
            let mut total = zero;
            self.for_each_average(images, first, #[inline(always)] |average, places| {
                let (share, mut subtotal) = (load(simd, &averages[average..]) * 0.25, zero);
                for at in places {
                    let error = (load(simd, &sums[at..]) + bias).simd_gt(zero).select(share, zero);
                    store(error, &mut sums[at..]);
                    subtotal += error;
                }
                total += subtotal;
            });
            store(total, &mut gradient[biases + first..]);
        });
        for (pixel, tap, errors) in self.columns(images, sums) {
            let out = &mut gradient[self.filters.weights + tap * self.depth() * width..];
            let window = self.window(input, images, pixel, tap);
            multiply_transposed(isa, window, errors, Finish::Add, Target::new(out, width));
        }
    }

    /// Replaces the input with its errors.
    fn pass_down(
        &self,
        isa: Isa,
        transposed: View,
        (images, input): (usize, &mut [f32]),
        errors: &[f32],
    ) {
        input.fill(0.0);
        for (pixel, tap, errors) in self.columns(images, errors) {
            let weights = transposed.col_range(tap * self.depth(), self.depth());
            let window = &mut input[self.window_start(images, pixel, tap)..];
            multiply(isa, errors, weights, Finish::Add, Target::new(window, self.line_length()));
        }
    }

    /// Each column of outputs with each line of the filters, and that column's errors.
    fn columns<'a>(
        &self,
        images: usize,
        errors: &'a [f32],
    ) -> impl Iterator<Item = (usize, usize, View<'a>)> {
        let (rows, width) = (self.lines * images, self.filters.width);
        errors.chunks_exact(rows * width).enumerate().flat_map(move |(pixel, column)| {
            (0..self.taps).map(move |tap| (pixel, tap, View::new(column, rows, width, width)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise, noise_matrix};
    use crate::runtime::random::Purpose;

    /// A picture as [line][pixel][channel].
    type Picture = Vec<Vec<Vec<f64>>>;

    /// Filters, ReLU and averaging, as a textbook has them. `place` orders the weights.
    fn plain_layer(
        picture: &Picture,
        (layer, parameters): (Layer, &[f64]),
        place: fn(usize, usize) -> usize,
    ) -> Picture {
        let unit = |y: usize, x: usize, filter: usize| {
            let mut sum = parameters[layer.biases() + filter];
            for (down, across) in (0..25).map(|at| (at / 5, at % 5)) {
                let pixel = &picture[y + down][x + across];
                for (channel, value) in pixel.iter().enumerate() {
                    let row = place(down, across) * pixel.len() + channel;
                    sum += value * parameters[layer.weights + row * layer.width + filter];
                }
            }
            sum.max(0.0)
        };
        let average = |y: usize, x: usize, filter: usize| {
            (0..4).map(|at| unit(2 * y + at / 2, 2 * x + at % 2, filter)).sum::<f64>() / 4.0
        };
        let pixel = |y, x| (0..layer.width).map(|filter| average(y, x, filter)).collect();
        let line = |y| (0..picture[0].len() / 2 - 2).map(|x| pixel(y, x)).collect();
        (0..picture.len() / 2 - 2).map(line).collect()
    }

    /// `gain` multiplies each unit of the head.
    fn plain_logit(
        conv: &Conv,
        parameters: &[f64],
        row: &[f32],
        gain: &dyn Fn(usize) -> f64,
    ) -> f64 {
        let [height, width, channels] = conv.shape.map(|size| size as usize);
        let cell = |y, x, channel| match y < height && x < width {
            true => f64::from(row[(y * width + x) * channels + channel]),
            false => 0.0,
        };
        let pixel = |y, x| (0..channels).map(|channel| cell(y, x, channel)).collect();
        let line = |y| (0..width.next_multiple_of(4)).map(|x| pixel(y, x)).collect();
        let picture = (0..height.next_multiple_of(4)).map(line).collect();
        let picture = plain_layer(&picture, (conv.layers[0].filters, parameters), |y, x| 5 * x + y);
        let picture = plain_layer(&picture, (conv.layers[1].filters, parameters), |y, x| 5 * y + x);
        let features = picture.concat().concat();
        let (weights, rest) = parameters[conv.head_start()..].split_at(features.len() * 128);
        let unit = |j: usize| {
            let sum: f64 = features.iter().enumerate().map(|(i, v)| v * weights[i * 128 + j]).sum();
            (sum + rest[j]).max(0.0) * gain(j) * rest[128 + j]
        };
        (0..128).map(unit).sum::<f64>() + rest[256]
    }

    #[test]
    fn logits_loss_and_gradient_match_finite_differences() {
        for (shape, images) in [([16, 16, 1], 11), ([22, 17, 3], 2), ([28, 28, 1], 1)] {
            let conv = Conv::new(shape).unwrap();
            let rows = noise_matrix(2, images, shape.iter().product::<u32>() as usize);
            let indexes: Vec<u32> = (0..images as u32).rev().collect();
            let weights = noise(3, images);
            let batch = Batch { rows: rows.view(), indexes: &indexes, weights: &weights };
            let parameters: Vec<f32> =
                noise(4, conv.parameter_count()).iter().map(|value| 0.1 * value).collect();
            let mut point: Vec<f64> = parameters.iter().map(|&value| value.into()).collect();

            let mut step = ConvStep::new(conv, images).unwrap();
            let differentiate = |isa| {
                let mut scratch = noise(5, images * conv.activation_count());
                let mut logits = [0.0; 11];
                conv.forward(isa, &parameters, rows.view(), &mut scratch, &mut logits);
                for (row, &logit) in logits[..images].iter().enumerate() {
                    let plain = plain_logit(&conv, &point, rows.row(row), &|_| 1.0);
                    assert_close(logit.into(), plain, 1e-5);
                }
                let mut gradient = noise(6, parameters.len());
                let (unknowns, run) = ((&parameters[..], &mut gradient[..]), Run::plain(isa));
                let mut stream = run.stream(Purpose::Training, 0);
                (step.differentiate(&run, unknowns, batch, &mut stream).unwrap(), gradient)
            };
            let results: Vec<_> = every_isa().into_iter().map(differentiate).collect();
            assert!(step.kept.iter().all(|kept| (40..88).contains(&kept.count_ones())));

            let plain_loss = |point: &[f64]| -> f64 {
                let loss_of = |at: usize| {
                    let gain = |unit: usize| 2.0 * (step.kept[at] >> unit & 1) as f64;
                    let logit = plain_logit(&conv, point, rows.row(indexes[at] as usize), &gain);
                    let weight = f64::from(weights[at]);
                    weight.abs() * (-logit * weight.signum()).exp().ln_1p()
                };
                (0..images).map(loss_of).sum()
            };
            let expected = plain_loss(&point);
            results.iter().for_each(|(loss, _)| assert_close((*loss).into(), expected, 1e-5));

            // Some 30 places in each layer's weights and in its biases, and the output's bias.
            let [first, second] = conv.layers.map(|layer| layer.filters);
            let [biases, end] = [conv.head.last().biases(), conv.head.last().end()]
                .map(|at| conv.head_start() + at);
            let edges = [0, first.biases(), first.end(), second.biases(), second.end()];
            let edges = [&edges[..], &[biases, end, end + 128, end + 129]].concat();
            let spread = |e: &[usize]| (e[0]..e[1]).step_by(((e[1] - e[0]) / 30) | 1);
            for at in edges.windows(2).flat_map(spread) {
                point[at] += 1e-7;
                let derivative = (plain_loss(&point) - expected) / 1e-7;
                point[at] = parameters[at].into();
                results.iter().for_each(|(_, got)| assert_close(got[at].into(), derivative, 2e-5));
            }
        }
    }
}
