//! Calibrating a monitor.

use super::saved::{deliver, samedist_saved};
use crate::ProgressCallback;
use crate::ffi::columns::{Labels, samedist_column};
use crate::ffi::frame::{read_frame, samedist_frame};
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::options::{relay, samedist_progress};
use crate::ffi::refusal::Caller;
use crate::ffi::settings::{Settings, samedist_setting, take_choice};
use crate::ffi::sized;
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{Calibration, calibrate};
use core::ffi::c_void;
use core::ptr::{null, null_mut};

/// The options of a calibration. Start them with `samedist_calibration_init`, or pass NULL.
#[repr(C)]
pub struct samedist_calibration {
    /// The struct's size in bytes.
    pub size: usize,
    /// The mean number of rows between false alarms, at least 100.
    pub run_length: usize,
    /// Decides every random choice.
    pub seed: u64,
    /// Bytes that the call may allocate.
    pub memory_limit: u64,
    /// Threads to use. The result does not depend on it.
    pub threads: usize,
    /// Each column's name and kind, or NULL for unnamed numbers.
    pub columns: *const samedist_column,
    /// The length of `columns`.
    pub column_count: usize,
    /// Passed to `progress`.
    pub progress_context: *mut c_void,
    /// Hears of progress and can cancel, or NULL.
    pub progress: samedist_progress,
    /// Options by name, or NULL. An option that has no field here is set only in this way.
    pub settings: *const samedist_setting,
    /// The length of `settings`.
    pub setting_count: usize,
    /// The most rows to learn cycles and relations from, as in `samedist_course`. 0 is the default,
    /// which is 65,536.
    // As a usize it would lie in what is padding to a 32-bit program that lacks it.
    pub kept_rows: u64,
}

fn defaults() -> samedist_calibration {
    let Calibration { run_length, seed, memory_limit, threads, .. } = Calibration::default();
    samedist_calibration {
        size: size_of::<samedist_calibration>(),
        run_length,
        seed,
        memory_limit,
        threads,
        columns: null(),
        column_count: 0,
        progress_context: null_mut(),
        progress: None,
        settings: null(),
        setting_count: 0,
        kept_rows: 0,
    }
}

/// Sets every option to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibration_init(
    options: *mut samedist_calibration,
    size: usize,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { guard(null_mut(), || sized::initialise("options", options, size, &defaults())) }
}

/// Makes a monitor from rows of the stream at its normal, in the order in which they came. The
/// caller frees `saved` with `samedist_saved_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_calibrate(
    reference: samedist_matrix,
    options: *const samedist_calibration,
    saved: *mut samedist_saved,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            deliver(saved, || {
                with_calibration(&sized::read("options", options, defaults())?, |options| {
                    Ok(calibrate(reference.sample("reference")?, &options)?.model.0)
                })
            })
        })
    }
}

/// The same from the one table of a frame, which supplies the options' columns. The settings that
/// the frame took are passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_frame_calibrate(
    frame: *const samedist_frame,
    options: *const samedist_calibration,
    saved: *mut samedist_saved,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        let caller = Caller::new(error);
        let status = guard(error, || {
            deliver(saved, || {
                let (frame, given) =
                    (read_frame(frame)?, sized::read("options", options, defaults())?);
                let (_, rest) = take_choice(given.settings, given.setting_count)?;
                let given = samedist_calibration {
                    settings: rest.as_ptr(),
                    setting_count: rest.len(),
                    ..given
                };
                with_calibration(&given, |options| {
                    Ok(frame.calibrate(&options).map_err(|refusal| caller.hold(refusal))?.model.0)
                })
            })
        });
        caller.finish(status)
    }
}

/// Gives `body` the core's form of the caller's options, all of whose pointers must be valid.
unsafe fn with_calibration<T>(
    given: &samedist_calibration,
    body: impl FnOnce(Calibration) -> crate::Result<T>,
) -> crate::Result<T> {
    // SAFETY: the caller's promise.
    unsafe {
        let labels = Labels::read(given.columns, given.column_count)?;
        let relay = relay(given.progress, given.progress_context);
        let progress = relay.as_ref().map(|relay| relay as ProgressCallback);
        let columns = &labels.columns()?;
        let mut settings = Settings::read(given.settings, given.setting_count)?;
        let mut options = Calibration { columns, progress, ..Calibration::default() };
        (options.run_length, options.memory_limit) = (given.run_length, given.memory_limit);
        (options.seed, options.threads) = (given.seed, given.threads);
        if given.kept_rows != 0 {
            options.kept_rows = given.kept_rows.try_into().unwrap_or(usize::MAX);
        }
        settings.apply(&mut options)?;
        body(options)
    }
}
