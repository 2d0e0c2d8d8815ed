//! The tests, from a summary of all the rows. Each bin goes to the resampling engine as one row.

use super::plan::start;
use super::view::{PlanView, STAMP};
use crate::design::{RowFacts, units::Units};
use crate::goodness_of_fit::fssd;
use crate::kernel::stein::SteinKernel;
use crate::method::staged::staged;
use crate::report::{findings::squared_score, outcome::Basis};
use crate::resample::labels::Scheme;
use crate::resample::linear::{BinSums, Bins};
use crate::resample::significance::{Rules, Significance};
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::workers::Run;
use crate::table::encoding::Pool;
use crate::two_sample::me;
use crate::{Error, ErrorKind, Location, Meaning, Method, Note, Options, Outcome, Result, Sample};
use alloc::vec::Vec;

/// A summary of every row, and how to test it.
struct Total<'a> {
    plan: &'a PlanView<'a>,
    products: &'a [f64],
    bins: &'a [f64],
    options: &'a Options<'a>,
    run: Run<'a>,
}

impl PlanView<'_> {
    /// Runs `me` or `fssd` on the sum of all processes' summaries. Of the options, the level,
    /// resamples, seed and ridge count here; the plan has settled the rest. The outcome has the
    /// locations, and nothing for single rows or columns.
    pub fn test(&self, summary: &[f64], options: &Options) -> Result<Outcome> {
        self.check("summary", summary)?;
        let method = if self.is_of_a_model() { Method::Fssd } else { Method::Me };
        staged(options, |options| self.test_as(method, summary, options))
    }

    fn test_as(&self, method: Method, summary: &[f64], options: &Options) -> Result<Outcome> {
        // The options and the memory are checked as for a table with a row for each bin.
        let table = Sample::strided(&[0.0], self.layout.count(), self.columns(), [0; 2])?;
        let run = start(method, Pool(&[("summary", table)]), options)?;
        let (products, bins) = summary[STAMP..].split_at(self.products());
        let total = Total { plan: self, products, bins, options, run };
        total.check()?;
        let outcome = if self.is_of_a_model() { total.fssd() } else { total.me() }?;
        Ok(Outcome {
            rows: self.rows().map(|rows| usize::try_from(rows).unwrap_or(usize::MAX)),
            effective_rows: self.rows().map(|rows| rows as f64),
            bandwidths: [self.settings.bandwidth * self.settings.unit].into(),
            ..outcome
        })
    }
}

