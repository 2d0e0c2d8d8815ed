//! Faults that are there or not, as a set of bits. Each raises one alarm when it starts.

use super::cycle::Cycle;
use super::health::Health;
use super::series::Norms;
use bytemuck::{Pod, Zeroable};

pub(super) type Faults = u8;
pub(super) const DEAD: Faults = 1;
pub(super) const STUCK: Faults = 2;
pub(super) const STOPPED: Faults = 4;
/// Of a relation that the user has accepted the end of.
pub(super) const RETIRED: Faults = 8;

/// A stopped cycle has to come back to this many times its limit, so that it does not flicker.
const RESUMED: f32 = 1.5;
/// A run this long explains an alarm that is due anyway.
const TELLING_RUN: f32 = 5.0;
/// That holds for repeats only in a series whose limit for them is no more than this. Coarser ones
/// repeat that often by chance.
const FINE_REPEATS: f32 = 12.0;

fn set(is_dead: bool, is_stuck: bool, has_stopped: bool) -> Faults {
    (DEAD * u8::from(is_dead)) | (STUCK * u8::from(is_stuck)) | (STOPPED * u8::from(has_stopped))
}

/// The faults that hold now. One that held `before` goes on while there is any sign of it.
pub(super) fn found(
    norms: &Norms,
    health: &Health,
    cycle: Option<&Cycle>,
    before: Faults,
) -> Faults {
    let is_dead = health.gap >= if before & DEAD == 0 { norms.gap } else { 1.0 };
    let is_stuck = health.repeats >= if before & STUCK == 0 { norms.repeats } else { 2.0 };
    let has_stopped = match (cycle.and_then(Cycle::swing), before & STOPPED != 0) {
        (Some(swing), false) => swing < norms.swing,
        (Some(swing), true) => swing < RESUMED * norms.swing,
        (None, had_stopped) => had_stopped,
    };
    set(is_dead, is_stuck, has_stopped)
}

/// Faults that have not run their full length.
pub(super) fn early(norms: &Norms, health: &Health) -> Faults {
    let is_stuck = health.repeats >= TELLING_RUN && norms.repeats <= FINE_REPEATS;
    set(health.gap >= TELLING_RUN && norms.gap < super::channels::NEVER, is_stuck, false)
}

/// Three sets of faults, at 4 bits each in a whole number: those that hold, those that the episode
/// has announced, and those that the user has accepted.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record(f32);

impl Record {
    fn of(holding: Faults, announced: Faults, excused: Faults) -> Self {
        Self((u16::from(holding) | u16::from(announced) << 4 | u16::from(excused) << 8).into())
    }

    pub fn excusing(faults: Faults) -> Self {
        Self::of(faults, 0, faults)
    }

    #[inline(always)]
    fn set(self, index: u32) -> Faults {
        (self.0 as u32 >> (4 * index)) as u8 % 16
    }

    #[inline(always)]
    pub fn holding(self) -> Faults {
        self.set(0)
    }

    pub fn unexcused(self) -> Faults {
        self.holding() & !self.set(2)
    }

    /// Notes the faults that hold, and says whether any is news. One that comes and goes within an
    /// episode is not.
    pub fn note(&mut self, faults: Faults, in_episode: bool) -> bool {
        let announced = if in_episode { self.set(1) } else { 0 };
        let is_news = faults & !self.holding() & !announced != 0;
        *self = Self::of(faults, faults | announced, faults & self.set(2));
        is_news
    }
}
