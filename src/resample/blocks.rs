//! Permutations of any number of groups, within pairs or strata.
//!
//! Units trade groups within blocks. With few units, a block is a stratum. With many, strata are
//! dealt into small pieces of nearly one mix, and pieces with the very same mix are stacked, so that
//! one permutation moves them all alike. That is a permutation test over a subgroup, so it is still
//! exact, and its cost no longer grows with the rows.

use super::labels::Batch;
use super::linear::{BinSums, Bins};
use crate::design::{layout::count_of, units::Units};
use crate::error::Result;
use crate::numeric::order::sort_by_high_half;
use crate::numeric::{lanes::LANES, matrix::Matrix};
use crate::runtime::buffer::{collected, filled, push, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::{random::Purpose, workers::Run};
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;

/// Pieces are stacked while all groups together keep this many bins, which costs about 1% of power,
const WANTED_BINS: usize = 160;
/// and each keeps this many.
const FEWEST_BINS: usize = 4;
/// A piece has this many units for each group, at most. Smaller pieces have fewer mixes, and a rare
/// group's unit is compared with fewer others.
const PIECE_UNITS: usize = 8;
/// What varies within blocks by less than this share of its variance holds only rounding errors.
const ROUNDING_SHARE: f64 = 1e-10;

pub(crate) struct Blocks<'a> {
    pub bins: Bins<'a>,
    pub groups: usize,
    /// Where each block ends among the bins.
    ends: Vec<u32>,
    /// Each bin's group. They are in order within a block.
    pub observed: Vec<u16>,
}

/// A block that pieces of one mix are being stacked into.
struct Stack {
    first_bin: usize,
    room: usize,
}

/// Each unit, with its stratum in the high half: by stratum, then by group, and then at random.
pub(super) fn by_stratum(run: &Run, units: &Units) -> Result<Vec<u64>> {
    let key =
        |unit: usize| (units.stratum(units.rows[units.start(unit)]) as u64) << 32 | unit as u64;
    let mut keys = collected((0..units.count()).map(key))?;
    for (index, sample) in units.samples().enumerate() {
        run.stream(Purpose::Bins, index).shuffle(&mut keys[sample]);
    }
    sort_by_high_half(&mut keys).map(|()| keys)
}

fn group_of_unit(units: &Units) -> Result<Vec<u16>> {
    let mut groups = filled(units.count(), 0)?;
    (0..).zip(units.samples()).for_each(|(group, sample)| groups[sample].fill(group));
    Ok(groups)
}

impl<'a> Blocks<'a> {
    pub fn new(run: &Run, units: &'a Units, resamples: usize) -> Result<Self> {
        let (groups, group_of_unit) = (units.sample_count(), group_of_unit(units)?);
        let group = |key: &u64| group_of_unit[*key as u32 as usize];
        let bins_each = (WANTED_BINS / groups).max(FEWEST_BINS);
        let are_many = units.count() >= 2 * bins_each * groups;
        let piece_units = if are_many { PIECE_UNITS.min(bins_each) * groups } else { usize::MAX };
        let depth = |&group: &u16| (units.sample(group.into()).len() / bins_each).max(1);

        let (mut ends, mut observed, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        let mut bin_of_row = filled(units.rows.len(), 0)?;
        let (mut stacks, mut mix) = (BTreeMap::<Vec<u16>, Stack>::new(), Vec::new());
        for stratum in by_stratum(run, units)?.chunk_by(|a, b| a >> 32 == b >> 32) {
            let pieces = stratum.len().div_ceil(piece_units);
            for piece in (0..pieces).map(|piece| stratum[piece..].iter().step_by(pieces)) {
                mix.clear();
                piece.clone().try_for_each(|key| push(&mut mix, group(key)))?;
                // Nothing moves in a piece of one group, so all such share a bin.
                let is_fixed = mix[0] == mix[mix.len() - 1];
                mix.truncate(if is_fixed { 1 } else { mix.len() });
                if stacks.get(&mix).is_none_or(|stack| stack.room == 0) {
                    let room = mix.iter().map(depth).min().filter(|_| !is_fixed);
                    let stack =
                        Stack { first_bin: observed.len(), room: room.unwrap_or(usize::MAX) };
                    stacks.insert(collected(mix.iter().copied())?, stack);
                    mix.iter().try_for_each(|&group| push(&mut observed, group))?;
                    mix.iter().try_for_each(|_| push(&mut sizes, 0))?;
                    push(&mut ends, observed.len() as u32)?;
                }
                let Some(stack) = stacks.get_mut(&mix) else { continue };
                stack.room -= 1;
                for (slot, &key) in piece.enumerate() {
                    let bin = stack.first_bin + slot.min(mix.len() - 1);
                    let span = units.span(key as u32 as usize);
                    sizes[bin] += span.len() as u32;
                    bin_of_row[span].fill(bin as u32);
                }
            }
        }
        Ok(Self {
            bins: Bins::dealt(&units.rows, bin_of_row, sizes, resamples),
            groups,
            ends,
            observed,
        })
    }

    /// The bins of each block.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| start as usize..end as usize)
    }

