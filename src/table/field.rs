//! What a column is called, and what its numbers stand for.

use super::names::placeholder;
use super::times;
use crate::text::{number, shortened};
use alloc::{format, string::String, vec::Vec};

/// What a column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Measurements.
    #[default]
    Numbers,
    /// Categories. A cell is the index of its label.
    Labels,
    /// Dates or timestamps, as seconds since 1970.
    Times,
    /// Lengths of time, in seconds.
    Durations,
    /// Readings of a clock, as seconds since midnight.
    TimesOfDay,
    /// Durations in seconds, from a file in which 12:30 is minutes and seconds.
    MinutesAndSeconds,
    /// Numbers and words from a file. If the column is used, the [`Dialect`](super::Dialect) says what they are.
    Text,
    /// Lists or the like, whose type is named as the unit. It is an error to use the column.
    Unreadable,
}

impl Kind {
    /// What such a column holds, for a message or a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Numbers => "numbers",
            Self::Labels => "categories",
            Self::Times => "dates or times",
            Self::Durations | Self::TimesOfDay => "durations or times of day, in seconds",
            Self::MinutesAndSeconds => "minutes and seconds, in seconds",
            Self::Text => "text",
            Self::Unreadable => "lists",
        }
    }

    /// Whether cells of the two kinds can be compared.
    pub(super) fn goes_with(self, other: Self) -> bool {
        let is_span =
            |kind| matches!(kind, Self::Durations | Self::TimesOfDay | Self::MinutesAndSeconds);
        self == other || (is_span(self) && is_span(other))
    }
}

/// The description of a column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name, which is empty if it has none.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// The labels that its cells stand for, if it has [`Kind::Labels`].
    pub labels: Vec<String>,
    /// The unit of its numbers, or nothing. Matched columns may not have different ones.
    pub unit: String,
}

/// Ends the saved name of a column of [`Kind::MinutesAndSeconds`], so that new rows are read alike.
const IN_MINUTES: &str = " (m:ss)";
/// Characters of a label that a report shows.
const LABEL_WIDTH: usize = 24;

impl Field {
    /// A column of any kind but labels.
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.into(), kind, ..Self::default() }
    }

    /// A column whose cells are indexes into `labels`. A blank label is a missing cell.
    pub fn with_labels(name: &str, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            labels: labels.into_iter().map(Into::into).collect(),
            ..Self::new(name, Kind::Labels)
        }
    }

    /// A column of a saved witness or monitor, from its name and any labels.
    pub fn saved<'a>(name: &str, labels: Option<impl Iterator<Item = &'a str>>) -> Self {
        match (labels, name.strip_suffix(IN_MINUTES)) {
            (Some(labels), _) => Self::with_labels(name, labels),
            (None, Some(name)) => Self::new(name, Kind::MinutesAndSeconds),
            (None, None) => Self::new(name, Kind::Numbers),
        }
    }

    /// The name that [`Field::saved`] reads back.
    pub(super) fn name_to_save(&self) -> String {
        [self.name.as_str(), if self.kind == Kind::MinutesAndSeconds { IN_MINUTES } else { "" }]
            .concat()
    }

    /// Its name or, if it has none, what stands for that of the column with this `number`.
    pub fn name_or_number(&self, number: usize) -> String {
        if self.name.is_empty() { placeholder(number) } else { self.name.clone() }
    }

    /// Whether the column holds categories.
    pub fn has_labels(&self) -> bool {
        self.kind == Kind::Labels
    }

    /// The label that a cell stands for.
    pub fn label(&self, cell: f64) -> Option<&str> {
        self.labels.get(cell as usize).filter(|_| cell >= 0.0).map(String::as_str)
    }

    /// A cell as a person would write it, with any unit.
    pub fn show(&self, cell: f64) -> String {
        match self.label(cell) {
            Some(label) => shortened(label, LABEL_WIDTH),
            None if cell.is_nan() => "missing".into(),
            None if self.kind == Kind::Times => {
                times::spelled(cell).unwrap_or_else(|| number(cell))
            }
            None if self.unit.is_empty() => number(cell),
            None => format!("{} {}", number(cell), shortened(&self.unit, LABEL_WIDTH)),
        }
    }
}
