//! `samedist gof`: a sample against a model.

use super::common::{Common, Job};
use crate::choosing::{Choosing, Support};
use crate::{exit::Exit, files, flags};
use anyhow::{Context, Result, anyhow, bail};
use clap::{ArgGroup, Args};
use samedist::goodness_of_fit::{Gaussian, Mixture, Model, Rbm};
use samedist::table::{Frame, Table};
use samedist::{ErrorKind, Method, Question};
use samedist_cli::table::Command;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true)))]
#[command(mut_args = flags::only_for(Question::GoodnessOfFit))]
pub struct Arguments {
    /// The rows to test
    sample: PathBuf,
    /// The gradient of the model's log density at each row. The model must not have been fitted to
    /// these rows
    #[arg(long, value_name = "FILE", group = "source")]
    scores: Option<PathBuf>,
    /// Fit a mixture of this many normal distributions, and allow for the fit
    #[arg(long, value_name = "K", group = "source")]
    mixture: Option<usize>,
    /// A model that was not fitted to these rows, as JSON: {mean, covariance}, {weights, means,
    /// covariances} or {weights, visible_bias, hidden_bias}
    #[arg(long, value_name = "FILE", group = "source")]
    model: Option<PathBuf>,
    /// Leave out rows with a missing cell, which are otherwise an error
    #[arg(long)]
    complete_rows: bool,
    #[arg(long, value_parser = flags::method(Question::GoodnessOfFit), help = flags::METHOD_HELP)]
    method: Option<Method>,
    #[command(flatten)]
    _support: Choosing<Support>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let common = &self.common;
        common.check_paths([&self.sample].into_iter().chain(&self.scores).chain(&self.model))?;
        let described = self.model.as_deref().map(Described::read).transpose()?;
        let choice = common.choice();
        let mut frame =
            Frame::stacked(vec![common.read(0, &self.sample)?.table], choice, &Command)?;
        frame.check_numeric()?;
        let mut scores = self
            .scores
            .as_ref()
            .map(|path| common.read_beside(path, &frame.fields, true))
            .transpose()?;
        if self.complete_rows {
            frame.keep_complete_rows(scores.as_mut())?;
        }
        check_complete(&frame.tables[0])?;

        let fitted = Model::FittedMixture(self.mixture.unwrap_or(1));
        let model = match (&scores, &described, &self.model) {
            (Some(scores), ..) => {
                (Model::Scores(scores.sample()), format!("the scores in {}", scores.source))
            }
            (_, Some(described), Some(path)) => {
                (described.model(), format!("the model in {}", files::name(path)))
            }
            _ => (fitted, fitted.words()),
        };
        let job =
            Job { scores: scores.as_ref(), model: Some(model), ..Job::new(frame, self.method) };
        common.run(job)
    }
}

/// The library would refuse a missing cell too, but knows nothing of the flag that helps.
fn check_complete(table: &Table) -> Result<()> {
    let sample = table.sample();
    let mut cells =
        (0..table.rows()).flat_map(|row| (0..table.width()).map(move |column| (row, column)));
    let Some((row, column)) = cells.find(|&(row, column)| sample.get(row, column).is_nan()) else {
        return Ok(());
    };
    let cause = "the value is missing, and a model has no score there; pass --complete-rows to leave such rows out";
    Err(table.refusal(ErrorKind::Value, Some(row), Some(column), cause).into())
}

/// A built-in model, from its parameters.
enum Described {
    Gaussian(Gaussian),
    Mixture(Mixture),
    Rbm(Rbm),
}

impl Described {
    fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_saved(path)?;
        Self::parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .with_context(|| files::name(path))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let json: Value = serde_json::from_slice(bytes).context("this is not JSON")?;
        let get = |key: &str| {
            let mut numbers = Vec::new();
            flatten(&json[key], &mut numbers)
                .with_context(|| {
                    format!("\"{key}\" must be there, and hold numbers or lists of them")
                })
                .map(|()| numbers)
        };
        let model = if json.get("mean").is_some() {
            Gaussian::new(&get("mean")?, &get("covariance")?).map(Self::Gaussian)
        } else if json.get("means").is_some() {
            Mixture::new(&get("weights")?, &get("means")?, &get("covariances")?).map(Self::Mixture)
        } else if json.get("visible_bias").is_some() {
            Rbm::new(&get("weights")?, &get("visible_bias")?, &get("hidden_bias")?).map(Self::Rbm)
        } else {
            bail!(
                "a model has \"mean\" and \"covariance\"; or \"weights\", \"means\" and \"covariances\"; or \"weights\", \"visible_bias\" and \"hidden_bias\""
            );
        };
        model.map_err(|error| anyhow!("{}", error.counted_from(1)))
    }

    fn model(&self) -> Model<'_> {
        match self {
            Self::Gaussian(model) => Model::Gaussian(model),
            Self::Mixture(model) => Model::Mixture(model),
            Self::Rbm(model) => Model::Rbm(model),
        }
    }
}

fn flatten(value: &Value, numbers: &mut Vec<f64>) -> Option<()> {
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| flatten(item, numbers)),
        _ => value.as_f64().map(|number| numbers.push(number)),
    }
}
