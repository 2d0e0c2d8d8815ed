//! The command's ways, which the library's table follows.

use super::typing;
use samedist::table::{Dialect, Kind, Refusal, Source, Typed};

/// Options are flags, and the words of a file may stand for dates and durations.
pub struct Command;

impl Dialect for Command {
    fn option(&self, name: &str) -> String {
        format!("--{}", name.replace('_', "-"))
    }

    fn setting(&self, name: &str, value: &str) -> String {
        format!("{} {value}", self.option(name))
    }

    fn kind(&self, sources: &[Source]) -> Result<Kind, Refusal> {
        typing::kind(sources)
    }

    fn number(&self, word: &str, kind: Kind) -> Result<f64, String> {
        typing::value(word, kind, true)
    }

    fn not_a_weight(&self, word: &str) -> String {
        typing::doubtful_mark(word).unwrap_or_else(|| Typed.not_a_weight(word))
    }
}

/// The same where a saved model has fixed the columns, so that no flag chooses them.
pub struct Saved;

impl Dialect for Saved {
    fn option(&self, name: &str) -> String {
        Command.option(name)
    }

    fn number(&self, word: &str, kind: Kind) -> Result<f64, String> {
        typing::value(word, kind, false)
    }
}
