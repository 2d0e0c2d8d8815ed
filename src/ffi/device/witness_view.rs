//! A saved witness, evaluated where it lies.

use super::slot::{Tenant, samedist_slot};
use crate::WitnessView;
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::pointer::{reference, reference_mut, slice, slice_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use core::ffi::c_void;

/// A saved witness, used in place with no heap. It needs no freeing.
#[repr(C)]
pub struct samedist_witness_view {
    /// The columns that points must have.
    pub columns: usize,
    /// The bytes of scratch that evaluation needs. Given a multiple, it takes that many rows at once.
    pub scratch_size: usize,
    /// Private.
    pub slot: samedist_slot,
}

impl Tenant for WitnessView<'_> {
    const TAG: [u8; 8] = *b"witness.";
}

/// Checks a saved witness. `bytes` must start at a multiple of 8, and stay as they are while the
/// view is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_view_open(
    view: *mut samedist_witness_view,
    bytes: *const c_void,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let view = reference_mut("view", view)?;
            *view = core::mem::zeroed();
            let opened = WitnessView::open(slice("bytes", bytes.cast(), length)?)?;
            view.columns = opened.columns().len();
            view.scratch_size = size_of::<f32>() * opened.scratch_len();
            view.slot.hold(opened);
            Ok(())
        })
    }
}

/// Writes the witness at each row of `points` to `values` and, unless `scores` is NULL, a surface's
/// score to `scores`. Each has room for `points.rows` numbers. `scratch_size` is in bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_view_evaluate(
    view: *const samedist_witness_view,
    points: samedist_matrix,
    scratch: *mut f32,
    scratch_size: usize,
    values: *mut f64,
    scores: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let view: &WitnessView = reference("view", view)?.slot.get("view")?;
            let points = points.sample("points")?;
            let scratch = slice_mut("scratch", scratch, scratch_size / size_of::<f32>())?;
            let scored = if scores.is_null() { 0 } else { points.rows() };
            let mut values = slice_mut("values", values, points.rows())?.iter_mut();
            let mut scores = slice_mut("scores", scores, scored)?.iter_mut();
            view.evaluate(points, scratch, |height| {
                values.next().into_iter().for_each(|value| *value = height.witness);
                scores.next().into_iter().for_each(|score| *score = height.score);
            })
        })
    }
}
