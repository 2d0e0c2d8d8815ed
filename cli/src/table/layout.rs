//! Finding the separator, from the top of a text file.

use super::format::Format;
use super::header::Layout;
use super::records::{LONGEST_LINE, Lines, Record};
use super::top::{Top, is_comment};
use anyhow::Result;

/// The likelier of two separators that fit equally well comes first: 1,5;2,5 has two cells.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
/// The separator of a table with one column: a byte that UTF-8 never holds.
const NO_SEPARATOR: u8 = 0xff;
/// The lines besides comments that the layout is judged from: enough to see past a long preamble.
const HEAD_LINES: usize = 1000;
const FEW_LINES: usize = 64;
/// A line counts once more for each this many bytes, but so that eight are always read.
const LINE_BYTES: usize = 1000;
impl Layout {
    /// Looks at the top of the lines, and takes none. It stops as soon as the layout so far is
    /// `enough` at the line that has been reached, if that is given.
    pub fn of(lines: &mut Lines, format: &Format, enough: Enough) -> Result<Self> {
        let (mut counted, mut held) = (0, 0);
        while counted < HEAD_LINES && held < LONGEST_LINE {
            let Some(line) = lines.peek(lines.ahead.len()) else { break };
            held += line.len() + size_of::<Record>();
            let counts = !line.is_empty() && !is_comment(line);
            counted += usize::from(counts) * (1 + line.len() / LINE_BYTES).min(HEAD_LINES / 8);
            // Empty lines may be a dead sensor's, but to look again after each of very many is slow.
            if let Some(enough) = enough.filter(|_| counts || lines.ahead.len() < FEW_LINES) {
                let last_line = lines.number + lines.ahead.len() as u32;
                let layout = Self::of_head(lines, format).ok();
                if let Some(layout) = layout.filter(|layout| enough(layout, last_line)) {
                    return Ok(layout);
                }
            }
        }
        Self::of_head(lines, format).map_err(|error| lines.fault.take().unwrap_or(error))
    }

    fn of_head(lines: &Lines, format: &Format) -> Result<Self> {
        let split = |separator| Top::new(lines, separator, format);
        if let Some(separator) = format.separator.or_else(|| declared(lines.ahead.front()?)) {
            return split(separator)?.layout();
        }
        let whole = split(NO_SEPARATOR)?;
        let occurs = |separator: &u8| lines.ahead.iter().any(|line| line.contains(separator));
        let tops = SEPARATORS.into_iter().rev().filter(occurs).map(split);
        let tops = tops.collect::<Result<Vec<_>>>()?.into_iter();
        tops.filter(|top| top.beats(&whole)).max_by_key(Top::rank).unwrap_or(whole).layout()
    }
}

/// The separator that a first line leaves in no doubt, whatever the labels below it hold.
fn declared(line: &[u8]) -> Option<u8> {
    match line {
        // Excel's way to name it, and R's write.table, which parts quoted names with spaces.
        &[b's', b'e', b'p', b'=', separator] => Some(separator),
        [b'"', rest @ ..] => {
            rest[memchr::memchr(b'"', rest)?..].starts_with(b"\" \"").then_some(b' ')
        }
        _ => None,
    }
}

pub(super) type Enough<'a> = Option<&'a dyn Fn(&Layout, u32) -> bool>;
