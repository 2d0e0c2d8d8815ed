//! Plain facts about the rows, which are shown whatever the verdict.

use crate::table::precision::{Format, Storage};
use core::fmt;

/// Something that was noticed in the data, and allowed for. `Display` gives it as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation(pub(crate) Fact);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fact {
    /// `copies` of a sample's `rows` repeat another. The sample has a name if there are two.
    Repeats { sample: Option<&'static str>, copies: usize, rows: usize },
    /// So many `rows` count for nothing.
    Unused { cause: Unused, rows: usize },
    /// Two samples of a column were stored differently.
    Storage { column: usize, coarser: Storage },
    /// A column is rounded to a step, which the model's values were taken to be too.
    Rounded { column: usize, step: f64 },
    /// So many `rows` of a column lie where the model has no mass. The first is `row`, with `value`.
    OutOfRange { column: usize, rows: usize, row: usize, value: f64 },
    /// A column has many ties, though its distribution function was given as continuous.
    Tied { column: usize, lacks_below: bool },
    /// A column runs up against `edge`, which was taken for the model's own.
    Bounded { column: usize, edge: f64 },
}

/// Why rows count for nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unused {
    Weightless,
    Unpartnered,
    Unmatched,
}

impl Observation {
    /// `repeats`, `precision`, `ties`, `out_of_range`, `bounds`, `zero_weight`, `no_partner` or `no_match`.
    pub fn kind(&self) -> &'static str {
        match self.0 {
            Fact::Repeats { .. } => "repeats",
            Fact::Unused { cause: Unused::Weightless, .. } => "zero_weight",
            Fact::Unused { cause: Unused::Unpartnered, .. } => "no_partner",
            Fact::Unused { cause: Unused::Unmatched, .. } => "no_match",
            Fact::Storage { .. } | Fact::Rounded { .. } => "precision",
            Fact::OutOfRange { .. } => "out_of_range",
            Fact::Tied { .. } => "ties",
            Fact::Bounded { .. } => "bounds",
        }
    }

    /// The column that it is about, if it is about one.
    pub fn column(&self) -> Option<usize> {
        match self.0 {
            Fact::Repeats { .. } | Fact::Unused { .. } => None,
            Fact::Storage { column, .. }
            | Fact::Rounded { column, .. }
            | Fact::OutOfRange { column, .. }
            | Fact::Tied { column, .. }
            | Fact::Bounded { column, .. } => Some(column),
        }
    }

    /// The first row that it is about, if it is about some.
    pub fn row(&self) -> Option<usize> {
        match self.0 {
            Fact::OutOfRange { row, .. } => Some(row),
            _ => None,
        }
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Fact::Repeats { sample, copies, rows } => {
                write!(f, "{copies} of the {rows} rows")?;
                sample.map_or(Ok(()), |name| write!(f, " of {name}"))?;
                f.write_str(" repeat another, as resampled rows do. A row and its copies count as one draw.")
            }
            Fact::Unused { cause, rows } => {
                let lack = match cause {
                    Unused::Weightless => "a weight of 0",
                    Unused::Unpartnered => "no partner in another sample",
                    Unused::Unmatched => "nothing alike in the given columns to be compared with",
                };
                let (has, was) = if rows == 1 { ("row has", "was") } else { ("rows have", "were") };
                write!(f, "{rows} {has} {lack}, and {was} left out.")
            }
            Fact::Storage { coarser, .. } => {
                f.write_str(
                    "The samples were stored with different precision, so both were compared ",
                )?;
                match coarser.format {
                    None => f.write_str("as 32-bit floats."),
                    Some(Format::Decimals(0)) => f.write_str("as whole numbers."),
                    Some(Format::Decimals(1)) => f.write_str("to 1 decimal."),
                    Some(Format::Decimals(decimals)) => write!(f, "to {decimals} decimals."),
                    Some(Format::Digits(digits)) => write!(f, "to {digits} significant digits."),
                }
            }
            Fact::Rounded { step, .. } => {
                // The step was measured in f32, so only its first digits are right.
                let step = Format::Digits(4).round(step);
                write!(f, "The values are rounded to steps of {step}, and so were the model's.")
            }
            Fact::OutOfRange { rows: 1, value, .. } => {
                write!(f, "The value {value} lies where the model has no probability, or next to none.")
            }
            Fact::OutOfRange { rows, value, .. } => {
                write!(f, "{rows} values lie where the model has no probability, or next to none. The first is {value}.")
            }
            Fact::Tied { lacks_below: false, .. } => {
                f.write_str("Many values are tied, but the model was given as a continuous one.")
            }
            Fact::Tied { lacks_below: true, .. } => f.write_str(
                "Many values are tied. If the model is discrete, this test is wrong without its distribution function just below each value.",
            ),
            Fact::Bounded { edge, .. } => {
                write!(f, "No value passes {edge}, so the model was taken as bounded there.")
            }
        }
    }
}
