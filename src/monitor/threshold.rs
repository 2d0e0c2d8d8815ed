//! The threshold that gives a wanted number of rows between false alarms.
//!
//! Each replicate draws a new reference from blocks of the real one, standardises the signals on
//! it, and scores a stream drawn in the same way. So the error in the reference's own means and
//! deviations is allowed for, and the variance that is lost where blocks join cancels out.

use super::signals::{BOUND, LEAST_DEVIATION, Standard, WEIGHT, evidence};
use crate::error::Result;
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::vectorized;
use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;

/// References that are drawn. They share the false alarms between them.
const REPLICATES: usize = 32;
/// False alarms to simulate. Long run lengths get fewer, to stay near [`SIMULATED_ROWS`].
const ALARMS: core::ops::RangeInclusive<f64> = 64.0..=1024.0;
const SIMULATED_ROWS: f64 = 3e7;
/// Past this, the error in a reference's means no longer matters.
const REFERENCE_BLOCKS: usize = 50_000;
/// Aims above the run length asked for, so that few references fall short of it.
const MARGIN: f64 = 1.1;
/// Where the reference hardly varies, it still takes a clear movement to raise an alarm.
const LEAST_THRESHOLD: f32 = 9.0;
/// The reference itself may exceed its expected alarms by so many Poisson deviations, and so many more.
const CHANCE_DEVIATIONS: f64 = 3.0;
const SPARE_ALARMS: f64 = 2.0;
const REPORT_EVERY: usize = 1 << 16;

/// The signals of the reference rows, and how they depend on each other.
#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub signals: View<'a>,
    pub means: &'a [f64],
    pub block_length: usize,
    /// Scores closer together than this many rows belong to one alarm.
    pub pause: usize,
}

impl Reference<'_> {
    /// Each signal's mean, and the deviation of its moving average, along some of the rows.
    pub fn standards(&self, run: &Run, rows: impl Iterator<Item = usize>) -> Result<Vec<Standard>> {
        // About the reference's means, so that the averages start where they belong.
        let (origin, zeros) = (self.means, || filled(self.signals.cols, 0.0f64));
        let (mut averages, mut sums, mut squares) = (zeros()?, zeros()?, zeros()?);
        let mut count = 0usize;
        for row in rows {
            if count.is_multiple_of(REPORT_EVERY) {
                run.report(Stage::Training, count, self.signals.rows)?;
            }
            count += 1;
            let centred = self.signals.row(row).iter().zip(origin).map(|(&s, o)| f64::from(s) - o);
            let totals = sums.iter_mut().zip(&mut squares);
            vectorized!(run.isa, _ => for ((average, signal), (sum, square)) in averages.iter_mut().zip(centred).zip(totals) {
                *average += f64::from(WEIGHT) * (signal - *average);
                (*sum, *square) = (*sum + signal, *square + *average * *average);
            });
        }
        collected(origin.iter().zip(sums).zip(squares).map(|((origin, sum), square)| {
            let mean = sum / count as f64;
            let deviation = libm::sqrt((square / count as f64 - mean * mean).max(0.0)) as f32;
            let centre = ((origin + mean) as f32).clamp(-BOUND, BOUND);
            Standard { centre, factor: 1.0 / deviation.max(LEAST_DEVIATION) }
        }))
    }

    /// The highest score of each excursion along some of the rows.
    fn peaks(
        &self,
        run: &Run,
        standards: &[Standard],
        rows: impl Iterator<Item = usize>,
    ) -> Result<Vec<f32>> {
        let (mut averages, mut peaks) = (filled(standards.len(), 0.0)?, Vec::new());
        let (mut peak, mut age) = (0.0, 0);
        for (step, row) in rows.enumerate() {
            if step.is_multiple_of(REPORT_EVERY) {
                run.report(Stage::Resampling, 0, 1)?;
            }
            let signals = self.signals.row(row).iter().zip(standards);
            vectorized!(run.isa, _ => for (average, (&signal, standard)) in averages.iter_mut().zip(signals) {
                *average = standard.advance(*average, signal);
            });
            let score: f32 = averages.iter().map(|&average| evidence(average)).sum();
            (peak, age) = if score > peak { (score, 0) } else { (peak, age + 1) };
            if age == self.pause {
                if peak > LEAST_THRESHOLD {
                    push(&mut peaks, peak)?;
                }
                (peak, age) = (0.0, 0);
            }
        }
        Ok(peaks)
    }

    /// Endless blocks of consecutive rows, which wrap around the end of the reference.
    fn resampled(&self, mut stream: Stream) -> impl Iterator<Item = usize> {
        let (rows, length) = (self.signals.rows, self.block_length);
        let starts = core::iter::repeat_with(move || stream.below(rows));
        starts
            .flat_map(move |start| start..start + length)
            .map(move |row| if row < rows { row } else { row - rows })
    }

    /// `standards` are those of the reference itself.
    pub fn threshold(&self, run: &Run, standards: &[Standard], run_length: usize) -> Result<f32> {
        let (rows, aim) = (self.signals.rows, MARGIN * run_length as f64);
        let alarms = (SIMULATED_ROWS / aim).clamp(*ALARMS.start(), *ALARMS.end());
        let watched = (alarms * aim / REPLICATES as f64) as usize;
        let fitted = rows.min(REFERENCE_BLOCKS.saturating_mul(self.block_length));
        let cost = watched.saturating_add(fitted).saturating_mul(4 * self.signals.cols);
        let tasks = Tasks { stage: Stage::Resampling, count: REPLICATES, cost };
        let replicates = run.map(tasks, |run, replicate| {
            let mut drawn = self.resampled(run.stream(Purpose::Simulation, replicate));
            let standards = self.standards(run, drawn.by_ref().take(fitted))?;
            self.peaks(run, &standards, drawn.take(watched))
        })?;
        let simulated = passed_by(&mut collected(replicates.into_iter().flatten())?, alarms);

        // Bursts and slow cycles can escape the blocks. So the reference itself, in its own order,
        // must not raise many more alarms than chance allows.
        let expected = rows as f64 / aim;
        let allowed = expected + CHANCE_DEVIATIONS * libm::sqrt(expected) + SPARE_ALARMS;
        let on_reference = passed_by(&mut self.peaks(run, standards, 0..rows)?, allowed);
        Ok(simulated.max(on_reference))
    }
}

/// The threshold that `count` of the peaks pass.
fn passed_by(peaks: &mut [f32], count: f64) -> f32 {
    match peaks.len().checked_sub(count as usize + 1) {
        Some(rank) => *peaks.select_nth_unstable_by(rank, f32::total_cmp).1,
        None => LEAST_THRESHOLD,
    }
}
