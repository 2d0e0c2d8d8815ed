//! Bins of the unit interval, which halve towards each end, and smooth functions on them.

use crate::Result;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::Line;
use crate::numeric::tails::normal_quantile;
use crate::runtime::buffer::{collected, filled, push};
use alloc::vec::Vec;
use core::f64::consts::{PI, SQRT_2};
use core::ops::Range;
use libm::{cos, exp, sqrt};

/// The interval is cut into 2 to this power of even slices, and the first and last are cut further.
pub(super) const SLICE_BITS: u32 = 6;
pub(super) const SLICES: usize = 1 << SLICE_BITS;
/// The outermost bins hold a row in one sample of 2 to this power.
const RARITY_BITS: u32 = 12;
/// The inner slices are cut into about √n crumbs in all, and into 2 to this power at most.
const MOST_CRUMB_BITS: u32 = 10;
/// Higher powers of the normal score stop growing here, so that a few rows cannot carry them.
const REACH: f64 = 3.0;

/// The lanes of a bin's functions, where z is its normal score and u its place.
pub(super) const SCORE: usize = 0;
pub(super) const SQUARE: usize = 1;
pub(super) const CUBE: usize = 2;
pub(super) const FOURTH: usize = 3;
/// |z|, a measure of spread with less skew than z².
pub(super) const SIZE: usize = 4;
/// cos(πku) for k = 1, 2, …: Neyman's smooth test, in the cosine basis.
pub(super) const WAVES: Range<usize> = 5..LANES;

/// The waves after those, which are functions of a slice.
pub(super) const FAST_WAVES: usize = 2 * LANES;

pub(super) struct Bins {
    pub rows: usize,
    /// The bins in the first slice, and in the last.
    pub in_tail: usize,
    /// Each inner slice has 2 to this power of crumbs.
    pub crumb_bits: u32,
    /// From 0 to 1.
    pub edges: Vec<f64>,
    /// Each bin's mean normal score.
    pub scores: Vec<f64>,
    /// Each bin's functions, which have mean 0 and variance 1 under the model.
    pub functions: Vec<Line>,
    /// The same of each slice.
    pub fast_waves: Vec<[f32; FAST_WAVES]>,
}

impl Bins {
    pub fn new(rows: usize) -> Result<Self> {
        let in_tail = (rows.ilog2() + RARITY_BITS - SLICE_BITS) as usize;
        let count = 2 * in_tail + SLICES - 2;
        let lower = |edge: usize| match edge.checked_sub(in_tail) {
            _ if edge == 0 => 0.0,
            None => libm::scalbn(1.0 / SLICES as f64, edge as i32 - in_tail as i32),
            Some(past) => (past + 1) as f64 / SLICES as f64,
        };
        let edge = |edge| if 2 * edge <= count { lower(edge) } else { 1.0 - lower(count - edge) };
        let edges = collected((0..=count).map(edge))?;
        let scores = collected(edges.windows(2).map(|bin| mean_score(bin[0], bin[1])))?;
        let crumb_bits = (rows.ilog2() / 2).clamp(SLICE_BITS, MOST_CRUMB_BITS) - SLICE_BITS;
        let functions = functions(&edges, &scores)?;
        Ok(Self { rows, in_tail, crumb_bits, edges, scores, functions, fast_waves: fast_waves()? })
    }

    pub fn count(&self) -> usize {
        self.scores.len()
    }

    /// The edge at which a slice starts, or for [`SLICES`] the last one.
    #[inline(always)]
    pub fn start_of(&self, slice: usize) -> usize {
        match slice {
            0 => 0,
            SLICES => self.count(),
            _ => self.in_tail + slice - 1,
        }
    }

    /// The rows that the model puts in some bins.
    pub fn expected(&self, bins: Range<usize>) -> f64 {
        self.rows as f64 * (self.edges[bins.end] - self.edges[bins.start])
    }

    /// The bin of a point with this probability below it, which is at most a half.
    pub fn lower_bin(&self, tail: f64) -> usize {
        match (tail * SLICES as f64) as usize {
            0 => self.edges[1..self.in_tail].partition_point(|&edge| edge <= tail),
            slice => self.start_of(slice),
        }
    }

    /// The bin as far from the top as this one is from the bottom.
    pub fn mirrored(&self, bin: usize) -> usize {
        self.count() - 1 - bin
    }
}

/// The mean of a standard normal variable between two of its quantiles.
pub(super) fn mean_score(low: f64, high: f64) -> f64 {
    let density = |probability: f64| {
        let is_inside = probability > 0.0 && probability < 1.0;
        let z = normal_quantile(probability);
        if is_inside { exp(-0.5 * z * z) / sqrt(2.0 * PI) } else { 0.0 }
    };
    (density(low) - density(high)) / (high - low)
}

/// Takes from `values` their mean and their parts along `earlier` ones, and gives them variance 1.
pub(super) fn orthonormalise(values: &mut [f64], masses: &[f64], earlier: &[&[f64]]) {
    let mean: f64 = values.iter().zip(masses).map(|(value, mass)| value * mass).sum();
    values.iter_mut().for_each(|value| *value -= mean);
    let product = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).zip(masses).map(|((a, b), m)| a * b * m).sum::<f64>()
    };
    for other in earlier {
        let part = product(values, other);
        values.iter_mut().zip(*other).for_each(|(value, other)| *value -= part * other);
    }
    let sd = sqrt(product(values, values));
    values.iter_mut().for_each(|value| *value /= sd);
}

fn fast_waves() -> Result<Vec<[f32; FAST_WAVES]>> {
    // Every angle is a whole number of these steps.
    const TURN: usize = 4 * SLICES;
    let cosines: [f32; TURN] =
        core::array::from_fn(|step| (SQRT_2 * cos(2.0 * PI * step as f64 / TURN as f64)) as f32);
    collected((0..SLICES).map(|slice| {
        core::array::from_fn(|wave| cosines[(WAVES.len() + 1 + wave) * (2 * slice + 1) % TURN])
    }))
}

fn functions(edges: &[f64], scores: &[f64]) -> Result<Vec<Line>> {
    let masses = collected(edges.windows(2).map(|bin| bin[1] - bin[0]))?;
    let (mut lines, mut lanes) = (filled(scores.len(), Line::ZERO)?, Vec::<Vec<f64>>::new());
    for lane in 0..LANES {
        let mut values = collected(scores.iter().zip(edges.windows(2)).map(|(&z, bin)| {
            let near = z.clamp(-REACH, REACH);
            match lane {
                SCORE => z,
                SQUARE => z * z,
                CUBE => z * near * near,
                FOURTH => z * z * near * near,
                SIZE => z.abs(),
                _ => cos(PI * (lane + 1 - WAVES.start) as f64 * 0.5 * (bin[0] + bin[1])),
            }
        }))?;
        let earlier: &[&[f64]] = match lane {
            CUBE => &[&lanes[SCORE]],
            FOURTH => &[&lanes[SQUARE]],
            _ => &[],
        };
        orthonormalise(&mut values, &masses, earlier);
        lines.iter_mut().zip(&values).for_each(|(line, &value)| line.0[lane] = value as f32);
        push(&mut lanes, values)?;
    }
    Ok(lines)
}
