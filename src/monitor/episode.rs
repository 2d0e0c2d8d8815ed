//! The course of a change in one series: its alarm, any worsening, and its end.
//!
//! After an alarm, each signal's limits open by an *envelope* of how far it has gone. A change that
//! stays as it is, or goes away, stays inside. A worse one, or another kind, raises a new alarm.

use super::channels::*;
use super::series::Series;
use super::standing::Leeway;
use super::track::Track;
use bytemuck::{Pod, Zeroable};

/// For this many rows after an alarm, or one cycle, the envelope takes in all that it meets.
const SETTLING: f32 = 96.0;
/// After a slight change, it follows over this many rows instead, and the limits are this much wider.
const SLIGHT_ROWS: f32 = 32.0;
const SLIGHT_WIDENING: f32 = 0.5;
/// Later, in rows: how slowly the envelope follows a signal out, and how slowly it closes.
const OPENING_ROWS: f32 = 256.0;
const CLOSING_ROWS: f32 = 1024.0;
/// A change has ended after this many calm rows, or a quarter of a cycle. Any other row takes back a few.
const CALM_ROWS: f32 = 32.0;
const SETBACK: f32 = 3.0;
/// A wandering series' step lasts until it is undone, or until a random walk could have gone as
/// far, but no more than this many rows.
const LONGEST_STEP: f32 = 4096.0;
/// A jump undoes the steps so far if it leaves less than this share of them.
const UNDONE: f32 = 0.5;
/// A reference often lacks some of a sensor's habits, which would raise alarms for ever. So each
/// recent episode past the first few widens the limits by this share, fading over this many rows.
const FREE_EPISODES: f32 = 1.5;
const HABIT: f32 = 0.5;
const HABIT_ROWS: f32 = 4096.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Quiet,
    /// Its change ended at the last row.
    Recovered,
    /// It passed a limit, and the next few rows will show how.
    Suspect,
    /// The same, while an earlier alarm stands.
    Worsening,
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
    /// Rows since a limit was last passed.
    pub age: f32,
    calm: f32,
    /// The episodes that have ended, each fading with time.
    episodes: f32,
    /// The sum of the steps that were announced.
    displacement: f32,
    envelopes: [Sides; SIGNALS],
}

impl Episode {
    #[inline(always)]
    pub fn is(&self, phase: Phase) -> bool {
        self.phase == f32::from(phase as u8)
    }

    pub fn set_phase(&mut self, phase: Phase) {
        self.phase = (phase as u8).into();
    }

    #[inline(always)]
    pub fn is_changed(&self) -> bool {
        self.phase >= f32::from(Phase::Suspect as u8)
    }

    pub fn is_announced(&self) -> bool {
        self.phase >= f32::from(Phase::Worsening as u8)
    }

    /// Whether an alarm is on its way.
    #[inline(always)]
    pub fn is_suspect(&self) -> bool {
        self.is(Phase::Suspect) || self.is(Phase::Worsening)
    }

    /// The share by which the limits are wider for all the recent episodes.
    fn habit(&self) -> f32 {
        HABIT * larger(0.0, self.episodes - FREE_EPISODES)
    }

    fn is_settling(&self, series: &Series) -> bool {
        self.is_changed() && self.age < larger(SETTLING, series.shape.period)
    }

