//! How strongly two columns depend, and in what form.
//!
//! The strength is the root of the largest share of one column's variance that the other explains:
//! by a straight line in their normal scores, or by a curve, which predicts the column's rank or its
//! distance from its centre. A curve's share is cut by what chance could give it.

use super::terms::Function;
use super::variable::Variable;
use crate::numeric::order::sort_by_high_half;
use crate::runtime::buffer::{collected, filled};
use crate::table::feature::Feature;
use crate::{Change, Result};
use alloc::vec::Vec;

/// A curve's share is cut by this many of the standard errors that it has by chance.
const CHANCE: f64 = 2.0;
/// The pieces of each curve. Past the last, each row is predicted by its neighbour.
const PIECES: [usize; 4] = [3, 6, 16, 48];
/// A straight piece needs this many rows.
const ROWS_PER_PIECE: usize = 6;
/// A trend is the form if it has this share of what a curve explains, and not if it has under the next.
const MOSTLY: f64 = 0.75;
const HARDLY: f64 = 0.4;
/// Spread is the form only if a curve explains under this share as much of the level.
const SCARCELY: f64 = 0.25;
/// Less variance than this, for each row, is none.
const LEAST_VARIANCE: f64 = 1e-12;

/// One feature of a variable. A level stands for all those of its column.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub variable: &'a Variable<'a>,
    pub feature: u32,
}

/// A subject's values at some rows.
struct Cells {
    /// Its grades, or its levels.
    codes: Vec<u16>,
    /// Its score, and a bounded measure of its level and of its size. Levels have none.
    functions: Option<[Vec<f32>; 3]>,
}

impl Subject<'_> {
    fn is_present(&self, row: u32) -> bool {
        self.variable.feature(self.feature).grades[row as usize] != self.variable.grading.missing()
    }

    fn is_numeric(&self) -> bool {
        self.variable.feature(self.feature).feature.role == Feature::VALUE
    }

    fn cells(&self, rows: &[u32]) -> Result<Cells> {
        let Self { variable, feature } = *self;
        let own = variable.feature(feature);
        if own.is_one_of_many {
            let mut codes = filled(rows.len(), 0)?;
            let levels = variable
                .features
                .iter()
                .filter(|other| other.is_one_of_many && other.feature.column == own.feature.column);
            for (code, level) in (1..).zip(levels) {
                for (out, &row) in codes.iter_mut().zip(rows) {
                    *out = if variable.rows.row(row as usize)[level.place] > 0.0 {
                        code
                    } else {
                        *out
                    };
                }
            }
            return Ok(Cells { codes, functions: None });
        }
        let values =
            |function| collected(rows.iter().map(|&row| variable.centred(feature, function, row)));
        let functions =
            [values(Function::Score)?, values(Function::Wave(1))?, values(Function::Wave(2))?];
        Ok(Cells {
            codes: collected(rows.iter().map(|&row| own.grades[row as usize]))?,
            functions: Some(functions),
        })
    }
}

/// The sums of a straight line's regression.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

impl Sums {
    fn of(points: impl Iterator<Item = (f32, f32)>) -> Self {
        points.map(|(x, y)| (f64::from(x), f64::from(y))).fold(Self::default(), |sums, (x, y)| {
            Self {
                count: sums.count + 1.0,
                x: sums.x + x,
                y: sums.y + y,
                xx: sums.xx + x * x,
                xy: sums.xy + x * y,
                yy: sums.yy + y * y,
            }
        })
    }

    /// The squares of y about its mean.
    fn total(&self) -> f64 {
        self.yy - self.y * self.y / self.count
    }

    /// The squares that the slope explains, if x varies.
    fn explained(&self) -> Option<f64> {
        let spread = self.xx - self.x * self.x / self.count;
        let products = self.xy - self.x * self.y / self.count;
        (spread > LEAST_VARIANCE * (self.count + self.xx)).then(|| products * products / spread)
    }
}

/// A `share` of variance less what `degrees` parameters explain by chance, scaled so that 1 stays 1.
fn beyond_chance(share: f64, degrees: f64, rows: f64, errors: f64) -> f64 {
    let chance = (degrees + errors * libm::sqrt(2.0 * degrees)) / (rows - 1.0);
    if chance < 1.0 { ((share - chance) / (1.0 - chance)).clamp(0.0, 1.0) } else { 0.0 }
}

