//! Running a test or a calibration on a [`Frame`], with its errors in the user's terms.

use crate::goodness_of_fit::{self, Model};
use crate::method::settings::CLUSTERS_AND_BLOCKS;
use crate::monitor::{Calibrated, Calibration, calibrate};
use crate::runtime::buffer::collected;
use crate::table::{Frame, Refusal, Table, frame::with_columns};
use crate::text::{listed, plain, quoted};
use crate::{Dependence, Error, ErrorKind, Given, Method, Options, Outcome, Question};
use crate::{Reading, Sample};
use crate::{independence, two_sample::groups_of_table};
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

    /// Tests samples, two variables, or one sample against a `model`. The frame supplies the options'
    /// columns and, where it has them, the clusters, pairs, weights, given columns and bounds.
    pub fn test(
        &self,
        method: Method,
        model: Option<Model>,
        options: &Options,
    ) -> Result<Outcome, Refusal> {
        if self.question() == Question::GoodnessOfFit {
            self.check_numeric()?;
        }
        let outcome = with_columns(&self.fields, |columns| {
            with_columns(self.given(), |given| {
                let rows = || Sample::column_major(&self.roles.given, given.len());
                let own = (!given.is_empty()).then(rows).transpose()?;
                let given = own.map(|rows| Given { rows, columns: given }).or(options.given);
                self.run(method, model, &Options { columns, given, ..*options })
            })?
        })?;
        let outcome = outcome.map_err(|error| self.explain(error))?;
        self.check_something_was_tested(&outcome).map(|()| outcome)
    }

    fn run(
        &self,
        method: Method,
        model: Option<Model>,
        options: &Options,
    ) -> crate::Result<Outcome> {
        let dependence = match (&self.roles.clusters, options.dependence) {
            (None, given) => given,
            (Some(clusters), Dependence::Auto) => Dependence::Clusters(clusters),
            _ => {
                return Err(Error::new(ErrorKind::Option, CLUSTERS_AND_BLOCKS).about("clusters"));
            }
        };
        let bounds = &[&self.bounds, options.bounds].concat();
        let pairs = own_or(&self.roles.pairs, options.pairs);
        let weights = own_or(&self.roles.weights, options.weights);
        let options = &Options { dependence, bounds, pairs, weights, ..*options };
        let samples = collected(self.tables.iter().map(Table::sample))?;
        let (x, y) = (samples[0], samples[samples.len() - 1]);
        match (self.question(), model) {
            (Question::TwoSample, None) => groups_of_table(method, &samples, &self.order, options),
            (Question::Independence, None) => independence::test(method, x, y, options),
            (Question::GoodnessOfFit, Some(model)) => {
                goodness_of_fit::test(method, x, model, options)
            }
            _ => Err(Error::new(
                ErrorKind::Option,
                "one table is tested against a model, and several against each other",
            )
            .about("model")),
        }
    }

    /// Makes a monitor from one table of a stream at its normal. The frame supplies the columns.
    pub fn calibrate(&self, options: &Calibration) -> Result<Calibrated, Refusal> {
        let ([reference], None, []) = (&self.tables[..], &self.roles.clusters, self.bounds())
        else {
            let cause = "a monitor is made from one table, without groups, clusters or bounds";
            return Err(Error::new(ErrorKind::Option, cause).about("reference").into());
        };
        let calibrated = with_columns(&self.fields, |columns| {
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
        let placed = match (error.argument(), error.row()) {
            (Some("x" | "sample" | "reference"), _) => Some(self.in_table(&error, 0)),
            (Some("y"), _) => Some(self.in_table(&error, self.tables.len() - 1)),
            (Some("samples"), Some(row)) => {
                let (sample, row) = self.locate(row);
                let (table, cause) = (&self.tables[sample], self.cause_in(sample, &error));
                Some(table.refusal(error.kind(), Some(row), error.column(), cause))
            }
            (Some(option), Some(row)) => self.in_role(&error, option, row),
            _ => None,
        };
        placed
            .unwrap_or_else(|| Refusal::counted_from(self.tables[0].names().first_number(), error))
    }

    fn in_table(&self, error: &Error, table: usize) -> Refusal {
        let mut refusal =
            self.tables[table].refusal(error.kind(), error.row(), error.column(), error.cause());
        if error.row().is_none() && error.column().is_none() {
            refusal.message = format!("{}: {}", self.titles[table], error.cause());
        }
        refusal
    }

    /// An error at a row of the clusters, pairs, weights or given columns, if the tables held those.
    fn in_role(&self, error: &Error, option: &str, row: usize) -> Option<Refusal> {
        let (sample, row) = self.locate(row);
        let origins = self.roles.origins_of(option);
        let mut own = origins.filter(|origin| self.side_by_side || origin.table == sample);
        let origin = own.nth(error.column().unwrap_or(0))?;
        let (table, cause) = (&self.tables[origin.table], self.cause_in(sample, error));
        Some(table.refusal_at(error.kind(), Some(row), Some(&origin.place), cause))
    }

    /// An error's cause, and its sample if that is one group of a table.
    fn cause_in(&self, sample: usize, error: &Error) -> String {
        let group = self.groups.get(sample).map(|_| format!(" ({})", plain(&self.titles[sample])));
        format!("{}{}", error.cause(), group.unwrap_or_default())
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

/// The frame's own list, unless it has none.
fn own_or<'a, T>(own: &'a [T], callers: &'a [T]) -> &'a [T] {
    if own.is_empty() { callers } else { own }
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
