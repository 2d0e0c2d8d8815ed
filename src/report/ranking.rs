//! Which rows and columns show a result best. This only orders what is shown.

use super::figures::leading_columns;
use super::subject::Report;
use crate::method::description::Question;
use crate::table::Frame;
use alloc::vec::Vec;
use core::{cmp::Reverse, ops::RangeInclusive};

/// Cells of each sample that the ranking may sort, so that it costs little beside the test.
const RANKED_CELLS: usize = 50_000;
/// Rows of each sample that it looks at, however wide or narrow the table.
const RANKED_ROWS: RangeInclusive<usize> = 100..=4000;
/// Ranges of a column's values, in each of which the witness is averaged.
const BINS: usize = 8;
/// Its multiples fill the unit interval evenly.
const GOLDEN_SECTION: f64 = 0.618;

impl Report<'_> {
    /// For each sample, at most `count` of its rows, spread through it and counted over all. Rows are
    /// taken in proportion to their weights, so a heavy one may repeat.
    pub fn sampled_rows(&self, count: usize) -> Vec<Vec<usize>> {
        let spread = |sample: usize| {
            let kept = self.weights(sample).filter(|&weight| weight > 0.0).count();
            let count = count.min(kept);
            // The offsets keep a periodic file from showing only one phase.
            let place = |index: f64| (index + (index * GOLDEN_SECTION) % 1.0) / count as f64;
            let (mut taken, mut passed) = (Vec::new(), 0.0);
            for (row, weight) in self.rows_of(sample).zip(self.weights(sample)) {
                passed += weight;
                while taken.len() < count && place(taken.len() as f64) * (kept as f64) < passed {
                    taken.push(row);
                }
            }
            taken
        };
        (0..self.samples()).map(spread).collect()
    }

    /// The columns in use, those that best show the result first.
    pub fn telling_columns(&self) -> Vec<usize> {
        let (mut columns, leading) = (self.columns_by_evidence(), self.columns_named_together());
        let place = |column: usize| leading.iter().position(|&other| other == column);
        // One column shows a misfit of its own, but it takes a pair to show a dependence.
        let stands_alone = |column: usize| {
            self.outcome.columns[column].change.is_some()
                && self.question() != Question::Independence
        };
        columns.sort_by_key(|&column| {
            (!stands_alone(column)).then(|| place(column).unwrap_or(leading.len()))
        });
        columns
    }

    /// The columns of the strongest pair, and then those of the strongest direction.
    fn columns_named_together(&self) -> Vec<usize> {
        let pair = self.outcome.pairs.iter().take(1).flat_map(|pair| pair.columns);
        let direction = self.outcome.directions.iter().take(1);
        pair.chain(direction.flat_map(|first| leading_columns(self.frame, first).0)).collect()
    }

    /// The columns in use, by p-value, then by strength, and then by their bearing on the witness.
    /// Where there is no witness, the distance stands for the strength.
    fn columns_by_evidence(&self) -> Vec<usize> {
        let reports = &self.outcome.columns;
        let has_witness = !self.outcome.row_witness.is_empty();
        let rank = |column: usize| {
            let report = &reports[column];
            let distance = report.distance.filter(|_| !has_witness);
            // The bits of numbers that are not negative have the numbers' order.
            let strength = report.strength.or(distance).unwrap_or(0.0).to_bits();
            (report.p_value.unwrap_or(1.0).to_bits(), Reverse(strength))
        };
        let mut columns =
            Vec::from_iter((0..reports.len()).filter(|&column| reports[column].is_used()));
        columns.sort_by_key(|&column| rank(column));
        let Some(frame) = self.frame.filter(|_| has_witness) else { return columns };
        let count =
            (RANKED_CELLS / reports.len().max(1)).clamp(*RANKED_ROWS.start(), *RANKED_ROWS.end());
        let rows = self.sampled_rows(count).concat();
        for tied in columns.chunk_by_mut(|&a, &b| rank(a) == rank(b)).filter(|tied| tied.len() > 1)
        {
            tied.sort_by_cached_key(|&column| {
                Reverse(self.bearing(frame, column, &rows).to_bits())
            });
        }
        columns
    }

    /// How much of the witness's variation goes with a column's value.
    fn bearing(&self, frame: &Frame, column: usize, rows: &[usize]) -> f64 {
        let witness = |row: usize| self.outcome.row_witness.get(row).copied().unwrap_or(0.0);
        let mut pairs =
            Vec::from_iter(rows.iter().map(|&row| (frame.cell(row, column), witness(row))));
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mean = pairs.iter().map(|pair| pair.1).sum::<f64>() / pairs.len() as f64;
        let (mut explained, mut sum, mut count) = (0.0, 0.0, 0);
        for tied in pairs.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()) {
            sum += tied.iter().map(|pair| pair.1 - mean).sum::<f64>();
            count += tied.len();
            if count >= pairs.len() / BINS {
                (explained, sum, count) = (explained + sum * sum / count as f64, 0.0, 0);
            }
        }
        explained + sum * sum / count.max(1) as f64
    }
}
