//! What a monitor reports, and its wording.

/// Where the stream stands after a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No change has been found.
    Quiet,
    /// A change was found at this row.
    Alarm,
    /// The change behind an alarm has not yet been seen to end.
    Changed,
    /// A change was seen to end at this row. Others may go on.
    Recovered,
}

/// A column whose recent rows are clearly unlike the reference.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The column, from 0.
    pub column: usize,
    /// How it moved.
    pub movement: Movement,
    /// How far, on the scale of the score.
    pub size: f32,
    /// Whether it raised the latest alarm. If not, it is still changed from an earlier one.
    pub new: bool,
}

macro_rules! movements {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        /// How a column differs from the reference.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Movement {
            $($(#[$doc])* $name,)*
        }

        impl Movement {
            /// A saved state holds an index into these, so new ones go at the end.
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn c_text(self) -> &'static core::ffi::CStr {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

movements! {
    /// Its values are higher.
    Higher = c"higher",
    /// Its values are lower.
    Lower = c"lower",
    /// Its values are noisier.
    Wider = c"more spread out",
    /// Its values are quieter.
    Narrower = c"less spread out",
    /// More of its cells are missing.
    MoreMissing = c"missing more often",
    /// Fewer of its cells are missing.
    LessMissing = c"missing less often",
    /// Its categories occur in other proportions, or new ones occur.
    Frequencies = c"another mix of categories",
    /// It leapt away for a row or two, and came back.
    Spike = c"a spike",
    /// It repeats one value.
    Stuck = c"stuck",
    /// All its cells are missing.
    Dead = c"dead",
    /// It keeps meeting the same highest or lowest value.
    Saturated = c"saturated",
    /// Its values are nothing like the reference's, as an error code such as -999 is.
    OutOfRange = c"out of range",
    /// It swings faster or slower.
    Pitch = c"another pitch",
    /// Its cycle has stopped, or nearly.
    CycleStopped = c"its cycle stopped",
    /// It no longer goes with other columns as it did. They are listed too.
    Relation = c"out of step with other columns",
}

impl Movement {
    /// The movement in words.
    pub fn text(self) -> &'static str {
        self.c_text().to_str().unwrap_or_default()
    }
}
