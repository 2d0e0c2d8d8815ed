//! Least squares on the given columns: a mean for each class, and a smooth curve in each number.

use super::covariates::{Covariates, Numbers};
use crate::design::layout::count_of;
use crate::error::Result;
use crate::numeric::lanes::{LANES, dot, exp, load, padded, splat, store, sum};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use crate::table::ranks::waves_at;
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Rows that a class needs for a mean of its own. Its residuals then vary a twentieth less than its errors.
const ROWS_PER_CLASS: usize = 20;
/// Terms beside the classes and the numbers themselves, at most. Each costs a pass over the rows.
const MOST_TERMS: usize = 48;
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

/// How closely a fit may follow the rows.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    rows_per_term: usize,
    /// Half waves in each number, at most. Matching takes care of what is finer.
    waves: usize,
}

impl Detail {
    /// Samples are matched on their chances, which leaves a misfit little to meet.
    pub const OF_SAMPLES: Self = Self { rows_per_term: 20, waves: 4 };
    /// Two variables may share all of their misfit.
    pub const OF_VARIABLES: Self = Self { rows_per_term: 10, waves: 8 };
}

pub(super) struct Regression {
    /// Each row's class. All that are too small for a mean are one.
    classes: Vec<u32>,
    sizes: Vec<u32>,
    /// Orthonormal, with a mean of 0 in each class, and padded.
    terms: Vec<Vec<f32>>,
}

impl Regression {
    /// On the classes, and a straight line in each number.
    pub fn linear(run: &Run, Covariates { classes, numbers }: &Covariates) -> Result<Self> {
        let sizes_of = |classes: &[u32]| -> Result<Vec<u32>> {
            let mut sizes = filled(count_of(classes), 0)?;
            classes.iter().for_each(|&class| sizes[class as usize] += 1);
            Ok(sizes)
        };
        let sizes = sizes_of(classes)?;
        let own = |&class: &u32| {
            (class + 1) * u32::from(sizes[class as usize] as usize >= ROWS_PER_CLASS)
        };
        let classes = collected(classes.iter().map(own))?;
        let mut regression = Self { sizes: sizes_of(&classes)?, classes, terms: Vec::new() };

        for number in numbers {
            regression.add(run.isa, |row| number.values[row])?;
        }
        Ok(regression)
    }

