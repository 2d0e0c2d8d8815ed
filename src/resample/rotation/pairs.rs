//! Rotations of a kernel's V-statistic, which is the squared length of a contrast of its features.
//!
//! Those features are never formed. The kernel's sums over each pair of stretches are the products
//! of their sums, from which come the products of the contrast and all its copies.

use super::directions::Directions;
use super::mix::Mix;
use crate::design::band::Spectrum;
use crate::design::stretches::{Stretches, joint_power};
use crate::error::Result;
use crate::numeric::lanes::dot;
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// For each of `resamples` rotations, how far the V-statistic lies above the observed one. `sums`
/// holds the kernel's sum over each pair of stretches, with each row's own value.
pub(crate) fn excesses(
    run: &Run,
    stretches: &Stretches,
    sums: &Matrix,
    resamples: usize,
) -> Result<Vec<f64>> {
    let (isa, total) = (run.isa, stretches.total());
    let times_sums = |weights: &Matrix| {
        let mut product = Matrix::zeros(weights.rows, total)?;
        multiply(isa, weights.view(), sums.view(), Finish::Store, product.target());
        Ok(product)
    };
    let (contrast, parts) = weights(stretches)?;
    let images = try_collected(parts.iter().map(times_sums))?;
    let [power, overlaps] = joint_power(isa, parts.iter().zip(&images).map(|(a, b)| [a, b]))?;
    let mix = Mix::joint(stretches.series, &Spectrum::new(&power, &overlaps), |frequencies| {
        let slowest = |side: usize| {
            dot(isa, &parts[side].data()[..frequencies * parts[side].stride], images[side].data())
        };
        [0, 1].map(|side| if side < parts.len() { slowest(side).max(0.0) as f32 } else { 0.0 })
    });

    let (depth, factor) = (mix.depth(parts.len()), libm::sqrtf(mix.tilt));
    let mut copies = Matrix::zeros(depth, total)?;
    copies.row_mut(0).copy_from_slice(&contrast);
    for (row, frequency, sign) in mix.copies(parts.len()) {
        for (part, sign) in parts.iter().zip([1.0, sign]) {
            let terms = copies.row_mut(row).iter_mut().zip(part.row(frequency));
            terms.for_each(|(weight, own)| *weight += factor * sign * own);
        }
    }
    let (mut products, transposed) =
        (Matrix::zeros(depth, depth)?, Matrix::transposed(copies.view())?);
    multiply(isa, times_sums(&copies)?.view(), transposed.view(), Finish::Store, products.target());

    let (observed, mut values) = (f64::from(products.row(0)[0]), reserved(resamples + 1)?);
    for batch in Directions::batches(run, resamples, mix.differences, parts.len()) {
        let batch = batch?;
        let (mut turned, mut squares) =
            (Matrix::zeros(depth, batch.count())?, filled(batch.count(), 0.0f32)?);
        multiply(isa, products.view(), batch.normals.view(), Finish::Store, turned.target());
        vectorized!(isa, _ => for row in 0..depth {
            let terms = turned.row(row).iter().zip(batch.normals.row(row));
            squares.iter_mut().zip(terms).for_each(|(square, (a, b))| *square += a * b);
        });
        let value = |(at, square): (usize, f32)| {
            f64::from(square / batch.squared_length(mix, at)) - observed
        };
        values.extend(squares.into_iter().enumerate().map(value));
    }
    values.remove(0);
    Ok(values)
}

/// The weights of the stretches' sums in the contrast, and in each part's slow coefficients.
fn weights(stretches: &Stretches) -> Result<(Vec<f32>, Vec<Matrix>)> {
    let (count, total) = (stretches.count, stretches.total());
    let part_count = stretches.parts();
    let mut parts = try_collected((0..part_count).map(|_| Matrix::zeros(count - 1, total)))?;
    let mut contrast = filled(total, 0.0)?;
    for (side, first) in (0..total).step_by(count).enumerate() {
        let per_row = 1.0 / stretches.places(first..first + count).len() as f32;
        let mut shares = Matrix::zeros(1, count)?;
        for (share, stretch) in shares.row_mut(0).iter_mut().zip(first..) {
            *share = per_row * stretches.places(stretch..stretch + 1).len() as f32;
        }
        let leverages = collected((first..first + count).map(|at| stretches.leverage(at) as f32))?;
        contrast[first..first + count].fill([per_row, -per_row][side]);
        let factor = if side < part_count { per_row } else { -per_row };
        for frequency in 0..count - 1 {
            let own = &mut parts[side.min(part_count - 1)].row_mut(frequency)[first..][..count];
            let cosines = stretches.cosines.row(frequency).iter().zip(&leverages);
            own.iter_mut()
                .zip(cosines)
                .for_each(|(weight, (cosine, leverage))| *weight = cosine * leverage);
            // Taking out the weights' mean centres the features.
            let mean: f32 =
                own.iter().zip(shares.row(0)).map(|(weight, share)| weight * share).sum();
            own.iter_mut().for_each(|weight| *weight = factor * (*weight - mean));
        }
    }
    Ok((contrast, parts))
}
