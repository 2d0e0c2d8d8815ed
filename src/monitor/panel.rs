//! All the series of a stream, watched together: which of them raise an alarm, and when.

use super::account::{Account, WITNESSED};
use super::channels::{COUNT, larger};
use super::cycle::{self, Cycle};
use super::episode::{DEAD, Episode, Opening, Phase, STOPPED, STUCK};
use super::findings::{Moved, Status};
use super::row::Row;
use super::series::{NEIGHBOURS, Series};
use super::track::{Track, value_at};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// A series this near its limit at an alarm is part of the same change.
const NEARLY: f32 = 0.85;
/// For this many rows after an alarm, another series must go this far past its limit to raise one.
/// So a slight change in many columns raises few alarms. One that lasts is announced afterwards.
const PAUSE: f32 = 64.0;
const PLAIN: f32 = 2.0;
/// A value repeated all the way to an alarm is stuck, in a series whose limit for that is no more
/// than this. Coarser ones repeat that often by chance.
const FINE_REPEATS: f32 = 12.0;

/// The start of the state. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Overall {
    /// As a ratio to the limits.
    score: f32,
    pause: f32,
}

/// What is kept of a series beside its track. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Case {
    episode: Episode,
    account: Account,
}

pub(super) struct Panel<'a> {
    /// Those of the columns, in order, and then the relations, in the order of their targets.
    series: &'a [Series],
    /// An [`Overall`], a [`Track`] for each series, a [`Case`] for each, and then the cycles.
    pub state: &'a mut [f32],
}

const fn numbers<T>() -> usize {
    size_of::<T>() / size_of::<f32>()
}

/// Where the tracks, the cases and the cycles start.
fn starts(series: usize) -> [usize; 3] {
    let cases = numbers::<Overall>() + series * numbers::<Track>();
    [numbers::<Overall>(), cases, cases + series * numbers::<Case>()]
}

pub(super) fn state_len(series: &[Series]) -> usize {
    let cycles = series.iter().map(|series| cycle::state_len(series.shape.period));
    cycles.fold(starts(series.len())[2], usize::saturating_add)
}

/// The faults that hold. One that was announced holds while there is any sign of it.
fn faults(series: &Series, track: &Track, cycle: Option<&Cycle>, announced: u8) -> u8 {
    /// A cycle has to come back to this many times its limit, so that it does not flicker.
    const RESUMED: f32 = 1.5;
    let (norms, health) = (&series.norms, &track.health);
    let limit = |fault, usual, once_announced| match announced & fault {
        0 => usual,
        _ => once_announced,
    };
    let least_swing = limit(STOPPED, 1.0, RESUMED) * norms.swing;
    let is_dead = health.gap >= limit(DEAD, norms.gap, 1.0);
    let is_stuck = health.repeats >= limit(STUCK, norms.repeats, 2.0);
    let has_stopped = match cycle.and_then(Cycle::swing) {
        Some(swing) => swing < least_swing && !is_stuck,
        None => announced & STOPPED != 0,
    };
    (DEAD * u8::from(is_dead)) | (STUCK * u8::from(is_stuck)) | (STOPPED * u8::from(has_stopped))
}

/// Faults that have not run their full length, but explain an alarm that is due anyway.
fn early_faults(series: &Series, track: &Track) -> u8 {
    let is_dead = track.health.gap >= WITNESSED;
    let is_stuck = track.health.repeats >= WITNESSED && series.norms.repeats <= FINE_REPEATS;
    (DEAD * u8::from(is_dead)) | (STUCK * u8::from(is_stuck))
}

impl<'a> Panel<'a> {
    /// `state` is all zeros, and has [`state_len`] numbers.
    pub fn new(series: &'a [Series], state: &'a mut [f32]) -> Self {
        let mut panel = Self { series, state };
        for (track, series) in panel.parts().1.iter_mut().zip(series) {
            track.centres = series.norms.centres;
        }
        panel
    }

