//! How a column differs from its model, and where. None of this bears on a p-value.

use super::bins::{Bins, SLICES};
use super::column::{Column, Source};
use super::statistics::{LEAST_VARIANCE, WINDOWS, deviance, short, variance_deviance};
use crate::numeric::order::select;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::workers::Stage;
use crate::{Change, ColumnReport, Location, Meaning, Result, Sample};
use alloc::vec::Vec;
use core::ops::Range;

/// The locations in a result, at most.
const LOCATIONS: usize = 5;
/// After the first, a location needs a deviance that a true model's best window seldom has.
const LEAST_DEVIANCE: f64 = 12.0;
/// What an explanation's deviance is docked, so that a plain one is preferred.
const SPREAD_HANDICAP: f64 = 1.0;
const TAILS_HANDICAP: f64 = 3.0;
const EDGE_HANDICAP: f64 = 8.0;
const SHAPE_HANDICAP: f64 = 5.0;
/// Any misfit shows in some window, so as an explanation, "shape" gets only this share of its own.
const SHAPE_CREDIT: f64 = 0.8;

/// Some neighbouring bins of a column.
#[derive(Clone)]
struct Region {
    column: usize,
    bins: Range<usize>,
    /// Their rows, less those that the model expects.
    surplus: f64,
    deviance: f64,
}

/// A column's windows and tails, those that differ most first.
fn regions(bins: &Bins, index: usize, column: &Column) -> Result<Vec<Region>> {
    let mut below = filled(bins.edges.len(), 0)?;
    column.counts.accumulate(&mut below);
    let windows = WINDOWS.into_iter().flat_map(|width| {
        let starts = (0..=SLICES - width).step_by(width.div_ceil(2));
        starts.map(move |start| bins.start_of(start)..bins.start_of(start + width))
    });
    let tails = (1..bins.in_tail).flat_map(|edge| [0..edge, bins.count() - edge..bins.count()]);
    let mut regions = collected(windows.chain(tails).map(|range| {
        let count = f64::from(below[range.end] - below[range.start]);
        let expected = bins.expected(range.clone());
        let deviance = deviance(count, expected).max(0.0);
        Region { column: index, bins: range, surplus: count - expected, deviance }
    }))?;
    regions.sort_unstable_by(|a, b| b.deviance.total_cmp(&a.deviance));
    Ok(regions)
}

/// The plain change that explains a column best, by twice its log likelihood ratio. The rows are
/// `worth` so many independent ones.
pub(super) fn change(bins: &Bins, column: &Column, worth: f64) -> Result<Change> {
    if !column.impossible.is_empty() {
        return Ok(Change::OutOfRange);
    } else if let Some(change) = column.lumps.and_then(|lumps| lumps.change()) {
        return Ok(change);
    }
    let rows = bins.rows as f64;
    let moment = |centre: f64, power: f64| {
        let terms = column.counts.in_bins.iter().zip(&bins.scores);
        terms.map(|(&count, z)| f64::from(count) * libm::pow(z - centre, power)).sum::<f64>() / rows
    };
    let mean = moment(0.0, 1.0);
    let variance = moment(mean, 2.0).max(LEAST_VARIANCE);
    let squared_skew = libm::pow(moment(mean, 3.0), 2.0) / libm::pow(variance, 3.0);
    let kurtosis = moment(mean, 4.0) / (variance * variance) - 3.0;
    let regions = regions(bins, 0, column)?;
    let is_tail = |region: &&Region| {
        region.bins.end <= bins.in_tail || region.bins.start >= bins.count() - bins.in_tail
    };
    // Each is a deviance for one row. A normal sample's skew and kurtosis have variances 6/n and 24/n.
    let in_window =
        regions.iter().find(|region| !is_tail(region)).map_or(0.0, |r| r.deviance) / rows;
    let either = |is_first: bool, changes: [Change; 2]| changes[usize::from(!is_first)];
    let tails = |is_heavy: bool| either(is_heavy, [Change::HeavyTails, Change::LightTails]);
    let in_tail = regions.iter().find(is_tail).unwrap_or(&regions[0]);
    let explanations = [
        (mean * mean, 0.0, either(mean > 0.0, [Change::TooHigh, Change::TooLow])),
        (
            variance_deviance(1.0, variance),
            SPREAD_HANDICAP,
            either(variance > 1.0, [Change::TooWide, Change::TooNarrow]),
        ),
        (kurtosis * kurtosis / 24.0, TAILS_HANDICAP, tails(kurtosis > 0.0)),
        (in_tail.deviance / rows, EDGE_HANDICAP, tails(in_tail.surplus > 0.0)),
        (short(1.0, column.counts.tails), EDGE_HANDICAP, Change::CutOff),
        (squared_skew / 6.0, SHAPE_HANDICAP, Change::WrongShape),
        (SHAPE_CREDIT * in_window, SHAPE_HANDICAP, Change::WrongShape),
    ];
    let merit = |&(deviance, handicap, _): &(f64, f64, Change)| worth * deviance - handicap;
    let best = explanations.iter().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    Ok(best.map_or(Change::WrongShape, |best| best.2))
}

