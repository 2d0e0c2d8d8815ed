//! Tables from files. A [`Table`] is one file as it was written; a [`Frame`] is the chosen columns
//! of one or two tables, typed and coded for the core.

mod cell;
mod conform;
mod dates;
mod delimited;
mod format;
mod frame;
mod groups;
mod header;
mod labels;
mod layout;
mod npy;
mod records;
mod stream;
mod typing;

pub use format::{Choice, Decimal, EmptyRows, Format, Header, LetterCase};
pub use frame::{Field, Frame, LeftOut};
pub use records::LONGEST_LINE;
pub use stream::Stream;

use crate::text::{listed, name_key, quoted};
use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexSet;
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

/// What a table is read for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// How the file is written.
    pub format: &'a Format,
    /// Columns whose cells are labels, even where they look like numbers.
    pub labels: &'a [String],
    /// Columns that were asked for by name, whose dates must be kept.
    pub wanted: &'a [String],
    /// Bytes that the cells may take.
    pub memory_limit: u64,
}

/// One file's cells.
#[derive(Clone)]
pub struct Table {
    /// The file's name, for messages.
    pub source: String,
    /// What was passed over, for the report.
    pub notes: Vec<String>,
    /// The rows that follow an empty line.
    pub gaps: Vec<usize>,
    names: Names,
    columns: Rc<[Contents]>,
    /// The decimal marks of all the columns of numbers together.
    marks: cell::Marks,
    /// Row after row. A cell that holds a word is a NaN that carries its index; see [`cell`].
    cells: Vec<f64>,
    /// The line on which each row starts, from 1.
    lines: Vec<u32>,
    /// "line", or "row" for a file without lines.
    line_noun: &'static str,
}

/// What was found in a column, besides plain numbers.
#[derive(Default)]
struct Contents {
    words: IndexSet<Box<str>>,
    marks: cell::Marks,
}

/// The columns' names, and the ways to find one.
#[derive(Clone)]
struct Names {
    list: Vec<String>,
    /// Whether they come from a header.
    given: bool,
    by_key: HashMap<String, Vec<usize>>,
}

impl Names {
    fn new(list: Vec<String>, given: bool) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (index, name) in list.iter().enumerate() {
            by_key.entry(name_key(name)).or_default().push(index);
        }
        Self { list, given, by_key }
    }

    fn numbered(width: usize) -> Self {
        Self::new((0..width).map(Self::placeholder).collect(), false)
    }

    fn placeholder(index: usize) -> String {
        format!("column {}", index + 1)
    }

    /// The column with exactly this name or, failing that, the only one that is spelled like it.
    fn matching(&self, name: &str) -> Option<usize> {
        match self.by_key.get(&name_key(name))?.as_slice() {
            &[only] => Some(only),
            several => several.iter().copied().find(|&index| self.list[index] == name),
        }
    }

    /// As a user may give it: by name, or by its number from 1.
    fn find(&self, name: &str) -> Option<usize> {
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1);
        self.matching(name).or_else(|| numbered().filter(|&index| index < self.list.len()))
    }
}

impl Table {
    /// Reads delimited text or a `.npy` array, whichever the bytes are.
    pub fn read(source: &str, mut input: impl Read, request: Request) -> Result<Self> {
        let mut start = Vec::new();
        let read = input.by_ref().take(npy::MAGIC.len() as u64).read_to_end(&mut start);
        read.with_context(|| source.to_owned())?;
        let input = start.as_slice().chain(input);
        let table = if start == npy::MAGIC {
            npy::read(input, request)
        } else {
            delimited::read(input, request)
        };
        Ok(Self { source: source.into(), ..table.with_context(|| source.to_owned())? })
    }

    fn new(names: Names, line_noun: &'static str) -> Self {
        let (source, notes, gaps, columns, marks, cells, lines) = Default::default();
        Self { source, notes, gaps, names, columns, marks, cells, lines, line_noun }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names.list.len()
    }

    /// The cells, row after row. They are all numbers once the table is part of a [`Frame`].
    pub fn cells(&self) -> &[f64] {
        &self.cells
    }

    /// One column's cells.
    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.cells.iter().copied().skip(column).step_by(self.width())
    }

    fn column_mut(&mut self, column: usize) -> impl Iterator<Item = &mut f64> {
        let width = self.width();
        self.cells.iter_mut().skip(column).step_by(width)
    }

    /// The line of the file on which a row starts, from 1. In a `.npy` file, the row from 1.
    pub fn line(&self, row: usize) -> u32 {
        self.lines[row]
    }

    /// What [`Table::line`] counts.
    pub fn line_noun(&self) -> &'static str {
        self.line_noun
    }

    /// The file, and the line and column where there are any, to start a message with.
    pub fn place(&self, row: Option<usize>, column: Option<usize>) -> String {
        let line = row.and_then(|row| self.lines.get(row));
        let name = column.and_then(|column| self.names.list.get(column));
        let parts = [
            line.map(|line| format!("{} {line}", self.line_noun)),
            name.map(|name| match self.names.given {
                true => format!("column {}", quoted(name)),
                false => name.clone(),
            }),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            within if within.is_empty() => self.source.clone(),
            within => format!("{}: {within}", self.source),
        }
    }

    /// The column with this name, in any letter case, or with this number from 1.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.find(name)
    }

    /// As [`Table::find`], with an error that lists the columns.
    pub fn require(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let names = listed(self.names.list.iter().map(|name| quoted(name)));
            anyhow!("{}: there is no column {}; the columns are {names}", self.source, quoted(name))
        })
    }

    /// Keeps the rows for which `keep`, given a row's number and cells, says so.
    pub fn keep_rows(&mut self, keep: impl Fn(usize, &[f64]) -> bool) {
        let (width, mut kept) = (self.width(), 0);
        for row in 0..self.rows() {
            let cells = row * width..(row + 1) * width;
            if keep(row, &self.cells[cells.clone()]) {
                self.cells.copy_within(cells, kept * width);
                self.lines[kept] = self.lines[row];
                kept += 1;
            }
        }
        self.lines.truncate(kept);
        self.cells.truncate(kept * width);
        self.cells.shrink_to_fit();
    }

    /// Keeps these columns, in this order, without a second copy of the cells. None may repeat.
    fn keep_columns(&mut self, kept: &[usize]) {
        let width = self.width();
        if !kept.iter().copied().eq(0..width) {
            let mut row = vec![0.0; width];
            for index in 0..self.rows() {
                row.copy_from_slice(&self.cells[index * width..][..width]);
                let cells = self.cells[index * kept.len()..].iter_mut();
                cells.zip(kept).for_each(|(cell, &column)| *cell = row[column]);
            }
            self.cells.truncate(self.rows() * kept.len());
            self.cells.shrink_to_fit();
        }
        let names = kept.iter().map(|&column| self.names.list[column].clone());
        self.names = Names::new(names.collect(), self.names.given);
        self.columns = Rc::default();
    }
}

/// Makes room for more items, or says that there is none.
fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).ok().context("there is not enough memory to hold the table")
}

fn check_size(rows: u64, columns: u64, bytes: u64, request: Request) -> Result<()> {
    use samedist::limits::{COLUMNS, ROWS};
    ensure!(columns <= COLUMNS as u64, "there are {columns} columns, and the limit is {COLUMNS}");
    ensure!(rows <= ROWS as u64, "there are more than {ROWS} rows, which is the limit");
    let limit = request.memory_limit;
    ensure!(bytes <= limit, "the table takes more than {limit} bytes; raise --memory-limit");
    Ok(())
}
