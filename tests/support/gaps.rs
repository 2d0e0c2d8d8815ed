//! Studies whose true distance is known, and how often its interval misses that.

use crate::common::{Draws, Table, level_bound};
use samedist::{Column, Dependence, Distance, Given, Method, Options, Sample, two_sample};
use statrs::distribution::{ContinuousCDF, Normal};

/// A shift of a standard normal that gives a distance of 0.2.
const SHIFT: f64 = 0.506_694_2;
/// Weights of exp(−this × a standard normal) have an effective share of a fifth.
const TILT: f64 = 1.268_636;
const CLUSTER_ROWS: usize = 10;
/// Single rows in turn would pass for a random assignment, whose distance is that of the table's own span.
const TURN_ROWS: usize = 20;
const LABELS: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];

/// How rows are drawn. Every cell is standard normal, once any weights are allowed for.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    Independent,
    /// With this autocorrelation.
    Chain(f64),
    /// With this correlation within a cluster.
    Clusters(f64),
    /// With this correlation between partners.
    Pairs(f64),
    /// Pairs, whose common part is a chain with this autocorrelation.
    PairedChain(f64),
    /// The same, not named as pairs, but taking turns in one table.
    Alternating(f64),
    /// Each row occurs from one to five times.
    Repeats,
    /// Drawn too high, and weighted back.
    Importance,
    /// With weights that have nothing to do with the cells.
    Survey,
    /// From two strata, of which the samples have different mixes.
    Strata,
    /// Mostly a given number, which is higher in the second sample. Only the true gap of 0 is known.
    Confounded,
}

#[derive(Clone, Copy)]
pub struct Study {
    pub name: &'static str,
    sizes: &'static [usize],
    columns: usize,
    rows: Rows,
    /// That of the last sample's first column.
    shift: f64,
    /// If there are any, a cell's label is the number of these that it is above.
    cuts: &'static [f64],
}

const fn study(name: &'static str, sizes: &'static [usize], rows: Rows) -> Study {
    Study { name, sizes, columns: 1, rows, shift: SHIFT, cuts: &[] }
}

const TWO_LABELS: &[f64] = &[SHIFT / 2.0];
const TWELVE_LABELS: &[f64] = &[-1.5, -1.0, -0.7, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8, 1.0];

/// Two labels of nearly equal shares are the hardest case: one set has the gap, and it varies most.
pub const STUDIES: &[Study] = &[
    study("numbers", &[300, 300], Rows::Independent),
    study("numbers, few", &[10, 10], Rows::Independent),
    study("numbers, unequal", &[25, 600], Rows::Independent),
    study("numbers, far apart", &[100, 100], Rows::Independent).shifted(3.0),
    study("numbers, 20 columns", &[200, 200], Rows::Independent).wide(20),
    study("numbers, no gap", &[200, 200], Rows::Independent).shifted(0.0),
    study("numbers, 20 columns, no gap", &[200, 200], Rows::Independent).wide(20).shifted(0.0),
    study("2 labels", &[300, 300], Rows::Independent).cut(TWO_LABELS),
    study("2 labels, few", &[15, 15], Rows::Independent).cut(TWO_LABELS),
    study("2 labels, unequal", &[25, 600], Rows::Independent).cut(TWO_LABELS),
    study("2 labels, one rare", &[400, 400], Rows::Independent).cut(&[2.3]),
    study("12 labels, 5 columns", &[300, 300], Rows::Independent).cut(TWELVE_LABELS).wide(5),
    study("groups", &[200, 50, 100, 150], Rows::Independent),
    study("groups, no gap", &[200, 50, 100, 150], Rows::Independent).shifted(0.0),
    study("chains", &[1000, 1000], Rows::Chain(0.9)),
    study("chains, 2 labels", &[1000, 1000], Rows::Chain(0.8)).cut(TWO_LABELS),
    study("chains, 4 of them, no gap", &[400; 4], Rows::Chain(0.8)).wide(3).shifted(0.0),
    study("clusters", &[400, 300], Rows::Clusters(0.5)),
    study("clusters, 2 labels", &[400, 300], Rows::Clusters(0.5)).cut(TWO_LABELS),
    study("repeats", &[600, 600], Rows::Repeats).wide(2),
    study("pairs", &[300, 300], Rows::Pairs(0.9)),
    study("pairs, 2 labels", &[300, 300], Rows::Pairs(0.9)).cut(TWO_LABELS),
    study("pairs, opposed, 2 labels", &[300, 300], Rows::Pairs(-0.9)).cut(TWO_LABELS),
    study("pairs, close, no gap", &[600, 600], Rows::Pairs(0.995)).shifted(0.0),
    study("pairs along a chain", &[800, 800], Rows::PairedChain(0.98)),
    study("pairs along a chain, 2 labels", &[800, 800], Rows::PairedChain(0.9)).cut(TWO_LABELS),
    study("turns along a chain", &[800, 800], Rows::Alternating(0.98)),
    study("importance weights", &[600, 600], Rows::Importance),
    study("importance weights, 2 labels", &[600, 600], Rows::Importance).cut(TWO_LABELS),
    study("importance weights, no gap", &[600, 600], Rows::Importance).shifted(0.0),
    study("survey weights, 2 labels", &[600, 600], Rows::Survey).cut(TWO_LABELS),
    study("given a label, 2 labels", &[400, 400], Rows::Strata).cut(TWO_LABELS),
    study("given a number, no gap", &[400, 400], Rows::Confounded).shifted(0.0),
];

