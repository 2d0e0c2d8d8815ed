//! Statistics of whole rows: a drift of all columns, and rows that stray.

use super::scan::{Member, Scan};
use super::standard::{Expected, Tested};
use super::{strays, weights};
use crate::numeric::matrix::Matrix;
use crate::resample::rotation::scores::NO_FASTER;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::Run;
use crate::{Change, Result};
use alloc::vec::Vec;

/// For each row, its sums over the columns.
pub(super) struct RowSums {
    /// Σ score.
    slope: Vec<f32>,
    /// −Σ score × (value − centre). Its mean is the number of columns, and under a normal model it is
    /// the squared Mahalanobis distance.
    pull: Vec<f32>,
    /// The least of the pull, the squared length of the row and that of its score. It is large only
    /// where a row is far out and the model's density falls steeply: heavy tails and narrow funnels
    /// have one without the other.
    pub remoteness: Vec<f32>,
}

impl RowSums {
    pub fn new(run: &Run, tested: &Tested) -> Result<Self> {
        let (points, scores) = (tested.data.rows, tested.data.scores);
        // Each half is centred on the other's mean. Its own would make it look too narrow, by a
        // little in every column. A median would not do, as it lies off a narrow ridge.
        let halves = tested.units.split(run, 2, 0.5, usize::MAX)?;
        let mut centres = Matrix::zeros(2, points.cols)?;
        let mut centre_of = filled(points.rows, 0u8)?;
        for (side, half) in halves.iter().enumerate() {
            let mut sums = filled(points.cols, 0.0)?;
            for &row in &half.rows {
                sums.iter_mut()
                    .zip(points.row(row as usize))
                    .for_each(|(sum, &u)| *sum += f64::from(u));
                centre_of[row as usize] = 1 - side as u8;
            }
            let means = sums.iter().map(|sum| (sum / half.rows.len() as f64) as f32);
            centres.row_mut(side).iter_mut().zip(means).for_each(|(centre, mean)| *centre = mean);
        }
        let zeros = || filled(points.rows, 0.0);
        let mut sums = Self { slope: zeros()?, pull: zeros()?, remoteness: zeros()? };
        for (row, &centre) in centre_of.iter().enumerate() {
            let [mut slope, mut pull, mut own_pull, mut length, mut steepness] = [0.0f32; 5];
            let cells = points.row(row).iter().zip(scores.row(row));
            for ((u, t), centre) in cells.zip(centres.row(centre.into())) {
                (slope, pull) = (slope + t, pull - t * (u - centre));
                // A few wild rows throw the mean far off, and the columns are centred on their medians.
                own_pull -= t * u;
                (length, steepness) = (length + u * u, steepness + t * t);
            }
            (sums.slope[row], sums.pull[row]) = (slope, pull);
            sums.remoteness[row] = pull.min(own_pull).min(length).min(steepness).max(0.0);
        }
        Ok(sums)
    }

    /// Whether the scores would fit much better with the other sign.
    pub fn is_reversed(&self, columns: usize) -> bool {
        let total: f64 = self.pull.iter().map(|&pull| f64::from(pull)).sum();
        total / (self.pull.len() as f64) < -0.5 * columns as f64
    }

    /// The drifts, if they are wanted, and the strays. The member is the column in which the farthest row
    /// strays most.
    pub fn scan(&self, run: &Run, tested: &Tested, drifts: bool) -> Result<Scan> {
        let push = self.pull.iter().fold(0.0f32, |most, &pull| most.max(-pull));
        let largest = strays::evidence(run, tested, &self.remoteness, push)?;
        let mut scan = Scan::default();
        let by_remoteness =
            |&a: &usize, &b: &usize| self.remoteness[a].total_cmp(&self.remoteness[b]);
        let farthest = (0..self.remoteness.len()).max_by(by_remoteness).unwrap_or(0);
        let (point, score) = (tested.data.rows.row(farthest), tested.data.scores.row(farthest));
        let pull = |column: usize| -point[column] * score[column];
        let column = (0..point.len()).max_by(|&a, &b| pull(a).total_cmp(&pull(b))).unwrap_or(0);
        scan.members.push(Member {
            columns: [column; 2],
            evidence: largest[0],
            change: Change::HeavyTails,
        });
        scan.statistics.push(weights::STRAY_ROWS.on(collected(largest.iter().copied())?));
        scan.largest = largest;
        if !drifts || point.len() == 1 {
            return Ok(scan);
        }

        let columns = point.len() as f32;
        let fill = |rows: &[u32], out: &mut Matrix| {
            for (at, row) in rows.iter().map(|&row| row as usize).enumerate() {
                out.row_mut(at).copy_from_slice(&[self.slope[row], columns - self.pull[row]]);
            }
        };
        /// The square of a far row's feature, over its variance. A normal model says little of the
        /// variance of a sum over columns, so one such row is always taken as missed.
        const FAR: f64 = 8.0;
        // That of a sum of normal draws, and of a chi-square.
        let skewness = [None, Some(-libm::sqrt(8.0 / f64::from(columns)))];
        let scores = tested.raw(run, [2, NO_FASTER], fill)?.standard(|feature, powers| {
            let largest_square = FAR * powers[feature].square;
            Expected { variance: f64::INFINITY, largest_square, skewness: skewness[feature] }
        });
        for (feature, weight) in
            [weights::LOCATION_DRIFT, weights::SPREAD_DRIFT].into_iter().enumerate()
        {
            scan.statistics.push(weight.on(scores.largest(feature..feature + 1)?));
        }
        Ok(scan)
    }
}
