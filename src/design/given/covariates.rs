//! The given columns, as classes of rows that are equal, and numbers in which they can only be near.

use crate::design::layout::{count_of, numbered};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::{Coding, Encoding, Pool, Scale};
use crate::table::feature::Feature;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;

/// A column of numbers is taken as labels while that leaves the classes this many rows on average.
/// Equals are always safe to compare, and strata of this size keep two thirds of the information.
const ROWS_PER_CLASS: usize = 3;
/// Rows that each column of numbers needs, so that most of them are left after its fit.
const ROWS_PER_NUMBER: usize = 5;

pub(super) struct Covariates {
    /// Each row's class: its labels, and which of its numbers are missing.
    pub classes: Vec<u32>,
    pub numbers: Vec<Numbers>,
}

/// A column of numbers. A missing one lies at its centre.
pub(super) struct Numbers {
    /// Scaled as a tested column is.
    pub values: Vec<f32>,
    /// Each row's middle rank, as a share of the rows.
    pub ranks: Vec<f32>,
}

impl Covariates {
    pub fn new(run: &Run, cells: Sample, columns: &[Column]) -> Result<Self> {
        let (rows, count) = (cells.rows(), cells.columns());
        if count == 0 || ![0, count].contains(&columns.len()) {
            let error = Error::new(ErrorKind::Shape, "there are {} columns, and {} are described");
            return Err(error.with([count, columns.len()]).about("given"));
        }
        let pool = Pool(&[("given", cells)]);
        let encoding = Encoding::fit(run, pool, columns, Scale::Pooled, Coding::Table)?;
        let has_labels =
            |column: usize| columns.get(column).is_some_and(|own| own.levels.is_some());

        let mut covariates = Self { classes: filled(rows, 0)?, numbers: Vec::new() };
        for column in (0..count).filter(|&column| has_labels(column)) {
            covariates.classes = covariates.refined(|row| label(cells.get(row, column)))?;
        }
        for column in (0..count).filter(|&column| !has_labels(column)) {
            run.report(Stage::Preparing, column, count)?;
            let is_own = |feature: &&Feature| feature.column as usize == column;
            let feature = encoding.features.iter().find(is_own);
            covariates.add_numbers(cells.column_range(column, 1), feature)?;
        }
        if covariates.numbers.len() * ROWS_PER_NUMBER > rows {
            let template = "{} columns of numbers cannot be held fixed in {} rows; each needs {}";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error
                .with([covariates.numbers.len(), rows, ROWS_PER_NUMBER])
                .about("given"));
        }
        Ok(covariates)
    }

    /// The classes, parted further by a key of each row.
    fn refined(&self, key: impl Fn(usize) -> u64) -> Result<Vec<u32>> {
        numbered(self.classes.iter().enumerate().map(|(row, &class)| (class, key(row))))
    }

    fn add_numbers(&mut self, column: Sample, feature: Option<&Feature>) -> Result<()> {
        let (rows, cell) = (column.rows(), |row: usize| column.get(row, 0));
        let mut present = collected((0..rows).map(|row| (cell(row), row as u32)))?;
        present.retain(|found| !found.0.is_nan());
        present.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut ranks, mut below, mut distinct) = (filled(rows, 0.5)?, 0, 0);
        for tied in present.chunk_by(|a, b| a.0 == b.0) {
            let middle = (below as f64 + 0.5 * tied.len() as f64) / present.len() as f64;
            tied.iter().for_each(|&(_, row)| ranks[row as usize] = middle as f32);
            (below, distinct) = (below + tied.len(), distinct + 1);
        }

        let most_classes = rows / ROWS_PER_CLASS;
        // Two values have no neighbours but each other.
        let is_binary = distinct <= 2;
        if is_binary || distinct <= most_classes {
            let classes = self.refined(|row| label(cell(row)))?;
            if is_binary || count_of(&classes) <= most_classes {
                self.classes = classes;
                return Ok(());
            }
        }
        if present.len() < rows {
            self.classes = self.refined(|row| cell(row).is_nan().into())?;
        }
        let value = |row: usize| feature.map_or(0.0, |feature| feature.apply(cell(row)));
        push(&mut self.numbers, Numbers { values: collected((0..rows).map(value))?, ranks })
    }
}

/// Bits that are the same for both zeros, and for every NaN.
fn label(cell: f64) -> u64 {
    if cell.is_nan() { u64::MAX } else { (cell + 0.0).to_bits() }
}
