//! The parts of a result that say where the answer comes from.

use super::SAMEDIST_NONE;
use crate::runtime::buffer::{push, reserved};
use crate::{Change, ColumnReport, Direction, Location, Meaning, Note, Observation, Pair, Part};
use crate::{Reading, Result};
use alloc::{string::String, vec::Vec};
use core::{ffi::c_char, fmt::Write};

/// How a column was read.
#[repr(u32)]
pub enum samedist_reading {
    SAMEDIST_READING_NUMERIC = 0,
    SAMEDIST_READING_CATEGORICAL = 1,
    /// Left out, since it never changes.
    SAMEDIST_READING_CONSTANT = 2,
    /// Left out, since nearly every row has a label of its own.
    SAMEDIST_READING_IDENTIFIER = 3,
}

/// How a column of Y differs from the same column of X, how a sample differs from its model, or how
/// two variables depend on each other.
#[repr(u32)]
pub enum samedist_change {
    /// No change was found, or the method does not look for one.
    SAMEDIST_CHANGE_NONE = 0,
    SAMEDIST_CHANGE_HIGHER = 1,
    SAMEDIST_CHANGE_LOWER = 2,
    SAMEDIST_CHANGE_WIDER = 3,
    SAMEDIST_CHANGE_NARROWER = 4,
    SAMEDIST_CHANGE_SHAPE = 5,
    SAMEDIST_CHANGE_MORE_MISSING = 6,
    SAMEDIST_CHANGE_LESS_MISSING = 7,
    /// Its categories occur in other proportions.
    SAMEDIST_CHANGE_FREQUENCIES = 8,
    /// The sample is higher than the model.
    SAMEDIST_CHANGE_TOO_HIGH = 9,
    SAMEDIST_CHANGE_TOO_LOW = 10,
    SAMEDIST_CHANGE_TOO_WIDE = 11,
    SAMEDIST_CHANGE_TOO_NARROW = 12,
    /// The sample has more far values than the model.
    SAMEDIST_CHANGE_HEAVY_TAILS = 13,
    SAMEDIST_CHANGE_LIGHT_TAILS = 14,
    /// The sample stops where the model goes on.
    SAMEDIST_CHANGE_CUT_OFF = 15,
    /// The sample has values that the model all but rules out.
    SAMEDIST_CHANGE_OUT_OF_RANGE = 16,
    SAMEDIST_CHANGE_WRONG_SHAPE = 17,
    /// Two columns go together more, or against each other less, than in the model.
    SAMEDIST_CHANGE_CORRELATION_TOO_HIGH = 18,
    SAMEDIST_CHANGE_CORRELATION_TOO_LOW = 19,
    /// Two columns are related in another way than in the model.
    SAMEDIST_CHANGE_WRONG_RELATION = 20,
    /// One variable rises with the other.
    SAMEDIST_CHANGE_RISES = 21,
    SAMEDIST_CHANGE_FALLS = 22,
    /// The spread of one changes with the other.
    SAMEDIST_CHANGE_SPREAD = 23,
    /// They depend on each other in some other way.
    SAMEDIST_CHANGE_RELATED = 24,
}

impl From<Change> for samedist_change {
    fn from(change: Change) -> Self {
        use samedist_change::*;
        match change {
            Change::Higher => SAMEDIST_CHANGE_HIGHER,
            Change::Lower => SAMEDIST_CHANGE_LOWER,
            Change::Wider => SAMEDIST_CHANGE_WIDER,
            Change::Narrower => SAMEDIST_CHANGE_NARROWER,
            Change::Shape => SAMEDIST_CHANGE_SHAPE,
            Change::MoreMissing => SAMEDIST_CHANGE_MORE_MISSING,
            Change::LessMissing => SAMEDIST_CHANGE_LESS_MISSING,
            Change::Frequencies => SAMEDIST_CHANGE_FREQUENCIES,
            Change::TooHigh => SAMEDIST_CHANGE_TOO_HIGH,
            Change::TooLow => SAMEDIST_CHANGE_TOO_LOW,
            Change::TooWide => SAMEDIST_CHANGE_TOO_WIDE,
            Change::TooNarrow => SAMEDIST_CHANGE_TOO_NARROW,
            Change::HeavyTails => SAMEDIST_CHANGE_HEAVY_TAILS,
            Change::LightTails => SAMEDIST_CHANGE_LIGHT_TAILS,
            Change::CutOff => SAMEDIST_CHANGE_CUT_OFF,
            Change::OutOfRange => SAMEDIST_CHANGE_OUT_OF_RANGE,
            Change::WrongShape => SAMEDIST_CHANGE_WRONG_SHAPE,
            Change::CorrelationTooHigh => SAMEDIST_CHANGE_CORRELATION_TOO_HIGH,
            Change::CorrelationTooLow => SAMEDIST_CHANGE_CORRELATION_TOO_LOW,
            Change::WrongRelation => SAMEDIST_CHANGE_WRONG_RELATION,
            Change::Rises => SAMEDIST_CHANGE_RISES,
            Change::Falls => SAMEDIST_CHANGE_FALLS,
            Change::Spread => SAMEDIST_CHANGE_SPREAD,
            Change::Related => SAMEDIST_CHANGE_RELATED,
        }
    }
}

