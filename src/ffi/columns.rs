//! The names and levels of the caller's columns.

use super::pointer::{slice, text};
use crate::runtime::buffer::reserved;
use crate::{Column, Error, ErrorKind, Result, limits};
use alloc::vec::Vec;
use core::ffi::c_char;

/// What a column is called and what its numbers mean.
#[repr(C)]
pub struct samedist_column {
    /// The name, which saved witnesses and monitors keep, or NULL.
    pub name: *const c_char,
    /// NULL for measurements. For categories, their labels; a cell holds a label's index, from 0.
    pub levels: *const *const c_char,
    /// The number of labels.
    pub level_count: usize,
}

/// The caller's columns with their labels checked, for [`Column`]s to borrow.
pub(super) struct Labels<'a>(Vec<(&'a str, Option<Vec<&'a str>>)>);

fn within(count: usize, most: usize, template: &'static str) -> Result<usize> {
    let error = Error::new(ErrorKind::Limit, template).with([count, most]).about("columns");
    if count > most { Err(error) } else { Ok(count) }
}

impl Labels<'_> {
    /// # Safety
    /// The array and every text that it points to stay valid while the labels are used.
    pub(super) unsafe fn read(columns: *const samedist_column, count: usize) -> Result<Self> {
        // An independence test describes two tables.
        within(count, 2 * limits::COLUMNS, "{} are described, and the limit is {}")?;
        let mut labels = reserved(count)?;
        // SAFETY: the caller's promise.
        unsafe {
            for column in slice("columns", columns, count)? {
                let name = if column.name.is_null() { "" } else { text("columns", column.name)? };
                let template = "a column has {} levels, and the limit is {}";
                let count = within(column.level_count, limits::CATEGORIES, template)?;
                let mut levels = reserved(count)?;
                for &level in slice("levels", column.levels, count)? {
                    levels.push(text("levels", level)?);
                }
                labels.push((name, (!column.levels.is_null()).then_some(levels)));
            }
        }
        Ok(Self(labels))
    }

    pub(super) fn columns(&self) -> Result<Vec<Column<'_>>> {
        let mut columns = reserved(self.0.len())?;
        for (name, levels) in &self.0 {
            columns.push(Column { name, levels: levels.as_deref() });
        }
        Ok(columns)
    }
}
