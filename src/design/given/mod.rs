//! Holding some columns fixed.
//!
//! Rows with the same labels are a stratum, within which resampling is exact. Numbers seldom tie, so
//! their strata are small sets of neighbours. What the given columns predict of each tested column's
//! level and spread is taken out first. A false finding then needs two errors to meet: neighbours
//! that differ in their chance of being in a sample, and a prediction that misses in the same way.

mod covariates;
mod matching;
mod regression;

use crate::error::Result;
use crate::numeric::{matrix::Matrix, order::ordered_bits};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::Scale;
use crate::table::feature::Feature;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;
use covariates::{Covariates, Numbers};
use regression::{Detail, Regression};

/// Features of a variable whose predictions rows are matched on, at most. Each more loosens the match.
const MATCHED_FEATURES: usize = 3;
/// A column is coarse if two of its cells are equal this often. The residual of such a cell would tell
/// more of the given columns than of itself, so the column is left to the matching.
const COARSE_TIES: f64 = 0.2;
/// Rows that show whether it is.
const PROBED_ROWS: usize = 256;
/// What a given column's place counts for in a match, beside a prediction. It decides only among rows
/// with nearly the same one, and so guards against what the prediction has missed.
const PLACE_IN_MATCH: f32 = 0.1;

pub(crate) struct Strata {
    pub of_row: Vec<u32>,
    /// Whether they hold neighbours, and not only equals.
    pub are_matched: bool,
    /// As in [`Layout`](super::layout::Layout).
    pub overfit: f32,
}

/// The given columns of a test.
pub(crate) struct Fixed<'a> {
    pub cells: Sample<'a>,
    pub columns: &'a [Column<'a>],
    /// The rows of each sample. Two variables have one.
    pub sizes: &'a [usize],
    pub is_weighted: bool,
    pub scale: Scale,
}

impl Fixed<'_> {
    /// Takes what the given columns predict out of some prepared variables, and finds the strata.
    pub fn hold(&self, run: &Run, variables: &mut [(&mut Matrix, &[Feature])]) -> Result<Strata> {
        let rows = variables[0].0.rows;
        let covariates = Covariates::new(run, self.cells, self.columns)?;
        let mut regression = Regression::linear(run, &covariates)?;
        let Covariates { classes, numbers } = covariates;
        // Rows have near neighbours in one column, and none in many.
        let (has_many, are_samples) = (numbers.len() > 1, self.sizes.len() > 1);
        let (mut coordinates, mut overfit) = (Vec::new(), 0.0);
        if let ([x, y], true) = (&*variables, has_many) {
            coordinates = expectations(run, &mut regression, &numbers, [x.0, y.0])?;
            overfit = regression.fitted_share();
        } else {
            let detail = if are_samples { Detail::OF_SAMPLES } else { Detail::OF_VARIABLES };
            regression.bend(run, &numbers, &[], detail)?;
        }
        if has_many && are_samples {
            coordinates = self.chances(run, &regression)?;
        }
        for (rows, features) in variables {
            self.adjust(run, &regression, rows, features)?;
        }
        if numbers.is_empty() {
            return Ok(Strata { of_row: classes, are_matched: false, overfit });
        }
        for mut places in numbers.into_iter().map(|number| number.places) {
            places.iter_mut().for_each(|place| *place *= PLACE_IN_MATCH);
            push(&mut coordinates, places)?;
        }
        let size = matching::stratum_size(rows, self.sizes.len(), has_many, self.is_weighted);
        let of_row = matching::strata(run, &classes, &coordinates, size)?;
        Ok(Strata { of_row, are_matched: true, overfit })
    }

    /// Rows need be alike only in their chance of being in each sample: their propensity scores.
    fn chances(&self, run: &Run, regression: &Regression) -> Result<Vec<Vec<f32>>> {
        // Two samples' chances say the same.
        let count = if self.sizes.len() == 2 { 1 } else { self.sizes.len() };
        let (mut chances, mut start) = (Vec::new(), 0);
        for (index, size) in self.sizes[..count].iter().enumerate() {
            run.report(Stage::Preparing, index, count)?;
            let mut members = filled(self.cells.rows(), 0.0)?;
            members[start..start + size].fill(1.0);
            push(&mut chances, regression.chances(run.isa, &members)?)?;
            start += size;
        }
        Ok(chances)
    }

    /// No sample's label plays a part, so rows that were exchangeable stay so.
    fn adjust(
        &self,
        run: &Run,
        regression: &Regression,
        rows: &mut Matrix,
        features: &[Feature],
    ) -> Result<()> {
        for (index, feature) in features.iter().enumerate() {
            run.report(Stage::Preparing, index, features.len())?;
            if feature.role != Feature::VALUE {
                continue;
            }
            let values = column(rows, index)?;
            if is_coarse(run, &values)? {
                continue;
            }
            let (residuals, spread) = regression.residuals(run.isa, &values)?;
            let factor = if self.scale == Scale::Pooled { 1.0 } else { spread };
            let has_gaps = features
                .get(index + 1)
                .is_some_and(|next| next.column == feature.column && next.role == Feature::MISSING);
            for (row, residual) in residuals.into_iter().enumerate() {
                let cells = rows.row_mut(row);
                let is_missing = has_gaps && cells[index + 1] > 0.0;
                cells[index] = if is_missing { 0.0 } else { factor * residual };
            }
        }
        Ok(())
    }
}

/// Completes the `regression` of two variables, which often each follow one combination of the numbers
/// that a line finds. Returns what it expects of the narrower's coarse features, which stay as they are.
fn expectations(
    run: &Run,
    regression: &mut Regression,
    numbers: &[Numbers],
    mut variables: [&Matrix; 2],
) -> Result<Vec<Vec<f32>>> {
    variables.sort_unstable_by_key(|rows| rows.cols);
    let index = |rows| Numbers::of(regression.fit(run.isa, &column(rows, 0)?)?);
    let indexes = [index(variables[0])?, index(variables[1])?];
    regression.bend(run, numbers, &indexes, Detail::OF_VARIABLES)?;
    let mut expected = Vec::new();
    for feature in 0..variables[0].cols.min(MATCHED_FEATURES) {
        let mut values = column(variables[0], feature)?;
        if !is_coarse(run, &values)? {
            continue;
        }
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value = f32::from(f64::from(*value) > mean));
        // An even chance has a spread of a half, where the features have 1.
        expected.push(collected(
            regression.chances(run.isa, &values)?.into_iter().map(|chance| 2.0 * chance),
        )?);
    }
    let [Numbers { values: first_index, .. }, _] = indexes;
    expected.extend((!expected.is_empty()).then_some(first_index));
    Ok(expected)
}

fn is_coarse(run: &Run, values: &[f32]) -> Result<bool> {
    let chosen = run.stream(Purpose::Matching, 1).subset(values.len(), PROBED_ROWS)?;
    let mut cells = collected(chosen.into_iter().map(|row| ordered_bits(values[row as usize])))?;
    cells.sort_unstable();
    let pairs = |count: usize| (count * (count - 1)) as f64;
    let tied: f64 = cells.chunk_by(u32::eq).map(|equal| pairs(equal.len())).sum();
    Ok(tied >= COARSE_TIES * pairs(cells.len()))
}

fn column(rows: &Matrix, index: usize) -> Result<Vec<f32>> {
    collected((0..rows.rows).map(|row| rows.row(row)[index]))
}
