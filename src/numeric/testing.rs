//! Shared by the unit tests.

use super::matrix::Matrix;
use crate::runtime::isa::{InstructionSet, Isa};
use crate::runtime::random::{Purpose, Stream};
use alloc::vec::Vec;

/// Every instruction set that this processor has.
pub(crate) fn every_isa() -> Vec<Isa> {
    use InstructionSet::{Avx2, Avx512, Neon, Portable};
    let mut all: Vec<_> = [Portable, Neon, Avx2, Avx512].map(Isa::up_to).into();
    all.dedup_by_key(|isa| isa.name());
    all
}

pub(crate) fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut stream = Stream::new(seed, Purpose::Simulation, 0);
    (0..count).map(|_| stream.normal() as f32).collect()
}

pub(crate) fn noise_matrix(seed: u64, rows: usize, cols: usize) -> Matrix {
    let mut matrix = Matrix::packed(rows, cols).unwrap();
    matrix.data_mut()[..rows * cols].copy_from_slice(&noise(seed, rows * cols));
    matrix
}

/// The tolerance is relative for values above 1 and absolute below.
#[track_caller]
pub(crate) fn assert_close(got: f64, expected: f64, tolerance: f64) {
    let allowed = tolerance * expected.abs().max(1.0);
    assert!((got - expected).abs() <= allowed, "got {got}, expected {expected}");
}

/// Lets CI fail when the kernels' tests did not cover the instruction set it meant them to.
#[test]
fn the_expected_instruction_set_is_tested() {
    let names: Vec<_> = every_isa().iter().map(|isa| isa.name().name()).collect();
    let expected = std::env::var("SAMEDIST_EXPECT_INSTRUCTIONS").unwrap_or("portable".into());
    assert!(names.contains(&expected.as_str()), "{expected} is not among {names:?}");
}

/// The outside values in `tests/data/statistics.json`, for pieces that the public API hides.
pub(crate) struct Reference(serde_json::Value);

impl Reference {
    pub fn load() -> Self {
        Self(serde_json::from_str(include_str!("../../tests/data/statistics.json")).unwrap())
    }

    pub fn matrix(&self, pointer: &str) -> Matrix {
        Self::to_matrix(self.0.pointer(pointer).unwrap())
    }

    pub fn to_matrix(rows: &serde_json::Value) -> Matrix {
        let rows: Vec<Vec<f32>> = serde_json::from_value(rows.clone()).unwrap();
        let mut matrix = Matrix::packed(rows.len(), rows[0].len()).unwrap();
        rows.iter().enumerate().for_each(|(at, row)| matrix.row_mut(at).copy_from_slice(row));
        matrix
    }

    /// The expected values of a case.
    pub fn case(&self, id: &str) -> &serde_json::Value {
        &self.0["cases"].as_array().unwrap().iter().find(|case| case["id"] == id).unwrap()["expected"]
    }
}
