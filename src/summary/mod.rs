//! The `me` and `fssd` tests on rows that are spread over many processes, and stay there.
//!
//! One process makes a `Plan` and sends its bytes to the others. Each adds its own rows to a
//! summary, which is a plain array of `f64`, with no heap. Summaries add up number by number, by
//! [`PlanView::merge`] or by any library's sum reduction, and the total gives the test.
//!
//! A summary holds the sums of the rows' features in a few hundred bins. Each row's bin follows from
//! its place in the whole sample, by a seeded shuffle, so the bins are equal in size and drawn at
//! random. Permuting them is then an exact test, and its result does not depend on how the rows
//! were shared out.

mod bins;
mod view;

mod adding;

#[cfg(feature = "alloc")]
mod constants;
#[cfg(feature = "alloc")]
mod plan;
#[cfg(feature = "alloc")]
mod testing;

pub use adding::Share;
#[cfg(feature = "alloc")]
pub use plan::Plan;
pub use view::PlanView;
