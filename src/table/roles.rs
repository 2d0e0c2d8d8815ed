//! Columns that are not tested, but say how the rows are compared: clusters, pairs, weights and
//! given columns.

use super::cells::{Place, Source, Table};
use super::choice::{Choice, LetterCase};
use super::dialect::Dialect;
use super::field::{Field, Kind};
use super::labels::code;
use super::matching::found;
use super::refusal::Result;
use super::typing::settle;
use crate::error::ErrorKind;
use crate::runtime::buffer::{filled, reserved};
use alloc::{format, string::String, vec::Vec};

/// What such columns hold, table after table. A list is empty if no column was named for it.
#[derive(Default)]
pub(crate) struct Roles {
    pub clusters: Option<Vec<u64>>,
    pub pairs: Vec<u64>,
    pub weights: Vec<f64>,
    /// The given cells, column after column.
    pub given: Vec<f64>,
    pub given_fields: Vec<Field>,
    /// Where each of these columns was, since the tables no longer have them.
    pub origins: Vec<Origin>,
}

/// The column that an option named in one table.
pub(crate) struct Origin {
    pub option: &'static str,
    pub table: usize,
    pub name: String,
    pub place: Place,
}

/// The tables that hold an option's column, and the number of the first among the frame's.
pub(super) type Holders<'t, 'a> = (&'t mut [Table<'a>], usize);

impl Roles {
    /// The columns of samples, or of one table.
    pub(super) fn of_samples(
        tables: &mut [Table],
        choice: &Choice,
        dialect: &dyn Dialect,
    ) -> Result<Self> {
        let mut roles = Self::default();
        if let Some(name) = &choice.clusters {
            let sources = &mut roles.sources("clusters", name, (tables, 0))?;
            roles.clusters = Some(identifiers(sources, "cluster", choice.letter_case, dialect)?);
        }
        if let Some(name) = &choice.pairs {
            let sources = &mut roles.sources("pairs", name, (tables, 0))?;
            roles.pairs = identifiers(sources, "pair", choice.letter_case, dialect)?;
        }
        if let Some(name) = &choice.weights {
            roles.take_weights(name, (tables, 0), dialect)?;
        }
        roles.take_given((tables, 0), choice, dialect)?;
        Ok(roles)
    }

    /// The columns of two variables. Given ones are in the first table, and the others in the first
    /// that has them.
    pub(super) fn of_variables(
        tables: &mut [Table; 2],
        choice: &Choice,
        dialect: &dyn Dialect,
    ) -> Result<Self> {
        let mut roles = Self::default();
        if let Some(name) = &choice.clusters {
            let sources = &mut roles.sources("clusters", name, holder(tables, name))?;
            roles.clusters = Some(identifiers(sources, "cluster", choice.letter_case, dialect)?);
        }
        if let Some(name) = &choice.weights {
            roles.take_weights(name, holder(tables, name), dialect)?;
        }
        roles.take_given((&mut tables[..1], 0), choice, dialect)?;
        Ok(roles)
    }

    /// The columns that an option named, table after table, and for "given" column after column.
    pub fn origins_of(&self, option: &str) -> impl Iterator<Item = &Origin> + Clone {
        self.origins.iter().filter(move |origin| origin.option == option)
    }

    /// Finds a column that every table must have.
    fn sources<'t, 'a>(
        &mut self,
        option: &'static str,
        name: &str,
        (tables, first): Holders<'t, 'a>,
    ) -> Result<Vec<Source<'t, 'a>>> {
        let source = |(table, number): (&'t mut Table<'a>, usize)| {
            let column = table.require(name)?;
            let (name, place) = (table.names.list()[column].clone(), table.place(column));
            self.origins.push(Origin { option, table: number, name, place });
            Ok((table, column))
        };
        tables.iter_mut().zip(first..).map(source).collect()
    }

    fn take_weights(
        &mut self,
        name: &str,
        (tables, first): Holders,
        dialect: &dyn Dialect,
    ) -> Result<()> {
        if tables.iter().all(|table| table.names.find(name).is_none()) {
            tables[0].require(name)?;
        }
        self.weights = filled(tables.iter().map(Table::rows).sum(), 1.0)?;
        let mut start = 0;
        for (table, number) in tables.iter_mut().zip(first..) {
            if let Some(column) = table.names.find(name) {
                self.sources("weights", name, (core::slice::from_mut(table), number))?;
                table.check_weights(column, dialect)?;
                let cells = table.column(column);
                self.weights[start..].iter_mut().zip(cells).for_each(|(to, cell)| *to = cell);
            }
            start += table.rows();
        }
        Ok(())
    }

    fn take_given(
        &mut self,
        (tables, first): Holders,
        choice: &Choice,
        dialect: &dyn Dialect,
    ) -> Result<()> {
        let rows: usize = tables.iter().map(Table::rows).sum();
        self.given = reserved(rows.saturating_mul(choice.given.len()))?;
        let categorical = found(&tables[0], &choice.categorical);
        for name in &choice.given {
            let sources = &mut self.sources("given", name, (tables, first))?;
            let is_categorical = categorical.contains(&sources[0].1);
            self.given_fields.push(settle(sources, is_categorical, choice.letter_case, dialect)?);
            self.given.extend(sources.iter().flat_map(|(table, column)| table.column(*column)));
        }
        Ok(())
    }
}

/// The first of two variables' tables that has a column.
fn holder<'t, 'a>(tables: &'t mut [Table<'a>; 2], name: &str) -> Holders<'t, 'a> {
    let side = tables.iter().position(|table| table.names.find(name).is_some()).unwrap_or(0);
    (&mut tables[side..=side], side)
}

/// A number for each row's label, which is the same in every table. The columns are left holding them.
fn identifiers(
    sources: &mut [Source],
    noun: &str,
    letter_case: Option<LetterCase>,
    dialect: &dyn Dialect,
) -> Result<Vec<u64>> {
    sources.iter().try_for_each(|(table, column)| table.check_readable(*column, dialect))?;
    // A program's identifiers are exact.
    let are_typed = sources.iter().all(|source| source.0.is_typed());
    code(sources, letter_case.or(are_typed.then_some(LetterCase::Keep)), dialect)?;
    let mut numbers = reserved(sources.iter().map(|source| source.0.rows()).sum())?;
    for (table, column) in sources {
        if let Some(row) = table.column(*column).position(f64::is_nan) {
            let cause = format!("the {noun} is missing");
            return Err(table.refusal(ErrorKind::Value, Some(row), Some(*column), cause));
        }
        numbers.extend(table.column(*column).map(|cell| cell as u64));
    }
    Ok(numbers)
}

impl Table<'_> {
    /// A number for each row's label in one column, which is left holding those numbers.
    #[cfg(feature = "capi")]
    pub(crate) fn take_labels(
        &mut self,
        column: usize,
        letter_case: Option<LetterCase>,
        dialect: &dyn Dialect,
    ) -> Result<Vec<u64>> {
        identifiers(&mut [(self, column)], "label", letter_case, dialect)
    }

    /// Refuses what is not a number. The test judges the numbers.
    fn check_weights(&mut self, column: usize, dialect: &dyn Dialect) -> Result<()> {
        self.check_readable(column, dialect)?;
        if self.contents[column].kind == Kind::Times {
            let cause = "weights are numbers, but it holds dates or times";
            return Err(self.refusal(ErrorKind::Value, None, Some(column), cause));
        } else if self.words(column).is_empty() {
            return Ok(());
        }
        self.read_words(column, |word| Err(dialect.not_a_weight(word)))
    }
}
