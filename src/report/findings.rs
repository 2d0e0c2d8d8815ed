//! The parts of a result that say where the answer comes from, and their wording.

use crate::table::encoding::Reading;
use alloc::vec::Vec;

/// One of the caller's columns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColumnReport {
    /// How it was read.
    pub reading: Reading,
    /// Its missing cells, over both samples.
    pub missing: usize,
    /// From `auto`: the p-value for this column's change, misfit or dependence on the other variable,
    /// adjusted for looking at all of them.
    pub p_value: Option<f64>,
    /// From `auto`: what stands out most, if that p-value is at most alpha.
    pub change: Option<Change>,
    /// From `auto` on more than two groups: the one that shows that change, as Y against the rest.
    pub group: Option<usize>,
    /// From `auto` for independence: how strongly it depends on the other variable, from 0 to 1.
    pub strength: Option<f64>,
    /// For samples: the largest gap between two of them in this column; see [`Distance`](crate::Distance).
    pub distance: Option<f64>,
}

/// Two columns that depend on each other, or that do not go together as the model says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Their places in the result's columns. In an independence test, that of X comes first.
    pub columns: [usize; 2],
    /// Adjusted for looking at all pairs.
    pub p_value: f64,
    /// What stands out most.
    pub change: Change,
    /// For independence: how strongly they depend, from 0 to 1.
    pub strength: Option<f64>,
}

/// A combination of columns along which a sample does not fit its model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Direction {
    /// Each column's weight, in its own units. Their squares add up to 1.
    pub weights: Vec<f64>,
    /// Adjusted for looking at all directions.
    pub p_value: f64,
    /// What stands out most.
    pub change: Change,
}

impl ColumnReport {
    /// Whether the test looked at it.
    pub fn is_used(&self) -> bool {
        !matches!(self.reading, Reading::Constant | Reading::Identifier)
    }
}

/// How a column of Y differs from the same column of X, how a sample differs from its model, or how
/// two variables depend on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Its values are higher.
    Higher,
    /// Its values are lower.
    Lower,
    /// Its values are more spread out.
    Wider,
    /// Its values are less spread out.
    Narrower,
    /// Its distribution has another shape.
    Shape,
    /// More of its cells are missing.
    MoreMissing,
    /// Fewer of its cells are missing.
    LessMissing,
    /// Its categories occur in other proportions.
    Frequencies,
    /// The sample is higher than the model.
    TooHigh,
    /// The sample is lower than the model.
    TooLow,
    /// The sample is more spread out than the model.
    TooWide,
    /// The sample is less spread out than the model.
    TooNarrow,
    /// The sample has more far values than the model.
    HeavyTails,
    /// The sample has fewer far values than the model.
    LightTails,
    /// The sample stops where the model goes on.
    CutOff,
    /// The sample has values that the model all but rules out.
    OutOfRange,
    /// The sample has another shape than the model.
    WrongShape,
    /// Two columns go together more, or against each other less, than in the model.
    CorrelationTooHigh,
    /// Two columns go together less, or against each other more, than in the model.
    CorrelationTooLow,
    /// Two columns are related in another way than in the model.
    WrongRelation,
    /// One rises with the other.
    Rises,
    /// One falls as the other rises.
    Falls,
    /// The spread of one changes with the other.
    Spread,
    /// They depend on each other in some other way.
    Related,
}

impl Change {
    /// For two samples: `location`, `spread`, `shape`, `missingness` or `frequencies`. For a model:
    /// `location`, `spread`, `tails`, `edge`, `shape` or `relation`. For independence: `rises`, `falls`,
    /// `spread` or `other`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Higher | Self::Lower | Self::TooHigh | Self::TooLow => "location",
            Self::Wider | Self::Narrower | Self::TooWide | Self::TooNarrow | Self::Spread => {
                "spread"
            }
            Self::Shape | Self::WrongShape => "shape",
            Self::MoreMissing | Self::LessMissing => "missingness",
            Self::Frequencies => "frequencies",
            Self::HeavyTails | Self::LightTails => "tails",
            Self::CutOff | Self::OutOfRange => "edge",
            Self::CorrelationTooHigh | Self::CorrelationTooLow | Self::WrongRelation => "relation",
            Self::Rises => "rises",
            Self::Falls => "falls",
            Self::Related => "other",
        }
    }

    /// The change in words.
    pub fn text(self) -> &'static str {
        match self {
            Self::Higher => "higher in Y",
            Self::Lower => "lower in Y",
            Self::Wider => "more spread out in Y",
            Self::Narrower => "less spread out in Y",
            Self::Shape => "another shape in Y",
            Self::MoreMissing => "missing more often in Y",
            Self::LessMissing => "missing less often in Y",
            Self::Frequencies => "another mix of categories in Y",
            Self::TooHigh => "too high",
            Self::TooLow => "too low",
            Self::TooWide => "too wide",
            Self::TooNarrow => "too narrow",
            Self::HeavyTails => "too heavy in the tails",
            Self::LightTails => "too light in the tails",
            Self::CutOff => "cut off where the model goes on",
            Self::OutOfRange => "has values that the model all but rules out",
            Self::WrongShape => "another shape than the model's",
            Self::CorrelationTooHigh => "correlation too high",
            Self::CorrelationTooLow => "correlation too low",
            Self::WrongRelation => "related otherwise than in the model",
            Self::Rises => "rises",
            Self::Falls => "falls",
            Self::Spread => "the spread varies",
            Self::Related => "depends, but neither rises nor falls",
        }
    }
}

