//! Splitting text into lines, and lines into cells.

use anyhow::{Result, ensure};
use csv_core::ReadRecordResult;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::{memchr, memchr_iter, memchr2};
use samedist::limits::COLUMNS;
use std::collections::VecDeque;

pub(super) type Input<'a> = Box<dyn std::io::BufRead + 'a>;

/// The most bytes in one record.
pub(super) const LONGEST_LINE: usize = 64 << 20;
/// The most in one line. Spaces may pad each column.
const MOST_SEPARATORS: usize = 4 * COLUMNS;
/// The most lines in one record, so that a stream gets past a quote that never closes.
const MOST_LINES: usize = 10_000;
/// A quote that runs over this many rows is stray, whatever follows.
const CERTAIN_ROWS: usize = 3;

/// Lines that end in LF, CRLF or CR, which can be looked at before they are taken.
pub(super) struct Lines<'a> {
    input: Input<'a>,
    pub ahead: VecDeque<Vec<u8>>,
    /// The number of the last line taken, from 1.
    pub number: u32,
    pub fault: Option<anyhow::Error>,
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, ahead: VecDeque::new(), number: 0, fault: None, after_return: false }
    }

    /// Never waits for a byte past the line's end. Returns false at the end of the input.
    fn read(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        while line.len() <= LONGEST_LINE {
            let buffered = self.input.fill_buf()?;
            let Some(&first) = buffered.first() else { return Ok(!line.is_empty()) };
            let start = usize::from(self.after_return && first == b'\n');
            let end = memchr2(b'\r', b'\n', &buffered[start..]).map(|at| start + at);
            line.extend_from_slice(&buffered[start..end.unwrap_or(buffered.len())]);
            self.after_return = end.is_some_and(|end| buffered[end] == b'\r');
            let used = end.map_or(buffered.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() {
                return Ok(true);
            }
        }
        let number = self.number as usize + self.ahead.len() + 1;
        anyhow::bail!("line {number} is longer than the limit of {LONGEST_LINE} bytes")
    }

    /// The line that comes after `skipped` others. A fault waits until those before it are taken.
    pub fn peek(&mut self, skipped: usize) -> Option<&[u8]> {
        while self.ahead.len() <= skipped && self.fault.is_none() {
            let mut line = Vec::new();
            match self.read(&mut line) {
                Ok(true) => self.ahead.push_back(line),
                Ok(false) => break,
                Err(fault) => self.fault = Some(fault),
            }
        }
        self.ahead.get(skipped).map(Vec::as_slice)
    }

    /// Passes over lines that have been looked at.
    pub fn pass(&mut self, count: usize) {
        self.ahead.drain(..count);
        self.number = self.number.saturating_add(count as u32);
    }

    /// Puts the next line in `record`, which is still to be split. Returns false at the end.
    pub fn take(&mut self, record: &mut Record) -> Result<bool> {
        match self.ahead.pop_front() {
            Some(line) => record.bytes = line,
            None if self.fault.is_some() => return self.fault.take().map_or(Ok(false), Err),
            None if self.read(&mut record.bytes)? => {}
            None => return Ok(false),
        }
        self.number = self.number.saturating_add(1);
        (record.line, record.last_line) = (self.number, self.number);
        Ok(true)
    }
}

/// A line's cells, without their quotes.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub bytes: Vec<u8>,
    spans: Vec<(usize, usize)>,
    pub line: u32,
    pub last_line: u32,
    pub starts_quoted: bool,
}

impl Record {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        self.spans.get(index).map_or(&[], |&(start, end)| self.bytes[start..end].trim_ascii())
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.untrimmed().map(<[u8]>::trim_ascii)
    }

    pub fn untrimmed(&self) -> impl Iterator<Item = &[u8]> {
        let bytes = self.bytes.as_slice();
        self.spans.iter().map(|&(start, end)| &bytes[start..end])
    }

    /// Whether there is nothing here, or only the fence around a table copied from Markdown.
    pub fn is_blank(&self) -> bool {
        self.cells().all(<[u8]>::is_empty) || self.bytes.starts_with(b"```")
    }

    /// Whether there are this many cells, and perhaps more that are empty.
    pub fn fits(&self, width: usize) -> bool {
        self.len() >= width && (width..self.len()).all(|extra| self.get(extra).is_empty())
    }
}

