//! How much memory a test can take, known before it starts.

use super::description::Method;
use super::options::Options;
use crate::design::{Dependence, band::MOST_FREQUENCIES};
use crate::optimize::{SCANNING_THREADS, TRAINING_ROWS};

/// The most bytes that a test allocates, its result included.
///
/// `rows` counts both samples of a two-sample test, and `columns` both variables of an
/// independence test. Count a categorical column once for each level, and a column with missing
/// cells once more. A model's own parameters are not counted.
pub fn memory_bound(method: Method, rows: usize, columns: usize, options: &Options) -> u64 {
    // In f64, where nothing overflows.
    let [n, d, threads] = [rows, columns, options.threads].map(|count| count as f64);
    let (wide, resamples) = (d + 16.0, options.most_resamples() as f64 + 1.0);
    let stretches = n.min(MOST_FREQUENCIES as f64 + 16.0);
    let batch = resamples.min(1024.0);
    let locations = options.location_count(method) as f64;
    let level_count = |column: &crate::table::sample::Column| {
        column.levels.map_or(0, |levels| levels.iter().map(|level| level.len() + 8).sum())
            + column.name.len()
    };
    let text = 8.0 * options.columns.iter().map(level_count).sum::<usize>() as f64;
    // The probes of the rows' memory and their transform, and a series' directions and kernel sums.
    let reading = 48.0 * n
        + 8.0 * wide * (2.0 * n.min(2048.0) + 5.0 * stretches + 140.0)
        + 100.0 * stretches * stretches
        + 8.0 * stretches * batch;
    let grouping = if options.dependence == Dependence::Independent { 0.0 } else { reading };
    let common = 262_144.0 + n * (4.0 * d + 48.0) + 512.0 * d + 64.0 * resamples + text + grouping;

    let bins = n.min(4100.0) + n / 1000.0;
    let linear =
        |width: f64| 4.0 * (width + 16.0) * (bins + batch + 140.0) + batch * (bins / 6.0 + 96.0);
    let median = 2.0 * n.min(1000.0) * (n.min(1000.0) + 4.0 * wide + 64.0);
    let quadratic = n * (batch / 3.0 + 4.0 * threads + 32.0) + threads * (40_000.0 + 96.0 * batch);
    let network = |hidden: &[u32], batch: usize| {
        let (mut inputs, mut parameters, mut activations) = (d, 0.0, 0.0);
        for width in hidden.iter().map(|&width| f64::from(width) + 16.0) {
            (parameters, activations) = (parameters + (inputs + 18.0) * width, activations + width);
            inputs = width;
        }
        24.0 * parameters
            + 4.0 * (batch as f64).min(n).max(128.0) * (activations + d + 3.0)
            + 8.0 * n
    };
    let training = n.min(TRAINING_ROWS as f64 * 1.5);
    let optimiser = training
        * (24.0 * wide
            + 48.0 * (locations + 32.0)
            + threads.min(SCANNING_THREADS as f64) * (24.0 * wide + 256.0))
        + 400.0 * (locations + 32.0) * wide
        + median;

    let own = match method {
        Method::Auto => {
            let per_thread = 6_000_000.0
                + 1200.0 * resamples
                + linear(640.0)
                + 16.0 * n
                + network(&[32, 32], 100);
            // Threads share out the columns, or at most 17 jobs.
            let reports = resamples * (bins / 6.0 + 2200.0) + 8.0 * d * resamples;
            2.0 * n * d + 48.0 * n.min(4096.0) * wide + reports + threads.min(d + 17.0) * per_thread
        }
        Method::Logit | Method::Accuracy => {
            let crate::Network { hidden, batch, epochs, .. } = options.network;
            let fit = match options.network.image {
                #[cfg(feature = "conv")]
                Some(image) => image.training_bytes(batch.min(rows), options.threads) + 8.0 * n,
                _ => network(hidden, batch),
            };
            let one = fit + 16.0 * epochs as f64;
            linear(1.0) + if options.refit { (threads + 1.0) * (one + 24.0 * n) } else { one }
        }
        Method::Mmd | Method::Energy => median + quadratic + 16.0 * (n + 16.0) * wide,
        Method::Ume | Method::Me => {
            optimiser + linear(2.0 * locations) + 64.0 * locations * locations
        }
        Method::Fssd => {
            let width = locations * (d + 1.0);
            4.0 * n * d + optimiser + linear(width) + threads * 1024.0 * (width + 2.0 * wide)
        }
        Method::Ksd => median + quadratic + 20.0 * (n + 16.0) * wide,
        Method::Lks => median + 4.0 * n * d + linear(1.0),
        Method::Nfsic | Method::Fsic => {
            let moments = (locations + 1.0) * (locations / 2.0 + 16.0);
            let features = 16.0 * n * (locations + 10.0)
                + 4.0 * moments * resamples
                + 64.0 * locations * locations;
            optimiser + features + 64.0 * resamples + threads * 500_000.0
        }
        Method::Hsic => {
            median
                + (16.0 * n + 4608.0) * wide
                + 64.0 * resamples
                + threads * (700_000.0 + 8.0 * resamples)
        }
    };
    (common + own) as u64
}
