//! Reading cells as numbers, with the decimal mark that each column shows.

use super::format::{Decimal, Format};

const MISSING: [&str; 8] = ["", "na", "nan", "n/a", "#n/a", "null", "<na>", "nat"];

pub(super) fn is_missing(cell: &[u8], format: &Format) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        || format.missing.iter().any(|word| cell == word.as_bytes())
}

/// The decimal marks of a table, as far as its cells have shown them.
pub(super) struct Marks {
    columns: Vec<Option<Decimal>>,
    /// Whether any column has shown each [`Decimal`].
    shown: [bool; 2],
    /// The numbers that mean a missing value.
    sentinels: Vec<f64>,
}

impl Marks {
    pub fn new(width: usize, format: &Format) -> Self {
        let sentinels = format.missing.iter().filter_map(|word| word.parse().ok()).collect();
        Self { columns: vec![format.decimal; width], shown: [false; 2], sentinels }
    }

    /// Settles a column's mark if the cell is a number with only one of them.
    pub fn observe(&mut self, column: usize, cell: &[u8]) {
        if self.columns[column].is_none() {
            let mark = match [Decimal::Point, Decimal::Comma].map(|mark| parse(cell, mark)) {
                [Some(_), None] => Decimal::Point,
                [None, Some(_)] => Decimal::Comma,
                _ => return,
            };
            (self.columns[column], self.shown[mark as usize]) = (Some(mark), true);
        }
    }

    /// `None` for a word, and for a cell such as 1,234 where nothing shows what its mark means.
    pub fn number(&mut self, column: usize, cell: &[u8]) -> Option<f64> {
        let mark = match self.columns[column] {
            Some(mark) => mark,
            None if cell.iter().any(|byte| b".,".contains(byte)) => self.settle(column, cell)?,
            None => Decimal::Point,
        };
        parse(cell, mark).map(|value| self.screened(value))
    }

    /// The same number for the plainest cells, and sooner. `None` for any other.
    #[inline(always)]
    pub fn quick_number(&self, column: usize, cell: &[u8]) -> Option<f64> {
        // Signs are as random as the data, so a branch on them is costly.
        let negative = *cell.first()? == b'-';
        let (unsigned, mark) = (&cell[usize::from(negative)..], self.columns[column]);
        unsigned.first().filter(|first| first.is_ascii_digit())?;
        let long = || (mark == Some(Decimal::Point)).then(|| fast_float2::parse(unsigned).ok())?;
        let size = short_decimal(unsigned, mark).or_else(long)?;
        let value = f64::from_bits(size.to_bits() | u64::from(negative) << 63);
        self.sentinels.is_empty().then_some(value)
    }

    fn settle(&mut self, column: usize, cell: &[u8]) -> Option<Decimal> {
        self.observe(column, cell);
        let of_others = if self.shown == [false, true] { Decimal::Comma } else { Decimal::Point };
        if cell.contains(&of_others.byte()) && parse(cell, of_others).is_some() {
            self.columns[column].get_or_insert(of_others);
        }
        self.columns[column]
    }

    /// The value, or the one NaN that stands for a missing one. Others could be taken for words.
    #[inline]
    pub fn screened(&self, value: f64) -> f64 {
        if value.is_nan() || self.sentinels.contains(&value) { f64::NAN } else { value }
    }
}

impl Decimal {
    fn byte(self) -> u8 {
        b".,"[self as usize]
    }
}

/// The number that a cell is with either decimal mark.
pub(super) fn any_number(cell: &[u8]) -> Option<f64> {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma))
}

fn parse(cell: &[u8], mark: Decimal) -> Option<f64> {
    let plain = (mark == Decimal::Point).then(|| fast_float2::parse(cell).ok());
    plain.flatten().or_else(|| respelled(cell, mark))
}

/// A few digits, and perhaps the mark. They and the power of ten are exact, so their quotient is
/// correctly rounded. This is sooner than the library, which also knows no comma.
#[inline(always)]
fn short_decimal(cell: &[u8], mark: Option<Decimal>) -> Option<f64> {
    const POWERS: [f64; 12] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11];
    let (mut digits, mut decimals) = (0i64, None);
    for (at, &byte) in Some(cell).filter(|cell| cell.len() <= POWERS.len())?.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + i64::from(byte - b'0');
        } else if byte != mark?.byte() || decimals.replace(cell.len() - 1 - at).is_some() {
            return None;
        }
    }
    Some(digits as f64 / POWERS[decimals.unwrap_or(0)])
}

/// A number with a decimal comma, groups of thousands or typographic signs.
fn respelled(cell: &[u8], mark: Decimal) -> Option<f64> {
    if cell.first()?.is_ascii_alphabetic() {
        return fast_float2::parse(cell).ok();
    } else if !cell.is_ascii() {
        let plain = |sign: char| match sign {
            '−' => Some(b'-'),
            '’' => Some(b'\''),
            '\u{ff0b}'..='\u{ff19}' => Some((sign as u32 - 0xfee0) as u8), // Full-width digits
            _ if sign.is_whitespace() => Some(b' '),
            _ => sign.is_ascii().then_some(sign as u8),
        };
        let ascii: Option<Vec<u8>> = str::from_utf8(cell).ok()?.chars().map(plain).collect();
        return respelled(ascii?.trim_ascii(), mark);
    }
    let whole = cell.split(|&byte| byte == mark.byte()).next()?;
    let group = whole.iter().copied().find(|byte| b"., '".contains(byte));
    if group.is_some_and(|group| !is_grouped(whole, group)) {
        return None;
    }
    let (mut digits, mut length) = ([0; 64], 0);
    for (at, &byte) in cell.iter().enumerate() {
        *digits.get_mut(length)? = if at == whole.len() { b'.' } else { byte };
        length += usize::from(at >= whole.len() || Some(byte) != group);
    }
    fast_float2::parse(&digits[..length]).ok()
}

/// Whether these are digits in groups of three, as in 1,234,567.
fn is_grouped(whole: &[u8], mark: u8) -> bool {
    let unsigned = whole.strip_prefix(b"-").or(whole.strip_prefix(b"+")).unwrap_or(whole);
    let mut groups = unsigned.split(|&byte| byte == mark);
    unsigned.iter().all(|&byte| byte == mark || byte.is_ascii_digit())
        && groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first[0] != b'0')
        && groups.all(|group| group.len() == 3)
}
