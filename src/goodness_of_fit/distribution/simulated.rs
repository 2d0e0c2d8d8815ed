//! The null distribution of independent rows, which is that of uniform draws whatever the model.

use super::bins::Bins;
use super::column::Column;
use super::counts::Counts;
use super::measure::Measure;
use super::statistics::{Statistics, WEIGHTS};
use super::weights::emphasis;
use crate::Result;
use crate::numeric::matrix::Line;
use crate::runtime::buffer::{collected, reserved, try_collected};
use crate::runtime::isa::vectorized;
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;

/// Columns that one task draws.
const BATCH: usize = 256;
/// Rough multiply-adds in drawing one.
const COST: usize = 20_000;
/// Up to this many columns, each resample draws its own. Past it they come from a pool, in which each
/// serves this many resamples, and that moves a p-value by a few resamples at most.
const REUSE: usize = 4;

/// The columns that are drawn for each resample.
pub(super) fn drawn_columns(columns: usize) -> usize {
    columns.min(REUSE).max(columns.div_ceil(REUSE))
}

/// The streams that the null takes are those from `first_stream` on.
///
/// The columns are drawn apart. Where they depend on each other, the largest of their statistics
/// is smaller than that, so the level holds.
pub(super) fn measures(
    run: &Run,
    bins: &Bins,
    columns: &[Column],
    resamples: usize,
    first_stream: usize,
) -> Result<Vec<Measure>> {
    let own = drawn_columns(columns.len());
    let size = resamples.saturating_mul(own);
    let tasks = Tasks { stage: Stage::Resampling, count: size.div_ceil(BATCH), cost: BATCH * COST };
    let pool = run.map(tasks, |run, task| {
        let mut stream = run.stream(Purpose::Simulation, first_stream + 1 + task);
        let (mut counts, mut statistics) = (Counts::empty(bins)?, Statistics::new(bins)?);
        let mut lines = reserved(BATCH)?;
        vectorized!(run.isa, _ => for _ in 0..BATCH.min(size - task * BATCH) {
            counts.draw(bins, &mut stream);
            lines.push(statistics.of(&counts));
        });
        Ok(lines)
    })?;

    let (mut stream, mut null) =
        (run.stream(Purpose::Simulation, first_stream), reserved(resamples)?);
    for resample in 0..resamples {
        if resample.is_multiple_of(BATCH) {
            run.report(Stage::Resampling, resample, resamples)?;
        }
        let mut largest = Line::ZERO;
        vectorized!(run.isa, _ => for column in 0..columns.len() {
            let at = if column < own { resample * own + column } else { stream.below(size) };
            let pairs = largest.0.iter_mut().zip(pool[at / BATCH][at % BATCH].0);
            pairs.for_each(|(most, value)| *most = if value > *most { value } else { *most });
        });
        null.push(largest);
    }

    let mut statistics = Statistics::new(bins)?;
    let observed = collected(columns.iter().map(|column| statistics.of(&column.counts)))?;
    try_collected(WEIGHTS.into_iter().enumerate().map(|(lane, weight)| {
        let values = |lines: &[Line]| collected(lines.iter().map(|line| line.0[lane]));
        let weight = weight.times(emphasis(weight.0, bins.rows));
        Ok(Measure { weight, observed: values(&observed)?, null: values(&null)? })
    }))
}
