//! Holding some columns fixed.
//!
//! Rows with the same labels are a stratum, within which resampling is exact. Numbers seldom tie, so
//! their strata are small sets of neighbours. What the given columns predict of each tested column's
//! level and spread is taken out first. A false finding then needs two errors to meet: neighbours
//! that differ in their chance of being in a sample, and a prediction that misses in the same way.

mod covariates;
mod matching;
mod regression;

use super::membership::check_length;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::Scale;
use crate::table::feature::Feature;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;
use covariates::Covariates;
use regression::Regression;

/// Features of a variable whose predictions rows are matched on, at most. Each more loosens the match.
const MATCHED_FEATURES: usize = 4;
/// What a given column's rank counts for in a match, beside a prediction. It decides only among rows
/// with nearly the same one, and so guards against what the prediction has missed.
const RANK_IN_MATCH: f32 = 0.1;

pub(crate) struct Strata {
    pub of_row: Vec<u32>,
    /// Whether they hold neighbours, and not only equals.
    pub are_matched: bool,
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
        check_length("given", self.cells.rows(), rows)?;
        let covariates = Covariates::new(run, self.cells, self.columns)?;
        let regression = Regression::new(run, &covariates)?;

        let mut coordinates = Vec::new();
        if covariates.numbers.len() > 1 {
            coordinates = self.predictions(run, &regression, variables)?;
        }
        for (rows, features) in variables {
            self.adjust(run, &regression, rows, features)?;
        }
        let Covariates { classes, numbers } = covariates;
        if numbers.is_empty() {
            return Ok(Strata { of_row: classes, are_matched: false });
        }
        for mut ranks in numbers.into_iter().map(|number| number.ranks) {
            ranks.iter_mut().for_each(|rank| *rank *= RANK_IN_MATCH);
            push(&mut coordinates, ranks)?;
        }
        let size = matching::stratum_size(rows, self.sizes.len(), self.is_weighted);
        Ok(Strata {
            of_row: matching::strata(run, &classes, &coordinates, size)?,
            are_matched: true,
        })
    }

    /// Rows have no near neighbours in many columns, but need be alike only in their chance of being
    /// in each sample (Rosenbaum and Rubin 1983), or in what is expected of one variable.
    fn predictions(
        &self,
        run: &Run,
        regression: &Regression,
        variables: &[(&mut Matrix, &[Feature])],
    ) -> Result<Vec<Vec<f32>>> {
        let mut predictions = Vec::new();
        if let [x, y] = variables {
            let rows = if x.0.cols < y.0.cols { &x.0 } else { &y.0 };
            for feature in 0..rows.cols.min(MATCHED_FEATURES) {
                push(&mut predictions, regression.fit(run.isa, &column(rows, feature)?)?)?;
            }
            return Ok(predictions);
        }
        // Two samples' chances say the same.
        let count = if self.sizes.len() == 2 { 1 } else { self.sizes.len() };
        let mut start = 0;
        for (index, size) in self.sizes[..count].iter().enumerate() {
            run.report(Stage::Preparing, index, count)?;
            let mut members = filled(self.cells.rows(), 0.0)?;
            members[start..start + size].fill(1.0);
            push(&mut predictions, regression.chances(run.isa, &members)?)?;
            start += size;
        }
        Ok(predictions)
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
            let (residuals, spread) = regression.residuals(run.isa, &column(rows, index)?)?;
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

fn column(rows: &Matrix, index: usize) -> Result<Vec<f32>> {
    collected((0..rows.rows).map(|row| rows.row(row)[index]))
}
