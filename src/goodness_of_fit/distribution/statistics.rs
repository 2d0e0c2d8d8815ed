//! The statistics of one column's counts. Each is roughly chi-square under the model.

use super::bins::{Bins, CUBE, FAST_WAVES, FOURTH, SCORE, SLICES, SQUARE, WAVES};
use super::counts::{Counts, sum_of_squares};
use super::weights::{self, Kind};
use crate::Result;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::Line;
use crate::resample::fusion::Weight;
use crate::runtime::buffer::{collected, filled};
use alloc::vec::Vec;
use core::f64::consts::SQRT_2;
use libm::{log, log1p};

/// In the order of [`Statistics::of`].
pub(super) const WEIGHTS: [Weight<Kind>; LANES] = [
    weights::MEAN,
    weights::GAP,
    weights::VARIANCE,
    weights::ROBUST_SPREAD,
    weights::SKEW,
    weights::KURTOSIS,
    weights::DISTANCE,
    weights::SLOW_WAVES,
    weights::ALL_WAVES,
    weights::RIPPLE,
    weights::CHI_SQUARE,
    weights::FINE_CHI_SQUARE,
    weights::WINDOW,
    weights::TAIL_COUNT,
    weights::TOO_FAR,
    weights::SHORT,
];

/// The waves that count as slow.
pub(super) const SLOW_WAVES: usize = 4;
/// The widths in slices of the windows that are scanned for bumps and gaps.
pub(super) const WINDOWS: [usize; 5] = [1, 2, 4, 8, 16];
/// The slices in each cell of the coarser chi-square.
const COARSE_CELL: usize = 2;
/// A sample's variance is at least this share of the model's, so that its logarithm is finite.
pub(super) const LEAST_VARIANCE: f64 = 1e-4;
/// The rows span at least this much probability, for the same reason.
const LEAST_SPAN: f64 = 1e-12;

/// Twice the log likelihood ratio of a Poisson count.
#[inline(always)]
pub(super) fn deviance(count: f64, expected: f64) -> f64 {
    let gained = if count > 0.0 { count * log(count / expected) } else { 0.0 };
    2.0 * (gained - (count - expected))
}

/// Twice the log likelihood ratio of the variance of normal rows.
pub(super) fn variance_deviance(rows: f64, variance: f64) -> f64 {
    let variance = variance.max(LEAST_VARIANCE);
    rows * (variance - 1.0 - log(variance))
}

/// About −2 ln of the chance that any row lies as far out as the farthest.
pub(super) fn too_far(rows: f64, tails: [f64; 2]) -> f64 {
    let expected = 2.0 * rows * tails[0].min(tails[1]);
    2.0 * log1p(1.0 / expected)
}

/// Twice the log likelihood ratio of the model cut off at the lowest and the highest row.
pub(super) fn short(rows: f64, tails: [f64; 2]) -> f64 {
    -2.0 * rows * log1p(-(tails[0] + tails[1]).min(1.0 - LEAST_SPAN))
}

/// What every sample of one size shares, and room to work.
pub(super) struct Statistics<'a> {
    bins: &'a Bins,
    expected: Vec<f32>,
    /// For each inner edge, its weight in Anderson and Darling's sum.
    emphasis: Vec<f32>,
    below: Vec<u32>,
}

impl<'a> Statistics<'a> {
    pub fn new(bins: &'a Bins) -> Result<Self> {
        let expected = (0..bins.count()).map(|bin| bins.expected(bin..bin + 1) as f32);
        let emphasis = bins.edges.windows(3).map(|edges| {
            let variance = bins.rows as f64 * edges[1] * (1.0 - edges[1]);
            (0.5 * (edges[2] - edges[0]) / variance) as f32
        });
        Ok(Self {
            bins,
            expected: collected(expected)?,
            emphasis: collected(emphasis)?,
            below: filled(bins.edges.len(), 0)?,
        })
    }

    #[inline(always)]
    pub fn of(&mut self, counts: &Counts) -> Line {
        let rows = self.bins.rows as f64;
        counts.accumulate(&mut self.below);
        let (scores, distance) = self.smooth(counts);
        let squares = scores.map(|score| score * score);
        let waves = &squares[WAVES];
        // z² has a variance of 2.
        let variance = 1.0 + f64::from(scores[SQUARE]) * SQRT_2 / libm::sqrt(rows);
        let below_slices: [u32; SLICES + 1] =
            core::array::from_fn(|slice| self.below[self.bins.start_of(slice)]);
        let in_slices: [u32; SLICES] =
            core::array::from_fn(|slice| below_slices[slice + 1].wrapping_sub(below_slices[slice]));
        Line([
            squares[SCORE],
            largest_gap(rows as f32, &below_slices),
            variance_deviance(rows, variance) as f32,
            waves[1],
            squares[CUBE],
            squares[FOURTH],
            distance,
            waves[..SLOW_WAVES].iter().sum(),
            waves.iter().sum(),
            self.ripple(waves, &in_slices),
            chi_square(rows, &in_slices) as f32,
            self.fine_chi_square(counts, &below_slices) as f32,
            window(rows, &below_slices) as f32,
            self.tail_count() as f32,
            too_far(rows, counts.tails) as f32,
            short(rows, counts.tails) as f32,
        ])
    }

