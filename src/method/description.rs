//! What is true of a method before it runs. Each method fills this in, in its own file.

use crate::limits;
use crate::setting::description::Setting;
use core::fmt;

/// What a method asks of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Do two samples share a distribution?
    TwoSample,
    /// Does a sample fit a model?
    GoodnessOfFit,
    /// Are two variables independent?
    Independence,
}

impl Question {
    /// The answer in words. A test that does not reject has found nothing, and proved nothing.
    pub fn verdict(self, rejected: bool) -> &'static str {
        match (self, rejected) {
            (Self::TwoSample, true) => "the samples differ",
            (Self::TwoSample, false) => "no difference found",
            (Self::GoodnessOfFit, true) => "the sample does not fit the model",
            (Self::GoodnessOfFit, false) => "no misfit found",
            (Self::Independence, true) => "the variables are dependent",
            (Self::Independence, false) => "no dependence found",
        }
    }
}

/// A method's description. It is plain data, so that a [`Method`] can be a pattern.
#[derive(PartialEq)]
pub(crate) struct About {
    /// Its `samedist_method` in C. A new method takes the next one, and keeps it.
    pub number: u32,
    pub name: &'static str,
    pub title: &'static str,
    pub statistic: &'static str,
    pub question: Question,
    /// In each sample.
    pub fewest_rows: usize,
    /// In one call.
    pub most_rows: usize,
    /// The options that it takes, of those that not every method does. To take "null" is to have
    /// an asymptotic one.
    pub takes: &'static [&'static str],
    /// Whether it takes [`Bandwidth::Trained`](crate::Bandwidth).
    pub trains_bandwidth: bool,
    /// Whether it takes the bounds of a model.
    pub takes_bounds: bool,
    /// Whether it takes given columns, and whether it takes weights.
    pub takes_given: bool,
    pub takes_weights: bool,
    /// Its default number of locations.
    pub locations: Option<usize>,
    /// Its default share of rows to train on.
    pub training_share: f64,
}

impl About {
    /// A method still to be named, which takes no option of its own and any number of rows.
    pub const fn new(question: Question, fewest_rows: usize) -> Self {
        Self {
            number: u32::MAX,
            name: "",
            title: "",
            statistic: "",
            question,
            fewest_rows,
            most_rows: limits::ROWS,
            takes: &[],
            trains_bandwidth: false,
            takes_bounds: false,
            takes_given: false,
            takes_weights: false,
            locations: None,
            training_share: 0.5,
        }
    }
}

/// A test. Each is a constant, such as [`Method::Mmd`], which can also be a pattern.
#[derive(Clone, Copy, PartialEq)]
pub struct Method(pub(super) &'static About);

/// No description holds NaN.
impl Eq for Method {}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Method {
    /// The short name, as the command takes it.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The number that stands for it in C, in every release.
    pub const fn number(self) -> u32 {
        self.0.number
    }

    /// The full name, for a report.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// What the statistic is.
    pub fn statistic_name(self) -> &'static str {
        self.0.statistic
    }

    /// The question that the method answers.
    pub fn question(self) -> Question {
        self.0.question
    }

    /// The fewest rows that each sample must have.
    pub fn fewest_rows(self) -> usize {
        self.0.fewest_rows
    }

    /// The most rows in one call.
    pub fn most_rows(self) -> usize {
        self.0.most_rows
    }

    /// How many test locations the method takes by default, if it takes any.
    pub fn default_locations(self) -> Option<usize> {
        self.0.locations
    }

    /// Whether the method takes this one of the options of a test. If not, only its default may
    /// be given.
    pub fn takes<T>(self, option: &Setting<T>) -> bool {
        let needs_samples = matches!(option.name, "paired" | "tolerance");
        (self.question() == Question::TwoSample || !needs_samples)
            && option.listed_as.is_none_or(|name| self.0.takes.contains(&name))
    }
}
