//! Deciding what a column holds, from its cells in every table.

use super::cell::{is_decorated_number, word_index};
use super::dates::{looks_like_date, seconds};
use super::labels::Source;
use super::{Decimal, Format, Table};
use crate::text::{name_key, quoted};
use anyhow::{Result, bail};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Numbers,
    Dates,
    Labels,
}

/// With fewer different values, "10 mg" and "20 mg" do as well as categories.
const MEASUREMENT_VALUES: usize = 8;

pub(super) fn holds(sources: &[Source]) -> Result<Holds> {
    if sources.iter().all(|(table, column)| table.columns[*column].words.is_empty()) {
        return Ok(Holds::Numbers);
    }
    let (mut numbers, mut dates, mut words) = (0, 0, 0);
    let (mut different_words, mut decorated, mut decorated_at) = (0, 0, None);
    for (table, column) in sources {
        let known = &table.columns[*column].words;
        let mut is_date = vec![None; known.len()];
        for (row, cell) in table.column(*column).enumerate() {
            let Some(index) = word_index(cell) else {
                numbers += usize::from(!cell.is_nan());
                continue;
            };
            let date = *is_date[index].get_or_insert_with(|| {
                different_words += 1;
                if is_decorated_number(&known[index]) {
                    decorated += 1;
                    decorated_at.get_or_insert_with(|| {
                        (table.place(Some(row), Some(*column)), quoted(&known[index]))
                    });
                }
                looks_like_date(&known[index])
            });
            *(if date { &mut dates } else { &mut words }) += 1;
        }
    }
    let mut different_numbers = HashSet::new();
    let cells = sources.iter().flat_map(|(table, column)| table.column(*column));
    let mostly_numbers = numbers >= words + dates
        || cells.filter(|cell| !cell.is_nan()).any(|cell| {
            different_numbers.insert(cell.to_bits()) && different_numbers.len() > different_words
        });
    if dates > words && (numbers == 0 || dates + words >= numbers / 2) {
        Ok(Holds::Dates)
    } else if mostly_numbers {
        Ok(Holds::Numbers)
    } else if let Some((place, word)) =
        decorated_at.filter(|_| decorated >= MEASUREMENT_VALUES && 2 * decorated > different_words)
    {
        bail!(
            "{place}: {word} is a number with a unit or a sign around it; write plain numbers, or name the column in --categorical or --exclude"
        )
    } else {
        Ok(Holds::Labels)
    }
}

/// Leaves only numbers in a column, or says which cell is in the way.
pub(super) fn make_numbers(
    table: &mut Table,
    column: usize,
    dates: bool,
    format: &Format,
) -> Result<()> {
    let contents = table.columns.clone();
    let words = &contents[column].words;
    for row in 0..if words.is_empty() { 0 } else { table.rows() } {
        let at = row * table.width() + column;
        let Some(index) = word_index(table.cells[at]) else { continue };
        let Some(value) = seconds(&words[index]).filter(|_| dates) else {
            let advice = match dates && looks_like_date(&words[index]) {
                true => {
                    "is a date or time whose spelling is not certain; write it as 2024-01-31, 2024-01-31 13:45 or 13:45"
                }
                false => {
                    "is not a number; correct it, give it to --missing, or name the column in --categorical or --exclude"
                }
            };
            bail!("{}: {} {advice}", table.place(Some(row), Some(column)), quoted(&words[index]));
        };
        table.cells[at] = value;
    }
    if format.decimal.is_none() { check_marks(table, column) } else { Ok(()) }
}

/// Refuses a column in which 1,234 or 1.234 could be read in two ways.
fn check_marks(table: &Table, column: usize) -> Result<()> {
    use Decimal::{Comma, Point};
    let marks = table.columns[column].marks;
    let used = |mark: Decimal| table.marks.certain[mark as usize].is_some();
    let (line, doubt) = match (marks.first(Point), marks.first(Comma)) {
        (Some(point), Some(comma)) => {
            (comma, format!("a number has a comma here, and one has a point on line {point}"))
        }
        (None, Some(line))
            if marks.certain[Comma as usize].is_none() && (used(Point) || !used(Comma)) =>
        {
            (line, "the comma may mark decimals or thousands".into())
        }
        (Some(line), None)
            if marks.certain[Point as usize].is_none() && used(Comma) && !used(Point) =>
        {
            (line, "the point may mark decimals or thousands".into())
        }
        _ => return Ok(()),
    };
    let (source, name) = (&table.source, quoted(&table.names.list[column]));
    bail!("{source}: line {line}, column {name}: {doubt}; pass --decimal point or --decimal comma")
}

/// Whether a column named as a date holds dates as numbers: a spreadsheet's count of days, from
/// 1950 to 2100, or digits such as 20240131.
pub(super) fn numbers_days(table: &Table, column: usize) -> bool {
    let name = table.names.list[column].to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| matches!(word, "date" | "datetime"))
        && [18_264.0..73_051.0, 19_000_101.0..21_000_101.0]
            .iter()
            .any(|days| table.column(column).all(|cell| cell.is_nan() || days.contains(&cell)))
}

/// Whether a column only numbers the rows: R's and pandas' unnamed first one, or a rising "id".
pub(super) fn numbers_rows(table: &Table, column: usize) -> bool {
    let key = name_key(&table.names.list[column]);
    let rises = || {
        let cells = table.column(column);
        cells.clone().zip(cells.skip(1)).all(|(before, cell)| cell > before && cell.fract() == 0.0)
    };
    table.width() > 1
        && match key.as_str() {
            "" | "1" => ["", "...1"].contains(&table.names.list[column].as_str()),
            "unnamed:0" => true,
            "id" | "index" | "idx" | "row" | "rowid" | "rownames" | "rownumber" | "#" => rises(),
            _ => false,
        }
}
