//! The running monitor.
//!
//! One change gives one alarm. For a short while after an alarm no other is raised, and each signal
//! that seems to have moved is put on hold, which takes it out of the score. A hold is a cumulative
//! sum that grows while its signal stays away and runs down once it is back. While any hold lasts,
//! it takes a plain change in another column to raise a further alarm.

use super::findings::{Moved, Movement, Status};
use super::model::{ModelView, Position};
use super::signals::{BOUND, LEAST_DEVIATION, evidence};
use crate::error::{Error, ErrorKind, Result};
use crate::table::feature::Feature;
use crate::table::sample::{INFINITE, Real, Sample};
use crate::witness::container::{self, Content, MALFORMED, Sections, lent};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};

/// A moving average this far from 0 has clearly moved.
const CLEAR: f32 = 3.25;
/// One this far from 0 soon after an alarm may be part of the same change.
const SUSPECT: f32 = 2.25;
/// A hold runs down while its moving average is nearer to 0 than this.
const BACK: f32 = 1.0;
/// In multiples of the model's memory: the pause after an alarm, and the most that a hold stores.
pub(super) const SETTLING: u32 = 2;
const LONGEST_HOLD: f32 = 8.0;
/// The threshold's multiple that one signal must pass to raise an alarm while a hold lasts.
const FURTHER_ALARM: f32 = 2.0;
/// A large shift also takes values far from their centre, so a level that moved this share as far as
/// the spread did is the better account.
const SHIFT_SHARE: f32 = 0.6;

/// A signal and its centre are each within [`BOUND`], so no average reaches this.
const LARGEST_AVERAGE: f32 = 3.0 * BOUND / LEAST_DEVIATION;

/// A monitor part of the way through a stream.
pub struct Monitor<'a> {
    model: ModelView<'a>,
    position: Position,
    averages: &'a mut [f32],
    /// Each has the sign of the movement that began it, or is 0.
    holds: &'a mut [f32],
    scratch: &'a mut [f32],
}

impl<'a> Monitor<'a> {
    /// Starts a stream. `state` needs [`ModelView::state_len`] numbers, which may hold anything.
    pub fn new(model: ModelView<'a>, state: &'a mut [f32]) -> Result<Self> {
        let state = lent("state", state, model.state_len())?;
        state.fill(0.0);
        let (averages, rest) = state.split_at_mut(model.signals.count());
        let (holds, scratch) = rest.split_at_mut(model.signals.count());
        let position = Position { model: model.fingerprint, rows: 0, settling: 0 };
        Ok(Self { model, position, averages, holds, scratch })
    }

    /// Takes the next row. After an error the monitor is just as it was.
    ///
    /// NaN is a missing cell in a column that had missing cells in the reference, and an error in
    /// any other. A category is its index among the column's levels, or any other number if new.
    pub fn update<T: Real>(&mut self, row: &[T]) -> Result<Status> {
        let cells = Sample::from_column(row);
        self.take(row.len(), &|column| cells.get(column, 0)).map_err(|error| error.about("row"))
    }

    /// Takes a row of this many cells, as [`Monitor::update`] would.
    pub(crate) fn take(&mut self, columns: usize, cell: &dyn Fn(usize) -> f64) -> Result<Status> {
        self.read(columns, cell)?;
        self.model.signals.expand(self.scratch);
        let signals = self.scratch.iter().zip(self.model.standards);
        for (average, (&signal, standard)) in self.averages.iter_mut().zip(signals) {
            *average = standard.advance(*average, signal);
        }
        self.position.rows = self.position.rows.saturating_add(1);
        Ok(self.judge())
    }

    /// Checks the cells, and writes their features to the scratch.
    fn read(&mut self, columns: usize, cell: &dyn Fn(usize) -> f64) -> Result<()> {
        let signals = &self.model.signals;
        if columns != signals.columns {
            let error =
                Error::new(ErrorKind::Shape, "there are {} columns, but the monitor takes {}");
            return Err(error.with([columns, signals.columns]));
        }
        let mut values = self.scratch.iter_mut();
        for features in signals.features.chunk_by(|a, b| a.column == b.column) {
            let column = features[0].column as usize;
            let cell = cell(column);
            if cell.is_infinite() {
                return Err(INFINITE.in_column(column));
            } else if cell.is_nan() && features.iter().all(|f| f.role != Feature::MISSING) {
                let cause =
                    "the value is missing or NaN, but this column was complete in the reference";
                return Err(Error::new(ErrorKind::Value, cause).in_column(column));
            }
            features
                .iter()
                .zip(&mut values)
                .for_each(|(feature, value)| *value = feature.apply(cell));
        }
        Ok(())
    }

