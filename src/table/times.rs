//! Telling dates and clocks from other labels, and writing a date.

use alloc::{format, string::String};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The seconds in a day.
pub const DAY: f64 = 86_400.0;

/// Whether a word is a date, in any usual spelling, or a time of day with AM, PM or a zone.
pub fn is_date(word: &str) -> bool {
    // Most dates are this century's, in ISO 8601, and a file may have millions.
    if let [b'2', b'0', _, _, b'-', b'0' | b'1', _, b'-', _, _, b' ' | b'T', ..] = word.as_bytes() {
        return true;
    }
    // The first runs of digits, and the mark after each.
    let (mut runs, mut rest) = ([("", ' '); 3], word);
    for run in &mut runs {
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let mut after = after.chars();
        (*run, rest) = ((digits, after.next().unwrap_or(' ')), after.as_str());
    }
    let up_to = |run: usize, most: u32| runs[run].0.parse().is_ok_and(|value: u32| value <= most);
    let has_day_and_month = || up_to(0, 31) && up_to(1, 31) && (up_to(0, 12) || up_to(1, 12));
    let has_half_or_zone = || ["m", "M", "Z", "UTC", "GMT"].iter().any(|end| word.ends_with(end));
    match runs.map(|(digits, mark)| (digits.len(), mark)) {
        [(4, a @ ('-' | '/' | '.')), (1 | 2, b), (1 | 2, ' ' | 'T' | '_')] => {
            a == b && up_to(1, 12)
        }
        // A version, such as 1.2.10. A date with points and a short year is written 01.02.10.
        [(1, '.'), _, (2, _)] | [_, (1, '.'), (2, _)] => false,
        [(1 | 2, a @ ('-' | '/' | '.')), (1 | 2, b), (2 | 4, ' ' | ',')] => {
            a == b && has_day_and_month()
        }
        [(4, '-' | '/'), (2, ' '), (0, _)] => up_to(1, 12),
        [(1 | 2, '/'), (4, ' '), (0, _)] => up_to(0, 12),
        [(4, '年'), (1 | 2, '月'), _] | [(8, 'T'), (4 | 6, _), _] => true,
        [(2, ':'), (2, ':'), _] if word.contains(['+', '-']) => true,
        [(1 | 2, ':'), (2, _), _] => has_half_or_zone(),
        _ => word.len() <= 48 && word.contains(|c: char| c.is_ascii_digit()) && names_month(word),
    }
}

/// Whether a word names a month, among other parts of a date.
pub fn names_month(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let starts = |names: &str, run: &str| {
        run.len() >= 3 && names.split(' ').any(|name| name.starts_with(run))
    };
    let mut runs = word.split(|c: char| !c.is_alphabetic());
    // Whatever else is there is a weekday, a time zone, "th" or "pm".
    !word.contains('"')
        && runs.clone().any(|run| starts(MONTHS, run))
        && runs.all(|run| run.len() <= 4 || starts(MONTHS, run) || starts(WEEKDAYS, run))
}

/// The seconds in 3:09, 1:02:03.5 or "2 days 01:02:03". Two numbers are minutes and seconds if
/// `in_minutes`, and otherwise must be hours and minutes as a clock writes them.
pub fn clock_seconds(word: &str, in_minutes: bool) -> Option<f64> {
    // pandas and Python sign the days, and add the rest: "-1 days +23:00:00".
    let (days, clock) = word.rsplit_once(' ').unwrap_or(("0d", word));
    let (count, unit) = days.split_at(days.find('d')?);
    let days = count
        .trim()
        .parse::<i32>()
        .ok()
        .filter(|_| "days".starts_with(unit.trim_end_matches(',')))?;

    let (sign, clock) = clock.strip_prefix('-').map_or((1.0, clock), |clock| (-1.0, clock));
    let (first, rest) = clock.split_once(':')?;
    let count =
        rest.splitn(2, ':').try_fold(f64::from(first.parse::<u32>().ok()?), |above, part| {
            let has_two_digits = part.bytes().take_while(u8::is_ascii_digit).count() == 2;
            let part: f64 = part.parse().or_else(|_| part.replace(',', ".").parse()).ok()?;
            (has_two_digits && part < 60.0).then_some(60.0 * above + part)
        })?;
    let in_hours = !in_minutes && !rest.contains(':');
    let seconds = if in_hours { 60.0 * count } else { count };
    (!in_hours || is_iso_time(clock)).then_some(f64::from(days) * DAY + sign * seconds)
}

/// Whether a word is a duration or a time of day with colons.
pub fn is_clock(word: &str) -> bool {
    word.contains(':') && clock_seconds(word, true).is_some()
}

/// Whether a word is written as a clock writes it: 09:30 or 09:30:15, and not 9:30 or 25:00.
pub fn is_iso_time(word: &str) -> bool {
    let hours = word.split_once(':').map_or("", |parts| parts.0);
    hours.len() == 2 && hours <= "23" && (word.len() == 5 || word.matches(':').count() == 2)
}

/// The first second of the year 1, and of the year 10000, since 1970.
const CALENDAR: core::ops::Range<f64> = -62_135_596_800.0..253_402_300_800.0;

/// Seconds since 1970 as a date in UTC, to the second.
pub(super) fn spelled(seconds: f64) -> Option<String> {
    let since_year_1 =
        (Some(libm::round(seconds)).filter(|at| CALENDAR.contains(at))? - CALENDAR.start) as u64;
    let (days, in_day) = (since_year_1 / DAY as u64, since_year_1 % DAY as u64);
    let days_before =
        |year: u64| 365 * (year - 1) + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
    let year = (days / 366 + 1..).find(|&year| days_before(year + 1) > days)?;
    let february = days_before(year + 1) - days_before(year) - 337;
    let (mut month, mut day) = (1, days - days_before(year));
    for length in [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if day < length {
            break;
        }
        (month, day) = (month + 1, day - length);
    }
    let date = format!("{year:04}-{month:02}-{:02}", day + 1);
    let (hour, minute, second) = (in_day / 3600, in_day / 60 % 60, in_day % 60);
    Some(if seconds % DAY == 0.0 {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}")
    })
}

/// The expected texts are those of GNU date.
#[test]
fn dates_are_spelled_as_the_calendar_has_them() {
    for (seconds, text) in [
        (0.0, "1970-01-01"),
        (-1.0, "1969-12-31 23:59:59"),
        (951_827_696.0, "2000-02-29 12:34:56"),
        (4_107_542_400.0, "2100-03-01"),
        (1_735_689_599.4, "2024-12-31 23:59:59"),
        (CALENDAR.start, "0001-01-01"),
    ] {
        assert_eq!(spelled(seconds).unwrap(), text);
    }
    assert_eq!(spelled(1e300), None);
}
