//! What a witness gives at one point.

/// A surface at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Height {
    /// The witness.
    pub witness: f64,
    /// The witness squared, over its variance. NaN for witnesses that are not surfaces.
    pub score: f64,
}
