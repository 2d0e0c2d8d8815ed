//! A problem, and one draw of it.

use crate::tables::{Draws, Table};
use samedist::{Bounds, Column};

pub struct Set<'a> {
    pub name: &'static str,
    pub problems: Vec<Problem<'a>>,
}

pub struct Problem<'a> {
    pub name: String,
    /// Takes a seed, and whether to make the null hypothesis true.
    pub draw: Box<dyn Fn(u64, bool) -> Case + 'a>,
}

impl<'a> Problem<'a> {
    pub fn new(name: impl Into<String>, draw: impl Fn(u64, bool) -> Case + 'a) -> Self {
        Self { name: name.into(), draw: Box::new(draw) }
    }
}

/// Draws a sample and its model's scores. It is given the size of the error: 1, or 0 for none.
pub type Misfit = fn(&mut Draws, f64) -> Case;

/// Draws two variables that depend on each other.
pub type Dependent = fn(&mut Draws) -> Case;

/// Lists functions, each with its own name.
macro_rules! named {
    ($($function:ident),+ $(,)?) => { &[$((stringify!($function), $function)),+] };
}
pub(crate) use named;

/// What a test is given.
pub struct Case {
    pub x: Table,
    /// The second sample or variable, or the model's score at each row of `x`.
    pub y: Table,
    pub bounds: Vec<Bounds>,
    /// The columns of X and then of Y, if any has labels.
    pub columns: Vec<Column<'static>>,
}

impl Case {
    pub fn new(x: Table, y: Table) -> Self {
        Self { x, y, bounds: Vec::new(), columns: Vec::new() }
    }

    /// `row` draws a row of each table.
    pub fn from_rows<X: AsRef<[f64]>, Y: AsRef<[f64]>>(
        draws: &mut Draws,
        rows: usize,
        mut row: impl FnMut(&mut Draws) -> (X, Y),
    ) -> Self {
        let mut tables = [0; 2].map(|_| Table { cells: Vec::new(), columns: 0 });
        for _ in 0..rows {
            let (x, y) = row(draws);
            for (table, cells) in tables.iter_mut().zip([x.as_ref(), y.as_ref()]) {
                table.cells.extend(cells);
                table.columns = cells.len();
            }
        }
        let [x, y] = tables;
        Self::new(x, y)
    }
}
