//! Saved bytes as a C header, for firmware to keep in flash.

use super::schema::SavedColumns;
use crate::error::{Error, ErrorKind, Result};
use core::fmt::{self, Display, Formatter, Write};

pub(crate) struct CSource<'a, Bytes, const SIZES: usize> {
    name: &'a str,
    bytes: Bytes,
    columns: SavedColumns<'a>,
    /// Constants to define, each with the end of its name.
    sizes: [(&'static str, usize); SIZES],
}

impl<'a, Bytes, const SIZES: usize> CSource<'a, Bytes, SIZES> {
    pub fn new(
        name: &'a str,
        bytes: Bytes,
        columns: SavedColumns<'a>,
        sizes: [(&'static str, usize); SIZES],
    ) -> Result<Self> {
        let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_identifier {
            let rule = "must be a C identifier: a letter, then letters, digits and underscores";
            return Err(Error::new(ErrorKind::Option, rule).about("name"));
        }
        Ok(Self { name, bytes, columns, sizes })
    }
}

impl<Bytes: AsRef<[u8]>, const SIZES: usize> Display for CSource<'_, Bytes, SIZES> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, upper) = (self.name, self.name.to_ascii_uppercase());
        writeln!(f, "/* Written by samedist. Sizes are in bytes. */")?;
        writeln!(f, "#ifndef SAMEDIST_SAVED_{upper}\n#define SAMEDIST_SAVED_{upper}\n")?;
        writeln!(f, "#include <stdalign.h>\n")?;
        for (suffix, value) in [("COLUMNS", self.columns.len())].iter().chain(&self.sizes) {
            writeln!(f, "#define {upper}_{suffix} {value}")?;
        }

        writeln!(f, "\nstatic const char *const {name}_column_names[] = {{")?;
        write_texts(f, self.columns.map(|column| column.name))?;
        for (index, column) in self.columns.enumerate() {
            if let Some(levels) = column.levels.filter(|levels| levels.count() > 0) {
                writeln!(f, "\n/* A cell of column {index} is an index into these. */")?;
                writeln!(f, "static const char *const {name}_levels_{index}[] = {{")?;
                write_texts(f, levels)?;
            }
        }

        writeln!(f, "\nalignas(8) static const unsigned char {name}_bytes[] = {{")?;
        for line in self.bytes.as_ref().chunks(16) {
            f.write_str("   ")?;
            line.iter().try_for_each(|byte| write!(f, " {byte:#04x},"))?;
            f.write_char('\n')?;
        }
        writeln!(f, "}};\n\n#endif")
    }
}

/// Writes string literals and ends their array. Only plain characters go unescaped, which rules
/// out quotes, trigraphs, comment marks and any doubt about the source's encoding.
fn write_texts<'a>(f: &mut Formatter<'_>, texts: impl Iterator<Item = &'a str>) -> fmt::Result {
    for text in texts {
        f.write_str("    \"")?;
        for byte in text.bytes() {
            if byte.is_ascii_alphanumeric() || b" _-+.,:()[]%".contains(&byte) {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\{byte:03o}")?;
            }
        }
        f.write_str("\",\n")?;
    }
    f.write_str("};\n")
}
