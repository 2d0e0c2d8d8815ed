//! One file for each command, and here the steps that all tests share.

pub mod demo;
pub mod gof;
pub mod indep;
pub mod monitor;
pub mod saved;
pub mod test;

use crate::data::{Data, located, sample};
use crate::flags::{Output, Testing};
use crate::report::{self, Study};
use crate::{Exit, files, plot, progress};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use samedist::{Dependence, ErrorKind, Locations, Options, Outcome, Reading};
use samedist_cli::table::{Choice, Field, Format, Request, Table};
use samedist_cli::text::number;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    testing: Testing,
    #[command(flatten)]
    format: Format,
}

/// A test that is ready to run.
struct Job<'a> {
    data: Data,
    clusters: Option<Vec<u64>>,
    /// For two groups of one file, whether each of their rows is in Y, in the file's order.
    interleaving: Vec<bool>,
    /// The library's name for each of the data's tables.
    arguments: &'a [&'a str],
    scores: Option<&'a Table>,
    /// The model in words, for a goodness-of-fit test.
    model: Option<String>,
    /// What to print before the report.
    preface: &'a str,
}

impl<'a> Job<'a> {
    fn new(data: Data, clusters: Option<Vec<u64>>, arguments: &'a [&'a str]) -> Self {
        Self {
            data,
            clusters,
            interleaving: Vec::new(),
            arguments,
            scores: None,
            model: None,
            preface: "",
        }
    }

    fn explain(&self, error: samedist::Error, locations: Option<&Table>) -> anyhow::Error {
        let sample = self.arguments.iter().position(|&name| Some(name) == error.argument());
        if let (Some(sample), None) = (sample, error.column()) {
            return anyhow!("{}: {}", self.data.labels[sample], error.cause());
        }
        let locations = locations.filter(|_| error.kind() != ErrorKind::Limit);
        let others = [("scores", self.scores), ("locations", locations)];
        let others = others.into_iter().filter_map(|(name, table)| Some((name, table?)));
        located(
            error,
            &Vec::from_iter(self.arguments.iter().copied().zip(&self.data.tables).chain(others)),
        )
    }
}

/// Finding nothing among identifiers alone would say nothing, and often means a misread file.
fn check_something_was_tested(data: &Data, outcome: &Outcome) -> Result<()> {
    let (x, y) = outcome.columns.split_at(data.tables[0].width());
    for (columns, table) in [x, y].into_iter().zip(&data.tables) {
        let unused = columns
            .iter()
            .all(|column| matches!(column.reading, Reading::Identifier | Reading::Constant));
        if let Some(column) =
            columns.iter().position(|column| unused && column.reading == Reading::Identifier)
        {
            bail!(
                "{}: nearly every row has a label of its own, and there is no other column to test",
                table.place(None, Some(column))
            );
        }
    }
    Ok(())
}

