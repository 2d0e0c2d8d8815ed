//! The checks that come before any work.

use super::description::{Method, Question};
use super::memory::memory_bound;
use super::options::{Null, Options};
use crate::design::prepared::{Prepared, Table};
use crate::design::{Design, RowFacts, units::Units};
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::bandwidth::Bandwidth;
use crate::limits;
use crate::net::train::Network;
use crate::optimize::Locations;
use crate::runtime::{isa::Isa, workers::Run};
use crate::setting::description::Configurable;
use crate::table::sample::Sample;

impl<'a> Options<'a> {
    /// Checks the options and the samples' shapes, and starts a run.
    pub(crate) fn start(
        &self,
        method: Method,
        samples: &[(&'static str, Sample)],
    ) -> Result<Run<'a>> {
        self.check_ranges()?;
        self.check_relevance(method)?;
        let (rows, columns) = check_shapes(method, samples)?;
        self.check_interleaving(samples)?;
        self.network.image.map_or(Ok(()), |image| image.check(columns))?;
        self.check_memory(method, rows, columns)?;
        Ok(self.run())
    }

    pub(crate) fn run(&self) -> Run<'a> {
        let isa = Isa::up_to(self.instruction_set);
        Run { isa, threads: self.threads, seed: self.seed, progress: self.progress }
    }

    /// The units of some prepared variables, the `first` of whose rows are the first sample.
    pub(crate) fn units(
        &self,
        run: &Run,
        variables: &[Prepared],
        first: usize,
    ) -> Result<(Units, RowFacts)> {
        let (dependence, interleaving) = (self.dependence, self.interleaving);
        Design { table: Table(variables), first, dependence, interleaving }.read(run)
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
        if self.interleaving.is_empty() || marked == rows {
            return Ok(());
        }
        let template = "it puts {} rows in x and {} in y, but they have {} and {}";
        Err(Error::new(ErrorKind::Shape, template)
            .with([marked[0], marked[1], rows[0], rows[1]])
            .about("interleaving"))
    }

    /// Called again once categories and missing cells have been counted as columns.
    pub(crate) fn check_memory(&self, method: Method, rows: usize, columns: usize) -> Result<()> {
        let needed = memory_bound(method, rows, columns, self);
        if needed > self.memory_limit {
            let template = "the test may need {} bytes, and the limit is {}; raise it, or use fewer rows, columns, resamples or threads";
            return Err(Error::new(ErrorKind::Limit, template)
                .with_wide([needed, self.memory_limit])
                .about("memory_limit"));
        }
        Ok(())
    }

    fn check_relevance(&self, method: Method) -> Result<()> {
        use Method::*;
        let located = method.default_locations().is_some();
        let asymptotic = self.null == Null::Asymptotic;
        let trained = [self.bandwidth, self.y_bandwidth].contains(&Bandwidth::Trained);
        let rules = [
            (
                "bandwidth",
                self.bandwidth != Bandwidth::Auto
                    && matches!(method, Auto | Logit | Accuracy | Energy),
                "auto, logit, accuracy and energy take no bandwidth",
            ),
            (
                "bandwidth",
                trained && !located && method != Mmd,
                "ksd, lks and hsic cannot train a bandwidth",
            ),
            (
                "y_bandwidth",
                self.y_bandwidth != Bandwidth::Auto && method.question() != Question::Independence,
                "only nfsic, fsic and hsic take a second bandwidth",
            ),
            (
                "kernel",
                self.kernel.is_some() && !matches!(method, Ksd | Lks),
                "only ksd and lks have a choice of kernel",
            ),
            (
                "locations",
                !matches!(self.locations, Locations::Optimised(None)) && !located,
                "only ume, me, fssd, nfsic and fsic have locations",
            ),
            (
                "ridge",
                self.ridge.is_some() && !matches!(method, Me | Nfsic),
                "only me and nfsic have a ridge",
            ),
            (
                "image",
                self.network.image.is_some() && !matches!(method, Logit | Accuracy),
                "only logit and accuracy read rows as images",
            ),
            (
                "hidden",
                self.network.image.is_some() && self.network.hidden != Network::default().hidden,
                "the convolutional classifier's layers are fixed",
            ),
            (
                "network",
                self.network != Network::default() && !matches!(method, Logit | Accuracy),
                "only logit and accuracy take the network's layers, epochs, batch and learning rate",
            ),
            (
                "interleaving",
                !self.interleaving.is_empty() && method.question() != Question::TwoSample,
                "only two samples can be interleaved",
            ),
            ("refit", self.refit && method != Logit, "only logit can be refitted"),
            (
                "training_share",
                self.training_share.is_some()
                    && (self.refit || matches!(method, Auto | Energy | Ksd | Lks | Hsic)),
                "this method has no training share to set",
            ),
            (
                "null",
                asymptotic
                    && (self.refit
                        || !matches!(method, Logit | Accuracy | Me | Fssd | Lks | Nfsic)),
                "only logit without refit, accuracy, me, fssd, lks and nfsic have an asymptotic null",
            ),
            (
                "null",
                asymptotic && self.dependence.groups_rows(),
                "an asymptotic null needs independent rows",
            ),
        ];
        match rules.into_iter().find(|rule| rule.1) {
            Some((name, _, rule)) => Err(Error::new(ErrorKind::Option, rule).about(name)),
            None => Ok(()),
        }
    }
}

/// Returns the rows and columns of the whole problem.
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
            x.rows().saturating_add(y.rows()),
            x.columns(),
            "{} rows are past the limit of {} for a quadratic-time method; use auto, me or ume",
        ),
        Question::GoodnessOfFit => {
            (x.rows(), x.columns(), "{} rows are past the limit of {} for ksd; use fssd or lks")
        }
        Question::Independence => (
            x.rows(),
            x.columns() + y.columns(),
            "{} rows are past the limit of {} for hsic; use nfsic or fsic",
        ),
    };
    if rows > method.most_rows() {
        let quadratic = method.most_rows() < limits::ROWS;
        let template = if quadratic { instead } else { "{} rows are past the limit of {}" };
        return Err(Error::new(ErrorKind::Limit, template).with([rows, method.most_rows()]));
    }
    Ok((rows, columns))
}
