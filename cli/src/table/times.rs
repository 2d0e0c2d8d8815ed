//! Reading dates and durations as seconds.

use jiff::fmt::friendly::SpanPrinter;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp, civil, tz::TimeZone};
use samedist::table::{Kind, times::clock_seconds};

/// The seconds in 3:09, 1:02:03.5, "2 days 01:02:03", "1h 30m", "350 ms" or PT5M.
pub(super) fn duration(word: &str, kind: Kind) -> Option<f64> {
    if word.contains(':') {
        return clock_seconds(word, kind == Kind::MinutesAndSeconds);
    }
    // 12m is more often metres than minutes.
    let metres = word.chars().filter(|c| c.is_alphabetic()).eq(['m']);
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let span: Span = Some(word).filter(|_| !metres && has_digit)?.parse().ok()?;
    Some(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_secs_f64())
}

/// The seconds of a duration, or since 1970 of an ISO 8601 date. UTC unless it says otherwise.
pub(super) fn seconds(word: &str, kind: Kind) -> Option<f64> {
    let in_utc = || TimeZone::UTC.to_timestamp(word.parse::<civil::DateTime>().ok()?).ok();
    let instant = || word.parse::<Timestamp>().ok().or_else(in_utc);
    duration(word, kind).or_else(|| Some(instant()?.as_duration().as_secs_f64()))
}

/// A duration as [`duration`] reads it back.
pub(super) fn clock(nanoseconds: i128) -> String {
    let duration = SignedDuration::try_from_nanos_i128(nanoseconds).unwrap_or(SignedDuration::MAX);
    SpanPrinter::new().hours_minutes_seconds(true).duration_to_string(&duration)
}
