//! Samples that do not fit their model, with the model's score at each row.

mod held_out;
mod models;
mod nulls;
mod suite;
mod tuning;

use crate::problem::{Grid, Misfit, Problem, Set};
use crate::tables::Draws;

pub fn sets(grid: &Grid) -> Vec<Set<'static>> {
    vec![
        set("suite", suite::PROBLEMS),
        set("tuning", tuning::PROBLEMS),
        set("held-out", held_out::PROBLEMS),
        Set { name: "nulls", problems: nulls::problems(grid) },
    ]
}

pub fn set(name: &'static str, problems: &[(&str, Misfit)]) -> Set<'static> {
    let problems = problems.iter().map(|&(name, misfit)| {
        Problem::new(name, move |seed, null| misfit(&mut Draws::new(seed), f64::from(!null)))
    });
    Set { name, problems: problems.collect() }
}
