//! The built-in models, as the scores that a goodness-of-fit test takes.

use super::choices;
use super::matrix::samedist_matrix;
use super::options::{samedist_options, with_options};
use super::pointer::slice_mut;
use super::result::{deliver, samedist_result};
use super::status::{guard, samedist_error, samedist_status};
use crate::goodness_of_fit::{self, Gaussian, Mixture, Model, Rbm};
use crate::runtime::buffer::filled;
use crate::{Error, ErrorKind, Result};
use alloc::vec::Vec;

/// Copies a model's parameter, row after row. The core sees only a list of numbers, so the shape is
/// checked here: a transposed matrix must not pass. With no `shape`, one row or one column.
unsafe fn parameter(
    name: &'static str,
    matrix: samedist_matrix,
    shape: Option<[usize; 2]>,
) -> Result<Vec<f64>> {
    // SAFETY: the entry point's caller lends the matrix.
    let table = unsafe { matrix.sample(name) }?;
    let (rows, columns) = (table.rows(), table.columns());
    let needed = shape.unwrap_or(if columns == 1 { [rows, 1] } else { [1, columns] });
    if [rows, columns] != needed {
        let template = "there are {} rows and {} columns, but {} and {} are needed";
        let numbers = [rows, columns, needed[0], needed[1]];
        return Err(Error::new(ErrorKind::Shape, template).with(numbers).about(name));
    }
    let mut numbers = filled(rows.saturating_mul(columns), 0.0)?;
    numbers.chunks_mut(columns.max(1)).enumerate().for_each(|(row, to)| table.read_row(row, to));
    Ok(numbers)
}

unsafe fn write_scores(model: Model, sample: samedist_matrix, scores: *mut f64) -> Result<()> {
    // SAFETY: the entry point's caller lends the sample, and room for a score of each cell.
    unsafe {
        let found = model.scores(sample.sample("sample")?)?;
        slice_mut("scores", scores, found.len())?.copy_from_slice(&found);
    }
    Ok(())
}

/// Writes a normal distribution's score at each row of `sample` to `scores`, row after row.
/// `scores` has room for a number for each cell of `sample`. `mean` is one row or one column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_gaussian_scores(
    sample: samedist_matrix,
    mean: samedist_matrix,
    covariance: samedist_matrix,
    scores: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let mean = parameter("mean", mean, None)?;
            let covariance = parameter("covariance", covariance, Some([mean.len(); 2]))?;
            write_scores(Model::Gaussian(&Gaussian::new(&mean, &covariance)?), sample, scores)
        })
    }
}

/// As `samedist_gaussian_scores`, for a mixture. `means` has a row for each of the `weights`, and
/// `covariances` holds the components' matrices one below another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_mixture_scores(
    sample: samedist_matrix,
    weights: samedist_matrix,
    means: samedist_matrix,
    covariances: samedist_matrix,
    scores: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let weights = parameter("weights", weights, None)?;
            let means = parameter("means", means, Some([weights.len(), sample.columns]))?;
            let covariances =
                parameter("covariances", covariances, Some([means.len(), sample.columns]))?;
            let mixture = Mixture::new(&weights, &means, &covariances)?;
            write_scores(Model::Mixture(&mixture), sample, scores)
        })
    }
}

/// As `samedist_gaussian_scores`, for a Gaussian-Bernoulli restricted Boltzmann machine with hidden
/// units of -1 and 1. `weights` has a row for each visible unit and a column for each hidden one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_rbm_scores(
    sample: samedist_matrix,
    weights: samedist_matrix,
    visible_bias: samedist_matrix,
    hidden_bias: samedist_matrix,
    scores: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let visible = parameter("visible_bias", visible_bias, None)?;
            let hidden = parameter("hidden_bias", hidden_bias, None)?;
            let weights = parameter("weights", weights, Some([visible.len(), hidden.len()]))?;
            write_scores(Model::Rbm(&Rbm::new(&weights, &visible, &hidden)?), sample, scores)
        })
    }
}

/// Fits a mixture of `components` normal distributions to `sample`, and tests the fit with `method`,
/// a `samedist_method`. The p-value allows for the fitting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_fitted_mixture(
    method: u32,
    sample: samedist_matrix,
    components: usize,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let model = Model::FittedMixture(components);
    // SAFETY: the header's rules.
    unsafe {
        deliver(result, error, &|| {
            let (method, sample) = (choices::method(method)?, sample.sample("sample")?);
            with_options(options, |options| goodness_of_fit::test(method, sample, model, options))
        })
    }
}
