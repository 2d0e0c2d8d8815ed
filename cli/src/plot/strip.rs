//! A wide, low panel: one column of a stream, or its score, along the rows.

use super::axis::{Axis, usual_range};
use super::panel::{Area, Canvas, Mark, axes, font};
use super::recording::{OTHER_LABEL, Trace};
use super::style::{CHANGED, GREY, SIDES};
use anyhow::Result;
use plotters::prelude::*;
use samedist::table::Field;
use samedist::text::shortened;
use std::ops::Range;

/// Pixels above the axes: for the title, and below it for what alarms said.
pub const TITLE: i32 = 22;
pub const REMARKS: i32 = 18;
/// Labels that a strip has room for. Any others share one more place.
const LABELS: usize = 4;
const LABEL_WIDTH: usize = 8;
/// A generous width for a letter of a remark, since the viewer chooses the font.
const LETTER_PIXELS: i32 = 7;

pub const VALUES: RGBColor = SIDES[0];
pub const ALARM: RGBColor = SIDES[1];
pub const WILD: Mark = Mark::Triangle(BLACK);

pub fn changed_shade() -> RGBAColor {
    CHANGED.mix(0.22)
}

pub fn gap_shade() -> RGBAColor {
    GREY.mix(0.3)
}

pub struct Strip<'a, 'b> {
    area: &'b Area<'a>,
    canvas: Canvas<'a>,
    y: &'b Axis,
    traces: &'b [Trace],
    rows_per_slice: usize,
    /// The position of the last row's far edge.
    end: f64,
}

/// An axis for a column's traces.
pub fn upright(title: &str, field: &Field, traces: &[Trace]) -> Axis {
    if field.has_labels() {
        return of_labels(title, field, traces);
    }
    let mut cells = Vec::from_iter(traces.iter().filter_map(Trace::extremes).flatten());
    cells.sort_by(f64::total_cmp);
    let usual = usual_range(&cells);
    let mut axis = Axis::spanning(title, cells.into_iter().filter(|cell| usual.contains(cell)));
    axis.most_ticks = 5;
    axis
}

fn of_labels(title: &str, field: &Field, traces: &[Trace]) -> Axis {
    let slices_with =
        |bit: usize| traces.iter().filter(|trace| trace.labels >> bit & 1 == 1).count();
    let mut bits = Vec::from_iter((0..OTHER_LABEL).filter(|&bit| slices_with(bit) > 0));
    let has_others = bits.len() > LABELS || slices_with(OTHER_LABEL) > 0;
    bits.sort_by_cached_key(|&bit| std::cmp::Reverse(slices_with(bit)));
    let level = |&bit: &usize| (bit as f64, shortened(&field.labels[bit], LABEL_WIDTH));
    let others = has_others.then(|| (OTHER_LABEL as f64, "(other)".into()));
    Axis::of_levels(title.into(), bits.iter().take(LABELS).map(level).chain(others).collect())
}

impl<'a, 'b> Strip<'a, 'b> {
    /// Draws the title, the axes, and the shades of changes and of gaps.
    pub fn new(
        area: &'b Area<'a>,
        [x, y]: [&'b Axis; 2],
        traces: &'b [Trace],
        rows_per_slice: usize,
    ) -> Result<Self> {
        area.draw(&Text::new(y.title.as_str(), (16, 6), font(16)))?;
        let canvas = axes(&area.margin(TITLE + REMARKS, 0, 0, 16), [x, y], "")?;
        let strip = Self { area, canvas, y, traces, rows_per_slice, end: x.range.end };
        let (bottom, top) = (y.range.start, y.range.end);
        strip.bands(|trace| trace.is_changed, [bottom, top], changed_shade())?;
        // A long stream may miss a cell in every slice, which must not hide the rest.
        let is_void = |trace: &Trace| trace.has_gap && trace.extremes().is_none();
        strip.bands(is_void, [bottom, top], gap_shade())?;
        strip.bands(
            |trace| trace.has_gap && !is_void(trace),
            [bottom, y.along(0.08)],
            gap_shade(),
        )?;
        Ok(strip)
    }

    /// The position at which a slice starts.
    fn edge(&self, slice: usize) -> f64 {
        self.end.min((slice * self.rows_per_slice) as f64 + 0.5)
    }

    pub fn middle(&self, slice: usize) -> f64 {
        0.5 * (self.edge(slice) + self.edge(slice + 1))
    }

    /// The stretches of slices of which something holds.
    fn runs(&self, holds: impl Fn(&Trace) -> bool) -> Vec<Range<usize>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in self.traces.chunk_by(|a, b| holds(a) == holds(b)) {
            runs.extend(holds(&run[0]).then_some(start..start + run.len()));
            start += run.len();
        }
        runs
    }

