//! The C ABI: translation only.
//!
//! Items have their C names, and their comments become those of `include/samedist.h`. The rules at
//! the top of that header (kept in `cbindgen.toml`) are the safety contract of every function here.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod status;

mod pointer;
mod sized;

mod matrix;

#[cfg(feature = "alloc")]
mod choices;
#[cfg(feature = "alloc")]
mod columns;
#[cfg(feature = "alloc")]
mod options;
#[cfg(feature = "alloc")]
mod settings;

#[cfg(feature = "alloc")]
mod witness;

#[cfg(feature = "alloc")]
mod comparison;
#[cfg(feature = "alloc")]
mod findings;
#[cfg(feature = "alloc")]
mod result;

#[cfg(feature = "alloc")]
mod methods;
#[cfg(feature = "alloc")]
mod model;
#[cfg(feature = "alloc")]
mod models;

#[cfg(feature = "alloc")]
mod frame;
#[cfg(feature = "alloc")]
mod refusal;
#[cfg(feature = "alloc")]
mod study;
#[cfg(feature = "alloc")]
mod table;

mod device;

/// Stands for a count or an index that is absent.
pub const SAMEDIST_NONE: usize = usize::MAX;

/// The library's version, such as "1.2.3". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn samedist_version() -> *const core::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
