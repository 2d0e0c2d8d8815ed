//! Where the optimiser starts.

use super::criterion::Criterion;
use super::drawn::random_locations;
use super::request::{Placed, Request};
use super::side::Side;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, reserved, try_collected};
use crate::runtime::isa::Isa;
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Threads that try candidates, at most. Each needs a copy of the training rows.
pub(crate) const SCANNING_THREADS: usize = 4;
/// Locations that are tried alone, at least. The criterion has many peaks, and a climb finds the nearest.
const CANDIDATES: usize = 64;
/// Drawn candidates have this share of the rows' standard deviations.
const CANDIDATE_SPREAD: f64 = 0.7;
/// Starting bandwidths, as multiples of the median distance.
const GRID: [f64; 6] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0];
/// The best candidates partly fit noise, and the typical one does not. So in choosing a bandwidth,
/// the value of the best together counts this much beside that of the typical one.
const TRUST_IN_BEST: f64 = 0.5;

/// A candidate's criterion at each bandwidth of the grid.
type Merits = [f64; GRID.len()];

impl Request<'_> {
    /// For each bandwidth of the grid, takes the candidate rows that do best alone, and keeps the
    /// bandwidth whose set does best together. Each thread tries candidates in a `workspace` of its own.
    pub(super) fn start<C: Criterion>(
        &self,
        run: &Run,
        (sides, criterion): (&mut [Side], &mut C),
        workspace: impl Fn() -> Result<(Vec<Side>, C)> + Sync,
        placed: &mut [Placed],
    ) -> Result<()> {
        let medians = collected(placed.iter().map(|placed| placed.bandwidth))?;
        let candidates = self.candidates(run, sides)?;
        let merits = self.try_alone(run, &candidates, &medians, &sides[0], workspace)?;
        let count = merits.len();

        let mut best = f64::NEG_INFINITY;
        for (step, &multiple) in self.grid().iter().enumerate() {
            let merit = |candidate: u32| merits[candidate as usize][step];
            let mut order = collected(0..count as u32)?;
            order.sort_unstable_by(|&a, &b| merit(b).total_cmp(&merit(a)));
            for ((side, placed), candidates) in sides.iter_mut().zip(&*placed).zip(&candidates) {
                side.locations.data_mut().copy_from_slice(placed.locations.data());
                side.locations.gather(candidates.view(), &order[..self.count.min(count)]);
                side.measure(run.isa, self.count);
            }
            self.set_bandwidths(run.isa, sides, &medians, multiple);
            let typical = order.iter().copied().map(merit).sum::<f64>() / count.max(1) as f64;
            let value = typical + TRUST_IN_BEST * criterion.evaluate(run.isa, sides, false)?;
            if value > best || step == 0 {
                best = value;
                for (placed, side) in placed.iter_mut().zip(sides.iter()) {
                    placed.locations.data_mut().copy_from_slice(side.locations.data());
                    placed.bandwidth = side.bandwidth;
                }
            }
        }
        Ok(())
    }

    fn grid(&self) -> &'static [f64] {
        let any_trained = self.variables.iter().any(|variable| self.trains_bandwidth(variable));
        if any_trained { &GRID } else { &[1.0] }
    }

    fn set_bandwidths(&self, isa: Isa, sides: &mut [Side], medians: &[f64], multiple: f64) {
        for ((side, variable), median) in sides.iter_mut().zip(self.variables).zip(medians) {
            let multiple = if self.trains_bandwidth(variable) { multiple } else { 1.0 };
            side.set_bandwidth(isa, median * multiple);
        }
    }

    /// The merits of each candidate as the only location. `first` shows the size of the work.
    fn try_alone<C: Criterion>(
        &self,
        run: &Run,
        candidates: &[Matrix],
        medians: &[f64],
        first: &Side,
        workspace: impl Fn() -> Result<(Vec<Side>, C)> + Sync,
    ) -> Result<Vec<Merits>> {
        let cost = 100 * first.rows.rows * (first.rows.cols + 8);
        let tasks = Tasks { stage: Stage::Training, count: candidates[0].rows, cost };
        let scratch = || Ok((workspace()?, Merits::default()));
        let work = |run: &Run, trial: &mut ((Vec<Side>, C), Merits), candidate: usize| {
            let ((sides, criterion), merits) = trial;
            for (side, candidates) in sides.iter_mut().zip(candidates) {
                side.locations.gather(candidates.view(), &[candidate as u32]);
                side.measure(run.isa, 1);
            }
            for (merit, &multiple) in merits.iter_mut().zip(self.grid()) {
                self.set_bandwidths(run.isa, sides, medians, multiple);
                *merit = criterion.evaluate(run.isa, sides, false)?;
            }
            Ok(())
        };
        let mut all = reserved(tasks.count)?;
        let scanning = Run { threads: run.threads.min(SCANNING_THREADS), ..*run };
        scanning.fold(tasks, scratch, work, |&mut (_, merits), _| {
            all.push(merits);
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }

    /// Each side's candidate locations: training rows, and points drawn nearer the middle. In many
    /// columns a row is close to nothing but itself, so those do better.
    fn candidates(&self, run: &Run, sides: &[Side]) -> Result<Vec<Matrix>> {
        let count = if self.moves_locations() { CANDIDATES.max(2 * self.count) } else { 0 };
        let rows = run.stream(Purpose::Locations, 0).subset(sides[0].rows.rows, count / 2)?;
        let candidates = sides.iter().enumerate().map(|(index, side)| {
            let mut candidates =
                random_locations(run, side.rows.view(), count, index, CANDIDATE_SPREAD)?;
            candidates.gather(side.rows.view(), &rows);
            Ok(candidates)
        });
        try_collected(candidates)
    }
}
