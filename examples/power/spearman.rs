//! Spearman's test on each pair of columns, with Bonferroni's correction: what most people would try.

use crate::problem::Case;
use crate::random::dot;
use crate::tables::Table;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The p-value is that of SciPy's `spearmanr`, from Student's t, times the number of pairs.
pub fn p_value(case: &Case) -> f64 {
    let (x, y) = (ranked_columns(&case.x), ranked_columns(&case.y));
    let correlations = x.iter().flat_map(|x| y.iter().map(|y| dot(x, y).abs()));
    let largest = correlations.fold(0.0, f64::max).min(1.0);
    let freedom = case.x.rows().len() as f64 - 2.0;
    let t = largest * (freedom / (1.0 - largest * largest)).sqrt();
    let two_sided = 2.0 * StudentsT::new(0.0, 1.0, freedom).unwrap().sf(t);
    let pairs = (x.len() * y.len()).max(1);
    (two_sided * pairs as f64).min(1.0)
}

/// Labels are ranked by their codes. A constant column is left out.
fn ranked_columns(table: &Table) -> Vec<Vec<f64>> {
    table.transposed().rows().filter_map(unit_ranks).collect()
}

/// Ranks with a mean of 0 and a length of 1. Ties share theirs, and a missing cell has the middle one.
fn unit_ranks(values: &[f64]) -> Option<Vec<f64>> {
    let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_by(f64::total_cmp);
    let ranks = Vec::from_iter(values.iter().map(|&value| {
        let below = sorted.partition_point(|&other| other < value);
        let above = sorted.len() - sorted.partition_point(|&other| other <= value);
        if value.is_nan() { 0.0 } else { below as f64 - above as f64 }
    }));
    let length = dot(&ranks, &ranks).sqrt();
    (length > 0.0).then(|| ranks.iter().map(|rank| rank / length).collect())
}
