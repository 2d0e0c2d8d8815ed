//! The model's own axes: the eigenvectors of the slope of its score, regressed on the rows.
//!
//! For a normal model that slope is the precision matrix, without error, from just a few more rows than
//! columns. A sampler's steps are too long first along the stiffest axis, and its run is too short
//! first along the softest.

use super::coordinates::{self, Coordinates, GROUP, Join, Tally, lane, write_features};
use super::functions::{LOCATION, SKEW, SPREAD, TAILS};
use super::{pilot::Pilot, scan::Scan, standard::Tested, weights};
use crate::kernel::stein::Scored;
use crate::numeric::linalg::{Factor, Moments, eigen};
use crate::numeric::matrix::Matrix;
use crate::numeric::product::{Finish, multiply};
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{isa::Isa, random::Purpose, workers::Run};
use crate::table::survey::{Pool, centre_and_spread};
use crate::{Result, Sample};
use alloc::vec::Vec;
use core::ops::Range;

/// Finding the axes costs the cube of the columns.
pub(super) const MOST_COLUMNS: usize = 128;
/// Rows that decide each axis's centre and spread.
const SCALING_ROWS: usize = 512;
/// That of the stiffest axis and of the softest, which makes each four times as likely as another.
const HEAD_START: f32 = 2.8;

const TALLIES: [Tally; 5] = [
    (weights::AXIS_LOCATION_LARGEST, Join::Largest, lane(LOCATION)),
    (weights::AXIS_LOCATION_SUM, Join::Squares, lane(LOCATION)),
    (weights::AXIS_SPREAD_LARGEST, Join::Largest, lane(SPREAD)),
    (weights::AXIS_SPREAD_SUM, Join::Squares, lane(SPREAD)),
    (weights::AXIS_SHAPE_LARGEST, Join::Largest, SKEW..TAILS + 1),
];

/// The pilot rows that the regression needs: a row for each column, and some to steady it.
pub(super) fn fewest_pilot_rows(columns: usize) -> usize {
    columns + columns / 4 + 6
}

/// A column for each axis, the stiffest first.
pub(super) fn find(data: Scored, pilot: &Pilot) -> Result<Matrix> {
    let columns = data.rows.cols;
    let mut both = Matrix::zeros(pilot.rows.len(), 2 * columns)?;
    for (at, &row) in pilot.rows.iter().enumerate() {
        let (point, score) = both.row_mut(at).split_at_mut(columns);
        point.copy_from_slice(data.rows.row(row as usize));
        score.copy_from_slice(data.scores.row(row as usize));
    }
    let mut moments = Moments::new(2 * columns)?;
    moments.add(both.view());
    let covariance = moments.covariance();
    let block = |top: usize| {
        let rows = covariance.chunks(2 * columns).skip(top).take(columns);
        collected(rows.flat_map(|row| row[..columns].iter().copied()))
    };
    let (of_rows, mut slope) = (Factor::regularised(&block(0)?, columns, 0.0)?, block(columns)?);
    slope.chunks_mut(columns).for_each(|row| _ = of_rows.solve(row));
    let entry = |at: usize| -0.5 * (slope[at] + slope[at % columns * columns + at / columns]);
    let (_, vectors) = eigen(collected((0..slope.len()).map(entry))?, columns)?;

    let mut axes = Matrix::zeros(columns, columns)?;
    for (axis, vector) in vectors.chunks(columns).enumerate() {
        // Its largest weight is positive, so that "too high" means something.
        let largest =
            vector.iter().fold(0.0f64, |most, &w| if w.abs() > most.abs() { w } else { most });
        for (column, weight) in vector.iter().enumerate() {
            axes.row_mut(column)[axis] = (weight * largest.signum()) as f32;
        }
    }
    Ok(axes)
}

pub(super) fn scan(
    run: &Run,
    tested: &Tested,
    pilot: &Pilot,
    axes: &Matrix,
    first_lane: usize,
) -> Result<Scan> {
    let mut turned = Turned::new(run, tested, pilot, axes)?;
    coordinates::scan(run, tested, &mut turned, &TALLIES, first_lane)
}

/// The rows and their scores along the axes, each centred and scaled as a column is.
struct Turned<'a> {
    data: Scored<'a>,
    pilot: &'a Pilot,
    axes: &'a Matrix,
    centres: Vec<f32>,
    spreads: Vec<f32>,
    chunk: Matrix,
    /// The coordinates of a group of axes, and their scores.
    cells: [Matrix; 2],
}

impl<'a> Turned<'a> {
    fn new(run: &Run, tested: &'a Tested, pilot: &'a Pilot, axes: &'a Matrix) -> Result<Self> {
        let (data, count) = (tested.data, axes.cols);
        let chosen = run.stream(Purpose::Scaling, 2).choose(&tested.units.rows, SCALING_ROWS)?;
        let mut turned = Matrix::zeros(chosen.len(), count)?;
        let points = Matrix::gathered(data.rows, &chosen)?;
        multiply(run.isa, points.view(), axes.view(), Finish::Store, turned.target());
        let sample =
            Sample::row_major(&turned.data()[..turned.rows * turned.stride], turned.stride)?;
        let every = collected(0..chosen.len() as u32)?;
        let (mut centres, mut spreads) = (filled(count, 0.0)?, filled(count, 1.0)?);
        for axis in 0..count {
            if (1..turned.rows).any(|row| turned.row(row)[axis] != turned.row(0)[axis]) {
                let (centre, spread) =
                    centre_and_spread(Pool(&[("sample", sample)]), axis, &every)?;
                (centres[axis], spreads[axis]) = (centre as f32, spread as f32);
            }
        }
        let at_once = count.min(GROUP / Self::LANES);
        let cells = [Matrix::zeros(CHUNK_ROWS, at_once)?, Matrix::zeros(CHUNK_ROWS, at_once)?];
        let chunk = Matrix::packed(CHUNK_ROWS, count)?;
        Ok(Self { data, pilot, axes, centres, spreads, chunk, cells })
    }
}

impl Coordinates for Turned<'_> {
    const LANES: usize = TAILS + 1;

    fn count(&self) -> usize {
        self.axes.cols
    }

    fn fill(&mut self, isa: Isa, group: Range<usize>, rows: &[u32], out: &mut Matrix) {
        let axes = self.axes.view().col_range(group.start, group.len());
        for (table, cells) in [self.data.rows, self.data.scores].into_iter().zip(&mut self.cells) {
            multiply(isa, self.chunk.gather(table, rows), axes, Finish::Store, cells.target());
        }
        let [coordinates, scores] = &mut self.cells;
        for row in 0..rows.len() {
            let cells = coordinates.row_mut(row).iter_mut().zip(scores.row_mut(row));
            let scaling = self.centres[group.clone()].iter().zip(&self.spreads[group.clone()]);
            for ((u, t), (centre, spread)) in cells.zip(scaling) {
                (*u, *t) = ((*u - centre) / spread, *t * spread);
            }
        }
        let cells = |row: usize| self.cells.each_ref().map(|cells| &cells.row(row)[..group.len()]);
        write_features::<Self>(isa, rows.len(), cells, out);
        self.pilot.leave_out(rows, out);
    }

    fn head_start(&self, axis: usize) -> f32 {
        if axis == 0 || axis + 1 == self.count() { HEAD_START } else { 0.0 }
    }
}
