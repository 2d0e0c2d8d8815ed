//! What the panels of one picture share.

use super::axis::Axis;
use super::panel::{Canvas, Mark};
use super::style::{GREY, SIDES};
use crate::report::study::Study;
use anyhow::Result;
use plotters::style::RGBColor;
use samedist::text::shortened;
use samedist::{Height, Question, Sample, Witness};

/// Rows of each sample that are drawn as points.
const POINTS: usize = 500;

/// What the panels share.
pub struct Scene<'a> {
    pub study: &'a Study<'a>,
    /// The function to draw, if the method has one.
    pub function: Option<&'a Witness>,
    /// Where the columns that are not drawn are held.
    pub anchor: Vec<f64>,
    /// The rows to draw, for each sample. A heavy row repeats.
    pub rows: Vec<Vec<usize>>,
    /// Whether there are columns that are not drawn.
    pub sliced: bool,
}

impl<'a> Scene<'a> {
    pub fn new(study: &'a Study, sliced: bool) -> Self {
        let Study { outcome, data, .. } = study;
        let rows = study.report.sampled_rows(POINTS);
        let median = |column| {
            let cells = rows.iter().flatten().map(|&row| data.cell(row, column));
            let mut cells = Vec::from_iter(cells.filter(|cell| !cell.is_nan()));
            cells.sort_by(f64::total_cmp);
            cells.get(cells.len() / 2).copied().unwrap_or(f64::NAN)
        };
        let anchor = match outcome.locations.first() {
            Some(best) => best.point.clone(),
            None => (0..data.fields.len()).map(median).collect(),
        };
        Self {
            study,
            function: outcome.surface.as_ref().or(outcome.witness.as_ref()),
            anchor,
            rows,
            sliced,
        }
    }

    /// The function at the anchor, with some columns set to each of `points` in turn.
    pub fn heights<const N: usize>(
        &self,
        columns: [usize; N],
        points: &[[f64; N]],
    ) -> Result<Option<Vec<Height>>> {
        let Some(function) = self.function else { return Ok(None) };
        let mut heights = Vec::new();
        for points in points.chunks(((1 << 20) / self.anchor.len()).max(1)) {
            let mut cells = self.anchor.repeat(points.len());
            for (row, point) in cells.chunks_mut(self.anchor.len()).zip(points) {
                columns.iter().zip(point).for_each(|(&column, &cell)| row[column] = cell);
            }
            heights.extend(function.heights(Sample::row_major(&cells, self.anchor.len())?)?);
        }
        Ok(Some(heights))
    }

    /// What a high witness means, and what a low one does.
    pub fn meanings(&self) -> [&'static str; 2] {
        match self.study.question() {
            Question::TwoSample => ["X is more common", "Y is more common"],
            Question::GoodnessOfFit => {
                ["more rows than the model expects", "fewer rows than the model expects"]
            }
            Question::Independence => {
                ["together more often than by chance", "together less often than by chance"]
            }
            _ => ["the witness is high", "the witness is low"],
        }
    }

    pub fn witness_title(&self) -> &'static str {
        match (self.study.outcome.rejected(), self.study.question()) {
            (false, _) => "The data (any pattern here may be chance)",
            (_, Question::TwoSample) => "Where the samples differ",
            (_, Question::GoodnessOfFit) => "Where the model is wrong",
            (_, Question::Independence) => "Which values go together",
            _ => "What the test found",
        }
    }

    /// A sample's name in a legend.
    pub fn sample_name(&self, side: usize) -> String {
        match self.study.question() {
            Question::TwoSample => {
                format!("{}: {}", ["X", "Y"][side], shortened(&self.study.data.titles[side], 24))
            }
            _ => "rows of the data".into(),
        }
    }

    pub fn sample_colour(&self, side: usize) -> RGBColor {
        if self.rows.len() == 2 { SIDES[side] } else { GREY }
    }

    /// The mark of the rows of X or of Y.
    pub fn mark(&self, side: usize) -> Mark {
        [Mark::Dot, Mark::Triangle][side](self.sample_colour(side))
    }

    /// A legend's line on what the shares of a histogram stand for, unless on the rows as they came.
    pub fn weighting_note(&self) -> Option<(Mark, String)> {
        self.study.report.weighting().map(|words| (Mark::Nothing, format!("shares are {words}")))
    }

    /// The same for points.
    pub fn sizes_note(&self) -> Option<(Mark, String)> {
        let words = "rows are drawn by weight; large marks count more";
        self.study.report.weighting().map(|_| (Mark::Nothing, words.into()))
    }

    /// Each of a sample's rows to draw, and how many it stands for.
    pub fn points(&self, side: usize) -> impl Iterator<Item = (usize, usize)> {
        self.rows[side].chunk_by(|a, b| a == b).map(|copies| (copies[0], copies.len()))
    }

    /// A row's position on the axes of two columns.
    pub fn position(&self, axes: [&Axis; 2], row: usize) -> Option<(f64, f64)> {
        let [x, y] = axes.map(|axis| axis.scattered(self.study.data.cell(row, axis.column), row));
        x.zip(y)
    }

    /// Draws each row that has a `place`, with the `mark` for its sample and itself.
    pub fn scatter(
        &self,
        canvas: &Canvas,
        place: impl Fn(usize) -> Option<(f64, f64)>,
        mark: impl Fn(usize, usize) -> Mark,
    ) -> Result<()> {
        let points = (0..self.rows.len()).flat_map(|side| {
            self.points(side).enumerate().map(move |(turn, point)| (turn, side, point))
        });
        // The samples take turns, so that neither covers the other.
        let mut points = Vec::from_iter(points);
        points.sort_unstable();
        for (_, side, (row, copies)) in points {
            if let Some(position) = place(row) {
                mark(side, row).plot_copies(canvas, position, copies)?;
            }
        }
        Ok(())
    }
}