/// The rows in order of one column's codes, each with its code in the high half.
struct Ordered(Vec<u64>);

fn code(key: u64) -> u32 {
    (key >> 32) as u32
}

fn place(key: u64) -> usize {
    key as u32 as usize
}

impl Ordered {
    fn new(codes: &[u16]) -> Result<Self> {
        let mut keys = collected((0..).zip(codes).map(|(at, &code)| u64::from(code) << 32 | at))?;
        sort_by_high_half(&mut keys)?;
        Ok(Self(keys))
    }

    fn ties(&self) -> impl Iterator<Item = &[u64]> {
        self.0.chunk_by(|&a, &b| code(a) == code(b))
    }

    /// About `count` runs of rows, which part no ties.
    fn pieces(&self, count: usize) -> impl Iterator<Item = &[u64]> {
        let (length, mut rest) = (self.0.len().div_ceil(count), &self.0[..]);
        core::iter::from_fn(move || {
            let last = code(*rest.get(length - 1).or(rest.last())?);
            rest.split_off(..rest.partition_point(|&key| code(key) <= last))
        })
    }

    /// The share of the variance of `values` that a straight line in each piece explains.
    fn fit<'a>(pieces: impl Iterator<Item = &'a [u64]>, values: &[f32], total: f64) -> f64 {
        let (mut left, mut degrees) = (0.0, -1.0);
        for piece in pieces {
            let points =
                piece.iter().map(|&key| ((code(key) - code(piece[0])) as f32, values[place(key)]));
            let sums = Sums::of(points);
            left += sums.total() - sums.explained().unwrap_or(0.0);
            degrees += 1.0 + f64::from(sums.explained().is_some());
        }
        beyond_chance(1.0 - left / total, degrees, values.len() as f64, CHANCE)
    }

    /// The largest share of the variance of `values` that this column explains.
    fn explains(&self, values: &[f32], has_order: bool) -> f64 {
        let (rows, total) =
            (values.len() as f64, Sums::of(values.iter().map(|&y| (0.0, y))).total());
        if total <= LEAST_VARIANCE * rows {
            return 0.0;
        } else if !has_order {
            return Self::fit(self.ties(), values, total);
        }
        let counts = PIECES.into_iter().filter(|count| count * ROWS_PER_PIECE <= values.len());
        let by_pieces = counts.map(|count| Self::fit(self.pieces(count), values, total));
        // Von Neumann's ratio. By chance, this share has a mean of 0 and a variance of 1 / rows.
        let step = |pair: &[u64]| f64::from(values[place(pair[1])] - values[place(pair[0])]);
        let steps: f64 = self.0.windows(2).map(|pair| step(pair) * step(pair)).sum();
        let chance = (CHANCE + 1.0) / libm::sqrt(rows);
        let by_neighbours =
            if chance < 1.0 { (1.0 - 0.5 * steps / total - chance) / (1.0 - chance) } else { 0.0 };
        by_pieces.fold(by_neighbours.max(0.0), f64::max)
    }

    /// The same for the levels of another column: Goodman and Kruskal's τ.
    fn explains_levels(&self, levels: &[u16], has_order: bool) -> Result<f64> {
        let mut counts =
            filled(levels.iter().max().map_or(0, |&last| usize::from(last) + 1), 0u32)?;
        // Gini's impurity of some rows, times their number.
        let mut impurity = |piece: &[u64]| {
            let mut matches = 0.0;
            for &key in piece {
                let count = &mut counts[usize::from(levels[place(key)])];
                (matches, *count) = (matches + f64::from(2 * *count + 1), *count + 1);
            }
            piece.iter().for_each(|&key| counts[usize::from(levels[place(key)])] = 0);
            piece.len() as f64 - matches / piece.len() as f64
        };
        let (rows, total) = (levels.len() as f64, impurity(&self.0));
        let mut fit = |pieces: &mut dyn Iterator<Item = &[u64]>| {
            let (left, degrees) = pieces.fold((0.0, -1.0), |(left, degrees), piece| {
                (left + impurity(piece), degrees + 1.0)
            });
            if total > 0.0 { beyond_chance(1.0 - left / total, degrees, rows, CHANCE) } else { 0.0 }
        };
        Ok(if has_order {
            PIECES.map(|count| fit(&mut self.pieces(count))).into_iter().fold(0.0, f64::max)
        } else {
            fit(&mut self.ties())
        })
    }
}

