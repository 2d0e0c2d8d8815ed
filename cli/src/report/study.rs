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
    pub seconds: f64,
}

impl Study<'_> {
    pub fn question(&self) -> Question {
        self.data.question()
    }
}
