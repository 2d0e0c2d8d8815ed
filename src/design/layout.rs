//! What a study's design adds to its units: more groups, strata and weights.

use crate::error::Result;
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;

/// All is empty for one or two plain samples.
#[derive(Default)]
pub(crate) struct Layout {
    /// The first unit of the third sample, and of each after it.
    pub later_starts: Vec<usize>,
    /// Each prepared row's pair, or its stratum of the given columns, numbered from 0.
    pub strata: Vec<u32>,
    /// Whether those are pairs.
    pub are_pairs: bool,
    /// What each prepared row counts for, with a mean of 1 over each sample's units: the caller's
    /// weight, times what gives all samples one mix of the given columns. Permutations need none.
    pub weights: Vec<f32>,
    /// For each weighted sample, how far it may lack the rows that matter most; see [`hazard`](super::hazard).
    pub hazards: Vec<f64>,
}

impl Layout {
    /// Whether units cannot simply trade places between two samples.
    pub fn has_blocks(&self) -> bool {
        !(self.strata.is_empty() && self.later_starts.is_empty())
    }

    /// Whether there is nothing more to the units than their rows and two samples.
    pub fn is_empty(&self) -> bool {
        !self.has_blocks() && self.weights.is_empty()
    }

    pub fn hazard(&self, sample: usize) -> f64 {
        self.hazards.get(sample).copied().unwrap_or(0.0)
    }

    /// That of some of the units of two samples.
    pub fn of_part(&self) -> Result<Self> {
        Ok(Self {
            later_starts: Vec::new(),
            strata: collected(self.strata.iter().copied())?,
            weights: collected(self.weights.iter().copied())?,
            hazards: collected(self.hazards.iter().copied())?,
            ..*self
        })
    }
}

/// Numbers the different keys of some rows from 0, in the order in which each first occurs.
pub(super) fn numbered<K: Ord + Copy>(keys: impl Iterator<Item = K>) -> Result<Vec<u32>> {
    let mut keyed = collected(keys.zip(0u32..))?;
    keyed.sort_unstable();
    let mut numbers = filled(keyed.len(), 0)?;
    for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
        alike.iter().for_each(|&(_, row)| numbers[row as usize] = alike[0].1);
    }
    // Each row now holds the first row with its key, which is numbered before it is met again.
    let mut count = 0;
    for row in 0..numbers.len() {
        let first = numbers[row] as usize;
        numbers[row] = if first == row { count } else { numbers[first] };
        count += u32::from(first == row);
    }
    Ok(numbers)
}

/// How many numbers from 0 a list of them uses.
pub(crate) fn count_of(numbers: &[u32]) -> usize {
    numbers.iter().max().map_or(0, |&last| last as usize + 1)
}
