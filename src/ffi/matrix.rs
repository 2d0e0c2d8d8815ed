//! The caller's tables of numbers, borrowed with any strides.

use super::pointer::slice;
use crate::{Error, ErrorKind, Real, Result, Sample};
use core::ffi::c_void;

/// The type of a matrix's cells.
#[repr(C)]
pub enum samedist_number {
    /// `double`
    SAMEDIST_F64 = 0,
    /// `float`
    SAMEDIST_F32 = 1,
}

/// Observations in rows and variables in columns, borrowed for one call. NaN means missing.
/// Cell (i, j) is `data[i * row_stride + j * column_stride]`; a stride may be 0 or negative.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct samedist_matrix {
    /// Cell (0, 0).
    pub data: *const c_void,
    /// The number of observations.
    pub rows: usize,
    /// The number of variables.
    pub columns: usize,
    /// The step to the next row, in cells.
    pub row_stride: isize,
    /// The step to the next column, in cells.
    pub column_stride: isize,
    /// A `samedist_number`.
    pub number: u32,
}

/// Rows of doubles stored one after another, as in C.
#[unsafe(no_mangle)]
pub extern "C" fn samedist_row_major(
    data: *const f64,
    rows: usize,
    columns: usize,
) -> samedist_matrix {
    let (row_stride, number) = (columns as isize, samedist_number::SAMEDIST_F64 as u32);
    samedist_matrix { data: data.cast(), rows, columns, row_stride, column_stride: 1, number }
}

/// Rows of floats stored one after another.
#[unsafe(no_mangle)]
pub extern "C" fn samedist_row_major_f32(
    data: *const f32,
    rows: usize,
    columns: usize,
) -> samedist_matrix {
    let number = samedist_number::SAMEDIST_F32 as u32;
    samedist_matrix { number, ..samedist_row_major(data.cast(), rows, columns) }
}

/// Columns of doubles stored one after another, as in R, Julia and Fortran.
#[unsafe(no_mangle)]
pub extern "C" fn samedist_column_major(
    data: *const f64,
    rows: usize,
    columns: usize,
) -> samedist_matrix {
    let column_stride = rows as isize;
    samedist_matrix { row_stride: 1, column_stride, ..samedist_row_major(data, rows, columns) }
}

#[cfg(feature = "alloc")]
impl From<Sample<'_>> for samedist_matrix {
    fn from(sample: Sample) -> Self {
        use crate::table::sample::Values;
        let (values, origin, [row_stride, column_stride]) = sample.layout();
        let (data, number) = match values {
            Values::F64(values) => {
                (values.as_ptr().wrapping_offset(origin).cast(), samedist_number::SAMEDIST_F64)
            }
            Values::F32(values) => {
                (values.as_ptr().wrapping_offset(origin).cast(), samedist_number::SAMEDIST_F32)
            }
        };
        let (rows, columns) = (sample.rows(), sample.columns());
        Self { data, rows, columns, row_stride, column_stride, number: number as u32 }
    }
}

impl samedist_matrix {
    /// Whether it differs from the default of an option, which has no rows, columns or data.
    #[cfg(feature = "alloc")]
    pub(super) fn is_set(&self) -> bool {
        !self.data.is_null() || self.rows > 0 || self.columns > 0
    }

    /// # Safety
    /// The cells lie in one array, which stays valid and unchanged while the sample is used.
    pub(super) unsafe fn sample<'a>(&self, name: &'static str) -> Result<Sample<'a>> {
        const F64: u32 = samedist_number::SAMEDIST_F64 as u32;
        const F32: u32 = samedist_number::SAMEDIST_F32 as u32;
        // SAFETY: the caller's promise.
        unsafe {
            match self.number {
                F64 => self.typed::<f64>(name),
                F32 => self.typed::<f32>(name),
                other => Err(Error::new(ErrorKind::Option, "{} is not a type of number")
                    .with_wide([other.into()])
                    .about(name)),
            }
        }
    }

    unsafe fn typed<'a, T: Real + 'a>(&self, name: &'static str) -> Result<Sample<'a>> {
        let (rows, columns, strides) =
            (self.rows, self.columns, [self.row_stride, self.column_stride]);
        let template = "{} rows and {} columns at these strides cannot fit in memory";
        let (origin, length) = Sample::span(rows, columns, strides)
            .ok_or(Error::new(ErrorKind::Limit, template).with([rows, columns]).about(name))?;
        let first = self.data.cast::<T>();
        // A start that wraps around is refused by `slice`, since its span then passes the top.
        let start = if first.is_null() { first } else { first.wrapping_sub(origin) };
        // SAFETY: the span runs from the lowest cell to the highest, all in the caller's array.
        Sample::strided(unsafe { slice(name, start, length) }?, rows, columns, strides)
    }
}