/// Shares of the draws at alpha 0.05, with the tolerance at the true distance.
#[derive(Debug, Default)]
pub struct Rates {
    pub within: f64,
    pub beyond: f64,
    pub missed: f64,
    pub mean_width: f64,
}

impl Rates {
    pub fn hold(&self, draws: usize) -> bool {
        self.within.max(self.beyond).max(self.missed) <= level_bound(draws)
    }
}

impl Study {
    const fn wide(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    const fn shifted(self, shift: f64) -> Self {
        Self { shift, ..self }
    }

    const fn cut(self, cuts: &'static [f64]) -> Self {
        Self { cuts, ..self }
    }

    pub fn true_distance(&self) -> f64 {
        let gap = |cut: f64| Normal::standard().cdf(cut) - Normal::standard().cdf(cut - self.shift);
        if self.cuts.is_empty() {
            return gap(self.shift / 2.0);
        }
        let gaps = Vec::from_iter(
            [0.0].into_iter().chain(self.cuts.iter().map(|&cut| gap(cut))).chain([0.0]),
        );
        gaps.windows(2).map(|ends| (ends[1] - ends[0]).abs()).fold(0.0, f64::max)
    }

    pub fn rates(&self, draws: usize) -> Rates {
        let (truth, each, mut rates) = (self.true_distance(), 1.0 / draws as f64, Rates::default());
        for seed in 0..draws as u64 {
            let found = self.distance(seed, Some(truth).filter(|&truth| truth > 0.0));
            let [low, high] = found.interval;
            rates.within += each * f64::from(found.within_tolerance == Some(true));
            rates.beyond += each * f64::from(found.within_tolerance == Some(false));
            rates.missed += each * f64::from(!(low..=high).contains(&truth));
            rates.mean_width += each * (high - low);
        }
        rates
    }

    fn distance(&self, seed: u64, tolerance: Option<f64>) -> Distance {
        let mut draws = Draws::new(seed);
        let common = match self.rows {
            Rows::PairedChain(memory) | Rows::Alternating(memory) => {
                draws.chain(self.sizes[0], self.columns, memory)
            }
            _ => draws.normals(self.sizes[0], self.columns),
        };
        let (mut tables, mut weights, mut strata) = (Vec::new(), Vec::new(), Vec::new());
        for (sample, &rows) in self.sizes.iter().enumerate() {
            let mut table = self.normals(&mut draws, sample, &common);
            match self.rows {
                Rows::Importance => weights.extend(table.cells.iter().map(|z| (-TILT * z).exp())),
                Rows::Survey => weights.extend((0..rows).map(|_| (-TILT * draws.normal()).exp())),
                Rows::Strata => {
                    strata
                        .extend((0..rows).map(|_| f64::from(draws.uniform() < [0.2, 0.7][sample])));
                }
                Rows::Confounded => {
                    for cell in &mut table.cells {
                        let given = draws.normal() + sample as f64;
                        *cell += 2.0 * given;
                        strata.push(given);
                    }
                }
                _ => {}
            }
            let shift = if sample + 1 == self.sizes.len() { self.shift } else { 0.0 };
            tables.push(table.map(|z, column| self.cell(if column == 0 { z + shift } else { z })));
        }

        let rows = self.sizes.iter().sum();
        let clusters = Vec::from_iter((0..rows).map(|row| (row / CLUSTER_ROWS) as u64));
        let labelled = if self.cuts.is_empty() { 0 } else { self.columns };
        let stratum = [Column::categorical("", &LABELS)];
        let given = if self.rows == Rows::Strata { &stratum[..] } else { &[] };
        let turns =
            if matches!(self.rows, Rows::Alternating(_)) { rows / (2 * TURN_ROWS) } else { 0 };
        let options = Options {
            seed,
            tolerance,
            // The distance does not use them.
            resamples: 19,
            columns: &stratum.repeat(labelled),
            weights: &weights,
            interleaving: &[[false; TURN_ROWS], [true; TURN_ROWS]].concat().repeat(turns),
            paired: matches!(self.rows, Rows::Pairs(_) | Rows::PairedChain(_)),
            given: (!strata.is_empty())
                .then(|| Given { rows: Sample::from_column(&strata), columns: given }),
            dependence: match self.rows {
                Rows::Clusters(_) => Dependence::Clusters(&clusters),
                _ => Dependence::Auto,
            },
            ..Options::default()
        };
        let samples = Vec::from_iter(tables.iter().map(Table::sample));
        two_sample::groups(Method::Energy, &samples, &options).unwrap().distance.unwrap()
    }

    /// One sample, before any shift. Pairs have the `common` table in common.
    fn normals(&self, draws: &mut Draws, sample: usize, common: &Table) -> Table {
        let (rows, columns) = (self.sizes[sample], self.columns);
        let own = draws.normals(rows, columns);
        let mixed = |share: f64, shared: &dyn Fn(usize) -> f64| {
            let mix =
                |(at, own): (usize, &f64)| share.sqrt() * shared(at) + (1.0 - share).sqrt() * own;
            Table { cells: own.cells.iter().enumerate().map(mix).collect(), columns }
        };
        match self.rows {
            Rows::Independent | Rows::Survey | Rows::Strata | Rows::Confounded => own,
            Rows::Importance => own.map(|z, _| z + TILT),
            Rows::Chain(memory) => draws.chain(rows, columns, memory),
            Rows::Clusters(share) => {
                let effects = draws.normals(rows / CLUSTER_ROWS, 1).cells;
                mixed(share, &|at| effects[at / columns / CLUSTER_ROWS])
            }
            Rows::Pairs(correlation) => {
                let sign = [1.0, correlation.signum()][sample];
                mixed(correlation.abs(), &|at| sign * common.cells[at])
            }
            Rows::PairedChain(_) | Rows::Alternating(_) => mixed(0.99, &|at| common.cells[at]),
            Rows::Repeats => {
                let copies = |row: &[f64]| row.repeat(1 + (5.0 * draws.uniform()) as usize);
                let cells = own.cells.chunks(columns).flat_map(copies).take(rows * columns);
                Table { cells: cells.collect(), columns }
            }
        }
    }

    fn cell(&self, z: f64) -> f64 {
        if self.cuts.is_empty() { z } else { self.cuts.partition_point(|&cut| cut < z) as f64 }
    }
}
