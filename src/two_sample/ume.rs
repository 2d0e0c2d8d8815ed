//! The unnormalised mean embedding test (Jitkrittum and others 2016). With the witness
//! w(v) = mean k(x, v) − mean k(y, v) at J locations,
//!
//! UME² = (1/J) Σ w(vⱼ)²,
//!
//! less the part that sampling noise alone would give. Rows of X and Y are never paired.

use super::embedding::{self, Embedding};
use super::{pooled::Pooled, ume_power::Power};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::numeric::linalg::{dot, squared_length};
use crate::resample::{means::Summed, significance::Significance};
use crate::runtime::buffer::filled;
use crate::{Options, Outcome, Result, Sample};
use alloc::vec::Vec;

/// Values within this share of the terms that cancel in them are ties. Those are summed in f32.
const TIE: f64 = 1e-5;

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
    let (count, tested) = (embedding.count(), embedding.tested());
    let (sums, origin) = sum_with_distances(&embedding)?;

    // What sampling adds to Σ wⱼ² through one sample: its features' variance, over its rows.
    // Its mean features are those of all rows, plus `share` of the witness.
    let noise = |witness: &[f32], rows: usize, share: f64| {
        let mean = |feature: usize| sums.means[feature] + share * f64::from(witness[feature]);
        let offsets = origin.iter().enumerate().map(|(j, &origin)| mean(j) - f64::from(origin));
        let variance = mean(count) - offsets.map(|offset| offset * offset).sum::<f64>();
        variance / (rows - 1).max(1) as f64
    };
    let total = tested.rows.len();
    let values = sums.resample(&pooled.run, |witness, n| {
        let m = total - n;
        let x_noise = noise(witness, n, m as f64 / total as f64);
        let y_noise = noise(witness, m, -(n as f64) / total as f64);
        (squared_length(&witness[..count]) - x_noise - y_noise) / count as f64
    })?;

    let witness = embedding.witness_values(&sums)?;
    let biased = dot(&witness, &witness) / count as f64;
    let (x, y) = tested.sides();
    let typical_noise = sums.means[count] / (count * x.len().min(y.len())) as f64;
    let rules = pooled.rules(tested, true)?.with_tolerance(TIE * (biased + typical_noise));
    let significance = Significance::from_values(values, rules)?;
    let outcome = embedding.outcome(significance, &sums, &witness, &witness)?;
    Ok(Outcome { biased_statistic: Some(biased), ..outcome })
}

/// Sums the features and one more, their squared distance from an origin, which gives each
/// sample's variance. The origin, also returned, is the first row's features.
fn sum_with_distances<'a>(embedding: &'a Embedding) -> Result<(Summed<'a>, Vec<f32>)> {
    let count = embedding.count();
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
    Ok((sums, origin))
}
