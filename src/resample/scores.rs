//! Standard scores of many features, all under one set of resamples.

use super::blocks::Blocks;
use super::labels::{BATCH, Batch, Scheme};
use super::linear::{BinSums, Bins};
use super::rotation::{contrasts::Contrasts, directions::Directions};
use super::sheet::Sheet;
use crate::design::{band::MOST_USED, stretches::Stretches, units::Units};
use crate::error::Result;
use crate::numeric::lanes::padded;
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::view::Target;
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// A feature with no more variance than this is constant.
const LEAST_VARIANCE: f64 = 1e-30;

/// The resamples that every statistic is computed under.
pub(crate) struct Draws<'a> {
    pub sheet: Sheet,
    source: Source<'a>,
}

enum Source<'a> {
    Labelled(Bins<'a>, Vec<Batch>),
    /// With each batch, the scale of its sums. A batch starts at its column of the sheet.
    Blocked(Blocks<'a>, Vec<(Batch, f32)>),
    /// The directions of each contrast, which start at their columns of the sheet.
    Rotations(Stretches<'a>, Vec<Vec<Directions>>),
}

impl<'a> Draws<'a> {
    /// Units that are no series are resampled by `scheme`.
    pub fn new(run: &Run, units: &'a Units, scheme: Scheme, resamples: usize) -> Result<Self> {
        let sheet = Sheet::new(units, resamples)?;
        let source = if units.series.is_some() {
            Source::rotations(run, units, &sheet)?
        } else if units.layout.has_blocks() {
            Source::blocked(run, units, &sheet)?
        } else {
            let (bins, mut batches) = (Bins::new(run, units, scheme, resamples)?, Vec::new());
            for batch in bins.labelings.batches(run) {
                run.report(Stage::Preparing, batches.len(), resamples.div_ceil(BATCH))?;
                push(&mut batches, batch?)?;
            }
            Source::Labelled(bins, batches)
        };
        Ok(Self { sheet, source })
    }

    /// Whether the resamples leave the pooled rows as they are, so that anything may be read from those.
    pub fn are_permutations(&self) -> bool {
        match &self.source {
            Source::Labelled(bins, _) => bins.labelings.scheme == Scheme::Permutation,
            Source::Blocked(..) => true,
            Source::Rotations(..) => false,
        }
    }

    /// The [`Sheet::overlap`] of several groups that their resamples lack, or 1.
    pub fn missing_overlap(&self) -> f32 {
        match &self.source {
            Source::Rotations(stretches, _) if self.sheet.has_groups() => {
                self.sheet.overlap(&stretches.worth)
            }
            _ => 1.0,
        }
    }

    /// A value for each column of the sheet.
    pub fn zeros(&self) -> Result<Vec<f32>> {
        filled(self.sheet.columns(), 0.0)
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
        let mut differences = Matrix::zeros(padded(width), self.sheet.columns())?;
        let sheet = &self.sheet;
        let (means, variances) = match &self.source {
            Source::Labelled(bins, batches) => {
                let sums = bins.sum(run, width, fill)?;
                batches
                    .iter()
                    .try_for_each(|batch| relabelled(run, bins, &sums, batch, &mut differences))?;
                (sums.means, sums.variances)
            }
            Source::Blocked(blocks, batches) => {
                let sums = blocks.sum(run, width, fill)?;
                for (batch, scale) in batches {
                    run.report(Stage::Resampling, batch.first, differences.cols)?;
                    let scales = filled(batch.count, *scale)?;
                    let marked = blocks.bins.marked_sums(run.isa, &sums, batch, &scales)?;
                    write_columns(run.isa, &marked, batch.first, &mut differences);
                }
                sheet.take_others_out(width, &mut differences, false, |_, _, score| score)?;
                (sums.means, sums.variances)
            }
            Source::Rotations(stretches, directions) => {
                let samples = stretches.transform(run, width, fill)?;
                let contrasts = Contrasts::new(stretches, samples)?;
                let mut standardised = filled(sheet.contrasts(), Vec::new())?;
                for (group, batches) in directions.iter().enumerate() {
                    let copies = contrasts.copies(run.isa, group)?;
                    copies.write_scores(run, batches, family, &mut differences)?;
                    standardised[group] = copies.contrast;
                }
                let standard = |feature: usize, group: usize, _| {
                    standardised[group][feature] as f32 * sheet.balance(group)
                };
                sheet.take_others_out(width, &mut differences, true, standard)?;
                (contrasts.means, contrasts.variances)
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

impl<'a> Source<'a> {
    fn blocked(run: &Run, units: &'a Units, sheet: &Sheet) -> Result<Self> {
        let (blocks, mut batches) = (Blocks::new(run, units, sheet.labelings - 1)?, Vec::new());
        let scales = blocks.scales()?;
        for first in (0..sheet.labelings).step_by(BATCH) {
            run.report(Stage::Preparing, first, sheet.labelings)?;
            let count = BATCH.min(sheet.labelings - first);
            let of_groups = blocks.batches(run, sheet.contrasts(), first, count)?;
            for (group, mut batch) in of_groups.into_iter().enumerate() {
                batch.first += sheet.run(group).start;
                push(&mut batches, (batch, libm::sqrtf(scales[group])))?;
            }
        }
        Ok(Self::Blocked(blocks, batches))
    }

    /// Each group turns on its own. The greatest of their statistics is then no smaller than if they
    /// turned together (Šidák's inequality), and each has the copies of both its sides.
    fn rotations(run: &Run, units: &'a Units, sheet: &Sheet) -> Result<Self> {
        let stretches = Stretches::of_groups(units)?;
        let (frequencies, parts) = (MOST_USED.min(stretches.count - 1), stretches.parts());
        let of_contrast = |contrast: usize| {
            let seed =
                if contrast == 0 { run.seed } else { run.stream(Purpose::Bins, contrast).bits() };
            let (run, mut batches) = (&Run { seed, ..*run }, Vec::new());
            for batch in Directions::batches(run, sheet.labelings - 1, frequencies, parts) {
                let mut batch = batch?;
                batch.first += sheet.run(contrast).start;
                push(&mut batches, batch)?;
            }
            Ok(batches)
        };
        let directions = try_collected((0..sheet.contrasts()).map(of_contrast))?;
        Ok(Self::Rotations(stretches, directions))
    }
}

/// Features' differences between two samples or between each group and the rest, or one sample's means:
/// a row for each feature, and the columns of a [`Sheet`].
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
    write_columns(run.isa, &contrasts.values, batch.first, out);
    Ok(())
}

/// Writes each row of `values` as a column, from `first` on.
fn write_columns(isa: Isa, values: &Matrix, first: usize, out: &mut Matrix) {
    let stride = out.stride;
    transpose_blocks(isa, values.view(), Target::new(&mut out.data_mut()[first..], stride));
}

impl Scores {
    /// A feature's observed standard score, which is positive if it is higher in X.
    pub fn observed(&self, feature: usize) -> f32 {
        self.at(feature, 0)
    }

    /// The same in any column.
    pub fn at(&self, feature: usize, column: usize) -> f32 {
        self.differences.row(feature)[column] * self.factors[feature]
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
