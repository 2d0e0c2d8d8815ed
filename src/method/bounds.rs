//! The support of a model.

/// The values that a model can give in one column, both ends included. An open end is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)] // C lends a list of these.
pub struct Bounds {
    /// The column, counted from 0.
    pub column: usize,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
}
