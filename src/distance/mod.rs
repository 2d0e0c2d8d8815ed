//! The largest gap between two samples in any one column, and its confidence interval.
//!
//! A gap is the difference between two samples' shares of a set: the cells up to a threshold, or those
//! with one label. [`steps`] counts a column, and [`numbers`] or [`labels`] finds its widest gap exactly.
//! At that set and a few others, the [`probes`], [`noise`] measures how the shares vary from one data
//! set to the next, and [`interval`] turns that into bounds.

mod interval;
mod labels;
mod margin;
mod noise;
mod numbers;
mod probes;
mod rows;
mod ruler;
mod steps;

use crate::design::units::Units;
use crate::error::Result;
use crate::report::{distance::Distance, outcome::Outcome};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::table::encoding::{Encoding, Pool, Reading};
use crate::table::precision::Matched;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use interval::{Confidence, Ends};
use noise::Sources;
use probes::{Gap, Scan};
use rows::Rows;
use steps::Steps;

/// Columns that are read together, at most: the f64 cells of one cache line.
const BATCH: usize = 8;
/// Rough multiply-adds that a cell takes.
const COST: usize = 100;

/// The samples of a comparison.
pub(crate) struct Compared<'a> {
    pub pool: Pool<'a>,
    pub encoding: &'a Encoding,
    /// The columns that are compared at a coarser precision, in order.
    pub storage: &'a [Matched],
    pub units: &'a Units,
}

/// What one column shows.
#[derive(Clone, Copy)]
struct Measured {
    gap: Gap,
    ends: Ends,
}

impl Compared<'_> {
    /// Gives the outcome its distance, and each used column its own.
    pub fn measure(&self, run: &Run, tolerance: Option<f64>, outcome: &mut Outcome) -> Result<()> {
        let measured = self.columns(run, outcome.alpha)?;
        let mut widest: Option<(usize, Measured)> = None;
        for (column, (report, found)) in outcome.columns.iter_mut().zip(&measured).enumerate() {
            let Some(found) = found.filter(|_| report.is_used()) else { continue };
            report.distance = Some(found.gap.size);
            if widest.is_none_or(|(_, widest)| found.gap.size > widest.gap.size) {
                widest = Some((column, found));
            }
        }
        let ends = measured.iter().flatten().map(|found| found.ends);
        let ends = ends.reduce(Ends::joined).unwrap_or(Ends::UNKNOWN);
        let (column, widest) = widest.unwrap_or((0, Measured { gap: Gap::NONE, ends }));

        let value = widest.gap.size;
        let interval = [ends.lower().clamp(0.0, value), ends.upper().clamp(value, 1.0)];
        let within_tolerance = tolerance.and_then(|tolerance| match interval {
            [_, upper] if upper < tolerance => Some(true),
            [lower, _] if lower > tolerance => Some(false),
            _ => None,
        });
        let rows_to_decide =
            tolerance.filter(|_| within_tolerance.is_none()).and_then(|tolerance| {
                let margin =
                    if value < tolerance { ends.above.margin } else { widest.ends.below.margin };
                let growth = margin.growth_to_fit((tolerance - value).abs());
                growth.is_finite().then(|| libm::ceil(growth * self.units.rows.len() as f64))
            });
        let groups = widest.gap.groups;
        outcome.distance = Some(Distance {
            value,
            interval,
            column,
            groups,
            tolerance,
            within_tolerance,
            rows_to_decide,
        });
        Ok(())
    }

    /// Every column but identifiers. A constant one still bounds the distance: it may hide rare values.
    fn columns(&self, run: &Run, alpha: f64) -> Result<Vec<Option<Measured>>> {
        let codings = &self.encoding.columns;
        let is_read = |&column: &usize| codings[column].reading != Reading::Identifier;
        let columns = collected((0..codings.len()).filter(is_read))?;
        let rows = Rows::new(self.pool, self.units)?;
        let sources = Sources::new(&rows)?;
        let confidence = Confidence { alpha, columns: columns.len() };

        // The threads' copies of cells then take no more than the prepared rows, and one column each.
        let batch = (self.encoding.features.len() / (2 * run.threads)).clamp(1, BATCH);
        let of_task = |task: usize| &columns[task * batch..columns.len().min((task + 1) * batch)];
        let count = rows.count();
        let tasks = Tasks {
            stage: Stage::Preparing,
            count: columns.len().div_ceil(batch),
            cost: COST * batch * count,
        };
        let scratch = || Ok((filled(batch * count, 0.0)?, [None; BATCH]));
        let work = |run: &Run, (cells, found): &mut (Vec<f64>, [Option<Measured>; BATCH]), task| {
            rows.read(run, of_task(task), cells)?;
            let columns = of_task(task).iter().zip(cells.chunks_mut(count));
            for ((&column, cells), found) in columns.zip(found) {
                run.report(Stage::Preparing, column, codings.len())?;
                *found = Some(self.column(run, &sources, confidence, column, cells)?);
            }
            Ok(())
        };
        let mut measured = filled(codings.len(), None)?;
        run.fold(tasks, scratch, work, |(_, found), task| {
            of_task(task).iter().zip(found).for_each(|(&column, found)| measured[column] = *found);
            ControlFlow::Continue(())
        })?;
        Ok(measured)
    }

    fn column(
        &self,
        run: &Run,
        sources: &Sources,
        confidence: Confidence,
        column: usize,
        cells: &mut [f64],
    ) -> Result<Measured> {
        if let Ok(at) = self.storage.binary_search_by_key(&column, |matched| matched.column) {
            cells.iter_mut().for_each(|cell| *cell = self.storage[at].coarser.apply(*cell));
        }
        let measure = |scan: fn(&Rows, &Steps) -> Result<Scan>, cells: &[f64], scans: usize| {
            let scan = scan(sources.rows, &Steps::new(run.isa, sources.rows, cells)?)?;
            let noise = sources.noise(run, &scan.probes, cells)?;
            Ok(Measured { gap: scan.gap, ends: confidence.ends(&scan, &noise, scans)? })
        };
        let coding = &self.encoding.columns[column];
        let has_missing = coding.missing > 0;
        if has_missing {
            replace(cells, f64::is_nan, f64::INFINITY);
        }
        if let Reading::Categorical { .. } = coding.reading {
            return measure(labels::scan, cells, 1);
        } else if !has_missing {
            return measure(numbers::scan, cells, 1);
        }
        // Missing cells go above all numbers, and then below. That compares the shares of all rows up
        // to each threshold, past it, and missing, so that a column's sign makes no difference.
        let last = measure(numbers::scan, cells, 2)?;
        replace(cells, f64::is_infinite, f64::NEG_INFINITY);
        let first = measure(numbers::scan, cells, 2)?;
        Ok(Measured { gap: last.gap.wider(first.gap), ends: last.ends.joined(first.ends) })
    }
}

fn replace(cells: &mut [f64], is_replaced: impl Fn(f64) -> bool, with: f64) {
    cells.iter_mut().for_each(|cell| *cell = if is_replaced(*cell) { with } else { *cell });
}
