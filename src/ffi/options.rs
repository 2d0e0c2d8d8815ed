//! The options of a test.

use super::choices::{choose, instruction_set, samedist_stage};
use super::columns::{Labels, samedist_column};
use super::matrix::{samedist_matrix, samedist_row_major};
use super::pointer::slice;
use super::settings::{Settings, samedist_setting};
use super::status::{guard, samedist_status};
use super::{SAMEDIST_NONE, sized};
use crate::method::settings::{CLUSTERS_AND_BLOCKS, GIVEN_AND_DRAWN};
use crate::{Bandwidth, Dependence, Error, ErrorKind, Image, Locations, Network, Null, Options};
use crate::{Bounds, Column, Given, Progress, ProgressCallback, Result, Scale, SteinKernel};
use core::ffi::{c_int, c_void};
use core::mem::offset_of;
use core::ops::ControlFlow;
use core::ptr::{null, null_mut};
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// Leaves a number in the options to the method. It is not NaN, so that a stray NaN is an error.
pub const SAMEDIST_UNSET: f64 = -1e308;

/// Hears that `done` of at most `total` steps of a stage are finished. A test may pass through a
/// stage more than once. Returning anything but 0 cancels the call. It runs on the calling thread
/// only, and must return: no `longjmp` and no exception.
pub type samedist_progress = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        stage: samedist_stage,
        done: usize,
        total: usize,
    ) -> c_int,
>;

/// The values that a model can give in one column, both ends included.
#[repr(C)]
pub struct samedist_bounds {
    /// The column, from 0.
    pub column: usize,
    /// Its least value, or `-INFINITY`.
    pub low: f64,
    /// Its greatest value, or `INFINITY`.
    pub high: f64,
}

// Lists of bounds pass between C and the core where they lie.
const _: () = assert!(
    size_of::<samedist_bounds>() == size_of::<Bounds>()
        && offset_of!(samedist_bounds, column) == offset_of!(Bounds, column)
        && offset_of!(samedist_bounds, low) == offset_of!(Bounds, low)
        && offset_of!(samedist_bounds, high) == offset_of!(Bounds, high)
);