/// One of the caller's columns.
#[repr(C)]
pub struct samedist_column_report {
    /// How it was read.
    pub reading: samedist_reading,
    /// From auto: what stands out most, if `p_value` is at most alpha.
    pub change: samedist_change,
    /// From auto: the p-value for a change, misfit or dependence here, adjusted for looking at every
    /// column. Else NaN.
    pub p_value: f64,
    /// The levels that occur, if it was read as categories. Else 0.
    pub levels: usize,
    /// Its missing cells, over both samples.
    pub missing: usize,
    /// `reading` in a word.
    pub reading_text: *const c_char,
    /// `change` in a word, such as "location", "tails" or "rises", or "" for none.
    pub change_kind: *const c_char,
    /// `change` in words, or "".
    pub change_text: *const c_char,
    /// The column's name, or "".
    pub name: *const c_char,
    /// From auto for independence: how strongly it depends on the other variable, from 0 to 1. Else NaN.
    pub strength: f64,
    /// For samples: the largest gap between two of them in this column, from 0 to 1. Else NaN.
    pub distance: f64,
    /// With more than two groups: the one that stands out most here, from 0, or `SAMEDIST_NONE`.
    pub group: usize,
}

/// Two columns that depend on each other, or that do not go together as the model says.
#[repr(C)]
pub struct samedist_pair {
    /// Their places in the result's columns. In an independence test, that of X comes first.
    pub columns: [usize; 2],
    /// Adjusted for looking at every pair.
    pub p_value: f64,
    /// For independence: how strongly they depend, from 0 to 1. Else NaN.
    pub strength: f64,
    /// `change` in a word.
    pub change_kind: *const c_char,
    /// `change` in words.
    pub change_text: *const c_char,
    /// What stands out most.
    pub change: samedist_change,
}

/// A combination of columns along which a sample does not fit its model.
#[repr(C)]
pub struct samedist_direction {
    /// Adjusted for looking at every direction.
    pub p_value: f64,
    /// A weight for each of the result's columns, in its own units. Their squares add up to 1.
    pub weights: *const f64,
    /// `change` in a word.
    pub change_kind: *const c_char,
    /// `change` in words.
    pub change_text: *const c_char,
    /// What stands out most.
    pub change: samedist_change,
}

/// What the witness says at a location.
#[repr(u32)]
pub enum samedist_meaning {
    SAMEDIST_MEANING_MORE_X = 0,
    SAMEDIST_MEANING_MORE_Y = 1,
    /// The model has more mass here than the sample.
    SAMEDIST_MEANING_TOO_MUCH_MASS = 2,
    SAMEDIST_MEANING_TOO_LITTLE_MASS = 3,
    /// Along one column, the model's density climbs faster, or falls slower, than the sample's.
    SAMEDIST_MEANING_SLOPE_TOO_HIGH = 4,
    SAMEDIST_MEANING_SLOPE_TOO_LOW = 5,
    /// These values of X and Y occur together more often than independence predicts.
    SAMEDIST_MEANING_OFTEN_TOGETHER = 6,
    SAMEDIST_MEANING_SELDOM_TOGETHER = 7,
}

/// A test location.
#[repr(C)]
pub struct samedist_location {
    /// The witness there, on the tested rows.
    pub witness: f64,
    /// The witness squared over its variance: far above 1 where something differs.
    pub score: f64,
    /// Its coordinates in the caller's units, one for each of the result's columns. A category is a
    /// level's index, and an identifier is NaN.
    pub point: *const f64,
    /// The column that the meaning is about, from 0, or `SAMEDIST_NONE`.
    pub column: usize,
    /// The meaning in words. Where there is a column, its name should follow.
    pub meaning_text: *const c_char,
    /// What the witness says there.
    pub meaning: samedist_meaning,
}

/// One kind of statistic inside auto.
#[repr(C)]
pub struct samedist_part {
    /// Its p-value alone, not adjusted for the others, or NaN if it was left out.
    pub p_value: f64,
    /// A short name.
    pub name: *const c_char,
    /// What it looks at.
    pub description: *const c_char,
}

