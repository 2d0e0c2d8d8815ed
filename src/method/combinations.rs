//! The designs that a method cannot follow, and why.

use super::description::{Method, Question};
use super::options::{Null, Options};
use crate::design::Dependence;
use crate::error::Result;
use crate::kernel::bandwidth::Bandwidth;
use crate::optimize::Locations;
use crate::setting::value::refusal;

impl Options<'_> {
    /// Refuses a design that has no valid null, for a method and a number of samples.
    pub(super) fn check_design(&self, method: Method, samples: usize) -> Result<()> {
        let (question, about) = (method.question(), method.0);
        let compares = question == Question::TwoSample;
        let (has_pairs, has_weights) = (!self.pairs.is_empty(), !self.weights.is_empty());
        let needs_design = self.given.is_some() || has_weights || samples > 2;
        let (name, cause) = if !compares && (self.paired || has_pairs) {
            (
                if self.paired { "paired" } else { "pairs" },
                "only samples that are compared have pairs",
            )
        } else if !compares && self.tolerance.is_some() {
            ("tolerance", "it bounds the distance between samples, so it needs two or more")
        } else if self.paired && has_pairs {
            ("paired", "rows are paired by their place or by their labels, not both")
        } else if self.given.is_some() && !about.takes_given {
            (
                "given",
                match question {
                    Question::TwoSample => {
                        "what this method learns would be the given columns' own effect; use auto, mmd or energy"
                    }
                    Question::Independence => {
                        "what this method learns would be the given columns' own effect; use auto or hsic"
                    }
                    Question::GoodnessOfFit => {
                        "a model's null is that of whole rows; test the residuals instead"
                    }
                },
            )
        } else if has_weights && !about.takes_weights {
            (
                "weights",
                match question {
                    Question::TwoSample => {
                        "this method learns from rows that count alike; use auto, mmd or energy"
                    }
                    Question::Independence => {
                        "this method permutes rows, which weights make wrong; use auto"
                    }
                    Question::GoodnessOfFit => {
                        "a model's null is that of its own draws, which count alike; compare the weighted rows with draws from it instead"
                    }
                },
            )
        } else if compares && needs_design && self.bandwidth == Bandwidth::Trained {
            (
                "bandwidth",
                "it is trained on two plain samples, and not with more groups, given columns or weights",
            )
        } else if !compares && needs_design && about.locations.is_some() && self.tunes_locations() {
            (
                "locations",
                "they, their bandwidths and their training share have no use with given columns or weights",
            )
        } else if self.null == Null::Asymptotic && (self.paired || has_pairs) {
            ("null", "an asymptotic null needs independent rows, and pairs are not")
        } else {
            return Ok(());
        };
        Err(refusal(cause).about(name))
    }

    fn tunes_locations(&self) -> bool {
        let has_bandwidth = [self.bandwidth, self.y_bandwidth] != [Bandwidth::Auto; 2];
        let has_locations = !matches!(self.locations, Locations::Optimised(None));
        has_bandwidth || has_locations || self.training_share.is_some()
    }

    /// Whether the options may ask for more than a trade of rows between two samples.
    pub(crate) fn has_design(&self) -> bool {
        let has_clusters = matches!(self.dependence, Dependence::Clusters(_));
        let has_pairs = self.paired || has_clusters || !self.pairs.is_empty();
        has_pairs || self.given.is_some() || !self.weights.is_empty()
    }
}
