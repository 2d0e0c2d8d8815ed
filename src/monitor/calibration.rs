//! Making a monitor from reference rows.

use super::autocorrelation::decorrelation_gap;
use super::constants::keep_constants;
use super::model::{Model, Settings};
use super::signals::{LANDMARKS, Signals, WEIGHT, kernel_values};
use super::threshold::Reference;
use super::watch::SETTLING;
use crate::kernel::{bandwidth::median_distance, precision};
use crate::numeric::linalg::{Factor, Moments, mean_diagonal};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::workers::{Run, Stage};
use crate::runtime::{isa::Isa, random::Purpose};
use crate::setting::description::{Configurable, Setting, debug};
use crate::setting::value::{Kind, check_count};
use crate::setting::{field::field, running};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::table::feature::Feature;
use crate::{Column, Error, ErrorKind, ProgressCallback, Reading, Result, Sample, Scale, limits};
use alloc::vec::Vec;
use core::fmt;

/// The moving averages forget in about 25 rows, so shorter run lengths would mean little.
const RUN_LENGTHS: Kind = Kind::Count { least: 100, most: limits::ROWS };
const FEWEST_ROWS: usize = 500;
/// A block spans this many of the gaps across which rows are all but independent.
const GAPS_PER_BLOCK: usize = 3;
/// Fewer blocks would give the bootstrap too little to draw from.
const FEWEST_BLOCKS: usize = 30;
/// Rows that the landmarks' features are whitened on.
const WHITENING_ROWS: usize = 8192;
/// The ridge of that whitening, as a share of the mean variance, and a floor that keeps rounding
/// errors small where the kernel values hardly vary.
const RIDGE_SHARE: f64 = 1e-3;
const LEAST_RIDGE: f64 = 1e-8;
const ROWS_PER_REPORT: usize = 1 << 14;

/// The options of [`calibrate`]. Write `Calibration { run_length: 5000, ..Calibration::default() }`.
#[derive(Clone, Copy)]
pub struct Calibration<'a> {
    /// The mean number of rows between false alarms: at least 100, and no more than the reference
    /// has. 2,000.
    pub run_length: usize,
    /// Each column's name and kind, or nothing for unnamed numbers.
    pub columns: &'a [Column<'a>],
    /// Decides every random choice, whatever the number of threads. 0.
    pub seed: u64,
    /// Threads to use, with the `std` feature. 1.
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
        Self { run_length: 2000, columns, seed, threads, memory_limit, progress }
    }
}

impl<'a> Configurable<'a> for Calibration<'a> {
    const SETTINGS: &'a [Setting<'a, Self>] = &[
        Setting::new("run_length", RUN_LENGTHS, field!(run_length)).help(
            "The monitor",
            "N",
            "The mean number of rows between false alarms",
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

/// A new model, and what was learned of the reference on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calibrated {
    /// The model, to run or to save.
    pub model: Model,
    /// How each column was read. An identifier is not watched; a constant is, for any other value.
    pub readings: Vec<Reading>,
    /// The length of the blocks that were resampled: 1 if the rows look independent.
    pub block_length: usize,
}

/// Makes a monitor from rows of the stream at its normal, in the order in which they came.
pub fn calibrate(reference: Sample, options: &Calibration) -> Result<Calibrated> {
    options.check(reference)?;
    let Calibration { threads, seed, progress, .. } = *options;
    let run = &Run { isa: Isa::best(), threads, seed, progress };
    let pool = Pool(&[("reference", reference)]);
    let mut encoding = Encoding::fit(run, pool, options.columns, Scale::Pooled, Coding::Table)?;
    keep_constants(&mut encoding, ("reference", reference), options.columns)?;
    options.check_memory(reference, encoding.features.len())?;
    let rows = encoding.encode(run, pool)?;
    let gap = checked_gap(run, rows.view(), &encoding.features)?;

    let mut stream = run.stream(Purpose::Landmarks, 0);
    let landmarks = Matrix::gathered(rows.view(), &stream.subset(rows.rows, LANDMARKS)?)?;
    let landmarks = Matrix::transposed(landmarks.view())?;
    let precision = precision(median_distance(run, rows.view())?);
    let some_rows = Matrix::gathered(rows.view(), &stream.subset(rows.rows, WHITENING_ROWS)?)?;
    let signals = Signals {
        columns: reference.columns(),
        features: &encoding.features,
        precision,
        landmarks: landmarks.data(),
        whitening: &whitening(some_rows.view(), landmarks.data(), precision)?,
    };

    let expanded = signals_at_rows(run, signals, rows.view())?;
    // Autocorrelation falls by a factor of e in a third of the gap.
    let memory = (1.0 / WEIGHT) as u32 + (gap / 3) as u32;
    let bootstrap = Reference {
        signals: expanded.view(),
        means: &means(expanded.view())?,
        block_length: (GAPS_PER_BLOCK * gap).max(1),
        pause: (SETTLING * memory) as usize,
    };
    let standards = bootstrap.standards(run, 0..rows.rows)?;
    let settings = Settings {
        columns: reference.columns() as u32,
        memory,
        run_length: options.run_length as u64,
        precision,
        threshold: bootstrap.threshold(run, &standards, options.run_length)?,
    };
    Ok(Calibrated {
        model: Model::new(settings, options.columns, signals, &standards)?,
        readings: collected(encoding.columns.iter().map(|column| column.reading))?,
        block_length: bootstrap.block_length,
    })
}

impl Calibration<'_> {
    fn check(&self, reference: Sample) -> Result<()> {
        self.check_ranges()?;
        let columns = check_count(reference.columns() as u64, 1, limits::COLUMNS);
        columns.map_err(|error| error.about("columns"))?;
        let rows = check_count(reference.rows() as u64, 0, limits::ROWS);
        rows.map_err(|error| error.about("rows"))?;
        // A shorter reference may lack the rare events that would set the monitor off.
        let needed = self.run_length.max(FEWEST_ROWS);
        if reference.rows() < needed {
            let template =
                "{} rows between false alarms need at least {} rows of reference, and there are {}";
            let numbers = [self.run_length, needed, reference.rows()];
            return Err(Error::new(ErrorKind::TooFewRows, template)
                .with(numbers)
                .about("reference"));
        }
        self.check_memory(reference, reference.columns())
    }

    fn check_memory(&self, reference: Sample, features: usize) -> Result<()> {
        let [rows, signals] =
            [reference.rows(), features + reference.columns() + LANDMARKS].map(|n| n as u64);
        let for_rows = 4 * (rows + rows.min(WHITENING_ROWS as u64)) * (signals + features as u64);
        let for_threads = 256 * signals * self.threads as u64;
        let for_median_and_peaks = 4 << 20;
        let needed = for_rows + for_threads + for_median_and_peaks;
        if needed > self.memory_limit {
            let template = "calibration may need {} bytes, and the limit is {}; raise it, or use fewer rows or columns";
            let error =
                Error::new(ErrorKind::Limit, template).with_wide([needed, self.memory_limit]);
            return Err(error.about("memory_limit"));
        }
        Ok(())
    }
}

