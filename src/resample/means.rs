//! A statistic of feature means under the null hypothesis, by whichever scheme suits the units.

use super::labels::Scheme;
use super::linear::{BinSums, Bins};
use super::rotation::copies::Copies;
use crate::design::stretches::Stretches;
use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::collected;
use crate::runtime::workers::Run;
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
            let bins = Bins::new(run, units, scheme, resamples)?;
            let sums = bins.sum(run, width, fill)?;
            let (means, variances) = (
                collected(sums.means.iter().copied())?,
                collected(sums.variances.iter().copied())?,
            );
            (Source::Labelled(bins, sums), means, variances)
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
            Source::Rotated(copies) => copies.resample(run, self.resamples, &mut |contrast| {
                statistic(contrast, self.first_rows)
            }),
        }
    }
}
