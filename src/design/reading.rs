//! From the rows, and what the caller says of them, to the units that are resampled.

use super::band::{Band, MARGIN};
use super::order::{self, Order};
use super::prepared::Table;
use super::profile::Profile;
use super::units::{Series, Units};
use super::{repeats, walkers};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::collected;
use crate::runtime::workers::Run;

/// Which rows belong together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dependence<'a> {
    /// The rows show it: memory in their order, and copies of them, are allowed for.
    #[default]
    Auto,
    /// Every row is independent of the others, whatever their order or their ties suggest.
    Independent,
    /// The rows are a time series or an MCMC chain, even if they do not look it. With a length, they
    /// are taken to remember at least that many rows, and 1 says that they are independent.
    Blocks(Option<usize>),
    /// Rows with the same number, in the same sample, are one patient, device or other unit.
    /// There is a number for each row: those of X and then those of Y in a two-sample test.
    Clusters(&'a [u64]),
}

impl Dependence<'_> {
    /// Whether the caller says that rows depend on each other.
    pub(crate) fn groups_rows(self) -> bool {
        !matches!(self, Self::Auto | Self::Independent | Self::Blocks(Some(1)))
    }
}

/// Clusters trade samples exactly only if they are alike. Past this ratio of their sizes they are not.
const UNLIKE_CLUSTERS: f64 = 1.5;
/// Clusters that a sample needs to give its own null: two, when half are held out.
const FEWEST_OWN_CLUSTERS: usize = 4;

/// What was found about the rows, for the result.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowFacts {
    pub order: Order,
    /// Whether the level is approximate because rows depend on each other.
    pub approximate: bool,
    /// For each sample, the variance of a mean over that of as many independent rows, less 1.
    pub excess: [f64; 2],
    /// For each sample, the rows that were taken for copies of others.
    pub repeats: [usize; 2],
}

/// The rows of a test.
#[derive(Clone, Copy)]
pub(crate) struct Design<'a> {
    pub table: Table<'a>,
    /// The rows of the first sample. Any others are the second.
    pub first: usize,
    pub dependence: Dependence<'a>,
    /// As in [`Options`](crate::Options).
    pub interleaving: &'a [bool],
}

impl Design<'_> {
    pub fn read(self, run: &Run) -> Result<(Units, RowFacts)> {
        let units = Units::independent(self.table.0[0].rows.rows, self.first)?;
        match self.dependence {
            Dependence::Independent | Dependence::Blocks(Some(1)) => {
                Ok((units, RowFacts::default()))
            }
            Dependence::Clusters(ids) => self.clustered(run, units, ids),
            Dependence::Blocks(length) => self.unlabelled(run, units, Some(length.unwrap_or(1))),
            Dependence::Auto => self.unlabelled(run, units, None),
        }
    }

    fn clustered(self, run: &Run, mut units: Units, ids: &[u64]) -> Result<(Units, RowFacts)> {
        if ids.len() != units.rows.len() {
            let error = Error::new(ErrorKind::Shape, "there are {} labels for {} rows");
            return Err(error.with([ids.len(), units.rows.len()]).about("clusters"));
        }
        units.group_by(|row| ids[row as usize])?;
        let inflation = Profile::new(run, self.table, &units)?.inflation;
        let sizes = collected(units.samples().map(|sample| units.typical_size(sample)))?;
        let unlike = sizes.iter().any(|a| sizes.iter().any(|b| *a > UNLIKE_CLUSTERS * b));
        if unlike && units.fewest() >= FEWEST_OWN_CLUSTERS {
            units.series = Some(Series { inflation, ..Series::UNORDERED });
        }
        let (approximate, excess) = (units.series.is_some(), inflation.map(|ratio| ratio - 1.0));
        Ok((units, RowFacts { approximate, excess, ..RowFacts::default() }))
    }

    /// `declared` is the least length of the rows' memory, if the caller says that they have one.
    fn unlabelled(
        self,
        run: &Run,
        mut units: Units,
        declared: Option<usize>,
    ) -> Result<(Units, RowFacts)> {
        let blocks = units.fewest() / declared.unwrap_or(1);
        if blocks < 2 {
            let template = "a sample of {} rows does not hold two blocks of {}";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error.with([units.fewest(), declared.unwrap_or(1)]).about("block_length"));
        }
        let (repeats, leaders) = repeats::find(run, self.table, &units)?;
        let scattered = declared.is_none() && order::is_scattered(run, self.interleaving)?;
        let tangled = !scattered && walkers::untangle(run, self.table, &mut units)?;
        if !leaders.is_empty() {
            units.group_with(&leaders)?;
        }
        let (order, remembers) = match declared {
            None if !scattered => Order::of(run, self.table, &units)?,
            _ => (Order::Random, [declared.is_some(); 2]),
        };
        let facts = RowFacts { order, repeats, ..RowFacts::default() };

        let has_memory = remembers.contains(&true);
        match (has_memory, units.grouped()) {
            (false, false) if tangled => {
                return Ok((Units::independent(units.rows.len(), self.first)?, facts));
            }
            (false, false) => return Ok((units, facts)),
            (false, true) => units.shuffle(run)?,
            (true, false) if !tangled => units.times = order::shared_times(self.interleaving)?,
            (true, _) => {}
        }

        // The profile measures the band and the inflation, once it knows whether the order matters.
        let band = if has_memory { Band::NARROWEST } else { Band::WHOLE };
        let widest = declared.map_or(usize::MAX, |_| MARGIN * blocks);
        units.series = Some(Series { band, widest, inflation: [1.0; 2] });
        let Profile { band, inflation } = self.profile(run, &units)?;
        let is_dependent = |side: usize| remembers[side] || repeats[side] > 0;
        let inflation = [0, 1].map(|side| if is_dependent(side) { inflation[side] } else { 1.0 });
        units.series = Some(Series { band, widest, inflation });
        let excess = inflation.map(|ratio| ratio - 1.0);
        Ok((units, RowFacts { approximate: true, excess, ..facts }))
    }

    /// A product of two independent variables forgets as soon as either does, so the faster counts.
    fn profile(self, run: &Run, units: &Units) -> Result<Profile> {
        let mut fastest = Profile::new(run, Table(&self.table.0[..1]), units)?;
        for variable in self.table.variables().skip(1) {
            let other = Profile::new(run, variable, units)?;
            fastest.inflation[0] = fastest.inflation[0].min(other.inflation[0]);
            if other.band.width > fastest.band.width {
                fastest.band = other.band;
            }
        }
        Ok(fastest)
    }
}
