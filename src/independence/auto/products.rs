//! What either way of resampling gives for the products of X's terms with Y's.

use super::terms::Term;
use super::variable::Variable;
use crate::Result;
use crate::numeric::lanes::LANES;

/// Some terms of X and some of Y, each of which is multiplied with all of the other's.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub variables: &'a [Variable<'a>; 2],
    pub terms: [&'a [Term]; 2],
    /// Permutations use about this many of the rows, at most.
    pub rows: usize,
}

impl Tile<'_> {
    /// The side with fewer terms, and then the other, whose terms lie across the vector lanes.
    pub fn sides(&self) -> [usize; 2] {
        if self.terms[0].len() <= self.terms[1].len() { [0, 1] } else { [1, 0] }
    }

    /// The terms of X and of Y, from their places in the order of [`Self::sides`].
    pub fn terms_at(&self, places: [usize; 2]) -> [Term; 2] {
        let sides = self.sides();
        [0, 1].map(|side| self.terms[side][places[sides[side]]])
    }
}

/// The product of two terms.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub terms: [Term; 2],
    /// That of the terms, as observed.
    pub correlation: f32,
}

/// Takes up to a vector of products and their evidence, as observed and in each resample: the squared
/// standard score, or as much as that is worth. Lanes past the last product hold 0.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Product], &[[f32; LANES]]) -> Result<()>;
