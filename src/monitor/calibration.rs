//! Making a monitor from a table of reference rows.

use super::learn::calibrator::{Calibrator, Course, FEWEST_ROWS, SHORTEST_RUN};
use super::owned::Model;
use super::row::Row;
use super::series::Source;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::Isa;
use crate::runtime::workers::{Run, Stage};
use crate::setting::description::{Configurable, Setting, debug};
use crate::setting::value::Kind;
use crate::setting::{field::field, running};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::feature::Feature;
use crate::witness::container::{Content, Owned};
use crate::witness::schema::SavedColumns;
use crate::{Column, Error, ErrorKind, ProgressCallback, Reading, Result, Sample, Scale, limits};
use alloc::vec::Vec;
use bytemuck::{Zeroable, bytes_of, cast_slice};
use core::fmt;

const RUN_LENGTHS: Kind = Kind::Count { least: SHORTEST_RUN, most: limits::ROWS };
const KEPT_ROWS: Kind = Kind::Count { least: FEWEST_ROWS, most: limits::ROWS };
/// Four of the longest cycle.
const USUAL_KEPT_ROWS: usize = 65_536;
/// Values to take between two reports of progress.
const VALUES_PER_REPORT: usize = 1 << 18;

/// The options of [`calibrate`]. Write `Calibration { run_length: 5000, ..Calibration::default() }`.
#[derive(Clone, Copy)]
pub struct Calibration<'a> {
    /// The mean number of rows between false alarms, at least 100. 2,000.
    pub run_length: usize,
    /// The most rows to learn cycles, predictions and relations from; see [`Course`]. 65,536.
    pub kept_rows: usize,
    /// Each column's name and kind, or nothing for unnamed numbers.
    pub columns: &'a [Column<'a>],
    /// The model does not depend on it. 0.
    pub seed: u64,
    /// Threads to survey the columns with, with the `std` feature. 1.
    pub threads: usize,
    /// Bytes that the call may allocate.
    pub memory_limit: u64,
    /// Hears of progress, and can cancel.
    pub progress: Option<ProgressCallback<'a>>,
}

impl Default for Calibration<'_> {
    fn default() -> Self {
        let crate::Options { columns, seed, threads, memory_limit, progress, .. } =
            Default::default();
        let (run_length, kept_rows) = (2000, USUAL_KEPT_ROWS);
        Self { run_length, kept_rows, columns, seed, threads, memory_limit, progress }
    }
}

impl<'a> Configurable<'a> for Calibration<'a> {
    const SETTINGS: &'a [Setting<'a, Self>] = &[
        Setting::new("run_length", RUN_LENGTHS, field!(run_length)).help(
            "The monitor",
            "N",
            "The mean number of rows between false alarms",
        ),
        Setting::new("kept_rows", KEPT_ROWS, field!(kept_rows)).help(
            "The monitor",
            "N",
            "The most rows to learn cycles and relations from; the rest set the limits",
        ),
        running::seed(field!(seed)),
        running::threads(field!(threads)),
        running::memory_limit(field!(memory_limit)),
    ];
}

impl fmt::Debug for Calibration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug("Calibration", self, f).field("columns", &self.columns).finish_non_exhaustive()
    }
}

/// A new model. Its view says what it [`learned`](super::ModelView::learned) of each column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calibrated {
    /// The model, to run or to save.
    pub model: Model,
    /// How each column was read. An identifier is not watched; a constant is, for any other value.
    pub readings: Vec<Reading>,
}

/// Makes a monitor from rows of the stream at its normal, in the order in which they came.
pub fn calibrate(reference: Sample, options: &Calibration) -> Result<Calibrated> {
    options.check_ranges()?;
    let Calibration { run_length, kept_rows, threads, seed, progress, .. } = *options;
    let (rows, columns) = (reference.rows(), reference.columns());
    let course = Course { columns, rows, kept_rows, run_length };
    options.check_memory(course.memory_size()?)?;
    let run = &Run { isa: Isa::best(), threads, seed, progress };
    let pool = Pool(&[("reference", reference)]);
    let encoding = Encoding::fit(run, pool, options.columns, Scale::Pooled, Coding::Table)?;
    let sources = sources(&encoding, reference, options.columns)?;
    let size = course.memory_for(sources.len());
    options.check_memory(size)?;

    let memory = &mut filled(size.div_ceil(size_of::<u64>()), 0)?;
    let mut calibrator = Calibrator::of_sources(course, sources.len(), &|at| sources[at], memory)?;
    let rows_per_report = VALUES_PER_REPORT.div_ceil(sources.len());
    for row in 0..rows {
        if row.is_multiple_of(rows_per_report) {
            run.report(Stage::Preparing, row, rows)?;
        }
        let cells = &|column| reference.get(row, column);
        let report = &|done, all| run.report(Stage::Training, done, all);
        calibrator.take(Row { columns, cells, single: false }, report)?;
    }

    let mut schema = Vec::new();
    let feature = |s: &Source| Feature { column: s.column, role: s.role, ..Feature::zeroed() };
    let features = collected(sources.iter().map(feature))?;
    SavedColumns::write(options.columns, columns, &features, &mut schema)?;
    let (settings, series, _) = calibrator.conclude()?;
    let sections = [bytes_of(&settings), &schema, cast_slice(series)];
    Ok(Calibrated {
        model: Model(Owned::unsealed(Content::Monitor, &sections)?.sealed()),
        readings: collected(encoding.columns.iter().map(|column| column.reading))?,
    })
}

/// One series for a column of numbers. For labels, one for each level and one for any other.
fn sources(encoding: &Encoding, reference: Sample, columns: &[Column]) -> Result<Vec<Source>> {
    let (mut sources, mut features) = (Vec::new(), encoding.features.iter().peekable());
    for (index, coding) in encoding.columns.iter().enumerate() {
        let (column, before) = (index as u32, sources.len());
        while let Some(feature) = features.next_if(|feature| feature.column == column) {
            if feature.role >= Feature::FIRST_LEVEL {
                push(&mut sources, Source::new(column, feature.role))?;
            }
        }
        if coding.reading == Reading::Identifier {
            continue;
        } else if columns.get(index).is_none_or(|column| column.levels.is_none()) {
            push(&mut sources, Source::new(column, Source::NUMBER))?;
            continue;
        }
        // A test has no use for a column's only level, so it has no feature.
        let mut cells = (0..reference.rows()).map(|row| reference.get(row, index));
        if let (true, Some(level)) = (sources.len() == before, cells.find(|cell| !cell.is_nan())) {
            push(&mut sources, Source::new(column, Source::FIRST_LEVEL + level as u32))?;
        }
        push(&mut sources, Source::new(column, Source::OTHER_LEVEL))?;
    }
    if sources.is_empty() {
        let cause = "every column is an identifier, so there is nothing to watch";
        return Err(Error::new(ErrorKind::Value, cause).about("reference"));
    }
    Ok(sources)
}

impl Calibration<'_> {
    fn check_memory(&self, lent: usize) -> Result<()> {
        // The lent memory holds the model, and the finished one is a copy of that.
        let needed = (lent as u64).saturating_mul(2);
        if needed > self.memory_limit {
            let template =
                "calibration may need {} bytes, and the limit is {}; raise it, or keep fewer rows";
            let error =
                Error::new(ErrorKind::Limit, template).with_wide([needed, self.memory_limit]);
            return Err(error.about("memory_limit"));
        }
        Ok(())
    }
}
