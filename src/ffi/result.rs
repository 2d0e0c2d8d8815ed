//! The result of a test: a caller-owned struct that points into the core's own outcome.

use super::comparison::{samedist_check, samedist_design, samedist_group};
use super::comparison::{samedist_standout, samedist_tolerance};
use super::findings::{Wording, samedist_column_report, samedist_direction, samedist_location};
use super::findings::{samedist_note, samedist_observation, samedist_pair, samedist_part, start};
use super::pointer::{free_handle, into_handle, reference_mut, slice_mut};
use super::status::{guard, samedist_error, samedist_status};
use super::witness::samedist_witness;
use super::{SAMEDIST_NONE, sized};
use crate::runtime::buffer::push;
use crate::{Error, ErrorKind, Outcome, Result};
use alloc::{string::String, vec::Vec};
use core::ffi::c_char;
use core::mem::offset_of;
use core::ptr::null_mut;

/// The memory behind a result's pointers.
pub struct samedist_storage {
    pub(super) outcome: Outcome,
    /// The model of a goodness-of-fit test, in words.
    pub(super) model: Option<String>,
    pub(super) report: String,
    witness: Option<samedist_witness>,
    pub(super) surface: Option<samedist_witness>,
    locations: Vec<samedist_location>,
    /// Packed `column_size` bytes apart.
    columns: Vec<samedist_column_report>,
    column_size: usize,
    pairs: Vec<samedist_pair>,
    directions: Vec<samedist_direction>,
    parts: Vec<samedist_part>,
    notes: Vec<samedist_note>,
    observations: Vec<samedist_observation>,
    groups: Vec<samedist_group>,
    /// What those point to.
    _standouts: Vec<Vec<samedist_standout>>,
    /// The method's name and title, the statistic's name, the verdict and the instruction set.
    headings: Vec<*const c_char>,
    _wording: [Wording; 2],
}

