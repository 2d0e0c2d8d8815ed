//! Options that describe themselves.
//!
//! A [`Setting`] is the one description of an option. Its checks, the command's flag and its
//! name in C, R and Julia all follow from it.
//!
//! ```
//! use samedist::{Options, setting::Configurable};
//!
//! let (mut options, mut list) = (Options::default(), Vec::new());
//! Options::setting("hidden")?.set(&mut options, "64,8", &mut list)?;
//! assert_eq!(options.network.hidden, [64, 8]);
//! # Ok::<(), samedist::Error>(())
//! ```

pub(crate) mod description;
pub(crate) mod field;
pub(crate) mod running;
pub(crate) mod value;

pub use description::{Configurable, Setting};
pub use value::{Interval, Kind, Value};
