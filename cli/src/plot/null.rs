//! The observed statistic beside what chance alone gives.

use super::axis::{Axis, percentages};
use super::panel::{Area, Mark, bars, font, frame};
use super::style::{GREY, OBSERVED};
use anyhow::Result;
use plotters::prelude::*;
use samedist::text::number;
use samedist::{Outcome, Question};

/// An observed value further than this many widths of the null distribution would squeeze it flat.
const FARTHEST: f64 = 3.0;

pub fn draw(outcome: &Outcome, area: &Area) -> Result<()> {
    let Outcome { statistic, threshold, null_distribution: null, method, .. } = outcome;
    let low = null.iter().copied().fold(f64::INFINITY, f64::min);
    let high = null.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let farthest = if high > low { high + FARTHEST * (high - low) } else { f64::INFINITY };
    let (shown, beyond) =
        if *statistic > farthest { (high + (high - low), true) } else { (*statistic, false) };
    let origin = if null.is_empty() { 0.0 } else { shown };
    let x = Axis::spanning(method.statistic_name(), [low, high, *threshold, shown, origin]);
    let edges = x.bins(60);
    let positions = null.iter().filter_map(|&value| Some((x.position(value)?, 1.0)));
    let shares = percentages(&edges, positions, null.len() as f64);
    let y = Axis::upward(
        if null.is_empty() { "" } else { "% of resamples" },
        shares.iter().copied().fold(0.0, f64::max),
    );

    let hypothesis = match method.question() {
        Question::TwoSample => "the samples did not differ",
        Question::GoodnessOfFit => "the model were right",
        Question::Independence => "the variables were independent",
        _ => "the null hypothesis held",
    };
    let mut legend = vec![
        match null.is_empty() {
            true => (Mark::Nothing, "the null is asymptotic, so there are no resamples".into()),
            false => (Mark::Patch(GREY.mix(0.45)), format!("values if {hypothesis}")),
        },
        (
            Mark::Line(OBSERVED),
            format!(
                "observed: {}{}",
                number(*statistic),
                if beyond { ", far off to the right" } else { "" }
            ),
        ),
    ];
    if threshold.is_finite() {
        legend.push((
            Mark::Line(BLACK),
            format!("threshold: {}; beyond it, the test rejects", number(*threshold)),
        ));
    }
    let canvas = frame(area, "Could it be chance?", [&x, &y], &legend)?;
    bars(&canvas, &edges, &shares, GREY.mix(0.45))?;
    let upright = |at: f64| [(at, 0.0), (at, y.range.end)];
    if let Some(at) = x.position(*threshold) {
        canvas.draw(&PathElement::new(upright(at), BLACK.stroke_width(1)))?;
    }
    let style = OBSERVED.stroke_width(3);
    if beyond {
        let (tip, height) = (x.range.end, y.along(0.5));
        canvas.draw(&Text::new("observed", (x.along(0.78), y.along(0.58)), font(15)))?;
        canvas.draw(&PathElement::new([(x.along(0.8), height), (tip, height)], style))?;
        canvas.draw(&PathElement::new(
            [(x.along(0.96), y.along(0.53)), (tip, height), (x.along(0.96), y.along(0.47))],
            style,
        ))?;
    } else if let Some(at) = x.position(shown) {
        canvas.draw(&PathElement::new(upright(at), style))?;
    }
    Ok(())
}
