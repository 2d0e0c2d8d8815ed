//! A borrowed table of numbers. This is the only place that knows f32 input from f64.

use crate::error::{Error, ErrorKind, Result};

/// The numbers behind a [`Sample`].
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Single precision.
    F32(&'a [f32]),
    /// Double precision.
    F64(&'a [f64]),
}

/// A type that a monitor's rows may have: `i16`, `i32`, `f32` or `f64`.
pub trait Number: Copy {
    #[doc(hidden)]
    const IS_SINGLE: bool;

    #[doc(hidden)]
    fn widened(self) -> f64;

    /// Without widening, which a device would do in software.
    #[doc(hidden)]
    fn is_infinity(self) -> bool;

    /// (self - origin) x factor. Only `f64` needs doubles for it, which a device would do in
    /// software. All types agree to the bit if f32 holds the origin, and the factor is a power of 2.
    #[doc(hidden)]
    fn scaled(self, origin: f64, factor: f64) -> f32;
}

macro_rules! numbers {
    ($($kind:ty: $single:literal, $is_infinity:expr, $scaled:expr;)*) => {$(
        impl Number for $kind {
            const IS_SINGLE: bool = $single;

            fn widened(self) -> f64 {
                self.into()
            }

            fn is_infinity(self) -> bool {
                $is_infinity(self)
            }

            fn scaled(self, origin: f64, factor: f64) -> f32 {
                let scaled: fn(Self, f64, f64) -> f32 = $scaled;
                scaled(self, origin, factor)
            }
        }
    )*};
}

numbers! {
    f64: false, f64::is_infinite, |cell, origin, factor| ((cell - origin) * factor) as f32;
    f32: true, f32::is_infinite, |cell, origin, factor| (cell - origin as f32) * factor as f32;
    i16: false, |_| false, |cell, origin, factor| f32::from(cell).scaled(origin, factor);
    i32: false, |_| false, |cell, origin, factor| {
        // What f32 cannot hold of a large number is added once the origin is taken away.
        let held = cell as f32;
        (held - origin as f32 + cell.wrapping_sub(held as i32) as f32) * factor as f32
    };
}

/// `f32` or `f64`.
pub trait Real: Number {
    #[doc(hidden)]
    fn values(slice: &[Self]) -> Values<'_>;
}

impl Real for f32 {
    fn values(slice: &[Self]) -> Values<'_> {
        Values::F32(slice)
    }
}

impl Real for f64 {
    fn values(slice: &[Self]) -> Values<'_> {
        Values::F64(slice)
    }
}

/// Observations in rows and variables in columns, borrowed with any strides. NaN means missing.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    values: Values<'a>,
    rows: usize,
    columns: usize,
    origin: isize,
    strides: [isize; 2],
}

impl<'a> Sample<'a> {
    /// One variable.
    pub fn from_column<T: Real>(values: &'a [T]) -> Self {
        Self {
            values: T::values(values),
            rows: values.len(),
            columns: 1,
            origin: 0,
            strides: [1; 2],
        }
    }

    /// Rows stored one after another, as in C and NumPy.
    pub fn row_major<T: Real>(values: &'a [T], columns: usize) -> Result<Self> {
        Self::strided(values, whole_rows(values.len(), columns)?, columns, [columns as isize, 1])
    }

    /// Columns stored one after another, as in R, Julia and Fortran.
    pub fn column_major<T: Real>(values: &'a [T], columns: usize) -> Result<Self> {
        let rows = whole_rows(values.len(), columns)?;
        Self::strided(values, rows, columns, [1, rows as isize])
    }

    /// Any layout. `strides` are the steps, in numbers, to the next row and to the next column.
    /// `values` starts at the lowest address used, so a negative stride walks back from the end.
    pub fn strided<T: Real>(
        values: &'a [T],
        rows: usize,
        columns: usize,
        strides: [isize; 2],
    ) -> Result<Self> {
        match Self::span(rows, columns, strides) {
            Some((origin, length)) if length <= values.len() => Ok(Self {
                values: T::values(values),
                rows,
                columns,
                origin: origin as isize,
                strides,
            }),
            _ => Err(Error::new(
                ErrorKind::Shape,
                "{} rows and {} columns at these strides do not fit in {} numbers",
            )
            .with([rows, columns, values.len()])),
        }
    }

