//! The running monitor.

use super::findings::{Moved, Status};
use super::first_format::watch::{Code, Watch};
use super::model::{Contents, ModelView, Position};
use super::panel::Panel;
use super::row::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::table::sample::Number;
use crate::witness::container::{self, Content, MALFORMED, Sections, lent};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};

/// No number of a state comes near this: the largest is a variance of values kept within 1e12.
const LARGEST_STATE: f32 = 1e28;
/// Scores stop here, so that they stay finite whatever a model's limits are.
const HIGHEST_SCORE: f32 = 1e15;

pub(super) const TOO_FINE: Error = Error::new(
    ErrorKind::Value,
    "the column varies too little for its size to be held in a float; give it as integers or doubles, or subtract a constant from it, in the reference too",
);

enum Engine<'a> {
    Panel(Panel<'a>),
    FirstFormat(Watch<'a>, &'static Code),
}

/// A monitor part of the way through a stream.
pub struct Monitor<'a> {
    model: ModelView<'a>,
    rows: u64,
    engine: Engine<'a>,
}

impl<'a> Monitor<'a> {
    /// Starts a stream. `state` needs [`ModelView::state_len`] numbers, which may hold anything.
    pub fn new(model: ModelView<'a>, state: &'a mut [f32]) -> Result<Self> {
        let state = lent("state", state, model.state_len())?;
        state.fill(0.0);
        let engine = match model.contents {
            Contents::Series(series) => Engine::Panel(Panel::new(series, state)),
            Contents::FirstFormat(_, code) => Engine::FirstFormat((code.start)(state), code),
        };
        Ok(Self { model, rows: 0, engine })
    }

    /// Takes the next row. After an error the monitor is just as it was.
    ///
    /// NaN is a missing cell. A category is its index among the column's levels, or any other
    /// number if it is new.
    pub fn update<T: Number>(&mut self, row: &[T]) -> Result<Status> {
        Row::of(row, |row| self.take(row))
    }

    /// The same for the row of a table at this index.
    #[cfg(feature = "capi")]
    pub(crate) fn update_at(&mut self, rows: crate::Sample, index: usize) -> Result<Status> {
        let cells = &|column| rows.get(index, column);
        let single = matches!(rows.layout().0, crate::table::sample::Values::F32(_));
        let status = self.take(Row { columns: rows.columns(), cells, single });
        status.map_err(|error| match error.column() {
            Some(column) => error.at(index, column),
            None => error,
        })
    }

    fn take(&mut self, row: Row) -> Result<Status> {
        row.check(self.model.columns().len(), &|column| self.model.watches(column))?;
        if let (true, Some(column)) = (row.single, self.model.too_fine) {
            return Err(TOO_FINE.in_column(column as usize));
        }
        let status = match (&mut self.engine, &self.model.contents) {
            (Engine::Panel(panel), _) => panel.take(row),
            (Engine::FirstFormat(watch, code), Contents::FirstFormat(model, _)) => {
                (code.take)(watch, model, row)?
            }
            _ => return Err(MALFORMED),
        };
        self.rows = self.rows.saturating_add(1);
        Ok(status)
    }

    /// Call this where a stream ends for good. An alarm waits 4 to 11 rows to see what kind of
    /// change it is; if one is waiting, this raises it.
    pub fn finish(&mut self) -> Status {
        match &mut self.engine {
            Engine::Panel(panel) => panel.finish(),
            Engine::FirstFormat(watch, code) => (code.status)(watch),
        }
    }

    /// Takes the present state of every changed column as its new normal. Its level and its noise
    /// are learned from the rows that follow, and a return to the old normal raises an alarm.
    pub fn accept(&mut self) -> Result<()> {
        let Engine::Panel(panel) = &mut self.engine else {
            let cause = "a monitor of format 1 cannot learn a new normal; calibrate again";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        };
        panel.accept();
        Ok(())
    }

    /// Whether the change behind any alarm has not yet been seen to end.
    pub fn is_changed(&self) -> bool {
        match &self.engine {
            Engine::Panel(panel) => panel.is_changed(),
            Engine::FirstFormat(watch, code) => (code.status)(watch) == Status::Changed,
        }
    }

