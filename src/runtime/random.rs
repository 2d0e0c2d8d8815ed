//! Seeded random streams. Each is a function of (seed, purpose, index) alone, and none draws a
//! `usize`, so results depend neither on the number of threads nor on the width of an address.

use super::buffer::collected;
use super::isa::{Isa, vectorized};
use crate::error::Result;
use crate::numeric::lanes::{LANES, ln, load, splat, store};
use alloc::vec::Vec;
use fearless_simd::prelude::*;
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
    Rounding = 12,
    Matching = 13,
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
        Self::from_state(mix(mix(mix(seed) ^ purpose as u64) ^ index as u64))
    }

    fn from_state(high: u64) -> Self {
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(mix(high))))
    }

    /// One that depends on `values` too, so that one seed does not add the same noise to all data.
    pub fn keyed(mut self, values: impl Iterator<Item = f64>) -> Self {
        Self::from_state(values.fold(self.bits(), |state, value| mix(state ^ value.to_bits())))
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

    /// A vector of draws that are uniform on 0..bound. For bounds under 2¹² the bias is under 2⁻²⁰.
    #[inline(always)]
    pub fn lanes_below(&mut self, bound: u32) -> [u32; LANES] {
        let mut halves = [0; LANES];
        for pair in halves.as_chunks_mut::<2>().0.iter_mut().filter(|_| bound > 1) {
            let bits = self.bits();
            *pair = [bits as u32, (bits >> 32) as u32];
        }
        for half in &mut halves {
            *half = ((u64::from(*half) * u64::from(bound)) >> 32) as u32;
        }
        halves
    }

    /// Uniform on the open interval (0, 1).
    pub fn uniform(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub fn normal(&mut self) -> f64 {
        crate::numeric::tails::normal_quantile(self.uniform())
    }

    /// Fills whole vectors with normal draws, by Box and Muller's method.
    pub fn fill_normal(&mut self, isa: Isa, out: &mut [f32]) {
        const UNIT: f32 = 1.0 / (1u32 << 24) as f32;
        vectorized!(isa, simd => for out in out.chunks_exact_mut(LANES) {
            let (mut radii, mut angles) = ([0.0; LANES], [0.0; LANES]);
            for (radius, angle) in radii.iter_mut().zip(&mut angles) {
                let bits = self.bits();
                (*radius, *angle) = (((bits >> 40) + 1) as i32 as f32, (bits & 0xff_ffff) as i32 as f32);
            }
            let radius = (ln(load(simd, &radii) * UNIT) * -2.0).abs().sqrt();
            // Half a turn gives every sine, and is short enough for Taylor's series.
            let angle = load(simd, &angles).mul_add(UNIT, -0.5) * core::f32::consts::PI;
            let mut series = splat(simd, 1.0 / 362_880.0);
            for coefficient in [-1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0] {
                series = series.mul_add(angle * angle, coefficient);
            }
            store(radius * angle * series, out);
        });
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

    /// A [`Self::subset`] of `rows`.
    pub fn choose(&mut self, rows: &[u32], most: usize) -> Result<Vec<u32>> {
        let mut chosen = self.subset(rows.len(), most)?;
        chosen.iter_mut().for_each(|place| *place = rows[*place as usize]);
        Ok(chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_of_normals_have_the_normal_tails() {
        for isa in crate::numeric::testing::every_isa() {
            let mut draws = std::vec![0.0; 160_000];
            Stream::new(1, Purpose::Labels, 0).fill_normal(isa, &mut draws);
            for z in [-3.0, -1.5, 0.0, 0.5, 2.0, 3.3] {
                let expected = 160_000.0 * crate::numeric::tails::normal_tail(z);
                let found = draws.iter().filter(|&&draw| f64::from(draw) > z).count() as f64;
                let sd = (expected * (1.0 - expected / 160_000.0)).sqrt();
                assert!((found - expected).abs() < 4.0 * sd, "{z}: {found}");
            }
        }
    }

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
