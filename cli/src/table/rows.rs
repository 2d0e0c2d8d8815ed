//! The rows of a text file, one at a time, for whole tables and for streams alike.

use super::format::{EmptyRows, Format};
use super::header::Layout;
use super::layout::Enough;
use super::records::{Input, Lines, Record};
use super::top::{Kind, is_comment};
use anyhow::{Result, anyhow, ensure};
use samedist::text::counted;

/// What the first cell of a spreadsheet's last row says if it sums the others up.
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

pub(super) struct Rows<'a> {
    pub layout: Layout,
    pub format: Format,
    /// The row that was read last, and whether an empty line stands before it.
    pub record: Record,
    pub after_gap: bool,
    lines: Lines<'a>,
    comments: usize,
    /// The lines of bare separators between rows: how many, and the first.
    empty_rows: (usize, u32),
    /// The line after the latest run of empty rows, and whether there is one.
    empty_run: (u32, bool),
    /// Whether a word for totals has turned out to be a label.
    is_label: bool,
}

impl<'a> Rows<'a> {
    pub fn open(input: Input<'a>, format: Format, enough: Enough) -> Result<Self> {
        let (mut lines, mut record) = (Lines::new(input), Record::default());
        while lines.number < format.skip && lines.take(&mut record)? {}
        let layout = Layout::of(&mut lines, &format, enough)?;
        lines.pass((layout.above_rows - lines.number) as usize);
        let (after_gap, comments, empty_rows, empty_run, is_label) = Default::default();
        Ok(Self {
            layout,
            format,
            record,
            after_gap,
            lines,
            comments,
            empty_rows,
            empty_run,
            is_label,
        })
    }

    /// Reads the next row into `record`, or gives `None` at the end. After an error inside, which
    /// is about that line alone, the next row can still be read.
    pub fn next(&mut self) -> Result<Option<Result<()>>> {
        let (width, mut empty_rows) = (self.layout.kinds.len(), self.empty_rows);
        self.after_gap = false;
        while self.lines.take(&mut self.record)? {
            let Self { record, format, layout: Layout { splitter, kinds, .. }, .. } = self;
            let (line, is_remark) = (record.line, is_comment(&record.bytes));
            let is_marked = is_remark || record.bytes.starts_with(b"#");
            let closed = splitter.split(record)?;
            let is_row = |record: &Record| {
                let fits = |(cell, kind): (_, &Kind)| {
                    !kind.is_value() || Kind::of(cell, format) != Kind::Word
                };
                record.fits(width) && record.cells().zip(&*kinds).all(fits)
            };
            let is_data = || {
                if is_remark {
                    return width > 1 && is_row(record);
                }
                // A label may start with #, and so does a spreadsheet's #DIV/0! or #NAME?.
                let is_error = record.get(0).ends_with(b"!") || record.get(0) == b"#NAME?";
                is_error || is_row(record) || (!kinds[0].is_value() && record.fits(width))
            };
            if is_marked && !is_data() {
                self.comments += 1;
                continue;
            }
            let is_swallowed = |record: &Record| format.quotes.is_none() && is_row(record);
            if !closed && !splitter.close_quote(record, &mut self.lines, is_swallowed)? {
                return Ok(Some(Err(anyhow!(
                    "line {line} opens a quote that is never closed, or that runs over the rows below; correct it, pass --quotes plain if quotes are ordinary characters in this file, or --quotes standard if the cell holds those lines"
                ))));
            }
            let found = record.len();
            // pandas writes a missing value of a lone column as "".
            if record.is_blank() && !(width == 1 && record.starts_quoted) {
                let separators = usize::from(found >= width.max(2));
                let is_empty = found >= width && record.get(0).is_empty();
                if !(is_empty && self.is_missing_row()) {
                    let first = if empty_rows.0 == 0 { line } else { empty_rows.1 };
                    (self.after_gap, empty_rows) = (true, (empty_rows.0 + separators, first));
                    continue;
                }
            } else if found > 1 && self.is_totals() {
                self.layout.notes.push(format!("passed over the row of totals on line {line}"));
                continue;
            }
            self.empty_rows = empty_rows;
            let misfit = || {
                anyhow!(
                    "line {line}: expected {width} cells, as in the rest of the table, but found {found}"
                )
            };
            return Ok(Some(self.record.fits(width).then_some(()).ok_or_else(misfit)));
        }
        Ok(None)
    }

    /// Whether the empty row that was just read is an observation.
    fn is_missing_row(&mut self) -> bool {
        if self.format.empty_rows != Some(EmptyRows::MissingWithin) {
            return self.format.empty_rows == Some(EmptyRows::Missing);
        } else if self.record.line >= self.empty_run.0 {
            let (empty_lines, has_row) = self.look_below();
            self.empty_run = (self.record.line + 1 + empty_lines as u32, has_row);
        }
        self.empty_run.1
    }

    /// How many empty lines and lines of bare separators come next, and whether any other follows.
    fn look_below(&mut self) -> (usize, bool) {
        let (separator, mut below) = (self.layout.splitter.separator, 0);
        while let Some(line) = self.lines.peek(below) {
            if line.trim_ascii().iter().any(|&byte| byte != separator) {
                return (below, true);
            }
            below += 1;
        }
        (below, false)
    }

    fn is_totals(&mut self) -> bool {
        let first = self.record.get(0).strip_suffix(b":").unwrap_or(self.record.get(0));
        let says_so = TOTALS.iter().any(|word| first.eq_ignore_ascii_case(word.as_bytes()));
        self.is_label = self.is_label || (says_so && self.look_below().1);
        says_so && !self.is_label
    }

    /// What was passed over on the way to this many rows.
    pub fn notes(mut self, rows: usize) -> Result<Vec<String>> {
        let (empty, line) = self.empty_rows;
        // A few empty rows space a sheet out. Many may be lost readings, which are evidence.
        ensure!(
            self.format.empty_rows.is_some() || empty <= 3.max(rows / 20),
            "line {line} is the first of {empty} rows with no values; pass --empty-rows missing if they are observations, or --empty-rows skip"
        );
        for (count, noun) in [(empty, "empty row"), (self.comments, "comment line")] {
            self.layout
                .notes
                .extend((count > 0).then(|| format!("passed over {}", counted(count, noun))));
        }
        Ok(self.layout.notes)
    }
}
