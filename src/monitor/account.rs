//! Saying what happened to a series. One large error may be a step, a spike or more noise, so the
//! account waits for a few more rows.

use super::channels::*;
use super::episode::{DEAD, STOPPED, STUCK, Standing};
use super::findings::Movement;
use super::series::Series;
use super::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// The rows from the one that passes a limit to the alarm, with both.
pub(super) const WITNESSED: f32 = 5.0;
/// A jump is a step if every later row stays this share as far out as the limit that it passed.
const HELD: f32 = 0.4;
/// It is more noise, and not a spike, if later rows take the noise this far towards its limit.
const NOISY: f32 = 0.85;
/// A value this many ranges past the reference's is no reading of the same thing.
const ABSURD: f32 = 20.0;

/// The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Account {
    /// What was predicted of the row that passed a limit.
    base: f32,
    /// The nearest that any row has since come to that, or 0 if they lay on both sides.
    held: f32,
    /// The score that raised the alarm, as a ratio to its limit.
    pub size: f32,
    movement: f32,
}

impl Account {
    pub fn open(&mut self, reading: &Reading) {
        let held = reading.value - reading.predicted;
        (self.base, self.held) = (reading.predicted, if held.is_nan() { 0.0 } else { held });
        self.size = 0.0;
    }

    pub fn note(&mut self, reading: &Reading, score: f32) {
        let distance = reading.value - self.base;
        if distance * self.held <= 0.0 {
            self.held = 0.0;
        } else if distance.abs() < self.held.abs() {
            self.held = distance;
        }
        self.size = larger(self.size, score);
    }

    pub fn movement(&self) -> Movement {
        *Movement::ALL.get(self.movement as usize).unwrap_or(&Movement::Higher)
    }

    /// Whether the rows since the limit was passed have all stayed well away, on one side.
    pub fn is_step(&self, series: &Series, gain: f32) -> bool {
        self.held.abs() > HELD * gain * series.norms.limits[LATEST_ERROR][side(self.held)]
    }

    /// Gives the account, at the alarm.
    pub fn close(&mut self, series: &Series, track: &Track, standing: Standing, faults: u8) {
        let jumped = self.size > larger(standing.lasting, 1.0);
        let signal = CHANNELS[standing.furthest].signal;
        let movement = if self.is_step(series, track.gain(series, false)) && signal != RAIL {
            if self.held > 0.0 { Movement::Higher } else { Movement::Lower }
        } else if jumped && standing.lasting < NOISY {
            Movement::Spike
        } else {
            lasting(track, standing)
        };
        self.settle(movement, series, track, faults);
    }

    /// Later rows may make the picture clearer.
    pub fn revise(&mut self, series: &Series, track: &Track, standing: Standing, faults: u8) {
        let movement =
            if standing.lasting > 1.0 { lasting(track, standing) } else { self.movement() };
        self.settle(movement, series, track, faults);
    }

    /// The sensor's own state explains more than any movement of its values.
    fn settle(&mut self, movement: Movement, series: &Series, track: &Track, faults: u8) {
        let value = series.shape.in_units(track.health.latest);
        let [lowest, highest] = series.norms.range;
        let outside = larger(lowest - value, value - highest);
        let varies = highest > lowest;
        let movement = match movement {
            _ if series.source.is_relation() => Movement::Relation,
            _ if faults & DEAD != 0 => Movement::Dead,
            Movement::MoreMissing | Movement::LessMissing => movement,
            _ if series.source.is_label() => Movement::Frequencies,
            _ if varies && outside > ABSURD * (highest - lowest) => Movement::OutOfRange,
            _ if faults & STUCK != 0 && outside > 0.0 => Movement::Saturated,
            _ if faults & STUCK != 0 => Movement::Stuck,
            _ if faults & STOPPED != 0 => Movement::CycleStopped,
            _ => movement,
        };
        self.movement = (movement as u8).into();
    }
}

/// What the channel that is furthest out says.
fn lasting(track: &Track, standing: Standing) -> Movement {
    let movements = match CHANNELS[standing.furthest].signal {
        NOISE => [Movement::Narrower, Movement::Wider],
        PITCH => [Movement::Pitch; 2],
        MISSING => [Movement::LessMissing, Movement::MoreMissing],
        RAIL => [Movement::Saturated; 2],
        _ => [Movement::Lower, Movement::Higher],
    };
    movements[side(track.averages[standing.furthest])]
}
