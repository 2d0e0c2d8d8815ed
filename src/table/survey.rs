//! Checking the pooled rows, and measuring each column without looking at the labels.

use super::feature::STRIP;
use super::sample::{Column, INFINITE, NOT_A_NUMBER, Sample};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::order::select;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Samples with the same columns, read as one table, each with its name for errors.
#[derive(Clone, Copy)]
pub(crate) struct Pool<'a>(pub &'a [(&'static str, Sample<'a>)]);

impl Pool<'_> {
    pub fn rows(&self) -> usize {
        self.0.iter().map(|(_, sample)| sample.rows()).sum()
    }

    pub fn columns(&self) -> usize {
        self.0[0].1.columns()
    }

    pub fn get(&self, mut row: usize, column: usize) -> f64 {
        let mut samples = self.0;
        while row >= samples[0].1.rows() {
            row -= samples[0].1.rows();
            samples = &samples[1..];
        }
        samples[0].1.get(row, column)
    }

    fn present(&self, column: usize) -> impl Iterator<Item = f64> {
        let cells =
            self.0.iter().flat_map(move |(_, s)| (0..s.rows()).map(move |r| s.get(r, column)));
        cells.filter(|cell| !cell.is_nan())
    }
}

pub(super) struct Survey {
    pub missing: usize,
    /// Some cell that is not missing, or NaN.
    pub example: f64,
    pub varies: bool,
    /// For a categorical column, the rows at each level.
    pub level_counts: Option<Vec<u32>>,
}

/// Checks every cell. The error names the first bad one in its strip of rows.
pub(super) fn survey(
    run: &Run,
    pool: Pool,
    columns: &[Column],
    allow_missing: bool,
) -> Result<Vec<Survey>> {
    let blank = |_| Survey { missing: 0, example: f64::NAN, varies: false, level_counts: None };
    let mut surveys = collected((0..pool.columns()).map(blank))?;
    for (survey, column) in surveys.iter_mut().zip(columns) {
        survey.level_counts = column.levels.map(|levels| filled(levels.len(), 0)).transpose()?;
    }
    let mut cells = [0.0; STRIP];
    for &(argument, sample) in pool.0 {
        for first in (0..sample.rows()).step_by(STRIP) {
            if first.is_multiple_of(STRIP * 1024) {
                run.report(Stage::Preparing, first, sample.rows())?;
            }
            let cells = &mut cells[..STRIP.min(sample.rows() - first)];
            for (column, survey) in surveys.iter_mut().enumerate() {
                sample.read_column(column, first, cells);
                let finite = vectorized!(run.isa, _ => {
                    cells.iter().fold(true, |finite, cell| finite & cell.is_finite())
                });
                if finite && survey.varies && survey.level_counts.is_none() {
                    continue;
                }
                for (row, &cell) in (first..).zip(cells.iter()) {
                    survey
                        .add(cell, allow_missing)
                        .map_err(|e| e.about(argument).at(row, column))?;
                }
            }
        }
    }
    Ok(surveys)
}

/// Refuses an infinite cell, or a label that its column does not have.
pub(crate) fn check_cells(run: &Run, pool: Pool, columns: &[Column]) -> Result<()> {
    survey(run, pool, columns, true).map(drop)
}

impl Survey {
    fn add(&mut self, cell: f64, allow_missing: bool) -> Result<()> {
        if cell.is_nan() {
            self.missing += 1;
            return if allow_missing { Ok(()) } else { Err(NOT_A_NUMBER) };
        } else if cell.is_infinite() {
            return Err(INFINITE);
        }
        if let Some(counts) = &mut self.level_counts {
            let level = cell as usize;
            if level as f64 != cell || level >= counts.len() {
                let template = "the value is not the index of one of the column's {} levels";
                return Err(Error::new(ErrorKind::Value, template).with([counts.len()]));
            }
            counts[level] += 1;
        }
        self.varies |= !self.example.is_nan() && cell != self.example;
        self.example = cell;
        Ok(())
    }
}

/// The share of each tail that is pulled in before the spread is measured.
const TRIMMED: f64 = 0.025;
/// What that does to a normal distribution's standard deviation.
const NORMAL_WINSORISED_SD: f64 = 0.955;

/// The median and winsorised standard deviation of a column that varies, from the rows `chosen`.
/// The median is one of the cells, so a large offset cancels exactly. Unlike the median deviation,
/// this spread sees columns that are mostly one value.
pub(crate) fn centre_and_spread(pool: Pool, column: usize, chosen: &[u32]) -> Result<(f64, f64)> {
    let cells = chosen.iter().map(|&row| pool.get(row as usize, column));
    let mut cells = collected(cells.filter(|cell| !cell.is_nan()))?;
    if cells.len() < chosen.len() / 8 + 1 {
        cells = collected(pool.present(column))?;
    }
    let count = cells.len();
    let trimmed = if count < 5 { 0 } else { ((count as f64 * TRIMMED) as usize).max(1) };
    let low = select(&mut cells, trimmed);
    let high = select(&mut cells[trimmed..], count - 1 - 2 * trimmed);
    let half_range = 0.5 * high - 0.5 * low;
    if half_range < f64::MIN_POSITIVE {
        // Nearly constant: the scale is that of a typical exception.
        let mut gaps = Vec::new();
        for cell in pool.present(column).filter(|&cell| cell != low) {
            push(&mut gaps, (cell - low).abs().min(f64::MAX))?;
        }
        let middle = (gaps.len() - 1) / 2;
        return Ok((low, select(&mut gaps, middle).max(f64::MIN_POSITIVE)));
    }
    let median = select(&mut cells[trimmed..count - trimmed], (count - 1) / 2 - trimmed);
    // Work on [0, 1], where squares neither overflow nor vanish.
    let (mut sum, mut squares) = (0.0, 0.0);
    for cell in cells {
        let unit = (0.5 * cell.clamp(low, high) - 0.5 * low) / half_range;
        (sum, squares) = (sum + unit, squares + unit * unit);
    }
    let mean = sum / count as f64;
    let sd = libm::sqrt(squares / count as f64 - mean * mean) / NORMAL_WINSORISED_SD;
    Ok((median, (2.0 * sd * half_range).min(f64::MAX)))
}
