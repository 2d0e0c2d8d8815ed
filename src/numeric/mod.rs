//! Vector kernels, small factorisations and distributions' tails.

pub(crate) mod lanes;
pub(crate) mod product;
pub(crate) mod view;

#[cfg(feature = "alloc")]
pub(crate) mod adam;
#[cfg(feature = "alloc")]
pub(crate) mod linalg;
#[cfg(feature = "alloc")]
pub(crate) mod matrix;
#[cfg(feature = "alloc")]
pub(crate) mod order;
#[cfg(feature = "alloc")]
pub(crate) mod subset_sums;
#[cfg(feature = "alloc")]
pub(crate) mod tails;

#[cfg(test)]
pub(crate) mod testing;
