//! A column's change in its own units, as two sides have it: X and Y, or the rest and one group.

use super::findings::Change;
use super::subject::Report;
use crate::runtime::buffer::{collected, filled};
use crate::table::Frame;
use alloc::{format, string::String, vec::Vec};

/// The cells of one side, each with its weight.
struct Side(Vec<[f64; 2]>);

impl Side {
    fn total(&self) -> f64 {
        total_weight(&self.0)
    }

    fn percent(&self, counts: impl Fn(f64) -> bool) -> Option<String> {
        let counted = self.0.iter().filter(|[cell, _]| counts(*cell));
        let weight = counted.fold(0.0, |sum, [_, weight]| sum + weight);
        (!self.0.is_empty()).then(|| format!("{:.0}%", 100.0 * weight / self.total()))
    }

    /// The cell with this share of the weight below it, in linear time.
    fn quantile(&mut self, share: f64) -> Option<f64> {
        self.0.retain(|[cell, _]| !cell.is_nan());
        let mut below = share * self.total();
        let mut cells = &mut self.0[..];
        while cells.len() > 1 {
            let middle = cells.len() / 2;
            cells.select_nth_unstable_by(middle, |a, b| a[0].total_cmp(&b[0]));
            let (lower, upper) = cells.split_at_mut(middle);
            let lower_weight = total_weight(lower);
            (cells, below) =
                if below < lower_weight { (lower, below) } else { (upper, below - lower_weight) };
        }
        Some(cells.first()?[0])
    }
}

fn total_weight(cells: &[[f64; 2]]) -> f64 {
    cells.iter().map(|[_, weight]| weight).sum()
}

impl Report<'_> {
    /// The figures of `group` against the rest. Nothing if the numbers would not show the change, or
    /// if there is no memory to find them.
    pub(super) fn contrast(&self, column: usize, group: usize, change: Change) -> Option<String> {
        let frame = self.frame?;
        let field = &frame.fields[column];
        let quantiles = |mut side: Side, shares: &[f64]| {
            let shown = shares.iter().map(|&share| Some(field.show(side.quantile(share)?)));
            Some(shown.collect::<Option<Vec<_>>>()?.join(" to "))
        };
        let rest = self.side(frame, column, |table| table != group)?;
        let sides = [rest, self.side(frame, column, |table| table == group)?];
        let (what, [rest, own]) = match change {
            Change::Higher | Change::Lower => {
                ("median".into(), sides.map(|side| quantiles(side, &[0.5])))
            }
            Change::Wider | Change::Narrower => {
                ("middle 90%".into(), sides.map(|side| quantiles(side, &[0.05, 0.95])))
            }
            Change::MoreMissing | Change::LessMissing => {
                ("missing".into(), sides.map(|side| side.percent(f64::is_nan)))
            }
            Change::Frequencies => {
                let level = most_changed_level(&sides, field.labels.len())? as f64;
                (field.show(level), sides.map(|side| side.percent(|cell| cell == level)))
            }
            _ => return None,
        };
        let (rest, own) = (rest?, own?);
        (rest != own).then(|| match self.has_many_groups() {
            true => format!("{what}: {own}, the rest {rest}"),
            false => format!("{what}: X {rest}, Y {own}"),
        })
    }

    fn side(&self, frame: &Frame, column: usize, is_in: impl Fn(usize) -> bool) -> Option<Side> {
        let tables = (0..frame.tables.len()).filter(|&table| is_in(table));
        let cells =
            tables.flat_map(|table| frame.tables[table].column(column).zip(self.weights(table)));
        collected(cells.filter(|cell| cell.1 > 0.0).map(Into::into)).ok().map(Side)
    }
}

fn most_changed_level(sides: &[Side; 2], levels: usize) -> Option<usize> {
    let mut excess = filled(levels, 0.0f64).ok()?;
    for (side, sign) in sides.iter().zip([1.0, -1.0]) {
        let share = sign / side.total();
        for [cell, weight] in side.0.iter().filter(|[cell, _]| !cell.is_nan()) {
            excess[*cell as usize] += share * weight;
        }
    }
    (0..levels).max_by(|&a, &b| excess[a].abs().total_cmp(&excess[b].abs()))
}

#[test]
fn a_weight_counts_as_so_many_copies_of_a_cell() {
    let mut weighted = Side(alloc::vec![[4.0, 1.0], [1.0, 1.0], [9.0, 7.0], [2.0, 2.0]]);
    let mut copied = Side([4, 1, 9, 9, 9, 9, 9, 9, 9, 2, 2].map(|cell| [cell.into(), 1.0]).into());
    for (share, expected) in [(0.2, 2.0), (0.5, 9.0), (0.95, 9.0)] {
        assert_eq!(weighted.quantile(share), Some(expected));
        assert_eq!(copied.quantile(share), Some(expected));
    }
}