impl Total<'_> {
    /// A bin's count of rows, and its sums.
    fn bin(&self, index: usize) -> (f64, &[f64]) {
        let bin = &self.bins[index * (1 + self.plan.width())..][..1 + self.plan.width()];
        (bin[0], &bin[1..])
    }

    fn check(&self) -> Result<()> {
        let (layout, mut found, mut even) = (&self.plan.layout, [0.0; 2], true);
        for bin in 0..layout.count() {
            let (side, rows) = layout.content(bin);
            found[side] += self.bin(bin).0;
            even &= self.bin(bin).0 == rows as f64;
        }
        let error = if !self.bins.iter().chain(self.products).all(|sum| sum.is_finite()) {
            Error::new(ErrorKind::Corrupt, "a number is not finite, so it was altered or damaged")
        } else if let Some(side) = (0..2).find(|&side| found[side] != layout.rows[side] as f64) {
            let template =
                "it holds {} rows of a sample, but {} were planned; add every share, once";
            Error::new(ErrorKind::Shape, template)
                .with_wide([found[side] as u64, layout.rows[side]])
        } else if !even {
            let cause = "some places were used twice and others not at all; give each share its own first_row";
            Error::new(ErrorKind::Shape, cause)
        } else {
            return Ok(());
        };
        Err(error.about("summary"))
    }

    /// Hands the bins to the engine, with `prepare` applied to each sum and its feature's index.
    fn engine<'u>(
        &self,
        units: &'u Units,
        scheme: Scheme,
        prepare: impl Fn(f64, usize) -> f64,
    ) -> Result<(Bins<'u>, BinSums, Rules)> {
        let bins = Bins::new(&self.run, units, scheme, self.options.resamples)?;
        let sums = bins.sum(&self.run, self.plan.width(), |chunk, out| {
            for (row, &bin) in chunk.iter().enumerate() {
                for (at, (to, &sum)) in
                    out.row_mut(row).iter_mut().zip(self.bin(bin as usize).1).enumerate()
                {
                    *to = prepare(sum, at) as f32;
                }
            }
        })?;
        Ok((bins, sums, Rules::new(self.options.alpha, units, scheme, true)?))
    }

    fn point(&self, location: usize) -> Result<Vec<f64>> {
        collected(
            self.plan.points[location * self.plan.columns()..][..self.plan.columns()]
                .iter()
                .copied(),
        )
    }

    fn outcome(
        &self,
        method: Method,
        significance: Significance,
        locations: Vec<Location>,
    ) -> Result<Outcome> {
        let basis = Basis {
            method,
            run: &self.run,
            options: self.options,
            encodings: &[],
            rows: [0; 2],
            facts: RowFacts::default(),
        };
        Ok(Outcome::new(basis, &Units::independent(0, 0)?, significance)?
            .with_locations(locations, true))
    }

    fn me(&self) -> Result<Outcome> {
        let (layout, count) = (&self.plan.layout, self.plan.locations());
        let rows @ [n, m] = layout.rows.map(|rows| rows as f64);
        let per_row = 1.0 / n + 1.0 / m;
        let mut sides = filled(count, [0.0; 2])?;
        for bin in 0..layout.count() {
            let side = layout.content(bin).0;
            sides.iter_mut().zip(self.bin(bin).1).for_each(|(total, sum)| total[side] += sum);
        }
        let means = collected(sides.iter().map(|[x, y]| (x + y) / (n + m)))?;
        let witness = collected(sides.iter().map(|[x, y]| x / n - y / m))?;
        let covariance = collected(self.products.iter().enumerate().map(|(at, product)| {
            (product - (n + m) * means[at / count] * means[at % count]) / (n + m - 1.0)
        }))?;
        let mut statistic = me::Statistic::new(&covariance, count, self.options)?;

        // The rows outside the moving bins keep their labels. So a permutation moves the witness by
        // a fixed multiple of what it moves the contrast between those bins.
        let ([x_bins, y_bins], size) = (layout.moving, layout.size as f64);
        let per_bin = 1.0 / x_bins as f64 + 1.0 / y_bins as f64;
        let multiple = per_row / per_bin;
        let units = Units::independent(x_bins + y_bins, x_bins)?;
        let (bins, sums, rules) =
            self.engine(&units, Scheme::Permutation, |sum, at| sum - size * means[at])?;
        let observed = bins.observed(&self.run, &sums)?;
        let values = bins.resample(&self.run, &sums, |contrast, _| {
            let moved =
                |at: usize| witness[at] + multiple * (f64::from(contrast[at]) - observed[at]);
            statistic.at((0..count).map(moved), rows)
        })?;
        let rules = rules.with_tolerance(me::Statistic::tolerance(values[0]));

        let locations = witness.iter().enumerate().map(|(at, &witness)| {
            let variance = covariance[at * (count + 1)] * per_row;
            let score = squared_score(witness, variance);
            let meaning = if witness >= 0.0 { Meaning::MoreX } else { Meaning::MoreY };
            Ok(Location { point: self.point(at)?, witness, score, meaning })
        });
        self.outcome(
            Method::Me,
            Significance::from_values(values, rules)?,
            try_collected(locations)?,
        )
    }

    fn fssd(&self) -> Result<Outcome> {
        let (layout, shape) = (&self.plan.layout, [self.plan.locations(), self.plan.columns()]);
        // Signs may be flipped on bins of any size, so the rows left over make one more.
        let (rows, count) = (layout.rows[0] as f64, layout.rows[0].div_ceil(layout.size) as usize);
        let units = Units::independent(count, count)?;
        let (bins, sums, rules) =
            self.engine(&units, Scheme::SignFlips, |sum, _| sum * count as f64 / rows)?;
        let statistic = fssd::Statistic::new(rows, shape[0] * shape[1], self.products[0]);
        let values = bins.resample(&self.run, &sums, |mean, _| statistic.at(self.run.isa, mean))?;
        let (biased, tolerance) = (statistic.biased(values[0]), statistic.tolerance(values[0]));

        let unit = SteinKernel::Gaussian.statistic_unit(self.plan.settings.unit);
        let significance =
            Significance::from_values(values, rules.with_tolerance(tolerance))?.scaled(unit);
        let locations =
            fssd::explain(shape, |at| self.point(at), [&sums.means, &sums.variances], count)?;
        let mut outcome = self.outcome(Method::Fssd, significance, locations)?;
        outcome.notes.push(Note::ModelTakenAsFixed);
        Ok(Outcome { biased_statistic: Some(unit * biased), ..outcome })
    }
}
