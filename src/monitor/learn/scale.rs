//! Choosing how a column's cells become f32 values: from an origin among them, in units of a usual
//! difference. Any one cell may be an error code, so the first few vote.

use crate::monitor::series::{Series, Source};

/// The rows whose cells vote. They wait in the series' norms, which are not yet in use.
pub(super) const VOTERS: usize = 16;
/// A change of a constant by 1 part in this many is one usual error. Rounding the same value to
/// f32 moves it a hundred times less.
const SENSITIVITY: f64 = 1e5;
/// The size that a constant of 0 is taken to have. Values up to 10,000 can then be told apart.
const SIZE_OF_ZERO: f64 = 1e-3;
/// A difference under this share of the origin may be rounding, and is too small to be the unit.
const ROUNDING: f64 = 1e-9;

pub(super) fn voters(series: &mut Series) -> &mut [u8] {
    &mut bytemuck::bytes_of_mut(&mut series.norms)[..VOTERS * size_of::<f64>()]
}

/// Sets the origin and the factor from the voters' median, and the median of their other distances.
pub(super) fn vote(source: &mut Source, cells: [f64; VOTERS]) {
    (source.origin, source.factor) = (median(cells), 0.0);
    let distances = cells.map(|cell| (cell - source.origin).abs());
    let distance =
        median(distances.map(|distance| if distance > 0.0 { distance } else { f64::NAN }));
    if !distance.is_nan() {
        set_unit(source, distance);
    }
}

/// Of those that are not NaN, the lower of the middle two.
fn median(cells: [f64; VOTERS]) -> f64 {
    let count = |chosen: &dyn Fn(f64) -> bool| cells.iter().filter(|&&cell| chosen(cell)).count();
    let present = count(&|cell| !cell.is_nan());
    let upper_half = cells.into_iter().filter(|&cell| 2 * count(&|other| other <= cell) >= present);
    upper_half.fold(f64::NAN, f64::min)
}

fn set_unit(source: &mut Source, distance: f64) {
    let unit = distance.max(ROUNDING * source.origin.abs());
    let factor = (1.0 / unit).clamp(f64::MIN_POSITIVE, f64::MAX);
    // A power of 2, and an origin that f32 holds, give the same values from every type of row.
    source.factor = f64::from_bits(factor.to_bits() & f64::INFINITY.to_bits());
}

/// If the voters were all missing or all alike, a later cell decides.
pub(super) fn follow(source: &mut Source, cell: f64) {
    if source.origin.is_nan() {
        source.origin = cell;
    } else if source.factor == 0.0 && (cell - source.origin).abs() > 0.0 {
        set_unit(source, (cell - source.origin).abs());
    }
}

/// Scales a column that has not changed, or had no cells at all.
pub(super) fn conclude(source: &mut Source) {
    if source.origin.is_nan() {
        *source = Source { origin: 0.0, factor: 1.0, ..*source };
    } else if source.factor == 0.0 {
        let size = if source.origin == 0.0 { SIZE_OF_ZERO } else { source.origin.abs() };
        set_unit(source, size / SENSITIVITY);
    }
}

/// Moves the origin to the nearest f32, unless that is far off, and gives what that adds to a value.
pub(super) fn round_origin(source: &mut Source) -> f32 {
    /// In usual differences. Values this far from 0 still keep three digits of each.
    const FAR: f64 = 4096.0;
    let rounded = f64::from(source.origin as f32);
    let shift = (source.origin - rounded) * source.factor;
    if shift.abs() <= FAR {
        source.origin = rounded;
        return shift as f32;
    }
    0.0
}
