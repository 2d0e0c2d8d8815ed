//! All the series of a stream, watched together: which of them raise an alarm, and when.

use super::case::Case;
use super::channels::larger;
use super::cycle::{self, Cycle};
use super::episode::Phase;
use super::findings::{Moved, Status};
use super::row::Row;
use super::series::{NEIGHBOURS, Series};
use super::track::{Reading, Track, value_at};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// For this many rows after an alarm, a lasting change must go this far past its limit to raise one.
/// So a slight change in many columns raises few alarms. One that goes on is announced afterwards.
const PAUSE: f32 = 64.0;
const PLAIN: f32 = 2.0;

/// The start of the state. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Overall {
    /// As a ratio to the limits.
    score: f32,
    pause: f32,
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

/// Whether a series is a relation, one of whose columns is changed.
fn is_explained(series: &Series, cases: &[Case]) -> bool {
    series.source.is_relation() && series.source.has_member(&|at| cases[at].episode.is_changed())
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
        let widening = if overall.pause > 0.0 { PLAIN } else { 1.0 };
        *overall = Overall { score: 0.0, pause: larger(0.0, overall.pause - 1.0) };
        let reading = &mut Reading::default();
        let (mut known, mut due, mut ended, mut changed) = (false, false, false, false);
        for (index, series) in all.iter().enumerate() {
            let cycle = Cycle::take(series.shape.period, &mut cycles);
            if changed && is_explained(series, cases) || cases[index].is_retired() {
                cases[index].rest(&mut tracks[index], cycle);
                continue;
            }
            let value = value_at(all, tracks, index, row, &mut known);
            let verdict =
                cases[index].take(series, &mut tracks[index], value, cycle, widening, reading);
            overall.score = larger(overall.score, verdict.score);
            (due, ended) = (due | verdict.is_due, ended | verdict.has_ended);
            changed |= cases[index].episode.is_changed();
        }
        if !changed {
            return Status::Quiet;
        } else if due {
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
        let waiting = self.cases().iter().any(|case| case.episode.is_suspect());
        if waiting { self.announce() } else { self.status() }
    }

    fn announce(&mut self) -> Status {
        let all = self.series;
        let (overall, tracks, cases, _) = self.parts();
        overall.pause = PAUSE;
        let mut is_sibling_suspect = false;
        for (index, (series, track)) in all.iter().zip(tracks).enumerate() {
            // One level of a column cannot grow but at the others' cost, so they raise one alarm.
            let column = series.source.column;
            if index == 0 || all[index - 1].source.column != column {
                let siblings = all.iter().zip(&*cases).skip(index);
                let mut siblings = siblings.take_while(|(other, _)| other.source.column == column);
                is_sibling_suspect = siblings.any(|(_, case)| case.episode.is_suspect());
            }
            let must = is_sibling_suspect && series.source.is_label();
            if is_explained(series, cases) {
                cases[index].rest(track, None);
            } else {
                overall.score = larger(overall.score, cases[index].announce(series, track, must));
            }
        }
        Status::Alarm
    }

    pub fn accept(&mut self) {
        let all = self.series;
        let (overall, tracks, cases, mut cycles) = self.parts();
        *overall = Overall::zeroed();
        // A relation goes with its columns, so it is marked before they are cleared.
        for (index, series) in all.iter().enumerate() {
            if is_explained(series, cases) && !cases[index].is_retired() {
                cases[index].episode.begin();
            }
        }
        for ((series, track), case) in all.iter().zip(tracks).zip(cases) {
            let cycle = Cycle::take(series.shape.period, &mut cycles);
            if case.episode.is_changed() {
                case.accept(series, track, cycle);
            }
        }
    }

    pub fn is_changed(&self) -> bool {
        self.cases().iter().any(|case| case.episode.is_announced())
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
            if all[index].source.has_member(&|at| all[at].source.column as usize == column) {
                visit(&cases[index]);
            }
        }
    }

    /// The newest and then the largest change that a column has a part in. Its size is a ratio.
    pub fn moved(&self, column: usize) -> Option<Moved> {
        let mut best: Option<Moved> = None;
        self.concerning(column, &mut |Case { episode, account, .. }| {
            let (new, size) = (episode.is(Phase::New), account.size);
            if episode.is_announced() && best.is_none_or(|best| (new, size) > (best.new, best.size))
            {
                best = Some(Moved { column, movement: account.movement(), size, new });
            }
        });
        best
    }

    /// Whether the last of a column's changes ended at the last row.
    pub fn has_recovered(&self, column: usize) -> bool {
        let (mut ended, mut changed) = (false, false);
        self.concerning(column, &mut |case| {
            ended |= case.episode.is(Phase::Recovered);
            changed |= case.episode.is_changed();
        });
        ended && !changed
    }
}
