//! What a model knows of one series. The layouts are part of the saved format.

use super::channels::{COUNT, LARGEST, LEAST_LIMIT, NEVER, SIGNALS, Sides, Signals, clipped};
use super::predictor::{INPUTS, Weights};
use super::row::Cells;
use crate::witness::container::within;
use bytemuck::{Pod, Zeroable};

/// The most columns that explain another.
pub(super) const TERMS: usize = 3;
/// How far back among the series they may lie, which keeps a wide table's cost linear.
pub(super) const NEIGHBOURS: usize = 32;
/// In rows: a week of minutes fits.
pub(super) const LONGEST_PERIOD: f32 = 16_384.0;

/// Cells that lie more than this share of the noise apart would add to it.
pub(super) const BLUR: f32 = 0.1;

/// One column's part in explaining another. An unused term has no weight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Term {
    pub series: u32,
    /// 1 if the term is the square of the series' distance from its centre, and 0 if it is that distance.
    pub squared: u32,
    pub weight: f32,
}

/// Where a series' values come from.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Source {
    /// A number's value is (cell - origin) x factor, which f32 can hold whatever the cell's size.
    /// The factor is a power of 2.
    pub origin: f64,
    pub factor: f64,
    pub column: u32,
    pub role: u32,
    /// 1 if every cell of the reference was a whole number that i32 holds.
    pub whole: u32,
    /// For a relation: the series that is explained, and what explains it.
    pub target: u32,
    pub terms: [Term; TERMS],
    /// 0, to make the size a multiple of 8 bytes.
    pub spare: u32,
}

impl Source {
    pub const NUMBER: u32 = 0;
    /// 1 if the cell is none of the levels whose series come just before.
    pub const OTHER_LEVEL: u32 = 1;
    /// This plus i is 1 if the cell is level i, as for a saved feature.
    pub const FIRST_LEVEL: u32 = 2;
    pub const RELATION: u32 = u32::MAX;

    pub fn new(column: u32, role: u32) -> Self {
        Self { column, role, factor: 1.0, ..Zeroable::zeroed() }
    }

    pub fn is_relation(&self) -> bool {
        self.role == Self::RELATION
    }

    pub fn is_label(&self) -> bool {
        self.role != Self::NUMBER && !self.is_relation()
    }

    /// The value for a row. `known` carries from one level of a column to the next.
    #[inline(always)]
    pub fn value(&self, cells: &dyn Cells, known: &mut bool) -> f32 {
        let value = cells.scaled(self.column as usize, self.origin, self.factor);
        let holds = match self.role {
            Self::NUMBER => return clipped(value, LARGEST),
            _ if value.is_nan() => return value,
            Self::OTHER_LEVEL => !core::mem::take(known),
            role => {
                let is_level = value == (role - Self::FIRST_LEVEL) as f32;
                *known |= is_level;
                is_level
            }
        };
        u8::from(holds).into()
    }

    /// The series of the columns that a relation joins.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        let terms = self.terms.iter().filter(|term| term.weight != 0.0);
        core::iter::once(self.target as usize).chain(terms.map(|term| term.series as usize))
    }

    /// The same as `members().any`, without an iterator, which a build for size would not inline.
    pub fn has_member(&self, chosen: &dyn Fn(usize) -> bool) -> bool {
        let mut found = chosen(self.target as usize);
        for term in &self.terms {
            found |= term.weight != 0.0 && chosen(term.series as usize);
        }
        found
    }

    /// A relation's value, from each member's distance from its centre.
    pub fn unexplained(&self, centred: &dyn Fn(usize) -> f32) -> f32 {
        let mut left = centred(self.target as usize);
        for term in self.terms.iter().filter(|term| term.weight != 0.0) {
            let value = centred(term.series as usize);
            left -= term.weight * if term.squared == 0 { value } else { value * value };
        }
        clipped(left, LARGEST)
    }
}

/// How a series behaved in the reference.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    /// Values are measured from `centre`, in units of the usual error of prediction.
    pub centre: f32,
    pub per_unit: f32,
    /// The standard deviation, in those units, as are all that follow.
    pub spread: f32,
    /// The least difference between one row and the next, or 0 if it never repeats a value.
    pub step: f32,
    /// How many independent looks at the level a row gives. Next to none, if the series wanders.
    pub looks: f32,
    /// 1 if the series has no level that it returns to, or else 0.
    pub wanders: f32,
    /// The cycle's length in rows, or 0.
    pub period: f32,
    /// What a difference between one row and the next is measured in, until a cycle has been seen.
    pub stride: f32,
    pub weights: Weights,
}

impl Shape {
    /// A series on a trend leaves any range.
    pub fn has_trend(&self) -> bool {
        self.wanders > 0.0 && self.weights[INPUTS] != 0.0
    }

    pub fn in_units(&self, value: f32) -> f32 {
        clipped((value - self.centre) * self.per_unit, LARGEST)
    }
}

/// What is normal for a series.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Norms {
    pub centres: Signals,
    pub limits: [Sides; COUNT],
    /// The rows in a run of missing cells, and of one value, that are a fault.
    pub gap: f32,
    pub repeats: f32,
    /// The variance under which the cycle has stopped, or 0.
    pub swing: f32,
    /// The lowest and highest values.
    pub range: [f32; 2],
}

impl Norms {
    /// Those of a series that is still being learned.
    pub const UNLIMITED: Self = Self {
        centres: [0.0; SIGNALS],
        limits: [[NEVER; 2]; COUNT],
        gap: NEVER,
        repeats: NEVER,
        swing: 0.0,
        range: [-NEVER, NEVER],
    };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Series {
    pub source: Source,
    pub shape: Shape,
    pub norms: Norms,
}

impl Series {
    /// Whether saved numbers are ones that the monitor can run on. `own` series are not relations.
    pub fn is_sound(&self, columns: usize, own: usize) -> bool {
        let Self { source, shape, norms } = self;
        let small = |numbers| within(bytemuck::cast_slice(numbers), NEVER);
        (source.column as usize) < columns
            && source.origin.is_finite()
            && source.factor.is_finite()
            && !source.has_member(&|member| member >= own)
            && source.terms.iter().all(|term| term.weight.abs() <= NEVER)
            && small(bytemuck::bytes_of(shape))
            && small(bytemuck::bytes_of(norms))
            && (shape.period == 0.0 || (2.0..=LONGEST_PERIOD).contains(&shape.period))
            && norms.limits.as_flattened().iter().all(|&limit| limit >= LEAST_LIMIT)
    }

    /// Whether f32 cells would blur the series, near its centre.
    pub fn outgrows_f32(&self) -> bool {
        let (origin, factor) = (self.source.origin as f32, self.source.factor as f32);
        let spacing =
            (origin * factor + self.shape.centre).abs() * self.shape.per_unit * f32::EPSILON;
        self.source.role == Source::NUMBER && !(factor.is_normal() && spacing <= BLUR)
    }
}
