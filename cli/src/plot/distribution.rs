//! Panels of one column against its distribution function.

use super::axis::{Axis, MARKED};
use super::panel::{Area, Mark, frame};
use super::style::{GREY, SIDES};
use crate::report::study::Study;
use anyhow::{Result, anyhow, bail};
use plotters::prelude::*;
use samedist::goodness_of_fit::Model;
use statrs::function::erf::erfc_inv;
use std::f64::consts::SQRT_2;

/// A value is drawn if its normal score is this far past the last one's, so the far tails are all there.
const SPACING: f64 = 0.02;
/// About the largest normal score whose probability f64 can tell from 1.
const FARTHEST: f64 = 8.0;
const SAMPLE: RGBColor = SIDES[0];
const MODEL: RGBColor = SIDES[1];

/// A value, and the shares that lie below it and up to it.
struct Point {
    value: f64,
    in_sample: [f64; 2],
    in_model: [f64; 2],
}

pub struct Curves<'a> {
    study: &'a Study<'a>,
    column: usize,
    points: Vec<Point>,
}

/// That of the middle of a value's share.
fn normal_score([below, at]: [f64; 2]) -> f64 {
    (-SQRT_2 * erfc_inv(below + at)).clamp(-FARTHEST, FARTHEST)
}

impl<'a> Curves<'a> {
    pub fn new(study: &'a Study, column: usize) -> Result<Self> {
        let mut cells = Vec::from_iter(study.data.tables[0].column(column).zip(0..));
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut points, mut passed, mut last) = (Vec::new(), 0, f64::MIN);
        for tied in cells.chunk_by(|a, b| a.0 == b.0) {
            let in_sample =
                [passed, passed + tied.len()].map(|rows| rows as f64 / cells.len() as f64);
            passed += tied.len();
            if normal_score(in_sample) < last + SPACING {
                continue;
            }
            let (value, row) = tied[tied.len() / 2];
            let in_model = match study.distribution {
                Some(Model::Cdf { at, below }) => {
                    [below.unwrap_or(at), at].map(|from| from.get(row, column))
                }
                Some(Model::CdfFunction(cdf)) => {
                    cdf(column, value).map_err(|cause| anyhow!(cause))?
                }
                _ => bail!("the model has no distribution function"),
            };
            points.push(Point {
                value,
                in_sample,
                in_model: in_model.map(|share| share.clamp(0.0, 1.0)),
            });
            last = normal_score(in_sample);
        }
        Ok(Self { study, column, points })
    }

    /// The two distribution functions, which show the middle well.
    pub fn functions(&self, area: &Area) -> Result<()> {
        let x = Axis::of_column(self.study, self.column);
        let y = Axis::spanning("share at or below", [0.0, 1.0]);
        let ranked = self.study.outcome.locations.iter().zip(1..=MARKED);
        let marks =
            ranked.filter_map(|(found, rank)| Some((x.position(found.point[self.column])?, rank)));
        let marks = Vec::from_iter(marks.filter(|_| self.study.outcome.rejected()));
        let mut legend = vec![
            (Mark::Line(SAMPLE), "the sample".into()),
            (Mark::Line(MODEL), "the model, at the sample's values".into()),
        ];
        legend.extend(
            marks.first().map(|mark| (Mark::Location(mark.1), "where they differ most".into())),
        );
        let canvas =
            frame(area, &super::line::finding(self.study, self.column), [&x, &y], &legend)?;
        let placed = Vec::from_iter(
            self.points.iter().filter_map(|point| Some((x.position(point.value)?, point))),
        );
        let path = |shares: fn(&Point) -> [f64; 2]| {
            Vec::from_iter(
                placed.iter().flat_map(|&(at, point)| shares(point).map(|share| (at, share))),
            )
        };
        canvas.draw(&PathElement::new(path(|point| point.in_model), MODEL.stroke_width(3)))?;
        canvas.draw(&PathElement::new(path(|point| point.in_sample), SAMPLE.stroke_width(2)))?;
        marks
            .into_iter()
            .rev()
            .try_for_each(|(at, rank)| Mark::Location(rank).plot(&canvas, (at, 0.0)))
    }

    /// A quantile plot on the normal scale, which shows the tails well.
    pub fn normal_scores(&self, area: &Area) -> Result<()> {
        let scores = |point: &Point| (normal_score(point.in_sample), normal_score(point.in_model));
        let scores = Vec::from_iter(self.points.iter().map(scores));
        let x = Axis::spanning(
            "normal score of the rank",
            scores.iter().map(|score| score.0).chain([-1.0, 1.0]),
        );
        let ends = [x.range.start, x.range.end];
        let y = Axis::spanning(
            "normal score under the model",
            scores.iter().map(|score| score.1).chain(ends),
        );
        let mut legend = vec![
            (Mark::Dot(SAMPLE), "a value; above the line, it is too high".into()),
            (Mark::Line(GREY), "a perfect fit".into()),
        ];
        let is_clipped = scores.iter().any(|score| score.1.abs() >= FARTHEST);
        legend.extend(
            is_clipped.then(|| (Mark::Nothing, format!("Scores past {FARTHEST} are drawn there."))),
        );
        let canvas = frame(area, "The same, with the tails stretched", [&x, &y], &legend)?;
        canvas.draw(&PathElement::new(ends.map(|end| (end, end)), GREY))?;
        scores.into_iter().try_for_each(|position| Mark::Dot(SAMPLE).plot(&canvas, position))
    }
}
