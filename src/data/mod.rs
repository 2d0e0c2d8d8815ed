//! Borrowed views of the caller's rows, their checking, coding and scaling, and their splits.

pub(crate) mod feature;
pub(crate) mod sample;

#[cfg(feature = "alloc")]
pub(crate) mod autocorrelation;
#[cfg(feature = "alloc")]
pub(crate) mod encoding;
#[cfg(feature = "alloc")]
pub(crate) mod row_order;
#[cfg(feature = "alloc")]
mod survey;
#[cfg(feature = "alloc")]
pub(crate) mod units;