    fn bands(
        &self,
        holds: impl Fn(&Trace) -> bool,
        [low, high]: [f64; 2],
        colour: RGBAColor,
    ) -> Result<()> {
        let mut bands = Vec::<[(i32, i32); 2]>::new();
        for run in self.runs(holds) {
            let (left, top) = self.pixel((self.edge(run.start), high));
            let (right, bottom) = self.pixel((self.edge(run.end), low));
            // Even one row gets a pixel.
            let right = right.max(left + 1);
            match bands.last_mut() {
                Some([_, corner]) if corner.0 >= left => corner.0 = right,
                _ => bands.push([(left, top), (right, bottom)]),
            }
        }
        Ok(bands
            .into_iter()
            .try_for_each(|band| self.area.draw(&Rectangle::new(band, colour.filled())))?)
    }

    fn pixel(&self, position: (f64, f64)) -> (i32, i32) {
        let (pixel, corner) = (self.canvas.map_coordinate(&position), self.area.get_base_pixel());
        (pixel.0 - corner.0, pixel.1 - corner.1)
    }

    /// A line through each slice's lowest and highest value, which breaks where there is none.
    pub fn line(&self, colour: RGBColor) -> Result<()> {
        for run in self.runs(|trace| trace.extremes().is_some()) {
            let cells = run.flat_map(|slice| {
                let extremes = self.traces[slice].extremes().into_iter().flatten();
                extremes.filter_map(move |cell| Some((self.middle(slice), self.y.nearest(cell)?)))
            });
            let mut pixels = Vec::from_iter(cells.map(|position| self.pixel(position)));
            pixels.dedup();
            // A line of one point would not show.
            if let [(x, y)] = pixels[..] {
                pixels = vec![(x - 1, y), (x + 1, y)];
            }
            self.area.draw(&PathElement::new(pixels, colour))?;
        }
        Ok(())
    }

    /// Marks the values that lie off the axis, and says whether there are any.
    pub fn wild_values(&self) -> Result<bool> {
        let mut marked = std::collections::BTreeSet::new();
        for (slice, trace) in self.traces.iter().enumerate() {
            let wild = trace
                .extremes()
                .into_iter()
                .flatten()
                .filter(|&cell| self.y.position(cell).is_none());
            marked.extend(
                wild.filter_map(|cell| {
                    Some(self.pixel((self.middle(slice), self.y.nearest(cell)?)))
                }),
            );
        }
        marked.iter().try_for_each(|&pixel| WILD.draw(self.area, pixel))?;
        Ok(!marked.is_empty())
    }

    /// A bar for each label, wherever it occurs.
    pub fn labels(&self) -> Result<()> {
        let mut bits_by_place = [0u64; LABELS + 1];
        for bit in 0..=OTHER_LABEL {
            let place = self.y.position(bit as f64).or(self.y.position(OTHER_LABEL as f64));
            place.into_iter().for_each(|place| bits_by_place[place as usize] |= 1 << bit);
        }
        for (bits, place) in bits_by_place.into_iter().zip((0..).map(f64::from)) {
            self.bands(
                |trace| trace.labels & bits != 0,
                [place - 0.2, place + 0.2],
                VALUES.mix(1.0),
            )?;
        }
        Ok(())
    }

    pub fn level(&self, cell: f64) -> Result<()> {
        let ends = [self.edge(0), self.end].map(|at| Some((at, self.y.position(cell)?)));
        Ok(self
            .canvas
            .draw(&PathElement::new(Vec::from_iter(ends.into_iter().flatten()), BLACK))?)
    }

    /// An upright line at each position, with its words above it where there is room.
    pub fn alarms<'w>(&self, alarms: impl Iterator<Item = (f64, &'w str)>) -> Result<()> {
        let (width, mut free) = (self.area.dim_in_pixel().0 as i32, 0);
        for (at, words) in alarms {
            let (x, bottom) = self.pixel((at, self.y.range.start));
            self.area.draw(&PathElement::new([(x, TITLE + REMARKS - 3), (x, bottom)], ALARM))?;
            let length = LETTER_PIXELS * words.len() as i32;
            let left = (x - 2).min(width - length);
            if left >= free && !words.is_empty() {
                self.area.draw(&Text::new(words, (left, TITLE + 3), font(14).color(&ALARM)))?;
                free = left + length + LETTER_PIXELS;
            }
        }
        Ok(())
    }
}
