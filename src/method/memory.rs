//! How much memory a test can take, known before it starts: the size of a job, and the bytes of
//! the steps that several methods share. Each method adds up its own steps in its own file.
//!
//! Every figure is an upper bound, which `tests/memory.rs` holds against measured peaks. They are
//! in f64, where nothing overflows.

use crate::design::band::MOST_FREQUENCIES;
use crate::design::given::most_terms;
use crate::kernel::bandwidth::MEDIAN_ROWS;
use crate::numeric::lanes::LANES;
use crate::optimize::{SCANNING_THREADS, TRAINING_ROWS};
use crate::resample::{cells::MOST_CELLS, linear::MOST_BINS};

/// Bytes in a number.
pub(crate) const F32: f64 = 4.0;
pub(crate) const F64: f64 = 8.0;
/// What a row of a matrix may grow by, to fill whole vectors.
pub(crate) const PADDING: f64 = LANES as f64;

/// The size of a job.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// Those of both samples.
    pub rows: f64,
    /// Those of both variables, after coding.
    pub columns: f64,
    pub threads: f64,
    /// The resamples and the observed labeling, for each group if there are more than two.
    pub labelings: f64,
    pub locations: f64,
    /// The samples of a study with a design, or 0 if they are plain.
    pub groups: f64,
}

impl Size {
    pub fn padded_columns(&self) -> f64 {
        self.columns + PADDING
    }

    /// The labelings that are drawn at once.
    fn batch(&self) -> f64 {
        self.labelings.min(1024.0)
    }

    /// The bins that rows are dealt into: those that move, and those that keep their labels.
    pub fn bins(&self) -> f64 {
        let moving = self.rows.min(2.0 * (MOST_BINS + 2) as f64);
        let fixed = self.rows / 1000.0;
        moving + fixed
    }

    /// What every test takes: the prepared rows, their units, and the result.
    pub(super) fn preparation(&self) -> f64 {
        let fixed = 256.0 * 1024.0;
        let prepared_rows = F32 * self.rows * self.columns;
        let lists_by_row = 48.0 * self.rows;
        let lists_by_column = 512.0 * self.columns;
        let null_distribution = 64.0 * self.labelings;
        fixed + prepared_rows + lists_by_row + lists_by_column + null_distribution
    }

    /// The distance between samples: copies of some columns, and each thread's buckets and sorted cells.
    pub(super) fn distance(&self) -> f64 {
        let threads = self.threads.min(self.columns);
        let copied_columns = (0.5 * self.columns).max(threads).min(8.0 * threads);
        let buckets_and_sorted_cells = 48.0 * threads;
        let weights_and_pairs = 16.0;
        self.rows * (F64 * copied_columns + buckets_and_sorted_cells + weights_and_pairs)
    }

    /// Finding whether the rows depend on each other, and resampling them if they do.
    pub(super) fn dependence(&self) -> f64 {
        let stretches = self.rows.min(MOST_FREQUENCIES as f64 + PADDING);
        let probes = 48.0 * self.rows;
        let transformed_rows = 2.0 * self.rows.min(2048.0) + 5.0 * stretches + 140.0;
        let transforms = F64 * self.padded_columns() * transformed_rows;
        let kernel_sums = 100.0 * stretches * stretches;
        let directions = F64 * stretches * self.batch();
        probes + transforms + kernel_sums + directions
    }

    /// Pairs, weights, the blocks that are permuted, and each group's slow coefficients.
    pub(super) fn design(&self) -> f64 {
        let lists_by_row = 96.0 * self.rows;
        let differences = F32 * self.rows * self.columns;
        let by_group = if self.groups > 2.0 { 2_000_000.0 * self.threads } else { 0.0 };
        self.groups.min(1.0) * (lists_by_row + differences) + self.groups * by_group
    }

    /// Fitting and matching on so many `given` columns.
    pub(super) fn holding(&self, given: f64) -> f64 {
        let terms = 8.0 * given + most_terms(self.rows) + 64.0;
        F32 * (self.rows + PADDING) * (terms + self.groups + self.columns)
    }

    /// A kernel's sums over the pairs of a design's cells, in f64 and twice in f32.
    pub fn cell_pairs(&self) -> f64 {
        let cells = self.groups.min(1.0) * (self.rows.min(MOST_CELLS as f64) + PADDING);
        (F64 + 2.0 * F32) * cells * cells
    }

    /// Resampling the means of `width` features.
    pub fn linear_resampling(&self, width: f64) -> f64 {
        let chunk_of_rows = 140.0;
        let sums = F32 * (width + PADDING) * (self.bins() + self.batch() + chunk_of_rows);
        let labels = self.batch() * (self.bins() / 6.0 + 96.0);
        sums + labels
    }

    /// Resampling a sum over all pairs of rows.
    pub fn quadratic_resampling(&self) -> f64 {
        let labels = self.rows * self.batch() / 3.0;
        let sums_by_row = self.rows * (F32 * self.threads + 32.0);
        let tiles = self.threads * (40_000.0 + 96.0 * self.batch());
        labels + sums_by_row + tiles
    }

    /// The median distance between rows.
    pub fn median_distance(&self) -> f64 {
        let sampled = self.rows.min(MEDIAN_ROWS as f64);
        let distances = F32 * sampled * (sampled / 2.0 + PADDING);
        let rows_and_transpose = 2.0 * F32 * sampled * self.padded_columns();
        let indexes = 64.0 * sampled;
        distances + rows_and_transpose + indexes
    }

    /// Training a dense network with these `hidden` layers, on `batch` rows at a time.
    pub fn network(&self, hidden: &[u32], batch: usize) -> f64 {
        let (mut inputs, mut parameters, mut units) = (self.columns, 0.0, 0.0);
        for width in hidden.iter().map(|&width| f64::from(width) + PADDING) {
            parameters += (inputs + 2.0 + PADDING) * width;
            units += width;
            inputs = width;
        }
        // With their gradient, two moments, the transposes and the fitted copy.
        let parameters = 6.0 * F32 * parameters;
        let rows_at_once = (batch as f64).min(self.rows).max(128.0);
        let activations = F32 * rows_at_once * (units + self.columns + 3.0);
        let logits = F64 * self.rows;
        parameters + activations + logits
    }

    /// Learning the locations and the bandwidth.
    pub fn optimiser(&self) -> f64 {
        let rows = self.rows.min(1.5 * TRAINING_ROWS as f64);
        let candidates = self.locations + 2.0 * PADDING;
        let copies_of_rows = 6.0 * F32 * rows * self.padded_columns();
        let kernel_values = 12.0 * F32 * rows * candidates;
        let scanners = self.threads.min(SCANNING_THREADS as f64);
        let scanning = scanners * (copies_of_rows + 256.0 * rows);
        let past_steps = 400.0 * candidates * self.padded_columns();
        copies_of_rows + kernel_values + scanning + past_steps + self.median_distance()
    }

    /// The covariance of the locations' features, and its factor.
    pub fn feature_covariance(&self) -> f64 {
        8.0 * F64 * self.locations * self.locations
    }
}
