//! Fitted witness functions and their saved form.

pub(crate) mod container;
pub(crate) mod forms;
pub(crate) mod function;
pub(crate) mod height;
mod layout;
pub(crate) mod schema;
mod surface;
pub(crate) mod view;

#[cfg(feature = "alloc")]
mod all_rows;
#[cfg(feature = "alloc")]
pub(crate) mod export;
#[cfg(feature = "alloc")]
pub(crate) mod fitted;
#[cfg(feature = "alloc")]
pub(crate) mod owned;
