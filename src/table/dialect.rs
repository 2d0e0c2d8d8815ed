//! What differs between front ends: how they spell an option, and how they read words as numbers.

use super::cells::Source;
use super::field::Kind;
use super::refusal::Result;
use crate::text::quoted;
use alloc::{format, string::String};

/// A front end's own ways. The defaults suit one that hands over typed columns.
pub trait Dialect {
    /// How a message names an option.
    fn option(&self, name: &str) -> String {
        name.into()
    }

    /// How a message writes an option with its value.
    fn setting(&self, name: &str, value: &str) -> String {
        format!("{name} = {value}")
    }

    /// What a column of [`Kind::Text`] holds, from its cells in every table.
    fn kind(&self, _sources: &[Source]) -> Result<Kind> {
        Ok(Kind::Labels)
    }

    /// The number that a word stands for in a column of this kind, or what is wrong with it.
    fn number(&self, word: &str, _kind: Kind) -> core::result::Result<f64, String> {
        Err(format!("{} is not a number", quoted(word)))
    }

    /// What is wrong with a word in a column of weights.
    fn not_a_weight(&self, word: &str) -> String {
        format!("{} is not a number, as a weight must be", quoted(word))
    }
}

/// The [`Dialect`] of a program.
#[derive(Clone, Copy, Debug)]
pub struct Typed;

impl Dialect for Typed {}
