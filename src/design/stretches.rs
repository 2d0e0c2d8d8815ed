//! The slow cosine coefficients of features, from their sums over consecutive stretches of rows.
//!
//! For a stationary series, the first few are nearly independent normal draws with the variance of
//! its mean, whatever happens at short lags (Lazarus, Lewis, Stock and Watson 2018).

use super::band::{ANGLES, MARGIN, MOST_FREQUENCIES, MOST_USED};
use super::units::{Series, Units};
use crate::error::Result;
use crate::numeric::lanes::{LANES, dot, load, splat, store};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::{linalg, matrix::Matrix};
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use core::f64::consts::{PI, SQRT_2};
use core::ops::Range;

/// Up to this many units, each is a stretch. Past it there are two in each, which halves the work.
const FINEST: usize = 49;
/// Stretches of all samples together, at most, so that a table of their pairs stays small.
pub(crate) const MOST_STRETCHES: usize = 4096;
/// The share of its sample that a stretch is taken to leave to the others, at least.
const LEAST_REST: f64 = 1e-6;
/// At the greatest [`hazard`](super::hazard), a row where a sample has none would be this many times its
/// heaviest.
const UNSEEN_ROW: f64 = 2.2;
/// The variance that goes with its total weight is then raised by this over the root of what it is
/// worth. The two hold the level of importance sampling from a worth of 30 rows on.
const UNSEEN_WEIGHT: f64 = 16.0;
/// A stretch's excess of weight counts up to this many times the usual one, since a sample that has its
/// heaviest rows needs no such help.
const MOST_EXCESS: f64 = 2.0;
/// Rows whose features are computed at once.
pub(crate) const CHUNK_ROWS: usize = if cfg!(target_os = "none") { 16 } else { 128 };
/// Chunks between two reports of progress.
pub(crate) const CHUNKS_PER_REPORT: usize = 64;

/// Each sample's rows, cut into the same number of stretches.
pub(crate) struct Stretches<'a> {
    units: &'a Units,
    pub series: Series,
    /// In each sample.
    pub count: usize,
    /// Where each stretch ends among the units' rows, X's first.
    ends: Vec<u32>,
    /// The weight of the rows before each stretch, and then of all.
    masses: Vec<f64>,
    /// As in [`Transformed`], for each sample.
    pub worth: Vec<f64>,
    /// For each sample if they are weighted, or else for all; see [`Self::cosines`].
    cosines: Vec<Matrix>,
}

/// One sample's features.
pub(crate) struct Transformed {
    pub rows: usize,
    /// How far its weights may have missed what matters.
    pub hazard: f64,
    /// The independent rows that those are worth, for what they have seldom or never shown.
    pub worth: f64,
    pub means: Vec<f64>,
    /// Those of single rows.
    pub variances: Vec<f64>,
    /// A row for each frequency from 1 on, scaled to vary as the means do.
    pub slow: Matrix,
}

/// One sample's features, less those of its first row, so that a constant one comes out as exactly 0.
struct StretchSums {
    origin: Vec<f32>,
    /// A row for each stretch.
    sums: Matrix,
    /// Over all the rows.
    squares: Vec<f64>,
}

impl<'a> Stretches<'a> {
    pub fn new(units: &'a Units) -> Result<Self> {
        Self::cut_for(units, units.fewest())
    }

    /// The same, but of more than two samples the median one sets their number, so that one small group
    /// does not blunt the rest. Smaller samples have empty stretches, and so fewer copies.
    pub fn of_groups(units: &'a Units) -> Result<Self> {
        let mut sizes = collected(units.samples().map(|sample| sample.len()))?;
        sizes.sort_unstable();
        Self::cut_for(units, sizes[(sizes.len() - 1) / 2])
    }

    /// The series of one sample, with no more copies than its units can give.
    pub fn series_of(&self, sample: usize) -> Series {
        let units = self.units.sample(sample).len();
        let widest = if units < self.count { MARGIN * (units - 1) } else { usize::MAX };
        Series { widest: widest.min(self.series.widest), ..self.series }
    }

