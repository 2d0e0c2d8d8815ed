//! What is left of a table's order once its sorting is taken out.
//!
//! Sorting independent rows gives the key a trend, and every column that is related to it. So a key
//! explains a smooth trend in the others, and a few groups in order explain their means. A clock
//! is in order too, but nothing was sorted by it, and it explains only itself.

use super::memory::Windows;
use super::prepared::{Cells, Table};
use super::probes::{level, scale};
use crate::error::Result;
use crate::runtime::buffer::{filled, push};
use crate::runtime::workers::{Run, Stage};
use crate::table::feature::Feature;
use alloc::vec::Vec;
use core::ops::Range;

/// More groups than this are taken for subjects or batches, whose own effects are noise.
const MOST_GROUPS: usize = 8;
/// A trend in n rows is √n / this straight pieces: enough to follow a curve, too few to follow a series.
const STIFFNESS: usize = 4;
/// So many ties fall in order by chance about once in a hundred times.
const FEWEST_BROKEN_TIES: usize = 8;
/// The share of a clock's ticks that are even. The rest may be gaps.
const EVEN_TICKS: f32 = 0.9;
/// A tick is even if its step is within this share of the last, which lets times jitter.
const JITTER: f32 = 0.5;
/// The share of their range by which uneven times may stray from a steady pace. A few hundred random
/// arrivals stay within it, and sorted draws of a bell curve stray about twice as far.
const STEADY_PACE: f32 = 0.125;
/// A pause breaks that pace, and lasts this many mean steps, which the tails of a bell curve seldom do.
const SHORTEST_PAUSE: f32 = 32.0;

/// Whether a column never falls or never rises, or marks a label or a gap whose rows lie together.
pub(super) fn is_in_order(column: Cells, rows: &[u32]) -> bool {
    let (mut rises, mut falls, is_label) = (0, 0, column.role != Feature::VALUE);
    for pair in rows.windows(2) {
        rises += usize::from(column.at(pair[1]) > column.at(pair[0]));
        falls += usize::from(column.at(pair[1]) < column.at(pair[0]));
        if rises.min(falls) > usize::from(is_label) {
            return false;
        }
    }
    rises + falls > 0
}

/// Whether a column is a second key: it is in order wherever the first is tied.
fn breaks_ties(column: Cells, rows: &[u32], key: &[f32]) -> bool {
    let (mut rises, mut falls) = (0, 0);
    for place in changes(column, rows).filter(|&place| key[place] == key[place - 1]) {
        let has_risen = column.at(rows[place]) > column.at(rows[place - 1]);
        rises += usize::from(has_risen);
        falls += usize::from(!has_risen);
    }
    rises.min(falls) == 0 && rises.max(falls) >= FEWEST_BROKEN_TIES && column.role == Feature::VALUE
}

/// Whether a column that is in order could be the time. Sorted uniform draws could, and the safe
/// reading is that they are.
pub(super) fn is_clock(column: Cells, rows: &[u32]) -> bool {
    keeps_pace(column, rows) || ticks_evenly(column, rows)
}

/// Whether a column stays near a straight line, once its pauses are cut out.
fn keeps_pace(column: Cells, rows: &[u32]) -> bool {
    let count = (rows.len() - 1) as f32;
    let range = (column.at(rows[rows.len() - 1]) - column.at(rows[0])).abs();
    let pause = range * STEADY_PACE.max(SHORTEST_PAUSE / count);
    let step = |pair: &[u32]| {
        let step = (column.at(pair[1]) - column.at(pair[0])).abs();
        if step > pause { 0.0 } else { step }
    };
    let running: f32 = rows.windows(2).map(step).sum();
    let mut stray = 0.0;
    rows.windows(2).all(|pair| {
        stray += step(pair) - running / count;
        stray.abs() < STEADY_PACE * running
    })
}

/// Whether a column moves by even steps at even intervals, however coarse its ticks are.
fn ticks_evenly(column: Cells, rows: &[u32]) -> bool {
    let (mut ticks, mut even) = (0.0, 0.0);
    let (mut last_place, mut last_interval, mut last_step) = (0, 0, 0.0);
    for place in changes(column, rows) {
        let interval = place - last_place;
        let step = column.at(rows[place]) - column.at(rows[place - 1]);
        let is_steady = (step - last_step).abs() < JITTER * step.abs();
        even += f32::from(interval == last_interval && is_steady);
        ticks += 1.0;
        (last_place, last_interval, last_step) = (place, interval, step);
    }
    even >= EVEN_TICKS * (ticks - 1.0)
}

