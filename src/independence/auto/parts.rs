//! The kinds of statistic in `auto`.

use crate::resample::fusion::Kinds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Trends,
    Steps,
    Spread,
    Curves,
    Tails,
    Patterns,
    Interactions,
    Components,
    Landmarks,
    Neighbours,
}

impl Kinds for Kind {
    const ALL: &[Self] = {
        use Kind::*;
        &[
            Trends,
            Steps,
            Spread,
            Curves,
            Tails,
            Patterns,
            Interactions,
            Components,
            Landmarks,
            Neighbours,
        ]
    };

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Trends => ("trends", "one column rising or falling with another"),
            Self::Steps => ("steps", "the changes of two series from one row to the next"),
            Self::Spread => ("spread", "one column's distance from its centre, against another"),
            Self::Curves => ("curves", "one column as a curve in another"),
            Self::Tails => ("tails", "the far values of one column, against another"),
            Self::Patterns => ("patterns", "the joint density of two columns"),
            Self::Interactions => ("interactions", "products of several columns"),
            Self::Components => ("components", "combinations of many columns"),
            Self::Landmarks => ("landmarks", "nearness to landmark rows"),
            Self::Neighbours => ("neighbours", "rows that are neighbours in both variables"),
        }
    }
}
