//! What a study's design adds to its units: more groups, strata and weights.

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
}
