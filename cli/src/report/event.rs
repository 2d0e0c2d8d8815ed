//! What `watch` says when something happens.

use samedist::monitor::{Monitor, Moved};
use samedist::table::Field;
use samedist::text::{listed, shortened};
use serde_json::{Value, json};

/// Characters of a column's name that a line has room for.
const NAME_WIDTH: usize = 40;

/// A row of the input, counted from 1, and its line. Both are 0 before the first.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub row: usize,
    pub line: usize,
}

pub enum Event {
    /// With the columns that raised it.
    Alarm(Vec<Moved>),
    /// With the columns that are back to normal.
    Recovery(Vec<usize>),
    /// With the changes that are now taken as normal.
    Acceptance(Vec<Moved>),
}

/// The columns that are changed, the furthest first.
pub fn changes(monitor: &Monitor) -> Vec<Moved> {
    let mut changes = Vec::from_iter(monitor.moved());
    changes.sort_by(|a, b| b.size.total_cmp(&a.size));
    changes
}

pub fn shown_name(fields: &[Field], column: usize) -> String {
    shortened(&name(fields, column), NAME_WIDTH)
}

fn name(fields: &[Field], column: usize) -> String {
    fields[column].name_or_number(column + 1)
}

/// Each column, and how it moved.
pub fn described(changes: &[Moved], fields: &[Field]) -> String {
    let words =
        |moved: &Moved| format!("{}: {}", shown_name(fields, moved.column), moved.movement.text());
    listed(changes.iter().map(words))
}

impl Event {
    /// The alarm that the monitor has just raised.
    pub fn alarm(monitor: &Monitor) -> Self {
        Self::Alarm(changes(monitor).into_iter().filter(|moved| moved.new).collect())
    }

    pub fn text(&self, Place { row, line }: Place, fields: &[Field]) -> String {
        let when = if row == 0 { String::new() } else { format!(" at row {row} (line {line})") };
        let details = match self {
            Self::Alarm(changes) if changes.is_empty() => {
                "several columns moved a little, or how they go together changed".into()
            }
            Self::Alarm(changes) => described(changes, fields),
            Self::Recovery(columns) => {
                let names = listed(columns.iter().map(|&column| shown_name(fields, column)));
                format!("back to normal: {names}")
            }
            Self::Acceptance(changes) if changes.is_empty() => "no column was changed".into(),
            Self::Acceptance(changes) => format!("now normal: {}", described(changes, fields)),
        };
        format!("{}{when}; {details}", self.name())
    }

    pub fn json(&self, Place { row, line }: Place, fields: &[Field], monitor: &Monitor) -> Value {
        let change = |&Moved { column, movement, size, .. }: &Moved| json!({ "name": name(fields, column), "change": movement.text(), "size": size });
        let columns: Value = match self {
            Self::Alarm(changes) | Self::Acceptance(changes) => {
                changes.iter().map(change).collect()
            }
            Self::Recovery(columns) => {
                columns.iter().map(|&column| json!({ "name": name(fields, column) })).collect()
            }
        };
        json!({
            "event": self.name(),
            "row": row,
            "line": line,
            "score": monitor.score(),
            "threshold": monitor.model().threshold(),
            "columns": columns,
        })
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Alarm(_) => "alarm",
            Self::Recovery(_) => "recovery",
            Self::Acceptance(_) => "acceptance",
        }
    }
}
