//! From a series' values to its signals and channels. Watching and calibrating both run this.

use super::channels::*;
use super::cycle::{Cycle, Forecast};
use super::health::Health;
use super::predictor::Past;
use super::row::Row;
use super::series::{Series, Shape};
use bytemuck::{Pod, Zeroable};

/// Errors are clipped at this many times the usual one.
pub(super) const CLIP: f32 = 3.0;
/// A lone error past this is kept from the predictor, where it would echo.
pub(super) const WILD: f32 = 6.0;
/// While a series is changed, this many clipped errors on one side move the clip to where they lie.
const STREAK: f32 = 3.0;
/// The noise is compared with at least this, since a coarse sensor's is mostly 0.
const LEAST_NOISE: f32 = 0.5;
/// A series is never taken to be quieter than this share of its reference.
const LEAST_GAIN: f32 = 0.25;

/// The running measurements of one series. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Track {
    pub health: Health,
    pub past: Past,
    /// Each signal's normal value: the model's, until the user accepts another.
    pub centres: Signals,
    /// Each channel's distance from that.
    pub averages: [f32; COUNT],
    /// What the user has accepted as a new level, less the reference's.
    pub offset: f32,
    /// The last error's distance from the recent mean.
    swerve: f32,
    /// How many errors in a row were clipped, with their sign.
    streak: f32,
}

/// What one row showed.
#[derive(Default)]
pub(super) struct Reading {
    pub signals: Signals,
    /// The value without its cycle, and what was expected of it, given any change so far.
    pub value: f32,
    pub expected: f32,
    /// Whether the value is a working sensor's, with any cycle taken out.
    pub is_whole: bool,
}

/// The value of the series at `index`. The earlier ones have already taken the row.
#[inline(always)]
pub(super) fn value_at(
    series: &[Series],
    tracks: &[Track],
    index: usize,
    row: Row,
    known: &mut bool,
) -> f32 {
    let source = &series[index].source;
    match source.is_relation() {
        true => source.unexplained(&|at| tracks[at].health.value() - series[at].shape.centre),
        false => source.value(row.cells, known),
    }
}

/// How many times rougher a prediction is across a gap: as a random walk's, unless the series has a
/// level to stay near.
fn roughness(shape: &Shape, gap: f32) -> f32 {
    // Halving the exponent gives a square root to within 6%.
    let root = f32::from_bits(((1.0 + gap).to_bits() + 1f32.to_bits()) / 2);
    if shape.wanders > 0.0 { root } else { smaller(root, larger(1.0, shape.spread)) }
}

impl Track {
    /// How many times noisier than its reference the series is, if its noise has risen by this much.
    pub fn gain_at(&self, series: &Series, risen: f32) -> f32 {
        let usual = series.norms.centres[NOISE];
        match self.centres[NOISE] - usual + risen {
            0.0 => 1.0,
            more => larger(LEAST_GAIN, 1.0 + more / larger(usual, LEAST_NOISE)),
        }
    }

    /// Notes the sensor's health, and gives the signals that need no prediction.
    fn examine(&mut self, raw: f32, is_stuck: bool) -> Signals {
        let (missing, rail) = if raw.is_nan() {
            self.health.gap += 1.0;
            (1.0, f32::NAN)
        } else {
            (0.0, if self.health.push(raw) && !is_stuck { 1.0 } else { 0.0 })
        };
        // Written out, since a build for size would fill the array in a loop.
        const { assert!(MISSING == 5 && RAIL == 6) };
        [f32::NAN, f32::NAN, f32::NAN, f32::NAN, f32::NAN, missing, rail]
    }

    /// Takes the series' value at a row. `changed` says whether an episode is under way.
    pub fn measure(
        &mut self,
        series: &Series,
        raw: f32,
        cycle: Option<&mut Cycle>,
        changed: bool,
        reading: &mut Reading,
    ) {
        let Series { shape, norms, .. } = series;
        let gap = self.health.gap;
        let is_stuck = self.health.repeats >= norms.repeats && raw == self.health.latest;
        let signals = &mut reading.signals;
        *signals = self.examine(raw, is_stuck);
        let forecast = cycle.as_ref().map_or(Some(Forecast::NO_CYCLE), |cycle| cycle.forecast());
        let Forecast { swing, is_first, allowance } = forecast.unwrap_or(Forecast::NO_CYCLE);
        if self.health.gap >= norms.gap || is_stuck || is_first {
            self.past.restart();
        }

        // A stuck sensor's value says no more than a missing one.
        let whole = if is_stuck { f32::NAN } else { shape.in_units(raw) };
        let value = whole - swing - self.offset;
        let (mut expected, mut wild) = (f32::NAN, 0.0);
        let is_ready = self.past.is_ready();
        if is_ready && forecast.is_none() {
            expected = self.past.inputs[0];
            signals[JUMP] = (value - expected) / (larger(1.0, shape.stride) * (1.0 + gap));
        } else if is_ready {
            expected = clipped(self.past.predict(&shape.weights), LARGEST);
            if !value.is_nan() {
                let allowance =
                    if gap > 0.0 { allowance / roughness(shape, gap) } else { allowance };
                // A change that is known stays as large, whatever the allowance.
                let known = self.expected_error(changed);
                expected += known;
                let error = known + (value - expected) * allowance;
                let is_lone_and_wild = self.weigh(series, error, changed, signals);
                let clipped_off = (error - signals[ERROR]) / allowance;
                signals[LEVEL] = value - clipped_off;
                if changed && self.streak.abs() >= STREAK {
                    self.averages[RECENT_LEVEL] = value - self.centres[LEVEL];
                }
                wild = if is_lone_and_wild { clipped_off } else { 0.0 };
            }
        }
        let kept = if value.is_nan() { expected } else { value - wild };
        if !kept.is_nan() {
            self.past.push(kept);
        }
        if let Some(cycle) = cycle {
            // A spike within the limits may be part of the cycle.
            let is_alarming = wild != 0.0
                && signals[JUMP].abs() > norms.limits[LATEST_ERROR][side(signals[JUMP])];
            cycle.push(if is_alarming { whole - wild } else { whole }, changed);
        }
        (reading.value, reading.expected) = (value, expected);
        reading.is_whole = forecast.is_some() && !value.is_nan();
    }

