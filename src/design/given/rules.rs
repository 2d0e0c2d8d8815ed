//! Finds a rule such as "over 65 and below some income", where the targets jump.
//!
//! No smooth term follows a jump, and rows in several numbers are too far apart to be matched across it.

use super::terms::Limit;
use super::{covariates::Numbers, regression::Regression};
use crate::error::Result;
use crate::numeric::lanes::{LANES, dot, load, splat, store};
use crate::numeric::matrix::Matrix;
use crate::numeric::order::{indexed_key, sort_by_high_half};
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// The numbers whose best single limit starts a search. A limit may show little until it has its partner.
const SEEDS: usize = 3;
/// Times that each limit is moved to its best place, given the others, at most.
const MOST_ROUNDS: usize = 3;
/// What a limit must add to the gain: about the most that noise gives at any cut.
const COST_OF_LIMIT: f32 = 12.0;
/// Of a rule's rows, the terms must leave this many rows' worth. Fewer would single out outliers.
const LEAST_NEW: f32 = 2.0;

pub(super) struct Rules<'a> {
    run: &'a Run<'a>,
    numbers: &'a [Numbers],
    regression: &'a Regression,
    /// For each number, the rows in its order.
    orders: Vec<Vec<u32>>,
    /// Each row's terms, and its residuals with a variance of 1.
    terms: Matrix,
    residuals: Matrix,
}

/// Some limits, and the sum of squares that a jump at them would explain, less their cost.
struct Scored {
    limits: Vec<Limit>,
    gain: f32,
}

fn by_row(rows: usize, columns: &[Vec<f32>], factor: impl Fn(&[f32]) -> f32) -> Result<Matrix> {
    let mut table = Matrix::zeros(rows, columns.len())?;
    for (at, column) in columns.iter().enumerate() {
        let factor = factor(column);
        (0..rows).for_each(|row| table.row_mut(row)[at] = factor * column[row]);
    }
    Ok(table)
}

impl<'a> Rules<'a> {
    /// The `residuals` are what the regression leaves of the targets.
    pub fn new(
        run: &'a Run<'a>,
        numbers: &'a [Numbers],
        regression: &'a Regression,
        residuals: &[Vec<f32>],
    ) -> Result<Self> {
        let orders = try_collected(numbers.iter().map(|number| {
            let mut keys = collected(number.places.iter().copied().enumerate().map(indexed_key))?;
            sort_by_high_half(&mut keys)?;
            collected(keys.into_iter().map(|key| key as u32))
        }))?;
        let rows = regression.rows();
        let per_spread = |values: &[f32]| match dot(run.isa, values, values) {
            squares if squares > f32::MIN_POSITIVE.into() => {
                libm::sqrt(rows as f64 / squares) as f32
            }
            _ => 0.0,
        };
        let terms = by_row(rows, regression.terms(), |_| 1.0)?;
        let residuals = by_row(rows, residuals, per_spread)?;
        Ok(Self { run, numbers, regression, orders, terms, residuals })
    }

    /// The limits of the rule that explains most, or none if no rule is worth its cost.
    pub fn best(&self) -> Result<Vec<Limit>> {
        let count = self.numbers.len();
        let mut seeds = try_collected((0..count).map(|number| self.with_limit(&[], number)))?;
        seeds.sort_unstable_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut best = Scored { limits: Vec::new(), gain: 0.0 };
        for &seed in seeds.iter().take(SEEDS).flat_map(|seed| &seed.limits) {
            for is_above in [false, true] {
                self.improve(&mut best, &[Limit { is_above, ..seed }])?;
            }
        }
        for _ in 0..MOST_ROUNDS {
            let limits = collected(best.limits.iter().copied())?;
            if limits.is_empty() || !self.improve(&mut best, &limits)? {
                break;
            }
        }
        Ok(best.limits)
    }

    /// Tries some `limits` with one number's added or moved, and says whether that beat the `best`.
    fn improve(&self, best: &mut Scored, limits: &[Limit]) -> Result<bool> {
        let before = best.gain;
        for number in 0..self.numbers.len() {
            let tried = self.with_limit(limits, number)?;
            if tried.gain > best.gain {
                *best = tried;
            }
        }
        Ok(best.gain > before)
    }

