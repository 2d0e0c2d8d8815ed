//! Awkward variables that are independent, in any number of rows and of columns on each side.

use crate::problem::{Case, Grid, Problem};
use crate::tables::{Draws, Table};

const ROWS: &[usize] = &[8, 20, 50, 200, 1000];
const COLUMNS: &[usize] = &[1, 10];

/// Draws X or Y, with these rows and columns.
type Variable = fn(&mut Draws, [usize; 2]) -> Table;

const NUMBERS: [(&str, Variable); 7] = [
    ("normal", |draws, shape| cells(draws, shape, Draws::normal)),
    ("three_levels", |draws, shape| cells(draws, shape, |draws| draws.below(3) as f64)),
    ("mostly_zeros", |draws, shape| cells(draws, shape, |draws| (draws.uniform() - 0.9).max(0.0))),
    ("missing", |draws, shape| cells(draws, shape, Draws::normal).with_gaps(draws)),
    ("cauchy", |draws, shape| cells(draws, shape, Draws::cauchy)),
    ("lognormal", |draws, shape| cells(draws, shape, |draws| (2.0 * draws.normal()).exp())),
    ("common_shocks", common_shocks),
];

/// Names, and counts of labels.
const LABELS: [(&str, usize); 2] = [("labels", 4), ("many_labels", 26)];

pub fn problems(grid: &Grid) -> Vec<Problem<'static>> {
    let shapes = grid.shapes(ROWS, COLUMNS);
    let mut problems = Vec::new();
    for (name, variable) in NUMBERS {
        let both = move |draws: &mut Draws, shape| {
            Case::new(variable(draws, shape), variable(draws, shape))
        };
        problems.extend(Problem::nulls(name, &shapes, both));
    }
    for (name, levels) in LABELS {
        problems.extend(Problem::nulls(name, &shapes, move |draws, shape| {
            labels(draws, shape, levels)
        }));
    }
    problems.extend(Problem::nulls("mixed", &shapes, mixed));
    problems
}

fn cells(
    draws: &mut Draws,
    [rows, columns]: [usize; 2],
    cell: impl Fn(&mut Draws) -> f64,
) -> Table {
    draws.table(rows, columns, |draws, _| cell(draws))
}

impl Table {
    /// Loses a fifth of the cells.
    fn with_gaps(mut self, draws: &mut Draws) -> Self {
        self.cells.iter_mut().for_each(|cell| *cell = draws.or_missing(0.2, *cell));
        self
    }
}

/// The columns are correlated, and share a heavy-tailed scale.
fn common_shocks(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Table {
    let row = |_| {
        let scale = draws.cauchy();
        draws.chain(columns, 1, 0.8).map(|cell, _| scale * cell).cells
    };
    Table { cells: (0..rows).flat_map(row).collect(), columns }
}

fn labels(draws: &mut Draws, shape: [usize; 2], levels: usize) -> Case {
    let [x, y] = [0; 2].map(|_| cells(draws, shape, |draws| draws.uneven_label(levels) as f64));
    let all = Vec::from_iter((0..x.columns + y.columns).map(|column| (column, levels)));
    Case::new(x, y).with_labels(&all)
}

/// Labels against heavy-tailed counts, both with missing cells.
fn mixed(draws: &mut Draws, shape: [usize; 2]) -> Case {
    let x = cells(draws, shape, |draws| draws.uneven_label(4) as f64).with_gaps(draws);
    let y = cells(draws, shape, |draws| draws.cauchy().abs().floor()).with_gaps(draws);
    let of_x = Vec::from_iter((0..x.columns).map(|column| (column, 4)));
    Case::new(x, y).with_labels(&of_x)
}
