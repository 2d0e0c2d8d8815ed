//! How a cell of the caller's table becomes a number that the kernels see.

use super::sample::{INFINITE, Sample};
use crate::error::Result;
use crate::numeric::view::Target;
use crate::runtime::isa::{Isa, vectorized};
use bytemuck::{Pod, Zeroable};
use core::ops::Range;

/// One prepared column. The layout is part of the saved format.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Feature {
    /// The caller's column.
    pub column: u32,
    /// [`Self::VALUE`], [`Self::MISSING`], or [`Self::FIRST_LEVEL`] plus a category's index.
    pub role: u32,
    pub centre: f64,
    pub factor: f64,
    /// Past this size, scaled values bend towards twice it, keeping their order. One wild row
    /// then weighs no more than a few ordinary ones.
    pub knee: f64,
}

impl Feature {
    pub const VALUE: u32 = 0;
    pub const MISSING: u32 = 1;
    pub const FIRST_LEVEL: u32 = 2;

    /// A missing cell becomes 0, the pooled centre, everywhere but in its own indicator.
    #[inline(always)]
    pub fn apply(&self, cell: f64) -> f32 {
        let raw = match self.role {
            Self::VALUE => cell,
            Self::MISSING => cell.is_nan().into(),
            _ if cell.is_nan() => cell,
            role => (cell == f64::from(role - Self::FIRST_LEVEL)).into(),
        };
        // Halving first keeps the difference of two huge numbers finite.
        let scaled = ((0.5 * raw - 0.5 * self.centre) * self.factor * 2.0) as f32;
        let (size, knee) = (scaled.abs(), self.knee as f32);
        let bent = (2.0 * knee - knee * (knee / size)).copysign(scaled);
        match (size > knee, size <= knee) {
            (true, _) => bent,
            (_, true) => scaled,
            _ => 0.0,
        }
    }

    /// The cell that [`Self::apply`] takes to `value`, for a numeric feature.
    #[cfg(feature = "alloc")]
    pub fn restore(&self, value: f32) -> f64 {
        let size = f64::from(value.abs());
        let straight = if size > self.knee {
            self.knee * self.knee / (2.0 * self.knee - size).max(1e-6 * self.knee)
        } else {
            size
        };
        (self.centre + straight.copysign(value.into()) / self.factor).clamp(f64::MIN, f64::MAX)
    }
}

/// Rows read from one column at a time: long enough to vectorise, short enough for the stack.
pub(crate) const STRIP: usize = 64;

/// Writes the features of some rows of `sample`, whose name for errors is `argument`.
pub(crate) fn encode(
    isa: Isa,
    features: &[Feature],
    (argument, sample): (&'static str, Sample),
    rows: Range<usize>,
    out: Target,
) -> Result<()> {
    let (mut cells, mut values) = ([0.0; STRIP], [0.0; STRIP]);
    for first in rows.clone().step_by(STRIP) {
        let cells = &mut cells[..STRIP.min(rows.end - first)];
        for (index, feature) in features.iter().enumerate() {
            let column = feature.column as usize;
            sample.read_column(column, first, cells);
            let infinite = vectorized!(isa, _ => {
                let mut infinite = false;
                for (value, &cell) in values.iter_mut().zip(cells.iter()) {
                    *value = feature.apply(cell);
                    infinite |= cell.is_infinite();
                }
                infinite
            });
            if infinite {
                let offset = cells.iter().position(|cell| cell.is_infinite()).unwrap_or(0);
                return Err(INFINITE.about(argument).at(first + offset, column));
            }
            let top = &mut out.data[(first - rows.start) * out.stride + index..];
            for (row, &value) in values[..cells.len()].iter().enumerate() {
                top[row * out.stride] = value;
            }
        }
    }
    Ok(())
}
