//! What runs with no heap: saved witnesses, monitors and summaries, used where they lie.

mod slot;

mod calibrator;
mod changes;
mod labels;
mod learned;
mod monitor;
mod summary;
mod witness_view;

#[cfg(feature = "alloc")]
mod calibration;
#[cfg(feature = "alloc")]
mod compact;
#[cfg(feature = "alloc")]
mod planning;
#[cfg(feature = "alloc")]
mod saved;

#[cfg(all(feature = "c-runtime", not(feature = "std"), not(test)))]
mod runtime;

/// cbindgen:ignore
#[cfg(all(feature = "c-runtime", target_arch = "arm", target_os = "none"))]
mod memory;
