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
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::view::Target;
use crate::runtime::buffer::{collected, filled, push, reserved, try_collected};
use crate::runtime::isa::{Isa, vectorized};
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
    let (means, coefficients) = weights(stretches)?;
    let parts = stretches.to_parts(coefficients.into_iter())?;
    let mix = mix(isa, stretches, &parts, sums)?;
    let first_mean = means.iter().enumerate();
    let contrast =
        first_mean.map(|(at, &weight)| if at < stretches.count { weight } else { -weight });
    let contrast = collected(contrast)?;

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
    multiply(
        isa,
        times(isa, &copies, sums)?.view(),
        transposed.view(),
        Finish::Store,
        products.target(),
    );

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

/// Takes a labeling, and the product of any two groups' mean features in it.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(usize, &dyn Fn(usize, usize) -> f64);

/// Turns the means of any number of groups among their copies, all by the same rotation, which keeps
/// whatever the groups share. `sums` is as in [`excesses`]. Labeling 0 is the observed one.
pub(crate) fn turned_means(
    run: &Run,
    stretches: &Stretches,
    sums: &Matrix,
    resamples: usize,
    visit: Visit,
) -> Result<()> {
    let (isa, count, total) = (run.isa, stretches.count, stretches.total());
    let (means, coefficients) = weights(stretches)?;
    let parts = stretches.to_parts(weights(stretches)?.1.into_iter())?;
    let mix = Mix { sums: 0, ..mix(isa, stretches, &parts, sums)? };
    drop(parts);
    // A row for the means and for each copy of them. A group's weights lie on its own stretches.
    let (mut copies, factor) = (Matrix::zeros(mix.depth(1), total)?, libm::sqrtf(mix.tilt));
    copies.row_mut(0).copy_from_slice(&means);
    for (frequency, own) in
        (0..mix.differences).flat_map(|at| coefficients.iter().map(move |own| (at, own)))
    {
        let terms = copies.row_mut(1 + frequency).iter_mut().zip(own.row(frequency));
        terms.for_each(|(weight, own)| *weight += factor * own);
    }
    let groups = (0..total).step_by(count).map(|first| {
        let mut images = Matrix::zeros(copies.rows, total)?;
        let (own, rows) =
            (copies.view().col_range(first, count), sums.view().row_range(first, count));
        multiply(isa, own, rows, Finish::Store, images.target());
        Ok(images)
    });
    let images = try_collected(groups)?;

    let (mut turned, mut seen) = (Matrix::zeros(1, total)?, Matrix::zeros(images.len(), total)?);
    for batch in Directions::batches(run, resamples, mix.differences, 1) {
        let batch = batch?;
        for direction in 0..batch.count() {
            let normals = batch.normals.view().col_range(direction, 1);
            multiply_transposed(isa, normals, copies.view(), Finish::Store, turned.target());
            for (group, images) in images.iter().enumerate() {
                let out = Target::new(seen.padded_row_mut(group), images.stride);
                let wanted = images.view().col_range(0, (group + 1) * count);
                multiply_transposed(isa, normals, wanted, Finish::Store, out);
            }
            let squared_length = f64::from(batch.squared_length(mix, direction));
            visit(batch.first + direction, &|later, earlier| {
                let terms =
                    seen.row(later).iter().zip(turned.row(0)).skip(earlier * count).take(count);
                terms.map(|(&a, &b)| f64::from(a * b)).sum::<f64>() / squared_length
            });
        }
    }
    Ok(())
}

fn times(isa: Isa, weights: &Matrix, sums: &Matrix) -> Result<Matrix> {
    let mut product = Matrix::zeros(weights.rows, sums.cols)?;
    multiply(isa, weights.view(), sums.view(), Finish::Store, product.target());
    Ok(product)
}

/// The copies to use of the kernel's features, whose coefficients have the weights in `parts`.
fn mix(isa: Isa, stretches: &Stretches, parts: &[Matrix], sums: &Matrix) -> Result<Mix> {
    let images = try_collected(parts.iter().map(|part| times(isa, part, sums)))?;
    let [power, overlaps] = joint_power(isa, parts.iter().zip(&images).map(|(a, b)| [a, b]))?;
    Ok(Mix::joint(stretches.series, &Spectrum::new(&power, &overlaps), |frequencies| {
        let slowest = |side: usize| {
            dot(isa, &parts[side].data()[..frequencies * parts[side].stride], images[side].data())
        };
        [0, 1].map(|side| if side < parts.len() { slowest(side).max(0.0) as f32 } else { 0.0 })
    }))
}

/// The weight of each stretch's sums in its sample's mean, and in each sample's slow coefficients.
fn weights(stretches: &Stretches) -> Result<(Vec<f32>, Vec<Matrix>)> {
    let (count, total) = (stretches.count, stretches.total());
    let (mut means, mut coefficients) = (filled(total, 0.0)?, Vec::new());
    for first in (0..total).step_by(count) {
        let (per_row, own) = (stretches.per_row(first) as f32, first..first + count);
        let shares = collected(own.clone().map(|at| per_row * stretches.mass(at..at + 1) as f32))?;
        let leverages = collected(own.clone().map(|at| stretches.leverage(at) as f32))?;
        means[own.clone()].fill(per_row);
        let mut of_sample = Matrix::zeros(count - 1, total)?;
        for frequency in 0..count - 1 {
            let own = &mut of_sample.row_mut(frequency)[own.clone()];
            let cosines = stretches.cosines(first).row(frequency).iter().zip(&leverages);
            own.iter_mut()
                .zip(cosines)
                .for_each(|(weight, (cosine, leverage))| *weight = cosine * leverage);
            // Taking out the weights' mean centres the features.
            let mean: f32 = own.iter().zip(&shares).map(|(weight, share)| weight * share).sum();
            own.iter_mut().for_each(|weight| *weight = per_row * (*weight - mean));
        }
        push(&mut coefficients, of_sample)?;
    }
    Ok((means, coefficients))
}
