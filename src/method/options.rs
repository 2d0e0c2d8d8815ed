//! The options of every test, and their defaults.

use super::bounds::Bounds;
use super::description::Method;
use super::given::Given;
use crate::design::Dependence;
use crate::kernel::{bandwidth::Bandwidth, stein::SteinKernel};
use crate::net::train::Network;
use crate::optimize::Locations;
use crate::runtime::{isa::InstructionSet, workers::ProgressCallback};
use crate::table::{encoding::Scale, sample::Column};

/// The default ridge, as a share of the mean variance: enough to cover the rounding of f32.
const RIDGE_SHARE: f64 = 1e-6;

/// Where the null distribution comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Null {
    /// Permutations, or the wild bootstrap for a model. This holds its level in small samples.
    #[default]
    Resampled,
    /// The published limit, which is right only in large samples: normal for `logit`, `accuracy`
    /// and `lks`, chi-square for `me` and `nfsic`, and spectral for `fssd`. Rows that turn out to
    /// depend on each other are resampled all the same.
    Asymptotic,
}

/// The options of a test. Write `Options { seed: 7, ..Options::default() }`.
///
/// An option that the method would ignore is an error, unless it has its default value.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The level: the share of true null hypotheses that may be rejected. 0.05.
    pub alpha: f64,
    /// Permutations or other draws from the null, or by default [`Options::FOLLOW_ALPHA`]. A number
    /// too small for any p-value to reach alpha is an error.
    pub resamples: usize,
    /// Decides every random choice, whatever the number of threads. 0.
    pub seed: u64,
    /// Threads to use, with the `std` feature. 1.
    pub threads: usize,
    /// How columns are scaled.
    pub scale: Scale,
    /// Each column's name and kind, or nothing for unnamed numbers. In an independence test, the
    /// columns of X and then those of Y.
    pub columns: &'a [Column<'a>],
    /// Which rows belong together.
    pub dependence: Dependence<'a>,
    /// If two samples were taken from one table: for each of their rows, in the table's order, whether
    /// it went to Y. Where those labels lie at random, permutations are exact whatever the rows are.
    pub interleaving: &'a [bool],
    /// Whether row i of each sample goes with row i of the others, as before and after do.
    pub paired: bool,
    /// A number for each row, sample after sample. Rows with the same one are a pair, or a matched
    /// set. Those with no partner in another sample are left out, and counted in the result.
    pub pairs: &'a [u64],
    /// Columns to hold fixed, in a comparison of samples or a test of independence.
    pub given: Option<Given<'a>>,
    /// Each row's weight, sample after sample, or nothing for equal ones. Only their ratios within a
    /// sample count, and a row with weight 0 is left out.
    pub weights: &'a [f64],
    /// Decide whether the samples' [`Distance`](crate::Distance) is below this, from 0 to 1.
    pub tolerance: Option<f64>,
    /// For `auto` with a model's scores: where the model ends. A column that is not listed is taken to
    /// end at 0 or 1 if its values run up against that, and otherwise nowhere.
    pub bounds: &'a [Bounds],
    /// Where the null distribution comes from.
    pub null: Null,
    /// The kernel's bandwidth; in an independence test, that of X.
    pub bandwidth: Bandwidth,
    /// The bandwidth of Y in an independence test. By default it is chosen as that of X is.
    pub y_bandwidth: Bandwidth,
    /// The kernel of `ksd` (by default inverse multiquadric) or `lks` (Gaussian).
    pub kernel: Option<SteinKernel>,
    /// The test locations of `ume`, `me`, `fssd`, `nfsic` and `fsic`.
    pub locations: Locations<'a>,
    /// γ, added to the feature covariance of `me` and `nfsic`. By default it is a millionth of
    /// the mean variance.
    pub ridge: Option<f64>,
    /// The share of rows to train on. By default a half, or a fifth for `fssd`.
    pub training_share: Option<f64>,
    /// The classifier of `logit` and `accuracy`.
    pub network: Network<'a>,
    /// For `logit`: train on all rows, and again for each permutation.
    pub refit: bool,
    /// Bytes that the call may allocate; see [`memory_bound`](crate::memory_bound).
    pub memory_limit: u64,
    /// The widest vector instructions to use, if the processor has them.
    pub instruction_set: InstructionSet,
    /// Hears of progress, and can cancel.
    pub progress: Option<ProgressCallback<'a>>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            alpha: 0.05,
            resamples: Self::FOLLOW_ALPHA,
            seed: 0,
            threads: 1,
            scale: Scale::default(),
            columns: &[],
            dependence: Dependence::default(),
            interleaving: &[],
            paired: false,
            pairs: &[],
            given: None,
            weights: &[],
            tolerance: None,
            bounds: &[],
            null: Null::default(),
            bandwidth: Bandwidth::default(),
            y_bandwidth: Bandwidth::default(),
            kernel: None,
            locations: Locations::default(),
            ridge: None,
            training_share: None,
            network: Network::default(),
            refit: false,
            memory_limit: crate::limits::DEFAULT_MEMORY,
            instruction_set: InstructionSet::Avx512,
            progress: None,
        }
    }
}

impl Options<'_> {
    /// As `resamples`: 999, or as many more as a small alpha needs, unless those show that there is
    /// nothing to find.
    pub const FOLLOW_ALPHA: usize = usize::MAX;

    /// The `alpha` of an assertion: a suite of a hundred then fails by chance in one run of a hundred.
    pub const ASSERTION_ALPHA: f64 = 1e-4;

    pub(crate) fn training_share(&self, method: Method) -> f64 {
        self.training_share.unwrap_or(method.0.training_share)
    }

    pub(crate) fn location_count(&self, method: Method) -> usize {
        self.locations.count().or(method.default_locations()).unwrap_or(0)
    }

    pub(crate) fn ridge(&self, mean_variance: f64) -> f64 {
        self.ridge.unwrap_or(RIDGE_SHARE * mean_variance)
    }
}

impl Locations<'_> {
    /// How many there are, unless that is left to the method.
    pub(super) fn count(&self) -> Option<usize> {
        match *self {
            Self::Given(points) => Some(points.rows()),
            Self::Optimised(count) | Self::Random(count) => count,
        }
    }
}
