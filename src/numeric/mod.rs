//! Vector kernels, small factorisations, distributions' tails, seeded streams and threads.

pub(crate) mod isa;
pub(crate) mod lanes;
pub(crate) mod product;
pub(crate) mod view;

#[cfg(feature = "alloc")]
pub(crate) mod adam;
#[cfg(feature = "alloc")]
pub(crate) mod buffer;
#[cfg(feature = "alloc")]
pub(crate) mod linalg;
#[cfg(feature = "alloc")]
pub(crate) mod matrix;
#[cfg(feature = "alloc")]
pub(crate) mod order;
#[cfg(feature = "alloc")]
pub(crate) mod random;
#[cfg(feature = "alloc")]
pub(crate) mod subset_sums;
#[cfg(feature = "alloc")]
pub(crate) mod tails;
#[cfg(feature = "alloc")]
pub(crate) mod workers;

#[cfg(feature = "std")]
mod threads;

#[cfg(test)]
pub(crate) mod testing;
