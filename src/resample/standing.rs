//! Which of several groups stand out from the rest, and their evidence together.

use super::evidence::{Ruler, check_finite};
use super::max_t::MaxT;
use super::sheet::Sheet;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::Isa;
use alloc::vec::Vec;

/// Past this, a group's evidence has reached the end of its scale in some statistic.
const FULL_EVIDENCE: f32 = 1e25;

/// Each group's evidence, summed over some statistics.
pub(crate) struct Standing<'a> {
    sheet: &'a Sheet,
    /// In the columns of the sheet.
    evidence: Vec<f32>,
    /// For each group, the same sum of its observed statistics, which has no end.
    statistics: Vec<f32>,
}

impl<'a> Standing<'a> {
    pub fn new(sheet: &'a Sheet) -> Result<Self> {
        let (evidence, statistics) =
            (filled(sheet.columns(), 0.0)?, filled(sheet.contrasts(), 0.0)?);
        Ok(Self { sheet, evidence, statistics })
    }

    /// Takes in a statistic that has this `share` of the weight, and leaves its evidence in its place.
    pub fn add(&mut self, isa: Isa, share: f32, values: &mut [f32]) -> Result<()> {
        for (group, sum) in self.statistics.iter_mut().enumerate() {
            let own = &mut values[self.sheet.run(group)];
            check_finite(own)?;
            *sum += share * own[0];
            Ruler::fit(&own[..self.sheet.labelings]).write(isa, own);
            let sums = self.evidence[self.sheet.run(group)].iter_mut();
            sums.zip(own).for_each(|(sum, evidence)| *sum += share * *evidence);
        }
        Ok(())
    }

    /// Each group's adjusted p-value. None is below that of the whole test.
    pub fn p_values(self, whole_p: f64) -> Result<Vec<f64>> {
        let Self { sheet, evidence, statistics } = self;
        let rank =
            |group: usize| (evidence[sheet.run(group).start].min(FULL_EVIDENCE), statistics[group]);
        let top = (0..statistics.len())
            .reduce(|top, group| if rank(group) > rank(top) { group } else { top });
        let own = collected(sheet.beyond(top.unwrap_or(0), &evidence))?;
        let max_t = MaxT::new(sheet.greatest(evidence), whole_p);
        collected(own.into_iter().map(|evidence| max_t.p_value(evidence)))
    }
}
