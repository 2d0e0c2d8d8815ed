//! What a monitor reports, and its wording.

/// Where the stream stands after a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No change has been found.
    Quiet,
    /// A change was found at this row.
    Alarm,
    /// The change behind the last alarm has not yet been seen to end.
    Changed,
}

/// A column whose recent rows are clearly unlike the reference.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The column, from 0.
    pub column: usize,
    /// How it moved.
    pub movement: Movement,
    /// How far, in standard deviations of the moving average on the reference.
    pub size: f32,
}

/// How a column differs from the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    /// Its values are higher.
    Higher,
    /// Its values are lower.
    Lower,
    /// Its values lie further from their usual centre.
    Wider,
    /// Its values lie closer to their usual centre.
    Narrower,
    /// More of its cells are missing.
    MoreMissing,
    /// Fewer of its cells are missing.
    LessMissing,
    /// Its categories occur in other proportions, or new ones occur.
    Frequencies,
}

impl Movement {
    /// The movement in words.
    pub fn text(self) -> &'static str {
        self.c_text().to_str().unwrap_or_default()
    }

    pub(crate) fn c_text(self) -> &'static core::ffi::CStr {
        match self {
            Self::Higher => c"higher",
            Self::Lower => c"lower",
            Self::Wider => c"more spread out",
            Self::Narrower => c"less spread out",
            Self::MoreMissing => c"missing more often",
            Self::LessMissing => c"missing less often",
            Self::Frequencies => c"another mix of categories",
        }
    }
}
