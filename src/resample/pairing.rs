//! Permuting the rows of Y against those of X.
//!
//! Units are dealt at random into at most 64 slots, and one permutation of the slots moves every
//! layer of rows alike. That is a permutation test over a subgroup, so it is exact. It lets a sum
//! over rows be taken once for each pair of slots, after which a permutation costs 64 additions,
//! and lets a sum over pairs of rows run with layers side by side in the vector lanes.
//!
//! With given columns, a layer is cut into blocks that each lie in one stratum, and slots trade
//! places only within their block.

use super::blocks::by_stratum;
use super::significance::Rules;
use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::lanes::{LANES, load, splat, store};
use crate::numeric::matrix::{Line, Matrix};
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

pub(crate) const MOST_SLOTS: usize = 64;
/// Whole layers have at least this many slots, if there are the units. They have 3.6 million orders.
const FEWEST_WHOLE_SLOTS: usize = 10;
/// Clusters dealt together are cut to the size of the smallest, so fewer at a time lose less.
const MOST_UNEQUAL_SLOTS: usize = 16;
/// Layers whose products are added in one pass over the table of slot pairs.
const LAYERS_AT_ONCE: usize = 16;

pub(crate) struct Pairing {
    pub slots: usize,
    /// The slots of each block, if there are strata.
    pub block: Option<usize>,
    /// The row in each slot of each layer. Only the last layers can have empty slots, at their ends.
    pub places: Vec<Option<u32>>,
    /// The rows that have a place.
    pub rows: Vec<u32>,
    /// Each permutation of the slots, the identity first.
    pub permutations: Vec<u8>,
    pub rules: Rules,
}

/// Orders of `slots` slots, of which `full` are longer and trade places only with each other.
fn orders(slots: usize, full: usize) -> f64 {
    (1..=full).chain(1..=slots - full).map(|factor| factor as f64).product()
}

/// The slots, up to `most`, that waste least of `count` units when every layer is whole. A layer's
/// mean cannot move, which wastes one unit of it, and the units left over cannot move at all.
fn least_wasteful(count: usize, most: usize) -> usize {
    let choices = (FEWEST_WHOLE_SLOTS..=most.min(count)).rev();
    choices.min_by_key(|slots| count / slots + count % slots).unwrap_or(count)
}

/// The slots in a block and the blocks in a layer, for strata of these sorted `sizes`: enough to have
/// many orders, within `most` slots if that can be, and wasting least, as in [`least_wasteful`].
fn shape_of_blocks(sizes: &[usize], most: usize) -> (usize, usize) {
    let plenty = orders(FEWEST_WHOLE_SLOTS, FEWEST_WHOLE_SLOTS);
    let shapes = (2..=MOST_SLOTS).flat_map(|block| {
        let count: usize =
            sizes.chunk_by(usize::eq).map(|alike| alike.len() * (alike[0] / block)).sum();
        (1..=count.min(MOST_SLOTS / block)).map(move |abreast| (block, abreast, count))
    });
    let merit = |&(block, abreast, count): &(usize, usize, usize)| {
        let reach = libm::pow(orders(block, block), abreast as f64).min(plenty) as u64;
        let moving = count / abreast * abreast * (block - 1);
        (reach, block * abreast <= most, moving)
    };
    shapes.max_by_key(merit).map_or((1, 1), |(block, abreast, _)| (block, abreast))
}

/// The identity, and then `resamples` shuffles of so many `slots`.
fn permutations(
    run: &Run,
    slots: usize,
    resamples: usize,
    shuffle: impl Fn(&mut Stream, &mut [u8]),
) -> Result<Vec<u8>> {
    let mut permutations = filled((resamples + 1) * slots, 0)?;
    for (index, permutation) in permutations.chunks_mut(slots).enumerate() {
        permutation.iter_mut().zip(0..).for_each(|(to, slot)| *to = slot);
        if index > 0 {
            shuffle(&mut run.stream(Purpose::Labels, index), permutation);
        }
    }
    Ok(permutations)
}

impl Pairing {
    /// Every unit has a place, unless there are strata.
    pub fn new(run: &Run, units: &Units, resamples: usize, alpha: f64) -> Result<Self> {
        if units.layout.has_blocks() {
            return Self::within_strata(run, units, resamples, alpha, MOST_SLOTS);
        }
        Self::dealt(run, units, resamples, alpha, |count, most| {
            (count.div_ceil(count.div_ceil(most)), count)
        })
    }

