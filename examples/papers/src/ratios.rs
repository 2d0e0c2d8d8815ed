//! Cheng and Cloninger's Figure 2: how far apart each population witness puts X and Y, in units of
//! its own noise. These are integrals of the known densities, with no sampling.

use crate::plot::{Panel, Shape, TEST_COLOURS};
use crate::points::spaced;
use crate::power::TESTS;
use crate::problems::bump_densities;
use crate::report::Report;
use anyhow::Result;
use std::f64::consts::TAU;

/// gmmd, net-acc and net-logit, among [`TESTS`].
pub const WITNESS_TESTS: [usize; 3] = [0, 2, 3];
/// The mean, standard deviation and ratio of each.
const PUBLISHED: [[f64; 3]; 3] =
    [[0.0087, 0.0421, 0.2075], [0.1579, 0.6087, 0.2594], [0.2445, 0.9011, 0.2714]];
const STEP: f64 = 1e-4;

pub fn population_witnesses(bandwidth: f64) -> [Box<dyn Fn(f64) -> f64>; 3] {
    let log_ratio = |at| {
        let [p, q] = bump_densities(at, 0.0);
        (p / q).ln()
    };
    let mean_kernel = move |at| {
        let [p, q] = bump_densities(at, bandwidth);
        (p - q) * bandwidth * TAU.sqrt()
    };
    [Box::new(mean_kernel), Box::new(move |at| log_ratio(at).signum()), Box::new(log_ratio)]
}

fn integral(f: impl Fn(f64) -> f64) -> f64 {
    (-80_000..80_000).map(|at| f(f64::from(at) * STEP) * STEP).sum()
}

/// The median distance between two rows of X and Y pooled.
fn median_distance() -> f64 {
    let pooled = |at: f64| bump_densities(at, 0.0).iter().sum::<f64>() / 2.0;
    let density = |gap: f64| {
        (-400..400)
            .map(|at| f64::from(at) / 50.0)
            .map(|at| pooled(at) * pooled(at + gap))
            .sum::<f64>()
            / 25.0
    };
    let (mut distance, mut share) = (0.0, 0.0);
    while share < 0.5 {
        share += density(distance + STEP / 2.0) * STEP;
        distance += STEP;
    }
    distance
}

/// The witness's mean on X less that on Y, its standard deviation, and their ratio.
fn moments(witness: &dyn Fn(f64) -> f64) -> [f64; 3] {
    let moment =
        |side: usize, power| integral(|at| witness(at).powi(power) * bump_densities(at, 0.0)[side]);
    let variance = |side| moment(side, 2) - moment(side, 1).powi(2);
    let (mean, sd) = (moment(0, 1) - moment(1, 1), (variance(0) + variance(1)).sqrt());
    [mean, sd, mean / sd]
}

pub fn run(report: &Report) -> Result<()> {
    let (axis, mut rows) = (("x", [-3.5, 4.5]), Vec::new());
    let mut panel = Panel::new("Witnesses, scaled to SD 1", axis, ("witness", [-5.0, 2.0]));
    let witnesses = population_witnesses(median_distance());
    for ((test, witness), published) in WITNESS_TESTS.into_iter().zip(witnesses).zip(PUBLISHED) {
        let ours = moments(&witness);
        let pairs = ours
            .into_iter()
            .zip(published)
            .flat_map(<[f64; 2]>::from)
            .map(|value| format!("{value:.4}"));
        rows.push([TESTS[test].into()].into_iter().chain(pairs).collect());
        let curve = spaced(axis.1, 321).into_iter().map(|at| (at, witness(at) / ours[1]));
        panel = panel.with(TESTS[test], TEST_COLOURS[test], Shape::Line(curve.collect()));
    }
    report.table(
        "ratios",
        &["Test", "Mean", "Published", "SD", "Published", "Ratio", "Published"],
        &rows,
    )?;
    report.figure("ratios", 1, &[panel])
}

#[test]
fn ratios_agree_with_the_published_ones() {
    for (witness, published) in population_witnesses(median_distance()).iter().zip(PUBLISHED) {
        let ratio = moments(witness)[2];
        assert!((ratio - published[2]).abs() < 0.005, "{ratio}");
    }
}
