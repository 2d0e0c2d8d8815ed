//! The further random numbers that problems are made of, and a little linear algebra.

use crate::tables::{Draws, Table};
use rand::RngExt;
use rand_distr::{Gamma, Poisson, StudentT};

impl Draws {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// 1 with this `chance`, and otherwise 0.
    pub fn event(&mut self, chance: f64) -> f64 {
        f64::from(self.uniform() < chance)
    }

    pub fn sign(&mut self) -> f64 {
        2.0 * self.event(0.5) - 1.0
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// One of `count` labels, of which the later are ever rarer.
    pub fn uneven_label(&mut self, count: usize) -> usize {
        self.below(count).min(self.below(count))
    }

    /// `value`, or NaN with this `chance`.
    pub fn or_missing(&mut self, chance: f64, value: f64) -> f64 {
        if self.uniform() < chance { f64::NAN } else { value }
    }

    pub fn poisson(&mut self, rate: f64) -> f64 {
        self.0.sample(Poisson::new(rate).unwrap())
    }

    pub fn beta(&mut self, shapes: [f64; 2]) -> f64 {
        let [a, b] = shapes.map(|shape| self.gamma(shape));
        a / (a + b)
    }

    pub fn gamma(&mut self, shape: f64) -> f64 {
        self.0.sample(Gamma::new(shape, 1.0).unwrap())
    }

    pub fn student(&mut self, freedom: f64) -> f64 {
        self.0.sample(StudentT::new(freedom).unwrap())
    }

    pub fn cauchy(&mut self) -> f64 {
        self.normal() / self.normal()
    }

    pub fn normal_row(&mut self, columns: usize) -> Vec<f64> {
        self.normals(1, columns).cells
    }

    /// Random orthonormal rows, by Gram-Schmidt.
    pub fn rotation(&mut self, columns: usize) -> Table {
        let mut cells = Vec::new();
        for _ in 0..columns {
            let mut row = self.normal_row(columns);
            for earlier in cells.chunks(columns) {
                let overlap = dot(&row, earlier);
                add(&mut row, -overlap, earlier);
            }
            let length = dot(&row, &row).sqrt();
            cells.extend(row.iter().map(|cell| cell / length));
        }
        Table { cells, columns }
    }
}

impl Table {
    pub fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.cells.chunks(self.columns)
    }

    pub fn transposed(&self) -> Self {
        let cells = (0..self.columns).flat_map(|column| self.rows().map(move |row| row[column]));
        Self { cells: cells.collect(), columns: self.rows().len() }
    }

    /// The product of each row with `vector`.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, vector)).collect()
    }

    /// The sum of the rows, each times its weight.
    pub fn combined(&self, weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut sum = vec![0.0; self.columns];
        self.rows().zip(weights).for_each(|(row, weight)| add(&mut sum, weight, row));
        sum
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add(sum: &mut [f64], weight: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += weight * term);
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
