//! The model N(0, 1) against rows from N(μ, 1), where Jitkrittum proves that one well-placed FSSD
//! location has over twice the Bahadur slope of LKS at any bandwidth. The slope c says how fast the
//! p-value falls, as exp(−cn/2).

use crate::estimate::{Replicas, rate_text};
use crate::plot::{INK, NAVY, Panel, RUST, Shape, TEAL};
use crate::points::{Points, Random, normal, spaced};
use crate::power::Effort;
use crate::report::Report;
use anyhow::{Context, Result};
use samedist::goodness_of_fit::{Gaussian, Model, fssd, ksd, lks};
use samedist::{Bandwidth, Locations, Options, Outcome, Sample};

const SHIFT: f64 = 0.3;
const SIZES: [usize; 6] = [25, 50, 100, 200, 400, 800];
/// LKS's slope grows with its bandwidth, and here is within 0.1% of its limit.
const LKS_BANDWIDTH: f64 = 100.0;

fn shifted(shift: f64, rows: usize, random: &mut Random) -> Points {
    Points::draw(rows, || [shift + normal(random)])
}

/// The slopes of FSSD, at bandwidth 1 and the location 2μ, and of LKS, by the published formulas.
fn published_slopes(shift: f64) -> [f64; 2] {
    let (v, k) = (2.0 * shift, LKS_BANDWIDTH * LKS_BANDWIDTH);
    let exponent = v * v / 3.0 - (v - shift).powi(2) / 2.0;
    let fssd = 27.0 * shift * shift * exponent.exp() / (2.0 * 3f64.sqrt() * (v * v + 12.0));
    let polynomial = (((k + 8.0) * k + 21.0) * k + 20.0) * k + 12.0;
    [fssd, (k * (k + 4.0)).powf(2.5) * shift.powi(4) / (2.0 * (k + 2.0) * polynomial)]
}

/// The same slopes from the library's statistics: each one's signal on shifted rows, over its
/// noise on rows from the model.
fn measured_slopes(shift: f64, effort: Effort) -> Result<[f64; 2]> {
    const ROWS: usize = 100_000;
    let (random, model, place) =
        (&mut effort.random(), Gaussian::new(&[0.0], &[1.0])?, [2.0 * shift]);
    let mut test = |shift: f64| -> Result<[Outcome; 2]> {
        let (rows, model) = (shifted(shift, ROWS, random), Model::Gaussian(&model));
        let options = |bandwidth| Options {
            bandwidth: Bandwidth::Given(bandwidth),
            resamples: 19,
            ..effort.options(&mut effort.random())
        };
        let placed =
            Options { locations: Locations::Given(Sample::from_column(&place)), ..options(1.0) };
        Ok([
            fssd(rows.sample(), model, &placed)?,
            lks(rows.sample(), model, &options(LKS_BANDWIDTH))?,
        ])
    };
    let ([fssd_signal, lks_signal], [fssd_null, lks_null]) = (test(shift)?, test(0.0)?);
    // The V-statistic exceeds the U-statistic by the feature's variance over the rows.
    let excess =
        fssd_null.biased_statistic.context("FSSD gave no V-statistic")? - fssd_null.statistic;
    let mean_square =
        lks_null.row_witness.iter().map(|term| term * term).sum::<f64>() / ROWS as f64;
    Ok([
        fssd_signal.statistic / (excess * ROWS as f64),
        lks_signal.statistic.powi(2) / (2.0 * mean_square),
    ])
}

fn efficiency([fssd, lks]: [f64; 2]) -> f64 {
    fssd / lks
}

fn power(effort: Effort, report: &Report) -> Result<Panel> {
    let (model, mut powers) = (Gaussian::new(&[0.0], &[1.0])?, Vec::new());
    for rows in SIZES {
        powers.push(effort.branch(rows).rejections(|random| {
            let (points, options) = (shifted(SHIFT, rows, random), effort.options(random));
            let (sample, model) = (points.sample(), Model::Gaussian(&model));
            Ok([
                fssd(sample, model, &options)?,
                ksd(sample, model, &options)?,
                lks(sample, model, &options)?,
            ])
        })?);
    }
    let row = |(rows, powers): (&usize, &[f64; 3])| {
        [rows.to_string()]
            .into_iter()
            .chain(powers.map(|power| rate_text(power, effort.runs)))
            .collect()
    };
    let rows: Vec<_> = SIZES.iter().zip(&powers).map(row).collect();
    report.table("mean-shift", &["Rows", "FSSD", "KSD", "LKS"], &rows)?;
    let mut panel = Panel::new(
        format!("Power at μ = {SHIFT}"),
        ("rows", [0.0, 800.0]),
        ("power, %", [0.0, 101.0]),
    );
    for (test, (name, colour)) in
        [("FSSD", RUST), ("KSD", NAVY), ("LKS", TEAL)].into_iter().enumerate()
    {
        let curve = SIZES.iter().zip(&powers).map(|(&rows, powers)| (rows as f64, powers[test]));
        panel = panel.with(name, colour, Shape::Line(curve.collect()));
    }
    Ok(panel)
}

pub fn run(effort: Effort, report: &Report) -> Result<()> {
    let (mut rows, mut measured) = (Vec::new(), Vec::new());
    for shift in [0.5f64, 0.75, 1.0, 1.25, 1.5] {
        let replica = |own| measured_slopes(shift, own).map(efficiency);
        let found = Replicas(effort.branch(shift).repeat(effort.replicas, replica)?);
        let published = efficiency(published_slopes(shift));
        rows.push(vec![shift.to_string(), format!("{found:.2}"), format!("{published:.2}")]);
        measured.push((shift, found.mean()));
    }
    report.table("bahadur", &["μ", "Efficiency", "Published formula"], &rows)?;
    let formula = spaced([0.4, 1.7], 66)
        .into_iter()
        .map(|shift| (shift, efficiency(published_slopes(shift))));
    let bahadur = Panel::new(
        "Bahadur efficiency, FSSD to LKS",
        ("μ", [0.3, 1.8]),
        ("ratio of slopes", [0.0, 10.0]),
    )
    .with("formula", INK, Shape::Line(formula.collect()))
    .with("measured", RUST, Shape::Stars(measured));
    report.figure("mean-shift", 2, &[power(effort, report)?, bahadur])
}

#[test]
fn the_statistics_have_the_published_slopes() {
    let measured = measured_slopes(1.0, Effort::QUICK).unwrap();
    for (measured, published) in measured.into_iter().zip(published_slopes(1.0)) {
        assert!((measured / published - 1.0).abs() < 0.1, "{measured} against {published}");
    }
}
