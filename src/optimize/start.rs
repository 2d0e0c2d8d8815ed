//! Where the optimiser starts.

use super::{Criterion, Placed, Request, SCANNING_THREADS, side::Side};
use crate::error::Result;
use crate::kernel::bandwidth::quantile;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;

const CANDIDATES: usize = 64;
/// Starting bandwidths, as multiples of the median distance.
const GRID: [f64; 6] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0];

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
        let any_trained = self.variables.iter().any(|variable| self.trains_bandwidth(variable));
        let grid = if any_trained { &GRID[..] } else { &[1.0] };
        let isa = run.isa;
        let set_bandwidths = |sides: &mut [Side], multiple: f64| {
            for ((side, variable), median) in sides.iter_mut().zip(self.variables).zip(&medians) {
                side.set_bandwidth(
                    isa,
                    median * if self.trains_bandwidth(variable) { multiple } else { 1.0 },
                );
            }
        };
        let candidates = self.candidates(run, sides)?;
        let count = candidates[0].rows;
        let mut scores = filled(count * grid.len(), 0.0)?;
        let cost = 100 * sides[0].rows.rows * (sides[0].rows.cols + 8);
        let tasks = Tasks { stage: Stage::Training, count, cost };
        type Trial<C> = ((Vec<Side>, C), [f64; GRID.len()]);
        let try_alone = |_: &Run, ((sides, criterion), found): &mut Trial<C>, index: usize| {
            for (side, candidates) in sides.iter_mut().zip(&candidates) {
                side.locations.gather(candidates.view(), &[index as u32]);
                side.measure(isa, 1);
            }
            for (score, &multiple) in found.iter_mut().zip(grid) {
                set_bandwidths(sides, multiple);
                *score = criterion.evaluate(isa, sides, false)?;
            }
            Ok(())
        };
        let scanning = Run { threads: run.threads.min(SCANNING_THREADS), ..*run };
        scanning.fold(
            tasks,
            || Ok((workspace()?, [0.0; _])),
            try_alone,
            |(_, found), index| {
                scores[index * grid.len()..][..grid.len()].copy_from_slice(&found[..grid.len()]);
                ControlFlow::Continue(())
            },
        )?;

        let mut best = f64::NEG_INFINITY;
        for (step, &multiple) in grid.iter().enumerate() {
            let score = |candidate: u32| scores[candidate as usize * grid.len() + step];
            let mut order = collected(0..count as u32)?;
            order.sort_unstable_by(|&a, &b| score(b).total_cmp(&score(a)));
            for ((side, placed), candidates) in sides.iter_mut().zip(placed.iter()).zip(&candidates)
            {
                side.locations.data_mut().copy_from_slice(placed.locations.data());
                side.locations.gather(candidates.view(), &order[..self.count.min(count)]);
                side.measure(run.isa, self.count);
            }
            set_bandwidths(sides, multiple);
            let typical =
                order.iter().map(|&candidate| score(candidate)).sum::<f64>() / count.max(1) as f64;
            // The best candidates partly fit noise. The typical one does not, so it steadies the choice.
            let value = typical + 0.5 * criterion.evaluate(run.isa, sides, false)?;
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

    /// Each side's candidate locations: training rows, and points drawn nearer the middle. In many
    /// columns a row is close to nothing but itself, so those do better.
    fn candidates(&self, run: &Run, sides: &[Side]) -> Result<Vec<Matrix>> {
        let count = if self.moves_locations() { CANDIDATES.max(2 * self.count) } else { 0 };
        let rows = run.stream(Purpose::Locations, 0).subset(sides[0].rows.rows, count / 2)?;
        let candidates = sides.iter().enumerate().map(|(index, side)| {
            let mut candidates = random_locations(run, side.rows.view(), count, index, 0.7)?;
            candidates.gather(side.rows.view(), &rows);
            Ok(candidates)
        });
        try_collected(candidates)
    }
}

/// Draws from a normal distribution with the rows' means, and `spread` times their deviations.
pub(super) fn random_locations(
    run: &Run,
    rows: View,
    count: usize,
    index: usize,
    spread: f64,
) -> Result<Matrix> {
    let mut stream = run.stream(Purpose::Locations, 1 + index);
    let (chosen, mut locations) =
        (stream.subset(rows.rows, 1000)?, Matrix::packed(count, rows.cols)?);
    for column in 0..rows.cols {
        let cell = |&row: &u32| rows.row(row as usize)[column];
        // The columns are centred. One wild row must not send every draw far from the rest.
        let reach = 3.0 * quantile(&mut collected(chosen.iter().map(|row| cell(row).abs()))?, 0.94);
        let reach = if reach > 0.0 { reach } else { f32::MAX };
        let cells = chosen.iter().map(|row| f64::from(cell(row).clamp(-reach, reach)));
        let mean = cells.clone().sum::<f64>() / chosen.len() as f64;
        let sd = libm::sqrt(
            cells.map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / chosen.len() as f64,
        );
        (0..count).for_each(|row| {
            locations.row_mut(row)[column] = (mean + spread * sd * stream.normal()) as f32
        });
    }
    Ok(locations)
}
