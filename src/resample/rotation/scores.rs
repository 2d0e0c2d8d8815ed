//! Standard scores of features under each rotation, each family of them with its own band, so that
//! one slow column costs the others nothing.

use super::copies::Copies;
use super::directions::Directions;
use super::mix::Mix;
use crate::design::band::{ANGLES, Spectrum};
use crate::error::Result;
use crate::numeric::lanes::{LANES, ln, load, splat, store};
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::view::Target;
use crate::runtime::buffer::{filled, reserved};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::{f32x16, prelude::*};

/// The least that 1 − r² is taken to be, since f32 cannot tell less from 0.
const LEAST_REMAINDER: f32 = 1e-6;
/// A feature with no more variance than this is constant.
const LEAST_VARIANCE: f64 = 1e-30;
/// As the size of a family: all the features, which are never taken to be faster than the rows.
pub(crate) const NO_FASTER: usize = usize::MAX;

impl Copies {
    /// Each feature's mix, where each run of `family` features are functions of the same columns.
    fn mixes(&self, isa: Isa, family: usize) -> Result<Vec<Mix>> {
        let (count, width) = (self.parts[0].rows, self.parts[0].cols);
        let (power, overlaps) = (
            self.products(isa, 0, count)?,
            self.products(isa, 1, ANGLES.min(count.saturating_sub(1)))?,
        );
        let (mut mixes, mut sums) = (reserved(width)?, filled(count + ANGLES, 0.0)?);
        for first in (0..width).step_by(family) {
            let features = first..width.min(first.saturating_add(family));
            sums.fill(0.0);
            let (joint_power, joint_overlaps) = sums.split_at_mut(count);
            vectorized!(isa, _ => for feature in features.clone().filter(|&at| self.variances[at] > LEAST_VARIANCE) {
                let weight = (1.0 / self.variances[feature]) as f32;
                joint_power.iter_mut().zip(power.row(feature)).for_each(|(sum, own)| *sum += weight * own);
                joint_overlaps.iter_mut().zip(overlaps.row(feature)).for_each(|(sum, own)| *sum += weight * own);
            });
            let spectrum = Spectrum::new(joint_power, joint_overlaps);
            let band = if family == NO_FASTER { Spectrum::band_within } else { Spectrum::band };
            let usual = band(&spectrum, self.series.band);
            mixes.extend(features.map(|feature| {
                let within = &power.row(feature)[..usual.width.min(count)];
                self.mix(feature, Spectrum::new(within, overlaps.row(feature)).band_within(usual))
            }));
        }
        Ok(mixes)
    }

    /// A row for each feature: at the first `count` frequencies, its coefficients times those `lag` on.
    fn products(&self, isa: Isa, lag: usize, count: usize) -> Result<Matrix> {
        let (width, stride) = (self.parts[0].cols, self.parts[0].stride);
        let (mut products, mut transposed) =
            (Matrix::zeros(count, width)?, Matrix::zeros(stride, count)?);
        for part in self.parts.iter().filter(|_| count > 0) {
            let terms = part.data().iter().zip(&part.data()[lag * stride..]);
            vectorized!(isa, _ => products.data_mut().iter_mut().zip(terms).for_each(|(sum, (a, b))| *sum += a * b));
        }
        transpose_blocks(isa, products.view(), transposed.target());
        Ok(transposed)
    }

    /// Writes a row for each feature: under each direction, its standard normal score times the standard
    /// deviation of its rows.
    pub fn write_scores(
        &self,
        run: &Run,
        batches: &[Directions],
        family: usize,
        out: &mut Matrix,
    ) -> Result<()> {
        let (parts, width) = (self.parts.len(), self.parts[0].cols);
        let mixes = self.mixes(run.isa, family)?;
        let depth = mixes.iter().map(|mix| mix.depth(parts)).max().unwrap_or(1);
        let mut table = Matrix::packed(width, depth)?;
        for (feature, &mix) in mixes.iter().enumerate() {
            let row = table.row_mut(feature);
            let squares = self.write(feature, mix, row, 1) + row[0] * row[0];
            let factor =
                if squares > LEAST_VARIANCE as f32 { 1.0 / libm::sqrtf(squares) } else { 0.0 };
            row.iter_mut().for_each(|entry| *entry *= factor);
        }

        let stride = out.stride;
        for batch in batches {
            run.report(Stage::Resampling, batch.first, out.cols)?;
            let data = &mut out.data_mut()[batch.first..];
            multiply(
                run.isa,
                table.view(),
                batch.normals.top(depth),
                Finish::Store,
                Target::new(data, stride),
            );
            for (feature, &mix) in mixes.iter().enumerate() {
                let sd = libm::sqrt(self.variances[feature]) as f32;
                to_normal_scores(run.isa, batch, mix, sd, &mut data[feature * stride..]);
            }
        }
        Ok(())
    }
}

/// Replaces a feature's projection on each direction with `sd` times its normal score.
fn to_normal_scores(isa: Isa, batch: &Directions, mix: Mix, sd: f32, projections: &mut [f32]) {
    let (differences, sums) = batch.squared_lengths(mix);
    let degrees = mix.degrees() as f32;
    vectorized!(isa, simd => for at in (0..differences.len()).step_by(LANES) {
        let mut squared_length = load(simd, &differences[at..]);
        if let Some(sums) = sums {
            squared_length += load(simd, &sums[at..]);
        }
        let score = normal_score(load(simd, &projections[at..]), squared_length, degrees);
        store(score * sd, &mut projections[at..]);
    });
}

/// With r the cosine between a direction and the copies, t = r √(ν / (1 − r²)) has Student's law.
/// Wallace (1959) gives its normal score, ±√(−(ν − ½) ln(1 − r²)).
#[inline(always)]
fn normal_score<S: Simd>(
    projection: f32x16<S>,
    squared_length: f32x16<S>,
    degrees: f32,
) -> f32x16<S> {
    let squared_cosine = projection * projection / squared_length;
    let remainder = (splat(projection.simd, 1.0) - squared_cosine).max(LEAST_REMAINDER);
    let squared_score = ln(remainder) * -(degrees - 0.5).max(0.0);
    squared_score.abs().sqrt().copysign(projection)
}
