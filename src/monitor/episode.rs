//! The course of a change in one series: its alarm, any worsening, and its end.
//!
//! After an alarm, each signal's limits open by an *envelope* of how far it has gone. A change that
//! stays as it is, or goes away, stays inside. A worse one, or another kind, raises a new alarm.

use super::channels::*;
use super::series::Series;
use super::track::Track;
use bytemuck::{Pod, Zeroable};

/// For this many rows after an alarm, or one cycle, the envelope takes in all that it meets.
const SETTLING: f32 = 96.0;
/// Meanwhile only a jump this many times past its bound raises another.
const FAR_WORSE: f32 = 2.0;
/// After a slight change, it follows over this many rows instead, and the limits are this much wider.
const SLIGHT_ROWS: f32 = 32.0;
const SLIGHT_WIDENING: f32 = 0.5;
/// A signal must pass its envelope by this factor, and by its usual limit too.
const WORSE: f32 = 1.15;
/// Later, in rows: how slowly the envelope follows a signal out, and how slowly it closes.
const OPENING_ROWS: f32 = 256.0;
const CLOSING_ROWS: f32 = 1024.0;
/// A row is calm if every channel is within this share of its limit.
const CALM: f32 = 0.6;
/// A change has ended after this many calm rows, or a quarter of a cycle. Any other row takes back a few.
const CALM_ROWS: f32 = 32.0;
const SETBACK: f32 = 3.0;
/// The slowest channels count as calm once they are back to this share of the envelope.
const FADED: f32 = 0.3;
/// A reference often lacks some of a sensor's habits, which would raise alarms for ever. So each
/// recent episode past the first few widens the limits by this share, fading over this many rows.
const FREE_EPISODES: f32 = 1.5;
const HABIT: f32 = 0.5;
const HABIT_ROWS: f32 = 4096.0;
/// After the user accepts a change, its signals' centres are means of up to this many rows. The
/// first few raise no alarm, and the limits then close in as the means firm up.
const LEARNING_ROWS: f32 = 4096.0;
const UNSURE_ROWS: f32 = 24.0;

/// Faults that are there or not. Each raises one alarm when it starts.
pub(super) const DEAD: u8 = 1;
pub(super) const STUCK: u8 = 2;
pub(super) const STOPPED: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Quiet,
    /// Its change ended at the last row.
    Recovered,
    /// It passed a limit, and the next few rows will show how.
    Suspect,
    /// It raised the latest alarm.
    New,
    /// It raised an earlier one.
    Old,
}

/// How an episode began, which decides how its envelope opens while it settles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    /// Only for jumps. Anything that lasts raises an alarm of its own.
    Spike,
    /// Gradually, so that a plain change that follows a slight one is still announced.
    Slight,
    /// At once, since the channels are still rushing out.
    Plain,
}

/// The layout is part of the saved format. Whole numbers are f32 too, so that a state is one array.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Episode {
    phase: f32,
    /// The faults that have been announced, and still hold.
    faults: f32,
    /// Rows since a limit was last passed.
    pub age: f32,
    calm: f32,
    /// Rows since the user accepted a change, while its centres are still being learned.
    learned: f32,
    /// The episodes that have ended, each fading with time.
    episodes: f32,
    envelopes: [Sides; SIGNALS],
}

/// How a series stands against its limits, as ratios to them.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// The furthest channel of all.
    pub score: f32,
    /// The latest error, and the furthest of the other channels.
    pub jump: f32,
    pub lasting: f32,
    pub furthest: usize,
    /// The furthest that the noise has risen.
    pub noise: f32,
    /// The furthest of the channels that must be back before a change has ended.
    unrest: f32,
    /// The furthest of all, against limits that the envelope has opened.
    pub excess: f32,
}

impl Episode {
    pub fn phase(&self) -> Phase {
        use Phase::*;
        *[Quiet, Recovered, Suspect, New, Old].get(self.phase as usize).unwrap_or(&Quiet)
    }

    pub fn set_phase(&mut self, phase: Phase) {
        self.phase = (phase as u8).into();
    }

