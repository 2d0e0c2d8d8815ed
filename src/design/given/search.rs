//! Chooses the terms of a fit.
//!
//! A term too many costs a row's worth of power, but one too few can make a false finding. So each kind
//! of term is doubled for as long as that explains more than chance, and then once more.

use super::terms::{Term, waves};
use super::{axes::Axes, cones::Cones, covariates::Covariates, draws::Draws};
use super::{regression::Regression, rules::Rules, tested::normal_scores};
use crate::error::Result;
use crate::numeric::lanes::dot;
use crate::runtime::buffer::{collected, push, try_collected};
use crate::runtime::random::Stream;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Rows that the terms are chosen on, at most. What so many do not show is left to the matching.
const PROBED_ROWS: usize = 16_384;
/// Columns of each table that the terms are chosen for, at most: those that bend most.
const WATCHED_COLUMNS: usize = 3;
/// The usual terms are taken unasked, as they may matter and yet not show. Each needs this many rows,
const ROWS_PER_USUAL_TERM: usize = 10;
/// there are at most so many beside the lines,
const MOST_USUAL_TERMS: usize = 48;
/// and their finest wave has so many halves.
const USUAL_HALVES: usize = 4;
/// With all terms, two thirds of the rows' freedom is still left to test with.
const ROWS_PER_TERM: usize = 3;
/// A fit costs its rows times its terms squared. This much takes about half a second,
const MOST_WORK: f64 = 4e9;
/// and more terms than this gain little.
const MOST_TERMS: usize = 288;
/// The first cones number this times the root of the rows, up to so many: enough to show a bend.
const FIRST_CONES: (f64, usize) = (0.7, 32);
/// A batch helps if it explains this many standard deviations more than chance. For a dozen targets, a
/// useless one does so about once in five times.
const HELPFUL_DEVIATIONS: f64 = 2.5;
/// A rule is the best of thousands, so it needs more: this is a z-score of 4.
const RULE_DEVIATIONS: f64 = 10.5;
/// More rules than this are the steps of a smooth bend.
const MOST_RULES: usize = 6;
/// Normal scores take a column's place if the terms explain this much less of their residuals' sizes.
const STEADIER_BY: f64 = 0.03;

/// Terms beside the lines that so many rows may have.
pub(crate) fn most_terms(rows: f64) -> f64 {
    libm::sqrt(MOST_WORK / rows).clamp(MOST_USUAL_TERMS as f64, MOST_TERMS as f64)
}

pub(super) struct Search<'a> {
    run: &'a Run<'a>,
    /// The probed rows, in a random order, and their covariates.
    rows: Vec<u32>,
    covariates: Covariates,
    regression: Regression,
    terms: Vec<Term>,
    most_terms: usize,
    lines: usize,
    /// The halves of the finest wave that was tried.
    halves: usize,
    /// The watched columns, and the sizes of their residuals, less each class's mean. Once the axes
    /// are known, they are less the terms too.
    targets: Vec<Vec<f32>>,
}

impl<'a> Search<'a> {
    /// Starts with the lines and the usual terms.
    pub fn new(run: &'a Run<'a>, all: &Covariates) -> Result<Self> {
        let (count, mut stream) = (all.numbers.len(), Draws::Probe.stream(run));
        let mut rows = stream.subset(all.classes.len(), PROBED_ROWS)?;
        stream.shuffle(&mut rows);
        let covariates = all.of_rows(&rows)?;
        let affordable = count + most_terms(all.classes.len() as f64) as usize;
        let mut search = Self {
            run,
            regression: Regression::new(run, &covariates, &[])?,
            covariates,
            terms: Vec::new(),
            most_terms: affordable.min(rows.len() / ROWS_PER_TERM),
            rows,
            lines: 0,
            halves: 0,
            targets: Vec::new(),
        };
        search.add((0..count).map(Term::Line))?;
        search.lines = search.terms.len();
        search.add_usual().map(|()| search)
    }