    fn rows(&self, block: Range<usize>) -> f64 {
        self.bins.sizes[block].iter().map(|&size| f64::from(size)).sum()
    }

    /// Shows `visit` each bin's group in a vector of labelings at a time, from `first` on, until it has seen
    /// `count`. Number 0 is the observed one.
    ///
    /// Each bin in turn draws one of its block's labels that are left, as from an urn.
    pub fn draw(
        &self,
        run: &Run,
        (first, count): (usize, usize),
        mut visit: impl FnMut(usize, &[[u32; LANES]]) -> Result<()>,
    ) -> Result<()> {
        let mut groups = filled(self.observed.len(), [0; LANES])?;
        // For each group but the last, the labels left of it and of those before it.
        let mut left_up_to = filled(self.groups - 1, [0u32; LANES])?;
        for done in (0..count).step_by(LANES) {
            let mut stream = run.stream(Purpose::Labels, first + done);
            vectorized!(run.isa, _ => for block in self.blocks() {
                let labels = &self.observed[block.clone()];
                for (group, left) in (0..).zip(&mut left_up_to) {
                    *left = [labels.partition_point(|&label| label <= group) as u32; LANES];
                }
                for (left, groups) in (1..=labels.len() as u32).rev().zip(&mut groups[block]) {
                    let drawn = stream.lanes_below(left);
                    let mut passed = [0; LANES];
                    for left_up_to in left_up_to.iter_mut() {
                        for lane in 0..LANES {
                            let is_later = u32::from(drawn[lane] >= left_up_to[lane]);
                            passed[lane] += is_later;
                            left_up_to[lane] -= 1 - is_later;
                        }
                    }
                    *groups = passed;
                }
            });
            if first + done == 0 {
                groups
                    .iter_mut()
                    .zip(&self.observed)
                    .for_each(|(drawn, &own)| drawn[0] = own.into());
            }
            visit(done, &groups)?;
        }
        Ok(())
    }

    /// For each of the first `marked` groups, its bins in `count` labelings from `first` on.
    pub fn batches(
        &self,
        run: &Run,
        marked: usize,
        first: usize,
        count: usize,
    ) -> Result<Vec<Batch>> {
        let bins = self.observed.len();
        let mut batches = try_collected((0..marked).map(|_| Batch::unmarked(bins, first, count)))?;
        self.draw(run, (first, count), |done, groups| {
            (0..).zip(&mut batches).for_each(|(own, batch)| batch.mark(run.isa, done, groups, own));
            Ok(())
        })?;
        Ok(batches)
    }

    /// For each group in a block: m (M − m) / M², for m of its M bins.
    fn spreads(&self, block: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        let count = block.len() as f64;
        self.observed[block].chunk_by(u16::eq).map(move |own| {
            let share = own.len() as f64 / count;
            (usize::from(own[0]), share * (1.0 - share))
        })
    }

