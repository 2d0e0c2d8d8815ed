//! Summaries of rows that add up across processes.

use super::slot::{Tenant, samedist_slot};
use crate::Result;
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::pointer::{reference, reference_mut, slice, slice_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::summary::{PlanView, Share};
use core::ffi::c_void;

/// What all processes agree on, used in place with no heap. It needs no freeing.
#[repr(C)]
pub struct samedist_plan {
    /// The columns that rows must have.
    pub columns: usize,
    /// The doubles in a summary. An empty one is all zeros.
    pub summary_length: usize,
    /// The bytes of scratch that adding rows needs.
    pub scratch_size: usize,
    /// Private.
    pub slot: samedist_slot,
}

/// A summary, and room to work in. The caller owns both arrays.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct samedist_summary {
    /// The summary. Those of different processes add up number by number, as with `MPI_SUM`.
    pub numbers: *mut f64,
    /// The doubles in `numbers`: the plan's `summary_length`.
    pub length: usize,
    /// Used only while rows are added.
    pub scratch: *mut f32,
    /// The bytes in `scratch`: at least the plan's `scratch_size`.
    pub scratch_size: usize,
}

impl Tenant for PlanView<'_> {
    const TAG: [u8; 8] = *b"the plan";
}

/// # Safety
/// `plan` follows the header's rules, and the bytes that it was opened on are still there.
pub(super) unsafe fn view<'a>(plan: *const samedist_plan) -> Result<&'a PlanView<'a>> {
    // SAFETY: the caller's promise.
    unsafe { reference("plan", plan)?.slot.get("plan") }
}

/// Checks a saved plan. `bytes` must start at a multiple of 8, and stay as they are while the plan
/// is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_plan_open(
    plan: *mut samedist_plan,
    bytes: *const c_void,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let plan = reference_mut("plan", plan)?;
            *plan = core::mem::zeroed();
            let view = PlanView::open(slice("bytes", bytes.cast(), length)?)?;
            plan.columns = view.columns();
            plan.summary_length = view.summary_len();
            plan.scratch_size = size_of::<f32>() * view.scratch_len();
            plan.slot.hold(view);
            Ok(())
        })
    }
}

/// # Safety
/// The arguments follow the header's rules.
unsafe fn add(
    plan: *const samedist_plan,
    summary: samedist_summary,
    share: Share,
    first_row: u64,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let numbers = slice_mut("summary", summary.numbers, summary.length)?;
        let scratch =
            slice_mut("scratch", summary.scratch, summary.scratch_size / size_of::<f32>())?;
        view(plan)?.add(numbers, share, first_row, scratch)
    }
}

/// Adds consecutive rows of X to a summary. `first_row` is the place of the first in all of X,
/// counted from 0 over all processes. A failure leaves the summary as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_summary_add_x(
    plan: *const samedist_plan,
    summary: samedist_summary,
    x: samedist_matrix,
    first_row: u64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(plan, summary, Share::X(x.sample("x")?), first_row)) }
}

/// The same, for rows of Y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_summary_add_y(
    plan: *const samedist_plan,
    summary: samedist_summary,
    y: samedist_matrix,
    first_row: u64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(plan, summary, Share::Y(y.sample("y")?), first_row)) }
}

/// The same, for rows of a sample and a model's scores at them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_summary_add_scored(
    plan: *const samedist_plan,
    summary: samedist_summary,
    sample: samedist_matrix,
    scores: samedist_matrix,
    first_row: u64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let share = Share::Scored(sample.sample("sample")?, scores.sample("scores")?);
            add(plan, summary, share, first_row)
        })
    }
}

/// Adds another summary's `length` numbers to this one. Any sum of the two arrays does the same, but
/// leaves the checks to the test.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_summary_merge(
    plan: *const samedist_plan,
    summary: samedist_summary,
    other: *const f64,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let numbers = slice_mut("summary", summary.numbers, summary.length)?;
            view(plan)?.merge(numbers, slice("other", other, length)?)
        })
    }
}
