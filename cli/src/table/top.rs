//! The first records of a text file as one separator splits them, and what their columns hold.

use super::format::{Format, Quotes};
use super::number::{any_number, is_missing};
use super::records::{Lines, Record, Splitter};
use anyhow::Result;
use samedist::table::times::{is_clock, is_date, names_month};
use std::collections::BTreeMap;

/// The last of the top's lines, which are taken to be rows of the table.
const BOTTOM_LINES: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Missing,
    Word,
    Time,
    Number,
}

impl Kind {
    pub fn of(cell: &[u8], format: &Format) -> Self {
        match str::from_utf8(cell) {
            _ if is_missing(cell, format) => Self::Missing,
            // A column may be named inf.
            _ if !cell[0].is_ascii_alphabetic() && any_number(cell).is_some() => Self::Number,
            Ok(word) if is_date(word) || is_clock(word) => Self::Time,
            _ => Self::Word,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Time)
    }
}

/// Whether a line is surely a comment. One such as #ff0000 may be a row.
pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#' | b'%'] | [b'#' | b'%', b' ' | b'#' | b'%', ..])
        || line.starts_with(b"sep=")
}

/// The first records that are not blank, as one separator splits them.
pub(super) struct Top<'a> {
    pub format: &'a Format,
    pub splitter: Splitter,
    pub records: Vec<Record>,
    /// The comments above the first of them.
    pub comments: Vec<Record>,
    /// The number of cells in the records that hold the most values, and how many values that is.
    pub width: usize,
    values: usize,
}

impl<'a> Top<'a> {
    pub fn new(head: &Lines, separator: u8, format: &'a Format) -> Result<Self> {
        let mut lines = Lines::new(Box::new(std::io::empty()));
        (lines.ahead, lines.number) = (head.ahead.clone(), head.number);
        let mut splitter = Splitter::new(separator, format.quotes != Some(Quotes::Plain));
        let (mut records, mut comments, mut record) = (Vec::new(), Vec::new(), Record::default());
        let mut widths = BTreeMap::<usize, (usize, usize)>::new();
        while lines.take(&mut record)? {
            let (is_comment, closed) = (is_comment(&record.bytes), splitter.split(&mut record)?);
            if is_comment {
                comments.extend(records.is_empty().then(|| record.clone()));
            } else if !record.is_blank() {
                let width = record.len();
                let is_row = |line: &Record| line.len() == width && width > 1;
                _ = closed || splitter.close_quote(&mut record, &mut lines, is_row)?;
                let (values, count) = widths.entry(record.len()).or_default();
                *values += record.cells().filter(|cell| Kind::of(cell, format).is_value()).count();
                *count += 1;
                records.push(std::mem::take(&mut record));
            }
        }
        let best = widths.into_iter().max_by_key(|&(width, tally)| (width > 1, tally));
        let (width, (values, _)) = best.unwrap_or_default();
        Ok(Self { format, splitter, records, comments, width, values })
    }

    pub fn kind(&self, record: &Record, column: usize) -> Kind {
        Kind::of(record.get(column), self.format)
    }

    /// Spaces come last, since they also follow commas. Then a width must hold below any preamble.
    pub fn rank(&self) -> (bool, bool, usize) {
        let fits = |record: &Record| record.len() == self.width;
        let fitting = self.records.iter().filter(|row| fits(row)).count();
        (self.splitter.separator != b' ', most(bottom(&self.records), fits), fitting)
    }

    /// Whether this reading is better than taking each line as one cell.
    pub fn beats(&self, whole: &Self) -> bool {
        let (rows, lines) = (&self.records, &whole.records);
        // One name above 3,14 or 12 345 is one column.
        let one_name = rows.first().is_some_and(|first| first.len() == 1);
        let are_values = lines.iter().skip(1).all(|line| whole.kind(line, 0) != Kind::Word);
        let splits = if self.splitter.separator == b' ' {
            // Not "New York", "3 mm" or "1 May 2024".
            let numbers = |row: &Record| row.cells().filter_map(any_number).count();
            most(bottom(rows), |row| row.len() > 1 && numbers(row) > usize::from(one_name))
                && !most(lines, |line| str::from_utf8(&line.bytes).is_ok_and(names_month))
        } else {
            most(rows, |row| row.len() > 1) || (self.rank().2 > 2 && self.values > whole.values)
        };
        self.width > 1 && splits && !(one_name && are_values)
    }

    /// What each column mostly holds, well below any header.
    pub fn kinds(&self) -> Vec<Kind> {
        let full = Vec::from_iter(self.records.iter().filter(|row| row.len() == self.width));
        let commonest = |column| {
            let kinds = Vec::from_iter(bottom(&full).iter().map(|row| self.kind(row, column)));
            let count = |kind: &Kind| kinds.iter().filter(|&other| other == kind).count();
            let present = [Kind::Word, Kind::Time, Kind::Number].into_iter();
            present.filter(|kind| count(kind) > 0).max_by_key(count).unwrap_or(Kind::Missing)
        };
        (0..self.width).map(commonest).collect()
    }
}

fn bottom<T>(records: &[T]) -> &[T] {
    &records[(records.len() / 2).max(records.len().saturating_sub(BOTTOM_LINES))..]
}

fn most(records: &[Record], test: impl Fn(&Record) -> bool) -> bool {
    2 * records.iter().filter(|record| test(record)).count() >= records.len()
}
