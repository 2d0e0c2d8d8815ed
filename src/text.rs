//! Showing users' text and numbers, as messages and reports do.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// Items that a list names. More would push the rest of a report off the screen.
const LISTED: usize = 10;

/// The text with everything that a terminal would act on, or that XML forbids, spelled out.
pub fn plain(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// [`plain`] text of at most `most` characters. The middle goes, as names often differ at the end.
pub fn shortened(text: &str, most: usize) -> String {
    let shown: Vec<char> = plain(text).chars().collect();
    if shown.len() <= most {
        return shown.into_iter().collect();
    }
    let tail = most / 3;
    shown[..most - tail - 1].iter().chain(&['…']).chain(&shown[shown.len() - tail..]).collect()
}

/// A name or a cell, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60))
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 row" or "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number to about four significant digits. Whole digits are never rounded away.
pub fn number(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    } else if !(1e-4..1e15).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = (3 - libm::floor(libm::log10(value.abs())) as i32).max(0) as usize;
    let digits = format!("{value:.decimals$}");
    if decimals == 0 { digits } else { digits.trim_end_matches('0').trim_end_matches('.').into() }
}
