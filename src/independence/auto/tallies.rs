//! The statistics of products, added up tile by tile.

use super::findings::{Finding, Findings};
use super::products::Product;
use super::terms::{Function, Term};
use super::variable::Variable;
use super::weights::{self, Family, Join, Statistic, TALLIES};
use crate::Result;
use crate::resample::evidence::to_evidence;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;

/// A product with less weight than this adds nothing to a statistic.
const LEAST_PRIOR: f32 = 1e-3;
/// What twice the logarithm of 1 over its tail probability exceeds a z² by, where tests are decided.
const TAIL_EXCESS: f32 = 3.0;

/// What a weight beforehand is worth on the scale of z².
fn bonus(prior: f32) -> f32 {
    if prior == 1.0 { 0.0 } else { 2.0 * libm::logf(prior) }
}

/// A value as observed and in each resample, or nothing until some product has a part in it.
#[derive(Default)]
struct Values(Vec<f32>);

impl Values {
    fn add(&mut self, isa: Isa, factor: f32, more: &[f32]) -> Result<()> {
        if self.0.is_empty() {
            self.0 = filled(more.len(), 0.0)?;
        }
        vectorized!(isa, _ => self.0.iter_mut().zip(more).for_each(|(sum, value)| *sum += factor * value));
        Ok(())
    }

    fn raise(&mut self, isa: Isa, bonus: f32, more: &[f32]) -> Result<()> {
        if self.0.is_empty() {
            self.0 = filled(more.len(), f32::MIN)?;
        }
        vectorized!(isa, _ => for (most, value) in self.0.iter_mut().zip(more) {
            *most = if value + bonus > *most { value + bonus } else { *most };
        });
        Ok(())
    }
}

/// The statistics of some products.
#[derive(Default)]
pub(super) struct Tallies {
    values: [Values; TALLIES.len()],
    /// For a column with many levels, the sum over them of their trends with the other variable.
    levels: Vec<(usize, Values)>,
    /// Those that name columns.
    found: Vec<Finding>,
}

/// The variables, and how their columns are numbered in the result.
#[derive(Clone, Copy)]
pub(super) struct Numbering<'a> {
    pub variables: &'a [Variable<'a>; 2],
    pub x_columns: usize,
}

impl Numbering<'_> {
    pub fn column(&self, side: usize, feature: u32) -> usize {
        side * self.x_columns + self.variables[side].feature(feature).feature.column as usize
    }

    /// The two columns, if each term is of just one.
    pub fn pair(&self, terms: [Term; 2]) -> Option<[usize; 2]> {
        let [Term::Single(x, _), Term::Single(y, _)] = terms else { return None };
        Some([self.column(0, x), self.column(1, y)])
    }

    fn record(&self, finding: Finding, findings: &mut Findings) -> Result<()> {
        if let Some(columns) = self.pair(finding.terms) {
            return findings.add_pair(columns, finding);
        }
        for (side, term) in finding.terms.into_iter().enumerate() {
            let mut add = |feature| findings.add_joint(self.column(side, feature), finding);
            match term {
                Term::Single(feature, _) => add(feature),
                Term::Product(first, second) => [first, second].into_iter().for_each(add),
                Term::Signs(bits) => self.variables[side].signed(bits).for_each(add),
                _ => {}
            }
        }
        Ok(())
    }
}

/// What all the products come to.
pub(super) struct Totals {
    pub statistics: Vec<Statistic>,
    /// The greatest evidence for any column, as observed and in each resample.
    pub largest: Vec<f32>,
    /// The observed evidence for each column with many levels, from all of them together.
    pub levels: Vec<(usize, f32)>,
}

impl Tallies {
    fn of_levels(&mut self, column: usize) -> Result<&mut Values> {
        let place = self.levels.partition_point(|entry| entry.0 < column);
        if self.levels.get(place).is_none_or(|entry| entry.0 != column) {
            push(&mut self.levels, (column, Values::default()))?;
            self.levels[place..].rotate_right(1);
        }
        Ok(&mut self.levels[place].1)
    }

    pub fn add(
        &mut self,
        isa: Isa,
        numbering: Numbering,
        family: Family,
        product: Product,
    ) -> Result<()> {
        let Product { terms, correlation, evidence } = product;
        let [x, y] = numbering.variables;
        let of_features = x.prior(terms[0]) * y.prior(terms[1]);
        for (tally, values) in
            TALLIES.iter().zip(&mut self.values).filter(|at| at.0.family == family)
        {
            let prior = (tally.prior)(terms);
            if prior < LEAST_PRIOR {
                continue;
            } else if tally.join == Join::Sum {
                values.add(isa, prior * of_features, evidence)?;
                continue;
            }
            let own_bonus = bonus(prior * of_features);
            values.raise(isa, own_bonus, evidence)?;
            if let Join::Naming(weight) = tally.join {
                let evidence = evidence[0] + own_bonus + bonus(weight);
                push(&mut self.found, Finding { terms, correlation, evidence })?;
            }
        }
        if let (
            Family::Singles,
            [Term::Single(x, Function::Score), Term::Single(y, Function::Score)],
        ) = (family, terms)
        {
            for (side, feature) in [x, y].into_iter().enumerate() {
                if numbering.variables[side].feature(feature).is_one_of_many {
                    self.of_levels(numbering.column(side, feature))?.add(
                        isa,
                        of_features,
                        evidence,
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Adds the statistics of `more`, and moves what it found to `findings`.
    pub fn merge(
        &mut self,
        isa: Isa,
        more: Self,
        numbering: Numbering,
        findings: &mut Findings,
    ) -> Result<()> {
        for ((tally, values), Values(more)) in TALLIES.iter().zip(&mut self.values).zip(more.values)
        {
            match tally.join {
                _ if more.is_empty() => {}
                Join::Sum => values.add(isa, 1.0, &more)?,
                _ => values.raise(isa, 0.0, &more)?,
            }
        }
        for (column, Values(more)) in more.levels {
            self.of_levels(column)?.add(isa, 1.0, &more)?;
        }
        more.found.into_iter().try_for_each(|finding| numbering.record(finding, findings))
    }

    pub fn totals(mut self, isa: Isa) -> Result<Totals> {
        let (mut statistics, mut largest, mut of_levels) =
            (Vec::new(), Values::default(), Values::default());
        for (_, Values(sums)) in &mut self.levels {
            to_evidence(sums)?;
            sums.iter_mut().for_each(|value| *value = bonus(*value) - TAIL_EXCESS);
            of_levels.raise(isa, 0.0, sums)?;
        }
        if !of_levels.0.is_empty() {
            largest.raise(isa, 0.0, &of_levels.0)?;
            push(&mut statistics, weights::LEVELS.on(of_levels.0))?;
        }
        for (tally, Values(values)) in
            TALLIES.iter().zip(self.values).filter(|at| !at.1.0.is_empty())
        {
            if let Join::Naming(weight) = tally.join {
                largest.raise(isa, bonus(weight), &values)?;
            }
            push(&mut statistics, tally.weight.on(values))?;
        }
        let levels = collected(self.levels.iter().map(|(column, sums)| (*column, sums.0[0])))?;
        Ok(Totals { statistics, largest: largest.0, levels })
    }
}
