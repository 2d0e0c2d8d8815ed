//! How each column was read, and what was passed over.

use super::page::NAME_WIDTH;
use crate::table::encoding::Reading;
use crate::table::{Frame, Kind};
use crate::text::{listed, shortened};
use alloc::{format, string::String, vec, vec::Vec};

/// Notes on the tables that a report has room for.
const NOTES: usize = 6;

/// Entries under headings, in the order in which the headings first came.
#[derive(Default)]
pub(super) struct Lists(pub Vec<(String, Vec<String>)>);

impl Lists {
    pub fn add(&mut self, heading: &str, entry: Option<String>) {
        match self.0.iter_mut().find(|list| list.0 == heading) {
            Some(list) => list.1.extend(entry),
            None => self.0.push((heading.into(), entry.map_or(Vec::new(), |entry| vec![entry]))),
        }
    }
}

/// A line for each way of reading, from each column's reading and its missing cells. A monitor
/// uses constant columns, and a test does not.
pub(super) fn readings(
    frame: Option<&Frame>,
    name: impl Fn(usize) -> String,
    columns: &[(Reading, usize)],
    constants_used: bool,
) -> Vec<String> {
    let (mut lists, name) = (Lists::default(), |column| shortened(&name(column), NAME_WIDTH));
    for (column, &(reading, _)) in columns.iter().enumerate() {
        let kind = frame.map_or(Kind::Numbers, |frame| frame.fields[column].kind);
        let (heading, entry) = match reading {
            Reading::Numeric => (kind.name(), name(column)),
            Reading::Categorical { levels } => {
                (Kind::Labels.name(), format!("{} ({levels})", name(column)))
            }
            Reading::Constant if constants_used => ("constant", name(column)),
            Reading::Constant => ("left out, as constant", name(column)),
            Reading::Identifier => ("left out, as identifiers", name(column)),
        };
        lists.add(heading, Some(entry));
    }
    for left in frame.iter().flat_map(|frame| &frame.left_out) {
        lists
            .add(&format!("left out, as {}", left.reason), Some(shortened(&left.name, NAME_WIDTH)));
    }
    for (column, &(_, missing)) in columns.iter().enumerate().filter(|column| column.1.1 > 0) {
        lists.add("missing cells", Some(format!("{} ({missing})", name(column))));
    }
    lists.0.sort_by_key(|list| {
        ![Kind::Numbers.name(), Kind::Labels.name()].contains(&list.0.as_str())
    });
    let lines =
        lists.0.into_iter().map(|(heading, entries)| format!("{heading}: {}", listed(entries)));
    lines.chain(frame.into_iter().flat_map(Frame::notes).take(NOTES)).collect()
}

impl Frame<'_> {
    /// What was passed over in the tables or taken as the same, each once.
    pub fn notes(&self) -> Vec<String> {
        let mut seen = alloc::collections::BTreeSet::new();
        let notes = self
            .tables
            .iter()
            .flat_map(|table| table.notes.iter().map(|note| format!("{}: {note}", table.source)));
        notes.filter(|note| seen.insert(note.clone())).collect()
    }

    /// How a monitor read each column, from the column's reading and its missing cells.
    pub fn monitor_readings(&self, columns: &[(Reading, usize)]) -> Vec<String> {
        readings(Some(self), |column| self.name(column), columns, true)
    }
}