    /// No place is empty, and any slot can trade with any other. A few units may have no place.
    pub fn of_whole_layers(
        run: &Run,
        units: &Units,
        resamples: usize,
        alpha: f64,
        most_slots: usize,
    ) -> Result<Self> {
        if units.layout.has_blocks() {
            return Self::within_strata(run, units, resamples, alpha, most_slots);
        }
        Self::dealt(run, units, resamples, alpha, |count, most| {
            let slots = least_wasteful(count, most.min(most_slots));
            (slots, count - count % slots)
        })
    }

    /// Single rows, in whole blocks of one stratum each.
    fn within_strata(
        run: &Run,
        units: &Units,
        resamples: usize,
        alpha: f64,
        most_slots: usize,
    ) -> Result<Self> {
        let keys = by_stratum(run, units)?;
        let strata = || keys.chunk_by(|a, b| a >> 32 == b >> 32);
        let mut sizes = collected(strata().map(<[u64]>::len))?;
        sizes.sort_unstable();
        let (block, abreast) = shape_of_blocks(&sizes, most_slots);
        let mut blocks = collected(strata().flat_map(|stratum| stratum.chunks_exact(block)))?;
        // A statistic that takes only the first layers then sees all strata alike.
        run.stream(Purpose::Pairing, 0).shuffle(&mut blocks);
        blocks.truncate(blocks.len() / abreast * abreast);
        let rows =
            collected(blocks.into_iter().flatten().map(|&key| units.rows[key as u32 as usize]))?;

        let slots = block * abreast;
        let permutations = permutations(run, slots, resamples, |stream, slots| {
            slots.chunks_mut(block).for_each(|block| stream.shuffle(block));
        })?;
        let smallest_p = libm::pow(orders(block, block), -(abreast as f64));
        let (places, rules) = (
            collected(rows.iter().copied().map(Some))?,
            Rules { alpha, smallest_p, tolerance: 0.0 },
        );
        Ok(Self { slots, block: Some(block), places, rows, permutations, rules })
    }

    /// `shape` takes the units and the most slots that suit them, and gives the slots and the units to deal.
    fn dealt(
        run: &Run,
        units: &Units,
        resamples: usize,
        alpha: f64,
        shape: impl Fn(usize, usize) -> (usize, usize),
    ) -> Result<Self> {
        units.require(
            (2..MOST_SLOTS)
                .find(|&count| alpha * orders(count, count) >= 1.0)
                .unwrap_or(MOST_SLOTS),
        )?;
        let (count, size) = (units.count(), |unit: u32| units.span(unit as usize).len());
        let mut order = collected(0..count as u32)?;
        run.stream(Purpose::Pairing, 0).shuffle(&mut order);
        let equal = !units.grouped() || order.iter().all(|&unit| size(unit) == size(0));
        if !equal {
            let mut ranked = collected(order.iter().copied().enumerate())?;
            ranked.sort_unstable_by_key(|&(rank, unit)| (core::cmp::Reverse(size(unit)), rank));
            order = collected(ranked.into_iter().map(|(_, unit)| unit))?;
        }
        let (slots, count) = shape(count, if equal { MOST_SLOTS } else { MOST_UNEQUAL_SLOTS });
        order.truncate(count);
        let depth = |dealt: &[u32]| size(dealt[dealt.len() - 1]);
        let mut places = reserved(order.chunks(slots).map(depth).sum::<usize>() * slots)?;
        for dealt in order.chunks(slots) {
            for layer in 0..depth(dealt) {
                let row = |slot: usize| {
                    Some(units.rows[units.span(*dealt.get(slot)? as usize).start + layer])
                };
                places.extend((0..slots).map(row));
            }
        }

        let full = (count - 1) % slots + 1;
        let permutations = permutations(run, slots, resamples, |stream, slots| {
            stream.shuffle(&mut slots[..full]);
            stream.shuffle(&mut slots[full..]);
        })?;
        let rules = Rules { alpha, smallest_p: 1.0 / orders(slots, full), tolerance: 0.0 };
        let rows = collected(places.iter().filter_map(|&place| place))?;
        Ok(Self { slots, block: None, places, rows, permutations, rules })
    }

    pub fn layers(&self) -> usize {
        self.places.len() / self.slots
    }

    pub fn count(&self) -> usize {
        self.permutations.len() / self.slots
    }

