//! The softmax loss and the dense network's gradient. Each layer's error overwrites its
//! activations, so the backward pass needs no memory of its own.

use super::dense::Dense;
use crate::numeric::lanes::compact::{STEP, Vector, exp, load, splat, store};
use crate::numeric::matrix::transpose_blocks;
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::prelude::*;

/// Derivatives under e to this teach nothing, and their squares would be subnormal.
const LEAST_EXPONENT: f32 = -25.0;

/// The examples of one step.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub rows: View<'a>,
    pub indexes: &'a [u32],
    /// Each example's share of the loss, negative in the second sample. Zeros follow.
    pub weights: &'a [f32],
}

/// Replaces each logit with the loss's derivative there, and returns the loss Σ |w| ln(1 + e^(−t)),
/// where t is the logit times the sign of its weight w. Both slices are whole vectors.
pub(super) fn softmax_loss(isa: Isa, logits: &mut [f32], weights: &[f32]) -> f32 {
    vectorized!(isa, simd => {
        let (one, mut loss) = (splat(simd, 1.0), splat(simd, 0.0));
        for (logits, weights) in logits.chunks_exact_mut(STEP).zip(weights.chunks_exact(STEP)) {
            let weight = load(simd, weights);
            let margin = load(simd, logits) * one.copysign(weight);
            let lesser_odds = exp((-margin.abs()).max(LEAST_EXPONENT));
            let wrong = margin.simd_gt(0.0).select(lesser_odds, one);
            store(-weight * wrong / (lesser_odds + 1.0), logits);
            loss += weight.abs() * softplus(margin, lesser_odds);
        }
        loss.reduce_sum()
    })
}

/// ln(1 + e^(−t)) = ln(1 + u) + max(−t, 0), where u = e^(−|t|) is given. The first term is
/// 2 artanh(u / (2 + u)), whose series converges fast for u ≤ 1.
#[inline(always)]
fn softplus<S: Simd>(t: Vector<S>, u: Vector<S>) -> Vector<S> {
    /// Keeps the series' products from turning subnormal.
    const LEAST_SQUARE: f32 = 1e-10;
    let ratio = u / (u + 2.0);
    let square = (ratio * ratio).max(LEAST_SQUARE);
    let mut series = splat(t.simd, 2.0 / 11.0);
    for coefficient in [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0] {
        series = series.mul_add(square, coefficient);
    }
    series.mul_add(ratio, (t.abs() - t) * 0.5)
}

impl Dense<'_> {
    /// Writes the gradient, from the `activations` of a forward pass and the loss's `derivatives`.
    /// Dropout multiplied the last layer's surviving outputs by `gain`. `spare` has room for any
    /// later layer's weights, padded both ways.
    pub(super) fn backward(
        &self,
        isa: Isa,
        (parameters, gradient): (&[f32], &mut [f32]),
        (rows, derivatives): (View, &[f32]),
        (activations, gain): (&mut [f32], f32),
        spare: &mut [f32],
    ) {
        let (last, count) = (self.last(), rows.rows);
        let outputs = &mut activations[last.activations * count..][..count * last.stride];
        gradient[last.end() + last.stride] = derivatives[..count].iter().sum();
        vectorized!(isa, simd => for at in (0..last.stride).step_by(STEP) {
            let (zero, weights) = (splat(simd, 0.0), load(simd, &parameters[last.end() + at..]) * gain);
            let (mut output_gradient, mut bias_gradient) = (zero, zero);
            for (outputs, &derivative) in outputs.chunks_exact_mut(last.stride).zip(derivatives) {
                let output = load(simd, &outputs[at..]);
                let error = output.simd_gt(zero).select(weights * derivative, zero);
                output_gradient += output * derivative;
                bias_gradient += error;
                store(error, &mut outputs[at..]);
            }
            store(output_gradient, &mut gradient[last.end() + at..]);
            store(bias_gradient, &mut gradient[last.biases() + at..]);
        });

        for index in (0..self.hidden.len()).rev() {
            let layer = self.layer(index);
            let (earlier, own) = activations.split_at_mut(layer.activations * count);
            let errors = View::new(own, count, layer.width, layer.stride);
            let out = Target::new(&mut gradient[layer.weights..], layer.stride);
            multiply_transposed(isa, layer.input(rows, earlier), errors, Finish::Store, out);
            let Some(below) = index.checked_sub(1).map(|index| self.layer(index)) else { break };

            // Rows past the weights' end are other parameters. They fill only padding columns,
            // which the ReLU's gate zeroes.
            let weights =
                View::new(&parameters[layer.weights..], below.stride, layer.stride, layer.stride);
            transpose_blocks(isa, weights, Target::new(spare, below.stride));
            let transposed = View::new(spare, layer.width, below.width, below.stride);
            let errors_below = &mut earlier[below.activations * count..];
            multiply(
                isa,
                errors,
                transposed,
                Finish::WherePositive,
                Target::new(errors_below, below.stride),
            );
            vectorized!(isa, simd => for at in (0..below.stride).step_by(STEP) {
                let mut sum = splat(simd, 0.0);
                for errors in errors_below.chunks_exact(below.stride) {
                    sum += load(simd, &errors[at..]);
                }
                store(sum, &mut gradient[below.biases() + at..]);
            });
        }
    }
}
