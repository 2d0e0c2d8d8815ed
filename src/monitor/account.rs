//! Saying what happened to a series. One large error may be a step, a spike or more noise, so the
//! account waits for a few more rows.

use super::channels::*;
use super::episode::Opening;
use super::faults::{DEAD, Faults, STOPPED, STUCK};
use super::findings::Movement;
use super::series::Series;
use super::standing::Standing;
use super::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// The rows from the one that passes a limit to the alarm, with both: when the account is clear,
/// and when it is not.
pub(super) const WITNESSED: f32 = 5.0;
const LONGEST_WAIT: f32 = 12.0;
/// A lone error this many times past its limit is clearly a spike.
const PLAIN_SPIKE: f32 = 2.5;
/// A jump is a step if every later row stays this share as far out as the limit that it passed.
const HELD: f32 = 0.4;
/// Heavy tails make that limit high, which is no reason to doubt a step. It counts up to this.
const PLAIN_LIMIT: f32 = 8.0;
/// It is more noise, and not a spike, if later rows take the noise this far towards its limit.
const NOISY: f32 = 0.6;
/// More noise also shakes the means, so noise that has gone this share as far is the better account.
const NOISE_SHARE: f32 = 0.8;
/// Under this share, the noise is clearly not the cause.
const STILL: f32 = 0.5;
/// Rows swing, and have not moved, if they went this share as far on one side as on the other.
const BOTH_SIDES: f32 = 0.4;
/// An alarm with a score under this is of a slight change, which may well grow.
const SLIGHT: f32 = 2.0;
/// Large errors that stay on one side this much more than usual, over the longest wait, are a
/// cycle that runs at another pace. Noise seldom gets that far.
const SMOOTHER: f32 = 0.15;
/// A value this many ranges past the reference's is no reading of the same thing.
const ABSURD: f32 = 20.0;

/// The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Account {
    /// What was predicted of the row that passed a limit.
    base: f32,
    /// The least and the most that rows have since lain from that.
    span: [f32; 2],
    /// The pitch's quickest channel at that row.
    pitch: f32,
    /// The score that raised the alarm, as a ratio to its limit.
    pub size: f32,
    movement: f32,
}

impl Account {
    pub fn open(&mut self, reading: &Reading, track: &Track) {
        let base = if reading.expected.is_nan() { track.past.inputs[0] } else { reading.expected };
        let pitch = track.averages[LEADERS[PITCH]];
        *self = Self { base, span: [NEVER, -NEVER], pitch, size: 0.0, ..*self };
    }

    pub fn note(&mut self, reading: &Reading, score: f32) {
        let distance = reading.value - self.base;
        self.span = [smaller(self.span[0], distance), larger(self.span[1], distance)];
        self.size = larger(self.size, score);
    }

    pub fn movement(&self) -> Movement {
        *Movement::ALL.get(self.movement as usize).unwrap_or(&Movement::Higher)
    }

    pub fn opening(&self) -> Opening {
        match () {
            _ if self.movement == f32::from(Movement::Spike as u8) => Opening::Spike,
            _ if self.size < SLIGHT => Opening::Slight,
            _ => Opening::Plain,
        }
    }

    /// The furthest that a row has lain from what was expected, as a ratio to the limit of an error.
    fn jump(&self, series: &Series, track: &Track) -> f32 {
        let [below, above] = series.norms.limits[LATEST_ERROR];
        larger(-self.span[0] / below, self.span[1] / above) / track.gain_at(series, 0.0)
    }

    /// The size of the step, if the rows since the limit was passed lie well away, and closer
    /// together than that.
    pub fn step(&self, series: &Series, track: &Track) -> Option<f32> {
        let [least, most] = self.span;
        let held = larger(least, -most);
        let limit = smaller(series.norms.limits[LATEST_ERROR][side(least)], PLAIN_LIMIT);
        let is_clear = held > HELD * limit * track.gain_at(series, 0.0) && held > most - least;
        (least <= most && is_clear).then_some((least + most) / 2.0)
    }

    /// Whether to raise the alarm now, `age` rows after the limit was passed.
    pub fn is_due(&self, series: &Series, track: &Track, standing: Standing, age: f32) -> bool {
        let is_of_mean = standing.lasting > 1.0 && standing.noise < STILL * standing.lasting;
        let is_spike = self.jump(series, track) > PLAIN_SPIKE && standing.lasting < NOISY;
        let is_plain = standing.lasting > PLAIN_SPIKE || is_of_mean || is_spike;
        // A cycle's errors take longer to show their kind, and a relation waits for its columns.
        let is_clear = match series.shape.period {
            0.0 => is_plain || self.step(series, track).is_some(),
            period => period > 2.0 * LONGEST_WAIT && self.step(series, track).is_some(),
        };
        age >= LONGEST_WAIT || age >= WITNESSED && is_clear && !series.source.is_relation()
    }

    /// Gives the account, at the alarm.
    pub fn close(&mut self, series: &Series, track: &Track, standing: Standing, faults: Faults) {
        let is_smoother = track.averages[LEADERS[PITCH]] - self.pitch > SMOOTHER;
        let [below, above] = [-self.span[0], self.span[1]];
        let swings = self.jump(series, track) > 1.0
            && smaller(below, above) > BOTH_SIDES * larger(below, above);
        let seen = if swings { Movement::Wider } else { lasting(track, standing) };
        let movement = match (self.step(series, track), seen) {
            (_, Movement::MoreMissing | Movement::LessMissing) => seen,
            (Some(step), _) => [Movement::Lower, Movement::Higher][side(step)],
            (_, Movement::Wider) if series.shape.period > 0.0 && is_smoother => Movement::Pitch,
            (_, Movement::Wider) if standing.noise > NOISY => Movement::Wider,
            _ if self.jump(series, track) > 1.0 && standing.lasting < 1.0 => Movement::Spike,
            (_, movement) => movement,
        };
        self.settle(movement, series, track, faults);
    }

    /// Later rows may make the picture clearer.
    pub fn revise(&mut self, series: &Series, track: &Track, standing: Standing, faults: Faults) {
        let movement = match (lasting(track, standing), self.movement()) {
            // Anything more than a spike raises an alarm of its own.
            (_, Movement::Spike) => Movement::Spike,
            (Movement::Wider, Movement::Pitch) => Movement::Pitch,
            (now, _) if standing.lasting > 1.0 => now,
            (_, before) => before,
        };
        self.settle(movement, series, track, faults);
    }

    /// The sensor's own state explains more than any movement of its values.
    fn settle(&mut self, movement: Movement, series: &Series, track: &Track, faults: Faults) {
        let value = series.shape.in_units(track.health.latest);
        let [lowest, highest] = series.norms.range;
        let outside =
            if series.shape.has_trend() { 0.0 } else { larger(lowest - value, value - highest) };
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
        ERROR | LEVEL if standing.noise > NOISE_SHARE * standing.lasting => [Movement::Wider; 2],
        NOISE => [Movement::Narrower, Movement::Wider],
        PITCH => [Movement::Pitch; 2],
        MISSING => [Movement::LessMissing, Movement::MoreMissing],
        RAIL => [Movement::Saturated; 2],
        _ => [Movement::Lower, Movement::Higher],
    };
    movements[side(track.averages[standing.furthest])]
}
