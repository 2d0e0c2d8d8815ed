//! Westfall and Young's max-T: the p-value of one of many columns or pairs, adjusted for looking at
//! all, is how often any of them does as well in a resample.

use alloc::vec::Vec;

/// Evidence this close, relative to its size, is a tie: its sums are rounded to f32.
const TIE: f32 = 1e-4;

pub(crate) struct MaxT {
    descending: Vec<f32>,
    whole_p: f64,
}

impl MaxT {
    /// `largest` is the greatest evidence of any, as observed and in each resample. No p-value is put
    /// below the whole test's, so nothing is named unless that rejects.
    pub fn new(mut largest: Vec<f32>, whole_p: f64) -> Self {
        largest.sort_unstable_by(|a, b| b.total_cmp(a));
        Self { descending: largest, whole_p }
    }

    pub fn p_value(&self, evidence: f32) -> f64 {
        let least = evidence - TIE * (1.0 + evidence.abs());
        let reached = self.descending.partition_point(|&value| value >= least);
        (reached as f64 / self.descending.len() as f64).max(self.whole_p)
    }
}
