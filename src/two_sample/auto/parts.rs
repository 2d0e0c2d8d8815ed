//! The kinds of statistic in `auto`.

use crate::Part;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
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

impl Kind {
    pub const ALL: [Self; 10] = {
        use Kind::*;
        [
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

    pub fn part(self, p_value: Option<f64>, p_value_without: f64) -> Part {
        let (name, description) = match self {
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
        };
        Part { name, description, p_value, p_value_without }
    }
}
