//! Predicting a series from its own recent past.

use super::channels::{blend, larger};
use bytemuck::{Pod, Zeroable};

/// Four lags follow two oscillations at once. Moving averages stand in for the longer past, which
/// a slow sensor with noisy readings needs.
const LAGS: usize = 4;
const SPANS: [f32; 3] = [4.0, 16.0, 64.0];
pub(super) const INPUTS: usize = LAGS + SPANS.len();

/// A weight for each input, and then a constant.
pub(super) type Weights = [f32; INPUTS + 1];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Past {
    /// The latest values, the newest first, and then the moving averages.
    pub inputs: [f32; INPUTS],
    /// The values taken since the last restart.
    rows: f32,
}

impl Past {
    pub fn restart(&mut self) {
        self.rows = 0.0;
    }

    pub fn is_ready(&self) -> bool {
        self.rows >= LAGS as f32
    }

    /// This and `push` are written out, since a build for size would not unroll their loops.
    pub fn predict(&self, weights: &Weights) -> f32 {
        let term = |index: usize| weights[index] * self.inputs[index];
        let of_lags = term(0) + term(1) + term(2) + term(3);
        let of_averages = term(4) + term(5) + term(6);
        of_lags + of_averages + weights[INPUTS]
    }

    pub fn push(&mut self, value: f32) {
        let [newest, second, third, oldest, quick, medium, slow] = &mut self.inputs;
        (*newest, *second, *third, *oldest) = (value, *newest, *second, *third);
        self.rows += 1.0;
        // A plain mean until the span is full, so that the start leaves no trace.
        let mut weights = const { [1.0 / SPANS[0], 1.0 / SPANS[1], 1.0 / SPANS[2]] };
        if self.rows < SPANS[2] {
            weights.iter_mut().for_each(|weight| *weight = larger(*weight, 1.0 / self.rows));
        }
        blend(quick, value, weights[0]);
        blend(medium, value, weights[1]);
        blend(slow, value, weights[2]);
    }
}