    pub fn leeway(
        &self,
        series: &Series,
        track: &Track,
        opening: Opening,
        doubt: f32,
        pause: f32,
    ) -> Leeway<'_> {
        let is_settling = self.is_settling(series);
        let is_slight = opening == Opening::Slight;
        let slack = if is_settling && is_slight { SLIGHT_WIDENING } else { 0.0 };
        // Only noise that was announced may open the limits.
        let risen = smaller(self.envelopes[NOISE][ABOVE], track.averages[RECENT_NOISE]);
        Leeway {
            envelopes: &self.envelopes,
            widening: 1.0 + doubt + slack,
            gain: track.gain_at(series, larger(0.0, risen)),
            habit: self.habit(),
            pause,
            is_rushing: is_settling && opening == Opening::Plain,
            is_suspect: self.is_suspect(),
            is_slight,
        }
    }

    /// Whether the series has just moved, away or back.
    pub fn is_fresh(&self) -> bool {
        const FRESH_ROWS: f32 = 4.0;
        self.is_changed() && self.age < FRESH_ROWS
    }

    pub fn begin(&mut self) {
        (self.age, self.calm) = (0.0, 0.0);
        self.set_phase(if self.is_announced() { Phase::Worsening } else { Phase::Suspect });
    }

    /// Whether a jump of this size takes the series back to where it was. It then settles afresh.
    pub fn comes_back(&mut self, jump: f32) -> bool {
        let is_undone = (self.displacement + jump).abs() < UNDONE * self.displacement.abs();
        if is_undone {
            (self.displacement, self.age, self.calm) = (0.0, 0.0, 0.0);
        }
        is_undone
    }

    /// A step shakes the errors once. That must not hide another step, or more noise.
    pub fn take_step(&mut self, size: f32, track: &mut Track) {
        self.displacement += size;
        self.envelopes[JUMP] = [0.0; 2];
        self.envelopes[NOISE] = [0.0; 2];
        track.clear(|channel| channel.signal == NOISE);
    }

    /// Moves each envelope out towards its signal at these paces, or else slowly in.
    pub fn open(&mut self, series: &Series, track: &Track, of_jumps: f32, of_rest: f32) {
        for (signal, envelopes) in self.envelopes.iter_mut().enumerate() {
            let average = track.averages[LEADERS[signal]];
            let pace = if signal == JUMP { of_jumps } else { of_rest };
            // A wandering series' way back mirrors the errors of its way out.
            let mirrors = signal == ERROR && series.shape.wanders > 0.0;
            reach_for(&mut envelopes[BELOW], if mirrors { average.abs() } else { -average }, pace);
            reach_for(&mut envelopes[ABOVE], if mirrors { average.abs() } else { average }, pace);
        }
    }

    /// Notes a quiet row. Habitual spikes are remembered, so that those of one size stop raising alarms.
    pub fn fade(&mut self) {
        /// Less of an episode than this is forgotten.
        const TRACE: f32 = 0.01;
        if self.episodes > TRACE {
            self.episodes *= 1.0 - 1.0 / HABIT_ROWS;
            self.envelopes[JUMP].iter_mut().for_each(|reach| blend(reach, 0.0, 1.0 / CLOSING_ROWS));
        }
    }

    /// Brings the episode up to date with a row that has been judged. `calm` is what a calm one counts for.
    pub fn follow(
        &mut self,
        series: &Series,
        track: &mut Track,
        opening: Opening,
        calm: Option<f32>,
    ) {
        if !self.is_changed() {
            return self.fade();
        }
        let (of_jumps, of_rest) = match (self.is_settling(series), opening) {
            _ if self.is_suspect() => (1.0, 0.0),
            (true, Opening::Spike) => (1.0, 0.0),
            (true, Opening::Slight) => (1.0, 1.0 / SLIGHT_ROWS),
            (true, Opening::Plain) => (1.0, 1.0),
            (false, _) => (1.0 / OPENING_ROWS, 1.0 / OPENING_ROWS),
        };
        self.open(series, track, of_jumps, of_rest);
        self.age += 1.0;
        self.calm = larger(0.0, self.calm + calm.unwrap_or(-SETBACK));
        track.hasten(series);
    }

    pub fn has_ended(&self, series: &Series) -> bool {
        let of_step = series.shape.wanders * self.displacement * self.displacement;
        self.is_announced()
            && !self.is_suspect()
            && self.calm >= larger(CALM_ROWS, series.shape.period / 4.0)
            && self.age >= smaller(LONGEST_STEP, of_step)
    }

    pub fn recover(&mut self, track: &mut Track) {
        self.episodes += 1.0;
        track.clear(|channel| channel.weight <= SLOWEST);
        self.end(Phase::Recovered);
    }

    pub fn end(&mut self, phase: Phase) {
        let kept = if self.habit() > 0.0 { self.envelopes[JUMP] } else { [0.0; 2] };
        self.envelopes = [[0.0; 2]; SIGNALS];
        self.envelopes[JUMP] = kept;
        self.displacement = 0.0;
        self.set_phase(phase);
    }
}

/// Moves one side of an envelope out to `reach` at this pace, or else slowly in.
#[inline(always)]
fn reach_for(envelope: &mut f32, reach: f32, pace: f32) {
    let pace = if reach > *envelope { pace } else { 1.0 / CLOSING_ROWS };
    blend(envelope, larger(0.0, reach), pace);
}
