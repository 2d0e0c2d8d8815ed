//! Which of several groups stand out from the rest, and their evidence together.

use super::evidence::{Ruler, check_finite};
use super::max_t::MaxT;
use super::sheet::Sheet;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::Isa;
use alloc::vec::Vec;

/// Each group's evidence, summed over some statistics.
pub(crate) struct Standing<'a> {
    sheet: &'a Sheet,
    /// In the columns of the sheet.
    evidence: Vec<f32>,
}

impl<'a> Standing<'a> {
    pub fn new(sheet: &'a Sheet) -> Result<Self> {
        Ok(Self { sheet, evidence: filled(sheet.columns(), 0.0)? })
    }

    /// Takes in a statistic that has this `share` of the weight, and leaves its evidence in its place.
    pub fn add(&mut self, isa: Isa, share: f32, values: &mut [f32]) -> Result<()> {
        for group in 0..self.sheet.contrasts() {
            let own = &mut values[self.sheet.run(group)];
            check_finite(own)?;
            Ruler::fit(&own[..self.sheet.labelings]).write(isa, own);
            let sums = self.evidence[self.sheet.run(group)].iter_mut();
            sums.zip(own).for_each(|(sum, evidence)| *sum += share * *evidence);
        }
        Ok(())
    }

    /// Each group's adjusted p-value. None is below that of the whole test.
    pub fn p_values(self, whole_p: f64) -> Result<Vec<f64>> {
        let Self { sheet, evidence } = self;
        let columns = sheet.telling_columns(|column| libm::logf(evidence[column]))?;
        let own = collected(columns.into_iter().map(|column| evidence[column]))?;
        let max_t = MaxT::new(sheet.greatest(evidence), whole_p);
        collected(own.into_iter().map(|evidence| max_t.p_value(evidence)))
    }
}
