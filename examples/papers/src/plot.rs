//! Figures, as grids of panels under one legend.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
pub const NAVY: RGBColor = RGBColor(0, 114, 178);
pub const TEAL: RGBColor = RGBColor(0, 158, 115);
pub const PINK: RGBColor = RGBColor(204, 121, 167);
pub const RUST: RGBColor = RGBColor(213, 94, 0);
pub const SKY: RGBColor = RGBColor(86, 180, 233);
pub const AMBER: RGBColor = RGBColor(230, 159, 0);
pub const INK: RGBColor = RGBColor(30, 30, 30);
/// The colour of each of [`TESTS`](crate::power::TESTS).
pub const TEST_COLOURS: [RGBColor; 6] = [NAVY, TEAL, PINK, RUST, SKY, AMBER];

/// Plotters rounds to whole pixels, so figures are drawn this much larger than they are shown.
const ZOOM: u32 = 3;
const PANEL: (u32, u32) = (270, 240);
const LEGEND: u32 = 26;
const SHADES: usize = 10;

type Point = (f64, f64);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub enum Shape {
    Line(Vec<Point>),
    /// A faint filled polygon.
    Band(Vec<Point>),
    Dots(Vec<Point>),
    Stars(Vec<Point>),
    /// Values from 0 to 1 that fill the panel, line by line from the top, and a line's length.
    Shade(Vec<f64>, usize),
}

