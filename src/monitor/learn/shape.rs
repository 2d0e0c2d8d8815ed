//! Learning the shape of one series from the kept rows: its centre, its cycle and its predictor.

use super::fences::{Bulk, Values};
use super::least_squares::Fit;
use super::period::period;
use crate::monitor::channels::{JUMP, LARGEST, clipped, larger, smaller};
use crate::monitor::cycle::{self, Cycle};
use crate::monitor::predictor::{INPUTS, Past, Weights};
use crate::monitor::series::{Norms, Series, Shape};
use crate::monitor::track::{CLIP, Reading, Track, WILD};
use bytemuck::Zeroable;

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

/// An error's limit is about 4 units, so this puts that of a bare difference just past the largest seen.
const STRIDE: f32 = 0.35;

/// The inputs of the fit are the latest value, the others' differences from it, and a constant.
const PULL: usize = 0;
const CONSTANT: usize = INPUTS;
type Regression = Fit<{ INPUTS + 2 }>;

/// `scratch` has a number for each row, and `ring` holds the state of the longest cycle allowed.
pub(super) fn shape(
    values: Values,
    is_label: bool,
    scratch: &mut [f32],
    ring: &mut [f32],
) -> Shape {
    let bulk = Bulk::of(values, scratch);
    let centre = bulk.median;
    let (mut latest, mut squares) = (f32::NAN, 0.0);
    let (mut least_change, mut largest_change, mut repeats) = (f32::INFINITY, 0.0, false);
    for (row, kept) in scratch.iter_mut().enumerate() {
        let value = values(row);
        repeats |= value == latest;
        if (value - latest).abs() > 0.0 {
            least_change = smaller(least_change, (value - latest).abs());
            largest_change = larger(largest_change, (value - latest).abs());
        }
        latest = if value.is_nan() { latest } else { value };
        *kept = if latest.is_nan() { 0.0 } else { bulk.fenced(latest) - centre };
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
    remove_cycle(scratch, period, ring);

    // The shape starts as a random walk's, in the values' own units.
    let mut shape = Shape { per_unit: 1.0, spread, step, wanders: 1.0, ..Shape::zeroed() };
    shape.weights[PULL] = 1.0;
    find_unit(scratch, &mut shape, least_unit);
    // The second fit knows better which rows are wild.
    for _ in 0..2 {
        refit(scratch, &mut shape);
        find_unit(scratch, &mut shape, least_unit);
    }
    Shape { centre, period, stride: STRIDE * largest_change * shape.per_unit, ..shape }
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

/// Runs a track over the values, and visits the past, the value and the error of each row that it
/// predicts. The shape has no centre and no cycle yet.
fn each_error(values: &[f32], shape: Shape, visit: &mut dyn FnMut(&Past, f32, f32)) {
    let series = Series { shape, norms: Norms::UNLIMITED, ..Series::zeroed() };
    let (mut track, mut reading) = (Track::zeroed(), Reading::default());
    for &value in values {
        let past = track.past;
        track.measure(&series, value, None, false, &mut reading);
        if !reading.signals[JUMP].is_nan() {
            visit(&past, reading.value, reading.signals[JUMP]);
        }
    }
}

/// Makes the unit the root mean square of the errors, each clipped as a track clips them.
fn find_unit(values: &[f32], shape: &mut Shape, least: f32) {
    /// A round that takes off less than this has found no wild error.
    const SETTLED: f32 = 0.95;
    // Nothing is clipped in the first round, which is in units of the whole spread.
    rescale(shape, larger(least * shape.per_unit, shape.spread));
    for round in 0..CLIPPING_ROUNDS {
        let (reach, mut squares, mut count) = (if round == 0 { LARGEST } else { CLIP }, 0.0, 0.0);
        each_error(values, *shape, &mut |_, _, error| {
            let error = clipped(error, reach);
            (squares, count) = (squares + f64::from(error * error), count + 1.0);
        });
        let unit = larger(least * shape.per_unit, libm::sqrtf((squares / count) as f32));
        rescale(shape, unit);
        if round > 0 && unit > SETTLED {
            break;
        }
    }
}

/// Takes this many of the present units as the new one.
fn rescale(shape: &mut Shape, unit: f32) {
    let Shape { per_unit, spread, step, weights, .. } = shape;
    [per_unit, spread, step, &mut weights[CONSTANT]].into_iter().for_each(|size| *size /= unit);
}

/// Fits the weights again, and judges whether the series wanders.
fn refit(values: &[f32], shape: &mut Shape) {
    let (mut fit, mut level) = (Regression::EMPTY, Fit::<2>::EMPTY);
    each_error(values, *shape, &mut |past, value, error| {
        if error.abs() <= WILD {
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
    *shape = Shape { weights, looks, wanders: u8::from(wanders).into(), ..*shape };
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
