//! Columns that measure nothing: timestamps, keys, counters and a sampler's bookkeeping. Two
//! samples nearly always differ in them. Numbers alone cannot show that a column is one, since ages
//! and doses count up too, so its name must agree.

use super::cells::{Contents, Table, word_index};
use super::field::Kind;
use super::spelling::{among, name_words};
use super::times::{DAY, clock_seconds, is_clock, is_date, is_iso_time};
use crate::error::Result;
use crate::runtime::buffer::{collected, try_collected};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

pub(super) const ROW_NUMBERS: &str = "row numbers";

/// Whole names of a column that numbers the rows, with or without gaps.
const ROW_NAMES: &str = "id index idx row rowid rownames rownumber #";
/// The ends of the names of counters.
const COUNTER_ENDS: &str = "id index idx row record rec seq sequence serial no nr num number obs \
    observation case subject sample draw iteration iter step frame trial run rep counter tick #";
/// What ArviZ and Turing write beside a column of draws or iterations.
const SAMPLER_NAMES: &str = "chain stepsize nomstepsize nsteps treedepth acceptancerate isaccept \
    diverging numericalerror hamiltonianenergy hamiltonianenergyerror maxhamiltonianenergyerror";
/// A counter or a clock starts again, or skips, in under a tenth of its steps.
const NEARLY_ALL: f64 = 0.9;

/// Steps this close, as a share, are the same step after rounding.
const SAME_STEP: f64 = 1e-6;
/// A spreadsheet's days from 1950 to 2100.
const SHEET_DAYS: Range<f64> = 18_264.0..73_051.0;
/// Dates written as 20240131.
const PACKED_DAYS: Range<f64> = 19_000_101.0..21_000_101.0;
/// Unix time from 2000 to 2100.
const UNIX_SECONDS: Range<f64> = 9.4e8..4.1e9;

/// For each column, why it is left out unless it is asked for, if it is.
pub(super) type Reasons = Vec<Option<&'static str>>;

pub(super) fn reasons(table: &Table) -> Result<Reasons> {
    let has_draws = ["draw", "iteration"].iter().any(|name| table.names.matching(name).is_some());
    try_collected((0..table.width()).map(|column| reason(table, column, has_draws)))
}

fn reason(table: &Table, column: usize, has_draws: bool) -> Result<Option<&'static str>> {
    let name = table.names.list()[column].as_str();
    let cells = table.column(column).filter(|cell| !cell.is_nan() || word_index(*cell).is_some());
    let words = if table.names.are_given() { name_words(name) } else { Vec::new() };
    let key = words.concat();
    // Any claim holds of no cells, so a column without them is judged only by its name and its type.
    let has_cells = cells.clone().next().is_some();
    let is_whole =
        || has_cells && table.width() > 1 && cells.clone().all(|cell| libm::trunc(cell) == cell);
    let counts = || -> Result<bool> { Ok(is_whole() && Steps::of(cells.clone())?.tick()) };

    let is_unnamed =
        table.width() > 1 && ["", "...1", "Unnamed: 0", "__index_level_0__"].contains(&name);
    let is_row_name =
        among(ROW_NAMES, &key) && is_whole() && cells.clone().is_sorted_by(|a, b| a < b);
    // R's read.csv calls the unnamed first column X.
    let is_x = column == 0 && name == "X" && table.column(0).next() == Some(1.0) && counts()?;
    let is_stan =
        (name.ends_with("__") && name != "lp__") || among(".chain .iteration .draw", name);
    let names_key = words.first().is_some_and(|word| word == "id")
        || words.last().is_some_and(|word| among("id key", word));
    let is_key = names_key && is_whole() && seldom_repeats(cells.clone())?;
    let is_counter = COUNTER_ENDS.split(' ').any(|end| key.ends_with(end)) && counts()?;
    let contents = &table.contents[column];
    let is_time = contents.kind == Kind::Times
        || (has_cells && are_timestamps(cells.clone(), contents, &words)?);
    let reasons = [
        (is_unnamed || is_row_name || is_x, ROW_NUMBERS),
        (is_stan || (has_draws && among(SAMPLER_NAMES, &key)), "a sampler's bookkeeping"),
        (is_time, "dates or times"),
        (is_key || is_counter, "keys or counters"),
    ];
    Ok(reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1))
}

