//! Which rows belong together: what the caller says of them, and what their order and ties show.
//!
//! Rows are resampled by exact permutations or signs wherever that is valid. Otherwise they are a
//! [`Series`](units::Series), and each sample's slow cosine coefficients give its null.

pub(crate) mod band;
mod drift;
pub(crate) mod given;
mod hazard;
pub(crate) mod key;
pub(crate) mod layout;
mod membership;
mod memory;
pub(crate) mod order;
mod pairs;
pub(crate) mod prepared;
mod probes;
mod profile;
mod reading;
mod repeats;
mod sorting;
pub(crate) mod stretches;
pub(crate) mod units;
mod walkers;
mod weights;

pub(crate) use membership::check_length;
pub use reading::Dependence;
pub(crate) use reading::{Design, Reading, RowFacts};
