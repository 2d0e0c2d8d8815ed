//! Resampling for statistics that cost a whole fit each: Besag and Clifford's (1991) sequential
//! p-value, which stops once p cannot be small and is still exact.

use super::significance::{Rules, Significance, largest, whole_part};
use crate::error::Result;
use crate::runtime::buffer::reserved;
use crate::runtime::workers::{Run, Stage, Tasks};
use core::ops::ControlFlow;

/// Resampled values that must reach the observed one before we stop. With 20, the p-value's
/// standard error is about a fifth of it.
const ENOUGH: usize = 20;
/// Rough multiply-adds in even a small fit.
const FIT_COST: usize = 1 << 22;

/// `resample` gives the statistic of resample 1, 2, and so on.
pub(crate) fn sequential(
    run: &Run,
    observed: f64,
    resamples: usize,
    rules: Rules,
    resample: impl Fn(&Run, usize) -> Result<f64> + Sync,
) -> Result<Significance> {
    let mut values = reserved(resamples + 1)?;
    values.push(observed);
    let mut reached = 0;
    let tasks = Tasks { stage: Stage::Resampling, count: resamples, cost: FIT_COST };
    let work = |run: &Run, value: &mut f64, task: usize| {
        *value = resample(run, task + 1)?;
        Ok(())
    };
    run.fold(
        tasks,
        || Ok(0.0),
        work,
        |value, _| {
            values.push(*value);
            reached += usize::from(*value >= observed - rules.tolerance);
            if reached == ENOUGH { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    )?;
    let mut significance = Significance::from_values(values, rules)?;
    significance.floor = rules.smallest_p.max(1.0 / (resamples + 1) as f64);
    if reached == ENOUGH {
        let drawn = significance.null.len() as f64;
        significance.p_value = (ENOUGH as f64 / drawn).max(significance.floor);
        let allowed = whole_part(rules.alpha * drawn) + 1;
        significance.threshold = largest(&significance.null, allowed)? + rules.tolerance;
    }
    Ok(significance)
}
