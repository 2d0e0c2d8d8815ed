//! Panels along one column: the samples' histograms, and the witness.

use super::axis::{Axis, MARKED, percentages};
use super::panel::{Area, Canvas, Mark, bars, frame, location_legend};
use super::scene::Scene;
use super::style::{GREY, SIDES, capitalised};
use crate::report::study::Study;
use anyhow::Result;
use plotters::prelude::*;
use samedist::text::number;

const STEPS: usize = 180;

/// What the test says of a column, as a panel's title.
pub fn finding(study: &Study, column: usize) -> String {
    let report = &study.outcome.columns[column];
    match (report.change, report.p_value) {
        (Some(change), Some(p_value)) => {
            let words = study.report.change_in(study.report.changed_group(column), change);
            capitalised(&format!("{words} (p = {})", number(p_value)))
        }
        (None, Some(_)) => capitalised(&format!("{} in this column", study.report.nothing_found())),
        _ => "How the rows are spread".into(),
    }
}

/// How the weight of some samples' rows is spread along a column, in percent.
pub struct Histogram {
    pub shares: Vec<f64>,
    missing: f64,
}

impl Histogram {
    /// As many bins as the smallest sample can fill.
    pub fn edges(scene: &Scene, x: &Axis) -> Vec<f64> {
        let fewest = scene.study.data.tables.iter().map(|table| table.rows()).min().unwrap_or(0);
        x.bins(((fewest as f64).cbrt() * 4.0).clamp(8.0, 50.0) as usize)
    }

    pub fn new(
        scene: &Scene,
        x: &Axis,
        edges: &[f64],
        samples: impl IntoIterator<Item = usize, IntoIter: Clone>,
    ) -> Self {
        let Study { data, report, .. } = scene.study;
        let weighted =
            |sample: usize| data.tables[sample].column(x.column).zip(report.weights(sample));
        let cells = samples.into_iter().flat_map(weighted);
        let total: f64 = cells.clone().map(|cell| cell.1).sum();
        let missing: f64 = cells.clone().filter(|cell| cell.0.is_nan()).map(|cell| cell.1).sum();
        let positions = cells.filter_map(|(cell, weight)| Some((x.position(cell)?, weight)));
        Self { shares: percentages(edges, positions, total), missing: 100.0 * missing / total }
    }

    pub fn top(&self) -> f64 {
        self.shares.iter().copied().fold(0.0, f64::max)
    }

    /// What follows the sample's name.
    pub fn remark(&self) -> String {
        if self.missing >= 1.0 { format!(" ({:.0}% missing)", self.missing) } else { String::new() }
    }

    pub fn outline(&self, edges: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        let bars = edges.windows(2).zip(&self.shares);
        bars.flat_map(|(bin, &share)| [(bin[0], share), (bin[1], share)])
    }
}

pub fn histogram(scene: &Scene, x: &Axis, area: &Area) -> Result<()> {
    let Scene { study, .. } = scene;
    let (tables, edges) = (&study.data.tables, Histogram::edges(scene, x));
    let histograms =
        Vec::from_iter((0..tables.len()).map(|side| Histogram::new(scene, x, &edges, [side])));
    let entry = |(side, histogram): (usize, &Histogram)| {
        let name = scene.sample_name(side) + &histogram.remark();
        (Mark::Patch(scene.sample_colour(side).mix(0.55)), name)
    };
    let mut legend = Vec::from_iter(histograms.iter().enumerate().map(entry));
    legend.extend(scene.weighting_note());
    let y = Axis::upward("% of rows", histograms.iter().map(Histogram::top).fold(0.0, f64::max));
    let canvas = frame(area, &finding(study, x.column), [x, &y], &legend)?;
    for (side, histogram @ Histogram { shares, .. }) in histograms.iter().enumerate() {
        let colour = scene.sample_colour(side);
        if x.whole {
            // Bars for one value stand side by side.
            let width = 0.8 / tables.len() as f64;
            for (edge, share) in edges.iter().zip(shares) {
                let left = edge + 0.1 + width * side as f64;
                bars(&canvas, &[left, left + width], &[*share], colour.mix(0.55))?;
            }
        } else {
            bars(&canvas, &edges, shares, colour.mix(0.4))?;
            canvas.draw(&PathElement::new(Vec::from_iter(histogram.outline(&edges)), colour))?;
        }
    }
    Ok(())
}

pub fn witness(scene: &Scene, x: &Axis, area: &Area) -> Result<()> {
    let edges = x.bins(STEPS);
    let middles = Vec::from_iter(edges.windows(2).map(|bin| [x.cell(0.5 * (bin[0] + bin[1]))]));
    let Some(heights) = scene.heights([x.column], &middles)? else { return shares(scene, x, area) };
    let y = Axis::spanning("witness", heights.iter().map(|height| height.witness).chain([0.0]));
    let mut legend = Vec::from_iter(
        SIDES
            .iter()
            .zip(scene.meanings())
            .map(|(colour, meaning)| (Mark::Patch(colour.mix(0.55)), meaning.into())),
    );
    legend.extend(scene.study.outcome.locations.first().map(|_| location_legend()));
    let canvas = frame(area, scene.witness_title(), [x, &y], &legend)?;
    let values =
        Vec::from_iter(heights.iter().map(|height| y.position(height.witness).unwrap_or(0.0)));
    for (colour, clip) in SIDES.into_iter().zip([f64::max, f64::min]) {
        let top = edges
            .windows(2)
            .zip(&values)
            .flat_map(|(bin, &value)| [(bin[0], clip(value, 0.0)), (bin[1], clip(value, 0.0))]);
        let outline = top.chain([(x.range.end, 0.0), (x.range.start, 0.0)]);
        canvas.draw(&Polygon::new(Vec::from_iter(outline), colour.mix(0.55)))?;
    }
    canvas.draw(&PathElement::new([(x.range.start, 0.0), (x.range.end, 0.0)], GREY))?;
    locations(scene, x, &canvas)
}

/// Marks the best locations, at a height of 0.
fn locations(scene: &Scene, x: &Axis, canvas: &Canvas) -> Result<()> {
    for (index, location) in scene.study.outcome.locations.iter().enumerate().take(MARKED).rev() {
        if let Some(at) = x.position(location.point[x.column]) {
            Mark::Location(index + 1).plot(canvas, (at, 0.0))?;
        }
    }
    Ok(())
}

/// For a method without a witness function: each row's share in the evidence.
fn shares(scene: &Scene, x: &Axis, area: &Area) -> Result<()> {
    let Scene { study, rows, .. } = scene;
    let rows =
        rows.iter().flatten().filter_map(|&row| Some((row, *study.outcome.row_witness.get(row)?)));
    let y = Axis::spanning("share in the evidence", rows.clone().map(|row| row.1).chain([0.0]));
    let mut legend = vec![(Mark::Dot(GREY), "a row; the higher, the more it counts".into())];
    legend.extend(study.outcome.locations.first().map(|_| location_legend()));
    let canvas = frame(area, scene.witness_title(), [x, &y], &legend)?;
    for (row, share) in rows {
        if let Some(position) =
            x.scattered(study.data.cell(row, x.column), row).zip(y.position(share))
        {
            Mark::Dot(GREY).plot(&canvas, position)?;
        }
    }
    locations(scene, x, &canvas)
}
