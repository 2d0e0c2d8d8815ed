//! Two samples of one column that were stored with different precision.
//!
//! Ranks and exact relations between columns can tell 5.1 from its nearest f32, or from 5.1004, with
//! certainty. That is a fact about files, so both samples are compared as the coarser was stored.

use super::encoding::{Encoding, Pool};
use super::feature::Feature;
use super::sample::Sample;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::push;
use alloc::vec::Vec;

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
/// A value within this share of a step, and within an f32's precision, missed the step by arithmetic.
const ARITHMETIC_ERROR: f64 = 1e-3;
/// The share of a sample's cells that must move for the column to be mentioned.
const WORTH_A_MENTION: f64 = 0.1;

/// How numbers were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Decimals(i32),
    /// Significant digits.
    Digits(i32),
}

impl Format {
    /// The decimal places of a number of this size.
    fn decimals(self, size: f64) -> i32 {
        match self {
            Self::Decimals(decimals) => decimals,
            Self::Digits(digits) => digits - 1 - libm::floor(libm::log10(size.abs())) as i32,
        }
    }

    fn step(self, size: f64) -> f64 {
        libm::exp10((-self.decimals(size)).into())
    }

    pub fn round(self, cell: f64) -> f64 {
        let factor = libm::exp10(self.decimals(cell).into());
        let rounded = libm::rint(cell * factor) / factor;
        if rounded.is_finite() { rounded } else { cell }
    }
}

/// How some numbers were stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Storage {
    /// Whether they passed through 32-bit floats.
    single: bool,
    pub format: Option<Format>,
}

impl Storage {
    const FULL: Self = Self { single: false, format: None };

    /// That of one column of a lone sample.
    pub fn of_column(sample: Sample, column: usize) -> Self {
        Self::of(cells(sample, column, usize::MAX)).or_digits(cells(sample, column, SCREENED_CELLS))
    }

    /// The gap between neighbouring stored numbers of this size.
    pub fn step(self, size: f64) -> f64 {
        let relative = if self.single { f32::EPSILON.into() } else { f64::EPSILON };
        // Near 0, where numbers underflow, the gaps stop shrinking.
        let least = if self.single { 0f32.next_up().into() } else { 0f64.next_up() };
        // Significant digits hold 0 exactly.
        let format =
            self.format.filter(|format| size != 0.0 || matches!(format, Format::Decimals(_)));
        format.map_or(0.0, |format| format.step(size)).max(relative * size.abs()).max(least)
    }

    /// The size under which a number may have become 0.
    pub fn underflow(self) -> f64 {
        if self.single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
    }

    /// With the fewest decimals that hold every one of `cells`.
    fn of(cells: impl Iterator<Item = f64> + Clone) -> Self {
        let double = Self::FULL.with_decimals(cells.clone());
        // Whole numbers and halves fit an f32 without having been in one.
        let is_short = matches!(double.format, Some(Format::Decimals(..=SINGLE_DIGITS)));
        if !is_short && cells.clone().all(|cell| f64::from(cell as f32) == cell) {
            return Self { single: true, format: None }.with_decimals(cells);
        }
        double
    }

    fn with_decimals(self, cells: impl Iterator<Item = f64>) -> Self {
        let (mut decimals, mut factor) = (0, 1.0);
        let largest = 10i64.pow(self.most_digits() as u32) as f64;
        for cell in cells {
            while !self.holds(libm::rint(cell * factor) / factor, cell) {
                (decimals, factor) = (decimals + 1, factor * 10.0);
                if decimals > MOST_DECIMALS || (cell * factor).abs() >= largest {
                    return self;
                }
            }
        }
        Self { format: Some(Format::Decimals(decimals)), ..self }
    }

