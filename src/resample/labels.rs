//! Labelings of units, as bits. Number 0 is the observed one, so it goes through the same code.

use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::{lanes::LANES, subset_sums::WORD_ROWS};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Purpose;
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// Units trade samples. Marks go to the smaller sample, whose sums would otherwise be small
    /// differences of large ones.
    Permutation,
    /// The wild bootstrap: marked units change sign.
    SignFlips,
}

pub(crate) struct Labelings {
    pub scheme: Scheme,
    pub units: usize,
    /// The units that the observed labeling marks.
    observed: Range<usize>,
    /// The resamples and the observed labeling.
    pub count: usize,
}

/// Labelings handled at once. Their sums should fit the second-level cache, or a device's RAM.
pub(crate) const BATCH: usize = if cfg!(target_os = "none") { 64 } else { 1024 };

/// Units are first marked at a rate of so many binary digits, each of which costs a random word.
const RATE_DIGITS: u32 = 5;
/// Units past these change no smallest p-value that matters: it is already under 2⁻²⁰⁰.
const TELLING_UNITS: usize = 200;

/// Consecutive labelings, stored so that those of one word's units lie together.
pub(crate) struct Batch {
    pub first: usize,
    pub count: usize,
    words: Vec<u64>,
}

impl Batch {
    pub(super) fn unmarked(units: usize, first: usize, count: usize) -> Result<Self> {
        Ok(Self { first, count, words: filled(units.div_ceil(WORD_ROWS) * count, 0)? })
    }

    /// In a vector of labelings from the `done`th on, marks the units whose group is the `own`.
    pub(super) fn mark(&mut self, isa: Isa, done: usize, groups: &[[u32; LANES]], own: u32) {
        let lanes = LANES.min(self.count - done);
        vectorized!(isa, _ => for (block, groups) in groups.chunks(WORD_ROWS).enumerate() {
            let mut words = [0; LANES];
            for (bit, groups) in groups.iter().enumerate() {
                words.iter_mut().zip(groups).for_each(|(word, &group)| *word |= u64::from(group == own) << bit);
            }
            self.words[block * self.count + done..][..lanes].copy_from_slice(&words[..lanes]);
        });
    }

    /// Every labeling's word for the units from `block × WORD_ROWS` on.
    pub fn words(&self, block: usize) -> &[u64] {
        &self.words[block * self.count..][..self.count]
    }

    pub fn is_marked(&self, labeling: usize, unit: usize) -> bool {
        self.words(unit / WORD_ROWS)[labeling] >> (unit % WORD_ROWS) & 1 == 1
    }

    /// The same labelings, with a bit for each row of the units.
    pub fn for_rows(self, units: &Units) -> Result<Self> {
        if !units.grouped() {
            return Ok(self);
        }
        let mut words = filled(units.rows.len().div_ceil(WORD_ROWS) * self.count, 0u64)?;
        for unit in 0..units.count() {
            for row in units.span(unit) {
                let to = &mut words[row / WORD_ROWS * self.count..][..self.count];
                for (to, from) in to.iter_mut().zip(self.words(unit / WORD_ROWS)) {
                    *to |= (from >> (unit % WORD_ROWS) & 1) << (row % WORD_ROWS);
                }
            }
        }
        Ok(Self { words, ..self })
    }
}

impl Labelings {
    pub fn new(scheme: Scheme, units: usize, first: usize, resamples: usize) -> Self {
        let observed = match scheme {
            Scheme::SignFlips => 0..0,
            Scheme::Permutation if 2 * first <= units => 0..first,
            Scheme::Permutation => first..units,
        };
        Self { scheme, units, observed, count: resamples + 1 }
    }

    pub fn marks_first_sample(&self) -> bool {
        self.observed.start == 0
    }

    pub fn batches(&self, run: &Run) -> impl Iterator<Item = Result<Batch>> {
        let starts = (0..self.count).step_by(BATCH);
        starts.map(move |first| self.batch(run, first, BATCH.min(self.count - first)))
    }

    pub fn batch(&self, run: &Run, first: usize, count: usize) -> Result<Batch> {
        let blocks = self.units.div_ceil(WORD_ROWS);
        let (mut words, mut drawn) = (filled(blocks * count, 0)?, filled(blocks, 0)?);
        // No vectors here, but the wider sets count bits in one instruction.
        vectorized!(run.isa, _ => for labeling in 0..count {
            self.draw(run, first + labeling, &mut drawn);
            for (block, &word) in drawn.iter().enumerate() {
                words[block * count + labeling] = word;
            }
        });
        Ok(Batch { first, count, words })
    }