    /// Under each permutation, Σ a(row of X) b(row of Y) for 16 pairs of features. `features` gives
    /// a and b at a place, and must give 0 at an empty one.
    pub fn product_sums(
        &self,
        run: &Run,
        features: impl Fn(usize) -> [Line; 2],
    ) -> Result<Vec<Line>> {
        // Padding the slots to a multiple of 2 lets every tile be 2 × 2.
        let (slots, wide) = (self.slots, self.slots.next_multiple_of(2));
        let mut table = filled(wide * wide, Line::ZERO)?;
        let mut chunk = filled(wide, [[Line::ZERO; LAYERS_AT_ONCE]; 2])?;
        for top in (0..self.layers()).step_by(LAYERS_AT_ONCE) {
            run.report(Stage::Resampling, top, self.layers())?;
            let layers = LAYERS_AT_ONCE.min(self.layers() - top);
            for (layer, slot) in
                (0..layers).flat_map(|layer| (0..slots).map(move |slot| (layer, slot)))
            {
                [chunk[slot][0][layer], chunk[slot][1][layer]] =
                    features((top + layer) * slots + slot);
            }
            vectorized!(run.isa, simd => for (left, rows) in chunk.as_chunks::<2>().0.iter().zip(table.chunks_mut(2 * wide)) {
                for (at, right) in (0..wide).step_by(2).zip(chunk.as_chunks::<2>().0) {
                    let mut sums = [splat(simd, 0.0); 4];
                    for layer in 0..layers {
                        for (corner, sum) in sums.iter_mut().enumerate() {
                            *sum = load(simd, &left[corner / 2][0][layer].0).mul_add(load(simd, &right[corner % 2][1][layer].0), *sum);
                        }
                    }
                    for (corner, sum) in sums.into_iter().enumerate() {
                        let entry = &mut rows[corner / 2 * wide + at + corner % 2].0;
                        store(load(simd, entry) + sum, entry);
                    }
                }
            });
        }
        let mut sums = filled(self.count(), Line::ZERO)?;
        vectorized!(run.isa, simd => for (out, permutation) in sums.iter_mut().zip(self.permutations.chunks(slots)) {
            let mut sum = splat(simd, 0.0);
            for (row, &slot) in table.chunks_exact(wide).zip(permutation) {
                sum += load(simd, &row[usize::from(slot)].0);
            }
            store(sum, &mut out.0);
        });
        Ok(sums)
    }

    /// Under each permutation π, Σ k[i][j] l[π(i)][π(j)] over slots and lanes. Both tables have a row
    /// for each slot, holding a vector for each slot.
    pub fn pair_sums(&self, isa: Isa, k: &Matrix, l: &Matrix, out: &mut [f64]) {
        out.fill(0.0);
        // One row of k stays in the first-level cache while every permutation visits it.
        vectorized!(isa, simd => for slot in 0..self.slots {
            let own = k.row(slot).as_chunks::<LANES>().0;
            for (out, permutation) in out.iter_mut().zip(self.permutations.chunks(self.slots)) {
                let other = l.row(permutation[slot].into()).as_chunks::<LANES>().0;
                let mut sums = [splat(simd, 0.0); 2];
                for (own, &to) in own.iter().zip(permutation) {
                    sums = [sums[1], load(simd, own).mul_add(load(simd, &other[usize::from(to)]), sums[0])];
                }
                *out += f64::from((sums[0] + sums[1]).reduce_sum());
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise, noise_matrix};

    #[test]
    fn both_sums_match_plain_loops_over_the_permuted_rows() {
        for (isa, count) in every_isa().into_iter().flat_map(|isa| [(isa, 7), (isa, 1301)]) {
            let (run, a, b) = (Run::plain(isa), noise(1, count), noise(2, count));
            let pairing =
                Pairing::new(&run, &Units::independent(count, count).unwrap(), 3, 0.05).unwrap();
            let slots = pairing.slots;
            assert_eq!(pairing.rows.len(), count);
            let at = |values: &[f32], place: usize| {
                pairing.places[place].map_or(0.0, |row| values[row as usize])
            };
            let sums = pairing
                .product_sums(&run, |place| [&a, &b].map(|v| Line([at(v, place); 16])))
                .unwrap();
            let (k, l, mut pair_sums) =
                (noise_matrix(3, slots, 16 * slots), noise_matrix(4, slots, 16 * slots), [0.0; 4]);
            pairing.pair_sums(isa, &k, &l, &mut pair_sums);
            for (index, permutation) in pairing.permutations.chunks(slots).enumerate() {
                let to =
                    |place: usize| place - place % slots + usize::from(permutation[place % slots]);
                let places = 0..pairing.places.len();
                assert!(
                    places
                        .clone()
                        .all(|p| pairing.places[p].is_some() == pairing.places[to(p)].is_some())
                );
                assert_close(
                    sums[index].0[5].into(),
                    places.map(|p| f64::from(at(&a, p) * at(&b, to(p)))).sum(),
                    1e-4,
                );
                let cells = (0..slots).flat_map(|i| (0..16 * slots).map(move |j| (i, j)));
                let plain = cells
                    .map(|(i, j)| f64::from(k.row(i)[j] * l.row(to(i))[16 * to(j / 16) + j % 16]));
                assert_close(pair_sums[index], plain.sum(), 1e-4);
            }
        }
    }
}
