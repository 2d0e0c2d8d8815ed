//! What one cell holds: a number, nothing, or a word.

use super::{Decimal, Format};
use anyhow::{Result, anyhow};
use unicode_normalization::UnicodeNormalization;

const MISSING: [&str; 8] = ["", "na", "nan", "n/a", "#n/a", "null", "<na>", "nat"];

/// The high half of the quiet NaN whose low half is the index of a word.
const WORD_TAG: u64 = 0x7ffc_0000;

pub(super) fn word_cell(index: usize) -> f64 {
    f64::from_bits(WORD_TAG << 32 | index as u64)
}

pub(super) fn word_index(cell: f64) -> Option<usize> {
    (cell.to_bits() >> 32 == WORD_TAG).then_some(cell.to_bits() as u32 as usize)
}

pub(super) fn is_missing(cell: &[u8], format: &Format) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        || format.missing.iter().any(|word| cell == word.as_bytes())
}

pub(super) fn text(cell: &[u8], line: u32) -> Result<&str> {
    let text = str::from_utf8(cell).map_err(|_| {
        anyhow!("line {line} is not UTF-8 text; save the file as CSV in UTF-8, or name its encoding, as in --encoding windows-1252")
    })?;
    Ok(text.trim_matches(|c: char| c.is_whitespace() || c == '\0'))
}

/// The first line on which a column's numbers use each decimal mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Indexed by [`Decimal`].
    pub certain: [Option<u32>; 2],
    /// As in 1,234 or 1.234, where the mark may group thousands instead.
    pub doubtful: [Option<u32>; 2],
}

impl Marks {
    fn add(&mut self, mark: Decimal, doubtful: bool, line: u32) {
        let lines = if doubtful { &mut self.doubtful } else { &mut self.certain };
        lines[mark as usize].get_or_insert(line);
    }

    pub fn first(&self, mark: Decimal) -> Option<u32> {
        self.certain[mark as usize].or(self.doubtful[mark as usize])
    }
}

impl Decimal {
    fn byte(self) -> u8 {
        b".,"[self as usize]
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// The cell's number, or NaN if it is missing; `None` for a word. Without a decimal mark given, a
/// lone point or comma is taken for one, and noted in `marks`.
#[inline]
pub(super) fn number(cell: &[u8], format: &Format, marks: &mut Marks, line: u32) -> Option<f64> {
    if format.missing.is_empty()
        && let Some(value) = short_decimal(cell, marks)
    {
        return Some(value);
    } else if format.decimal != Some(Decimal::Comma)
        && format.missing.is_empty()
        && let Ok(value) = fast_float2::parse::<f64, _>(cell)
    {
        if marks.certain[Decimal::Point as usize].is_none() && cell.contains(&b'.') {
            marks.add(Decimal::Point, is_grouped(cell, b'.'), line);
        }
        return Some(value);
    }
    unusual_number(cell, format, marks, line)
}

/// Digits with at most one mark, which the column is already known to use for decimals. The digits
/// and the power of ten are both exact, so their quotient is correctly rounded.
#[inline]
fn short_decimal(cell: &[u8], marks: &Marks) -> Option<f64> {
    const POWERS: [f64; 18] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17,
    ];
    let negative = *cell.first()? == b'-';
    let unsigned = &cell[usize::from(negative)..];
    if unsigned.len() > POWERS.len() || !unsigned.first()?.is_ascii_digit() {
        return None;
    }
    let (mut digits, mut decimals) = (0u64, None);
    for (at, &byte) in unsigned.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + u64::from(byte - b'0');
            continue;
        }
        let mark = [Decimal::Point, Decimal::Comma].into_iter().find(|mark| mark.byte() == byte)?;
        marks.certain[mark as usize].filter(|_| decimals.is_none())?;
        decimals = Some(unsigned.len() - 1 - at);
    }
    let size = digits as f64 / POWERS[decimals.unwrap_or(0)];
    (digits < 1 << 53).then_some(f64::from_bits(size.to_bits() | u64::from(negative) << 63))
}

