//! The null distribution of a fitted mixture: every statistic again, on the mixture's own draws, each
//! with a fit of its own.

use super::jobs::{self, Plan};
use super::{scan::Scan, standard::Tested};
use crate::Result;
use crate::goodness_of_fit::modelled::Simulator;
use crate::kernel::stein::Scored;
use crate::resample::fusion::Fused;
use crate::resample::{labels::Scheme, scores::Draws, significance::Rules};
use crate::runtime::buffer::{push, try_collected};
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

/// A fit is costly, so these many come first. They end the test if its p-value is then above both
/// `NOTHING_TO_FIND` and twice alpha. Only the whole run can reject, so the level is that run's.
const FIRST_LOOK: usize = 59;
const NOTHING_TO_FIND: f64 = 0.2;
/// Rough multiply-adds in a fit and its statistics.
const COST: usize = 1 << 23;

/// Adds the resampled values to the `observed` ones.
pub(super) fn simulate(
    run: &Run,
    simulator: &Simulator,
    plan: Plan,
    rules: Rules,
    resamples: usize,
    observed: &mut [Scan],
) -> Result<()> {
    let first = FIRST_LOOK.min(resamples);
    add_draws(run, simulator, plan, 0..first, observed)?;
    let statistics = Vec::from_iter(observed.iter().flat_map(|scan| &scan.statistics));
    let copies = try_collected(statistics.into_iter().map(|statistic| statistic.copied()))?;
    let p_value = Fused::new(run, copies)?.significance(|_| true, rules)?.p_value;
    if p_value > NOTHING_TO_FIND.max(2.0 * rules.alpha) {
        return Ok(());
    }
    add_draws(run, simulator, plan, first..resamples, observed)
}

fn add_draws(
    run: &Run,
    simulator: &Simulator,
    plan: Plan,
    draws: Range<usize>,
    observed: &mut [Scan],
) -> Result<()> {
    let units = &simulator.units;
    let work = |run: &Run, scans: &mut Vec<Scan>, task: usize| {
        let [rows, scores] = simulator.draw(run, draws.start + task + 1)?;
        let tested = Tested {
            data: Scored { rows: rows.view(), scores: scores.view() },
            units,
            draws: Draws::new(run, units, Scheme::SignFlips, 0)?,
            worth: units.count() as f64,
        };
        *scans = jobs::compute(run, &tested, plan)?.all;
        Ok(())
    };
    let mut added = Ok(());
    let tasks = Tasks { stage: Stage::Resampling, count: draws.len(), cost: COST };
    run.fold(
        tasks,
        || Ok(Vec::new()),
        work,
        |scans, _| {
            added = observed.iter_mut().zip(scans).try_for_each(|(all, drawn)| append(all, drawn));
            if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    )?;
    added
}

fn append(all: &mut Scan, drawn: &Scan) -> Result<()> {
    for (all, drawn) in all.statistics.iter_mut().zip(&drawn.statistics) {
        push(&mut all.values, drawn.values[0])?;
    }
    drawn.largest.iter().try_for_each(|&largest| push(&mut all.largest, largest))
}
