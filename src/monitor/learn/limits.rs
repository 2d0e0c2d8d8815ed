//! The limits that give a wanted number of rows between false alarms.
//!
//! The reference is seldom long enough to show a channel's rarest values, so its tail is
//! extrapolated in two ways, and the wider wins: from its moments, and from its extremes.

use super::tally::{Moments, Runs, TAIL, Tail, Tally};
use crate::monitor::channels::*;
use crate::monitor::series::{Norms, Series};
use crate::monitor::track::CLIP;
use libm::{expf, logf, sqrtf};

/// A series' false alarms are shared between this many sides of channels. It is fewer than there
/// are, since neighbours pass their limits together.
const SHARES: f32 = 11.0;
/// A normal channel's largest value in the reference stays under the level that it passes once in
/// this many such references. A larger one shows a heavier tail.
const PLAUSIBLE: f32 = 4.0;
/// Any limit lies at least this factor past the reference's extreme, if that is rarer than asked.
const BEYOND: f32 = 1.1;
/// A peak counts as at most this many times the next, so that one glitch does not blind a series.
const GLITCH: f32 = 3.0;
/// However seldom the reference showed them, it takes this many steps of a coarse sensor close
/// together to raise an alarm, and this many missing cells or values at a rail.
const FEWEST_STEPS: f32 = 2.5;
const FEWEST_MISSING: f32 = 6.0;
const FEWEST_AT_RAIL: f32 = 4.0;
/// The least variance that each signal is taken to have.
const LEAST_VARIANCES: Signals = [1.0, 1.0, 0.05, 0.02, 0.25, 0.0, 0.0];
/// A run is a fault at this many times the reference's longest, and no sooner than this many rows.
/// The longest grows with the logarithm of the rows, so that covers a million for a few hundred.
const LONGER_RUN: f32 = 3.0;
const SHORTEST_GAP: f32 = 8.0;
const SHORTEST_REPEATS: f32 = 10.0;
/// One outage in the reference counts as a run of no more than this many rows.
const LONE_RUN: f32 = 32.0;
/// A series that had one run for this share of the reference has no limit on them.
const MOSTLY_STILL: f32 = 0.5;
/// A cycle has stopped at this share of the least variance that the reference showed.
const FADED: f32 = 0.4;
/// The index that a normal tail seems to have, and the errors that it takes to half believe another.
const NORMAL_INDEX: f32 = 0.12;
const DOUBTED_ERRORS: f32 = 6.0;
/// A short reference's peaks cannot carry a limit far: past the largest by its own size for every
/// so many rows.
const CARRYING_ROWS: f32 = 1500.0;
/// A wandering level's limit is half its range, and this share of what a random walk would add.
const WALK: f32 = 0.7;
/// The share is less for a series that came back to its level this often, as one walk in fifty does.
const TETHERED_LOOKS: f32 = 5.0;
const TETHERED_WALK: f32 = 0.33;
/// A channel's variance is at least this share of what independent signals would give it.
const WHITE: f32 = 0.8;
/// For a reference up to this long, limits widen by this many of the signal's standard deviations.
/// That falls with the square of the rows. Both were set on real recordings.
const SHORT_ROWS: f32 = 400.0;
const DRIFT: f32 = 0.75;
/// That applies in full once the spread passes the usual error by this share, and not to white noise.
const CLEAR_MEMORY: f32 = 0.05;

/// The normal deviate that is passed once in so many independent draws, very nearly.
fn deviate(draws: f32) -> f32 {
    let twice_log = 2.0 * logf(larger(draws, 8.0));
    sqrtf(twice_log - logf(core::f32::consts::TAU * twice_log) + 0.25)
}

/// The chances that a row gives a channel to reach a rare level afresh.
fn chances(weight: f32) -> f32 {
    smaller(1.0, 3.0 * sqrtf(weight) * sqrtf(sqrtf(weight)))
}

/// The rows between false alarms for one side of one channel.
#[derive(Clone, Copy)]
pub(super) struct Aim(f32);

impl Aim {
    pub fn new(run_length: usize, series: usize) -> Self {
        Self(run_length as f32 * series as f32 * SHARES)
    }

    pub fn threshold(self) -> f32 {
        deviate(self.0)
    }

    pub fn norms(self, series: &Series, tally: &Tally) -> Norms {
        let mut limits = [[NEVER; 2]; COUNT];
        for (index, sides) in limits.iter_mut().enumerate() {
            for side in [BELOW, ABOVE] {
                if is_watched(series, tally, CHANNELS[index].signal, side) {
                    sides[side] = self.limit(series, tally, index, side).clamp(LEAST_LIMIT, NEVER);
                }
            }
        }
        let rows = tally.signals[MISSING].rows;
        let run = |Runs { longest: [first, second], .. }, shortest: f32| {
            let usual = smaller(first, larger(GLITCH * second, LONE_RUN));
            let is_watched = first < MOSTLY_STILL * rows && !series.source.is_relation();
            if is_watched { larger(shortest, LONGER_RUN * usual) } else { NEVER }
        };
        let has_values = tally.range[0] <= tally.range[1];
        Norms {
            centres: series.norms.centres,
            limits,
            gap: run(tally.gaps, SHORTEST_GAP),
            repeats: if series.source.is_label() || !has_values {
                NEVER
            } else {
                run(tally.repeats, SHORTEST_REPEATS)
            },
            swing: if tally.least_swing < NEVER { FADED * tally.least_swing } else { 0.0 },
            range: if has_values { tally.range } else { [0.0; 2] },
        }
    }

