//! Gaussian kernels at landmark rows, through several lenses and at several bandwidths.
//!
//! Σ z² over the landmarks is close to an MMD, as in MMDAgg's grid of bandwidths, at linear cost.
//! The ME statistic, which divides by the features' pooled covariance, finds differences in the
//! tails and in fine structure. The largest z² finds one place that changed.

use super::shared::{Lens, Shared};
use super::weights::{self, Statistic, Weight, local_emphasis};
use crate::Result;
use crate::kernel::landmarks::{BROAD, FEWEST_ROWS, FINE, FINEST, Landmarks};
use crate::numeric::lanes::padded;
use crate::numeric::linalg::{Factor, mean_diagonal};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply, multiply_transposed};
use crate::numeric::view::{Target, View};
use crate::resample::linear::CHUNK_ROWS;
use crate::resample::scores::Scores;
use crate::runtime::buffer::{collected, reserved};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use core::ops::Range;

/// ME's cost grows with the square of these.
const LANDMARKS: usize = 128;
/// ME's ridge, as a share of the features' mean variance.
const RIDGE: f64 = 0.1;
/// Keeps the covariance positive where every feature is constant.
const LEAST_RIDGE: f64 = 1e-30;

/// A bandwidth, and the weights of those statistics that are taken at it.
struct Band {
    place: f32,
    me: Option<Weight>,
    sum: Option<Weight>,
    largest: Option<Weight>,
}

pub(super) fn on_scaled_columns(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let fine = Band {
        place: FINE,
        me: Some(weights::SCALED_FINE_ME),
        sum: Some(weights::SCALED_FINE_SUM),
        largest: Some(weights::SCALED_FINE_LARGEST),
    };
    let broad = Band {
        place: BROAD,
        me: Some(weights::SCALED_BROAD_ME),
        sum: Some(weights::SCALED_BROAD_SUM),
        largest: Some(weights::SCALED_BROAD_LARGEST),
    };
    statistics(run, shared, Lens::Scaled, &[fine, broad])
}

pub(super) fn on_ranks(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let finest =
        Band { place: FINEST, me: None, sum: Some(weights::RANKS_FINEST_SUM), largest: None };
    let fine = Band {
        place: FINE,
        me: Some(weights::RANKS_FINE_ME),
        sum: Some(weights::RANKS_FINE_SUM),
        largest: None,
    };
    statistics(run, shared, Lens::Ranks, &[finest, fine])
}

pub(super) fn on_components(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let fine = Band { place: FINE, me: Some(weights::WHITENED_FINE_ME), sum: None, largest: None };
    match shared.components {
        Some(_) => statistics(run, shared, Lens::Components, &[fine]),
        None => Ok(Vec::new()),
    }
}

fn statistics(run: &Run, shared: &Shared, lens: Lens, bands: &[Band]) -> Result<Vec<Statistic>> {
    if shared.pilot.len() < FEWEST_ROWS {
        return Ok(Vec::new());
    }
    let isa = run.isa;
    let pilot = shared.pilot_points(isa, lens)?;
    // No contrast of small groups can use more landmarks than two of them have rows.
    let two_groups = 2 * shared.rows.rows / shared.draws.sheet.contrasts().max(2);
    let count = LANDMARKS.min(pilot.rows).min(two_groups);
    let mut squares = Matrix::zeros(pilot.rows.max(CHUNK_ROWS), count)?;
    let places = bands.iter().map(|band| band.place);
    let landmarks = Landmarks::new(run, pilot.view(), places, &mut squares)?;

    let width = bands.len() * padded(count);
    let mut pilot_features = Matrix::zeros(pilot.rows, width)?;
    landmarks.features(isa, squares.top(pilot.rows), &mut pilot_features);
    let mut viewer = shared.viewer(lens, CHUNK_ROWS)?;
    let mut scores = shared.draws.scores(run, width, |rows, out| {
        landmarks.evaluate(isa, viewer.look(isa, rows), &mut squares, out);
    })?;
    let means = collected(scores.means.iter().map(|&mean| mean as f32))?;
    vectorized!(isa, _ => for row in 0..pilot.rows {
        pilot_features.row_mut(row).iter_mut().zip(&means).for_each(|(feature, mean)| *feature -= mean);
    });

    let mut found = Vec::new();
    for (band, start) in bands.iter().zip((0..).step_by(padded(count))) {
        let features = start..start + count;
        // Whitening overwrites the scores, so it comes last.
        let sum = scores.sum_of_squares(features.clone())?;
        let largest = scores.largest(features.clone())?;
        let mut me = Vec::new();
        if band.me.is_some() {
            let centred = pilot_features.view().col_range(start, count);
            whiten(isa, centred, &mut scores, features.clone())?;
            me = scores.sum_of_squares(features)?;
        }
        let emphasis = if band.place == FINE { local_emphasis(shared.rows.cols) } else { 1.0 };
        for (weight, values) in [(band.me, me), (band.sum, sum), (band.largest, largest)] {
            found.extend(weight.map(|weight| weight.times(emphasis).on(values)));
        }
    }
    Ok(found)
}

