//! Room in a caller's struct for a Rust value, so that a handle needs no heap.

use crate::{Error, ErrorKind, Result};
use core::mem::MaybeUninit;

/// Private. Zeros mean that it holds nothing.
#[repr(C)]
pub struct samedist_slot {
    tag: u64,
    // A value's padding is not a number.
    words: [MaybeUninit<u64>; 31],
}

/// A value that may live in a slot. It is never dropped.
pub(super) trait Tenant: Sized {
    /// Tells this type from the others, and from a struct that was never set up.
    const TAG: [u8; 8];
}

impl samedist_slot {
    pub(super) fn hold<T: Tenant>(&mut self, value: T) {
        const {
            assert!(
                size_of::<T>() <= size_of::<[u64; 31]>() && align_of::<T>() <= align_of::<u64>()
            )
        };
        self.tag = u64::from_le_bytes(T::TAG);
        // SAFETY: the words are large enough and aligned, as just asserted.
        unsafe { self.words.as_mut_ptr().cast::<T>().write(value) };
    }

    fn check<T: Tenant>(&self, name: &'static str) -> Result<()> {
        let error = Error::new(ErrorKind::Option, "it was not opened or started, or that failed");
        if self.tag == u64::from_le_bytes(T::TAG) { Ok(()) } else { Err(error.about(name)) }
    }

    /// # Safety
    /// Only this library wrote to the slot, and what its value borrows is still there.
    pub(super) unsafe fn get<T: Tenant>(&self, name: &'static str) -> Result<&T> {
        // SAFETY: the tag says that `hold` put a `T` here.
        self.check::<T>(name).map(|()| unsafe { &*self.words.as_ptr().cast() })
    }

    /// # Safety
    /// As for [`Self::get`].
    pub(super) unsafe fn get_mut<T: Tenant>(&mut self, name: &'static str) -> Result<&mut T> {
        // SAFETY: the tag says that `hold` put a `T` here.
        self.check::<T>(name).map(|()| unsafe { &mut *self.words.as_mut_ptr().cast() })
    }

    /// Moves the value out, and leaves the slot empty.
    ///
    /// # Safety
    /// As for [`Self::get`].
    pub(super) unsafe fn take<T: Tenant>(&mut self, name: &'static str) -> Result<T> {
        self.check::<T>(name)?;
        self.tag = 0;
        // SAFETY: the tag said that `hold` put a `T` here, and now keeps it from being read again.
        Ok(unsafe { self.words.as_ptr().cast::<T>().read() })
    }
}
