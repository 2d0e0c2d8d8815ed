//! The convolutional network of Cheng and Cloninger's Appendix A.4, and its forward pass: twice
//! 5 × 5 filters (16, then 32), a ReLU and 2 × 2 averaging, and then a dense head of 128 units.
//!
//! A layer's input holds several images as [line][image][pixel][channel]. One line of a filter
//! then covers adjacent numbers, and every line of every image is one stride from the last. So a
//! column of outputs is a plain product on a view of the input, with no copy and no wasted work.
//! Pictures have too few channels for such a product to pay, so the first layer's input stacks
//! five lines as the channels of one, and its filters are one line tall.
//!
//! Parameters lie in one array: each layer's weights (a row for each number under the filter) and
//! biases, then the head's.

use super::dense::{Dense, Layer};
use crate::limits;
use crate::numeric::lanes::{LANES, load, padded, splat, store};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::prelude::*;

const SIDE: usize = 5;
const FILTERS: [usize; 2] = [16, 32];
pub(super) const HEAD_WIDTH: usize = 128;
/// Leaves one pixel after both layers.
pub(crate) const SMALLEST_SIDE: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Conv {
    /// The height, width and channels of a picture.
    pub shape: [u32; 3],
    pub layers: [Convolution; 2],
    pub head: Dense<'static>,
}

/// One layer of filters, with its ReLU and averaging.
#[derive(Clone, Copy)]
pub(crate) struct Convolution {
    /// Where the weights and biases lie.
    pub filters: Layer,
    /// Lines of the input under a filter.
    pub taps: usize,
    /// Numbers in a pixel of the input.
    pub channels: usize,
    /// The size of the output before averaging. Both are even.
    pub lines: usize,
    pub pixels: usize,
}

/// What a forward pass over `images` images leaves behind.
pub(super) struct Activations<'a> {
    pub images: usize,
    /// The input of each layer, and then that of the head, which has a row for each image.
    pub inputs: [&'a mut [f32]; 3],
    /// Each layer's sums before the bias, as [pixel][line][image][filter].
    pub sums: [&'a mut [f32]; 2],
    pub head: &'a mut [f32],
}

impl Convolution {
    /// Numbers in a line of one image of the input.
    pub fn line_length(&self) -> usize {
        (self.pixels + SIDE - 1) * self.channels
    }

    fn input_count(&self) -> usize {
        padded((self.lines + self.taps - 1) * self.line_length())
    }

    fn sum_count(&self) -> usize {
        self.lines * self.pixels * self.filters.width
    }

    /// Numbers under one line of a filter.
    pub fn depth(&self) -> usize {
        SIDE * self.channels
    }

    /// Where the input under line `tap` of the filters starts, for the outputs in column `pixel`.
    pub fn window_start(&self, images: usize, pixel: usize, tap: usize) -> usize {
        tap * images * self.line_length() + pixel * self.channels
    }

    /// That input, with a row for each line of each image.
    pub fn window<'a>(
        &self,
        input: &'a [f32],
        images: usize,
        pixel: usize,
        tap: usize,
    ) -> View<'a> {
        let start = self.window_start(images, pixel, tap);
        View::new(&input[start..], self.lines * images, self.depth(), self.line_length())
    }

    /// Calls `visit` with the place of each average of the filters from `first`, and the places of
    /// its four sums.
    #[inline(always)]
    pub fn for_each_average(
        &self,
        images: usize,
        first: usize,
        mut visit: impl FnMut(usize, [usize; 4]),
    ) {
        let (width, length) = (self.filters.width, self.pixels / 2 * self.filters.width);
        let (down, across) = (images * width, self.lines * images * width);
        let feeds_head = self.filters.weights > 0;
        let (line_stride, image_stride) =
            if feeds_head { (length, self.lines / 2 * length) } else { (images * length, length) };
        for pixel in 0..self.pixels / 2 {
            for line in 0..self.lines / 2 {
                for image in 0..images {
                    let at = 2 * (pixel * across + line * down) + image * width + first;
                    let average = line * line_stride + image * image_stride + pixel * width + first;
                    visit(average, [at, at + down, at + across, at + across + down]);
                }
            }
        }
    }

    fn forward(
        &self,
        isa: Isa,
        parameters: &[f32],
        (images, input): (usize, &[f32]),
        sums: &mut [f32],
        averages: &mut [f32],
    ) {
        let (width, weights) = (self.filters.width, self.filters.weights_in(parameters));
        for (pixel, column) in sums.chunks_exact_mut(self.lines * images * width).enumerate() {
            for tap in 0..self.taps {
                let finish = if tap == 0 { Finish::Store } else { Finish::Add };
                let weights = weights.row_range(tap * self.depth(), self.depth());
                let window = self.window(input, images, pixel, tap);
                multiply(isa, window, weights, finish, Target::new(column, width));
            }
        }
        vectorized!(isa, simd => for first in (0..width).step_by(LANES) {
            let (zero, bias) = (splat(simd, 0.0), load(simd, &parameters[self.filters.biases() + first..]));
            self.for_each_average(images, first, #[inline(always)] |average, places| {
                let mut total = zero;
                for at in places {
                    total += (load(simd, &sums[at..]) + bias).max(zero);
                }
                store(total * 0.25, &mut averages[average..]);
            });
        });
    }
}

