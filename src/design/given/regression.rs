//! Least squares on the given columns: a mean for each class, and some terms in the numbers.

use super::tested::{mean, squares_about_mean};
use super::{covariates::Covariates, terms::Term};
use crate::design::layout::count_of;
use crate::error::Result;
use crate::numeric::lanes::{LANES, add_multiple, dot, exp, load, padded, splat, store, sum};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Stream;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Rows that a class needs for a mean of its own. Its residuals then vary a twentieth less than its errors.
pub(super) const ROWS_PER_MEAN: usize = 20;
/// A term that the earlier ones leave less than this share of holds only rounding errors.
const NEW_SHARE: f64 = 1e-8;
/// Steps of a logistic fit. Rows are only ordered by it, which settles long before its slope does.
const LOGISTIC_STEPS: usize = 8;
/// The variance of a row's label is at most 1 over this, so such steps never overshoot.
const STEP_SIZE: f32 = 4.0;
/// No row's spread is taken as less than this share of the usual one.
const LEAST_SPREAD: f32 = 0.25;
/// A column whose residuals are under this share of its size is a function of the given ones.
const ROUNDING_SHARE: f64 = 1e-5;
/// A normal variable's standard deviation over its mean size.
const SD_PER_MEAN_SIZE: f64 = 1.2533;
/// A row whose residual keeps less than this share of its error's variance tells little of its spread.
const LEAST_KEPT: f32 = 0.05;

pub(super) struct Regression {
    /// Each row's class, plus 1. All that are too small for a mean are 0.
    classes: Vec<u32>,
    sizes: Vec<u32>,
    /// Orthonormal, with a mean of 0 in each class, and padded.
    terms: Vec<Vec<f32>>,
}

fn sizes_of(classes: &[u32]) -> Result<Vec<u32>> {
    let mut sizes = filled(count_of(classes), 0)?;
    classes.iter().for_each(|&class| sizes[class as usize] += 1);
    Ok(sizes)
}

impl Regression {
    pub fn new(run: &Run, covariates: &Covariates, terms: &[Term]) -> Result<Self> {
        let sizes = sizes_of(&covariates.classes)?;
        let own =
            |&class: &u32| (class + 1) * u32::from(sizes[class as usize] as usize >= ROWS_PER_MEAN);
        Self::of_classes(collected(covariates.classes.iter().map(own))?)?
            .with_terms(run, covariates, terms)
    }

    /// With a mean for each class, however small.
    pub fn of_classes(classes: Vec<u32>) -> Result<Self> {
        Ok(Self { sizes: sizes_of(&classes)?, classes, terms: Vec::new() })
    }

    pub fn with_terms(
        mut self,
        run: &Run,
        covariates: &Covariates,
        terms: &[Term],
    ) -> Result<Self> {
        for term in terms {
            self.add(run, covariates, term)?;
        }
        Ok(self)
    }

    /// Whether the term is new, and so was added.
    pub fn add(&mut self, run: &Run, covariates: &Covariates, term: &Term) -> Result<bool> {
        run.report(Stage::Preparing, 0, 1)?;
        let mut values = term.values(run.isa, covariates)?;
        let whole = dot(run.isa, &values, &values);
        self.remove_fit(run.isa, &mut values)?;
        let new = dot(run.isa, &values, &values);
        if new <= NEW_SHARE * whole {
            return Ok(false);
        }
        let factor = (1.0 / libm::sqrt(new)) as f32;
        values.iter_mut().for_each(|value| *value *= factor);
        push(&mut self.terms, values).map(|()| true)
    }

    pub fn truncate(&mut self, terms: usize) {
        self.terms.truncate(terms);
    }

