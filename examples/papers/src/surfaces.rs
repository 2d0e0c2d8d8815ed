//! Jitkrittum's score surfaces: what a test location would score at each point of a plane.

use crate::plot::{AMBER, INK, NAVY, Panel, Shape, TEAL};
use crate::points::{Points, Random, normal, spaced};
use crate::power::Effort;
use crate::report::Report;
use anyhow::{Context, Result};
use rand::RngExt;
use rand_distr::Exp1;
use samedist::goodness_of_fit::{Gaussian, Model, fssd};
use samedist::{Locations, Options, Outcome, Sample, independence::fsic, two_sample::ume};
use std::f64::consts::FRAC_1_SQRT_2;

const ROWS: usize = 4000;
const EVENTS: usize = 12_000;
const GRID: usize = 60;
const REACH: f64 = 4.0;

fn dots(points: &Points, count: usize) -> Shape {
    Shape::Dots(points.rows().take(count).map(|row| (row[0], row[1])).collect())
}

/// The surface as a panel, and its row of the table.
fn surface(title: &str, outcome: &Outcome) -> Result<(Panel, Vec<String>)> {
    let centres = spaced([-1.0, 1.0].map(|end| end * REACH * (1.0 - 1.0 / GRID as f64)), GRID);
    let cells = centres.iter().rev().flat_map(|&y| centres.iter().flat_map(move |&x| [x, y]));
    let grid = Points { cells: cells.collect(), columns: 2 };
    let heights =
        outcome.surface.as_ref().context("the test gave no surface")?.heights(grid.sample())?;
    let scored = heights.iter().map(|height| height.score).zip(grid.rows());
    let (peak, summit) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).context("the grid is empty")?;
    let shade = Shape::Shade(heights.iter().map(|height| height.score / peak).collect(), GRID);
    let panel = Panel::new(title, ("x", [-REACH, REACH]), ("y", [-REACH, REACH])).with(
        "high score",
        AMBER,
        shade,
    );
    let best = &outcome.locations[0];
    let column = best.meaning.column().map_or("", |column| [" x", " y"][column]);
    let place = |point: &[f64]| format!("({:.1}, {:.1})", point[0], point[1]);
    let meaning = format!("{}{column}", best.meaning.text());
    Ok((
        panel,
        vec![
            title.into(),
            format!("{:.3}", outcome.p_value),
            place(summit),
            place(&best.point),
            meaning,
        ],
    ))
}

fn starred(panel: Panel, outcome: &Outcome) -> Panel {
    let places = outcome.locations.iter().map(|location| (location.point[0], location.point[1]));
    panel.with("learned location", INK, Shape::Stars(places.collect()))
}

/// Water lies to the right of this line.
fn shore(y: f64) -> f64 {
    0.7 - 0.35 * y
}

/// An event in one of two districts of a city on a lake.
fn event(random: &mut Random) -> [f64; 2] {
    loop {
        let [x, y] = if random.random() { [0.0, 1.5] } else { [-0.6, -1.6] };
        let [x, y] = [x + 0.9 * normal(random), y + 0.8 * normal(random)];
        if x < shore(y) {
            return [x, y];
        }
    }
}

pub fn run(effort: Effort, report: &Report) -> Result<()> {
    let random = &mut effort.random();
    let options = Options { locations: Locations::Optimised(Some(1)), ..effort.options(random) };
    let mut shown = Vec::new();

    let x = Points::draw(ROWS, || [normal(random), normal(random)]);
    let y = Points::draw(ROWS, || match random.random_bool(0.1) {
        true => [1.5, 1.0].map(|centre| centre + 0.4 * normal(random)),
        false => [normal(random), normal(random)],
    });
    shown.push(("UME: a cluster in Y", ume(x.sample(), y.sample(), &options)?, y));

    let standard = Gaussian::new(&[0.0; 2], &[1.0, 0.0, 0.0, 1.0])?;
    let wide = Points::draw(ROWS, || [normal(random) / FRAC_1_SQRT_2, normal(random)]);
    let mut exponential = || random.sample::<f64, _>(Exp1) * FRAC_1_SQRT_2;
    let laplace = Points::draw(ROWS, || [(); 2].map(|()| exponential() - exponential()));
    for (title, points) in [("FSSD: variance 2 along x", wide), ("FSSD: Laplace", laplace)] {
        shown.push((title, fssd(points.sample(), Model::Gaussian(&standard), &options)?, points));
    }

    let parabola = Points::draw(ROWS, || {
        let x = normal(random);
        [x, 0.6 * x * x - 1.5 + 0.7 * normal(random)]
    });
    let column = |at: usize| Sample::strided(&parabola.cells[at..], ROWS, 1, [2, 1]);
    shown.push(("FSIC: a parabola", fsic(column(0)?, column(1)?, &options)?, parabola));

    let (mut panels, mut rows) = (Vec::new(), Vec::new());
    for (title, outcome, points) in &shown {
        let (panel, row) = surface(title, outcome)?;
        panels.push(starred(panel.with("rows (of Y, for UME)", NAVY, dots(points, 100)), outcome));
        rows.push(row);
    }
    report.figure("surfaces", 4, &panels)?;

    let events = Points::draw(EVENTS, || event(random));
    // Each resample fits the mixture again.
    let options = Options { resamples: 99, ..effort.options(random) };
    let outcome = fssd(events.sample(), Model::FittedMixture(2), &options)?;
    let (panel, row) = surface("Where two Gaussians misfit", &outcome)?;
    rows.push(row);
    let line = || Shape::Line([-REACH, REACH].map(|y| (shore(y), y)).into());
    let map =
        Panel::new("Events in a city on a lake", ("x", [-REACH, REACH]), ("y", [-REACH, REACH]))
            .with("events", NAVY, dots(&events, 500))
            .with("shore", TEAL, line());
    report.figure("shore", 2, &[map, starred(panel.with("shore", TEAL, line()), &outcome)])?;
    report.table(
        "surfaces",
        &[
            "Problem",
            "p",
            "Peak of the surface",
            "Best learned location",
            "What the library says of it",
        ],
        &rows,
    )
}
