//! Errors in the caller's own terms, whose text is made at run time.

use super::SAMEDIST_NONE;
use super::status::{guard, samedist_error, samedist_status};
use crate::Error;
use crate::table::Refusal;
use core::cell::Cell;
use core::ffi::c_char;

/// What an entry point that takes tables needs for its errors.
pub(super) struct Caller {
    /// The number by which the caller knows the first row and column.
    pub first: usize,
    error: *mut samedist_error,
    refusal: Cell<Option<Refusal>>,
}

impl Caller {
    /// # Safety
    /// `error` follows the header's rules for as long as the caller is used.
    pub unsafe fn new(error: *mut samedist_error) -> Self {
        // SAFETY: the caller's promise.
        let first = unsafe { error.as_ref() }.map_or(0, |error| error.first_index);
        Self { first, error, refusal: Cell::new(None) }
    }

    /// Keeps a refusal for [`Self::finish`], and gives an error of its kind to pass up.
    pub fn hold(&self, refusal: Refusal) -> Error {
        let error = refusal.error.as_deref().cloned();
        error.unwrap_or_else(|| {
            let kind = refusal.kind;
            self.refusal.set(Some(refusal));
            Error::new(kind, "")
        })
    }

    /// Describes the refusal that was held, if any.
    pub fn finish(self, status: samedist_status) -> samedist_status {
        // SAFETY: the promise made to `new`.
        if let (Some(refusal), Some(error)) = (self.refusal.take(), unsafe { self.error.as_mut() })
        {
            [error.row, error.column] =
                [refusal.row, refusal.column].map(|place| place.unwrap_or(SAMEDIST_NONE));
            write_cut(&mut error.argument, &refusal.argument);
            write_cut(&mut error.message, &refusal.message);
        }
        status
    }

    /// As [`guard`], for a body that may refuse.
    pub fn guard(self, body: impl FnOnce(&Self) -> Result<(), Refusal>) -> samedist_status {
        // SAFETY: the promise made to `new`.
        let status =
            unsafe { guard(self.error, || body(&self).map_err(|refusal| self.hold(refusal))) };
        self.finish(status)
    }
}

/// Text that does not fit is cut between two characters.
fn write_cut(to: &mut [c_char], text: &str) {
    let text = &text[..text.floor_char_boundary(to.len() - 1)];
    to.iter_mut().zip(text.bytes().chain([0])).for_each(|(to, byte)| *to = byte as c_char);
}
