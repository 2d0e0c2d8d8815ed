//! One row of a stream, whatever the type of its cells.

use crate::error::{Error, ErrorKind, Result};
use crate::table::sample::{INFINITE, Number};

pub(crate) trait Cells {
    fn cell(&self, column: usize) -> f64;

    fn is_infinite(&self, column: usize) -> bool;

    /// As [`Number::scaled`].
    fn scaled(&self, column: usize, origin: f64, factor: f64) -> f32;
}

impl<T: Number, F: Fn(usize) -> T> Cells for F {
    fn cell(&self, column: usize) -> f64 {
        self(column).widened()
    }

    fn is_infinite(&self, column: usize) -> bool {
        self(column).is_infinity()
    }

    fn scaled(&self, column: usize, origin: f64, factor: f64) -> f32 {
        self(column).scaled(origin, factor)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub columns: usize,
    pub cells: &'a dyn Cells,
    /// Whether the cells came as f32, which cannot hold every column.
    pub single: bool,
}

impl Row<'_> {
    pub(super) fn of<T: Number, R>(cells: &[T], body: impl FnOnce(Row) -> Result<R>) -> Result<R> {
        let row = Row {
            columns: cells.len(),
            cells: &|column: usize| cells[column],
            single: T::IS_SINGLE,
        };
        body(row).map_err(|error| error.about("row"))
    }

    /// Refuses a row of another width, and an infinity in a column that is used.
    pub(super) fn check(&self, columns: usize, used: &dyn Fn(usize) -> bool) -> Result<()> {
        if self.columns != columns {
            let template = "there are {} columns, but the monitor takes {}";
            return Err(Error::new(ErrorKind::Shape, template).with([self.columns, columns]));
        }
        match (0..columns).find(|&column| self.cells.is_infinite(column) && used(column)) {
            Some(column) => Err(INFINITE.in_column(column)),
            None => Ok(()),
        }
    }
}