    pub fn is_changed(&self) -> bool {
        self.phase >= f32::from(Phase::Suspect as u8)
    }

    pub fn faults(&self) -> u8 {
        self.faults as u8
    }

    pub fn set_faults(&mut self, faults: u8) {
        self.faults = faults.into();
    }

    /// The share by which the limits are wider for all the recent episodes.
    fn habit(&self) -> f32 {
        HABIT * larger(0.0, self.episodes - FREE_EPISODES)
    }

    fn is_settling(&self, series: &Series) -> bool {
        self.is_changed() && self.age < larger(SETTLING, series.shape.period)
    }

    /// `gain` is the track's, from before the row.
    pub fn standing(
        &self,
        series: &Series,
        track: &Track,
        gain: f32,
        opening: Opening,
    ) -> Standing {
        let mut standing = Standing::default();
        if self.learned > 0.0 && self.learned < UNSURE_ROWS {
            return standing;
        }
        let doubt = if self.learned > 0.0 { UNSURE_ROWS / self.learned } else { 0.0 };
        let (usual_gain, settling) = (track.gain(series, false), self.is_settling(series));
        let slack = if settling && opening == Opening::Slight { SLIGHT_WIDENING } else { 0.0 };
        let widening = 1.0 + doubt + slack;
        let is_rushing = settling && opening == Opening::Plain;
        // A further alarm tells of what has gone past the envelope.
        let known = if self.phase() == Phase::Suspect { 1.0 } else { 0.0 };
        // Only noise that was announced may open the limits.
        let gain = smaller(gain, track.gain_at(series, self.envelopes[NOISE][ABOVE]));
        for index in 0..COUNT {
            let (Channel { signal, weight }, average) = (CHANNELS[index], track.averages[index]);
            let (side, size) = (side(average), average.abs());
            let (limit, envelope) =
                (series.norms.limits[index][side], self.envelopes[signal][side]);
            let [usual, present] =
                if has_units(signal) { [limit * usual_gain, limit * gain] } else { [limit; 2] };
            // A habit is a way of moving. It makes no level more usual.
            let widening = widening + if signal == LEVEL { 0.0 } else { self.habit() };
            let (ratio, excess) = (size / usual, size / (present * widening + WORSE * envelope));
            let news = (size - known * envelope) / usual;
            standing.score = larger(standing.score, ratio);
            if index == LATEST_ERROR {
                standing.jump = ratio;
                standing.excess = if is_rushing { excess / FAR_WORSE } else { excess };
                continue;
            } else if news > standing.lasting {
                (standing.lasting, standing.furthest) = (news, index);
            }
            if signal == NOISE && side == ABOVE {
                standing.noise = larger(standing.noise, news);
            }
            if weight > SLOWEST || size > FADED * envelope {
                standing.unrest = larger(standing.unrest, ratio);
            }
            if !is_rushing {
                standing.excess = larger(standing.excess, excess);
            }
        }
        standing
    }

    pub fn begin(&mut self) {
        (self.age, self.calm) = (0.0, 0.0);
        self.set_phase(Phase::Suspect);
    }

    /// A step shakes the errors once. That must not hide another step, or more noise.
    pub fn forget_step(&mut self, track: &mut Track) {
        let error = track.averages[LATEST_ERROR];
        self.envelopes[JUMP] = [larger(0.0, -error), larger(0.0, error)];
        self.envelopes[NOISE] = [0.0; 2];
        track.clear(|channel| channel.signal == NOISE);
    }

    /// Moves each envelope out towards its signal at these paces, or else slowly in.
    pub fn open(&mut self, series: &Series, track: &Track, of_jumps: f32, of_rest: f32) {
        let followed = if self.is_changed() { SIGNALS } else { JUMP + 1 };
        for signal in 0..followed {
            let average = track.averages[LEADERS[signal]];
            let pace = if signal == JUMP { of_jumps } else { of_rest };
            // A wandering series' way back mirrors the errors of its way out.
            let mirrors = signal == ERROR && series.shape.wanders > 0.0;
            let reaches = if mirrors { [average.abs(); 2] } else { [-average, average] };
            for (envelope, reach) in self.envelopes[signal].iter_mut().zip(reaches) {
                match reach > *envelope {
                    true => blend(envelope, reach, pace),
                    false => blend(envelope, larger(0.0, reach), 1.0 / CLOSING_ROWS),
                }
            }
        }
    }

