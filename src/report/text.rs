//! The report for a person: the verdict, how large, which columns, which rows, and then how it ran.
//! Every list in it is bounded, so that it fits a screen however wide the table.

use super::findings::Location;
use super::outcome::Outcome;
use super::page::Page;
use super::readings::{Lists, readings};
use super::standouts::more;
use super::subject::Report;
use crate::method::description::Question;
use crate::text::{counted, listed, number};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::fmt;

const OBSERVATIONS: usize = 4;
const PLACES: usize = 3;
const ROWS: usize = 5;
/// Coordinates of a place.
const COORDINATES: usize = 3;
/// With an interval narrower than this, two digits would show a tiny difference as none.
const NARROW_AUC: f64 = 0.02;

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Report::new(self, None).fmt(f)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outcome, mut page) = (self.outcome, Page::default());
        page.section("Verdict", [format!("{} ({})", outcome.verdict(), self.p_value())]);
        page.section("Tolerance", self.tolerance());
        self.add_tables(&mut page);
        page.section("Design", self.design());
        page.section("Model", self.model.clone());
        page.section("Note", outcome.notes.iter().map(|&note| self.note(note)));
        page.section("Seen", self.observations());
        page.gap();
        page.section("Size", self.distance().into_iter().chain(self.size()));
        // Without a rejection, whatever stands out is noise, unless a series has hidden it.
        if outcome.rejected() {
            let names_columns = !outcome.locations.is_empty()
                || outcome.columns.iter().any(|column| column.p_value.is_some());
            let telling = if names_columns { self.telling_columns() } else { Vec::new() };
            page.section("Unusual", self.unusual_lines());
            page.section("Columns", self.columns(&telling));
            page.section("Along", self.directions());
            page.section("Pairs", self.pairs());
            page.section("Where", self.places(&telling));
            page.section("Rows", self.rows());
        } else {
            page.section("Columns", self.unconfirmed());
        }
        page.gap();
        let columns =
            Vec::from_iter(outcome.columns.iter().map(|column| (column.reading, column.missing)));
        page.section("Read as", readings(self.frame, |column| self.name(column), &columns, false));
        page.section("Method", self.method());
        page.fmt(f)
    }
}

