//! Structs that start with their size, so that a program and a library of different releases agree.
//!
//! # Safety
//! `T` is `repr(C)`, starts with a `usize`, and is valid with any bits in the fields that C sets.
//! A pointer that is not NULL is valid for as many bytes as that first field says.

use super::pointer::{reference, slice};
use crate::{Error, ErrorKind, Result};

/// No struct is this large, so a size past it was never set.
const LARGEST: usize = 4096;
const WORD: usize = size_of::<usize>();

#[inline(never)]
fn check(name: &'static str, size: usize) -> Result<usize> {
    if (2 * WORD..=LARGEST).contains(&size) && size.is_multiple_of(WORD) {
        return Ok(size);
    }
    let template = "{} is not the size of this struct; pass its sizeof to its initialiser";
    Err(Error::new(ErrorKind::Option, template).with([size]).about(name))
}

/// The size that the caller's struct states.
pub(super) unsafe fn stated_size<T>(name: &'static str, pointer: *const T) -> Result<usize> {
    // SAFETY: the module's contract.
    check(name, *unsafe { reference(name, pointer.cast::<usize>()) }?)
}

/// The caller's struct, with `defaults` for the fields it lacks, or for all if it is NULL.
/// Fields that this release lacks must be zero, which is how a later one will spell their defaults.
pub(super) unsafe fn read<T>(name: &'static str, pointer: *const T, mut defaults: T) -> Result<T> {
    if pointer.is_null() {
        return Ok(defaults);
    }
    // SAFETY: the module's contract. Padding is copied, but only bytes past `T` are looked at.
    let unknown = unsafe {
        let (size, bytes) = (stated_size(name, pointer)?, pointer.cast::<u8>());
        let known = size.min(size_of::<T>());
        bytes.copy_to_nonoverlapping((&raw mut defaults).cast(), known);
        slice(name, bytes.add(known), size - known)?
    };
    if unknown.iter().any(|&byte| byte != 0) {
        let cause = "a field is set that this release of the library does not have";
        return Err(Error::new(ErrorKind::NewerVersion, cause).about(name));
    }
    Ok(defaults)
}

/// The caller's `count` items, which lie `size` bytes apart. Fields that this release lacks are not read.
#[cfg(feature = "alloc")]
pub(super) unsafe fn items<'a, T: 'a>(
    name: &'static str,
    first: *const T,
    count: usize,
    size: usize,
) -> Result<impl Iterator<Item = &'a T>> {
    if count > 0
        && !((size_of::<T>()..=LARGEST).contains(&size) && size.is_multiple_of(align_of::<T>()))
    {
        return Err(Error::new(ErrorKind::Option, "{} is not the size of one; give its sizeof")
            .with([size])
            .about(name));
    }
    // SAFETY: the caller lends that many items, so each offset is within them and aligned.
    unsafe {
        slice(name, first, count)?;
        Ok((0..count).map(move |index| &*first.byte_add(index * size)))
    }
}

/// Fills `size` bytes with as much of `value` as fits and then zeros, and records the size.
pub(super) unsafe fn initialise<T>(
    name: &'static str,
    pointer: *mut T,
    size: usize,
    value: &T,
) -> Result<()> {
    let known = check(name, size)?.min(size_of::<T>());
    // SAFETY: the caller lends `size` bytes.
    unsafe {
        let first = super::pointer::reference_mut(name, pointer.cast::<usize>())?;
        *first = size;
        let (from, to) = (core::ptr::from_ref(value).cast::<u8>(), pointer.cast::<u8>());
        from.add(WORD).copy_to_nonoverlapping(to.add(WORD), known - WORD);
        to.add(known).write_bytes(0, size - known);
    }
    Ok(())
}

/// Fills a struct that already states its size.
pub(super) unsafe fn write<T>(name: &'static str, pointer: *mut T, value: &T) -> Result<()> {
    // SAFETY: the module's contract.
    unsafe { initialise(name, pointer, stated_size(name, pointer)?, value) }
}