/// The options of a test. Start them with `samedist_options_init`, or pass NULL for the defaults.
/// An option that the method would ignore is an error, unless it has its default value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct samedist_options {
    /// The struct's size in bytes.
    pub size: usize,
    /// Threads to use. The result does not depend on it.
    pub threads: usize,
    /// Decides every random choice.
    pub seed: u64,
    /// The level: the share of true null hypotheses that may be rejected.
    pub alpha: f64,
    /// Bytes that the call may allocate; see `samedist_memory_bound`.
    pub memory_limit: u64,
    /// Permutations or other draws from the null, or `SAMEDIST_NONE` for as many as alpha needs.
    pub resamples: usize,
    /// Each column's name and kind, or NULL for unnamed numbers. In an independence test, the
    /// columns of X and then those of Y.
    pub columns: *const samedist_column,
    /// The length of `columns`.
    pub column_count: usize,
    /// NULL, or a number for each row, sample after sample. Rows with the same number, in the same
    /// sample, are one patient, device or other unit.
    pub clusters: *const u64,
    /// The length of `clusters`.
    pub cluster_count: usize,
    /// For a time series or an MCMC chain, the rows that it remembers at least; 1 for independent
    /// rows; or `SAMEDIST_NONE`, to go by what the rows show.
    pub block_length: usize,
    /// Not 0 for a time series or chain, even if the rows do not look like one.
    pub automatic_blocks: u32,
    /// A `samedist_scale`.
    pub scale: u32,
    /// A `samedist_null`.
    pub null: u32,
    /// A `samedist_kernel`.
    pub kernel: u32,
    /// A `samedist_bandwidth`: how to choose `bandwidth` if it is unset.
    pub bandwidth_rule: u32,
    /// A `samedist_bandwidth`: how to choose `y_bandwidth` if it is unset.
    pub y_bandwidth_rule: u32,
    /// The kernel's bandwidth (that of X, in an independence test), or `SAMEDIST_UNSET`.
    pub bandwidth: f64,
    /// The bandwidth of Y in an independence test, or `SAMEDIST_UNSET`.
    pub y_bandwidth: f64,
    /// Added to the feature covariance of me and nfsic, or `SAMEDIST_UNSET`.
    pub ridge: f64,
    /// The share of rows to train on, or `SAMEDIST_UNSET`.
    pub training_share: f64,
    /// Given test locations, in the data's units. For an independence test, each row holds the
    /// columns of X and then those of Y. By default there are no rows, columns or data.
    pub locations: samedist_matrix,
    /// How many locations to learn or draw, or `SAMEDIST_NONE` for the method's own number.
    pub location_count: usize,
    /// Not 0 to draw the locations at random, instead of learning them.
    pub random_locations: u32,
    /// Not 0 for logit to train on all rows, and again for each permutation.
    pub refit: u32,
    /// The width of each of the network's hidden layers, or NULL for the default ones.
    pub hidden: *const u32,
    /// The length of `hidden`.
    pub hidden_count: usize,
    /// The network's passes over the training rows.
    pub epochs: usize,
    /// Rows in each of its steps.
    pub batch: usize,
    /// Adam's step size.
    pub learning_rate: f64,
    /// Height, width and channels, to read each row as an image (cargo feature `conv`), or zeros.
    pub image: [usize; 3],
    /// A `samedist_instruction_set`: the widest to use, if the processor has it.
    pub instruction_set: u32,
    /// Passed to `progress`.
    pub progress_context: *mut c_void,
    /// Hears of progress and can cancel, or NULL.
    pub progress: samedist_progress,
    /// NULL or, if two samples were taken from one table, whether each of their rows went to Y, in the
    /// table's order. Where those labels lie at random, permutations are exact whatever the rows are.
    pub interleaving: *const bool,
    /// The length of `interleaving`.
    pub interleaving_count: usize,
    /// Options by name, or NULL. An option that has no field here is set only in this way.
    pub settings: *const samedist_setting,
    /// The length of `settings`.
    pub setting_count: usize,
    /// For the default test of a model's scores: where the model ends, or NULL. A row outside its
    /// bounds is misfit, and its score may be NaN.
    pub bounds: *const samedist_bounds,
    /// The length of `bounds`.
    pub bounds_count: usize,
    /// NULL, or a number for each row, sample after sample. Rows with the same one are a pair, or a
    /// matched set. If row i of each sample goes with row i of the others, set "paired" by name instead.
    pub pairs: *const u64,
    /// The length of `pairs`.
    pub pair_count: usize,
    /// Each row's weight, sample after sample, or NULL for equal ones. Only their ratios within a sample
    /// count, and a row with weight 0 is left out.
    pub weights: *const f64,
    /// The length of `weights`.
    pub weight_count: usize,
    /// Columns to hold fixed, with a row for each row of the test, sample after sample. NaN is a value
    /// of its own. By default there are no rows, columns or data.
    pub given: samedist_matrix,
    /// The name and kind of each column of `given`, or NULL for unnamed numbers.
    pub given_columns: *const samedist_column,
    /// The length of `given_columns`.
    pub given_column_count: usize,
}

/// Sets every option to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_options_init(
    options: *mut samedist_options,
    size: usize,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(null_mut(), || sized::initialise("options", options, size, &defaults())) }
}

