//! Clusters of the pooled rows, by k-means, and changes within each: its share, centre, radius and
//! correlations. One mode of several can change without moving any column's overall moments.

use super::parts::{Kind, Statistic, local_emphasis};
use super::shared::{Lens, Shared};
use crate::Result;
use crate::kernel::k_means::{Assignment, clusters_at_elbow};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::filled;
use crate::runtime::{random::Purpose, workers::Run};
use alloc::vec::Vec;

const MOST_CLUSTERS: usize = 16;
const ROWS_PER_CLUSTER: usize = 16;
/// Wider data is clustered on this many leading components.
const MOST_COLUMNS: usize = 32;
const LEADING: usize = 8;
/// Correlations are left out if all clusters together have more.
const MOST_PRODUCTS: usize = 256;

/// A row's features in its own cluster; it has zeros in the others.
const SHARE: usize = 0;
const RADIUS: usize = 1;
const OFFSETS: usize = 2;

fn describe(point: &[f32], centre: &[f32], square: f32, out: &mut [f32]) {
    (out[SHARE], out[RADIUS]) = (1.0, libm::sqrtf(square));
    let (offsets, products) = out[OFFSETS..].split_at_mut(point.len());
    offsets.iter_mut().zip(point.iter().zip(centre)).for_each(|(offset, (x, c))| *offset = x - c);
    let pairs = (1..offsets.len()).flat_map(|a| offsets[..a].iter().map(move |b| (a, b)));
    products.iter_mut().zip(pairs).for_each(|(product, (a, b))| *product = offsets[a] * b);
}

pub(super) fn statistics(run: &Run, shared: &Shared) -> Result<Vec<Statistic>> {
    let most = MOST_CLUSTERS.min(shared.pilot.len() / ROWS_PER_CLUSTER);
    if most < 2 {
        return Ok(Vec::new());
    }
    let (lens, keep) = if shared.rows.cols > MOST_COLUMNS {
        (Lens::Components, LEADING)
    } else {
        (Lens::Scaled, MOST_COLUMNS)
    };
    let pilot = shared.pilot_points(run.isa, lens)?;
    let (isa, columns) = (run.isa, pilot.cols.min(keep));
    let pilot = pilot.view().col_range(0, columns);
    let centres = clusters_at_elbow(isa, &mut run.stream(Purpose::Landmarks, 2), pilot, most)?;
    let products =
        Some(columns * (columns - 1) / 2).filter(|count| count * centres.rows <= MOST_PRODUCTS);
    let width = OFFSETS + columns + products.unwrap_or(0);

    let mut assignment = Assignment::new(pilot.rows.max(CHUNK_ROWS), columns, centres.rows)?;
    let mut describe_all = |points: View, out: &mut Matrix, means: &[f32]| {
        assignment.load(points);
        assignment.assign(isa, centres.view());
        for row in 0..points.rows {
            let (cluster, out) = (assignment.nearest[row] as usize, out.row_mut(row));
            out.fill(0.0);
            let own = &mut out[cluster * width..][..width];
            describe(points.row(row), centres.row(cluster), assignment.squares[row], own);
            own.iter_mut()
                .zip(&means[cluster * width..])
                .for_each(|(feature, mean)| *feature -= mean);
        }
    };
    // Centring each feature within its cluster keeps it from echoing the cluster's share.
    let (mut means, mut chunk) =
        (filled(centres.rows * width, 0.0)?, Matrix::zeros(CHUNK_ROWS, centres.rows * width)?);
    let mut sums = filled(means.len(), 0.0)?;
    for top in (0..pilot.rows).step_by(CHUNK_ROWS) {
        let points = pilot.row_range(top, CHUNK_ROWS.min(pilot.rows - top));
        describe_all(points, &mut chunk, &means);
        (0..points.rows).for_each(|row| {
            sums.iter_mut().zip(chunk.row(row)).for_each(|(sum, feature)| *sum += feature)
        });
    }
    for (means, sums) in means.chunks_mut(width).zip(sums.chunks(width)) {
        means
            .iter_mut()
            .zip(sums)
            .skip(RADIUS)
            .for_each(|(mean, sum)| *mean = sum / sums[SHARE].max(1.0));
    }
    let mut viewer = shared.viewer(lens, CHUNK_ROWS)?;
    let scores = shared.scores(run, means.len(), |rows, out| {
        describe_all(viewer.look(isa, rows).col_range(0, columns), out, &means)
    })?;

    let [mut shares, mut radius, mut offsets] = [shared.zeros()?, shared.zeros()?, shared.zeros()?];
    let [mut correlations, mut largest] = [shared.zeros()?, shared.zeros()?];
    for feature in 0..means.len() {
        match feature % width {
            SHARE => scores.add_square(feature, &mut shares),
            RADIUS => scores.keep_largest(feature, 0.0, &mut radius),
            place if place < OFFSETS + columns => scores.add_square(feature, &mut offsets),
            _ => {
                scores.add_square(feature, &mut correlations);
                scores.keep_largest(feature, 0.0, &mut largest);
            }
        }
    }
    let emphasis = if width > OFFSETS + columns { local_emphasis(columns) } else { 0.0 };
    let weighted = [
        (3.0, shares),
        (2.0, radius),
        (2.0, offsets),
        (4.0 * emphasis, correlations),
        (emphasis, largest),
    ];
    Ok(weighted
        .into_iter()
        .filter(|s| s.0 > 0.0)
        .map(|(weight, values)| Kind::Clusters.weighing(weight, values))
        .collect())
}