/// What a test found. Start it with `samedist_result_init`, or as `{.size = sizeof result}`.
///
/// It owns all that it points to, until `samedist_result_free` or the next test that is given it.
/// What a method has no use for is NaN, NULL or empty, and after a failure everything is.
/// Lists with an entry for each row go sample after sample.
#[repr(C)]
pub struct samedist_result {
    /// The struct's size in bytes.
    pub size: usize,
    /// Private.
    pub storage: *mut samedist_storage,
    /// The p-value, which is above 0 and at most 1.
    pub p_value: f64,
    /// The observed statistic.
    pub statistic: f64,
    /// The statistic rejects if it is above this. Infinite if no value could reject.
    pub threshold: f64,
    /// The smallest p-value that these rows and resamples could have given.
    pub p_floor: f64,
    /// The level.
    pub alpha: f64,
    /// The V-statistic of mmd, ume, fssd and ksd.
    pub biased_statistic: f64,
    /// The kernel's bandwidth; in an independence test, that of X.
    pub bandwidth: f64,
    /// The bandwidth of Y in an independence test.
    pub y_bandwidth: f64,
    /// The chance that the witness ranks a new row of X above one of Y.
    pub auc: f64,
    /// A confidence interval for that chance, at 1 - alpha.
    pub auc_interval: [f64; 2],
    /// A lower confidence bound on the total variation distance, at 1 - alpha.
    pub total_variation: f64,
    /// The `samedist_method` that ran.
    pub method: u32,
    /// Whether p is at most alpha.
    pub rejected: bool,
    /// Whether p is as small as it could be, so that the truth may be smaller still.
    pub at_floor: bool,
    /// The answer in words, such as "no difference found".
    pub verdict: *const c_char,
    /// The method's short name.
    pub method_name: *const c_char,
    /// The method's full name.
    pub title: *const c_char,
    /// What the statistic is.
    pub statistic_name: *const c_char,
    /// The vector instructions that were used.
    pub instruction_set: *const c_char,
    /// The rows of X and of Y. The second is 0 for one sample, and holds all the later ones of
    /// more than two.
    pub rows: [usize; 2],
    /// The block length that the caller gave, or `SAMEDIST_NONE`.
    pub block_length: usize,
    /// The statistic of each resample. Empty for a normal or chi-square null.
    pub null_distribution: *const f64,
    /// The length of `null_distribution`.
    pub null_count: usize,
    /// The witness at each row. With two samples, it is high where X is more common and low where
    /// Y is. With one, it is the row's share in the evidence. With more than two, it is NULL.
    pub row_witness: *const f64,
    /// Whether each row was tested, not trained on or left in a gap.
    pub row_tested: *const bool,
    /// The two-sample witness, to evaluate at new points or to save.
    pub witness: *const samedist_witness,
    /// For methods with locations: the witness and score that a location would have at any point.
    pub surface: *const samedist_witness,
    /// The test locations, best first.
    pub locations: *const samedist_location,
    /// The length of `locations`.
    pub location_count: usize,
    /// The network's mean training loss in each epoch.
    pub loss_by_epoch: *const f64,
    /// The length of `loss_by_epoch`.
    pub epoch_count: usize,
    /// A report on each column. An independence test lists those of X and then those of Y.
    pub columns: *const samedist_column_report,
    /// The length of `columns`.
    pub column_count: usize,
    /// For auto, each kind of statistic, strongest evidence first.
    pub parts: *const samedist_part,
    /// The length of `parts`.
    pub part_count: usize,
    /// What a reader of this result should know.
    pub notes: *const samedist_note,
    /// The length of `notes`.
    pub note_count: usize,
    /// The independent rows that X and Y are worth, for the mean of their slowest column.
    pub effective_rows: [f64; 2],
    /// What was noticed in the data, and allowed for.
    pub observations: *const samedist_observation,
    /// The length of `observations`.
    pub observation_count: usize,
    /// The bytes from one of `locations` to the next. See `SAMEDIST_ITEM`.
    pub location_size: usize,
    /// The same for `columns`.
    pub column_size: usize,
    /// The same for `parts`.
    pub part_size: usize,
    /// The same for `notes`.
    pub note_size: usize,
    /// The same for `observations`.
    pub observation_size: usize,
    /// For auto, the pairs of columns that stand out at alpha, strongest first.
    pub pairs: *const samedist_pair,
    /// The length of `pairs`.
    pub pair_count: usize,
    /// The bytes from one of `pairs` to the next.
    pub pair_size: usize,
    /// For auto with a model, the combinations of columns that stand out at alpha, strongest first.
    pub directions: *const samedist_direction,
    /// The length of `directions`.
    pub direction_count: usize,
    /// The bytes from one of `directions` to the next.
    pub direction_size: usize,
    /// The largest gap between two samples' distribution functions, or shares of a label, in any one
    /// column: from 0 to 1.
    pub distance: f64,
    /// A confidence interval at 1 - alpha, for the largest gap of all columns and groups.
    pub distance_interval: [f64; 2],
    /// The setting "tolerance", or NaN.
    pub tolerance: f64,
    /// If the tolerance is undecided: about how many rows in all would decide it. Else NaN.
    pub rows_to_decide: f64,
    /// Whether the distance was shown to be within the tolerance, or beyond it.
    pub within_tolerance: samedist_tolerance,
    /// Whether a build or a test suite should pass. With a tolerance, only if it is shown to hold.
    pub check: samedist_check,
    /// The column that has the distance, from 0, or `SAMEDIST_NONE`.
    pub distance_column: usize,
    /// The two groups that have it, from 0, or `SAMEDIST_NONE`.
    pub distance_groups: [usize; 2],
    /// Which rows were compared with which.
    pub design: samedist_design,
    /// What each row counts for in the distance, the sizes and a plot, or NULL if all count alike. It is
    /// the caller's weight times what gives all samples one mix of the given columns, and 0 for a row
    /// that was left out.
    pub row_weights: *const f64,
    /// Each sample, if samples were compared.
    pub groups: *const samedist_group,
    /// The length of `groups`.
    pub group_count: usize,
    /// The bytes from one of `groups` to the next.
    pub group_size: usize,
}

/// The size of a column's report in the header that the caller was built with. An item grows only
/// in a release whose result grows too, so the result's size tells that header.
fn column_size(result_size: usize) -> usize {
    let end = if result_size > offset_of!(samedist_result, distance) {
        size_of::<samedist_column_report>()
    } else if result_size > offset_of!(samedist_result, column_size) {
        offset_of!(samedist_column_report, distance)
    } else {
        offset_of!(samedist_column_report, name)
    };
    end.next_multiple_of(align_of::<samedist_column_report>())
}

/// Closes items up to their first `size` bytes, which is no more than they have.
fn pack<T>(items: &mut [T], size: usize) {
    let first = items.as_mut_ptr().cast::<u8>();
    for index in 0..items.len() {
        // SAFETY: both spans lie within the items, which hold plain data that only C reads afterwards.
        unsafe { first.add(index * size_of::<T>()).copy_to(first.add(index * size), size) };
    }
}

