//! Finding the earlier columns that explain a column.

use super::least_squares::Fit;
use crate::error::Result;
use crate::monitor::series::{NEIGHBOURS, Series, Source, TERMS, Term};

/// A term must explain this share of what is left, and the square of its t statistic must pass
/// this. It is far past chance, since slow columns often seem related when they are not.
const LEAST_SHARE: f64 = 0.1;
const EVIDENCE: f64 = 30.0;
/// The search looks at about this many rows, spread evenly.
const SEARCH_ROWS: usize = 2048;

/// The kept rows of the columns' own series.
#[derive(Clone, Copy)]
pub(super) struct Kept<'a> {
    pub series: &'a [Series],
    /// Series by series.
    pub values: &'a [f32],
    pub rows: usize,
}

impl Kept<'_> {
    pub fn centred(&self, series: usize, row: usize) -> f32 {
        self.values[series * self.rows + row] - self.series[series].shape.centre
    }

    fn term(&self, term: &Term, row: usize) -> f32 {
        let centred = self.centred(term.series as usize, row);
        if term.squared == 0 { centred } else { centred * centred }
    }

    fn searched(&self) -> impl Iterator<Item = usize> {
        (0..self.rows).step_by(self.rows.div_ceil(SEARCH_ROWS))
    }

    /// Fills in the sources of as many relations as there are, or as there is room for, and counts
    /// them. Columns that have no part in one yet go first. `left` has a number for each row.
    pub fn relations(
        &self,
        room: &mut [Series],
        left: &mut [f32],
        report: &dyn Fn(usize) -> Result<()>,
    ) -> Result<usize> {
        let mut count = 0;
        for wants_members in [false, true] {
            for target in (1..self.series.len()).rev() {
                report(self.series.len() - target)?;
                let place =
                    room[..count].partition_point(|one| (one.source.target as usize) < target);
                let mut later =
                    room[place..count].iter().take(NEIGHBOURS + 1).map(|one| &one.source);
                let is_explained = later.clone().any(|source| source.target as usize == target);
                let is_member = later.any(|source| source.has_member(&|member| member == target));
                if count == room.len() || is_explained || is_member != wants_members {
                    continue;
                } else if let Some(source) = self.relation(target, left) {
                    room.copy_within(place..count, place + 1);
                    room[place].source = source;
                    count += 1;
                }
            }
        }
        Ok(count)
    }

    /// The relation that explains the series at `target`, if any does.
    fn relation(&self, target: usize, left: &mut [f32]) -> Option<Source> {
        // Any two trends go together, as does anything slow with a clock.
        let is_number = |&index: &usize| {
            self.series[index].source.role == Source::NUMBER
                && !self.series[index].shape.has_trend()
        };
        let own = Term { series: Some(target).filter(is_number)? as u32, squared: 0, weight: 0.0 };
        let column = self.series[target].source.column;
        let mut source = Source { target: own.series, ..Source::new(column, Source::RELATION) };
        self.searched().for_each(|row| left[row] = self.term(&own, row));
        for count in 0..TERMS {
            let partners = (target.saturating_sub(NEIGHBOURS)..target).filter(is_number);
            let candidates = partners.flat_map(|index| {
                [0, 1].map(|squared| Term { series: index as u32, squared, weight: 0.0 })
            });
            let scored = candidates.map(|term| (term, self.evidence(target, &term, left)));
            match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((term, evidence)) if evidence > EVIDENCE => source.terms[count] = term,
                _ => break,
            }
            self.refit(&own, &mut source.terms[..=count], left);
        }
        (source.members().count() > 1).then_some(source)
    }

    /// The square of the t statistic for a term against what is left, allowing for slow series.
    fn evidence(&self, target: usize, term: &Term, left: &[f32]) -> f64 {
        let (mut count, mut sums) = (0.0, [0.0f32; 5]);
        for row in self.searched() {
            let (x, y) = (self.term(term, row), left[row]);
            if !(x + y).is_nan() {
                count += 1.0;
                let values = [x, y, x * x, y * y, x * y];
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            }
        }
        let [x, y, xx, yy, xy] = sums.map(|sum| f64::from(sum) / count);
        let covariance = xy - x * y;
        let share =
            (covariance * covariance / ((xx - x * x) * (yy - y * y))).clamp(0.0, 1.0 - 1e-6);
        // Two series are as good as independent rows if either one is.
        let looks = |index: usize| f64::from(self.series[index].shape.looks) * self.rows as f64;
        let independent = (2.0 * looks(target).max(looks(term.series as usize))).min(count);
        if share > LEAST_SHARE { independent * share / (1.0 - share) } else { 0.0 }
    }

    /// Fits the terms' weights together, and writes what they leave.
    fn refit(&self, own: &Term, terms: &mut [Term], left: &mut [f32]) {
        let mut fit = Fit::<{ TERMS + 2 }>::EMPTY;
        for row in 0..self.rows {
            let mut inputs = [0.0; TERMS + 2];
            inputs.iter_mut().zip(&*terms).for_each(|(input, term)| *input = self.term(term, row));
            (inputs[TERMS], inputs[TERMS + 1]) = (1.0, self.term(own, row));
            if !inputs.iter().sum::<f32>().is_nan() {
                fit.add(inputs);
            }
        }
        (0..=TERMS).rev().for_each(|input| fit.set(input, true));
        (0..)
            .zip(terms.iter_mut())
            .for_each(|(input, term)| term.weight = fit.weight(input) as f32);
        for row in self.searched() {
            let explained: f32 = terms.iter().map(|term| term.weight * self.term(term, row)).sum();
            left[row] = self.term(own, row) - explained;
        }
    }
}
