//! What a call is asked to do, and whether it may: methods, options and the memory they need.

pub(crate) mod bounds;
mod combinations;
pub(crate) mod definition;
pub(crate) mod description;
pub(crate) mod given;
pub(crate) mod list;
pub(crate) mod memory;
pub(crate) mod options;
mod reading;
pub(crate) mod resamples;
pub(crate) mod settings;
pub(crate) mod staged;
pub(crate) mod validate;
