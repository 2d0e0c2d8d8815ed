//! A result beside what is known of its data: what the report and the plots both draw on.

use super::findings::{Change, ColumnReport, Location, Note};
use super::outcome::Outcome;
use super::page::NAME_WIDTH;
use crate::method::description::Question;
use crate::table::encoding::Reading;
use crate::table::names::placeholder;
use crate::table::{Dialect, Field, Frame, Table, Typed};
use crate::text::{number, shortened};
use crate::witness::owned::Witness;
use alloc::{borrow::Cow, format, string::String};
use core::ops::Range;

/// Characters of a group's name, which shares a line with a column's.
const GROUP_WIDTH: usize = 24;

/// A result in words. `Display` gives the one report that every front end prints.
pub struct Report<'a> {
    pub(super) outcome: &'a Outcome,
    pub(super) frame: Option<&'a Frame<'a>>,
    pub(super) fields: Cow<'a, [Field]>,
    pub(super) model: Option<String>,
}

impl<'a> Report<'a> {
    /// Without the `frame` that was tested, a report cannot quote values, and counts rows from 0.
    ///
    /// # Panics
    /// If the outcome is not of that frame.
    pub fn new(outcome: &'a Outcome, frame: Option<&'a Frame<'a>>) -> Self {
        assert!(frame.is_none_or(|frame| outcome.is_of(frame)));
        let fields = frame.map_or_else(
            || saved_fields(outcome.surface.as_ref()),
            |frame| Cow::Borrowed(&frame.fields[..]),
        );
        Self { outcome, frame, fields, model: None }
    }

    /// For an outcome whose surface is kept elsewhere.
    #[cfg(feature = "capi")]
    pub(crate) fn with_surface(self, surface: Option<&Witness>) -> Self {
        if self.frame.is_some() { self } else { Self { fields: saved_fields(surface), ..self } }
    }

    /// Adds the model of a goodness-of-fit test, in words.
    pub fn with_model(self, model: Option<String>) -> Self {
        Self { model, ..self }
    }

    pub(super) fn question(&self) -> Question {
        self.outcome.method.question()
    }

    pub(super) fn dialect(&self) -> &dyn Dialect {
        self.frame.map_or(&Typed, |frame| frame.dialect)
    }

    pub(super) fn name(&self, column: usize) -> String {
        let own = self.outcome.column_names.get(column).filter(|name| !name.is_empty());
        self.frame
            .map(|frame| frame.name(column))
            .or(own.cloned())
            .unwrap_or_else(|| placeholder(column))
    }

    pub(super) fn short_name(&self, column: usize) -> String {
        shortened(&self.name(column), NAME_WIDTH)
    }

    /// Whether more than two samples were compared, so that none is X or Y.
    pub fn has_many_groups(&self) -> bool {
        self.outcome.groups.len() > 2
    }

    /// What a sentence calls a sample: X or Y, or one of more by its label or its source.
    pub fn group_name(&self, group: usize) -> String {
        if !self.has_many_groups() {
            return ["X", "Y"][group].into();
        }
        let Some(frame) = self.frame else { return format!("group {group}") };
        // "Higher in 3" would not say what 3 is.
        let label = frame.groups.get(group).filter(|label| label.parse::<f64>().is_err());
        shortened(label.unwrap_or(&frame.titles[group]), GROUP_WIDTH)
    }

    /// The sample that a column's change is said of: Y, or the one of more that stands out most.
    pub fn changed_group(&self, column: usize) -> usize {
        self.outcome.columns[column].group.unwrap_or(1)
    }

    /// A change in words, said of this sample if it is a change between samples.
    pub fn change_in(&self, group: usize, change: Change) -> String {
        match change.text().strip_suffix(" in Y") {
            Some(words) => format!("{words} in {}", self.group_name(group)),
            None => change.text().into(),
        }
    }

    /// The independent rows that a table is worth. Two variables are worth the same.
    pub fn effective_rows(&self, table: usize) -> f64 {
        libm::round(match self.question() {
            _ if self.has_many_groups() => self.outcome.groups[table].effective_rows,
            Question::TwoSample => self.outcome.effective_rows[table],
            _ => self.outcome.effective_rows[0],
        })
    }

    /// How many samples there are. Two variables are one.
    pub(super) fn samples(&self) -> usize {
        self.outcome.groups.len().max(1 + usize::from(self.outcome.rows[1] > 0))
    }

    /// A sample's rows, counted over all samples.
    pub(super) fn rows_of(&self, sample: usize) -> Range<usize> {
        let rows = |sample: usize| match self.has_many_groups() {
            true => self.outcome.groups[sample].rows,
            false => self.outcome.rows[sample],
        };
        let start = (0..sample).map(rows).sum();
        start..start + rows(sample)
    }

    /// What each row of a sample counts for in a figure or a plot: 0 if it was left out, and
    /// otherwise 1 on average.
    pub fn weights(&self, sample: usize) -> impl Iterator<Item = f64> + Clone {
        let rows = self.rows_of(sample);
        let weights = self.outcome.row_weights.get(rows.clone()).unwrap_or_default();
        let kept = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        let mean = weights.iter().map(|weight| weight / kept).sum::<f64>();
        let scaled = move |&weight: &f64| if weight > 0.0 { weight / mean } else { 0.0 };
        (0..rows.len()).map(move |row| weights.get(row).map_or(1.0, scaled))
    }

    /// The p-value, marked if the truth may be smaller, and alpha.
    pub fn p_value(&self) -> String {
        let Outcome { p_value, alpha, .. } = *self.outcome;
        let floor =
            if self.outcome.at_floor() && p_value < 1.0 { ", the lowest possible" } else { "" };
        format!("p = {}{floor}; alpha {alpha}", number(p_value))
    }

    /// A note's sentence, with any option in it as the front end spells it.
    pub fn note(&self, note: Note) -> String {
        let advice = |value| format!("give {}", self.dialect().setting("block_length", value));
        let sentence = note.text().replace("set the block length to auto", &advice("auto"));
        sentence.replace("set the block length to 1", &advice("1"))
    }

    /// What the witness says at a location, with any column by name.
    pub fn meaning(&self, location: &Location) -> String {
        let column = location.meaning.column().map(|column| format!(" {}", self.name(column)));
        format!("{}{}", location.meaning.text(), column.unwrap_or_default())
    }
}

impl Outcome {
    /// Whether a frame has the rows and columns that were tested.
    pub(crate) fn is_of(&self, frame: &Frame) -> bool {
        let later = frame.tables[1..].iter().filter(|_| !frame.side_by_side);
        let second = later.map(Table::rows).sum();
        let first = &frame.tables[0];
        let sizes = ([first.rows(), second], first.width(), frame.fields.len());
        let is_read_alike = |(report, field): (&ColumnReport, &Field)| {
            field.has_labels() || !matches!(report.reading, Reading::Categorical { .. })
        };
        let group_rows = self.groups.iter().map(|group| group.rows);
        sizes == (self.rows, self.x_columns, self.columns.len())
            && (self.groups.is_empty() || group_rows.eq(frame.tables.iter().map(Table::rows)))
            && self.columns.iter().zip(&frame.fields).all(is_read_alike)
    }
}

/// The labels that locations are shown with, which the surface keeps.
fn saved_fields(surface: Option<&Witness>) -> Cow<'static, [Field]> {
    let saved = surface.and_then(|surface| surface.view().ok());
    saved
        .into_iter()
        .flat_map(|view| view.columns())
        .map(|column| Field::saved(column.name, column.levels))
        .collect()
}
