//! The lines of a report on what was compared: the samples, the design, and the groups that stand out.

use super::groups::{Design, Group};
use super::page::{NAME_WIDTH, Page};
use super::standouts::{Line, aligned, more};
use super::subject::Report;
use crate::method::description::Question;
use crate::text::{counted, listed, shortened};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

/// Groups that get a line for their size: all the chains of a usual run.
const SIZED_GROUPS: usize = 10;
/// Groups that get a line for standing out, so that the columns fit on the same screen.
const UNUSUAL_GROUPS: usize = 6;

/// Rows, and what they are worth if that is less.
fn size(rows: &str, worth: Option<String>) -> String {
    let worth = worth.map(|worth| format!(" (worth about {worth} independent)"));
    format!("{rows}{}", worth.unwrap_or_default())
}

/// "12", or "12 to 40".
fn range(counts: impl Iterator<Item = usize> + Clone) -> String {
    match [counts.clone().min(), counts.max()].map(Option::unwrap_or_default) {
        [least, most] if least == most => least.to_string(),
        [least, most] => format!("{least} to {most}"),
    }
}

impl Report<'_> {
    /// Adds the size of each table.
    pub(super) fn add_tables(&self, page: &mut Page) {
        if self.has_many_groups() {
            page.section("Groups", self.group_sizes());
        } else if self.question() == Question::GoodnessOfFit {
            page.section("Sample", self.table(0));
        } else {
            page.section("X", self.table(0));
            page.section("Y", self.table(1));
        }
    }

    /// The size of the first or second table. A test of summaries has seen none.
    fn table(&self, table: usize) -> Option<String> {
        let outcome = self.outcome;
        let (rows, columns) = match (self.question(), table) {
            (Question::Independence, 1) => {
                (outcome.rows[0], outcome.columns.len() - outcome.x_columns)
            }
            _ => (outcome.rows[table], outcome.x_columns),
        };
        let title =
            self.frame.map(|frame| format!("{}: ", frame.titles[table])).unwrap_or_default();
        let rows = self.rows_and_worth(table, rows);
        (columns > 0).then(|| format!("{title}{rows}, {}", counted(columns, "column")))
    }

    fn rows_and_worth(&self, table: usize, rows: usize) -> String {
        let worth = Some(self.effective_rows(table)).filter(|&worth| worth < rows as f64);
        size(&counted(rows, "row"), worth.map(|worth| worth.to_string()))
    }

    fn group_sizes(&self) -> Vec<String> {
        let groups = &self.outcome.groups;
        let columns = counted(self.outcome.columns.len(), "column");
        let mut lines = vec![format!("{} groups, {columns}", groups.len())];
        // A line for the others would take the place of one group's own.
        let shown = if groups.len() > SIZED_GROUPS { SIZED_GROUPS - 1 } else { groups.len() };
        for (index, group) in groups[..shown].iter().enumerate() {
            let title =
                self.frame.map_or(self.group_name(index), |frame| frame.titles[index].clone());
            lines.push(format!("{title}: {}", self.rows_and_worth(index, group.rows)));
        }
        let others = shown..groups.len();
        if !others.is_empty() {
            let rows = range(others.clone().map(|group| groups[group].rows));
            let worth = range(others.clone().map(|group| self.effective_rows(group) as usize));
            let each = size(&format!("{rows} rows"), (worth != rows).then_some(worth));
            lines.push(format!("and {} more, each of {each}", others.len()));
        }
        lines
    }

    /// The columns that an option named, if the frame knows them.
    fn chosen_by(&self, option: &str) -> Option<String> {
        let names = self.frame?.chosen_by(option);
        (!names.is_empty()).then(|| listed(names.iter().map(|name| shortened(name, NAME_WIDTH))))
    }

    /// The column of clusters, if they are the pairs and do not hold several each.
    fn clusters_as_pairs(&self) -> Option<String> {
        let clusters = self.frame?.roles.clusters.as_ref()?.iter().max()? + 1;
        self.chosen_by("clusters").filter(|_| clusters == self.outcome.design.pairs as u64)
    }

    /// Names the samples that lack the column of weights, which may be a slip.
    fn unweighted(&self) -> String {
        let Some(frame) = self.frame.filter(|frame| !frame.side_by_side) else {
            return String::new();
        };
        let has_weights = |table| frame.roles.origins_of("weights").any(|from| from.table == table);
        let lacking = (0..frame.tables.len()).filter(|&table| !has_weights(table));
        match listed(lacking.map(|table| self.group_name(table))) {
            names if names.is_empty() => names,
            names => format!("; there is no such column in {names}, whose rows count alike"),
        }
    }

    /// How the rows were compared, in a line for each of pairs, given columns and weights.
    pub fn design(&self) -> Vec<String> {
        let Design { pairs, strata, matched, weighted, .. } = self.outcome.design;
        let mut lines = Vec::new();
        if pairs > 0 {
            let sets = counted(pairs, if self.has_many_groups() { "matched set" } else { "pair" });
            let column = self.chosen_by("pairs").or_else(|| self.clusters_as_pairs());
            let by = column.map(|column| format!(" by {column}")).unwrap_or_default();
            lines.push(format!("{sets}{by}: rows are compared only with their partners"));
        }
        if strata > 0 {
            let columns = self.chosen_by("given").unwrap_or("other columns".into());
            let how = if matched { "matched as near neighbours" } else { "exactly alike" };
            let sets = counted(strata, "set");
            lines.push(format!("given {columns}: compared within {sets} of rows, {how}"));
        }
        lines.extend(match (weighted, self.chosen_by("weights")) {
            (true, Some(column)) => Some(format!("weighted by {column}{}", self.unweighted())),
            (true, None) => Some("weighted rows".into()),
            (false, column) => column.map(|column| format!("the weights in {column} are equal")),
        });
        lines
    }

    /// What the figures beside the columns stand for, where that is not the rows as they came.
    pub fn weighting(&self) -> Option<&'static str> {
        let Design { strata, weighted, .. } = self.outcome.design;
        let is_mixed = strata > 0 && self.question() == Question::TwoSample;
        match (weighted, is_mixed) {
            _ if self.outcome.row_weights.is_empty() => None,
            (true, true) => Some("weighted, at one mix of the given columns"),
            (false, true) => Some("at one mix of the given columns"),
            (true, false) => Some("weighted"),
            (false, false) => None,
        }
    }

    /// The groups that stand out from the rest, the surest first. Of two, neither does.
    pub fn unusual_groups(&self) -> Vec<usize> {
        let (groups, alpha) = (&self.outcome.groups, self.outcome.alpha);
        let can_stand_out = self.has_many_groups() && self.outcome.rejected();
        let stands_out = |&group: &usize| can_stand_out && groups[group].p_value <= alpha;
        let mut unusual = Vec::from_iter((0..groups.len()).filter(stands_out));
        unusual.sort_by(|&a, &b| groups[a].p_value.total_cmp(&groups[b].p_value));
        unusual
    }

    pub(super) fn unusual_lines(&self) -> Vec<String> {
        let unusual = self.unusual_groups();
        if self.has_many_groups() && unusual.is_empty() {
            return vec!["no group stands out alone: several differ a little".into()];
        }
        let (shown, unshown) = unusual.split_at(unusual.len().min(UNUSUAL_GROUPS));
        let line = |&group: &usize| {
            let Group { p_value, columns, .. } = &self.outcome.groups[group];
            let names = listed(columns.iter().map(|found| self.short_name(found.column)));
            let place = if names.is_empty() { names } else { format!(" in {names}") };
            let words = format!("differs from the rest{place}");
            let name = self.group_name(group);
            Line { name, p_value: *p_value, strength: None, words, figure: None }
        };
        let mut lines = aligned(shown.iter().map(line));
        lines.extend(more(unshown.len(), "groups"));
        lines
    }
}
