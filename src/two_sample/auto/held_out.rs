//! The witness of `auto`: the best of three classifiers, chosen on part of the training rows.

use crate::design::units::Units;
use crate::kernel::bandwidth::{quantile, sampled_squares};
use crate::net::train::Trainer;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{random::Purpose, workers::Run};
use crate::witness::fitted::Fitted;
use crate::witness::function::{Form, Function};
use crate::{Network, Result};

pub(super) const TRAINING_ROWS: usize = 40_000;
const VALIDATION_ROWS: usize = 4000;
/// Training units of each sample below which only the additive classifier is fitted.
const FEWEST_UNITS: usize = 16;
/// A flexible classifier must beat the additive one by this many standard errors.
const MARGIN: f64 = 1.0;
const NETWORK: Network =
    Network { hidden: &[32, 32], epochs: 120, batch: 100, learning_rate: 8e-3, image: None };
/// The network sees this many rows in all, at most.
const NETWORK_ROWS: usize = 600_000;
/// Small samples are soon overfitted, so there is one epoch for this many rows, and at least 40.
const ROWS_PER_EPOCH: usize = 20;
const CHECKPOINTS: usize = 8;
/// Rows of each sample that the kernel witness rests on.
const CENTRES: usize = 128;

pub(super) fn fit(run: &Run, rows: View, training: &Units) -> Result<Fitted> {
    if training.first.min(training.count() - training.first) < FEWEST_UNITS {
        return additive(rows, training);
    }
    let [validation, fitting] = training.split(run, 1, 0.3, VALIDATION_ROWS)?;
    let (checked, first) = (Matrix::gathered(rows, &validation.rows)?, validation.sides().0.len());
    let merit = |function: Function| Ok(separation(&function.at_rows(run, checked.view())?, first));

    let mut best = (merit(additive(rows, &fitting)?.function())?.max(0.5) + MARGIN, None);
    let mut consider = |function: Function| -> Result<()> {
        let merit = merit(function)?;
        if merit > best.0 {
            best = (merit, Some(Fitted::new(function)?));
        }
        Ok(())
    };
    let mut trainer = Trainer::new(run, &NETWORK, rows, fitting.sides(), 0)?;
    let epochs = (fitting.rows.len() / ROWS_PER_EPOCH)
        .clamp(40, NETWORK.epochs)
        .min(NETWORK_ROWS / fitting.rows.len());
    for _ in 0..CHECKPOINTS {
        trainer.train(run, epochs.div_ceil(CHECKPOINTS).max(1))?;
        consider(Function::network(trainer.dense, trainer.fitted()))?;
    }

    let (x, y) = fitting.sides();
    let choose = |rows: &[u32], index: usize| {
        collected(
            run.stream(Purpose::Landmarks, index)
                .subset(rows.len(), CENTRES)?
                .into_iter()
                .map(|at| rows[at as usize]),
        )
    };
    let (x, y) = (choose(x, 3)?, choose(y, 4)?);
    let weights = collected(
        x.iter().map(|_| 1.0 / x.len() as f64).chain(y.iter().map(|_| -1.0 / y.len() as f64)),
    )?;
    let centres = Matrix::gathered(rows, &[x, y].concat())?;
    let median = libm::sqrt(quantile(&mut sampled_squares(run, centres.view(), 256)?, 0.5).into());
    for multiple in [0.1, 0.3] {
        consider(Fitted::expansion(centres.view(), &weights, multiple * median, 0.0)?.function())?;
    }
    best.1.map_or_else(|| additive(rows, training), Ok)
}

/// The standard score of the mean of the `first` values less that of the rest.
fn separation(values: &[f64], first: usize) -> f64 {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (all, (x, y)) = (mean(values), values.split_at(first));
    let variance =
        values.iter().map(|value| (value - all) * (value - all)).sum::<f64>() / values.len() as f64;
    (mean(x) - mean(y))
        / libm::sqrt(variance * (1.0 / x.len() as f64 + 1.0 / y.len() as f64) + 1e-300)
}

/// The log density ratio of independent normal columns, to second order, with each term shrunk by
/// how much of it is noise: one by one if few columns changed, and together if many did.
fn additive(rows: View, training: &Units) -> Result<Fitted> {
    let (x, y) = training.sides();
    let (width, [x, y]) = (rows.cols, [moments(rows, x)?, moments(rows, y)?]);
    let noise = 1.0 / training.sides().0.len() as f64 + 1.0 / training.sides().1.len() as f64;
    // Each column's slope and curvature, with their squared standard scores.
    let terms = collected(x.iter().zip(&y).map(|(x, y)| {
        let (gap, change) = (x[0] - y[0], x[1] - y[1]);
        let variance = 0.5 * (x[1] + y[1]) + 0.01 * gap * gap + 1e-30;
        let wobble = (0.5 * (x[2] + y[2])).max(variance * variance);
        [
            (gap / variance, gap * gap / (variance * noise)),
            (change / wobble, change * change / (wobble * noise)),
        ]
    }))?;
    let alone = 1.0 + libm::log(width as f64);
    let together = [0, 1].map(|order| {
        let total: f64 = terms.iter().map(|term| term[order].1).sum();
        1.0 - (width as f64 + libm::sqrt(2.0 * width as f64)) / total.max(1e-300)
    });
    let (mut numbers, mut constant) = (filled(2 * width + 1, 0.0)?, 0.0);
    for (column, [slope, curvature]) in terms.into_iter().enumerate() {
        // A little of every slope is kept, so that the witness is never flat by mistake.
        let a = slope.0 * (1.0 - alone / slope.1.max(1e-300)).max(together[0]).max(0.02);
        let b = curvature.0
            * (1.0 - (alone + 4.0) / curvature.1.max(1e-300)).max(together[1] - 0.5).max(0.0);
        let (x, y) = (x[column], y[column]);
        let (middle, spread) =
            (0.5 * (x[0] + y[0]), 0.5 * (x[1] + y[1]) + 0.25 * (x[0] - y[0]) * (x[0] - y[0]));
        (numbers[column], numbers[width + column]) = ((a - 2.0 * b * middle) as f32, b as f32);
        constant += b * (middle * middle - spread) - a * middle;
    }
    numbers[2 * width] = constant as f32;
    Fitted::new(Function {
        form: Form::Additive,
        inputs: width,
        sizes: &[],
        constants: [0.0; 3],
        numbers: &numbers,
    })
}

/// Each column's mean, variance, and the variance of its squared deviations.
fn moments(rows: View, chosen: &[u32]) -> Result<alloc::vec::Vec<[f64; 3]>> {
    let (mut moments, share) = (filled(rows.cols, [0.0; 3])?, 1.0 / chosen.len() as f64);
    for &row in chosen {
        moments
            .iter_mut()
            .zip(rows.row(row as usize))
            .for_each(|(m, &value)| m[0] += f64::from(value));
    }
    moments.iter_mut().for_each(|m| m[0] /= chosen.len() as f64);
    for &row in chosen {
        for (m, &value) in moments.iter_mut().zip(rows.row(row as usize)) {
            let square = (f64::from(value) - m[0]) * (f64::from(value) - m[0]);
            (m[1], m[2]) = (m[1] + share * square, m[2] + share * square * square);
        }
    }
    moments.iter_mut().for_each(|m| m[2] -= m[1] * m[1]);
    Ok(moments)
}
