//! One series under watch: from its value at each row to its alarms.

use super::acceptance::Acceptance;
use super::account::{Account, WITNESSED};
use super::channels::{COUNT, LEADERS, MISSING, NOISE, larger};
use super::cycle::Cycle;
use super::episode::{Episode, Opening, Phase};
use super::faults::{self, DEAD, Faults, STUCK};
use super::series::Series;
use super::standing::Standing;
use super::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// A fault is there or not, so it has this score, as a ratio to the limits.
const FAULT_SCORE: f32 = 2.0;
/// A series this near its limit at another's alarm is part of the same change.
const NEARLY: f32 = 0.85;
/// Past the faults that hold lie the bits of those that this episode has announced.
const ANNOUNCED: u8 = 4;

/// What is kept of a series beside its track. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Case {
    pub episode: Episode,
    pub account: Account,
    acceptance: Acceptance,
    faults: f32,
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
    fn faults(&self) -> Faults {
        self.faults as u8 % (1 << ANNOUNCED)
    }

    /// Notes the faults that hold, and says whether any is news. One that comes and goes is not.
    fn note_faults(&mut self, faults: Faults) -> bool {
        let announced = if self.episode.is_changed() { self.faults as u8 >> ANNOUNCED } else { 0 };
        let is_news = faults & !self.faults() & !announced != 0;
        self.faults = (faults | (faults | announced) << ANNOUNCED).into();
        is_news
    }

    fn standing(&self, series: &Series, track: &Track) -> Standing {
        let doubt = self.acceptance.doubt();
        Standing::of(
            series,
            track,
            self.episode.leeway(series, track, self.account.opening(), doubt),
        )
    }

    /// Takes the series' value. It must pass `needed` times its limits to raise an alarm.
    pub fn take(
        &mut self,
        series: &Series,
        track: &mut Track,
        value: f32,
        mut cycle: Option<Cycle>,
        needed: f32,
    ) -> Verdict {
        if self.episode.is(Phase::Recovered) {
            self.episode.set_phase(Phase::Quiet);
            self.faults = 0.0;
        }
        let (was_changed, before) = (self.episode.is_changed(), self.faults());
        let mut reading = Reading::default();
        track.measure(series, value, cycle.as_mut(), was_changed, &mut reading);
        if !was_changed {
            self.acceptance.learn(track, &mut reading);
        }
        track.absorb(&reading.signals);
        if before & DEAD != 0 {
            // The gap has its own alarm, and is over as soon as a value comes.
            track.clear(|channel| channel.signal == MISSING);
        }

        let faults = faults::found(&series.norms, &track.health, cycle.as_ref(), before);
        let mut verdict = Verdict { score: track.score(series), ..Verdict::default() };
        if !was_changed && faults | before == 0 && verdict.score <= 1.0 {
            self.episode.fade();
            return verdict;
        }

        let standing = self.standing(series, track);
        let is_news = self.note_faults(faults);
        let jump = reading.value - reading.expected;
        let is_worse =
            standing.excess > larger(needed, standing.needed) && !self.episode.comes_back(jump);
        if (is_news || is_worse) && !self.episode.is_suspect() {
            self.episode.begin();
            self.account.open(&reading, track);
        }
        if self.episode.is_changed() && faults != 0 {
            verdict.score = larger(verdict.score, FAULT_SCORE);
        }
        let is_calm = !standing.is_restless && faults == 0;
        self.episode.follow(series, track, self.account.opening(), is_calm);
        if self.episode.is_suspect() {
            self.account.note(&reading, verdict.score);
            let age = self.episode.age;
            verdict.is_due = faults != 0 && age >= WITNESSED
                || self.account.is_due(series, track, standing, age);
        } else if self.episode.is_changed() {
            self.account.revise(series, track, standing, faults);
            verdict.has_ended = self.episode.has_ended(series);
        }
        verdict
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
        let standing = self.standing(series, track);
        if !self.episode.is_changed() {
            if standing.lasting <= NEARLY && !must {
                return 0.0;
            }
            self.episode.begin();
            self.account = Account::zeroed();
            self.account.size = standing.lasting;
        }
        self.note_faults(self.faults() | faults::early(&series.norms, &track.health));
        self.episode.set_phase(Phase::New);
        self.account.close(series, track, standing, self.faults());
        if let Some(size) = self.account.step(series, track) {
            self.episode.take_step(size, track);
        }
        if self.account.opening() != Opening::Spike {
            self.episode.open(series, track, 1.0, 1.0);
        }
        self.account.size
    }

    /// Takes the series' present state as normal. A sensor that is dead or stuck has none to learn,
    /// so it keeps the old one for when it comes back.
    pub fn accept(&mut self, track: &mut Track, cycle: Option<Cycle>) {
        *self = Self { faults: self.faults().into(), ..Self::zeroed() };
        let noise = core::mem::take(&mut track.averages)[LEADERS[NOISE]];
        if self.faults() & (DEAD | STUCK) == 0 {
            track.centres[NOISE] += larger(0.0, noise);
            self.acceptance = Acceptance::BEGUN;
            track.past.restart();
            cycle.into_iter().for_each(|mut cycle| cycle.restart());
        }
    }
}
