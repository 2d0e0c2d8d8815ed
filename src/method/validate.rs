//! The checks that come before any work.

use super::definition::Definition;
use super::description::{Method, Question};
use super::options::{Null, Options};
use crate::design::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::bandwidth::Bandwidth;
use crate::limits;
use crate::net::train::Network;
use crate::runtime::{isa::Isa, workers::Run};
use crate::setting::description::Configurable;
use crate::setting::value::refusal;
use crate::table::sample::Sample;

/// Only a list of methods knows which do take the option, and says so instead.
pub(super) const NOT_TAKEN: Error = refusal("this method does not take it");

impl<'a> Options<'a> {
    /// Checks the options and the samples' shapes, and starts a run.
    pub(crate) fn start(
        &self,
        definition: &Definition,
        samples: &[(&'static str, Sample)],
    ) -> Result<Run<'a>> {
        let method = definition.method();
        self.check_ranges()?;
        self.check_taken(method)?;
        self.check_combinations(method)?;
        self.check_design(method, samples.len())?;
        let (rows, columns) = check_shapes(method, samples)?;
        self.check_interleaving(samples)?;
        self.network.image.map_or(Ok(()), |image| image.check(columns))?;
        self.check_memory(definition, [rows, columns], samples.len())?;
        Ok(self.run())
    }

    pub(crate) fn run(&self) -> Run<'a> {
        let isa = Isa::up_to(self.instruction_set);
        Run { isa, threads: self.threads, seed: self.seed, progress: self.progress }
    }

    /// Whether the null is a limiting law, which holds only for plain rows.
    pub(crate) fn is_asymptotic(&self, units: &Units) -> bool {
        self.null == Null::Asymptotic && units.are_plain()
    }

    /// The resamples that the engine draws.
    pub(crate) fn drawn(&self, units: &Units) -> usize {
        if self.is_asymptotic(units) { 0 } else { self.resamples }
    }

    fn check_interleaving(&self, samples: &[(&'static str, Sample)]) -> Result<()> {
        let in_y = self.interleaving.iter().filter(|&&in_y| in_y).count();
        let marked = [self.interleaving.len() - in_y, in_y];
        let rows = [0, 1].map(|side| samples.get(side).map_or(0, |sample| sample.1.rows()));
        if self.interleaving.is_empty() || (marked == rows && samples.len() == 2) {
            return Ok(());
        }
        let template = "it puts {} rows in x and {} in y, but they have {} and {}";
        Err(Error::new(ErrorKind::Shape, template)
            .with([marked[0], marked[1], rows[0], rows[1]])
            .about("interleaving"))
    }

    /// Called again once categories and missing cells have been counted as columns.
    pub(crate) fn check_memory(
        &self,
        definition: &Definition,
        [rows, columns]: [usize; 2],
        samples: usize,
    ) -> Result<()> {
        let needed = definition.memory_bound([rows, columns], samples, self);
        if needed > self.memory_limit {
            let template = "the test may need {} bytes, and the limit is {}; raise it, or use fewer rows, columns, resamples or threads";
            return Err(Error::new(ErrorKind::Limit, template)
                .with_wide([needed, self.memory_limit])
                .about("memory_limit"));
        }
        Ok(())
    }

    /// The options that are set, and that the method would ignore.
    pub(crate) fn ignored_by(&self, method: Method) -> impl Iterator<Item = &'static str> {
        let defaults = Self::default();
        let untaken = Self::SETTINGS.iter().filter(move |setting| !method.takes(setting));
        let given = untaken.filter(move |setting| setting.get(self) != setting.get(&defaults));
        given.filter_map(|setting| setting.listed_as)
    }

    fn check_taken(&self, method: Method) -> Result<()> {
        self.ignored_by(method).next().map_or(Ok(()), |name| Err(NOT_TAKEN.about(name)))
    }

    /// Refuses values that do not go with the method, or with each other.
    fn check_combinations(&self, method: Method) -> Result<()> {
        let trained = [self.bandwidth, self.y_bandwidth].contains(&Bandwidth::Trained);
        let asymptotic = self.null == Null::Asymptotic;
        let own_layers = self.network.hidden != Network::default().hidden;
        let (name, cause) = if trained && !method.0.trains_bandwidth {
            ("bandwidth", "this method cannot train a bandwidth")
        } else if self.network.image.is_some() && own_layers {
            ("hidden", "the convolutional classifier's layers are fixed")
        } else if !self.interleaving.is_empty() && method.question() != Question::TwoSample {
            ("interleaving", "only two samples can be interleaved")
        } else if !self.bounds.is_empty() && !method.0.takes_bounds {
            ("bounds", "only the fit test auto takes it")
        } else if self.refit && self.training_share.is_some() {
            ("training_share", "refit trains on all rows")
        } else if self.refit && asymptotic {
            ("null", "refit has no asymptotic null")
        } else if asymptotic && self.dependence.groups_rows() {
            ("null", "an asymptotic null needs independent rows")
        } else {
            return Ok(());
        };
        Err(refusal(cause).about(name))
    }
}

/// Returns the rows and columns of the whole problem.
#[inline(always)] // So that firmware with one method holds nothing of the other questions.
pub(crate) fn check_shapes(
    method: Method,
    samples: &[(&'static str, Sample)],
) -> Result<(usize, usize)> {
    for &(name, sample) in samples {
        let error = if sample.columns() == 0 {
            Error::new(ErrorKind::Shape, "there are {} rows and 0 columns").with([sample.rows()])
        } else if sample.columns() > limits::COLUMNS {
            Error::new(ErrorKind::Limit, "there are {} columns, and the limit is {}")
                .with([sample.columns(), limits::COLUMNS])
        } else if sample.rows() < method.fewest_rows() {
            Error::new(
                ErrorKind::TooFewRows,
                "this method needs at least {} rows, and there are {}",
            )
            .with([method.fewest_rows(), sample.rows()])
        } else {
            continue;
        };
        return Err(error.about(name));
    }
    let (x, y) = (samples[0].1, samples[samples.len() - 1].1);
    let mismatch =
        |template, numbers| Err(Error::new(ErrorKind::Shape, template).with::<2>(numbers));
    let (rows, columns, instead) = match method.question() {
        Question::TwoSample if x.columns() != y.columns() => {
            return mismatch("x has {} columns and y has {}", [x.columns(), y.columns()]);
        }
        Question::Independence if x.rows() != y.rows() => {
            return mismatch(
                "x has {} rows and y has {}, but their rows must pair up",
                [x.rows(), y.rows()],
            );
        }
        Question::TwoSample => (
            samples.iter().fold(0, |rows, sample| sample.1.rows().saturating_add(rows)),
            x.columns(),
            "{} rows are past the limit of {} for a quadratic-time method; use auto, me or ume",
        ),
        Question::GoodnessOfFit => (
            x.rows(),
            x.columns(),
            "{} rows are past the limit of {} for a quadratic-time method; use auto, fssd or lks",
        ),
        Question::Independence => (
            x.rows(),
            x.columns() + y.columns(),
            "{} rows are past the limit of {} for a quadratic-time method; use auto, nfsic or fsic",
        ),
    };
    if rows > method.most_rows() {
        let quadratic = method.most_rows() < limits::ROWS;
        let template =
            if quadratic { instead } else { "{} rows are past the limit of {} in one call" };
        return Err(Error::new(ErrorKind::Limit, template).with([rows, method.most_rows()]));
    }
    Ok((rows, columns))
}
