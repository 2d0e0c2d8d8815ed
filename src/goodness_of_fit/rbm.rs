//! The Gaussian-Bernoulli restricted Boltzmann machine.

use super::parameter::parameter;
use crate::Result;
use alloc::vec::Vec;

/// p(x) ∝ Σ exp(xᵀBh + bᵀx + cᵀh − ‖x‖²/2), summed over hidden units h of ±1.
/// Its score is b − x + B tanh(Bᵀx + c).
#[derive(Clone, Debug)]
pub struct Rbm {
    weights: Vec<f64>,
    visible_bias: Vec<f64>,
    hidden_bias: Vec<f64>,
}

impl Rbm {
    /// `weights` is B, row after row, with a row for each visible unit.
    pub fn new(weights: &[f64], visible_bias: &[f64], hidden_bias: &[f64]) -> Result<Self> {
        Ok(Self {
            visible_bias: parameter("visible_bias", visible_bias, visible_bias.len())?,
            hidden_bias: parameter("hidden_bias", hidden_bias, hidden_bias.len())?,
            weights: parameter(
                "weights",
                weights,
                visible_bias.len().saturating_mul(hidden_bias.len()),
            )?,
        })
    }

    pub(super) fn dimension(&self) -> usize {
        self.visible_bias.len()
    }

    pub(super) fn score(&self, point: &[f64], score: &mut [f64]) {
        score
            .iter_mut()
            .zip(self.visible_bias.iter().zip(point))
            .for_each(|(s, (b, x))| *s = b - x);
        for (unit, bias) in self.hidden_bias.iter().enumerate() {
            let weights = self.weights[unit..].iter().step_by(self.hidden_bias.len());
            let mean =
                libm::tanh(bias + weights.clone().zip(point).map(|(w, x)| w * x).sum::<f64>());
            score.iter_mut().zip(weights).for_each(|(s, w)| *s += w * mean);
        }
    }
}
