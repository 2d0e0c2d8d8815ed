//! Telling the header from titles above it, and from units and rows below it.

use super::format::{Header, text};
use super::number::{Marks, any_number};
use super::records::{Record, Splitter};
use super::request::unread;
use super::top::{Kind, Top};
use anyhow::{Context, Result, ensure};
use samedist::table::Names;
use samedist::text::counted;
use std::collections::HashSet;

/// A logger may write units, and below them how each reading was made.
const MOST_ROWS_OF_UNITS: usize = 3;
/// Common units with more than two letters and no sign.
const LONGER_UNITS: &str = "bar mbar hpa kpa mpa psi ppm ppb rpm sec min deg degc degf volts amps \
    mol ohm lux mph kwh khz count counts percent metres meters grams seconds days years usd eur";
/// More lines of several numbers than this, above the header, are a table of their own.
const MOST_NUMERIC_TITLES: usize = 5;

pub(super) struct Layout {
    pub splitter: Splitter,
    /// A first column of row names has an empty name.
    pub names: Names,
    /// What each column mostly holds.
    pub kinds: Vec<Kind>,
    pub marks: Marks,
    /// The line of the header or, without one, of the first row.
    pub top_line: u32,
    /// The last line before the rows, and the rows among the lines that were looked at.
    pub above_rows: u32,
    pub rows_seen: usize,
    pub notes: Vec<String>,
}

/// How a record compares with the rows at the bottom.
struct Look<'a> {
    record: &'a Record,
    /// Its words and its numbers in the columns where they have values.
    words: Vec<&'a [u8]>,
    numbers: Vec<f64>,
    /// Whether it has values there, and about as many cells as they have.
    is_row: bool,
    /// Its different cells that are not empty.
    filled: usize,
}

