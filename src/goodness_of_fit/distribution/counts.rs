//! All that the statistics need of a uniform sample, counted from a column or drawn directly.

use super::bins::{Bins, SLICE_BITS, SLICES};
use super::cells::Cell;
use crate::Result;
use crate::runtime::buffer::filled;
use crate::runtime::random::Stream;
use alloc::vec::Vec;

/// A tail is at least this, so that its logarithm is finite.
const LEAST_TAIL: f64 = 1e-300;
/// Up to this many rows, it is faster to deal each to a slice.
const MOST_DEALT: u32 = 200;
/// Up to this many rows are halved by a coin each. For more, a rounded normal draw differs from the
/// binomial by under one part in 10,000, and costs the same however many they are.
const MOST_COINS: u32 = 1024;

pub(super) struct Counts {
    pub in_bins: Vec<u32>,
    /// Σ count² over the crumbs.
    pub crumb_squares: u64,
    /// The probability below the lowest row, and that above the highest.
    pub tails: [f64; 2],
}

impl Counts {
    pub fn empty(bins: &Bins) -> Result<Self> {
        Ok(Self { in_bins: filled(bins.count(), 0)?, crumb_squares: 0, tails: [1.0; 2] })
    }

    /// Gives each cell a place in its step. Returns each row's bin too.
    ///
    /// A lone cell gets a random place, which is uniform under the model. Those that share a step are
    /// spread evenly over it, in random order. Random places would add noise that can reject by
    /// itself, and even ones only lower the statistics, so the level holds.
    pub fn of(bins: &Bins, cells: &mut [Cell], stream: &mut Stream) -> Result<(Self, Vec<u8>)> {
        let (mut counts, mut bin_of_row) = (Self::empty(bins)?, filled(cells.len(), 0)?);
        let mut crumbs = filled(SLICES << bins.crumb_bits, 0)?;
        let last = crumbs.len() - 1;
        let share_a_step = |a: &Cell, b: &Cell| (a.below, a.at) == (b.below, b.at);
        cells.chunk_by_mut(share_a_step).for_each(|step| stream.shuffle(step));
        let steps = cells.chunk_by(share_a_step);
        for (step, rank) in steps.flat_map(|step| (0..step.len()).map(move |rank| (step, rank))) {
            let cell = &step[rank];
            let offset = if step.len() == 1 { stream.uniform() } else { 0.5 };
            let share = (rank as f64 + offset) / step.len() as f64;
            // Each tail is measured from its own end, where f64 is fine.
            let below = cell.below + share * cell.mass();
            let above = (1.0 - cell.at) + (1.0 - share) * cell.mass();
            let bin = bins.lower_bin(below.min(above));
            let bin = if below <= above { bin } else { bins.mirrored(bin) };
            counts.in_bins[bin] += 1;
            counts.tails = [counts.tails[0].min(below), counts.tails[1].min(above)];
            crumbs[last.min((below * (last + 1) as f64) as usize)] += 1;
            bin_of_row[cell.row as usize] = bin as u8;
        }
        let inner = &crumbs[1 << bins.crumb_bits..(SLICES - 1) << bins.crumb_bits];
        counts.crumb_squares = sum_of_squares(inner);
        counts.tails = counts.tails.map(|tail| tail.max(LEAST_TAIL));
        Ok((counts, bin_of_row))
    }

    /// Becomes those of a uniform sample, by halving its rows again and again.
    #[inline(always)]
    pub fn draw(&mut self, bins: &Bins, stream: &mut Stream) {
        let slices = slices(bins.rows as u32, stream);
        let inner = &slices[1..SLICES - 1];
        self.in_bins.fill(0);
        self.in_bins[bins.in_tail..][..SLICES - 2].copy_from_slice(inner);

        if bins.crumb_bits == 0 {
            self.crumb_squares = sum_of_squares(inner);
        } else {
            self.crumb_squares = 0;
            let crumbs = &mut [0; SLICES][..1 << bins.crumb_bits];
            for &rows in inner {
                crumbs[0] = rows;
                halve(crumbs, bins.crumb_bits, stream);
                self.crumb_squares += sum_of_squares(crumbs);
            }
        }

        for (side, mut rows) in [slices[0], slices[SLICES - 1]].into_iter().enumerate() {
            let place = |bin: usize| if side == 0 { bin } else { bins.mirrored(bin) };
            let mut bin = bins.in_tail;
            while rows > 0 {
                bin -= 1;
                let further = if bin > 0 { heads(rows, stream) } else { 0 };
                (self.in_bins[place(bin)], rows) = (rows - further, further);
            }
        }
        for side in 0..2 {
            let rows_in = |bin| self.in_bins[if side == 0 { bin } else { bins.mirrored(bin) }];
            let bin = (0..bins.count()).find(|&bin| rows_in(bin) > 0).unwrap_or(0);
            let share = (0..rows_in(bin)).map(|_| stream.uniform()).fold(1.0, f64::min);
            self.tails[side] = bins.edges[bin] + share * (bins.edges[bin + 1] - bins.edges[bin]);
        }
    }

