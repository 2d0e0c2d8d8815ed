//! Owned rows of numbers, and the random draws that fill them.

use rand::RngExt;
use samedist::Sample;

pub type Random = rand_pcg::Pcg64;

pub fn normal(random: &mut Random) -> f64 {
    random.sample(rand_distr::StandardNormal)
}

/// `count` evenly spaced numbers, with both ends.
pub fn spaced([low, high]: [f64; 2], count: usize) -> Vec<f64> {
    (0..count).map(|at| low + (high - low) * at as f64 / (count - 1) as f64).collect()
}

pub struct Points {
    pub cells: Vec<f64>,
    pub columns: usize,
}

impl Points {
    pub fn draw<const COLUMNS: usize>(rows: usize, row: impl FnMut() -> [f64; COLUMNS]) -> Self {
        Self { cells: std::iter::repeat_with(row).take(rows).flatten().collect(), columns: COLUMNS }
    }

    pub fn sample(&self) -> Sample<'_> {
        Sample::row_major(&self.cells, self.columns).expect("the cells make whole rows")
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.cells.chunks(self.columns)
    }
}
