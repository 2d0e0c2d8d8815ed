//! What the order of the rows shows, and whether it bears on the question.

use super::memory::{Evidence, Windows};
use super::prepared::{Prepared, Table};
use super::sorting::{is_in_order, unsorted};
use super::units::Units;
use crate::error::Result;
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, push, reserved};
use crate::runtime::workers::Run;
use crate::table::feature::Feature;
use alloc::vec::Vec;
use core::ops::Range;

/// Two samples are mingled if both have rows in so many of these parts of their table. A few parts may
/// lack one, as where the samples take turns in long blocks.
const PARTS: usize = 16;
const MINGLED_PARTS: usize = 12;

/// What the order of some rows shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    /// Nothing that would make a permutation wrong.
    #[default]
    Random,
    /// Only what sorting, or a clock, explains.
    Sorted,
    /// Memory: a series, or groups that no column names.
    Series,
}

impl Order {
    /// The order, and which samples have memory.
    pub fn of(run: &Run, table: Table, units: &Units) -> Result<(Self, [bool; 2])> {
        let (leaders, two_variables) = (units.leaders()?, table.0.len() > 1);
        let rows = leaders.as_deref().unwrap_or(&units.rows);
        let memory_in = |windows: &dyn Fn(&[u32]) -> Result<Windows>| {
            let mut evidence = Vec::new();
            for sample in units.samples() {
                push(&mut evidence, Evidence::new(run.isa, windows(&rows[sample])?)?)?;
            }
            Ok(Evidence::which_remember(&evidence))
        };
        // Permuting one variable against another is exact if either is free of memory.
        let mut remembers = [false; 2];
        for variable in table.variables() {
            remembers = memory_in(&|rows| Windows::of(run, variable, rows))?;
            if remembers == [false; 2] {
                return Ok((Self::Random, remembers));
            }
        }
        let has_key = |sample: Range<usize>| {
            table.columns().any(|column| is_in_order(column, &rows[sample.clone()]))
        };
        if units.samples().any(has_key) {
            remembers = memory_in(&|rows| unsorted::<1>(run, table, rows, two_variables))?;
        }
        Ok((if remembers.contains(&true) { Self::Series } else { Self::Sorted }, remembers))
    }
}

/// Whether two samples' labels lie at random through their table. Permuting them is then exact,
/// whatever the rows are.
pub(super) fn is_scattered(run: &Run, interleaving: &[bool]) -> Result<bool> {
    if interleaving.is_empty() {
        return Ok(false);
    }
    let labels = collected(interleaving.iter().map(|&in_y| f32::from(in_y)))?;
    let feature = Feature { column: 0, role: Feature::VALUE, centre: 0.0, factor: 1.0, knee: 1.0 };
    let table = [Prepared { rows: View::new(&labels, labels.len(), 1, 1), features: &[feature] }];
    let windows = Windows::of(run, Table(&table), &collected(0..labels.len() as u32)?)?;
    Ok(Evidence::which_remember(&[Evidence::new(run.isa, windows)?]) == [false; 2])
}

/// Each row's place in the table, X's first, if the samples are mingled all through it. What they
/// share at one time then cancels in their difference. Otherwise nothing.
pub(super) fn shared_times(interleaving: &[bool]) -> Result<Vec<u32>> {
    let parts = interleaving.chunks(interleaving.len().div_ceil(PARTS).max(1));
    let mixed = parts.filter(|part| part.contains(&false) && part.contains(&true)).count();
    let mut times = Vec::new();
    if mixed >= MINGLED_PARTS {
        times = reserved(interleaving.len())?;
        for side in [false, true] {
            let places = (0..).zip(interleaving).filter(|&(_, &in_y)| in_y == side);
            times.extend(places.map(|(place, _)| place));
        }
    }
    Ok(times)
}
