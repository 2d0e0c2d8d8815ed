//! The widest gap between distribution functions: the Kolmogorov-Smirnov statistic.

use super::probes::{Gap, PROBES, Probe, Scan, Sets};
use super::rows::Rows;
use super::steps::Steps;
use crate::error::Result;
use crate::runtime::buffer::{filled, try_collected};
use alloc::vec::Vec;

/// A bucket with more than this share of a sample is opened, so that probes lie near their quantiles.
const HEAVY: f64 = 0.5 / PROBES as f64;

/// Each sample's distribution function, as it climbs.
struct Climb<'a> {
    rows: &'a Rows<'a>,
    masses: Vec<f64>,
    shares: Vec<f64>,
    lowest: f64,
    highest: f64,
}

impl<'a> Climb<'a> {
    fn new(rows: &'a Rows) -> Result<Self> {
        let zeros = || filled(rows.totals.len(), 0.0);
        Ok(Self { rows, masses: zeros()?, shares: zeros()?, lowest: 0.0, highest: 0.0 })
    }

    #[inline(always)]
    fn add(&mut self, step: &[f64]) {
        self.masses.iter_mut().zip(step).for_each(|(mass, step)| *mass += step);
        (self.lowest, self.highest) = (f64::INFINITY, 0.0);
        for (kept, share) in self.shares.iter_mut().zip(self.rows.shares(&self.masses)) {
            *kept = share;
            self.lowest = if share < self.lowest { share } else { self.lowest };
            self.highest = if share > self.highest { share } else { self.highest };
        }
    }

    fn gap(&self) -> f64 {
        self.highest - self.lowest
    }
}

pub(super) fn scan(rows: &Rows, cells: &[f64]) -> Result<Scan> {
    let (steps, samples) = (Steps::new(rows, cells)?, rows.totals.len());
    let (mut climb, mut between_buckets) = (Climb::new(rows)?, 0.0f64);
    for masses in steps.coarse() {
        climb.add(masses);
        between_buckets = between_buckets.max(climb.gap());
    }

    // Within a bucket, no gap is wider than the highest share after it less the lowest before it.
    let mut climb = Climb::new(rows)?;
    let opens = |masses: &[f64]| {
        let lowest_before = climb.lowest;
        climb.add(masses);
        let is_heavy = masses.iter().zip(&rows.totals).any(|(&mass, total)| mass > HEAVY * total);
        is_heavy || climb.highest - lowest_before > between_buckets
    };

    let mut probes = try_collected((0..PROBES).map(|_| Probe::empty(samples)))?;
    let (mut climb, mut gap) = (Climb::new(rows)?, Gap::NONE);
    // The first probe is that of the widest gap, and the others are at the quantiles of all samples.
    let (mut taken, mut next_quantile) = (1, 1.0 / PROBES as f64);
    steps.walk(opens, |threshold, masses| {
        climb.add(masses);
        let set = [f64::NEG_INFINITY, threshold];
        if climb.gap() > gap.size {
            gap = Gap::of(&climb.shares);
            probes[0].set(set, &climb.shares);
        }
        let passed = climb.shares.iter().sum::<f64>() / samples as f64;
        if passed >= next_quantile && taken < PROBES {
            probes[taken].set(set, &climb.shares);
            taken += 1;
            next_quantile = (libm::floor(passed * PROBES as f64) + 1.0) / PROBES as f64;
        }
    })?;
    probes.truncate(taken);
    probes.sort_unstable_by(|a, b| a.greatest.total_cmp(&b.greatest));
    Ok(Scan { gap, sets: Sets::Thresholds, probes })
}
