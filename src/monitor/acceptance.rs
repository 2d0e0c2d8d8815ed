//! Learning a new normal for a series, from the rows after the user accepts its change.

use super::channels::*;
use super::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// The new centres are means of up to this many rows.
const LEARNING_ROWS: f32 = 4096.0;
/// The first this many raise no alarm. The limits then close in as the means firm up.
const UNSURE_ROWS: f32 = 24.0;
/// Over the first few the level is too rough to predict from.
const ROUGH_ROWS: f32 = 4.0;

/// One more than the rows learned from so far, or 0 if nothing is being learned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Acceptance(f32);

impl Acceptance {
    pub const BEGUN: Self = Self(1.0);

    /// The share by which to widen the limits.
    pub fn doubt(self) -> f32 {
        if self.0 > 1.0 { UNSURE_ROWS / self.0 } else { 0.0 }
    }

    pub fn learn(&mut self, track: &mut Track, reading: &mut Reading) {
        if self.0 < 1.0 || !reading.is_whole {
            return;
        }
        let (rows, is_unsure) = (self.0, self.0 < UNSURE_ROWS);
        // Once the level is roughly known, a wild value must not drag it.
        let level = if is_unsure { reading.value } else { reading.signals[LEVEL] };
        if !level.is_nan() {
            track.offset += (level - track.centres[LEVEL]) / rows;
        }
        if rows <= ROUGH_ROWS {
            track.past.restart();
        }
        // The predictor needs as many rows again before it gives errors.
        let weight = 1.0 / larger(1.0, rows - 2.0 * ROUGH_ROWS);
        for signal in NOISE..SIGNALS {
            if !reading.signals[signal].is_nan() {
                blend(&mut track.centres[signal], reading.signals[signal], weight);
            }
        }
        if is_unsure {
            reading.signals = [f32::NAN; SIGNALS];
        }
        self.0 = if rows < LEARNING_ROWS { rows + 1.0 } else { 0.0 };
    }
}