    /// The classes that have a mean of their own.
    pub fn large_classes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.sizes[1..]).filter(|(_, size)| **size > 0).map(|(class, _)| class)
    }

    /// Each row's class, and each class's rows.
    pub fn classes(&self) -> (&[u32], &[u32]) {
        (&self.classes, &self.sizes)
    }

    pub fn terms(&self) -> &[Vec<f32>] {
        &self.terms
    }

    pub fn rows(&self) -> usize {
        self.classes.len()
    }

    /// The rows, less all that is fitted.
    pub fn freedom(&self) -> usize {
        let means = self.sizes.iter().filter(|&&size| size > 0).count();
        self.rows().saturating_sub(self.terms.len() + means)
    }

    pub fn padded(&self, value: impl Fn(usize) -> f32) -> Result<Vec<f32>> {
        let mut values = filled(padded(self.rows()), 0.0)?;
        values[..self.rows()].iter_mut().enumerate().for_each(|(row, own)| *own = value(row));
        Ok(values)
    }

    /// The sum of squares of some padded values that the terms from the `first` on explain.
    pub fn explained(&self, isa: Isa, first: usize, values: &[f32]) -> f64 {
        let slopes = self.terms[first..].iter().map(|term| dot(isa, term, values));
        slopes.map(|slope| slope * slope).sum()
    }

    /// Takes each class's mean from some padded values.
    pub fn centre(&self, isa: Isa, values: &mut [f32]) -> Result<()> {
        // With one class, each addition below would wait for the last.
        if self.sizes[self.classes[0] as usize] as usize == self.rows() {
            let middle = (sum(isa, values) / self.rows() as f64) as f32;
            values[..self.rows()].iter_mut().for_each(|value| *value -= middle);
            return Ok(());
        }
        let mut means = filled(self.sizes.len(), 0.0)?;
        for (&class, &value) in self.classes.iter().zip(values.iter()) {
            means[class as usize] += f64::from(value);
        }
        means.iter_mut().zip(&self.sizes).for_each(|(mean, &size)| *mean /= f64::from(size.max(1)));
        for (&class, value) in self.classes.iter().zip(values.iter_mut()) {
            *value -= means[class as usize] as f32;
        }
        Ok(())
    }

    /// Leaves the residuals of some padded values.
    pub fn remove_fit(&self, isa: Isa, values: &mut [f32]) -> Result<()> {
        self.centre(isa, values).map(|()| self.remove_terms(isa, 0, values))
    }

    /// Takes out of some padded values what the terms from the `first` on explain.
    pub fn remove_terms(&self, isa: Isa, first: usize, values: &mut [f32]) {
        for term in &self.terms[first..] {
            add_multiple(isa, values, -dot(isa, term, values) as f32, term);
        }
    }

    /// How well the terms from the `first` on explain the `residuals` of those before. By chance each adds
    /// about 1, however the noise differs among the rows.
    pub fn evidence(&self, isa: Isa, first: usize, residuals: &[f32]) -> f64 {
        let of_term = |term: &Vec<f32>| {
            let variance = vectorized!(isa, simd => {
                let mut squares = splat(simd, 0.0);
                for (term, residuals) in term.chunks_exact(LANES).zip(residuals.chunks_exact(LANES)) {
                    let product = load(simd, term) * load(simd, residuals);
                    squares = product.mul_add(product, squares);
                }
                squares.reduce_sum()
            });
            let slope = dot(isa, term, residuals);
            slope * slope / f64::from(variance.max(f32::MIN_POSITIVE))
        };
        self.terms[first..].iter().map(of_term).sum()
    }

    /// What the given columns predict of a value for each row.
    pub fn fit(&self, isa: Isa, values: &[f32]) -> Result<Vec<f32>> {
        let mut fitted = self.padded(|row| values[row])?;
        self.remove_fit(isa, &mut fitted)?;
        fitted.truncate(self.rows());
        fitted.iter_mut().zip(values).for_each(|(fitted, value)| *fitted = value - *fitted);
        Ok(fitted)
    }

    /// Each row's chance of being one of the `members`, which have 1 and not 0, by logistic regression.
    pub fn chances(&self, isa: Isa, members: &[f32]) -> Result<Vec<f32>> {
        let share =
            members.iter().filter(|&&member| member > 0.0).count() as f32 / self.rows() as f32;
        let mut logits = filled(
            padded(self.rows()),
            libm::logf(share.max(f32::EPSILON) / (1.0 - share).max(f32::EPSILON)),
        )?;
        let mut chances = filled(logits.len(), share)?;
        for _ in 0..LOGISTIC_STEPS {
            let errors =
                collected(members.iter().zip(&chances).map(|(member, chance)| member - chance))?;
            let steps = self.fit(isa, &errors)?;
            logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += STEP_SIZE * step);
            vectorized!(isa, simd => for (logits, chances) in logits.chunks_exact(LANES).zip(chances.chunks_exact_mut(LANES)) {
                let logit = load(simd, logits);
                let odds = exp(-logit.abs());
                store(logit.simd_ge(0.0).select(splat(simd, 1.0), odds) / (odds + 1.0), chances);
            });
        }
        chances.truncate(self.rows());
        Ok(chances)
    }

    /// For each row, its error's spread over that of its residual, which the fit has drawn in.
    pub fn widenings(&self, isa: Isa) -> Result<Vec<f32>> {
        let mut kept = filled(padded(self.rows()), 1.0)?;
        for term in &self.terms {
            vectorized!(isa, _ => kept.iter_mut().zip(term).for_each(|(kept, term)| *kept -= term * term));
        }
        vectorized!(isa, simd => for kept in kept.chunks_exact_mut(LANES) {
            store(splat(simd, 1.0) / load(simd, kept).max(LEAST_KEPT).sqrt(), kept);
        });
        Ok(kept)
    }

    /// Gives some residuals noise for what the terms took of theirs. Without it they would not be
    /// exchangeable: two variables' would agree by chance more than permutations show. Each term
    /// borrows the residual of one row that it `draws`, so columns with the same draws stay as correlated.
    pub fn restore_noise(&self, isa: Isa, residuals: &mut [f32], mut draws: Stream) -> Result<()> {
        let widening = libm::sqrtf(self.rows() as f32 / self.freedom() as f32);
        let loans = collected(self.terms.iter().map(|_| residuals[draws.below(self.rows())]))?;
        for (term, loan) in self.terms.iter().zip(loans) {
            add_multiple(isa, residuals, widening * loan, term);
        }
        Ok(())
    }

    /// The residuals of a value for each row, each over its own predicted spread, and the usual spread.
    pub fn residuals(
        &self,
        isa: Isa,
        values: &[f32],
        widenings: &[f32],
    ) -> Result<(Vec<f32>, f32)> {
        let (rows, mut residuals) = (self.rows() as f64, self.padded(|row| values[row])?);
        let size = libm::sqrt(dot(isa, &residuals, &residuals) / rows);
        self.remove_fit(isa, &mut residuals)?;
        residuals.truncate(self.rows());
        let sizes =
            collected(residuals.iter().zip(widenings).map(|(residual, by)| residual.abs() * by))?;
        let usual = mean(&sizes);
        if usual <= ROUNDING_SHARE * size {
            residuals.fill(0.0);
            return Ok((residuals, 0.0));
        }

        // The fit of the spread is shrunk by the share of it that noise would explain.
        let predicted = self.fit(isa, &sizes)?;
        let terms = self.rows() - self.freedom() - 1;
        let by_chance = terms as f64 * squares_about_mean(&sizes) / rows;
        let kept = if terms > 0 {
            (1.0 - by_chance / squares_about_mean(&predicted)).max(0.0)
        } else {
            0.0
        };
        let spread = (SD_PER_MEAN_SIZE * usual) as f32;
        let (kept, per_usual) = (kept as f32, (1.0 / usual) as f32);
        for (residual, predicted) in residuals.iter_mut().zip(predicted) {
            let share = 1.0 + kept * (predicted * per_usual - 1.0);
            *residual /= spread * share.max(LEAST_SPREAD);
        }
        Ok((residuals, spread))
    }
}
