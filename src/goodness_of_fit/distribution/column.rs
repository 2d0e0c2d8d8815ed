//! From one column and its model to all that the test keeps of them.

use super::bins::Bins;
use super::cells::Cells;
use super::counts::Counts;
use super::lumps::Lumps;
use super::{rounding, support};
use crate::goodness_of_fit::model::Model;
use crate::report::observation::Fact;
use crate::runtime::buffer::collected;
use crate::runtime::{random::Purpose, workers::Run};
use crate::table::lattice::pairs;
use crate::{Result, Sample};
use alloc::vec::Vec;

pub(super) struct Column {
    pub counts: Counts,
    pub bin_of_row: Vec<u8>,
    /// The rows whose values the model cannot give.
    pub impossible: Vec<u32>,
    pub lumps: Option<Lumps>,
    /// The chance that two rows tie under the model, if it is discrete. Otherwise 0.
    pub tie_chance: f64,
    /// The step that its values were taken to be rounded to.
    step: Option<f64>,
    /// Whether a misfit could come from a discrete model that was given as a continuous one.
    may_be_discrete: bool,
}

/// What the columns share.
pub(super) struct Source<'a> {
    pub run: &'a Run<'a>,
    pub sample: Sample<'a>,
    pub model: Model<'a>,
    pub bins: &'a Bins,
    /// The chance that a true model may have a value of one column called impossible.
    pub risk: f64,
}

impl Column {
    pub fn new(source: &Source, index: usize, spread: f64) -> Result<Self> {
        let Source { run, sample, model, bins, risk } = *source;
        let mut cells = Cells::read(run, sample, model, index)?;
        let rounding = rounding::widen_values(run, sample, model, &mut cells)?;
        let places = support::impossible(&cells, spread, risk)?;
        let impossible = collected(places.iter().map(|&place| cells.list[place as usize].row))?;

        let rows = sample.rows() as f64;
        let massless = cells.groups().filter(|group| group[0].mass() == 0.0);
        let tied_pairs: f64 = massless.clone().map(|group| pairs(group.len())).sum();
        // If these were a discrete model's values, each would be too high by half its probability.
        let has_ties = rounding::shift_matters(tied_pairs / (rows * rows), rows);
        let mean_mass = cells.list.iter().map(|cell| cell.mass()).sum::<f64>() / rows;
        let tie_chance = if massless.count() == 0 { mean_mass } else { 0.0 };
        let may_be_discrete = rounding.may_be_discrete || has_ties && !cells.has_atoms;
        let lumps = Lumps::of(&cells)?;

        rounding::widen_probabilities(&mut cells);
        let values = cells.list.iter().map(|cell| cell.value);
        let mut stream = run.stream(Purpose::Rounding, index).keyed(values);
        let (counts, bin_of_row) = Counts::of(bins, &mut cells.list, &mut stream)?;
        let step = rounding.step;
        Ok(Self { counts, bin_of_row, impossible, lumps, tie_chance, step, may_be_discrete })
    }

    /// What to say of the column at `index`, once it is known whether it `misfits`.
    pub fn facts(&self, source: &Source, index: usize, misfits: bool) -> [Option<Fact>; 3] {
        let lacks_below = matches!(source.model, Model::Cdf { below: None, .. });
        let out_of_range = self.impossible.iter().min().map(|&row| Fact::OutOfRange {
            column: index,
            rows: self.impossible.len(),
            row: row as usize,
            value: source.sample.get(row as usize, index),
        });
        [
            out_of_range,
            (misfits && self.may_be_discrete).then_some(Fact::Tied { column: index, lacks_below }),
            self.step.map(|step| Fact::Rounded { column: index, step }),
        ]
    }
}
