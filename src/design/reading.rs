//! From the rows, and what the caller says of them, to the units that are resampled.

use super::band::{Band, MARGIN};
use super::given::Strata;
use super::hazard::hazards;
use super::order::{self, Order};
use super::prepared::{Prepared, Table};
use super::profile::Profile;
use super::units::{Series, Units};
use super::{pairs, repeats, walkers, weights};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::Run;
use alloc::vec::Vec;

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
    /// Rows with the same number, in the same sample, are one patient, device or other unit. There is
    /// a number for each row, sample after sample. If every number occurs in more than one sample,
    /// the units are pairs.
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

const TOO_FEW_PARTNERS: (&str, &str) =
    ("pairs", "the sample that starts here needs 2 rows with a partner in another, and has {}");
const TOO_FEW_ALIKE: (&str, &str) =
    ("given", "the sample that starts here needs 2 rows with others alike to compare, and has {}");

/// What was found about the rows, for the result. Where there are two entries, the second is for all
/// samples but the first.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowFacts {
    pub order: Order,
    /// Whether the level is approximate because rows depend on each other.
    pub approximate: bool,
    /// The variance of a mean over that of as many independent rows, less 1.
    pub excess: [f64; 2],
    /// The rows that were taken for copies of others.
    pub repeats: [usize; 2],
    /// The pairs, and the strata of the given columns, that have something to compare.
    pub pairs: usize,
    pub strata: usize,
    /// Whether those strata hold neighbours, and not only equals.
    pub matched: bool,
    /// Whether the caller's weights differ.
    pub weighted: bool,
    /// The rows that count for nothing: by their weight, for want of a partner, and for want of rows
    /// alike in the given columns.
    pub weightless: usize,
    pub unpartnered: usize,
    pub unmatched: usize,
}

/// The rows of a test. Its lists are as in [`Options`](crate::Options).
#[derive(Clone, Copy)]
pub(crate) struct Design<'a> {
    pub table: Table<'a>,
    /// The rows in which to look for copies: with any given columns beside them, and not taken out.
    pub unadjusted: Table<'a>,
    /// The rows of each sample.
    pub sizes: &'a [usize],
    pub dependence: Dependence<'a>,
    /// If the samples come from one table, the sample of each of its rows.
    pub order: &'a [u32],
    pub paired: bool,
    pub pairs: &'a [u64],
    pub weights: &'a [f64],
    pub given: Option<&'a Strata>,
}

/// The units of a test, and what was found on the way to them.
pub(crate) struct Reading {
    pub units: Units,
    pub facts: RowFacts,
    /// The independent rows that each sample is worth.
    pub worth: Vec<f64>,
}

