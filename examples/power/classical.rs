//! The classical tests against a distribution function, on each column, with Bonferroni's correction.

use crate::problem::Case;
use crate::tables::Draws;
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// Gives a p-value from sorted values that are uniform under the model.
pub type Classical = fn(&[f64]) -> f64;

pub fn named(name: &str) -> Option<Classical> {
    match name {
        "anderson-darling" => Some(anderson_darling),
        "ks" => Some(kolmogorov_smirnov),
        "chi-square" => Some(chi_square),
        _ => None,
    }
}

/// A discrete value is put at a random place in its step.
pub fn p_value(test: Classical, case: &Case, seed: u64) -> f64 {
    let below = case.below.as_ref().expect("this test needs --question distribution");
    let (mut draws, [below, at]) =
        (Draws::new(!seed), [below, &case.y].map(|table| table.transposed()));
    let p_values = below.rows().zip(at.rows()).map(|(below, at)| {
        let steps = below.iter().zip(at);
        let mut values = Vec::from_iter(steps.map(|(&low, &high)| draws.between(low, high)));
        values.sort_by(f64::total_cmp);
        test(&values)
    });
    (case.x.columns as f64 * p_values.fold(1.0, f64::min)).min(1.0)
}

/// The limit's tail is near √3 times that of its first term, χ²/2. The factor here makes it exact
/// at the 5% point, 2.492, which moves little from 5 rows up.
fn anderson_darling(values: &[f64]) -> f64 {
    const FIVE_PERCENT_POINT: f64 = 2.492;
    let rows = values.len() as f64;
    let ends = values.iter().zip(values.iter().rev()).zip((1..).step_by(2));
    let sum: f64 =
        ends.map(|((low, high), odd)| f64::from(odd) * (low.ln() + (-high).ln_1p())).sum();
    let tail = |statistic: f64| ChiSquared::new(1.0).unwrap().sf(2.0 * statistic);
    0.05 * tail(-rows - sum / rows) / tail(FIVE_PERCENT_POINT)
}

/// With Stephens's correction for the rows.
fn kolmogorov_smirnov(values: &[f64]) -> f64 {
    let rows = values.len() as f64;
    let gap =
        |(value, rank): (&f64, u32)| (value - (f64::from(rank) + 0.5) / rows).abs() + 0.5 / rows;
    let distance = values.iter().zip(0..).map(gap).fold(0.0, f64::max);
    let scaled = distance * (rows.sqrt() + 0.12 + 0.11 / rows.sqrt());
    2.0 * (-2.0 * scaled * scaled).exp()
}

/// On the usual 2 n^0.4 even cells.
fn chi_square(values: &[f64]) -> f64 {
    let rows = values.len() as f64;
    let cells = (2.0 * rows.powf(0.4)).floor();
    let cell = |value: f64| (value * cells).floor().min(cells - 1.0);
    let counts = values.chunk_by(|&a, &b| cell(a) == cell(b)).map(|inside| inside.len() as f64);
    let squares: f64 = counts.map(|count| count * count).sum();
    ChiSquared::new(cells - 1.0).unwrap().sf(squares * cells / rows - rows)
}
