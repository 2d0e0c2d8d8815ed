//! A finished test with its data.

use samedist::{Outcome, Question, Report, goodness_of_fit::Model, table::Frame};

pub struct Study<'a> {
    pub data: &'a Frame<'a>,
    pub outcome: &'a Outcome,
    pub report: Report<'a>,
    /// The model in words, for a goodness-of-fit test.
    pub model: Option<String>,
    /// The model itself, if it is given by distribution functions.
    pub distribution: Option<Model<'a>>,
    /// Whether row i of each sample goes with row i of the others.
    pub paired: bool,
    pub seconds: f64,
}

impl Study<'_> {
    pub fn question(&self) -> Question {
        self.data.question()
    }

    /// A number that a row shares with its partners, if the samples are paired.
    pub fn pair_of(&self, row: usize) -> u64 {
        if self.paired { self.data.locate(row).1 as u64 } else { self.data.pair_labels()[row] }
    }
}
