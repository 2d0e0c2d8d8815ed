//! Calibrating a monitor a row at a time, in memory that the caller lends.

use super::slot::{Tenant, samedist_slot};
use crate::Result;
use crate::ffi::pointer::{reference, reference_mut, slice, slice_mut};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{Calibrator, Course};
use crate::table::sample::Number;
use core::ffi::c_void;

/// What a calibrator will be given, and what is asked of it. Set every field.
#[repr(C)]
pub struct samedist_course {
    /// The columns of each row. All are numbers.
    pub columns: usize,
    /// The rows of the reference, at least 100.
    pub rows: usize,
    /// The most rows to hold at once, at least 100. If the reference is no longer, all of it serves
    /// for everything. Otherwise this many, or half if that is less, give the cycles, predictions and
    /// relations, and the rest set the limits. A cycle is found if two whole ones are kept.
    pub kept_rows: usize,
    /// The mean number of rows between false alarms, at least 100.
    pub run_length: usize,
}

/// A monitor's model in the making, with no heap. It needs no freeing, and must not be copied.
#[repr(C)]
pub struct samedist_calibrator {
    /// The rows that are still to come. Refused rows do not count.
    pub rows_left: usize,
    /// Private.
    pub slot: samedist_slot,
}

impl Tenant for Calibrator<'_> {
    const TAG: [u8; 8] = *b"learning";
}

impl From<&samedist_course> for Course {
    fn from(&samedist_course { columns, rows, kept_rows, run_length }: &samedist_course) -> Self {
        Self { columns, rows, kept_rows, run_length }
    }
}

/// Writes the bytes of memory that a calibrator needs for this course, a multiple of 8, to `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_memory_size(
    course: *const samedist_course,
    size: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let size = reference_mut("size", size)?;
            *size = 0;
            *size = Course::from(reference("course", course)?).memory_size()?;
            Ok(())
        })
    }
}

/// Starts a calibration. The calibrator keeps `memory`, which has `memory_size` bytes, for as long as
/// it is used. It does not keep `course`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_start(
    calibrator: *mut samedist_calibrator,
    course: *const samedist_course,
    memory: *mut u64,
    memory_size: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let calibrator = reference_mut("calibrator", calibrator)?;
            *calibrator = core::mem::zeroed();
            let course = Course::from(reference("course", course)?);
            let memory = slice_mut("memory", memory, memory_size / size_of::<u64>())?;
            calibrator.slot.hold(Calibrator::new(course, memory)?);
            calibrator.rows_left = course.rows;
            Ok(())
        })
    }
}

/// # Safety
/// The arguments follow the header's rules.
unsafe fn add<T: Number>(
    calibrator: *mut samedist_calibrator,
    row: *const T,
    columns: usize,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        let calibrator = reference_mut("calibrator", calibrator)?;
        let held: &mut Calibrator = calibrator.slot.get_mut("calibrator")?;
        held.add(slice("row", row, columns)?)?;
        calibrator.rows_left = held.rows_left();
        Ok(())
    }
}

/// Takes the next row of the reference, in which NaN is a missing cell. A row that is refused leaves
/// the calibrator unharmed. The last of the kept rows takes far longer than the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_add(
    calibrator: *mut samedist_calibrator,
    row: *const f32,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(calibrator, row, columns)) }
}

/// The same for a row of `int16_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_add_i16(
    calibrator: *mut samedist_calibrator,
    row: *const i16,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(calibrator, row, columns)) }
}

/// The same for a row of `int32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_add_i32(
    calibrator: *mut samedist_calibrator,
    row: *const i32,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(calibrator, row, columns)) }
}

/// The same for a row of doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_add_f64(
    calibrator: *mut samedist_calibrator,
    row: *const f64,
    columns: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(error, || add(calibrator, row, columns)) }
}

/// Ends the calibration, and gives the saved model. Its bytes lie in the lent memory, ready for
/// `samedist_monitor_model_open` or to be copied to flash. If rows are still to come, this fails
/// with `SAMEDIST_TOO_FEW_ROWS`, and the calibrator can go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrator_finish(
    calibrator: *mut samedist_calibrator,
    bytes: *mut *const c_void,
    length: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let (bytes, length) =
                (reference_mut("bytes", bytes)?, reference_mut("length", length)?);
            (*bytes, *length) = (core::ptr::null(), 0);
            let slot = &mut reference_mut("calibrator", calibrator)?.slot;
            slot.get::<Calibrator>("calibrator")?.check_complete()?;
            let saved = slot.take::<Calibrator>("calibrator")?.finish()?;
            (*bytes, *length) = (saved.as_ptr().cast(), saved.len());
            Ok(())
        })
    }
}
