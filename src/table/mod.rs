//! The caller's data, from typed columns to the scaled numbers that the kernels see.
//!
//! Hand each table over as a [`Table`], and make a [`Frame`] of them. That matches columns by name,
//! joins the spellings of labels, and leaves out timestamps and keys, in the same way for every
//! front end. [`Frame::test`] runs a test, and a [`Report`](crate::Report) puts its result in words.

pub(crate) mod feature;
pub(crate) mod sample;

#[cfg(feature = "alloc")]
mod arrangement;
#[cfg(feature = "alloc")]
mod aside;
#[cfg(feature = "alloc")]
pub(crate) mod cells;
#[cfg(feature = "alloc")]
pub(crate) mod choice;
#[cfg(feature = "alloc")]
mod conform;
#[cfg(feature = "alloc")]
pub(crate) mod dialect;
#[cfg(feature = "alloc")]
pub(crate) mod encoding;
#[cfg(feature = "alloc")]
pub(crate) mod field;
#[cfg(feature = "alloc")]
pub(crate) mod frame;
#[cfg(feature = "alloc")]
mod groups;
#[cfg(feature = "alloc")]
mod intake;
#[cfg(feature = "alloc")]
mod labels;
#[cfg(feature = "alloc")]
pub(crate) mod lattice;
#[cfg(feature = "alloc")]
mod matching;
#[cfg(feature = "alloc")]
pub(crate) mod names;
#[cfg(feature = "alloc")]
pub(crate) mod precision;
#[cfg(feature = "alloc")]
pub(crate) mod ranks;
#[cfg(feature = "alloc")]
pub(crate) mod refusal;
#[cfg(feature = "alloc")]
pub(crate) mod roles;
#[cfg(feature = "alloc")]
mod spelling;
#[cfg(feature = "alloc")]
mod support;
#[cfg(feature = "alloc")]
pub(crate) mod survey;
#[cfg(feature = "alloc")]
pub mod times;
#[cfg(feature = "alloc")]
mod typing;

#[cfg(feature = "alloc")]
pub use {
    cells::{Source, Table, word_cell, word_index},
    choice::{Choice, LetterCase},
    conform::Codebook,
    dialect::{Dialect, Typed},
    field::{Field, Kind},
    frame::Frame,
    matching::LeftOut,
    names::Names,
    refusal::Refusal,
    spelling::name_key,
};