    pub fn is_weighted(&self) -> bool {
        !self.units.layout.weights.is_empty()
    }

    fn cut_for(units: &'a Units, fewest: usize) -> Result<Self> {
        let count = if units.ordered().is_some() {
            (fewest / 2).max(fewest.min(FINEST)).min(MOST_FREQUENCIES + 1)
        } else {
            fewest.min(MOST_USED + 1)
        };
        let (count, mut ends) = (count.min(MOST_STRETCHES / units.sample_count()), Vec::new());
        let start = units.times.iter().min().map_or(0, |&time| u64::from(time));
        let length = units.times.iter().max().map_or(0, |&time| u64::from(time) + 1 - start);
        for sample in units.samples() {
            for stretch in 1..=count as u64 {
                let passed = match units.times.get(sample.clone()) {
                    Some(times) => times.partition_point(|&time| {
                        (u64::from(time) - start) * (count as u64) < stretch * length
                    }),
                    None => (sample.len() as u64 * stretch / count as u64) as usize,
                };
                push(&mut ends, units.start(sample.start + passed) as u32)?;
            }
        }
        let (mut masses, mut start) = (filled(ends.len() + 1, 0.0)?, 0);
        for (stretch, &end) in ends.iter().enumerate() {
            masses[stretch + 1] = masses[stretch] + units.mass(&units.rows[start..end as usize]);
            start = end as usize;
        }
        let series = units.own_series();
        let worth = collected(units.samples().enumerate().map(|(index, sample)| {
            let (rows, hazard) = (units.rows_of(sample), units.layout.hazard(index));
            let inflation = series.inflation[index.min(1)] / units.evenness(rows);
            let unseen =
                if hazard > 0.0 { UNSEEN_ROW * hazard * units.heaviest(rows) } else { 0.0 };
            rows.len() as f64 / inflation.max(unseen)
        }))?;
        let mut stretches = Self { units, series, count, ends, masses, worth, cosines: Vec::new() };
        stretches.cosines = match stretches.is_weighted() {
            true => {
                try_collected((0..units.sample_count()).map(|at| stretches.stressed_cosines(at)))?
            }
            false => Vec::from([cosines(count)?]),
        };
        Ok(stretches)
    }

    /// For the sample that starts at the stretch `first`: a row for each frequency from 1 on, and a
    /// column for each stretch.
    pub fn cosines(&self, first: usize) -> &Matrix {
        self.cosines.get(first / self.count).unwrap_or(&self.cosines[0])
    }

    /// The cosines, lengthened along the stretches' excess of weight. That costs nothing for features
    /// that have nothing to do with the weights.
    fn stressed_cosines(&self, sample: usize) -> Result<Matrix> {
        let (first, rows) = (sample * self.count, self.units.rows_of(self.units.sample(sample)));
        let excess = |at: usize| {
            self.mass(at..at + 1) * self.per_row(first)
                - self.places(at..at + 1).len() as f64 / rows.len() as f64
        };
        let mut excess = collected((first..first + self.count).map(excess))?;
        let most =
            MOST_EXCESS * excess.iter().map(|excess| excess.abs()).sum::<f64>() / self.count as f64;
        excess.iter_mut().for_each(|excess| *excess = excess.min(most));
        let added = UNSEEN_WEIGHT
            * self.units.layout.hazard(sample)
            * libm::sqrt(self.units.concentration(rows));
        let factor =
            (libm::sqrt(1.0 + added) - 1.0) / linalg::dot(&excess, &excess).max(f64::EPSILON);
        let mut cosines = cosines(self.count)?;
        for frequency in 0..cosines.rows {
            let own = cosines.row_mut(frequency);
            let along: f64 =
                own.iter().zip(&excess).map(|(&cosine, excess)| f64::from(cosine) * excess).sum();
            own.iter_mut()
                .zip(&excess)
                .for_each(|(cosine, excess)| *cosine += (factor * along * excess) as f32);
        }
        Ok(cosines)
    }

    /// Whether all samples' stretches span the same parts of one table.
    pub fn share_time(&self) -> bool {
        !self.units.times.is_empty()
    }

