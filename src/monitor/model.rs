//! The saved forms of a calibrated monitor, and of its place in a stream.

use super::signals::{BOUND, LANDMARKS, LEAST_DEVIATION, Signals, Standard};
use crate::error::Result;
use crate::witness::container::{self, Content, MALFORMED, Sections, within};
use crate::witness::schema::SavedColumns;
use bytemuck::{Pod, Zeroable};

/// Saved numbers stay under these, so that no product or sum of them overflows.
const LARGEST_ENTRY: f32 = 1e15;
const LARGEST_SETTING: f32 = 1e30;
const LONGEST_MEMORY: u32 = 1 << 28;

/// The first section of a saved model. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Settings {
    pub columns: u32,
    /// The rows that a moving average takes to forget, allowing for autocorrelation.
    pub memory: u32,
    pub run_length: u64,
    pub precision: f32,
    pub threshold: f32,
}

/// The first section of a saved state. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Position {
    pub model: u64,
    pub rows: u64,
    /// Rows left of the pause after an alarm.
    pub settling: u64,
}

/// A saved monitor, used in place with no heap.
#[derive(Clone, Copy)]
pub struct ModelView<'a> {
    pub(super) fingerprint: u64,
    pub(super) settings: Settings,
    columns: SavedColumns<'a>,
    pub(super) signals: Signals<'a>,
    pub(super) standards: &'a [Standard],
}

impl<'a> ModelView<'a> {
    /// Checks saved bytes, which must start at a multiple of 8.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Self::read(Sections::open(bytes, Content::Monitor)?, container::checksum(bytes))
            .ok_or(MALFORMED)
    }

    fn read(mut sections: Sections<'a>, checksum: u32) -> Option<Self> {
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
        let consistent = sections.is_finished()
            && signals.features.is_sorted_by_key(|feature| feature.column)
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
        consistent.then_some(Self {
            fingerprint: checksum.into(),
            settings,
            columns,
            signals,
            standards,
        })
    }

    /// The columns that each row must have.
    pub fn columns(&self) -> SavedColumns<'a> {
        self.columns
    }

    /// Whether a column is watched. An identifier is not, and its cells may hold anything.
    pub fn watches(&self, column: usize) -> bool {
        let features = self.signals.features;
        features.binary_search_by_key(&column, |feature| feature.column as usize).is_ok()
    }

    /// The mean number of rows between false alarms that was asked for.
    pub fn run_length(&self) -> u64 {
        self.settings.run_length
    }

    /// The score past which a quiet stream raises an alarm.
    pub fn threshold(&self) -> f32 {
        self.settings.threshold
    }

    /// The numbers of state that a [`Monitor`](super::Monitor) borrows.
    pub fn state_len(&self) -> usize {
        3 * self.signals.count()
    }

    /// The bytes that [`Monitor::save`](super::Monitor::save) writes.
    pub fn saved_state_size(&self) -> usize {
        let numbers = size_of::<f32>() * self.signals.count();
        container::length([size_of::<Position>(), numbers, numbers])
    }
}

/// A calibrated monitor that owns its bytes.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(pub(crate) container::Owned);

#[cfg(feature = "alloc")]
impl Model {
    pub(super) fn new(
        settings: Settings,
        columns: &[crate::Column],
        signals: Signals,
        standards: &[Standard],
    ) -> Result<Self> {
        use bytemuck::{bytes_of, cast_slice};
        let mut schema = alloc::vec::Vec::new();
        SavedColumns::write(columns, signals.columns, signals.features, &mut schema)?;
        let sections = [
            bytes_of(&settings),
            &schema,
            cast_slice(signals.features),
            cast_slice(signals.landmarks),
            cast_slice(signals.whitening),
            cast_slice(standards),
        ];
        Ok(Self(container::Owned::unsealed(Content::Monitor, &sections)?.sealed()))
    }

    /// Reads what [`Model::as_bytes`] gave. The bytes may lie at any address.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let model = Self(container::Owned::copied(bytes)?);
        model.view()?;
        Ok(model)
    }

    /// The saved form: versioned, checksummed and little-endian.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The borrowed form, which a [`Monitor`](super::Monitor) runs.
    pub fn view(&self) -> Result<ModelView<'_>> {
        ModelView::open(self.as_bytes())
    }

    /// A C header that holds the saved form as `NAME_bytes`, and defines `NAME_STATE_SIZE`.
    pub fn to_c<'a>(&'a self, name: &'a str) -> Result<impl core::fmt::Display + 'a> {
        let view = self.view()?;
        let sizes = [
            ("STATE_SIZE", size_of::<f32>() * view.state_len()),
            ("SAVED_STATE_SIZE", view.saved_state_size()),
        ];
        crate::witness::export::CSource::new(name, self.as_bytes(), view.columns(), sizes)
    }
}
