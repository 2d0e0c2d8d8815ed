//! The ends of the interval. Each may miss in half of alpha.
//!
//! The true distance is the gap of one set between two samples. So the highest of all sets' own upper
//! bounds holds, however many sets there are. The lower end is as high as the luckiest set makes it, so
//! all columns, samples and sets share its chance of a miss.

use super::margin::Margin;
use super::noise::Noise;
use super::probes::{Scan, Sets};
use crate::error::Result;
use crate::numeric::tails::{normal_quantile, student_quantile};
use crate::runtime::buffer::collected;

/// That of a share of a half.
const LARGEST_VARIANCE: f64 = 0.25;

/// A gap that was seen, and its margin on one side.
#[derive(Clone, Copy)]
pub(super) struct End {
    gap: f64,
    pub margin: Margin,
}

/// What sets the two ends, among some columns.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub below: End,
    pub above: End,
}

impl Ends {
    /// Those of no column at all.
    pub const UNKNOWN: Self = {
        let end = End { gap: 0.0, margin: Margin { square: f64::INFINITY, pull: 0.0 } };
        Self { below: end, above: end }
    };

    pub fn lower(self) -> f64 {
        self.below.lower()
    }

    pub fn upper(self) -> f64 {
        self.above.upper()
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            below: if other.lower() > self.lower() { other.below } else { self.below },
            above: if other.upper() > self.upper() { other.above } else { self.above },
        }
    }
}

impl End {
    fn lower(self) -> f64 {
        self.gap - self.margin.size()
    }

    fn upper(self) -> f64 {
        self.gap + self.margin.size()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Confidence {
    pub alpha: f64,
    pub columns: usize,
}

impl Confidence {
    /// The ends of one of a column's `scans`.
    pub fn ends(self, scan: &Scan, noise: &Noise, scans: usize) -> Result<Ends> {
        let (samples, tail) = (noise.worths.len(), 0.5 * self.alpha);
        let looks = self.columns as f64 * (scans * samples * (samples - 1)) as f64;
        Ok(Ends { below: below(scan, noise, tail / looks), above: above(scan, noise, tail)? })
    }
}

/// Every two samples, both ways round.
fn ordered_pairs(samples: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..samples).flat_map(move |a| (0..samples).filter(move |&b| b != a).map(move |b| [a, b]))
}

fn above(scan: &Scan, noise: &Noise, tail: f64) -> Result<End> {
    let z = -normal_quantile(tail);
    let widened = collected(noise.worths.iter().map(|worth| student_quantile(z, worth.degrees)))?;
    let mut highest = (f64::NEG_INFINITY, Ends::UNKNOWN.above);
    for pair in ordered_pairs(noise.worths.len()) {
        for probe in 0..scan.probes.len() {
            let square = noise.of_difference(probe, pair, pair.map(|sample| widened[sample]));
            let end =
                End { gap: scan.ceiling(probe, pair), margin: margin(noise, pair, z, square) };
            if end.upper() > highest.0 {
                highest = (end.upper(), end);
            }
        }
    }
    Ok(highest.1)
}

/// `tail` is the chance that one sample's excess over another may be overstated, in any of the sets.
fn below(scan: &Scan, noise: &Noise, tail: f64) -> End {
    let probes = 0..scan.probes.len();
    let mut highest = Ends::UNKNOWN.below;
    for pair in ordered_pairs(noise.worths.len()) {
        let excess = |probe: usize| scan.probes[probe].excess(pair);
        let widest = probes.clone().map(excess).fold(0.0, f64::max);
        if widest <= highest.lower().max(0.0) {
            continue;
        }
        let z = match scan.sets {
            // Of two labels, one's excess is the other's lack, which the opposite pair has counted.
            Sets::Labels(..=2) => -normal_quantile(tail),
            Sets::Labels(count) => -normal_quantile(tail / count as f64),
            // The Dvoretzky-Kiefer-Wolfowitz bound, in standard deviations of the noisiest threshold.
            Sets::Thresholds => libm::sqrt(2.0 * libm::log(roughness(scan, noise, pair) / tail)),
        };
        let widened = pair.map(|sample| student_quantile(z, noise.worths[sample].degrees));
        let square = |probe: usize| noise.of_difference(probe, pair, widened);
        let noisiest = probes.clone().map(square).fold(0.0, f64::max);
        for probe in probes.clone() {
            let square = if let Sets::Thresholds = scan.sets { noisiest } else { square(probe) };
            let end = End { gap: excess(probe), margin: margin(noise, pair, z, square) };
            highest = if end.lower() > highest.lower() { end } else { highest };
        }
    }
    highest
}

/// How many times as many chances of a wide gap two samples have as unrelated ones would. Close pairs
/// cancel at all but the nearest thresholds, so their gap is as much less smooth as it is less noisy.
fn roughness(scan: &Scan, noise: &Noise, pair: [usize; 2]) -> f64 {
    let probes = 0..scan.probes.len();
    let apart = |probe: usize| pair.iter().map(|&sample| noise.variances[sample][probe]).sum();
    let together = |probe: usize| noise.of_difference(probe, pair, [1.0; 2]);
    let one_draw = grain(noise, pair) * grain(noise, pair);
    let apart = probes.clone().map(apart).fold(0.0, f64::max);
    let together = probes.map(together).fold(one_draw, f64::max);
    (apart / together).max(1.0)
}

/// The most that one independent draw moves the gap between two samples.
fn grain(noise: &Noise, [a, b]: [usize; 2]) -> f64 {
    noise.worths[a].grain.max(noise.worths[b].grain)
}

/// The margin at `z` standard deviations of a gap, whose variance times a squared quantile is `square`.
fn margin(noise: &Noise, pair: [usize; 2], z: f64, square: f64) -> Margin {
    // A share's variance, p(1 − p)/n, grows by at most 1/n for each unit that it moves.
    let grain = grain(noise, pair);
    let measured = Margin { square, pull: z * z * grain };
    if !noise.is_binomial {
        return measured;
    }
    // It cannot pass that of a half. The pull is then only a continuity correction, of half a row.
    let both_grains: f64 = pair.iter().map(|&sample| noise.worths[sample].grain).sum();
    measured.narrower(Margin { square: z * z * LARGEST_VARIANCE * both_grains, pull: grain })
}
