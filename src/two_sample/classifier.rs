//! Testing a classifier's scores on rows that it was not trained on.

use super::pooled::Pooled;
use crate::calibrate::labels::Scheme;
use crate::calibrate::linear::Bins;
use crate::calibrate::verdict::Verdict;
use crate::data::units::Units;
use crate::net::train::{DIVERGED, Trainer};
use crate::numeric::tails::normal_tail;
use crate::numeric::{view::View, workers::Run};
use crate::witness::{fitted::Fitted, function::Function};
use crate::{Network, Null, Outcome, Result};
use alloc::vec::Vec;

/// A trained network, without the buffers of its training.
pub(super) struct Classifier {
    network: Fitted,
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
        let network = Fitted::new(Function::trained(&trainer))?;
        let loss_by_epoch = core::mem::take(&mut trainer.loss_by_epoch);
        drop(trainer);
        let logits = network.function().at_rows_by(run, rows, Function::apply_network)?;
        if logits.iter().any(|logit| !logit.is_finite()) {
            return Err(DIVERGED);
        }
        Ok(Self { network, loss_by_epoch, logits })
    }

    pub fn outcome(self, pooled: &Pooled, tested: &Units, verdict: Verdict) -> Result<Outcome> {
        Ok(Outcome {
            witness: Some(pooled.witness(self.network.function())?),
            loss_by_epoch: self.loss_by_epoch,
            row_witness: self.logits,
            ..pooled.outcome(tested, verdict)?
        })
    }
}

/// A difference in mean scores, as observed and under each permutation.
pub(super) struct Permuted {
    pub values: Vec<f64>,
    /// The scores' standard deviation.
    spread: f64,
    pub tolerance: f64,
}

pub(super) fn permute_scores(
    run: &Run,
    tested: &Units,
    resamples: usize,
    baseline: f64,
    score: impl Fn(usize) -> f32,
) -> Result<Permuted> {
    let bins = Bins::new(run, tested, Scheme::Permutation, resamples)?;
    let sums = bins.sum(run, 1, |rows, out| {
        rows.iter().enumerate().for_each(|(at, &row)| out.row_mut(at)[0] = score(row as usize));
    })?;
    let values = bins.resample(run, &sums, |contrast, _| baseline + f64::from(contrast[0]))?;
    let (mean, spread) = (sums.means[0], libm::sqrt(sums.variances[0]));
    Ok(Permuted { values, spread, tolerance: 2e-6 * spread + 2e-7 * mean.abs() })
}

/// Tests whether `score`, a function of a row's index, is higher on average in X than in Y. The
/// statistic is that difference plus `baseline`.
pub(super) fn test_scores(
    pooled: &Pooled,
    tested: &Units,
    baseline: f64,
    score: impl Fn(usize) -> f32,
) -> Result<Verdict> {
    let (options, rules) = (pooled.options, pooled.rules(tested, false)?);
    let resamples = if options.null == Null::Resampled { options.resamples } else { 0 };
    let Permuted { values, spread, tolerance } =
        permute_scores(&pooled.run, tested, resamples, baseline, score)?;
    if options.null == Null::Resampled {
        return Verdict::from_values(values, rules.with_tolerance(tolerance));
    }
    // Corollary 4.2 of Cheng and Cloninger, with the variance of the pooled rows.
    let (x, y) = tested.sides();
    let error = spread * libm::sqrt(1.0 / x.len() as f64 + 1.0 / y.len() as f64);
    let tail =
        |value: f64| if spread > tolerance { normal_tail((value - baseline) / error) } else { 1.0 };
    Verdict::asymptotic(values[0], options.alpha, tail, baseline + 40.0 * error)
}
