//! A finished test with its data.

use samedist::{Outcome, Question, Report, table::Frame};

pub struct Study<'a> {
    pub data: &'a Frame<'a>,
    pub outcome: &'a Outcome,
    pub report: Report<'a>,
    /// The model in words, for a goodness-of-fit test.
    pub model: Option<String>,
    pub seconds: f64,
}

impl Study<'_> {
    pub fn question(&self) -> Question {
        self.data.question()
    }
}