    /// The model that this runs.
    pub fn model(&self) -> ModelView<'a> {
        self.model
    }

    /// The rows taken so far. Refused rows do not count.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// How unlike the reference the recent rows are; compare [`ModelView::threshold`].
    pub fn score(&self) -> f32 {
        match &self.engine {
            Engine::Panel(panel) => self.scored(panel.score()),
            Engine::FirstFormat(watch, code) => (code.score)(watch),
        }
    }

    fn scored(&self, ratio: f32) -> f32 {
        super::channels::smaller(HIGHEST_SCORE, ratio * self.model.threshold())
    }

    /// The columns that have raised an alarm and not yet recovered, in order.
    pub fn moved(&self) -> impl Iterator<Item = Moved> {
        (0..self.model.columns().len()).filter_map(|column| {
            match (&self.engine, &self.model.contents) {
                (Engine::Panel(panel), _) => panel
                    .moved(column)
                    .map(|moved| Moved { size: self.scored(moved.size), ..moved }),
                (Engine::FirstFormat(watch, code), Contents::FirstFormat(model, _)) => {
                    (code.moved)(watch, model, column)
                }
                _ => None,
            }
        })
    }

    /// The columns that recovered at the last row, in order.
    pub fn recovered(&self) -> impl Iterator<Item = usize> {
        (0..self.model.columns().len()).filter(|&column| match &self.engine {
            Engine::Panel(panel) => panel.has_recovered(column),
            Engine::FirstFormat(..) => false,
        })
    }

    /// Writes the state to the start of `buffer`, which needs [`ModelView::saved_state_size`]
    /// bytes, and returns that part. It is checksummed, and can be restored on any processor.
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8]> {
        let bytes = lent("buffer", buffer, self.model.saved_state_size())?;
        let position = Position { model: self.model.fingerprint, rows: self.rows };
        match &self.engine {
            Engine::Panel(panel) => {
                let sections = [bytes_of(&position), cast_slice(panel.state)];
                container::write(Content::MonitorState, &sections, bytes);
                clear_overflows(&mut bytes[container::length([size_of::<Position>(), 0])..]);
            }
            Engine::FirstFormat(watch, code) => {
                (code.save)(watch, [position.model, position.rows], bytes)
            }
        }
        container::seal(bytes);
        Ok(bytes)
    }

    /// Goes back to a state that a monitor of the same model saved. The bytes may lie at any
    /// address. After an error the monitor is just as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let is_first = container::holds(saved, Content::FirstState);
        let content = if is_first { Content::FirstState } else { Content::MonitorState };
        let sections = &mut Sections::open_unaligned(saved, content)?;
        let (start, more) =
            sections.take().and_then(<[u8]>::split_first_chunk::<16>).ok_or(MALFORMED)?;
        let position: Position = bytemuck::pod_read_unaligned(start);
        if position.model != self.model.fingerprint {
            let cause = "the state was saved by a monitor with another calibration";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        let restored = match (&mut self.engine, &self.model.contents, is_first) {
            (Engine::Panel(panel), _, false) => sections
                .take_bounded(panel.state.len(), LARGEST_STATE)
                .filter(|_| more.is_empty() && sections.is_finished())
                .map(|bytes| cast_slice_mut(panel.state).copy_from_slice(bytes)),
            (Engine::FirstFormat(watch, code), Contents::FirstFormat(model, _), true) => {
                (code.restore)(watch, model, more, sections)
            }
            _ => None,
        };
        restored.ok_or(MALFORMED)?;
        self.rows = position.rows;
        Ok(())
    }
}

/// A model or a state that was made by hand can drive numbers out of bounds. They are saved as 0, so
/// that whatever is saved can be restored.
fn clear_overflows(numbers: &mut [u8]) {
    for number in numbers.as_chunks_mut().0 {
        if !container::within(&[f32::from_le_bytes(*number)], LARGEST_STATE) {
            *number = [0; 4];
        }
    }
}
