//! How far apart the samples are, and whether that is within a tolerance.

/// The largest gap between two samples' distribution functions, or shares of a label, in any one column.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance {
    /// The gap in these rows, from 0 to 1.
    pub value: f64,
    /// A confidence interval at 1 − alpha, for the largest gap of all columns and groups.
    pub interval: [f64; 2],
    /// The column that has it.
    pub column: usize,
    /// The two groups that have it.
    pub groups: [usize; 2],
    /// The tolerance that was asked about.
    pub tolerance: Option<f64>,
    /// Whether the distance was shown to be within it, or beyond it. `None` is undecided.
    pub within_tolerance: Option<bool>,
    /// If undecided: about how many rows in all would decide, were the true distance this one.
    pub rows_to_decide: Option<f64>,
}
