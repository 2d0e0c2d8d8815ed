//! Standard scores of features under each rotation, each family of them with its own band, so that
//! one slow column costs the others nothing.

use super::Mix;
use super::copies::Copies;
use super::directions::Directions;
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
use fearless_simd::prelude::*;

/// The least that 1 − r² is taken to be, since f32 cannot tell less from 0.
const LEAST_REMAINDER: f32 = 1e-6;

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
            let features = first..width.min(first + family);
            sums.fill(0.0);
            let (joint_power, joint_overlaps) = sums.split_at_mut(count);
            vectorized!(isa, _ => for feature in features.clone().filter(|&at| self.variances[at] > 1e-30) {
                let weight = (1.0 / self.variances[feature]) as f32;
                joint_power.iter_mut().zip(power.row(feature)).for_each(|(sum, own)| *sum += weight * own);
                joint_overlaps.iter_mut().zip(overlaps.row(feature)).for_each(|(sum, own)| *sum += weight * own);
            });
            let usual = Spectrum::new(joint_power, joint_overlaps).band(self.series.band);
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
            let factor = if squares > 1e-30 { 1.0 / libm::sqrtf(squares) } else { 0.0 };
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
                // With r the cosine between a direction and the copies, t = r √(ν / (1 − r²)) has
                // Student's law, and Wallace (1959) gives its normal score.
                let (scale, (differences, sums)) =
                    (libm::sqrt(self.variances[feature]) as f32, batch.squared_lengths(mix));
                let weight = -(mix.degrees() as f32 - 0.5).max(0.0);
                let scores = &mut data[feature * stride..][..differences.len()];
                vectorized!(run.isa, simd => for at in (0..differences.len()).step_by(LANES) {
                    let (along, mut length) = (load(simd, &scores[at..]), load(simd, &differences[at..]));
                    if let Some(sums) = sums {
                        length += load(simd, &sums[at..]);
                    }
                    let remainder = (splat(simd, 1.0) - along * along / length).max(LEAST_REMAINDER);
                    store((ln(remainder) * weight).abs().sqrt().copysign(along) * scale, &mut scores[at..]);
                });
            }
        }
        Ok(())
    }
}
