//! The witnesses that are plain functions of a prepared row. Each gives `emit` its value at each
//! row, in order.

use crate::kernel::Kernel;
#[cfg(feature = "conv")]
use crate::net::conv::Conv;
use crate::net::dense::Dense;
use crate::numeric::lanes::dot;
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;

/// The layers of a network.
#[derive(Clone, Copy)]
pub(crate) enum Layers<'a> {
    Dense(Dense<'a>),
    /// The fixed layers for images of this height, width and channels, which [`Conv::new`] accepts.
    #[cfg(feature = "conv")]
    Convolutional([u32; 3]),
}

/// A network's logit.
#[derive(Clone, Copy)]
pub(crate) struct Logit<'a> {
    pub layers: Layers<'a>,
    pub parameters: &'a [f32],
}

impl Logit<'_> {
    /// The activations, and then the logit.
    pub(super) fn scratch_per_row(&self) -> usize {
        1 + match self.layers {
            Layers::Dense(dense) => dense.activation_count(),
            #[cfg(feature = "conv")]
            Layers::Convolutional(shape) => Conv::new(shape).map_or(0, |c| c.activation_count()),
        }
    }

    // Inlined among the other forms, it takes 3% more instructions on a Cortex-M4.
    #[inline(never)]
    pub(super) fn apply(
        &self,
        isa: Isa,
        rows: View,
        scratch: &mut [f32],
        emit: &mut dyn FnMut(f64),
    ) {
        let (activations, logits) = scratch.split_at_mut((self.scratch_per_row() - 1) * rows.rows);
        match self.layers {
            Layers::Dense(dense) => dense.forward(isa, self.parameters, rows, activations, logits),
            #[cfg(feature = "conv")]
            Layers::Convolutional(shape) => {
                let Some(conv) = Conv::new(shape) else { return };
                conv.forward(isa, self.parameters, rows, activations, logits);
            }
        }
        logits[..rows.rows].iter().for_each(|&logit| emit(logit.into()));
    }
}

/// offset + factor × Σⱼ weightⱼ k(·, centreⱼ).
#[derive(Clone, Copy)]
pub(crate) struct Expansion<'a> {
    pub kernel: Kernel,
    /// A centre in each column. This and the weights are padded with zeros to whole vectors.
    pub centres: View<'a>,
    pub weights: &'a [f32],
    pub factor: f64,
    pub offset: f64,
}

impl Expansion<'_> {
    pub(super) fn apply(
        &self,
        isa: Isa,
        rows: View,
        scratch: &mut [f32],
        emit: &mut dyn FnMut(f64),
    ) {
        let stride = self.centres.stride;
        self.kernel.evaluate(isa, rows, self.centres, Target::new(scratch, stride));
        for kernel_values in scratch.chunks_exact(stride).take(rows.rows) {
            emit(self.offset + self.factor * dot(isa, kernel_values, self.weights));
        }
    }
}

/// constant + Σⱼ (linearⱼ zⱼ + quadraticⱼ zⱼ²), over the features z.
#[derive(Clone, Copy)]
pub(crate) struct Additive<'a> {
    pub linear: &'a [f32],
    pub quadratic: &'a [f32],
    pub constant: f32,
}

impl Additive<'_> {
    pub(super) fn apply(&self, rows: View, emit: &mut dyn FnMut(f64)) {
        for row in 0..rows.rows {
            let features = rows.row(row).iter().zip(self.linear).zip(self.quadratic);
            let sum: f32 = features.map(|((z, a), b)| z * (a + b * z)).sum();
            emit((sum + self.constant).into());
        }
    }
}
