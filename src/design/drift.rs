//! Samples with a common level that has a memory, even if their differences have none: pairs, or
//! series that are mingled in one table.
//!
//! What they share cancels in a test. It does not in a distance: how many rows of one sample lie across
//! a threshold from the other's depends on how long the level stays near it.

use super::band::Band;
use super::order::Order;
use super::prepared::Table;
use super::profile::Profile;
use super::reading::Dependence;
use super::units::{Series, Units};
use crate::error::Result;
use crate::runtime::{buffer::collected, workers::Run};

impl Units {
    /// If these are such samples: their rows as series, which are as slow as the samples themselves.
    pub fn as_drifting(
        &self,
        run: &Run,
        table: Table,
        dependence: Dependence,
    ) -> Result<Option<Self>> {
        let are_pairs = self.layout.are_pairs;
        let may_drift = match self.ordered() {
            Some(_) => !self.times.is_empty(),
            None => are_pairs && dependence == Dependence::Auto,
        };
        if !may_drift {
            return Ok(None);
        }
        let (pairs, mut units) = (&self.layout.strata, self.copy_of_single_rows()?);
        if are_pairs {
            units.arrange_by(pairs)?;
        }
        if Order::of(run, table, &units)?.0 != Order::Series {
            return Ok(None);
        }
        units.layout.are_pairs = are_pairs;
        units.layout.strata = collected(pairs.iter().copied())?;
        units.layout.weights = collected(self.layout.weights.iter().copied())?;

        // The profile comes before the times are shared, or it would be that of the differences.
        let known = self.series.unwrap_or(Series::UNORDERED);
        units.series = Some(Series { band: Band::NARROWEST, ..known });
        let profile = Profile::new(run, table, &units)?;
        let band = core::cmp::min_by_key(profile.band, known.band, |band| band.width);
        units.series = Some(Series { band, ..known }.inflated(profile.inflation.iter().copied()));
        match are_pairs {
            true => units.take_times(pairs)?,
            false => units.times = collected(self.times.iter().copied())?,
        }
        Ok(Some(units))
    }
}
