//! The sizes past which a call is refused at once.

/// Rows in one call, over both samples.
pub const ROWS: usize = 1_000_000_000;
/// Rows in one call of a method whose time grows with their square: `mmd`, `energy` and `ksd`.
pub const QUADRATIC_ROWS: usize = 200_000;
/// Rows in one call of `hsic`, which visits every pair of rows for every permutation.
pub const HSIC_ROWS: usize = 50_000;
/// Groups in one comparison.
pub const GROUPS: usize = 1000;
/// Columns in a sample.
pub const COLUMNS: usize = 1_000_000;
/// Levels that a categorical column may declare.
pub const CATEGORIES: usize = 10_000_000;
/// Resamples behind one p-value.
pub const RESAMPLES: usize = 10_000_000;
/// Test locations.
pub const LOCATIONS: usize = 256;
/// Threads.
pub const THREADS: usize = 1024;
/// Hidden layers of the network.
pub const HIDDEN_LAYERS: usize = 16;
/// Units in one hidden layer.
pub const LAYER_WIDTH: usize = 8192;
/// Passes over the training rows.
pub const EPOCHS: usize = 1_000_000;
/// Components of a fitted mixture.
pub const MIXTURE_COMPONENTS: usize = 100;
/// Columns of a fitted mixture, whose components have full covariances.
pub const MIXTURE_COLUMNS: usize = 200;
/// The default memory limit in bytes: 8 GiB, or 1 GiB where addresses have 32 bits.
pub const DEFAULT_MEMORY: u64 = if usize::BITS > 32 { 8 << 30 } else { 1 << 30 };
