//! Samples that fit their model, in any number of rows and columns.

use super::models::{beta_score, funnel_row, mixture_score};
use crate::problem::{Case, Grid, Problem};
use crate::random::add;
use crate::tables::{Draws, Table};

const ROWS: &[usize] = &[20, 50, 200, 1000];
const COLUMNS: &[usize] = &[1, 10, 100];

/// A distribution, from which each cell is drawn alone.
#[derive(Clone, Copy)]
struct Family {
    name: &'static str,
    draw: fn(&mut Draws) -> f64,
    score: fn(f64) -> f64,
    support: Option<[f64; 2]>,
}

const POSITIVE: Option<[f64; 2]> = Some([0.0, f64::INFINITY]);
const UNIT: Option<[f64; 2]> = Some([0.0, 1.0]);

const FAMILIES: [Family; 9] = [
    Family { name: "normal", draw: Draws::normal, score: |x| -x, support: None },
    Family {
        name: "student_3",
        draw: |draws| draws.student(3.0),
        score: |x| -4.0 * x / (3.0 + x * x),
        support: None,
    },
    Family {
        name: "cauchy",
        draw: Draws::cauchy,
        score: |x| -2.0 * x / (1.0 + x * x),
        support: None,
    },
    Family {
        name: "lognormal",
        draw: |draws| draws.normal().exp(),
        score: |x| -(1.0 + x.ln()) / x,
        support: POSITIVE,
    },
    Family {
        name: "gamma_half",
        draw: |draws| draws.gamma(0.5),
        score: |x| -0.5 / x - 1.0,
        support: POSITIVE,
    },
    Family {
        name: "exponential",
        draw: |draws| draws.gamma(1.0),
        score: |_| -1.0,
        support: POSITIVE,
    },
    Family { name: "uniform", draw: Draws::uniform, score: |_| 0.0, support: UNIT },
    Family {
        name: "beta_2_5",
        draw: |draws| draws.beta([2.0, 5.0]),
        score: |x| beta_score([2.0, 5.0], x),
        support: UNIT,
    },
    Family {
        name: "beta_half_half",
        draw: |draws| draws.beta([0.5; 2]),
        score: |x| beta_score([0.5; 2], x),
        support: UNIT,
    },
];

impl Family {
    fn case(self, draws: &mut Draws, [rows, columns]: [usize; 2]) -> Case {
        let x = draws.table(rows, columns, |draws, _| (self.draw)(draws));
        let scores = x.map(|cell, _| (self.score)(cell));
        Case::new(x, scores)
    }
}

/// A family with an edge comes twice: as it is, and with its bounds given.
pub fn problems(grid: &Grid) -> Vec<Problem<'static>> {
    let shapes = grid.shapes(ROWS, COLUMNS);
    let mut problems = Vec::new();
    for family in FAMILIES {
        problems.extend(Problem::nulls(family.name, &shapes, move |draws, shape| {
            family.case(draws, shape)
        }));
        if let Some([low, high]) = family.support {
            let bounded =
                move |draws: &mut Draws, shape| family.case(draws, shape).within(low, high);
            problems.extend(Problem::nulls(&format!("{}_bounded", family.name), &shapes, bounded));
        }
    }
    // A funnel needs a column for its scale, and another.
    let wide = Vec::from_iter(shapes.iter().map(|&[rows, columns]| [rows, columns.max(2)]));
    problems.extend(Problem::nulls("funnel", &wide, funnel));
    problems.extend(Problem::nulls("two_modes", &shapes, two_modes));
    problems
}

fn funnel(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Case {
    Case::from_rows(draws, rows, |draws| funnel_row(draws, columns))
}

/// The modes are at −2 and at 2 in every column.
fn two_modes(draws: &mut Draws, [rows, columns]: [usize; 2]) -> Case {
    let corner = vec![2.0; columns];
    let centres = Table { cells: [vec![-2.0; columns], corner.clone()].concat(), columns };
    Case::from_rows(draws, rows, |draws| {
        let mut x = draws.normal_row(columns);
        add(&mut x, draws.sign(), &corner);
        let score = mixture_score(&centres, &x);
        (x, score)
    })
}
