//! The given columns, as classes of rows that are equal, and numbers in which they can only be near.

use crate::design::layout::{count_of, numbered};
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::order::{indexed_key, sort_by_high_half};
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::{Coding, Encoding, Pool, Scale};
use crate::table::feature::Feature;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;

/// Rows that each column of numbers needs, so that most of them are left after its fit.
const ROWS_PER_NUMBER: usize = 5;

/// The share of a row's place that its value decides. By ranks alone, a long tail would be one point.
const VALUE_IN_PLACE: f32 = 0.25;

pub(super) struct Covariates {
    /// Each row's class: its labels, and which of its numbers are missing.
    pub classes: Vec<u32>,
    pub numbers: Vec<Numbers>,
    /// The numbers along their [`Axes`](super::axes::Axes), once those are known.
    pub coordinates: Vec<Vec<f32>>,
}

/// A column of numbers. A missing one lies at its centre.
pub(super) struct Numbers {
    /// Its index among the given columns.
    pub column: usize,
    /// Scaled as a tested column is.
    pub values: Vec<f32>,
    /// Each row's place from 0 to 1: mostly its rank, but with more room in the tails.
    pub places: Vec<f32>,
}

impl Numbers {
    fn ranked(column: usize, values: Vec<f32>, mut places: Vec<f32>) -> Self {
        let low = values.iter().copied().fold(f32::INFINITY, f32::min);
        let range = values.iter().fold(f32::MIN_POSITIVE, |range, value| range.max(value - low));
        for (place, value) in places.iter_mut().zip(&values) {
            *place += VALUE_IN_PLACE * ((value - low) / range - *place);
        }
        Self { column, values, places }
    }
}

/// Each row's middle rank as a share of the rows, and how many different cells there are.
fn ranks(rows: usize, cell: impl Fn(usize) -> f64) -> Result<(Vec<f32>, usize)> {
    let mut present = collected((0..rows).map(|row| (cell(row), row as u32)))?;
    present.retain(|found| !found.0.is_nan());
    // A radix sort of single floats leaves only their ties to be compared.
    let mut keys =
        collected(present.iter().map(|found| found.0 as f32).enumerate().map(indexed_key))?;
    sort_by_high_half(&mut keys)?;
    let mut sorted = collected(keys.into_iter().map(|key| present[key as u32 as usize]))?;
    for near in sorted.chunk_by_mut(|a, b| a.0 as f32 == b.0 as f32) {
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }
    let (mut ranks, mut below, mut distinct) = (filled(rows, 0.5)?, 0, 0);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let middle = (below as f64 + 0.5 * tied.len() as f64) / sorted.len() as f64;
        tied.iter().for_each(|&(_, row)| ranks[row as usize] = middle as f32);
        (below, distinct) = (below + tied.len(), distinct + 1);
    }
    Ok((ranks, distinct))
}

impl Covariates {
    /// A column of numbers is taken as labels while that leaves the classes `rows_per_class` on average.
    pub fn new(
        run: &Run,
        cells: Sample,
        columns: &[Column],
        rows_per_class: usize,
    ) -> Result<Self> {
        let (rows, count) = (cells.rows(), cells.columns());
        if count == 0 || ![0, count].contains(&columns.len()) {
            let error = Error::new(ErrorKind::Shape, "there are {} columns, and {} are described");
            return Err(error.with([count, columns.len()]).about("given"));
        }
        let pool = Pool(&[("given", cells)]);
        let encoding = Encoding::fit(run, pool, columns, Scale::Pooled, Coding::Table)?;
        let has_labels =
            |column: usize| columns.get(column).is_some_and(|own| own.levels.is_some());

        let mut covariates =
            Self { classes: filled(rows, 0)?, numbers: Vec::new(), coordinates: Vec::new() };
        for column in (0..count).filter(|&column| has_labels(column)) {
            covariates.classes = covariates.refined(|row| label(cells.get(row, column)))?;
        }
        for column in (0..count).filter(|&column| !has_labels(column)) {
            run.report(Stage::Preparing, column, count)?;
            let is_own = |feature: &&Feature| feature.column as usize == column;
            let feature = encoding.features.iter().find(is_own);
            covariates.add_numbers(cells, column, feature, rows / rows_per_class)?;
        }
        Ok(covariates)
    }

    pub fn require_rows(&self) -> Result<()> {
        let (numbers, rows) = (self.numbers.len(), self.classes.len());
        if numbers * ROWS_PER_NUMBER > rows {
            let template = "{} columns of numbers cannot be held fixed in {} rows; each needs {}";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error.with([numbers, rows, ROWS_PER_NUMBER]).about("given"));
        }
        Ok(())
    }

    /// Rows have near neighbours in one number, so that a rough fit does. In more they have none.
    pub fn has_many(&self) -> bool {
        self.numbers.len() > 1
    }

    pub fn of_rows(&self, rows: &[u32]) -> Result<Self> {
        let picked = |all: &[f32]| collected(rows.iter().map(|&row| all[row as usize]));
        let numbers = self.numbers.iter().map(|Numbers { column, values, places }| {
            Ok(Numbers { column: *column, values: picked(values)?, places: picked(places)? })
        });
        Ok(Self {
            classes: collected(rows.iter().map(|&row| self.classes[row as usize]))?,
            numbers: try_collected(numbers)?,
            coordinates: Vec::new(),
        })
    }

    /// The classes, parted further by a key of each row.
    fn refined(&self, key: impl Fn(usize) -> u64) -> Result<Vec<u32>> {
        numbered(self.classes.iter().enumerate().map(|(row, &class)| (class, key(row))))
    }

    fn add_numbers(
        &mut self,
        cells: Sample,
        column: usize,
        feature: Option<&Feature>,
        most_classes: usize,
    ) -> Result<()> {
        let (rows, cell) = (cells.rows(), |row: usize| cells.get(row, column));
        let (ranks, distinct) = ranks(rows, cell)?;
        // Two values have no neighbours but each other.
        let is_binary = distinct <= 2;
        if is_binary || distinct <= most_classes {
            let classes = self.refined(|row| label(cell(row)))?;
            if is_binary || count_of(&classes) <= most_classes {
                self.classes = classes;
                return Ok(());
            }
        }
        if (0..rows).any(|row| cell(row).is_nan()) {
            self.classes = self.refined(|row| cell(row).is_nan().into())?;
        }
        let value = |row: usize| feature.map_or(0.0, |feature| feature.apply(cell(row)));
        push(&mut self.numbers, Numbers::ranked(column, collected((0..rows).map(value))?, ranks))
    }
}

/// Bits that are the same for both zeros, and for every NaN.
fn label(cell: f64) -> u64 {
    if cell.is_nan() { u64::MAX } else { (cell + 0.0).to_bits() }
}
