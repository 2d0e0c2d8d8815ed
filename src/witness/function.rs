//! A witness function of any form, on prepared rows.

use super::forms::{Additive, Expansion, Logit};
use super::height::Height;
use super::surface::Surface;
use crate::numeric::view::View;
use crate::runtime::isa::Isa;

#[derive(Clone, Copy)]
pub(crate) enum Function<'a> {
    Logit(Logit<'a>),
    Expansion(Expansion<'a>),
    Additive(Additive<'a>),
    Surface(Surface<'a>),
}

impl Function<'_> {
    /// Scratch numbers that each row needs.
    pub(super) fn scratch_per_row(&self) -> usize {
        match self {
            Self::Logit(logit) => logit.scratch_per_row(),
            Self::Expansion(expansion) => expansion.centres.stride,
            Self::Additive(_) => 0,
            Self::Surface(surface) => surface.scratch_len(),
        }
    }

    /// Gives `emit` the function at each row, in order.
    pub(super) fn apply(
        &self,
        isa: Isa,
        rows: View,
        scratch: &mut [f32],
        emit: &mut dyn FnMut(Height),
    ) {
        let unscored = &mut |witness| emit(Height { witness, score: f64::NAN });
        match self {
            Self::Logit(logit) => logit.apply(isa, rows, scratch, unscored),
            Self::Expansion(expansion) => expansion.apply(isa, rows, scratch, unscored),
            Self::Additive(additive) => additive.apply(rows, unscored),
            Self::Surface(surface) => {
                (0..rows.rows).for_each(|row| emit(surface.at(isa, rows.row(row), scratch)));
            }
        }
    }
}
