//! Clusters of the pooled rows, by k-means, and changes within each: its share, centre, radius and
//! correlations. One mode of several can change without moving any column's overall moments.

use super::shared::{Lens, Shared};
use super::weights::{self, Statistic, local_emphasis};
use crate::Result;
use crate::kernel::k_means::{Assignment, clusters_at_elbow};
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::filled;
use crate::runtime::{isa::Isa, random::Purpose, workers::Run};
use alloc::vec::Vec;
use core::ops::Range;

/// Each cluster adds its own features, so this bounds the cost.
const MOST_CLUSTERS: usize = 16;
/// Fewer pilot rows than this would say little of a cluster's shape.
const ROWS_PER_CLUSTER: usize = 16;
/// Distances in more columns are mostly noise, so wider data is clustered on its leading components.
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

/// Turns points into `width` features for each cluster.
struct Describer {
    centres: Matrix,
    assignment: Assignment,
    width: usize,
    /// Taken from each feature within its own cluster.
    means: Vec<f32>,
}

impl Describer {
    /// Centring each feature within its cluster keeps it from echoing the cluster's share.
    fn new(isa: Isa, pilot: View, centres: Matrix, width: usize) -> Result<Self> {
        let total = centres.rows * width;
        let assignment = Assignment::new(pilot.rows.max(CHUNK_ROWS), pilot.cols, centres.rows)?;
        let mut describer = Self { centres, assignment, width, means: filled(total, 0.0)? };
        let (mut sums, mut chunk) = (filled(total, 0.0f32)?, Matrix::zeros(CHUNK_ROWS, total)?);
        for top in (0..pilot.rows).step_by(CHUNK_ROWS) {
            let points = pilot.row_range(top, CHUNK_ROWS.min(pilot.rows - top));
            describer.write(isa, points, &mut chunk);
            for row in 0..points.rows {
                sums.iter_mut().zip(chunk.row(row)).for_each(|(sum, feature)| *sum += feature);
            }
        }
        for (means, sums) in describer.means.chunks_mut(width).zip(sums.chunks(width)) {
            let members = sums[SHARE].max(1.0);
            means.iter_mut().zip(sums).skip(RADIUS).for_each(|(mean, sum)| *mean = sum / members);
        }
        Ok(describer)
    }

    fn write(&mut self, isa: Isa, points: View, out: &mut Matrix) {
        let Self { centres, assignment, width, means } = self;
        assignment.load(points);
        assignment.assign(isa, centres.view());
        for row in 0..points.rows {
            let cluster = assignment.nearest[row] as usize;
            let own = cluster * *width..(cluster + 1) * *width;
            out.row_mut(row).fill(0.0);
            let features = &mut out.row_mut(row)[own.clone()];
            describe(points.row(row), centres.row(cluster), assignment.squares[row], features);
            features.iter_mut().zip(&means[own]).for_each(|(feature, mean)| *feature -= mean);
        }
    }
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
    let isa = run.isa;
    let pilot = shared.pilot_points(isa, lens)?;
    let columns = pilot.cols.min(keep);
    let pilot = pilot.view().col_range(0, columns);
    let centres = clusters_at_elbow(isa, &mut run.stream(Purpose::Landmarks, 2), pilot, most)?;
    let clusters = centres.rows;
    let pairs = columns * (columns - 1) / 2;
    let first_product = OFFSETS + columns;
    let width = first_product + if pairs * clusters <= MOST_PRODUCTS { pairs } else { 0 };

    let mut describer = Describer::new(isa, pilot, centres, width)?;
    let mut viewer = shared.viewer(lens, CHUNK_ROWS)?;
    let scores = shared.draws.scores(run, clusters * width, |rows, out| {
        describer.write(isa, viewer.look(isa, rows).col_range(0, columns), out)
    })?;

    let of_each = |places: Range<usize>| {
        (0..clusters * width).filter(move |feature| places.contains(&(feature % width)))
    };
    let mut found = Vec::from([
        weights::CLUSTER_SHARE_SUM.on(scores.sum_of_squares(of_each(SHARE..RADIUS))?),
        weights::CLUSTER_RADIUS_LARGEST.on(scores.largest(of_each(RADIUS..OFFSETS))?),
        weights::CLUSTER_CENTRE_SUM.on(scores.sum_of_squares(of_each(OFFSETS..first_product))?),
    ]);
    if width > first_product {
        let products = of_each(first_product..width);
        let (sum, largest) = (scores.sum_of_squares(products.clone())?, scores.largest(products)?);
        let emphasis = local_emphasis(columns);
        found.push(weights::CLUSTER_PRODUCT_SUM.times(emphasis).on(sum));
        found.push(weights::CLUSTER_PRODUCT_LARGEST.times(emphasis).on(largest));
    }
    Ok(found)
}
