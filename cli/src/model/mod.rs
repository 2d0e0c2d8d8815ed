//! The models that the command makes for itself.

mod call;
pub mod described;
mod families;
pub mod named;
mod special;