fn unusual_number(cell: &[u8], format: &Format, marks: &mut Marks, line: u32) -> Option<f64> {
    if is_missing(cell, format) {
        return Some(f64::NAN);
    } else if cell[0].is_ascii_alphabetic() && !cell.eq_ignore_ascii_case(b"inf") {
        return None;
    } else if !cell.is_ascii() {
        // Full-width digits, no-break spaces and the typographic minus.
        let text = str::from_utf8(cell).ok().filter(|text| !text.contains(['²', '³', '¹']))?;
        let ascii: String = text.nfkc().map(|c| if c == '\u{2212}' { '-' } else { c }).collect();
        return ascii
            .is_ascii()
            .then(|| unusual_number(ascii.trim().as_bytes(), format, marks, line))?;
    }
    let place = |mark: Decimal| cell.iter().rposition(|&byte| byte == mark.byte());
    let last =
        if place(Decimal::Comma) > place(Decimal::Point) { Decimal::Comma } else { Decimal::Point };
    let repeated = cell.iter().filter(|&&byte| byte == last.byte()).count() > 1;
    let mark = format.decimal.unwrap_or(if repeated { last.other() } else { last });

    let (whole, fraction) = cell.split_at(place(mark).unwrap_or(cell.len()));
    let group = [mark.other().byte(), b' ', b'\''].into_iter().find(|group| whole.contains(group));
    if group.is_some_and(|group| !is_grouped(whole, group)) {
        return None;
    }
    let mut digits = [0; 64];
    let mut length = 0;
    let fraction_digits =
        fraction.iter().enumerate().map(|(at, &byte)| if at == 0 { b'.' } else { byte });
    for byte in whole.iter().copied().filter(|&byte| Some(byte) != group).chain(fraction_digits) {
        *digits.get_mut(length)? = byte;
        length += 1;
    }
    let value = fast_float2::parse(&digits[..length]).ok()?;
    if !fraction.is_empty() || repeated {
        marks.add(mark, is_grouped(cell, mark.byte()), line);
    }
    Some(value)
}

/// Whether these are digits in groups of three, as in 1,234,567.
fn is_grouped(cell: &[u8], mark: u8) -> bool {
    let unsigned = cell.strip_prefix(b"-").or(cell.strip_prefix(b"+")).unwrap_or(cell);
    let mut groups = unsigned.split(|&byte| byte == mark);
    unsigned.contains(&mark)
        && unsigned.iter().all(|&byte| byte == mark || byte.is_ascii_digit())
        && groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first[0] != b'0')
        && groups.all(|group| group.len() == 3)
}

/// Whether a word is one number with a unit, a currency or a sign around it, as in 3 mm or $4.
pub(super) fn is_decorated_number(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (Some(start), Some(end)) = (word.find(is_digit), word.rfind(is_digit)) else {
        return false;
    };
    let (before, digits, after) = (&word[..start], &word[start..=end], &word[end + 1..]);
    // P17 or "site 4" is a name, but "USD 4.50" is not.
    let names = before.contains(char::is_alphabetic) && !digits.contains(['.', ',']);
    let value = number(digits.as_bytes(), &Format::default(), &mut Marks::default(), 0);
    value.is_some() && !names && before.len() <= 6 && after.len() <= 12 && before != "#"
}

#[test]
fn short_decimals_are_what_the_standard_library_reads() {
    let marks = Marks { certain: [Some(1), None], ..Marks::default() };
    for step in 0..20_000u64 {
        let digits = (step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (11 + step % 50)).to_string();
        let (whole, fraction) = digits.split_at(1 + step as usize % digits.len());
        let text = format!("{}{whole}.{fraction}", ["", "-"][step as usize % 2]);
        assert_eq!(short_decimal(text.as_bytes(), &marks), text.parse().ok(), "{text}");
    }
    for other in ["", "-", ".", "1,5", "1.2.3", "1e3", "9007199254740993"] {
        assert_eq!(short_decimal(other.as_bytes(), &marks), None, "{other}");
    }
}
