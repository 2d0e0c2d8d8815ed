//! The normalised finite set independence criterion (Jitkrittum and others 2017). With Pᵢⱼ row i's
//! product of the centred k(x, vⱼ) and l(y, wⱼ), u its mean and S its covariance,
//!
//! NFSIC² = n uᵀ(S + γI)⁻¹u.
//!
//! A permutation computes S again, and a rotation cannot. So a series takes for S the covariance that
//! independence implies, which is not small wherever the rows happen to have left a gap.

use super::finite_set::{self, FiniteSet};
use super::{paired::Paired, series_products::SeriesProducts};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::numeric::linalg::{Factor, dot, mean_diagonal};
use crate::resample::significance::Significance;
use crate::runtime::buffer::{filled, reserved};
use crate::runtime::workers::Stage;
use crate::{Options, Outcome, Result, Sample};
use alloc::vec::Vec;

/// Values within this share of 1 + the observed one are ties. Whitening magnifies the rounding of f32.
const TIE: f64 = 1e-4;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 10,
        name: "nfsic",
        title: "Normalised finite set independence test",
        statistic: "NFSIC^2",
        takes: &["bandwidth", "y_bandwidth", "locations", "training_share", "ridge", "null"],
        trains_bandwidth: true,
        locations: Some(10),
        ..About::new(Question::Independence, 8)
    },
    memory: finite_set::memory,
};

/// The NFSIC test. It takes time linear in the rows, and returns where the dependence is strongest.
pub fn nfsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(&DEFINITION, x, y, options, test)
}

fn test(paired: &Paired) -> Result<Outcome> {
    let (options, set) = (paired.options, FiniteSet::new(paired)?);
    let (values, discriminant) = match set.tested().series {
        Some(_) => rotated(paired, &set)?,
        None => permuted(paired, &set)?,
    };
    let significance = if options.is_asymptotic(set.tested()) {
        Significance::chi_square(values[0], set.count, options.alpha)?
    } else {
        let rules = set.pairing.rules.with_tolerance(TIE * (1.0 + values[0]));
        Significance::from_values(values, rules)?
    };
    set.outcome(significance, &discriminant)
}

/// The statistic under each permutation, and (S + γI)⁻¹u as observed.
fn permuted(paired: &Paired, set: &FiniteSet) -> Result<(Vec<f64>, Vec<f64>)> {
    let (count, products) = (set.count, set.products(0)?);
    let (mut u, mut covariance) = (filled(count, 0.0)?, filled(count * count, 0.0)?);
    let (mut values, mut discriminant) = (reserved(set.pairing.count())?, filled(count, 0.0)?);
    for at in 0..set.pairing.count() {
        if at.is_multiple_of(64) {
            paired.run.report(Stage::Resampling, at, set.pairing.count())?;
        }
        u.iter_mut().enumerate().for_each(|(j, u)| *u = products.mean(at, count, j));
        for (j, l) in (0..count).flat_map(|j| (0..=j).map(move |l| (j, l))) {
            let entry = products.mean(at, j, l) - u[j] * u[l];
            (covariance[j * count + l], covariance[l * count + j]) = (entry, entry);
        }
        // Scaling the ridge by the second moments keeps it above rounding errors when S is 0.
        let moment = mean_diagonal(&covariance, count) + dot(&u, &u) / count as f64;
        let factor = Factor::regularised(&covariance, count, paired.options.ridge(moment))?;
        if at == 0 {
            discriminant.copy_from_slice(&u);
            factor.solve(&mut discriminant);
        }
        values.push(set.pairing.rows.len() as f64 * factor.whiten(&mut u));
    }
    Ok((values, discriminant))
}

/// The same under each rotation of a series.
fn rotated(paired: &Paired, set: &FiniteSet) -> Result<(Vec<f64>, Vec<f64>)> {
    let series = SeriesProducts::new(paired, set)?;
    let (count, covariance) = (set.count, series.null_covariance()?);
    let ridge = paired.options.ridge(mean_diagonal(&covariance, count));
    let (factor, mut u) = (Factor::regularised(&covariance, count, ridge)?, filled(count, 0.0)?);
    // Whitening leaves each feature a variance of 1, less the ridge's part in it.
    let (whitener, mut variances) = (factor.whitener()?, filled(count, 1.0f64)?);
    for row in 0..count {
        for (variance, &entry) in variances.iter_mut().zip(whitener.row(row)) {
            *variance = (*variance - ridge * f64::from(entry) * f64::from(entry)).max(0.0);
        }
    }
    let mut values = series.rotated(&whitener, &variances)?;
    values.iter_mut().for_each(|value| *value *= set.pairing.rows.len() as f64);
    let products = set.products(count)?;
    u.iter_mut().enumerate().for_each(|(j, u)| *u = products.mean(0, count, j));
    factor.solve(&mut u);
    Ok((values, u))
}
