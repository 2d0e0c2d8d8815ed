//! The widest gap between distribution functions: the Kolmogorov-Smirnov statistic.

use super::probes::{Gap, PROBES, Probe, Scan, Sets};
use super::rows::Rows;
use super::steps::Steps;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled, try_collected};
use alloc::vec::Vec;

/// Each sample's distribution function, as it climbs.
struct Climb<'a> {
    rows: &'a Rows<'a>,
    masses: Vec<f64>,
    /// The sum of the samples' shares at the next quantile, which gets a probe.
    next_quantile: f64,
}

/// The samples' shares after a step.
struct Height {
    lowest: f64,
    highest: f64,
    passes_a_quantile: bool,
}

impl<'a> Climb<'a> {
    fn new(rows: &'a Rows) -> Result<Self> {
        let samples = rows.totals.len();
        let next_quantile = samples as f64 / PROBES as f64;
        Ok(Self { rows, masses: filled(samples, 0.0)?, next_quantile })
    }

    #[inline(always)]
    fn add(&mut self, step: &[f64]) -> Height {
        let (mut lowest, mut highest, mut sum) = (f64::INFINITY, 0.0, 0.0);
        for ((mass, step), total) in self.masses.iter_mut().zip(step).zip(&self.rows.totals) {
            *mass += step;
            let share = *mass / total;
            lowest = if share < lowest { share } else { lowest };
            highest = if share > highest { share } else { highest };
            sum += share;
        }
        let passes_a_quantile = sum >= self.next_quantile;
        while sum >= self.next_quantile {
            self.next_quantile += step.len() as f64 / PROBES as f64;
        }
        Height { lowest, highest, passes_a_quantile }
    }
}

/// Whether each bucket could hold the widest gap, or holds a quantile.
fn buckets_to_open(rows: &Rows, steps: &Steps) -> Result<Vec<bool>> {
    let mut climb = Climb::new(rows)?;
    let heights = collected(steps.coarse().map(|masses| climb.add(masses)))?;
    let widest = heights.iter().map(|height| height.highest - height.lowest).fold(0.0, f64::max);
    let mut lowest_before = 0.0;
    collected(heights.iter().map(|height| {
        // No gap within it is wider than the highest share after it, less the lowest before it.
        let reach = height.highest - core::mem::replace(&mut lowest_before, height.lowest);
        (reach >= widest) | height.passes_a_quantile
    }))
}

pub(super) fn scan(rows: &Rows, steps: &Steps) -> Result<Scan> {
    // The first probe is that of the widest gap, and the others are at the quantiles of all samples.
    let mut probes = try_collected((0..PROBES).map(|_| Probe::empty(rows.totals.len())))?;
    let (mut climb, mut widest, mut taken) = (Climb::new(rows)?, 0.0, 1);
    steps.walk(&buckets_to_open(rows, steps)?, |threshold, masses| {
        let Height { lowest, highest, passes_a_quantile } = climb.add(masses);
        let set = [f64::NEG_INFINITY, threshold];
        if highest - lowest > widest {
            widest = highest - lowest;
            probes[0].set(set, rows.shares(&climb.masses));
        }
        if passes_a_quantile && taken < PROBES {
            probes[taken].set(set, rows.shares(&climb.masses));
            taken += 1;
        }
    })?;
    let gap = Gap::of(&probes[0].shares);
    probes.truncate(taken);
    probes.sort_unstable_by(|a, b| a.greatest.total_cmp(&b.greatest));
    Ok(Scan { gap, sets: Sets::Thresholds, probes })
}
