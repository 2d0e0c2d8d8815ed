//! Which rows are in which sample, and leaving out those that have nothing to be compared with.

use super::layout::count_of;
use super::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;

/// With fewer rows, a sample has no spread.
const FEWEST_ROWS: usize = 2;

impl Units {
    /// Single rows, of samples with these `sizes`.
    pub(super) fn of_samples(sizes: &[usize]) -> Result<Self> {
        let mut units = Self::independent(sizes.iter().sum(), sizes[0])?;
        let ends = sizes.iter().scan(0, |end, size| Some(*end + size).inspect(|&at| *end = at));
        units.layout.later_starts = collected(ends.take(sizes.len() - 1).skip(1))?;
        Ok(units)
    }

    /// Keeps some single rows, and returns how many went. If a sample is left with too few, that is an
    /// error about `argument`, whose `template` takes their number.
    pub(super) fn keep(
        &mut self,
        (argument, template): (&'static str, &'static str),
        is_kept: impl Fn(u32) -> bool,
    ) -> Result<usize> {
        let (before, mut kept) = (self.rows.len(), 0);
        for (index, sample) in collected(self.samples())?.into_iter().enumerate() {
            let (start, first_row) = (kept, self.rows[sample.start]);
            for place in sample {
                self.rows[kept] = self.rows[place];
                kept += usize::from(is_kept(self.rows[place]));
            }
            if kept - start < FEWEST_ROWS {
                let error = Error::new(ErrorKind::TooFewRows, template).with([kept - start]);
                return Err(error.about(argument).in_row(first_row as usize));
            }
            self.end_sample(index, kept);
        }
        self.rows.truncate(kept);
        Ok(before - kept)
    }

    /// For each of the rows' `strata`, whether it has anything to compare: rows of two samples or, if
    /// there is only one, two rows.
    pub(super) fn mixed_strata(&self, strata: &[u32]) -> Result<Vec<bool>> {
        let mut mixed = filled(count_of(strata), false)?;
        let mut last_sample = filled(mixed.len(), None)?;
        let is_alone = self.sample_count() == 1;
        for (index, sample) in (0u32..).zip(self.samples()) {
            for &row in self.rows_of(sample) {
                let stratum = strata[row as usize] as usize;
                let earlier = last_sample[stratum].replace(index);
                mixed[stratum] |= earlier.is_some_and(|earlier| is_alone || earlier != index);
            }
        }
        Ok(mixed)
    }

    /// Keeps the single rows of mixed strata, and returns how many went and how many strata are left.
    pub(super) fn keep_mixed(
        &mut self,
        refusal: (&'static str, &'static str),
        strata: &[u32],
    ) -> Result<[usize; 2]> {
        let mixed = self.mixed_strata(strata)?;
        let gone = self.keep(refusal, |row| mixed[strata[row as usize] as usize])?;
        Ok([gone, mixed.into_iter().filter(|&mixed| mixed).count()])
    }
}

/// Refuses a list that should have an entry for each of the `rows`.
pub(crate) fn check_length(argument: &'static str, entries: usize, rows: usize) -> Result<()> {
    let error = Error::new(ErrorKind::Shape, "there are {} entries for {} rows");
    if entries == rows { Ok(()) } else { Err(error.with([entries, rows]).about(argument)) }
}