    /// For each group, what turns its sum of centred features into their mean less that of the rest.
    /// Its square root gives that sum the features' own variance.
    pub fn scales(&self) -> Result<Vec<f32>> {
        let mut totals = filled(self.groups, 0.0)?;
        for block in self.blocks() {
            let rows = self.rows(block.clone());
            self.spreads(block).for_each(|(group, spread)| totals[group] += spread * rows);
        }
        collected(
            totals.into_iter().map(|total| if total > 0.0 { (1.0 / total) as f32 } else { 0.0 }),
        )
    }

    /// Takes from each bin's row of `sums` its share of its block's total. No permutation changes those.
    pub fn centre(&self, isa: Isa, sums: &mut Matrix) -> Result<()> {
        let mut totals = filled(sums.stride, 0.0)?;
        for block in self.blocks() {
            totals.fill(0.0);
            let per_row = 1.0 / self.rows(block.clone());
            vectorized!(isa, _ => {
                for bin in block.clone() {
                    totals.iter_mut().zip(sums.padded_row(bin)).for_each(|(total, &sum)| *total += f64::from(sum));
                }
                for bin in block.clone() {
                    let share = f64::from(self.bins.sizes[bin]) * per_row;
                    for (sum, total) in sums.padded_row_mut(bin).iter_mut().zip(&totals) {
                        *sum = (f64::from(*sum) - share * total) as f32;
                    }
                }
            });
        }
        Ok(())
    }

    /// As [`Bins::sum`], with the sums and the variances taken within blocks.
    pub fn sum(
        &self,
        run: &Run,
        width: usize,
        fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<BinSums> {
        let mut found = self.bins.sum(run, width, fill)?;
        self.centre(run.isa, &mut found.sums)?;
        // A block counts as much as its groups can be told apart in it.
        let (mut squares, mut rows) = (filled(found.sums.stride, 0.0)?, 0.0);
        for block in self.blocks().filter(|block| block.len() > 1) {
            let spread: f64 = self.spreads(block.clone()).map(|(_, spread)| spread).sum();
            let weight = spread * block.len() as f64 / (block.len() - 1) as f64;
            rows += spread * self.rows(block.clone());
            vectorized!(run.isa, _ => for bin in block.clone() {
                let sums = found.sums.padded_row(bin).iter().map(|&sum| f64::from(sum));
                squares.iter_mut().zip(sums).for_each(|(square, sum)| *square += weight * sum * sum);
            });
        }
        for (variance, square) in found.variances.iter_mut().zip(squares) {
            let within = square / rows;
            *variance = if within > ROUNDING_SHARE * *variance { within } else { 0.0 };
        }
        Ok(found)
    }
}

/// The smallest p-value that permuting some units within their strata allows. A `two_sided`
/// statistic is the same when groups of one size trade names.
pub(super) fn smallest_p(units: &Units, two_sided: bool) -> Result<f64> {
    /// The logarithm of a number of orders past which no p-value is held back.
    const PLENTY: f64 = 200.0;
    let count = count_of(&units.layout.strata).max(1);
    let (mut all, mut own) = (filled(count, 0.0f64)?, filled(count, (0, 0.0f64))?);
    let mut log_orders = 0.0;
    for (group, sample) in units.samples().enumerate() {
        // Each unit multiplies its stratum's multinomial coefficient by one factor.
        for at in sample.map(|unit| units.stratum(units.rows[units.start(unit)])) {
            all[at] += 1.0;
            own[at] = (group, if own[at].0 == group { own[at].1 + 1.0 } else { 1.0 });
            if all[at] > own[at].1 {
                log_orders += libm::log(all[at] / own[at].1);
            }
            if log_orders > PLENTY * units.sample_count() as f64 {
                return Ok(libm::exp(-PLENTY));
            }
        }
    }
    let mut sizes = collected(units.samples().map(|sample| sample.len()))?;
    sizes.sort_unstable();
    let renamings = sizes.chunk_by(usize::eq).map(|alike| libm::lgamma(alike.len() as f64 + 1.0));
    let log_ties = if two_sided { renamings.sum() } else { 0.0 };
    Ok(libm::exp((log_ties - log_orders).clamp(-PLENTY, 0.0)))
}