impl Report<'_> {
    /// Each sentence once, after the columns that it is true of.
    fn observations(&self) -> Vec<String> {
        let mut sentences = Lists::default();
        for seen in &self.outcome.observations {
            let row = seen.row().map(|row| format!(" ({})", self.row_names(0, &[row])));
            let place = |column| self.short_name(column) + &row.unwrap_or_default();
            sentences.add(&seen.to_string(), seen.column().map(place));
        }
        let unshown = sentences.0.len().saturating_sub(OBSERVATIONS);
        let line = |(text, names): (String, Vec<String>)| {
            if names.is_empty() { text } else { format!("{}: {text}", listed(names)) }
        };
        let lines = sentences.0.into_iter().take(OBSERVATIONS).map(line);
        lines.chain(more(unshown, "observations")).collect()
    }

    fn size(&self) -> Vec<String> {
        let Some(effect) = self.outcome.effect else { return Vec::new() };
        let ([low, high], confidence) = (effect.auc_interval, self.confidence());
        let digits = if high - low < NARROW_AUC { 3 } else { 2 };
        let mut lines = vec![format!(
            "AUC {:.digits$} on held-out rows ({confidence} interval {low:.digits$} to {high:.digits$}; 0.5 is chance, 1 is no overlap)",
            effect.auc
        )];
        let percent = libm::floor(1000.0 * effect.total_variation) / 10.0;
        if self.outcome.rejected() && percent > 0.0 {
            lines.push(format!("at least {percent}% of one sample would have to change to match the other (total variation)"));
        }
        lines
    }

    fn places(&self, telling: &[usize]) -> Vec<String> {
        let (locations, split) = (&self.outcome.locations, self.outcome.x_columns);
        // A test of summaries knows its columns only as the locations' coordinates.
        let every = Vec::from_iter(0..locations.first().map_or(0, |best| best.point.len()));
        let telling = if self.outcome.columns.is_empty() { &every } else { telling };
        let describe = |(location, rank): (&Location, usize)| {
            let has_coordinate = |&column: &usize| !location.point[column].is_nan();
            let telling = Vec::from_iter(telling.iter().copied().filter(has_coordinate));
            let mut shown = Vec::from_iter(telling.iter().copied().take(COORDINATES));
            // A pair of values needs a column of each variable.
            let other = telling.iter().find(|&&column| (column < split) != (shown[0] < split));
            if let Some(&other) = other.filter(|other| !shown.contains(other)) {
                shown[COORDINATES - 1] = other;
            }
            shown.sort_unstable();
            let coordinate = |&column: &usize| {
                let cell = location.point[column];
                let value =
                    self.fields.get(column).map_or_else(|| number(cell), |field| field.show(cell));
                format!("{} = {value}", self.short_name(column))
            };
            let more = if telling.len() > shown.len() { ", ..." } else { "" };
            let point = listed(shown.iter().map(coordinate));
            format!(
                "{rank}. {point}{more} (score {:.1}): {}",
                location.score,
                self.meaning(location)
            )
        };
        locations.iter().zip(1..=PLACES).map(describe).collect()
    }

    /// Some rows of a table as the user knows them, such as "lines 4, 9".
    fn row_names(&self, side: usize, rows: &[usize]) -> String {
        let table = self.frame.map(|frame| &frame.tables[side]);
        let noun = table.map_or("row", |table| table.row_noun());
        let plural = if rows.len() == 1 { "" } else { "s" };
        let number = |&row: &usize| table.map_or(row, |table| table.row_number(row)).to_string();
        format!("{noun}{plural} {}", listed(rows.iter().map(number)))
    }

    fn rows(&self) -> Vec<String> {
        let headings = match self.question() {
            Question::TwoSample => ["in X, least like Y", "in Y, least like X"],
            _ => ["most of the evidence"; 2],
        };
        let describe = |(side, rows): (usize, Vec<usize>)| {
            format!("{}: {}", headings[side], self.row_names(side, &rows))
        };
        let mut sides = self.outcome.telling_rows(ROWS);
        if self.question() != Question::TwoSample {
            // A few rows may hold all of the evidence.
            sides[0].retain(|&row| self.outcome.row_witness[row] > 0.0);
        }
        let sides = sides.into_iter().enumerate();
        sides.filter(|side| !side.1.is_empty()).map(describe).collect()
    }

    fn method(&self) -> Vec<String> {
        let (outcome, method) = (self.outcome, self.outcome.method);
        let statistic = format!("{} = {}", method.statistic_name(), number(outcome.statistic));
        let mut lines = vec![format!("{} ({}): {statistic}", method.name(), method.title())];
        if let Some(part) = outcome.parts.first().filter(|_| outcome.rejected()) {
            lines.push(format!("strongest evidence: {} ({})", part.name, part.description));
        }
        let unused = listed(
            outcome.parts.iter().filter(|part| part.p_value.is_none()).map(|part| part.name.into()),
        );
        let cause = match self.question() {
            Question::GoodnessOfFit => "for this model and size",
            Question::Independence => "on these rows",
            Question::TwoSample => "on data of this size",
        };
        lines.extend((!unused.is_empty()).then(|| format!("not run {cause}: {unused}")));
        let tested = outcome.row_tested.iter().filter(|&&tested| tested).count();
        let bandwidths = listed(outcome.bandwidths.iter().map(|&bandwidth| number(bandwidth)));
        let facts = [
            (tested < outcome.row_tested.len())
                .then(|| format!("{} tested", counted(tested, "row"))),
            (!bandwidths.is_empty()).then(|| format!("bandwidth {bandwidths}")),
            outcome.block_length.map(|length| format!("block length {length}")),
            (!outcome.null_distribution.is_empty())
                .then(|| counted(outcome.null_distribution.len(), "resample")),
            Some(format!("seed {}", outcome.seed)),
            Some(format!("{} instructions", outcome.instruction_set.name())),
        ];
        lines.push(Vec::from_iter(facts.into_iter().flatten()).join("; "));
        lines
    }
}
