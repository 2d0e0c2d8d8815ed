//! Cheng and Cloninger's Figures 3, 4, 6 and A.3: power against δ, at several numbers of rows.

use crate::digits::{Digits, QUALITIES};
use crate::estimate::Replicas;
use crate::plot::{Panel, Shape, TEST_COLOURS};
use crate::power::{Effort, TESTS, on_all_rows, on_held_out_rows};
use crate::problems::Synthetic;
use crate::report::Report;
use anyhow::Result;

/// Hundreds of thousands of tests are run, and more permutations would add little power.
const RESAMPLES: usize = 199;

/// A figure and its table, as they grow.
#[derive(Default)]
struct Curves {
    panels: Vec<Panel>,
    rows: Vec<Vec<String>>,
}

impl Curves {
    fn add(
        &mut self,
        (name, all_rows): (&str, usize),
        changes: &[f64],
        effort: Effort,
        measure: impl Fn(f64, Effort) -> Result<Vec<Replicas>>,
    ) -> Result<()> {
        let effort = Effort { resamples: effort.resamples.min(RESAMPLES), ..effort };
        let mut cells = Vec::new();
        for &change in changes {
            eprintln!("{name}, {all_rows} rows, δ = {change}");
            let powers = measure(change, effort.branch((name, all_rows, change)))?;
            let place = [name.to_string(), all_rows.to_string(), change.to_string()];
            self.rows
                .push(place.into_iter().chain(powers.iter().map(Replicas::to_string)).collect());
            cells.push((change, powers));
        }
        let axis = ("δ", [0.0, changes[changes.len() - 1]]);
        let mut panel =
            Panel::new(format!("{name}, {all_rows} rows"), axis, ("power, %", [0.0, 101.0]));
        for test in 0..cells[0].1.len() {
            let curve = |sds: f64| {
                cells.iter().map(move |(change, powers)| {
                    (*change, (powers[test].mean() + sds * powers[test].sd()).clamp(0.0, 100.0))
                })
            };
            panel = panel
                .with(
                    "",
                    TEST_COLOURS[test],
                    Shape::Band(curve(1.0).chain(curve(-1.0).rev()).collect()),
                )
                .with(TESTS[test], TEST_COLOURS[test], Shape::Line(curve(0.0).collect()));
        }
        self.panels.push(panel);
        Ok(())
    }

    fn save(&self, name: &str, report: &Report) -> Result<()> {
        let heads = [&["Problem", "Rows", "δ"][..], &TESTS].concat();
        report.table(name, &heads[..self.rows[0].len()], &self.rows)?;
        report.figure(name, 3, &self.panels)
    }
}

pub fn synthetic(effort: Effort, report: &Report) -> Result<()> {
    let problems = [
        ("Shift", Synthetic::Shift as fn(f64) -> Synthetic, [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]),
        ("Dilation", Synthetic::Dilation, [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]),
        ("Bump", Synthetic::Bump, [0.0, 0.02, 0.04, 0.06, 0.08, 0.12]),
        ("Sphere", Synthetic::Sphere, [0.0, 0.02, 0.04, 0.06, 0.08, 0.1]),
    ];
    let mut curves = Curves::default();
    for (name, problem, changes) in problems {
        for all_rows in [200, 400, 800] {
            curves.add((name, all_rows), &changes, effort, |change, effort| {
                let held_out = on_held_out_rows(&problem(change), all_rows, effort)?;
                // These two learn nothing, so the paper does not repeat them either.
                let all =
                    on_all_rows(&problem(change), all_rows, Effort { replicas: 1, ..effort })?;
                Ok(held_out.into_iter().chain(all).collect())
            })?;
        }
    }
    curves.save("curves", report)
}

pub fn digits(digits: &Digits, effort: Effort, report: &Report) -> Result<()> {
    let mut curves = Curves::default();
    for (quality, name) in QUALITIES.into_iter().enumerate() {
        for all_rows in [100, 300, 500] {
            curves.add(
                (&format!("Digits, {name} fakes"), all_rows),
                &[0.0, 0.1, 0.2, 0.4, 0.6],
                effort,
                |share, effort| {
                    Ok(on_held_out_rows(&digits.problem(quality, share), all_rows, effort)?.into())
                },
            )?;
        }
    }
    curves.save("digits", report)
}