    fn limit(self, series: &Series, tally: &Tally, index: usize, side: usize) -> f32 {
        let Channel { signal, weight } = CHANNELS[index];
        let rows = tally.signals[signal].rows;
        let wanted = deviate(self.0 * chances(weight));
        let seen = deviate(PLAUSIBLE * rows * chances(weight));
        let from_extreme = tally.extremes[index][side] * wanted / seen;
        let from_moments = from_moments(series, tally, index, side, wanted);
        let from_moments = from_moments + unseen_drift(series, tally, signal);
        let fewest = match signal {
            ERROR | NOISE => FEWEST_STEPS * smaller(series.shape.step, CLIP) * weight,
            MISSING => FEWEST_MISSING * weight,
            RAIL => FEWEST_AT_RAIL * weight,
            _ => 0.0,
        };
        match signal {
            JUMP => larger(wanted, self.of_tail(tally.tails[side], rows)),
            LEVEL => larger(BEYOND * from_extreme, smaller(from_moments, self.walk(series, tally))),
            _ => larger(larger(from_extreme, from_moments), fewest),
        }
    }

    /// Extrapolates the errors as a normal tail would go, and further by as much as their tail index
    /// passes a normal one's.
    fn of_tail(self, Tail { count, index, peaks }: Tail, rows: f32) -> f32 {
        let heavier = larger(0.0, index - NORMAL_INDEX) * count / (count + DOUBTED_ERRORS);
        let rarer = larger(1.0, self.0 * count / rows);
        let normal = TAIL * self.threshold() / deviate(rows / larger(count, 1.0));
        let fitted = normal * expf(heavier * logf(rarer));
        if self.0 < rows {
            return fitted;
        }
        let largest = smaller(peaks[0], GLITCH * larger(1.0, peaks[1]));
        let normal_reach = self.threshold() / deviate(rows);
        let reach = larger(normal_reach, 1.0 + rows / CARRYING_ROWS);
        larger(BEYOND * largest, smaller(fitted, reach * largest))
    }

    /// How far a random walk with the reference's range gets, in the rows between a series' alarms.
    fn walk(self, series: &Series, tally: &Tally) -> f32 {
        let [below, above] = tally.extremes[LEADERS[LEVEL]];
        let references = self.0 / SHARES / tally.signals[LEVEL].rows;
        let looks = series.shape.looks * tally.signals[LEVEL].rows;
        let share = if looks > TETHERED_LOOKS { TETHERED_WALK } else { WALK };
        larger(1.0, below + above) * (0.5 + share * sqrtf(references))
    }
}

/// A short reference cannot show how far a sensor with any memory strays over longer spans.
fn unseen_drift(series: &Series, tally: &Tally, signal: usize) -> f32 {
    let moments = tally.signals[signal];
    let memory = ((series.shape.spread - 1.0) / CLEAR_MEMORY).clamp(0.0, 1.0);
    let shortness = smaller(1.0, SHORT_ROWS / moments.rows);
    DRIFT * memory * shortness * shortness * sqrtf(moments.variance)
}

fn is_watched(series: &Series, tally: &Tally, signal: usize, side: usize) -> bool {
    let source = &series.source;
    tally.signals[signal].rows > 0.0
        && match signal {
            LEVEL => !series.shape.has_trend(),
            // A sensor that is coarser than its noise has errors of 0, which lie on no side.
            PITCH => series.shape.step < 1.0,
            MISSING => !source.is_relation(),
            RAIL => side == ABOVE && !source.is_relation() && !source.is_label(),
            _ => true,
        }
}

/// The deviate `wanted` in a channel's own units, allowing for its skew and for how little of it the
/// reference showed.
fn from_moments(series: &Series, tally: &Tally, index: usize, side: usize, wanted: f32) -> f32 {
    let Channel { signal, weight } = CHANNELS[index];
    let moments = tally.signals[signal];
    let of_signal = larger(moments.variance, LEAST_VARIANCES[signal]);
    let if_independent = of_signal * weight / (2.0 - weight);
    let variance = larger(tally.variances[index], WHITE * if_independent);

    let per_row = if signal == LEVEL { smaller(weight, series.shape.looks) } else { weight };
    let looks = larger(1.0, moments.rows * per_row);
    // Student's t, by Wallace's approximation, and the error in the centre.
    let student = sqrtf(looks * (expf(smaller(wanted * wanted / looks, 30.0)) - 1.0));
    let deviation = sqrtf(variance * (1.0 + 2.0 / looks));

    student * deviation + past_normal(moments, weight, side, wanted)
}

/// What a signal's skew and kurtosis add to its average's deviate `z`, by Cornish and Fisher's
/// expansion. Neither may take anything away.
fn past_normal(moments: Moments, weight: f32, side: usize, z: f32) -> f32 {
    // Of independent signals, the average's k-th cumulant is about weight^(k - 1) / k of theirs.
    let variance = larger(moments.variance * weight / 2.0, LEAST_LIMIT * LEAST_LIMIT);
    let third = moments.third * weight * weight / 3.0;
    let excess = moments.fourth - 3.0 * moments.variance * moments.variance;
    let fourth = excess * weight * weight * weight / 4.0;
    let skew = (if side == ABOVE { third } else { -third }) / (variance * sqrtf(variance));
    let kurtosis = fourth / (variance * variance);
    let of_skew = skew * (z * z - 1.0) / 6.0;
    let of_kurtosis =
        kurtosis * z * (z * z - 3.0) / 24.0 - skew * skew * z * (2.0 * z * z - 5.0) / 36.0;
    (larger(0.0, of_skew) + larger(0.0, of_kurtosis)) * sqrtf(variance)
}
