//! Whether the order of some rows shows any memory, at any scale.
//!
//! If rows are independent, neighbours are uncorrelated, and sums of 4, 8, 16, … consecutive rows
//! vary no more than their number implies. Each of those is tested in each probe alone, and in all
//! together. Independent rows fail some test about one time in fifty, which costs them exactness and
//! a little power. Memory that passes all of them is too faint to raise the level by much.

use super::prepared::Table;
use super::probes::{LEAST_VARIANCE, Probes, ROUNDING_SHARE};
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::numeric::tails::variance_ratio_score;
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use core::f32::consts::LN_2;

/// Fewer rows than this cannot show memory.
const FEWEST_ROWS: usize = 8;
/// Rows of each window. They show an autocorrelation of 0.05.
const WINDOW: usize = 2048;
/// Lag 1, and then blocks of each power of two up to half a window.
const SCALES: usize = WINDOW.ilog2() as usize;
/// The z-score for lag 1 of all levels together. Most real memory shows there first, so it gets
/// nearly half of the false alarms.
const LIKELIEST_BAR: f32 = 2.4;
/// The z-score for each of the other few dozen tests of all probes together.
const JOINT_BAR: f32 = 3.4;
/// A single probe's z² must pass 2 ln(this × the probes): one false alarm in 300, over all scales.
const SINGLE_ODDS: usize = 512;
/// Keep ratios finite where no probe varies, and where all of one's variance lies between blocks.
const LEAST_JOINT_VARIANCE: f32 = 1e-30;
const LEAST_WITHIN: f32 = 1e-3;

/// The two kinds of probe, which are the halves of a row.
const LEVELS_AND_SIZES: core::ops::Range<usize> = 0..2;

/// A sample's probes: its first rows, which show short memory, and, if there are more, sums that
/// span all of them, which show long memory.
pub(super) struct Windows {
    pub head: Matrix,
    pub sums: Matrix,
    /// The rows in each sum.
    pub span: usize,
}

impl Windows {
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let span = rows.div_ceil(WINDOW);
        let sums = Matrix::zeros(if span > 1 { rows / span } else { 0 }, 2 * columns)?;
        Ok(Self { head: Matrix::zeros(rows.min(WINDOW), 2 * columns)?, sums, span })
    }

    pub fn of(run: &Run, table: Table, rows: &[u32]) -> Result<Self> {
        run.report(Stage::Preparing, 0, rows.len())?;
        let (mut windows, probes) =
            (Self::zeros(rows.len(), table.width())?, Probes::new(table, rows)?);
        let Self { head, sums, span } = &mut windows;
        probes.add(run.isa, &rows[..head.rows], 1, head);
        probes.add(run.isa, &rows[..sums.rows * *span], *span, sums);
        Ok(windows)
    }
}

/// The z-scores of one sample.
#[derive(Default)]
pub(super) struct Evidence {
    /// Of all probes together: for the head and the sums, for levels and sizes, at each scale.
    joint: [[[f32; SCALES]; 2]; 2],
    /// Whether any of them, or that of a single probe, passes its bar.
    alone: bool,
}

impl Evidence {
    /// Every bar is raised so that it is passed e^`caution` times less often.
    pub fn new(isa: Isa, windows: Windows, caution: f32) -> Result<Self> {
        let mut evidence = Self::default();
        for (window, joint) in [windows.head, windows.sums].into_iter().zip(&mut evidence.joint) {
            if window.rows >= FEWEST_ROWS {
                let log_odds = LN_2 * (SINGLE_ODDS * window.cols).ilog2() as f32;
                let highest = Window::new(isa, window)?.scores(isa, joint)?;
                evidence.alone |= highest > libm::sqrtf(2.0 * (log_odds + caution));
            }
        }
        let bar = libm::sqrtf(JOINT_BAR * JOINT_BAR + 2.0 * caution);
        evidence.alone |= evidence.scores().iter().any(|&score| score > bar);
        Ok(evidence)
    }

    fn scores(&self) -> &[f32] {
        self.joint.as_flattened().as_flattened()
    }

