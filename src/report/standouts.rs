//! The columns, pairs and directions that a default test names, as lines of its report.

use super::figures::{column_figure, leading_columns};
use super::findings::{Change, Direction, Note, Pair};
use super::subject::Report;
use crate::method::description::Question;
use crate::table::{encoding::Reading, precision::Format};
use crate::text::{listed, number};
use alloc::{format, string::String, vec, vec::Vec};

/// Lines of each list, so that all three fit a screen.
const COLUMNS: usize = 8;
const PAIRS: usize = 5;
const DIRECTIONS: usize = 3;
/// Two digits would show a smaller weight roughly, or as 0.
const PLAIN_WEIGHT: f64 = 0.1;
/// From this strength, one column explains a quarter of another, which a reader would see in a plot.
const STRONG: f64 = 0.5;

/// One line, before the names are padded to one width.
pub(super) struct Line {
    pub name: String,
    pub p_value: f64,
    pub strength: Option<f64>,
    pub words: String,
    pub figure: Option<String>,
}

pub(super) fn aligned(lines: impl Iterator<Item = Line>) -> Vec<String> {
    let lines = Vec::from_iter(lines);
    let width = lines.iter().map(|line| line.name.chars().count()).max().unwrap_or(0);
    let text = |Line { name, p_value, strength, words, figure }| {
        let strength = strength.map(|strength| format!("strength {strength:.2}  "));
        let figure = figure.map(|figure| format!(" ({figure})"));
        let [strength, figure] = [strength, figure].map(Option::unwrap_or_default);
        format!("{name:width$}  p = {:<6} {strength}{words}{figure}", number(p_value))
    };
    lines.into_iter().map(text).collect()
}

