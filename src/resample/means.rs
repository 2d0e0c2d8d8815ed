//! A statistic of feature means under the null hypothesis, by whichever scheme suits the units.

use super::blocks::Blocks;
use super::labels::{BATCH, Scheme};
use super::linear::{BinSums, Bins};
use super::rotation::copies::Copies;
use crate::design::stretches::Stretches;
use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Some features, summed over the units.
pub(crate) struct Summed<'a> {
    source: Source<'a>,
    resamples: usize,
    first_rows: usize,
    pub means: Vec<f64>,
    /// What each feature's variance would be, if independent rows gave its contrast the same one.
    pub variances: Vec<f64>,
}

enum Source<'a> {
    Labelled(Bins<'a>, BinSums),
    Blocked(Blocks<'a>, BinSums),
    Rotated(Copies),
}

impl<'a> Summed<'a> {
    /// Sums `width` features, which `fill` writes for a chunk of rows at a time. Units that are no
    /// series are resampled by `scheme`.
    pub fn new(
        run: &Run,
        units: &'a Units,
        (scheme, resamples): (Scheme, usize),
        width: usize,
        fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Self> {
        let (x, y) = units.sides();
        let (source, means, variances) = if units.series.is_none() {
            let moments = |sums: &BinSums| -> Result<_> {
                Ok((
                    collected(sums.means.iter().copied())?,
                    collected(sums.variances.iter().copied())?,
                ))
            };
            if units.layout.has_blocks() {
                let blocks = Blocks::new(run, units, resamples)?;
                let sums = blocks.sum(run, width, fill)?;
                let (means, variances) = moments(&sums)?;
                (Source::Blocked(blocks, sums), means, variances)
            } else {
                let bins = Bins::new(run, units, scheme, resamples)?;
                let sums = bins.sum(run, width, fill)?;
                let (means, variances) = moments(&sums)?;
                (Source::Labelled(bins, sums), means, variances)
            }
        } else {
            let copies = Copies::under_null(run, &Stretches::new(units)?, width, fill)?;
            let per_row =
                1.0 / x.len() as f64 + if y.is_empty() { 0.0 } else { 1.0 / y.len() as f64 };
            let variances = copies.contrast_variances(run.isa)?;
            let variances = collected(variances.into_iter().map(|([x, y], _)| (x + y) / per_row))?;
            let means = collected(copies.means.iter().copied())?;
            (Source::Rotated(copies), means, variances)
        };
        Ok(Self { source, resamples, first_rows: x.len(), means, variances })
    }

    /// The mean features of X less those of Y, or those of the one sample.
    pub fn observed(&self, run: &Run) -> Result<Vec<f64>> {
        match &self.source {
            Source::Labelled(bins, sums) => bins.observed(run, sums),
            Source::Blocked(blocks, sums) => collected(
                contrasts(run, blocks, sums, 0, 1)?.row(0).iter().map(|&value| value.into()),
            ),
            Source::Rotated(copies) => collected(copies.contrast.iter().copied()),
        }
    }

    /// A statistic's value as observed and in each resample, from its contrasts and its rows of X.
    pub fn resample(
        &self,
        run: &Run,
        mut statistic: impl FnMut(&[f32], usize) -> f64,
    ) -> Result<Vec<f64>> {
        match &self.source {
            Source::Labelled(bins, sums) => bins.resample(run, sums, statistic),
            Source::Blocked(blocks, sums) => {
                let (labelings, mut values) = (self.resamples + 1, reserved(self.resamples + 1)?);
                for first in (0..labelings).step_by(BATCH) {
                    run.report(Stage::Resampling, first, labelings)?;
                    let batch = contrasts(run, blocks, sums, first, BATCH.min(labelings - first))?;
                    values.extend(
                        (0..batch.rows).map(|at| statistic(batch.row(at), self.first_rows)),
                    );
                }
                Ok(values)
            }
            Source::Rotated(copies) => copies.resample(run, self.resamples, &mut |contrast| {
                statistic(contrast, self.first_rows)
            }),
        }
    }
}

/// Those of two samples within blocks, in `count` labelings from `first` on.
fn contrasts(
    run: &Run,
    blocks: &Blocks,
    sums: &BinSums,
    first: usize,
    count: usize,
) -> Result<Matrix> {
    let (batches, scales) =
        (blocks.batches(run, 1, first, count)?, filled(count, blocks.scales()?[0])?);
    blocks.bins.marked_sums(run.isa, sums, &batches[0], &scales)
}
