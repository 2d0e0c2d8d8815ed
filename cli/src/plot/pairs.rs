//! Paired samples in one column: each pair as a point, beside the line of no change.

use super::axis::Axis;
use super::panel::{Area, Mark, frame};
use super::scene::Scene;
use super::style::{GREY, SIDES};
use anyhow::Result;
use plotters::prelude::*;
use std::collections::BTreeMap;

pub fn scatter(scene: &Scene, column: usize, area: &Area) -> Result<()> {
    let Scene { study, .. } = scene;
    let [x, y] = [0, 1].map(|side| {
        let axis = Axis::of_column(study, column);
        axis.with_title(|title| format!("{title} in {}", study.report.group_name(side)))
    });
    let mut legend = vec![
        (Mark::Dot(SIDES[0]), "a pair".into()),
        (Mark::Line(GREY), "where X and Y are equal".into()),
    ];
    legend.extend(scene.sizes_note());
    let canvas = frame(area, "Each row against its partner", [&x, &y], &legend)?;
    canvas.draw(&PathElement::new([x.range.start, x.range.end].map(|end| (end, end)), GREY))?;

    // The rows of a larger set go with its rows in Y in turn.
    let mut partners = BTreeMap::<u64, Vec<usize>>::new();
    let [x_rows, y_rows] = study.outcome.rows;
    for row in (x_rows..x_rows + y_rows).rev() {
        partners.entry(study.pair_of(row)).or_default().push(row);
    }
    for (row, copies) in scene.points(0) {
        let Some(partner) = partners.get_mut(&study.pair_of(row)).and_then(Vec::pop) else {
            continue;
        };
        let place = |axis: &Axis, row: usize| axis.scattered(study.data.cell(row, column), row);
        if let Some(position) = place(&x, row).zip(place(&y, partner)) {
            Mark::Dot(SIDES[0]).plot_copies(&canvas, position, copies)?;
        }
    }
    Ok(())
}
