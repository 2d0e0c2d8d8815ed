//! The statistics of products, added up tile by tile.

use super::findings::{Finding, Findings};
use super::products::Product;
use super::terms::{Function, Term};
use super::variable::Variable;
use super::weights::{self, Family, Join, Statistic, TALLIES};
use crate::Result;
use crate::numeric::lanes::{LANES, load};
use crate::resample::evidence::to_evidence;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// A product with less weight than this adds nothing to a statistic.
const LEAST_PRIOR: f32 = 1e-3;
/// What twice the logarithm of 1 over its tail probability exceeds a z² by, where tests are decided.
const TAIL_EXCESS: f32 = 3.0;

type Lanes = [f32; LANES];

/// What a weight beforehand is worth on the scale of z².
fn bonus(prior: f32) -> f32 {
    match prior {
        1.0 => 0.0,
        0.0 => f32::MIN,
        _ => 2.0 * libm::logf(prior),
    }
}

/// A number for the terms in each lane, and 0 past the last.
fn by_lane(products: &[Product], number: impl Fn(usize, [Term; 2]) -> f32) -> Lanes {
    core::array::from_fn(|lane| {
        products.get(lane).map_or(0.0, |product| number(lane, product.terms))
    })
}

/// A value as observed and in each resample, or nothing until some product has a part in it.
#[derive(Default)]
struct Values(Vec<f32>);

impl Values {
    fn started(&mut self, labelings: usize, start: f32) -> Result<&mut [f32]> {
        if self.0.is_empty() {
            self.0 = filled(labelings, start)?;
        }
        Ok(&mut self.0)
    }

    fn add(&mut self, more: &[f32]) -> Result<()> {
        self.started(more.len(), 0.0)?.iter_mut().zip(more).for_each(|(sum, value)| *sum += value);
        Ok(())
    }

    fn raise(&mut self, bonus: f32, more: &[f32]) -> Result<()> {
        let values = self.started(more.len(), f32::MIN)?;
        values.iter_mut().zip(more).for_each(|(most, value)| *most = most.max(value + bonus));
        Ok(())
    }

    /// Adds the lanes of each vector of `evidence`, times their `priors`.
    fn add_lanes(&mut self, isa: Isa, priors: Lanes, evidence: &[Lanes]) -> Result<()> {
        let sums = self.started(evidence.len(), 0.0)?;
        vectorized!(isa, simd => for (sum, lanes) in sums.iter_mut().zip(evidence) {
            *sum += (load(simd, lanes) * load(simd, &priors)).reduce_sum();
        });
        Ok(())
    }

