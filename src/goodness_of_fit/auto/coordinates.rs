//! Statistics of single coordinates: the columns, or the model's axes.

use super::functions::{Functions, LOCAL, LOCATION, PEAK, SKEW, SPREAD, TAILS, Usual};
use super::scan::{Member, Scan};
use super::standard::Tested;
use super::weights::{self, Weight};
use crate::kernel::stein::Scored;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::Matrix;
use crate::resample::scores::Scores;
use crate::runtime::buffer::{push, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use crate::{Change, Result};
use core::ops::Range;
use fearless_simd::prelude::*;

/// Features whose scores are computed at once.
pub(super) const GROUP: usize = 256;

/// Lanes that share a memory in a series. The later ones forget sooner, and would hide that of a
/// coordinate's level.
const FAMILY: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    /// The largest z².
    Largest,
    /// Σ z².
    Squares,
    /// The sum of the squared means as they are, as in a kernel Stein discrepancy. No variance is
    /// estimated, so skew does not bias it.
    RawSquares,
}

/// A statistic of some lanes of every coordinate.
pub(super) type Tally = (Weight, Join, Range<usize>);

pub(super) const fn lane(index: usize) -> Range<usize> {
    index..index + 1
}

const OF_COLUMNS: [Tally; 9] = [
    (weights::LOCATION_LARGEST, Join::Largest, lane(LOCATION)),
    (weights::LOCATION_SUM, Join::RawSquares, lane(LOCATION)),
    (weights::SPREAD_LARGEST, Join::Largest, lane(SPREAD)),
    (weights::SPREAD_SUM, Join::Squares, lane(SPREAD)),
    (weights::SKEW_LARGEST, Join::Largest, lane(SKEW)),
    (weights::SKEW_SUM, Join::Squares, lane(SKEW)),
    (weights::TAILS_LARGEST, Join::Largest, TAILS..PEAK + 1),
    (weights::TAILS_SUM, Join::Squares, lane(TAILS)),
    (weights::LOCAL_LARGEST, Join::Largest, LOCAL),
];

/// A coordinate's evidence is its largest z² less a handicap, so that a plain misfit is preferred. Each
/// lane also says what is wrong if its mean is above 0, and if it is below.
const SIGNS: [(Range<usize>, f32, [Change; 2]); 5] = [
    (lane(LOCATION), 0.0, [Change::TooLow, Change::TooHigh]),
    (lane(SPREAD), 0.5, [Change::TooNarrow, Change::TooWide]),
    (lane(SKEW), 3.0, [Change::WrongShape; 2]),
    (TAILS..PEAK + 1, 3.0, [Change::LightTails, Change::HeavyTails]),
    (LOCAL, 7.0, [Change::WrongShape; 2]),
];

/// A shift or a spread shows in the local lanes too, so as an explanation they get only this share of
/// their z².
const LOCAL_CREDIT: f32 = 0.5;

/// Where some coordinates and their scores come from.
pub(super) trait Coordinates {
    /// The lanes that each has, from the first.
    const LANES: usize;

    fn count(&self) -> usize;

    /// Writes the features of a `group` of them, for some rows.
    fn fill(&mut self, isa: Isa, group: Range<usize>, rows: &[u32], out: &mut Matrix);

    /// Added to a coordinate's z². With 2, a misfit is e times as likely there beforehand.
    fn head_start(&self, _coordinate: usize) -> f32 {
        0.0
    }
}

impl Coordinates for Scored<'_> {
    const LANES: usize = LANES;

    fn count(&self) -> usize {
        self.rows.cols
    }

    fn fill(&mut self, isa: Isa, group: Range<usize>, rows: &[u32], out: &mut Matrix) {
        let cells = |at: usize| {
            [self.rows, self.scores].map(|table| &table.row(rows[at] as usize)[group.clone()])
        };
        write_features::<Self>(isa, rows.len(), cells, out);
    }
}

