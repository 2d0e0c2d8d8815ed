//! A saved witness, evaluated where it lies.

use super::container::{Content, MALFORMED, Sections, lent, within};
use super::function::Function;
use super::height::Height;
use super::layout::{self, CONVOLUTIONAL};
use super::schema::SavedColumns;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;
use crate::table::feature::{Feature, encode};
use crate::table::sample::Sample;

/// A saved witness, used in place with no heap.
#[derive(Clone, Copy)]
pub struct WitnessView<'a> {
    columns: SavedColumns<'a>,
    features: &'a [Feature],
    function: Function<'a>,
}

impl<'a> WitnessView<'a> {
    /// Checks saved bytes, which must start at a multiple of 8.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Self::read(Sections::open(bytes, Content::Witness)?)
    }

    pub(super) fn read(mut sections: Sections<'a>) -> Result<Self> {
        let [form, columns]: [u32; 2] = sections.take_one().ok_or(MALFORMED)?;
        if form == CONVOLUTIONAL && !cfg!(feature = "conv") {
            let cause = "the witness is convolutional, and this build lacks the feature `conv`";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        Self::read_form(form, columns, sections).ok_or(MALFORMED)
    }

    fn read_form(form: u32, columns: u32, mut sections: Sections<'a>) -> Option<Self> {
        let schema = SavedColumns::open(sections.take()?, columns as usize)?;
        let features = sections.take_features(schema.len())?;
        let (sizes, constants, numbers) =
            (sections.take()?, sections.take_one()?, sections.take()?);
        let function = layout::read(form, features.len(), sizes, constants, numbers)?;
        (sections.is_finished() && within(numbers, f32::MAX)).then_some(Self {
            columns: schema,
            features,
            function,
        })
    }

    /// The columns that points must have.
    pub fn columns(&self) -> SavedColumns<'a> {
        self.columns
    }

    /// Whether this is a surface, whose heights have scores.
    pub fn is_surface(&self) -> bool {
        matches!(self.function, Function::Surface(_))
    }

    /// The numbers of scratch that evaluation needs. Given a multiple, it takes that many rows at
    /// once, which is faster.
    pub fn scratch_len(&self) -> usize {
        self.features.len() + self.function.scratch_per_row()
    }

    /// Gives `emit` the height at each row of `points`, in order. Points are in the data's own
    /// units, and may have missing cells.
    pub fn evaluate(
        &self,
        points: Sample,
        scratch: &mut [f32],
        mut emit: impl FnMut(Height),
    ) -> Result<()> {
        if points.columns() != self.columns.len() {
            let error =
                Error::new(ErrorKind::Shape, "there are {} columns, but the witness takes {}");
            return Err(error.with([points.columns(), self.columns.len()]).about("points"));
        }
        lent("scratch", scratch, self.scratch_len())?;
        let (isa, width) = (Isa::best(), self.features.len());
        let chunk = scratch.len() / self.scratch_len();
        let (scratch, prepared) = scratch.split_at_mut(chunk * self.function.scratch_per_row());
        for top in (0..points.rows()).step_by(chunk) {
            let rows = top..points.rows().min(top + chunk);
            encode(
                isa,
                self.features,
                ("points", points),
                rows.clone(),
                Target::new(prepared, width),
            )?;
            let mut finite = true;
            let prepared = View::new(prepared, rows.len(), width, width);
            self.function.apply(isa, prepared, scratch, &mut |height| {
                finite &=
                    height.witness.is_finite() && (height.score.is_finite() || !self.is_surface());
                if finite {
                    emit(height);
                }
            });
            if !finite {
                let cause = "the witness overflows at one of these";
                return Err(Error::new(ErrorKind::Numerical, cause).about("points"));
            }
        }
        Ok(())
    }
}
