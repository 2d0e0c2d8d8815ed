//! The kinds of statistic in `auto`.

use crate::resample::fusion::Kinds;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Location,
    Spread,
    Shape,
    Pairs,
    Triples,
    Components,
    Landmarks,
    Clusters,
    Neighbourhoods,
    Classifier,
}

impl Kinds for Kind {
    const ALL: &[Self] = {
        use Kind::*;
        &[
            Location,
            Spread,
            Shape,
            Pairs,
            Triples,
            Components,
            Landmarks,
            Clusters,
            Neighbourhoods,
            Classifier,
        ]
    };

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Location => ("location", "the levels of single columns"),
            Self::Spread => ("spread", "the spreads of single columns"),
            Self::Shape => ("shape", "the tails and shapes of single columns"),
            Self::Pairs => ("pairs", "correlations between two columns"),
            Self::Triples => ("triples", "interactions of three columns"),
            Self::Components => ("components", "principal components of the columns"),
            Self::Landmarks => ("landmarks", "the density near landmark rows"),
            Self::Clusters => ("clusters", "the sizes and shapes of clusters"),
            Self::Neighbourhoods => ("neighbourhoods", "small, tight groups of rows"),
            Self::Classifier => ("classifier", "a classifier on held-out rows"),
        }
    }
}
