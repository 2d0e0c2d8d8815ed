//! The figures of one sample that show how it misfits, to hold against what the model should give.

use super::findings::{Change, Direction, Pair};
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

pub(super) fn pair_figure(frame: &Frame, pair: &Pair) -> Option<String> {
    if !matches!(pair.change, Change::CorrelationTooHigh | Change::CorrelationTooLow) {
        return None;
    }
    let table = &frame.tables[0];
    let [first, second] = pair.columns.map(|column| {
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