    /// Writes the rows below each edge of the bins.
    #[inline(always)]
    pub fn accumulate(&self, below: &mut [u32]) {
        let mut sum = 0;
        below[0] = 0;
        for (below, count) in below[1..].iter_mut().zip(&self.in_bins) {
            sum += count;
            *below = sum;
        }
    }
}

/// It cannot overflow, since the counts add up to a `u32`.
#[inline(always)]
pub(super) fn sum_of_squares(counts: &[u32]) -> u64 {
    counts.iter().fold(0, |sum, &count| sum.wrapping_add(u64::from(count) * u64::from(count)))
}

#[inline(always)]
fn slices(rows: u32, stream: &mut Stream) -> [u32; SLICES] {
    const IN_A_WORD: u32 = u64::BITS / SLICE_BITS;
    let mut slices = [0; SLICES];
    if rows > MOST_DEALT {
        slices[0] = rows;
        halve(&mut slices, SLICE_BITS, stream);
        return slices;
    }
    for first in (0..rows).step_by(IN_A_WORD as usize) {
        let word = stream.bits();
        for row in 0..IN_A_WORD.min(rows - first) {
            slices[(word >> (row * SLICE_BITS)) as usize % SLICES] += 1;
        }
    }
    slices
}

/// Deals the rows in the first of 2 to the power `bits` of parts evenly among them all.
#[inline(always)]
fn halve(parts: &mut [u32], bits: u32, stream: &mut Stream) {
    for level in 0..bits {
        for part in (0..1 << level).rev() {
            let (rows, lower) = (parts[part], heads(parts[part], stream));
            (parts[2 * part], parts[2 * part + 1]) = (lower, rows - lower);
        }
    }
}

/// The heads among so many fair coins.
#[inline(always)]
fn heads(coins: u32, stream: &mut Stream) -> u32 {
    if coins > MOST_COINS {
        // Rounding adds 1/12 to the variance.
        let (mean, variance) = (0.5 * f64::from(coins), 0.25 * f64::from(coins) - 1.0 / 12.0);
        return (mean + libm::sqrt(variance) * stream.normal() + 0.5) as u32;
    }
    let in_words: u32 = (0..coins / u64::BITS).map(|_| stream.bits().count_ones()).sum();
    in_words + (stream.bits() & ((1 << (coins % u64::BITS)) - 1)).count_ones()
}

#[test]
fn drawn_counts_are_those_of_uniform_rows() {
    const DRAWS: usize = 4000;
    for rows in [3, 700, 100_000] {
        let (bins, mut stream) = (
            Bins::new(rows).unwrap(),
            Stream::new(1, crate::runtime::random::Purpose::Simulation, 0),
        );
        let mut counts = Counts::empty(&bins).unwrap();
        let (mut lower_squares, mut pairs, mut beyond) = (0.0, 0.0, [0.0; 2]);
        let (n, half) = (rows as f64, bins.count() / 2);
        for _ in 0..DRAWS {
            counts.draw(&bins, &mut stream);
            assert_eq!(counts.in_bins.iter().sum::<u32>() as usize, rows);
            let lower = f64::from(counts.in_bins[..half].iter().sum::<u32>());
            lower_squares += (lower - 0.5 * n).powi(2) / (0.25 * n);
            let inner: u32 = counts.in_bins[bins.in_tail..][..SLICES - 2].iter().sum();
            pairs += (counts.crumb_squares - u64::from(inner)) as f64;
            // The chance of a lowest row as high is uniform.
            (0..2).for_each(|side| beyond[side] += (1.0 - counts.tails[side]).powf(n));
        }
        let (draws, crumbs) = (DRAWS as f64, f64::from(1 << bins.crumb_bits) * SLICES as f64);
        // Each bound is four standard errors.
        assert!((lower_squares / draws - 1.0).abs() < 4.0 * (2.0 / draws).sqrt());
        assert!(beyond.iter().all(|sum| (sum / draws - 0.5).abs() < 4.0 / (12.0 * draws).sqrt()));
        let expected = n * (n - 1.0) / crumbs * (SLICES - 2) as f64 / SLICES as f64;
        let variance = 2.0 * expected + 4.0 * n.powi(3) / crumbs.powi(2) * 2.0 / SLICES as f64;
        assert!((pairs / draws - expected).abs() < 4.0 * (variance / draws).sqrt());
    }
}
