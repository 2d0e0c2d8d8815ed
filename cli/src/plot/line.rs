//! Panels along one column: the samples' histograms, and the witness.

use super::axis::{Axis, percentages};
use super::panel::{Area, Canvas, Mark, bars, frame, location_legend};
use super::scene::{MARKED, Scene};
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
            capitalised(&format!("{} (p = {})", change.text(), number(p_value)))
        }
        (None, Some(_)) => capitalised(&format!("{} in this column", study.report.nothing_found())),
        _ => "How the rows are spread".into(),
    }
}

pub fn histogram(scene: &Scene, x: &Axis, area: &Area) -> Result<()> {
    let Scene { study, .. } = scene;
    let tables = &study.data.tables;
    let fewest = tables.iter().map(|table| table.rows()).min().unwrap_or(0);
    let edges = x.bins(((fewest as f64).cbrt() * 4.0).clamp(8.0, 50.0) as usize);
    let (mut legend, mut shares) = (Vec::new(), Vec::new());
    for (side, table) in tables.iter().enumerate() {
        let cells = table.column(x.column);
        let missing =
            100.0 * cells.clone().filter(|cell| cell.is_nan()).count() as f64 / table.rows() as f64;
        let remark =
            if missing >= 1.0 { format!(" ({missing:.0}% missing)") } else { String::new() };
        legend.push((
            Mark::Patch(scene.sample_colour(side).mix(0.55)),
            scene.sample_name(side) + &remark,
        ));
        shares.push(percentages(&edges, cells.filter_map(|cell| x.position(cell)), table.rows()));
    }
    let y = Axis::upward("% of rows", shares.iter().flatten().copied().fold(0.0, f64::max));
    let canvas = frame(area, &finding(study, x.column), [x, &y], &legend)?;
    for (side, shares) in shares.iter().enumerate() {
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
            let outline = edges
                .windows(2)
                .zip(shares)
                .flat_map(|(bin, &share)| [(bin[0], share), (bin[1], share)]);
            canvas.draw(&PathElement::new(Vec::from_iter(outline), colour))?;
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
