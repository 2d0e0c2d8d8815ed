//! What one job of `auto` finds.

use super::weights::Statistic;
use crate::Change;
use alloc::vec::Vec;

/// A column, an axis or a pair, with its observed evidence and what that points to.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub columns: [usize; 2],
    pub evidence: f32,
    pub change: Change,
}

#[derive(Default)]
pub(super) struct Scan {
    pub statistics: Vec<Statistic>,
    /// What the result may name.
    pub members: Vec<Member>,
    /// The largest evidence of any of those, as observed and in each resample.
    pub largest: Vec<f32>,
}