    /// With significant digits instead, if those say more of a quarter of `cells`.
    fn or_digits(self, cells: impl Iterator<Item = f64> + Clone) -> Self {
        let mut digits = FEWEST_DIGITS;
        for cell in cells.clone() {
            while !self.holds(Format::Digits(digits).round(cell), cell) {
                digits += 1;
                if digits > self.most_digits() {
                    return self;
                }
            }
        }
        let format = Format::Digits(digits);
        let is_coarser =
            |&cell: &f64| self.format.is_none_or(|own| format.decimals(cell) < own.decimals(cell));
        if 4 * cells.clone().filter(is_coarser).count() > cells.count() {
            return Self { format: Some(format), ..self };
        }
        self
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

    /// The coarser storage of a column of two samples, in so far as it is fine beside the `spread`.
    fn common(samples: [Sample; 2], column: usize, spread: f64) -> Self {
        let mut stored = [Self::FULL; 2];
        for most in [SCREENED_CELLS, usize::MAX] {
            stored = samples.map(|sample| Self::of(cells(sample, column, most)));
            if stored[0] != stored[1] {
                stored =
                    [0, 1].map(|side| stored[side].or_digits(cells(samples[side], column, most)));
            }
            if stored[0] == stored[1] {
                return Self::FULL;
            }
        }
        let [x, y] = stored;
        let all = || samples.into_iter().flat_map(|sample| cells(sample, column, usize::MAX));
        let typical = all().next().unwrap_or(0.0).abs() + spread;

        let formats = x.format.into_iter().chain(y.format).filter(|_| x.format != y.format);
        let format = formats.min_by_key(|format| format.decimals(typical)).filter(|format| {
            let slack = |cell: f64| {
                (f64::from(f32::EPSILON) * cell.abs()).min(ARITHMETIC_ERROR * format.step(cell))
            };
            let misses = |cell: f64| (format.round(cell) - cell).abs() > slack(cell);
            // A few halves among whole numbers are how that column is, and no finer storage.
            let is_finer = |&sample: &Sample| {
                let cells = cells(sample, column, SCREENED_CELLS);
                2 * cells.clone().filter(|&cell| format.round(cell) != cell).count() > cells.count()
            };
            (format.step(typical) < FINE_STEP * spread && samples.iter().any(is_finer))
                || !all().any(misses)
        });
        // A constant has no spread but the one jump, from X to Y, that its storage gave it.
        let jumps = || all().zip(all().skip(1)).filter(|(a, b)| a != b);
        let is_constant = || jumps().count() == 1 && jumps().all(|(a, b)| a as f32 == b as f32);
        let is_fine = f64::from(f32::EPSILON) * typical < FINE_STEP * spread || is_constant();
        Self { single: x.single != y.single && is_fine, format }
    }

    /// The coarsest that any sample has in common with the first.
    fn coarsest(pool: Pool, column: usize, spread: f64) -> Self {
        let common =
            pool.0[1..].iter().map(|other| Self::common([pool.0[0].1, other.1], column, spread));
        common.fold(Self::FULL, |so_far, next| {
            let formats = so_far.format.into_iter().chain(next.format);
            let format = formats.min_by_key(|format| format.decimals(spread));
            Self { single: so_far.single || next.single, format }
        })
    }

    pub fn apply(self, cell: f64) -> f64 {
        let written =
            self.format.filter(|_| cell.is_normal()).map_or(cell, |format| format.round(cell));
        if self.single && (written as f32).is_normal() {
            f64::from(written as f32)
        } else {
            written
        }
    }
}

/// About `most` of a column's cells, from all through it, but for zeros and missing ones.
fn cells(sample: Sample, column: usize, most: usize) -> impl Iterator<Item = f64> + Clone {
    let rows = (0..sample.rows()).step_by(sample.rows().div_ceil(most));
    rows.map(move |row| sample.get(row, column)).filter(|cell| cell.is_normal())
}

/// A column that is compared as the coarser of its samples stored it.
pub(crate) struct Matched {
    pub column: usize,
    pub coarser: Storage,
    /// Whether that moved enough cells for the report to say so.
    pub is_notable: bool,
}

/// Prepares again, at the coarser precision, each column that the samples stored differently.
/// Returns those columns.
pub(crate) fn match_storage(
    encoding: &Encoding,
    pool: Pool,
    rows: &mut Matrix,
) -> Result<Vec<Matched>> {
    let mut matched = Vec::new();
    for (index, feature) in
        encoding.features.iter().enumerate().filter(|at| at.1.role == Feature::VALUE)
    {
        let column = feature.column as usize;
        let coarser = Storage::coarsest(pool, column, encoding.columns[column].spread);
        if coarser == Storage::FULL {
            continue;
        }
        let samples = pool.0.iter().map(|named| named.1);
        let fewest_rows = samples.clone().map(|sample| sample.rows()).min().unwrap_or(0);
        let cells =
            samples.flat_map(|sample| (0..sample.rows()).map(move |row| sample.get(row, column)));
        let mut moved = 0;
        for (row, cell) in cells.enumerate() {
            let stored = coarser.apply(cell);
            moved += usize::from(stored != cell && !cell.is_nan());
            rows.row_mut(row)[index] = feature.apply(stored);
        }
        let is_notable = moved as f64 > WORTH_A_MENTION * fewest_rows as f64;
        push(&mut matched, Matched { column, coarser, is_notable })?;
    }
    Ok(matched)
}
