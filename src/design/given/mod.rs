//! Holding some columns fixed.
//!
//! Rows with the same labels are a stratum, within which resampling is exact. Numbers seldom tie, so
//! their strata are small sets of neighbours. What the given columns predict of each tested column's
//! level and spread is taken out first. A false finding then needs two errors to meet: neighbours
//! that differ in their chance of being in a sample, and a prediction that misses in the same way.

mod axes;
mod bends;
mod cones;
mod covariates;
mod draws;
mod matching;
mod regression;
mod rounded;
mod rules;
mod search;
mod terms;
mod tested;

pub(crate) use search::most_terms;

use crate::design::layout::count_of;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, push, try_collected};
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::Scale;
use crate::table::feature::Feature;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;
use core::ops::Range;
use draws::Draws;
use regression::ROWS_PER_MEAN;
use tested::{is_coarse, mean, normal_scores};
use {covariates::Covariates, regression::Regression, search::Search, terms::Term};

/// Numbers may be taken as labels if that leaves this many rows equal on average. With fewer, most of
/// the information would be lost.
const FEWEST_EQUALS: usize = 3;
/// Features of a variable whose predictions rows are matched on, at most. Each more loosens the match.
const MATCHED_FEATURES: usize = 3;
/// What a coordinate counts for in a match, beside a prediction. It decides only among rows with nearly
/// the same one, and so guards against what the prediction has missed.
const COORDINATE_IN_MATCH: f32 = 0.1;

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

type Variable<'r, 'f> = (&'r mut Matrix, &'f [Feature]);

