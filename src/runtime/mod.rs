//! What every computation runs on: instruction sets, fallible buffers, seeded streams and threads.

pub(crate) mod isa;

#[cfg(feature = "alloc")]
pub(crate) mod buffer;
#[cfg(feature = "alloc")]
pub(crate) mod random;
#[cfg(feature = "alloc")]
pub(crate) mod workers;

#[cfg(feature = "std")]
mod threads;
