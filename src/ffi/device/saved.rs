//! Saved bytes that the library made and the caller frees.

use crate::Result;
use crate::ffi::pointer::{free_handle, into_handle, reference_mut};
use crate::witness::container::Owned;
use core::ffi::c_void;

/// The saved form of a monitor or of a plan for summaries. Write it out, or open it where it is.
#[repr(C)]
pub struct samedist_saved {
    /// The bytes, which start at a multiple of 8. NULL after a failure.
    pub bytes: *const c_void,
    /// How many there are.
    pub length: usize,
    /// Private.
    pub storage: *mut c_void,
}

const NOTHING: samedist_saved =
    samedist_saved { bytes: core::ptr::null(), length: 0, storage: core::ptr::null_mut() };

/// Fills the caller's struct with what `make` gives, or with nothing.
///
/// # Safety
/// `saved` follows the header's rules.
pub(super) unsafe fn deliver(
    saved: *mut samedist_saved,
    make: impl FnOnce() -> Result<Owned>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let saved = unsafe { reference_mut("saved", saved) }?;
    *saved = NOTHING;
    let owned = make()?;
    let (bytes, length) = (owned.bytes().as_ptr().cast(), owned.bytes().len());
    *saved = samedist_saved { bytes, length, storage: into_handle(owned)?.cast() };
    Ok(())
}

/// Frees the bytes and empties the struct. NULL and an empty struct are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_saved_free(saved: *mut samedist_saved) {
    // SAFETY: the header's rules; `storage` is NULL or came from `deliver`.
    unsafe {
        if let Some(saved) = saved.as_mut() {
            free_handle(core::mem::replace(saved, NOTHING).storage.cast::<Owned>());
        }
    }
}
