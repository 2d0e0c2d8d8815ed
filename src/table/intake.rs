//! The ways to hand a table over.

use super::cells::{Cells, Contents, Table, word_cell};
use super::field::{Field, Kind};
use super::names::Names;
use super::refusal::{Refusal, Result};
use super::sample::Sample;
use crate::error::ErrorKind;
use crate::limits;
use crate::runtime::buffer::{collected, filled};
use alloc::collections::BTreeSet;
use alloc::{format, string::String, vec::Vec};

/// Rows that are turned from columns into rows together, few enough to stay in the cache.
const BLOCK_ROWS: usize = 256;

/// In each of these, `first` is the number by which the user knows the first row and column: 0 in
/// Rust and C, and 1 in R and Julia. Names count only if they tell every column apart.
impl<'a> Table<'a> {
    /// Typed columns, with the cells of each. NaN is a missing cell.
    pub fn from_columns(source: &str, first: usize, columns: Vec<(Field, &[f64])>) -> Result<Self> {
        let (fields, values): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let (rows, width) =
            (values.iter().map(|cells| cells.len()).max().unwrap_or(0), values.len());
        let mut table = Self::described(source, first, fields, rows, Cells::Own(Vec::new()))?;
        let is_short =
            |&at: &usize| values[at].len() < rows && table.contents[at].kind != Kind::Unreadable;
        if let Some(column) = (0..width).find(is_short) {
            let cause = format!("it has {} rows, but another has {rows}", values[column].len());
            return Err(table.refusal(ErrorKind::Shape, None, Some(column), cause));
        }
        let mut cells = filled(rows.saturating_mul(width), f64::NAN)?;
        for (block, cells) in cells.chunks_mut(BLOCK_ROWS * width.max(1)).enumerate() {
            for (column, values) in values.iter().enumerate() {
                let pairs = cells[column..]
                    .iter_mut()
                    .step_by(width)
                    .zip(values.iter().skip(block * BLOCK_ROWS));
                pairs.filter(|pair| !pair.1.is_nan()).for_each(|(cell, &value)| *cell = value);
            }
        }
        table.cells = Cells::Own(cells);
        table.with_words()
    }

    /// A matrix, which is copied only if columns must be moved or coded. `fields` may be empty.
    pub fn from_sample(
        source: &str,
        first: usize,
        mut fields: Vec<Field>,
        sample: Sample<'a>,
    ) -> Result<Self> {
        if fields.is_empty() {
            check_size(source, sample.rows(), sample.columns())?;
            fields = filled(sample.columns(), Field::default())?;
        } else if fields.len() != sample.columns() {
            let message = format!(
                "{source}: {} columns are described, but the data has {}",
                fields.len(),
                sample.columns()
            );
            return Err(Refusal::new(ErrorKind::Shape, source, message));
        }
        Self::described(source, first, fields, sample.rows(), Cells::Lent(sample))?.with_words()
    }

    /// A file's cells, row after row: numbers, NaN and [`word_cell`]s, whose words are the labels of
    /// the `fields`. Each row has a number, which counts what `noun` says.
    ///
    /// # Panics
    /// If the names, fields, cells and numbers do not fit together.
    pub fn from_text(
        source: &str,
        names: Names,
        fields: Vec<Field>,
        cells: Vec<f64>,
        (noun, numbers): (&'static str, Vec<u32>),
    ) -> Self {
        let (rows, width) = (numbers.len(), names.list().len());
        assert_eq!((fields.len(), cells.len()), (width, rows * width));
        Self {
            noun,
            numbers: Some(numbers),
            ..Self::new(source, names, fields, rows, Cells::Own(cells))
        }
    }

    fn new(source: &str, names: Names, fields: Vec<Field>, rows: usize, cells: Cells<'a>) -> Self {
        let positions = (0..fields.len()).collect();
        let contents = fields
            .into_iter()
            .map(|Field { kind, labels, unit, .. }| Contents { kind, words: labels, unit })
            .collect();
        Self {
            source: source.into(),
            notes: Vec::new(),
            names,
            contents,
            positions,
            cells,
            rows,
            numbers: None,
            noun: "row",
        }
    }

    fn described(
        source: &str,
        first: usize,
        fields: Vec<Field>,
        rows: usize,
        cells: Cells<'a>,
    ) -> Result<Self> {
        check_size(source, rows, fields.len())?;
        let names = fields.iter().map(|field| &field.name).filter(|name| !name.is_empty());
        let names = if BTreeSet::from_iter(names.clone()).len() == fields.len() {
            Names::new(names.cloned().collect::<Vec<String>>(), true, first)
        } else {
            Names::numbered(fields.len(), first)
        };
        Ok(Self::new(source, names, fields, rows, cells))
    }

    /// Turns the indexes in each column of labels into words.
    fn with_words(mut self) -> Result<Self> {
        let width = self.width();
        for column in 0..width {
            if self.contents[column].kind != Kind::Labels {
                self.contents[column].words.clear();
                continue;
            }
            let count = self.words(column).len();
            let is_index = |cell: f64| cell == (cell as usize) as f64 && (cell as usize) < count;
            if let Some(row) =
                self.column(column).position(|cell| !cell.is_nan() && !is_index(cell))
            {
                let cause =
                    format!("the value is not the index of one of the column's {count} labels");
                return Err(self.refusal(ErrorKind::Value, Some(row), Some(column), cause));
            }
            // Only the labels that occur are kept, as in a file.
            let mut labels = core::mem::take(&mut self.contents[column].words);
            let blanks = labels.iter().map(|label| label.trim().is_empty().then_some(f64::NAN));
            let (mut coded, mut words) =
                (collected(blanks)?, crate::runtime::buffer::reserved(count)?);
            for cell in self
                .cells_mut()?
                .iter_mut()
                .skip(column)
                .step_by(width)
                .filter(|cell| !cell.is_nan())
            {
                let index = *cell as usize;
                *cell = *coded[index].get_or_insert_with(|| {
                    words.push(core::mem::take(&mut labels[index]));
                    word_cell(words.len() - 1)
                });
            }
            self.contents[column].words = words;
        }
        Ok(self)
    }
}

fn check_size(source: &str, rows: usize, columns: usize) -> Result<()> {
    for (count, noun, limit) in
        [(rows, "rows", limits::ROWS), (columns, "columns", limits::COLUMNS)]
    {
        if count > limit {
            let message = format!("{source}: there are {count} {noun}, and the limit is {limit}");
            return Err(Refusal::new(ErrorKind::Limit, source, message));
        }
    }
    Ok(())
}
