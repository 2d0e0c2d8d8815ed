//! How a test that cannot share the resamples of the fused statistics joins them.

/// A level that equals the other test's reach must count as reached, however it was rounded.
const ROUNDING: f64 = 1e-12;

/// A test with a share of alpha of its own.
#[derive(Clone, Copy)]
pub(crate) struct Apart<K> {
    pub kind: K,
    pub p_value: f64,
    pub share: f64,
    /// The smallest p-value that it could have given.
    pub floor: f64,
}

/// The test that stands apart, if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Bonferroni<K>(pub Option<Apart<K>>);

impl<K: Copy> Bonferroni<K> {
    /// The share of a level that the fused statistics get. The other test takes none of a level that
    /// it could not reach.
    pub fn fused_share(self, level: f64) -> f64 {
        let reaches = |apart: &Apart<K>| level >= apart.floor / apart.share - ROUNDING;
        1.0 - self.0.filter(reaches).map_or(0.0, |apart| apart.share)
    }

    pub fn joined(self, fused_p: f64) -> f64 {
        let by_fusion = fused_p / self.fused_share(fused_p);
        let by_other = self.0.map_or(1.0, |apart| apart.p_value / apart.share);
        by_fusion.min(by_other).min(1.0)
    }
}
