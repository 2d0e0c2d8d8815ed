//! What a scan of a column finds: its widest gap, and a few sets that stand for all of its sets.

use crate::error::Result;
use crate::runtime::buffer::filled;
use alloc::vec::Vec;

/// Sets of a column at which the noise is measured, at most. One is that of the widest gap. Between
/// the others, which are its eighths, a share's standard deviation changes little.
pub(super) const PROBES: usize = 8;

/// The largest difference between two samples' shares of one set.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub size: f64,
    /// The earlier sample first.
    pub groups: [usize; 2],
}

impl Gap {
    pub const NONE: Self = Self { size: 0.0, groups: [0, 1] };

    pub fn of(shares: &[f64]) -> Self {
        let (mut lowest, mut highest) = (0, 0);
        for (sample, &share) in shares.iter().enumerate() {
            lowest = if share < shares[lowest] { sample } else { lowest };
            highest = if share > shares[highest] { sample } else { highest };
        }
        let size = (shares[highest] - shares[lowest]).min(1.0);
        Self::NONE.wider(Self { size, groups: [lowest.min(highest), lowest.max(highest)] })
    }

    pub fn wider(self, other: Self) -> Self {
        if other.size > self.size { other } else { self }
    }
}

/// The cells from `least` to `greatest`.
pub(super) struct Probe {
    pub least: f64,
    pub greatest: f64,
    /// Each sample's share of them.
    pub shares: Vec<f64>,
}

impl Probe {
    /// A set that no row is in.
    pub fn empty(samples: usize) -> Result<Self> {
        Ok(Self {
            least: f64::INFINITY,
            greatest: f64::NEG_INFINITY,
            shares: filled(samples, 0.0)?,
        })
    }

    pub fn set(&mut self, [least, greatest]: [f64; 2], shares: impl Iterator<Item = f64>) {
        (self.least, self.greatest) = (least, greatest);
        self.shares.iter_mut().zip(shares).for_each(|(kept, share)| *kept = share);
    }

    /// The share of sample `a` less that of `b`.
    pub fn excess(&self, [a, b]: [usize; 2]) -> f64 {
        self.shares[a] - self.shares[b]
    }
}

/// The sets of a column.
#[derive(Clone, Copy)]
pub(super) enum Sets {
    /// The cells up to each threshold. The probes are in order.
    Thresholds,
    /// The cells with each of so many labels.
    Labels(usize),
}

pub(super) struct Scan {
    pub gap: Gap,
    pub sets: Sets,
    pub probes: Vec<Probe>,
}

impl Scan {
    /// The most by which the share of sample `a` passes that of `b`, in any set that a probe stands for.
    pub fn ceiling(&self, probe: usize, [a, b]: [usize; 2]) -> f64 {
        let share = |probe: usize, sample| self.probes.get(probe).map(|probe| probe.shares[sample]);
        match self.sets {
            Sets::Thresholds => {
                let most = share(probe + 1, a).unwrap_or(1.0);
                let least = probe.checked_sub(1).and_then(|before| share(before, b)).unwrap_or(0.0);
                self.gap.size.min(most - least)
            }
            Sets::Labels(count) if count < PROBES => self.probes[probe].excess([a, b]),
            Sets::Labels(_) => self.gap.size,
        }
    }
}