    fn expected_error(&self, changed: bool) -> f32 {
        if changed { self.centres[ERROR] + self.averages[RECENT_ERROR] } else { 0.0 }
    }

    /// Fills in the signals of an error, and says whether to keep it from the predictor.
    fn weigh(&mut self, series: &Series, error: f32, changed: bool, signals: &mut Signals) -> bool {
        let risen = if changed { larger(0.0, self.averages[RECENT_NOISE]) } else { 0.0 };
        let (gain, expected) = (self.gain_at(series, risen), self.expected_error(changed));
        let surprise = error - expected;
        let (reach, streak) = (CLIP * gain, core::mem::take(&mut self.streak));
        let (mut tamed, mut is_lone_and_wild) = (expected + surprise, false);
        if surprise.abs() > reach {
            tamed = expected + reach.copysign(surprise);
            is_lone_and_wild = streak == 0.0 && surprise.abs() > WILD * gain;
            self.streak =
                1f32.copysign(surprise) + if streak * surprise > 0.0 { streak } else { 0.0 };
        }
        let mut swerve = clipped(tamed - self.expected_error(true), reach);
        if changed && self.streak.abs() >= STREAK {
            (tamed, swerve) = (error, 0.0);
            self.averages[RECENT_ERROR] = error - self.centres[ERROR];
        }
        // During a change, an error is a jump only if it is far both from 0 and from those before.
        signals[JUMP] = if changed && surprise.abs() < error.abs() { surprise } else { error };
        signals[ERROR] = tamed;
        signals[NOISE] = swerve.abs();
        signals[PITCH] = if swerve * self.swerve < 0.0 { -1.0 } else { 1.0 };
        self.swerve = swerve;
        is_lone_and_wild
    }

    /// Keeps each channel near a quicker one. Slow channels would otherwise take hundreds of rows to
    /// reach a large change, and to forget it.
    pub fn hasten(&mut self, series: &Series) {
        let gain = self.gain_at(series, larger(0.0, self.averages[RECENT_NOISE]));
        for &index in &FOLLOWERS {
            let quicker = self.averages[index - 1];
            let leeway = gain * series.norms.limits[index - 1][ABOVE];
            self.averages[index] = quicker + clipped(self.averages[index] - quicker, leeway);
        }
    }

    pub fn clear(&mut self, chosen: fn(&Channel) -> bool) {
        let channels = self.averages.iter_mut().zip(&CHANNELS);
        channels.filter(|(_, channel)| chosen(channel)).for_each(|(average, _)| *average = 0.0);
    }

    /// Moves each channel towards its signal.
    pub fn absorb(&mut self, signals: &Signals) {
        self.averages[LATEST_ERROR] = 0.0;
        // Written out for each signal, since a build for size would not unroll the loops.
        macro_rules! absorb {
            ($($signal:ident: $($index:literal)*;)*) => {$(
                let distance = signals[$signal] - self.centres[$signal] + NUDGE;
                if !distance.is_nan() {$(
                    const { assert!(CHANNELS[$index].signal == $signal) };
                    let average = &mut self.averages[$index];
                    *average += const { CHANNELS[$index].weight } * (distance - *average);
                )*}
            )*};
        }
        absorb!(JUMP: 0; LEVEL: 1; ERROR: 2 3 4 5; NOISE: 6 7 8; PITCH: 9 10; MISSING: 11; RAIL: 12;);
    }

    /// A channel's limit on the side where it lies.
    #[inline(always)]
    pub fn limit(&self, series: &Series, index: usize) -> f32 {
        series.norms.limits[index][side(self.averages[index])]
    }

    /// The furthest channel, as a ratio to the reference's limit.
    pub fn score(&self, series: &Series) -> f32 {
        // Without their signs, numbers have the order of their bits, which a device compares faster.
        macro_rules! furthest {
            ($($index:literal)*) => {{
                const { assert!([$($index),*].len() == COUNT) };
                let mut most = 0;
                $(
                    let ratio = (self.averages[$index] / self.limit(series, $index)).to_bits() << 1;
                    most = if ratio > most { ratio } else { most };
                )*
                most
            }};
        }
        f32::from_bits(furthest!(0 1 2 3 4 5 6 7 8 9 10 11 12) >> 1)
    }
}
