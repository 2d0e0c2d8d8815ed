//! The kinds of statistic, and each statistic's weight in the fusion.

use crate::resample::fusion::{self, Kinds, Weight};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Location,
    Spread,
    Edges,
    Tails,
    Shape,
    Detail,
}

impl Kinds for Kind {
    const ALL: &[Self] =
        &[Self::Location, Self::Spread, Self::Edges, Self::Tails, Self::Shape, Self::Detail];

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Location => ("location", "whether the values are too high or too low"),
            Self::Spread => ("spread", "whether the values are too wide or too narrow"),
            Self::Edges => ("edges", "whether the values end where the model does"),
            Self::Tails => ("tails", "how many values lie far out, and how far"),
            Self::Shape => ("shape", "the whole distribution function"),
            Self::Detail => ("detail", "narrow bumps, gaps and ripples"),
        }
    }
}

pub(super) type Statistic = fusion::Statistic<Kind>;
use Kind::{Detail, Edges, Location, Shape, Spread, Tails};

// Of one column. A wrong location is the commonest misfit, and the classical tests' best case.
pub(super) const MEAN: Weight<Kind> = Weight(Location, 28.0);
pub(super) const DISTANCE: Weight<Kind> = Weight(Shape, 12.0);
pub(super) const GAP: Weight<Kind> = Weight(Shape, 28.0);
pub(super) const VARIANCE: Weight<Kind> = Weight(Spread, 8.0);
pub(super) const ROBUST_SPREAD: Weight<Kind> = Weight(Spread, 2.0);
pub(super) const ROBUST_LOCATION: Weight<Kind> = Weight(Location, 8.0);
pub(super) const SKEW: Weight<Kind> = Weight(Shape, 2.0);
pub(super) const KURTOSIS: Weight<Kind> = Weight(Tails, 2.0);
pub(super) const SLOW_WAVES: Weight<Kind> = Weight(Shape, 4.0);
pub(super) const ALL_WAVES: Weight<Kind> = Weight(Shape, 3.0);
pub(super) const RIPPLE: Weight<Kind> = Weight(Detail, 8.0);
pub(super) const CHI_SQUARE: Weight<Kind> = Weight(Detail, 4.0);
pub(super) const FINE_CHI_SQUARE: Weight<Kind> = Weight(Detail, 3.0);
pub(super) const WINDOW: Weight<Kind> = Weight(Detail, 7.0);
pub(super) const TAIL_COUNT: Weight<Kind> = Weight(Tails, 2.0);
pub(super) const TOO_FAR: Weight<Kind> = Weight(Tails, 2.0);
pub(super) const SHORT: Weight<Kind> = Weight(Edges, 4.0);
/// It is 0 in every resample, so any weight is enough.
pub(super) const IMPOSSIBLE: Weight<Kind> = Weight(Edges, 1.0);

// Of a column with a few likely values. They see more than the others, which carry random noise.
pub(super) const LUMP_MEAN: Weight<Kind> = Weight(Location, 350.0);
pub(super) const LUMP_VARIANCE: Weight<Kind> = Weight(Spread, 80.0);
pub(super) const LUMP_CHI_SQUARE: Weight<Kind> = Weight(Shape, 250.0);
pub(super) const ONE_LUMP: Weight<Kind> = Weight(Detail, 120.0);

// Of all columns: each a little off in its own direction, or all in one.
pub(super) const MEANS: Weight<Kind> = Weight(Location, 15.0);
pub(super) const MEAN_DRIFT: Weight<Kind> = Weight(Location, 8.0);
pub(super) const SPREADS: Weight<Kind> = Weight(Spread, 5.0);
pub(super) const SPREAD_DRIFT: Weight<Kind> = Weight(Spread, 10.0);
pub(super) const SHAPE_DRIFT: Weight<Kind> = Weight(Shape, 5.0);

/// What a statistic's weight is multiplied by. More rows reach further into the tails, where a
/// generator that is right in the middle has its faults: those count four times at a million.
pub(super) fn emphasis(kind: Kind, rows: usize) -> f32 {
    const EVEN_AT: f32 = 4096.0;
    let reach = libm::powf(rows as f32 / EVEN_AT, 0.25).max(1.0);
    if matches!(kind, Tails | Edges) { reach } else { 1.0 }
}
