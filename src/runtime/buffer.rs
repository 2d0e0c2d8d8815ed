//! Allocation that fails with an error instead of aborting the caller's process.

use crate::error::{Error, ErrorKind, Result};
use alloc::vec::Vec;

/// An empty vector with room for `count` items.
pub(crate) fn reserved<T>(count: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, count).map(|()| vector)
}

/// Makes room for `more` items.
pub(crate) fn reserve<T>(vector: &mut Vec<T>, more: usize) -> Result<()> {
    vector.try_reserve_exact(more).map_err(|_| out_of_memory(more.saturating_mul(size_of::<T>())))
}

pub(crate) fn out_of_memory(bytes: usize) -> Error {
    Error::new(ErrorKind::OutOfMemory, "could not allocate {} bytes").with([bytes])
}

pub(crate) fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut vector = reserved(count)?;
    vector.resize(count, value);
    Ok(vector)
}

pub(crate) fn push<T>(vector: &mut Vec<T>, item: T) -> Result<()> {
    vector.try_reserve(1).map_err(|_| out_of_memory(2 * size_of_val(vector.as_slice())))?;
    vector.push(item);
    Ok(())
}

pub(crate) fn collected<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let items = items.into_iter();
    let (least, most) = items.size_hint();
    let mut vector = reserved(most.unwrap_or(least))?;
    if most.is_some() {
        vector.extend(items);
    } else {
        for item in items {
            push(&mut vector, item)?;
        }
    }
    Ok(vector)
}

/// Collects results, stopping at the first error.
pub(crate) fn try_collected<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut vector = reserved(items.len())?;
    for item in items {
        vector.push(item?);
    }
    Ok(vector)
}
