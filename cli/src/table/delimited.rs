//! Reading CSV and its relatives in one pass, holding only the numbers and the distinct words.

use super::cell::{self, word_cell, word_index};
use super::dates::looks_like_date;
use super::format::split_names;
use super::layout::{Layout, SAMPLED_RECORDS};
use super::records::{LONGEST_LINE, Record, Records, decoded};
use super::{Contents, EmptyRows, Request, Table, check_size, reserve};
use crate::text::{counted, label_key};
use anyhow::{Context, Result, bail, ensure};
use samedist::limits::CATEGORIES;
use std::io::{BufRead, Read};

/// Past this many words, dates that will be left out anyway are not told apart.
const DATES_KEPT: usize = 4096;
/// What a word costs beyond its bytes.
const WORD_OVERHEAD: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Open,
    Wanted,
    Labels,
}

struct Filler<'a> {
    table: Table,
    request: Request<'a>,
    columns: Vec<Contents>,
    roles: Vec<Role>,
    bytes: u64,
    /// Whether any row has anything in its last cell.
    last_used: bool,
}

pub(super) fn read(input: impl Read, request: Request) -> Result<Table> {
    let mut input = decoded(input, request.format);
    let head = head(&mut input, request.format.skip as usize)?;
    let Layout { separator, names, first_line, notes } = Layout::of(&head, request.format)?;
    let mut roles = vec![Role::Open; names.list.len()];
    for (list, role) in [(request.wanted, Role::Wanted), (request.labels, Role::Labels)] {
        let chosen = split_names(list, |name| names.find(name).is_some());
        chosen
            .into_iter()
            .filter_map(|name| names.find(name))
            .for_each(|column| roles[column] = role);
    }
    let columns = roles.iter().map(|_| Contents::default()).collect();
    let mut filler = Filler {
        table: Table::new(names, "line"),
        request,
        columns,
        roles,
        bytes: 0,
        last_used: false,
    };
    filler.table.notes = notes;
    filler.fill(Records::new(head.as_slice().chain(input), separator), first_line)?;
    filler.drop_totals();
    filler.drop_trailing_separator();
    ensure!(filler.table.width() > 0, "the file is empty");
    ensure!(filler.table.rows() > 0, "there is a header, but 0 rows below it");
    for column in filler.columns.iter().filter(|column| column.words.is_empty()) {
        let lines = filler.table.marks.certain.iter_mut().zip(column.marks.certain);
        lines.for_each(|(first, line)| *first = first.or(line));
    }
    Ok(Table { columns: filler.columns.into(), ..filler.table })
}

/// The whole lines at the top of the input.
fn head(input: &mut impl BufRead, skipped: usize) -> Result<Vec<u8>> {
    let (mut head, mut lines) = (Vec::new(), 0);
    while head.len() <= LONGEST_LINE {
        let buffered = input.fill_buf()?;
        let wanted = skipped + if head.len() < 1 << 20 { 2 * SAMPLED_RECORDS } else { 8 };
        lines += memchr::memchr2_iter(b'\r', b'\n', buffered).count();
        let enough = lines >= wanted;
        let cut = memchr::memrchr2(b'\r', b'\n', buffered).filter(|_| enough).map(|at| at + 1);
        let taken = cut.unwrap_or(buffered.len());
        head.extend_from_slice(&buffered[..taken]);
        input.consume(taken);
        if cut.is_some() || taken == 0 {
            break;
        }
    }
    let start = &head[..head.len().min(256)];
    let is_binary = start.iter().filter(|&&byte| byte == 0).count() > start.len() / 32;
    let is_json =
        matches!(start, [b'{' | b'[', b'"' | b'{' | b'[' | b'\n' | b'\r' | b'-' | b'0'..=b'9', ..]);
    ensure!(
        !is_binary && !is_json,
        "this is not a text table or a .npy array; export it as CSV in UTF-8"
    );
    Ok(head)
}