    /// Rows one after another, which are known to fill `values`.
    #[inline]
    pub(super) fn of_rows(values: &'a [f64], rows: usize, columns: usize) -> Self {
        Self {
            values: Values::F64(values),
            rows,
            columns,
            origin: 0,
            strides: [columns as isize, 1],
        }
    }

    /// Where the first cell lies among the numbers that a layout spans, and how many those are.
    pub(crate) fn span(rows: usize, columns: usize, strides: [isize; 2]) -> Option<(usize, usize)> {
        if rows == 0 || columns == 0 {
            return Some((0, 0));
        }
        let (mut origin, mut length) = (0usize, 1usize);
        for (count, stride) in [rows, columns].into_iter().zip(strides) {
            let reach = (count - 1).checked_mul(stride.unsigned_abs())?;
            length = length.checked_add(reach)?;
            origin += if stride < 0 { reach } else { 0 };
        }
        Some((origin, length))
    }

    /// The numbers, where the first cell lies among them, and the strides.
    #[cfg(feature = "capi")]
    pub(crate) fn layout(&self) -> (Values<'a>, isize, [isize; 2]) {
        (self.values, self.origin, self.strides)
    }

    /// The number of observations.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of variables.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One cell.
    ///
    /// # Panics
    /// If the row or column is out of range.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        assert!(row < self.rows && column < self.columns);
        let at = self.position(row, column);
        match self.values {
            Values::F32(values) => values[at].into(),
            Values::F64(values) => values[at],
        }
    }

    #[inline(always)]
    fn position(&self, row: usize, column: usize) -> usize {
        (self.origin + row as isize * self.strides[0] + column as isize * self.strides[1]) as usize
    }

    pub(crate) fn column_range(self, first: usize, columns: usize) -> Self {
        Self { origin: self.position(0, first) as isize, columns, ..self }
    }

    pub(crate) fn read_row(&self, row: usize, out: &mut [f64]) {
        self.read(self.position(row, 0), self.strides[1], out);
    }

    /// Fills `out` from one column, starting at row `first`.
    pub(crate) fn read_column(&self, column: usize, first: usize, out: &mut [f64]) {
        self.read(self.position(first, column), self.strides[0], out);
    }

    fn read(&self, at: usize, step: isize, out: &mut [f64]) {
        fn read<T: Copy + Into<f64>>(values: &[T], mut at: usize, step: isize, out: &mut [f64]) {
            for cell in out {
                *cell = values[at].into();
                at = at.wrapping_add_signed(step);
            }
        }
        match self.values {
            Values::F32(values) => read(values, at, step, out),
            Values::F64(values) => read(values, at, step, out),
        }
    }
}

fn whole_rows(count: usize, columns: usize) -> Result<usize> {
    if columns == 0 || !count.is_multiple_of(columns) {
        let template = "{} numbers do not make whole rows of {} columns";
        return Err(Error::new(ErrorKind::Shape, template).with([count, columns]));
    }
    Ok(count / columns)
}

/// What a column is called and what its numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Column<'a> {
    /// The name, which saved witnesses and monitors keep. It may be empty.
    pub name: &'a str,
    /// For a categorical column, its labels. Each cell then holds a label's index, from 0.
    pub levels: Option<&'a [&'a str]>,
}

impl<'a> Column<'a> {
    /// A column of measurements.
    pub fn numeric(name: &'a str) -> Self {
        Self { name, levels: None }
    }

    /// A column whose cells are indexes into `levels`.
    pub fn categorical(name: &'a str, levels: &'a [&'a str]) -> Self {
        Self { name, levels: Some(levels) }
    }
}

pub(crate) const INFINITE: Error = Error::new(ErrorKind::Value, "the value is infinite");
pub(crate) const NOT_A_NUMBER: Error =
    Error::new(ErrorKind::Value, "the value is missing or NaN, which this method cannot use");
