//! A column's change in its own units, as X and Y have it.

use super::findings::Change;
use crate::runtime::buffer::{collected, filled};
use crate::table::{Frame, Table};
use alloc::{format, string::String};

/// Nothing if the numbers would not show the change, or if there is no memory to find them.
pub(super) fn contrast(frame: &Frame, column: usize, change: Change) -> Option<String> {
    let field = &frame.fields[column];
    let percent = |table: &Table, counts: &dyn Fn(f64) -> bool| {
        let count = table.column(column).filter(|&cell| counts(cell)).count();
        Some(format!("{:.0}%", 100.0 * count as f64 / table.rows() as f64))
    };
    let quantiles = |table: &Table, shares: &[f64]| {
        let mut cells = collected(table.column(column).filter(|cell| !cell.is_nan())).ok()?;
        let last = cells.len().checked_sub(1)? as f64;
        let shown = |share: &f64| {
            field.show(
                *cells.select_nth_unstable_by(libm::round(share * last) as usize, f64::total_cmp).1,
            )
        };
        Some(collected(shares.iter().map(shown)).ok()?.join(" to "))
    };
    let sides = [&frame.tables[0], &frame.tables[1]];
    let (what, [x, y]) = match change {
        Change::Higher | Change::Lower => {
            ("median".into(), sides.map(|table| quantiles(table, &[0.5])))
        }
        Change::Wider | Change::Narrower => {
            ("middle 90%".into(), sides.map(|table| quantiles(table, &[0.05, 0.95])))
        }
        Change::MoreMissing | Change::LessMissing => {
            ("missing".into(), sides.map(|table| percent(table, &f64::is_nan)))
        }
        Change::Frequencies => {
            let level = most_changed_level(sides, column, field.labels.len())? as f64;
            (field.show(level), sides.map(|table| percent(table, &|cell| cell == level)))
        }
        _ => return None,
    };
    let (x, y) = (x?, y?);
    (x != y).then(|| format!("{what}: X {x}, Y {y}"))
}

fn most_changed_level(sides: [&Table; 2], column: usize, levels: usize) -> Option<usize> {
    let mut excess = filled(levels, 0.0f64).ok()?;
    for (table, sign) in sides.into_iter().zip([1.0, -1.0]) {
        let share = sign / table.rows() as f64;
        table
            .column(column)
            .filter(|cell| !cell.is_nan())
            .for_each(|cell| excess[cell as usize] += share);
    }
    (0..levels).max_by(|&a, &b| excess[a].abs().total_cmp(&excess[b].abs()))
}
