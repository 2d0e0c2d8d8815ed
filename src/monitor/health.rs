//! What a sensor's raw readings say of the sensor itself.

use bytemuck::{Pod, Zeroable};

/// The highest and lowest values are sought afresh this often, in rows.
const RAIL_ROWS: f32 = 48.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Health {
    /// The latest value that was not missing.
    pub latest: f32,
    /// The rows in the present run of that value, and of missing cells.
    pub repeats: f32,
    pub gap: f32,
    lowest: f32,
    highest: f32,
    rail_rows_left: f32,
}

impl Health {
    /// This row's value, or NaN.
    pub fn value(&self) -> f32 {
        if self.gap > 0.0 { f32::NAN } else { self.latest }
    }

    /// Takes a value, and says whether it meets the highest or lowest of recent rows exactly.
    pub fn push(&mut self, value: f32) -> bool {
        self.repeats = if value == self.latest { self.repeats + 1.0 } else { 1.0 };
        (self.latest, self.gap) = (value, 0.0);
        let on_rail = value == self.lowest || value == self.highest;
        let afresh = self.rail_rows_left <= 0.0;
        self.rail_rows_left = if afresh { RAIL_ROWS } else { self.rail_rows_left - 1.0 };
        if afresh || value < self.lowest {
            self.lowest = value;
        }
        if afresh || value > self.highest {
            self.highest = value;
        }
        on_rail
    }
}
