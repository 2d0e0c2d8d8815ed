//! Values that the model cannot give: those where its distribution function is 0, 1 or flat.
//!
//! Rounded probabilities look so by chance too, so values are named only where that chance is small.

use super::cells::{Cell, Cells};
use crate::Result;
use crate::runtime::buffer::{collected, push};
use alloc::vec::Vec;
use libm::{lgamma, log};

/// Values closer than this share of the column's spread may differ by less than the model's own
/// arithmetic can tell.
const LEAST_FLAT: f64 = 1e-3;

/// The places among `cells` of those that the model cannot give. A true model has any with a chance
/// of about `risk` at most.
pub(super) fn impossible(cells: &Cells, spread: f64, risk: f64) -> Result<Vec<u32>> {
    let (list, rows) = (&cells.list, cells.list.len() as f64);
    let is_massless = |cell: &Cell| cell.mass() <= cells.resolution.max(risk / rows);
    let is_flat = |low: &Cell, high: &Cell| {
        high.below <= low.at && high.value - low.value > LEAST_FLAT * spread
    };
    let (mut at_ends, mut on_flats) = (Suspects::default(), Suspects::default());
    let (mut first, mut distinct) = (0, 0.0);
    for group in cells.groups() {
        let (cell, end) = (&group[0], first + group.len());
        let before = first.checked_sub(1).is_some_and(|low| is_flat(&list[low], cell));
        let after = list.get(end).is_some_and(|high| is_flat(&list[end - 1], high));
        if is_massless(cell) && (cell.below == 0.0 || cell.at == 1.0) {
            at_ends.add(first..end)?;
        } else if cell.mass() == 0.0 && (before || after) {
            on_flats.add(first..end)?;
        }
        (first, distinct) = (end, distinct + 1.0);
    }
    let by_rounding = rows * cells.resolution;
    // Two values on one flat are one coincidence.
    let flats = on_flats.values.div_ceil(2);
    let sure = [
        (is_rare(at_ends.values, by_rounding, risk), at_ends.places),
        (is_rare(flats, by_rounding * distinct, risk), on_flats.places),
    ];
    collected(sure.into_iter().filter(|found| found.0).flat_map(|found| found.1))
}

#[derive(Default)]
struct Suspects {
    places: Vec<u32>,
    /// The different values among them. Copies of one are no further evidence.
    values: usize,
}

impl Suspects {
    fn add(&mut self, places: core::ops::Range<usize>) -> Result<()> {
        self.values += 1;
        places.into_iter().try_for_each(|place| push(&mut self.places, place as u32))
    }
}

/// By the bound P(N ≥ k) ≤ λᵏ / k! on a count whose mean is λ.
fn is_rare(count: usize, expected: f64, risk: f64) -> bool {
    let count = count as f64;
    count * log(expected) - lgamma(count + 1.0) <= log(risk)
}
