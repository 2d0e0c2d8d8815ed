//! What the panels of one picture share.

use super::style::{GREY, SIDES};
use crate::report::study::Study;
use anyhow::Result;
use plotters::style::RGBColor;
use samedist::text::shortened;
use samedist::{Height, Question, Sample, Witness};

/// Rows of each sample that are drawn as points.
const POINTS: usize = 500;
/// Test locations that are marked.
pub const MARKED: usize = 5;

/// What the panels share.
pub struct Scene<'a> {
    pub study: &'a Study<'a>,
    /// The function to draw, if the method has one.
    pub function: Option<&'a Witness>,
    /// Where the columns that are not drawn are held.
    pub anchor: Vec<f64>,
    /// The rows to draw, for each sample.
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
}
