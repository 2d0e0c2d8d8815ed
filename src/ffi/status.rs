//! Statuses, messages, and the guard that keeps panics from crossing the boundary.

use super::SAMEDIST_NONE;
use crate::{Error, ErrorKind, Result};
use core::ffi::c_char;
use core::fmt::{self, Write};
use samedist_status::*;

/// What a call returns. Later releases may add values; all but `SAMEDIST_OK` are failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum samedist_status {
    /// The call did its job.
    SAMEDIST_OK = 0,
    /// A pointer is NULL, or an option is out of range or does not suit the method.
    SAMEDIST_BAD_ARGUMENT = 1,
    /// Row or column counts do not fit together.
    SAMEDIST_BAD_SHAPE = 2,
    /// A cell holds a value that the method cannot use.
    SAMEDIST_BAD_VALUE = 3,
    /// There are too few rows, blocks or clusters.
    SAMEDIST_TOO_FEW_ROWS = 4,
    /// The job is past a stated limit, or past the memory limit.
    SAMEDIST_PAST_LIMIT = 5,
    /// The allocator refused a buffer.
    SAMEDIST_OUT_OF_MEMORY = 6,
    /// Training diverged, or a computation left the range of floating point.
    SAMEDIST_NUMERICAL = 7,
    /// The progress callback asked to stop.
    SAMEDIST_CANCELLED = 8,
    /// Saved bytes end early.
    SAMEDIST_TRUNCATED = 9,
    /// Saved bytes were altered, or are not what the call expects.
    SAMEDIST_CORRUPT = 10,
    /// A pointer is not aligned as it must be.
    SAMEDIST_MISALIGNED = 11,
    /// Saved bytes, or an option that is set, come from a newer release.
    SAMEDIST_NEWER_VERSION = 12,
    /// A buffer lent by the caller is too small.
    SAMEDIST_BUFFER_TOO_SMALL = 13,
    /// Two things that must come from the same set-up do not.
    SAMEDIST_MISMATCH = 14,
    /// A fault in the library, which was caught.
    SAMEDIST_INTERNAL = 15,
}

impl From<ErrorKind> for samedist_status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Option => SAMEDIST_BAD_ARGUMENT,
            ErrorKind::Shape => SAMEDIST_BAD_SHAPE,
            ErrorKind::Value | ErrorKind::Model => SAMEDIST_BAD_VALUE,
            ErrorKind::TooFewRows => SAMEDIST_TOO_FEW_ROWS,
            ErrorKind::Limit => SAMEDIST_PAST_LIMIT,
            ErrorKind::OutOfMemory => SAMEDIST_OUT_OF_MEMORY,
            ErrorKind::Numerical => SAMEDIST_NUMERICAL,
            ErrorKind::Cancelled => SAMEDIST_CANCELLED,
            ErrorKind::Truncated => SAMEDIST_TRUNCATED,
            ErrorKind::Corrupt => SAMEDIST_CORRUPT,
            ErrorKind::Misaligned => SAMEDIST_MISALIGNED,
            ErrorKind::NewerVersion => SAMEDIST_NEWER_VERSION,
            ErrorKind::BufferTooSmall => SAMEDIST_BUFFER_TOO_SMALL,
            ErrorKind::Mismatch => SAMEDIST_MISMATCH,
        }
    }
}

/// Receives the cause of a failure. Start it as `{0}`. A call that succeeds empties it.
#[repr(C)]
pub struct samedist_error {
    /// Set by the caller: the number of the first row and column. 0 in C; 1 in R and Julia.
    pub first_index: usize,
    /// The row at fault, counted from `first_index`, or `SAMEDIST_NONE`.
    pub row: usize,
    /// The column at fault, counted from `first_index`, or `SAMEDIST_NONE`.
    pub column: usize,
    /// The argument or option at fault, or "".
    pub argument: [c_char; 32],
    /// The place and the cause, in words.
    pub message: [c_char; 256],
}

impl samedist_error {
    fn describe(&mut self, failure: &Error) {
        let first = self.first_index;
        let place = |at: Option<usize>| at.map_or(SAMEDIST_NONE, |at| at.saturating_add(first));
        (self.row, self.column) = (place(failure.row()), place(failure.column()));
        _ = Text(&mut self.argument).write_str(failure.argument().unwrap_or(""));
        _ = failure.write(first, &mut Text(&mut self.message));
    }
}

/// The unused end of a C string. Text that does not fit is cut.
pub(super) struct Text<'a>(pub &'a mut [c_char]);

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let length = text.len().min(self.0.len() - 1);
        self.0.iter_mut().zip(&text.as_bytes()[..length]).for_each(|(to, &b)| *to = b as c_char);
        self.0 = &mut core::mem::take(&mut self.0)[length..];
        self.0[0] = 0;
        Ok(())
    }
}

/// Runs the body of an entry point, and turns its error or panic into a status and a message.
///
/// # Safety
/// `error` is NULL or points to a `samedist_error` whose `first_index` is set.
pub(super) unsafe fn guard(
    error: *mut samedist_error,
    body: impl FnOnce() -> Result<()>,
) -> samedist_status {
    // After a panic the caller gets no result, so it sees nothing half made.
    #[cfg(feature = "std")]
    let ending = std::panic::catch_unwind(core::panic::AssertUnwindSafe(body)).ok();
    #[cfg(not(feature = "std"))]
    let ending = Some(body());
    // SAFETY: the caller's promise.
    report(ending, unsafe { error.as_mut() })
}

/// `ending` is `None` after a panic. Not generic, so that firmware holds one copy.
#[inline(never)]
fn report(ending: Option<Result<()>>, error: Option<&mut samedist_error>) -> samedist_status {
    if let Some(error) = error {
        (error.row, error.column) = (SAMEDIST_NONE, SAMEDIST_NONE);
        (error.argument[0], error.message[0]) = (0, 0);
        match &ending {
            Some(Ok(())) => {}
            Some(Err(failure)) => error.describe(failure),
            None => _ = Text(&mut error.message).write_str("samedist has a bug; please report it"),
        }
    }
    match ending {
        Some(Ok(())) => SAMEDIST_OK,
        Some(Err(failure)) => failure.kind().into(),
        None => SAMEDIST_INTERNAL,
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    fn run(body: impl FnOnce() -> Result<()>) -> (samedist_status, std::string::String) {
        let (argument, message) = ([1; 32], [1; 256]);
        let mut error = samedist_error { first_index: 1, row: 0, column: 0, argument, message };
        // SAFETY: `error` is whole.
        let status = unsafe { guard(&mut error, body) };
        let text = error.message.iter().take_while(|&&byte| byte != 0);
        (status, text.map(|&byte| byte as u8 as char).collect())
    }

    #[test]
    fn a_panic_becomes_a_status() {
        let (status, message) = run(|| panic!("on purpose"));
        assert_eq!(status, SAMEDIST_INTERNAL);
        assert!(message.contains("bug"));
    }

    #[test]
    fn a_long_message_is_cut_and_ended() {
        let cause = "word ".repeat(100).leak();
        let (_, message) = run(|| Err(Error::new(ErrorKind::Value, cause).about("x").at(0, 2)));
        assert!(message.starts_with("x, row 1, column 3: word"));
        assert_eq!(message.len(), 255);
    }
}
