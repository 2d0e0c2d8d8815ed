//! Two samples of one column that were stored with different precision.
//!
//! Ranks and exact relations between columns can tell 5.1 from its nearest f32, or from 5.1004, with
//! certainty. That is a fact about files, so both samples are compared as the coarser was stored.

use super::sample::Sample;

/// A step under this share of the column's spread is storage. Coarser rounding is a real difference.
const FINE_STEP: f64 = 0.05;
/// Cells of each sample that are read first, to see whether they were stored alike.
const SCREENED_CELLS: usize = 64;
/// Decimal digits that survive in an f64 after a few operations, and in an f32.
const DOUBLE_DIGITS: i32 = 13;
const SINGLE_DIGITS: i32 = 6;
/// Decimal places that are looked for.
const MOST_DECIMALS: i32 = 15;
/// Fewer significant digits than this come from the size of the values, and not from a format.
const FEWEST_DIGITS: i32 = 3;

/// How some numbers were stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Storage {
    /// Whether all are 32-bit floats.
    pub single: bool,
    /// The decimal places that are enough for all.
    pub decimals: Option<i32>,
    /// The significant digits that are enough for all.
    pub digits: Option<i32>,
}

pub(crate) fn rounded(cell: f64, decimals: i32) -> f64 {
    let factor = libm::exp10(decimals.into());
    libm::rint(cell * factor) / factor
}

/// The digits of a number before its decimal point, which are negative for 0.01.
pub(crate) fn whole_digits(cell: f64) -> i32 {
    libm::floor(libm::log10(cell.abs())) as i32 + 1
}

impl Storage {
    /// Of about `most` cells of a column, without their significant digits.
    fn of(sample: Sample, column: usize, most: usize) -> Self {
        let cells = cells(sample, column, most);
        let single = cells.clone().all(|cell| f64::from(cell as f32) == cell);
        let mut storage = Self { single, decimals: None, digits: None };
        let (mut decimals, mut factor) = (0, 1.0);
        let largest = libm::exp10(storage.most_digits().into());
        for cell in cells {
            while !storage.holds(libm::rint(cell * factor) / factor, cell) {
                (decimals, factor) = (decimals + 1, factor * 10.0);
                if decimals > MOST_DECIMALS || (cell * factor).abs() >= largest {
                    return storage;
                }
            }
        }
        storage.decimals = Some(decimals);
        storage
    }

    fn with_digits(self, sample: Sample, column: usize) -> Self {
        let mut digits = FEWEST_DIGITS;
        for cell in cells(sample, column, usize::MAX) {
            while !self.holds(rounded(cell, digits - whole_digits(cell)), cell) {
                digits += 1;
                if digits > self.most_digits() {
                    return self;
                }
            }
        }
        Self { digits: Some(digits), ..self }
    }

    fn most_digits(self) -> i32 {
        if self.single { SINGLE_DIGITS } else { DOUBLE_DIGITS }
    }

    /// Whether `cell` is what storing the decimal number `exact` gives.
    fn holds(self, exact: f64, cell: f64) -> bool {
        if self.single {
            exact as f32 == cell as f32
        } else {
            (exact - cell).abs() <= f64::EPSILON * cell.abs()
        }
    }

    /// The coarser storage of a column of two samples, unless they were stored alike.
    pub fn common(samples: [Sample; 2], column: usize) -> Option<Self> {
        let alike = |[x, y]: [Self; 2]| {
            x.decimals == y.decimals && (x.single == y.single || x.decimals == Some(0))
        };
        if alike(samples.map(|sample| Self::of(sample, column, SCREENED_CELLS))) {
            return None;
        }
        let [x, y] = samples.map(|sample| Self::of(sample, column, usize::MAX));
        if alike([x, y]) {
            return None;
        }
        let (x, y) = (x.with_digits(samples[0], column), y.with_digits(samples[1], column));
        let coarser =
            |x: Option<i32>, y: Option<i32>| x.into_iter().chain(y).min().filter(|_| x != y);
        // A format that counts digits shows in equal digits. One that counts decimals has more of
        // them wherever the values are larger, and so must be told from it by the decimals.
        let digits = coarser(x.digits, y.digits).filter(|_| x.decimals != y.decimals);
        let decimals = coarser(x.decimals, y.decimals)
            .filter(|_| x.digits != y.digits || x.digits <= Some(FEWEST_DIGITS));
        Some(Self { single: x.single != y.single, decimals, digits })
    }

    /// `cell` as it would be stored, in so far as that is fine beside the column's `spread`.
    pub fn apply(self, cell: f64, spread: f64) -> f64 {
        if !cell.is_normal() {
            return cell;
        }
        let by_digits = self.digits.map(|digits| digits - whole_digits(cell));
        let mut stored = cell;
        for decimals in [by_digits, self.decimals].into_iter().flatten() {
            let (step, candidate) = (libm::exp10((-decimals).into()), rounded(cell, decimals));
            // A value that is on the steps but for the errors of arithmetic is put back on them.
            let is_error =
                (candidate - cell).abs() <= (f64::from(f32::EPSILON) * cell.abs()).min(1e-3 * step);
            if (step < FINE_STEP * spread || is_error)
                && candidate.is_finite()
                && (candidate - cell).abs() >= (stored - cell).abs()
            {
                stored = candidate;
            }
        }
        let is_fine = f64::from(f32::EPSILON) * cell.abs() < FINE_STEP * spread;
        if self.single && is_fine && (stored as f32).is_normal() {
            f64::from(stored as f32)
        } else {
            stored
        }
    }
}

/// About `most` of a column's cells, from all through it, but for zeros and missing ones.
fn cells(sample: Sample, column: usize, most: usize) -> impl Iterator<Item = f64> + Clone {
    let rows = (0..sample.rows()).step_by(sample.rows().div_ceil(most));
    rows.map(move |row| sample.get(row, column)).filter(|cell| cell.is_normal())
}
