//! One table as it was handed over: its cells, and where each came from.

use super::field::Kind;
use super::names::Names;
use super::refusal::{Refusal, Result};
use super::sample::Sample;
use super::times::spelled;
use crate::error::ErrorKind;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::text::{listed, quoted};
use alloc::string::{String, ToString};
use alloc::{collections::BTreeMap, format, vec::Vec};
use core::fmt::Display;

/// Named, typed columns of one length. A [`Frame`](super::Frame) makes tables ready for a test.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// What messages and reports call it: a file's name, or an argument's.
    pub source: String,
    /// What was passed over or taken as the same, for the report.
    pub notes: Vec<String>,
    pub(super) names: Names,
    pub(super) contents: Vec<Contents>,
    /// Where each column was, before any were dropped.
    pub(super) positions: Vec<usize>,
    pub(super) cells: Cells<'a>,
    pub(super) rows: usize,
    /// Each row's number, unless they count up from that of the first column.
    pub(super) numbers: Option<Vec<u32>>,
    /// "row", or "line" where the numbers are those of a file's lines.
    pub(super) noun: &'static str,
}

#[derive(Clone, Debug)]
pub(super) enum Cells<'a> {
    /// Plain numbers, which are copied only if they must change.
    Lent(Sample<'a>),
    /// Row after row. A cell that holds a word is a NaN that carries its index.
    Own(Vec<f64>),
}

/// What a column holds, besides its cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    pub kind: Kind,
    pub words: Vec<String>,
    pub unit: String,
}

/// A column as an error names it.
pub(crate) struct Place {
    words: String,
    number: usize,
}

/// One column of one table.
pub type Source<'t, 'a> = (&'t mut Table<'a>, usize);

/// The high half of the quiet NaN whose low half is the index of a word.
const WORD_TAG: u64 = 0x7ffc_0000;

/// The cell of a column of [`Kind::Text`] that holds the word with this index.
#[inline]
pub fn word_cell(index: usize) -> f64 {
    f64::from_bits(WORD_TAG << 32 | index as u64)
}

/// The index of the word that a cell holds, if it holds one.
#[inline]
pub fn word_index(cell: f64) -> Option<usize> {
    (cell.to_bits() >> 32 == WORD_TAG).then_some(cell.to_bits() as u32 as usize)
}

