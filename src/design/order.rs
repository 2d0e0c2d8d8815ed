//! What the order of the rows shows, and whether it bears on the question.

use super::memory::{Evidence, Windows};
use super::prepared::{Prepared, Table};
use super::sorting::{is_in_order, unsorted};
use super::units::Units;
use crate::error::Result;
use crate::numeric::{order::sort_by_high_half, view::View};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::workers::Run;
use crate::table::feature::Feature;
use alloc::vec::Vec;
use core::{f32::consts::LN_2, ops::Range};

/// Samples are mingled if all have rows in so many of these parts of their table. A few parts may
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
    /// The order, and whether the first sample and any other has memory.
    pub fn of(run: &Run, table: Table, units: &Units) -> Result<(Self, [bool; 2])> {
        let (leaders, two_variables) = (units.leaders()?, table.0.len() > 1);
        let rows = leaders.as_deref().unwrap_or(&units.rows);
        let memory_in = |windows: &dyn Fn(&[u32]) -> Result<Windows>| {
            let mut evidence = Vec::new();
            // The bars are set for two samples, and rise so that more raise no more false alarms.
            let log_odds = LN_2 * (units.sample_count() / 2).max(1).ilog2() as f32;
            for sample in units.samples() {
                push(&mut evidence, Evidence::new(run.isa, windows(&rows[sample])?, log_odds)?)?;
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

/// Whether the samples lie at random through their table, where `order` has the sample of each row.
/// Permuting them is then exact, whatever the rows are.
pub(super) fn is_scattered(run: &Run, order: &[u32], sizes: &[usize]) -> Result<bool> {
    if order.is_empty() {
        return Ok(false);
    }
    // A run of any sample is a run in some binary digit of its number.
    let digits = (sizes.len() - 1).ilog2() as usize + 1;
    let bits = |&sample: &u32| (0..digits).map(move |digit| (sample >> digit & 1) as f32);
    let labels = collected(order.iter().flat_map(bits))?;
    let feature = Feature { column: 0, role: Feature::VALUE, centre: 0.0, factor: 1.0, knee: 1.0 };
    let rows = View::new(&labels, order.len(), digits, digits);
    let table = [Prepared { rows, features: &filled(digits, feature)? }];
    let windows = Windows::of(run, Table(&table), &collected(0..order.len() as u32)?)?;
    Ok(Evidence::which_remember(&[Evidence::new(run.isa, windows, 0.0)?]) == [false; 2])
}

/// The place of some `rows` in their table, if the samples are mingled all through it. What they
/// share at one time then cancels in their difference. Otherwise nothing.
pub(super) fn shared_times(order: &[u32], sizes: &[usize], rows: &[u32]) -> Result<Vec<u32>> {
    let (mut seen, mut mixed) = (filled(sizes.len(), false)?, 0);
    for part in order.chunks(order.len().div_ceil(PARTS).max(1)) {
        seen.fill(false);
        part.iter().for_each(|&sample| seen[sample as usize] = true);
        mixed += usize::from(!seen.contains(&false));
    }
    if mixed < MINGLED_PARTS {
        return Ok(Vec::new());
    }
    let key = |(place, &sample): (u64, &u32)| u64::from(sample) << 32 | place;
    let mut keys = collected((0..).zip(order).map(key))?;
    sort_by_high_half(&mut keys)?;
    collected(rows.iter().map(|&row| keys[row as usize] as u32))
}