/// The Cholesky factor of the ridged sums of products of some `centred` features.
fn ridged_factor(isa: Isa, centred: View) -> Result<Factor> {
    const CACHED_ROWS: usize = 64;
    let count = centred.cols;
    let mut gram = Matrix::zeros(count, count)?;
    for top in (0..centred.rows).step_by(CACHED_ROWS) {
        let some = centred.row_range(top, CACHED_ROWS.min(centred.rows - top));
        multiply_transposed(isa, some, some, Finish::Add, gram.target());
    }
    let mut covariance = reserved(count * count)?;
    for row in 0..count {
        covariance.extend(gram.row(row).iter().map(|&entry| f64::from(entry)));
    }
    let ridge = RIDGE * mean_diagonal(&covariance, count) + LEAST_RIDGE;
    Factor::regularised(&covariance, count, ridge)
}

/// Replaces the scores of some features with L⁻¹ times their differences, where LLᵀ is the ridged
/// covariance of their `centred` pilot values.
///
/// Blocking: forward substitution takes 8 features at a time, so that nearly all of its work is
/// one product with the features already done.
fn whiten(isa: Isa, centred: View, scores: &mut Scores, features: Range<usize>) -> Result<()> {
    const BLOCK: usize = 8;
    let count = features.len();
    let factor = ridged_factor(isa, centred)?;
    // Each feature is left multiplied by its diagonal entry, which its factor takes out again.
    let mut steps = Matrix::zeros(count, count)?;
    for earlier in 0..count {
        let column = factor.column(earlier);
        scores.factors[features.start + earlier] = (1.0 / column[0]) as f32;
        (earlier..)
            .zip(column)
            .for_each(|(row, entry)| steps.row_mut(row)[earlier] = (-entry / column[0]) as f32);
    }
    let (stride, labelings) = (scores.differences.stride, scores.differences.cols);
    let differences = &mut scores.differences.data_mut()[features.start * stride..];
    let mut eliminate = |rows: Range<usize>, using: Range<usize>| {
        let (done, rest) = differences.split_at_mut(rows.start * stride);
        let left =
            steps.view().row_range(rows.start, rows.len()).col_range(using.start, using.len());
        let right =
            View::new(done, using.end, labelings, stride).row_range(using.start, using.len());
        multiply(isa, left, right, Finish::Add, Target::new(rest, stride));
    };
    for top in (0..count).step_by(BLOCK) {
        let end = count.min(top + BLOCK);
        eliminate(top..end, 0..top);
        (top + 1..end).for_each(|row| eliminate(row..row + 1, top..row));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design::units::Units;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};

    #[test]
    fn whitened_squares_are_the_quadratic_form() {
        let (rows, units) = (noise_matrix(1, 90, 21), Units::independent(90, 40).unwrap());
        let centred = Matrix::gathered(rows.view(), &units.rows).unwrap();
        let entry = |at: usize| {
            (0..90).map(|row| f64::from(rows.row(row)[at / 21] * rows.row(row)[at % 21])).sum()
        };
        let gram: Vec<f64> = (0..21 * 21).map(entry).collect();
        let factor = Factor::new(&gram, 21, RIDGE * mean_diagonal(&gram, 21)).unwrap().unwrap();
        for isa in every_isa() {
            let run = Run::plain(isa);
            let shared = Shared::new(&run, rows.view(), &units, 20).unwrap();
            let mut scores = shared
                .draws
                .scores(&run, 21, |chunk, out| _ = out.gather(rows.view(), chunk))
                .unwrap();
            let mut differences: Vec<f64> =
                (0..21).map(|feature| scores.differences.row(feature)[19].into()).collect();
            let mut me = shared.draws.zeros().unwrap();
            whiten(isa, centred.view(), &mut scores, 0..21).unwrap();
            (0..21).for_each(|feature| scores.add_square(feature, &mut me));
            assert_close(f64::from(me[19]) / factor.whiten(&mut differences), 1.0, 1e-4);
        }
    }
}