    /// The `limits` of the other numbers, and the best one of this.
    fn with_limit(&self, limits: &[Limit], number: usize) -> Result<Scored> {
        self.run.report(Stage::Preparing, number, self.numbers.len())?;
        let mut limits = collected(limits.iter().copied())?;
        limits.retain(|limit| limit.number != number);
        let mut rows = collected(self.orders[number].iter().copied())?;
        for limit in &limits {
            rows.retain(|&row| limit.admits(self.numbers, row as usize));
        }
        let places = &self.numbers[number].places;
        let below = self.scan(&rows, places)?;
        rows.reverse();
        // Alone, a limit's two sides are the same term.
        let above = if limits.is_empty() { below } else { self.scan(&rows, places)? };
        let is_above = above.0 > below.0;
        let (gain, place) = if is_above { above } else { below };
        push(&mut limits, Limit { number, place, is_above })?;
        Ok(Scored { gain: gain - COST_OF_LIMIT * limits.len() as f32, limits })
    }

    /// The most that a term which is 1 in the first of some `rows` explains, and where those end.
    fn scan(&self, rows: &[u32], places: &[f32]) -> Result<(f32, f32)> {
        let (classes, sizes) = self.regression.classes();
        let mut counts = filled(sizes.len(), 0.0f32)?;
        let mut term_sums = filled(self.terms.stride, 0.0)?;
        let mut residual_sums = filled(self.residuals.stride, 0.0)?;
        let (mut best, mut centred) = ((0.0, 0.0), 0.0);
        vectorized!(self.run.isa, simd => for pair in rows.windows(2) {
            let (row, next) = (pair[0] as usize, pair[1] as usize);
            let class = classes[row] as usize;
            centred += 1.0 - (2.0 * counts[class] + 1.0) / sizes[class] as f32;
            counts[class] += 1.0;
            let new = centred - add_row(simd, &mut term_sums, self.terms.padded_row(row));
            let squares = add_row(simd, &mut residual_sums, self.residuals.padded_row(row));
            if squares > best.0 * new && new >= LEAST_NEW && places[row] != places[next] {
                best = (squares / new, places[row].midpoint(places[next]));
            }
        });
        Ok(best)
    }
}

/// Adds a row to some sums, and returns the sum of their squares.
#[inline(always)]
fn add_row<S: Simd>(simd: S, sums: &mut [f32], row: &[f32]) -> f32 {
    let mut squares = splat(simd, 0.0);
    for (sums, row) in sums.chunks_exact_mut(LANES).zip(row.chunks_exact(LANES)) {
        let sum = load(simd, sums) + load(simd, row);
        store(sum, sums);
        squares = sum.mul_add(sum, squares);
    }
    squares.reduce_sum()
}

#[cfg(test)]
mod tests {
    use super::super::covariates::Covariates;
    use super::super::terms::Term;
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise};

    const ROWS: usize = 400;

    fn covariates() -> Covariates {
        let column =
            |seed| Numbers { column: 0, values: noise(seed, ROWS), places: noise(seed, ROWS) };
        let classes = Vec::from_iter((0..ROWS as u32).map(|row| row % 3));
        Covariates {
            classes,
            numbers: Vec::from_iter((1..=4).map(column)),
            coordinates: Vec::new(),
        }
    }

    #[test]
    fn a_rule_is_found_and_gains_what_least_squares_gives_it() {
        let given = covariates();
        let cell = |number: usize, row: usize| given.numbers[number].values[row];
        let is_inside = |row| cell(1, row) > 0.2 && cell(3, row) < -0.1;
        let errors = noise(9, ROWS);
        for isa in every_isa() {
            let run = Run::plain(isa);
            let lines = Vec::from_iter((0..4).map(Term::Line));
            let mut fit = Regression::new(&run, &given, &lines).unwrap();
            let target = |row| 8.0 * f32::from(is_inside(row)) + cell(0, row) + errors[row];
            let mut left = [fit.padded(target).unwrap()];
            fit.remove_fit(isa, &mut left[0]).unwrap();

            let rules = Rules::new(&run, &given.numbers, &fit, &left).unwrap();
            let limits = rules.best().unwrap();
            let admits = |row| limits.iter().all(|limit| limit.admits(&given.numbers, row));
            assert!((0..ROWS).all(|row| admits(row) == is_inside(row)));

            let gain = rules.with_limit(&limits, 1).unwrap().gain + 2.0 * COST_OF_LIMIT;
            fit.add(&run, &given, &Term::Rule(limits)).unwrap();
            let share = fit.explained(isa, lines.len(), &left[0]) / dot(isa, &left[0], &left[0]);
            assert_close(f64::from(gain) / ROWS as f64, share, 1e-3);
        }
    }
}
