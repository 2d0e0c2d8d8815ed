//! Keeps the random streams apart. Two variables must not share any noise.

use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::Run;

#[derive(Clone, Copy)]
pub(super) enum Draws {
    Neighbours,
    Coarse,
    Probe,
    Tips,
    Noise { variable: usize },
    Ties { variable: usize, feature: usize },
}

impl Draws {
    pub fn stream(self, run: &Run) -> Stream {
        let index = match self {
            Self::Neighbours => 0,
            Self::Coarse => 1,
            Self::Probe => 2,
            Self::Tips => 3,
            Self::Noise { variable } => 4 + variable,
            Self::Ties { variable, feature } => 6 + variable + 2 * feature,
        };
        run.stream(Purpose::Matching, index)
    }
}
