//! A contrast of feature means, its copies, and their rotations.

use super::directions::Directions;
use super::mix::Mix;
use crate::design::band::{Band, Spectrum};
use crate::design::stretches::{Stretches, Transformed, joint_power};
use crate::design::units::Series;
use crate::error::Result;
use crate::numeric::lanes::dot;
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply_transposed};
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// A sample's variance moves this share of the way to what the null hypothesis expects. That is the
/// weight at which a z-score of counts agrees with their likelihood ratio to third order.
const POOLING: f64 = 2.0 / 3.0;
/// A feature's own memory is trusted for this many times the variance that the sample showed, less
/// the hazard that its weights have missed something.
const MOST_SCALING: f64 = 2.0;

pub(crate) struct Copies {
    pub(super) series: Series,
    pub contrast: Vec<f64>,
    /// Over the rows of both samples.
    pub means: Vec<f64>,
    /// Those of single rows, over both samples.
    pub variances: Vec<f64>,
    /// Each sample's slow coefficients, or those of their difference if they share their time.
    pub(super) parts: Vec<Matrix>,
    /// The variance of the contrast that no coefficient shows.
    unseen: Vec<f32>,
}

impl Copies {
    /// The copies of `width` features, which `fill` writes for a chunk of rows at a time, as they
    /// would be if the samples had one distribution.
    pub fn under_null(
        run: &Run,
        stretches: &Stretches,
        width: usize,
        fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Self> {
        Self::of_null(run.isa, stretches, stretches.transform(run, width, fill)?)
    }

    /// The same from the two sides of a contrast, or from a lone sample.
    pub(super) fn of_null(
        isa: Isa,
        stretches: &Stretches,
        mut samples: Vec<Transformed>,
    ) -> Result<Self> {
        let mut unseen = filled(samples[0].slow.cols, 0.0)?;
        if samples.len() == 2 && !stretches.share_time() {
            let worth = [0, 1].map(|side| samples[side].worth);
            // A weighted sample knows more than its rows do where its weights are light, and less than it
            // is worth where they are heavy, so the larger of the two poolings counts.
            let rows = [0, 1].map(|side| samples[side].rows as f64);
            let poolings = [worth, if stretches.is_weighted() { rows } else { worth }];
            let pairs = samples[0].variances.iter().zip(&samples[1].variances);
            let pooled = collected(pairs.map(|(x, y)| {
                let [by_worth, by_rows] = poolings.map(|[a, b]| (a * x + b * y) / (a + b));
                by_worth.max(by_rows)
            }))?;
            for Transformed { slow, variances, worth, hazard, .. } in &mut samples {
                correct_variances(
                    isa,
                    slow,
                    [variances, &pooled],
                    [*worth, MOST_SCALING - *hazard],
                    &mut unseen,
                )?;
            }
        }
        Ok(Self { unseen, ..Self::new(stretches, samples)? })
    }

    /// The same for one group, with the `variances` of all.
    pub(super) fn of_group(self, series: Series, variances: Vec<f64>) -> Self {
        Self { series, variances, ..self }
    }

    /// Allows for the variances that the null hypothesis gives the rows of a lone sample, which are
    /// `worth` so many.
    pub fn expect(&mut self, isa: Isa, worth: f64, variances: &[f64]) -> Result<()> {
        correct_variances(
            isa,
            &mut self.parts[0],
            [&self.variances, variances],
            [worth, MOST_SCALING],
            &mut self.unseen,
        )
    }

    /// The copies whatever the distributions, as an interval needs them.
    pub fn new(stretches: &Stretches, samples: Vec<Transformed>) -> Result<Self> {
        let (x, y) = (&samples[0], samples.get(1));
        let contrast = (0..x.means.len()).map(|at| x.means[at] - y.map_or(0.0, |y| y.means[at]));
        let (contrast, [means, variances]) = (collected(contrast)?, pooled_moments(&samples)?);
        let unseen = filled(x.slow.cols, 0.0)?;
        let parts = stretches.to_parts(samples.into_iter().map(|sample| sample.slow))?;
        Ok(Self { series: stretches.series, contrast, means, variances, parts, unseen })
    }

    /// The mix of all the features together, each weighing as it varies.
    fn joint_mix(&self, isa: Isa) -> Result<Mix> {
        let [power, overlaps] = joint_power(isa, self.parts.iter().map(|part| [part; 2]))?;
        Ok(Mix::joint(self.series, &Spectrum::new(&power, &overlaps), |frequencies| {
            let slowest =
                |part: &Matrix| dot(isa, &part.data()[..frequencies * part.stride], part.data());
            [0, 1].map(|side| self.parts.get(side).map_or(0.0, slowest) as f32)
        }))
    }

    /// The mix of one feature, with this band.
    pub(super) fn mix(&self, feature: usize, band: Band) -> Mix {
        Mix::new(self.series, band, self.parts[0].rows, |frequencies| {
            self.powers(feature, frequencies)
        })
    }

    fn powers(&self, feature: usize, frequencies: usize) -> [f32; 2] {
        let slowest = |part: &Matrix| part.column(feature).take(frequencies).map(|c| c * c).sum();
        [0, 1].map(|side| self.parts.get(side).map_or(0.0, slowest))
    }

    /// For each feature, what each sample adds to the variance of its contrast, and its degrees of
    /// freedom.
    pub fn contrast_variances(&self, isa: Isa) -> Result<Vec<([f64; 2], usize)>> {
        let joint = self.joint_mix(isa)?;
        collected((0..self.parts[0].cols).map(|feature| {
            let [x, y] = self.powers(feature, joint.differences);
            let shares = if self.parts.len() == 1 { [0.5 * x; 2] } else { [x, y] };
            let variance =
                |power: f32| f64::from(joint.tilt * power) / joint.differences.max(1) as f64;
            (shares.map(variance), joint.degrees())
        }))
    }

    /// Writes one feature's contrast and copies to its places in a table of them, `step` apart.
    /// Returns the sum of the copies' squares.
    pub(super) fn write(&self, feature: usize, mix: Mix, out: &mut [f32], step: usize) -> f32 {
        let coefficient = |part: &Matrix, at: usize| part.data()[at * part.stride + feature];
        let (x, y, mut squares) = (&self.parts[0], self.parts.get(1), 0.0);
        let copies = mix.copies(self.parts.len());
        for (row, at, sign) in copies.clone() {
            let copy = coefficient(x, at) + sign * y.map_or(0.0, |y| coefficient(y, at));
            (out[row * step], squares) = (copy, squares + copy * copy);
        }
        let wanted = mix.tilt * squares + self.unseen[feature] * mix.degrees() as f32;
        let factor = if squares > 0.0 { libm::sqrtf(wanted) / libm::sqrtf(squares) } else { 0.0 };
        copies.for_each(|(row, ..)| out[row * step] *= factor);
        out[0] = self.contrast[feature] as f32;
        if squares > 0.0 { wanted } else { 0.0 }
    }

    /// A statistic's value at the contrast, and at each of `resamples` rotations of it.
    pub fn resample(
        &self,
        run: &Run,
        resamples: usize,
        statistic: &mut dyn FnMut(&[f32]) -> f64,
    ) -> Result<Vec<f64>> {
        let (mix, parts, width) = (self.joint_mix(run.isa)?, self.parts.len(), self.parts[0].cols);
        let mut table = Matrix::zeros(mix.depth(parts), width)?;
        let step = table.stride;
        (0..width).for_each(|at| _ = self.write(at, mix, &mut table.data_mut()[at..], step));
        let mut values = reserved(resamples + 1)?;
        for batch in Directions::batches(run, resamples, mix.differences, parts) {
            let batch = batch?;
            let mut turned = Matrix::zeros(batch.count(), width)?;
            multiply_transposed(
                run.isa,
                batch.normals.view(),
                table.view(),
                Finish::Store,
                turned.target(),
            );
            for direction in 0..batch.count() {
                let factor = 1.0 / libm::sqrtf(batch.squared_length(mix, direction));
                turned.row_mut(direction).iter_mut().for_each(|value| *value *= factor);
                values.push(statistic(turned.row(direction)));
            }
        }
        Ok(values)
    }
}

/// Each feature's mean and variance over the rows of all the samples.
pub(super) fn pooled_moments(samples: &[Transformed]) -> Result<[Vec<f64>; 2]> {
    let rows: usize = samples.iter().map(|sample| sample.rows).sum();
    let mean_of = |value: &dyn Fn(&Transformed) -> f64| -> f64 {
        samples.iter().map(|sample| sample.rows as f64 / rows as f64 * value(sample)).sum()
    };
    let (origin, features) = (&samples[0].means, 0..samples[0].means.len());
    // About the first sample's, so that a constant feature has no variance at all.
    let mean = |at: usize| origin[at] + mean_of(&|sample| sample.means[at] - origin[at]);
    let means = collected(features.clone().map(mean))?;
    let variance = |at: usize| {
        mean_of(&|sample| {
            let gap = sample.means[at] - means[at];
            sample.variances[at] + gap * gap
        })
    };
    let variances = collected(features.map(variance))?;
    Ok([means, variances])
}

/// Moves the variance of a sample's rows from `own` towards what the null hypothesis `expects`.
///
/// A short series may by chance seldom go where a feature is large. Its mean there is then too low,
/// and so is its variance, which together look like firm evidence. What the sample never showed is
/// taken to be as slow as its slowest column, in which it is `worth` so many independent rows.
fn correct_variances(
    isa: Isa,
    slow: &mut Matrix,
    [own, expects]: [&[f64]; 2],
    [worth, most_scaling]: [f64; 2],
    unseen: &mut [f32],
) -> Result<()> {
    let mut factors = reserved(unseen.len())?;
    for ((&own, &expected), unseen) in own.iter().zip(expects).zip(unseen) {
        let wanted = corrected_variance(own, expected);
        let seen = wanted.min(most_scaling * own);
        factors.push(if own > 0.0 { libm::sqrt(seen / own) as f32 } else { 0.0 });
        *unseen += ((wanted - seen) / worth) as f32;
    }
    vectorized!(isa, _ => for frequency in 0..slow.rows {
        slow.row_mut(frequency).iter_mut().zip(&factors).for_each(|(c, factor)| *c *= factor);
    });
    Ok(())
}

pub(crate) fn corrected_variance(own: f64, expected: f64) -> f64 {
    own + POOLING * (expected - own)
}