    /// Whether the first sample has memory, and any other. What shows only in all together counts
    /// for all.
    pub fn which_remember(samples: &[Self]) -> [bool; 2] {
        let alone = [samples[0].alone, samples[1..].iter().any(|sample| sample.alone)];
        let together = (0..samples[0].scores().len()).any(|test| {
            let sum: f32 = samples.iter().map(|sample| sample.scores()[test]).sum();
            let bar = if test == 0 { LIKELIEST_BAR } else { JOINT_BAR };
            sum > bar * libm::sqrtf(samples.len() as f32)
        });
        if alone == [false; 2] { [together; 2] } else { alone }
    }
}

/// Probes with mean 0 and variance 1, or 0 throughout.
struct Window {
    probes: Matrix,
    /// For each probe, the rows that carry its variance: few, if it is mostly one value. No test has
    /// more degrees of freedom, so that two rare values which happen to meet count for little.
    carriers: Vec<f32>,
}

impl Window {
    fn new(isa: Isa, mut probes: Matrix) -> Result<Self> {
        let (rows, width) = (probes.rows, probes.stride);
        let mut moments = filled(3 * width, 0.0f32)?;
        let (means, rest) = moments.split_at_mut(width);
        let (factors, fourths) = rest.split_at_mut(width);
        let share = 1.0 / rows as f32;
        vectorized!(isa, _ => {
            for row in probes.data().chunks_exact(width) {
                means.iter_mut().zip(row).for_each(|(mean, cell)| *mean += share * cell);
            }
            for row in probes.data().chunks_exact(width) {
                let terms = row.iter().zip(means.iter());
                factors.iter_mut().zip(terms).for_each(|(sum, (cell, mean))| *sum += (cell - mean) * (cell - mean));
            }
            for (factor, mean) in factors.iter_mut().zip(means.iter()) {
                let variance = share * *factor;
                let least = ROUNDING_SHARE as f32 * mean * mean + LEAST_VARIANCE as f32;
                *factor = if variance > least { 1.0 / libm::sqrtf(variance) } else { 0.0 };
            }
            for row in probes.data_mut().chunks_exact_mut(width) {
                for ((cell, fourth), (mean, factor)) in row.iter_mut().zip(fourths.iter_mut()).zip(means.iter().zip(factors.iter())) {
                    *cell = (*cell - mean) * factor;
                    *fourth += (*cell * *cell) * (*cell * *cell);
                }
            }
        });
        for (carriers, &fourth) in means.iter_mut().zip(fourths.iter()) {
            *carriers = if fourth > 0.0 { rows as f32 * rows as f32 / fourth } else { 0.0 };
        }
        moments.truncate(probes.cols);
        Ok(Self { probes, carriers: moments })
    }

    /// Writes the scores of all levels together and of all sizes, and returns the highest of any
    /// single probe.
    fn scores(mut self, isa: Isa, joint: &mut [[f32; SCALES]; 2]) -> Result<f32> {
        let mut tallies = filled(2 * self.probes.stride, 0.0f32)?;
        let (mut highest, mut distinct) = (0.0f32, [0.0; 2]);

        let joint_squares = self.neighbours(isa, &mut tallies);
        for kind in LEVELS_AND_SIZES {
            (joint[kind][0], distinct[kind]) =
                self.lag_one_score(kind, &tallies, joint_squares[kind], &mut highest);
        }
        // Blocks of 2 would repeat the test of neighbours.
        self.join(isa, 2, &mut tallies);
        for scale in 2..self.probes.rows.ilog2() as usize {
            self.join(isa, 1 << scale, &mut tallies);
            for kind in LEVELS_AND_SIZES {
                joint[kind][scale - 1] =
                    self.block_score(kind, &tallies, 1 << scale, distinct[kind], &mut highest);
            }
        }
        Ok(highest)
    }

    /// The levels, or the sizes, that are not constant.
    fn varying(&self, kind: usize) -> impl Iterator<Item = usize> {
        let half = self.probes.cols / 2;
        (kind * half..(kind + 1) * half).filter(|&probe| self.carriers[probe] > 0.0)
    }