impl Conv {
    /// The network for pictures of this height, width and channel count, if there is one.
    pub fn new(shape: [u32; 3]) -> Option<Self> {
        let [height, width, channels] = shape.map(|size| size as usize);
        let columns = height.checked_mul(width)?.checked_mul(channels)?;
        if height.min(width) < SMALLEST_SIDE || !(1..=limits::COLUMNS).contains(&columns) {
            return None;
        }
        // A blank margin makes both averagings come out even, so that no edge goes unseen.
        let [mut lines, mut pixels] = [height, width].map(|side| side.next_multiple_of(4));
        let (mut channels, mut weights) = (SIDE * channels, 0);
        let layers = [(1, FILTERS[0]), (SIDE, FILTERS[1])].map(|(taps, width)| {
            let inputs = taps * SIDE * channels;
            let filters = Layer { inputs, width, stride: width, weights, activations: 0 };
            (lines, pixels) = (lines + 1 - SIDE, pixels + 1 - SIDE);
            let layer = Convolution { filters, taps, channels, lines, pixels };
            (lines, pixels, channels, weights) = (lines / 2, pixels / 2, width, filters.end());
            layer
        });
        let head = Dense { inputs: lines * pixels * channels, hidden: &[HEAD_WIDTH as u32] };
        Some(Self { shape, layers, head })
    }

    /// Where the head's parameters start.
    pub fn head_start(&self) -> usize {
        self.layers[1].filters.end()
    }

    pub fn parameter_count(&self) -> usize {
        self.head_start() + self.head.parameter_count()
    }

    /// Numbers that the activations take for each image.
    pub fn activation_count(&self) -> usize {
        let filtered = self.layers.iter().map(|layer| layer.input_count() + layer.sum_count());
        filtered.sum::<usize>() + self.head.inputs + HEAD_WIDTH
    }

    /// Writes each row's logit.
    pub fn forward(
        &self,
        isa: Isa,
        parameters: &[f32],
        rows: View,
        scratch: &mut [f32],
        logits: &mut [f32],
    ) {
        let pictures = (0..rows.rows).map(|row| rows.row(row));
        let activations = self.activate(isa, parameters, pictures, scratch);
        let logits = &mut logits[..rows.rows];
        self.head.output(isa, &parameters[self.head_start()..], activations.head, logits);
    }

    /// Runs every layer but the output.
    pub(super) fn activate<'a, 'b>(
        &self,
        isa: Isa,
        parameters: &[f32],
        pictures: impl ExactSizeIterator<Item = &'b [f32]>,
        mut scratch: &'a mut [f32],
    ) -> Activations<'a> {
        let (images, [first, second]) = (pictures.len(), &self.layers);
        let mut take = |count: usize| {
            let taken;
            (taken, scratch) = core::mem::take(&mut scratch).split_at_mut(count * images);
            taken
        };
        let [stacked, middle, features] =
            [first.input_count(), second.input_count(), self.head.inputs].map(&mut take);
        let sums = [first.sum_count(), second.sum_count()].map(&mut take);
        let head = take(HEAD_WIDTH);

        stacked.fill(0.0);
        for (image, picture) in pictures.enumerate() {
            self.stack_lines(picture, &mut stacked[image * first.line_length()..], images);
        }
        first.forward(isa, parameters, (images, stacked), sums[0], middle);
        second.forward(isa, parameters, (images, middle), sums[1], features);
        let rows = View::new(features, images, self.head.inputs, self.head.inputs);
        self.head.activate(isa, &parameters[self.head_start()..], rows, head);
        Activations { images, inputs: [stacked, middle, features], sums, head }
    }

    /// Writes one picture's share of the first layer's input.
    fn stack_lines(&self, picture: &[f32], input: &mut [f32], images: usize) {
        let ([_, width, channels], layer) = (self.shape.map(|size| size as usize), &self.layers[0]);
        for (top, stacked) in (0..layer.lines).zip(input.chunks_mut(images * layer.line_length())) {
            let lines = picture.chunks_exact(width * channels).skip(top).take(SIDE);
            for (tap, line) in lines.enumerate() {
                for channel in 0..channels {
                    let stacked = &mut stacked[tap * channels + channel..];
                    for pixel in 0..width {
                        stacked[pixel * layer.channels] = line[pixel * channels + channel];
                    }
                }
            }
        }
    }
}