/// The places where a column differs from the row before.
pub(super) fn changes(column: Cells, rows: &[u32]) -> impl Iterator<Item = usize> {
    (1..rows.len()).filter(move |&place| column.at(rows[place]) != column.at(rows[place - 1]))
}

/// Where each group ends, of those that the columns with a few values in order make.
fn group_ends(table: Table, rows: &[u32]) -> Result<Vec<usize>> {
    let mut ends = filled(1, rows.len())?;
    for column in table.columns().filter(|&column| is_in_order(column, rows)) {
        if changes(column, rows).nth(MOST_GROUPS - 1).is_none() {
            for place in changes(column, rows) {
                if !ends.contains(&place) {
                    push(&mut ends, place)?;
                    // One pass of insertion keeps them in order.
                    for at in (1..ends.len()).rev() {
                        (ends[at - 1], ends[at]) =
                            (ends[at - 1].min(ends[at]), ends[at - 1].max(ends[at]));
                    }
                }
            }
        }
        if ends.len() > MOST_GROUPS {
            return filled(1, rows.len());
        }
    }
    Ok(ends)
}

/// Takes from `values` their mean and, if there is a key, their straight line in it.
fn straighten(values: &mut [f32], key: &[f32]) {
    let mean = |values: &[f32]| {
        (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
    };
    let (value_mean, key_mean) = (mean(values), mean(key));
    // Starting above 0 gives a constant key a slope of 0.
    let (mut products, mut squares) = (0.0, 1e-30);
    for (value, key) in values.iter().zip(key) {
        products += (value - value_mean) * (key - key_mean);
        squares += (key - key_mean) * (key - key_mean);
    }
    let slope = products / squares;
    for (value, key) in values.iter_mut().zip(key) {
        *value -= value_mean + slope * (key - key_mean);
    }
}

/// The probes of a sample, less what its sorting explains. `clocks_are_keys` where the question is
/// whether one column depends on another, so that a trend in time is an answer.
pub(super) fn unsorted<const FEWEST_PIECES: usize>(
    run: &Run,
    table: Table,
    rows: &[u32],
    clocks_are_keys: bool,
) -> Result<Windows> {
    let (mut windows, width) = (Windows::zeros(rows.len(), table.width())?, table.width());
    let (mut key, mut values) = (filled(rows.len(), 0.0)?, filled(2 * rows.len(), 0.0)?);
    let mut start = 0;
    for end in group_ends(table, rows)? {
        let (group, count) = (&rows[start..end], end - start);
        let is_key = |&column: &Cells| {
            let is_number = column.role == Feature::VALUE;
            is_number && is_in_order(column, group) && (clocks_are_keys || !is_clock(column, group))
        };
        let found = table.columns().find(is_key);
        let key = &mut key[..count];
        key.iter_mut()
            .zip(group)
            .for_each(|(key, &row)| *key = found.map_or(0.0, |key| key.at(row)));
        let pieces = found
            .map_or(1, |_| (libm::sqrtf(count as f32) as usize / STIFFNESS).max(FEWEST_PIECES));
        let detrend = |values: &mut [f32]| {
            let length = count.div_ceil(pieces);
            values.chunks_mut(length).zip(key.chunks(length)).for_each(|(v, k)| straighten(v, k));
        };
        for (index, column) in table.columns().enumerate() {
            run.report(Stage::Preparing, index, width)?;
            if is_in_order(column, group) || breaks_ties(column, group, key) {
                continue;
            }
            let (levels, sizes) = values[..2 * count].split_at_mut(count);
            levels.iter_mut().zip(group).for_each(|(value, &row)| *value = column.at(row));
            detrend(levels);
            let (centre, spread) = scale(count, |at| levels[at]);
            for (value, size) in levels.iter_mut().zip(sizes.iter_mut()) {
                *value = level(*value, centre, spread);
                *size = value.abs();
            }
            // The noise about a trend may itself grow or lean with the key.
            for (probe, values) in [(index, levels), (width + index, sizes)] {
                detrend(values);
                record(&mut windows, probe, start..end, values);
            }
        }
        start = end;
    }
    Ok(windows)
}

fn record(windows: &mut Windows, probe: usize, places: Range<usize>, values: &[f32]) {
    for (place, &value) in places.zip(values) {
        for (window, row) in [(&mut windows.head, place), (&mut windows.sums, place / windows.span)]
        {
            if row < window.rows {
                window.row_mut(row)[probe] += value;
            }
        }
    }
}
