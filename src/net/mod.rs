//! The classifier behind the logit and accuracy tests.

#[cfg(feature = "conv")]
pub(crate) mod conv;
pub(crate) mod dense;

#[cfg(feature = "alloc")]
mod backward;
#[cfg(all(feature = "alloc", feature = "conv"))]
mod conv_backward;
#[cfg(feature = "alloc")]
pub(crate) mod image;
#[cfg(feature = "alloc")]
pub(crate) mod train;
