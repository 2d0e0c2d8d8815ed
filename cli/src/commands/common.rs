//! The steps that all tests share.

use super::saved::names_by_kind;
use crate::choosing::{AnyTest, Choosing};
use crate::exit::{Exit, refused};
use crate::flags::{Output, Testing};
use crate::report::{json::json, study::Study};
use crate::{files, plot, progress};
use anyhow::{Context, Result, bail};
use clap::Args;
use samedist::goodness_of_fit::Model;
use samedist::table::{Choice, Field, Frame, Names, Table};
use samedist::text::number;
use samedist::{Check, ErrorKind, Locations, Method, Options, Outcome, Report};
use samedist_cli::table::{self, Command, File, Format, Request};
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    choosing: Choosing<AnyTest>,
    #[command(flatten)]
    testing: Testing,
    #[command(flatten)]
    format: Format,
}

/// A test that is ready to run.
pub struct Job<'a> {
    pub frame: Frame<'a>,
    /// The method, if one was named.
    pub method: Option<Method>,
    /// The model of a goodness-of-fit test, and the same in words.
    pub model: Option<(Model<'a>, String)>,
    /// The tables of the model's values, each after what the library's errors call it.
    pub beside: Vec<(&'static str, &'a Table<'a>)>,
    /// What to print before the report.
    pub preface: &'a str,
}

impl<'a> Job<'a> {
    pub fn new(frame: Frame<'a>, method: Option<Method>) -> Self {
        Self { frame, method, model: None, beside: Vec::new(), preface: "" }
    }
}

impl Common {
    pub fn check_paths<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Output { plot, save_witness, save_surface, .. } = &self.output;
        let outputs = [plot, save_witness, save_surface].into_iter().flatten();
        files::check_paths(inputs.into_iter().chain(&self.testing.locations_file), outputs)
    }

    /// What the flags say of the columns and groups.
    pub fn choice(&self) -> &Choice {
        &self.choosing.0
    }

    /// The options that need no file.
    pub fn options(&self) -> Options<'_> {
        self.testing.options()
    }

    /// Reads one of a job's files, which `file` counts from 0.
    pub fn read_from(
        &self,
        file: usize,
        name: &str,
        input: impl Read,
        choice: &Choice,
    ) -> Result<File> {
        let (labels, wanted) = (&choice.labelled(), &choice.wanted());
        let (format, memory_limit) = (&self.format, self.options().memory_limit);
        let sheet = format.sheet(file);
        // With a sheet for each sample, the file's name alone may not tell them apart.
        let name = sheet
            .filter(|_| format.sheet.len() > 1)
            .map_or(name.into(), |sheet| format!("{name} [{sheet}]"));
        table::read(&name, input, Request { format, labels, wanted, sheet, memory_limit })
    }

    pub fn read(&self, file: usize, path: &Path) -> Result<File> {
        self.read_from(file, &files::name(path), files::open(path)?, self.choice())
    }

    /// Reads numbers that go with the data's columns. Given the `names` in the data's file, chosen
    /// or not, it may have no other columns to spare.
    pub fn read_beside(
        &self,
        path: &Path,
        fields: &[Field],
        names: Option<&Names>,
    ) -> Result<Table<'static>> {
        // These flags describe the data, whose layout may differ.
        let format = &Format { skip: 0, header: None, separator: None, ..self.format.clone() };
        let (labels, wanted) = &names_by_kind(fields);
        let table = files::read_table(
            path,
            Request {
                format,
                labels,
                wanted,
                sheet: format.sheet.get(1).map(String::as_str),
                memory_limit: self.options().memory_limit,
            },
        )?;
        let is_foreign = |name: &String| {
            names.is_some_and(|names| !name.is_empty() && !names.list().contains(name))
        };
        let all = table.names().list().iter().any(is_foreign);
        Ok(table.conform_beside(fields, all, &Command)?)
    }

    /// Runs the test, then saves and prints what was asked for.
    pub fn run(&self, job: Job) -> Result<Exit> {
        let options = self.options();
        let (data, (model, words)) = (&job.frame, job.model.unzip());
        let path = self.testing.locations_file.as_ref();
        let given = path.map(|path| self.read_beside(path, &data.fields, None)).transpose()?;
        let locations =
            given.as_ref().map_or(options.locations, |table| Locations::Given(table.sample()));
        let options = Options { locations, ..options };
        let method = job.method.unwrap_or_else(|| data.question().default_method(&options));
        let (outcome, seconds) = progress::timed(|progress| {
            data.test(method, model, &Options { progress: Some(progress), ..options })
        });
        let outcome = &outcome.map_err(|refusal| {
            let given = given.as_ref().filter(|_| refusal.kind != ErrorKind::Limit);
            let beside = job.beside.iter().copied().chain(Some("locations").zip(given));
            refused(refusal, &Vec::from_iter(beside))
        })?;

        let report = Report::new(outcome, Some(data)).with_model(words.clone());
        let distribution = model.filter(Model::is_distribution);
        let paired = options.paired;
        let study = Study { data, outcome, report, model: words, distribution, paired, seconds };
        let printed = files::print(|out| match self.output.json {
            true => writeln!(out, "{}", json(&study, self.output.full)),
            false => write!(out, "{}{}", job.preface, study.report),
        });
        self.save(&study)?;
        printed?;
        if self.output.check { checked(outcome) } else { Ok(Exit::Done) }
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

/// How a test ends under `--check`.
fn checked(outcome: &Outcome) -> Result<Exit> {
    match outcome.check() {
        Check::Passed => Ok(Exit::Done),
        Check::Failed => Ok(Exit::Flagged),
        Check::Powerless => bail!(
            "--check: the test could not have rejected, since these rows give no p-value below {}; it needs more rows, or a larger --alpha",
            number(outcome.p_floor)
        ),
    }
}

/// Of files whose rows pair up. An empty line may stand for a missing value, and passing over it
/// would shift the pairs.
pub fn check_gaps(files: &[File]) -> Result<()> {
    let x = &files[0];
    for y in files[1..].iter().filter(|y| y.table.rows() == x.table.rows()) {
        if let Some((&row, _)) = x.gaps.iter().zip(&y.gaps).find(|(a, b)| a != b) {
            let cause = format!(
                "the empty lines above this one are not where those of {} are, so the rows may not pair up; write NA for a missing value",
                y.table.source
            );
            return Err(x.table.refusal(ErrorKind::Shape, Some(row), None, cause).into());
        }
    }
    Ok(())
}