    fn parts(&mut self) -> (&mut Overall, &mut [Track], &mut [Case], &mut [f32]) {
        let [tracks, cases, cycles] = starts(self.series.len());
        let (rest, cycles) = self.state.split_at_mut(cycles);
        let (rest, cases) = rest.split_at_mut(cases);
        let (overall, tracks) = rest.split_at_mut(tracks);
        (&mut cast_slice_mut(overall)[0], cast_slice_mut(tracks), cast_slice_mut(cases), cycles)
    }

    fn cases(&self) -> &[Case] {
        let [_, cases, cycles] = starts(self.series.len());
        cast_slice(&self.state[cases..cycles])
    }

    /// Takes a row that has been checked.
    pub fn take(&mut self, row: Row) -> Status {
        let all = self.series;
        let (overall, tracks, cases, mut cycles) = self.parts();
        let needed = if overall.pause > 0.0 { PLAIN } else { 1.0 };
        *overall = Overall { score: 0.0, pause: larger(0.0, overall.pause - 1.0) };
        let (mut known, mut due, mut ended) = (false, false, false);
        for (index, series) in all.iter().enumerate() {
            let value = value_at(all, tracks, index, row, &mut known);
            let is_explained = series.source.is_relation()
                && series.source.members().any(|member| cases[member].episode.is_changed());
            let (track, case) = (&mut tracks[index], &mut cases[index]);
            let cycle = Cycle::take(series.shape.period, &mut cycles);
            let (score, is_due) = case.take(series, track, value, cycle, is_explained, needed);
            overall.score = larger(overall.score, score);
            due |= is_due;
            ended |= case.episode.has_ended(series);
        }
        if due {
            return self.announce();
        } else if ended {
            for ((case, track), series) in cases.iter_mut().zip(tracks).zip(all) {
                if case.episode.has_ended(series) {
                    case.episode.recover(track);
                }
            }
            let mut columns = all.iter().map(|series| series.source.column as usize);
            if columns.any(|column| self.has_recovered(column)) {
                return Status::Recovered;
            }
        }
        self.status()
    }

    fn status(&self) -> Status {
        if self.is_changed() { Status::Changed } else { Status::Quiet }
    }

    /// Raises the alarm that is waiting for more rows, if one is.
    pub fn finish(&mut self) -> Status {
        let waiting = self.cases().iter().any(|case| case.episode.phase() == Phase::Suspect);
        if waiting { self.announce() } else { self.status() }
    }

    fn announce(&mut self) -> Status {
        let all = self.series;
        let (overall, tracks, cases, _) = self.parts();
        overall.pause = PAUSE;
        for (index, (series, track)) in all.iter().zip(tracks).enumerate() {
            let is_explained = series.source.is_relation()
                && series.source.members().any(|member| cases[member].episode.is_changed());
            let Case { episode, account } = &mut cases[index];
            let gain = track.gain(series, episode.is_changed());
            let standing = episode.standing(series, track, gain, account.opening());
            if is_explained {
                episode.end(Phase::Quiet);
                continue;
            } else if !episode.is_changed() && standing.lasting > NEARLY {
                episode.begin();
                *account = Account::zeroed();
                account.size = standing.lasting;
            }
            match episode.phase() {
                Phase::New => episode.set_phase(Phase::Old),
                Phase::Suspect => {
                    episode.set_phase(Phase::New);
                    episode.set_faults(episode.faults() | early_faults(series, track));
                    account.close(series, track, standing, episode.faults());
                    if account.step(series, track).is_some() {
                        episode.forget_step(track);
                    }
                    if account.opening() != Opening::Spike {
                        episode.open(series, track, 1.0, 1.0);
                    }
                    overall.score = larger(overall.score, account.size);
                }
                _ => {}
            }
        }
        Status::Alarm
    }

    pub fn accept(&mut self) {
        let all = self.series;
        let (overall, tracks, cases, mut cycles) = self.parts();
        *overall = Overall::zeroed();
        // A relation goes with its columns, so it is marked before they are cleared.
        for (index, series) in all.iter().enumerate().filter(|(_, one)| one.source.is_relation()) {
            if series.source.members().any(|member| cases[member].episode.is_changed()) {
                cases[index].episode.begin();
            }
        }
        for ((series, track), case) in all.iter().zip(tracks).zip(cases) {
            let cycle = Cycle::take(series.shape.period, &mut cycles);
            if case.episode.is_changed() {
                case.episode.accept(track);
                cycle.into_iter().for_each(|mut cycle| cycle.restart());
            }
        }
    }