    /// The series of a contrast whose coefficients are taken apart: one for each of its sides, unless
    /// they share their time.
    pub fn parts(&self) -> usize {
        if self.share_time() { 1 } else { self.units.sample_count().min(2) }
    }

    /// The coefficients of each sample or, if they share their time, of each less the last.
    pub fn to_parts(&self, samples: impl Iterator<Item = Matrix>) -> Result<Vec<Matrix>> {
        let mut parts = collected(samples)?;
        if let Some(y) = parts.pop_if(|_| self.share_time()) {
            for part in &mut parts {
                part.data_mut().iter_mut().zip(y.data()).for_each(|(x, y)| *x -= y);
            }
        }
        Ok(parts)
    }

    /// Over all samples.
    pub fn total(&self) -> usize {
        self.ends.len()
    }

    /// Where some stretches lie among the units' rows.
    pub fn places(&self, stretches: Range<usize>) -> Range<usize> {
        let start = stretches.start.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[stretches.end - 1] as usize
    }

    /// The weight of the rows of some stretches.
    pub fn mass(&self, stretches: Range<usize>) -> f64 {
        self.masses[stretches.end] - self.masses[stretches.start]
    }

    /// 1 over the weight of the sample that starts at the stretch `first`.
    pub fn per_row(&self, first: usize) -> f64 {
        let mass = self.mass(first..first + self.count);
        // All the weight may have gone to the rows that were trained on.
        if mass > 0.0 { 1.0 / mass } else { 0.0 }
    }

    /// What a stretch's centred sums are multiplied by. A unit that is much of its sample draws the
    /// mean towards itself, which would hide its own error; this is the jackknife's remedy.
    pub fn leverage(&self, stretch: usize) -> f64 {
        let are_alike = !self.units.grouped() && !self.is_weighted();
        if are_alike || self.count < 2 {
            return 1.0;
        }
        let first = stretch - stretch % self.count;
        let share = self.mass(stretch..stretch + 1) * self.per_row(first);
        (1.0 - 1.0 / self.count as f64) / (1.0 - share).max(LEAST_REST)
    }

