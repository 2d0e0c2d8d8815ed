//! The one error type. It owns no heap memory, so every feature tier shares it.

use core::fmt;

/// The result of any call in this crate.
pub type Result<T> = core::result::Result<T, Error>;

/// What went wrong, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
// A word leaves `Error` with no padding, which takes less flash to copy.
#[repr(u32)]
pub enum ErrorKind {
    /// An option is out of range, or does not suit the method.
    Option,
    /// Row or column counts do not fit together.
    Shape,
    /// A cell holds a value that the method cannot use.
    Value,
    /// There are too few rows, blocks or clusters.
    TooFewRows,
    /// The job is past a stated limit, or past the memory limit.
    Limit,
    /// The allocator refused a buffer.
    OutOfMemory,
    /// Training diverged, or a computation left the range of floating point.
    Numerical,
    /// The progress callback asked to stop.
    Cancelled,
    /// Saved bytes end early.
    Truncated,
    /// Saved bytes were altered, or are not what the call expects.
    Corrupt,
    /// Bytes do not start at a multiple of 8.
    Misaligned,
    /// Saved bytes come from a newer release.
    NewerVersion,
    /// A buffer lent by the caller is too small.
    BufferTooSmall,
    /// Two things that must come from the same set-up do not.
    Mismatch,
    /// The caller's score function returned an error.
    Model,
}

/// An error: its kind, its cause in words and, where there is one, its place in the input.
///
/// `Display` counts rows and columns from 0; see [`Error::counted_from`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// Each `{}` stands for the next of `numbers`, unless the words are a score function's.
    template: &'static str,
    numbers: [u64; 4],
    argument: Option<&'static str>,
    row: Option<usize>,
    column: Option<usize>,
}

impl Error {
    pub(crate) const fn new(kind: ErrorKind, template: &'static str) -> Self {
        Self { kind, template, numbers: [0; 4], argument: None, row: None, column: None }
    }

    pub(crate) fn with<const N: usize>(self, numbers: [usize; N]) -> Self {
        self.with_wide(numbers.map(|number| number as u64))
    }

    pub(crate) fn with_wide<const N: usize>(mut self, numbers: [u64; N]) -> Self {
        self.numbers[..N].copy_from_slice(&numbers);
        self
    }

    /// Kept out of line, since each copy would take flash to move the whole error.
    #[inline(never)]
    pub(crate) fn about(mut self, argument: &'static str) -> Self {
        self.argument = Some(argument);
        self
    }

    pub(crate) fn at(mut self, row: usize, column: usize) -> Self {
        (self.row, self.column) = (Some(row), Some(column));
        self
    }

    pub(crate) fn in_row(mut self, row: usize) -> Self {
        self.row = Some(row);
        self
    }

    pub(crate) fn in_column(mut self, column: usize) -> Self {
        self.column = Some(column);
        self
    }

    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The argument or option at fault, such as `"x"` or `"alpha"`.
    pub fn argument(&self) -> Option<&'static str> {
        self.argument
    }

    /// The row at fault, from 0.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// The column at fault, from 0.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The cause alone, for callers that name the place in their own terms.
    pub fn cause(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write_cause(f))
    }

    /// The whole message, with the first row and column numbered `base` (1 in R and Julia).
    pub fn counted_from(&self, base: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(base, f))
    }

    /// Uses no `write!`, whose machinery would take a tenth of a monitor's flash.
    pub(crate) fn write(&self, base: usize, out: &mut impl fmt::Write) -> fmt::Result {
        if let Some(argument) = self.argument {
            out.write_str(argument)?;
            for (label, place) in [(", row ", self.row), (", column ", self.column)] {
                if let Some(place) = place {
                    out.write_str(label)?;
                    write_number(place.saturating_add(base) as u64, out)?;
                }
            }
            out.write_str(": ")?;
        }
        self.write_cause(out)
    }

    fn write_cause(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let (mut rest, mut numbers) = (self.template, self.numbers.iter());
        while self.kind != ErrorKind::Model
            && let Some(slot) = rest.bytes().position(|byte| byte == b'{')
        {
            // Indexing would link the code that describes a bad index.
            out.write_str(rest.get(..slot).unwrap_or(""))?;
            write_number(*numbers.next().unwrap_or(&0), out)?;
            rest = rest.get(slot + 2..).unwrap_or("");
        }
        out.write_str(rest)
    }
}

fn write_number(number: u64, out: &mut impl fmt::Write) -> fmt::Result {
    // Long division by bytes, since dividing a u64 takes 900 bytes of a device's flash.
    let (mut tens, mut digit) = (number.to_be_bytes(), 0);
    for byte in &mut tens {
        let part = 256 * digit + usize::from(*byte);
        (*byte, digit) = ((part / 10) as u8, part % 10);
    }
    if number >= 10 {
        write_number(u64::from_be_bytes(tens), out)?;
    }
    out.write_str("0123456789".get(digit..digit + 1).unwrap_or(""))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counted_from(0).fmt(f)
    }
}

impl core::error::Error for Error {}
