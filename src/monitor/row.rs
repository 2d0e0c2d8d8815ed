//! One row of a stream, whatever the type of its cells.

use crate::error::{Error, ErrorKind, Result};
use crate::table::sample::{INFINITE, Number};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub columns: usize,
    pub cell: &'a dyn Fn(usize) -> f64,
    /// Whether the cells came as f32, which cannot hold every column.
    pub single: bool,
}

impl Row<'_> {
    pub(super) fn of<T: Number, R>(cells: &[T], body: impl FnOnce(Row) -> Result<R>) -> Result<R> {
        let cell = &|column: usize| cells[column].widened();
        let row = Row { columns: cells.len(), cell, single: T::IS_SINGLE };
        body(row).map_err(|error| error.about("row"))
    }

    /// Refuses a row of another width, and an infinity in a column that is used.
    pub(super) fn check(&self, columns: usize, used: &dyn Fn(usize) -> bool) -> Result<()> {
        if self.columns != columns {
            let template = "there are {} columns, but the monitor takes {}";
            return Err(Error::new(ErrorKind::Shape, template).with([self.columns, columns]));
        }
        match (0..columns).find(|&column| (self.cell)(column).is_infinite() && used(column)) {
            Some(column) => Err(INFINITE.in_column(column)),
            None => Ok(()),
        }
    }
}
