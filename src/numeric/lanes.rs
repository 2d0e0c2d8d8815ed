//! Sixteen f32 lanes: one AVX-512 register, two of AVX2 or four of NEON.

use crate::runtime::isa::{Isa, vectorized};
use fearless_simd::{f32x16, prelude::*, u32x16};

pub(crate) const LANES: usize = 16;

/// `count` rounded up to whole vectors.
pub(crate) const fn padded(count: usize) -> usize {
    count.next_multiple_of(LANES)
}

macro_rules! operations {
    ($vector:ident, $bits:ident, $width:ident) => {
        #[inline(always)]
        pub(crate) fn load<S: Simd>(simd: S, values: &[f32]) -> $vector<S> {
            $vector::from_slice(simd, &values[..$width])
        }

        #[inline(always)]
        pub(crate) fn store<S: Simd>(vector: $vector<S>, values: &mut [f32]) {
            vector.store_slice(&mut values[..$width]);
        }

        #[inline(always)]
        pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> $vector<S> {
            $vector::splat(simd, value)
        }

        /// e^x for x ≤ 80, to 2 parts in 10⁷ near 0. Below e⁻⁴⁰ it gives 0, so that neither a result nor
        /// its square is ever subnormal (and slow), and a far row's huge score counts for nothing.
        #[inline(always)]
        pub(crate) fn exp<S: Simd>(x: $vector<S>) -> $vector<S> {
            exp_above(x, -40.0)
        }

        /// e^x, or 0 for x below `lowest`.
        #[inline(always)]
        pub(crate) fn exp_above<S: Simd>(x: $vector<S>, lowest: f32) -> $vector<S> {
            // Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits.
            const ROUNDER: f32 = 12_582_912.0;
            let simd = x.simd;
            let (kept, x) = (x.simd_ge(lowest), x.max(lowest));
            let shifted = x.mul_add(core::f32::consts::LOG2_E, ROUNDER);
            let r = (shifted - ROUNDER).mul_add(-core::f32::consts::LN_2, x);
            let mut series = splat(simd, 1.0 / 720.0);
            for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
                series = series.mul_add(r, coefficient);
            }
            let power: $bits<S> = shifted.to_bits() << 23;
            kept.select($vector::from_bits(series.to_bits() + power), splat(simd, 0.0))
        }
    };
}
operations!(f32x16, u32x16, LANES);

/// For the kernels that firmware links, which walk a vector `STEP` lanes at a time. A
/// microcontroller spells out each lane of each operation, so fewer lanes take less flash.
#[cfg(target_os = "none")]
pub(crate) mod compact {
    pub(crate) use fearless_simd::f32x4 as Vector;
    use fearless_simd::{prelude::*, u32x4};
    pub(crate) const STEP: usize = 4;
    operations!(Vector, u32x4, STEP);
}

/// Elsewhere, a step is a whole vector.
#[cfg(not(target_os = "none"))]
pub(crate) mod compact {
    pub(crate) use super::{LANES as STEP, exp, load, splat, store};
    pub(crate) use fearless_simd::f32x16 as Vector;
}

/// ln x for a positive, normal x, to 2 parts in 10⁶.
#[inline(always)]
pub(crate) fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // x is a power of two times a number from √½ to √2, whose logarithm is a short series.
    const ROOT_HALF: u32 = core::f32::consts::FRAC_1_SQRT_2.to_bits();
    const ONE: u32 = 1.0f32.to_bits();
    // A whole number in the low bits of 2²³ is that much more than 2²³.
    const HOLDER: f32 = 8_388_608.0;
    let shifted: u32x16<S> = x.to_bits() + (ONE - ROOT_HALF);
    let power = f32x16::from_bits((shifted >> 23) + HOLDER.to_bits()) - (HOLDER + 127.0);
    let rest = f32x16::from_bits((shifted & 0x007f_ffff) + ROOT_HALF);
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    let series =
        square.mul_add(2.0 / 7.0, 2.0 / 5.0).mul_add(square, 2.0 / 3.0).mul_add(square, 2.0);
    power.mul_add(core::f32::consts::LN_2, ratio * series)
}

/// Σ a·b over slices of whole vectors. Partial sums move to f64 before they grow long.
pub(crate) fn dot(isa: Isa, a: &[f32], b: &[f32]) -> f64 {
    vectorized!(isa, simd => {
        let mut total = 0.0;
        for (a, b) in a.chunks(32 * LANES).zip(b.chunks(32 * LANES)) {
            let mut sum = splat(simd, 0.0);
            for (a, b) in a.chunks_exact(LANES).zip(b.chunks_exact(LANES)) {
                sum = load(simd, a).mul_add(load(simd, b), sum);
            }
            total += f64::from(sum.reduce_sum());
        }
        total
    })
}

pub(crate) fn add_multiple(isa: Isa, sums: &mut [f32], factor: f32, values: &[f32]) {
    vectorized!(isa, _ => sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value));
}

/// Σ values, over a slice of whole vectors.
pub(crate) fn sum(isa: Isa, values: &[f32]) -> f64 {
    vectorized!(isa, simd => {
        let mut total = 0.0;
        for values in values.chunks(32 * LANES) {
            let mut sum = splat(simd, 0.0);
            for values in values.chunks_exact(LANES) {
                sum += load(simd, values);
            }
            total += f64::from(sum.reduce_sum());
        }
        total
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise};

    #[test]
    fn exp_matches_f64() {
        for isa in every_isa() {
            for step in 0..4000 {
                let x = step as f32 * -0.01;
                let got = vectorized!(isa, simd => exp(splat(simd, x))[3]);
                let expected = f64::from(x).exp();
                assert_close(f64::from(got) / expected, 1.0, 3e-7 * f64::from(1.0 - x));
            }
            let far = vectorized!(isa, simd => exp(splat(simd, f32::NEG_INFINITY))[0]);
            assert_eq!(far, 0.0);
        }
    }

    #[test]
    fn ln_matches_f64() {
        for isa in every_isa() {
            for x in (-4000..200).map(|step| (step as f32 * 0.005).exp()) {
                let (got, expected) =
                    (vectorized!(isa, simd => ln(splat(simd, x))[3]), f64::from(x).ln());
                assert!((f64::from(got) - expected).abs() <= 2e-6 * expected.abs(), "{x}");
            }
        }
    }

    #[test]
    fn dot_and_sum_match_f64() {
        let (a, b) = (noise(1, 1040), noise(2, 1040));
        let expected = a.iter().zip(&b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
        for isa in every_isa() {
            assert_close(dot(isa, &a, &b), expected, 1e-5);
            assert_close(sum(isa, &a), a.iter().map(|&a| f64::from(a)).sum(), 1e-5);
        }
    }
}
