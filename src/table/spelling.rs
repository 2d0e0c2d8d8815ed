//! What different spellings of a name or a label have in common.

use alloc::{string::String, vec::Vec};
use unicode_normalization::UnicodeNormalization;

/// What is left of a column's name without its letter case and the marks between its words.
pub fn name_key(name: &str) -> String {
    // In a number they are no such marks: 1.5 is not 15.
    if name.parse::<f64>().is_ok_and(f64::is_finite) {
        return name.into();
    }
    let letters = name.nfkc().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '.' | '-'));
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether a word is one of those that spaces part in a list.
pub(super) fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of a column's name, in lower case: customer_id and customerID have the same two.
pub(super) fn name_words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    let is_letter = |c: char| c.is_alphanumeric() || c == '#';
    for c in name.chars() {
        if is_letter(c) && (!is_letter(before) || (before.is_lowercase() && c.is_uppercase())) {
            words.push(String::new());
        }
        words
            .last_mut()
            .filter(|_| is_letter(c))
            .into_iter()
            .for_each(|word| word.extend(c.to_lowercase()));
        before = c;
    }
    words
}

/// A label with one spelling of its accents and spaces, and with 12.0 as 12.
pub(super) fn tidy_label(label: &str) -> String {
    match label.strip_suffix(".0") {
        Some(whole) if whole.parse::<i64>().is_ok() => whole.into(),
        _ => label.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// What is left of a label without its letter case and a final full stop.
pub(super) fn label_key(label: &str) -> String {
    let label = tidy_label(label).to_lowercase();
    label.strip_suffix('.').unwrap_or(&label).into()
}

/// Which way of writing false and true a word belongs to, and which of them it is.
pub(super) fn truth(word: &str) -> Option<(usize, bool)> {
    let words = ["0", "1", "false", "true", "f", "t", "no", "yes", "n", "y"];
    let place = words.iter().position(|known| word.eq_ignore_ascii_case(known))?;
    Some((place / 2, place % 2 == 1))
}
