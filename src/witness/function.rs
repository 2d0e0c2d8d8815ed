//! Witness functions on prepared rows. Each is a form, a few sizes and constants, and one array.

use super::surface;
use crate::kernel::Kernel;
use crate::limits;
#[cfg(feature = "conv")]
use crate::net::conv::Conv;
use crate::net::dense::Dense;
use crate::numeric::lanes::{dot, padded};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;

/// The numbers are part of the saved format. Centres are stored one in each column of a matrix
/// whose rows are padded to whole vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A network's logit. Sizes: the hidden widths.
    Network = 1,
    /// Σ weight × kernel. Sizes: the centres. Numbers: the centres, then a row of weights.
    /// Constants: σ (0 for the distance kernel), and a factor and an offset for the result.
    Expansion = 2,
    /// Σ (a z + b z²) + c over the features. Numbers: every a, every b, then c.
    Additive = 3,
    /// Mean kernel to X less that to Y. Sizes: all rows, rows of X. Constants: σ.
    MeanSurface = 4,
    /// The Stein witness. Sizes: rows. Numbers: the rows, then their scores. Constants: σ.
    SteinSurface = 5,
    /// The covariance of two kernels. Sizes: rows, features of X. Constants: both σ.
    PairSurface = 6,
    /// A convolutional network's logit. Sizes: the height, width and channels.
    #[cfg(feature = "conv")]
    Convolutional = 7,
}

#[derive(Clone, Copy)]
pub(crate) struct Function<'a> {
    pub form: Form,
    pub inputs: usize,
    pub sizes: &'a [u32],
    pub constants: [f64; 3],
    pub numbers: &'a [f32],
}

/// A surface at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Height {
    /// The witness.
    pub witness: f64,
    /// The witness squared, over its variance. NaN for witnesses that are not surfaces.
    pub score: f64,
}

impl Form {
    pub fn from_number(number: u32) -> Option<Self> {
        use Form::*;
        let all = [
            Network,
            Expansion,
            Additive,
            MeanSurface,
            SteinSurface,
            PairSurface,
            #[cfg(feature = "conv")]
            Convolutional,
        ];
        all.into_iter().find(|&form| form as u32 == number)
    }

    pub fn is_surface(self) -> bool {
        matches!(self, Self::MeanSurface | Self::SteinSurface | Self::PairSurface)
    }
}

impl<'a> Function<'a> {
    #[cfg(feature = "alloc")]
    pub fn network(dense: Dense<'a>, numbers: &'a [f32]) -> Self {
        Self {
            form: Form::Network,
            inputs: dense.inputs,
            sizes: dense.hidden,
            constants: [0.0; 3],
            numbers,
        }
    }

    /// The network that `trainer` has fitted so far, of either kind.
    #[cfg(feature = "alloc")]
    pub fn trained(trainer: &'a crate::net::train::Trainer) -> Self {
        let dense = Self::network(trainer.dense, trainer.fitted());
        #[cfg(feature = "conv")]
        if let Some(sizes) = trainer.image_shape() {
            let inputs = sizes.iter().product::<u32>() as usize;
            return Self { form: Form::Convolutional, inputs, sizes, ..dense };
        }
        dense
    }

    #[cfg(feature = "conv")]
    fn conv(&self) -> Option<Conv> {
        Conv::new(self.sizes.try_into().ok()?)
    }

