//! Columns that a test holds fixed.

use crate::table::sample::{Column, Sample};

/// Compare only among rows that are alike in these columns.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    /// A row for each row of the test, sample after sample. NaN is a value of its own.
    pub rows: Sample<'a>,
    /// Each column's name and kind, or nothing for unnamed numbers.
    pub columns: &'a [Column<'a>],
}
