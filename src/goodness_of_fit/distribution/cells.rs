//! One column's values with the model's probabilities at each: read, checked and put in order.

use crate::goodness_of_fit::model::{Model, check_beside};
use crate::numeric::order::{ordered_bits, sort_by_high_half};
use crate::runtime::buffer::{collected, reserved};
use crate::runtime::workers::{Run, Stage};
use crate::table::precision::{Format, Storage};
use crate::{Error, ErrorKind, Result, Sample};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

/// How far a sum or a series in f64 may leave a probability out of its range,
const DOUBLE_SLACK: f64 = 1e-9;
/// and the same for one that was computed in f32, or written with fewer digits. Any may be this
/// far out of order, since even in f64 a series can lose many digits.
const SINGLE_SLACK: f64 = 1.5e-6;
/// The finest step that probabilities near 1 are trusted to: 15 digits, as R and spreadsheets write.
const FINEST_STEP: f64 = 1e-15;
/// Steps of 7 to 9 digits, which an f32 is printed with, though it holds fewer.
const PRINTED_SINGLE: RangeInclusive<f64> = 0.5e-9..=1.5e-7;
/// With fewer decimals, the probabilities are taken to be exact, as those of a die are.
const FEWEST_DECIMALS: i32 = 2;
const FEWEST_DECIMALS_IF_DISCRETE: i32 = 3;
/// Calls of the caller's function between two reports of progress.
const CALLS_PER_REPORT: usize = 4096;

/// A value of the sample, and the part of the unit interval that the model gives it.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub value: f64,
    pub below: f64,
    pub at: f64,
    pub row: u32,
}

impl Cell {
    pub fn mass(&self) -> f64 {
        self.at - self.below
    }
}

pub(super) struct Cells {
    pub column: usize,
    /// In the order of their values.
    pub list: Vec<Cell>,
    /// The step to which the probabilities were rounded.
    pub resolution: f64,
    /// Whether the model gives some single value a probability.
    pub has_atoms: bool,
}

/// Refuses probabilities that are not in the sample's shape.
pub(super) fn check_shapes(sample: Sample, model: Model) -> Result<()> {
    let Model::Cdf { at, below } = model else { return Ok(()) };
    check_beside(sample, "cdf", at)?;
    below.map_or(Ok(()), |below| check_beside(sample, "cdf_below", below))
}

/// The model's probabilities below and at a value, which lies in `row` or near that row's.
pub(super) fn probabilities(
    model: Model,
    [row, column]: [usize; 2],
    value: f64,
) -> Result<[f64; 2]> {
    match model {
        Model::CdfFunction(function) => function(column, value)
            .map_err(|cause| Error::new(ErrorKind::Model, cause).about("model").at(row, column)),
        Model::Cdf { at, below } => Ok([below.unwrap_or(at), at].map(|from| from.get(row, column))),
        _ => Err(Error::new(ErrorKind::Option, "it has no distribution function").about("model")),
    }
}

impl Cells {
    pub fn read(run: &Run, sample: Sample, model: Model, column: usize) -> Result<Self> {
        let mut list = reserved(sample.rows())?;
        for row in 0..sample.rows() {
            if row.is_multiple_of(CALLS_PER_REPORT) {
                run.report(Stage::Preparing, column, sample.columns())?;
            }
            let value = sample.get(row, column);
            let [below, at] = probabilities(model, [row, column], value)?;
            list.push(Cell { value, below, at, row: row as u32 });
        }
        let has_atoms = list.iter().any(|cell| cell.mass() > DOUBLE_SLACK);
        let resolution = resolution(&list, model, has_atoms)?;
        let mut cells = Self { column, list, resolution, has_atoms };
        cells.check_ranges(model)?;
        cells.sort()?;
        cells.check_order(model)?;
        Ok(cells)
    }

    /// The runs of equal values.
    pub fn groups(&self) -> impl Iterator<Item = &[Cell]> + Clone {
        self.list.chunk_by(|a, b| a.value == b.value)
    }

