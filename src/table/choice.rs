//! What the user may say about a table's columns.

use super::cells::Table;
use super::names::split_names;
use super::refusal::Result;
use crate::error::{Error, ErrorKind};
use alloc::{string::String, vec::Vec};

/// Which columns to use, and as what. A column is given by its name, or by its number. An entry
/// that is not itself a name may hold several, with commas between them.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Use only these columns, even if they are timestamps or keys.
    pub columns: Vec<String>,
    /// Leave these columns out.
    pub exclude: Vec<String>,
    /// Read these columns as categories, even if they hold numbers or dates.
    pub categorical: Vec<String>,
    /// The column that says which sample each row is in.
    pub by: Option<String>,
    /// The two labels in that column to compare, as X and Y.
    pub groups: Vec<String>,
    /// Rows with the same label in this column are one patient, device or other unit.
    pub clusters: Option<String>,
    /// The columns of the first variable, in an independence test.
    pub x_columns: Vec<String>,
    /// The columns of the second. From one table, all others by default.
    pub y_columns: Vec<String>,
    /// Whether labels that differ only in letter case are one. By default they are, unless they
    /// are so short that the case may be their meaning.
    pub letter_case: Option<LetterCase>,
}

/// What to do with labels that differ only in letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LetterCase {
    /// "a" and "A" are one category.
    Merge,
    /// They are two.
    Keep,
}

impl core::str::FromStr for LetterCase {
    type Err = Error;

    fn from_str(text: &str) -> core::result::Result<Self, Error> {
        match text {
            "merge" => Ok(Self::Merge),
            "keep" => Ok(Self::Keep),
            _ => Err(Error::new(ErrorKind::Option, "must be merge or keep").about("letter_case")),
        }
    }
}

impl Choice {
    /// Sets the field of this name, or adds to it if it is a list. Says whether there is one.
    pub fn set(&mut self, name: &str, value: &str) -> core::result::Result<bool, Error> {
        match name {
            "columns" => self.columns.push(value.into()),
            "exclude" => self.exclude.push(value.into()),
            "categorical" => self.categorical.push(value.into()),
            "by" => self.by = Some(value.into()),
            "groups" => self.groups.push(value.into()),
            "clusters" => self.clusters = Some(value.into()),
            "x_columns" => self.x_columns.push(value.into()),
            "y_columns" => self.y_columns.push(value.into()),
            "letter_case" => self.letter_case = Some(value.parse()?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The same choice with one name in each entry, and without the columns that group the rows.
    pub(super) fn resolved(&self, tables: &[Table]) -> Result<Self> {
        let mut exclude = resolved(&self.exclude, tables)?;
        exclude.extend(self.by.iter().chain(&self.clusters).cloned());
        let columns = resolved(&self.columns, tables)?;
        Ok(Self {
            columns,
            exclude,
            categorical: resolved(&self.categorical, tables)?,
            ..self.clone()
        })
    }
}

/// One name in each entry, each of a column that one of the tables has.
pub(super) fn resolved(arguments: &[String], tables: &[Table]) -> Result<Vec<String>> {
    let known = |name: &str| tables.iter().any(|table| table.names.find(name).is_some());
    let names = split_names(arguments, known);
    if let Some(unknown) = names.iter().find(|name| !known(name)) {
        tables[0].require(unknown)?;
    }
    Ok(names.into_iter().map(String::from).collect())
}
