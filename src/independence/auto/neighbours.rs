//! Whether rows that are neighbours in one variable are near in the other, as in Chatterjee's ξ (2021).
//! It sees a thin curve of any shape, which no few products would.

use super::variable::Variable;
use super::weights::{self, Statistic};
use crate::Result;
use crate::numeric::lanes::{LANES, load, splat, store};
use crate::numeric::matrix::{Line, Matrix};
use crate::numeric::product::{Finish, squared_distances};
use crate::resample::pairing::Pairing;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::isa::vectorized;
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// The graph takes an eighth of the rows, within these limits, as its cost grows with their square.
const FEWEST_POINTS: usize = 512;
pub(super) const MOST_POINTS: usize = 2048;
const ROWS_PER_POINT: usize = 8;
/// In more features, the nearest rows are not near.
const MOST_FEATURES: usize = 6;
/// The features of the other variable, at most, each of which adds to the cost.
const MOST_OTHER_FEATURES: usize = 3;
/// Each row's neighbours, and those among them that are its nearest.
const NEIGHBOURS: usize = 6;
const NEAREST: usize = 2;
/// With fewer rows, the neighbours of each are half of all.
const FEWEST_ROWS: usize = 2 * NEIGHBOURS;
/// Two rows are close within this share of the ranks, for one feature, two and three.
const CLOSE: [f32; MOST_OTHER_FEATURES] = [0.15, 0.4, 0.7];

/// A row for each of `rows`, with the share of the rows below it in each feature.
fn shares(variable: &Variable, rows: &[u32]) -> Result<Matrix> {
    let (mut points, missing) =
        (Matrix::packed(rows.len(), variable.features.len())?, variable.grading.missing());
    for (at, &row) in rows.iter().enumerate() {
        for (share, feature) in points.row_mut(at).iter_mut().zip(&variable.features) {
            let grade = feature.grades[row as usize];
            *share = if grade == missing { 0.5 } else { f32::from(grade) / f32::from(missing) };
        }
    }
    Ok(points)
}

/// Each point's neighbours, the nearest first. Ties go to the next in a random circle, which is this
/// side's own, so that the two graphs share nothing but what the data gives them.
fn graph(run: &Run, side: usize, points: &Matrix) -> Result<Vec<[u32; NEIGHBOURS]>> {
    let (count, mut order) = (points.rows, collected(0..points.rows as u32)?);
    run.stream(Purpose::Pairing, 1 + side).shuffle(&mut order);
    let points = Matrix::gathered(points.view(), &order)?;
    let (columns, mut squares) = (Matrix::transposed(points.view())?, Matrix::zeros(LANES, count)?);
    let mut graph = filled(count, [0; NEIGHBOURS])?;
    for top in (0..count).step_by(LANES) {
        let strip = points.view().row_range(top, LANES.min(count - top));
        squared_distances(run.isa, strip, columns.view(), Finish::Store, squares.target());
        for own in top..top + strip.rows {
            let (squares, mut best) = (squares.row(own - top), [(f32::INFINITY, 0); NEIGHBOURS]);
            for others in [own + 1..count, 0..own] {
                for (&square, &other) in squares[others.clone()].iter().zip(&order[others]) {
                    if square < best[NEIGHBOURS - 1].0 {
                        let mut place = NEIGHBOURS - 1;
                        while place > 0 && square < best[place - 1].0 {
                            (best[place], place) = (best[place - 1], place - 1);
                        }
                        best[place] = (square, other);
                    }
                }
            }
            graph[order[own] as usize] = best.map(|(_, other)| other);
        }
    }
    Ok(graph)
}

/// The statistics of the neighbours in one `side`.
pub(super) fn statistics(
    run: &Run,
    variables: &[Variable; 2],
    pairing: &Pairing,
    side: usize,
) -> Result<Vec<Statistic>> {
    let (own, other, slots) = (&variables[side], &variables[1 - side], pairing.slots);
    let wanted = (pairing.rows.len() / ROWS_PER_POINT).clamp(FEWEST_POINTS, MOST_POINTS);
    let rows = &pairing.rows[..pairing.rows.len().min(wanted / slots * slots)];
    let width = other.features.len();
    let has_ranks = own.features.iter().any(|feature| !feature.is_binary);
    if !has_ranks
        || own.features.len() > MOST_FEATURES
        || width > MOST_OTHER_FEATURES
        || rows.len() < FEWEST_ROWS
    {
        return Ok(Vec::new());
    }
    let (graph, points) = (graph(run, side, &shares(own, rows)?)?, shares(other, rows)?);

    // The lanes hold permutations.
    let (mut moved, mut sources) =
        (filled(rows.len() * width, Line::ZERO)?, filled(slots, [0; LANES])?);
    let mut values =
        [reserved(pairing.count())?, reserved(pairing.count())?, reserved(pairing.count())?];
    for batch in pairing.permutations.chunks(LANES * slots) {
        run.report(Stage::Resampling, values[0].len(), pairing.count())?;
        for (lane, permutation) in batch.chunks(slots).enumerate() {
            for (x_slot, &y_slot) in permutation.iter().enumerate() {
                let pair = [x_slot, usize::from(y_slot)];
                sources[pair[side]][lane] = pair[1 - side] * width;
            }
        }
        for (layer, out) in points.data().chunks(slots * width).zip(moved.chunks_mut(slots * width))
        {
            for (sources, out) in sources.iter().zip(out.chunks_mut(width)) {
                for (feature, line) in out.iter_mut().enumerate() {
                    let layer = &layer[feature..];
                    line.0.iter_mut().zip(sources).for_each(|(to, &source)| *to = layer[source]);
                }
            }
        }
        for (values, sums) in values.iter_mut().zip(nearness(run, &graph, &moved, width)) {
            values.extend(&sums.0[..batch.len() / slots]);
        }
    }
    Ok(weights::NEIGHBOURS
        .into_iter()
        .zip(values)
        .map(|(weight, values)| weight.on(values))
        .collect())
}

/// Over the graph's edges: less the distances to the nearest, less those to all, and the closeness.
fn nearness(run: &Run, graph: &[[u32; NEIGHBOURS]], points: &[Line], width: usize) -> [Line; 3] {
    let mut out = [Line::ZERO; 3];
    vectorized!(run.isa, simd => {
        let [mut nearest, mut all, mut close] = [splat(simd, 0.0); 3];
        for (neighbours, own) in graph.iter().zip(points.chunks_exact(width)) {
            let [mut distances, mut closeness] = [splat(simd, 0.0); 2];
            for (rank, &neighbour) in neighbours.iter().enumerate() {
                let mut distance = splat(simd, 0.0);
                for (a, b) in own.iter().zip(&points[neighbour as usize * width..]) {
                    distance += (load(simd, &a.0) - load(simd, &b.0)).abs();
                }
                distances += distance;
                closeness += (splat(simd, CLOSE[width - 1]) - distance).max(0.0);
                if rank + 1 == NEAREST {
                    nearest -= distances;
                }
            }
            (all, close) = (all - distances, close + closeness);
        }
        for (sum, out) in [nearest, all, close].into_iter().zip(&mut out) {
            store(sum, &mut out.0);
        }
    });
    out
}
