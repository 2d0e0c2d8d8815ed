//! Reading a table as columns that are already known: those of a saved model, or of another table.

use super::aside::reasons;
use super::cells::Table;
use super::dialect::Dialect;
use super::field::{Field, Kind};
use super::names::Names;
use super::refusal::Result;
use super::spelling::{label_key, tidy_label, truth};
use crate::error::ErrorKind;
use crate::text::{listed, quoted};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

/// The code of a label that the model never saw.
const UNSEEN: f64 = -1.0;
/// Among numbers, a lone T or N is more likely a mark for a trace or for no reading than a truth.
const SHORTEST_TRUTH: usize = "true".len();

/// Reads words as the cells of a known column.
#[derive(Debug)]
pub struct Codebook {
    /// The code of each label, in any letter case.
    codes: BTreeMap<String, f64>,
    /// The codes of false and true, if those are the labels, or 0 and 1 among numbers.
    truths: Option<BTreeMap<bool, f64>>,
    kind: Kind,
}

impl Codebook {
    /// The book of one column.
    pub fn new(field: &Field) -> Self {
        let numbers = ["0", "1"].map(String::from);
        let levels = if field.has_labels() { &field.labels[..] } else { &numbers };
        let coded = || levels.iter().zip((0..).map(f64::from));
        let mut codes = BTreeMap::new();
        for (level, code) in coded() {
            // Where AA and Aa were kept apart, aa is neither.
            codes.entry(label_key(level)).and_modify(|shared| *shared = UNSEEN).or_insert(code);
        }
        // An exact spelling comes last, and so wins over another label's key.
        codes.extend(coded().map(|(level, code)| (tidy_label(level), code)));
        let truths = coded().map(|(level, code)| Some((truth(level)?.1, code))).collect();
        // A saved column does not say whether it held times.
        let kind = if field.kind == Kind::Numbers { Kind::Durations } else { field.kind };
        Self { codes, truths, kind }
    }

    /// A word's cell, or what is wrong with it.
    pub fn code(&self, word: &str, dialect: &dyn Dialect) -> core::result::Result<f64, String> {
        let tidy = tidy_label(word);
        let as_truth = || self.truths.as_ref()?.get(&truth(&tidy)?.1);
        if self.kind != Kind::Labels {
            let truth = as_truth().filter(|_| word.len() >= SHORTEST_TRUTH);
            return truth.map_or_else(|| dialect.number(word, self.kind), |&number| Ok(number));
        }
        let spelled = self.codes.get(&tidy).or_else(|| self.codes.get(&label_key(word)));
        Ok(*spelled.or_else(as_truth).unwrap_or(&UNSEEN))
    }
}

impl Names {
    fn can_name(&self, fields: &[Field]) -> bool {
        self.are_given() && fields.iter().all(|field| !field.name.is_empty())
    }

    /// The column of each field, or why there is none: by name if both sides have names and
    /// `by_name` is set, and otherwise by position, passing over spare columns if there are too many.
    pub fn places(
        &self,
        fields: &[Field],
        by_name: bool,
        is_spare: impl Fn(usize) -> bool,
    ) -> core::result::Result<Vec<usize>, String> {
        let (width, needed) = (self.list().len(), fields.len());
        let names = |is_shown: &dyn Fn(&Field) -> bool| {
            let shown = (self.first..).zip(fields).filter(|field| is_shown(field.1));
            listed(shown.map(|(number, field)| quoted(&field.name_or_number(number))))
        };
        if by_name && self.can_name(fields) {
            let mut taken = BTreeSet::new();
            let place =
                |field: &Field| self.matching(&field.name).filter(|&column| taken.insert(column));
            return fields.iter().map(place).collect::<Option<_>>().ok_or_else(|| {
                let absent = names(&|field| self.matching(&field.name).is_none());
                format!("the columns {} are needed, once each; missing: {absent}", names(&|_| true))
            });
        }
        let is_used = |&column: &usize| {
            !self.list()[column].is_empty() && (width == needed || !is_spare(column))
        };
        let columns = Vec::from_iter((0..width).filter(is_used));
        match columns.len() {
            count if count == needed => Ok(columns),
            count => Err(format!(
                "there are {count} columns, but a row needs {needed} values ({})",
                names(&|_| true)
            )),
        }
    }
}

impl Table<'_> {
    /// Keeps the columns that stand for `fields`, as numbers.
    pub fn conform(self, fields: &[Field], dialect: &dyn Dialect) -> Result<Self> {
        let lone_column = self.is_typed() && self.width() == 1 && fields.len() == 1;
        self.conform_by(fields, !lone_column, dialect)
    }

    /// As [`Table::conform`], for numbers that go with the data but may have names of their own, as
    /// a model's scores do. They are matched by name if they use any of the data's names and, where
    /// `all` of them count, are as many.
    pub fn conform_beside(
        self,
        fields: &[Field],
        all: bool,
        dialect: &dyn Dialect,
    ) -> Result<Self> {
        let is_named =
            |field: &Field| !field.name.is_empty() && self.names.matching(&field.name).is_some();
        let in_use = reasons(&self)?.iter().filter(|reason| reason.is_none()).count();
        let by_name = fields.iter().any(is_named) && !(all && in_use != fields.len());
        self.conform_by(fields, by_name, dialect)
    }

    fn conform_by(
        mut self,
        fields: &[Field],
        by_name: bool,
        dialect: &dyn Dialect,
    ) -> Result<Self> {
        let by_position = !(by_name && self.names.can_name(fields));
        let spare =
            if by_position && self.width() > fields.len() { reasons(&self)? } else { Vec::new() };
        let columns = self
            .names
            .places(fields, by_name, |column| spare.get(column).is_some_and(Option::is_some));
        let columns = columns.map_err(|cause| self.refusal(ErrorKind::Shape, None, None, cause))?;
        for (field, &column) in fields.iter().zip(&columns) {
            self.check_readable(column, dialect)?;
            if field.has_labels() {
                let book = Codebook::new(field);
                self.recode(column, |table, _, cell| {
                    Ok(book
                        .code(&table.text(column, cell).unwrap_or_default(), dialect)
                        .unwrap_or(UNSEEN))
                })?;
                continue;
            }
            self.check_like(column, field)?;
            if !self.words(column).is_empty() {
                let book = Codebook::new(field);
                self.read_words(column, |word| book.code(word, dialect))?;
            }
        }
        self.keep_columns(&columns)?;
        Ok(self)
    }

    /// Where each column was in the table that was handed over, from 0.
    pub fn positions(&self) -> &[usize] {
        &self.positions
    }
}
