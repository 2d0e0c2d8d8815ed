//! Random tables from a generator that the library does not use for its draws, and binomial bounds.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;
use samedist::goodness_of_fit::{self, Model};
use samedist::{Method, Options, Outcome, Question, Result, Sample, independence, two_sample};

pub struct Draws(pub Pcg32);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// `cell` gets the column's index.
    pub fn table(
        &mut self,
        rows: usize,
        columns: usize,
        mut cell: impl FnMut(&mut Self, usize) -> f64,
    ) -> Table {
        Table { cells: (0..rows * columns).map(|at| cell(self, at % columns)).collect(), columns }
    }

    pub fn normals(&mut self, rows: usize, columns: usize) -> Table {
        self.table(rows, columns, |draws, _| draws.normal())
    }

    /// One standard normal column in 24 clusters of 3 to 7 rows that share most of their value, and
    /// each row's cluster.
    pub fn clustered(&mut self) -> (Table, Vec<u64>) {
        let ids: Vec<u64> = (0..24).flat_map(|id| [id].repeat(3 + id as usize % 5)).collect();
        let effects = self.normals(24, 1).cells;
        let cells = ids.iter().map(|&id| 0.96 * effects[id as usize] + 0.28 * self.normal());
        (Table { cells: cells.collect(), columns: 1 }, ids)
    }

    /// Two columns from a mixture of two overlapping normals.
    pub fn two_normals(&mut self, rows: usize) -> Table {
        let mut table = self.normals(rows, 2);
        for row in table.cells.chunks_mut(2) {
            let shift = 3.0 * f64::from(self.uniform() < 0.4);
            row.iter_mut().for_each(|cell| *cell += shift);
        }
        table
    }

    /// A stationary series with standard normal margins.
    pub fn chain(&mut self, rows: usize, columns: usize, autocorrelation: f64) -> Table {
        let mut table = self.normals(rows, columns);
        let fresh = (1.0 - autocorrelation * autocorrelation).sqrt();
        for at in columns..rows * columns {
            table.cells[at] = autocorrelation * table.cells[at - columns] + fresh * table.cells[at];
        }
        table
    }
}

#[derive(Clone)]
pub struct Table {
    pub cells: Vec<f64>,
    pub columns: usize,
}

impl Table {
    pub fn sample(&self) -> Sample<'_> {
        Sample::row_major(&self.cells, self.columns).unwrap()
    }

    /// `change` gets the cell and its column's index.
    pub fn map(&self, change: impl Fn(f64, usize) -> f64) -> Self {
        let cells =
            self.cells.iter().enumerate().map(|(at, &cell)| change(cell, at % self.columns));
        Self { cells: cells.collect(), ..*self }
    }

    pub fn sorted(&self) -> Self {
        let mut rows: Vec<_> = self.cells.chunks(self.columns).collect();
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Self { cells: rows.concat(), ..*self }
    }
}

pub fn standard_normal_score(row: &[f64], score: &mut [f64]) {
    score.iter_mut().zip(row).for_each(|(score, x)| *score = -x);
}

/// Any method. A goodness-of-fit method tests `x` against the standard normal.
pub fn run(method: Method, x: &Table, y: &Table, options: &Options) -> Result<Outcome> {
    match method.question() {
        Question::TwoSample => two_sample::test(method, x.sample(), y.sample(), options),
        Question::Independence => independence::test(method, x.sample(), y.sample(), options),
        Question::GoodnessOfFit => goodness_of_fit::test(
            method,
            x.sample(),
            Model::Function(&standard_normal_score),
            options,
        ),
        other => panic!("{other:?} has no case here"),
    }
}

/// The share of `count` trials that say yes. Each gets its own draws, and options with its own seed.
pub fn rate(count: usize, mut trial: impl FnMut(&mut Draws, Options<'static>) -> bool) -> f64 {
    let options = |seed| Options { seed, resamples: 199, ..Options::default() };
    (0..count as u64).filter(|&seed| trial(&mut Draws::new(seed), options(seed))).count() as f64
        / count as f64
}

/// A share that an event of this `chance` passes about once in 5,000 times, so that a few hundred
/// checks of valid tests all hold together.
pub fn bound_about(chance: f64, count: usize) -> f64 {
    chance + 3.8 * (chance * (1.0 - chance) / count as f64).sqrt()
}

pub fn level_bound(count: usize) -> f64 {
    bound_about(0.05, count)
}

#[track_caller]
pub fn assert_level(
    label: impl std::fmt::Debug,
    count: usize,
    trial: impl FnMut(&mut Draws, Options<'static>) -> bool,
) {
    let (found, bound) = (rate(count, trial), level_bound(count));
    assert!(bound < 0.095, "{count} draws could not tell a level of twice alpha");
    println!("{label:?}: {found}");
    assert!(found <= bound, "{label:?}: {found} is above {bound:.3}");
}

#[track_caller]
pub fn assert_relative(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance * expected.abs(), "got {got}, expected {expected}");
}
