//! The Stein features of one coordinate u with score t. Each lane holds t·f(u) + f′(u), which has mean 0
//! under the model, for f a cubic times a bell.
//!
//! Under a normal model the first four are close to Hermite's polynomials, and are uncorrelated: a
//! shift, a spread, a skew and a tail each show in their own. The bell keeps a few far rows from
//! ruling the last two.

use super::standard::{Expected, Powers};
use crate::numeric::lanes::{LANES, exp, load, splat};
use crate::runtime::isa::{Isa, vectorized};
use core::ops::Range;
use fearless_simd::{f32x16, prelude::*};

pub(super) const LOCATION: usize = 0;
pub(super) const SPREAD: usize = 1;
pub(super) const SKEW: usize = 2;
pub(super) const TAILS: usize = 3;
/// The same as the tails, under a narrower bell.
pub(super) const PEAK: usize = 4;
pub(super) const LOCAL: Range<usize> = 5..LANES;

/// Past this, every bell is 0, and a cube is still finite.
const FARTHEST: f32 = 1e6;

/// f(u) = (the polynomial at u − centre) × exp(−precision × (u − centre)² / 2).
struct Function {
    centre: f32,
    precision: f32,
    polynomial: [f32; 4],
}

/// The variance of the standard normal, seen through a bell at 0.
const fn variance_through(precision: f32) -> f32 {
    1.0 / (1.0 + precision)
}

const fn skew(precision: f32) -> Function {
    Function { centre: 0.0, precision, polynomial: [-variance_through(precision), 0.0, 1.0, 0.0] }
}

const fn tails(precision: f32) -> Function {
    let polynomial = [0.0, -3.0 * variance_through(precision), 0.0, 1.0];
    Function { centre: 0.0, precision, polynomial }
}

/// It sees a wrong slope of the density at a place.
const fn slope(centre: f32) -> Function {
    Function { centre, precision: 3.0, polynomial: [1.0, 0.0, 0.0, 0.0] }
}

/// It sees too much or too little mass there.
const fn mass(centre: f32) -> Function {
    Function { centre, precision: 5.0, polynomial: [0.0, 1.0, 0.0, 0.0] }
}

const FUNCTIONS: [Function; LANES] = [
    Function { centre: 0.0, precision: 0.0, polynomial: [1.0, 0.0, 0.0, 0.0] },
    Function { centre: 0.0, precision: 0.0, polynomial: [0.0, 1.0, 0.0, 0.0] },
    skew(0.15),
    tails(0.2),
    tails(0.8),
    slope(-3.2),
    slope(-2.3),
    slope(-1.4),
    slope(-0.5),
    slope(0.5),
    slope(1.4),
    slope(2.3),
    slope(3.2),
    mass(-1.0),
    mass(0.0),
    mass(1.0),
];

/// The functions, one in each lane.
pub(super) struct Functions<S: Simd> {
    centre: f32x16<S>,
    precision: f32x16<S>,
    polynomial: [f32x16<S>; 4],
}

impl<S: Simd> Functions<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let lanes = |of: &dyn Fn(&Function) -> f32| FUNCTIONS.each_ref().map(of);
        let [a, b, c, d] = [0, 1, 2, 3].map(|power| lanes(&|function| function.polynomial[power]));
        Self {
            centre: load(simd, &lanes(&|function| function.centre)),
            precision: load(simd, &lanes(&|function| function.precision)),
            polynomial: [load(simd, &a), load(simd, &b), load(simd, &c), load(simd, &d)],
        }
    }

    #[inline(always)]
    pub fn features(&self, coordinate: f32, score: f32) -> f32x16<S> {
        let (simd, [a, b, c, d]) = (self.centre.simd, self.polynomial);
        let offset = splat(simd, coordinate.clamp(-FARTHEST, FARTHEST)) - self.centre;
        let pull = offset * self.precision;
        let bell = exp(offset * pull * -0.5);
        let value = d.mul_add(offset, c).mul_add(offset, b).mul_add(offset, a);
        let derivative = (d * 3.0).mul_add(offset, c * 2.0).mul_add(offset, b);
        (value * bell).mul_add(splat(simd, score) - pull, derivative * bell)
    }
}

/// What the features are like under a normal model.
pub(super) struct Usual {
    /// For each lane, the means of f² and of the feature's square and cube, and its largest square.
    lanes: [[f64; 4]; LANES],
}

impl Usual {
    pub fn new(isa: Isa) -> Self {
        /// The integrals take in all but a row in 10,000.
        const REACH: f32 = 3.9;
        const STEPS: i32 = 26;
        let step = REACH / STEPS as f32;
        let mut lanes = [[0.0; 4]; LANES];
        vectorized!(isa, simd => {
            let functions = Functions::new(simd);
            for u in (-STEPS..=STEPS).map(|count| step * count as f32) {
                let mass = step * libm::expf(-0.5 * u * u) / libm::sqrtf(core::f32::consts::TAU);
                let features = functions.features(u, -u);
                let values = functions.features(u, 1.0 - u) - features;
                for (lane, [of_value, square, cube, largest]) in lanes.iter_mut().enumerate() {
                    let [mass, value, feature] = [mass, values[lane], features[lane]].map(f64::from);
                    *of_value += mass * value * value;
                    *square += mass * feature * feature;
                    *cube += mass * feature * feature * feature;
                    *largest = f64::max(*largest, feature * feature);
                }
            }
        });
        Self { lanes }
    }

    /// For a coordinate with these `scores`. A feature's variance is E f′² plus about E f² times their
    /// mean square, which is above 1 between modes and across a ridge.
    pub fn expected(&self, lane: usize, [scores, own]: [Powers; 2], worth: f64) -> Expected {
        /// That of a sample that lacks its far rows is too low, by about so many rows' share.
        const LACKING_ROWS: f64 = 40.0;
        /// A local feature rests on few rows, so one and a half far ones are always taken as missed.
        const MISSED_ROWS: f64 = 1.5;
        /// Their squares add up to at least this many times the mean square.
        const MISSED_SQUARES: f64 = 30.0;
        let [of_value, square, cube, largest] = self.lanes[lane];
        let excess = (scores.square - 1.0).max(0.0) * (1.0 + LACKING_ROWS / worth);
        // Skewed scores tell of a wall, where a far row's score is far above the rest.
        let wall = 1.0 + scores.skewness() * scores.skewness();
        let (variance, largest_square) = match lane {
            LOCATION => (square, largest),
            _ if LOCAL.contains(&lane) => {
                let missed = MISSED_ROWS * largest * (1.0 + excess) * wall;
                (f64::INFINITY, missed.max(MISSED_SQUARES * own.square))
            }
            _ => (square + of_value * excess, largest * (1.0 + excess)),
        };
        let is_symmetric = lane == LOCATION || lane == SKEW;
        let skewness = (!is_symmetric).then(|| cube / (square * libm::sqrt(square)));
        Expected { variance, largest_square, skewness }
    }
}

#[test]
fn every_feature_has_mean_zero_under_a_skewed_model() {
    // The logarithm of an exponential variable has the log density u − exp(u).
    for isa in crate::numeric::testing::every_isa() {
        let mut means = [0.0f64; LANES];
        vectorized!(isa, simd => for u in (-3000..400).map(|step| step as f32 / 100.0) {
            let features = Functions::new(simd).features(u, 1.0 - u.exp());
            for (lane, mean) in means.iter_mut().enumerate() {
                *mean += f64::from(features[lane] * (u - u.exp()).exp()) / 100.0;
            }
        });
        assert!(means.iter().all(|mean| mean.abs() < 1e-5), "{means:?}");
    }
}
