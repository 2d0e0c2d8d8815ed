//! Cheng and Cloninger's Section 3: 8% of Y sits in a narrow bump in the tail of a normal X.

use crate::estimate::{Replicas, rate_text};
use crate::plot::{INK, NAVY, Panel, RUST, Shape, range};
use crate::points::spaced;
use crate::power::{Effort, Part, Problem, TESTS, Trained, on_all_rows, on_held_out_rows};
use crate::problems::{BUMP_SHARE, Synthetic, bump_densities};
use crate::ratios::{WITNESS_TESTS, population_witnesses};
use crate::report::Report;
use anyhow::Result;
use samedist::{Options, two_sample::logit};

const BUMP: Synthetic = Synthetic::Bump(BUMP_SHARE);
const ALL_ROWS: usize = 400;
/// Table A.1's mean, standard deviation and median, for each of [`TESTS`] that it has.
const PUBLISHED: [Option<[f64; 3]>; 6] = [
    Some([19.14, 1.95, 19.63]),
    None,
    Some([19.98, 10.43, 17.63]),
    Some([78.09, 20.56, 84.13]),
    Some([46.63, 2.49, 47.13]),
    Some([57.29, 1.578, 57.38]),
];

fn powers(effort: Effort) -> Result<Vec<Replicas>> {
    let held_out = on_held_out_rows(&BUMP, ALL_ROWS, effort)?;
    Ok(held_out.into_iter().chain(on_all_rows(&BUMP, ALL_ROWS, effort)?).collect())
}

pub fn run(effort: Effort, report: &Report) -> Result<()> {
    let mut rows = Vec::new();
    for ((name, powers), published) in TESTS.iter().zip(powers(effort)?).zip(PUBLISHED) {
        let ours =
            [powers.to_string(), format!("{:.1}", powers.sd()), format!("{:.1}", powers.median())];
        let theirs =
            published.map(|values| values.map(|value| format!("{value:.1}"))).unwrap_or_default();
        let pairs = ours.into_iter().zip(theirs).flat_map(<[String; 2]>::from);
        rows.push([name.to_string()].into_iter().chain(pairs).collect());
    }
    let heads = ["Test", "Mean power, %", "Published", "SD", "Published", "Median", "Published"];
    report.table("bump", &heads, &rows)?;
    report.figure("bump", 4, &one_run(effort.branch("figure"))?)
}

/// Figure 1, and the loss of Figure A.1.
fn one_run(effort: Effort) -> Result<Vec<Panel>> {
    let trained = Trained::new(&BUMP, ALL_ROWS / 2, effort)?;
    let random = &mut effort.branch("test").random();
    let samples = BUMP.draw(ALL_ROWS / 4, Part::Testing, random)?;
    let outcomes = trained.test(&samples, random)?;

    let axis = ("x", [-3.5, 4.0]);
    let curve = |f: &dyn Fn(f64) -> f64| {
        spaced(axis.1, 301).into_iter().map(|at| (at, f(at))).collect::<Vec<_>>()
    };
    let densities = Panel::new("Densities", axis, ("density", [0.0, 0.42]))
        .with("X", NAVY, Shape::Line(curve(&|at| bump_densities(at, 0.0)[0])))
        .with("Y", RUST, Shape::Line(curve(&|at| bump_densities(at, 0.0)[1])));
    let (mut top, mut bottom) =
        (vec![densities], vec![Panel::training_loss(&trained.loss_by_epoch)]);
    let witnesses = population_witnesses(outcomes[0].bandwidths[0]);
    for (test, witness) in WITNESS_TESTS.into_iter().zip(witnesses) {
        top.push(Panel::null_histogram(TESTS[test], &outcomes[test]));
        let (exact, found) = (curve(&witness), &outcomes[test].row_witness);
        let heights = range(exact.iter().map(|point| point.1).chain(found.iter().copied()));
        let mut panel = Panel::new(
            format!("Witness of {}", TESTS[test]),
            axis,
            ("witness", heights),
        )
        .with("population witness", INK, Shape::Line(exact));
        for ((side, found), colour) in
            samples.iter().zip(found.chunks(ALL_ROWS / 4)).zip([NAVY, RUST])
        {
            let dots = side.cells.iter().copied().zip(found.iter().copied());
            panel = panel.with("", colour, Shape::Dots(dots.collect()));
        }
        bottom.push(panel);
    }
    top.extend(bottom);
    Ok(top)
}

/// Each run trains up to 100 networks, so the runs are not repeated in replicas.
pub fn refit(effort: Effort, report: &Report) -> Result<()> {
    let [power] = effort.rejections(|random| {
        let [x, y] = BUMP.draw(ALL_ROWS / 2, Part::Testing, random)?;
        let network = BUMP.network(effort);
        let options = Options { network, refit: true, resamples: 99, ..effort.options(random) };
        Ok([logit(x.sample(), y.sample(), &options)?])
    })?;
    let row = vec!["net-logit with refit".into(), rate_text(power, effort.runs)];
    report.table("refit", &["Test", "Power, %"], &[row])
}

/// The full table is held to these gaps, which are not all chance (see `docs/papers.md`). A small
/// one has its own sampling error besides.
#[test]
fn a_small_table_is_near_the_published_one() {
    let effort = Effort { replicas: 10, runs: 60, resamples: 199, ..Effort::PAPER };
    let powers = powers(effort).unwrap();
    for (test, gap) in [(0, 4.0), (2, 8.0), (3, 10.0), (4, 4.0), (5, 4.0)] {
        let (ours, [published, ..]) = (&powers[test], PUBLISHED[test].unwrap());
        let error = ours.sd() / (effort.replicas as f64).sqrt();
        assert!((ours.mean() - published).abs() < gap + 3.0 * error, "{}: {ours}", TESTS[test]);
    }
}
