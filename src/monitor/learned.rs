//! What a model learned of each column, in the column's own units.

use super::channels::{MISSING, NUDGE, larger};
use super::model::ModelView;
use super::series::Source;

/// How a column behaved in the reference, apart from any cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It returns to one level, so a slow drift from that is a change.
    Steady,
    /// It has no level that it returns to, so it is judged mostly by how it moves.
    Wandering,
    /// It climbs or falls at a pace of its own, so it is judged only by how it moves.
    Trending,
    /// It never changed, so any other value is a change.
    Constant,
    /// It holds categories.
    Labels,
    /// Every cell was missing.
    Empty,
}

impl Behaviour {
    /// One word for a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steady => "steady",
            Self::Wandering => "wandering",
            Self::Trending => "trending",
            Self::Constant => "constant",
            Self::Labels => "labels",
            Self::Empty => "empty",
        }
    }
}

/// What calibration learned of one column. The sizes mean nothing for labels or an empty column.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learned {
    /// How it behaved.
    pub behaviour: Behaviour,
    /// Its median.
    pub centre: f64,
    /// Its standard deviation, with wild values drawn in.
    pub spread: f64,
    /// The usual error of predicting it one row ahead.
    pub noise: f64,
    /// The length of its cycle in rows, if it has one.
    pub cycle: Option<f64>,
    /// The step between its readings, if that is coarse beside its noise.
    pub step: Option<f64>,
    /// The share of its cells that were missing.
    pub missing: f64,
    /// Whether f32 can hold its readings.
    pub fits_f32: bool,
}

impl<'a> ModelView<'a> {
    /// `None` for a column that is not watched, and for every column of a model of format 1.
    pub fn learned(&self, column: usize) -> Option<Learned> {
        /// A step is worth telling once it is this share of the noise.
        const COARSE: f32 = 0.25;
        let series = self.series_of(column).first()?;
        let (source, shape) = (&series.source, &series.shape);
        let [lowest, highest] = series.norms.range;
        let missing = larger(0.0, series.norms.centres[MISSING] - 2.0 * NUDGE);
        let behaviour = match () {
            _ if missing >= 1.0 => Behaviour::Empty,
            _ if source.role != Source::NUMBER => Behaviour::Labels,
            _ if lowest == highest => Behaviour::Constant,
            _ if shape.has_trend() => Behaviour::Trending,
            _ if shape.wanders > 0.0 => Behaviour::Wandering,
            _ => Behaviour::Steady,
        };
        let factor = if source.factor > 0.0 { source.factor } else { 1.0 };
        let unit = 1.0 / f64::from(shape.per_unit) / factor;
        Some(Learned {
            behaviour,
            centre: source.origin + f64::from(shape.centre) / factor,
            spread: f64::from(shape.spread) * unit,
            noise: if behaviour == Behaviour::Constant { 0.0 } else { unit },
            cycle: (shape.period > 0.0).then_some(shape.period.into()),
            step: (shape.step >= COARSE).then_some(f64::from(shape.step) * unit),
            missing: missing.into(),
            fits_f32: !series.outgrows_f32(),
        })
    }

    /// The earlier columns that explain part of this one. That relation is watched too.
    pub fn follows(&self, column: usize) -> impl Iterator<Item = usize> + use<'a> {
        let all = self.series();
        let relations =
            all.iter().map(|series| &series.source).filter(|source| source.is_relation());
        let own = relations.filter(move |source| source.column as usize == column);
        own.flat_map(move |source| {
            let distinct = move |&(at, member): &(usize, usize)| {
                at > 0 && !source.members().take(at).any(|earlier| earlier == member)
            };
            let partners = source.members().enumerate().filter(distinct);
            partners.map(move |(_, member)| all[member].source.column as usize)
        })
    }
}
