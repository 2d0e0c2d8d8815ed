//! Filling a table with cells of any format, holding only the numbers and the distinct words.

use super::format::text;
use super::number::{Marks, is_missing};
use super::request::{Request, check_size, reserve};
use super::rows::Rows;
use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;
use samedist::limits::CATEGORIES;
use samedist::table::{Field, Kind, Names, Table, times::is_date, word_cell};

/// Past this many words, dates that will be left out anyway are not told apart.
const DATES_KEPT: usize = 4096;
/// Up to this many, comparing words is sooner than hashing one.
const FEW_WORDS: usize = 6;
/// What a word costs beyond its bytes.
const WORD_OVERHEAD: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Open,
    Wanted,
    Labels,
}

/// One file's table, and what else the file showed.
pub struct File {
    /// Its columns, as numbers and words.
    pub table: Table<'static>,
    /// The rows that follow an empty line.
    pub gaps: Vec<usize>,
    /// The sizes over 1 of an array's further dimensions, such as an image's height and width.
    pub row_shape: Vec<usize>,
}

/// What was found in a column, besides plain numbers.
#[derive(Default)]
pub(super) struct Contents {
    words: IndexSet<String, foldhash::fast::RandomState>,
    /// The word that stands for the dates that were not kept.
    any_date: Option<usize>,
    /// Whether each cell is a list, which was not read.
    pub nested: bool,
}

pub(super) struct Filler<'a> {
    names: Names,
    /// Row after row. A cell that holds a word is a NaN that carries its index.
    pub cells: Vec<f64>,
    /// The line on which each row starts, from 1.
    pub lines: Vec<u32>,
    /// "line", or "row" for a file without lines.
    line_noun: &'static str,
    pub columns: Vec<Contents>,
    pub roles: Vec<Role>,
    pub marks: Marks,
    pub request: Request<'a>,
    /// The text that has been unpacked, and what is held of it.
    pub text_bytes: u64,
    word_bytes: u64,
}

impl<'a> Filler<'a> {
    pub fn new(names: Names, line_noun: &'static str, request: Request<'a>) -> Self {
        let mut roles = vec![Role::Open; names.list().len()];
        for (list, role) in [(request.wanted, Role::Wanted), (request.labels, Role::Labels)] {
            names.find_all(list).into_iter().for_each(|column| roles[column] = role);
        }
        let columns = roles.iter().map(|_| Contents::default()).collect();
        let marks = Marks::new(roles.len(), request.format);
        Self {
            names,
            cells: Vec::new(),
            lines: Vec::new(),
            line_noun,
            columns,
            roles,
            marks,
            request,
            text_bytes: 0,
            word_bytes: 0,
        }
    }

    /// Makes room for more rows, within the limits.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let rows = self.lines.len().saturating_add(more);
        check_size(rows as u64, self.roles.len() as u64, self.word_bytes, self.request)?;
        reserve(&mut self.cells, more * self.roles.len())?;
        reserve(&mut self.lines, more)
    }

    /// The cell that stands for this text.
    pub fn cell(&mut self, column: usize, cell: &[u8], line: u32) -> Result<f64> {
        let Contents { words, any_date, .. } = &mut self.columns[column];
        let (role, word) = (self.roles[column], || str::from_utf8(cell).ok());
        let known = match words.len() {
            ..=FEW_WORDS => words.iter().position(|word| word.as_bytes() == cell),
            DATES_KEPT.. if role == Role::Open && word().is_some_and(is_date) => {
                Some(*any_date.get_or_insert_with(|| words.insert_full("1970-01-01".into()).0))
            }
            _ => word().and_then(|word| words.get_index_of(word)),
        };
        if let Some(index) = known {
            return Ok(word_cell(index));
        } else if is_missing(cell, self.request.format) {
            return Ok(f64::NAN);
        } else if role != Role::Labels
            && let Some(number) = self.marks.number(column, cell)
        {
            return Ok(number);
        }
        let word = text(cell, self.request.format);
        let word = word.with_context(|| format!("{} {line}", self.line_noun))?;
        let number = column + 1;
        ensure!(
            words.len() < CATEGORIES,
            "column {number} has more than {CATEGORIES} different labels, which is the limit"
        );
        words.try_reserve(1).ok().context("there is not enough memory to hold the labels")?;
        let (index, is_new) = words.insert_full(word.into());
        self.word_bytes += u64::from(is_new) * (word.len() as u64 + WORD_OVERHEAD);
        self.reserve(0).map(|()| word_cell(index))
    }

    pub fn finish(self) -> Result<File> {
        ensure!(!self.lines.is_empty(), "there is a header, but 0 rows below it");
        let field = |Contents { words, nested, .. }| {
            let mut field = Field::with_labels("", words);
            field.kind = if nested { Kind::Unreadable } else { Kind::Text };
            field
        };
        let fields = self.columns.into_iter().map(field).collect();
        let table =
            Table::from_text("", self.names, fields, self.cells, (self.line_noun, self.lines));
        Ok(File { table, gaps: Vec::new(), row_shape: Vec::new() })
    }

    fn drop_last_column(&mut self) {
        let (width, mut place) = (self.columns.len(), 0);
        self.cells.retain(|_| {
            place += 1;
            place % width != 0
        });
        self.columns.pop();
        self.names = Names::numbered(width - 1, 1);
    }
}

pub(super) fn from_text(mut rows: Rows, request: Request) -> Result<File> {
    let format = &rows.format.clone();
    let mut filler = Filler::new(rows.layout.names.clone(), "line", Request { format, ..request });
    std::mem::swap(&mut filler.marks, &mut rows.layout.marks);
    let (last, mut last_used) = (filler.roles.len() - 1, false);
    let (mut numbers, mut gaps) = (vec![0.0; last + 1], Vec::new());
    while let Some(row) = rows.next()? {
        row?;
        filler.reserve(1)?;
        let record = &rows.record;
        gaps.extend(Some(filler.lines.len()).filter(|&row| row > 0 && rows.after_gap));
        filler.lines.push(record.line);
        last_used |= !record.get(last).is_empty();
        for (column, (number, cell)) in numbers.iter_mut().zip(record.untrimmed()).enumerate() {
            *number = match filler.marks.quick_number(column, cell) {
                Some(number) if filler.roles[column] != Role::Labels => number,
                _ => filler.cell(column, cell.trim_ascii(), record.line)?,
            };
        }
        filler.cells.extend_from_slice(&numbers);
    }
    // With no header to say so, an empty last column is only a separator at the end of each line.
    if !filler.names.are_given() && last > 0 && !last_used {
        filler.drop_last_column();
    }
    let notes = rows.notes(filler.lines.len())?;
    let mut file = File { gaps, ..filler.finish()? };
    file.table.notes = notes;
    Ok(file)
}
