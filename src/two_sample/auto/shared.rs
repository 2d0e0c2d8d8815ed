//! What the statistics of `auto` share: the resamples, the views of a row, and standard scores.

use super::principal::{Components, FULL_COLUMNS};
use super::ranks::Ranks;
use crate::Result;
use crate::design::{band::MOST_USED, stretches::Stretches, units::Units};
use crate::numeric::lanes::padded;
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::view::{Target, View};
use crate::resample::labels::{BATCH, Batch, Scheme};
use crate::resample::linear::{BinSums, Bins};
use crate::resample::rotation::{copies::Copies, directions::Directions};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Pooled rows from which components, landmarks and clusters are found, so that finding them costs
/// the same for any number of rows.
const PILOT_ROWS: usize = 1024;
/// A feature with no more variance than this is constant.
const LEAST_VARIANCE: f64 = 1e-30;

pub(super) struct Shared<'a> {
    pub rows: View<'a>,
    pub ranks: Ranks,
    /// Some rows, in random order.
    pub pilot: Vec<u32>,
    pub components: Option<Components>,
    resamples: usize,
    draws: Draws<'a>,
}

/// The resamples that every statistic is computed under.
enum Draws<'a> {
    Permutations(Bins<'a>, Vec<Batch>),
    Rotations(Stretches<'a>, Vec<Directions>),
}

impl<'a> Draws<'a> {
    fn new(run: &Run, units: &'a Units, resamples: usize) -> Result<Self> {
        if units.series.is_some() {
            let (stretches, mut batches) = (Stretches::new(units)?, Vec::new());
            let (frequencies, parts) = (MOST_USED.min(stretches.count - 1), stretches.parts());
            Directions::batches(run, resamples, frequencies, parts)
                .try_for_each(|batch| push(&mut batches, batch?))?;
            return Ok(Self::Rotations(stretches, batches));
        }
        let (bins, mut batches) =
            (Bins::new(run, units, Scheme::Permutation, resamples)?, Vec::new());
        for batch in bins.labelings.batches(run) {
            run.report(Stage::Preparing, batches.len(), resamples.div_ceil(BATCH))?;
            push(&mut batches, batch?)?;
        }
        Ok(Self::Permutations(bins, batches))
    }
}

/// A way to see a row as a point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lens {
    Scaled,
    Ranks,
    /// Principal components, each with variance 1.
    Components,
}

/// Sees chunks of rows through a lens.
pub(super) struct Viewer<'a> {
    shared: &'a Shared<'a>,
    lens: Lens,
    plain: Matrix,
    rotated: Matrix,
}

impl Viewer<'_> {
    pub fn look(&mut self, isa: Isa, rows: &[u32]) -> View<'_> {
        let components = self.shared.components.as_ref().filter(|_| self.lens == Lens::Components);
        match components.map_or(self.lens, |_| self.shared.source_of_components()) {
            Lens::Ranks => self.shared.ranks.shares(rows, &mut self.plain),
            _ => _ = self.plain.gather(self.shared.rows, rows),
        }
        match components {
            Some(components) => {
                components.project(isa, self.plain.top(rows.len()), &mut self.rotated)
            }
            None => self.plain.top(rows.len()),
        }
    }
}

/// Features' differences between the samples: a row for each feature, a column for each labeling.
pub(super) struct Scores {
    isa: Isa,
    /// The differences in means, scaled so that their variance is the feature's own.
    pub differences: Matrix,
    pub means: Vec<f64>,
    /// 1 over each feature's standard deviation, or 0 if it is constant.
    pub factors: Vec<f32>,
}

impl<'a> Shared<'a> {
    pub fn new(run: &Run, rows: View<'a>, units: &'a Units, resamples: usize) -> Result<Self> {
        let draws = Draws::new(run, units, resamples)?;
        let mut stream = run.stream(Purpose::Landmarks, 0);
        let mut pilot = stream.subset(rows.rows, PILOT_ROWS)?;
        stream.shuffle(&mut pilot);
        let mut shared =
            Self { rows, ranks: Ranks::new(run, rows)?, pilot, components: None, resamples, draws };
        if Components::exist(shared.pilot.len(), rows.cols) {
            let points = shared.pilot_points(run.isa, shared.source_of_components())?;
            shared.components = Some(Components::new(run, points)?);
        }
        Ok(shared)
    }

    /// Wide data, such as pixels, has many nearly constant columns, which scaling would inflate.
    fn source_of_components(&self) -> Lens {
        if self.rows.cols > FULL_COLUMNS { Lens::Ranks } else { Lens::Scaled }
    }

    pub fn viewer(&self, lens: Lens, rows: usize) -> Result<Viewer<'_>> {
        let rotated = self
            .components
            .as_ref()
            .filter(|_| lens == Lens::Components)
            .map_or(0, Components::count);
        Ok(Viewer {
            shared: self,
            lens,
            plain: Matrix::zeros(rows, self.rows.cols)?,
            rotated: Matrix::zeros(rows, rotated)?,
        })
    }

    /// The pilot rows through a lens.
    pub fn pilot_points(&self, isa: Isa, lens: Lens) -> Result<Matrix> {
        let mut viewer = self.viewer(lens, self.pilot.len())?;
        viewer.look(isa, &self.pilot);
        Ok(if lens == Lens::Components { viewer.rotated } else { viewer.plain })
    }

    /// Whether the resamples leave the pooled rows as they are, so that anything may be read from those.
    pub fn are_permutations(&self) -> bool {
        matches!(self.draws, Draws::Permutations(..))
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
        let (means, variances) = match &self.draws {
            Draws::Permutations(bins, batches) => {
                let sums = bins.sum(run, width, fill)?;
                batches
                    .iter()
                    .try_for_each(|batch| permuted(run, bins, &sums, batch, &mut differences))?;
                (sums.means, sums.variances)
            }
            Draws::Rotations(stretches, batches) => {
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

/// Writes a batch's columns of [`Scores::differences`].
fn permuted(run: &Run, bins: &Bins, sums: &BinSums, batch: &Batch, out: &mut Matrix) -> Result<()> {
    run.report(Stage::Resampling, batch.first, out.cols)?;
    let (mut contrasts, total) = (bins.contrasts(run.isa, sums, batch)?, bins.rows.len() as f32);
    vectorized!(run.isa, _ => for (labeling, &first) in contrasts.first_rows.iter().enumerate() {
        let factor = libm::sqrtf(first as f32 * (total - first as f32) / total);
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