impl Fixed<'_> {
    /// Takes what the given columns predict out of some prepared variables, and finds the strata.
    pub fn hold(&self, run: &Run, variables: &mut [Variable]) -> Result<Strata> {
        let mut covariates = self.covariates(run, variables)?;
        let fitted =
            try_collected(variables.iter().map(|variable| fitted_features(run, variable)))?;
        let terms = self.choose_terms(run, &mut covariates, variables, &fitted)?;
        let regression = Regression::new(run, &covariates, &terms)?;
        let (has_many, are_matched) = (covariates.has_many(), !covariates.numbers.is_empty());
        let Covariates { classes, mut numbers, coordinates } = covariates;
        let mut matched = match &*variables {
            _ if !has_many => collected(numbers.pop().map(|number| number.places))?,
            [x, y] => expectations(run, &regression, if y.0.cols < x.0.cols { y.0 } else { x.0 })?,
            _ => self.chances(run, &regression)?,
        };
        // Samples that are matched on one number have no fit of their own to agree with the variable's.
        let are_both_fitted = has_many || variables.len() > 1;
        for (index, (variable, fitted)) in variables.iter_mut().zip(&fitted).enumerate() {
            let noise = are_both_fitted.then_some(Draws::Noise { variable: index });
            self.adjust(run, &regression, variable, fitted, noise)?;
        }
        if !are_matched {
            return Ok(Strata { of_row: classes, are_matched });
        }
        for mut coordinate in coordinates {
            coordinate.iter_mut().for_each(|value| *value *= COORDINATE_IN_MATCH);
            push(&mut matched, coordinate)?;
        }
        let (rows, samples) = (classes.len(), self.sizes.len());
        let size = matching::stratum_size(rows, samples, has_many, self.is_weighted);
        Ok(Strata { of_row: matching::strata(run, &classes, &matched, size)?, are_matched })
    }

    /// Numbers that leave many rows equal are labels. Those that leave few are, unless they are measurements.
    fn covariates(&self, run: &Run, variables: &[Variable]) -> Result<Covariates> {
        let read = |rows_per_class| Covariates::new(run, self.cells, self.columns, rows_per_class);
        let (rows, cautious) = (self.cells.rows(), read(FEWEST_EQUALS)?);
        cautious.require_rows()?;
        if count_of(&cautious.classes) * ROWS_PER_MEAN <= rows {
            return Ok(cautious);
        }
        let bold = read(ROWS_PER_MEAN)?;
        let features = variables
            .iter()
            .flat_map(|(cells, _)| (0..cells.cols).map(|at| collected(cells.column(at))));
        let samples = self.members()?.into_iter().map(|members| self.indicator(members));
        let are_measurements = bold.require_rows().is_ok()
            && rounded::are_measurements(run, [&cautious, &bold], features.chain(samples))?;
        Ok(if are_measurements { bold } else { cautious })
    }

    /// Also gives the covariates their coordinates, and some `fitted` features their normal scores.
    fn choose_terms(
        &self,
        run: &Run,
        covariates: &mut Covariates,
        variables: &mut [Variable],
        fitted: &[Vec<usize>],
    ) -> Result<Vec<Term>> {
        if covariates.numbers.is_empty() {
            return Ok(Vec::new());
        }
        let mut search = Search::new(run, covariates)?;
        for (variable, ((rows, _), fitted)) in variables.iter_mut().zip(fitted).enumerate() {
            for &feature in fitted {
                run.report(Stage::Preparing, feature, rows.cols)?;
                let ties = || Draws::Ties { variable, feature }.stream(run);
                if search.prefers_scores(|row| rows.row(row)[feature], ties())? {
                    let scores = normal_scores(&collected(rows.column(feature))?, ties())?;
                    (0..rows.rows).for_each(|row| rows.row_mut(row)[feature] = scores[row]);
                }
            }
        }
        if !covariates.has_many() {
            return Ok(search.terms());
        }
        for ((rows, _), fitted) in variables.iter().zip(fitted) {
            let cell = |row, feature| rows.row(row)[feature];
            search.watch(rows.cols, cell, |feature| fitted.contains(&feature))?;
        }
        let members = self.members()?;
        let is_member = |row, sample: usize| members[sample].contains(&row).into();
        search.watch(members.len(), is_member, |_| false)?;
        let (terms, axes) = search.finish()?;
        covariates.coordinates = axes.coordinates(run.isa, &covariates.numbers)?;
        Ok(terms)
    }

    /// The rows of each sample whose chances tell something. Those of a second of two do not.
    fn members(&self) -> Result<Vec<Range<usize>>> {
        let count = if self.sizes.len() > 2 { self.sizes.len() } else { self.sizes.len() - 1 };
        collected(self.sizes[..count].iter().scan(0, |end, size| {
            *end += size;
            Some(*end - size..*end)
        }))
    }

    /// Rows need be alike only in their chance of being in each sample: their propensity scores.
    fn chances(&self, run: &Run, regression: &Regression) -> Result<Vec<Vec<f32>>> {
        try_collected(self.members()?.into_iter().map(|members| {
            run.report(Stage::Preparing, members.start, self.cells.rows())?;
            regression.chances(run.isa, &self.indicator(members)?)
        }))
    }

    /// 1 for some `members`, and 0 for the other rows.
    fn indicator(&self, members: Range<usize>) -> Result<Vec<f32>> {
        collected((0..self.cells.rows()).map(|row| members.contains(&row).into()))
    }

    /// The fit has no term for a sample, so rows of one class that were exchangeable stay so.
    fn adjust(
        &self,
        run: &Run,
        regression: &Regression,
        (rows, features): &mut Variable,
        fitted: &[usize],
        noise: Option<Draws>,
    ) -> Result<()> {
        let widenings = regression.widenings(run.isa)?;
        for &index in fitted {
            run.report(Stage::Preparing, index, features.len())?;
            let values = collected(rows.column(index))?;
            let (mut residuals, spread) = regression.residuals(run.isa, &values, &widenings)?;
            if let Some(noise) = noise {
                regression.restore_noise(run.isa, &mut residuals, noise.stream(run))?;
            }
            let factor = if self.scale == Scale::Pooled { 1.0 } else { spread };
            let has_gaps = features.get(index + 1).is_some_and(|next| {
                next.column == features[index].column && next.role == Feature::MISSING
            });
            for (row, residual) in residuals.into_iter().enumerate() {
                let cells = rows.row_mut(row);
                let is_missing = has_gaps && cells[index + 1] > 0.0;
                cells[index] = if is_missing { 0.0 } else { factor * residual };
            }
        }
        Ok(())
    }
}

/// The features that become their residuals: the numbers that are not coarse.
fn fitted_features(run: &Run, (rows, features): &Variable) -> Result<Vec<usize>> {
    let mut fitted = Vec::new();
    for index in (0..features.len()).filter(|&index| features[index].role == Feature::VALUE) {
        if !is_coarse(run, rows, index)? {
            push(&mut fitted, index)?;
        }
    }
    Ok(fitted)
}

/// What the given columns expect of a variable's coarse features, which stay as they are.
fn expectations(run: &Run, regression: &Regression, rows: &Matrix) -> Result<Vec<Vec<f32>>> {
    let mut expected = Vec::new();
    for feature in 0..rows.cols.min(MATCHED_FEATURES) {
        if !is_coarse(run, rows, feature)? {
            continue;
        }
        let mut values = collected(rows.column(feature))?;
        let middle = mean(&values);
        values.iter_mut().for_each(|value| *value = f32::from(f64::from(*value) > middle));
        // An even chance has a spread of a half, where the features have 1.
        let chances = regression.chances(run.isa, &values)?;
        push(&mut expected, collected(chances.into_iter().map(|chance| 2.0 * chance))?)?;
    }
    Ok(expected)
}
