//! Null distributions and p-values: the one resampling engine.
//!
//! [`labels`] draws permutations and sign flips as bits, and [`rotation`] stands in for them where
//! rows depend on each other. A statistic that is a function of feature means gets either from
//! [`means`], one that sums a kernel over pairs from [`quadratic`], and one that must be refitted
//! from [`sequential`]. [`pairing`] permutes Y against X for the independence tests. [`significance`]
//! turns the values into a p-value. The defaults take many features' [`scores`] on one set of resamples,
//! and make one statistic of them by [`fusion`].
//!
//! Many groups, pairs and strata are permuted in [`blocks`], and a kernel follows them through its sums
//! over [`cells`]. Each group's values lie on one [`sheet`], and [`standing`] names those that stand out.

pub(crate) mod blocks;
pub(crate) mod bonferroni;
mod cell_pairs;
pub(crate) mod cells;
pub(crate) mod evidence;
pub(crate) mod fusion;
pub(crate) mod labels;
pub(crate) mod linear;
pub(crate) mod max_t;
pub(crate) mod means;
pub(crate) mod pairing;
pub(crate) mod quadratic;
pub(crate) mod rotation;
pub(crate) mod scores;
pub(crate) mod sequential;
pub(crate) mod sheet;
pub(crate) mod significance;
pub(crate) mod standing;
