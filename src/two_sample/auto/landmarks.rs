//! Gaussian kernels at landmark rows, through several lenses and at several bandwidths.
//!
//! Σ z² over the landmarks is close to an MMD, as in MMDAgg's grid of bandwidths, at linear cost.
//! The ME statistic, which divides by the features' pooled covariance, finds differences in the
//! tails and in fine structure. The largest z² finds one place that changed.

use super::parts::{Kind, Statistic, local_emphasis};
use super::shared::{Lens, Scores, Shared};
use crate::Result;
use crate::kernel::bandwidth::{quantile, sampled_squares};
use crate::numeric::lanes::{LANES, exp, load, padded, store};
use crate::numeric::linalg::{Factor, mean_diagonal};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply, multiply_transposed, squared_distances};
use crate::numeric::view::{Target, View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::collected;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::prelude::*;

const LANDMARKS: usize = 128;
const FEWEST_ROWS: usize = 8;
/// ME's ridge, as a share of the features' mean variance.
const RIDGE: f64 = 0.1;

/// A bandwidth, and the weights of its statistics.
struct Band {
    /// Its place on a log scale, from half the distances' 5% quantile (0) to their median (1).
    place: f32,
    me: f32,
    sum: f32,
    largest: f32,
}

const FINE: f32 = 1.0 / 3.0;

pub(super) fn on_scaled_columns(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let bands = [
        Band { place: FINE, me: 3.0, sum: 2.0, largest: 0.7 },
        Band { place: 1.0, me: 2.0, sum: 2.0, largest: 1.0 },
    ];
    statistics(run, shared, Lens::Scaled, &bands)
}

pub(super) fn on_ranks(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let bands = [
        Band { place: 0.0, me: 0.0, sum: 1.5, largest: 0.0 },
        Band { place: FINE, me: 5.0, sum: 4.0, largest: 0.0 },
    ];
    statistics(run, shared, Lens::Ranks, &bands)
}

pub(super) fn on_components(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    match shared.components {
        Some(_) => statistics(
            run,
            shared,
            Lens::Components,
            &[Band { place: FINE, me: 3.0, sum: 0.0, largest: 0.0 }],
        ),
        None => Ok(Vec::new()),
    }
}

struct Landmarks {
    /// A landmark in each column.
    centres: Matrix,
    /// Each landmark's squared distance to its nearest other row. Nothing counts as nearer: in many
    /// columns, the landmark's own row would outweigh all the rest.
    nearest: Matrix,
    /// −1/2σ² for each band.
    factors: Vec<f32>,
}

impl Landmarks {
    /// Writes each band's features, from squared distances.
    fn features(&self, isa: Isa, squares: View, out: &mut Matrix) {
        let stride = self.centres.stride;
        vectorized!(isa, simd => for row in 0..squares.rows {
            let squares = &squares.data[row * squares.stride..][..stride];
            for (out, &factor) in out.padded_row_mut(row).chunks_exact_mut(stride).zip(&self.factors) {
                let terms = squares.chunks_exact(LANES).zip(self.nearest.data().chunks_exact(LANES));
                for (out, (square, nearest)) in out.chunks_exact_mut(LANES).zip(terms) {
                    store(exp(load(simd, square).max(load(simd, nearest)) * factor), out);
                }
            }
        });
    }
}

fn statistics(run: &Run, shared: &Shared, lens: Lens, bands: &[Band]) -> Result<Vec<Statistic>> {
    if shared.pilot.len() < FEWEST_ROWS {
        return Ok(Vec::new());
    }
    let (isa, pilot) = (run.isa, shared.pilot_points(run.isa, lens)?);
    let count = LANDMARKS.min(pilot.rows);
    let (centres, mut nearest) = (Matrix::transposed(pilot.top(count))?, Matrix::zeros(1, count)?);
    let mut squares = Matrix::zeros(pilot.rows.max(CHUNK_ROWS), count)?;
    squared_distances(isa, pilot.view(), centres.view(), Finish::Store, squares.target());
    (0..count).for_each(|own| squares.row_mut(own)[own] = f32::MAX);
    nearest.data_mut().fill(f32::MAX);
    vectorized!(isa, _ => for row in 0..pilot.rows {
        nearest.data_mut().iter_mut().zip(squares.row(row)).for_each(|(least, square)| *least = square.min(*least));
    });
    (0..count).for_each(|own| squares.row_mut(own)[own] = 0.0);
    let mut sample = sampled_squares(run, pilot.view(), 1024)?;
    let (low, high) = (quantile(&mut sample, 0.05) / 4.0, quantile(&mut sample, 0.5));
    let factors = bands
        .iter()
        .map(|band| -0.5 / (low * libm::powf(high / low, band.place)).clamp(1e-30, 1e30))
        .collect();
    let landmarks = Landmarks { centres, nearest, factors };

    let width = bands.len() * padded(count);
    let mut pilot_features = Matrix::zeros(pilot.rows, width)?;
    landmarks.features(isa, squares.top(pilot.rows), &mut pilot_features);
    let mut viewer = shared.viewer(lens, CHUNK_ROWS)?;
    let mut scores = shared.scores(run, width, |rows, out| {
        squared_distances(
            isa,
            viewer.look(isa, rows),
            landmarks.centres.view(),
            Finish::Store,
            squares.target(),
        );
        landmarks.features(isa, squares.top(rows.len()), out);
    })?;
    let means = collected(scores.means.iter().map(|&mean| mean as f32))?;
    vectorized!(isa, _ => for row in 0..pilot.rows {
        pilot_features.row_mut(row).iter_mut().zip(&means).for_each(|(feature, mean)| *feature -= mean);
    });

    let mut found = Vec::new();
    for (band, start) in bands.iter().zip((0..).step_by(padded(count))) {
        let [mut me, mut sum, mut largest] = [shared.zeros()?, shared.zeros()?, shared.zeros()?];
        for feature in start..start + count {
            scores.add_square(feature, &mut sum);
            scores.keep_largest(feature, 0.0, &mut largest);
        }
        if band.me > 0.0 {
            whiten(
                isa,
                pilot_features.view().col_range(start, count),
                &mut scores,
                start..start + count,
            )?;
            (start..start + count).for_each(|feature| scores.add_square(feature, &mut me));
        }
        let emphasis = if band.place == FINE { local_emphasis(shared.rows.cols) } else { 1.0 };
        let weighted = [(band.me, me), (band.sum, sum), (band.largest, largest)]
            .into_iter()
            .filter(|s| s.0 > 0.0);
        found.extend(
            weighted.map(|(weight, values)| Kind::Landmarks.weighing(emphasis * weight, values)),
        );
    }
    Ok(found)
}

/// Replaces the scores of some features with L⁻¹ times their differences, where LLᵀ is the ridged
/// covariance of their `centred` pilot values.
///
/// Blocking: forward substitution takes 8 features at a time, so that nearly all of its work is
/// one product with the features already done.
fn whiten(isa: Isa, centred: View, scores: &mut Scores, features: Range<usize>) -> Result<()> {
    const BLOCK: usize = 8;
    let count = features.len();
    let mut gram = Matrix::zeros(count, count)?;
    for top in (0..centred.rows).step_by(64) {
        let some = centred.row_range(top, 64.min(centred.rows - top));
        multiply_transposed(isa, some, some, Finish::Add, gram.target());
    }
    let mut covariance = crate::runtime::buffer::reserved(count * count)?;
    (0..count)
        .for_each(|row| covariance.extend(gram.row(row).iter().map(|&entry| f64::from(entry))));
    let factor =
        Factor::regularised(&covariance, count, RIDGE * mean_diagonal(&covariance, count) + 1e-30)?;
    // Each feature is left multiplied by its diagonal entry, which its factor takes out again.
    let mut steps = gram;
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
            let mut scores =
                shared.scores(&run, 21, |chunk, out| _ = out.gather(rows.view(), chunk)).unwrap();
            let mut differences: Vec<f64> =
                (0..21).map(|feature| scores.differences.row(feature)[19].into()).collect();
            let mut me = shared.zeros().unwrap();
            whiten(isa, centred.view(), &mut scores, 0..21).unwrap();
            (0..21).for_each(|feature| scores.add_square(feature, &mut me));
            assert_close(f64::from(me[19]) / factor.whiten(&mut differences), 1.0, 1e-4);
        }
    }
}
