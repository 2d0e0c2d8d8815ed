//! Testing a classifier's scores on rows that it was not trained on.

use super::pooled::Pooled;
use crate::design::units::Units;
use crate::method::memory::{F64, Size};
use crate::net::train::{DIVERGED, Trainer};
use crate::numeric::tails::{NORMAL_REACH, normal_tail};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::labels::Scheme;
use crate::resample::linear::Bins;
use crate::resample::means::Summed;
use crate::resample::significance::{Rules, Significance};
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
            witness: pooled.witness(self.network.function())?,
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

/// A classifier, and its test on the rows that it was not trained on.
pub(super) struct HeldOut<'a> {
    classifier: Classifier,
    tested: &'a Units,
    pub significance: Significance,
}

impl<'a> HeldOut<'a> {
    /// Trains on the first of two parts of the rows, and tests the `score` of the logit at each
    /// row of the second. `PLAIN` and `baseline` are as in [`test_scores`].
    pub fn test<const PLAIN: bool>(
        run: &Run,
        options: &Options,
        rows: View,
        [training, tested]: &'a [Units; 2],
        baseline: f64,
        score: impl Fn(f64) -> f32,
    ) -> Result<Self> {
        if !PLAIN {
            // Too few clusters are refused before the training, not after it.
            Rules::new(options.alpha, tested, Scheme::Permutation, false)?;
        }
        let classifier = Classifier::fit(run, &options.network, rows, training.sides(), 0)?;
        let score = |row: usize| score(classifier.logits[row]);
        let significance = test_scores::<PLAIN>(run, options, tested, baseline, score)?;
        Ok(Self { classifier, tested, significance })
    }

    pub fn outcome(self, pooled: &Pooled) -> Result<Outcome> {
        let Self { classifier, tested, significance } = self;
        let effect =
            Effect::new(&pooled.run, &classifier.logits, 0.0, tested, pooled.options.alpha)?;
        Ok(Outcome { effect: Some(effect), ..classifier.outcome(pooled, tested, significance)? })
    }
}

/// Scores are rounded to f32 and summed in f32, so differences in their means are ties within these
/// shares of their spread and of their mean.
const TIE_OF_SPREAD: f64 = 2e-6;
const TIE_OF_MEAN: f64 = 2e-7;

/// Tests whether `score`, a function of a row's index, is higher on average in X than in Y. The
/// statistic is that difference plus `baseline`.
///
/// `PLAIN` promises independent rows and a resampled null. Firmware that makes no other
/// call then holds none of the code for those.
pub(super) fn test_scores<const PLAIN: bool>(
    run: &Run,
    options: &Options,
    tested: &Units,
    baseline: f64,
    score: impl Fn(usize) -> f32,
) -> Result<Significance> {
    let (alpha, scheme) = (options.alpha, Scheme::Permutation);
    let (rules, resamples) = match PLAIN {
        true => (Rules::exchangeable(alpha, tested, scheme, false), options.resamples),
        false => (Rules::new(alpha, tested, scheme, false)?, options.drawn(tested)),
    };
    let feature = |rows: &[u32], out: &mut Matrix| {
        rows.iter().enumerate().for_each(|(at, &row)| out.row_mut(at)[0] = score(row as usize));
    };
    let statistic = |difference: &[f32], _| baseline + f64::from(difference[0]);
    let (values, mean, variance) = if PLAIN {
        let bins = Bins::new(run, tested, scheme, resamples)?;
        let sums = bins.sum(run, 1, feature)?;
        (bins.resample(run, &sums, statistic)?, sums.means[0], sums.variances[0])
    } else {
        let sums = Summed::new(run, tested, (scheme, resamples), 1, feature)?;
        (sums.resample(run, statistic)?, sums.means[0], sums.variances[0])
    };
    let spread = libm::sqrt(variance);
    let tolerance = TIE_OF_SPREAD * spread + TIE_OF_MEAN * mean.abs();
    if PLAIN || !options.is_asymptotic(tested) {
        return Significance::from_values(values, rules.with_tolerance(tolerance));
    }
    // Corollary 4.2 of Cheng and Cloninger, with the variance of the pooled rows.
    let (x, y) = tested.sides();
    let error = spread * libm::sqrt(1.0 / x.len() as f64 + 1.0 / y.len() as f64);
    let tail =
        |value: f64| if spread > tolerance { normal_tail((value - baseline) / error) } else { 1.0 };
    Significance::asymptotic(values[0], options.alpha, tail, baseline + NORMAL_REACH * error)
}
