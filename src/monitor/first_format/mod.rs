//! Running a monitor that was saved in format 1. It holds no rows to calibrate from again, so it
//! keeps the rules that its threshold was set for.
//!
//! Each row becomes bounded signals: every column's level and spread, or its categories, and
//! whitened kernel features. Each signal has a moving average e, in units of its own standard
//! deviation on the reference. The score is Σ max(e² − 3, 0).

pub(super) mod model;
mod signals;
pub(super) mod watch;