/// NaN, not 0, so that a caller who ignores a failure does not read it as a rejection.
fn empty() -> samedist_result {
    const NAN: f64 = f64::NAN;
    // SAFETY: every field is a number, a flag, a raw pointer or an enum with a 0, for which zero is valid.
    let zeros = unsafe { core::mem::zeroed() };
    samedist_result {
        p_value: NAN,
        statistic: NAN,
        threshold: NAN,
        p_floor: NAN,
        alpha: NAN,
        biased_statistic: NAN,
        bandwidth: NAN,
        y_bandwidth: NAN,
        auc: NAN,
        auc_interval: [NAN; 2],
        total_variation: NAN,
        block_length: SAMEDIST_NONE,
        effective_rows: [NAN; 2],
        distance: NAN,
        distance_interval: [NAN; 2],
        tolerance: NAN,
        rows_to_decide: NAN,
        distance_column: SAMEDIST_NONE,
        distance_groups: [SAMEDIST_NONE; 2],
        ..zeros
    }
}

impl samedist_storage {
    fn new(mut outcome: Outcome, column_size: usize) -> Result<Self> {
        let (mut wording, method) = (Wording::default(), outcome.method);
        let headings = [
            method.name(),
            method.title(),
            method.statistic_name(),
            outcome.verdict(),
            outcome.instruction_set.name(),
        ];
        let mut columns = wording.each(&outcome.columns, Wording::column)?;
        let mut names = Wording::default();
        for (column, name) in columns.iter_mut().zip(&outcome.column_names) {
            column.name = names.own(name)?;
        }
        pack(&mut columns, column_size);
        let (mut groups, mut standouts) = (Vec::new(), Vec::new());
        for group in &outcome.groups {
            let own = wording.each(&group.columns, samedist_standout::new)?;
            push(&mut groups, samedist_group::new(group, &own))?;
            push(&mut standouts, own)?;
        }
        Ok(Self {
            witness: outcome.witness.take().map(samedist_witness),
            surface: outcome.surface.take().map(samedist_witness),
            locations: wording.each(&outcome.locations, Wording::location)?,
            columns,
            column_size,
            model: None,
            report: String::new(),
            pairs: wording.each(&outcome.pairs, Wording::pair)?,
            directions: wording.each(&outcome.directions, Wording::direction)?,
            parts: wording.each(&outcome.parts, Wording::part)?,
            notes: wording.each(&outcome.notes, Wording::note)?,
            observations: wording.each(&outcome.observations, Wording::observation)?,
            groups,
            _standouts: standouts,
            headings: wording.each(&headings, |wording, text| wording.text(text))?,
            outcome,
            _wording: [wording, names],
        })
    }

    fn view(&self) -> samedist_result {
        let outcome = &self.outcome;
        let bandwidth = |at: usize| outcome.bandwidths.get(at).copied().unwrap_or(f64::NAN);
        let distance = outcome.distance.as_ref();
        samedist_result {
            size: size_of::<samedist_result>(),
            storage: null_mut(),
            p_value: outcome.p_value,
            statistic: outcome.statistic,
            threshold: outcome.threshold,
            p_floor: outcome.p_floor,
            alpha: outcome.alpha,
            biased_statistic: outcome.biased_statistic.unwrap_or(f64::NAN),
            bandwidth: bandwidth(0),
            y_bandwidth: bandwidth(1),
            auc: outcome.effect.map_or(f64::NAN, |effect| effect.auc),
            auc_interval: outcome.effect.map_or([f64::NAN; 2], |effect| effect.auc_interval),
            total_variation: outcome.effect.map_or(f64::NAN, |effect| effect.total_variation),
            method: outcome.method.number(),
            rejected: outcome.rejected(),
            at_floor: outcome.at_floor(),
            method_name: self.headings[0],
            title: self.headings[1],
            statistic_name: self.headings[2],
            verdict: self.headings[3],
            instruction_set: self.headings[4],
            rows: outcome.rows,
            block_length: outcome.block_length.unwrap_or(SAMEDIST_NONE),
            null_distribution: start(&outcome.null_distribution),
            null_count: outcome.null_distribution.len(),
            row_witness: start(&outcome.row_witness),
            row_tested: start(&outcome.row_tested),
            witness: start(self.witness.as_slice()),
            surface: start(self.surface.as_slice()),
            locations: start(&self.locations),
            location_count: self.locations.len(),
            loss_by_epoch: start(&outcome.loss_by_epoch),
            epoch_count: outcome.loss_by_epoch.len(),
            columns: start(&self.columns),
            column_count: self.columns.len(),
            parts: start(&self.parts),
            part_count: self.parts.len(),
            notes: start(&self.notes),
            note_count: self.notes.len(),
            effective_rows: outcome.effective_rows,
            observations: start(&self.observations),
            observation_count: self.observations.len(),
            location_size: size_of::<samedist_location>(),
            column_size: self.column_size,
            part_size: size_of::<samedist_part>(),
            note_size: size_of::<samedist_note>(),
            observation_size: size_of::<samedist_observation>(),
            pairs: start(&self.pairs),
            pair_count: self.pairs.len(),
            pair_size: size_of::<samedist_pair>(),
            directions: start(&self.directions),
            direction_count: self.directions.len(),
            direction_size: size_of::<samedist_direction>(),
            distance: distance.map_or(f64::NAN, |distance| distance.value),
            distance_interval: distance.map_or([f64::NAN; 2], |distance| distance.interval),
            tolerance: distance.and_then(|distance| distance.tolerance).unwrap_or(f64::NAN),
            rows_to_decide: distance
                .and_then(|distance| distance.rows_to_decide)
                .unwrap_or(f64::NAN),
            within_tolerance: distance.and_then(|distance| distance.within_tolerance).into(),
            check: outcome.check().into(),
            distance_column: distance.map_or(SAMEDIST_NONE, |distance| distance.column),
            distance_groups: distance.map_or([SAMEDIST_NONE; 2], |distance| distance.groups),
            design: outcome.design.into(),
            row_weights: start(&outcome.row_weights),
            groups: start(&self.groups),
            group_count: self.groups.len(),
            group_size: size_of::<samedist_group>(),
        }
    }
}

