//! The types and ranges of options, and their values as text.

use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::push;
use alloc::vec::Vec;
use core::fmt;

/// The value of an option. It displays as the text that sets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// None was given, so the method or the rows decide. No text sets this.
    Unset,
    /// On or off.
    Flag(bool),
    /// A count, a seed or a number of bytes.
    Whole(u64),
    /// A real number.
    Number(f64),
    /// One of the option's words, or any text.
    Text(&'a str),
    /// Several counts.
    List(&'a [u32]),
    /// A height, a width and a number of channels.
    Shape([u32; 3]),
}

/// The type and range of an option. It may also take [words](super::Setting::words).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// "true" or "false".
    Flag,
    /// Only one of the option's words.
    Choice,
    /// A whole number.
    Count {
        /// The smallest.
        least: usize,
        /// The largest.
        most: usize,
    },
    /// Any whole number of 64 bits.
    Seed,
    /// A number of bytes, which may end in K, M, G or T for a power of 1024.
    Bytes,
    /// A real number.
    Number(Interval),
    /// Whole numbers from 1, joined by commas.
    List {
        /// The most numbers.
        longest: usize,
        /// The largest number.
        most: usize,
    },
    /// A height, a width and perhaps a number of channels, joined by commas or by x.
    Shape,
    /// Any text.
    Text,
}

/// The range of a real number. It never holds NaN or an infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interval {
    /// Above 0 and below 1.
    Share,
    /// Above 0.
    Positive,
    /// 0 or above.
    NotNegative,
}

pub(crate) const fn refusal(cause: &'static str) -> Error {
    Error::new(ErrorKind::Option, cause)
}

impl Interval {
    fn check(self, number: f64) -> Result<()> {
        let (within, rule) = match self {
            Self::Share => (number > 0.0 && number < 1.0, "must be above 0 and below 1"),
            Self::Positive => (number > 0.0, "must be a finite number above 0"),
            Self::NotNegative => (number >= 0.0, "must be 0, or a finite number above 0"),
        };
        if within && number.is_finite() { Ok(()) } else { Err(refusal(rule)) }
    }
}

impl Kind {
    /// The type's name, such as "count".
    pub fn name(self) -> &'static str {
        match self {
            Self::Flag => "flag",
            Self::Choice => "choice",
            Self::Count { .. } => "count",
            Self::Seed => "seed",
            Self::Bytes => "bytes",
            Self::Number(_) => "number",
            Self::List { .. } => "list",
            Self::Shape => "shape",
            Self::Text => "text",
        }
    }

    /// Reads `text`. The numbers of a list are kept in `list`.
    pub(super) fn read<'a>(self, text: &'a str, list: &'a mut Vec<u32>) -> Result<Value<'a>> {
        let (value, rule) = match self {
            Self::Text => return Ok(Value::Text(text)),
            Self::Choice => (None, "is not one of the choices"),
            Self::Flag => (text.parse().ok().map(Value::Flag), "must be true or false"),
            Self::Count { .. } | Self::Seed => (
                text.parse().ok().map(Value::Whole),
                "must be a whole number from 0, of at most 64 bits",
            ),
            Self::Bytes => (
                bytes(text).map(Value::Whole),
                "must be a number of bytes, which may end in K, M, G or T",
            ),
            Self::Number(_) => (text.parse().ok().map(Value::Number), "must be a number"),
            Self::List { .. } => (
                counts(text, list)?.map(Value::List),
                "must be whole numbers from 1, joined by commas",
            ),
            Self::Shape => (
                counts(text, list)?.and_then(shape),
                "must be a height, a width and perhaps a number of channels, as in 28x28 or 32x32x3",
            ),
        };
        value.ok_or(refusal(rule))
    }

    /// Refuses a value that is out of range.
    pub(super) fn check(self, value: Value) -> Result<()> {
        match (self, value) {
            (Self::Count { least, most }, Value::Whole(count)) => check_count(count, least, most),
            (Self::Number(interval), Value::Number(number)) => interval.check(number),
            (Self::List { longest, most }, Value::List(counts)) => {
                let template = "must have from {} to {} numbers, not {}";
                check_range(template, counts.len() as u64, 1, longest)?;
                counts.iter().try_for_each(|&count| check_count(count.into(), 1, most))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn check_count(count: u64, least: usize, most: usize) -> Result<()> {
    check_range("must be from {} to {}, not {}", count, least, most)
}

fn check_range(template: &'static str, count: u64, least: usize, most: usize) -> Result<()> {
    let (least, most) = (least as u64, most as u64);
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let kind = if count < least { ErrorKind::Option } else { ErrorKind::Limit };
    Err(Error::new(kind, template).with_wide([least, most, count]))
}

fn bytes(text: &str) -> Option<u64> {
    let text = text.trim_end_matches(['B', 'b', 'I', 'i']);
    let prefix = text.bytes().last()?.to_ascii_uppercase();
    let (digits, power) = match b"KMGT".iter().position(|&known| known == prefix) {
        Some(place) => (text.get(..text.len() - 1)?, place as i32 + 1),
        None => (text, 0),
    };
    let count: f64 = digits.trim_ascii().parse().ok()?;
    (count >= 0.0).then(|| libm::scalbn(count, 10 * power) as u64)
}

/// `None` unless every part of `text` is a whole number from 1.
fn counts<'a>(text: &str, list: &'a mut Vec<u32>) -> Result<Option<&'a [u32]>> {
    list.clear();
    for part in text.split([',', 'x', 'X', '×']) {
        match part.trim_ascii().parse() {
            Ok(count @ 1..) => push(list, count)?,
            _ => return Ok(None),
        }
    }
    Ok(Some(list))
}

fn shape(sizes: &[u32]) -> Option<Value<'static>> {
    match *sizes {
        [height, width] => Some(Value::Shape([height, width, 1])),
        [height, width, channels] => Some(Value::Shape([height, width, channels])),
        _ => None,
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = match self {
            Self::Unset => return Ok(()),
            Self::Flag(flag) => return flag.fmt(f),
            Self::Whole(count) => return count.fmt(f),
            Self::Number(number) => return number.fmt(f),
            Self::Text(text) => return text.fmt(f),
            Self::List(counts) => counts,
            Self::Shape(sizes) => &sizes[..],
        };
        let mut counts = counts.iter();
        counts.next().map_or(Ok(()), |first| first.fmt(f))?;
        counts.try_for_each(|count| write!(f, ",{count}"))
    }
}
