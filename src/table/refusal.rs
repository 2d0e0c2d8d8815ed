//! An error in the user's own terms: their table, their row and their column's name.

use crate::error::{Error, ErrorKind};
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

pub(crate) type Result<T> = core::result::Result<T, Refusal>;

/// Why a table could not be used. `Display` gives the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of error.
    pub kind: ErrorKind,
    /// The source of the table at fault, or the option, or nothing.
    pub argument: String,
    /// The row at fault, as its table numbers them.
    pub row: Option<usize>,
    /// The column at fault, as its table numbers them.
    pub column: Option<usize>,
    /// The place and the cause, in words.
    pub message: String,
    /// The library's own error, if that was about something other than the tables.
    pub error: Option<Box<Error>>,
}

impl Refusal {
    pub(crate) fn new(kind: ErrorKind, argument: &str, message: String) -> Self {
        Self { kind, argument: argument.into(), row: None, column: None, message, error: None }
    }

    /// The error, with the first row and column numbered `first`.
    pub(crate) fn counted_from(first: usize, error: Error) -> Self {
        let [row, column] =
            [error.row(), error.column()].map(|place| place.map(|place| first + place));
        let message = error.counted_from(first).to_string();
        let plain = Self::new(error.kind(), error.argument().unwrap_or(""), message);
        Self { row, column, error: Some(error.into()), ..plain }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::counted_from(0, error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Refusal {}
