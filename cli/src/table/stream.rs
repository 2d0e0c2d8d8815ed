//! Rows of known columns, one at a time, from input that may never end.

use super::cell::{self, Marks};
use super::conform::Codebook;
use super::dates::seconds;
use super::header::header_names;
use super::layout::{Kind, SEPARATORS, is_comment, is_title};
use super::records::{LONGEST_LINE, NO_SEPARATOR, Record, Records, decoded};
use super::{Decimal, EmptyRows, Field, Format, Header, Names, Request, Table, npy};
use crate::text::{listed, quoted};
use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, Cursor, Read};

/// A line's number, and its cells or what is wrong with them.
pub type Line<'a> = (u32, Result<&'a [f64]>);

/// Lines of text that may stand above the header.
const MOST_TITLES: usize = 20;

/// A reader that never waits for more than the row it returns.
pub struct Stream<'a> {
    source: Source<'a>,
}

enum Source<'a> {
    Text(Box<Text<'a>>),
    /// A `.npy` array, and the next row.
    Array(Box<Table>, usize),
}

struct Text<'a> {
    records: Records<Box<dyn BufRead + 'a>>,
    record: Record,
    start: Start,
    fields: &'a [Field],
    books: Vec<Option<Codebook>>,
    format: &'a Format,
    marks: Marks,
    row: Vec<f64>,
}

/// What the first line of the table says about the rest.
struct Start {
    separator: u8,
    width: usize,
    /// The column of each field.
    columns: Vec<usize>,
    first_line: u32,
}

impl<'a> Stream<'a> {
    /// Reads up to the header or, if there is none, the first row.
    pub fn open(
        name: &str,
        mut input: impl BufRead + 'a,
        fields: &'a [Field],
        request: Request<'a>,
    ) -> Result<Self> {
        let (format, row) = (request.format, vec![0.0; fields.len()]);
        if input.fill_buf().with_context(|| name.to_owned())?.first() == npy::MAGIC.first() {
            let table = Table::read(name, input, request)?.conform(fields, true, format)?;
            return Ok(Self { source: Source::Array(table.into(), 0) });
        }
        let (mut input, mut head) = (decoded(input, format), Vec::new());
        let start =
            find_start(&mut input, &mut head, fields, format).with_context(|| name.to_owned())?;
        let input: Box<dyn BufRead> = Box::new(Cursor::new(head).chain(input));
        let books = fields.iter().map(|field| field.levels.as_deref().map(Codebook::new)).collect();
        let (records, record, marks) =
            (Records::new(input, start.separator), Record::default(), Marks::default());
        let text = Text { records, record, start, fields, books, format, marks, row };
        Ok(Self { source: Source::Text(text.into()) })
    }

    /// The next row's line and cells, or `None` at the end. Missing cells are NaN. After an
    /// error in the cells, the stream can go on.
    pub fn next_row(&mut self) -> Result<Option<Line<'_>>> {
        Ok(match &mut self.source {
            Source::Text(text) => text.advance()?.then(|| (text.record.line, text.parse())),
            Source::Array(table, next) => {
                table.cells().chunks(table.width()).nth(*next).map(|cells| {
                    *next += 1;
                    (table.line(*next - 1), Ok(cells))
                })
            }
        })
    }
}

/// Appends the next line to `head`, with its line end. Returns false at the end of the input.
fn read_line(input: &mut impl BufRead, head: &mut Vec<u8>) -> Result<bool> {
    let before = head.len();
    loop {
        let buffered = input.fill_buf()?;
        let end = memchr::memchr2(b'\r', b'\n', buffered).map(|at| at + 1);
        let taken = end.unwrap_or(buffered.len());
        head.extend_from_slice(&buffered[..taken]);
        input.consume(taken);
        ensure!(
            head.len() <= LONGEST_LINE,
            "the first line is longer than the limit of {LONGEST_LINE} bytes"
        );
        if end.is_some() || taken == 0 {
            return Ok(head.len() > before);
        }
    }
}

