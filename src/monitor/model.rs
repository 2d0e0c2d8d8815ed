//! The saved form of a calibrated monitor.

use super::series::Series;
use super::{first_format, panel};
use crate::error::{Error, ErrorKind, Result};
use crate::witness::container::{self, Content, MALFORMED, Sections};
use crate::witness::schema::SavedColumns;
use bytemuck::{Pod, Zeroable};

/// The first section of a saved model. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Settings {
    pub columns: u32,
    /// The score at any channel's limit.
    pub threshold: f32,
    pub run_length: u64,
}

/// The first section of a saved state. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Position {
    pub model: u64,
    pub rows: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Contents<'a> {
    Series(&'a [Series]),
    FirstFormat(first_format::model::Model<'a>, &'static first_format::watch::Code),
}

/// A saved monitor, used in place with no heap.
#[derive(Clone, Copy)]
pub struct ModelView<'a> {
    pub(super) fingerprint: u64,
    settings: Settings,
    columns: SavedColumns<'a>,
    pub(super) contents: Contents<'a>,
    /// The first column that f32 cells cannot hold.
    pub(super) too_fine: Option<u32>,
}

impl<'a> ModelView<'a> {
    /// Checks saved bytes, which must start at a multiple of 8.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        match container::holds(bytes, Content::FirstMonitor) {
            true => Self::open_as(bytes, Content::FirstMonitor, Self::read_first),
            false => Self::open_as(bytes, Content::Monitor, Self::read),
        }
    }

    /// The same, but it refuses format 1, whose code firmware then need not hold.
    pub fn open_latest(bytes: &'a [u8]) -> Result<Self> {
        if container::holds(bytes, Content::FirstMonitor) {
            let cause = "this call does not take a monitor of format 1";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        Self::open_as(bytes, Content::Monitor, Self::read)
    }

    fn open_as(
        bytes: &'a [u8],
        content: Content,
        read: fn(&mut Sections<'a>) -> Option<(Settings, SavedColumns<'a>, Contents<'a>)>,
    ) -> Result<Self> {
        let sections = &mut Sections::open(bytes, content)?;
        let (settings, columns, contents) =
            read(sections).filter(|_| sections.is_finished()).ok_or(MALFORMED)?;
        let mut view = Self {
            fingerprint: container::checksum(bytes).into(),
            settings,
            columns,
            contents,
            too_fine: None,
        };
        let too_fine = view.series().iter().find(|series| series.outgrows_f32());
        view.too_fine = too_fine.map(|series| series.source.column);
        Ok(view)
    }

    fn read(sections: &mut Sections<'a>) -> Option<(Settings, SavedColumns<'a>, Contents<'a>)> {
        /// No threshold comes near this: it is about the normal deviate of a false alarm.
        const HIGHEST_THRESHOLD: f32 = 100.0;
        let settings: Settings = sections.take_one()?;
        let columns = SavedColumns::open(sections.take()?, settings.columns as usize)?;
        let series: &[Series] = sections.take()?;
        let own = series.iter().take_while(|series| !series.source.is_relation()).count();
        let consistent = own > 0
            && series.is_sorted_by_key(|one| (one.source.is_relation(), one.source.column))
            && series.iter().all(|series| series.is_sound(columns.len(), own))
            && (1.0..HIGHEST_THRESHOLD).contains(&settings.threshold);
        consistent.then_some((settings, columns, Contents::Series(series)))
    }

    fn read_first(
        sections: &mut Sections<'a>,
    ) -> Option<(Settings, SavedColumns<'a>, Contents<'a>)> {
        let (model, columns) = first_format::model::Model::read(sections)?;
        let first_format::model::Settings { threshold, run_length, .. } = model.settings;
        let settings = Settings { columns: model.settings.columns, threshold, run_length };
        Some((settings, columns, Contents::FirstFormat(model, &first_format::watch::CODE)))
    }

    /// A model of the first format has none.
    pub(super) fn series(&self) -> &'a [Series] {
        match self.contents {
            Contents::Series(series) => series,
            Contents::FirstFormat(..) => &[],
        }
    }

    /// The series of one column.
    pub(super) fn series_of(&self, column: usize) -> &'a [Series] {
        let all = self.series();
        let before = |end| {
            all.partition_point(|one| {
                !one.source.is_relation() && (one.source.column as usize) < end
            })
        };
        all.get(before(column)..before(column.saturating_add(1))).unwrap_or(&[])
    }

    /// The columns that each row must have.
    pub fn columns(&self) -> SavedColumns<'a> {
        self.columns
    }

    /// Whether a column is watched. An identifier is not, and its cells may hold anything.
    pub fn watches(&self, column: usize) -> bool {
        match self.contents {
            Contents::Series(_) => !self.series_of(column).is_empty(),
            Contents::FirstFormat(model, _) => {
                model.signals.features.iter().any(|feature| feature.column as usize == column)
            }
        }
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
        match self.contents {
            Contents::Series(series) => panel::state_len(series),
            Contents::FirstFormat(model, _) => model.state_len(),
        }
    }

    /// The bytes that [`Monitor::save`](super::Monitor::save) writes.
    pub fn saved_state_size(&self) -> usize {
        match self.contents {
            Contents::Series(_) => {
                container::length([size_of::<Position>(), size_of::<f32>() * self.state_len()])
            }
            Contents::FirstFormat(model, _) => model.saved_state_size(),
        }
    }
}