impl<'a> Table<'a> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.list().len()
    }

    /// The columns' names.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The cells. They are all numbers once the table is part of a [`Frame`](super::Frame).
    pub fn sample(&self) -> Sample<'_> {
        match &self.cells {
            Cells::Lent(sample) => *sample,
            Cells::Own(cells) => Sample::of_rows(cells, self.rows, self.width()),
        }
    }

    /// One column's cells.
    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        let sample = self.sample();
        (0..self.rows).map(move |row| sample.get(row, column))
    }

    /// The words that a column's cells may hold.
    pub fn words(&self, column: usize) -> &[String] {
        &self.contents[column].words
    }

    /// The text of a cell that is not missing.
    pub fn text(&self, column: usize, cell: f64) -> Option<String> {
        match word_index(cell) {
            Some(index) => self.words(column).get(index).cloned(),
            None if cell.is_nan() => None,
            None => {
                let is_date = self.contents[column].kind == Kind::Times && cell % 1.0 == 0.0;
                // Adding 0 makes -0 the same label as 0.
                is_date.then(|| spelled(cell)).flatten().or_else(|| Some((cell + 0.0).to_string()))
            }
        }
    }

    /// The number by which the user knows a row: in a file, the line on which it starts.
    pub fn row_number(&self, row: usize) -> usize {
        self.numbers.as_ref().map_or(self.names.first + row, |numbers| numbers[row] as usize)
    }

    /// What [`Table::row_number`] counts: "row" or "line".
    pub fn row_noun(&self) -> &'static str {
        self.noun
    }

    /// Whether a program chose the columns and their types. What it says is not put in doubt.
    pub(super) fn is_typed(&self) -> bool {
        self.contents.iter().all(|contents| contents.kind != Kind::Text)
    }

    /// An error at a row, a column, both or neither.
    pub fn refusal(
        &self,
        kind: ErrorKind,
        row: Option<usize>,
        column: Option<usize>,
        cause: impl Display,
    ) -> Refusal {
        let place = column.filter(|&column| column < self.width()).map(|column| self.place(column));
        self.refusal_at(kind, row, place.as_ref(), cause)
    }

    pub(super) fn place(&self, column: usize) -> Place {
        let words = match &self.names.list()[column] {
            name if self.names.are_given() => format!("column {}", quoted(name)),
            placeholder => placeholder.clone(),
        };
        Place { words, number: self.names.first + self.positions[column] }
    }

    /// The same for a column that may since have been dropped.
    pub(crate) fn refusal_at(
        &self,
        kind: ErrorKind,
        row: Option<usize>,
        place: Option<&Place>,
        cause: impl Display,
    ) -> Refusal {
        let row = row.filter(|&row| row < self.rows).map(|row| self.row_number(row));
        let name = place.map(|place| place.words.clone());
        let within =
            Vec::from_iter(row.map(|row| format!("{} {row}", self.noun)).into_iter().chain(name));
        let message = match within.join(", ") {
            within if within.is_empty() => format!("{}: {cause}", self.source),
            within => format!("{}: {within}: {cause}", self.source),
        };
        let column = place.map(|place| place.number);
        Refusal { row, column, ..Refusal::new(kind, &self.source, message) }
    }

    /// The column with this name or number, or an error that lists the columns.
    pub(super) fn require(&self, name: &str) -> Result<usize> {
        self.names.find(name).ok_or_else(|| {
            let names = listed(self.names.list().iter().map(|name| quoted(name)));
            let cause = format!("there is no column {}; the columns are {names}", quoted(name));
            self.refusal(ErrorKind::Option, None, None, cause)
        })
    }

    pub(super) fn cells_mut(&mut self) -> Result<&mut Vec<f64>> {
        if let Cells::Lent(sample) = self.cells {
            let mut cells = filled(self.rows.saturating_mul(sample.columns()), 0.0)?;
            cells
                .chunks_mut(sample.columns().max(1))
                .enumerate()
                .for_each(|(row, to)| sample.read_row(row, to));
            // A NaN may have any bits, and must not pass for a word.
            cells.iter_mut().filter(|cell| cell.is_nan()).for_each(|cell| *cell = f64::NAN);
            self.cells = Cells::Own(cells);
        }
        let Cells::Own(cells) = &mut self.cells else { unreachable!() };
        Ok(cells)
    }

    /// Gives each different cell that is not missing to `code`, with its first row, and writes the
    /// answer in its place.
    pub(super) fn recode(
        &mut self,
        column: usize,
        mut code: impl FnMut(&Self, usize, f64) -> Result<f64>,
    ) -> Result<()> {
        let (mut words, mut numbers) = (filled(self.words(column).len(), None)?, BTreeMap::new());
        let width = self.width();
        for row in 0..self.rows {
            let cell = self.cells_mut()?[row * width + column];
            let known = match word_index(cell).and_then(|index| words.get_mut(index)) {
                Some(known) => known,
                None if cell.is_nan() => continue,
                None => numbers.entry(cell.to_bits()).or_insert(None),
            };
            self.cells_mut()?[row * width + column] = match *known {
                Some(coded) => coded,
                None => *known.insert(code(self, row, cell)?),
            };
        }
        Ok(())
    }

    /// Keeps the rows for which `keep`, given a row's index and cells, says so.
    pub(super) fn keep_rows(&mut self, mut keep: impl FnMut(usize, &[f64]) -> bool) -> Result<()> {
        let (width, mut kept) = (self.width(), 0);
        let mut numbers = collected((0..self.rows).map(|row| self.row_number(row) as u32))?;
        let cells = self.cells_mut()?;
        for row in 0..numbers.len() {
            let span = row * width..(row + 1) * width;
            if keep(row, &cells[span.clone()]) {
                cells.copy_within(span, kept * width);
                numbers[kept] = numbers[row];
                kept += 1;
            }
        }
        cells.truncate(kept * width);
        cells.shrink_to_fit();
        numbers.truncate(kept);
        (self.rows, self.numbers) = (kept, Some(numbers));
        Ok(())
    }

    /// Keeps these columns, in this order, without a second copy of the cells. None may repeat.
    pub(super) fn keep_columns(&mut self, kept: &[usize]) -> Result<()> {
        let (rows, width) = (self.rows, self.width());
        if kept.iter().copied().eq(0..width) {
            return Ok(());
        }
        // Neighbours move together.
        let runs = collected(kept.chunk_by(|a, b| a + 1 == *b))?;
        let (cells, mut row) = (self.cells_mut()?, reserved(kept.len())?);
        for index in 0..rows {
            let from = &cells[index * width..];
            row.clear();
            runs.iter().for_each(|run| row.extend_from_slice(&from[run[0]..][..run.len()]));
            cells[index * kept.len()..][..kept.len()].copy_from_slice(&row);
        }
        cells.truncate(rows * kept.len());
        cells.shrink_to_fit();
        let names = collected(kept.iter().map(|&column| self.names.list()[column].clone()))?;
        self.names = Names::new(names, self.names.are_given(), self.names.first);
        self.positions = collected(kept.iter().map(|&column| self.positions[column]))?;
        self.contents =
            collected(kept.iter().map(|&column| core::mem::take(&mut self.contents[column])))?;
        Ok(())
    }
}
