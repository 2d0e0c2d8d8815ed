//! Samples that do not fit their model, with the model's score at each row.

mod models;
mod suite;

use crate::problem::{Misfit, Problem, Set};
use crate::tables::Draws;

pub fn sets() -> Vec<Set<'static>> {
    vec![set("suite", suite::PROBLEMS)]
}

fn set(name: &'static str, problems: &[(&str, Misfit)]) -> Set<'static> {
    let problems = problems.iter().map(|&(name, misfit)| {
        Problem::new(name, move |seed, null| misfit(&mut Draws::new(seed), f64::from(!null)))
    });
    Set { name, problems: problems.collect() }
}
