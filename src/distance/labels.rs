//! The widest gap in the share of one label.

use super::probes::{Gap, PROBES, Probe, Scan, Sets};
use super::rows::Rows;
use super::steps::Steps;
use crate::error::Result;
use crate::runtime::buffer::{filled, try_collected};

pub(super) fn scan(rows: &Rows, steps: &Steps) -> Result<Scan> {
    let samples = rows.totals.len();
    // The first probe is that of the widest gap. The others are the commonest labels, which vary most.
    let mut probes = try_collected((0..PROBES).map(|_| Probe::empty(samples)))?;
    let mut largest_shares = [0.0; PROBES];
    let (mut shares, mut gap, mut labels) = (filled(samples, 0.0)?, Gap::NONE, 0);
    let visit = |label: f64, masses: &[f64]| {
        shares.iter_mut().zip(rows.shares(masses)).for_each(|(kept, share)| *kept = share);
        labels += 1;
        let own_gap = Gap::of(&shares);
        if own_gap.size > gap.size {
            gap = own_gap;
            probes[0].set([label; 2], shares.iter().copied());
        }
        let largest = shares.iter().copied().fold(0.0, f64::max);
        let rarest =
            (1..PROBES).min_by(|&a, &b| f64::total_cmp(&largest_shares[a], &largest_shares[b]));
        if let Some(rarest) = rarest.filter(|&rarest| largest > largest_shares[rarest]) {
            largest_shares[rarest] = largest;
            probes[rarest].set([label; 2], shares.iter().copied());
        }
    };
    steps.walk(&filled(steps.coarse().len(), true)?, visit)?;
    probes.truncate(1 + labels);
    Ok(Scan { gap, sets: Sets::Labels(labels), probes })
}
