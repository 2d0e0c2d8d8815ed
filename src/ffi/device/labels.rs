//! The names and levels that a saved witness or monitor keeps.

use crate::ffi::SAMEDIST_NONE;
use crate::ffi::pointer::{reference_mut, room, slice};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::ModelView;
use crate::{ErrorKind, WitnessView};
use core::ffi::{c_char, c_void};

/// A column's name, or the label of one of its categories.
#[repr(C)]
pub struct samedist_label {
    /// Points into the saved bytes, and does not end in NUL.
    pub text: *const c_char,
    /// The bytes in `text`.
    pub length: usize,
    /// The column.
    pub column: usize,
    /// The number that stands for this category in a cell, or `SAMEDIST_NONE` for the column's name.
    pub level: usize,
    /// Whether the column holds categories.
    pub categorical: bool,
    /// Whether a monitor leaves the column out, as an identifier. False for a witness.
    pub unwatched: bool,
}

/// Lists each column of a saved witness or monitor, followed by its categories, and writes the
/// list's length to `count`. With NULL `labels` and a `capacity` of 0, writes only the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_saved_labels(
    bytes: *const c_void,
    length: usize,
    labels: *mut samedist_label,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let bytes = slice("bytes", bytes.cast(), length)?;
            let (columns, model) = match ModelView::open(bytes) {
                Err(error) if error.kind() == ErrorKind::Mismatch => {
                    (WitnessView::open(bytes)?.columns(), None)
                }
                opened => opened.map(|model| (model.columns(), Some(model)))?,
            };
            let all = columns.enumerate().flat_map(|(column, saved)| {
                let levels = saved.levels.into_iter().flatten().enumerate();
                [(SAMEDIST_NONE, saved.name)].into_iter().chain(levels).map(move |(level, text)| {
                    samedist_label {
                        text: text.as_ptr().cast(),
                        length: text.len(),
                        column,
                        level,
                        categorical: saved.levels.is_some(),
                        unwatched: model.is_some_and(|model| !model.watches(column)),
                    }
                })
            });
            let count = reference_mut("count", count)?;
            *count = all.clone().count();
            if !labels.is_null() || capacity > 0 {
                let labels = room("labels", labels, capacity, *count)?;
                labels.iter_mut().zip(all).for_each(|(to, label)| *to = label);
            }
            Ok(())
        })
    }
}