/// The shares of variance that each kind of relation explains.
#[derive(Default)]
pub(super) struct Relation {
    trend: f64,
    /// For X and for Y: of its level, by a curve in the other.
    levels: [f64; 2],
    /// The same of its distance from its centre.
    sizes: [f64; 2],
    rises: bool,
    /// For X and for Y, whether it is a number, so that it can rise or spread.
    numeric: [bool; 2],
}

impl Relation {
    /// That of a subject of X and one of Y, over those of `rows` that have both. The rows are in random order.
    pub fn new(subjects: [Subject; 2], rows: &[u32]) -> Result<Self> {
        let has_both = |&row: &u32| subjects.iter().all(|subject| subject.is_present(row));
        let rows = collected(rows.iter().copied().filter(has_both))?;
        let mut relation =
            Self { numeric: subjects.map(|subject| subject.is_numeric()), ..Self::default() };
        if rows.len() < 3 {
            return Ok(relation);
        }
        let cells = [subjects[0].cells(&rows)?, subjects[1].cells(&rows)?];
        if let [Some([x, ..]), Some([y, ..])] = cells.each_ref().map(|cells| &cells.functions) {
            let sums = Sums::of(x.iter().copied().zip(y.iter().copied()));
            let share =
                sums.explained().unwrap_or(0.0) / sums.total().max(LEAST_VARIANCE * sums.count);
            relation.trend = beyond_chance(share, 1.0, sums.count, 0.0);
            relation.rises = sums.xy * sums.count > sums.x * sums.y;
        }
        for (side, (result, argument)) in cells.iter().zip(cells.iter().rev()).enumerate() {
            let (ordered, has_order) =
                (Ordered::new(&argument.codes)?, argument.functions.is_some());
            match &result.functions {
                Some([_, levels, sizes]) => {
                    relation.levels[side] = ordered.explains(levels, has_order);
                    relation.sizes[side] = ordered.explains(sizes, has_order);
                }
                None => {
                    relation.levels[side] = ordered.explains_levels(&result.codes, has_order)?
                }
            }
        }
        Ok(relation)
    }

    pub fn strength(&self) -> f64 {
        libm::sqrt(self.levels.into_iter().chain(self.sizes).fold(self.trend, f64::max))
    }

    /// The form, where the product of these `functions`, with this `correlation`, has the most evidence.
    /// That decides a weak relation. A strong one shows in many products, so its shares decide.
    /// `response` is the side whose spread is in question.
    pub fn form(&self, functions: [Function; 2], correlation: f32, response: usize) -> Change {
        let curve = self.levels[0].max(self.levels[1]);
        let size = self.sizes[0].max(self.sizes[1]);
        let most = curve.max(size);
        let by_product = functions.iter().all(|function| function.is_monotone());
        let is_trend = self.trend
            >= if by_product {
                HARDLY * most
            } else {
                (MOSTLY * most).max(size).max(f64::MIN_POSITIVE)
            };
        if is_trend && (by_product || most > 0.0) {
            // The first wave falls.
            let is_turned =
                (functions[0] == Function::Wave(1)) != (functions[1] == Function::Wave(1));
            let rises = if by_product { (correlation > 0.0) != is_turned } else { self.rises };
            return match (self.numeric, rises) {
                ([true, true], true) => Change::Rises,
                ([true, true], false) => Change::Falls,
                _ => Change::Related,
            };
        }
        // Only a number has a spread.
        let side = if self.numeric[response] { response } else { 1 - response };
        let by_size = functions[side].is_size() || self.sizes[side] > self.levels[1 - side];
        let is_spread = self.numeric[side]
            && by_size
            && self.levels[side] <= SCARCELY * self.sizes[side].max(most);
        if is_spread { Change::Spread } else { Change::Related }
    }
}
