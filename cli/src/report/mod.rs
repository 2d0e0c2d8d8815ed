//! Results for people and for programs.

mod calibration;
mod json;
mod page;
mod text;

pub use {calibration::calibration, json::json, text::text};

use crate::data::Data;
use samedist::{Outcome, Question, Reading};
use samedist_cli::text::number;

/// A finished test with its data.
pub struct Study<'a> {
    pub data: &'a Data,
    pub outcome: &'a Outcome,
    /// The model in words, for a goodness-of-fit test.
    pub model: Option<String>,
    pub seed: u64,
    pub seconds: f64,
}

/// Rows, at most, that columns are ranked on and that plots show.
const SAMPLED_ROWS: usize = 4000;

impl Study<'_> {
    /// The independent rows that a table is worth. Paired tables are worth the same.
    fn effective_rows(&self, table: usize) -> f64 {
        let sample = if self.question() == Question::TwoSample { table } else { 0 };
        self.outcome.effective_rows[sample].round()
    }

    pub fn question(&self) -> Question {
        self.outcome.method.question()
    }

    /// The p-value, marked if the truth may be smaller.
    pub fn p_value(&self) -> String {
        let Outcome { p_value, alpha, .. } = *self.outcome;
        let floor =
            if self.outcome.at_floor() && p_value < 1.0 { ", the lowest possible" } else { "" };
        format!("p = {}{floor}; alpha {alpha}", number(p_value))
    }

    /// For each sample, at most `count` of its rows, spread through it.
    pub fn sampled_rows(&self, count: usize) -> Vec<Vec<usize>> {
        let [x, y] = self.outcome.rows;
        let spread = |(start, rows): (usize, usize)| {
            let count = count.min(rows);
            // The offsets keep a periodic file from showing only one phase.
            let row = |index: usize| {
                (index as f64 + (index as f64 * 0.618).fract()) / count as f64 * rows as f64
            };
            (0..count).map(|index| start + (row(index) as usize).min(rows - 1)).collect()
        };
        [(0, x), (x, y)].into_iter().filter(|sample| sample.1 > 0).map(spread).collect()
    }

    /// The columns in use, those that best show the result first.
    pub fn telling_columns(&self) -> Vec<usize> {
        let (reports, rows) = (&self.outcome.columns, self.sampled_rows(SAMPLED_ROWS).concat());
        let used = |&column: &usize| {
            !matches!(reports[column].reading, Reading::Constant | Reading::Identifier)
        };
        let rank = |column: usize| {
            (reports[column].p_value.unwrap_or(1.0), -self.bearing(column, &rows), column)
        };
        let mut ranked: Vec<_> = (0..reports.len()).filter(used).map(rank).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().map(|rank| rank.2).collect()
    }

    /// How much of the witness's variation goes with a column's value. It only orders what is shown.
    fn bearing(&self, column: usize, rows: &[usize]) -> f64 {
        let witness = |row: usize| self.outcome.row_witness.get(row).copied().unwrap_or(0.0);
        let mut pairs: Vec<_> =
            rows.iter().map(|&row| (self.data.cell(row, column), witness(row))).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean = pairs.iter().map(|pair| pair.1).sum::<f64>() / pairs.len() as f64;
        let (mut explained, mut sum, mut count) = (0.0, 0.0, 0);
        for tied in pairs.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()) {
            sum += tied.iter().map(|pair| pair.1 - mean).sum::<f64>();
            count += tied.len();
            if count >= pairs.len() / 8 {
                (explained, sum, count) = (explained + sum * sum / count as f64, 0.0, 0);
            }
        }
        explained + sum * sum / count.max(1) as f64
    }
}
