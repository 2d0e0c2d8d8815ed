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
        match (0..columns).find(|&column| is_infinite((self.cell)(column)) && used(column)) {
            Some(column) => Err(INFINITE.in_column(column)),
            None => Ok(()),
        }
    }
}

/// By its bits, since a device compares doubles in software.
fn is_infinite(cell: f64) -> bool {
    cell.to_bits() << 1 == f64::INFINITY.to_bits() << 1
}