fn defaults() -> samedist_options {
    let core = Options::default();
    samedist_options {
        size: size_of::<samedist_options>(),
        threads: core.threads,
        seed: core.seed,
        alpha: core.alpha,
        memory_limit: core.memory_limit,
        resamples: core.resamples,
        columns: null(),
        column_count: 0,
        clusters: null(),
        cluster_count: 0,
        block_length: SAMEDIST_NONE,
        automatic_blocks: 0,
        scale: 0,
        null: 0,
        kernel: 0,
        bandwidth_rule: 0,
        y_bandwidth_rule: 0,
        bandwidth: SAMEDIST_UNSET,
        y_bandwidth: SAMEDIST_UNSET,
        ridge: SAMEDIST_UNSET,
        training_share: SAMEDIST_UNSET,
        locations: samedist_row_major(null(), 0, 0),
        location_count: SAMEDIST_NONE,
        random_locations: 0,
        refit: core.refit.into(),
        hidden: null(),
        hidden_count: 0,
        epochs: core.network.epochs,
        batch: core.network.batch,
        learning_rate: core.network.learning_rate,
        image: [0; 3],
        instruction_set: 0,
        progress_context: null_mut(),
        progress: None,
        interleaving: null(),
        interleaving_count: 0,
        settings: null(),
        setting_count: 0,
        bounds: null(),
        bounds_count: 0,
        pairs: null(),
        pair_count: 0,
        weights: null(),
        weight_count: 0,
        given: samedist_row_major(null(), 0, 0),
        given_columns: null(),
        given_column_count: 0,
    }
}

/// A copy of the caller's options, of this release's size, which [`with_options`] also takes.
///
/// # Safety
/// `options` is NULL, or valid for the size that it states.
pub(super) unsafe fn read_options(options: *const samedist_options) -> Result<samedist_options> {
    // SAFETY: the caller's promise.
    let given = unsafe { sized::read("options", options, defaults()) }?;
    Ok(samedist_options { size: size_of::<samedist_options>(), ..given })
}

/// Gives `body` the core's form of the caller's options.
///
/// # Safety
/// `options` is NULL, or it and all it points to are valid for the call.
pub(super) unsafe fn with_options<T>(
    options: *const samedist_options,
    body: impl FnOnce(&Options) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe {
        let raw = read_options(options)?;
        let labels = Labels::read(raw.columns, raw.column_count)?;
        let given_labels = Labels::read(raw.given_columns, raw.given_column_count)
            .map_err(|error| error.about("given_columns"))?;
        let (columns, given_columns) = (&labels.columns()?, given_labels.columns()?);
        let relay = relay(raw.progress, raw.progress_context);
        let progress = relay.as_ref().map(|relay| relay as ProgressCallback);
        let mut settings = Settings::read(raw.settings, raw.setting_count)?;
        let given = raw.given(&given_columns)?;
        let mut options = Options { columns, given, progress, ..raw.translate()? };
        settings.apply(&mut options)?;
        body(&options)
    }
}

