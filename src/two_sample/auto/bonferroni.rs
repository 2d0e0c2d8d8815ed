//! How the classifier's p-value joins that of the fused statistics.

use super::weights::CLASSIFIER_SHARE;

/// A level that equals the classifier's reach must count as reached, however it was rounded.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy)]
pub(super) struct Bonferroni {
    /// The classifier's own p-value, if it takes part.
    pub classifier_p: Option<f64>,
    /// The resamples and the observed labeling.
    pub labelings: usize,
}

impl Bonferroni {
    /// The share of a level that the fused statistics get. The classifier takes none of a level that
    /// it could not reach.
    pub fn fused_share(self, level: f64) -> f64 {
        let reach = 1.0 / (CLASSIFIER_SHARE * self.labelings as f64);
        let is_shared = self.classifier_p.is_some() && level >= reach - ROUNDING;
        if is_shared { 1.0 - CLASSIFIER_SHARE } else { 1.0 }
    }

    pub fn joined(self, fused_p: f64) -> f64 {
        let by_fusion = fused_p / self.fused_share(fused_p);
        let by_classifier = self.classifier_p.map_or(1.0, |p| p / CLASSIFIER_SHARE);
        by_fusion.min(by_classifier).min(1.0)
    }
}
