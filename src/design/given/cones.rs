//! Where cones go: each far from the earlier ones, as k-means++ draws its centres, and sharper the
//! nearer it is to one.

use super::terms::{Term, add_squared_distances};
use crate::error::Result;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{isa::Isa, random::Stream};
use alloc::vec::Vec;

/// A cone is round out to twice the distance of the nearest earlier tip.
const ROUNDING_PER_SQUARE: f32 = 4.0;

pub(super) struct Cones {
    isa: Isa,
    stream: Stream,
    /// Each row's squared distance from the nearest tip, or from the middle.
    nearest: Vec<f32>,
}

impl Cones {
    pub fn new(isa: Isa, stream: Stream, coordinates: &[Vec<f32>]) -> Result<Self> {
        let mut nearest = filled(coordinates[0].len(), 0.0)?;
        add_squared_distances(isa, coordinates, &filled(coordinates.len(), 0.0)?, &mut nearest);
        Ok(Self { isa, stream, nearest })
    }

    pub fn draw(&mut self, coordinates: &[Vec<f32>]) -> Result<Term> {
        let total: f64 = self.nearest.iter().map(|&square| f64::from(square)).sum();
        let mut left = self.stream.uniform() * total;
        let is_drawn = |&square: &f32| {
            left -= f64::from(square);
            left <= 0.0
        };
        let row = self.nearest.iter().position(is_drawn).unwrap_or(0);
        let tip = collected(coordinates.iter().map(|coordinate| coordinate[row]))?;
        let rounding = ROUNDING_PER_SQUARE * self.nearest[row];
        let mut squares = filled(self.nearest.len(), 0.0)?;
        add_squared_distances(self.isa, coordinates, &tip, &mut squares);
        self.nearest.iter_mut().zip(squares).for_each(|(least, square)| *least = least.min(square));
        Ok(Term::Cone { tip, rounding })
    }
}
