//! A first look with the usual resamples, before the many that a small alpha needs.
//!
//! Only the full run can reject, so the level is that of the full run. A p-value of the first look is
//! given only where it is large, and is as valid there as it would be alone.

use crate::error::Result;
use crate::method::options::Options;
use crate::method::resamples::USUAL;
use crate::report::findings::Note;
use crate::report::outcome::Outcome;
use crate::setting::description::Configurable;

/// A first p-value above this ends the test. It rests on 20 resamples as large as the observed
/// value, and is twice any alpha that needs a second run.
const NOTHING_TO_FIND: f64 = 0.02;

/// Runs `test` with options that hold a plain number of resamples.
pub(crate) fn staged(
    options: &Options,
    test: impl Fn(&Options) -> Result<Outcome>,
) -> Result<Outcome> {
    let full = Options { resamples: options.most_resamples(), ..*options };
    full.check_ranges()?;
    full.check_reach()?;
    if options.resamples != Options::FOLLOW_ALPHA || full.resamples == USUAL {
        return test(&full);
    }
    let mut first = test(&Options { resamples: USUAL, ..*options })?;
    if first.null_distribution.is_empty() || first.floor_of_rows > options.alpha {
        return Ok(first);
    } else if first.p_value <= NOTHING_TO_FIND {
        drop(first);
        return test(&full);
    }
    first.p_floor = first.floor_of_rows.max(1.0 / (full.resamples + 1) as f64);
    first.notes.retain(|note| ![Note::AlphaOutOfReach, Note::StoppedEarly].contains(note));
    first.notes.push(Note::StoppedEarly);
    Ok(first)
}
