//! A ReLU network with one logit, and its forward pass.
//!
//! The paper's network ends in two outputs u and v under a softmax, and the logit is u − v. Their
//! gradients are always opposite, so one output that starts as a difference and takes steps twice
//! as long is the same network at half the cost.
//!
//! Parameters lie in one array: for each hidden layer its weights (a row for each input) and its
//! biases, then the output's weights and its bias. Each row is padded with zeros to whole vectors.

use crate::numeric::lanes::compact::{STEP, load, splat};
use crate::numeric::lanes::{LANES, padded};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Dense<'a> {
    pub inputs: usize,
    /// The width of each hidden layer. There is at least one.
    pub hidden: &'a [u32],
}

/// One hidden layer's place among the parameters and the activations.
#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub inputs: usize,
    pub width: usize,
    pub stride: usize,
    pub weights: usize,
    /// Numbers that the earlier layers' activations take for each row.
    pub activations: usize,
}

impl Layer {
    pub fn biases(&self) -> usize {
        self.weights + self.inputs * self.stride
    }

    pub fn end(&self) -> usize {
        self.biases() + self.stride
    }

    pub fn weights_in<'a>(&self, parameters: &'a [f32]) -> View<'a> {
        View::new(&parameters[self.weights..], self.inputs, self.width, self.stride)
    }

    /// The layer's input, given the network's and the activations before this layer's.
    pub fn input<'a>(&self, rows: View<'a>, earlier: &'a [f32]) -> View<'a> {
        if self.activations == 0 {
            return rows;
        }
        let stride = padded(self.inputs);
        View::new(
            &earlier[(self.activations - stride) * rows.rows..],
            rows.rows,
            self.inputs,
            stride,
        )
    }
}

impl Dense<'_> {
    pub fn layer(&self, index: usize) -> Layer {
        let mut layer =
            Layer { inputs: 0, width: self.inputs, stride: 0, weights: 0, activations: 0 };
        for &width in &self.hidden[..=index] {
            layer = Layer {
                inputs: layer.width,
                width: width as usize,
                stride: padded(width as usize),
                weights: layer.end(),
                activations: layer.activations + layer.stride,
            };
        }
        layer
    }

    pub fn last(&self) -> Layer {
        self.layer(self.hidden.len() - 1)
    }

    pub fn parameter_count(&self) -> usize {
        self.last().end() + self.last().stride + LANES
    }

    /// Numbers that the activations take for each row.
    pub fn activation_count(&self) -> usize {
        self.last().activations + self.last().stride
    }

    /// Writes each row's logit, and leaves every layer's output in `activations`.
    pub fn forward(
        &self,
        isa: Isa,
        parameters: &[f32],
        rows: View,
        activations: &mut [f32],
        logits: &mut [f32],
    ) {
        self.activate(isa, parameters, rows, activations);
        self.output(isa, parameters, activations, &mut logits[..rows.rows]);
    }

    /// Runs the hidden layers.
    #[inline]
    pub(super) fn activate(
        &self,
        isa: Isa,
        parameters: &[f32],
        rows: View,
        activations: &mut [f32],
    ) {
        for index in 0..self.hidden.len() {
            let layer = self.layer(index);
            let (earlier, own) = activations.split_at_mut(layer.activations * rows.rows);
            let finish = Finish::BiasRelu(&parameters[layer.biases()..]);
            let out = Target::new(own, layer.stride);
            multiply(isa, layer.input(rows, earlier), layer.weights_in(parameters), finish, out);
        }
    }

    /// Writes the logits of the rows that left these `activations`.
    #[inline]
    pub(super) fn output(
        &self,
        isa: Isa,
        parameters: &[f32],
        activations: &[f32],
        logits: &mut [f32],
    ) {
        let last = self.last();
        let (weights, bias) = parameters[last.end()..].split_at(last.stride);
        let outputs = activations[last.activations * logits.len()..].chunks_exact(last.stride);
        vectorized!(isa, simd => for (logit, outputs) in logits.iter_mut().zip(outputs) {
            let mut sum = splat(simd, 0.0);
            for (outputs, weights) in outputs.chunks_exact(STEP).zip(weights.chunks_exact(STEP)) {
                sum = load(simd, outputs).mul_add(load(simd, weights), sum);
            }
            *logit = sum.reduce_sum() + bias[0];
        });
    }
}
