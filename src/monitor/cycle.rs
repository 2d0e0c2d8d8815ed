//! Following a cycle whose length is known. Its shape is learned from the stream itself, so the
//! stream may start at any point of it, and the shape may change slowly with the seasons.

use super::channels::{blend, clipped, larger, smaller};
use bytemuck::{Pod, Zeroable};

/// The shape is a mean of about this many cycles.
const CYCLES_KEPT: f32 = 8.0;
/// While the series is changed, the shape learns at this pace, so that the change leaves no echo.
/// It learns only from errors up to this size, or this share of the cycle's own swing.
const WARY_PACE: f32 = 1.0 / 32.0;
const WARY_ERROR: f32 = 2.0;
const WARY_SHARE: f32 = 0.1;
/// A series that stays changed for this many laps, and at least this many rows, may have lost its
/// place in the cycle. The shape is then learned afresh, but not again for many times as long.
const DOUBTFUL_LAPS: f32 = 1.5;
const DOUBTFUL_ROWS: f32 = 192.0;
const RESPITE: f32 = 16.0;
/// A shape that was learned this far from the present level would put a step in the next lap.
const STALE_LEVEL: f32 = 1.0;
/// A quiet row takes back this much doubt, so that an echo at every lap adds up too.
const REASSURANCE: f32 = 0.05;
/// The fewest rows that the series' swing is measured over.
const SWING_ROWS: f32 = 64.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Place {
    rows: f32,
    /// The index of the oldest value in the ring.
    oldest: f32,
    sum: f32,
    /// The sum of this lap so far. It replaces `sum`, whose rounding errors would otherwise build up.
    lap_sum: f32,
    mean: f32,
    variance: f32,
    /// Counts up while the series is changed, and is negative for a while after that led to a restart.
    doubt: f32,
}

const PLACE: usize = size_of::<Place>() / size_of::<f32>();

/// A cycle at one row.
pub(super) struct Cycle<'a> {
    period: f32,
    place: &'a mut Place,
    /// The shape, at each of the last rows of one cycle and one more.
    ring: &'a mut [f32],
    oldest: usize,
    /// The shape one period ago, and its mean over that period.
    past: f32,
    mean: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Forecast {
    /// What the cycle adds to this row. It averages 0, so that it never hides a change of level.
    pub swing: f32,
    /// Whether this is the first row that the cycle predicts.
    pub is_first: bool,
    /// What scales an error down, for the noise in a shape that is a mean of few cycles.
    pub allowance: f32,
}

impl Forecast {
    pub const NO_CYCLE: Self = Self { swing: 0.0, is_first: false, allowance: 1.0 };
}

/// The numbers of state that a cycle of this length takes.
pub(super) fn state_len(period: f32) -> usize {
    if period > 0.0 { PLACE + period as usize + 1 } else { 0 }
}

impl<'a> Cycle<'a> {
    /// Takes its state off the start of `pool`, if there is a cycle.
    pub fn take(period: f32, pool: &mut &'a mut [f32]) -> Option<Self> {
        if period == 0.0 {
            return None;
        }
        let (own, rest) = core::mem::take(pool).split_at_mut_checked(state_len(period))?;
        *pool = rest;
        let (place, ring) = own.split_first_chunk_mut::<PLACE>()?;
        let place: &mut Place = bytemuck::cast_mut(place);
        let oldest = place.oldest as usize % ring.len();
        // The shape one period ago lies between two rows.
        let (next, fraction) = (ring[(oldest + 1) % ring.len()], period - (ring.len() - 1) as f32);
        let past = next + fraction * (ring[oldest] - next);
        let total = place.sum - (1.0 - fraction) * ring[oldest];
        Some(Self { period, place, ring, oldest, past, mean: total / period })
    }

    pub fn restart(&mut self) {
        // The first lap writes over the ring, and replaces its sum.
        *self.place = Place { doubt: smaller(0.0, self.place.doubt), ..Place::zeroed() };
        self.oldest = 0;
    }

    /// Notes that a change has ended at this level, and drops a shape that was learned at another.
    pub fn settle(&mut self, level: f32) {
        if self.place.doubt < 0.0 && (self.mean - level).abs() > STALE_LEVEL {
            self.restart();
        }
        self.place.doubt = larger(0.0, self.place.doubt);
    }

    /// Whether a whole cycle has been seen.
    pub fn is_ready(&self) -> bool {
        self.place.rows >= self.ring.len() as f32
    }

    /// `None` until a whole cycle has been seen.
    #[inline(always)]
    pub fn forecast(&self) -> Option<Forecast> {
        let rows = self.place.rows;
        self.is_ready().then_some(Forecast {
            swing: self.past - self.mean,
            is_first: rows == self.ring.len() as f32,
            // Very nearly 1 / sqrt(1 + 1 / cycles).
            allowance: rows / (rows + 0.42 * self.period),
        })
    }

    /// The series' recent variance, once it has been measured.
    pub fn swing(&self) -> Option<f32> {
        (self.place.rows >= larger(self.period, SWING_ROWS)).then_some(self.place.variance)
    }

    /// Takes a row's value, which is NaN if it has none.
    pub fn push(&mut self, value: f32, wary: bool) {
        let (oldest, past) = (self.oldest, self.past);
        // The pace falls smoothly, since a step in it would put a step in a wandering series' shape.
        let pace = larger(1.0 / CYCLES_KEPT, smaller(1.0, self.period / self.place.rows));
        let is_relearning = self.place.doubt < 0.0;
        let wary_pace = if is_relearning { pace } else { WARY_PACE };
        let shape = match (self.is_ready(), value.is_nan()) {
            (false, false) => value,
            (false, true) if self.place.rows == 0.0 => return,
            (false, true) => self.ring[oldest.saturating_sub(1)],
            (true, true) => past,
            _ if wary => {
                let reach = larger(WARY_ERROR, WARY_SHARE * (past - self.mean).abs());
                past + wary_pace * clipped(value - past, reach)
            }
            _ => past + pace * (value - past),
        };
        let place = &mut *self.place;
        // The shape is only as good as the rows that it has learned from.
        let has_learned = !value.is_nan() && (is_relearning || !wary);
        if has_learned || place.rows <= larger(self.period + 1.0, SWING_ROWS) {
            place.rows += 1.0;
        }
        place.sum += shape - core::mem::replace(&mut self.ring[oldest], shape);
        place.lap_sum += shape;
        place.oldest = (oldest + 1) as f32;
        if oldest + 1 == self.ring.len() {
            (place.oldest, place.sum) = (0.0, core::mem::take(&mut place.lap_sum));
        }
        if !value.is_nan() {
            let weight = 1.0 / smaller(place.rows, larger(self.period, SWING_ROWS));
            blend(&mut place.mean, value, weight);
            blend(&mut place.variance, (value - place.mean) * (value - place.mean), weight);
            if wary || place.doubt != 0.0 {
                self.weigh_doubt(wary);
            }
        }
    }

    fn weigh_doubt(&mut self, wary: bool) {
        let (doubt, most) = (self.place.doubt, larger(DOUBTFUL_ROWS, DOUBTFUL_LAPS * self.period));
        self.place.doubt = match wary {
            _ if doubt < 0.0 => smaller(0.0, doubt + 1.0),
            true => doubt + 1.0,
            false => larger(0.0, doubt - REASSURANCE),
        };
        if self.place.doubt > most {
            self.place.doubt = -RESPITE * most;
            self.restart();
        }
    }
}
