//! The columns, directions and pairs that do not fit, with p-values adjusted within each of the three.

use super::edges::is_cut_off;
use super::jobs::{AXES, COLUMNS, PAIRS, Scans, WHOLE_ROWS};
use super::scan::{Member, Scan};
use crate::goodness_of_fit::modelled::Modelled;
use crate::numeric::matrix::Matrix;
use crate::resample::max_t::MaxT;
use crate::runtime::buffer::{collected, push};
use crate::{Change, Direction, Outcome, Pair, Result};
use alloc::vec::Vec;

/// An axis with a weight above this on one scaled column is that column.
const ONE_COLUMN: f32 = 0.95;
/// Strays are a second look at the columns, which counts for a tenth of the first.
const STRAYS_SHARE: f64 = 0.1;

pub(super) fn name(modelled: &Modelled, mut scans: Scans, outcome: &mut Outcome) -> Result<()> {
    let (alpha, whole_p) = (outcome.alpha, outcome.p_value);
    let mut adjusted = |job: usize| adjusted(core::mem::take(&mut scans.all[job]), whole_p);

    for (p_value, Member { columns: [column, _], change, .. }) in adjusted(COLUMNS)? {
        let stands_out = p_value <= alpha;
        let is_cut_off = stands_out && is_cut_off(modelled.data(), column)?;
        let change = if is_cut_off { Change::CutOff } else { change };
        let report = &mut outcome.columns[column];
        (report.p_value, report.change) = (Some(p_value), stands_out.then_some(change));
    }
    for (p_value, Member { columns: [column, _], change, .. }) in adjusted(WHOLE_ROWS)? {
        let (report, p_value) = (&mut outcome.columns[column], p_value / STRAYS_SHARE);
        if p_value <= alpha && report.p_value > Some(alpha) {
            (report.p_value, report.change) = (Some(p_value), Some(change));
        }
    }

    let stands_out = |found: &(f64, Member)| found.0 <= alpha;
    let mut pairs = adjusted(PAIRS)?;
    pairs.retain(stands_out);
    // Each pair keeps its strongest feature.
    pairs.sort_unstable_by(|a, b| {
        a.1.columns.cmp(&b.1.columns).then(b.1.evidence.total_cmp(&a.1.evidence))
    });
    pairs.dedup_by_key(|found| found.1.columns);
    pairs.sort_unstable_by(strongest_first);
    let pair = |(p_value, Member { columns, change, .. })| Pair {
        columns,
        p_value,
        change,
        strength: None,
    };
    outcome.pairs = collected(pairs.into_iter().map(pair))?;

    let (found, Some(axes)) = (adjusted(AXES)?, &scans.axes) else { return Ok(()) };
    for (p_value, Member { columns: [axis, _], change, .. }) in found.into_iter().filter(stands_out)
    {
        let is_named = |column: usize| outcome.columns[column].change.is_some();
        if !(0..axes.rows).any(|column| axes.row(column)[axis] > ONE_COLUMN && is_named(column)) {
            let weights = own_weights(modelled, axes, axis)?;
            push(&mut outcome.directions, Direction { weights, p_value, change })?;
        }
    }
    Ok(())
}

fn strongest_first(a: &(f64, Member), b: &(f64, Member)) -> core::cmp::Ordering {
    b.1.evidence.total_cmp(&a.1.evidence).then(a.1.columns.cmp(&b.1.columns))
}

/// A scan's members with their p-values, the strongest first.
fn adjusted(scan: Scan, whole_p: f64) -> Result<Vec<(f64, Member)>> {
    let max_t = MaxT::new(scan.largest, whole_p);
    let mut found =
        collected(scan.members.iter().map(|&member| (max_t.p_value(member.evidence), member)))?;
    found.sort_unstable_by(strongest_first);
    Ok(found)
}

/// An axis's weights on the columns in their own units.
fn own_weights(modelled: &Modelled, axes: &Matrix, axis: usize) -> Result<Vec<f64>> {
    let features = modelled.encoding.features.iter().enumerate();
    let mut weights =
        collected(features.map(|(at, feature)| f64::from(axes.row(at)[axis]) * feature.factor))?;
    let length = weights.iter().fold(0.0, |length, &weight| libm::hypot(length, weight));
    weights.iter_mut().for_each(|weight| *weight /= length);
    Ok(weights)
}
