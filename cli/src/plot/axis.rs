//! An axis: how cells map to positions, and how positions are labelled.

use crate::report::study::Study;
use samedist::table::{Field, Kind};
use samedist::text::{number, shortened};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::{Range, RangeInclusive};

/// Rows of each of two samples that an axis is fitted to. More samples share as many.
const MEASURED_ROWS: usize = 5000;
/// Categories that get a place. Any others are not drawn.
const CATEGORIES: usize = 8;
/// Test locations that are marked, and so need room.
pub const MARKED: usize = 5;

pub struct Axis {
    pub title: String,
    pub range: Range<f64>,
    /// The data's column, if this is one.
    pub column: usize,
    /// Whether cells lie at only a few whole positions.
    pub whole: bool,
    /// The most ticks that it has room for.
    pub most_ticks: usize,
    /// Whether cells are whole numbers.
    counts: bool,
    scale: Scale,
}

enum Scale {
    /// A position is (cell − origin) / unit, which keeps ticks short for any numbers.
    Numbers {
        origin: f64,
        unit: f64,
    },
    /// A position is a power of ten.
    Powers,
    Dates(Field),
    /// The code and label at each whole position.
    Categories(Vec<(f64, String)>),
}

impl Axis {
    /// Spans the finite values, with a margin.
    pub fn spanning(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let reach = 0.5 * high - 0.5 * low;
        let reach = if reach > 1e-300 { reach } else { (0.1 * low.abs()).max(0.5) };
        let origin = if low.abs() > 1e4 * reach { low } else { 0.0 };
        let unit =
            if (1e-3..1e5).contains(&reach) { 1.0 } else { 10f64.powf(reach.log10().floor()) };
        let title = match (origin == 0.0, unit == 1.0) {
            (true, true) => title.into(),
            (true, false) => format!("{title}, in units of {unit:.0e}"),
            (false, true) => format!("{title}, less {origin:?}"),
            (false, false) => format!("{title}, less {origin:?}, in units of {unit:.0e}"),
        };
        let [start, end] = [low, high].map(|value| value / unit - origin / unit);
        let margin = reach / unit * if start < end { 0.1 } else { 1.0 };
        Self {
            title,
            range: start - margin..end + margin,
            column: 0,
            whole: false,
            most_ticks: 7,
            counts: false,
            scale: Scale::Numbers { origin, unit },
        }
    }

    /// From exactly 0 to a little above `top`.
    pub fn upward(title: &str, top: f64) -> Self {
        let axis = Self::spanning(title, [0.0, if top > 0.0 { top } else { 1.0 }]);
        Self { range: 0.0..axis.range.end, ..axis }
    }

    pub fn of_column(study: &Study, column: usize) -> Self {
        let (field, title) = (&study.data.fields[column], shortened(&study.data.name(column), 32));
        let marked = study.outcome.locations.iter().take(MARKED);
        let marked = Vec::from_iter(marked.map(|location| location.point[column]));
        let cell = |row| study.data.cell(row, column);
        Self { column, ..Self::of_cells(study, title, field, cell, &marked) }
    }

    /// The first given column, which is numbered after those that were tested.
    pub fn of_given(study: &Study, title: String) -> Self {
        let (field, column) = (&study.data.given()[0], study.data.fields.len());
        let cell = |row| study.data.given_cell(row, 0);
        Self { column, ..Self::of_cells(study, title, field, cell, &[]) }
    }

    pub fn with_title(self, title: impl Fn(&str) -> String) -> Self {
        Self { title: title(&self.title), ..self }
    }

    /// Spans the usual cells of the rows, and the `marked` values among them.
    fn of_cells(
        study: &Study,
        title: String,
        field: &Field,
        cell: impl Fn(usize) -> f64,
        marked: &[f64],
    ) -> Self {
        let rows = MEASURED_ROWS / study.data.tables.len().div_ceil(2);
        let cells = study.report.sampled_rows(rows).concat().into_iter().map(cell);
        let mut cells = Vec::from_iter(cells.filter(|cell| !cell.is_nan()));
        cells.sort_by(f64::total_cmp);
        if field.has_labels() {
            return Self::of_categories(title, field, &cells);
        }
        let usual = usual_range(&cells);
        let near = cells.iter().chain(marked).copied().filter(|cell| usual.contains(cell));
        let mut axis = Self::spanning(&title, near);
        let counts = axis.title == title && cells.iter().all(|cell| cell.fract() == 0.0);
        if field.kind == Kind::Times {
            (axis.range, axis.title) =
                (axis.cell(axis.range.start)..axis.cell(axis.range.end), title);
            (axis.scale, axis.most_ticks) = (Scale::Dates(field.clone()), 4);
        } else if counts {
            axis.range = axis.range.start.ceil() - 0.5..axis.range.end.floor() + 0.5;
            (axis.counts, axis.whole) = (true, axis.range.end - axis.range.start < 30.0);
        }
        axis
    }

    fn of_categories(mut title: String, field: &Field, cells: &[f64]) -> Self {
        let mut counts = BTreeMap::new();
        cells.iter().for_each(|&cell| *counts.entry(cell as usize).or_insert(0usize) += 1);
        let mut codes = Vec::from_iter(counts.keys().copied());
        if codes.len() > CATEGORIES {
            title += &format!(" (the commonest {CATEGORIES})");
            codes.sort_by_key(|code| std::cmp::Reverse(counts[code]));
            codes.truncate(CATEGORIES);
        }
        let width = (44 / codes.len().max(1)).min(10);
        let label = |code: usize| {
            (code as f64, shortened(field.label(code as f64).unwrap_or_default(), width))
        };
        Self::of_levels(title, codes.into_iter().map(label).collect())
    }

