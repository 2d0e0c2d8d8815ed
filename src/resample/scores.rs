//! Standard scores of many features, all under one set of resamples.

use super::labels::{BATCH, Batch, Scheme};
use super::linear::{BinSums, Bins};
use super::rotation::{copies::Copies, directions::Directions};
use crate::design::{band::MOST_USED, stretches::Stretches, units::Units};
use crate::error::Result;
use crate::numeric::lanes::padded;
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::view::Target;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// A feature with no more variance than this is constant.
const LEAST_VARIANCE: f64 = 1e-30;

/// The resamples that every statistic is computed under.
pub(crate) struct Draws<'a> {
    resamples: usize,
    source: Source<'a>,
}

enum Source<'a> {
    Labelled(Bins<'a>, Vec<Batch>),
    Rotations(Stretches<'a>, Vec<Directions>),
}

impl<'a> Draws<'a> {
    /// Units that are no series are resampled by `scheme`.
    pub fn new(run: &Run, units: &'a Units, scheme: Scheme, resamples: usize) -> Result<Self> {
        if units.series.is_some() {
            let (stretches, mut batches) = (Stretches::new(units)?, Vec::new());
            let (frequencies, parts) = (MOST_USED.min(stretches.count - 1), stretches.parts());
            Directions::batches(run, resamples, frequencies, parts)
                .try_for_each(|batch| push(&mut batches, batch?))?;
            return Ok(Self { resamples, source: Source::Rotations(stretches, batches) });
        }
        let (bins, mut batches) = (Bins::new(run, units, scheme, resamples)?, Vec::new());
        for batch in bins.labelings.batches(run) {
            run.report(Stage::Preparing, batches.len(), resamples.div_ceil(BATCH))?;
            push(&mut batches, batch?)?;
        }
        Ok(Self { resamples, source: Source::Labelled(bins, batches) })
    }

    /// Whether the resamples leave the pooled rows as they are, so that anything may be read from those.
    pub fn are_permutations(&self) -> bool {
        matches!(&self.source, Source::Labelled(bins, _) if bins.labelings.scheme == Scheme::Permutation)
    }

    /// A value for each labeling.
    pub fn zeros(&self) -> Result<Vec<f32>> {
        filled(self.resamples + 1, 0.0)
    }

    /// The scores of `width` features, which `fill` writes for a chunk of rows at a time.
    pub fn scores(
        &self,
        run: &Run,
        width: usize,
        fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Scores> {
        self.scores_of_families(run, width, width, fill)
    }

    /// The same, where each run of `family` features has a memory of its own.
    pub fn scores_of_families(
        &self,
        run: &Run,
        width: usize,
        family: usize,
        fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Scores> {
        let mut differences = Matrix::zeros(padded(width), self.resamples + 1)?;
        let (means, variances) = match &self.source {
            Source::Labelled(bins, batches) => {
                let sums = bins.sum(run, width, fill)?;
                batches
                    .iter()
                    .try_for_each(|batch| relabelled(run, bins, &sums, batch, &mut differences))?;
                (sums.means, sums.variances)
            }
            Source::Rotations(stretches, batches) => {
                let copies = Copies::under_null(run, stretches, width, fill)?;
                copies.write_scores(run, batches, family, &mut differences)?;
                (copies.means, copies.variances)
            }
        };
        let factor = |&variance: &f64| {
            if variance > LEAST_VARIANCE { (1.0 / libm::sqrt(variance)) as f32 } else { 0.0 }
        };
        Ok(Scores {
            isa: run.isa,
            differences,
            means,
            factors: collected(variances.iter().map(factor))?,
        })
    }
}

/// Features' differences between two samples, or one sample's means: a row for each feature, a column for each labeling.
pub(crate) struct Scores {
    isa: Isa,
    /// The differences in means, scaled so that their variance is the feature's own.
    pub differences: Matrix,
    pub means: Vec<f64>,
    /// 1 over each feature's standard deviation, or 0 if it is constant.
    pub factors: Vec<f32>,
}

/// Writes a batch's columns of [`Scores::differences`].
fn relabelled(
    run: &Run,
    bins: &Bins,
    sums: &BinSums,
    batch: &Batch,
    out: &mut Matrix,
) -> Result<()> {
    run.report(Stage::Resampling, batch.first, out.cols)?;
    let (mut contrasts, total) = (bins.contrasts(run.isa, sums, batch)?, bins.rows.len() as f32);
    vectorized!(run.isa, _ => for (labeling, &first) in contrasts.first_rows.iter().enumerate() {
        let factor = libm::sqrtf(match bins.labelings.scheme {
            Scheme::Permutation => first as f32 * (total - first as f32) / total,
            Scheme::SignFlips => total,
        });
        contrasts.values.padded_row_mut(labeling).iter_mut().for_each(|value| *value *= factor);
    });
    let stride = out.stride;
    transpose_blocks(
        run.isa,
        contrasts.values.view(),
        Target::new(&mut out.data_mut()[batch.first..], stride),
    );
    Ok(())
}

impl Scores {
    /// A feature's observed standard score, which is positive if it is higher in X.
    pub fn observed(&self, feature: usize) -> f32 {
        self.differences.row(feature)[0] * self.factors[feature]
    }

    #[inline(always)]
    fn update(&self, feature: usize, out: &mut [f32], step: impl Fn(f32, f32) -> f32) {
        let (factor, differences) = (self.factors[feature], self.differences.row(feature));
        vectorized!(self.isa, _ => out.iter_mut().zip(differences).for_each(|(out, d)| *out = step(*out, d * factor)));
    }

    pub fn add(&self, feature: usize, out: &mut [f32]) {
        self.update(feature, out, |sum, z| sum + z);
    }

    /// For a change spread over many features.
    pub fn add_square(&self, feature: usize, out: &mut [f32]) {
        self.update(feature, out, |sum, z| sum + z * z);
    }

    /// The same, with each feature weighing as it varies.
    pub fn add_raw_square(&self, feature: usize, out: &mut [f32]) {
        let differences = self.differences.row(feature);
        vectorized!(self.isa, _ => out.iter_mut().zip(differences).for_each(|(sum, d)| *sum += d * d));
    }

    /// For a change in one feature. A `bonus` of 2 makes a feature e times as likely beforehand.
    pub fn keep_largest(&self, feature: usize, bonus: f32, out: &mut [f32]) {
        self.update(feature, out, |most, z| {
            let evidence = z * z + bonus;
            if evidence > most { evidence } else { most }
        });
    }

    /// Σ z² over some features, under each labeling.
    pub fn sum_of_squares(&self, features: impl Iterator<Item = usize>) -> Result<Vec<f32>> {
        let mut sums = filled(self.differences.cols, 0.0)?;
        features.for_each(|feature| self.add_square(feature, &mut sums));
        Ok(sums)
    }

    /// The largest z² of some features, under each labeling.
    pub fn largest(&self, features: impl Iterator<Item = usize>) -> Result<Vec<f32>> {
        let mut largest = filled(self.differences.cols, 0.0)?;
        features.for_each(|feature| self.keep_largest(feature, 0.0, &mut largest));
        Ok(largest)
    }
}
