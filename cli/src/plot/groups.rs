//! More than two groups along one column: a histogram for each, one above another.

use super::axis::Axis;
use super::line::{Histogram, finding};
use super::panel::{Area, Mark, font, frame};
use super::scene::Scene;
use super::style::{GREY, SIDES};
use crate::report::study::Study;
use anyhow::Result;
use plotters::prelude::*;
use samedist::text::number;

/// Groups whose histograms are still tall enough to read.
const GROUPS: usize = 8;
/// Pixels of a group's band that its name takes.
const NAME_PIXELS: f64 = 18.0;
/// The share of its place that the bar of a label or a count leaves free on each side.
const BAR_GAP: f64 = 0.1;
const USUAL: RGBColor = SIDES[0];
const UNUSUAL: RGBColor = SIDES[1];

/// The p-value with which a group stands out in a column or, if the test names no columns, at all.
fn standing(study: &Study, column: usize, group: usize) -> Option<f64> {
    let (report, own) = (&study.outcome.columns[column], &study.outcome.groups[group]);
    if report.p_value.is_none() {
        return study.report.unusual_groups().contains(&group).then_some(own.p_value);
    }
    let listed = own.columns.iter().find(|found| found.column == column);
    let is_named = report.change.is_some() && report.group == Some(group);
    listed.map(|found| found.p_value).or(report.p_value.filter(|_| is_named))
}

/// The groups to draw, in their own order. Those that stand out get a place first.
fn shown_groups(study: &Study, column: usize) -> Vec<usize> {
    let groups = 0..study.outcome.groups.len();
    let (mut unusual, usual): (Vec<_>, Vec<_>) =
        groups.partition(|&group| standing(study, column, group).is_some());
    unusual.sort_by_key(|&group| study.outcome.columns[column].group != Some(group));
    // One usual group stays for comparison, if there is one.
    unusual.truncate(GROUPS - usual.len().min(1));
    let mut shown = Vec::from_iter(unusual.into_iter().chain(usual).take(GROUPS));
    shown.sort_unstable();
    shown
}

pub fn histograms(scene: &Scene, x: &Axis, area: &Area) -> Result<()> {
    let Scene { study, .. } = scene;
    let (shown, groups) = (shown_groups(study, x.column), &study.outcome.groups);
    let edges = Histogram::edges(scene, x);
    let own = Vec::from_iter(shown.iter().map(|&group| Histogram::new(scene, x, &edges, [group])));
    let all = Histogram::new(scene, x, &edges, 0..groups.len());
    let tallest = own.iter().chain([&all]).map(Histogram::top).fold(f64::MIN_POSITIVE, f64::max);

    let p_value = |group: usize| standing(study, x.column, group);
    let mut legend = vec![
        (Mark::Patch(USUAL.mix(0.55)), "a group's rows, as shares".into()),
        (Mark::Line(GREY), "all groups together".into()),
    ];
    if shown.iter().any(|&group| p_value(group).is_some()) {
        legend.insert(1, (Mark::Patch(UNUSUAL.mix(0.55)), "a group that stands out".into()));
    }
    legend.extend(scene.weighting_note());
    if shown.len() < groups.len() {
        let note = format!("{} of the {} groups are drawn", shown.len(), groups.len());
        legend.push((Mark::Nothing, note));
    }
    let mut y = Axis::of_levels(String::new(), vec![(0.0, String::new()); shown.len()]);
    y.most_ticks = 0;
    let canvas = frame(area, &finding(study, x.column), [x, &y], &legend)?;

    let band_pixels = f64::from(canvas.dim_in_pixel().1) / shown.len() as f64;
    let height = (1.0 - NAME_PIXELS / band_pixels) / tallest;
    let gap = if x.whole { BAR_GAP } else { 0.0 };
    for (band, (&group, histogram)) in shown.iter().zip(&own).enumerate() {
        let base = y.range.end - 1.0 - band as f64;
        let colour = if p_value(group).is_some() { UNUSUAL } else { USUAL };
        for (bin, share) in edges.windows(2).zip(&histogram.shares).filter(|bar| *bar.1 > 0.0) {
            let corners = [(bin[0] + gap, base), (bin[1] - gap, base + height * share)];
            canvas.draw(&Rectangle::new(corners, colour.mix(0.55).filled()))?;
        }
        let outline = all.outline(&edges).map(|(at, share)| (at, base + height * share));
        canvas.draw(&PathElement::new(Vec::from_iter(outline), GREY))?;
        let mark = p_value(group).map(|p_value| format!(" stands out (p = {})", number(p_value)));
        let name = study.report.group_name(group) + &mark.unwrap_or_default();
        let corner = (x.along(0.02), base + 1.0 - 0.2 * NAME_PIXELS / band_pixels);
        canvas.draw(&Text::new(name + &histogram.remark(), corner, font(14)))?;
    }
    Ok(())
}
