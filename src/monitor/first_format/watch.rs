//! A running monitor of format 1.
//!
//! One change gives one alarm. For a short while after an alarm no other is raised, and each signal
//! that seems to have moved is put on hold, which takes it out of the score. A hold is a cumulative
//! sum that grows while its signal stays away and runs down once it is back. While any hold lasts,
//! it takes a plain change in another column to raise a further alarm.

use super::model::Model;
use super::signals::{BOUND, LEAST_DEVIATION, evidence};
use crate::error::{Error, ErrorKind, Result};
use crate::monitor::findings::{Moved, Movement, Status};
use crate::monitor::row::Row;
use crate::table::feature::Feature;
use crate::witness::container::{self, Content, Sections};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};

/// A moving average this far from 0 has clearly moved.
const CLEAR: f32 = 3.25;
/// One this far from 0 soon after an alarm may be part of the same change.
const SUSPECT: f32 = 2.25;
/// A hold runs down while its moving average is nearer to 0 than this.
const BACK: f32 = 1.0;
/// In multiples of the model's memory: the pause after an alarm, and the most that a hold stores.
const SETTLING: u32 = 2;
const LONGEST_HOLD: f32 = 8.0;
/// The threshold's multiple that one signal must pass to raise an alarm while a hold lasts.
const FURTHER_ALARM: f32 = 2.0;
/// A large shift also takes values far from their centre, so a level that moved this share as far as
/// the spread did is the better account.
const SHIFT_SHARE: f32 = 0.6;

/// A signal and its centre are each within [`BOUND`], so no average reaches this.
const LARGEST_AVERAGE: f32 = 3.0 * BOUND / LEAST_DEVIATION;

pub(crate) struct Watch<'a> {
    /// Rows left of the pause after an alarm.
    settling: u64,
    averages: &'a mut [f32],
    /// Each has the sign of the movement that began it, or is 0.
    holds: &'a mut [f32],
    scratch: &'a mut [f32],
}

/// The methods of [`Watch`]. They are reached only through this table, which comes with a model of
/// format 1, so firmware that cannot open one does not link them.
pub(crate) struct Code {
    pub start: fn(&mut [f32]) -> Watch<'_>,
    pub take: fn(&mut Watch, &Model, Row) -> Result<Status>,
    pub status: fn(&Watch) -> Status,
    pub score: fn(&Watch) -> f32,
    pub moved: fn(&Watch, &Model, usize) -> Option<Moved>,
    pub save: fn(&Watch, [u64; 2], &mut [u8]),
    pub restore: fn(&mut Watch, &Model, &[u8], &mut Sections) -> Option<()>,
}

pub(crate) static CODE: Code = Code {
    start: |state| Watch::new(state),
    take: |watch, model, row| watch.take(model, row),
    status: |watch| watch.status(),
    score: |watch| watch.score(),
    moved: |watch, model, column| watch.moved(model, column),
    save: |watch, position, bytes| watch.save(position, bytes),
    restore: |watch, model, settling, rest| watch.restore(model, settling, rest),
};

impl<'a> Watch<'a> {
    /// `state` is all zeros, and has [`Model::state_len`] numbers.
    fn new(state: &'a mut [f32]) -> Self {
        let signals = state.len() / 3;
        let (averages, rest) = state.split_at_mut(signals);
        let (holds, scratch) = rest.split_at_mut(signals);
        Self { settling: 0, averages, holds, scratch }
    }

    /// Takes a row whose width has been checked.
    fn take(&mut self, model: &Model, row: Row) -> Result<Status> {
        self.read(model, row)?;
        model.signals.expand(self.scratch);
        let signals = self.scratch.iter().zip(model.standards);
        for (average, (&signal, standard)) in self.averages.iter_mut().zip(signals) {
            *average = standard.advance(*average, signal);
        }
        Ok(self.judge(model))
    }

    /// Checks the cells, and writes their features to the scratch.
    fn read(&mut self, model: &Model, row: Row) -> Result<()> {
        let mut values = self.scratch.iter_mut();
        for features in model.signals.features.chunk_by(|a, b| a.column == b.column) {
            let column = features[0].column as usize;
            let cell = row.cells.cell(column);
            if cell.is_nan() && features.iter().all(|f| f.role != Feature::MISSING) {
                let cause = "the value is missing or NaN, which this monitor of format 1 cannot take; calibrate again";
                return Err(Error::new(ErrorKind::Value, cause).in_column(column));
            }
            features
                .iter()
                .zip(&mut values)
                .for_each(|(feature, value)| *value = feature.apply(cell));
        }
        Ok(())
    }

    fn judge(&mut self, model: &Model) -> Status {
        let (memory, threshold) = (model.settings.memory, model.settings.threshold);
        let alarm = self.settling == 0
            && if self.is_held() {
                // The landmarks move with any column, so they say nothing new.
                let mut signals =
                    self.averages.iter().zip(&*self.holds).take(model.signals.of_columns());
                signals.any(|(&average, &hold)| {
                    hold == 0.0 && evidence(average) > FURTHER_ALARM * threshold
                })
            } else {
                self.score() > threshold
            };
        if alarm {
            self.settling = (SETTLING * memory).into();
        }
        let settling = self.settling > 0;
        for (hold, &average) in self.holds.iter_mut().zip(&*self.averages) {
            if *hold != 0.0 {
                let step = (average * hold.signum()).min(CLEAR) - BACK;
                let stored = (hold.abs() + step).min(LONGEST_HOLD * memory as f32);
                *hold = stored.max(0.0).copysign(*hold);
            } else if settling && average.abs() > SUSPECT {
                *hold = (memory as f32).copysign(average);
            }
        }
        self.settling = self.settling.saturating_sub(1);
        if alarm { Status::Alarm } else { self.status() }
    }

    fn status(&self) -> Status {
        if self.settling > 0 || self.is_held() { Status::Changed } else { Status::Quiet }
    }

    fn is_held(&self) -> bool {
        self.holds.iter().any(|&hold| hold != 0.0)
    }

    fn score(&self) -> f32 {
        self.averages.iter().map(|&average| evidence(average)).sum()
    }

    /// How a column has clearly moved, if it has.
    fn moved(&self, model: &Model, column: usize) -> Option<Moved> {
        let features = model.signals.features;
        let all = features.iter().zip(self.averages.iter().copied());
        let own = all.filter(|(feature, _)| feature.column as usize == column);
        let (movement, size) = clearest(own, self.averages[features.len() + column]);
        (size > CLEAR).then_some(Moved { column, movement, size, new: true })
    }

    fn save(&self, [model, rows]: [u64; 2], bytes: &mut [u8]) {
        let position = [model, rows, self.settling];
        let sections = [bytes_of(&position), cast_slice(self.averages), cast_slice(self.holds)];
        container::write(Content::FirstState, &sections, bytes);
    }

    /// `settling` is the end of the first section. Nothing changes unless all is sound.
    fn restore(&mut self, model: &Model, settling: &[u8], rest: &mut Sections) -> Option<()> {
        let (memory, count) = (model.settings.memory, self.averages.len());
        let settling = u64::from_le_bytes(settling.try_into().ok()?);
        let averages = rest.take_bounded(count, LARGEST_AVERAGE)?;
        let holds = rest.take_bounded(count, LONGEST_HOLD * memory as f32)?;
        (settling <= (SETTLING * memory).into() && rest.is_finished()).then(|| {
            self.settling = settling;
            cast_slice_mut(self.averages).copy_from_slice(averages);
            cast_slice_mut(self.holds).copy_from_slice(holds);
        })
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
