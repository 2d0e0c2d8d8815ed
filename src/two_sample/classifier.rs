//! Testing a classifier's scores on rows that it was not trained on.

use super::pooled::Pooled;
use crate::design::units::Units;
use crate::method::memory::{F64, Size};
use crate::net::train::{DIVERGED, Trainer};
use crate::numeric::tails::normal_tail;
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::labels::Scheme;
use crate::resample::means::Summed;
use crate::resample::significance::Significance;
use crate::runtime::workers::Run;
use crate::witness::fitted::FittedNetwork;
use crate::{Effect, Network, Options, Outcome, Result};
use alloc::vec::Vec;

/// A trained network, without the buffers of its training.
pub(super) struct Classifier {
    network: FittedNetwork,
    loss_by_epoch: Vec<f64>,
    /// The logit at every row.
    pub logits: Vec<f64>,
}

impl Classifier {
    pub fn fit(
        run: &Run,
        network: &Network,
        rows: View,
        sides: (&[u32], &[u32]),
        round: usize,
    ) -> Result<Self> {
        let mut trainer = Trainer::new(run, network, rows, sides, round)?;
        trainer.train(run, network.epochs)?;
        let network = FittedNetwork::of(&trainer)?;
        let loss_by_epoch = core::mem::take(&mut trainer.loss_by_epoch);
        drop(trainer);
        let logits = network.logit().at_rows(run, rows)?;
        if logits.iter().any(|logit| !logit.is_finite()) {
            return Err(DIVERGED);
        }
        Ok(Self { network, loss_by_epoch, logits })
    }

    pub fn outcome(
        self,
        pooled: &Pooled,
        tested: &Units,
        significance: Significance,
    ) -> Result<Outcome> {
        Ok(Outcome {
            witness: Some(pooled.witness(self.network.function())?),
            loss_by_epoch: self.loss_by_epoch,
            row_witness: self.logits,
            ..pooled.outcome(tested, significance)?
        })
    }
}

/// The most bytes that training one classifier takes.
pub(super) fn memory(size: &Size, options: &Options) -> f64 {
    let Network { hidden, batch, epochs, .. } = options.network;
    let training = match options.network.image {
        #[cfg(feature = "conv")]
        Some(image) => {
            let logits = F64 * size.rows;
            image.training_bytes(batch.min(size.rows as usize), options.threads) + logits
        }
        _ => size.network(hidden, batch),
    };
    let losses = 2.0 * F64 * epochs as f64;
    training + losses
}

/// Trains on some rows, and tests the `score` of each other row's logit, as [`test_scores`] does.
pub(super) fn held_out(pooled: &Pooled, baseline: f64, score: fn(f64) -> f32) -> Result<Outcome> {
    let [training, tested] = pooled.split(usize::MAX)?;
    pooled.rules(&tested, false)?;
    let network = &pooled.options.network;
    let classifier =
        Classifier::fit(&pooled.run, network, pooled.rows.view(), training.sides(), 0)?;
    let significance = test_scores(pooled, &tested, baseline, |row| score(classifier.logits[row]))?;
    let effect =
        Some(Effect::new(&pooled.run, &classifier.logits, 0.0, &tested, pooled.options.alpha)?);
    Ok(Outcome { effect, ..classifier.outcome(pooled, &tested, significance)? })
}

/// Writes `score`, a function of a row's index, as the one feature of some rows.
pub(super) fn as_feature(score: impl Fn(usize) -> f32) -> impl FnMut(&[u32], &mut Matrix) {
    move |rows, out| {
        rows.iter().enumerate().for_each(|(at, &row)| out.row_mut(at)[0] = score(row as usize));
    }
}

/// Differences in mean scores this close are ties, for scores with this mean and variance.
pub(super) fn tolerance(mean: f64, variance: f64) -> f64 {
    2e-6 * libm::sqrt(variance) + 2e-7 * mean.abs()
}

/// Tests whether `score`, a function of a row's index, is higher on average in X than in Y. The
/// statistic is that difference plus `baseline`.
pub(super) fn test_scores(
    pooled: &Pooled,
    tested: &Units,
    baseline: f64,
    score: impl Fn(usize) -> f32,
) -> Result<Significance> {
    let (options, rules) = (pooled.options, pooled.rules(tested, false)?);
    let (run, scheme) = (&pooled.run, (Scheme::Permutation, options.drawn(tested)));
    let summed = Summed::new(run, tested, scheme, 1, as_feature(score))?;
    let values = summed.resample(run, |contrast, _| baseline + f64::from(contrast[0]))?;
    let (spread, tolerance) =
        (libm::sqrt(summed.variances[0]), tolerance(summed.means[0], summed.variances[0]));
    if !options.is_asymptotic(tested) {
        return Significance::from_values(values, rules.with_tolerance(tolerance));
    }
    // Corollary 4.2 of Cheng and Cloninger, with the variance of the pooled rows.
    let (x, y) = tested.sides();
    let error = spread * libm::sqrt(1.0 / x.len() as f64 + 1.0 / y.len() as f64);
    let tail =
        |value: f64| if spread > tolerance { normal_tail((value - baseline) / error) } else { 1.0 };
    Significance::asymptotic(values[0], options.alpha, tail, baseline + 40.0 * error)
}