    /// The standard score of each of the bins' functions, and Anderson and Darling's distance.
    #[inline(always)]
    fn smooth(&self, counts: &Counts) -> ([f32; LANES], f32) {
        let (mut sums, mut distance, mut surplus_below) = ([0.0; LANES], 0.0, 0.0);
        let surpluses = counts.in_bins.iter().zip(&self.expected).map(|(&n, e)| n as f32 - e);
        for (bin, (surplus, functions)) in surpluses.zip(&self.bins.functions).enumerate() {
            sums.iter_mut().zip(functions.0).for_each(|(sum, value)| *sum += surplus * value);
            surplus_below += surplus;
            distance += surplus_below * surplus_below * self.emphasis.get(bin).unwrap_or(&0.0);
        }
        let factor = 1.0 / libm::sqrtf(self.bins.rows as f32);
        (sums.map(|sum| sum * factor), distance)
    }

    /// The most power in three neighbouring waves, which hold a ripple whatever its phase.
    #[inline(always)]
    fn ripple(&self, slow_squares: &[f32], in_slices: &[u32; SLICES]) -> f32 {
        let (mut sums, rows) = ([0.0; FAST_WAVES], self.bins.rows as f32);
        for (&count, waves) in in_slices.iter().zip(&self.bins.fast_waves) {
            let surplus = count as f32 - rows / SLICES as f32;
            sums.iter_mut().zip(waves).for_each(|(sum, wave)| *sum += surplus * wave);
        }
        let mut squares = [0.0; WAVES.end - WAVES.start + FAST_WAVES];
        squares[..WAVES.len()].copy_from_slice(slow_squares);
        squares[WAVES.len()..].copy_from_slice(&sums.map(|sum| sum * sum / rows));
        let powers = squares[2..].windows(3).map(|near| near[0] + near[1] + near[2]);
        powers.fold(0.0, |most, power| if power > most { power } else { most })
    }

    fn fine_chi_square(&self, counts: &Counts, below_slices: &[u32]) -> f64 {
        let crumbs = ((SLICES - 2) << self.bins.crumb_bits) as f64;
        let expected = self.bins.rows as f64 / (SLICES << self.bins.crumb_bits) as f64;
        let inner = f64::from(below_slices[SLICES - 1] - below_slices[1]);
        counts.crumb_squares as f64 / expected - 2.0 * inner + crumbs * expected
    }

    /// Berk and Jones's statistic: the largest deviance of the rows beyond any edge in the tails.
    fn tail_count(&self) -> f64 {
        let (bins, mut largest) = (self.bins, 0.0f64);
        for side in 0..2 {
            for edge in (1..=bins.in_tail).rev() {
                let above = || bins.rows as u32 - self.below[bins.count() - edge];
                let beyond = if side == 0 { self.below[edge] } else { above() };
                largest = raised(largest, beyond, bins.expected(0..edge));
                if beyond == 0 {
                    break;
                }
            }
        }
        largest
    }
}

/// Kolmogorov and Smirnov's distance, squared and scaled to have the tail of a chi-square.
#[inline(always)]
fn largest_gap(rows: f32, below_slices: &[u32; SLICES + 1]) -> f32 {
    let gaps: [f32; SLICES] = core::array::from_fn(|slice| {
        (below_slices[slice] as f32 - slice as f32 * (rows / SLICES as f32)).abs()
    });
    // The bits of numbers that are not negative have the numbers' order.
    let largest = f32::from_bits(gaps.iter().fold(0, |most, gap| most.max(gap.to_bits())));
    4.0 * largest * largest / rows
}

/// Pearson's, on even cells.
#[inline(always)]
fn chi_square(rows: f64, in_slices: &[u32; SLICES]) -> f64 {
    const CELLS: usize = SLICES / COARSE_CELL;
    let counts: [u32; CELLS] =
        core::array::from_fn(|cell| in_slices[cell * COARSE_CELL..][..COARSE_CELL].iter().sum());
    sum_of_squares(&counts) as f64 * CELLS as f64 / rows - rows
}

/// The larger of `largest` and a count's deviance. Most need no logarithm, since a deviance is at
/// most Pearson's term for a surplus, and twice that for a gap.
#[inline(always)]
fn raised(largest: f64, count: u32, expected: f64) -> f64 {
    let surplus = f64::from(count) - expected;
    let bound = surplus * surplus * if surplus > 0.0 { 1.0 } else { 2.0 };
    if bound > largest * expected { largest.max(deviance(count.into(), expected)) } else { largest }
}

/// The largest deviance of the rows in any window.
#[inline(always)]
fn window(rows: f64, below_slices: &[u32; SLICES + 1]) -> f64 {
    let mut largest = 0.0f64;
    for width in WINDOWS {
        let counts = below_slices[width..]
            .iter()
            .zip(below_slices)
            .map(|(end, start)| end.wrapping_sub(*start));
        let (fewest, most) = counts.fold((u32::MAX, 0), |(low, high), n| (low.min(n), high.max(n)));
        let expected = rows * width as f64 / SLICES as f64;
        largest = raised(raised(largest, most, expected), fewest, expected);
    }
    largest
}
