//! Telling dates and times from labels, and reading those that have only one meaning.

use jiff::{Timestamp, civil, tz::TimeZone};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Whether a word has the shape of a date or a time of day, in any usual spelling.
pub(super) fn looks_like_date(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let numbers = || word.split(|c| !is_digit(c)).filter(|run| !run.is_empty());
    if word.len() > 48 || numbers().next().is_none() {
        return false;
    }
    let abbreviates = |names: &[&str], run: &str| {
        let starts = |name: &&str| {
            name.get(..run.len()).is_some_and(|start| start.eq_ignore_ascii_case(run))
        };
        run.len() >= 3 && names.iter().any(starts)
    };
    let mut letters = word.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty());
    if letters.clone().any(|run| abbreviates(&MONTHS, run)) {
        // Whatever else is there is a weekday, a time zone, "th" or "pm".
        return letters
            .all(|run| run.len() <= 4 || abbreviates(&MONTHS, run) || abbreviates(&WEEKDAYS, run));
    }
    // The lengths of the first runs of digits, and the mark after each.
    let (mut shape, mut rest) = ([(0, ' '); 3], word);
    for part in &mut shape {
        let digits = rest.find(|c| !is_digit(c)).unwrap_or(rest.len());
        let mut after = rest[digits..].chars();
        *part = (digits, after.next().unwrap_or(' '));
        rest = after.as_str();
    }
    match shape {
        [(4, a @ ('-' | '/' | '.')), (1 | 2, b), (1 | 2, ' ' | 'T' | '_')] => a == b,
        [(1 | 2, a @ ('-' | '/' | '.')), (1 | 2, b), (2 | 4, ' ' | ',')] => a == b,
        [(4, '-' | '/'), (2, ' '), (0, _)] | [(1 | 2, '/'), (4, ' '), (0, _)] => true,
        [(4, '年'), (1 | 2, '月'), _] | [(8, 'T'), (4 | 6, _), _] => true,
        [(1 | 2, ':'), (2, _), _] => true,
        _ => false,
    }
}

/// Seconds since 1970 of an ISO 8601 date, or since midnight of a time. UTC unless it says otherwise.
pub(super) fn seconds(word: &str) -> Option<f64> {
    let in_utc = || TimeZone::UTC.to_timestamp(word.parse::<civil::DateTime>().ok()?).ok();
    match word.parse::<Timestamp>().ok().or_else(in_utc) {
        Some(instant) => Some(instant.as_duration().as_secs_f64()),
        None => {
            let time = word.parse::<civil::Time>().ok().filter(|_| word.contains(':'))?;
            Some(time.duration_since(civil::Time::midnight()).as_secs_f64())
        }
    }
}

/// The reverse of [`seconds`], to the second.
pub(super) fn spelled(seconds: f64) -> Option<String> {
    let instant = Timestamp::from_second(seconds.round() as i64).ok()?;
    let pattern = match instant.as_second() {
        0..86_400 => "%T",
        second if second % 86_400 == 0 => "%F",
        _ => "%F %T",
    };
    Some(instant.strftime(pattern).to_string())
}
