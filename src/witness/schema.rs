//! The saved names and levels of the caller's columns.
//!
//! Each column is a u32 (0 if numeric, else 1 + its number of levels), its name, and its levels.
//! Each text is a u32 length and that many bytes of UTF-8.

/// The columns that a saved witness or monitor expects, in order.
#[derive(Clone, Copy, Debug)]
pub struct SavedColumns<'a> {
    bytes: &'a [u8],
    count: usize,
}

/// One of [`SavedColumns`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SavedColumn<'a> {
    /// The column's name, which is empty if it had none.
    pub name: &'a str,
    /// For a categorical column, its labels. A cell holds its label's index among them; any other
    /// number stands for a label that was never seen. Labels that play no part are empty or left off.
    pub levels: Option<SavedLevels<'a>>,
}

/// The labels of a categorical column, in order.
#[derive(Clone, Copy, Debug)]
pub struct SavedLevels<'a>(&'a [u8]);

fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    usize::try_from(u32::from_le_bytes(*number)).ok()
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = take_number(bytes)?;
    bytes.split_off(..length)
}

/// A column's name and any levels, as bytes.
fn take_column<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], Option<SavedLevels<'a>>)> {
    let levels = take_number(bytes)?.checked_sub(1);
    let name = take_text(bytes)?;
    let start = *bytes;
    for _ in 0..levels.unwrap_or(0) {
        take_text(bytes)?;
    }
    Some((name, levels.map(|_| SavedLevels(&start[..start.len() - bytes.len()]))))
}

/// The checksum has caught any damage. So a text is decoded only where it is read, and firmware
/// that reads none holds no code for UTF-8.
fn decoded(text: &[u8]) -> &str {
    core::str::from_utf8(text).unwrap_or("\u{fffd}")
}

impl<'a> SavedColumns<'a> {
    pub(crate) fn open(bytes: &'a [u8], count: usize) -> Option<Self> {
        let mut rest = bytes;
        for _ in 0..count {
            take_column(&mut rest)?;
        }
        rest.is_empty().then_some(Self { bytes, count })
    }

    /// Describes `count` columns; those past the end of `columns` are numeric and unnamed.
    /// Only labels that have a feature are kept: the others may be people's names or addresses.
    #[cfg(feature = "alloc")]
    pub(crate) fn write(
        columns: &[crate::table::sample::Column],
        count: usize,
        mut features: &[crate::table::feature::Feature],
        out: &mut alloc::vec::Vec<u8>,
    ) -> crate::error::Result<()> {
        use crate::table::feature::Feature;
        let mut append = |number: usize, text: &str| {
            let size = 4 + text.len();
            out.try_reserve(size).map_err(|_| crate::runtime::buffer::out_of_memory(size))?;
            out.extend((number as u32).to_le_bytes());
            out.extend(text.as_bytes());
            Ok(())
        };
        for index in 0..count {
            let column = columns.get(index).copied().unwrap_or_default();
            let own =
                features.iter().take_while(|feature| feature.column as usize == index).count();
            let coded = features.split_off(..own).unwrap_or(&[]).iter();
            let coded =
                coded.filter_map(|f| Some(f.role.checked_sub(Feature::FIRST_LEVEL)? as usize));
            let kept = coded.clone().next_back().map_or(0, |last| last + 1);
            append(column.levels.map_or(0, |_| kept + 1), "")?;
            append(column.name.len(), column.name)?;
            let mut coded = coded.peekable();
            for (level, &label) in column.levels.unwrap_or(&[]).iter().enumerate().take(kept) {
                let label = if coded.next_if_eq(&level).is_some() { label } else { "" };
                append(label.len(), label)?;
            }
        }
        Ok(())
    }
}

impl<'a> Iterator for SavedColumns<'a> {
    type Item = SavedColumn<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.count = self.count.checked_sub(1)?;
        let (name, levels) = take_column(&mut self.bytes)?;
        Some(SavedColumn { name: decoded(name), levels })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }
}

impl ExactSizeIterator for SavedColumns<'_> {}

impl<'a> Iterator for SavedLevels<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        take_text(&mut self.0).map(decoded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One categorical column named "a", with one level of one byte.
    fn column(level: u8) -> [u8; 14] {
        [2, 0, 0, 0, 1, 0, 0, 0, b'a', 1, 0, 0, 0, level]
    }

    #[test]
    fn lengths_must_add_up() {
        let bytes = column(b'x');
        assert!(SavedColumns::open(&bytes, 1).is_some());
        assert!(SavedColumns::open(&bytes[..13], 1).is_none());
        assert!(SavedColumns::open(&bytes, 0).is_none());
        assert!(SavedColumns::open(&bytes, usize::MAX).is_none());
    }

    #[test]
    fn a_text_that_is_not_utf8_keeps_its_place() {
        let bytes = column(0xff);
        let column = SavedColumns::open(&bytes, 1).unwrap().next().unwrap();
        assert_eq!(column.name, "a");
        assert!(column.levels.unwrap().eq(["\u{fffd}"]));
    }
}