impl Common {
    fn check_paths<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Output { plot, save_witness, save_surface, .. } = &self.output;
        let outputs = [plot, save_witness, save_surface].into_iter().flatten();
        files::check_paths(inputs.into_iter().chain(&self.testing.locations_file), outputs)
    }

    /// Reads a job's first or second `file`, with the columns in `labels` as text and those in
    /// `wanted` in full.
    fn read_from(
        &self,
        file: usize,
        name: &str,
        input: impl Read,
        labels: &[String],
        wanted: &[String],
    ) -> Result<Table> {
        let labels = &[labels, &self.choice.categorical, self.testing.clusters.as_slice()].concat();
        let wanted = &[wanted, &self.choice.columns].concat();
        let (format, memory_limit) = (&self.format, self.testing.options().memory_limit);
        let sheet = format.sheet(file);
        // With a sheet for each sample, the file's name alone may not tell them apart.
        let name = sheet
            .filter(|_| format.sheet.len() > 1)
            .map_or(name.into(), |sheet| format!("{name} [{sheet}]"));
        Table::read(&name, input, Request { format, labels, wanted, sheet, memory_limit })
    }

    fn read(&self, file: usize, path: &Path) -> Result<Table> {
        self.read_from(file, &files::name(path), files::open(path)?, &[], &[])
    }

    /// The user's choice of columns, less those that say which group a row is in.
    fn choice(&self, tables: &[&Table], by: Option<&String>) -> Result<Choice> {
        let mut choice = self.choice.resolved(tables)?;
        choice.exclude.extend(by.into_iter().chain(&self.testing.clusters).cloned());
        Ok(choice)
    }

    /// Each row's cluster, table after table.
    fn clusters<'a>(
        &self,
        tables: impl IntoIterator<Item = &'a mut Table>,
    ) -> Result<Option<Vec<u64>>> {
        let Some(name) = &self.testing.clusters else { return Ok(None) };
        let each = tables.into_iter().map(|table| table.take_clusters(name, &self.format));
        Ok(Some(each.collect::<Result<Vec<_>>>()?.concat()))
    }

    /// Reads numbers that go with the data's columns: by name if the file uses any of their names.
    fn read_beside(&self, path: &Path, fields: &[Field], all: bool) -> Result<Table> {
        // These flags describe the data, whose layout may differ.
        let format = &Format { skip: 0, header: None, separator: None, ..self.format.clone() };
        let (labels, wanted) = &saved::names_by_kind(fields);
        let table = files::read_table(
            path,
            Request {
                format,
                labels,
                wanted,
                sheet: format.sheet.get(1).map(String::as_str),
                memory_limit: self.testing.options().memory_limit,
            },
        )?;
        let by_name = table.names_any(fields) && !(all && table.data_columns() != fields.len());
        table.conform(fields, by_name)
    }

    /// Runs the test, then saves and prints what was asked for.
    fn run(
        &self,
        job: Job,
        test: impl FnOnce(&[samedist::Sample], Options) -> samedist::Result<Outcome>,
    ) -> Result<Exit> {
        let data = &job.data;
        let given = self
            .testing
            .locations_file
            .as_ref()
            .map(|path| self.read_beside(path, &data.fields, false))
            .transpose()?;
        let mut options: Options = self.testing.options();
        if let Some(table) = &given {
            options.locations = Locations::Given(sample(table)?);
        }
        if let Some(clusters) = &job.clusters {
            options.dependence = Dependence::Clusters(clusters);
        }
        let samples = data.tables.iter().map(sample).collect::<Result<Vec<_>>>()?;
        let (outcome, seconds) = data.with_columns(|columns| {
            progress::timed(|progress| {
                test(
                    &samples,
                    Options {
                        columns,
                        interleaving: &job.interleaving,
                        progress: Some(progress),
                        ..options
                    },
                )
            })
        });
        let outcome = &outcome.map_err(|error| job.explain(error, given.as_ref()))?;
        check_something_was_tested(data, outcome)?;

        let study = Study { data, outcome, model: job.model.clone(), seed: options.seed, seconds };
        let printed = files::print(|out| match self.output.json {
            true => writeln!(out, "{}", report::json(&study, self.output.full)),
            false => write!(out, "{}{}", job.preface, report::text(&study)),
        });
        self.save(&study)?;
        printed?;
        ensure!(
            !self.output.check || outcome.p_floor <= outcome.alpha,
            "--check: the test could not have rejected, since these rows give no p-value below {}; it needs more rows, or a larger --alpha",
            number(outcome.p_floor)
        );
        Ok(if self.output.check && outcome.rejected() { Exit::Flagged } else { Exit::Done })
    }

    fn save(&self, study: &Study) -> Result<()> {
        if let Some(path) = &self.output.plot {
            files::save(path, plot::svg(study).context("the plot could not be drawn")?.as_bytes())?;
        }
        let Outcome { witness, surface, method, .. } = study.outcome;
        let saves = [
            (&self.output.save_witness, witness.as_ref().or(surface.as_ref()), "witness"),
            (&self.output.save_surface, surface.as_ref(), "surface"),
        ];
        for (path, function, noun) in saves {
            let Some(path) = path else { continue };
            let function = function.with_context(|| {
                format!("--save-{noun}: this run of {} has no {noun} to save", method.name())
            })?;
            files::save(path, &function.to_bytes()?)?;
        }
        Ok(())
    }
}
