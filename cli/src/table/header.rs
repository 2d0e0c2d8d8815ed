//! Telling the header from titles above it and from rows below it.

use super::layout::{Kind, Top, is_comment};
use super::records::Record;
use super::{Names, cell};
use crate::text::quoted;
use anyhow::{Result, bail, ensure};
use std::collections::HashSet;

/// A record that might be the header.
#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// Its different words.
    names: usize,
}

fn different_cells(record: &Record) -> usize {
    record.cells().filter(|cell| !cell.is_empty()).collect::<HashSet<_>>().len()
}

impl Top<'_> {
    /// The header is the fullest line that has words where the rows below have numbers or dates.
    pub(super) fn find_header(&self, notes: &mut Vec<String>) -> Result<Option<usize>> {
        let valued = self.valued_columns();
        if valued.is_empty() {
            return Ok(self.header_of_words());
        }
        if let Some(index) = self.header_below_details() {
            return Ok(Some(index));
        }
        let mut best: Option<Candidate> = None;
        for (index, record) in self.records.iter().enumerate() {
            let kinds = Vec::from_iter(valued.iter().map(|&column| self.kind(record, column)));
            let (worded, line) = (kinds.contains(&Kind::Word), record.line);
            let candidate = Candidate { index, names: different_cells(record) };
            if self.is_row(record, &kinds) {
                if best.is_some_and(|best| 2 * best.names > self.width) {
                    break;
                } else if self.numbers_are_names(index, &valued, &kinds) {
                    notes.push(format!(
                        "took line {line} for the columns' names; if it is data, pass --header no"
                    ));
                    return Ok(Some(index));
                }
                ensure!(
                    !worded,
                    "line {line} has both words and numbers where the lines below have numbers; pass --header yes if it holds names, --header no if it is data, or --skip if the table starts further down"
                );
                break;
            } else if worded
                && self.could_be_header(record)
                && best.is_none_or(|best| self.replaces(candidate, best))
            {
                best = Some(candidate);
            }
        }
        Ok(best.map(|best| best.index))
    }

    /// An export may start with pairs such as "Rows,300", which could pass for data. The header
    /// is then the first line of words below them, if it is wider or a gap parts it from them.
    fn header_below_details(&self) -> Option<usize> {
        let is_detail =
            |record: &Record| self.kind(record, 0) == Kind::Word && different_cells(record) <= 2;
        let is_header = |index: usize| {
            let (record, above) = (&self.records[index], &self.records[index - 1]);
            (self.width > 2 || record.line - above.line > 1)
                && (0..self.width).all(|column| self.kind(record, column) == Kind::Word)
                && different_cells(record) == self.width
        };
        let details = self.records.iter().take_while(|record| is_detail(record)).count();
        let index = (1..self.records.len().min(details + 1)).find(|&index| is_header(index))?;
        // Otherwise this is a second table, or a stray row in the only one.
        let keys: HashSet<_> = self.records[..=index].iter().map(|record| record.get(0)).collect();
        (self.width > 1 && keys.len() > index && !is_comment(&self.records[index])).then_some(index)
    }

    /// The columns that mostly hold numbers or dates, well below any header.
    fn valued_columns(&self) -> Vec<usize> {
        let full = Vec::from_iter(self.records.iter().filter(|record| record.len() == self.width));
        let mostly_values = |&column: &usize| {
            let kinds = full[full.len() / 2..].iter().map(|record| self.kind(record, column));
            kinds.clone().filter(|kind| kind.is_value()).count()
                > kinds.filter(|&kind| kind == Kind::Word).count()
        };
        (0..self.width).filter(mostly_values).collect()
    }

    /// Whether a record has values where rows do. A date alone on its line belongs to a title.
    fn is_row(&self, record: &Record, kinds: &[Kind]) -> bool {
        let lone_date =
            self.width > 1 && self.kind(record, 0) == Kind::Date && different_cells(record) == 1;
        kinds.iter().any(|kind| kind.is_value())
            && record.len() + 1 >= self.width
            && !is_comment(record)
            && !lone_date
    }

    /// NumPy's savetxt writes the header as a comment, so one with a cell for each column may be it.
    fn could_be_header(&self, record: &Record) -> bool {
        let filled = record.cells().filter(|cell| !cell.is_empty()).count();
        if is_comment(record) {
            return filled > 1 && record.len() == self.width + usize::from(self.separator == b' ');
        }
        // A lone name heads one column, with or without row numbers beside it.
        filled > 1 || (self.width <= 2 && (record.len() == self.width || record.starts_quoted))
    }

    /// Of two lines alike, the lower is a row of units or a stray word, unless a gap parts them.
    fn replaces(&self, lower: Candidate, upper: Candidate) -> bool {
        let [below, above] = [lower, upper].map(|candidate| &self.records[candidate.index]);
        let parted = below.line - above.line > (lower.index - upper.index) as u32;
        is_comment(above) || lower.names > upper.names || (lower.names == upper.names && parted)
    }

    /// In a table of words, the first full line is the header unless its words come again.
    fn header_of_words(&self) -> Option<usize> {
        let fits = |record: &Record| record.len() == self.width && self.could_be_header(record);
        let index = self.comments + self.records[self.comments..].iter().position(fits)?;
        let (first, below) = (&self.records[index], &self.records[index + 1..]);
        let recurs = |column| {
            !first.get(column).is_empty()
                && below.iter().any(|row| row.get(column) == first.get(column))
        };
        (!(0..self.width).any(recurs)).then_some(index)
    }

    /// Names such as pandas' 0, 1, 2, or the years 2019, 2020, count up as the rows below do not.
    fn numbers_are_names(&self, index: usize, valued: &[usize], kinds: &[Kind]) -> bool {
        let (record, below) = (&self.records[index], &self.records[index + 1..]);
        let is_whole = |cell: &[u8]| cell.iter().all(u8::is_ascii_digit);
        let counts_up = |record: &Record| {
            let numbers = valued.iter().filter_map(|&column| {
                Some((self.kind(record, column).number()?, record.get(column)))
            });
            numbers.clone().all(|number| is_whole(number.1))
                && numbers.is_sorted_by(|a, b| b.0 == a.0 + 1.0)
        };
        let numbers = Vec::from_iter(kinds.iter().filter_map(|kind| kind.number()));
        let (Some(&first), several) = (numbers.first(), numbers.len() > 1) else { return false };
        let starts_like_names =
            first == 0.0 || (several && (first == 1.0 || (1800.0..2200.0).contains(&first)));

        let fractions_below = |&column: &usize| {
            below.iter().all(|row| row.get(column).is_empty() || !is_whole(row.get(column)))
        };
        let unlike_rows = (several && kinds.contains(&Kind::Word))
            || (record.get(0).is_empty() && below.iter().all(|row| !row.get(0).is_empty()))
            || (below.len() > 2 && valued.iter().all(fractions_below))
            || (numbers.len() > 4 && first != 1.0 && !below.iter().any(counts_up));
        counts_up(record) && starts_like_names && unlike_rows
    }

    pub(super) fn names(&self, header: usize) -> Result<Names> {
        let (record, below) = (&self.records[header], &self.records[header + 1..]);
        let mut names = header_names(record)?;
        if self.separator == b' ' && record.get(0) == b"#" {
            names.remove(0);
        }
        let unused = |column| below.iter().all(|row| row.get(column).is_empty());
        // R's write.table gives the column of row names no cell in the header.
        let numbered = below
            .iter()
            .zip(1..)
            .all(|(row, number)| self.kind(row, 0) == Kind::Number(number.into()));
        let named_rows = numbered || below.iter().all(|row| row.starts_quoted);
        if names.len() + 1 == self.width && named_rows && !unused(names.len()) {
            names.insert(0, String::new());
        }
        while names.len() > 1
            && names.last().is_some_and(String::is_empty)
            && unused(names.len() - 1)
        {
            names.pop();
        }
        for (index, name) in
            names.iter_mut().enumerate().skip(1).filter(|(_, name)| name.is_empty())
        {
            *name = Names::placeholder(index);
        }
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            bail!("line {}: two columns are named {}", record.line, quoted(name));
        }
        Ok(Names::new(names, true))
    }
}

pub(super) fn header_names(record: &Record) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for cell in record.cells() {
        let name = cell::text(cell, record.line)?;
        names.push(name.strip_prefix("# ").filter(|_| names.is_empty()).unwrap_or(name).to_owned());
    }
    Ok(names)
}