    /// Each sample's `width` features, which `fill` writes for a chunk of that sample's rows at a time.
    pub fn transform(
        &self,
        run: &Run,
        width: usize,
        mut fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<Vec<Transformed>> {
        let mut samples = Vec::new();
        for first in (0..self.total()).step_by(self.count) {
            push(&mut samples, self.sample(run, first, width, &mut fill)?)?;
        }
        Ok(samples)
    }

    fn sample(
        &self,
        run: &Run,
        first: usize,
        width: usize,
        fill: &mut dyn FnMut(&[u32], &mut Matrix),
    ) -> Result<Transformed> {
        let StretchSums { mut sums, origin, squares } = self.sum(run, first, width, fill)?;
        let rows = self.places(first..first + self.count).len();
        let per_row = self.per_row(first);
        let mut means = filled(sums.stride, 0.0f64)?;
        vectorized!(run.isa, _ => {
            for stretch in 0..self.count {
                means.iter_mut().zip(sums.padded_row(stretch)).for_each(|(mean, &sum)| *mean += f64::from(sum));
            }
            means.iter_mut().for_each(|mean| *mean *= per_row);
            for stretch in 0..self.count {
                let size = self.mass(first + stretch..first + stretch + 1);
                let factor = per_row * self.leverage(first + stretch);
                for (sum, mean) in sums.padded_row_mut(stretch).iter_mut().zip(&means) {
                    let centred = f64::from(*sum) - size * mean;
                    *sum = (centred * factor) as f32;
                }
            }
        });
        let mut slow = Matrix::zeros(self.count - 1, width)?;
        multiply(run.isa, self.cosines(first).view(), sums.view(), Finish::Store, slow.target());
        let mut variances = squares;
        for ((variance, mean), &origin) in variances.iter_mut().zip(&mut means).zip(&origin) {
            *variance = (*variance * per_row - *mean * *mean).max(0.0);
            *mean += f64::from(origin);
        }
        let worth = self.worth[first / self.count];
        let hazard = self.units.layout.hazard(first / self.count);
        Ok(Transformed { rows, worth, hazard, means, variances, slow })
    }

    /// Blocking: one vector of features at a time goes down a chunk of rows, stretch by stretch.
    fn sum(
        &self,
        run: &Run,
        first: usize,
        width: usize,
        fill: &mut dyn FnMut(&[u32], &mut Matrix),
    ) -> Result<StretchSums> {
        let (places, ends) = (self.places(first..first + self.count), &self.ends[first..]);
        let (mut sums, mut features) =
            (Matrix::zeros(self.count, width)?, Matrix::zeros(CHUNK_ROWS, width)?);
        let (mut origin, mut squares) =
            (filled(sums.stride, 0.0f32)?, filled(sums.stride, 0.0f64)?);
        let (mut stretch, mut weights) = (0, [1.0; CHUNK_ROWS]);
        for (index, top) in places.clone().step_by(CHUNK_ROWS).enumerate() {
            if index.is_multiple_of(CHUNKS_PER_REPORT) {
                run.report(Stage::Resampling, top, self.units.rows.len())?;
            }
            let bottom = places.end.min(top + CHUNK_ROWS);
            let rows = &self.units.rows[top..bottom];
            fill(rows, &mut features);
            weights
                .iter_mut()
                .zip(rows)
                .for_each(|(weight, &row)| *weight = self.units.weight(row));
            if index == 0 {
                origin.copy_from_slice(features.padded_row(0));
            }
            while ends[stretch] as usize <= top {
                stretch += 1;
            }
            vectorized!(run.isa, simd => for lane in (0..sums.stride).step_by(LANES) {
                let (origin, mut square) = (load(simd, &origin[lane..]), splat(simd, 0.0));
                let (mut row, mut stretch) = (top, stretch);
                while row < bottom {
                    let (end, mut sum) = (bottom.min(ends[stretch] as usize), splat(simd, 0.0));
                    for (at, &weight) in (row - top..).zip(&weights[row - top..end - top]) {
                        let value = load(simd, &features.padded_row(at)[lane..]) - origin;
                        let weighted = value * weight;
                        (sum, square) = (sum + weighted, square + weighted * value);
                    }
                    let total = &mut sums.padded_row_mut(stretch)[lane..];
                    store(load(simd, total) + sum, total);
                    (row, stretch) = (end, stretch + 1);
                }
                (0..LANES).for_each(|at| squares[lane + at] += f64::from(square[at]));
            });
        }
        Ok(StretchSums { sums, origin, squares })
    }
}

/// √2 cos(πk(b + ½)/count), for frequency k and stretch b.
fn cosines(count: usize) -> Result<Matrix> {
    let turn = 4 * count;
    let angle = |step: usize| 2.0 * PI * step as f64 / turn as f64;
    let table = collected((0..turn).map(|step| (SQRT_2 * libm::cos(angle(step))) as f32))?;
    let mut cosines = Matrix::zeros(count - 1, count)?;
    for frequency in 1..count {
        let mut step = frequency;
        for cosine in cosines.row_mut(frequency - 1) {
            *cosine = table[step];
            step += 2 * frequency;
            step -= if step >= turn { turn } else { 0 };
        }
    }
    Ok(cosines)
}

/// The powers and overlaps, as a [`Spectrum`](super::band::Spectrum) holds them, of Σ aᵢ·bᵢ over
/// pairs of matrices with a row for each frequency.
pub(crate) fn joint_power<'a>(
    isa: Isa,
    pairs: impl Iterator<Item = [&'a Matrix; 2]> + Clone,
) -> Result<[Vec<f32>; 2]> {
    let count = pairs.clone().next().map_or(0, |[a, _]| a.rows);
    let product = |left: usize, right: usize| {
        pairs.clone().map(|[a, b]| dot(isa, a.padded_row(left), b.padded_row(right))).sum::<f64>()
            as f32
    };
    Ok([
        collected((0..count).map(|at| product(at, at)))?,
        collected((1..count).take(ANGLES).map(|at| product(at - 1, at)))?,
    ])
}
