//! Reading a table as columns that are already known: those of a saved model, or of another file.

use super::labels::{label, recode};
use super::typing::{make_numbers, numbers_rows};
use super::{Field, Format, Names, Table};
use crate::text::{label_key, listed, quoted, tidy_label};
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet};

/// The code of a label that the model never saw.
const UNSEEN: f64 = -1.0;

/// Finds the code of a label, in any letter case.
pub(super) struct Codebook(HashMap<String, f64>);

impl Codebook {
    pub fn new(levels: &[String]) -> Self {
        let coded = || levels.iter().zip((0..).map(f64::from));
        // An exact spelling comes last, and so wins over another label's key.
        let keys = coded().map(|(level, code)| (label_key(level), code));
        Self(keys.chain(coded().map(|(level, code)| (tidy_label(level), code))).collect())
    }

    pub fn code(&self, label: &str) -> f64 {
        *self.0.get(&tidy_label(label)).or_else(|| self.0.get(&label_key(label))).unwrap_or(&UNSEEN)
    }
}

impl Names {
    /// The column of each field, if every one is there by name.
    pub(super) fn places(&self, fields: &[Field]) -> Option<Vec<usize>> {
        let mut taken = HashSet::new();
        let place = |field: &Field| {
            self.matching(&field.name)
                .filter(|&column| field.named && self.given && taken.insert(column))
        };
        fields.iter().map(place).collect()
    }
}

impl Table {
    /// Whether the table has a header with any of these fields' names.
    pub fn names_any(&self, fields: &[Field]) -> bool {
        self.names.given
            && fields.iter().any(|field| field.named && self.names.matching(&field.name).is_some())
    }

    /// The columns, less a first one of row numbers.
    pub fn data_columns(&self) -> std::ops::Range<usize> {
        usize::from(numbers_rows(self, 0))..self.width()
    }

    /// Keeps the columns that stand for `fields`, as numbers. They are found by name if both sides
    /// have names and `by_name` is set, and otherwise by position.
    pub fn conform(mut self, fields: &[Field], by_name: bool, format: &Format) -> Result<Self> {
        let by_name = by_name && self.names.given && fields.iter().all(|field| field.named);
        let columns = match self.names.places(fields).filter(|_| by_name) {
            Some(columns) => columns,
            None if by_name => {
                let absent =
                    fields.iter().filter(|field| self.names.matching(&field.name).is_none());
                let absent = listed(absent.map(|field| quoted(&field.name)));
                let needed = listed(fields.iter().map(|field| quoted(&field.name)));
                anyhow::bail!(
                    "{}: the columns {needed} are needed, once each; missing: {absent}",
                    self.source
                );
            }
            None => {
                let (found, needed) = (self.data_columns().len(), fields.len());
                ensure!(
                    found == needed,
                    "{}: there are {found} columns, but {needed} are needed",
                    self.source
                );
                self.data_columns().collect()
            }
        };
        for (field, &column) in fields.iter().zip(&columns) {
            match &field.levels {
                Some(levels) => {
                    let book = Codebook::new(levels);
                    recode(&mut self, column, |table, _, cell| {
                        Ok(book.code(&label(table, column, cell).unwrap_or_default()))
                    })?;
                }
                None => {
                    let dates = self.column(column).all(f64::is_nan);
                    make_numbers(&mut self, column, dates, format)?;
                }
            }
        }
        self.keep_columns(&columns);
        Ok(self)
    }
}