    /// Adds what there is room for of the numbers' squares, products and waves.
    fn add_usual(&mut self) -> Result<()> {
        let (rows, count) = (self.rows.len(), self.covariates.numbers.len());
        let mut room = (rows / ROWS_PER_USUAL_TERM).saturating_sub(count).min(MOST_USUAL_TERMS);
        if room >= count {
            room -= count;
            self.add((0..count).map(|number| Term::Product(number, number)))?;
        }
        let pairs = count * (count - 1) / 2;
        if room >= pairs {
            room -= pairs;
            self.add((0..count).flat_map(|a| (0..a).map(move |b| Term::Product(a, b))))?;
        }
        self.halves = (room / count).min(USUAL_HALVES);
        self.add(waves(count, 1..=self.halves))
    }

    fn add(&mut self, terms: impl IntoIterator<Item = Term>) -> Result<()> {
        for term in terms {
            if self.terms.len() >= self.most_terms {
                break;
            }
            if self.regression.add(self.run, &self.covariates, &term)? {
                push(&mut self.terms, term)?;
            }
        }
        Ok(())
    }

    /// The probed rows of a column, less each class's mean.
    fn probed(&self, cell: impl Fn(usize) -> f32) -> Result<Vec<f32>> {
        let mut values = self.regression.padded(|at| cell(self.rows[at] as usize))?;
        self.regression.centre(self.run.isa, &mut values).map(|()| values)
    }

    /// The sizes of a probed column's residuals, less each class's mean.
    fn sizes(&self, mut values: Vec<f32>) -> Result<Vec<f32>> {
        self.regression.remove_fit(self.run.isa, &mut values)?;
        values.iter_mut().for_each(|value| *value = value.abs());
        self.regression.centre(self.run.isa, &mut values).map(|()| values)
    }

    /// The sum of squares that the terms leave of some centred values.
    fn left(&self, values: &[f32]) -> f64 {
        let whole = dot(self.run.isa, values, values);
        (whole - self.regression.explained(self.run.isa, 0, values)).max(f64::MIN_POSITIVE)
    }

    /// Whether a column's spread is steadier in its normal scores, as that of incomes and counts is.
    /// A fit by least squares spreads the noise of the widest rows over the narrowest.
    pub fn prefers_scores(&self, cell: impl Fn(usize) -> f32, ties: Stream) -> Result<bool> {
        let by_chance = self.terms.len() as f64 / self.rows.len() as f64;
        let unsteadiness = |values: Vec<f32>| -> Result<f64> {
            let sizes = self.sizes(values)?;
            Ok(1.0 - self.left(&sizes) / dot(self.run.isa, &sizes, &sizes) - by_chance)
        };
        let values = self.regression.padded(|at| cell(self.rows[at] as usize))?;
        let own = unsteadiness(collected(values.iter().copied())?)?;
        if own <= STEADIER_BY {
            return Ok(false);
        }
        let scores = normal_scores(&values[..self.rows.len()], ties)?;
        Ok(unsteadiness(self.regression.padded(|at| scores[at])?)? < own - STEADIER_BY)
    }

