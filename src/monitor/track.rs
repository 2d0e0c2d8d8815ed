//! From a series' values to its signals and channels. Watching and calibrating both run this.

use super::channels::*;
use super::cycle::Cycle;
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
/// The predictor fills in a gap up to this long, and starts again after a longer one.
const BRIDGED_GAP: f32 = 4.0;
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
    /// The last error's distance from the recent mean.
    swerve: f32,
    /// How many errors in a row were clipped, with their sign.
    streak: f32,
}

/// What one row showed.
pub(super) struct Reading {
    pub signals: Signals,
    /// The value without its cycle, and what was expected of it, given any change so far.
    pub value: f32,
    pub expected: f32,
}

/// The value of the series at `index`. The earlier ones have already taken the row.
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
        false => source.value((row.cell)(source.column as usize), known),
    }
}

impl Shape {
    pub fn in_units(&self, value: f32) -> f32 {
        clipped((value - self.centre) * self.per_unit, LARGEST)
    }
}

impl Track {
    /// How many times noisier than its reference the series is taken to be.
    pub fn gain(&self, series: &Series, changed: bool) -> f32 {
        self.gain_at(series, if changed { larger(0.0, self.averages[RECENT_NOISE]) } else { 0.0 })
    }

    /// The same, if its noise has risen by this much.
    pub fn gain_at(&self, series: &Series, risen: f32) -> f32 {
        let usual = series.norms.centres[NOISE];
        larger(LEAST_GAIN, 1.0 + (self.centres[NOISE] + risen - usual) / larger(usual, LEAST_NOISE))
    }

    pub fn measure(
        &mut self,
        series: &Series,
        raw: f32,
        cycle: Option<&mut Cycle>,
        changed: bool,
    ) -> Reading {
        let Series { shape, norms, .. } = series;
        let mut signals = [f32::NAN; SIGNALS];
        signals[MISSING] = u8::from(raw.is_nan()).into();
        let gap = self.health.gap;
        if raw.is_nan() {
            self.health.gap += 1.0;
        } else {
            signals[RAIL] = u8::from(self.health.push(raw)).into();
        }
        if self.health.gap > BRIDGED_GAP || cycle.as_ref().is_some_and(|cycle| cycle.is_new()) {
            self.past.restart();
        }

        let whole = shape.in_units(raw);
        let value = whole - cycle.as_ref().map_or(0.0, |cycle| cycle.expected());
        let blind = cycle.as_ref().is_some_and(|cycle| !cycle.is_ready());
        let predicted = match blind {
            true => self.past.inputs[0],
            false => clipped(self.past.predict(&shape.weights), LARGEST),
        };
        // A prediction across a gap is rougher: very nearly by sqrt(1 + gap).
        let allowance = cycle.as_ref().map_or(1.0, |cycle| cycle.allowance()) / (1.0 + 0.35 * gap);
        let (mut kept, mut base) = (value, predicted);
        if raw.is_nan() {
            kept = if self.past.is_ready() { predicted } else { f32::NAN };
        } else if self.health.repeats >= norms.repeats {
            // A stuck sensor's value says nothing more.
            signals[RAIL] = f32::NAN;
        } else if !self.past.is_ready() {
            // There is no prediction yet.
        } else if blind {
            signals[JUMP] = (value - predicted) / (larger(1.0, shape.stride) * (1.0 + gap));
        } else {
            let gain = self.gain(series, changed);
            base += self.expected_error(changed) / allowance;
            kept -= self.weigh((value - predicted) * allowance, gain, changed, &mut signals);
            signals[LEVEL] = value - (signals[JUMP] - signals[ERROR]);
        }
        if !kept.is_nan() {
            self.past.push(kept);
        }
        if let Some(cycle) = cycle {
            let alarming = signals[JUMP].abs() > norms.limits[LATEST_ERROR][side(signals[JUMP])];
            cycle.push(if alarming && !changed { whole + kept - value } else { whole }, changed);
        }
        Reading { signals, value, expected: base }
    }

    fn expected_error(&self, changed: bool) -> f32 {
        if changed { self.centres[ERROR] + self.averages[RECENT_ERROR] } else { self.centres[JUMP] }
    }

    /// Fills in the signals of an error, and gives the part of it to keep from the predictor.
    fn weigh(&mut self, error: f32, gain: f32, changed: bool, signals: &mut Signals) -> f32 {
        let recent = self.centres[ERROR] + self.averages[RECENT_ERROR];
        let expected = self.expected_error(changed);
        let surprise = error - expected;
        let is_lone_and_wild = self.streak == 0.0 && surprise.abs() > WILD * gain;
        let mut tamed = expected + clipped(surprise, CLIP * gain);
        self.streak = match surprise.abs() > CLIP * gain {
            true if self.streak * surprise > 0.0 => self.streak + 1f32.copysign(surprise),
            true => 1f32.copysign(surprise),
            false => 0.0,
        };
        let mut swerve = clipped(tamed - recent, CLIP * gain);
        if changed && self.streak.abs() >= STREAK {
            (tamed, swerve) = (error, 0.0);
            self.averages[RECENT_ERROR] = error - self.centres[ERROR];
        }
        signals[JUMP] = error;
        signals[ERROR] = tamed;
        signals[NOISE] = swerve.abs();
        signals[PITCH] = if swerve * self.swerve < 0.0 { -1.0 } else { 1.0 };
        self.swerve = swerve;
        if is_lone_and_wild { error - tamed } else { 0.0 }
    }

    pub fn clear(&mut self, chosen: fn(&Channel) -> bool) {
        let channels = self.averages.iter_mut().zip(&CHANNELS);
        channels.filter(|(_, channel)| chosen(channel)).for_each(|(average, _)| *average = 0.0);
    }

    /// Moves each channel towards its signal.
    pub fn absorb(&mut self, signals: &Signals) {
        self.averages[LATEST_ERROR] = 0.0;
        for index in 0..COUNT {
            let Channel { signal, weight } = CHANNELS[index];
            let distance = signals[signal] - self.centres[signal];
            if !distance.is_nan() {
                blend(&mut self.averages[index], distance, weight);
            }
        }
    }
}
