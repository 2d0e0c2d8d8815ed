//! The rows that choose the axes and the landmarks, and then take no part in their features.
//!
//! Directions from the rows that are tested would follow those rows' own noise. So would two halves
//! that each chose for the other, since their errors then agree.

use super::standard::Tested;
use crate::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::filled;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// The usual share of the rows, which takes a twentieth from a standard score.
const SHARE: f64 = 0.1;
/// More would cost time, and barely move the axes.
pub(super) const MOST_ROWS: usize = 1024;

pub(super) struct Pilot {
    pub rows: Vec<u32>,
    is_tested: Vec<bool>,
}

impl Pilot {
    /// It has about `fewest` rows at least.
    pub fn new(run: &Run, tested: &Tested, fewest: usize) -> Result<Self> {
        let share = SHARE.max(fewest as f64 / tested.units.rows.len() as f64);
        let [chosen, rest] = tested.units.split(run, 1, share, MOST_ROWS)?;
        let mut is_tested = filled(tested.data.rows.rows, false)?;
        rest.rows.iter().for_each(|&row| is_tested[row as usize] = true);
        Ok(Self { rows: chosen.rows, is_tested })
    }

    /// Sets to 0 the features of those of `rows` that are not tested.
    pub fn leave_out(&self, rows: &[u32], features: &mut Matrix) {
        for (at, _) in rows.iter().enumerate().filter(|(_, row)| !self.is_tested[**row as usize]) {
            features.padded_row_mut(at).fill(0.0);
        }
    }
}