/// The kind of a note.
#[repr(u32)]
pub enum samedist_note_kind {
    /// The test could not have rejected.
    SAMEDIST_NOTE_ALPHA_OUT_OF_REACH = 0,
    /// The p-value comes from a limiting distribution.
    SAMEDIST_NOTE_ASYMPTOTIC = 1,
    /// The optimiser could not improve on its starting point.
    SAMEDIST_NOTE_NO_PROGRESS = 2,
    /// Resampling stopped once p could not be small.
    SAMEDIST_NOTE_STOPPED_EARLY = 3,
    /// The model came from the caller, and may have been fitted to these rows.
    SAMEDIST_NOTE_MODEL_TAKEN_AS_FIXED = 4,
    /// The order of the rows shows memory, which was allowed for. The level is approximate.
    SAMEDIST_NOTE_TAKEN_AS_SERIES = 5,
    /// The rows look sorted, and were taken to be independent.
    SAMEDIST_NOTE_TAKEN_AS_SORTED = 6,
    /// The rows depend on each other as the caller said, or repeat. The level is approximate.
    SAMEDIST_NOTE_APPROXIMATE = 7,
    /// Nothing was found in a series, and the same rows taken as independent might reject.
    SAMEDIST_NOTE_SAFE_READING = 8,
    /// Dependent rows cannot be relabelled, so `refit` gave way to held-out rows.
    SAMEDIST_NOTE_NOT_REFITTED = 9,
    /// The scores look like those of the model with the wrong sign.
    SAMEDIST_NOTE_SCORES_REVERSED = 10,
}

/// Something a reader of the result should know.
#[repr(C)]
pub struct samedist_note {
    /// The note as a sentence.
    pub text: *const c_char,
    /// Its kind.
    pub kind: samedist_note_kind,
}

/// Something that was noticed in the data, and allowed for.
#[repr(C)]
pub struct samedist_observation {
    /// "repeats", "precision", "ties", "out_of_range" or "bounds".
    pub kind: *const c_char,
    /// The column that it is about, from 0, or `SAMEDIST_NONE`.
    pub column: usize,
    /// The observation as a sentence.
    pub text: *const c_char,
    /// The first row that it is about, from 0, or `SAMEDIST_NONE`.
    pub row: usize,
}

/// A list as C takes it, where an empty one is NULL.
pub(super) fn start<T>(items: &[T]) -> *const T {
    if items.is_empty() { core::ptr::null() } else { items.as_ptr() }
}

/// The core's wording as C strings, each held once however many columns use it.
#[derive(Default)]
pub(super) struct Wording(Vec<Vec<u8>>);

impl Wording {
    /// The pointer lasts as long as `self`, wherever that moves.
    #[inline(never)]
    pub fn text(&mut self, text: &str) -> Result<*const c_char> {
        let known = self.0.iter().find(|held| &held[..held.len() - 1] == text.as_bytes());
        known.map(|held| held.as_ptr().cast()).map_or_else(|| self.own(text), Ok)
    }

    /// The same for a text that will not come again, without looking for it.
    pub fn own(&mut self, text: &str) -> Result<*const c_char> {
        let mut held = reserved(text.len() + 1)?;
        held.extend_from_slice(text.as_bytes());
        held.push(0);
        let pointer = held.as_ptr().cast();
        push(&mut self.0, held).map(|()| pointer)
    }

    pub fn column(&mut self, report: &ColumnReport) -> Result<samedist_column_report> {
        use samedist_reading::*;
        let (reading, levels) = match report.reading {
            Reading::Numeric => (SAMEDIST_READING_NUMERIC, 0),
            Reading::Categorical { levels } => (SAMEDIST_READING_CATEGORICAL, levels),
            Reading::Constant => (SAMEDIST_READING_CONSTANT, 0),
            Reading::Identifier => (SAMEDIST_READING_IDENTIFIER, 0),
        };
        Ok(samedist_column_report {
            reading,
            change: report.change.map_or(samedist_change::SAMEDIST_CHANGE_NONE, Into::into),
            p_value: report.p_value.unwrap_or(f64::NAN),
            levels,
            missing: report.missing,
            reading_text: self.text(report.reading.name())?,
            change_kind: self.text(report.change.map_or("", Change::kind))?,
            name: self.text("")?,
            change_text: self.text(report.change.map_or("", Change::text))?,
            strength: report.strength.unwrap_or(f64::NAN),
            distance: report.distance.unwrap_or(f64::NAN),
            group: report.group.unwrap_or(SAMEDIST_NONE),
        })
    }