impl Design<'_> {
    pub fn read(self, run: &Run) -> Result<Reading> {
        let units = Units::of_samples(self.sizes)?;
        let facts =
            RowFacts { weighted: weights::check(self.weights, &units)?, ..RowFacts::default() };
        let mut reading = Reading { units, facts, worth: Vec::new() };
        let dependent = match self.find_pairs(&reading.units)? {
            Some(pairs) => self.read_pairs(run, &mut reading, pairs)?,
            None => self.read_samples(run, &mut reading)?,
        };
        self.weigh(&mut reading)?;
        if reading.facts.weighted {
            reading.units.layout.hazards = hazards(run, self.table, &reading.units)?;
        }
        self.measure(run, &mut reading, dependent)?;
        Ok(reading)
    }

    /// Each row's pair, if the caller names pairs, or clusters that all span samples.
    fn find_pairs(self, units: &Units) -> Result<Option<Vec<u32>>> {
        let named = match self.paired {
            true => Some(pairs::by_position(self.sizes)?),
            false if self.pairs.is_empty() => None,
            false => Some(pairs::by_label("pairs", self.pairs, units)?),
        };
        let Dependence::Clusters(ids) = self.dependence else { return Ok(named) };
        let clusters = pairs::by_label("clusters", ids, units)?;
        if let Some(named) = named {
            return pairs::check_nested(&named, &clusters).map(|()| Some(clusters));
        }
        let spans = units.mixed_strata(&clusters)?;
        let all_span = self.sizes.len() > 1 && spans.len() > 1 && !spans.contains(&false);
        Ok(all_span.then_some(clusters))
    }

    /// Returns whether the first sample's rows, and the others', depend on each other.
    fn read_samples(self, run: &Run, reading: &mut Reading) -> Result<[bool; 2]> {
        let Reading { units, facts, .. } = reading;
        if !self.weights.is_empty() {
            let has_weight = |row: u32| self.weights[row as usize] > 0.0;
            units.keep(weights::TOO_FEW_WEIGHED, has_weight)?;
        }
        if let Some(given) = self.given {
            units.keep_mixed(TOO_FEW_ALIKE, &given.of_row)?;
            units.layout.strata = collected(given.of_row.iter().copied())?;
        }
        let dependent = self.read_dependence(run, units, facts)?;
        let cannot_trade = facts.weighted || (self.given.is_some() && units.grouped());
        if cannot_trade && units.series.is_none() {
            units.shuffle(run)?;
            units.series = Some(Series::UNORDERED);
        }
        Ok(dependent)
    }

    /// Pairs are swapped if they are independent and alike. Otherwise they are the times of a series.
    fn read_pairs(self, run: &Run, reading: &mut Reading, pairs: Vec<u32>) -> Result<[bool; 2]> {
        let Reading { units, facts, .. } = reading;
        [facts.unpartnered, facts.pairs] = units.keep_mixed(TOO_FEW_PARTNERS, &pairs)?;
        let prepared = self.table.0[0];
        let differences = pairs::differences(prepared, units, &pairs)?;
        let mut of_pairs = Units::independent(differences.rows, differences.rows)?;
        let mixed = units.mixed_strata(&pairs)?;
        of_pairs.keep(TOO_FEW_PARTNERS, |pair| mixed[pair as usize])?;
        if !matches!(self.dependence, Dependence::Clusters(_)) {
            let table = Table(&[Prepared { rows: differences.view(), ..prepared }]);
            Design { table, unadjusted: table, order: &[], ..self }.read_dependence(
                run,
                &mut of_pairs,
                facts,
            )?;
        }

        let mut swapped = units.copy_of_single_rows()?;
        swapped.arrange_by(&pairs)?;
        let is_weighted = facts.weighted || self.weights.contains(&0.0);
        let cannot_swap = is_weighted || self.given.is_some() || are_unlike(&swapped);
        if cannot_swap && of_pairs.series.is_none() {
            of_pairs.shuffle(run)?;
            of_pairs.series = Some(Series::UNORDERED);
        }
        if of_pairs.series.is_some() {
            let mut places = filled(differences.rows, 0)?;
            for unit in 0..of_pairs.count() {
                let pairs = of_pairs.rows_of(unit..unit + 1);
                pairs.iter().for_each(|&pair| places[pair as usize] = unit as u32);
            }
            units.share_places(&pairs, &places)?;
            units.series = of_pairs.series;
        } else {
            *units = swapped;
        }
        (units.layout.strata, units.layout.are_pairs) = (pairs, true);
        Ok([units.grouped() || units.ordered().is_some(); 2])
    }

    fn read_dependence(
        self,
        run: &Run,
        units: &mut Units,
        facts: &mut RowFacts,
    ) -> Result<[bool; 2]> {
        match self.dependence {
            Dependence::Independent | Dependence::Blocks(Some(1)) => Ok([false; 2]),
            Dependence::Clusters(ids) => {
                units.group_by(|row| ids[row as usize])?;
                facts.approximate = are_unlike(units);
                units.series = facts.approximate.then_some(Series::UNORDERED);
                Ok([true; 2])
            }
            Dependence::Blocks(length) => self.unlabelled(run, units, facts, length.or(Some(1))),
            Dependence::Auto => self.unlabelled(run, units, facts, None),
        }
    }

    /// `declared` is the least length of the rows' memory, if the caller says that they have one.
    fn unlabelled(
        self,
        run: &Run,
        units: &mut Units,
        facts: &mut RowFacts,
        declared: Option<usize>,
    ) -> Result<[bool; 2]> {
        let blocks = units.fewest() / declared.unwrap_or(1);
        if blocks < 2 {
            let template = "a sample of {} rows does not hold two blocks of {}";
            let error = Error::new(ErrorKind::TooFewRows, template);
            return Err(error.with([units.fewest(), declared.unwrap_or(1)]).about("block_length"));
        }
        let (repeats, leaders) = repeats::find(run, self.unadjusted, units)?;
        let scattered = declared.is_none() && order::is_scattered(run, self.order, self.sizes)?;
        let tangled = !scattered && walkers::untangle(run, self.table, units)?;
        if !leaders.is_empty() {
            units.group_with(&leaders)?;
        }
        let (order, remembers) = match declared {
            None if !scattered => Order::of(run, self.table, units)?,
            _ => (Order::Random, [declared.is_some(); 2]),
        };
        (facts.order, facts.repeats) = (order, repeats);

        let has_memory = remembers.contains(&true);
        match (has_memory, units.grouped()) {
            (false, false) => {
                units.rows.sort_unstable();
                return Ok([false; 2]);
            }
            (false, true) => units.shuffle(run)?,
            (true, false) if !tangled => {
                units.times = order::shared_times(self.order, self.sizes, &units.rows)?;
            }
            (true, _) => {}
        }
        // The profile measures the band and the inflation, once it knows whether the order matters.
        let band = if has_memory { Band::NARROWEST } else { Band::WHOLE };
        let widest = declared.map_or(usize::MAX, |_| MARGIN * blocks);
        units.series = Some(Series { band, widest, inflation: [1.0; 2] });
        facts.approximate = true;
        Ok([0, 1].map(|side| remembers[side] || repeats[side] > 0))
    }

    /// Gives the rows their weights, and counts those that have none.
    fn weigh(self, Reading { units, facts, .. }: &mut Reading) -> Result<()> {
        let rows = self.table.0[0].rows.rows;
        let strata = self.given.map_or(&[][..], |given| &given.of_row);
        facts.weightless = self.weights.iter().filter(|&&weight| weight == 0.0).count();
        let is_balanced = self.given.is_some() && self.sizes.len() > 1;
        if facts.weighted || facts.weightless > 0 || is_balanced {
            units.layout.weights = weights::combined(units, rows, self.weights, strata)?;
        }
        let Some(given) = self.given else { return Ok(()) };
        let counts = |row: &&u32| units.series.is_none() || units.weight(**row) > 0.0;
        let compared = units.rows.iter().filter(counts).count();
        facts.unmatched = rows.saturating_sub(compared + facts.weightless + facts.unpartnered);
        facts.strata = units.mixed_strata(strata)?.into_iter().filter(|&mixed| mixed).count();
        facts.matched = given.are_matched;
        Ok(())
    }

    /// Finds how slow a series is, and what each sample is worth.
    fn measure(self, run: &Run, reading: &mut Reading, dependent: [bool; 2]) -> Result<()> {
        let Reading { units, facts, worth } = reading;
        let profile = dependent.contains(&true).then(|| self.profile(run, units)).transpose()?;
        let of_sample = |(index, sample): (usize, _)| {
            let rows = units.rows_of(sample);
            let measured = profile.as_ref().filter(|_| dependent[usize::from(index > 0)]);
            let by_dependence = measured.map_or(1.0, |profile| profile.inflation[index]);
            let is_weighted = units.series.is_some() && !units.layout.weights.is_empty();
            let by_weights = is_weighted.then(|| units.concentration(rows) * rows.len() as f64);
            (rows.len() as f64, by_dependence.max(by_weights.unwrap_or(1.0)))
        };
        let inflations = collected(units.samples().enumerate().map(of_sample))?;
        *worth = collected(inflations.iter().map(|(rows, inflation)| rows / inflation))?;

        let all_rows = |sizes: &[usize]| sizes.iter().sum::<usize>() as f64;
        facts.excess[0] = all_rows(&self.sizes[..1]) / worth[0] - 1.0;
        if worth.len() > 1 {
            facts.excess[1] = all_rows(&self.sizes[1..]) / worth[1..].iter().sum::<f64>() - 1.0;
        }
        // A weighted series rests on its few heavy spells, and has no more copies than those.
        let spells =
            |(sample, worth): (_, &f64)| (worth * units.evenness(units.rows_of(sample))) as usize;
        let fewest_spells = units.samples().zip(worth.iter()).map(spells).min();
        let most_copies = fewest_spells.filter(|_| facts.weighted && units.ordered().is_some());
        if let Some(series) = &mut units.series {
            series.widest = series.widest.min(most_copies.map_or(usize::MAX, |most| MARGIN * most));
            *series = series.inflated(inflations.iter().map(|&(_, inflation)| inflation));
            series.band = profile.map_or(series.band, |profile| profile.band);
            // Weights alone make a level approximate too, which the design's own line says.
            facts.approximate |= dependent.contains(&true);
        }
        Ok(())
    }

    /// A product of two independent variables forgets as soon as either does, so the faster counts.
    /// Named clusters count for both.
    fn profile(self, run: &Run, units: &Units) -> Result<Profile> {
        if matches!(self.dependence, Dependence::Clusters(_)) {
            return Profile::new(run, self.table, units);
        }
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

/// Whether the samples' clusters are too unlike to trade, and enough to give their own null.
fn are_unlike(units: &Units) -> bool {
    let sizes = units.samples().map(|sample| units.typical_size(sample));
    let (least, most) = (sizes.clone().fold(f64::INFINITY, f64::min), sizes.fold(0.0, f64::max));
    most > UNLIKE_CLUSTERS * least && units.fewest() >= FEWEST_OWN_CLUSTERS
}