    /// The z-score of the products of neighbours in all probes of a kind, and how many independent
    /// probes they are worth. Raises `highest` to the score of each alone.
    fn lag_one_score(
        &self,
        kind: usize,
        tallies: &[f32],
        joint_squares: f32,
        highest: &mut f32,
    ) -> (f32, f32) {
        let (sums, squares) = tallies.split_at(self.probes.stride);
        let (mut total, mut count) = (0.0, 0.0);
        for probe in self.varying(kind) {
            // Centring takes 1 from the sum that independent rows would have.
            *highest = highest.max((sums[probe] + 1.0) / libm::sqrtf(squares[probe] + 1.0));
            total = total + sums[probe] + 1.0;
            count += 1.0;
        }
        let variance = joint_squares + count + LEAST_JOINT_VARIANCE;
        // Correlated probes are worth fewer independent ones, and their products vary more.
        let distinct = (count * count * self.probes.rows as f32 / variance).min(count);
        (total / libm::sqrtf(variance), distinct)
    }

    /// The z-score of an analysis of variance, between blocks of this `size` and within them, in all
    /// probes of a kind, which are worth `distinct` ones. Raises `highest` to the score of each alone.
    fn block_score(
        &self,
        kind: usize,
        tallies: &[f32],
        size: usize,
        distinct: f32,
        highest: &mut f32,
    ) -> f32 {
        let (sums, squares) = tallies.split_at(self.probes.stride);
        let (rows, blocks) = (self.probes.rows, self.probes.rows / size);
        let degrees = [(blocks - 1) as f32, (rows - blocks) as f32];
        let score = |between: f32, copies: f32, carriers: f32| {
            let within = (rows as f32 - between).max(LEAST_WITHIN);
            let ratio = (between / degrees[0]) / (within / degrees[1]);
            variance_ratio_score(ratio, degrees.map(|count| (copies * count).min(carriers)))
        };
        let (mut total, mut count, mut carriers) = (0.0, 0.0, 0.0);
        for probe in self.varying(kind) {
            let between =
                (squares[probe] - sums[probe] * sums[probe] / blocks as f32) / size as f32;
            *highest = highest.max(score(between, 1.0, self.carriers[probe]));
            total += between;
            count += 1.0;
            carriers += self.carriers[probe];
        }
        let copies = distinct.max(1.0);
        if count > 0.0 { score(total / count, copies, carriers * copies / count) } else { 0.0 }
    }

    /// Writes each probe's sum of the products of neighbours, and then of their squares. Returns that
    /// sum of squares for all levels together, and for all sizes.
    fn neighbours(&self, isa: Isa, tallies: &mut [f32]) -> [f32; 2] {
        let (probes, half, mut joint) = (&self.probes, self.probes.cols / 2, [0.0; 2]);
        let (sums, squares) = tallies.split_at_mut(probes.stride);
        vectorized!(isa, _ => for row in 1..probes.rows {
            let (before, now) = (probes.padded_row(row - 1), probes.padded_row(row));
            for ((sum, square), (a, b)) in sums.iter_mut().zip(squares.iter_mut()).zip(before.iter().zip(now)) {
                (*sum, *square) = (*sum + a * b, *square + (a * b) * (a * b));
            }
            for (kind, joint) in joint.iter_mut().enumerate() {
                let pairs = before[kind * half..][..half].iter().zip(&now[kind * half..]);
                let product: f32 = pairs.map(|(a, b)| a * b).sum();
                *joint += product * product;
            }
        });
        joint
    }

    /// Joins blocks of half this `size` in pairs. Writes each probe's sum, and then sum of squares.
    fn join(&mut self, isa: Isa, size: usize, tallies: &mut [f32]) {
        let blocks = self.probes.rows / size;
        let (width, data) = (self.probes.stride, self.probes.data_mut());
        tallies.fill(0.0);
        let (sums, squares) = tallies.split_at_mut(width);
        vectorized!(isa, _ => for block in 0..blocks {
            // A block's sum lies in place of its first row.
            let (first, second) = data[block * size * width..].split_at_mut(size / 2 * width);
            let cells = first.iter_mut().zip(second);
            for ((sum, square), (cell, next)) in sums.iter_mut().zip(squares.iter_mut()).zip(cells) {
                *cell += *next;
                (*sum, *square) = (*sum + *cell, *square + *cell * *cell);
            }
        });
    }
}
