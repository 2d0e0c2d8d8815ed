//! Deciding what a column of a file holds, from its cells in every table.

use super::number::any_number;
use super::times::{duration, seconds};
use indexmap::IndexMap;
use samedist::ErrorKind;
use samedist::table::times::{is_clock, is_date, is_iso_time};
use samedist::table::{Kind, Refusal, Source, word_index};
use samedist::text::quoted;
use std::collections::{HashMap, HashSet};

/// With fewer different values, "10 mg" and "20 mg" do as well as categories.
const MEASUREMENT_VALUES: usize = 8;
const DOUBTFUL_MARK: &str =
    "may have a mark for decimals or for thousands; pass --decimal point or --decimal comma";

pub(super) fn kind(sources: &[Source]) -> Result<Kind, Refusal> {
    let (mut words, mut numbers) = (IndexMap::<&str, usize>::new(), 0);
    for (table, column) in sources {
        let known = table.words(*column);
        let mut counts = vec![0; known.len()];
        for cell in table.column(*column) {
            numbers += usize::from(!cell.is_nan());
            word_index(cell).into_iter().for_each(|word| counts[word] += 1);
        }
        let used = known.iter().zip(counts).filter(|word| word.1 > 0);
        used.for_each(|(word, count)| *words.entry(word.as_str()).or_default() += count);
    }
    let cells_of =
        |test: fn(&str) -> bool| words.iter().filter(|word| test(word.0)).map(|word| word.1).sum();
    let is_most = |count: usize| 2 * count >= numbers + words.values().sum::<usize>();
    let (cells, mut seen) =
        (sources.iter().flat_map(|(table, at)| table.column(*at)), HashSet::new());
    let outnumber_words = |cell: f64| seen.insert(cell.to_bits()) && seen.len() > words.len();
    // 0, 1, 2 and 3+ are the steps of a scale.
    let is_open_step = |word: &&str| {
        word.strip_suffix('+')
            .is_some_and(|step| step.parse().is_ok_and(|step: usize| step < MEASUREMENT_VALUES))
    };
    if words.len() == 1 && words.keys().all(is_open_step) && numbers > 0 {
        return Ok(Kind::Labels);
    }
    let is_varied = words.len() >= MEASUREMENT_VALUES || words.keys().all(|word| is_clock(word));
    if is_most(numbers + cells_of(is_numeral))
        || cells.filter(|cell| !cell.is_nan()).any(outnumber_words)
    {
        return sources.iter().try_for_each(check_marks).map(|()| Kind::Numbers);
    } else if is_most(cells_of(is_date)) {
        return Ok(Kind::Times);
    } else if is_varied
        && is_most(cells_of(|word| duration(word, Kind::MinutesAndSeconds).is_some()))
    {
        let has_pair = words.keys().any(|word| word.matches(':').count() == 1);
        let in_minutes = has_pair && !words.keys().all(|word| is_iso_time(word));
        return Ok(if in_minutes { Kind::MinutesAndSeconds } else { Kind::Durations });
    }
    check_units(sources, &words).map(|()| Kind::Labels)
}

/// Refuses labels that are measurements with a unit.
fn check_units(sources: &[Source], words: &IndexMap<&str, usize>) -> Result<(), Refusal> {
    // Seats from 1A to 30F, or "2. Senior", share no one unit.
    let mut units = HashMap::<_, usize>::new();
    words
        .keys()
        .filter_map(|word| unit(word))
        .for_each(|unit| *units.entry(unit).or_default() += 1);
    if units.into_values().max() >= Some(MEASUREMENT_VALUES.max(words.len() / 3)) {
        for (table, column) in sources {
            let words =
                table.column(*column).map(|cell| table.text(*column, cell).unwrap_or_default());
            if let Some((word, row)) = words.zip(0..).find(|word| unit(&word.0).is_some()) {
                let cause = format!(
                    "{} is a number with a unit or a sign around it; write plain numbers; if the column is no measurement, name it in --categorical or --exclude",
                    quoted(&word)
                );
                return Err(table.refusal(ErrorKind::Value, Some(row), Some(*column), cause));
            }
        }
    }
    Ok(())
}

