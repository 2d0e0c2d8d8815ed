//! Tells a rounded measurement, such as an age, from a code, such as a clinic's.
//!
//! Either may leave only a few rows equal. Comparing just those is safe, but loses up to half of the
//! information. So neighbours are compared if the rows show that the order of the values matters, and that
//! no value has an effect of its own. That is Fisher's test of a curve's lack of fit.

use super::covariates::Covariates;
use super::regression::Regression;
use super::search::Search;
use super::tested::{mean, squares_about_mean};
use crate::design::layout::numbered;
use crate::error::Result;
use crate::numeric::lanes::dot;
use crate::runtime::buffer::collected;
use crate::runtime::isa::Isa;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Standard errors of a trend that shows that the order matters. Chance gives it once in 2,000 times.
const CLEAR_TREND: f64 = 3.5;
/// Standard errors of a misfit that keeps the values apart. It is low for a column's level, as one that is
/// missed can make a false finding, and one that is imagined only costs power. A spread's must be larger to make one.
const SUSPECT_MISFITS: [f64; 2] = [1.0, 2.0];

/// Whether the numbers that are labels in the `cautious` covariates may be numbers, as in the `bold`,
/// for some `targets`.
pub(super) fn are_measurements(
    run: &Run,
    [cautious, bold]: [&Covariates; 2],
    targets: impl Iterator<Item = Result<Vec<f32>>>,
) -> Result<bool> {
    let mut in_doubt = collected(&bold.numbers)?;
    in_doubt.retain(|number| cautious.numbers.iter().all(|own| own.column != number.column));
    if in_doubt.is_empty() {
        return Ok(false);
    }
    let terms = Search::new(run, bold)?.terms();
    let smooth = Regression::new(run, bold, &terms)?;
    let cells = numbered(cautious.classes.iter().zip(&bold.classes))?;
    let free = Regression::of_classes(cells)?.with_terms(run, bold, &terms)?;
    let widenings = smooth.widenings(run.isa)?;

    for values in targets {
        run.report(Stage::Preparing, 0, 1)?;
        let values = values?;
        in_doubt.retain(|number| !has_trend(&number.places, &values));
        // Rare values lie in the tails, where the spread differs most, and would pass for a misfit.
        let (residuals, _) = smooth.residuals(run.isa, &values, &widenings)?;
        let mut values = smooth.padded(|row| residuals[row])?;
        for suspect in SUSPECT_MISFITS {
            if misfit(run.isa, [&smooth, &free], &mut values)? > suspect {
                return Ok(false);
            }
            values.iter_mut().for_each(|residual| *residual = residual.abs());
        }
    }
    Ok(in_doubt.is_empty())
}

fn has_trend(places: &[f32], values: &[f32]) -> bool {
    let middle = mean(places);
    let product = |(&place, &value): (&f32, &f32)| (f64::from(place) - middle) * f64::from(value);
    let sum: f64 = places.iter().zip(values).map(product).sum();
    let variance = squares_about_mean(places) * squares_about_mean(values) / values.len() as f64;
    variance > 0.0 && sum * sum > CLEAR_TREND * CLEAR_TREND * variance
}

/// By how many standard errors the `free` fit explains more of some padded values than the `smooth`, whose
/// residuals they become.
fn misfit(isa: Isa, [smooth, free]: [&Regression; 2], values: &mut [f32]) -> Result<f64> {
    smooth.remove_fit(isa, values)?;
    let mut errors = collected(values.iter().copied())?;
    free.remove_fit(isa, &mut errors)?;
    let within = dot(isa, &errors, &errors);
    let between = dot(isa, values, values) - within;
    let within_freedom = free.freedom() as f64;
    let between_freedom = smooth.freedom() as f64 - within_freedom;
    let log_ratio = libm::log(between / between_freedom) - libm::log(within / within_freedom);
    Ok(log_ratio / libm::sqrt(2.0 / between_freedom + 2.0 / within_freedom))
}