fn is_named(name: &[String], list: &str) -> bool {
    name.iter().any(|word| among(list, word))
}

fn are_timestamps(cells: impl Cells, contents: &Contents, name: &[String]) -> Result<bool> {
    let words = &contents.words;
    match contents.kind {
        Kind::TimesOfDay => are_clock_readings(cells, true, name),
        Kind::Durations | Kind::MinutesAndSeconds => are_clock_readings(cells, false, name),
        _ if words.is_empty() => are_numbered_dates(cells, name),
        _ if words.iter().all(|word| is_clock(word)) => {
            let seconds = collected(words.iter().map(|word| clock_seconds(word, true)))?;
            let times_of_day = words.iter().all(|word| is_iso_time(word));
            are_clock_readings(
                cells.filter_map(|cell| seconds[word_index(cell)?]),
                times_of_day,
                name,
            )
        }
        _ => {
            let dates = collected(words.iter().map(|word| is_date(word)))?;
            let vote = |cell| if word_index(cell).is_some_and(|word| dates[word]) { 1 } else { -1 };
            Ok(dates.contains(&true) && cells.map(vote).sum::<i64>() > 0)
        }
    }
}

fn are_numbered_dates(cells: impl Cells, name: &[String]) -> Result<bool> {
    let within =
        |range: Range<f64>, unit: f64| cells.clone().all(|cell| range.contains(&(cell / unit)));
    let are_days = || within(SHEET_DAYS, 1.0) || within(PACKED_DAYS, 1.0);
    let are_unix = || [1.0, 1e3, 1e6, 1e9].into_iter().any(|unit| within(UNIX_SECONDS, unit));
    let named_dates = is_named(name, "date datetime timestamp") && (are_days() || are_unix());
    let named_times = is_named(name, "time ts epoch unix") && are_unix();
    Ok(named_dates || (named_times && Steps::of(cells.clone())?.keep_order()))
}

/// A time of day is spelled as a lap time is. A clock ticks, or is named as one.
fn are_clock_readings(seconds: impl Cells, times_of_day: bool, name: &[String]) -> Result<bool> {
    let steps = Steps::of(seconds.clone())?;
    let named_clock = is_named(name, "timestamp utc when")
        || (is_named(name, "time clock") && steps.keep_order());
    let in_one_day = seconds.clone().all(|seconds| seconds < DAY);
    Ok((times_of_day && named_clock) || (in_one_day && steps.tick()))
}

trait Cells: Iterator<Item = f64> + Clone {}
impl<T: Iterator<Item = f64> + Clone> Cells for T {}

/// The change from each cell to the next.
struct Steps(Vec<f64>);

impl Steps {
    fn of(cells: impl Cells) -> Result<Self> {
        collected(cells.clone().zip(cells.skip(1)).map(|(before, cell)| cell - before)).map(Self)
    }

    fn nearly_all(&self, test: impl Fn(f64) -> bool) -> bool {
        self.0.iter().filter(|&&step| test(step)).count() as f64 >= NEARLY_ALL * self.0.len() as f64
    }

    /// Whether nearly all are the same, and not 0.
    fn tick(mut self) -> bool {
        let Some(last) = self.0.len().checked_sub(1) else { return false };
        let usual = *self.0.select_nth_unstable_by(last / 2, f64::total_cmp).1;
        self.nearly_all(|step| (step / usual - 1.0).abs() < SAME_STEP)
    }

    fn keep_order(&self) -> bool {
        self.nearly_all(|step| step >= 0.0) || self.nearly_all(|step| step <= 0.0)
    }
}

fn seldom_repeats(cells: impl Cells) -> Result<bool> {
    let mut sorted = collected(cells)?;
    sorted.sort_unstable_by(f64::total_cmp);
    Ok(Steps::of(sorted.iter().copied())?.nearly_all(|step| step > 0.0))
}