fn signals_at_rows(run: &Run, signals: Signals, rows: View) -> Result<Matrix> {
    let mut expanded = Matrix::packed(rows.rows, signals.count())?;
    for row in 0..rows.rows {
        if row.is_multiple_of(ROWS_PER_REPORT) {
            run.report(Stage::Training, row, rows.rows)?;
        }
        expanded.row_mut(row)[..rows.cols].copy_from_slice(rows.row(row));
        signals.expand(expanded.row_mut(row));
    }
    Ok(expanded)
}

/// The gap across which rows are all but independent, if the reference spans enough of those.
fn checked_gap(run: &Run, rows: View, features: &[Feature]) -> Result<usize> {
    let gap = decorrelation_gap(run.isa, rows)?;
    let needed = gap.saturating_mul(GAPS_PER_BLOCK * FEWEST_BLOCKS);
    if rows.rows >= needed {
        return Ok(gap);
    }
    let mut slowest = (0, 0);
    for (index, feature) in features.iter().enumerate() {
        slowest =
            slowest.max((decorrelation_gap(run.isa, rows.col_range(index, 1))?, feature.column));
    }
    let template = "the column takes about {} rows to forget its past, so at least {} rows are needed, and there are {}; leave it out if it is a time, a counter or a trend";
    let error = Error::new(ErrorKind::TooFewRows, template).with([gap, needed, rows.rows]);
    Err(error.about("reference").in_column(slowest.1 as usize))
}

/// The means of the kernel values at the landmarks, and then the matrix that whitens them.
fn whitening(rows: View, landmarks: &[f32], precision: f32) -> Result<Vec<f32>> {
    let (mut kernel, mut moments) =
        (Matrix::zeros(rows.rows, LANDMARKS)?, Moments::new(LANDMARKS)?);
    for row in 0..rows.rows {
        kernel.row_mut(row).copy_from_slice(&kernel_values(rows.row(row), landmarks, precision));
    }
    moments.add(kernel.view());
    let covariance = moments.covariance();
    let ridge = RIDGE_SHARE * mean_diagonal(&covariance, LANDMARKS) + LEAST_RIDGE;
    let factor = Factor::regularised(&covariance, LANDMARKS, ridge)?;
    let mut numbers = reserved(Signals::WHITENING_LEN)?;
    numbers.extend(means(kernel.view())?);
    for landmark in 0..LANDMARKS {
        let mut unit = [0.0; LANDMARKS];
        unit[landmark] = 1.0;
        factor.whiten(&mut unit);
        numbers.extend(unit);
    }
    collected(numbers.into_iter().map(|number| number as f32))
}

fn means(rows: View) -> Result<Vec<f64>> {
    let mut sums = filled(rows.cols, 0.0)?;
    for row in 0..rows.rows {
        sums.iter_mut().zip(rows.row(row)).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums.iter_mut().for_each(|sum| *sum /= rows.rows as f64);
    Ok(sums)
}