    /// Adds what the rows have room for: the numbers' squares, waves in some `indexes` that combine
    /// them, their products, and waves in each.
    pub fn bend(
        &mut self,
        run: &Run,
        numbers: &[Numbers],
        indexes: &[Numbers],
        detail: Detail,
    ) -> Result<()> {
        let count = numbers.len();
        let mut room =
            (self.rows() / detail.rows_per_term).min(count + MOST_TERMS).saturating_sub(count);
        if room >= count {
            room -= count;
            numbers
                .iter()
                .try_for_each(|own| self.add(run.isa, |row| own.values[row] * own.values[row]))?;
        }
        // The indexes may take half of what is left.
        let index_waves = (room / (2 * indexes.len()).max(1)).min(detail.waves);
        room -= index_waves * indexes.len();
        self.add_waves(run, indexes, index_waves)?;
        // Two waves of each number come before products, and products before finer waves.
        let pairs = count * count.saturating_sub(1) / 2;
        if room >= 2 * count + pairs {
            room -= pairs;
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                self.add(run.isa, |row| numbers[a].values[row] * numbers[b].values[row])?;
            }
        }
        self.add_waves(run, numbers, (room / count.max(1)).min(detail.waves))
    }

    fn add_waves(&mut self, run: &Run, numbers: &[Numbers], count: usize) -> Result<()> {
        for (index, number) in numbers.iter().enumerate() {
            run.report(Stage::Preparing, index, numbers.len())?;
            let mut waves = collected(number.places.iter().map(|&place| waves_at(place.into())))?;
            (0..count)
                .try_for_each(|_| self.add(run.isa, |row| waves[row].next().unwrap_or(0.0)))?;
        }
        Ok(())
    }

    /// The share of the rows' freedom that the fitted terms take.
    pub fn fitted_share(&self) -> f32 {
        self.terms.len() as f32 / self.rows() as f32
    }

    fn rows(&self) -> usize {
        self.classes.len()
    }

    fn padded_copy(&self, mut value: impl FnMut(usize) -> f32) -> Result<Vec<f32>> {
        let rows = self.rows();
        collected((0..padded(rows)).map(|row| if row < rows { value(row) } else { 0.0 }))
    }

    fn add(&mut self, isa: Isa, value: impl FnMut(usize) -> f32) -> Result<()> {
        let mut term = self.padded_copy(value)?;
        let whole = dot(isa, &term, &term);
        self.remove_fit(isa, &mut term)?;
        let new = dot(isa, &term, &term);
        if new <= NEW_SHARE * whole {
            return Ok(());
        }
        let factor = (1.0 / libm::sqrt(new)) as f32;
        term.iter_mut().for_each(|value| *value *= factor);
        push(&mut self.terms, term)
    }

    /// Leaves the residuals of some padded values.
    fn remove_fit(&self, isa: Isa, values: &mut [f32]) -> Result<()> {
        let mut means = filled(self.sizes.len(), 0.0)?;
        if let [_, _] = self.sizes[..]
            && self.sizes[0] == 0
        {
            // With one class, each addition would wait for the last.
            means[1] = sum(isa, values);
        } else {
            for (&class, &value) in self.classes.iter().zip(values.iter()) {
                means[class as usize] += f64::from(value);
            }
        }
        means.iter_mut().zip(&self.sizes).for_each(|(mean, &size)| *mean /= f64::from(size.max(1)));
        for (&class, value) in self.classes.iter().zip(values.iter_mut()) {
            *value -= means[class as usize] as f32;
        }
        for term in &self.terms {
            let slope = dot(isa, term, values) as f32;
            vectorized!(isa, _ => values.iter_mut().zip(term).for_each(|(value, term)| *value -= slope * term));
        }
        Ok(())
    }

    /// What the given columns predict of a value for each row.
    pub fn fit(&self, isa: Isa, values: &[f32]) -> Result<Vec<f32>> {
        let mut fitted = self.padded_copy(|row| values[row])?;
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

    /// The residuals of a value for each row, each over its own predicted spread, and the usual spread.
    pub fn residuals(&self, isa: Isa, values: &[f32]) -> Result<(Vec<f32>, f32)> {
        let (rows, mut residuals) = (self.rows() as f64, self.padded_copy(|row| values[row])?);
        let size = libm::sqrt(dot(isa, &residuals, &residuals) / rows);
        self.remove_fit(isa, &mut residuals)?;
        residuals.truncate(self.rows());
        let sizes = collected(residuals.iter().map(|residual| residual.abs()))?;
        let usual = sizes.iter().map(|&size| f64::from(size)).sum::<f64>() / rows;
        if usual <= ROUNDING_SHARE * size {
            residuals.fill(0.0);
            return Ok((residuals, 0.0));
        }

        // The fit of the spread is shrunk by the share of it that noise would explain.
        let predicted = self.fit(isa, &sizes)?;
        let squares = |values: &[f32]| -> f64 {
            values.iter().map(|&value| f64::from(value) - usual).map(|gap| gap * gap).sum()
        };
        let terms = self.terms.len() + self.sizes.iter().filter(|&&size| size > 0).count() - 1;
        let by_chance = terms as f64 * squares(&sizes) / rows;
        let kept = if terms > 0 { (1.0 - by_chance / squares(&predicted)).max(0.0) } else { 0.0 };
        let spread = (SD_PER_MEAN_SIZE * usual) as f32;
        let (kept, per_usual) = (kept as f32, (1.0 / usual) as f32);
        for (residual, predicted) in residuals.iter_mut().zip(predicted) {
            let share = 1.0 + kept * (predicted * per_usual - 1.0);
            *residual /= spread * share.max(LEAST_SPREAD);
        }
        Ok((residuals, spread))
    }
}
