//! Dependent pairs of variables. Row i of X goes with row i of Y.

mod held_out;
mod hyppo;
mod nulls;
mod suite;
mod tuning;

use crate::problem::{Case, Dependent, Grid, Problem, Set};
use crate::tables::Draws;

pub fn sets(grid: &Grid) -> Vec<Set<'static>> {
    vec![
        set("suite", suite::PROBLEMS),
        set("hyppo", hyppo::PROBLEMS),
        set("tuning", tuning::PROBLEMS),
        set("held-out", held_out::PROBLEMS),
        Set { name: "nulls", problems: nulls::problems(grid) },
    ]
}

fn set(name: &'static str, problems: &[(&str, Dependent)]) -> Set<'static> {
    let problems = problems.iter().map(|&(name, dependent)| {
        Problem::new(name, move |seed, null| {
            let draws = &mut Draws::new(seed);
            let case = dependent(draws);
            if null { Case { y: dependent(draws).y, ..case } } else { case }
        })
    });
    Set { name, problems: problems.collect() }
}