/// `cells` gives a row's coordinates and their scores.
pub(super) fn write_features<'a, C: Coordinates>(
    isa: Isa,
    rows: usize,
    cells: impl Fn(usize) -> [&'a [f32]; 2],
    out: &mut Matrix,
) {
    vectorized!(isa, simd => {
        let functions = Functions::new(simd);
        for row in 0..rows {
            let ([coordinates, scores], out) = (cells(row), out.row_mut(row));
            for ((&u, &t), out) in coordinates.iter().zip(scores).zip(out.chunks_exact_mut(C::LANES)) {
                out.copy_from_slice(&functions.features(u, t).as_slice()[..C::LANES]);
            }
        }
    });
}

/// `first_lane` leaves out the lanes that a fit has set to 0.
pub(super) fn columns(run: &Run, tested: &Tested, first_lane: usize) -> Result<Scan> {
    scan(run, tested, &mut { tested.data }, &OF_COLUMNS, first_lane)
}

pub(super) fn scan<C: Coordinates>(
    run: &Run,
    tested: &Tested,
    coordinates: &mut C,
    tallies: &[Tally],
    first_lane: usize,
) -> Result<Scan> {
    let (count, usual) = (coordinates.count(), Usual::new(run.isa));
    let mut values = try_collected(tallies.iter().map(|_| tested.draws.zeros()))?;
    let mut scan = Scan { largest: tested.draws.zeros()?, ..Scan::default() };
    let at_once = GROUP / C::LANES;
    for group in (0..count).step_by(at_once).map(|first| first..count.min(first + at_once)) {
        let fill =
            |rows: &[u32], out: &mut Matrix| coordinates.fill(run.isa, group.clone(), rows, out);
        let raw = tested.raw(run, [group.len() * C::LANES, FAMILY], fill)?;
        for ((_, join, lanes), values) in tallies.iter().zip(&mut values) {
            let features =
                (0..group.len() * C::LANES).filter(|feature| lanes.contains(&(feature % C::LANES)));
            if *join == Join::RawSquares {
                features.for_each(|feature| raw.scores.add_raw_square(feature, values));
            }
        }
        let scores = raw.standard(|feature, powers| {
            let scores = powers[feature - feature % C::LANES + LOCATION];
            usual.expected(feature % C::LANES, [scores, powers[feature]], tested.worth)
        });
        for (start, coordinate) in (0..).step_by(C::LANES).zip(group) {
            let head_start = coordinates.head_start(coordinate);
            for ((_, join, lanes), values) in tallies.iter().zip(&mut values) {
                lanes.clone().for_each(|lane| match join {
                    Join::Largest => scores.keep_largest(start + lane, head_start, values),
                    Join::Squares => scores.add_square(start + lane, values),
                    Join::RawSquares => {}
                });
            }
            let (evidence, change) =
                weigh(&scores, start, first_lane..C::LANES, head_start, &mut scan.largest);
            push(&mut scan.members, Member { columns: [coordinate; 2], evidence, change })?;
        }
    }
    for ((weight, join, lanes), values) in tallies.iter().zip(values) {
        let is_wanted = lanes.start >= first_lane && (count > 1 || *join == Join::Largest);
        scan.statistics.extend(is_wanted.then(|| weights::among(*weight, count).on(values)));
    }
    Ok(scan)
}

/// The observed evidence of the coordinate whose lanes begin at `start`, and what it points to.
fn weigh(
    scores: &Scores,
    start: usize,
    used: Range<usize>,
    head_start: f32,
    largest: &mut [f32],
) -> (f32, Change) {
    let mut evidence = 0.0f32;
    let (mut best_merit, mut explanation) = (f32::NEG_INFINITY, Change::WrongShape);
    for (lanes, handicap, changes) in SIGNS {
        let credit = if lanes == LOCAL { LOCAL_CREDIT } else { 1.0 };
        for lane in lanes.filter(|lane| used.contains(lane)) {
            scores.keep_largest(start + lane, head_start - handicap, largest);
            let z = scores.observed(start + lane);
            evidence = evidence.max(z * z + head_start - handicap);
            let merit = z * z * credit - handicap;
            if merit > best_merit {
                (best_merit, explanation) = (merit, changes[usize::from(z < 0.0)]);
            }
        }
    }
    (evidence, explanation)
}