    /// A whole position for each code, with its label.
    pub fn of_levels(title: String, levels: Vec<(f64, String)>) -> Self {
        Self {
            title,
            range: -0.5..levels.len().max(1) as f64 - 0.5,
            column: 0,
            whole: true,
            most_ticks: levels.len() + 1,
            counts: true,
            scale: Scale::Categories(levels),
        }
    }

    /// The rows of a stream, counted from 1.
    pub fn of_rows(title: &str, rows: usize) -> Self {
        let (range, scale) = (0.5..rows as f64 + 0.5, Scale::Numbers { origin: 0.0, unit: 1.0 });
        Self {
            title: title.into(),
            range,
            column: 0,
            whole: true,
            most_ticks: 10,
            counts: true,
            scale,
        }
    }

    /// Between two positive values, with each power of ten as far from the next.
    pub fn logarithmic(title: &str, low: f64, high: f64) -> Self {
        let (range, scale) = (low.log10()..high.log10(), Scale::Powers);
        Self {
            title: title.into(),
            range,
            column: 0,
            whole: true,
            most_ticks: 7,
            counts: false,
            scale,
        }
    }

    /// A cell's position, if it is on the axis.
    pub fn position(&self, cell: f64) -> Option<f64> {
        self.anywhere(cell)
            .filter(|position| (self.range.start..=self.range.end).contains(position))
    }

    /// A cell's position, or the end of the axis that it lies beyond.
    pub fn nearest(&self, cell: f64) -> Option<f64> {
        Some(self.anywhere(cell)?.clamp(self.range.start, self.range.end))
    }

    fn anywhere(&self, cell: f64) -> Option<f64> {
        Some(match &self.scale {
            Scale::Numbers { origin, unit } => cell / unit - origin / unit,
            Scale::Powers => cell.max(0.0).log10(),
            Scale::Dates(_) => cell,
            Scale::Categories(levels) => levels.iter().position(|level| level.0 == cell)? as f64,
        })
    }

    /// As [`Self::position`], with rows at one whole position spread out so that all can be seen.
    pub fn scattered(&self, cell: f64, row: usize) -> Option<f64> {
        let noise = BuildHasherDefault::<DefaultHasher>::new().hash_one((row, self.column));
        let jitter = if self.whole { 0.6 * (noise as f64 / u64::MAX as f64 - 0.5) } else { 0.0 };
        Some(self.position(cell)? + jitter)
    }

    /// The cell at a position.
    pub fn cell(&self, position: f64) -> f64 {
        let position = if self.whole { position.round() } else { position };
        match &self.scale {
            Scale::Numbers { origin, unit } => (origin + position * unit).clamp(f64::MIN, f64::MAX),
            Scale::Powers => 10f64.powf(position),
            Scale::Dates(_) => position,
            Scale::Categories(levels) => {
                levels.get(position as usize).map_or(f64::NAN, |level| level.0)
            }
        }
    }

    /// The position at a share of the axis's length.
    pub fn along(&self, share: f64) -> f64 {
        self.range.start + share * (self.range.end - self.range.start)
    }

    /// Pixels for the ticks and the title of a level axis.
    pub fn room_below(&self) -> i32 {
        if self.title.is_empty() { 6 } else { 42 }
    }

    /// Pixels for the ticks and the title of an upright axis.
    pub fn label_room(&self) -> i32 {
        if matches!(self.scale, Scale::Numbers { .. }) { 60 } else { 78 }
    }

    pub fn tick(&self, position: f64) -> String {
        match &self.scale {
            _ if self.title.is_empty() => String::new(),
            _ if self.whole && (position - position.round()).abs() > 1e-6 => String::new(),
            Scale::Numbers { .. } => ((position * 1e9).round() / 1e9 + 0.0).to_string(),
            Scale::Powers if position.abs() < 4.5 => number(self.cell(position)),
            Scale::Powers => format!("1e{position:.0}"),
            Scale::Dates(field) => field.show(position).chars().take(10).collect(),
            Scale::Categories(levels) => levels
                .get(position.round() as usize)
                .map_or_else(|| number(position), |level| level.1.clone()),
        }
    }

    /// The edges of about `count` equal bins.
    pub fn bins(&self, count: usize) -> Vec<f64> {
        let length = self.range.end - self.range.start;
        let width = if self.whole { 1.0 } else { length / count as f64 };
        // Bins that held now two whole numbers and now three would look like a comb.
        let width = if self.counts { width.round().max(1.0) } else { width };
        let edges = 0..=(length / width - 1e-6).ceil() as usize;
        edges.map(|edge| (self.range.start + edge as f64 * width).min(self.range.end)).collect()
    }
}

/// What is not wild beside these sorted cells. A wild value would squeeze the rest into a line.
pub fn usual_range(cells: &[f64]) -> RangeInclusive<f64> {
    let quantile = |share: f64| {
        let rank = (share * cells.len().saturating_sub(1) as f64).round() as usize;
        cells.get(rank).copied().unwrap_or(0.0)
    };
    let (low, high) = (quantile(0.03), quantile(0.97));
    let reach = if high > low { 2.0 * (high - low) } else { f64::INFINITY };
    low - reach..=high + reach
}

/// The percentage of a `total` weight that falls in each bin, from positions and their weights.
pub fn percentages(
    edges: &[f64],
    positions: impl Iterator<Item = (f64, f64)>,
    total: f64,
) -> Vec<f64> {
    let mut shares = vec![0.0; edges.len().saturating_sub(1).max(1)];
    for (position, weight) in positions {
        let bin = edges.partition_point(|&edge| edge <= position).clamp(1, shares.len()) - 1;
        shares[bin] += 100.0 * weight / total;
    }
    shares
}
