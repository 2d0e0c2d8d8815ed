//! The workloads. `benches/peers.py` draws the same distributions for the other tools.

use crate::names::distinct_name;
use cpu_time::ProcessTime;
use rand::{RngExt, SeedableRng};
use samedist::goodness_of_fit::{self, Model};
use samedist::{Method, Network, Options, Question, Sample, independence, two_sample};
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Workload {
    /// What `--only` and `benches/peers.py` call it.
    pub name: &'static str,
    pub method: Method,
    /// In each sample.
    pub rows: usize,
    pub columns: usize,
    pub epochs: usize,
    pub refit: bool,
    /// Of Y's first column.
    pub shift: f64,
    /// Of each column, from row to row.
    pub autocorrelation: f64,
}

pub const fn workload(name: &'static str, method: Method, rows: usize, columns: usize) -> Workload {
    Workload {
        name,
        method,
        rows,
        columns,
        epochs: 100,
        refit: false,
        shift: 0.1,
        autocorrelation: 0.0,
    }
}

pub const LOGIT_SMALL: Workload = workload("logit-small", Method::Logit, 200, 1);
pub const LOGIT_LARGE: Workload =
    Workload { epochs: 20, ..workload("logit-large", Method::Logit, 10_000, 32) };
pub const MMD_LARGE: Workload = workload("mmd-large", Method::Mmd, 5000, 16);
pub const KSD: Workload = workload("ksd", Method::Ksd, 2000, 16);

/// Those that the yardstick does too.
pub const WORKLOADS: [Workload; 10] = [
    LOGIT_SMALL,
    LOGIT_LARGE,
    workload("mmd-small", Method::Mmd, 50, 4),
    workload("mmd-medium", Method::Mmd, 1000, 16),
    MMD_LARGE,
    workload("auto", Method::Auto, 500, 16),
    workload("me", Method::Me, 5000, 16),
    workload("fssd", Method::Fssd, 5000, 16),
    KSD,
    workload("nfsic", Method::Nfsic, 5000, 8),
];

impl Workload {
    /// The best time of a whole call in seconds, and its peak heap in bytes.
    pub fn measure(&self, options: Options) -> (f64, usize) {
        let (mut rng, count) = (rand_pcg::Pcg64::seed_from_u64(0), self.rows * self.columns);
        let [x, mut y] = [0, 1].map(|_| {
            let mut cells: Vec<f64> =
                (0..count).map(|_| rng.sample(rand_distr::StandardNormal)).collect();
            let fresh = (1.0 - self.autocorrelation.powi(2)).sqrt();
            for at in self.columns..count {
                cells[at] = self.autocorrelation * cells[at - self.columns] + fresh * cells[at];
            }
            cells
        });
        y.iter_mut().step_by(self.columns).for_each(|cell| *cell += self.shift);
        let scores: Vec<_> = y.iter().map(|y| -y).collect();
        let related: Vec<_> = x.iter().zip(&y).map(|(x, y)| y + 0.2 * x).collect();
        let [x, y, scores, related] = [&x, &y, &scores, &related]
            .map(|cells| Sample::row_major(cells, self.columns).unwrap());
        let options = Options {
            network: Network { epochs: self.epochs, ..Network::default() },
            refit: self.refit,
            ..options
        };
        let call = || match self.method.question() {
            Question::TwoSample => two_sample::test(self.method, x, y, &options),
            Question::GoodnessOfFit => {
                goodness_of_fit::test(self.method, y, Model::Scores(scores), &options)
            }
            Question::Independence => independence::test(self.method, x, related, &options),
            other => panic!("{other:?} has no case here"),
        };
        let bytes = crate::heap::peak_during(|| call().unwrap());
        let (mut best, began) = (f64::INFINITY, ProcessTime::now());
        while began.elapsed().as_secs_f64() < 0.3 {
            // On one thread, processor time leaves out whatever else the machine is doing.
            let (clock, processor) = (Instant::now(), ProcessTime::now());
            std::hint::black_box(call().unwrap());
            let taken = if options.threads > 1 { clock.elapsed() } else { processor.elapsed() };
            best = best.min(taken.as_secs_f64());
        }
        (best, bytes)
    }

    /// The arithmetic of the hot loop, done plainly, where one loop is nearly all the work. Subset
    /// sums get the resampling product with a sixth of these operations, so they can pass the peak.
    pub fn flops(&self) -> Option<f64> {
        let (n, d) = (self.rows as f64, self.columns as f64);
        match self.method {
            Method::Logit => {
                Some(2.0 * n * self.epochs as f64 * (2.0 * 32.0 * d + 3.0 * 32.0 * 33.0))
            }
            Method::Mmd => Some(4.0 * n * n * (1001.0 + d)),
            Method::Ksd => Some(n * n * (1001.0 + 3.0 * d)),
            _ => None,
        }
    }

    /// Proportional to the work, among nearby shapes.
    pub fn work(&self) -> f64 {
        self.flops().unwrap_or((self.rows * self.columns) as f64)
    }
}

impl std::fmt::Display for Workload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { rows, columns, .. } = self;
        let plural = if *columns == 1 { "" } else { "s" };
        write!(f, "`{}`, ", distinct_name(self.method))?;
        match self.method.question() {
            Question::TwoSample => write!(f, "{rows} + {rows} rows, {columns} column{plural}")?,
            Question::GoodnessOfFit => write!(f, "{rows} rows, {columns} column{plural}")?,
            Question::Independence => write!(f, "{rows} rows, {columns} + {columns} columns")?,
            other => panic!("{other:?} has no case here"),
        }
        if self.method == Method::Logit { write!(f, ", {} epochs", self.epochs) } else { Ok(()) }
    }
}
