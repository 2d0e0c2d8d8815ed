//! The finite set independence criterion (Jitkrittum and others 2017). With uⱼ the covariance of
//! k(x, vⱼ) and l(y, wⱼ), with divisor n,
//!
//! FSIC² = (1/J) Σ uⱼ².

use super::finite_set::{self, FiniteSet};
use super::{paired::Paired, series_products::SeriesProducts};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::numeric::matrix::Matrix;
use crate::resample::significance::Significance;
use crate::runtime::buffer::collected;
use crate::{Options, Outcome, Result, Sample};

/// Values within this share of the observed and the typical one are ties. Sums are taken in f32.
const TIE: f64 = 1e-5;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 11,
        name: "fsic",
        title: "Finite set independence test",
        statistic: "FSIC^2",
        takes: &["bandwidth", "y_bandwidth", "locations", "training_share"],
        trains_bandwidth: true,
        locations: Some(10),
        ..About::new(Question::Independence, 8)
    },
    memory: finite_set::memory,
};

/// The FSIC test, at the locations that [`nfsic`](super::nfsic) would choose.
pub fn fsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(&DEFINITION, x, y, options, test)
}

fn test(paired: &Paired) -> Result<Outcome> {
    let set = FiniteSet::new(paired)?;
    let (count, products) = (set.count, set.products(set.count)?);
    let products = &products;
    let covariances = |at: usize| (0..count).map(move |j| products.mean(at, count, j));
    let statistic = |at| covariances(at).map(|u| u * u).sum::<f64>() / count as f64;
    let values = if set.tested().series.is_some() {
        let series = SeriesProducts::new(paired, &set)?;
        let variances = collected(series.null_covariance()?.into_iter().step_by(count + 1))?;
        let mut unchanged = Matrix::zeros(count, count)?;
        (0..count).for_each(|j| unchanged.row_mut(j)[j] = 1.0);
        collected(
            series.rotated(&unchanged, &variances)?.into_iter().map(|sum| sum / count as f64),
        )?
    } else {
        collected((0..set.pairing.count()).map(statistic))?
    };
    let typical = values.iter().sum::<f64>() / values.len() as f64;
    let rules = set.pairing.rules.with_tolerance(TIE * (values[0] + typical));
    let weights = collected(covariances(0).map(|u| u / count as f64))?;
    set.outcome(Significance::from_values(values, rules)?, &weights)
}