/// Each row's witness, and the locations.
///
/// A cell's witness is the standard score of the region around it that differs most, and a row's is
/// the highest of its cells'. Values that the model cannot give come above all others. If the
/// `reports` name some columns, only those count.
pub(super) fn witness(
    source: &Source,
    columns: &[Column],
    reports: &[ColumnReport],
    worth: f64,
) -> Result<(Vec<f64>, Vec<Location>)> {
    let Source { run, sample, bins, .. } = *source;
    let share = worth / bins.rows as f64;
    let names_none = reports.iter().all(|report| report.change.is_none());
    let is_told = |index: usize| names_none || reports[index].change.is_some();
    let (mut witness, mut best) = (filled(bins.rows, f64::MIN)?, Vec::new());
    for (index, column) in columns.iter().enumerate().filter(|at| is_told(at.0)) {
        run.report(Stage::Resampling, index, columns.len())?;
        let regions = regions(bins, index, column)?;
        let mut scores = filled(bins.count(), 0.0)?;
        for region in regions.iter().rev() {
            let score = libm::sqrt(share * region.deviance).copysign(region.surplus);
            scores[region.bins.clone()].fill(score);
        }
        for (witness, &bin) in witness.iter_mut().zip(&column.bin_of_row) {
            *witness = scores[usize::from(bin)].max(*witness);
        }
        keep_best(&mut best, regions, share)?;
    }
    let top = witness.iter().copied().fold(0.0, f64::max) + 1.0;
    let impossible = columns.iter().flat_map(|column| &column.impossible);
    impossible.for_each(|&row| witness[row as usize] = top);

    let mut locations = Vec::<Location>::new();
    let is_shown = |region: &Region| share * region.deviance >= LEAST_DEVIANCE;
    for region in best.iter().take(1).chain(best.iter().skip(1).filter(|region| is_shown(region))) {
        let value = middle(sample, &columns[region.column], region)?;
        // Regions in one gap, or in one value's step, have the same middle.
        if locations.iter().any(|earlier| earlier.point[region.column] == value) {
            continue;
        }
        let mut point = filled(columns.len(), f64::NAN)?;
        point[region.column] = value;
        let meaning =
            if region.surplus > 0.0 { Meaning::TooLittleMass } else { Meaning::TooMuchMass };
        let (witness, score) = (region.surplus / bins.rows as f64, share * region.deviance);
        push(&mut locations, Location { point, witness, score, meaning })?;
    }
    Ok((witness, locations))
}

/// Adds a column's best regions that do not touch, and keeps the best of all.
fn keep_best(best: &mut Vec<Region>, regions: Vec<Region>, share: f64) -> Result<()> {
    let first = best.len();
    for region in regions {
        let touches = |other: &Region| {
            other.bins.start <= region.bins.end && region.bins.start <= other.bins.end
        };
        if best.len() > first && share * region.deviance < LEAST_DEVIANCE {
            break;
        } else if !best[first..].iter().any(touches) {
            push(best, region)?;
        }
    }
    best.sort_unstable_by(|a, b| b.deviance.total_cmp(&a.deviance));
    best.truncate(LOCATIONS);
    Ok(())
}

/// The median of the values in a region. For an empty one, it is the middle of the gap or, at an
/// end, the last value before it.
fn middle(sample: Sample, column: &Column, region: &Region) -> Result<f64> {
    let (mut inside, mut before, mut after) = (Vec::new(), f64::NAN, f64::NAN);
    for (row, &bin) in column.bin_of_row.iter().enumerate() {
        let value = sample.get(row, region.column);
        match usize::from(bin) {
            bin if bin < region.bins.start => before = before.max(value),
            bin if bin >= region.bins.end => after = after.min(value),
            _ => push(&mut inside, value)?,
        }
    }
    let rank = inside.len() / 2;
    // `min` and `max` pass over the NaN of a side with no rows.
    let of_gap = 0.5 * before.min(after) + 0.5 * before.max(after);
    Ok(if inside.is_empty() { of_gap } else { select(&mut inside, rank) })
}