impl Top<'_> {
    pub(super) fn layout(mut self) -> Result<Layout> {
        let first = self.records.first().context("the file is empty, with no rows")?;
        ensure!(!first.bytes.to_ascii_lowercase().starts_with(b"@relation"), unread("ARFF"));
        let (mut kinds, mut notes) = (self.kinds(), Vec::new());
        let valued = Vec::from_iter((0..self.width).filter(|&column| kinds[column].is_value()));
        // NumPy's savetxt writes the header as a comment.
        let cells = self.width + usize::from(self.splitter.separator == b' ');
        let is_bare = self.look(first, &valued).is_row;
        let comment =
            self.comments.pop_if(|comment| is_bare && comment.len() == cells && cells > 1);
        self.records.splice(..0, comment.filter(|_| self.format.header != Some(Header::No)));

        let records = &self.records;
        let header = match self.format.header {
            Some(given) => (given == Header::Yes).then_some(0),
            // In a table of words, the first full line is the header unless its words come again.
            None if valued.is_empty() => records
                .iter()
                .position(|row| row.len() == self.width && self.may_name(&self.look(row, &[])))
                .filter(|&index| !recurs(&records[index], &records[index + 1..])),
            None => self.header_above_values(&valued, &mut notes)?,
        };
        let is_title = |record: &Record| {
            let Look { is_row, filled, .. } = self.look(record, &valued);
            let is_lone = filled == 1 && self.width > 1 && self.kind(record, 0) == Kind::Word;
            !is_row
                && (is_lone
                    || (record.len() != self.width
                        && record.cells().filter_map(any_number).count() < 2))
        };
        let top =
            header.or_else(|| records.iter().position(|record| !is_title(record))).unwrap_or(0);
        let (top_line, titles) = (records[top].line, top + self.comments.len());
        let is_numeric = |title: &&Record| title.cells().filter_map(any_number).count() > 1;
        ensure!(
            records[..top].iter().filter(is_numeric).count() <= MOST_NUMERIC_TITLES,
            "a table starts on line {top_line}, below another; give each its own file, or pass --skip"
        );
        let note = format!("passed over {} above the table", counted(titles, "line"));
        notes.extend((titles > 0).then_some(note));

        let (mut names, mut rows, mut above_rows) =
            (Names::numbered(self.width, 1), &records[top..], top_line - 1);
        if header.is_some() {
            names = self.names(&rows[0], &rows[1..]).context(format!("line {top_line}"))?;
            let is_units = |&index: &usize| self.are_units(&rows[index..], &valued, index == 1);
            let units = (1..rows.len().min(1 + MOST_ROWS_OF_UNITS)).take_while(is_units).count();
            notes.extend(
                (units > 0).then(|| format!("passed over {} of units", counted(units, "line"))),
            );
            (above_rows, rows) = (rows[units].last_line, &rows[units + 1..]);
        }
        let mut marks = Marks::new(self.width.max(names.list().len()), self.format);
        for &column in &valued {
            rows.iter().for_each(|row| marks.observe(column, row.get(column)));
        }
        kinds.resize(names.list().len(), Kind::Missing);
        let (splitter, rows_seen) = (self.splitter, rows.len());
        Ok(Layout { splitter, names, kinds, marks, top_line, above_rows, rows_seen, notes })
    }

    fn look<'a>(&self, record: &'a Record, valued: &[usize]) -> Look<'a> {
        let cells = valued.iter().map(|&column| (record.get(column), self.kind(record, column)));
        let words = cells.clone().filter(|cell| cell.1 == Kind::Word).map(|cell| cell.0).collect();
        let numbers = cells.clone().filter(|cell| cell.1 == Kind::Number);
        let numbers = numbers.filter_map(|cell| any_number(cell.0)).collect();
        let filled = record.cells().filter(|cell| !cell.is_empty()).collect::<HashSet<_>>().len();
        // A date alone on its line belongs to a title.
        let is_lone_date = self.width > 1 && self.kind(record, 0) == Kind::Time && filled == 1;
        let fits = record.len() + 1 == self.width || record.fits(self.width);
        let is_row = fits && !is_lone_date && cells.clone().any(|cell| cell.1.is_value());
        Look { record, words, numbers, is_row, filled }
    }

    /// A lone name heads one column, with or without row numbers beside it.
    fn may_name(&self, Look { record, filled, .. }: &Look) -> bool {
        *filled > 1 || (self.width <= 2 && (record.len() == self.width || record.starts_quoted))
    }

    /// The header is the fullest line with words where the rows below have numbers or times. An
    /// export's details, such as "Rows,300", look like rows, and may still stand above it.
    fn header_above_values(
        &self,
        valued: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<Option<usize>> {
        let (records, width, mut keys) = (&self.records, self.width, HashSet::new());
        let (mut header, mut first_row) = (None::<(usize, _)>, None);
        for (index, record) in records.iter().enumerate() {
            let look = self.look(record, valued);
            let is_new = self.kind(record, 0) == Kind::Word && keys.insert(record.get(0));
            // The only values may be row numbers, which have no name.
            let is_unnamed = valued == [0] && record.get(0).is_empty() && header.is_none();
            if look.is_row {
                first_row.get_or_insert(index);
                if !is_new || look.filled > 2 {
                    break;
                }
            } else if (!look.words.is_empty() || is_unnamed) && self.may_name(&look) {
                let apart_from = |above: usize| record.line - records[above].last_line > 1;
                let is_full = is_new && look.filled == width && width > 1;
                let may_be_here =
                    first_row.is_none() || (is_full && (width > 2 || apart_from(index - 1)));
                // Of two lines alike, the lower holds units or a stray word, unless they stand apart.
                let rank = (record.len().abs_diff(width) <= 1, look.filled);
                if may_be_here
                    && header.is_none_or(|(at, best)| (rank, apart_from(at)) > (best, false))
                {
                    (header, first_row) = (Some((index, rank)), None);
                }
            }
        }
        let is_full = header.is_some_and(|(_, (_, filled))| 2 * filled > width);
        if let Some(index) = first_row.filter(|_| !is_full) {
            let (look, line) = (self.look(&records[index], valued), records[index].line);
            if self.numbers_are_names(&look, &records[index + 1..], valued) {
                notes.push(format!(
                    "took line {line} for the columns' names; if it is data, pass --header no"
                ));
                return Ok(Some(index));
            }
            ensure!(
                look.words.is_empty(),
                "line {line} has both words and numbers where the lines below have numbers; pass --header yes if it holds names, --header no if it is data, or --skip if the table starts further down"
            );
        }
        Ok(header.map(|header| header.0))
    }

    /// Names such as pandas' 0, 1, 2, years or wavelengths rise as the rows below do not.
    fn numbers_are_names(&self, look: &Look, below: &[Record], valued: &[usize]) -> bool {
        /// A row of this many numbers rises by chance once in 40,000.
        const NO_CHANCE: usize = 8;
        let Look { record, words, numbers, .. } = look;
        let rises = |numbers: &[f64]| numbers.is_sorted_by(|a, b| a < b);
        let is_whole = |cell: &[u8]| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
        let wholes = |row: &Record| valued.iter().filter(|&&at| is_whole(row.get(at))).count();
        let (Some(&first), several) = (numbers.first(), numbers.len() > 1) else { return false };
        let counts = numbers.is_sorted_by(|a, b| *b == a + 1.0)
            && (first == 0.0 || (several && first == 1.0));
        let are_years = several && numbers.iter().all(|year| (1800.0..2200.0).contains(year));
        let are_usual = (counts || are_years) && wholes(record) == numbers.len();
        let is_unlike = (several && !words.is_empty())
            || (record.get(0).is_empty() && below.iter().all(|row| !row.get(0).is_empty()))
            || (below.len() > 2 && below.iter().all(|row| wholes(row) == 0));
        let is_long =
            numbers.len() >= NO_CHANCE || (numbers.len() > 4 && are_usual && first != 1.0);
        let rise_too = below.iter().filter(|row| is_long && rises(&self.look(row, valued).numbers));
        rises(numbers)
            && ((are_usual && is_unlike) || (is_long && 20 * rise_too.count() < below.len()))
    }

    /// Whether the first of these lines has words where rows have values. The `first` such line
    /// must have a unit among them, or it could be a bad row.
    fn are_units(&self, lines: &[Record], valued: &[usize], first: bool) -> bool {
        let Look { record, words, is_row, .. } = self.look(&lines[0], valued);
        let is_unit = |word: &&[u8]| {
            let word = String::from_utf8_lossy(word).to_lowercase();
            let is_short = word.chars().count() <= 2 && word.starts_with(char::is_alphabetic);
            let has_sign = !word.starts_with('#') && word.contains(['(', '[', '°', '%', '/']);
            let is_dashes = word.bytes().all(|byte| byte == b'-');
            !first
                || is_short
                || has_sign
                || is_dashes
                || word.split(' ').any(|word| LONGER_UNITS.split(' ').any(|unit| unit == word))
        };
        let rows = lines.get(MOST_ROWS_OF_UNITS..).unwrap_or_default();
        !is_row && record.fits(self.width) && words.iter().any(is_unit) && !recurs(record, rows)
    }

    fn names(&self, header: &Record, below: &[Record]) -> Result<Names> {
        let names = header.cells().map(|cell| text(cell, self.format).map(String::from));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        if self.splitter.separator == b' ' && names[0] == "#" {
            names.remove(0);
        } else if let Some(name) = names[0].strip_prefix("# ") {
            names[0] = name.into();
        }
        let is_unused = |column| below.iter().all(|row| row.get(column).is_empty());
        // R's write.table gives the column of row names no cell in the header.
        let is_numbered = |(row, at): (&Record, u32)| any_number(row.get(0)) == Some(at.into());
        let named_rows =
            below.iter().zip(1..).all(is_numbered) || below.iter().all(|row| row.starts_quoted);
        if names.len() + 1 == self.width && named_rows && !is_unused(names.len()) {
            names.insert(0, String::new());
        }
        let used =
            (1..names.len()).rfind(|&column| !names[column].is_empty() || !is_unused(column));
        names.truncate(used.unwrap_or(0) + 1);
        Ok(Names::given(names)?)
    }
}

/// Whether any cell of a record comes again in its column.
fn recurs(record: &Record, below: &[Record]) -> bool {
    let mut filled = (0..record.len()).filter(|&column| !record.get(column).is_empty());
    filled.any(|column| below.iter().any(|row| row.get(column) == record.get(column)))
}
