//! Choosing the vector instructions at run time.

use fearless_simd::Level;

/// A family of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain code, which runs anywhere.
    Portable,
    /// Arm's NEON.
    Neon,
    /// AVX2 with fused multiply-add.
    Avx2,
    /// AVX-512, as Ice Lake and Zen 4 have it.
    Avx512,
}

impl InstructionSet {
    /// The best set that this processor has. Without `std`, the best the build may assume.
    pub fn detect() -> Self {
        Isa::best().name()
    }

    /// The set's usual name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Neon => "NEON",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        }
    }
}

/// An instruction set, with the proof that the processor has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
}

impl Isa {
    pub fn best() -> Self {
        Self::up_to(InstructionSet::Avx512)
    }

    /// The best set available that is no wider than `cap`.
    pub fn up_to(cap: InstructionSet) -> Self {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        let candidates: [Option<Self>; _] = [
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Self::Neon),
            level.is_fallback().then_some(Self::Portable),
        ];
        candidates.into_iter().flatten().find(|isa| isa.name() <= cap).unwrap_or(Self::Portable)
    }

    pub fn name(self) -> InstructionSet {
        match self {
            Self::Portable => InstructionSet::Portable,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => InstructionSet::Neon,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => InstructionSet::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => InstructionSet::Avx512,
        }
    }
}

/// Compiles `$body` once for each instruction set and runs the copy for `$isa`. Whatever the body
/// calls must be `#[inline(always)]`, or it is compiled for the baseline processor.
macro_rules! vectorized {
    ($isa:expr, $simd:pat => $body:expr) => {{
        use $crate::runtime::isa::{Isa, vectorized};
        match $isa {
            Isa::Portable => vectorized!(@on fearless_simd::Fallback::new(), $simd => $body),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(token) => vectorized!(@on token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(token) => vectorized!(@on token, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(token) => vectorized!(@on token, $simd => $body),
        }
    }};
    (@on $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}
pub(crate) use vectorized;