    /// Marks units independently at about the right rate, many to a random word, and then corrects
    /// the count at random places. Nothing favours any unit, so every subset is equally likely.
    #[inline(always)]
    fn draw(&self, run: &Run, labeling: usize, words: &mut [u64]) {
        words.fill(0);
        if labeling == 0 {
            self.observed
                .clone()
                .for_each(|unit| words[unit / WORD_ROWS] |= 1 << (unit % WORD_ROWS));
            return;
        }
        let mut stream = run.stream(Purpose::Labels, labeling);
        let (wanted, units) = (self.observed.len(), self.units);
        // Low rates round down, since sparse marks are slow to find and remove.
        let rounding = if 4 * wanted > units { units / 2 } else { 0 };
        let rate = match self.scheme {
            Scheme::Permutation => {
                (((wanted as u64) << RATE_DIGITS) + rounding as u64) / units as u64
            }
            Scheme::SignFlips => 1 << (RATE_DIGITS - 1),
        };
        let mut marked = 0;
        for (block, word) in words.iter_mut().enumerate() {
            for digit in rate.trailing_zeros()..RATE_DIGITS {
                *word = if rate >> digit & 1 == 1 {
                    *word | stream.bits()
                } else {
                    *word & stream.bits()
                };
            }
            *word &= (1 << WORD_ROWS.min(units - block * WORD_ROWS)) - 1;
            marked += word.count_ones() as usize;
        }
        if self.scheme == Scheme::Permutation {
            let (mut left, adding) = (marked.abs_diff(wanted) as u64, u64::from(marked < wanted));
            while left > 0 {
                let unit = stream.below(units) as u32;
                let (word, bit) =
                    (&mut words[(unit / WORD_ROWS as u32) as usize], unit % WORD_ROWS as u32);
                let flip = (*word >> bit & 1) ^ adding;
                *word ^= flip << bit;
                left -= flip;
            }
        }
    }
}

/// The smallest p-value that `units` allow, however many resamples are drawn. A `two_sided`
/// statistic is the same when every label is reversed.
pub(crate) fn smallest_p(scheme: Scheme, units: usize, first: usize, two_sided: bool) -> f64 {
    let fewer = first.min(units - first);
    let (share, reversible) = match scheme {
        Scheme::SignFlips => (libm::scalbn(1.0, -(units.min(TELLING_UNITS) as i32)), true),
        Scheme::Permutation => {
            let ratios =
                (1..=fewer.min(TELLING_UNITS)).map(|k| k as f64 / (units - fewer + k) as f64);
            (ratios.product(), 2 * first == units)
        }
    };
    (share * if two_sided && reversible { 2.0 } else { 1.0 }).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::isa::Isa;
    use std::collections::BTreeMap;

    #[test]
    fn every_subset_is_equally_likely() {
        let batch = Labelings::new(Scheme::Permutation, 7, 3, 35_000);
        let batch = batch.batch(&Run::plain(Isa::best()), 1, 35_000).unwrap();
        let mut counts = BTreeMap::new();
        batch.words(0).iter().for_each(|&word| *counts.entry(word).or_insert(0.0) += 1.0);
        assert!(counts.len() == 35 && counts.keys().all(|word| word.count_ones() == 3));
        let chi_square: f64 = counts.values().map(|n: &f64| (n - 1000.0).powi(2) / 1000.0).sum();
        assert!(crate::numeric::tails::chi_square_tail(chi_square, 34) > 1e-4);
    }

    #[test]
    fn permutations_mark_as_many_units_as_the_smaller_sample_has() {
        for (units, first) in [(2, 1), (48, 24), (49, 48), (500, 20), (1000, 610)] {
            let labelings = Labelings::new(Scheme::Permutation, units, first, 50);
            let batch = labelings.batch(&Run::plain(Isa::best()), 0, 51).unwrap();
            for labeling in 0..51 {
                let marked = (0..units).filter(|&unit| batch.is_marked(labeling, unit)).count();
                assert_eq!(marked, first.min(units - first));
            }
        }
    }
}
