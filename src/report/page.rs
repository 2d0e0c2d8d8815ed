//! The layout of a report: headings in a margin, and wrapped text beside them.

use crate::text::plain;
use alloc::{format, string::String};
use core::fmt;

const MARGIN: usize = 10;
const WIDTH: usize = 100;
/// Characters of a column's name that are shown.
pub(super) const NAME_WIDTH: usize = 40;

/// Text laid out as a report is.
#[derive(Debug, Default)]
pub struct Page(String);

impl Page {
    /// Adds lines under a heading, or nothing if there are no lines.
    pub fn section(&mut self, mut heading: &str, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            let mut used = MARGIN;
            self.0 += &format!("{:MARGIN$}", core::mem::take(&mut heading));
            // A bracket stays with the word before it. Plain text has no tabs of its own.
            for word in plain(&line).replace(" (", "\t(").split_inclusive(' ') {
                let length = word.chars().count();
                if used + length > WIDTH && used > MARGIN + 2 {
                    self.0.truncate(self.0.trim_end().len());
                    used = MARGIN + 2;
                    self.0 += &format!("\n{:used$}", "");
                }
                self.0 += &word.replace('\t', " ");
                used += length;
            }
            self.0.push('\n');
        }
    }

    pub(super) fn gap(&mut self) {
        if !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
