//! Each sample of a comparison, and how the rows were compared.

use super::findings::Change;
use alloc::vec::Vec;

/// One of the samples that were compared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The rows that it was given with.
    pub rows: usize,
    /// The independent rows that it is worth, for the mean of its slowest column.
    pub effective_rows: f64,
    /// Against the rest, adjusted for looking at all groups. A group that differs from the rest only
    /// because the most unusual group is among them does not stand out. Two samples both have the
    /// test's p-value.
    pub p_value: f64,
    /// From `auto` on more than two groups: the columns in which it stands out at alpha, strongest first.
    pub columns: Vec<Standout>,
}

/// A column in which a group differs from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standout {
    /// Its place in the result's columns.
    pub column: usize,
    /// Adjusted for looking at all columns of all groups.
    pub p_value: f64,
    /// What stands out most, with the group as Y and the rest as X.
    pub change: Change,
}

/// Which rows were compared with which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Design {
    /// The pairs, or matched sets, within which rows were compared. 0 if there are none.
    pub pairs: usize,
    /// The sets of rows alike in the given columns, within which rows were compared. 0 if none is given.
    pub strata: usize,
    /// Whether those rows are only near each other in a given column, and not equal.
    pub matched: bool,
    /// Whether the caller's weights differ between the rows of a sample.
    pub weighted: bool,
}
