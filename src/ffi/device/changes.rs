//! Which columns of a running monitor have changed, and how.

use super::monitor::samedist_monitor;
use crate::Result;
use crate::ffi::pointer::{list, reference, reference_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{Monitor, Moved, Movement};
use core::ffi::c_char;

/// How a column differs from the reference. Later releases may add values.
#[repr(C)]
pub enum samedist_movement {
    /// Its values are higher.
    SAMEDIST_MOVED_HIGHER = 0,
    /// Its values are lower.
    SAMEDIST_MOVED_LOWER = 1,
    /// Its values are noisier.
    SAMEDIST_MOVED_WIDER = 2,
    /// Its values are quieter.
    SAMEDIST_MOVED_NARROWER = 3,
    /// More of its cells are missing.
    SAMEDIST_MOVED_MORE_MISSING = 4,
    /// Fewer of its cells are missing.
    SAMEDIST_MOVED_LESS_MISSING = 5,
    /// Its categories occur in other proportions, or new ones occur.
    SAMEDIST_MOVED_FREQUENCIES = 6,
    /// It leapt away for a row or two, and came back.
    SAMEDIST_MOVED_SPIKE = 7,
    /// It repeats one value.
    SAMEDIST_MOVED_STUCK = 8,
    /// All its cells are missing.
    SAMEDIST_MOVED_DEAD = 9,
    /// It keeps meeting the same highest or lowest value.
    SAMEDIST_MOVED_SATURATED = 10,
    /// Its values are nothing like the reference's, as an error code such as -999 is.
    SAMEDIST_MOVED_OUT_OF_RANGE = 11,
    /// It swings faster or slower.
    SAMEDIST_MOVED_PITCH = 12,
    /// Its cycle has stopped, or nearly.
    SAMEDIST_MOVED_CYCLE_STOPPED = 13,
    /// It no longer goes with other columns as it did. They are listed too.
    SAMEDIST_MOVED_RELATION = 14,
}

impl From<Movement> for samedist_movement {
    fn from(movement: Movement) -> Self {
        match movement {
            Movement::Higher => Self::SAMEDIST_MOVED_HIGHER,
            Movement::Lower => Self::SAMEDIST_MOVED_LOWER,
            Movement::Wider => Self::SAMEDIST_MOVED_WIDER,
            Movement::Narrower => Self::SAMEDIST_MOVED_NARROWER,
            Movement::MoreMissing => Self::SAMEDIST_MOVED_MORE_MISSING,
            Movement::LessMissing => Self::SAMEDIST_MOVED_LESS_MISSING,
            Movement::Frequencies => Self::SAMEDIST_MOVED_FREQUENCIES,
            Movement::Spike => Self::SAMEDIST_MOVED_SPIKE,
            Movement::Stuck => Self::SAMEDIST_MOVED_STUCK,
            Movement::Dead => Self::SAMEDIST_MOVED_DEAD,
            Movement::Saturated => Self::SAMEDIST_MOVED_SATURATED,
            Movement::OutOfRange => Self::SAMEDIST_MOVED_OUT_OF_RANGE,
            Movement::Pitch => Self::SAMEDIST_MOVED_PITCH,
            Movement::CycleStopped => Self::SAMEDIST_MOVED_CYCLE_STOPPED,
            Movement::Relation => Self::SAMEDIST_MOVED_RELATION,
        }
    }
}

/// A column whose recent rows are clearly unlike the reference.
#[repr(C)]
pub struct samedist_moved {
    /// The column, from 0.
    pub column: usize,
    /// The movement in words. The text is static.
    pub text: *const c_char,
    /// A `samedist_movement`.
    pub movement: u32,
    /// How far, on the scale of the score.
    pub size: f32,
}

impl From<Moved> for samedist_moved {
    fn from(Moved { column, movement, size, .. }: Moved) -> Self {
        let text = movement.c_text().as_ptr();
        Self { column, text, movement: samedist_movement::from(movement) as u32, size }
    }
}

/// # Safety
/// The arguments follow the header's rules.
unsafe fn list_moved(
    only_new: bool,
    monitor: *const samedist_monitor,
    moved: *mut samedist_moved,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let count = reference_mut("count", count)?;
        *count = 0;
        let monitor: &Monitor = reference("monitor", monitor)?.slot.get("monitor")?;
        let wanted = monitor.moved().filter(|found| found.new || !only_new);
        *count = list("moved", moved, capacity, wanted.map(samedist_moved::from))?;
        Ok(())
    }
}

/// Lists the columns that have raised an alarm and not yet recovered, in order, up to `capacity` of
/// them, and writes how many it listed to `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_moved(
    monitor: *const samedist_monitor,
    moved: *mut samedist_moved,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || list_moved(false, monitor, moved, capacity, count)) }
}

/// The same, but only those that raised the latest alarm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_newly_moved(
    monitor: *const samedist_monitor,
    moved: *mut samedist_moved,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || list_moved(true, monitor, moved, capacity, count)) }
}

/// Lists the columns that recovered at the last row, in order, up to `capacity` of them, and writes
/// how many it listed to `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_recovered(
    monitor: *const samedist_monitor,
    columns: *mut usize,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let count = reference_mut("count", count)?;
            *count = 0;
            let monitor: &Monitor = reference("monitor", monitor)?.slot.get("monitor")?;
            *count = list("columns", columns, capacity, monitor.recovered())?;
            Ok(())
        })
    }
}
