//! A result as an SVG picture: the data, what the test found in it, and the null distribution.

mod axis;
mod line;
mod map;
mod null;
mod panel;

use crate::report::Study;
use anyhow::Result;
use axis::Axis;
use panel::{Area, font};
use plotters::prelude::*;
use samedist::{Height, Question, Sample, Witness};
use samedist_cli::text::shortened;

const PANEL: (u32, u32) = (450, 500);
const HEADING: u32 = 74;
/// Rows of each sample that are drawn as points.
const POINTS: usize = 500;
/// Test locations that are marked.
const MARKED: usize = 5;

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const SIDES: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const SCORE: RGBColor = RGBColor(0, 158, 115);
const OBSERVED: RGBColor = RGBColor(204, 121, 167);
const GREY: RGBColor = RGBColor(90, 90, 90);

/// What the panels share.
struct Scene<'a> {
    study: &'a Study<'a>,
    /// The function to draw, if the method has one.
    function: Option<&'a Witness>,
    /// Where the columns that are not drawn are held.
    anchor: Vec<f64>,
    /// The rows to draw, for each sample.
    rows: Vec<Vec<usize>>,
    /// Whether there are columns that are not drawn.
    sliced: bool,
}

type Drawing<'a> = Box<dyn Fn(&Area) -> Result<()> + 'a>;

pub fn svg(study: &Study) -> Result<String> {
    let (outcome, telling) = (study.outcome, study.telling_columns());
    let axes: Vec<Axis> = shown_columns(study, &telling)
        .into_iter()
        .map(|column| Axis::of_column(study, column))
        .collect();
    let scene = &Scene::new(study, telling.len() > axes.len());
    let mut panels: Vec<Drawing> = Vec::new();
    match &axes[..] {
        [x, y] => {
            let grid = std::rc::Rc::new(map::Grid::new(scene, x, y)?);
            let shared = grid.clone();
            panels.push(Box::new(move |area| shared.witness(area)));
            if outcome.surface.is_some() {
                panels.push(Box::new(move |area| grid.score(area)));
            } else if study.question() == Question::TwoSample {
                panels.push(Box::new(move |area| {
                    let halves = area.split_evenly((2, 1));
                    line::histogram(scene, x, &halves[0]).and(line::histogram(scene, y, &halves[1]))
                }));
            }
        }
        axes => {
            let x = &axes[0];
            panels.push(Box::new(move |area| line::histogram(scene, x, area)));
            panels.push(Box::new(move |area| line::witness(scene, x, area)));
        }
    }
    panels.push(Box::new(|area| null::draw(outcome, area)));

    let (mut svg, width) = (String::new(), PANEL.0 * panels.len() as u32);
    let root = SVGBackend::with_string(&mut svg, (width, HEADING + PANEL.1)).into_drawing_area();
    root.fill(&WHITE)?;
    let heading = format!("{} ({})", capitalised(outcome.verdict()), study.p_value());
    root.draw(&Text::new(heading, (16, 14), font(24)))?;
    let subject = study
        .model
        .iter()
        .fold(study.data.labels[0].clone(), |sample, model| format!("{sample} against {model}"));
    let subject = match &study.data.labels[..] {
        [x, y] if x != y => format!("X is {}, and Y is {}", shortened(x, 36), shortened(y, 36)),
        _ => shortened(&subject, 84),
    };
    root.draw(&Text::new(
        format!("{}: {subject}", outcome.method.title()),
        (16, 46),
        font(16).color(&GREY),
    ))?;
    let areas = root.margin(HEADING, 0, 0, 0).split_evenly((1, panels.len()));
    panels.iter().zip(&areas).try_for_each(|(draw, area)| draw(area))?;
    root.present()?;
    drop((areas, root));
    Ok(svg)
}

fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

/// One or two columns: the most telling, and for two variables one of each.
fn shown_columns(study: &Study, telling: &[usize]) -> Vec<usize> {
    let split = study.data.tables[0].width();
    let mut shown = match study.question() {
        Question::Independence => {
            let best =
                |first: bool| telling.iter().copied().find(|&column| (column < split) == first);
            vec![best(true).unwrap_or(0), best(false).unwrap_or(split)]
        }
        _ if telling.is_empty() => vec![0],
        _ => telling.iter().copied().take(2).collect(),
    };
    if telling.len() <= 2 {
        shown.sort_unstable();
    }
    shown
}

impl<'a> Scene<'a> {
    fn new(study: &'a Study, sliced: bool) -> Self {
        let Study { outcome, data, .. } = study;
        let rows = study.sampled_rows(POINTS);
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
    fn heights<const N: usize>(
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
    fn meanings(&self) -> [&'static str; 2] {
        match self.study.question() {
            Question::TwoSample => ["X is more common", "Y is more common"],
            Question::GoodnessOfFit => {
                ["more rows than the model expects", "fewer rows than the model expects"]
            }
            Question::Independence => {
                ["together more often than by chance", "together less often than by chance"]
            }
        }
    }

    fn witness_title(&self) -> &'static str {
        match (self.study.outcome.rejected(), self.study.question()) {
            (false, _) => "The data (any pattern here may be chance)",
            (_, Question::TwoSample) => "Where the samples differ",
            (_, Question::GoodnessOfFit) => "Where the model is wrong",
            (_, Question::Independence) => "Which values go together",
        }
    }

    /// A sample's name in a legend.
    fn sample_name(&self, side: usize) -> String {
        match self.study.question() {
            Question::TwoSample => {
                format!("{}: {}", ["X", "Y"][side], shortened(&self.study.data.labels[side], 24))
            }
            _ => "rows of the data".into(),
        }
    }

    fn sample_colour(&self, side: usize) -> RGBColor {
        if self.rows.len() == 2 { SIDES[side] } else { GREY }
    }
}