impl Report<'_> {
    /// What a test that names no column has not found.
    pub fn nothing_found(&self) -> &'static str {
        match self.question() {
            Question::TwoSample => "no change found",
            question => question.verdict(false),
        }
    }

    /// The column that is the whole of one variable, Y's before X's. Whatever depends, depends on it,
    /// so its own line and the pairs would say everything twice.
    fn lone_column(&self) -> Option<usize> {
        let (reports, split) = (&self.outcome.columns, self.outcome.x_columns);
        let lone = |side: core::ops::Range<usize>| {
            let mut used = side.filter(|&column| reports[column].is_used());
            used.next().filter(|_| used.next().is_none())
        };
        let sides = [split..reports.len(), 0..split];
        sides.into_iter().find_map(lone).filter(|_| self.question() == Question::Independence)
    }

    pub(super) fn columns(&self, telling: &[usize]) -> Vec<String> {
        let (reports, lone) = (&self.outcome.columns, self.lone_column());
        let is_listed = |&column: &usize| reports[column].p_value.is_some() && Some(column) != lone;
        let tested = telling.iter().copied().filter(is_listed);
        let (mut named, others): (Vec<_>, Vec<_>) =
            tested.partition(|&column| reports[column].change.is_some());
        let strength = |column: usize| reports[column].strength.unwrap_or(0.0);
        named.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
        let (shown, unshown) = named.split_at(named.len().min(COLUMNS));

        let partner = lone.filter(|_| !shown.is_empty());
        let mut lines =
            Vec::from_iter(partner.map(|lone| format!("against {}:", self.short_name(lone))));
        let own = Vec::from_iter(shown.iter().filter_map(|&column| self.column_line(column, lone)));
        let weighting = self.weighting().filter(|_| own.iter().any(|line| line.figure.is_some()));
        lines.extend(aligned(own.into_iter()));
        lines.extend(weighting.map(|weighting| format!("the figures are {weighting}")));
        let names =
            |columns: &[usize]| listed(columns.iter().map(|&column| self.short_name(column)));
        lines.extend((!unshown.is_empty()).then(|| format!("{}: {}", self.also(), names(unshown))));
        if shown.is_empty() && !others.is_empty() {
            lines.push(self.no_column(others.len()).into());
        }
        lines.extend(self.unconfirmed());
        let weak =
            Vec::from_iter(others.into_iter().filter(|&column| !self.is_unconfirmed(column)));
        if !shown.is_empty() && !weak.is_empty() {
            lines.push(format!("{} in {}", self.nothing_found(), names(&weak)));
        }
        lines
    }

    /// Whether a column is strongly related in these rows, which were read as a series, and is not named.
    fn is_unconfirmed(&self, column: usize) -> bool {
        let report = &self.outcome.columns[column];
        let is_strong = report.strength.is_some_and(|strength| strength >= STRONG);
        let is_series = self.outcome.notes.contains(&Note::TakenAsSeries);
        self.question() == Question::Independence
            && is_series
            && is_strong
            && report.change.is_none()
    }

    /// Those columns, the strongest first, and how to overrule the reading.
    pub(super) fn unconfirmed(&self) -> Vec<String> {
        let (reports, lone) = (&self.outcome.columns, self.lone_column());
        let is_listed = |&column: &usize| self.is_unconfirmed(column) && Some(column) != lone;
        let mut columns = Vec::from_iter((0..reports.len()).filter(is_listed));
        if columns.is_empty() {
            return Vec::new();
        }
        let strength = |column: usize| reports[column].strength.unwrap_or(0.0);
        columns.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
        let entry =
            |&column: &usize| format!("{} ({:.2})", self.short_name(column), strength(column));
        let entries = listed(columns.iter().map(entry));
        let partner = lone.map_or("the other variable".into(), |lone| self.short_name(lone));
        let setting = self.dialect().setting("block_length", "1");
        vec![
            format!("strongly related to {partner} in these rows (strength): {entries}"),
            format!(
                "so few independent rows cannot confirm that; if all are independent, give {setting}"
            ),
        ]
    }

    fn column_line(&self, column: usize, partner: Option<usize>) -> Option<Line> {
        let report = &self.outcome.columns[column];
        let (p_value, change) = (report.p_value?, report.change?);
        let group = self.changed_group(column);
        let figure = self.frame.and_then(|frame| match (self.question(), partner) {
            (Question::TwoSample, _) => self.contrast(column, group, change),
            (_, Some(partner)) => self.pair_figure([column, partner], change),
            (_, None) => column_figure(frame, column, change),
        });
        let words = match self.question() {
            Question::TwoSample => self.change_in(group, change),
            _ => self.words(change, [column, partner.unwrap_or(column)]).into(),
        };
        Some(Line {
            name: self.short_name(column),
            p_value,
            strength: report.strength,
            words,
            figure,
        })
    }

    /// Labels have no order, so it says nothing that they neither rise nor fall.
    fn words(&self, change: Change, columns: [usize; 2]) -> &'static str {
        let readings = columns.map(|column| self.outcome.columns[column].reading);
        let has_labels = readings.iter().any(|read| matches!(read, Reading::Categorical { .. }));
        if change == Change::Related && has_labels { "by category" } else { change.text() }
    }

    /// What comes before the names that have no line.
    fn also(&self) -> &'static str {
        match self.question() {
            Question::TwoSample => "also changed",
            Question::GoodnessOfFit => "also misfit",
            Question::Independence => "also dependent",
        }
    }

    /// What a rejection means when it names none of the `tested` columns.
    fn no_column(&self, tested: usize) -> &'static str {
        let names_more = !self.outcome.pairs.is_empty() || !self.outcome.directions.is_empty();
        match self.question() {
            Question::TwoSample => {
                "no column stands out alone: several changed a little, or how they go together changed"
            }
            _ if names_more => "no column stands out alone",
            _ if tested == 1 => "no one form stands out: the evidence is spread over several",
            Question::GoodnessOfFit => {
                "no column stands out alone: several misfit a little, or they misfit together"
            }
            Question::Independence => {
                "no column stands out alone: several depend a little, or they depend only together"
            }
        }
    }

    pub(super) fn pairs(&self) -> Vec<String> {
        let (reports, lone) = (&self.outcome.columns, self.lone_column());
        let has_line = |&column: &usize| Some(column) == lone || reports[column].change.is_some();
        let is_new = |pair: &&Pair| lone.is_none() || !pair.columns.iter().all(has_line);
        let pairs = Vec::from_iter(self.outcome.pairs.iter().filter(is_new));
        let (shown, unshown) = pairs.split_at(pairs.len().min(PAIRS));
        let line = |pair: &&Pair| Line {
            name: pair.columns.map(|column| self.short_name(column)).join(" and "),
            p_value: pair.p_value,
            strength: pair.strength,
            words: self.words(pair.change, pair.columns).into(),
            figure: self.pair_figure(pair.columns, pair.change),
        };
        let mut lines = aligned(shown.iter().map(line));
        lines.extend(more(unshown.len(), "pairs"));
        lines
    }

    pub(super) fn directions(&self) -> Vec<String> {
        let directions = &self.outcome.directions;
        let (shown, unshown) = directions.split_at(directions.len().min(DIRECTIONS));
        let line = |direction: &Direction| Line {
            name: self.combination(direction),
            p_value: direction.p_value,
            strength: None,
            words: direction.change.text().into(),
            figure: None,
        };
        let mut lines = aligned(shown.iter().map(line));
        lines.extend(more(unshown.len(), "directions"));
        lines
    }

    /// A direction's few largest terms, such as "0.71 a - 0.70 b".
    pub fn combination(&self, direction: &Direction) -> String {
        let (mut columns, has_more) = leading_columns(self.frame, direction);
        columns.sort_unstable();
        let mut text = String::new();
        for column in columns {
            let weight = direction.weights[column];
            let sign = match (text.is_empty(), weight < 0.0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let size = match weight.abs() {
                size if size >= PLAIN_WEIGHT => format!("{size:.2}"),
                size => number(Format::Digits(2).round(size)),
            };
            text += &format!("{sign}{size} {}", self.short_name(column));
        }
        text + if has_more { " + ..." } else { "" }
    }
}

pub(super) fn more(count: usize, list: &str) -> Option<String> {
    (count > 0).then(|| format!("and {count} more, among the result's {list}"))
}
