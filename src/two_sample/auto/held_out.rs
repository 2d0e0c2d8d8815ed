//! The witness of `auto`: the best of three classifiers, chosen on part of the training rows.

use super::additive::FittedAdditive;
use crate::design::units::Units;
use crate::kernel::bandwidth::rough_median_distance;
use crate::net::train::Trainer;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::collected;
use crate::runtime::{random::Purpose, workers::Run};
use crate::witness::fitted::{FittedExpansion, FittedNetwork};
use crate::witness::function::Function;
use crate::{Network, Result};

/// Rows to train on, at most. This and the other limits keep the classifier's time bounded.
pub(super) const TRAINING_ROWS: usize = 40_000;
/// The part of those that chooses among the classifiers, and its most rows.
const VALIDATION_SHARE: f64 = 0.3;
const VALIDATION_ROWS: usize = 4000;
/// With fewer training units in a sample, that choice would be chance, so only the additive
/// classifier is fitted.
const FEWEST_UNITS: usize = 16;
/// A flexible classifier must beat the additive one by this many standard errors.
const MARGIN: f64 = 1.0;
/// The additive one is credited with this separation at least, so that its bad luck lets no noise in.
const LEAST_SEPARATION: f64 = 0.5;

pub(super) const NETWORK: Network =
    Network { hidden: &[32, 32], epochs: 120, batch: 100, learning_rate: 8e-3, image: None };
/// The network sees this many rows in all, at most.
const NETWORK_ROWS: usize = 600_000;
/// Small samples are soon overfitted, so there is one epoch for this many rows, down to the fewest.
const ROWS_PER_EPOCH: usize = 20;
const FEWEST_EPOCHS: usize = 40;
/// Times that the network is tried during its training, which is early stopping.
const CHECKPOINTS: usize = 8;

/// Rows of each sample that the kernel witness rests on.
const CENTRES: usize = 128;
/// Its bandwidths, as shares of the median distance. They are narrow, since the other two
/// classifiers already see broad differences.
const BANDWIDTHS: [f64; 2] = [0.1, 0.3];
/// Pairs of centres that give that median.
const MEDIAN_PAIRS: usize = 256;

pub(super) enum Fitted {
    Additive(FittedAdditive),
    Network(FittedNetwork),
    Kernel(FittedExpansion),
}

impl Fitted {
    pub fn function(&self) -> Function<'_> {
        match self {
            Self::Additive(additive) => additive.function(),
            Self::Network(network) => network.function(),
            Self::Kernel(expansion) => expansion.function(),
        }
    }
}

/// `whole` has the weights of the `training` rows.
pub(super) fn fit(run: &Run, rows: View, [training, whole]: [&Units; 2]) -> Result<Fitted> {
    let additive = |units: &Units| FittedAdditive::new(rows, units).map(Fitted::Additive);
    let additive_on_all = || additive(&training.drawn_by_weight(run, whole)?);
    if training.fewest() < FEWEST_UNITS {
        return additive_on_all();
    }
    let [validation, fitting] = training.split(run, 1, VALIDATION_SHARE, VALIDATION_ROWS)?;
    let (validation, fitting) =
        (validation.drawn_by_weight(run, whole)?, fitting.drawn_by_weight(run, whole)?);
    let validation_rows = Matrix::gathered(rows, &validation.rows)?;
    let merit = |fitted: &Fitted| {
        let values = fitted.function().at_rows(run, validation_rows.view())?;
        Ok(separation(&values, validation.sides().0.len()))
    };

    let mut to_beat = merit(&additive(&fitting)?)?.max(LEAST_SEPARATION) + MARGIN;
    let mut best = None;
    let mut consider = |candidate: Fitted| {
        let merit = merit(&candidate)?;
        if merit > to_beat {
            (to_beat, best) = (merit, Some(candidate));
        }
        Ok(())
    };
    offer_networks(run, rows, &fitting, &mut consider)?;
    offer_kernels(run, rows, &fitting, &mut consider)?;
    best.map_or_else(additive_on_all, Ok)
}

type Consider<'a> = &'a mut dyn FnMut(Fitted) -> Result<()>;

/// One network, at each checkpoint of its training.
fn offer_networks(run: &Run, rows: View, fitting: &Units, consider: Consider) -> Result<()> {
    let count = fitting.rows.len();
    let wanted = (count / ROWS_PER_EPOCH).clamp(FEWEST_EPOCHS, NETWORK.epochs);
    let epochs = wanted.min(NETWORK_ROWS / count);
    let mut trainer = Trainer::new(run, &NETWORK, rows, fitting.sides(), 0)?;
    for _ in 0..CHECKPOINTS {
        trainer.train(run, epochs.div_ceil(CHECKPOINTS).max(1))?;
        consider(Fitted::Network(FittedNetwork::of(&trainer)?))?;
    }
    Ok(())
}

/// The mean kernel value to some rows of X less that to some rows of Y, at each bandwidth.
fn offer_kernels(run: &Run, rows: View, fitting: &Units, consider: Consider) -> Result<()> {
    let (x, y) = fitting.sides();
    let x = run.stream(Purpose::Landmarks, 3).choose(x, CENTRES)?;
    let y = run.stream(Purpose::Landmarks, 4).choose(y, CENTRES)?;
    let x_weights = core::iter::repeat_n(1.0 / x.len() as f64, x.len());
    let y_weights = core::iter::repeat_n(-1.0 / y.len() as f64, y.len());
    let weights = collected(x_weights.chain(y_weights))?;
    let centres = Matrix::gathered(rows, &[x, y].concat())?;
    let median = rough_median_distance(run, centres.view(), MEDIAN_PAIRS)?;
    for share in BANDWIDTHS {
        let witness = FittedExpansion::new(centres.view(), &weights, share * median, 0.0)?;
        consider(Fitted::Kernel(witness))?;
    }
    Ok(())
}

/// The standard score of the mean of the `first` values less that of the rest. It is 0 if all are equal.
fn separation(values: &[f64], first: usize) -> f64 {
    const LEAST_VARIANCE: f64 = 1e-300;
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (x, y) = values.split_at(first);
    let pooled_mean = mean(values);
    let squares = values.iter().map(|value| (value - pooled_mean) * (value - pooled_mean));
    let pooled_variance = squares.sum::<f64>() / values.len() as f64;
    let per_row = 1.0 / x.len() as f64 + 1.0 / y.len() as f64;
    (mean(x) - mean(y)) / libm::sqrt(pooled_variance * per_row + LEAST_VARIANCE)
}
