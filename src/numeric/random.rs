//! Seeded random streams. Each is a function of (seed, purpose, index) alone, and none draws a
//! `usize`, so results depend neither on the number of threads nor on the width of an address.

use super::buffer::collected;
use crate::error::Result;
use alloc::vec::Vec;
use rand_core::Rng;
use rand_pcg::Pcg64Mcg;

/// Keeps the streams of different jobs apart. The numbers are part of what a seed means.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Scaling = 1,
    Split = 2,
    Bandwidth = 3,
    Training = 4,
    Labels = 5,
    Bins = 6,
    Locations = 7,
    Pairing = 8,
    Simulation = 9,
    Landmarks = 10,
    Mixture = 11,
}

pub(crate) struct Stream(Pcg64Mcg);

/// SplitMix64's finaliser.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Stream {
    pub fn new(seed: u64, purpose: Purpose, index: usize) -> Self {
        let high = mix(mix(mix(seed) ^ purpose as u64) ^ index as u64);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(mix(high))))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on 0..bound. For bounds under 2³² the bias is under 2⁻³².
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// Uniform on the open interval (0, 1).
    pub fn uniform(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub fn normal(&mut self) -> f64 {
        super::tails::normal_quantile(self.uniform())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// `count` of the numbers 0..total (all, if there are no more), in increasing order.
    pub fn subset(&mut self, total: usize, count: usize) -> Result<Vec<u32>> {
        if count >= total {
            return collected(0..total as u32);
        }
        let mut chosen = super::buffer::filled(total.div_ceil(64), 0u64)?;
        // Floyd's algorithm: one draw for each member.
        for top in total - count..total {
            let drawn = self.below(top + 1);
            let pick = if chosen[drawn / 64] >> (drawn % 64) & 1 == 1 { top } else { drawn };
            chosen[pick / 64] |= 1 << (pick % 64);
        }
        let mut members = super::buffer::reserved(count)?;
        for (index, mut word) in chosen.into_iter().enumerate() {
            while word != 0 {
                members.push(index as u32 * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        Ok(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsets_are_uniform() {
        let mut counts = [0i32; 70];
        for index in 0..7000 {
            let subset = Stream::new(1, Purpose::Split, index).subset(70, 10).unwrap();
            assert!(subset.len() == 10 && subset.is_sorted_by(|a, b| a < b));
            subset.iter().for_each(|&member| counts[member as usize] += 1);
        }
        // Each count is binomial, with mean 1000 and sd 29.
        assert!(counts.iter().all(|count| (count - 1000).abs() < 125), "{counts:?}");
    }
}
