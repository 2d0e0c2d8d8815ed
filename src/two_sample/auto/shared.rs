//! What the statistics of `auto` share: the resamples, and the views of a row.

use crate::Result;
use crate::design::units::Units;
use crate::kernel::principal::{Components, FULL_COLUMNS};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::{labels::Scheme, scores::Draws};
use crate::runtime::{isa::Isa, random::Purpose, workers::Run};
use crate::table::ranks::Ranks;
use alloc::vec::Vec;

/// Pooled rows from which components, landmarks and clusters are found, so that finding them costs
/// the same for any number of rows.
const PILOT_ROWS: usize = 1024;

pub(super) struct Shared<'a> {
    pub rows: View<'a>,
    pub ranks: Ranks,
    /// Some rows, in random order.
    pub pilot: Vec<u32>,
    pub components: Option<Components>,
    pub draws: Draws<'a>,
}

/// A way to see a row as a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lens {
    Scaled,
    Ranks,
    /// Principal components, each with variance 1.
    Components,
}

/// Sees chunks of rows through a lens.
pub(super) struct Viewer<'a> {
    shared: &'a Shared<'a>,
    lens: Lens,
    plain: Matrix,
    rotated: Matrix,
}

impl Viewer<'_> {
    pub fn look(&mut self, isa: Isa, rows: &[u32]) -> View<'_> {
        let components = self.shared.components.as_ref().filter(|_| self.lens == Lens::Components);
        match components.map_or(self.lens, |_| self.shared.source_of_components()) {
            Lens::Ranks => self.shared.ranks.shares(rows, &mut self.plain),
            _ => _ = self.plain.gather(self.shared.rows, rows),
        }
        match components {
            Some(components) => {
                components.project(isa, self.plain.top(rows.len()), &mut self.rotated)
            }
            None => self.plain.top(rows.len()),
        }
    }
}

impl<'a> Shared<'a> {
    pub fn new(run: &Run, rows: View<'a>, units: &'a Units, resamples: usize) -> Result<Self> {
        let draws = Draws::new(run, units, Scheme::Permutation, resamples)?;
        let mut stream = run.stream(Purpose::Landmarks, 0);
        let mut pilot = stream.subset(rows.rows, PILOT_ROWS)?;
        stream.shuffle(&mut pilot);
        let mut shared =
            Self { rows, ranks: Ranks::new(run, rows)?, pilot, components: None, draws };
        if Components::exist(shared.pilot.len(), rows.cols) {
            let points = shared.pilot_points(run.isa, shared.source_of_components())?;
            shared.components = Some(Components::new(run, points)?);
        }
        Ok(shared)
    }

    /// Wide data, such as pixels, has many nearly constant columns, which scaling would inflate.
    fn source_of_components(&self) -> Lens {
        if self.rows.cols > FULL_COLUMNS { Lens::Ranks } else { Lens::Scaled }
    }

    pub fn viewer(&self, lens: Lens, rows: usize) -> Result<Viewer<'_>> {
        let rotated = self
            .components
            .as_ref()
            .filter(|_| lens == Lens::Components)
            .map_or(0, Components::count);
        Ok(Viewer {
            shared: self,
            lens,
            plain: Matrix::zeros(rows, self.rows.cols)?,
            rotated: Matrix::zeros(rows, rotated)?,
        })
    }

    /// The pilot rows through a lens.
    pub fn pilot_points(&self, isa: Isa, lens: Lens) -> Result<Matrix> {
        let mut viewer = self.viewer(lens, self.pilot.len())?;
        viewer.look(isa, &self.pilot);
        Ok(if lens == Lens::Components { viewer.rotated } else { viewer.plain })
    }
}
