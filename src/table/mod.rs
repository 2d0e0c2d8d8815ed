//! Borrowed views of the caller's rows, and their checking, coding and scaling.

pub(crate) mod feature;
pub(crate) mod sample;

#[cfg(feature = "alloc")]
pub(crate) mod encoding;
#[cfg(feature = "alloc")]
pub(crate) mod lattice;
#[cfg(feature = "alloc")]
pub(crate) mod precision;
#[cfg(feature = "alloc")]
mod survey;
