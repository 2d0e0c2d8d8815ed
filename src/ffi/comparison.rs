//! The parts of a result that describe a comparison of samples: its groups, design and decisions.

use super::findings::{Wording, samedist_change};
use crate::{Check, Design, Group, Options, Result, Standout};
use core::ffi::c_char;

/// The level for assertions in test suites, at which a correct program all but never fails.
pub const SAMEDIST_ASSERTION_ALPHA: f64 = 1e-4;

// The header can only be made from a literal.
const _: () = assert!(SAMEDIST_ASSERTION_ALPHA == Options::ASSERTION_ALPHA);

/// One of the samples that were compared.
#[repr(C)]
pub struct samedist_group {
    /// The independent rows that it is worth, for the mean of its slowest column.
    pub effective_rows: f64,
    /// Against the rest, adjusted for looking at all groups. Two samples both have the test's p-value.
    pub p_value: f64,
    /// The rows that it was given with.
    pub rows: usize,
    /// From auto on more than two groups: the columns in which it stands out at alpha, strongest first.
    pub columns: *const samedist_standout,
    /// The length of `columns`.
    pub column_count: usize,
    /// The bytes from one of `columns` to the next.
    pub column_size: usize,
}

impl samedist_group {
    /// It borrows `columns`, which are the C form of the group's own.
    pub(super) fn new(group: &Group, columns: &[samedist_standout]) -> Self {
        Self {
            effective_rows: group.effective_rows,
            p_value: group.p_value,
            rows: group.rows,
            columns: super::findings::start(columns),
            column_count: columns.len(),
            column_size: size_of::<samedist_standout>(),
        }
    }
}

/// A column in which a group differs from the rest.
#[repr(C)]
pub struct samedist_standout {
    /// Adjusted for looking at all columns of all groups.
    pub p_value: f64,
    /// Its place in the result's columns.
    pub column: usize,
    /// `change` in a word.
    pub change_kind: *const c_char,
    /// `change` in words.
    pub change_text: *const c_char,
    /// What stands out most, with the group as Y and the rest as X.
    pub change: samedist_change,
}

impl samedist_standout {
    pub(super) fn new(wording: &mut Wording, standout: &Standout) -> Result<Self> {
        Ok(Self {
            p_value: standout.p_value,
            column: standout.column,
            change_kind: wording.text(standout.change.kind())?,
            change_text: wording.text(standout.change.text())?,
            change: standout.change.into(),
        })
    }
}

/// Which rows were compared with which.
#[repr(C)]
pub struct samedist_design {
    /// The pairs, or matched sets, within which rows were compared. 0 if there are none.
    pub pairs: usize,
    /// The sets of rows alike in the given columns, within which rows were compared. 0 if none is given.
    pub strata: usize,
    /// Whether those rows are only near each other in a given column, and not equal.
    pub matched: bool,
    /// Whether the caller's weights differ between the rows of a sample.
    pub weighted: bool,
}

impl From<Design> for samedist_design {
    fn from(Design { pairs, strata, matched, weighted }: Design) -> Self {
        Self { pairs, strata, matched, weighted }
    }
}

/// Where the distance lies, against the tolerance.
#[repr(u32)]
pub enum samedist_tolerance {
    /// The rows do not show, or there is no tolerance.
    SAMEDIST_TOLERANCE_UNDECIDED = 0,
    SAMEDIST_TOLERANCE_WITHIN = 1,
    SAMEDIST_TOLERANCE_BEYOND = 2,
}

impl From<Option<bool>> for samedist_tolerance {
    fn from(within: Option<bool>) -> Self {
        match within {
            None => Self::SAMEDIST_TOLERANCE_UNDECIDED,
            Some(true) => Self::SAMEDIST_TOLERANCE_WITHIN,
            Some(false) => Self::SAMEDIST_TOLERANCE_BEYOND,
        }
    }
}

/// What a build or a test suite should make of a result.
#[repr(u32)]
pub enum samedist_check {
    /// The test rejected or, with a tolerance, did not show the distance to be within it. An empty
    /// result has this too.
    SAMEDIST_CHECK_FAILED = 0,
    SAMEDIST_CHECK_PASSED = 1,
    /// The test could not have rejected, so it shows nothing.
    SAMEDIST_CHECK_POWERLESS = 2,
}

impl From<Check> for samedist_check {
    fn from(check: Check) -> Self {
        match check {
            Check::Failed => Self::SAMEDIST_CHECK_FAILED,
            Check::Passed => Self::SAMEDIST_CHECK_PASSED,
            Check::Powerless => Self::SAMEDIST_CHECK_POWERLESS,
        }
    }
}