    /// Raises each value to the largest lane of its vector of `evidence`, with their `bonuses`.
    fn raise_lanes(&mut self, isa: Isa, bonuses: Lanes, evidence: &[Lanes]) -> Result<()> {
        let values = self.started(evidence.len(), f32::MIN)?;
        vectorized!(isa, simd => for (most, lanes) in values.iter_mut().zip(evidence) {
            let lanes = load(simd, lanes) + load(simd, &bonuses);
            *most = lanes.max(*most).reduce_max();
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

    /// The column of one `side`, if it has many levels and these terms are the scores of two features.
    fn column_of_levels(&self, side: usize, terms: [Term; 2]) -> Option<usize> {
        let [Term::Single(x, Function::Score), Term::Single(y, Function::Score)] = terms else {
            return None;
        };
        let feature = [x, y][side];
        self.variables[side].feature(feature).is_one_of_many.then(|| self.column(side, feature))
    }

    /// The columns that a term of one `side` is a product of.
    pub fn columns(&self, side: usize, term: Term) -> impl Iterator<Item = usize> {
        let (named, bits) = match term {
            Term::Single(feature, _) => ([Some(feature), None], 0),
            Term::Product(first, second) => ([Some(first), Some(second)], 0),
            Term::Signs(bits) => ([None; 2], bits),
            _ => ([None; 2], 0),
        };
        let features = named.into_iter().flatten().chain(self.variables[side].signed(bits));
        features.map(move |feature| self.column(side, feature))
    }

    fn record(&self, finding: Finding, findings: &mut Findings) -> Result<()> {
        if let Some(columns) = self.pair(finding.terms) {
            return findings.add_pair(columns, finding);
        }
        for (side, term) in finding.terms.into_iter().enumerate() {
            self.columns(side, term).for_each(|column| findings.add_joint(column, finding));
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
        products: &[Product],
        evidence: &[Lanes],
    ) -> Result<()> {
        let [x, y] = numbering.variables;
        let of_features = by_lane(products, |_, [a, b]| x.prior(a) * y.prior(b));
        for (tally, values) in
            TALLIES.iter().zip(&mut self.values).filter(|at| at.0.family == family)
        {
            let priors = by_lane(products, |lane, terms| {
                Some((tally.prior)(terms))
                    .filter(|&prior| prior >= LEAST_PRIOR)
                    .map_or(0.0, |prior| prior * of_features[lane])
            });
            if priors == [0.0; LANES] {
                continue;
            } else if tally.join == Join::Sum {
                values.add_lanes(isa, priors, evidence)?;
                continue;
            }
            let bonuses = priors.map(bonus);
            values.raise_lanes(isa, bonuses, evidence)?;
            if let Join::Naming(weight) = tally.join {
                let of_tally = bonus(weight);
                for (lane, &Product { terms, correlation }) in
                    products.iter().enumerate().filter(|at| priors[at.0] > 0.0)
                {
                    let evidence = evidence[0][lane] + bonuses[lane] + of_tally;
                    push(&mut self.found, Finding { terms, correlation, evidence })?;
                }
            }
        }
        for side in (0..2).filter(|_| family == Family::Singles) {
            let column_of = |terms| numbering.column_of_levels(side, terms);
            let mut columns: [_; LANES] =
                core::array::from_fn(|lane| column_of(products.get(lane)?.terms));
            while let Some(column) = columns.into_iter().flatten().next() {
                let priors = by_lane(products, |lane, _| {
                    f32::from(columns[lane] == Some(column)) * of_features[lane]
                });
                self.of_levels(column)?.add_lanes(isa, priors, evidence)?;
                columns = columns.map(|other| other.filter(|&other| other != column));
            }
        }
        Ok(())
    }

    /// Adds the statistics of `more`, and moves what it found to `findings`.
    pub fn merge(
        &mut self,
        more: Self,
        numbering: Numbering,
        findings: &mut Findings,
    ) -> Result<()> {
        for ((tally, values), Values(more)) in TALLIES.iter().zip(&mut self.values).zip(more.values)
        {
            match tally.join {
                _ if more.is_empty() => {}
                Join::Sum => values.add(&more)?,
                _ => values.raise(0.0, &more)?,
            }
        }
        for (column, Values(more)) in more.levels {
            self.of_levels(column)?.add(&more)?;
        }
        more.found.into_iter().try_for_each(|finding| numbering.record(finding, findings))
    }

    pub fn totals(mut self, isa: Isa, has_strata: bool) -> Result<Totals> {
        let (mut statistics, mut largest, mut of_levels) =
            (Vec::new(), Values::default(), Values::default());
        for (_, Values(sums)) in &mut self.levels {
            to_evidence(isa, sums)?;
            sums.iter_mut().for_each(|value| *value = bonus(*value) - TAIL_EXCESS);
            of_levels.raise(0.0, sums)?;
        }
        if !of_levels.0.is_empty() {
            largest.raise(0.0, &of_levels.0)?;
            push(
                &mut statistics,
                weights::emphasised(weights::LEVELS, has_strata).on(of_levels.0),
            )?;
        }
        for (tally, Values(values)) in
            TALLIES.iter().zip(self.values).filter(|at| !at.1.0.is_empty())
        {
            if let Join::Naming(weight) = tally.join {
                largest.raise(bonus(weight), &values)?;
            }
            push(&mut statistics, weights::emphasised(tally.weight, has_strata).on(values))?;
        }
        let levels = collected(self.levels.iter().map(|(column, sums)| (*column, sums.0[0])))?;
        Ok(Totals { statistics, largest: largest.0, levels })
    }
}
