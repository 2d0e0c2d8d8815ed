//! Do two samples share a distribution? Does a sample fit a model? Are two variables independent?
//! samedist answers with a p-value that holds its level, and says where the answer comes from.
//!
//! The tests are in [`two_sample`], [`goodness_of_fit`] and [`independence`]. Each takes borrowed
//! [`Sample`]s and [`Options`], and returns an [`Outcome`] or an [`Error`]. For named, typed columns,
//! start at [`table`].
//!
//! | Features | What works |
//! | --- | --- |
//! | none | Evaluating a saved witness, the monitor and mergeable summaries, with no heap |
//! | `alloc` | Every test, and all training |
//! | `std` (default) | Adds CPU detection at run time, threads and caught panics |

#![no_std]
// The lower layers serve every tier, and the smaller tiers use only part of them.
#![cfg_attr(not(feature = "std"), allow(dead_code))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// From the lowest layer up.
mod error;

pub mod limits;
#[cfg(feature = "alloc")]
pub mod text;

mod numeric;
mod runtime;

#[cfg(feature = "alloc")]
pub mod setting;

pub mod table;

#[cfg(feature = "alloc")]
mod design;

mod kernel;
mod net;
#[cfg(feature = "alloc")]
mod optimize;

#[cfg(feature = "alloc")]
mod resample;

mod witness;

#[cfg(feature = "alloc")]
mod method;

#[cfg(feature = "alloc")]
mod report;

#[cfg(feature = "alloc")]
mod distance;

#[cfg(feature = "alloc")]
pub mod goodness_of_fit;
#[cfg(feature = "alloc")]
pub mod independence;
#[cfg(feature = "alloc")]
pub mod two_sample;

#[cfg(feature = "alloc")]
mod catalog;

pub mod monitor;
pub mod summary;

#[cfg(feature = "alloc")]
mod study;

#[cfg(feature = "alloc")]
mod assertion;

#[cfg(feature = "capi")]
#[allow(unsafe_code)]
mod ffi;

pub use error::{Error, ErrorKind, Result};
pub use runtime::isa::InstructionSet;
pub use table::sample::{Column, Number, Real, Sample};
pub use witness::height::Height;
pub use witness::schema::{SavedColumn, SavedColumns, SavedLevels};
pub use witness::view::WitnessView;

#[cfg(feature = "alloc")]
pub use {
    assertion::{AsSample, assert_same_distribution},
    catalog::memory_bound,
    design::Dependence,
    kernel::bandwidth::Bandwidth,
    kernel::stein::SteinKernel,
    method::bounds::Bounds,
    method::description::{Method, Question},
    method::given::Given,
    method::options::{Null, Options},
    net::train::{Image, Network},
    optimize::Locations,
    report::check::Check,
    report::distance::Distance,
    report::effect::Effect,
    report::findings::{Change, ColumnReport, Direction, Location, Meaning, Note, Pair, Part},
    report::groups::{Design, Group, Standout},
    report::observation::Observation,
    report::outcome::Outcome,
    report::page::Page,
    report::subject::Report,
    runtime::workers::{Progress, ProgressCallback, Stage},
    table::encoding::{Reading, Scale},
    witness::owned::Witness,
};

/// Runs the manual's Rust examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/rust.md")]
#[doc = include_str!("../docs/distributions.md")]
#[doc = include_str!("../docs/tolerance.md")]
#[doc = include_str!("../docs/monitor.md")]
#[doc = include_str!("../docs/many-machines.md")]
#[doc = include_str!("../docs/sampler.md")]
struct Manual;
