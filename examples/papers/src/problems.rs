//! The synthetic problems of Cheng and Cloninger's Section 5.1 and Appendix A.3.

use crate::points::{Points, Random, normal};
use crate::power::{Part, Problem};
use anyhow::Result;
use rand::RngExt;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

/// Each holds δ, the size of the change.
#[derive(Clone, Copy)]
pub enum Synthetic {
    Shift(f64),
    Dilation(f64),
    Bump(f64),
    Sphere(f64),
}

/// The share of Y in the bump of Section 3.
pub const BUMP_SHARE: f64 = 0.08;
const BUMP_MEAN: f64 = 3.0;
const BUMP_SD: f64 = 0.25;

/// The densities of X and of Y in Section 3, after a blur of this standard deviation.
pub fn bump_densities(at: f64, blur: f64) -> [f64; 2] {
    let density = |mean: f64, sd: f64| {
        let sd = sd.hypot(blur);
        (-0.5 * ((at - mean) / sd).powi(2)).exp() / (sd * TAU.sqrt())
    };
    let bulk = density(0.0, 1.0);
    [bulk, (1.0 - BUMP_SHARE) * bulk + BUMP_SHARE * density(BUMP_MEAN, BUMP_SD)]
}

/// A noisy quarter circle, turned about its middle and lifted onto a sphere.
fn on_sphere(turn: f64, random: &mut Random) -> [f64; 3] {
    const RADIUS: f64 = 1.5;
    let angle = FRAC_PI_2 * random.random::<f64>();
    let [a, b] = [angle.cos(), angle.sin()].map(|value| value - FRAC_1_SQRT_2);
    let turned = [a * turn.cos() - b * turn.sin(), a * turn.sin() + b * turn.cos()];
    let [u, v] = turned.map(|value| (value + FRAC_1_SQRT_2 + 0.05 * normal(random)) / RADIUS);
    [u, v, (1.0 - u * u - v * v).max(0.0).sqrt()]
}

impl Problem for Synthetic {
    fn draw(&self, rows: usize, _: Part, random: &mut Random) -> Result<[Points; 2]> {
        Ok([0.0, 1.0].map(|changed| match *self {
            Self::Shift(size) => Points::draw(rows, || [normal(random) + changed * size]),
            Self::Dilation(size) => {
                Points::draw(rows, || [normal(random) * (1.0 + changed * size)])
            }
            Self::Bump(share) => Points::draw(rows, || match random.random_bool(changed * share) {
                true => [BUMP_MEAN + BUMP_SD * normal(random)],
                false => [normal(random)],
            }),
            Self::Sphere(turn) => Points::draw(rows, || on_sphere(changed * turn, random)),
        }))
    }
}
