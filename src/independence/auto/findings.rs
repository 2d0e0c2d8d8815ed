//! The products that point to columns and pairs, as observed.

use super::terms::Term;
use crate::Result;
use crate::runtime::buffer::{filled, push};
use alloc::vec::Vec;

/// Pairs that a result lists, at most.
pub(super) const MOST_PAIRS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub terms: [Term; 2],
    pub correlation: f32,
    /// Its z², less a handicap for a product that is less likely beforehand.
    pub evidence: f32,
}

impl Finding {
    fn keep_in(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| self.evidence > best.evidence) {
            *best = Some(self);
        }
    }
}

/// What points to one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Best {
    /// A product of it with one column of the other variable.
    pub single: Option<Finding>,
    /// A product of several columns.
    pub joint: Option<Finding>,
}

pub(super) struct Findings {
    /// For the columns of X and then those of Y.
    pub columns: Vec<Best>,
    /// Products of two columns, among which are the best of each of the [`MOST_PAIRS`] best pairs.
    pairs: Vec<([usize; 2], Finding)>,
    /// Evidence up to this cannot enter the list.
    bar: f32,
}

impl Findings {
    pub fn new(columns: usize) -> Result<Self> {
        Ok(Self {
            columns: filled(columns, Best::default())?,
            pairs: Vec::new(),
            bar: f32::NEG_INFINITY,
        })
    }

    pub fn add_pair(&mut self, columns: [usize; 2], finding: Finding) -> Result<()> {
        columns.iter().for_each(|&column| finding.keep_in(&mut self.columns[column].single));
        if finding.evidence > self.bar {
            push(&mut self.pairs, (columns, finding))?;
            if self.pairs.len() >= 2 * MOST_PAIRS {
                self.prune();
            }
        }
        Ok(())
    }

    pub fn add_joint(&mut self, column: usize, finding: Finding) {
        finding.keep_in(&mut self.columns[column].joint);
    }

    fn prune(&mut self) {
        let stronger = |a: &Finding, b: &Finding| b.evidence.total_cmp(&a.evidence);
        self.pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(stronger(&a.1, &b.1)));
        self.pairs.dedup_by_key(|pair| pair.0);
        self.pairs.sort_unstable_by(|a, b| stronger(&a.1, &b.1).then(a.0.cmp(&b.0)));
        if let Some(first_left_out) = self.pairs.get(MOST_PAIRS) {
            self.bar = first_left_out.1.evidence;
        }
        self.pairs.truncate(MOST_PAIRS);
    }

    /// The best product of each of the best pairs.
    pub fn pairs(&mut self) -> &[([usize; 2], Finding)] {
        self.prune();
        &self.pairs
    }
}
