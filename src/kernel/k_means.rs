//! k-means, grown one centre at a time. Each new centre is the best of a few rows drawn as in
//! k-means++ (Arthur and Vassilvitskii 2007).

use crate::error::Result;
use crate::numeric::lanes::{LANES, load, padded, store, sum};
use crate::numeric::product::{Finish, squared_distances};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Stream;
use alloc::vec::Vec;

/// Rows that are drawn for each new centre.
const TRIES: usize = 8;
/// After each new centre. The others are nearly settled, so a few are enough.
const LLOYD_STEPS: usize = 4;
/// Keeps the logarithm of a perfect fit finite.
const LEAST_SQUARES: f64 = 1e-30;

/// Points, with each one's nearest centre and its squared distance from it.
pub(crate) struct Assignment {
    /// A point in each column, so that points lie along the vector lanes.
    columns: Matrix,
    count: usize,
    table: Matrix,
    pub nearest: Vec<u32>,
    pub squares: Vec<f32>,
}

impl Assignment {
    pub fn new(points: usize, columns: usize, centres: usize) -> Result<Self> {
        let (nearest, squares) = (filled(points, 0)?, filled(points, 0.0)?);
        let (columns, table) =
            (Matrix::zeros(columns, points)?, Matrix::zeros(centres.max(TRIES), points)?);
        Ok(Self { columns, count: 0, table, nearest, squares })
    }

    pub fn load(&mut self, points: View) {
        self.columns.transpose_from(points);
        self.count = points.rows;
    }

    fn measure(&mut self, isa: Isa, centres: View) {
        squared_distances(
            isa,
            centres,
            self.columns.view().col_range(0, self.count),
            Finish::Store,
            self.table.target(),
        );
    }

    pub fn assign(&mut self, isa: Isa, centres: View) {
        self.measure(isa, centres);
        let (nearest, squares) = (&mut self.nearest[..self.count], &mut self.squares[..self.count]);
        squares.fill(f32::INFINITY);
        vectorized!(isa, _ => for centre in 0..centres.rows {
            for ((nearest, least), &square) in nearest.iter_mut().zip(squares.iter_mut()).zip(self.table.row(centre)) {
                (*nearest, *least) = if square < *least { (centre as u32, square) } else { (*nearest, *least) };
            }
        });
    }
}

pub(crate) struct KMeans {
    points: Matrix,
    pub assignment: Assignment,
    centres: Matrix,
    count: usize,
}

impl KMeans {
    /// Has room for `most` centres, and none yet.
    pub fn new(points: View, most: usize) -> Result<Self> {
        let mut assignment = Assignment::new(points.rows, points.cols, most)?;
        assignment.load(points);
        let points = Matrix::gathered(points, &collected(0..points.rows as u32)?)?;
        Ok(Self { assignment, centres: Matrix::zeros(most, points.cols)?, points, count: 0 })
    }

    pub fn centres(&self) -> View<'_> {
        self.centres.top(self.count)
    }

    /// Adds a centre, and returns the points' total squared distance from their centres.
    pub fn grow(&mut self, isa: Isa, stream: &mut Stream) -> Result<f64> {
        let chosen = if self.count == 0 { 0 } else { self.best_new_centre(isa, stream)? };
        self.centres.row_mut(self.count).copy_from_slice(self.points.row(chosen));
        self.count += 1;
        let mut sizes = filled(self.count, 0.0f32)?;
        for _ in 0..LLOYD_STEPS {
            self.assignment.assign(isa, self.centres.top(self.count));
            self.centres.data_mut().fill(0.0);
            sizes.fill(0.0);
            vectorized!(isa, simd => for (row, &nearest) in self.assignment.nearest.iter().enumerate() {
                sizes[nearest as usize] += 1.0;
                let sums = self.centres.padded_row_mut(nearest as usize).chunks_exact_mut(LANES);
                for (sum, point) in sums.zip(self.points.padded_row(row).chunks_exact(LANES)) {
                    store(load(simd, sum) + load(simd, point), sum);
                }
            });
            for (centre, size) in sizes.iter().enumerate() {
                self.centres.row_mut(centre).iter_mut().for_each(|sum| *sum /= size.max(1.0));
            }
        }
        Ok(self.assignment.squares.iter().map(|&square| f64::from(square)).sum())
    }

    fn best_new_centre(&mut self, isa: Isa, stream: &mut Stream) -> Result<usize> {
        let own = &mut self.assignment;
        let running = collected(own.squares.iter().scan(0.0, |total, &square| {
            *total += f64::from(square);
            Some(*total)
        }))?;
        let last = running.len() - 1;
        let tries: [u32; TRIES] = core::array::from_fn(|_| {
            let level = stream.uniform() * running[last];
            running[..last].partition_point(|&total| total <= level) as u32
        });
        own.measure(isa, Matrix::gathered(self.points.view(), &tries)?.view());
        let totals: [f64; TRIES] = core::array::from_fn(|at| {
            let row = &mut own.table.padded_row_mut(at)[..padded(own.count)];
            row[own.count..].fill(0.0);
            vectorized!(isa, _ => row.iter_mut().zip(&own.squares).for_each(|(square, old)| *square = square.min(*old)));
            sum(isa, row)
        });
        Ok((0..TRIES)
            .min_by(|&a, &b| totals[a].total_cmp(&totals[b]))
            .map_or(0, |at| tries[at] as usize))
    }
}

/// From 2 to `most` centres: as many as there are when one more suddenly stops helping.
pub(crate) fn clusters_at_elbow(
    isa: Isa,
    stream: &mut Stream,
    points: View,
    most: usize,
) -> Result<Matrix> {
    let mut means = KMeans::new(points, most + 1)?;
    let (mut logs, mut fits) = (Vec::new(), Vec::new());
    for count in 1..=most as u32 + 1 {
        logs.push(libm::log(means.grow(isa, stream)? + LEAST_SQUARES));
        fits.push(Matrix::gathered(means.centres(), &collected(0..count)?)?);
    }
    let bend = |at: usize| {
        let second_difference = logs[at - 1] - 2.0 * logs[at] + logs[at + 1];
        // Without the factor, the natural curve of the first few would tend to win.
        second_difference * libm::sqrt((at + 1) as f64)
    };
    Ok(fits.swap_remove((1..most).max_by(|&a, &b| bend(a).total_cmp(&bend(b))).unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{every_isa, noise_matrix};
    use crate::runtime::random::Purpose;

    #[test]
    fn finds_well_parted_clusters() {
        let mut points = noise_matrix(1, 333, 3);
        (0..333).for_each(|row| points.row_mut(row)[row % 3] += 20.0 * (1 + row % 6 / 3) as f32);
        for isa in every_isa() {
            let centres = clusters_at_elbow(
                isa,
                &mut Stream::new(0, Purpose::Landmarks, 0),
                points.view(),
                16,
            )
            .unwrap();
            assert_eq!(centres.rows, 6);
            let is_mode = |row: usize| (centres.row(row).iter().sum::<f32>() - 30.0).abs() - 10.0;
            assert!((0..6).all(|row| is_mode(row).abs() < 1.0));
        }
    }
}
