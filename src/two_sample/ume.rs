//! The unnormalised mean embedding test (Jitkrittum and others 2016). With the witness
//! w(v) = mean k(x, v) − mean k(y, v) at J locations,
//!
//! UME² = (1/J) Σ w(vⱼ)²,
//!
//! less the part that sampling noise alone would give. Rows of X and Y are never paired.

use super::embedding::{self, Embedding};
use super::pooled::{Pooled, contrast_weights};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::numeric::lanes::dot;
use crate::numeric::product::{Finish, multiply};
use crate::numeric::{linalg, matrix::Matrix, view::View};
use crate::optimize::{Criterion, side::Side};
use crate::resample::significance::Significance;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::{Options, Outcome, Result, Sample};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 5,
        name: "ume",
        title: "Unnormalised mean embedding test",
        statistic: "unbiased UME^2",
        takes: &["bandwidth", "locations", "training_share"],
        trains_bandwidth: true,
        locations: Some(5),
        ..About::new(Question::TwoSample, 4)
    },
    memory: embedding::memory,
};

/// The UME test. It takes time linear in the rows, and returns where the samples differ most.
pub fn ume(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Pooled::test(&DEFINITION, x, y, options, test)
}

fn test(pooled: &Pooled) -> Result<Outcome> {
    let embedding = Embedding::place(pooled, Power::new)?;
    let (count, total) = (embedding.count(), embedding.tested().rows.len());

    // One more feature, the squared distance from the first row's, gives each sample's variance.
    let (mut origin, mut started) = (filled(count, 0.0)?, false);
    let sums = embedding.sum(1, |features, rows| {
        if !core::mem::replace(&mut started, true) {
            origin.copy_from_slice(&features.row(0)[..count]);
        }
        for row in 0..rows {
            let row = features.row_mut(row);
            row[count] = row.iter().zip(&origin).map(|(k, o)| (k - o) * (k - o)).sum();
        }
    })?;
    let values = sums.resample(&pooled.run, |contrast, n| {
        let noise = |rows: usize, shift: f64| {
            let mean = |at: usize| sums.means[at] + shift * f64::from(contrast[at]);
            let offsets =
                origin.iter().enumerate().map(|(at, &origin)| mean(at) - f64::from(origin));
            (mean(count) - offsets.map(|offset| offset * offset).sum::<f64>())
                / (rows - 1).max(1) as f64
        };
        let (m, all) = (total - n, total as f64);
        let squares = linalg::squared_length(&contrast[..count]);
        (squares - noise(n, m as f64 / all) - noise(m, -(n as f64) / all)) / count as f64
    })?;

    let witness = embedding.witness_values(&sums)?;
    let biased = linalg::dot(&witness, &witness) / count as f64;
    let (x_rows, y_rows) = embedding.tested().sides();
    let tolerance =
        1e-5 * (biased + sums.means[count] / (count * x_rows.len().min(y_rows.len())) as f64);
    let significance = Significance::from_values(
        values,
        pooled.rules(embedding.tested(), true)?.with_tolerance(tolerance),
    )?;
    Ok(Outcome {
        biased_statistic: Some(biased),
        ..embedding.outcome(significance, &sums, &witness, &witness)?
    })
}

/// UME² over its standard deviation, which decides the test's power.
struct Power {
    first: usize,
    weights: Matrix,
    /// For each row, the squared weight that it has in the noise that UME² leaves out.
    noise_weights: Matrix,
    projection: Matrix,
    scratch: Matrix,
}

impl Power {
    /// Added to n² × the variance, so that locations that rest on a few rows gain little.
    const FLOOR: f64 = 0.03;

    fn new(first: usize, total: usize) -> Result<Self> {
        let row = || Matrix::zeros(1, total);
        let (mut weights, mut noise_weights) = (row()?, row()?);
        contrast_weights(weights.row_mut(0), first);
        let (x, y) = noise_weights.row_mut(0).split_at_mut(first);
        for side in [x, y] {
            side.fill(1.0 / (side.len() as f32 * (side.len() - 1).max(1) as f32));
        }
        Ok(Self { first, weights, noise_weights, projection: row()?, scratch: row()? })
    }
}

impl Criterion for Power {
    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64> {
        let Side { kernel, derivatives: centred, count, .. } = &mut sides[0];
        let (count, total, per_location) = (*count, kernel.cols, 1.0 / *count as f64);
        let (weights, noise_weights) = (self.weights.data(), self.noise_weights.data());
        let (mut witness, mut unbiased) = (filled(count, 0.0f32)?, 0.0);
        for (j, witness) in witness.iter_mut().enumerate() {
            let (values, scratch) = (kernel.padded_row(j), self.scratch.data_mut());
            let difference = dot(isa, values, weights);
            let mean = crate::numeric::lanes::sum(isa, values) / total as f64;
            let x_mean = mean + difference * (total - self.first) as f64 / total as f64;
            let out = centred.padded_row_mut(j);
            vectorized!(isa, _ => {
                for (range, mean) in [(0..self.first, x_mean), (self.first..total, x_mean - difference)] {
                    out[range.clone()].iter_mut().zip(&values[range]).for_each(|(c, k)| *c = k - mean as f32);
                }
                scratch.iter_mut().zip(out.iter().zip(noise_weights)).for_each(|(s, (c, w))| *s = c * w);
            });
            *witness = difference as f32;
            unbiased += per_location * (difference * difference - dot(isa, scratch, out));
        }

        // The variance is (2/J)² Σ (wᵢ pᵢ)², where pᵢ is row i's centred features times the witness.
        multiply(
            isa,
            View::single_row(&witness),
            centred.top(count),
            Finish::Store,
            self.projection.target(),
        );
        let (projection, pull) = (self.projection.data(), self.scratch.data_mut());
        vectorized!(isa, _ => pull.iter_mut().zip(projection.iter().zip(weights)).for_each(|(s, (p, w))| *s = p * w * w));
        let scale = 4.0 * per_location * per_location;
        let sd = libm::sqrt(
            scale * dot(isa, pull, projection) + Self::FLOOR / (total as f64 * total as f64),
        );
        if with_gradient {
            let (by_value, by_variance) =
                (2.0 * per_location / sd, -unbiased * scale / (sd * sd * sd));
            let through = collected((0..count).map(|j| dot(isa, pull, centred.padded_row(j))))?;
            for (j, (&witness, through)) in witness.iter().zip(through).enumerate() {
                let of_weight = (by_value * f64::from(witness) + by_variance * through) as f32;
                let (of_pull, of_noise) = (by_variance as f32 * witness, by_value as f32);
                let terms = weights.iter().zip(noise_weights).zip(pull.iter());
                vectorized!(isa, _ => for (c, ((w, noise), pull)) in centred.padded_row_mut(j).iter_mut().zip(terms) {
                    *c = of_weight * w + of_pull * pull - of_noise * noise * *c;
                });
            }
        }
        Ok(unbiased / sd)
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let mut rows = crate::numeric::testing::noise_matrix(1, 37, 3);
    (0..15).for_each(|row| rows.row_mut(row)[0] += 1.0);
    crate::optimize::check_gradient(&[rows.view()], Power::new(15, 37).unwrap());
}
