//! Running a test or a calibration on a [`Frame`], with its errors in the user's terms.

use crate::goodness_of_fit::{self, Model};
use crate::method::settings::CLUSTERS_AND_BLOCKS;
use crate::monitor::{Calibrated, Calibration, calibrate};
use crate::table::{Frame, Refusal};
use crate::text::{listed, quoted};
use crate::{Dependence, Error, ErrorKind, Method, Options, Outcome, Question, Reading};
use crate::{independence, two_sample};
use alloc::{format, string::String};

impl Frame<'_> {
    /// What these tables can be asked.
    pub fn question(&self) -> Question {
        match self.tables.len() {
            1 => Question::GoodnessOfFit,
            _ if self.side_by_side => Question::Independence,
            _ => Question::TwoSample,
        }
    }

    /// Tests two samples, two variables, or one sample against a `model`. The frame supplies the
    /// options' columns and, where it has them, the clusters, the interleaving and the bounds.
    pub fn test(
        &self,
        method: Method,
        model: Option<Model>,
        options: &Options,
    ) -> Result<Outcome, Refusal> {
        if self.question() == Question::GoodnessOfFit {
            self.check_numeric()?;
        }
        let outcome =
            self.with_columns(|columns| self.run(method, model, &Options { columns, ..*options }))?;
        let outcome = outcome.map_err(|error| self.explain(error))?;
        self.check_something_was_tested(&outcome).map(|()| outcome)
    }

    fn run(
        &self,
        method: Method,
        model: Option<Model>,
        options: &Options,
    ) -> crate::Result<Outcome> {
        let dependence = match (&self.clusters, options.dependence) {
            (None, given) => given,
            (Some(clusters), Dependence::Auto) => Dependence::Clusters(clusters),
            _ => {
                return Err(Error::new(ErrorKind::Option, CLUSTERS_AND_BLOCKS).about("clusters"));
            }
        };
        let interleaving =
            if self.interleaving.is_empty() { options.interleaving } else { &self.interleaving };
        let bounds = &[&self.bounds, options.bounds].concat();
        let options = &Options { dependence, interleaving, bounds, ..*options };
        let [x, y] = [0, self.tables.len() - 1].map(|table| self.tables[table].sample());
        match (self.question(), model) {
            (Question::TwoSample, None) => two_sample::test(method, x, y, options),
            (Question::Independence, None) => independence::test(method, x, y, options),
            (Question::GoodnessOfFit, Some(model)) => {
                goodness_of_fit::test(method, x, model, options)
            }
            _ => Err(Error::new(
                ErrorKind::Option,
                "one table is tested against a model, and two against each other",
            )
            .about("model")),
        }
    }

    /// Makes a monitor from one table of a stream at its normal. The frame supplies the columns.
    pub fn calibrate(&self, options: &Calibration) -> Result<Calibrated, Refusal> {
        let ([reference], None, []) = (&self.tables[..], &self.clusters, self.bounds()) else {
            let cause = "a monitor is made from one table, without groups, clusters or bounds";
            return Err(Error::new(ErrorKind::Option, cause).about("reference").into());
        };
        let calibrated = self.with_columns(|columns| {
            calibrate(reference.sample(), &Calibration { columns, ..*options })
        })?;
        calibrated.map_err(|error| self.explain(error))
    }

    /// Refuses categories, which have no density.
    pub fn check_numeric(&self) -> Result<(), Refusal> {
        let labelled = (0..self.fields.len()).filter(|&column| self.fields[column].has_labels());
        let names = listed(labelled.map(|column| quoted(&self.name(column))));
        if names.is_empty() {
            return Ok(());
        }
        let [columns, exclude] = ["columns", "exclude"].map(|name| self.dialect.option(name));
        let cause = format!(
            "a model with a density needs numbers, but there are categories in {names}; choose columns with {columns} or {exclude}"
        );
        Err(self.tables[0].refusal(ErrorKind::Value, None, None, cause))
    }

    /// An error of a test or a calibration on this frame, placed in the table that it came from.
    fn explain(&self, error: Error) -> Refusal {
        let bounded = error.column().filter(|&column| column < self.fields.len());
        if let (Some("bounds"), Some(column)) = (error.argument(), bounded) {
            let mut refusal = self.tables[0].refusal(error.kind(), None, Some(column), "");
            let (option, name) = (self.dialect.option("bounds"), quoted(&self.name(column)));
            refusal.argument = "bounds".into();
            refusal.message = format!("{option}: {name}: {}", error.cause());
            return refusal;
        }
        let side = match error.argument() {
            Some("x" | "sample" | "reference") => 0,
            Some("y") => self.tables.len() - 1,
            _ => return Refusal::counted_from(self.tables[0].names().first_number(), error),
        };
        let mut refusal =
            self.tables[side].refusal(error.kind(), error.row(), error.column(), error.cause());
        if error.row().is_none() && error.column().is_none() {
            refusal.message = format!("{}: {}", self.titles[side], error.cause());
        }
        refusal
    }

    /// Finding nothing among identifiers alone would say nothing, and often means a misread file.
    fn check_something_was_tested(&self, outcome: &Outcome) -> Result<(), Refusal> {
        let (x, y) = outcome.columns.split_at(self.tables[0].width());
        for (columns, table) in [x, y].into_iter().zip(&self.tables) {
            let identifier =
                columns.iter().position(|column| column.reading == Reading::Identifier);
            if identifier.is_some() && !columns.iter().any(|column| column.is_used()) {
                let cause =
                    "nearly every row has a label of its own, and there is no other column to test";
                return Err(table.refusal(ErrorKind::Value, None, identifier, cause));
            }
        }
        Ok(())
    }
}

impl Model<'_> {
    /// The model in a few words, for a [`Report`](crate::Report).
    pub fn words(&self) -> String {
        match self {
            Self::FittedMixture(1) => "a normal distribution, fitted to the sample".into(),
            Self::FittedMixture(count) => {
                format!("a mixture of {count} normal distributions, fitted to the sample")
            }
            _ if self.is_distribution() => "the distribution function that was given".into(),
            _ => "the one that was given".into(),
        }
    }
}
