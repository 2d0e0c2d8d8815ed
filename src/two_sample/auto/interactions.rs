//! Products of the normal scores of two and of three columns.
//!
//! An interaction that only one sample has also shows in the pooled rows, so products whose pooled
//! mean is far from 0 get a head start. That looks at no label.

use super::shared::Shared;
use super::weights::{self, Statistic};
use crate::Result;
use crate::numeric::lanes::{LANES, load, padded, store};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::collected;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// Columns up to which products are taken. These give about 8,000 pairs and 2,000 triples.
const PAIR_COLUMNS: usize = 128;
const TRIPLE_COLUMNS: usize = 24;
/// Products whose scores are computed at once, roughly.
const GROUP: usize = 288;
/// The head start is the pooled mean's z², up to this, so that columns that are always related do
/// not crowd out the rest.
const MOST_BONUS: f32 = 12.0;

/// A factor times each of the first `count` columns.
#[derive(Clone, Copy)]
struct Products {
    factor: Factor,
    count: usize,
}

#[derive(Clone, Copy)]
enum Factor {
    Column(usize),
    Pair(usize, usize),
    /// Less its mean of 1.
    Square(usize),
}

impl Factor {
    #[inline(always)]
    fn at(self, point: &[f32]) -> f32 {
        match self {
            Self::Column(a) => point[a],
            Self::Pair(a, b) => point[a] * point[b],
            Self::Square(a) => point[a] * point[a] - 1.0,
        }
    }
}

/// Over some products, under each labeling.
struct Tallies {
    /// The largest z² with the head start.
    screened: Vec<f32>,
    largest: Vec<f32>,
    sum_of_squares: Vec<f32>,
}

pub(super) fn pairs(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let columns = shared.rows.cols;
    if !(2..=PAIR_COLUMNS).contains(&columns) {
        return Ok(Vec::new());
    }
    let products = (1..columns).map(|a| Products { factor: Factor::Column(a), count: a });
    let tallies = tally(run, shared, &collected(products)?)?;
    Ok(Vec::from([
        weights::PAIR_SCREENED.on(tallies.screened),
        weights::PAIR_LARGEST.on(tallies.largest),
        weights::PAIR_SUM.on(tallies.sum_of_squares),
    ]))
}

/// One column with another's square, which is a spread that depends on a level, and three different
/// columns.
pub(super) fn triples(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let (columns, mut found) = (shared.rows.cols, Vec::new());
    if (2..=TRIPLE_COLUMNS).contains(&columns) {
        let products = (0..columns).map(|a| Products { factor: Factor::Square(a), count: columns });
        let tallies = tally(run, shared, &collected(products)?)?;
        found.push(weights::SQUARE_PAIR_SCREENED.on(tallies.screened));
    }
    if (3..=TRIPLE_COLUMNS).contains(&columns) {
        let with = |a| (1..a).map(move |b| Products { factor: Factor::Pair(a, b), count: b });
        let tallies = tally(run, shared, &collected((2..columns).flat_map(with))?)?;
        found.push(weights::TRIPLE_SCREENED.on(tallies.screened));
    }
    Ok(found)
}

fn tally(run: &Run, shared: &Shared, mut products: &[Products]) -> Result<Tallies> {
    let (screened, largest, sum_of_squares) =
        (shared.draws.zeros()?, shared.draws.zeros()?, shared.draws.zeros()?);
    let mut tallies = Tallies { screened, largest, sum_of_squares };
    let mut points = Matrix::zeros(CHUNK_ROWS, shared.rows.cols)?;
    // In a series, a pooled mean shares its error with the contrast, and rotations would not imitate that.
    let most_bonus = if shared.draws.are_permutations() { MOST_BONUS } else { 0.0 };
    while !products.is_empty() {
        let (group, width) = take_group(&mut products);
        let last = group[group.len() - 1].count;
        let room = width + (padded(last) - last);
        let scores = shared.draws.scores(run, room, |rows, out| {
            shared.ranks.scores(rows, &mut points);
            write(run.isa, group, points.top(rows.len()), out);
        })?;
        for product in 0..width {
            let pooled_mean = scores.means[product] as f32 * scores.factors[product];
            let bonus = (pooled_mean * pooled_mean * shared.rows.rows as f32).min(most_bonus);
            scores.keep_largest(product, bonus, &mut tallies.screened);
            scores.keep_largest(product, 0.0, &mut tallies.largest);
            scores.add_square(product, &mut tallies.sum_of_squares);
        }
    }
    Ok(tallies)
}

/// Takes from the start of `products` as many as fit a [`GROUP`], and counts their features.
fn take_group<'a>(products: &mut &'a [Products]) -> (&'a [Products], usize) {
    let (mut taken, mut width) = (0, 0);
    while let Some(next) = products.get(taken).filter(|next| width + next.count <= GROUP) {
        taken += 1;
        width += next.count;
    }
    let group;
    (group, *products) = products.split_at(taken);
    (group, width)
}

/// Each of `group` is stored as whole vectors, and the next overwrites its excess.
fn write(isa: Isa, group: &[Products], points: View, out: &mut Matrix) {
    vectorized!(isa, simd => for row in 0..points.rows {
        let point = &points.data[row * points.stride..][..points.stride];
        let mut out = out.padded_row_mut(row);
        for &Products { factor, count } in group {
            let factor = factor.at(point);
            let mut at = 0;
            while at < count {
                store(load(simd, &point[at..]) * factor, &mut out[at..]);
                at += LANES;
            }
            out = &mut out[count..];
        }
    });
}