    fn slack(&self) -> f64 {
        if self.resolution < DOUBLE_SLACK / 2.0 { DOUBLE_SLACK } else { SINGLE_SLACK }
    }

    fn refusal(&self, argument: &'static str, cell: &Cell, cause: &'static str) -> Error {
        Error::new(ErrorKind::Value, cause).about(argument).at(cell.row as usize, self.column)
    }

    fn check_ranges(&mut self, model: Model) -> Result<()> {
        let (slack, [of_below, of_at]) = (self.slack(), arguments(model));
        for cell in &self.list {
            for (argument, probability) in [(of_at, cell.at), (of_below, cell.below)] {
                let cause = if probability.is_nan() {
                    "the distribution function is missing or NaN"
                } else if !(-slack..=1.0 + slack).contains(&probability) {
                    "the distribution function is outside [0, 1]"
                } else {
                    continue;
                };
                return Err(self.refusal(argument, cell, cause));
            }
            if cell.mass() < -slack {
                let cause = "the distribution function is higher just below the value than at it";
                return Err(self.refusal(of_below, cell, cause));
            }
        }
        for cell in &mut self.list {
            cell.at = cell.at.clamp(0.0, 1.0);
            cell.below = cell.below.clamp(0.0, cell.at);
        }
        Ok(())
    }

    /// A radix sort of the values as f32, and then an exact one of those that it leaves tied.
    fn sort(&mut self) -> Result<()> {
        let key = |cell: &Cell| ordered_bits(cell.value as f32);
        let mut keys = collected(
            self.list.iter().map(|cell| u64::from(key(cell)) << 32 | u64::from(cell.row)),
        )?;
        sort_by_high_half(&mut keys)?;
        self.list = collected(keys.iter().map(|&key| self.list[key as u32 as usize]))?;
        for tied in self.list.chunk_by_mut(|a, b| key(a) == key(b)).filter(|tied| tied.len() > 1) {
            let place = |cell: &Cell| (cell.value, cell.at, cell.row);
            tied.sort_unstable_by(|a, b| {
                place(a).partial_cmp(&place(b)).unwrap_or(core::cmp::Ordering::Equal)
            });
        }
        Ok(())
    }

    /// Equal values may differ in their probabilities, since they may have been rounded afterwards.
    fn check_order(&self, model: Model) -> Result<()> {
        let (slack, [of_below, of_at]) = (SINGLE_SLACK, arguments(model));
        let mut reached = 0.0;
        for group in self.groups() {
            if let Some(cell) = group.iter().find(|cell| cell.below < reached - slack) {
                let argument = if cell.at < reached - slack { of_at } else { of_below };
                let cause = "the distribution function is out of order: it is lower here than at a smaller value of the sample";
                return Err(self.refusal(argument, cell, cause));
            }
            reached = group[group.len() - 1].at.max(reached);
        }
        Ok(())
    }
}

/// What errors call the probabilities below the values, and those at them.
fn arguments(model: Model) -> [&'static str; 2] {
    match model {
        Model::Cdf { below: Some(_), .. } => ["cdf_below", "cdf"],
        Model::Cdf { .. } => ["cdf"; 2],
        _ => ["model"; 2],
    }
}

fn resolution(list: &[Cell], model: Model, has_atoms: bool) -> Result<f64> {
    let levels = collected(list.iter().map(|cell| cell.at))?;
    let mut storage = Storage::of_column(Sample::from_column(&levels), 0);
    let fewest = if has_atoms { FEWEST_DECIMALS_IF_DISCRETE } else { FEWEST_DECIMALS };
    let is_short = matches!(storage.format, Some(Format::Decimals(decimals)) if decimals < fewest);
    if is_short || matches!(model, Model::CdfFunction(_)) {
        storage.format = None;
    }
    let step = storage.step(0.5);
    let single = f64::from(f32::EPSILON);
    Ok(if PRINTED_SINGLE.contains(&step) { single } else { step.max(FINEST_STEP) })
}
