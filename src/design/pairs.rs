//! Rows of different samples that belong together: one subject before and after, or a matched set.

use super::layout::{count_of, numbered};
use super::membership::check_length;
use super::prepared::Prepared;
use super::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;

/// Each row's pair, where row i of every sample goes with row i of the others.
pub(super) fn by_position(sizes: &[usize]) -> Result<Vec<u32>> {
    if let Some(&other) = sizes.iter().find(|&&size| size != sizes[0]) {
        let template = "one sample has {} rows and another has {}, but their rows must pair up";
        return Err(Error::new(ErrorKind::Shape, template).with([sizes[0], other]).about("paired"));
    }
    collected(sizes.iter().flat_map(|&size| 0..size as u32))
}

/// The same from the caller's labels, in the order in which the pairs first occur.
pub(super) fn by_label(argument: &'static str, labels: &[u64], units: &Units) -> Result<Vec<u32>> {
    check_length(argument, labels.len(), units.rows.len())?;
    numbered(labels.iter())
}

/// Refuses a pair whose rows lie in two clusters. Otherwise a cluster holds whole pairs, and swaps
/// them together.
pub(super) fn check_nested(pairs: &[u32], clusters: &[u32]) -> Result<()> {
    let mut cluster_of_pair = filled(count_of(pairs), None)?;
    let strays = |(&pair, &cluster): (&u32, &u32)| {
        *cluster_of_pair[pair as usize].get_or_insert(cluster) != cluster
    };
    let cause = "this row's partner is in another cluster, so neither can be resampled whole";
    let error = Error::new(ErrorKind::Value, cause).about("clusters");
    pairs.iter().zip(clusters).position(strays).map_or(Ok(()), |row| Err(error.in_row(row)))
}

impl Units {
    /// Puts each sample's single rows in the order of their `pairs`, as one unit for each.
    pub(super) fn arrange_by(&mut self, pairs: &[u32]) -> Result<()> {
        let pair = |row: u32| pairs[row as usize];
        let mut repeats = false;
        for sample in collected(self.samples())? {
            let rows = &mut self.rows[sample];
            rows.sort_unstable_by_key(|&row| pair(row));
            repeats |= rows.windows(2).any(|next| pair(next[0]) == pair(next[1]));
        }
        if repeats { self.group_by(|row| pair(row).into()) } else { Ok(()) }
    }

    /// Has the samples share their time, which is the place of each row's pair.
    pub(super) fn share_places(&mut self, pairs: &[u32], places: &[u32]) -> Result<()> {
        let by_row = collected(pairs.iter().map(|&pair| places[pair as usize]))?;
        self.arrange_by(&by_row)?;
        self.take_times(&by_row)
    }

    /// Gives each unit the time of its first row.
    pub(super) fn take_times(&mut self, by_row: &[u32]) -> Result<()> {
        let first_rows = (0..self.count()).map(|unit| self.rows[self.start(unit)]);
        self.times = collected(first_rows.map(|row| by_row[row as usize]))?;
        Ok(())
    }
}

/// A row for each pair: its rows' mean in the first sample that it has, less that in the others.
/// What a pair shares cancels in a swap, so only these need be independent.
pub(super) fn differences(prepared: Prepared, units: &Units, pairs: &[u32]) -> Result<Matrix> {
    let mut differences = Matrix::packed(count_of(pairs), prepared.rows.cols)?;
    let mut first_samples = filled(differences.rows, None)?;
    let mut counts = filled(differences.rows, [0.0f32; 2])?;
    let members = || {
        let samples = (0u32..).zip(units.samples());
        samples
            .flat_map(|(index, sample)| units.rows_of(sample).iter().map(move |&row| (index, row)))
    };
    for (sample, row) in members() {
        let pair = pairs[row as usize] as usize;
        counts[pair][usize::from(*first_samples[pair].get_or_insert(sample) != sample)] += 1.0;
    }
    for (sample, row) in members() {
        let pair = pairs[row as usize] as usize;
        let [first, others] = counts[pair];
        let share = if first_samples[pair] == Some(sample) { 1.0 / first } else { -1.0 / others };
        let cells = differences.row_mut(pair).iter_mut().zip(prepared.rows.row(row as usize));
        cells.for_each(|(difference, cell)| *difference += share * cell);
    }
    Ok(differences)
}
