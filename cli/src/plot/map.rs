//! Panels over two columns: the rows as points, on the witness or the score as shading.

use super::axis::{Axis, MARKED};
use super::panel::{Area, Canvas, Mark, frame, location_legend};
use super::scene::Scene;
use super::style::{GREY, SCORE, SIDES};
use anyhow::Result;
use plotters::prelude::*;
use samedist::Height;

/// Cells along each side, fewer where the witness has very many columns to read.
const CELLS: usize = 88;
const SHADES: f64 = 5.0;
/// The share of rows that is picked out where there is no function to shade by.
const PICKED: f64 = 0.1;

pub struct Grid<'a> {
    scene: &'a Scene<'a>,
    axes: [&'a Axis; 2],
    edges: [Vec<f64>; 2],
    /// Row after row of cells, from the bottom.
    heights: Option<Vec<Height>>,
}

impl<'a> Grid<'a> {
    pub fn new(scene: &'a Scene, x: &'a Axis, y: &'a Axis) -> Result<Self> {
        let cells = ((1e6 / scene.anchor.len() as f64).sqrt() as usize).clamp(8, CELLS);
        let edges = [x.bins(cells), y.bins(cells)];
        let middle = |axis: &Axis, bin: &[f64]| axis.cell(0.5 * (bin[0] + bin[1]));
        let points = edges[1]
            .windows(2)
            .flat_map(|up| edges[0].windows(2).map(|across| [middle(x, across), middle(y, up)]));
        let heights = scene.heights([x.column, y.column], &Vec::from_iter(points))?;
        Ok(Self { scene, axes: [x, y], edges, heights })
    }

    pub fn witness(&self, area: &Area) -> Result<()> {
        let scene = self.scene;
        let mut legend = Vec::from_iter(
            (0..scene.rows.len()).map(|side| (scene.mark(side), scene.sample_name(side))),
        );
        let Some(heights) = &self.heights else { return self.picked_rows(area, legend) };
        legend.extend(
            SIDES
                .iter()
                .zip(scene.meanings())
                .map(|(&colour, meaning)| (Mark::Patch(tint(colour, 0.8)), meaning.into())),
        );
        legend.extend(self.slice_note().into_iter().chain(scene.sizes_note()));
        let canvas = frame(area, scene.witness_title(), self.axes, &legend)?;
        self.shade(&canvas, &Vec::from_iter(heights.iter().map(|height| height.witness)), SIDES)?;
        self.points(&canvas, |side, _| scene.mark(side))
    }

    pub fn score(&self, area: &Area) -> Result<()> {
        let scores = Vec::from_iter(self.heights.iter().flatten().map(|height| height.score));
        let top = scores.iter().copied().fold(0.0, f64::max);
        let mut legend = vec![
            (
                Mark::Patch(tint(SCORE, 1.0)),
                format!("darker is stronger evidence, up to a score of {top:.0}"),
            ),
            location_legend(),
            (Mark::Dot(GREY), "rows of the data".into()),
        ];
        legend.extend(self.slice_note());
        let canvas = frame(area, "Where the evidence is strongest", self.axes, &legend)?;
        self.shade(&canvas, &scores, [SCORE; 2])?;
        self.points(&canvas, |_, _| Mark::Dot(GREY))?;
        self.locations(&canvas)
    }

    fn locations(&self, canvas: &Canvas) -> Result<()> {
        for (index, location) in
            self.scene.study.outcome.locations.iter().enumerate().take(MARKED).rev()
        {
            if let [Some(x), Some(y)] =
                self.axes.map(|axis| axis.position(location.point[axis.column]))
            {
                Mark::Location(index + 1).plot(canvas, (x, y))?;
            }
        }
        Ok(())
    }

    fn picked_rows(&self, area: &Area, mut legend: Vec<(Mark, String)>) -> Result<()> {
        let (scene, picked) = (self.scene, Mark::Triangle(SIDES[1]));
        let share = |row: usize| scene.study.outcome.row_witness.get(row).copied().unwrap_or(0.0);
        let mut shares = Vec::from_iter(scene.rows[0].iter().map(|&row| share(row)));
        shares.sort_by(|a, b| b.total_cmp(a));
        let cut = if scene.rows.len() == 1 {
            shares[(PICKED * shares.len() as f64) as usize]
        } else {
            f64::INFINITY
        };
        legend.extend(
            (shares[0] > cut).then(|| (picked, "the rows that carry the most evidence".into())),
        );
        legend.extend(scene.study.outcome.locations.first().map(|_| location_legend()));
        legend.extend(scene.sizes_note());
        let canvas = frame(area, scene.witness_title(), self.axes, &legend)?;
        self.points(&canvas, |side, row| if share(row) > cut { picked } else { scene.mark(side) })?;
        self.locations(&canvas)
    }

    fn slice_note(&self) -> Option<(Mark, String)> {
        let held = if self.scene.study.outcome.locations.is_empty() {
            "their medians"
        } else {
            "the best location"
        };
        self.scene
            .sliced
            .then(|| (Mark::Nothing, format!("shading holds the other columns at {held}")))
    }

    fn points(&self, canvas: &Canvas, mark: impl Fn(usize, usize) -> Mark) -> Result<()> {
        self.scene.scatter(canvas, |row| self.scene.position(self.axes, row), mark)
    }

    /// Shades positive values in the first colour and negative ones in the second. Neighbours of
    /// one shade share a rectangle, which keeps the file small.
    fn shade(&self, canvas: &Canvas, values: &[f64], colours: [RGBColor; 2]) -> Result<()> {
        let top = values.iter().map(|value| value.abs()).fold(0.0, f64::max);
        let shades =
            Vec::from_iter(values.iter().map(|value| (SHADES * value / top).round() as i32));
        // Without a rejection, the shading must not look like a finding.
        let strength = if self.scene.study.outcome.rejected() { 1.0 } else { 0.3 };
        let [across, up] = &self.edges;
        for (row, band) in shades.chunks(across.len() - 1).zip(up.windows(2)) {
            let mut start = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let corners = [(across[start], band[0]), (across[start + run.len()], band[1])];
                let colour = tint(
                    colours[usize::from(run[0] < 0)],
                    strength * f64::from(run[0].abs()) / SHADES,
                );
                if run[0] != 0 {
                    canvas.draw(&Rectangle::new(corners, colour.filled()))?;
                }
                start += run.len();
            }
        }
        Ok(())
    }
}

/// A colour pale enough for points to show on it.
fn tint(colour: RGBColor, strength: f64) -> RGBAColor {
    let pale = |channel: u8| (255.0 - 0.55 * strength * f64::from(255 - channel)) as u8;
    RGBColor(pale(colour.0), pale(colour.1), pale(colour.2)).into()
}
