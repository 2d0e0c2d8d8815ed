//! Finding the separator and the first row from the top of a file.

use super::cell::{self, Marks};
use super::dates::looks_like_date;
use super::records::{NO_SEPARATOR, Record, Records};
use super::{Format, Header, Names};
use crate::text::counted;
use anyhow::Result;
use samedist::limits::COLUMNS;
use std::collections::BTreeMap;

/// The likelier of two separators that fit equally well comes first: 1,5;2,5 has two cells.
pub(super) const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// Records that the layout is judged from.
pub(super) const SAMPLED_RECORDS: usize = 200;

pub(super) struct Layout {
    pub separator: u8,
    /// A first column of row names has an empty name.
    pub names: Names,
    /// Rows start on this line or after it.
    pub first_line: u32,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Missing,
    Number(f64),
    Date,
    Word,
}

impl Kind {
    pub fn of(cell: &[u8], format: &Format) -> Self {
        match cell::number(cell, format, &mut Marks::default(), 0) {
            Some(value) if value.is_nan() => Self::Missing,
            Some(value) => Self::Number(value),
            None if str::from_utf8(cell).is_ok_and(looks_like_date) => Self::Date,
            None => Self::Word,
        }
    }

    pub fn number(self) -> Option<f64> {
        if let Self::Number(value) = self { Some(value) } else { None }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Date)
    }
}

/// The first records that are not blank, as one separator splits them.
pub(super) struct Top<'a> {
    format: &'a Format,
    pub separator: u8,
    pub records: Vec<Record>,
    /// How many of them, from the first, are comments. The last never counts as one.
    pub comments: usize,
    /// The most common number of cells, and how many records have it.
    pub width: usize,
    fitting: usize,
}

impl Layout {
    pub fn of(head: &[u8], format: &Format) -> Result<Self> {
        let split = |separator| Top::new(head, separator, format);
        let lines = split(NO_SEPARATOR);
        // Excel's way to name the separator.
        let declared = lines.records.first().and_then(|first| match first.get(0) {
            &[b's', b'e', b'p', b'=', separator] => Some(separator),
            _ => None,
        });
        if let Some(separator) = format.separator.or(declared) {
            return split(separator).layout();
        }
        let candidates =
            SEPARATORS.into_iter().map(split).filter(|top| top.beats_one_column(&lines));
        // Spaces are a last resort, since they also follow commas.
        let best = candidates.min_by_key(|top| (top.separator == b' ', usize::MAX - top.fitting));
        best.unwrap_or(lines).layout()
    }
}

/// A spreadsheet's #N/A or #DIV/0! starts no comment.
pub(super) fn is_comment(record: &Record) -> bool {
    let first = record.get(0);
    let failed = first.ends_with(b"!") || first == b"#N/A";
    (first.starts_with(b"#") && !failed) || first.starts_with(b"sep=")
}

/// A comment, or words that a spreadsheet has padded with empty cells.
pub(super) fn is_title(record: &Record, format: &Format) -> bool {
    let padded = record.len() > 1 && record.cells().skip(1).all(<[u8]>::is_empty);
    is_comment(record) || (padded && Kind::of(record.get(0), format) == Kind::Word)
}

impl<'a> Top<'a> {
    fn new(head: &[u8], separator: u8, format: &'a Format) -> Self {
        let (mut reader, mut records) = (Records::new(head, separator), Vec::new());
        let mut record = Record::default();
        while records.len() < SAMPLED_RECORDS {
            match reader.read(&mut record) {
                Ok(true) if record.line <= format.skip || record.is_blank() => {}
                Ok(true) => records.push(std::mem::take(&mut record)),
                // The head may stop inside a quote. A real fault is met again when rows are read.
                Ok(false) | Err(_) => break,
            }
        }
        let above_last = &records[..records.len().saturating_sub(1)];
        let comments = above_last.iter().take_while(|record| is_comment(record)).count();
        let mut widths = BTreeMap::new();
        records[comments..].iter().for_each(|record| *widths.entry(record.len()).or_insert(0) += 1);
        let commonest = widths.into_iter().max_by_key(|&(width, count)| (width > 1, count));
        let (width, fitting) = commonest.unwrap_or((0, 0));
        Self { format, separator, records, comments, width, fitting }
    }

    pub fn kind(&self, record: &Record, column: usize) -> Kind {
        Kind::of(record.get(column), self.format)
    }

    /// Whether this reading is better than taking each of the `lines` as one cell.
    fn beats_one_column(&self, lines: &Self) -> bool {
        let rows = &self.records[self.comments..];
        if rows.is_empty() {
            // A first line with too many cells stops this reading, and the reader will say so.
            let long = lines.records.first().is_some_and(|line| line.get(0).len() > COLUMNS);
            return long && self.separator != b' ';
        }
        let most = |rows: &[Record], test: &dyn Fn(&Record) -> bool| {
            2 * rows.iter().filter(|row| test(row)).count() >= rows.len()
        };
        if self.width < 2 || !most(rows, &|row| row.len() > 1) {
            return false;
        }
        // One name above 3,14 or 12 345 is one column.
        let (one_name, lines) = (rows[0].len() == 1, &lines.records[lines.comments..]);
        let whole = one_name && lines.iter().skip(1).all(|line| self.kind(line, 0) != Kind::Word);
        let numbers = |row: &Record| {
            (0..row.len()).filter_map(|column| self.kind(row, column).number()).count()
        };
        match self.separator {
            b',' => !whole,
            // Not "New York", "3 mm" or "1 May 2024".
            b' ' => {
                !whole
                    && most(rows, &|row| numbers(row) > usize::from(one_name))
                    && !most(lines, &|line| self.kind(line, 0) == Kind::Date)
            }
            _ => true,
        }
    }

    fn layout(self) -> Result<Layout> {
        let Self { separator, ref records, width, .. } = self;
        let mut notes = Vec::new();
        if records.is_empty() {
            // Either there is nothing, or the reader is about to say what is wrong with the first line.
            let first_line = self.format.skip.saturating_add(1);
            return Ok(Layout { separator, names: Names::numbered(0), first_line, notes });
        }
        let header = match self.format.header {
            Some(Header::Yes) if records[0].len() == width => Some(0),
            Some(Header::Yes) => Some(self.comments),
            Some(Header::No) => None,
            None => self.find_header(&mut notes)?,
        };
        let is_title = |record: &&Record| {
            is_title(record, self.format)
                || (record.len() == 1 && width > 1 && self.kind(record, 0) == Kind::Word)
        };
        let titles = header
            .unwrap_or_else(|| records[..records.len() - 1].iter().take_while(is_title).count());
        notes.extend(
            (titles > 0)
                .then(|| format!("passed over {} above the table", counted(titles, "line"))),
        );
        let names =
            header.map_or_else(|| Ok(Names::numbered(width)), |header| self.names(header))?;
        let first_line = records[titles].line.saturating_add(header.is_some().into());
        Ok(Layout { separator, names, first_line, notes })
    }
}
