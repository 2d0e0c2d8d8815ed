//! Checked borrows of the caller's memory. `name` is the argument's, for the error.
//!
//! # Safety
//! Each function refuses a pointer that is NULL, misaligned or too near the end of memory. Any other
//! must be valid for `count` items for as long as the borrow is used, and a mutable one unshared.

use crate::{Error, ErrorKind, Result};
use core::ffi::{CStr, c_char};

#[inline(never)]
fn check(name: &'static str, address: usize, count: usize, item: (usize, usize)) -> Result<()> {
    let (size, alignment) = item;
    let bytes = count.checked_mul(size).filter(|&bytes| bytes <= isize::MAX as usize);
    let error = if address == 0 {
        Error::new(ErrorKind::Option, "the pointer is NULL")
    } else if !address.is_multiple_of(alignment) {
        Error::new(ErrorKind::Misaligned, "the address is not a multiple of {}").with([alignment])
    } else if bytes.and_then(|bytes| address.checked_add(bytes)).is_none() {
        Error::new(ErrorKind::Limit, "{} items cannot fit in memory").with([count])
    } else {
        return Ok(());
    };
    Err(error.about(name))
}

/// An array to read. An empty one may have any pointer.
#[inline(always)]
pub(super) unsafe fn slice<'a, T>(
    name: &'static str,
    pointer: *const T,
    count: usize,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer.addr(), count, (size_of::<T>(), align_of::<T>()))?;
    // SAFETY: the check above, and the module's contract.
    Ok(unsafe { core::slice::from_raw_parts(pointer, count) })
}

/// An array to write. An empty one may have any pointer.
#[inline(always)]
pub(super) unsafe fn slice_mut<'a, T>(
    name: &'static str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(name, pointer.addr(), count, (size_of::<T>(), align_of::<T>()))?;
    // SAFETY: the check above, and the module's contract.
    Ok(unsafe { core::slice::from_raw_parts_mut(pointer, count) })
}

#[inline(always)]
pub(super) unsafe fn reference<'a, T>(name: &'static str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: the module's contract.
    Ok(&unsafe { slice(name, pointer, 1) }?[0])
}

#[inline(always)]
pub(super) unsafe fn reference_mut<'a, T>(
    name: &'static str,
    pointer: *mut T,
) -> Result<&'a mut T> {
    // SAFETY: the module's contract.
    Ok(&mut unsafe { slice_mut(name, pointer, 1) }?[0])
}

/// The first `needed` items of a buffer that has room for `capacity`.
pub(super) unsafe fn room<'a, T>(
    name: &'static str,
    pointer: *mut T,
    capacity: usize,
    needed: usize,
) -> Result<&'a mut [T]> {
    if capacity < needed {
        let error =
            Error::new(ErrorKind::BufferTooSmall, "there is room for {}, but {} are needed");
        return Err(error.with([capacity, needed]).about(name));
    }
    // SAFETY: the module's contract.
    unsafe { slice_mut(name, pointer, needed) }
}

/// Writes the first `capacity` items of a list, or all if there are fewer, and says how many.
pub(super) unsafe fn list<T>(
    name: &'static str,
    pointer: *mut T,
    capacity: usize,
    items: impl Iterator<Item = T>,
) -> Result<usize> {
    // SAFETY: the module's contract.
    let places = unsafe { slice_mut(name, pointer, capacity) }?;
    let mut count = 0;
    for (place, item) in places.iter_mut().zip(items) {
        *place = item;
        count += 1;
    }
    Ok(count)
}

/// A string that ends in NUL.
pub(super) unsafe fn text<'a>(name: &'static str, pointer: *const c_char) -> Result<&'a str> {
    check(name, pointer.addr(), 1, (1, 1))?;
    // SAFETY: the module's contract.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Error::new(ErrorKind::Value, "the text is not UTF-8").about(name))
}

/// Moves `value` to the heap for C to hold, without aborting if there is no room.
#[cfg(feature = "alloc")]
pub(super) fn into_handle<T>(value: T) -> Result<*mut T> {
    let mut home = crate::runtime::buffer::reserved(1)?;
    home.push(value);
    Ok(alloc::boxed::Box::into_raw(home.into_boxed_slice()).cast())
}

/// Frees what [`into_handle`] made, unless `handle` is NULL.
#[cfg(feature = "alloc")]
pub(super) unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: a boxed slice of one item has the layout of a boxed item.
        drop(unsafe { alloc::boxed::Box::from_raw(handle) });
    }
}
