//! Every weight in `auto`. They come to about 100.
//!
//! With z for a feature's standard score, the *largest* z² sees a change in one feature, a *sum* of
//! z² one that is spread over many, and a *drift*, (Σ z)², one that moves them all the same way.

use super::parts::Kind;
use crate::resample::fusion;

pub(super) type Weight = fusion::Weight<Kind>;
pub(super) type Statistic = fusion::Statistic<Kind>;

pub(super) use table::*;

#[rustfmt::skip]
mod table {
    use super::{Kind::*, Weight};
    use crate::resample::fusion::Weight as weigh;

    // Single columns have a third of the weight: a shift in one is the plainest change there is.
    pub const SCORE_LARGEST: Weight = weigh(Location, 8.0);         // One column shifts.
    pub const SCORE_SUM: Weight = weigh(Location, 3.0);             // Many shift a little.
    pub const VALUE_LARGEST: Weight = weigh(Location, 1.0);         // A mean moves more than the ranks show.
    pub const RANK_SUM: Weight = weigh(Location, 2.0);              // Many shift, under heavy tails.
    pub const RANK_DRIFT: Weight = weigh(Location, 4.0);            // All shift the same way.
    pub const SQUARE_LARGEST: Weight = weigh(Spread, 5.0);          // One column widens or narrows.
    pub const SQUARE_SUM: Weight = weigh(Spread, 1.5);              // Many do, either way.
    pub const SQUARE_DRIFT: Weight = weigh(Spread, 2.5);            // All do, as with added noise.
    pub const TAIL_LARGEST: Weight = weigh(Shape, 4.0);             // One tail grows, as with outliers.
    pub const TAIL_SUM: Weight = weigh(Shape, 0.5);                 // Many do, which spread mostly sees too.
    pub const RIPPLE_LARGEST: Weight = weigh(Shape, 2.0);           // A gap, a bump or a second mode.

    // Products are many, so most of their weight goes to those that stand out in the pooled rows.
    pub const PAIR_SCREENED: Weight = weigh(Pairs, 4.0);            // A correlation comes or goes.
    pub const PAIR_LARGEST: Weight = weigh(Pairs, 1.0);             // One reverses, which pooling hides.
    pub const PAIR_SUM: Weight = weigh(Pairs, 3.0);                 // Many change a little.
    pub const SQUARE_PAIR_SCREENED: Weight = weigh(Triples, 2.5);   // A spread follows another column.
    pub const TRIPLE_SCREENED: Weight = weigh(Triples, 3.5);        // Three interact, and no two show it.

    // Among correlated columns, a change can be tiny in each and plain in some direction.
    pub const COMPONENT_MEAN_SUM: Weight = weigh(Components, 7.0);         // Hotelling's statistic.
    pub const COMPONENT_SQUARE_LARGEST: Weight = weigh(Components, 1.0);   // One direction widens.
    pub const COMPONENT_SQUARE_SUM: Weight = weigh(Components, 1.5);       // Many do.
    pub const RESIDUAL_MEAN_LARGEST: Weight = weigh(Components, 2.0);      // One sensor gains a bias.
    pub const RESIDUAL_SQUARE_LARGEST: Weight = weigh(Components, 2.5);    // One sensor gains noise.

    // Kernels have a quarter, since they see what nothing above was built for. Most goes to the
    // fine bandwidth, as a broad one mostly repeats the moments.
    pub const SCALED_FINE_ME: Weight = weigh(Landmarks, 3.0);       // Fine structure, even where rows are few.
    pub const SCALED_FINE_SUM: Weight = weigh(Landmarks, 2.0);      // Fine structure where they are many.
    pub const SCALED_FINE_LARGEST: Weight = weigh(Landmarks, 0.7);  // One small region.
    pub const SCALED_BROAD_ME: Weight = weigh(Landmarks, 2.0);      // Smooth changes, out to the tails.
    pub const SCALED_BROAD_SUM: Weight = weigh(Landmarks, 2.0);     // Nearly the MMD at the median bandwidth.
    pub const SCALED_BROAD_LARGEST: Weight = weigh(Landmarks, 1.0); // One large region.
    pub const RANKS_FINEST_SUM: Weight = weigh(Landmarks, 1.5);     // The nearest neighbours.
    pub const RANKS_FINE_ME: Weight = weigh(Landmarks, 5.0);        // Fine structure under any skew or tails.
    pub const RANKS_FINE_SUM: Weight = weigh(Landmarks, 4.0);       // The same, in the bulk of the rows.
    pub const WHITENED_FINE_ME: Weight = weigh(Landmarks, 3.0);     // Structure in directions of small variance.

    // One mode of several can change without moving any overall moment.
    pub const CLUSTER_SHARE_SUM: Weight = weigh(Clusters, 3.0);         // Modes trade rows.
    pub const CLUSTER_RADIUS_LARGEST: Weight = weigh(Clusters, 2.0);    // One widens.
    pub const CLUSTER_CENTRE_SUM: Weight = weigh(Clusters, 2.0);        // Some move.
    pub const CLUSTER_PRODUCT_SUM: Weight = weigh(Clusters, 4.0);       // They stretch or turn.
    pub const CLUSTER_PRODUCT_LARGEST: Weight = weigh(Clusters, 1.0);   // Just one does.
    pub const BALL_LARGEST: Weight = weigh(Neighbourhoods, 4.0);        // A small, tight group appears.
}

/// The classifier's share of alpha. It learned from the labels, so it cannot share the others'
/// permutations, and joins them by Bonferroni's inequality instead.
pub(super) const CLASSIFIER_SHARE: f64 = 0.05;

/// The factor on the fine bandwidths and the clusters' products. Fine structure can be resolved in
/// one or two columns, and not in many. In one, the ripples see much of it already.
pub(super) fn local_emphasis(columns: usize) -> f32 {
    match columns {
        1 => 2.0,
        2 => 6.0,
        _ => 1.0,
    }
}

/// The factor on location. A lone column is its own principal component, so it takes that part's weight.
pub(super) fn location_emphasis(columns: usize) -> f32 {
    if columns == 1 { 1.5 } else { 1.0 }
}

/// The same where like is compared with like. A study that goes to that trouble mostly looks for an
/// effect on the level, and what its pairs or strata share cancels best in the values themselves.
pub(super) fn emphasis_within_strata(weight: Weight) -> f32 {
    match weight {
        VALUE_LARGEST => 32.0,
        fusion::Weight(Kind::Location, _) => 2.0,
        _ => 1.0,
    }
}
