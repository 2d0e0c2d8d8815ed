//! One series under watch: from its value at each row to its alarms.

use super::acceptance::Acceptance;
use super::account::{Account, WITNESSED};
use super::channels::{
    CHANNELS, COUNT, LEADERS, LEVEL, MISSING, NOISE, RECENT_LEVEL, larger, smaller,
};
use super::cycle::Cycle;
use super::episode::{Episode, Opening, Phase};
use super::faults::{self, DEAD, RETIRED, Record, STOPPED, STUCK};
use super::findings::Movement;
use super::series::Series;
use super::standing::Standing;
use super::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// A fault is there or not, so it has this score, as a ratio to the limits.
const FAULT_SCORE: f32 = 2.0;
/// A series this near its limit at another's alarm is part of the same change.
const NEARLY: f32 = 0.85;
/// Up to this many times the reference's noise, a quiet row is scored against the reference's limits.
const SAME_NOISE: f32 = 1.25;
/// A relation's value may be slow, and pass through its limits and out again. So one that is plainly
/// broken needs this many times the calm rows to recover, and raises no further alarm meanwhile.
const RELATION_PATIENCE: f32 = 8.0;

/// What is kept of a series beside its track. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Case {
    pub episode: Episode,
    pub account: Account,
    acceptance: Acceptance,
    faults: Record,
}

/// What a row did to a case.
#[derive(Default)]
pub(super) struct Verdict {
    /// As a ratio to the limits.
    pub score: f32,
    pub is_due: bool,
    pub has_ended: bool,
}

impl Case {
    fn standing(&self, series: &Series, track: &Track, pause: f32) -> Standing {
        let doubt = self.acceptance.doubt();
        Standing::of(
            series,
            track,
            self.episode.leeway(series, track, self.account.opening(), doubt, pause),
        )
    }

    /// Takes the series' value. The limits on lasting changes are `pause` times as wide.
    pub fn take(
        &mut self,
        series: &Series,
        track: &mut Track,
        value: f32,
        mut cycle: Option<Cycle>,
        pause: f32,
        reading: &mut Reading,
    ) -> Verdict {
        if self.episode.is(Phase::Recovered) {
            self.episode.set_phase(Phase::Quiet);
            self.faults = Record::excusing(self.faults.holding());
            let level = track.offset + track.centres[LEVEL] + track.averages[RECENT_LEVEL];
            cycle.iter_mut().for_each(|cycle| cycle.settle(level));
        }
        let was_changed = self.episode.is_changed();
        track.measure(series, value, cycle.as_mut(), was_changed, reading);
        if !was_changed {
            self.acceptance.learn(track, reading);
        }
        track.absorb(&reading.signals);
        let before = self.faults.holding();
        let faults = faults::found(&series.norms, &track.health, cycle.as_ref(), before);
        if !was_changed && faults | before == 0 {
            // An accepted change of noise moves the limits, but a small one moves them little.
            let (score, gain) = (track.score(series), track.gain_at(series, 0.0));
            if score <= smaller(gain, 1.0) && gain < SAME_NOISE {
                self.episode.fade();
                return Verdict { score, ..Verdict::default() };
            }
        }
        if before & DEAD != 0 {
            // The gap has its own alarm, and is over as soon as a value comes.
            track.clear(|channel| channel.signal == MISSING);
        }
        let is_news = self.faults.note(faults, was_changed);
        let verdict = self.judge(series, track, reading, is_news, pause);
        // What the first lap takes in would echo at every later one.
        let is_disturbed = faults & (DEAD | STUCK) != 0 || self.episode.is_fresh();
        let has_resumed = before & !faults & STOPPED != 0;
        if let Some(mut cycle) =
            cycle.filter(|cycle| has_resumed || is_disturbed && !cycle.is_ready())
        {
            cycle.restart();
        }
        verdict
    }