/// The storage of a result of any release, or NULL. Every release's struct starts with two words.
unsafe fn storage_of(result: *const samedist_result) -> Result<*mut samedist_storage> {
    // SAFETY: the struct is as large as it states, which is checked to be two words or more.
    unsafe { sized::stated_size("result", result).map(|_| (&raw const (*result).storage).read()) }
}

/// The storage of a result that is not empty.
///
/// # Safety
/// `result` follows the header's rules.
pub(super) unsafe fn storage(result: *const samedist_result) -> Result<*mut samedist_storage> {
    // SAFETY: the caller's promise.
    let storage = Some(unsafe { storage_of(result) }?).filter(|storage| !storage.is_null());
    storage.ok_or(Error::new(ErrorKind::Option, "it is empty").about("result"))
}

/// Replaces what `result` holds with what `test` finds, or empties it if that fails.
///
/// # Safety
/// `result` and `error` follow the header's rules.
pub(super) unsafe fn deliver(
    result: *mut samedist_result,
    error: *mut samedist_error,
    test: &dyn Fn() -> Result<Outcome>,
) -> samedist_status {
    let mut earlier = null_mut();
    // SAFETY: the caller's promise. The new storage is borrowed only at its final address.
    unsafe {
        let status = guard(error, || {
            earlier = storage_of(result)?;
            sized::write("result", result, &empty())?;
            let storage = into_handle(samedist_storage::new(
                test()?,
                column_size(sized::stated_size("result", result)?),
            )?)?;
            sized::write("result", result, &samedist_result { storage, ..(*storage).view() })
        });
        // Last, since the arguments may point into it: the locations of one test can feed the next.
        free_handle(earlier);
        status
    }
}

/// Makes an empty result. `size` is `sizeof *result`. This frees nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_result_init(
    result: *mut samedist_result,
    size: usize,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(null_mut(), || sized::initialise("result", result, size, &empty())) }
}

/// Frees all that a result points to, and leaves it empty and fit for reuse. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_result_free(result: *mut samedist_result) {
    // SAFETY: the header's rules.
    unsafe {
        if let Ok(storage) = storage_of(result) {
            free_handle(storage);
            _ = sized::write("result", result, &empty());
        }
    }
}

/// Writes to `rows` the numbers, from 0, of up to `capacity` rows of X (`sample` 0) or Y (1) that
/// carry the most evidence, most telling first, and to `count` how many it wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_result_telling_rows(
    result: *const samedist_result,
    sample: u32,
    rows: *mut usize,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let storage = &*storage(result)?;
            let (rows, count) =
                (slice_mut("rows", rows, capacity)?, reference_mut("count", count)?);
            let sample = super::choices::choose("sample", sample, [0, 1])?;
            *count = storage.outcome.write_telling_rows(sample, rows);
            Ok(())
        })
    }
}
