//! `samedist gof`: a sample against a model.

use super::common::{Common, Job};
use crate::choosing::{Choosing, Support};
use crate::model::{described::Described, named::Named};
use crate::{exit::Exit, files, flags};
use anyhow::Result;
use clap::{ArgGroup, Args};
use samedist::goodness_of_fit::Model;
use samedist::table::{Frame, Table};
use samedist::{ErrorKind, Method, Question};
use samedist_cli::table::Command;
use std::path::PathBuf;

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
    /// A named distribution with its parameters as in R, such as 'gamma(5, rate = 2)'. Give one for
    /// all columns, one for each in turn, or NAME=DISTRIBUTION
    #[arg(long, group = "source")]
    distribution: Vec<String>,
    /// The model's distribution function, P(X <= x), at each cell
    #[arg(long, value_name = "FILE", group = "source")]
    cdf: Option<PathBuf>,
    /// For a discrete model, P(X < x) at each cell
    #[arg(long, value_name = "FILE", requires = "cdf")]
    #[arg(conflicts_with_all = ["scores", "mixture", "model", "distribution"])]
    cdf_below: Option<PathBuf>,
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
        let paths = [("scores", &self.scores), ("cdf", &self.cdf), ("cdf_below", &self.cdf_below)];
        let inputs = paths.iter().flat_map(|path| path.1).chain(&self.model);
        common.check_paths([&self.sample].into_iter().chain(inputs))?;
        let described = self.model.as_deref().map(Described::read).transpose()?;
        let named = Named::parse(&self.distribution)?;
        let table = common.read(0, &self.sample)?.table;
        let names = table.names().clone();
        let mut frame = Frame::stacked(vec![table], common.choice(), &Command)?;
        frame.check_numeric()?;
        let mut beside = Vec::new();
        for (argument, path) in paths {
            if let Some(path) = path {
                beside.push((argument, common.read_beside(path, &frame.fields, Some(&names))?));
            }
        }
        if self.complete_rows {
            frame.keep_complete_rows(beside.iter_mut().map(|table| &mut table.1))?;
        }
        check_complete(&frame.tables[0])?;

        let assigned = named.map(|named| named.assign(&names, &frame)).transpose()?;
        let function = assigned.as_ref().map(|assigned| assigned.function());
        let model = if let Some((assigned, function)) = assigned.as_ref().zip(function.as_ref()) {
            (Model::CdfFunction(function), assigned.words.clone())
        } else if let Some((described, path)) = described.as_ref().zip(self.model.as_ref()) {
            (described.model(), format!("the model in {}", files::name(path)))
        } else {
            self.model_of(&beside)
        };
        let beside = beside.iter().map(|(argument, table)| (*argument, table)).collect();
        common.run(Job { beside, model: Some(model), ..Job::new(frame, self.method) })
    }

    /// The model whose values are in the tables `beside` the sample or, with none, the fitted one.
    fn model_of<'a>(&self, beside: &'a [(&str, Table)]) -> (Model<'a>, String) {
        match beside {
            [] => {
                let fitted = Model::FittedMixture(self.mixture.unwrap_or(1));
                (fitted, fitted.words())
            }
            [("scores", scores)] => {
                (Model::Scores(scores.sample()), format!("the scores in {}", scores.source))
            }
            [(_, at), rest @ ..] => (
                Model::Cdf { at: at.sample(), below: rest.first().map(|below| below.1.sample()) },
                format!("the distribution function in {}", at.source),
            ),
        }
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
    let cause = "the value is missing, and a model has nothing to say of it; pass --complete-rows to leave such rows out";
    Err(table.refusal(ErrorKind::Value, Some(row), Some(column), cause).into())
}
