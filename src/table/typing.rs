//! Giving a column one kind over all of its tables, and leaving only numbers in it.

use super::cells::{Source, Table, word_index};
use super::choice::LetterCase;
use super::dialect::Dialect;
use super::field::{Field, Kind};
use super::labels::{are_truths, code};
use super::refusal::Result;
use crate::error::ErrorKind;
use crate::text::quoted;
use alloc::format;

/// Describes a matched column, which is read as labels if it is `categorical`.
pub(super) fn settle(
    sources: &mut [Source],
    categorical: bool,
    letter_case: Option<LetterCase>,
    dialect: &dyn Dialect,
) -> Result<Field> {
    sources.iter().try_for_each(|(table, column)| table.check_readable(*column, dialect))?;
    let is_text = sources.iter().any(|(table, column)| table.contents[*column].kind == Kind::Text);
    let has_words = sources.iter().any(|(table, column)| !table.words(*column).is_empty());
    let mut field = match (is_text, has_words) {
        _ if categorical || (has_words && are_truths(sources)) => Field::new("", Kind::Labels),
        (true, true) => Field::new("", dialect.kind(sources)?),
        _ => declared(sources)?,
    };
    let (table, column) = &sources[0];
    if table.names.are_given() {
        field.name = table.names.list()[*column].clone();
    }
    if field.has_labels() {
        field.labels = code(sources, letter_case, dialect)?;
        return Ok(field);
    }
    for (table, column) in
        sources.iter_mut().filter(|(table, column)| !table.words(*column).is_empty())
    {
        table.read_words(*column, |word| dialect.number(word, field.kind))?;
    }
    Ok(field)
}

/// The kind and unit on which the tables agree.
fn declared(sources: &[Source]) -> Result<Field> {
    let Some((table, column)) = sources.iter().find(|(table, column)| table.has_cells(*column))
    else {
        return Ok(Field::default());
    };
    let contents = &table.contents[*column];
    let kind = if contents.kind == Kind::Text { Kind::Numbers } else { contents.kind };
    let field = Field { unit: contents.unit.clone(), ..Field::new("", kind) };
    sources.iter().try_for_each(|(table, column)| table.check_like(*column, &field))?;
    Ok(field)
}

impl Table<'_> {
    /// A column of nothing but missing cells may have been given any type.
    fn has_cells(&self, column: usize) -> bool {
        !self.words(column).is_empty() || self.column(column).any(|cell| !cell.is_nan())
    }

    pub(super) fn check_readable(&self, column: usize, dialect: &dyn Dialect) -> Result<()> {
        let contents = &self.contents[column];
        if contents.kind != Kind::Unreadable {
            return Ok(());
        }
        let (held, exclude) = (
            if contents.unit.is_empty() { "list" } else { &contents.unit },
            dialect.option("exclude"),
        );
        let cause = format!(
            "each cell has the type {held}; give it as columns of numbers, labels or times, or name it in {exclude}"
        );
        Err(self.refusal(ErrorKind::Value, None, Some(column), cause))
    }

    /// Refuses a typed column that cannot be compared with `field`.
    pub(super) fn check_like(&self, column: usize, field: &Field) -> Result<()> {
        let contents = &self.contents[column];
        let units = [&contents.unit, &field.unit];
        let cause = if contents.kind == Kind::Text || !self.has_cells(column) {
            return Ok(());
        } else if !contents.kind.goes_with(field.kind) {
            format!("it holds {}, where {} are expected", contents.kind.name(), field.kind.name())
        } else if units[0] != units[1] {
            let [own, expected] =
                units.map(|unit| if unit.is_empty() { "none".into() } else { quoted(unit) });
            format!("its unit is {own}, where {expected} is expected")
        } else {
            return Ok(());
        };
        Err(self.refusal(ErrorKind::Value, None, Some(column), cause))
    }

    /// Replaces each word by its number, or says which cell is in the way.
    pub(super) fn read_words(
        &mut self,
        column: usize,
        number: impl Fn(&str) -> core::result::Result<f64, alloc::string::String>,
    ) -> Result<()> {
        let (width, mut known) =
            (self.width(), crate::runtime::buffer::filled(self.words(column).len(), None)?);
        for row in 0..self.rows {
            let Some(word) = word_index(self.cells_mut()?[row * width + column]) else { continue };
            let value = known[word].map_or_else(|| number(&self.words(column)[word]), Ok);
            let value = value
                .map_err(|cause| self.refusal(ErrorKind::Value, Some(row), Some(column), cause))?;
            self.cells_mut()?[row * width + column] = *known[word].insert(value);
        }
        Ok(())
    }
}