    pub fn is_changed(&self) -> bool {
        self.cases().iter().any(|case| matches!(case.episode.phase(), Phase::New | Phase::Old))
    }

    /// As a ratio to the limits.
    pub fn score(&self) -> f32 {
        self.state[0]
    }

    /// Calls `visit` with the case of each series that a column has a part in.
    fn concerning(&self, column: usize, visit: &mut dyn FnMut(&Case)) {
        let (all, cases) = (self.series, self.cases());
        let key = |series: &Series| (series.source.is_relation(), series.source.column as usize);
        let first = all.partition_point(|series| key(series) < (false, column));
        let own = (first..all.len()).take_while(|&index| key(&all[index]) == (false, column));
        own.for_each(|index| visit(&cases[index]));
        let relations = all.partition_point(|series| key(series) < (true, column));
        for index in (relations..all.len()).take(NEIGHBOURS + 1) {
            let mut members = all[index].source.members();
            if members.any(|member| all[member].source.column as usize == column) {
                visit(&cases[index]);
            }
        }
    }

    /// The newest and then the largest change that a column has a part in. Its size is a ratio.
    pub fn moved(&self, column: usize) -> Option<Moved> {
        let mut best: Option<Moved> = None;
        self.concerning(column, &mut |Case { episode, account }| {
            let (new, size) = (episode.phase() == Phase::New, account.size);
            let is_announced = new || episode.phase() == Phase::Old;
            if is_announced && best.is_none_or(|best| (new, size) > (best.new, best.size)) {
                best = Some(Moved { column, movement: account.movement(), size, new });
            }
        });
        best
    }

    /// Whether the last of a column's changes ended at the last row.
    pub fn has_recovered(&self, column: usize) -> bool {
        let (mut ended, mut changed) = (false, false);
        self.concerning(column, &mut |case| {
            ended |= case.episode.phase() == Phase::Recovered;
            changed |= case.episode.is_changed();
        });
        ended && !changed
    }
}

impl Case {
    /// Takes the series' value, and gives its score and whether its alarm is due. It must pass `needed` to raise an alarm. A
    /// relation `is_explained` while one of its columns is changed, and then raises none.
    fn take(
        &mut self,
        series: &Series,
        track: &mut Track,
        value: f32,
        mut cycle: Option<Cycle>,
        is_explained: bool,
        needed: f32,
    ) -> (f32, bool) {
        let Self { episode, account } = self;
        if is_explained || episode.phase() == Phase::Recovered {
            episode.end(Phase::Quiet);
        }
        let value = if is_explained { f32::NAN } else { value };
        let (changed, announced) = (episode.is_changed(), episode.faults());
        let gain = track.gain(series, changed);
        let reading = track.measure(series, value, cycle.as_mut(), changed);
        episode.learn(track, &reading.signals);
        track.absorb(&reading.signals);
        if is_explained {
            track.averages = [0.0; COUNT];
        }

        let standing = episode.standing(series, track, gain, account.opening());
        let faults = faults(series, track, cycle.as_ref(), announced);
        episode.set_faults(faults);
        let is_new = standing.excess > needed || faults & !announced != 0;
        if is_new && episode.phase() != Phase::Suspect {
            episode.begin();
            account.open(&reading, track);
        }
        // A fault is there or not, so it scores as a plain change does.
        let of_faults = if faults != 0 && episode.is_changed() { PLAIN } else { 0.0 };
        let score = larger(standing.score, of_faults);
        match episode.phase() {
            Phase::Suspect => account.note(&reading, standing, score),
            Phase::New | Phase::Old => account.revise(series, track, standing, faults),
            _ => {}
        }
        let is_suspect = episode.phase() == Phase::Suspect;
        episode.follow(series, track, standing, gain, account.opening());
        let is_faulty = faults != 0 && episode.age >= WITNESSED;
        (score, is_suspect && (is_faulty || account.is_due(series, track, standing, episode.age)))
    }
}