    pub fn pair(&mut self, pair: &Pair) -> Result<samedist_pair> {
        Ok(samedist_pair {
            columns: pair.columns,
            p_value: pair.p_value,
            strength: pair.strength.unwrap_or(f64::NAN),
            change_kind: self.text(pair.change.kind())?,
            change_text: self.text(pair.change.text())?,
            change: pair.change.into(),
        })
    }

    /// The weights stay borrowed from `direction`.
    pub fn direction(&mut self, direction: &Direction) -> Result<samedist_direction> {
        Ok(samedist_direction {
            p_value: direction.p_value,
            weights: direction.weights.as_ptr(),
            change_kind: self.text(direction.change.kind())?,
            change_text: self.text(direction.change.text())?,
            change: direction.change.into(),
        })
    }

    /// The point stays borrowed from `location`.
    pub fn location(&mut self, location: &Location) -> Result<samedist_location> {
        use samedist_meaning::*;
        Ok(samedist_location {
            witness: location.witness,
            score: location.score,
            point: location.point.as_ptr(),
            column: location.meaning.column().unwrap_or(SAMEDIST_NONE),
            meaning_text: self.text(location.meaning.text())?,
            meaning: match location.meaning {
                Meaning::MoreX => SAMEDIST_MEANING_MORE_X,
                Meaning::MoreY => SAMEDIST_MEANING_MORE_Y,
                Meaning::TooMuchMass => SAMEDIST_MEANING_TOO_MUCH_MASS,
                Meaning::TooLittleMass => SAMEDIST_MEANING_TOO_LITTLE_MASS,
                Meaning::SlopeTooHigh(_) => SAMEDIST_MEANING_SLOPE_TOO_HIGH,
                Meaning::SlopeTooLow(_) => SAMEDIST_MEANING_SLOPE_TOO_LOW,
                Meaning::OftenTogether => SAMEDIST_MEANING_OFTEN_TOGETHER,
                Meaning::SeldomTogether => SAMEDIST_MEANING_SELDOM_TOGETHER,
            },
        })
    }

    pub fn part(&mut self, part: &Part) -> Result<samedist_part> {
        Ok(samedist_part {
            p_value: part.p_value.unwrap_or(f64::NAN),
            name: self.text(part.name)?,
            description: self.text(part.description)?,
        })
    }

    pub fn note(&mut self, note: &Note) -> Result<samedist_note> {
        use samedist_note_kind::*;
        let kind = match note {
            Note::AlphaOutOfReach => SAMEDIST_NOTE_ALPHA_OUT_OF_REACH,
            Note::Asymptotic => SAMEDIST_NOTE_ASYMPTOTIC,
            Note::NoProgress => SAMEDIST_NOTE_NO_PROGRESS,
            Note::StoppedEarly => SAMEDIST_NOTE_STOPPED_EARLY,
            Note::ModelTakenAsFixed => SAMEDIST_NOTE_MODEL_TAKEN_AS_FIXED,
            Note::TakenAsSeries => SAMEDIST_NOTE_TAKEN_AS_SERIES,
            Note::TakenAsSorted => SAMEDIST_NOTE_TAKEN_AS_SORTED,
            Note::Approximate => SAMEDIST_NOTE_APPROXIMATE,
            Note::SafeReading => SAMEDIST_NOTE_SAFE_READING,
            Note::ScoresReversed => SAMEDIST_NOTE_SCORES_REVERSED,
            Note::NotRefitted => SAMEDIST_NOTE_NOT_REFITTED,
        };
        Ok(samedist_note { text: self.text(note.text())?, kind })
    }

    pub fn observation(&mut self, observation: &Observation) -> Result<samedist_observation> {
        // Room for the longest sentence, taken fallibly. A number may take over 300 digits.
        let mut sentence = String::from_utf8(reserved(512)?).unwrap_or_default();
        _ = write!(sentence, "{observation}");
        Ok(samedist_observation {
            kind: self.text(observation.kind())?,
            column: observation.column().unwrap_or(SAMEDIST_NONE),
            text: self.text(&sentence)?,
            row: observation.row().unwrap_or(SAMEDIST_NONE),
        })
    }

    /// The C form of each item.
    pub fn each<T, C>(
        &mut self,
        items: &[T],
        translate: impl Fn(&mut Self, &T) -> Result<C>,
    ) -> Result<Vec<C>> {
        let mut translated = reserved(items.len())?;
        for item in items {
            push(&mut translated, translate(self, item)?)?;
        }
        Ok(translated)
    }
}
