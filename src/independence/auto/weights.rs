//! Every weight in `auto`: that of each statistic in the fusion, and of each product in a statistic.
//!
//! With z for a product's standard score, the *largest* z² sees a dependence in one product, and a
//! *sum* of z² one that is spread over many.

use super::parts::Kind::{self, *};
use super::terms::Function::{self, Ripple, Score, Square, Step, Tail, Value, Wave};
use super::terms::Term;
use crate::resample::fusion::{self, Weight as weigh};

pub(super) type Weight = fusion::Weight<Kind>;
pub(super) type Statistic = fusion::Statistic<Kind>;

/// The blocks of products that a statistic takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// A function of one feature with a function of another.
    Singles,
    /// Totals and leading components, with each other and with single features.
    Summaries,
    Components,
    Products,
    Signs,
    Landmarks,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    Sum,
    Largest,
    /// The largest, which also names its columns, with this weight against the others that do.
    Naming(f32),
}

/// A statistic of products.
pub(super) struct Tally {
    pub weight: Weight,
    pub join: Join,
    pub family: Family,
    /// A product's weight within it, which is 0 if it has no part there.
    pub prior: fn([Term; 2]) -> f32,
}

const fn tally(
    kind: Kind,
    weight: f32,
    join: Join,
    family: Family,
    prior: fn([Term; 2]) -> f32,
) -> Tally {
    Tally { weight: weigh(kind, weight), join, family, prior }
}

#[rustfmt::skip]
pub(super) const TALLIES: [Tally; 25] = {
    use {Family::{Products, Signs, Singles, Summaries}, Join::*};
    [
        // A trend is by far the commonest dependence, and the one that any rival would find.
        tally(Trends, 28.0, Naming(1.0), Singles, |terms| of(terms, trend)),
        tally(Trends, 6.0, Sum, Singles, |terms| of(terms, |a, b| f32::from((a, b) == (Score, Score)))),
        tally(Steps, 28.0, Naming(1.0), Singles, |terms| of(terms, |a, b| f32::from((a, b) == (Step, Step)))),
        tally(Spread, 14.0, Naming(0.3), Singles, |terms| of(terms, spread)),
        tally(Spread, 2.0, Sum, Singles, |terms| of(terms, |a, b| f32::from((a, b) == (Score, Square)))),
        tally(Tails, 5.0, Naming(0.1), Singles, |terms| of(terms, tail)),
        tally(Curves, 4.0, Naming(0.1), Singles, |terms| of(terms, wave)),
        // One variable as a smooth or a quick curve in the other.
        tally(Curves, 1.5, Sum, Singles, |[x, y]| curve(x, y, 5.0)),
        tally(Curves, 1.5, Sum, Singles, |[x, y]| curve(y, x, 5.0)),
        tally(Curves, 1.0, Sum, Singles, |[x, y]| curve(x, y, 24.0)),
        tally(Curves, 1.0, Sum, Singles, |[x, y]| curve(y, x, 24.0)),
        tally(Patterns, 3.0, Naming(0.03), Singles, |terms| of(terms, chequer)),
        // Each is HSIC on two columns' ranks, at a finer bandwidth than the last.
        tally(Patterns, 3.0, Sum, Singles, |terms| of(terms, |a, b| pattern(a, b, 2.5))),
        tally(Patterns, 3.0, Sum, Singles, |terms| of(terms, |a, b| pattern(a, b, 5.0))),
        tally(Patterns, 2.0, Sum, Singles, |terms| of(terms, |a, b| pattern(a, b, 10.0))),
        // One column's effect depends on another's value, or on several.
        tally(Interactions, 9.0, Naming(0.05), Products, |_| 1.0),
        tally(Interactions, 1.5, Sum, Products, |_| 1.0),
        tally(Interactions, 4.0, Naming(0.03), Signs, |_| 1.0),
        // Many columns move together, or grow together.
        tally(Components, 9.0, Largest, Summaries, summaries),
        tally(Components, 3.0, Largest, Summaries, |terms| f32::from(has_single(terms))),
        // The sum is Pillai's trace, or the R² of a regression.
        tally(Components, 6.0, Sum, Family::Components, |_| 1.0),
        tally(Components, 1.0, Largest, Family::Components, |_| 1.0),
        // Close to HSIC at the median bandwidth, and at a fine one.
        tally(Landmarks, 3.0, Sum, Family::Landmarks, |terms| in_band(terms, 0)),
        tally(Landmarks, 2.0, Sum, Family::Landmarks, |terms| in_band(terms, 1)),
        tally(Landmarks, 1.0, Largest, Family::Landmarks, |terms| in_band(terms, 1)),
    ]
};

