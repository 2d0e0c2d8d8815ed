//! The limits that give a wanted number of rows between false alarms.
//!
//! The reference is seldom long enough to show a channel's rarest values, so its tail is
//! extrapolated in two ways, and the wider wins: from its moments, and from its extremes.

use super::tally::{PEAKS, Tally};
use crate::monitor::channels::*;
use crate::monitor::series::{Norms, Series};
use crate::monitor::track::CLIP;
use libm::{expf, logf, sqrtf};

/// A series' false alarms are shared between this many sides of channels. It is fewer than there
/// are, since neighbours pass their limits together.
const SHARES: f32 = 14.0;
/// A normal channel's largest value in the reference stays under the level that it passes once in
/// this many such references. A larger one shows a heavier tail.
const PLAUSIBLE: f32 = 4.0;
/// Any limit lies at least this factor past the reference's extreme, if that is rarer than asked.
const BEYOND: f32 = 1.1;
/// A peak counts as at most this many times the next, so that one glitch does not blind a series.
const GLITCH: f32 = 4.0;
/// However seldom the reference showed them, it takes this many steps of a coarse sensor close
/// together to raise an alarm, and this many missing cells or values at a rail.
const FEWEST_STEPS: f32 = 2.5;
const FEWEST_EVENTS: f32 = 6.0;
/// The least variance that each signal is taken to have.
const LEAST_VARIANCES: Signals = [1.0, 1.0, 0.05, 0.02, 0.25, 0.0, 0.0];
/// A run is a fault at this many times the reference's longest, and no sooner than this many rows.
/// The longest grows with the logarithm of the rows, so that covers a million for a few hundred.
const LONGER_RUN: f32 = 3.0;
const SHORTEST_GAP: f32 = 8.0;
const SHORTEST_REPEATS: f32 = 10.0;
/// A series that held one value for this share of the reference is never stuck.
const MOSTLY_STILL: f32 = 0.25;
/// A cycle has stopped at this share of the least variance that the reference showed.
const FADED: f32 = 0.4;
/// A level that the reference saw fewer times than this, and whose errors lean one way by this many
/// standard errors, is on a trend. It has no limit.
const TREND: f32 = 3.0;

/// The normal deviate that is passed once in so many independent draws, to within 2%.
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
                    sides[side] = smaller(NEVER, self.limit(series, tally, index, side));
                }
            }
        }
        let rows = tally.signals[MISSING].rows;
        let run = |longest: f32, shortest: f32| match longest < MOSTLY_STILL * rows {
            true if !series.source.is_relation() => larger(shortest, LONGER_RUN * longest),
            _ => NEVER,
        };
        let has_values = tally.range[0] <= tally.range[1];
        Norms {
            centres: series.norms.centres,
            limits,
            gap: run(tally.longest_gap, SHORTEST_GAP),
            repeats: if series.source.is_label() {
                NEVER
            } else {
                run(tally.longest_repeats, SHORTEST_REPEATS)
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
        let fewest = match signal {
            ERROR | NOISE => FEWEST_STEPS * smaller(series.shape.step, CLIP) * weight,
            MISSING | RAIL => FEWEST_EVENTS * weight,
            _ => 0.0,
        };
        match signal {
            JUMP => larger(wanted, self.past_peaks(tally.peaks[side], rows)),
            LEVEL => larger(BEYOND * from_extreme, smaller(from_moments, self.walk(tally))),
            _ => larger(larger(from_extreme, from_moments), fewest),
        }
    }

    /// Fits an exponential tail to the largest errors.
    fn past_peaks(self, mut peaks: [f32; PEAKS], rows: f32) -> f32 {
        peaks[0] = smaller(peaks[0], GLITCH * larger(1.0, peaks[1]));
        let base = peaks[PEAKS - 1];
        let excess = peaks.iter().map(|peak| peak - base).sum::<f32>() / (PEAKS - 1) as f32;
        let rarer = self.0 * PEAKS as f32 / rows;
        let fitted = base + TAIL * excess * logf(rarer);
        if self.0 > rows { larger(fitted, BEYOND * peaks[0]) } else { fitted }
    }

    /// How far a random walk with the reference's range gets, in the rows between a series' alarms.
    fn walk(self, tally: &Tally) -> f32 {
        let [below, above] = tally.extremes[LEADERS[LEVEL]];
        let references = self.0 / SHARES / tally.signals[LEVEL].rows;
        (below + above) * (0.5 + WALK * sqrtf(references))
    }
}
const TAIL: f32 = 0.6;
const WALK: f32 = 1.0;
const WHITE: f32 = 0.8;
const DOUBT: f32 = 1.0;

fn is_watched(series: &Series, tally: &Tally, signal: usize, side: usize) -> bool {
    let source = &series.source;
    let trend = series.shape.weights.last().is_some_and(|&drift| drift != 0.0);
    let _ = TREND;
    tally.signals[signal].rows > 0.0
        && match signal {
            LEVEL => !(trend && series.shape.wanders > 0.0),
            PITCH => !source.is_label(),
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
    let looks = larger(1.0, moments.rows * per_row / DOUBT);
    // Student's t, by Wallace's approximation, and the error in the centre.
    let student = sqrtf(looks * (expf(smaller(wanted * wanted / looks, 30.0)) - 1.0));
    let deviation = sqrtf(variance * (1.0 + 2.0 / looks));

    // The first term of Cornish and Fisher's expansion, on the side that the signal leans to.
    let lean = if side == ABOVE { moments.lean } else { -moments.lean };
    let skew = larger(0.0, lean / of_signal) * weight * (2.0 / 3.0) * (wanted * wanted - 1.0) / 6.0;
    student * deviation + if signal == LEVEL { 0.0 } else { skew }
}
