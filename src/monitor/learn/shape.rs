//! Learning the shape of one series from the kept rows: its centre, its cycle and its predictor.

use super::least_squares::Fit;
use super::period::period;
use crate::monitor::channels::{LARGEST, clipped, larger, smaller};
use crate::monitor::cycle::{self, Cycle};
use crate::monitor::predictor::{INPUTS, Past, Weights};
use crate::monitor::series::Shape;
use crate::monitor::track::{CLIP, WILD};
use bytemuck::Zeroable;

/// Values are drawn in to this many times the distance between the quantiles that leave out this
/// share on each side, so that an error code does not decide a fit.
const FENCE: f32 = 1.0;
const TAIL: f32 = 0.01;
/// An input stays if the square of its t statistic passes this.
const USEFUL: f64 = 7.0;
/// The same for the pull back to a level. A random walk's pull seems to pass 12 one time in a
/// hundred, and taking it for steady costs false alarms, so this is stricter.
const STEADY: f64 = 25.0;
/// A series that its past predicts no better than this, as a ratio of variances, is not wandering.
const PREDICTABLE: f64 = 1.5;
/// Each round of clipping leaves a twentieth of what one wild error adds to the usual one.
const CLIPPING_ROUNDS: usize = 5;
/// The usual error is at least this share of the spread, which is well above f32's rounding, and
/// this share of a coarse sensor's step.
const LEAST_SHARE: f32 = 1e-3;
const STEP_SHARE: f32 = 0.5;

/// The inputs of the fit are the latest value, the others' differences from it, and a constant.
const PULL: usize = 0;
const CONSTANT: usize = INPUTS;
type Regression = Fit<{ INPUTS + 2 }>;

/// A series' value at each kept row, or NaN.
pub(super) type Values<'a> = &'a dyn Fn(usize) -> f32;

/// The median, and the fences that values are drawn in to. `scratch` has a number for each row.
pub(super) fn centre_and_fences(values: Values, scratch: &mut [f32]) -> (f32, [f32; 2]) {
    let mut count = 0;
    for value in (0..scratch.len()).map(values).filter(|value| !value.is_nan()) {
        scratch[count] = value;
        count += 1;
    }
    let mut quantile = |share: f32| match count {
        0 => 0.0,
        _ => *scratch[..count].select_nth_unstable_by(rank(share, count), f32::total_cmp).1,
    };
    let (low, high) = (quantile(TAIL), quantile(1.0 - TAIL));
    (quantile(0.5), [low - FENCE * (high - low), high + FENCE * (high - low)])
}

fn rank(share: f32, count: usize) -> usize {
    ((share * (count - 1) as f32 + 0.5) as usize).min(count - 1)
}

/// NaN stays NaN.
pub(super) fn fenced(value: f32, [low, high]: [f32; 2]) -> f32 {
    smaller(larger(value, low), high)
}

/// `scratch` has a number for each row, and `ring` holds the state of the longest cycle allowed.
pub(super) fn shape(
    values: Values,
    is_label: bool,
    scratch: &mut [f32],
    ring: &mut [f32],
) -> Shape {
    let (centre, fences) = centre_and_fences(values, scratch);
    let (mut latest, mut squares) = (f32::NAN, 0.0);
    let (mut least_change, mut repeats) = (f32::INFINITY, false);
    for (row, kept) in scratch.iter_mut().enumerate() {
        let value = values(row);
        repeats |= value == latest;
        if (value - latest).abs() > 0.0 {
            least_change = smaller(least_change, (value - latest).abs());
        }
        latest = if value.is_nan() { latest } else { value };
        *kept = if latest.is_nan() { 0.0 } else { fenced(latest, fences) - centre };
        squares += f64::from(*kept * *kept);
    }
    let spread = libm::sqrtf((squares / scratch.len() as f64) as f32);
    let step = match (is_label, least_change.is_finite() && repeats) {
        (true, _) => 1.0,
        (_, true) => least_change,
        _ => 0.0,
    };
    // A constant's values are scaled so that 1 is a change too small to be rounding.
    let least_unit = larger(LEAST_SHARE * spread, STEP_SHARE * step);
    let least_unit = if least_unit > 0.0 { larger(least_unit, 1.0 / LARGEST) } else { 1.0 };

    let period = period(scratch).filter(|&period| cycle::state_len(period) <= ring.len());
    let period = period.unwrap_or(0.0);
    (0..).zip(scratch.iter_mut()).for_each(|(row, kept)| *kept = values(row) - centre);
    let mut weights = Weights::zeroed();
    weights[PULL] = 1.0;
    let stride = usual_error(scratch, &weights, least_unit);
    remove_cycle(scratch, period, ring);

    let mut unit = usual_error(scratch, &weights, least_unit);
    let mut pull = 0.0;
    // The second fit knows better which rows are wild.
    for _ in 0..2 {
        (weights, pull) = fitted(scratch, &weights, unit);
        unit = usual_error(scratch, &weights, least_unit);
    }
    weights[CONSTANT] /= unit;
    Shape {
        centre,
        per_unit: 1.0 / unit,
        spread: spread / unit,
        step: step / unit,
        looks: pull.abs(),
        wanders: u8::from(pull <= 0.0).into(),
        period,
        stride: stride / unit,
        weights,
    }
}

