//! Whether a result passes, for a build or a test suite.

use super::outcome::Outcome;

/// What a result means to a script that must go on or stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The test did not reject. With a tolerance, the distance was shown to be within it.
    Passed,
    /// The test rejected. With a tolerance, the distance is beyond it, or that is undecided.
    Failed,
    /// No p-value from these rows could reach alpha, so that passing would mean nothing.
    Powerless,
}

impl Outcome {
    /// What `--check` and the assertions go by. With a tolerance, the p-value plays no part.
    pub fn check(&self) -> Check {
        match self.distance.filter(|distance| distance.tolerance.is_some()) {
            Some(distance) if distance.within_tolerance == Some(true) => Check::Passed,
            Some(_) => Check::Failed,
            None if self.p_floor > self.alpha => Check::Powerless,
            None if self.rejected() => Check::Failed,
            None => Check::Passed,
        }
    }

    /// Puts the samples beyond the tolerance if the bound on their total variation is, since a classifier
    /// sees differences that no one column shows.
    pub(crate) fn heeding_total_variation(mut self) -> Self {
        if let (Some(distance), Some(effect)) = (&mut self.distance, self.effect)
            && distance.tolerance.is_some_and(|tolerance| effect.total_variation > tolerance)
        {
            (distance.within_tolerance, distance.rows_to_decide) = (Some(false), None);
        }
        self
    }
}