/// The caller's callback as a closure.
///
/// # Safety
/// `callback` may be called with `context` for as long as the closure is.
pub(super) unsafe fn relay(
    callback: samedist_progress,
    context: *mut c_void,
) -> Option<impl Fn(Progress) -> ControlFlow<()> + Sync> {
    // The closure must be `Sync`, which a bare pointer is not. Only the calling thread runs it.
    let (callback, context) = (callback?, AtomicPtr::new(context));
    Some(move |at: Progress| {
        // SAFETY: the caller's promise.
        match unsafe { callback(context.load(Relaxed), at.stage.into(), at.done, at.total) } {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    })
}

fn number(value: f64) -> Option<f64> {
    (value != SAMEDIST_UNSET).then_some(value)
}

fn count(value: usize) -> Option<usize> {
    (value != SAMEDIST_NONE).then_some(value)
}

fn conflict<T>(name: &'static str, cause: &'static str) -> Result<T> {
    Err(Error::new(ErrorKind::Option, cause).about(name))
}

fn bandwidth(name: &'static str, rule: u32, value: f64) -> Result<Bandwidth> {
    let rule = choose(name, rule, [Bandwidth::Auto, Bandwidth::Median, Bandwidth::Trained])?;
    match (rule, number(value)) {
        (rule, None) => Ok(rule),
        (Bandwidth::Auto, Some(value)) => Ok(Bandwidth::Given(value)),
        _ => conflict(name, "give a value or a rule, not both"),
    }
}

/// Each method's safety contract is that of [`with_options`].
impl samedist_options {
    /// Every field but the columns, those given, the callback and the settings, which need a place to live.
    unsafe fn translate<'a>(&self) -> Result<Options<'a>> {
        let core = Options::default();
        let kernels = [None, Some(SteinKernel::Gaussian), Some(SteinKernel::Imq)];
        // SAFETY: the caller's promise.
        let (dependence, locations, network) =
            unsafe { (self.dependence()?, self.locations()?, self.network()?) };
        // SAFETY: the caller's promise.
        let interleaving =
            unsafe { slice("interleaving", self.interleaving, self.interleaving_count) }?;
        // SAFETY: the caller's promise, and the two types have one layout.
        let bounds = unsafe { slice("bounds", self.bounds.cast::<Bounds>(), self.bounds_count) }?;
        // SAFETY: the caller's promise.
        let pairs = unsafe { slice("pairs", self.pairs, self.pair_count) }?;
        // SAFETY: the caller's promise.
        let weights = unsafe { slice("weights", self.weights, self.weight_count) }?;
        Ok(Options {
            alpha: self.alpha,
            resamples: self.resamples,
            seed: self.seed,
            threads: self.threads,
            scale: choose("scale", self.scale, [Scale::Pooled, Scale::None])?,
            dependence,
            interleaving,
            pairs,
            weights,
            bounds,
            null: choose("null", self.null, [Null::Resampled, Null::Asymptotic])?,
            bandwidth: bandwidth("bandwidth", self.bandwidth_rule, self.bandwidth)?,
            y_bandwidth: bandwidth("y_bandwidth", self.y_bandwidth_rule, self.y_bandwidth)?,
            kernel: choose("kernel", self.kernel, kernels)?,
            locations,
            ridge: number(self.ridge),
            training_share: number(self.training_share),
            network,
            refit: self.refit != 0,
            memory_limit: self.memory_limit,
            instruction_set: instruction_set(self.instruction_set, core.instruction_set)?,
            ..core
        })
    }

    unsafe fn dependence<'a>(&self) -> Result<Dependence<'a>> {
        let clustered = !self.clusters.is_null() || self.cluster_count > 0;
        match (clustered, count(self.block_length), self.automatic_blocks != 0) {
            (false, None, false) => Ok(Dependence::Auto),
            (false, Some(_), true) => conflict("block_length", "give a value or a rule, not both"),
            (false, length, _) => Ok(Dependence::Blocks(length)),
            (true, None, false) => {
                // SAFETY: the caller's promise.
                unsafe { slice("clusters", self.clusters, self.cluster_count) }
                    .map(Dependence::Clusters)
            }
            (true, ..) => conflict("clusters", CLUSTERS_AND_BLOCKS),
        }
    }

    unsafe fn given<'a>(&self, columns: &'a [Column<'a>]) -> Result<Option<Given<'a>>> {
        if !self.given.is_set() && columns.is_empty() {
            return Ok(None);
        }
        // SAFETY: the caller's promise.
        Ok(Some(Given { rows: unsafe { self.given.sample("given") }?, columns }))
    }

    unsafe fn locations<'a>(&self) -> Result<Locations<'a>> {
        let points = &self.locations;
        match (points.is_set(), self.random_locations != 0, count(self.location_count)) {
            (false, false, count) => Ok(Locations::Optimised(count)),
            (false, true, count) => Ok(Locations::Random(count)),
            // SAFETY: the caller's promise.
            (true, false, None) => unsafe { points.sample("locations") }.map(Locations::Given),
            (true, ..) => conflict("locations", GIVEN_AND_DRAWN),
        }
    }

    unsafe fn network<'a>(&self) -> Result<Network<'a>> {
        let hidden = if self.hidden.is_null() && self.hidden_count == 0 {
            Network::default().hidden
        } else {
            // SAFETY: the caller's promise.
            unsafe { slice("hidden", self.hidden, self.hidden_count) }?
        };
        let [height, width, channels] = self.image;
        let image = (self.image != [0; 3]).then_some(Image { height, width, channels });
        let (epochs, batch, learning_rate) = (self.epochs, self.batch, self.learning_rate);
        #[allow(clippy::needless_update, reason = "a new option has no field in C")]
        Ok(Network { hidden, epochs, batch, learning_rate, image, ..Network::default() })
    }
}
