//! The frame of a panel: its title, its axes, and its legend underneath.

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
const LEGEND_LINE: i32 = 18;

pub fn font(size: i32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&BLACK)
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
    pub fn draw(self, area: &Area, (x, y): (i32, i32)) -> Result<()> {
        match self {
            Self::Dot(colour) => area.draw(&Circle::new((x, y), 2.5, colour.mix(0.75).filled()))?,
            Self::Triangle(colour) => {
                area.draw(&TriangleMarker::new((x, y), 4, colour.mix(0.75).filled()))?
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

    /// Draws at a position on a panel's axes.
    pub fn plot(self, canvas: &Canvas, position: (f64, f64)) -> Result<()> {
        let (pixel, corner) = (canvas.map_coordinate(&position), canvas.get_base_pixel());
        self.draw(&canvas.strip_coord_spec(), (pixel.0 - corner.0, pixel.1 - corner.1))
    }
}

pub fn location_legend() -> (Mark, String) {
    (Mark::Location(1), "where the test looked, best first".into())
}

/// Draws all but the contents. A full-height panel leaves the same room for any legend, so that
/// panels side by side line up.
pub fn frame<'a>(
    area: &Area<'a>,
    title: &str,
    [x, y]: [&Axis; 2],
    legend: &[(Mark, String)],
) -> Result<Canvas<'a>> {
    let height = area.dim_in_pixel().1 as i32;
    let room = 8 + LEGEND_LINE * if height as u32 == PANEL.1 { 5 } else { legend.len() as i32 };
    area.draw(&Text::new(title, (70, 8), font(18)))?;
    let mut chart = ChartBuilder::on(area)
        .margin_top(32)
        .margin_left(80 - y.label_room())
        .margin_right(14)
        .margin_bottom(room)
        .x_label_area_size(42)
        .y_label_area_size(y.label_room())
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(font(14))
        .axis_desc_style(font(15))
        .axis_style(GREY)
        .x_labels(x.most_ticks())
        .y_labels(y.most_ticks())
        .x_label_formatter(&|&position| x.tick(position))
        .y_label_formatter(&|&position| y.tick(position))
        .x_desc(&x.title)
        .y_desc(&y.title)
        .draw()?;
    for ((mark, text), line) in legend.iter().zip(0..) {
        let middle = height - room + LEGEND_LINE * line + 13;
        mark.draw(area, (80, middle))?;
        let (left, colour) = if matches!(mark, Mark::Nothing) { (72, GREY) } else { (96, BLACK) };
        let style =
            font(14).color(&colour).into_text_style(area).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw(&Text::new(text.as_str(), (left, middle), style))?;
    }
    Ok(chart.plotting_area().clone())
}

pub fn bars(canvas: &Canvas, edges: &[f64], heights: &[f64], colour: RGBAColor) -> Result<()> {
    for (bin, &height) in edges.windows(2).zip(heights).filter(|bar| *bar.1 != 0.0) {
        canvas.draw(&Rectangle::new([(bin[0], 0.0), (bin[1], height)], colour.filled()))?;
    }
    Ok(())
}
