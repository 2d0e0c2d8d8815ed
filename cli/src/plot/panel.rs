//! The frame of a picture, and of a panel: its title, its axes, and its legend underneath.

use super::axis::Axis;
use super::style::GREY;
use anyhow::Result;
use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The width and height of a whole panel.
pub const PANEL: (u32, u32) = (450, 500);
const HEADING: u32 = 74;
pub const LEGEND_LINE: i32 = 18;
/// Lines of legend that a whole panel has room for, however few it needs.
const LEGEND_LINES: usize = 5;

pub fn font(size: i32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&BLACK)
}

/// An SVG file with a heading and a subject, and below them contents of this size.
pub fn picture(
    (width, height): (u32, u32),
    [heading, subject]: [&str; 2],
    contents: impl FnOnce(&Area) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    let root = SVGBackend::with_string(&mut svg, (width, HEADING + height)).into_drawing_area();
    root.fill(&WHITE)?;
    root.draw(&Text::new(heading, (16, 14), font(24)))?;
    root.draw(&Text::new(subject, (16, 46), font(16).color(&GREY)))?;
    contents(&root.margin(HEADING, 0, 0, 0))?;
    root.present()?;
    drop(root);
    Ok(svg)
}

/// A way of drawing something, which a legend can show.
#[derive(Clone, Copy)]
pub enum Mark {
    Dot(RGBColor),
    /// The second sample has its own shape, so that colour is not the only cue.
    Triangle(RGBColor),
    Patch(RGBAColor),
    Line(RGBColor),
    /// A test location, with its rank.
    Location(usize),
    /// Only text.
    Nothing,
}

impl Mark {
    pub fn draw(self, area: &Area, pixel: (i32, i32)) -> Result<()> {
        self.draw_scaled(area, pixel, 1.0)
    }

    /// Only dots and triangles have a `scale`.
    fn draw_scaled(self, area: &Area, (x, y): (i32, i32), scale: f64) -> Result<()> {
        match self {
            Self::Dot(colour) => {
                area.draw(&Circle::new((x, y), 2.5 * scale, colour.mix(0.75).filled()))?
            }
            Self::Triangle(colour) => {
                area.draw(&TriangleMarker::new((x, y), 4.0 * scale, colour.mix(0.75).filled()))?
            }
            Self::Patch(colour) => {
                area.draw(&Rectangle::new([(x - 7, y - 6), (x + 7, y + 6)], colour.filled()))?
            }
            Self::Line(colour) => {
                area.draw(&PathElement::new([(x - 8, y), (x + 8, y)], colour.stroke_width(2)))?
            }
            Self::Location(rank) => {
                area.draw(&Circle::new((x, y), 8, WHITE.filled()))?;
                area.draw(&Circle::new(
                    (x, y),
                    8,
                    BLACK.stroke_width(if rank == 1 { 2 } else { 1 }),
                ))?;
                area.draw(&Text::new(
                    rank.to_string(),
                    (x, y),
                    font(14).pos(Pos::new(HPos::Center, VPos::Center)),
                ))?;
            }
            Self::Nothing => {}
        }
        Ok(())
    }

    /// Draws an entry of a legend.
    pub fn explain(self, area: &Area, text: &str, (x, y): (i32, i32)) -> Result<()> {
        self.draw(area, (x, y))?;
        let (left, colour) =
            if matches!(self, Self::Nothing) { (x - 8, GREY) } else { (x + 16, BLACK) };
        let style =
            font(14).color(&colour).into_text_style(area).pos(Pos::new(HPos::Left, VPos::Center));
        Ok(area.draw(&Text::new(text, (left, y), style))?)
    }

    /// Draws at a position on a panel's axes.
    pub fn plot(self, canvas: &Canvas, position: (f64, f64)) -> Result<()> {
        self.plot_copies(canvas, position, 1)
    }

    /// The same, with the area of so many marks.
    pub fn plot_copies(self, canvas: &Canvas, position: (f64, f64), copies: usize) -> Result<()> {
        let (pixel, corner) = (canvas.map_coordinate(&position), canvas.get_base_pixel());
        let pixel = (pixel.0 - corner.0, pixel.1 - corner.1);
        self.draw_scaled(&canvas.strip_coord_spec(), pixel, (copies as f64).sqrt())
    }
}

pub fn location_legend() -> (Mark, String) {
    (Mark::Location(1), "where the test looked, best first".into())
}

/// Draws all but the contents. A full-height panel leaves the same room for any usual legend, so that
/// panels side by side line up.
pub fn frame<'a>(
    area: &Area<'a>,
    title: &str,
    [x, y]: [&Axis; 2],
    legend: &[(Mark, String)],
) -> Result<Canvas<'a>> {
    let height = area.dim_in_pixel().1 as i32;
    let least = if height as u32 == PANEL.1 { LEGEND_LINES } else { 0 };
    let room = 8 + LEGEND_LINE * legend.len().max(least) as i32;
    area.draw(&Text::new(title, (70, 8), font(18)))?;
    let canvas = axes(&area.margin(32, room, 0, 0), [x, y], &y.title)?;
    for ((mark, text), line) in legend.iter().zip(0..) {
        mark.explain(area, text, (80, height - room + LEGEND_LINE * line + 13))?;
    }
    Ok(canvas)
}

/// Fills an area with two axes, and writes `upright_title` beside the second.
pub fn axes<'a>(area: &Area<'a>, [x, y]: [&Axis; 2], upright_title: &str) -> Result<Canvas<'a>> {
    let mut chart = ChartBuilder::on(area)
        .margin_left(80 - y.label_room())
        .margin_right(14)
        .x_label_area_size(x.room_below())
        .y_label_area_size(y.label_room())
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(font(14))
        .axis_desc_style(font(15))
        .axis_style(GREY)
        .x_labels(x.most_ticks)
        .y_labels(y.most_ticks)
        .x_label_formatter(&|&position| x.tick(position))
        .y_label_formatter(&|&position| y.tick(position))
        .x_desc(&x.title)
        .y_desc(upright_title)
        .draw()?;
    Ok(chart.plotting_area().clone())
}

pub fn bars(canvas: &Canvas, edges: &[f64], heights: &[f64], colour: RGBAColor) -> Result<()> {
    for (bin, &height) in edges.windows(2).zip(heights).filter(|bar| *bar.1 != 0.0) {
        canvas.draw(&Rectangle::new([(bin[0], 0.0), (bin[1], height)], colour.filled()))?;
    }
    Ok(())
}
