//! A problem, and one draw of it.

use crate::tables::{Draws, Table};
use samedist::{Bounds, Column};
use std::num::NonZeroUsize;

pub struct Set<'a> {
    pub name: &'static str,
    pub problems: Vec<Problem<'a>>,
}

pub struct Problem<'a> {
    pub name: String,
    /// The rows and columns of a problem of the set `nulls`, whose null hypothesis is always true.
    pub null_shape: Option<[usize; 2]>,
    /// Takes a seed, and whether to make the null hypothesis true.
    pub draw: Box<dyn Fn(u64, bool) -> Case + 'a>,
}

impl<'a> Problem<'a> {
    pub fn new(name: impl Into<String>, draw: impl Fn(u64, bool) -> Case + 'a) -> Self {
        Self { name: name.into(), null_shape: None, draw: Box::new(draw) }
    }

    /// A problem for each shape.
    pub fn nulls(
        name: &str,
        shapes: &[[usize; 2]],
        draw: impl Fn(&mut Draws, [usize; 2]) -> Case + Copy + 'a,
    ) -> Vec<Self> {
        let at = |&shape| Self {
            null_shape: Some(shape),
            ..Self::new(name, move |seed, _| draw(&mut Draws::new(seed), shape))
        };
        shapes.iter().map(at).collect()
    }

    pub fn label(&self) -> String {
        match self.null_shape {
            Some([rows, columns]) => format!("`{}`, {rows} × {columns}", self.name),
            None => format!("`{}`", self.name),
        }
    }
}

/// The shapes of the set `nulls`.
#[derive(clap::Args)]
pub struct Grid {
    /// Rows of the `nulls`, in place of their own
    #[arg(long, value_delimiter = ',')]
    rows: Option<Vec<NonZeroUsize>>,
    /// Columns of the `nulls`, in place of their own
    #[arg(long, value_delimiter = ',')]
    columns: Option<Vec<NonZeroUsize>>,
}

impl Grid {
    pub fn shapes(&self, own_rows: &[usize], own_columns: &[usize]) -> Vec<[usize; 2]> {
        let counts = |given: &Option<Vec<NonZeroUsize>>, own: &[usize]| match given {
            Some(given) => given.iter().map(|count| count.get()).collect(),
            None => own.to_vec(),
        };
        let (rows, columns) = (counts(&self.rows, own_rows), counts(&self.columns, own_columns));
        rows.iter().flat_map(|&rows| columns.iter().map(move |&columns| [rows, columns])).collect()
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
    /// With this, `y` is the model's distribution function at each cell, and this the same just below.
    pub below: Option<Table>,
    pub bounds: Vec<Bounds>,
    /// The columns of X and then of Y, if any has labels.
    pub columns: Vec<Column<'static>>,
}

impl Case {
    pub fn new(x: Table, y: Table) -> Self {
        Self { x, y, below: None, bounds: Vec::new(), columns: Vec::new() }
    }

    /// Tells the test that the model has these bounds in every column.
    pub fn within(self, low: f64, high: f64) -> Self {
        let bounds = (0..self.x.columns).map(|column| Bounds { column, low, high });
        Self { bounds: bounds.collect(), ..self }
    }

    /// Takes each column of labels, counted through X and then Y, with its number of labels.
    pub fn with_labels(self, labelled: &[(usize, usize)]) -> Self {
        const LETTERS: [&str; 26] = [
            "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q",
            "r", "s", "t", "u", "v", "w", "x", "y", "z",
        ];
        let mut columns = vec![Column::numeric(""); self.x.columns + self.y.columns];
        for &(column, levels) in labelled {
            columns[column] = Column::categorical("", &LETTERS[..levels]);
        }
        Self { columns, ..self }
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
