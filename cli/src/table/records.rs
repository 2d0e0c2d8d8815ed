//! Splitting text into records, with the line on which each starts.

use super::Format;
use anyhow::{Result, bail, ensure};
use csv_core::ReadRecordResult;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// The most bytes in one record.
pub const LONGEST_LINE: usize = 64 << 20;

const BUFFER: usize = 1 << 16;

/// The separator of a table with one column: a byte that UTF-8 never holds.
pub(super) const NO_SEPARATOR: u8 = 0xff;

/// The input as UTF-8, going by its byte-order mark or the encoding given.
pub(super) fn decoded<R: Read>(input: R, format: &Format) -> impl BufRead + use<R> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(format.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::with_capacity(BUFFER, builder.build(input))
}

/// A line's cells, without their quotes.
#[derive(Clone, Default)]
pub(super) struct Record {
    bytes: Vec<u8>,
    spans: Vec<(usize, usize)>,
    pub line: u32,
    pub after_blank_line: bool,
    pub starts_quoted: bool,
}

impl Record {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        self.spans.get(index).map_or(&[], |&(start, end)| trimmed(&self.bytes[start..end]))
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether there is nothing here, or only the fence around a table copied from Markdown.
    pub fn is_blank(&self) -> bool {
        self.cells().all(<[u8]>::is_empty) || (self.len() == 1 && self.get(0).starts_with(b"```"))
    }

    /// Refuses a record that has too few cells, or more that are not empty.
    pub fn check_width(&self, width: usize) -> Result<()> {
        let (line, count) = (self.line, self.len());
        let fits = count >= width && (width..count).all(|extra| self.get(extra).is_empty());
        ensure!(
            fits,
            "line {line}: expected {width} cells, as in the rest of the table, but found {count}"
        );
        Ok(())
    }
}

#[inline]
fn trimmed(cell: &[u8]) -> &[u8] {
    match cell {
        [first, .., last] if *first > b'"' && *last > b' ' => cell,
        // A quote that follows a space is no quote to the CSV parser.
        _ => match cell.trim_ascii() {
            [b'"', inside @ .., b'"'] if cell[0] == b' ' => inside.trim_ascii(),
            cell => cell,
        },
    }
}

pub(super) struct Records<R> {
    input: R,
    parser: csv_core::Reader,
    separator: u8,
    ends: Vec<usize>,
    line: u32,
    after_return: bool,
}

impl<R: BufRead> Records<R> {
    pub fn new(input: R, separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { input, parser, separator, ends: vec![0; 16], line: 1, after_return: false }
    }

    /// Counts LF, CRLF or CR as one line end.
    fn count_line_end(&mut self, byte: u8) {
        let ends_line = byte == b'\r' || !self.after_return;
        self.line = self.line.saturating_add(ends_line.into());
        self.after_return = byte == b'\r';
    }

    /// Reads the next record that is not an empty line. Returns false at the end of the input.
    pub fn read(&mut self, record: &mut Record) -> Result<bool> {
        let expected_line = self.line;
        let first = loop {
            match self.input.fill_buf()?.first() {
                None => return Ok(false),
                Some(&byte @ (b'\r' | b'\n')) => self.count_line_end(byte),
                Some(&byte) => break byte,
            }
            self.input.consume(1);
        };
        let line = self.line;
        (record.line, record.after_blank_line) = (line, line > expected_line);
        record.starts_quoted = first == b'"';
        record.spans.clear();
        let terminator = match self.split_plain(record)? {
            Some(terminator) => terminator,
            None => self.parse(record)?,
        };
        self.after_return = false;
        self.count_line_end(terminator);
        // A run of spaces is one separator.
        if self.separator == b' ' {
            record.spans.retain(|(start, end)| start < end);
        }
        Ok(true)
    }

    /// Takes a short line with no quotes, if one is at hand, and returns the byte that ends it. This
    /// is several times as fast as the parser.
    fn split_plain(&mut self, record: &mut Record) -> Result<Option<u8>> {
        let buffered = self.input.fill_buf()?;
        let near = &buffered[..buffered.len().min(BUFFER)];
        let found = memchr::memchr3(b'\r', b'\n', b'"', near);
        let Some(length) = found.filter(|&at| near[at] != b'"') else { return Ok(None) };
        let (line, terminator) = (&near[..length], near[length]);
        record.bytes.resize(record.bytes.len().max(length), 0);
        record.bytes[..length].copy_from_slice(line);
        let mut start = 0;
        for end in memchr::memchr_iter(self.separator, line).chain([length]) {
            record.spans.push((std::mem::replace(&mut start, end + 1), end));
        }
        self.input.consume(length + 1);
        Ok(Some(terminator))
    }

    /// Takes any record, and returns the byte that ends it.
    fn parse(&mut self, record: &mut Record) -> Result<u8> {
        let (line, mut written, mut count) = (record.line, 0, 0);
        let terminator = loop {
            let buffered = self.input.fill_buf()?;
            // A line end stands for the end of the input, so that only an open quote outlasts it.
            let (input, ended) =
                if buffered.is_empty() { (&b"\n"[..], true) } else { (buffered, false) };
            let (result, read, bytes, cells) = self.parser.read_record(
                input,
                &mut record.bytes[written..],
                &mut self.ends[count..],
            );
            let last = input[read.saturating_sub(1)];
            self.input.consume(if ended { 0 } else { read });
            (written, count) = (written + bytes, count + cells);
            ensure!(
                written + count <= LONGEST_LINE,
                "line {line} is longer than the limit of {LONGEST_LINE} bytes, or opens a quote that is never closed"
            );
            let most = samedist::limits::COLUMNS;
            ensure!(
                self.separator == b' ' || count <= most + 1,
                "line {line} has more than {most} columns, which is the limit"
            );
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => break last,
                ReadRecordResult::OutputFull => {
                    record.bytes.resize((2 * written).clamp(64, LONGEST_LINE + 1), 0)
                }
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * count, 0),
                ReadRecordResult::InputEmpty if ended => {
                    bail!("line {line} opens a quote that is never closed")
                }
                ReadRecordResult::InputEmpty => {}
            }
        };

        let bytes = &record.bytes[..written];
        for at in memchr::memchr2_iter(b'\r', b'\n', bytes) {
            self.after_return &= at > 0 && bytes[at - 1] == b'\r';
            self.count_line_end(bytes[at]);
        }

        let mut start = 0;
        record.spans.extend(
            self.ends[..count].iter().map(|&end| (std::mem::replace(&mut start, end), end)),
        );
        Ok(terminator)
    }
}
