//! Products of the normal scores of two and of three columns.
//!
//! An interaction that only one sample has also shows in the pooled rows, so products whose pooled
//! mean is far from 0 get a head start. That looks at no label.

use super::parts::{Kind, Statistic};
use super::shared::Shared;
use crate::Result;
use crate::numeric::lanes::{LANES, load, store};
use crate::numeric::matrix::Matrix;
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::collected;
use crate::runtime::isa::vectorized;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

const PAIR_COLUMNS: usize = 128;
const TRIPLE_COLUMNS: usize = 24;
/// Products whose scores are computed at once, roughly.
const GROUP: usize = 288;
/// The head start is the pooled mean's z², up to this, so that columns that are always related do
/// not crowd out the rest.
const MOST_BONUS: f32 = 12.0;

pub(super) fn pairs(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    if !(2..=PAIR_COLUMNS).contains(&shared.rows.cols) {
        return Ok(Vec::new());
    }
    let [screened, largest, sum] =
        products(run, shared, &collected((1..shared.rows.cols).map(|b| (None, b, b)))?)?;
    Ok([(4.0, screened), (1.0, largest), (3.0, sum)]
        .map(|(weight, values)| Kind::Pairs.weighing(weight, values))
        .into())
}

/// Three different columns, and one column with another's square: a spread that depends on a level.
pub(super) fn triples(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let (columns, mut found) = (shared.rows.cols, Vec::new());
    if (2..=TRIPLE_COLUMNS).contains(&columns) {
        let [screened, ..] =
            products(run, shared, &collected((0..columns).map(|a| (Some(a), a, columns)))?)?;
        found.push(Kind::Triples.weighing(2.5, screened));
    }
    if (3..=TRIPLE_COLUMNS).contains(&columns) {
        let runs = collected((2..columns).flat_map(|a| (1..a).map(move |b| (Some(a), b, b))))?;
        let [screened, ..] = products(run, shared, &runs)?;
        found.push(Kind::Triples.weighing(3.5, screened));
    }
    Ok(found)
}

/// Each of `runs`, (a, b, count), stands for column a (if any) times column b, less 1 if they are the
/// same, times each of the first `count` columns. Returns the largest z² with the head start and
/// without, and Σ z².
fn products(
    run: &Run,
    shared: &Shared,
    mut runs: &[(Option<usize>, usize, usize)],
) -> Result<[Vec<f32>; 3]> {
    let [mut screened, mut largest, mut sum] = [shared.zeros()?, shared.zeros()?, shared.zeros()?];
    let mut points = Matrix::zeros(CHUNK_ROWS, shared.rows.cols)?;
    // In a series, a pooled mean shares its error with the contrast, and rotations would not imitate that.
    let most_bonus = if shared.are_permutations() { MOST_BONUS } else { 0.0 };
    while !runs.is_empty() {
        let mut width = 0;
        let taken = runs.iter().take_while(|&&(.., count)| {
            let fits = width + count <= GROUP;
            width += if fits { count } else { 0 };
            fits
        });
        let group;
        (group, runs) = runs.split_at(taken.count());
        // Each run is stored as whole vectors, and the next overwrites its excess.
        let room = width + LANES - 1 - (group[group.len() - 1].2 - 1) % LANES;
        let scores = shared.scores(run, room, |rows, out| {
            shared.ranks.scores(rows, &mut points);
            vectorized!(run.isa, simd => for row in 0..rows.len() {
                let (point, mut out) = (points.padded_row(row), out.padded_row_mut(row));
                for &(a, b, count) in group {
                    let factor = point[b] * a.map_or(1.0, |a| point[a]) - f32::from(a == Some(b));
                    let mut at = 0;
                    while at < count {
                        store(load(simd, &point[at..]) * factor, &mut out[at..]);
                        at += LANES;
                    }
                    out = &mut out[count..];
                }
            });
        })?;
        for product in 0..width {
            let pooled = scores.means[product] as f32 * scores.factors[product];
            scores.keep_largest(
                product,
                (pooled * pooled * shared.rows.rows as f32).min(most_bonus),
                &mut screened,
            );
            scores.keep_largest(product, 0.0, &mut largest);
            scores.add_square(product, &mut sum);
        }
    }
    Ok([screened, largest, sum])
}
