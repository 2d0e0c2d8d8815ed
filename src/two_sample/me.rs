//! The mean embedding test (Chwialkowski and others 2015; Jitkrittum and others 2016). With z the
//! witness at J locations and S the covariance of the pooled rows' kernel features,
//!
//! ME = nm/(n + m) zᵀ(S + γI)⁻¹z.
//!
//! S does not depend on the labels, so it is factorised once for all permutations.

use super::embedding::{self, Embedding};
use super::pooled::{Pooled, contrast_weights};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::numeric::linalg::{Factor, Moments, mean_diagonal, squared_length};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply};
use crate::optimize::{Criterion, hotelling::Hotelling, side::Side};
use crate::resample::{linear::CHUNK_ROWS, significance::Significance};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::Isa;
use crate::{Options, Outcome, Result, Sample};

/// Values within this share of 1 + the observed one are ties. Whitening magnifies the rounding of f32.
const TIE: f64 = 1e-4;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 6,
        name: "me",
        title: "Mean embedding test",
        statistic: "ME statistic",
        takes: &["bandwidth", "locations", "training_share", "ridge", "null"],
        trains_bandwidth: true,
        locations: Some(5),
        ..About::new(Question::TwoSample, 4)
    },
    memory: embedding::memory,
};

/// The ME test. It takes time linear in the rows, and returns where the samples differ most.
pub fn me(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

fn test(pooled: &Pooled) -> Result<Outcome> {
    let options = pooled.options;
    let embedding = Embedding::place(pooled, Power::new)?;
    let (count, total) = (embedding.count(), embedding.tested().rows.len());
    let mut moments = Moments::new(count)?;
    let sums = embedding.sum(0, |features, rows| moments.add(features.top(rows)))?;
    let mut statistic = Statistic::new(&moments.covariance(), count, options)?;
    let values = if embedding.tested().series.is_some() {
        rotated(pooled, &embedding, &statistic.factor)?
    } else {
        sums.resample(&pooled.run, |contrast, n| {
            statistic.at(contrast.iter().map(|&z| z.into()), [n as f64, (total - n) as f64])
        })?
    };
    let significance = if options.is_asymptotic(embedding.tested()) {
        Significance::chi_square(values[0], count, options.alpha)?
    } else {
        let tolerance = Statistic::tolerance(values[0]);
        Significance::from_values(
            values,
            pooled.rules(embedding.tested(), true)?.with_tolerance(tolerance),
        )?
    };
    let witness = embedding.witness_values(&sums)?;
    let mut discriminant = collected(witness.iter().copied())?;
    statistic.factor.solve(&mut discriminant);
    embedding.outcome(significance, &sums, &witness, &discriminant)
}

/// ME under each rotation of a series. That corrects each feature's variance apart, which only
/// uncorrelated features can bear, so they are whitened first.
fn rotated(
    pooled: &Pooled,
    embedding: &Embedding,
    factor: &Factor,
) -> Result<alloc::vec::Vec<f64>> {
    let (whitener, total) = (factor.whitener()?, embedding.tested().rows.len() as f64);
    let mut plain = Matrix::zeros(CHUNK_ROWS, embedding.count())?;
    let whitened = embedding.sum(0, |features, rows| {
        core::mem::swap(features, &mut plain);
        multiply(
            pooled.run.isa,
            plain.top(rows),
            whitener.view(),
            Finish::Store,
            features.target(),
        );
    })?;
    whitened.resample(&pooled.run, |z, n| squared_length(z) * n as f64 * (total - n as f64) / total)
}

/// ME, for one covariance and any labeling.
pub(crate) struct Statistic {
    factor: Factor,
    z: alloc::vec::Vec<f64>,
}

impl Statistic {
    pub fn new(covariance: &[f64], count: usize, options: &Options) -> Result<Self> {
        let ridge = options.ridge(mean_diagonal(covariance, count));
        Ok(Self { factor: Factor::regularised(covariance, count, ridge)?, z: filled(count, 0.0)? })
    }

    pub fn at(&mut self, witness: impl Iterator<Item = f64>, [n, m]: [f64; 2]) -> f64 {
        self.z.iter_mut().zip(witness).for_each(|(z, value)| *z = value);
        self.factor.whiten(&mut self.z) * n * m / (n + m)
    }

    pub fn tolerance(observed: f64) -> f64 {
        TIE * (1.0 + observed)
    }
}

/// The statistic itself, on the training rows.
struct Power(Hotelling);

impl Power {
    fn new(first: usize, total: usize) -> Result<Self> {
        let mut weights = Matrix::zeros(1, total)?;
        contrast_weights(weights.row_mut(0), first);
        Hotelling::new(weights).map(Self)
    }
}

impl Criterion for Power {
    const CAUTION: f64 = 20.0;

    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64> {
        let side = &mut sides[0];
        let used = ..side.count * side.kernel.stride;
        side.derivatives.data_mut()[used].copy_from_slice(&side.kernel.data()[used]);
        self.0.evaluate(isa, &mut side.derivatives, side.count, with_gradient)
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let rows = crate::numeric::testing::noise_matrix(1, 37, 3);
    crate::optimize::check_gradient(&[rows.view()], Power::new(15, 37).unwrap());
}
