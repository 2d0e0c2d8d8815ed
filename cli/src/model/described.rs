//! `--model`: a model with a density, from a JSON file of its parameters.

use crate::files;
use anyhow::{Context, Result, anyhow, bail};
use samedist::goodness_of_fit::{Gaussian, Mixture, Model, Rbm};
use serde_json::Value;
use std::path::Path;

/// A built-in model, from its parameters.
pub enum Described {
    Gaussian(Gaussian),
    Mixture(Mixture),
    Rbm(Rbm),
}

impl Described {
    pub fn read(path: &Path) -> Result<Self> {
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

    pub fn model(&self) -> Model<'_> {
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
