//! Figures from the data that show how a sample misfits its model, or how two columns depend.

use super::findings::{Change, Direction};
use super::subject::Report;
use crate::runtime::buffer::filled;
use crate::table::{Frame, Table};
use crate::text::number;
use alloc::{format, string::String, vec::Vec};

/// Terms of a direction that fit on a line beside its finding.
const TERMS: usize = 4;
/// A term under this share of the largest is mostly the noise of the estimate.
const LEAST_TERM: f64 = 0.2;

/// A column's mean and standard deviation.
fn moments(table: &Table, column: usize) -> [f64; 2] {
    let rows = table.rows() as f64;
    let mean = table.column(column).map(|cell| cell / rows).sum::<f64>();
    // Unlike a sum of squares, this cannot overflow.
    let length = table.column(column).fold(0.0, |length, cell| libm::hypot(length, cell - mean));
    [mean, length / libm::sqrt(rows - 1.0)]
}

/// Nothing if no one figure shows the change.
pub(super) fn column_figure(frame: &Frame, column: usize, change: Change) -> Option<String> {
    let (table, field) = (&frame.tables[0], &frame.fields[column]);
    Some(match change {
        Change::TooHigh | Change::TooLow => {
            format!("its mean is {}", field.show(moments(table, column)[0]))
        }
        Change::TooWide | Change::TooNarrow => {
            format!("its standard deviation is {}", number(moments(table, column)[1]))
        }
        Change::HeavyTails | Change::LightTails | Change::CutOff | Change::OutOfRange => {
            let least = table.column(column).reduce(f64::min)?;
            let greatest = table.column(column).reduce(f64::max)?;
            format!("it runs from {} to {}", field.show(least), field.show(greatest))
        }
        _ => return None,
    })
}

impl Report<'_> {
    /// The same for two columns.
    pub(super) fn pair_figure(&self, [a, b]: [usize; 2], change: Change) -> Option<String> {
        // A figure over all rows may say the opposite of what holds among rows that are alike.
        let frame = self.frame.filter(|_| self.outcome.design.strata == 0)?;
        match (change, [a, b].map(|column| frame.fields[column].has_labels())) {
            (Change::CorrelationTooHigh | Change::CorrelationTooLow, _) => {
                correlation(&frame.tables[0], [a, b])
            }
            (Change::Related, [true, false]) => means_by_label(frame, self.weights(0), a, b),
            (Change::Related, [false, true]) => means_by_label(frame, self.weights(0), b, a),
            _ => None,
        }
    }
}

/// The mean of `numbers` under the two labels where it is most surely low, and high.
fn means_by_label(
    frame: &Frame,
    weights: impl Iterator<Item = f64>,
    labels: usize,
    numbers: usize,
) -> Option<String> {
    let cells =
        (0..frame.tables[0].rows()).map(|row| [labels, numbers].map(|at| frame.cell(row, at)));
    let mut totals = filled(frame.fields[labels].labels.len(), [0.0; 2]).ok()?;
    let is_complete = |(cells, _): &([f64; 2], f64)| !cells.iter().any(|cell| cell.is_nan());
    for ([label, value], weight) in cells.zip(weights).filter(is_complete) {
        let [sum, count] = &mut totals[label as usize];
        (*sum, *count) = (*sum + weight * value, *count + weight);
    }
    let total = |part: usize| totals.iter().map(|of_label| of_label[part]).sum::<f64>();
    let overall = total(0) / total(1);
    let mean = |label: usize| totals[label][0] / totals[label][1];
    // A rare label's mean is often extreme by chance.
    let evidence = |label: usize| (mean(label) - overall) * libm::sqrt(totals[label][1]);
    let seen = (0..totals.len()).filter(|&label| totals[label][1] > 0.0);
    let order = |a: &usize, b: &usize| evidence(*a).total_cmp(&evidence(*b));
    let [low, high] = [seen.clone().min_by(order)?, seen.max_by(order)?];
    let show = |label: usize| {
        let name = frame.fields[labels].show(label as f64);
        format!("{name} {}", frame.fields[numbers].show(mean(label)))
    };
    (mean(low) < mean(high)).then(|| format!("mean: {}, {}", show(low), show(high)))
}

fn correlation(table: &Table, columns: [usize; 2]) -> Option<String> {
    let [first, second] = columns.map(|column| {
        let [mean, deviation] = moments(table, column);
        table.column(column).map(move |cell| (cell - mean) / deviation)
    });
    let products = first.zip(second).map(|(a, b)| a * b).sum::<f64>();
    let correlation = products / (table.rows() as f64 - 1.0);
    correlation.is_finite().then(|| format!("it is {correlation:.2}"))
}

/// The few columns that count most in a direction, the largest first, and whether others count too.
/// Weights are in the columns' own units, so only the sample says how large a term is.
pub(super) fn leading_columns(frame: Option<&Frame>, direction: &Direction) -> (Vec<usize>, bool) {
    let spread = |column| frame.map_or(1.0, |frame| moments(&frame.tables[0], column)[1]);
    let weights = direction.weights.iter().enumerate();
    let mut terms = Vec::from_iter(weights.map(|(at, weight)| (at, weight.abs() * spread(at))));
    terms.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = terms.first().map_or(0.0, |largest| LEAST_TERM * largest.1);
    terms.retain(|term| term.1 >= least);
    (terms.iter().take(TERMS).map(|term| term.0).collect(), terms.len() > TERMS)
}
