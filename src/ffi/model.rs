//! A model in any of its forms.

use super::choices;
use super::matrix::samedist_matrix;
use super::options::{samedist_options, with_options};
use super::result::{deliver, samedist_result};
use super::sized;
use super::status::{samedist_error, samedist_status};
use crate::goodness_of_fit::{self, Model};
use crate::{Error, ErrorKind, Result};
use core::ffi::c_void;

/// Gives a probability under the model for `value` in `column`, or NaN to fail the call. It runs on
/// the calling thread only, and must return: no `longjmp` and no exception.
pub type samedist_cdf =
    Option<unsafe extern "C" fn(context: *mut c_void, column: usize, value: f64) -> f64>;

/// What a sample is tested against. Start it as `{.size = sizeof model}`, and set one of `scores`,
/// `components`, `cdf` and `function`. Each matrix has the shape of the sample.
#[repr(C)]
pub struct samedist_model {
    /// The struct's size in bytes.
    pub size: usize,
    /// The gradient of the log density at each row.
    pub scores: *const samedist_matrix,
    /// The number of normal distributions in a mixture to fit. The p-value allows for the fitting.
    pub components: usize,
    /// P(X <= value) at each cell, under the distribution of its column.
    pub cdf: *const samedist_matrix,
    /// With `cdf`, P(X < value) at each cell, which a model with discrete values needs. Else NULL.
    pub cdf_below: *const samedist_matrix,
    /// With `scores`: the model has no edge but the options' bounds, so none is guessed at 0 or 1.
    pub unbounded: bool,
    /// Gives P(X <= value).
    pub function: samedist_cdf,
    /// With `function`, gives P(X < value), which a model with discrete values needs. Else NULL.
    pub function_below: samedist_cdf,
    /// Passed to both functions.
    pub context: *mut c_void,
}

/// Gives `body` the core's form of the caller's model.
///
/// # Safety
/// `model` is NULL, or it and all it points to are valid for the call.
pub(super) unsafe fn with_model<T>(
    model: *const samedist_model,
    body: impl FnOnce(Model) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's promise. Zero is valid for every field, and leaves it unset.
    unsafe {
        let given = sized::read("model", model, core::mem::zeroed())?;
        let matrix = |name, matrix: *const samedist_matrix| {
            matrix.as_ref().map(|matrix| matrix.sample(name)).transpose()
        };
        let below = matrix("cdf_below", given.cdf_below)?;
        let function = given.function.map(|function| {
            move |column: usize, value: f64| {
                let at = function(given.context, column, value);
                let below = given.function_below.map(|below| below(given.context, column, value));
                Ok([below.unwrap_or(at), at])
            }
        });
        let as_scores = if given.unbounded { Model::UnboundedScores } else { Model::Scores };
        let forms = [
            matrix("scores", given.scores)?.map(as_scores),
            (given.components > 0).then_some(Model::FittedMixture(given.components)),
            matrix("cdf", given.cdf)?.map(|at| Model::Cdf { at, below }),
            function.as_ref().map(|function| Model::CdfFunction(function)),
        ];
        let mut forms = forms.into_iter().flatten();
        let cause = match (forms.next(), forms.next()) {
            _ if below.is_some() && given.cdf.is_null() => "cdf_below needs cdf",
            _ if given.function_below.is_some() && function.is_none() => {
                "function_below needs function"
            }
            (Some(model), None) => return body(model),
            (None, _) => "it needs scores, a distribution function, or components from 1",
            _ => "set only one of scores, components, cdf and function",
        };
        Err(Error::new(ErrorKind::Option, cause).about("model"))
    }
}

/// Tests `sample` against a model in any form, with `method`, a `samedist_method`. Only auto takes a
/// distribution function. Unless the test fits it, the model must not have been fitted to these rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_model_test(
    method: u32,
    sample: samedist_matrix,
    model: *const samedist_model,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        deliver(result, error, &|| {
            let (method, sample) = (choices::method(method)?, sample.sample("sample")?);
            with_model(model, |model| {
                with_options(options, |options| {
                    goodness_of_fit::test(method, sample, model, options)
                })
            })
        })
    }
}
