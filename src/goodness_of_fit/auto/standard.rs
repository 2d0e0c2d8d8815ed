//! Standard scores of Stein features, which hold their level where the features are skewed.
//!
//! Random signs, and rotations, imitate a feature as if it were symmetric. A sample that happens to miss
//! a feature's long tail then has a mean that is off and a variance that is too small, which together
//! look like firm evidence. So the observed score is taken against the variance that the feature would
//! have if its mean were 0: larger where a tail was missed, and smaller where one was overdone.

use crate::Result;
use crate::design::units::Units;
use crate::kernel::stein::Scored;
use crate::numeric::lanes::{LANES, load, padded, store};
use crate::numeric::matrix::Matrix;
use crate::resample::rotation::copies::corrected_variance;
use crate::resample::scores::{Draws, Scores};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// A feature stops here, so that the sum of its cubes is a finite f32.
const LARGEST_FEATURE: f32 = 1e10;
/// Smaller features are 0, which keeps their cubes from turning subnormal.
const LEAST_FEATURE: f32 = 1e-10;
/// A variance under this share of the mean square is rounding.
const LEAST_VARIANCE_SHARE: f64 = 1e-6;
/// A feature that a normal model leaves symmetric is skewed only under another, which has a larger
/// variance too: by about this share of its squared skewness, as for the logarithm of a gamma variable.
const SKEWED_EXCESS: f64 = 0.3;
/// With so many rows, the skewness of a long tail is half believed.
const HALF_TRUSTED_ROWS: f64 = 30.0;

/// What a feature would be like under a normal model with the sample's own spread. No model has
/// gentler scores than that, by Cramér and Rao's bound.
#[derive(Clone, Copy)]
pub(super) struct Expected {
    pub variance: f64,
    /// That of a row far out, which a sample may well lack.
    pub largest_square: f64,
    /// `None` if it is symmetric.
    pub skewness: Option<f64>,
}

/// The means of a feature's first three powers.
#[derive(Clone, Copy)]
pub(super) struct Powers {
    mean: f64,
    pub square: f64,
    cube: f64,
}

impl Powers {
    fn third_moment(self) -> f64 {
        self.cube - 3.0 * self.mean * self.square + 2.0 * self.mean * self.mean * self.mean
    }

    pub fn skewness(self) -> f64 {
        let variance =
            (self.square - self.mean * self.mean).max(LEAST_VARIANCE_SHARE * self.square);
        if variance > 0.0 { self.third_moment() / (variance * libm::sqrt(variance)) } else { 0.0 }
    }

    /// The feature's variance if its mean were 0, over its mean square.
    fn variance_ratio(self, expected: Expected, worth: f64) -> f64 {
        let Self { mean, square, .. } = self;
        if square <= 0.0 {
            return 1.0;
        }
        // A tail that was missed lies on the far side of 0 from the mean.
        let lean = (-mean.signum() * self.skewness()).max(0.0);
        let shortfall =
            |variance: f64, largest: f64| (variance - square).clamp(0.0, largest / worth);
        let Expected { variance, largest_square, .. } = expected;
        let missed = match expected.skewness {
            Some(_) => shortfall(variance, largest_square),
            None => {
                let wall = 1.0 + lean * lean;
                let skewed_variance = variance * (1.0 + SKEWED_EXCESS * lean * lean);
                lean.min(1.0) * shortfall(skewed_variance, largest_square * wall * wall)
            }
        } / square;

        // Tilting the rows until their mean is 0 takes this share from their variance.
        let tilt = (mean * self.third_moment() / (square * square)).clamp(-1.0, 1.0);
        if tilt <= 0.0 {
            return 1.0 + missed.max(-tilt);
        }
        // Far rows on one side look like skew by chance, so only as much counts as a normal model has.
        let usual_tilt = mean / libm::sqrt(square) * expected.skewness.unwrap_or(0.0);
        let gain = 1.0 - corrected_variance(1.0, 1.0 - usual_tilt.clamp(0.0, tilt));
        let trust = worth / (worth + HALF_TRUSTED_ROWS);
        1.0 / (1.0 + trust * gain) + missed
    }
}

/// Rows and their scores, and the resamples that all their features share.
pub(super) struct Tested<'a> {
    pub data: Scored<'a>,
    pub units: &'a Units,
    pub draws: Draws<'a>,
    /// The independent rows that they are worth.
    pub worth: f64,
}

/// Some features' scores, before the observed ones allow for skew.
pub(super) struct Raw {
    pub scores: Scores,
    powers: Vec<Powers>,
    worth: f64,
}

impl Tested<'_> {
    /// The scores of `width` features, which `fill` writes for a chunk of rows at a time. In a series,
    /// each run of `family` features has a memory of its own.
    pub fn raw(
        &self,
        run: &Run,
        [width, family]: [usize; 2],
        mut fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Raw> {
        let mut sums = filled(padded(width), [0.0; 3])?;
        let scores = self.draws.scores_of_families(run, width, family, |rows, out| {
            fill(rows, out);
            limit_and_add(run.isa, out, rows.len(), &mut sums);
        })?;
        let powers = sums[..width].iter().map(|sums| {
            let [mean, square, cube] = sums.map(|sum| sum / self.units.rows.len() as f64);
            Powers { mean, square, cube }
        });
        Ok(Raw { scores, powers: collected(powers)?, worth: self.worth })
    }
}

impl Raw {
    /// `expected` is given a feature, and the powers of all.
    pub fn standard(mut self, expected: impl Fn(usize, &[Powers]) -> Expected) -> Scores {
        for (feature, powers) in self.powers.iter().enumerate() {
            let ratio = powers.variance_ratio(expected(feature, &self.powers), self.worth);
            self.scores.differences.row_mut(feature)[0] /= libm::sqrt(ratio) as f32;
        }
        self.scores
    }
}

/// Holds the features of some rows within their limits, and adds up their first three powers.
fn limit_and_add(isa: Isa, features: &mut Matrix, rows: usize, sums: &mut [[f64; 3]]) {
    let stride = features.stride;
    vectorized!(isa, simd => for (at, sums) in (0..).step_by(LANES).zip(sums.chunks_exact_mut(LANES)) {
        let zero = load(simd, &[0.0; LANES]);
        let mut powers = [zero; 3];
        for row in features.data_mut().chunks_exact_mut(stride).take(rows) {
            let feature = load(simd, &row[at..]).max(-LARGEST_FEATURE).min(LARGEST_FEATURE);
            let feature = feature.abs().simd_ge(LEAST_FEATURE).select(feature, zero);
            store(feature, &mut row[at..]);
            let square = feature * feature;
            powers = [powers[0] + feature, powers[1] + square, square.mul_add(feature, powers[2])];
        }
        for (lane, sums) in sums.iter_mut().enumerate() {
            sums.iter_mut().zip(&powers).for_each(|(sum, power)| *sum += f64::from(power[lane]));
        }
    });
}
