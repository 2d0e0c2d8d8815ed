//! Statistics whose null comes from the rows themselves, by signs or rotations. Those keep what a
//! simulation cannot know: how the columns depend on each other, and how the rows do.

use super::bins::{Bins, SCORE, SIZE, WAVES};
use super::column::Column;
use super::measure::Measure;
use super::statistics::{SLOW_WAVES, short, too_far};
use super::weights::{self, Kind, Statistic};
use crate::Result;
use crate::design::units::Units;
use crate::numeric::matrix::Matrix;
use crate::resample::fusion::Weight;
use crate::resample::labels::Scheme;
use crate::resample::scores::{Draws, Scores};
use crate::runtime::buffer::{collected, filled, push, reserved, try_collected};
use crate::runtime::{random::Stream, workers::Run};
use alloc::vec::Vec;
use core::ops::Range;

/// Features whose scores are computed at once.
pub(super) const WIDEST: usize = 128;
/// The bins' functions that are scored: the first [`JOINT`] of them, or for dependent rows all.
/// After the score, each wave has the place of its number.
const FUNCTIONS: [usize; LAST_WAVE + 2] = [
    SCORE,
    wave(1),
    wave(2),
    wave(3),
    wave(4),
    wave(5),
    wave(6),
    wave(7),
    wave(8),
    wave(9),
    wave(10),
    SIZE,
];
const LAST_WAVE: usize = 10;
const JOINT: usize = 4;
/// Far values come in spells that a mean does not show, so only this share of the rows that a sample
/// is worth are expected to reach out into the tails.
const EXPLORING_SHARE: f64 = 0.25;

const fn wave(number: usize) -> usize {
    WAVES.start + number - 1
}

/// How a statistic joins standard scores z.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    Squares,
    /// (Σ z)², for a drift that all columns share.
    Drift,
    Largest,
}

type Tally = (Weight<Kind>, Join, Range<usize>);

/// Over all columns. The ranges are places among [`FUNCTIONS`]. Summed over related columns, |z| and
/// the fourth wave are too skewed for random signs.
const OF_ALL: [Tally; 5] = [
    (weights::MEANS, Join::Squares, 0..1),
    (weights::MEAN_DRIFT, Join::Drift, 0..1),
    (weights::SPREADS, Join::Squares, 2..3),
    (weights::SPREAD_DRIFT, Join::Drift, 2..3),
    (weights::SHAPE_DRIFT, Join::Drift, 3..4),
];

/// Within one column of dependent rows.
const OF_EACH: [Tally; 7] = [
    (weights::MEAN, Join::Squares, 0..1),
    (weights::ROBUST_LOCATION, Join::Squares, 1..2),
    (weights::ROBUST_SPREAD, Join::Squares, 2..3),
    (weights::VARIANCE, Join::Squares, LAST_WAVE + 1..FUNCTIONS.len()),
    (weights::SLOW_WAVES, Join::Squares, 1..SLOW_WAVES + 1),
    (weights::ALL_WAVES, Join::Squares, 1..LAST_WAVE + 1),
    (weights::RIPPLE, Join::Largest, SLOW_WAVES + 1..LAST_WAVE + 1),
];

fn tally(scores: &Scores, (_, join, places): &Tally, first: usize, out: &mut [f32]) {
    for feature in places.clone().map(|place| first + place) {
        match join {
            Join::Squares => scores.add_square(feature, out),
            Join::Drift => scores.add(feature, out),
            Join::Largest => scores.keep_largest(feature, 0.0, out),
        }
    }
}

/// The statistics of all columns together if there are several, and each column's own if the rows
/// depend on each other.
pub(super) fn statistics(
    run: &Run,
    bins: &Bins,
    columns: &[Column],
    units: &Units,
    resamples: usize,
) -> Result<(Vec<Statistic>, Vec<Measure>)> {
    let of_all: &[Tally] = if columns.len() > 1 { &OF_ALL } else { &[] };
    let of_each: &[Tally] = if units.are_plain() { &[] } else { &OF_EACH };
    if of_all.is_empty() && of_each.is_empty() {
        return Ok((Vec::new(), Vec::new()));
    }
    let family = if of_each.is_empty() { JOINT } else { FUNCTIONS.len() };
    let table = collected(bins.functions.iter().map(|line| FUNCTIONS.map(|lane| line.0[lane])))?;
    let draws = Draws::new(run, units, Scheme::SignFlips, resamples)?;
    let mut sums = try_collected(of_all.iter().map(|_| draws.zeros()))?;
    let mut measures = try_collected(of_each.iter().map(|&(weight, ..)| {
        Ok(Measure { weight, observed: reserved(columns.len())?, null: filled(resamples, 0.0)? })
    }))?;
    let mut own = draws.zeros()?;
    for group in columns.chunks(WIDEST / family) {
        let fill = |rows: &[u32], out: &mut Matrix| {
            for (at, &row) in rows.iter().enumerate() {
                for (column, out) in group.iter().zip(out.row_mut(at).chunks_exact_mut(family)) {
                    let functions = &table[usize::from(column.bin_of_row[row as usize])];
                    let quads = out.as_chunks_mut::<JOINT>().0.iter_mut();
                    quads.zip(functions.as_chunks().0).for_each(|(to, from)| *to = *from);
                }
            }
        };
        let mut scores = draws.scores_of_families(run, group.len() * family, family, fill)?;
        if units.are_plain() {
            // The model's variance, since a few rows' own is biased where their mean is.
            scores.factors.fill(1.0);
        }
        for first in (0..group.len()).map(|column| column * family) {
            of_all.iter().zip(&mut sums).for_each(|(how, sums)| tally(&scores, how, first, sums));
            for (how, measure) in of_each.iter().zip(&mut measures) {
                own.fill(0.0);
                tally(&scores, how, first, &mut own);
                push(&mut measure.observed, own[0])?;
                measure
                    .null
                    .iter_mut()
                    .zip(&own[1..])
                    .for_each(|(most, &own)| *most = own.max(*most));
            }
        }
    }
    let statistics = of_all.iter().zip(sums).map(|((weight, join, _), mut sums)| {
        sums.iter_mut().filter(|_| *join == Join::Drift).for_each(|sum| *sum *= *sum);
        weight.on(sums)
    });
    Ok((collected(statistics)?, measures))
}

/// The farthest values of dependent rows, which are `worth` so many independent ones. The chance of
/// a far value is at most the sum of each row's, however they depend.
pub(super) fn extremes(
    columns: &[Column],
    worth: f64,
    resamples: usize,
    stream: &mut Stream,
) -> Result<[Measure; 2]> {
    let (rows, shape) = (columns[0].bin_of_row.len() as f64, [columns.len(), resamples]);
    let each = |statistic: fn(f64, [f64; 2]) -> f64, rows: f64| {
        collected(columns.iter().map(|column| statistic(rows, column.counts.tails) as f32))
    };
    Ok([
        Measure::of_p_values(weights::TOO_FAR, each(too_far, rows)?, shape, stream)?,
        Measure::of_p_values(weights::SHORT, each(short, EXPLORING_SHARE * worth)?, shape, stream)?,
    ])
}