/// The first cycle, which nothing predicts, becomes missing.
fn remove_cycle(values: &mut [f32], period: f32, state: &mut [f32]) {
    state.fill(0.0);
    for value in values {
        let Some(mut cycle) = Cycle::take(period, &mut &mut *state) else { return };
        let left = cycle.forecast().map_or(f32::NAN, |forecast| *value - forecast.swing);
        cycle.push(core::mem::replace(value, left), false);
    }
}

/// Visits the past and the error of each row that can be predicted, as a track would meet them.
fn each_error(
    values: &[f32],
    weights: &Weights,
    unit: f32,
    visit: &mut dyn FnMut(&Past, f32, f32),
) {
    let (mut past, mut was_large) = (Past::zeroed(), false);
    for &value in values {
        let predicted = past.predict(weights);
        let error = value - predicted;
        match (value.is_nan(), past.is_ready()) {
            (true, true) => past.push(predicted),
            (true, false) => {}
            (false, false) => past.push(value),
            (false, true) => {
                visit(&past, value, error);
                let is_lone_and_wild = !was_large && error.abs() > WILD * unit;
                past.push(if is_lone_and_wild {
                    predicted + clipped(error, CLIP * unit)
                } else {
                    value
                });
                was_large = error.abs() > CLIP * unit;
            }
        }
    }
}

/// The root mean square of the errors, each clipped as a track clips them.
fn usual_error(values: &[f32], weights: &Weights, least: f32) -> f32 {
    let mut unit = LARGEST;
    for _ in 0..CLIPPING_ROUNDS {
        let (mut squares, mut count) = (0.0, 0.0);
        each_error(values, weights, unit, &mut |_, _, error| {
            let error = clipped(error, CLIP * unit);
            (squares, count) = (squares + f64::from(error * error), count + 1.0);
        });
        let before =
            core::mem::replace(&mut unit, larger(least, libm::sqrtf((squares / count) as f32)));
        /// A round that takes off less than this has found no wild error.
        const SETTLED: f32 = 0.95;
        if unit > SETTLED * before {
            break;
        }
    }
    unit
}

/// Better weights, and the independent looks at the level that a row gives. Those are negative if
/// the series wanders.
fn fitted(values: &[f32], weights: &Weights, unit: f32) -> (Weights, f32) {
    let (mut fit, mut level) = (Regression::EMPTY, Fit::<2>::EMPTY);
    each_error(values, weights, unit, &mut |past, value, error| {
        if error.abs() <= WILD * unit {
            let latest = past.inputs[PULL];
            let mut row = [value - latest; INPUTS + 2];
            row.iter_mut().zip(past.inputs).for_each(|(to, input)| *to = input - latest);
            (row[PULL], row[CONSTANT]) = (latest, 1.0);
            fit.add(row);
            level.add([1.0, value]);
        }
    });
    level.set(0, true);
    fit.set(CONSTANT, true);
    fit.set(PULL, true);
    keep_useful(&mut fit, 1..CONSTANT);
    let pull = if fit.weight(PULL) < 0.0 { fit.evidence(PULL) } else { 0.0 };
    let wanders = pull < STEADY && level.left() > PREDICTABLE * fit.left();
    if wanders {
        fit.set(PULL, false);
        keep_useful(&mut fit, 1..CONSTANT + 1);
    }
    let mut weights: Weights = core::array::from_fn(|input| fit.weight(input) as f32);
    let of_others: f32 = weights[1..CONSTANT].iter().sum();
    // With no sign that the latest value matters, as in a constant, the level alone predicts.
    weights[PULL] += if wanders || fit.has(PULL) { 1.0 - of_others } else { -of_others };
    let looks = (pull.max(1.0) / (2.0 * fit.rows.max(1.0))) as f32;
    (weights, if wanders { -looks } else { looks })
}

/// Takes these inputs in, and then leaves out the weakest until all that remain are useful.
fn keep_useful(fit: &mut Regression, inputs: core::ops::Range<usize>) {
    inputs.clone().for_each(|input| fit.set(input, true));
    loop {
        let taken = inputs.clone().filter(|&input| fit.has(input));
        match taken.min_by(|&a, &b| fit.evidence(a).total_cmp(&fit.evidence(b))) {
            Some(weakest) if fit.evidence(weakest) < USEFUL => fit.set(weakest, false),
            _ => return,
        }
    }
}
