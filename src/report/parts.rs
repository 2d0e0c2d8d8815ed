//! The verdict of a fused test, and each part's share in it.

use super::findings::Part;
use crate::error::Result;
use crate::resample::bonferroni::Bonferroni;
use crate::resample::fusion::{Fused, Kinds, TIE};
use crate::resample::significance::{Rules, Significance};
use crate::runtime::buffer::reserved;
use alloc::vec::Vec;

/// The whole test's significance, and each part's p-value alone and the test's without it: the
/// strongest first, and last those that did not run.
pub(crate) fn judge<K: Kinds>(
    fused: &Fused<K>,
    bonferroni: Bonferroni<K>,
    rules: Rules,
) -> Result<(Significance, Vec<Part>)> {
    let rules = rules.with_tolerance(TIE);
    let alpha = bonferroni.fused_share(rules.alpha) * rules.alpha;
    let mut significance = fused.significance(|_| true, Rules { alpha, ..rules })?;
    let fused_p = significance.p_value;
    significance.p_value = bonferroni.joined(fused_p);

    let mut parts = reserved(K::ALL.len())?;
    for &kind in K::ALL {
        let (p_value, p_value_without) = if fused.has(kind) {
            let alone = fused.significance(|other| other == kind, rules)?.p_value;
            let without = fused.significance(|other| other != kind, rules)?.p_value;
            (Some(alone), bonferroni.joined(without))
        } else if let Some(apart) = bonferroni.0.filter(|apart| apart.kind == kind) {
            (Some(apart.p_value), fused_p)
        } else {
            (None, significance.p_value)
        };
        let (name, description) = kind.words();
        parts.push(Part { name, description, p_value, p_value_without });
    }
    // The sort is stable, so of parts that are all at the floor, the plainest comes first.
    let rank = |part: &Part| part.p_value.unwrap_or(f64::INFINITY);
    parts.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    Ok((significance, parts))
}