    /// For a row that is not plainly quiet. `is_news` says that a fault has started.
    fn judge(
        &mut self,
        series: &Series,
        track: &mut Track,
        reading: &Reading,
        is_news: bool,
        pause: f32,
    ) -> Verdict {
        let (standing, faults) = (self.standing(series, track, pause), self.faults.unexcused());
        let is_relation = series.source.is_relation();
        let is_broken =
            is_relation && self.episode.is_changed() && self.account.opening() == Opening::Plain;
        let is_worse = standing.excess > 1.0
            && !is_broken
            && !self.episode.comes_back(reading.value - reading.expected);
        if (is_news || is_worse) && !self.episode.is_suspect() {
            self.episode.begin();
            self.account.open(reading, track);
        }
        let score = if faults == 0 { standing.score } else { larger(standing.score, FAULT_SCORE) };
        let mut verdict = Verdict { score, ..Verdict::default() };
        // An episode is timed by the readings of a sensor that reports only now and then.
        let is_of_gaps = faults != 0 || CHANNELS[standing.furthest].signal == MISSING;
        if reading.value.is_nan() && !is_of_gaps && !is_relation {
            return verdict;
        }
        let calm = match standing.is_restless || faults != 0 {
            true => None,
            false => Some(if is_broken { 1.0 / RELATION_PATIENCE } else { 1.0 }),
        };
        self.episode.follow(series, track, self.account.opening(), calm);
        if self.episode.is_suspect() {
            self.account.note(reading, score);
            let age = self.episode.age;
            verdict.is_due = faults != 0 && age >= WITNESSED
                || self.account.is_due(series, track, standing, age);
        } else if self.episode.is_changed() {
            self.account.revise(series, track, standing, faults);
            verdict.has_ended = self.episode.has_ended(series);
        }
        verdict
    }

    /// Whether this is a relation whose end the user has accepted.
    pub fn is_retired(&self) -> bool {
        self.faults.holding() & RETIRED != 0
    }

    /// A relation says nothing while one of its columns is changed, and starts afresh afterwards.
    pub fn rest(&mut self, track: &mut Track, cycle: Option<Cycle>) {
        self.episode.end(Phase::Quiet);
        track.averages = [0.0; COUNT];
        track.past.restart();
        cycle.into_iter().for_each(|mut cycle| cycle.push(f32::NAN, true));
    }

    /// Joins an alarm if the series is part of it, or `must`, and gives its score if so.
    pub fn announce(&mut self, series: &Series, track: &mut Track, must: bool) -> f32 {
        if self.episode.is_announced() && !self.episode.is_suspect() {
            self.episode.set_phase(Phase::Old);
            return 0.0;
        } else if !self.episode.is_changed() && !must && track.score(series) <= NEARLY {
            return 0.0;
        }
        let standing = self.standing(series, track, 1.0);
        if !self.episode.is_changed() {
            if standing.lasting <= NEARLY && !must {
                return 0.0;
            }
            self.episode.begin();
            self.account = Account::zeroed();
            self.account.size = standing.lasting;
        }
        self.faults.note(self.faults.holding() | faults::early(&series.norms, &track.health), true);
        self.episode.set_phase(Phase::New);
        // A cycle that is known to have stopped is not what a further alarm is about.
        let told = if self.account.movement() == Movement::CycleStopped { STOPPED } else { 0 };
        self.account.close(series, track, standing, self.faults.unexcused() & !told);
        if let Some(size) = self.account.step(series, track) {
            self.episode.take_step(size, track);
        }
        if self.account.opening() != Opening::Spike {
            self.episode.open(series, track, 1.0, 1.0);
        }
        self.account.size
    }

    /// Takes the series' present state as normal. A sensor that is dead or stuck has none to learn,
    /// so it keeps the old one for when it comes back. A relation that has itself broken is no
    /// longer watched.
    pub fn accept(&mut self, series: &Series, track: &mut Track, cycle: Option<Cycle>) {
        let is_broken = series.source.is_relation() && self.episode.is_announced();
        let faults = self.faults.holding() | if is_broken { RETIRED } else { 0 };
        *self = Self { faults: Record::excusing(faults), ..Self::zeroed() };
        let noise = core::mem::take(&mut track.averages)[LEADERS[NOISE]];
        if faults & (DEAD | STUCK) == 0 {
            track.centres[NOISE] += larger(0.0, noise);
            self.acceptance = Acceptance::BEGUN;
            track.past.restart();
            cycle.into_iter().for_each(|mut cycle| cycle.restart());
        }
    }
}
