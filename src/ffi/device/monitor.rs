//! The running monitor.

use super::slot::{Tenant, samedist_slot};
use crate::Result;
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::pointer::{reference, reference_mut, slice, slice_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{ModelView, Monitor, Row, Status};
use core::ffi::{c_char, c_void};

/// A saved monitor, used in place with no heap. It needs no freeing.
#[repr(C)]
pub struct samedist_monitor_model {
    /// The columns that each row must have.
    pub columns: usize,
    /// The bytes of state that a monitor borrows.
    pub state_size: usize,
    /// The bytes that `samedist_monitor_save` writes.
    pub saved_state_size: usize,
    /// The mean number of rows between false alarms that was asked for.
    pub run_length: u64,
    /// The score past which a quiet stream raises an alarm.
    pub threshold: f64,
    /// Private.
    pub slot: samedist_slot,
}

/// A monitor part of the way through a stream. It needs no freeing, and must not be copied.
#[repr(C)]
pub struct samedist_monitor {
    /// The rows taken so far. Refused rows do not count.
    pub rows: u64,
    /// How unlike the reference the recent rows are; compare the model's threshold.
    pub score: f32,
    /// Whether the last call took a row at which a change was found.
    pub alarm: bool,
    /// Whether the change behind the last alarm was still there at the last row taken.
    pub changed: bool,
    /// Private.
    pub slot: samedist_slot,
}

/// How a column differs from the reference.
#[repr(C)]
pub enum samedist_movement {
    /// Its values are higher.
    SAMEDIST_MOVED_HIGHER = 0,
    /// Its values are lower.
    SAMEDIST_MOVED_LOWER = 1,
    /// Its values lie further from their usual centre.
    SAMEDIST_MOVED_WIDER = 2,
    /// Its values lie closer to their usual centre.
    SAMEDIST_MOVED_NARROWER = 3,
    /// More of its cells are missing.
    SAMEDIST_MOVED_MORE_MISSING = 4,
    /// Fewer of its cells are missing.
    SAMEDIST_MOVED_LESS_MISSING = 5,
    /// Its categories occur in other proportions, or new ones occur.
    SAMEDIST_MOVED_FREQUENCIES = 6,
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
    /// How far, in standard deviations of the moving average on the reference.
    pub size: f32,
}

impl Tenant for ModelView<'_> {
    const TAG: [u8; 8] = *b"a model.";
}

impl Tenant for Monitor<'_> {
    const TAG: [u8; 8] = *b"monitor.";
}

impl samedist_monitor {
    /// Runs `step` on the core's monitor, and brings the public fields up to date.
    ///
    /// # Safety
    /// The model's bytes and the state are still as the monitor left them.
    unsafe fn advance(&mut self, step: impl FnOnce(&mut Monitor) -> Result<Status>) -> Result<()> {
        // SAFETY: the caller's promise.
        let monitor: &mut Monitor = unsafe { self.slot.get_mut("monitor") }?;
        let status = step(monitor);
        (self.rows, self.score) = (monitor.rows(), monitor.score());
        (self.alarm, self.changed) = (status == Ok(Status::Alarm), monitor.is_changed());
        status.map(drop)
    }
}

/// Checks a saved monitor. `bytes` must start at a multiple of 8, and stay as they are while the
/// model, or a monitor started from it, is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_model_open(
    model: *mut samedist_monitor_model,
    bytes: *const c_void,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let model = reference_mut("model", model)?;
            *model = core::mem::zeroed();
            let view = ModelView::open(slice("bytes", bytes.cast(), length)?)?;
            model.columns = view.columns().len();
            model.state_size = size_of::<f32>() * view.state_len();
            model.saved_state_size = view.saved_state_size();
            model.run_length = view.run_length();
            model.threshold = view.threshold().into();
            model.slot.hold(view);
            Ok(())
        })
    }
}

/// Starts a stream. The monitor keeps `state`, which has `state_size` bytes, for as long as it is
/// used. It does not keep the struct `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_start(
    monitor: *mut samedist_monitor,
    model: *const samedist_monitor_model,
    state: *mut f32,
    state_size: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let monitor = reference_mut("monitor", monitor)?;
            *monitor = core::mem::zeroed();
            let model = *reference("model", model)?.slot.get("model")?;
            let state = slice_mut("state", state, state_size / size_of::<f32>())?;
            monitor.slot.hold(Monitor::new(model, state)?);
            Ok(())
        })
    }
}

/// Takes the next row, and sets `monitor->alarm`. A row that is refused leaves the state unharmed.
/// NaN is a missing cell in a column that had missing cells in the reference, and is refused in any
/// other. A category is its index among the column's levels, or any other number if it is new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_update(
    monitor: *mut samedist_monitor,
    row: *const f32,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let monitor = reference_mut("monitor", monitor)?;
            monitor.advance(|monitor| monitor.update(slice("row", row, columns)?))
        })
    }
}

/// Takes rows of floats or doubles in order, and stops after one that raises an alarm or before one
/// that is refused. Either way, `*taken` is the number taken, and `scores`, which is NULL or has
/// room for `rows.rows` numbers, gets the score after each of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_until_alarm(
    monitor: *mut samedist_monitor,
    rows: samedist_matrix,
    scores: *mut f64,
    taken: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let taken = reference_mut("taken", taken)?;
            *taken = 0;
            reference_mut("monitor", monitor)?.advance(|monitor| {
                let (rows, mut status) = (rows.sample("rows")?, Status::Quiet);
                let scored = if scores.is_null() { 0 } else { rows.rows() };
                let mut scores = slice_mut("scores", scores, scored)?.iter_mut();
                while *taken < rows.rows() && status != Status::Alarm {
                    status = monitor
                        .take(Row {
                            columns: rows.columns(),
                            cell: &|column| rows.get(*taken, column),
                            single: matches!(rows.layout().0, crate::table::sample::Values::F32(_)),
                        })
                        .map_err(|error| match error.column() {
                            Some(column) => error.about("rows").at(*taken, column),
                            None => error.about("rows"),
                        })?;
                    scores.next().into_iter().for_each(|score| *score = monitor.score().into());
                    *taken += 1;
                }
                Ok(status)
            })
        })
    }
}

/// Lists the columns that have clearly moved, in order, up to `capacity` of them, and writes how
/// many it listed to `count`. If an alarm has none, many moved a little, or what changed is how
/// they go together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_moved(
    monitor: *const samedist_monitor,
    moved: *mut samedist_moved,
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
            for (to, found) in slice_mut("moved", moved, capacity)?.iter_mut().zip(monitor.moved())
            {
                let movement = found.movement as u32;
                let text = found.movement.c_text().as_ptr();
                *to = samedist_moved { column: found.column, text, movement, size: found.size };
                *count += 1;
            }
            Ok(())
        })
    }
}

/// Writes the state to `buffer`, which needs the model's `saved_state_size` bytes. It is
/// checksummed, and can be restored on any processor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_save(
    monitor: *const samedist_monitor,
    buffer: *mut c_void,
    capacity: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let monitor: &Monitor = reference("monitor", monitor)?.slot.get("monitor")?;
            monitor.save(slice_mut("buffer", buffer.cast(), capacity)?).map(drop)
        })
    }
}

/// Takes a started monitor back to a state that one of the same model saved. The bytes may lie at
/// any address. A failure leaves the state unharmed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_restore(
    monitor: *mut samedist_monitor,
    saved: *const c_void,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            reference_mut("monitor", monitor)?.advance(|monitor| {
                monitor.restore(slice("saved", saved.cast(), length)?).map(|()| Status::Quiet)
            })
        })
    }
}