    fn judge(&mut self) -> Status {
        let (memory, threshold) = (self.model.settings.memory, self.model.threshold());
        let alarm = self.position.settling == 0
            && if self.is_held() {
                // The landmarks move with any column, so they say nothing new.
                let mut signals =
                    self.averages.iter().zip(&*self.holds).take(self.model.signals.of_columns());
                signals.any(|(&average, &hold)| {
                    hold == 0.0 && evidence(average) > FURTHER_ALARM * threshold
                })
            } else {
                self.score() > threshold
            };
        if alarm {
            self.position.settling = (SETTLING * memory).into();
        }
        let settling = self.position.settling > 0;
        for (hold, &average) in self.holds.iter_mut().zip(&*self.averages) {
            if *hold != 0.0 {
                let step = (average * hold.signum()).min(CLEAR) - BACK;
                let stored = (hold.abs() + step).min(LONGEST_HOLD * memory as f32);
                *hold = stored.max(0.0).copysign(*hold);
            } else if settling && average.abs() > SUSPECT {
                *hold = (memory as f32).copysign(average);
            }
        }
        self.position.settling = self.position.settling.saturating_sub(1);
        match (alarm, self.is_changed()) {
            (true, _) => Status::Alarm,
            (_, true) => Status::Changed,
            _ => Status::Quiet,
        }
    }

    /// Whether the change behind the last alarm has not yet been seen to end.
    pub fn is_changed(&self) -> bool {
        self.position.settling > 0 || self.is_held()
    }

    fn is_held(&self) -> bool {
        self.holds.iter().any(|&hold| hold != 0.0)
    }

    /// The model that this runs.
    pub fn model(&self) -> ModelView<'a> {
        self.model
    }

    /// The rows taken so far. Refused rows do not count.
    pub fn rows(&self) -> u64 {
        self.position.rows
    }

    /// How unlike the reference the recent rows are; compare [`ModelView::threshold`].
    pub fn score(&self) -> f32 {
        self.averages.iter().map(|&average| evidence(average)).sum()
    }

    /// The columns that have clearly moved, in order. If an alarm has none, many moved a little, or
    /// what changed is how they go together.
    pub fn moved(&self) -> impl Iterator<Item = Moved> {
        let features = self.model.signals.features;
        let mut averages = self.averages.iter();
        features.chunk_by(|a, b| a.column == b.column).filter_map(move |own| {
            let column = own[0].column as usize;
            let extra = self.averages[features.len() + column];
            let (movement, size) = clearest(own.iter().zip(averages.by_ref().copied()), extra);
            (size > CLEAR).then_some(Moved { column, movement, size })
        })
    }

    /// Writes the state to the start of `buffer`, which needs [`ModelView::saved_state_size`]
    /// bytes, and returns that part. It is checksummed, and can be restored on any processor.
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8]> {
        let bytes = lent("buffer", buffer, self.model.saved_state_size())?;
        let sections =
            [bytes_of(&self.position), cast_slice(self.averages), cast_slice(self.holds)];
        container::write(Content::MonitorState, &sections, bytes);
        container::seal(bytes);
        Ok(bytes)
    }

    /// Goes back to a state that a monitor of the same model saved. The bytes may lie at any
    /// address. After an error the monitor is just as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<()> {
        let sections = &mut Sections::open_unaligned(saved, Content::MonitorState)?;
        let position: Option<Position> = sections.take_one();
        if position.is_some_and(|position| position.model != self.model.fingerprint) {
            let cause = "the state was saved by a monitor with another calibration";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        let memory = self.model.settings.memory;
        let mut numbers = |bound: f32| {
            sections.take::<u8>().filter(|bytes| {
                let mut numbers =
                    bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number));
                bytes.len() == size_of_val(self.averages)
                    && numbers.all(|number| number.abs() <= bound)
            })
        };
        let (Some(position), Some(averages), Some(holds), true) = (
            position.filter(|position| position.settling <= (SETTLING * memory).into()),
            numbers(LARGEST_AVERAGE),
            numbers(LONGEST_HOLD * memory as f32),
            sections.is_finished(),
        ) else {
            return Err(MALFORMED);
        };
        self.position = position;
        cast_slice_mut(self.averages).copy_from_slice(averages);
        cast_slice_mut(self.holds).copy_from_slice(holds);
        Ok(())
    }
}

/// The best account of one column, from its features' moving averages and that of its extra signal.
fn clearest<'a>(features: impl Iterator<Item = (&'a Feature, f32)>, extra: f32) -> (Movement, f32) {
    let signed = |average: f32, up, down| if average > 0.0 { up } else { down };
    let mut best = (Movement::Frequencies, 0.0);
    for (feature, average) in features {
        let either = average.abs().max(extra.abs());
        let account = match feature.role {
            Feature::MISSING => {
                (signed(average, Movement::MoreMissing, Movement::LessMissing), average.abs())
            }
            Feature::VALUE if average.abs() >= SHIFT_SHARE * extra.abs() => {
                (signed(average, Movement::Higher, Movement::Lower), either)
            }
            Feature::VALUE => (signed(extra, Movement::Wider, Movement::Narrower), either),
            _ => (Movement::Frequencies, either),
        };
        if account.1 > best.1 {
            best = account;
        }
    }
    best
}
