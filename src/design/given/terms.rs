//! The functions of the given columns that a fit is made of.

use super::covariates::{Covariates, Numbers};
use crate::error::Result;
use crate::numeric::lanes::{LANES, load, padded, store};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use fearless_simd::prelude::*;

/// Numbers are named by their index.
pub(super) enum Term {
    Line(usize),
    Product(usize, usize),
    /// A line within one class.
    Slope {
        class: u32,
        number: usize,
    },
    /// So many half waves over the places of a number.
    Wave {
        number: usize,
        halves: usize,
    },
    /// √(rounding + squared distance) from a point of the coordinates: a multiquadric.
    Cone {
        tip: Vec<f32>,
        rounding: f32,
    },
    /// 1 within all of some limits, and 0 elsewhere.
    Rule(Vec<Limit>),
}

/// One side of a place in a number.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub number: usize,
    pub place: f32,
    pub is_above: bool,
}

impl Limit {
    pub fn admits(&self, numbers: &[Numbers], row: usize) -> bool {
        (numbers[self.number].places[row] > self.place) == self.is_above
    }
}

impl Term {
    /// Its value in each row, padded with zeros.
    pub fn values(&self, isa: Isa, covariates: &Covariates) -> Result<Vec<f32>> {
        let Covariates { classes, numbers, coordinates } = covariates;
        let mut all = filled(padded(classes.len()), 0.0)?;
        let values = &mut all[..classes.len()];
        match *self {
            Self::Line(number) => values.copy_from_slice(&numbers[number].values),
            Self::Product(a, b) => {
                let factors = numbers[a].values.iter().zip(&numbers[b].values);
                values.iter_mut().zip(factors).for_each(|(value, (a, b))| *value = a * b);
            }
            Self::Slope { class, number } => {
                for (value, (&own, &cell)) in
                    values.iter_mut().zip(classes.iter().zip(&numbers[number].values))
                {
                    *value = if own == class { cell } else { 0.0 };
                }
            }
            Self::Wave { number, halves } => wave(isa, &numbers[number].places, halves, values),
            Self::Cone { ref tip, rounding } => {
                add_squared_distances(isa, coordinates, tip, values);
                raise_cone(isa, &mut all, rounding);
                all[classes.len()..].fill(0.0);
            }
            Self::Rule(ref limits) => {
                for (row, value) in values.iter_mut().enumerate() {
                    *value = limits.iter().all(|limit| limit.admits(numbers, row)).into();
                }
            }
        }
        Ok(all)
    }
}

/// The waves of so many `numbers`, from the coarsest.
pub(super) fn waves(numbers: usize, halves: RangeInclusive<usize>) -> impl Iterator<Item = Term> {
    halves.flat_map(move |halves| (0..numbers).map(move |number| Term::Wave { number, halves }))
}

/// Turns whole vectors of squared distances from a tip into a cone's heights.
pub(super) fn raise_cone(isa: Isa, squares: &mut [f32], rounding: f32) {
    vectorized!(isa, simd => for lanes in squares.chunks_exact_mut(LANES) {
        store((load(simd, lanes) + rounding).sqrt(), lanes);
    });
}

/// cos(πku) at each place u, for k `halves`.
fn wave(isa: Isa, places: &[f32], halves: usize, out: &mut [f32]) {
    vectorized!(isa, _ => for (wave, place) in out.iter_mut().zip(places) {
        // The cosine is the sine of a zigzag within a quarter turn, where Taylor's series is close.
        let turns = 0.5 * halves as f32 * place;
        let zigzag = (turns - (turns as i32) as f32 - 0.5).abs() - 0.25;
        let angle = core::f32::consts::TAU * zigzag;
        let square = angle * angle;
        *wave = angle * (1.0 - square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0)));
    });
}

pub(super) fn add_squared_distances(
    isa: Isa,
    coordinates: &[Vec<f32>],
    point: &[f32],
    squares: &mut [f32],
) {
    for (coordinate, from) in coordinates.iter().zip(point) {
        vectorized!(isa, _ => for (square, to) in squares.iter_mut().zip(coordinate) {
            *square += (to - from) * (to - from);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::every_isa;

    #[test]
    fn waves_are_cosines() {
        let places = Vec::from_iter((0..=100).map(|step| step as f32 / 100.0));
        for (isa, halves) in every_isa().into_iter().flat_map(|isa| [1, 2, 7, 64].map(|k| (isa, k)))
        {
            let mut found = [0.0; 101];
            wave(isa, &places, halves, &mut found);
            for (found, place) in found.into_iter().zip(&places) {
                let expected = (core::f32::consts::PI * halves as f32 * place).cos();
                assert!((found - expected).abs() < 2e-4, "{halves} halves at {place}");
            }
        }
    }
}
