//! A plan's saved form, and the layout of its summaries.

use super::bins::Layout;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::numeric::lanes::padded;
use crate::table::feature::Feature;
use crate::witness::container::{self, Content, MALFORMED, Sections, within};
use bytemuck::{Pod, Zeroable};

/// Rows in a sample, at most, so that every count is exact in an f64.
pub(super) const MOST_ROWS: u64 = 1 << 50;
/// Numbers in a summary, at most: a gigabyte.
pub(super) const MOST_NUMBERS: u64 = 1 << 27;

/// Locations stay under this, so that their squared distances are finite in f32.
const LARGEST_COORDINATE: f32 = 1e16;

/// The first section. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Settings {
    pub columns: u32,
    pub locations: u32,
    /// The second is 0 in a test of a model.
    pub rows: [u64; 2],
    pub seed: u64,
    /// In prepared units.
    pub bandwidth: f64,
    /// A prepared length is this many of the units that results are reported in.
    pub unit: f64,
}

/// A summary starts with the number of summaries that were added up to make it, and then the sums
/// of each half of their plans' checksums and of the halves' squares. Those are the count times one
/// plan's own values only if every plan was that one.
pub(super) const STAMP: usize = 5;

/// What all processes agree on, used in place with no heap.
#[derive(Clone, Copy)]
pub struct PlanView<'a> {
    checksum: u32,
    pub(super) settings: Settings,
    pub(super) layout: Layout,
    pub(super) features: &'a [Feature],
    /// A location in each column, with rows padded to whole vectors.
    pub(super) centres: &'a [f32],
    /// A location in each row, in the caller's units.
    pub(super) points: &'a [f64],
}

impl<'a> PlanView<'a> {
    /// Checks saved bytes, which must start at a multiple of 8.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let sections = Sections::open(bytes, Content::SummaryPlan)?;
        let plan = Self::read(sections, container::checksum(bytes)).ok_or(MALFORMED)?;
        let numbers = plan.layout.count() as u64 * (1 + plan.width() as u64);
        if numbers > MOST_NUMBERS {
            let template = "a summary would have {} numbers, and the limit is {}; use fewer locations or columns";
            return Err(Error::new(ErrorKind::Limit, template).with_wide([numbers, MOST_NUMBERS]));
        }
        Ok(plan)
    }

    fn read(mut sections: Sections<'a>, checksum: u32) -> Option<Self> {
        let settings = sections.take_one().filter(|settings: &Settings| {
            (1..=limits::LOCATIONS as u32).contains(&settings.locations)
                && (2..=MOST_ROWS).contains(&settings.rows[0])
                && settings.rows[1] <= MOST_ROWS
                && [settings.bandwidth, settings.unit].iter().all(|&v| v > 0.0 && v.is_finite())
        })?;
        let (columns, locations) = (settings.columns as usize, settings.locations as usize);
        let plan = Self {
            checksum,
            settings,
            layout: Layout::new(settings.rows, settings.seed),
            features: sections.take_features(columns)?,
            centres: sections.take()?,
            points: sections.take()?,
        };
        let is_linear = |(at, feature): (usize, &Feature)| {
            feature.column as usize == at && feature.role == Feature::VALUE && feature.factor > 0.0
        };
        let scales_scores =
            plan.features.len() == columns && plan.features.iter().enumerate().all(is_linear);
        let consistent = sections.is_finished()
            && plan.features.len().checked_mul(padded(locations)) == Some(plan.centres.len())
            && columns.checked_mul(locations) == Some(plan.points.len())
            && within(plan.centres, LARGEST_COORDINATE)
            && (scales_scores || !plan.is_of_a_model());
        consistent.then_some(plan)
    }

    /// The columns that rows must have.
    pub fn columns(&self) -> usize {
        self.settings.columns as usize
    }

    /// The rows of X and of Y, over all processes. The second is 0 in a test of a model.
    pub fn rows(&self) -> [u64; 2] {
        self.settings.rows
    }

    /// The numbers in a summary. An empty one is all zeros.
    pub fn summary_len(&self) -> usize {
        STAMP + self.products() + self.layout.count() * (1 + self.width())
    }

    /// The numbers of scratch that [`PlanView::add`] needs.
    pub fn scratch_len(&self) -> usize {
        2 * self.features.len() + padded(self.locations())
    }

    pub(super) fn is_of_a_model(&self) -> bool {
        self.settings.rows[1] == 0
    }

    pub(super) fn locations(&self) -> usize {
        self.settings.locations as usize
    }

    /// The features that a bin sums, after its count of rows: the kernel values, or Stein's
    /// features and then each location's divergence.
    pub(super) fn width(&self) -> usize {
        self.locations() * if self.is_of_a_model() { self.columns() + 1 } else { 1 }
    }

    /// The second-order sums that follow the stamp: of every product of two kernel values, or of
    /// the squares of all Stein's features.
    pub(super) fn products(&self) -> usize {
        if self.is_of_a_model() { 1 } else { self.locations() * self.locations() }
    }

    pub(super) fn stamp(&self) -> [f64; STAMP] {
        let [low, high] = [self.checksum & 0xffff, self.checksum >> 16].map(f64::from);
        [1.0, low, high, low * low, high * high]
    }

    /// Refuses a summary that is not empty, nor a sum of ones made with this plan.
    pub(super) fn check(&self, argument: &'static str, summary: &[f64]) -> Result<()> {
        let error = if summary.len() != self.summary_len() {
            let kind = if summary.len() < self.summary_len() {
                ErrorKind::BufferTooSmall
            } else {
                ErrorKind::Shape
            };
            Error::new(kind, "there are {} numbers, but this plan's summaries have {}")
                .with([summary.len(), self.summary_len()])
        } else if summary.iter().zip(self.stamp()).any(|(&sum, own)| sum != summary[0] * own) {
            let cause = "it did not start as zeros, or was made with another plan: other locations, scaling, rows or seed";
            Error::new(ErrorKind::Mismatch, cause)
        } else {
            return Ok(());
        };
        Err(error.about(argument))
    }

    /// Adds one summary to another. Any sum of the two arrays does the same, without the checks.
    pub fn merge(&self, summary: &mut [f64], other: &[f64]) -> Result<()> {
        self.check("summary", summary)?;
        self.check("other", other)?;
        summary.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
        Ok(())
    }
}
