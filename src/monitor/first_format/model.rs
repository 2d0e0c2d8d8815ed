//! The saved form of a monitor of format 1.

use super::signals::{BOUND, LANDMARKS, LEAST_DEVIATION, Signals, Standard};
use crate::monitor::series::BLUR;
use crate::table::feature::Feature;
use crate::witness::container::{self, Sections, within};
use crate::witness::schema::SavedColumns;
use bytemuck::{Pod, Zeroable};

/// Saved numbers stay under these, so that no product or sum of them overflows.
const LARGEST_ENTRY: f32 = 1e15;
const LARGEST_SETTING: f32 = 1e30;
const LONGEST_MEMORY: u32 = 1 << 28;

/// The first section of a saved model. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Settings {
    pub columns: u32,
    /// The rows that a moving average takes to forget, allowing for autocorrelation.
    pub memory: u32,
    pub run_length: u64,
    pub precision: f32,
    pub threshold: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub settings: Settings,
    pub signals: Signals<'a>,
    pub standards: &'a [Standard],
}

impl<'a> Model<'a> {
    pub fn read(sections: &mut Sections<'a>) -> Option<(Self, SavedColumns<'a>)> {
        let settings: Settings = sections.take_one()?;
        let columns = SavedColumns::open(sections.take()?, settings.columns as usize)?;
        let signals = Signals {
            columns: columns.len(),
            features: sections.take_features(columns.len())?,
            precision: settings.precision,
            landmarks: sections.take()?,
            whitening: sections.take()?,
        };
        let standards: &[Standard] = sections.take()?;
        let sound = |standard: &Standard| {
            standard.centre.abs() <= BOUND
                && (0.0..=1.0 / LEAST_DEVIATION).contains(&standard.factor)
        };
        let consistent = signals.features.is_sorted_by_key(|feature| feature.column)
            && signals.landmarks.len() == signals.features.len() * LANDMARKS
            && signals.whitening.len() == Signals::WHITENING_LEN
            && standards.len() == signals.count()
            && within(signals.landmarks, LARGEST_ENTRY)
            && within(signals.whitening, LARGEST_ENTRY)
            && standards.iter().all(sound)
            && [settings.precision, settings.threshold]
                .iter()
                .all(|&v| v > 0.0 && v < LARGEST_SETTING)
            && (1..LONGEST_MEMORY).contains(&settings.memory);
        consistent.then_some((Self { settings, signals, standards }, columns))
    }

    pub fn state_len(&self) -> usize {
        3 * self.signals.count()
    }

    pub fn saved_state_size(&self) -> usize {
        let numbers = size_of::<f32>() * self.signals.count();
        container::length([size_of::<[u64; 3]>(), numbers, numbers])
    }

    /// The first column near whose centre f32 cells lie more than a tenth of its spread apart.
    pub fn too_fine(&self) -> Option<u32> {
        let blurred = |feature: &&Feature| {
            (feature.centre * feature.factor).abs() as f32 * f32::EPSILON > BLUR
        };
        self.signals.features.iter().find(blurred).map(|feature| feature.column)
    }
}