/// Cells are short, so one search that marks 64 bytes is much faster than a search for each.
#[inline(always)]
fn find_cells(simd: impl Simd, line: &[u8], separator: u8, spans: &mut Vec<(usize, usize)>) {
    let ((blocks, rest), mut start) = (line.as_chunks::<64>(), 0);
    let mut last = [!separator; 64];
    last[..rest.len()].copy_from_slice(rest);
    last[rest.len()] = separator;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        if spans.len() > MOST_SEPARATORS {
            return;
        }
        let mut marked = u8x64::from_slice(simd, block).simd_eq(separator).to_bitmask();
        spans.extend((0..marked.count_ones()).map(|_| {
            let end = 64 * index + marked.trailing_zeros() as usize;
            marked &= marked - 1;
            (std::mem::replace(&mut start, end + 1), end)
        }));
    }
}

pub(super) struct Splitter {
    pub separator: u8,
    level: Level,
    quoting: bool,
    /// Slow to make, and seldom needed.
    parser: Option<Box<csv_core::Reader>>,
}

impl Splitter {
    pub fn new(separator: u8, quoting: bool) -> Self {
        Self { separator, level: Level::new(), quoting, parser: None }
    }

    /// Returns false if a quote is left open, and has then split at every separator.
    pub fn split(&mut self, record: &mut Record) -> Result<bool> {
        let Record { bytes, spans, line, starts_quoted, .. } = record;
        // A run of spaces is one separator.
        let is_cell = |span: &(usize, usize)| span.0 < span.1 || self.separator != b' ';
        spans.clear();
        dispatch!(self.level, simd => find_cells(simd, bytes, self.separator, spans));
        if self.separator == b' ' && spans.len() <= MOST_SEPARATORS {
            spans.retain(is_cell);
        }
        ensure!(spans.len() < COLUMNS + 2, "line {line} passes the limit of {COLUMNS} columns");
        *starts_quoted = bytes.starts_with(b"\"");
        if !self.quoting || memchr(b'"', bytes).is_none() {
            return Ok(true);
        }

        // Most quotes only wrap a whole cell, which takes no parser.
        let mut quotes = memchr_iter(b'"', bytes).count();
        for (start, end) in spans.iter_mut() {
            if quotes > 0
                && let cell @ [b'"', .., b'"'] = bytes[*start..*end].trim_ascii()
            {
                *start = *end - bytes[*start..*end].trim_ascii_start().len() + 1;
                (*end, quotes) = (*start + cell.len() - 2, quotes - 2);
            }
        }
        if quotes == 0 {
            return Ok(true);
        }
        let (mut cells, mut ends) = (vec![0; bytes.len() + 1], vec![0; bytes.len() + 3]);
        let parser = self.parser.get_or_insert_with(|| {
            // R's write.table writes a quote inside a cell as \".
            let escape = (self.separator == b' ').then_some(b'\\');
            csv_core::ReaderBuilder::new().delimiter(self.separator).escape(escape).build().into()
        });
        parser.reset();
        let (_, _, written, count) = parser.read_record(bytes, &mut cells, &mut ends[1..]);
        let last = parser.read_record(b"\n", &mut cells[written..], &mut ends[1 + count..]);
        if last.0 == ReadRecordResult::Record {
            let parsed = ends.windows(2).take(count + 1).map(|ends| (ends[0], ends[1]));
            (*bytes, *spans) = (cells, parsed.filter(is_cell).collect());
        }
        Ok(last.0 == ReadRecordResult::Record)
    }

    /// Joins to a record whose quote is open the lines up to the one that closes it. Returns false
    /// for a stray quote: one that never closes, or runs over what `is_row` takes for rows.
    pub fn close_quote(
        &mut self,
        record: &mut Record,
        lines: &mut Lines,
        is_row: impl Fn(&Record) -> bool,
    ) -> Result<bool> {
        let (mut joined, mut rows) = (record.clone(), 0);
        for count in 1..=MOST_LINES {
            let Some(line) = lines.peek(count - 1) else { break };
            joined.bytes.extend(b"\n".iter().chain(line));
            let closes = memchr_iter(b'"', line).count() % 2 == 1;
            let mut alone = Record { bytes: line.into(), ..Record::default() };
            self.split(&mut alone)?;
            // The end of a first cell is followed by the rest of a row, and so looks like one.
            rows += usize::from(is_row(&alone) && (!closes || is_row(record)));
            let is_stray = 2 * rows > count && (closes || rows >= CERTAIN_ROWS);
            if is_stray || joined.bytes.len() > LONGEST_LINE {
                break;
            } else if closes && self.split(&mut joined)? {
                lines.pass(count);
                *record = Record { last_line: lines.number, ..joined };
                return Ok(true);
            }
        }
        Ok(false)
    }
}
