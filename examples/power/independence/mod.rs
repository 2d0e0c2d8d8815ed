//! Dependent pairs of variables. Row i of X goes with row i of Y.

mod hyppo;
mod suite;

use crate::problem::{Case, Dependent, Problem, Set};
use crate::tables::Draws;

pub fn sets() -> Vec<Set<'static>> {
    vec![set("suite", suite::PROBLEMS), set("hyppo", hyppo::PROBLEMS)]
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