    /// Brings the envelope up to date with a row that has been judged.
    pub fn follow(
        &mut self,
        series: &Series,
        track: &mut Track,
        standing: Standing,
        gain: f32,
        opening: Opening,
    ) {
        blend(&mut self.episodes, 0.0, 1.0 / HABIT_ROWS);
        let (of_jumps, of_rest) = match (self.phase(), self.is_settling(series), opening) {
            // Habitual spikes are remembered, so that those of one size stop raising alarms.
            (Phase::Quiet | Phase::Recovered, ..) => (0.0, 0.0),
            (Phase::Suspect, ..) | (_, true, Opening::Spike) => (1.0, 0.0),
            (_, true, Opening::Slight) => (1.0, 1.0 / SLIGHT_ROWS),
            (_, true, Opening::Plain) => (1.0, 1.0),
            (_, false, _) => (1.0 / OPENING_ROWS, 1.0 / OPENING_ROWS),
        };
        self.open(series, track, of_jumps, of_rest);
        if !self.is_changed() {
            return;
        }
        self.age += 1.0;
        let is_calm = standing.unrest < CALM && standing.jump < 1.0 && self.faults == 0.0;
        self.calm = if is_calm { self.calm + 1.0 } else { larger(0.0, self.calm - SETBACK) };
        // Slow channels would take hundreds of rows to forget a large change that has ended.
        for index in 1..COUNT {
            if CHANNELS[index].signal == CHANNELS[index - 1].signal {
                let quicker = track.averages[index - 1];
                let leeway = gain * series.norms.limits[index - 1][ABOVE];
                track.averages[index] = quicker + clipped(track.averages[index] - quicker, leeway);
            }
        }
    }

    pub fn has_ended(&self, series: &Series) -> bool {
        self.is_changed() && self.calm >= larger(CALM_ROWS, series.shape.period / 4.0)
    }

    pub fn recover(&mut self, track: &mut Track) {
        self.episodes += 1.0;
        if self.habit() == 0.0 {
            self.envelopes[JUMP] = [0.0; 2];
        }
        track.clear(|channel| channel.weight <= SLOWEST);
        self.end(Phase::Recovered);
    }

    pub fn end(&mut self, phase: Phase) {
        self.envelopes[JUMP + 1..].fill([0.0; 2]);
        self.set_phase(phase);
    }

    /// Takes the present state as normal. Faults stay announced, so they raise nothing more.
    pub fn accept(&mut self, track: &mut Track) {
        *self = Self { faults: self.faults, learned: 1.0, ..Self::zeroed() };
        track.averages = [0.0; COUNT];
        track.past.restart();
    }

    /// Learns the new normal from a row's signals, if a change was accepted.
    pub fn learn(&mut self, track: &mut Track, signals: &Signals) {
        if self.learned == 0.0 || self.is_changed() || signals[ERROR].is_nan() && self.faults == 0.0
        {
            return;
        }
        for (signal, centre) in track.centres.iter_mut().enumerate() {
            // Once the errors' new centre is roughly known, a wild one must not drag it.
            let unsure = self.learned < UNSURE_ROWS;
            let value = match signal {
                JUMP | ERROR => signals[if unsure { JUMP } else { ERROR }],
                _ => signals[signal],
            };
            if !value.is_nan() {
                blend(centre, value, 1.0 / self.learned);
            }
        }
        if self.learned < UNSURE_ROWS {
            track.averages = [0.0; COUNT];
        }
        self.learned = if self.learned < LEARNING_ROWS { self.learned + 1.0 } else { 0.0 };
    }
}