/// Reads lines into `head` until one is the header or a row.
fn find_start(
    input: &mut impl BufRead,
    head: &mut Vec<u8>,
    fields: &[Field],
    format: &Format,
) -> Result<Start> {
    // The line and the number of filled cells of each title so far.
    let (mut line, mut from, mut titles) = (0, 0, Vec::<(u32, usize)>::new());
    while titles.len() <= MOST_TITLES && read_line(input, head)? {
        line += u32::from(from == 0 || head[from - 1..] != *b"\r\n");
        let splits = splits(&head[std::mem::replace(&mut from, head.len())..], line, format);
        if line <= format.skip || splits.iter().any(|(_, record)| record.is_blank()) {
            continue;
        }
        for (separator, record) in splits.iter().filter(|_| format.header != Some(Header::No)) {
            if let Some(columns) = header_columns(record, fields, format)? {
                return Ok(Start {
                    separator: *separator,
                    width: record.len(),
                    columns,
                    first_line: line + 1,
                });
            }
        }
        // Rows under a header that did not match must not be read by position.
        let misnamed = titles.last().is_some_and(|&(_, cells)| cells >= fields.len());
        if let Some(&(separator, _)) =
            splits.iter().find(|(_, record)| is_row(record, fields, format) && !misnamed)
        {
            return Ok(Start {
                separator,
                width: fields.len(),
                columns: (0..fields.len()).collect(),
                first_line: line,
            });
        }
        let records = splits
            .iter()
            .filter(|(separator, record)| *separator != b' ' && !is_comment(record))
            .map(|split| &split.1);
        let filled =
            records.clone().map(|record| record.cells().filter(|cell| !cell.is_empty()).count());
        titles.push((line, filled.max().unwrap_or(0)));
        if records.flat_map(Record::cells).any(|cell| Kind::of(cell, format).number().is_some()) {
            break;
        }
    }
    let Some(&(line, cells)) = titles.iter().rev().max_by_key(|title| title.1) else {
        return Ok(Start {
            separator: NO_SEPARATOR,
            width: 0,
            columns: Vec::new(),
            first_line: u32::MAX,
        });
    };
    let (count, names) = (fields.len(), listed(fields.iter().map(|field| quoted(&field.name))));
    bail!(
        "line {line} has {cells} cells, and is neither a header with the model's columns nor a row of their {count} values ({names})"
    )
}

/// The line under each separator that it has, and then as one cell.
fn splits(text: &[u8], line: u32, format: &Format) -> Vec<(u8, Record)> {
    let present = SEPARATORS.into_iter().filter(|separator| text.trim_ascii().contains(separator));
    let separators = format
        .separator
        .map_or_else(|| present.chain([NO_SEPARATOR]).collect(), |given| vec![given]);
    let split = |separator| {
        let mut record = Record::default();
        Records::new(text, separator).read(&mut record).ok()?;
        record.line = line;
        Some((separator, record))
    };
    separators.into_iter().filter_map(split).collect()
}

/// The column of each field, if this is a header: one with their names or, if they have none, as
/// many words.
fn header_columns(
    record: &Record,
    fields: &[Field],
    format: &Format,
) -> Result<Option<Vec<usize>>> {
    if fields.iter().all(|field| field.named) {
        return Ok(Names::new(header_names(record)?, true).places(fields));
    }
    let columns = usize::from(record.len() > 1 && record.get(0).is_empty())..record.len();
    let words = columns.clone().all(|column| Kind::of(record.get(column), format) == Kind::Word);
    let numeric = fields.iter().any(|field| field.levels.is_none());
    let is_header = format.header == Some(Header::Yes) || (words && numeric && !is_comment(record));
    Ok((is_header && columns.len() == fields.len()).then(|| columns.collect()))
}

fn is_row(record: &Record, fields: &[Field], format: &Format) -> bool {
    let fits = |(cell, field): (&[u8], &Field)| {
        field.levels.is_some() || Kind::of(cell, format) != Kind::Word
    };
    record.check_width(fields.len()).is_ok()
        && record.cells().zip(fields).all(fits)
        && !is_title(record, format)
}

impl Text<'_> {
    fn advance(&mut self) -> Result<bool> {
        while self.records.read(&mut self.record)? {
            let observed =
                self.format.empty_rows == Some(EmptyRows::Missing) && self.record.len() > 1;
            if self.record.line >= self.start.first_line && (observed || !self.record.is_blank()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn parse(&mut self) -> Result<&[f64]> {
        let (line, format, mut marks) = (self.record.line, self.format, self.marks);
        self.record.check_width(self.start.width)?;
        for (index, &column) in self.start.columns.iter().enumerate() {
            let cell = self.record.get(column);
            let place = || format!("line {line}, column {}", quoted(&self.fields[index].name));
            self.row[index] = match &self.books[index] {
                Some(_) if cell::is_missing(cell, format) => f64::NAN,
                Some(book) => book.code(cell::text(cell, line)?),
                None => match cell::number(cell, format, &mut marks, line) {
                    Some(number) => number,
                    None => {
                        let word = cell::text(cell, line)?;
                        seconds(word).with_context(|| {
                            format!("{}: {} is not a number", place(), quoted(word))
                        })?
                    }
                },
            };
            // Later rows cannot be waited for, so the rows so far must settle what a comma means.
            let settled = marks.certain[Decimal::Comma as usize].is_some()
                && marks.first(Decimal::Point).is_none();
            ensure!(
                format.decimal.is_some() || marks.first(Decimal::Comma).is_none() || settled,
                "{}: a comma may mark decimals or thousands; pass --decimal point or --decimal comma",
                place()
            );
        }
        self.marks = marks;
        Ok(&self.row)
    }
}