impl Filler<'_> {
    fn fill(&mut self, mut records: Records<impl BufRead>, first_line: u32) -> Result<()> {
        let (mut record, width) = (Record::default(), self.table.width());
        let rule = self.request.format.empty_rows;
        // Rows of bare separators: since the last row, and between rows with the first one's line.
        let (mut pending, mut skipped, mut first_skipped) = (0, 0, 0);
        let mut gap = false;
        while records.read(&mut record)? {
            if record.line < first_line {
                continue;
            }
            gap |= record.after_blank_line;
            // pandas writes a missing value of a lone column as "".
            if record.is_blank() && !(width == 1 && record.starts_quoted) {
                let separators = width > 0 && record.len() >= width.max(2);
                if !separators || rule != Some(EmptyRows::Missing) {
                    (gap, pending) = (true, pending + usize::from(separators));
                    first_skipped =
                        if skipped == 0 && pending == 1 { record.line } else { first_skipped };
                    continue;
                }
            }
            if std::mem::take(&mut gap) && self.table.rows() > 0 {
                self.table.gaps.push(self.table.rows());
            }
            skipped += std::mem::take(&mut pending);
            self.push(&record)?;
        }
        // A few empty rows space a sheet out. Many may be lost readings, which are evidence.
        if rule.is_none() && skipped > 3.max(self.table.rows() / 20) {
            bail!(
                "line {first_skipped} is the first of {skipped} rows with no values; pass --empty-rows missing if they are observations, or --empty-rows skip"
            );
        } else if skipped > 0 {
            self.table.notes.push(format!("passed over {}", counted(skipped, "empty row")));
        }
        Ok(())
    }

    fn push(&mut self, record: &Record) -> Result<()> {
        let (width, format, line) = (self.roles.len(), self.request.format, record.line);
        record.check_width(width)?;
        self.bytes += 8 * width as u64 + 4;
        check_size(self.table.rows() as u64 + 1, width as u64, self.bytes, self.request)?;
        reserve(&mut self.table.cells, width)?;
        reserve(&mut self.table.lines, 1)?;
        self.table.lines.push(line);
        self.last_used |= !record.get(width - 1).is_empty();
        for column in 0..width {
            let cell = record.get(column);
            let number = match self.roles[column] {
                Role::Labels => cell::is_missing(cell, format).then_some(f64::NAN),
                _ => cell::number(cell, format, &mut self.columns[column].marks, line),
            };
            let value = match number {
                Some(number) => number,
                None => self.word(column, cell::text(cell, line)?)?,
            };
            self.table.cells.push(value);
        }
        Ok(())
    }

    fn word(&mut self, column: usize, word: &str) -> Result<f64> {
        let words = &mut self.columns[column].words;
        let alike =
            words.len() >= DATES_KEPT && self.roles[column] == Role::Open && looks_like_date(word);
        let word = if alike { "1970-01-01" } else { word };
        if let Some(index) = words.get_index_of(word) {
            return Ok(word_cell(index));
        }
        ensure!(
            words.len() < CATEGORIES,
            "column {} has more than {CATEGORIES} different labels, which is the limit",
            column + 1
        );
        words.try_reserve(1).ok().context("there is not enough memory to hold the labels")?;
        self.bytes += word.len() as u64 + WORD_OVERHEAD;
        Ok(word_cell(words.insert_full(word.into()).0))
    }

    /// With no header to say so, an empty last column is only a separator at the end of each line.
    fn drop_trailing_separator(&mut self) {
        let (table, last) = (&mut self.table, self.columns.len().saturating_sub(1));
        if !table.names.given && last > 0 && !self.last_used {
            table.keep_columns(&Vec::from_iter(0..last));
            self.columns.pop();
        }
    }

    /// A spreadsheet's last row may sum the others up.
    fn drop_totals(&mut self) {
        let table = &mut self.table;
        let Some(last) = table.rows().checked_sub(1).filter(|&last| last > 1) else { return };
        let Some(index) = word_index(table.cells[last * table.width()]) else { return };
        let label = label_key(&self.columns[0].words[index]);
        let sums = ["total", "totals", "grand total", "sum", "mean", "average"]
            .contains(&label.trim_end_matches(':'));
        if sums
            && table.width() > 1
            && table.column(0).take(last).all(|cell| word_index(cell) != Some(index))
        {
            table
                .notes
                .push(format!("passed over the row of totals on line {}", table.lines[last]));
            table.keep_rows(|row, _| row < last);
        }
    }
}