/// The largest of the sums over one column's levels.
pub(super) const LEVELS: Weight = weigh(Trends, 15.0);

/// A study that holds columns fixed mostly asks what a regression would, so trends then weigh more.
pub(super) fn emphasised(weight: Weight, has_strata: bool) -> Weight {
    weight.times(if has_strata && weight.0 == Trends { 6.0 } else { 1.0 })
}

/// For the neighbours in each variable, by the other: how far the nearest are, how far all are, and
/// how many are close. The first is Chatterjee's ξ. The last sees a curve with several branches.
pub(super) const NEIGHBOURS: [Weight; 3] =
    [weigh(Neighbours, 0.7), weigh(Neighbours, 0.7), weigh(Neighbours, 1.0)];

/// The weight of a column's indicator of missing cells, against 1 for its values.
pub(super) const OF_GAPS: f32 = 0.5;

/// The same for a level with this share of the rows, so that many rare ones do not drown the rest.
pub(super) fn of_level(share: f32) -> f32 {
    libm::sqrtf((2.0 * share).min(1.0))
}

/// The weight of two features' functions, whichever is X's.
fn of(terms: [Term; 2], weight: fn(Function, Function) -> f32) -> f32 {
    let [Term::Single(_, a), Term::Single(_, b)] = terms else { return 0.0 };
    weight(a, b).max(weight(b, a))
}

fn trend(a: Function, b: Function) -> f32 {
    match (a, b) {
        (Score, Score) => 1.0,
        (Wave(1), Wave(1)) => 0.7,
        (Score, Wave(1)) => 0.4,
        (Value, Value) => 0.4,
        (Value, Score) => 0.3,
        _ => 0.0,
    }
}

fn spread(a: Function, b: Function) -> f32 {
    match (a, b) {
        (Score, Square) => 1.0,
        (Square, Square) => 0.6,
        (Wave(1) | Score, Wave(2)) => 0.4,
        (Wave(2), Wave(2)) => 0.4,
        _ => 0.0,
    }
}

fn tail(a: Function, b: Function) -> f32 {
    f32::from(matches!((a, b), (Tail(_), Score | Square | Tail(_))))
}

/// A wave past the second. There are ever more of them, so each counts for less.
fn wave(a: Function, b: Function) -> f32 {
    match (a, b) {
        (Wave(k @ 3..) | Ripple(k), Score) => 3.0 / f32::from(k),
        (Wave(k @ 3..) | Ripple(k), Square) => 1.0 / f32::from(k),
        _ => 0.0,
    }
}

/// Two such waves, which make a chequered pattern.
fn chequer(a: Function, b: Function) -> f32 {
    match (a, b) {
        (Wave(k @ 3..) | Ripple(k), Wave(l @ 2..) | Ripple(l)) => 6.0 / f32::from(k + l).max(6.0),
        _ => 0.0,
    }
}

/// A wave's weight under a Gaussian kernel that passes frequencies up to about `reach`.
fn passed(frequency: u8, reach: f32) -> f32 {
    let ratio = f32::from(frequency) / reach;
    libm::expf(-ratio * ratio)
}

fn curve(argument: Term, result: Term, reach: f32) -> f32 {
    match (argument, result) {
        (Term::Single(_, Wave(k)), Term::Single(_, Score)) => passed(k, reach),
        _ => 0.0,
    }
}

fn pattern(a: Function, b: Function, reach: f32) -> f32 {
    match (a, b) {
        (Wave(k), Wave(l)) => passed(k, reach) * passed(l, reach),
        _ => 0.0,
    }
}

/// Two summaries. A shared factor is likelier than any link through a component's size.
fn summaries(terms: [Term; 2]) -> f32 {
    match terms {
        _ if has_single(terms) => 0.0,
        [Term::Component(_), Term::Component(_)] => 1.0,
        [Term::Total(a), Term::Total(b)] => {
            if a == b {
                1.0
            } else {
                0.4
            }
        }
        _ => 0.1,
    }
}

fn has_single(terms: [Term; 2]) -> bool {
    terms.iter().any(|term| matches!(term, Term::Single(..)))
}

fn in_band([term, _]: [Term; 2], wanted: u8) -> f32 {
    f32::from(matches!(term, Term::Landmark { band, .. } if band == wanted))
}
