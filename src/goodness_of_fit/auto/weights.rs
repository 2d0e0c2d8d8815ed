//! The kinds of statistic in `auto`, and every weight. They come to about 100.
//!
//! With z for a feature's standard score, the *largest* z² sees one thing that is wrong, a *sum* of z²
//! many that are a little wrong, and a *drift* many that are wrong in the same way.

use crate::resample::fusion::{self, Kinds};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Location,
    Spread,
    Shape,
    Strays,
    Pairs,
    Axes,
    Landmarks,
}

impl Kinds for Kind {
    const ALL: &[Self] = {
        use Kind::*;
        &[Location, Spread, Shape, Strays, Pairs, Axes, Landmarks]
    };

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Location => ("location", "the levels of single columns"),
            Self::Spread => ("spread", "the spreads of single columns"),
            Self::Shape => ("shape", "the tails and shapes of single columns"),
            Self::Strays => ("strays", "a few rows far from the rest and from the model"),
            Self::Pairs => ("pairs", "the relations between two columns"),
            Self::Axes => ("axes", "the model's own directions, from stiff to soft"),
            Self::Landmarks => ("landmarks", "the density near landmark rows"),
        }
    }
}

pub(super) type Weight = fusion::Weight<Kind>;
pub(super) type Statistic = fusion::Statistic<Kind>;

pub(super) use table::*;

#[rustfmt::skip]
mod table {
    use super::{Kind::*, Weight};
    use crate::resample::fusion::Weight as weigh;

    pub const LOCATION_LARGEST: Weight = weigh(Location, 14.0);  // One column is off.
    pub const LOCATION_SUM: Weight = weigh(Location, 6.0);       // Many are, a little.
    pub const LOCATION_DRIFT: Weight = weigh(Location, 3.0);     // All are, the same way.
    pub const SPREAD_LARGEST: Weight = weigh(Spread, 9.0);       // One is too wide or too narrow.
    pub const SPREAD_SUM: Weight = weigh(Spread, 2.0);           // Many are, either way.
    pub const SPREAD_DRIFT: Weight = weigh(Spread, 9.0);         // All are, as at a wrong temperature.
    pub const SKEW_LARGEST: Weight = weigh(Shape, 2.5);          // One leans.
    pub const SKEW_SUM: Weight = weigh(Shape, 1.0);              // Many do.
    pub const TAILS_LARGEST: Weight = weigh(Shape, 3.0);         // One has the wrong tails.
    pub const TAILS_SUM: Weight = weigh(Shape, 2.0);             // Many have.
    pub const LOCAL_LARGEST: Weight = weigh(Shape, 3.0);         // A gap, a bump or an edge.
    pub const STRAY_ROWS: Weight = weigh(Strays, 3.0);           // A warm-up that was kept, or a rare fault.

    pub const PAIR_LARGEST: Weight = weigh(Pairs, 7.0);          // One correlation is wrong.
    pub const PAIR_SUM: Weight = weigh(Pairs, 5.0);              // Many are.
    pub const BEND_LARGEST: Weight = weigh(Pairs, 3.0);          // A curve or a funnel is.

    // Among correlated columns, a misfit can be tiny in each and plain in some direction.
    pub const AXIS_LOCATION_LARGEST: Weight = weigh(Axes, 3.0);  // The sample is off along one axis.
    pub const AXIS_LOCATION_SUM: Weight = weigh(Axes, 4.0);      // Hotelling's statistic.
    pub const AXIS_SPREAD_LARGEST: Weight = weigh(Axes, 9.0);    // Too long a step, or too short a run.
    pub const AXIS_SPREAD_SUM: Weight = weigh(Axes, 1.5);        // The same, along many.
    pub const AXIS_SHAPE_LARGEST: Weight = weigh(Axes, 1.5);     // A skew or a tail that no column shows.

    // Kernels see what nothing above was built for, such as one mode of several.
    pub const BROAD_SUM: Weight = weigh(Landmarks, 4.0);         // Nearly the kernel Stein discrepancy.
    pub const FINE_SUM: Weight = weigh(Landmarks, 3.0);          // The same, at the scale of a mode.
    pub const FINE_MASS: Weight = weigh(Landmarks, 2.0);         // Modes are too wide or too narrow.
}

/// A weight, for so many columns. A lone column has no sums, drifts or axes, and takes their weight.
/// The more there are, the less likely that just one is off, and the more a sum gains on the largest.
pub(super) fn among(weight: Weight, columns: usize) -> Weight {
    weight.times(match weight {
        LOCATION_LARGEST | SPREAD_LARGEST if columns == 1 => 2.0,
        LOCATION_SUM => libm::sqrtf(columns as f32 / 2.5).clamp(1.0, 8.0),
        _ => 1.0,
    })
}