/// Whether a word is meant as a number that was not read: 10⁴, ½, or 1,234 with a mark in doubt.
fn is_numeral(word: &str) -> bool {
    let is_typeset = !word.is_ascii() && word.contains(char::is_numeric);
    (is_typeset && word.chars().all(|c| c.is_numeric() || " .,-+⁻×".contains(c)))
        || any_number(word.as_bytes()).is_some()
}

/// What stands around the digits of a measurement, as in 3 mm, $4, 120/80 or 1.5 ± 0.2.
fn unit(word: &str) -> Option<(&str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let call = word.find('(').filter(|_| word.starts_with(char::is_alphabetic)).unwrap_or(0);
    let (start, end) = (call + word[call..].find(is_digit)?, word.rfind(is_digit)? + 1);
    let (before, digits, after) = (&word[..start], &word[start..end], &word[end..]);
    // P17, "site 4", #12, 4th and (0,5] are labels, but "USD 4.50" is not.
    let is_name = before.contains(char::is_alphabetic) && !digits.contains(['.', ',']);
    let is_interval = digits.contains(',') && after.starts_with([')', ']']);
    let is_label = is_name || is_interval || before == "#" || before == "v" || after == "th";
    let mut parts = digits.split(|c| "/'°±×D^".contains(c) || (c == ':' && !after.is_empty()));
    let are_numbers = parts.all(|part| any_number(part.trim().as_bytes()).is_some());
    // A call such as np.float64(1.5) is longer than any currency, and prose longer than any unit.
    let is_short = (before.len() <= 6 || before.ends_with('(')) && after.len() <= 24;
    let is_measurement =
        are_numbers && is_short && !is_label && any_number(word.as_bytes()).is_none();
    is_measurement.then(|| (before.trim_end_matches('-'), after))
}

/// The number that a word stands for in a column of numbers or of times, or what is wrong with it.
pub(super) fn value(word: &str, kind: Kind, can_choose: bool) -> Result<f64, String> {
    let value = (kind != Kind::Numbers).then(|| seconds(word, kind)).flatten();
    value.ok_or_else(|| fault(word, kind, can_choose))
}

/// What is wrong with a word that would be a number, were its marks certain.
pub(super) fn doubtful_mark(word: &str) -> Option<String> {
    any_number(word.as_bytes()).map(|_| format!("{} {DOUBTFUL_MARK}", quoted(word)))
}

/// The user `can_choose` columns and their kinds unless a saved model has fixed them.
fn fault(word: &str, kind: Kind, can_choose: bool) -> String {
    let (advice, choice) = if kind != Kind::Numbers && (is_date(word) || is_clock(word)) {
        (
            "is a date or time whose spelling is not certain; write it as 2024-01-31, 2024-01-31 13:45 or 13:45:00",
            ", or name the column in --categorical",
        )
    } else if any_number(word.as_bytes()).is_some() {
        (DOUBTFUL_MARK, ", or name the column in --categorical")
    } else {
        (
            "is not a number; correct it, or give it to --missing",
            "; if the column is no measurement, name it in --categorical or --exclude",
        )
    };
    format!("{} {advice}{}", quoted(word), if can_choose { choice } else { "" })
}

/// Refuses a number whose decimal mark is not that of the column's others, and says where one is.
fn check_marks((table, column): &Source) -> Result<(), Refusal> {
    let first_word =
        table.column(*column).enumerate().find_map(|(row, cell)| Some((row, word_index(cell)?)));
    let Some((row, word)) = first_word.map(|(row, word)| (row, &table.words(*column)[word])) else {
        return Ok(());
    };
    let marked = table.column(*column).position(|cell| cell.fract().abs() > 0.0);
    let Some(marked) = marked.filter(|_| any_number(word.as_bytes()).is_some()) else {
        return Ok(());
    };
    let cause =
        format!("unlike line {}, {}", table.row_number(marked), fault(word, Kind::Numbers, true));
    Err(table.refusal(ErrorKind::Value, Some(row), Some(*column), cause))
}
