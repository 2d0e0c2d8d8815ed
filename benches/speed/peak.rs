//! The core's peak rate of f32 arithmetic, from multiply-adds that touch no memory.

use fearless_simd::{Level, dispatch, prelude::*};
use samedist::InstructionSet;
use std::hint::black_box;
use std::time::Instant;

const STEPS: usize = 1 << 20;
/// Enough independent sums to hide the latency, and few enough to stay in registers.
const SUMS: usize = 12;

#[inline(always)]
fn rate<S: Simd>(simd: S) -> f64 {
    let (factor, term) =
        (S::f32s::splat(simd, black_box(0.5)), S::f32s::splat(simd, black_box(1.0)));
    let (mut sums, start) = (black_box([term; SUMS]), Instant::now());
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, term);
        }
    }
    let copy = sums;
    black_box(copy);
    (2 * STEPS * SUMS * S::f32s::LEN) as f64 / start.elapsed().as_secs_f64()
}

pub fn flops(set: InstructionSet) -> f64 {
    let level = match set {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
        _ => Level::new(),
    };
    (0..50).map(|_| dispatch!(level, simd => rate(simd))).fold(0.0, f64::max)
}