    /// Takes targets from a table with so many `columns`, whose `cell` has a row and a column. A coarse
    /// column has no spread of its own, as that follows from its mean.
    pub fn watch(
        &mut self,
        columns: usize,
        cell: impl Fn(usize, usize) -> f32,
        has_spread: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut ranked = try_collected((0..columns).map(|index| {
            self.run.report(Stage::Preparing, index, columns)?;
            let values = self.probed(|row| cell(row, index))?;
            let bent = self.regression.explained(self.run.isa, self.lines, &values);
            Ok((bent / self.left(&values), index))
        }))?;
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, index) in ranked.into_iter().take(WATCHED_COLUMNS) {
            let values = self.probed(|row| cell(row, index))?;
            if has_spread(index) {
                let sizes = self.sizes(collected(values.iter().copied())?)?;
                push(&mut self.targets, sizes)?;
            }
            push(&mut self.targets, values)?;
        }
        Ok(())
    }

    /// The terms so far.
    pub fn terms(self) -> Vec<Term> {
        self.terms
    }

    /// Adds what the targets need of rules, slopes within classes, finer waves, and cones.
    pub fn finish(mut self) -> Result<(Vec<Term>, Axes)> {
        let (run, count) = (self.run, self.covariates.numbers.len());
        let axes = Axes::learn(run, &self.covariates.numbers, &self.targets)?;
        self.covariates.coordinates = axes.coordinates(run.isa, &self.covariates.numbers)?;

        self.targets.iter_mut().for_each(|target| self.regression.remove_terms(run.isa, 0, target));

        let (usual, unruled) = (self.terms.len(), self.copied_targets()?);
        self.add_rules()?;
        let rules = self.terms.len() - usual;

        // Slopes may take half of the terms.
        let of_class = |class| (0..count).map(move |number| Term::Slope { class, number });
        let slopes = self.regression.large_classes().flat_map(of_class);
        self.offer(collected(slopes.take(self.most_terms / 2))?, HELPFUL_DEVIATIONS)?;

        let mut halves = self.halves;
        self.grow(|_| {
            let first = halves + 1;
            halves += halves.max(USUAL_HALVES / 2);
            collected(waves(count, first..=halves))
        })?;

        let (roots, most) = FIRST_CONES;
        let first = ((roots * libm::sqrt(self.rows.len() as f64)) as usize).min(most);
        let mut cones = Cones::new(run.isa, Draws::Tips.stream(run), &self.covariates.coordinates)?;
        let mut drawn = 0;
        self.grow(|covariates| {
            let batch = first.max(drawn);
            drawn += batch;
            try_collected((0..batch).map(|_| cones.draw(&covariates.coordinates)))
        })?;
        if rules > 0 && self.terms.len() > usual + rules {
            self.targets = unruled;
            self.retry_last(usual, rules)?;
        }
        Ok((self.terms, axes))
    }

    fn copied_targets(&self) -> Result<Vec<Vec<f32>>> {
        try_collected(self.targets.iter().map(|target| collected(target.iter().copied())))
    }

    /// Keeps those of so many `rules`, from the `first` term on, that still help after the later terms.
    /// The others were the steps of a smooth bend, and would blur the order of the predictions.
    fn retry_last(&mut self, first: usize, rules: usize) -> Result<()> {
        let mut curves = collected(self.terms.drain(first..))?;
        let rules = collected(curves.drain(..rules))?;
        self.regression.truncate(first);
        self.add(curves)?;
        self.take_from_targets(first);
        rules.into_iter().try_for_each(|rule| self.offer([rule], RULE_DEVIATIONS).map(drop))
    }

    /// These come before the finer curves, which would blur a jump until it no longer showed.
    fn add_rules(&mut self) -> Result<()> {
        for _ in 0..MOST_RULES {
            let numbers = &self.covariates.numbers;
            let limits = Rules::new(self.run, numbers, &self.regression, &self.targets)?.best()?;
            if limits.is_empty() || !self.offer([Term::Rule(limits)], RULE_DEVIATIONS)? {
                break;
            }
        }
        Ok(())
    }

    /// Adds one batch of a kind of term after another. If the first is of no use, none stays.
    fn grow(&mut self, mut batch: impl FnMut(&Covariates) -> Result<Vec<Term>>) -> Result<()> {
        if !self.offer(batch(&self.covariates)?, HELPFUL_DEVIATIONS)? {
            return Ok(());
        }
        let mut has_helped = true;
        while has_helped && self.terms.len() < self.most_terms {
            let before = self.terms.len();
            self.add(batch(&self.covariates)?)?;
            has_helped = self.helps(before, HELPFUL_DEVIATIONS);
            self.take_from_targets(before);
        }
        Ok(())
    }

    /// Adds some terms if they help, and says whether they do.
    fn offer(&mut self, terms: impl IntoIterator<Item = Term>, deviations: f64) -> Result<bool> {
        let before = self.terms.len();
        self.add(terms)?;
        let helps = self.helps(before, deviations);
        if helps {
            self.take_from_targets(before);
        } else {
            self.terms.truncate(before);
            self.regression.truncate(before);
        }
        Ok(helps)
    }

    /// Whether the terms from the `first` on explain so many `deviations` more of some target than chance.
    fn helps(&self, first: usize, deviations: f64) -> bool {
        let added = (self.terms.len() - first) as f64;
        let by_chance = added + deviations * libm::sqrt(2.0 * added);
        self.targets
            .iter()
            .any(|left| self.regression.evidence(self.run.isa, first, left) > by_chance)
    }

    fn take_from_targets(&mut self, first: usize) {
        let isa = self.run.isa;
        self.targets.iter_mut().for_each(|left| self.regression.remove_terms(isa, first, left));
    }
}
