//! Fitted witness functions and their saved form.

pub(crate) mod container;
pub(crate) mod function;
pub(crate) mod schema;
mod surface;
pub(crate) mod view;

#[cfg(feature = "alloc")]
pub(crate) mod export;
#[cfg(feature = "alloc")]
pub(crate) mod fitted;
#[cfg(feature = "alloc")]
pub(crate) mod owned;
