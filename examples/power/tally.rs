//! Runs one test on draws of one problem, and counts what it says.

use crate::classical::{self, Classical};
use crate::problem::Case;
use crate::spearman;
use samedist::goodness_of_fit::{self, Model};
use samedist::{Method, Options, Outcome, Question, independence, two_sample};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub enum Test {
    Library(Method),
    Spearman,
    Classical(Classical),
}

impl Test {
    pub fn named(question: Question, name: &str) -> Result<Self, String> {
        match question.method(name) {
            Some(method) => Ok(Self::Library(method)),
            None if (question, name) == (Question::Independence, "spearman") => Ok(Self::Spearman),
            None => classical::named(name)
                .filter(|_| question == Question::GoodnessOfFit)
                .map(Self::Classical)
                .ok_or_else(|| format!("no method for this question is called {name}")),
        }
    }
}

#[derive(Default)]
pub struct Tally {
    draws: usize,
    rejections: usize,
    pub refusals: Vec<samedist::Error>,
    /// For each part, the rejections that are lost without it, less those that are gained.
    lost: BTreeMap<&'static str, f64>,
}

impl Tally {
    pub fn add(&mut self, test: Test, case: &Case, options: &Options) {
        self.draws += 1;
        match test {
            Test::Spearman => {
                self.rejections += usize::from(spearman::p_value(case) <= options.alpha)
            }
            Test::Classical(test) => {
                let p_value = classical::p_value(test, case, options.seed);
                self.rejections += usize::from(p_value <= options.alpha)
            }
            Test::Library(method) => match run(method, case, options) {
                Ok(outcome) => self.add_outcome(&outcome),
                Err(error) => self.refusals.push(error),
            },
        }
    }

    fn add_outcome(&mut self, outcome: &Outcome) {
        self.rejections += usize::from(outcome.rejected());
        for part in &outcome.parts {
            let rejected_without = part.p_value_without <= outcome.alpha;
            *self.lost.entry(part.name).or_default() +=
                f64::from(outcome.rejected()) - f64::from(rejected_without);
        }
    }

    /// The share of all draws that were rejected. A refusal is no rejection.
    pub fn share(&self) -> f64 {
        self.rejections as f64 / self.draws as f64
    }

    /// The power that is lost without each part.
    pub fn losses(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.lost.iter().map(|(&part, lost)| (part, lost / self.draws as f64))
    }
}

fn run(method: Method, case: &Case, options: &Options) -> samedist::Result<Outcome> {
    let (x, y) = (case.x.sample(), case.y.sample());
    // The papers' methods know nothing of bounds.
    let bounds = if method == Method::FitAuto { &case.bounds[..] } else { &[] };
    let options = &Options { bounds, columns: &case.columns, ..*options };
    let below = case.below.as_ref().map(|below| below.sample());
    let model = below.map_or(Model::Scores(y), |_| Model::Cdf { at: y, below });
    match method.question() {
        Question::TwoSample => two_sample::test(method, x, y, options),
        Question::GoodnessOfFit => goodness_of_fit::test(method, x, model, options),
        Question::Independence => independence::test(method, x, y, options),
        other => panic!("{other:?} has no case here"),
    }
}