/// A test location.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Location {
    /// Its coordinates, in the caller's units and columns (those of X, then those of Y, in an
    /// independence test). A category is a level's index, and an identifier is NaN. Against a distribution
    /// function, a location lies in one column, and is NaN in the others.
    pub point: Vec<f64>,
    /// The witness there, on the tested rows.
    pub witness: f64,
    /// The witness squared over its variance: about 1 where nothing differs (1 for each column, for
    /// a model), and far more where something does.
    pub score: f64,
    /// What the witness says there.
    pub meaning: Meaning,
}

pub(crate) fn squared_score(estimate: f64, variance: f64) -> f64 {
    if variance > 0.0 { estimate * estimate / variance } else { 0.0 }
}

/// What the witness says at a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// X is more common here.
    MoreX,
    /// Y is more common here.
    MoreY,
    /// The model has more mass here than the sample.
    TooMuchMass,
    /// The model has less mass here than the sample.
    TooLittleMass,
    /// Along this column, the model's density climbs faster, or falls slower, than the sample's.
    SlopeTooHigh(usize),
    /// Along this column, the model's density falls faster, or climbs slower, than the sample's.
    SlopeTooLow(usize),
    /// These values of X and Y occur together more often than independence predicts.
    OftenTogether,
    /// These values of X and Y occur together less often than independence predicts.
    SeldomTogether,
}

impl Meaning {
    /// The meaning in words. Where there is a [`column`](Self::column), its name follows.
    pub fn text(self) -> &'static str {
        match self {
            Self::MoreX => "more X here",
            Self::MoreY => "more Y here",
            Self::TooMuchMass => "the model has too much mass here",
            Self::TooLittleMass => "the model has too little mass here",
            Self::SlopeTooHigh(_) => {
                "the model's slope is wrong here: it has too much mass toward higher"
            }
            Self::SlopeTooLow(_) => {
                "the model's slope is wrong here: it has too much mass toward lower"
            }
            Self::OftenTogether => "these values occur together more often than by chance",
            Self::SeldomTogether => "these values occur together less often than by chance",
        }
    }

    /// The column that the meaning is about.
    pub fn column(self) -> Option<usize> {
        match self {
            Self::SlopeTooHigh(column) | Self::SlopeTooLow(column) => Some(column),
            _ => None,
        }
    }
}

/// One kind of statistic inside `auto`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// A short name.
    pub name: &'static str,
    /// What it looks at.
    pub description: &'static str,
    /// Its p-value alone, not adjusted for the others. `None` if it was left out, by a rule that
    /// looks only at the numbers of rows and columns.
    pub p_value: Option<f64>,
    /// The p-value that the whole test would have without it.
    pub p_value_without: f64,
}

/// Something a reader of the result should know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The test could not have rejected.
    AlphaOutOfReach,
    /// The p-value comes from a limiting distribution.
    Asymptotic,
    /// The optimiser could not improve on its starting point.
    NoProgress,
    /// Resampling stopped once p could not be small.
    StoppedEarly,
    /// The model came from the caller, and may have been fitted to these rows.
    ModelTakenAsFixed,
    /// The order of the rows shows memory, which was allowed for. The level is approximate.
    TakenAsSeries,
    /// The rows look sorted, and were taken to be independent.
    TakenAsSorted,
    /// The rows depend on each other as the caller said, or repeat. The level is approximate.
    Approximate,
    /// Nothing was found in a series, and the same rows taken as independent might reject.
    SafeReading,
    /// Dependent rows cannot be relabelled, so `refit` gave way to held-out rows.
    NotRefitted,
    /// The scores look like those of the model with the wrong sign.
    ScoresReversed,
}

impl Note {
    /// The note as a sentence.
    pub fn text(self) -> &'static str {
        match self {
            Self::AlphaOutOfReach => "There are too few rows for any p-value to reach alpha.",
            Self::Asymptotic => "The p-value is asymptotic, and may be too small with few rows.",
            Self::NoProgress => {
                "The optimiser made no progress from its start. The p-value is still valid."
            }
            Self::StoppedEarly => "Resampling stopped early, once the p-value could not be small.",
            Self::ModelTakenAsFixed => {
                "The p-value holds for a model that was not fitted to these rows."
            }
            Self::TakenAsSeries => {
                "The rows look like a series, or come in groups. The test allows for that, so its level is approximate."
            }
            Self::TakenAsSorted => {
                "The rows look sorted, and were taken as independent. If they are a series, set the block length to auto."
            }
            Self::Approximate => {
                "The rows are not independent. The test allows for that, so its level is approximate."
            }
            Self::SafeReading => {
                "The verdict may turn on that safe reading of the order. If the rows are independent, and only arranged so, set the block length to 1."
            }
            Self::ScoresReversed => {
                "The scores point outwards. If they are an energy's gradient, change their sign."
            }
            Self::NotRefitted => {
                "Dependent rows cannot be relabelled, so the network was trained once and tested on held-out rows."
            }
        }
    }
}
