//! Fitted witnesses and surfaces on the heap.

use super::matrix::samedist_matrix;
use super::pointer::{free_handle, into_handle, reference, reference_mut, room, slice, slice_mut};
use super::status::{guard, samedist_error, samedist_status};
use crate::Witness;
use core::ffi::c_void;

/// A function of a row that says where the difference lies. Any number of threads may share one.
pub struct samedist_witness(pub(super) Witness);

/// Writes the witness at each row of `points`, which are in the data's own units, to `values`.
/// If `scores` is not NULL, it gets a surface's score at each row (NaN for other witnesses).
/// Each has room for `points.rows` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_evaluate(
    witness: *const samedist_witness,
    points: samedist_matrix,
    values: *mut f64,
    scores: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let (witness, points) = (reference("witness", witness)?, points.sample("points")?);
            let values = slice_mut("values", values, points.rows())?;
            let scores =
                slice_mut("scores", scores, if scores.is_null() { 0 } else { points.rows() })?;
            let heights = witness.0.heights(points)?;
            values.iter_mut().zip(&heights).for_each(|(to, height)| *to = height.witness);
            scores.iter_mut().zip(&heights).for_each(|(to, height)| *to = height.score);
            Ok(())
        })
    }
}

/// Writes the saved form to `bytes`, and its length to `length`. With NULL `bytes` and a `capacity`
/// of 0, writes only the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_save(
    witness: *const samedist_witness,
    bytes: *mut c_void,
    capacity: usize,
    length: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let saved = reference("witness", witness)?.0.to_bytes()?;
            *reference_mut("length", length)? = saved.len();
            if !bytes.is_null() || capacity > 0 {
                room("bytes", bytes.cast(), capacity, saved.len())?.copy_from_slice(&saved);
            }
            Ok(())
        })
    }
}

/// Copies a saved witness from any address. The caller owns `*witness`, which is NULL on failure,
/// and frees it with `samedist_witness_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_load(
    bytes: *const c_void,
    length: usize,
    witness: *mut *mut samedist_witness,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let handle = reference_mut("witness", witness)?;
            *handle = core::ptr::null_mut();
            let loaded = Witness::from_bytes(slice("bytes", bytes.cast(), length)?)?;
            *handle = into_handle(samedist_witness(loaded))?;
            Ok(())
        })
    }
}

/// Frees a witness from `samedist_witness_load`, never one that a result owns. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_witness_free(witness: *mut samedist_witness) {
    // SAFETY: the header's rules.
    unsafe { free_handle(witness) }
}
