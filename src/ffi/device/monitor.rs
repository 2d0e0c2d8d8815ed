//! The running monitor.

use super::slot::{Tenant, samedist_slot};
use crate::Result;
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::pointer::{reference, reference_mut, slice, slice_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{ModelView, Monitor, Status};
use crate::table::sample::Number;
use core::ffi::c_void;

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
    /// Whether the last call ended with an alarm.
    pub alarm: bool,
    /// Whether the change behind any alarm has not yet been seen to end.
    pub changed: bool,
    /// Whether the last call ended with a row at which a column recovered. Others may not have.
    pub recovered: bool,
    /// Private.
    pub slot: samedist_slot,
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
        (self.alarm, self.changed) = (matches!(status, Ok(Status::Alarm)), monitor.is_changed());
        self.recovered = matches!(status, Ok(Status::Recovered));
        status.map(drop)
    }
}

/// # Safety
/// The arguments follow the header's rules.
unsafe fn open<'a>(
    model: *mut samedist_monitor_model,
    bytes: *const c_void,
    length: usize,
    read: impl FnOnce(&'a [u8]) -> Result<ModelView<'a>>,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let model = reference_mut("model", model)?;
        *model = core::mem::zeroed();
        let view = read(slice("bytes", bytes.cast(), length)?)?;
        model.columns = view.columns().len();
        model.state_size = size_of::<f32>() * view.state_len();
        model.saved_state_size = view.saved_state_size();
        model.run_length = view.run_length();
        model.threshold = view.threshold().into();
        model.slot.hold(view);
        Ok(())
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
    unsafe { guard(error, || open(model, bytes, length, ModelView::open)) }
}

/// The same, but a monitor of format 1 gives `SAMEDIST_MISMATCH`. Firmware that opens its monitors only
/// with this is smaller, as it holds no code for that format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_model_open_latest(
    model: *mut samedist_monitor_model,
    bytes: *const c_void,
    length: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || open(model, bytes, length, ModelView::open_latest)) }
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

/// # Safety
/// The arguments follow the header's rules.
unsafe fn update<T: Number>(
    monitor: *mut samedist_monitor,
    row: *const T,
    columns: usize,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        reference_mut("monitor", monitor)?
            .advance(|monitor| monitor.update(slice("row", row, columns)?))
    }
}

/// Takes the next row, and sets `monitor->alarm` and `monitor->recovered`. A row that is refused
/// leaves the state unharmed. NaN is a missing cell. A category is its index among the column's
/// levels, or any other number if it is new. Floats are refused if a column varies too little for
/// its size to be held in one; see `samedist_learned`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_update(
    monitor: *mut samedist_monitor,
    row: *const f32,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || update(monitor, row, columns)) }
}

/// The same for a row of `int16_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_update_i16(
    monitor: *mut samedist_monitor,
    row: *const i16,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || update(monitor, row, columns)) }
}

/// The same for a row of `int32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_update_i32(
    monitor: *mut samedist_monitor,
    row: *const i32,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || update(monitor, row, columns)) }
}

/// The same for a row of doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_update_f64(
    monitor: *mut samedist_monitor,
    row: *const f64,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || update(monitor, row, columns)) }
}

/// Takes rows until one gives a status among `stops`.
///
/// # Safety
/// The arguments follow the header's rules.
unsafe fn until(
    stops: &[Status],
    monitor: *mut samedist_monitor,
    rows: samedist_matrix,
    scores: *mut f64,
    taken: *mut usize,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let taken = reference_mut("taken", taken)?;
        *taken = 0;
        reference_mut("monitor", monitor)?.advance(|monitor| {
            let (rows, mut status) = (rows.sample("rows")?, Status::Quiet);
            let scored = if scores.is_null() { 0 } else { rows.rows() };
            let scores = slice_mut("scores", scores, scored)?;
            while *taken < rows.rows() && !stops.contains(&status) {
                status = monitor.update_at(rows, *taken).map_err(|error| error.about("rows"))?;
                if let Some(score) = scores.get_mut(*taken) {
                    *score = monitor.score().into();
                }
                *taken += 1;
            }
            Ok(status)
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
    unsafe { guard(error, || until(&[Status::Alarm], monitor, rows, scores, taken)) }
}

/// The same, but it also stops after a row at which a column recovers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_until_event(
    monitor: *mut samedist_monitor,
    rows: samedist_matrix,
    scores: *mut f64,
    taken: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || until(&[Status::Alarm, Status::Recovered], monitor, rows, scores, taken))
    }
}

/// Call this where a stream ends for good, and not where it may go on. An alarm waits a few rows to
/// see what kind of change it is. If one is waiting, this raises it and sets `monitor->alarm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_finish(
    monitor: *mut samedist_monitor,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || reference_mut("monitor", monitor)?.advance(|monitor| Ok(monitor.finish())))
    }
}

/// Takes the present state of every changed column as its new normal. Its level and its noise are
/// learned from the rows that follow, and a return to the old normal raises an alarm. A monitor of
/// format 1 gives `SAMEDIST_MISMATCH`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_accept(
    monitor: *mut samedist_monitor,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            reference_mut("monitor", monitor)?
                .advance(|monitor| monitor.accept().map(|()| Status::Quiet))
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