    fn dense(&self) -> Dense<'a> {
        Dense { inputs: self.inputs, hidden: self.sizes }
    }

    /// `rows` rows of the matrix of centres, from row `top`.
    pub(super) fn centres(&self, top: usize, rows: usize) -> View<'a> {
        let count = self.sizes[0] as usize;
        View::new(self.numbers, top + rows, count, padded(count)).row_range(top, rows)
    }

    /// Whether the sizes agree with the numbers, so that evaluation stays in bounds.
    pub fn is_consistent(&self) -> bool {
        let (inputs, length) = (self.inputs as u64, self.numbers.len() as u64);
        let holds = |count: u32, rows: u64| {
            count > 0 && u64::from(count).next_multiple_of(16).checked_mul(rows) == Some(length)
        };
        let fits = match (self.form, self.sizes) {
            (Form::Network, widths @ [first, ..]) => {
                widths.len() <= limits::HIDDEN_LAYERS
                    && widths.iter().all(|&width| (1..=limits::LAYER_WIDTH as u32).contains(&width))
                    && inputs * u64::from(*first).next_multiple_of(16) <= length
                    && self.dense().parameter_count() == self.numbers.len()
            }
            #[cfg(feature = "conv")]
            (Form::Convolutional, sizes) => self.conv().is_some_and(|conv| {
                u64::from(sizes.iter().product::<u32>()) == inputs
                    && conv.parameter_count() == self.numbers.len()
            }),
            (Form::Expansion, &[count]) => holds(count, inputs + 1),
            (Form::Additive, []) => length == 2 * inputs + 1,
            (Form::MeanSurface, &[count, first]) => {
                holds(count, inputs) && (1..count).contains(&first)
            }
            (Form::SteinSurface, &[count]) => holds(count, 2 * inputs),
            (Form::PairSurface, &[count, first]) => {
                holds(count, inputs) && (1..inputs).contains(&first.into())
            }
            _ => false,
        };
        fits && inputs > 0 && self.constants.iter().all(|constant| constant.is_finite())
    }

    /// Scratch numbers that each row needs.
    pub fn scratch_per_row(&self) -> usize {
        match self.form {
            Form::Network => self.dense().activation_count() + 1,
            #[cfg(feature = "conv")]
            Form::Convolutional => self.conv().map_or(0, |conv| conv.activation_count() + 1),
            Form::Additive => 0,
            Form::Expansion | Form::MeanSurface => padded(self.sizes[0] as usize),
            Form::SteinSurface | Form::PairSurface => 2 * padded(self.sizes[0] as usize),
        }
    }

    /// Gives `emit` the function at each row, in order.
    pub fn apply(&self, isa: Isa, rows: View, scratch: &mut [f32], emit: &mut dyn FnMut(Height)) {
        let mut plain = |witness: f64| emit(Height { witness, score: f64::NAN });
        match self.form {
            Form::Network => self.apply_network(isa, rows, scratch, emit),
            #[cfg(feature = "conv")]
            Form::Convolutional => self.apply_network(isa, rows, scratch, emit),
            Form::Expansion => {
                let [bandwidth, factor, offset] = self.constants;
                let kernel =
                    if bandwidth > 0.0 { Kernel::Gaussian(bandwidth) } else { Kernel::Distance };
                let (centres, weights) =
                    (self.centres(0, self.inputs), self.centres(self.inputs, 1).data);
                kernel.evaluate(isa, rows, centres, Target::new(scratch, centres.stride));
                for values in scratch.chunks_exact(centres.stride).take(rows.rows) {
                    plain(offset + factor * dot(isa, values, weights));
                }
            }
            Form::Additive => {
                let (linear, rest) = self.numbers.split_at(self.inputs);
                for row in (0..rows.rows).map(|row| rows.row(row)) {
                    let terms = row.iter().zip(linear).zip(rest).map(|((z, a), b)| z * (a + b * z));
                    plain((terms.sum::<f32>() + rest[self.inputs]).into());
                }
            }
            Form::MeanSurface | Form::SteinSurface | Form::PairSurface => {
                (0..rows.rows).for_each(|row| emit(surface::at(self, isa, rows.row(row), scratch)));
            }
        }
    }

    /// [`Self::apply`] for a network of either kind. Firmware that trains one links no other form.
    pub fn apply_network(
        &self,
        isa: Isa,
        rows: View,
        scratch: &mut [f32],
        emit: &mut dyn FnMut(Height),
    ) {
        let (activations, logits) = scratch.split_at_mut((self.scratch_per_row() - 1) * rows.rows);
        match self.form {
            #[cfg(feature = "conv")]
            Form::Convolutional => {
                let Some(conv) = self.conv() else { return };
                conv.forward(isa, self.numbers, rows, activations, logits);
            }
            _ => self.dense().forward(isa, self.numbers, rows, activations, logits),
        }
        for &logit in &logits[..rows.rows] {
            emit(Height { witness: logit.into(), score: f64::NAN });
        }
    }

    /// The witness at every row of a prepared matrix.
    #[cfg(feature = "alloc")]
    pub fn at_rows(
        &self,
        run: &crate::runtime::workers::Run,
        rows: View,
    ) -> crate::error::Result<alloc::vec::Vec<f64>> {
        self.at_rows_by(run, rows, Self::apply)
    }

    /// The same, by [`Self::apply`] or [`Self::apply_network`].
    #[cfg(feature = "alloc")]
    pub fn at_rows_by(
        &self,
        run: &crate::runtime::workers::Run,
        rows: View,
        apply: impl Fn(&Self, Isa, View, &mut [f32], &mut dyn FnMut(Height)) + Sync,
    ) -> crate::error::Result<alloc::vec::Vec<f64>> {
        use crate::numeric::matrix::Matrix;
        use crate::resample::linear::CHUNK_ROWS;
        use crate::runtime::buffer::reserved;
        use crate::runtime::workers::{Run, Stage, Tasks};
        let chunk = CHUNK_ROWS.min(rows.rows).min((1 << 16) / self.scratch_per_row().max(1)).max(1);
        let (share, mut values) = ((16 * chunk).min(rows.rows).max(1), reserved(rows.rows)?);
        let cost = share.saturating_mul(self.numbers.len() + 200);
        let tasks = Tasks { stage: Stage::Resampling, count: rows.rows.div_ceil(share), cost };
        let scratch = || Ok((Matrix::packed(chunk, self.scratch_per_row())?, reserved(share)?));
        let work = |run: &Run,
                    (scratch, found): &mut (Matrix, alloc::vec::Vec<f64>),
                    task: usize| {
            for top in (task * share..rows.rows.min((task + 1) * share)).step_by(chunk) {
                let chunk = rows.row_range(top, chunk.min(rows.rows - top));
                apply(self, run.isa, chunk, scratch.data_mut(), &mut |at| found.push(at.witness));
            }
            Ok(())
        };
        run.fold(tasks, scratch, work, |(_, found), _| {
            values.append(found);
            core::ops::ControlFlow::Continue(())
        })?;
        Ok(values)
    }
}