pub struct Panel {
    title: String,
    /// A panel without labels has no axes.
    labels: Option<[&'static str; 2]>,
    ranges: [[f64; 2]; 2],
    marks: Vec<(String, RGBColor, Shape)>,
}

impl Panel {
    pub fn new(
        title: impl Into<String>,
        x: (&'static str, [f64; 2]),
        y: (&'static str, [f64; 2]),
    ) -> Self {
        Self {
            title: title.into(),
            labels: Some([x.0, y.0]),
            ranges: [x.1, y.1],
            marks: Vec::new(),
        }
    }

    /// A square with no axes, whose sides run from 0 to 1.
    pub fn picture(title: impl Into<String>) -> Self {
        Self { labels: None, ..Self::new(title, ("", [0.0, 1.0]), ("", [0.0, 1.0])) }
    }

    /// The null distribution of a test, and its statistic.
    pub fn null_histogram(name: &str, outcome: &samedist::Outcome) -> Self {
        const BINS: usize = 40;
        let (null, statistic) = (&outcome.null_distribution, outcome.statistic);
        let [low, high] = range(null.iter().copied().chain([statistic]));
        let (width, mut shares) = ((high - low) / BINS as f64, [0.0; BINS]);
        for value in null {
            shares[((value - low) / width) as usize] += 100.0 / null.len() as f64;
        }
        let top = range(shares)[1];
        let steps = shares.iter().enumerate().flat_map(|(bin, &share)| {
            [bin, bin + 1].map(|edge| (low + edge as f64 * width, share))
        });
        let title = format!("{name}: p = {:.3}", outcome.p_value);
        Self::new(title, ("statistic", [low, high]), ("permutations, %", [0.0, top]))
            .with("permuted", SKY, Shape::Line(steps.collect()))
            .with("observed", PINK, Shape::Line(vec![(statistic, 0.0), (statistic, top)]))
    }

    pub fn training_loss(loss_by_epoch: &[f64]) -> Self {
        let points = (1..).map(f64::from).zip(loss_by_epoch.iter().copied()).collect();
        let (epochs, losses) =
            ([0.0, loss_by_epoch.len() as f64], range(loss_by_epoch.iter().copied()));
        Self::new("Training loss", ("epoch", epochs), ("loss", losses)).with(
            "",
            INK,
            Shape::Line(points),
        )
    }

    /// A mark with no name stays out of the legend.
    pub fn with(mut self, name: &str, colour: RGBColor, shape: Shape) -> Self {
        self.marks.push((name.into(), colour, shape));
        self
    }

    fn draw(&self, area: &Area) -> Result<()> {
        let [[left, right], [bottom, top]] = self.ranges;
        let mut builder = ChartBuilder::on(area);
        builder.margin(6 * ZOOM).margin_top(26 * ZOOM).margin_right(14 * ZOOM);
        match self.labels {
            Some(_) => builder.x_label_area_size(32 * ZOOM).y_label_area_size(46 * ZOOM),
            None => builder.margin_left(31 * ZOOM).margin_right(31 * ZOOM),
        };
        let mut chart = builder.build_cartesian_2d(left..right, bottom..top)?;
        let centred = TextStyle::from(font(13)).pos(Pos::new(HPos::Center, VPos::Bottom));
        let title = Text::new(self.title.clone(), (0, -18), centred);
        chart.plotting_area().draw(&(EmptyElement::at((left.midpoint(right), top)) + title))?;
        if let Some([x, y]) = self.labels {
            let plain = |value: &f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
            // A narrow range has long labels, and so room for fewer.
            let x_labels = if right - left < 0.01 { 3 } else { 5 };
            chart
                .configure_mesh()
                .disable_mesh()
                .x_labels(x_labels)
                .y_labels(6)
                .x_desc(x)
                .y_desc(y)
                .x_label_formatter(&plain)
                .y_label_formatter(&plain)
                .label_style(font(11))
                .set_all_tick_mark_size(3 * ZOOM)
                .axis_style(INK.stroke_width(2))
                .draw()?;
        }
        let plot = chart.plotting_area();
        let inside = |&&(x, y): &&Point| (left..=right).contains(&x) && (bottom..=top).contains(&y);
        for (_, colour, shape) in &self.marks {
            match shape {
                Shape::Line(points) => {
                    plot.draw(&PathElement::new(&points[..], colour.stroke_width(5)))?
                }
                Shape::Band(points) => plot.draw(&Polygon::new(&points[..], colour.mix(0.15)))?,
                Shape::Dots(points) => {
                    for &point in points.iter().filter(inside) {
                        plot.draw(&Circle::new(point, 4, colour.filled()))?;
                    }
                }
                Shape::Stars(points) => {
                    for &point in points.iter().filter(inside) {
                        plot.draw(&(EmptyElement::at(point) + Polygon::new(star(), colour)))?;
                    }
                }
                Shape::Shade(values, length) => {
                    let (across, down) = (
                        (right - left) / *length as f64,
                        (top - bottom) / (values.len() / length) as f64,
                    );
                    for level in 1..=SHADES {
                        let corners =
                            outline(values, *length, (level as f64 - 0.5) / SHADES as f64);
                        let place = |(x, y)| (left + x as f64 * across, top - y as f64 * down);
                        let tint =
                            |full: u8| 255 - (usize::from(255 - full) * level / SHADES) as u8;
                        let shade = RGBColor(tint(colour.0), tint(colour.1), tint(colour.2));
                        plot.draw(&Polygon::new(
                            corners.into_iter().map(place).collect::<Vec<_>>(),
                            shade,
                        ))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The range of the values, with a margin.
pub fn range(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let (low, high) =
        values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), v| (v.min(low), v.max(high)));
    let margin = if high > low { 0.05 * (high - low) } else { 1.0 };
    [low - margin, high + margin]
}

fn font(size: u32) -> (&'static str, f64) {
    // Plotters divides the sizes of its SVG text by this factor.
    ("sans-serif", 1.24 * f64::from(size * ZOOM))
}

fn star() -> Vec<(i32, i32)> {
    let corner = |at: u32| {
        let (radius, angle) = ([27.0, 11.0][at as usize % 2], f64::from(36 * at).to_radians());
        ((radius * angle.sin()) as i32, (-radius * angle.cos()) as i32)
    };
    (0..10).map(corner).collect()
}

/// One polygon around every cell above `level`, far smaller in SVG than a rectangle for each. The
/// edges that join its runs of cells enclose nothing.
fn outline(values: &[f64], length: usize, level: f64) -> Vec<(usize, usize)> {
    let mut corners = Vec::new();
    for (y, line) in
        values.chunks(length).enumerate().filter(|line| line.1.iter().any(|&v| v > level))
    {
        corners.push((0, y));
        let mut x = 0;
        for run in line.chunk_by(|&a, &b| (a > level) == (b > level)) {
            let end = x + run.len();
            if run[0] > level {
                corners.extend([(x, y), (x, y + 1), (end, y + 1), (end, y)]);
            }
            x = end;
        }
        corners.push((0, y));
    }
    corners
}

fn draw_legend(area: &Area, panels: &[Panel]) -> Result<()> {
    let (mut named, mut left, middle) = (vec![""], 20 * ZOOM as i32, (LEGEND * ZOOM / 2) as i32);
    for (name, colour, shape) in panels.iter().flat_map(|panel| &panel.marks) {
        if named.contains(&name.as_str()) {
            continue;
        }
        named.push(name);
        let centre = (left + 20, middle);
        match shape {
            Shape::Stars(_) => {
                area.draw(&(EmptyElement::at(centre) + Polygon::new(star(), colour)))?
            }
            Shape::Dots(_) => area.draw(&Circle::new(centre, 9, colour.filled()))?,
            Shape::Line(_) => area.draw(&PathElement::new(
                [(left, middle), (left + 40, middle)],
                colour.stroke_width(8),
            ))?,
            _ => area.draw(&Rectangle::new(
                [(left + 4, middle - 16), (left + 36, middle + 16)],
                colour.filled(),
            ))?,
        }
        area.draw(&Text::new(name.as_str(), (left + 54, middle - 14), font(12)))?;
        left += 115 + 20 * name.chars().count() as i32;
    }
    Ok(())
}

pub fn render(panels: &[Panel], across: usize) -> Result<String> {
    let down = panels.len().div_ceil(across);
    let (width, height) = (PANEL.0 * across as u32, PANEL.1 * down as u32 + LEGEND);
    let mut svg = String::new();
    {
        let root =
            SVGBackend::with_string(&mut svg, (width * ZOOM, height * ZOOM)).into_drawing_area();
        root.fill(&WHITE)?;
        let (legend, grid) = root.split_vertically(LEGEND * ZOOM);
        draw_legend(&legend, panels)?;
        panels
            .iter()
            .zip(grid.split_evenly((down, across)))
            .try_for_each(|(panel, area)| panel.draw(&area))?;
        root.present()?;
    }
    let size = |zoom: u32| format!(r#"width="{}" height="{}""#, width * zoom, height * zoom);
    let defaults = [r#" opacity="1""#, r#" stroke="none""#, r#" stroke-width="1""#];
    Ok(defaults
        .iter()
        .fold(svg.replacen(&size(ZOOM), &size(1), 1), |svg, default| svg.replace(default, "")))
}
