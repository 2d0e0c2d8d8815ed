//! The independent units of a data set (rows, blocks or clusters), and seeded splits of them.

use super::autocorrelation::block_gap;
use super::row_order::Order;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::buffer::{collected, push, reserved};
use crate::numeric::random::Purpose;
use crate::numeric::view::View;
use crate::numeric::workers::Run;
use alloc::vec::Vec;
use core::ops::Range;

/// Which rows belong together, and so are resampled together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependence<'a> {
    /// Rows that plainly are a series are resampled in blocks, and any others singly.
    #[default]
    Auto,
    /// Every row is independent of the others, whatever their order suggests.
    Independent,
    /// The rows are a time series or an MCMC chain, resampled in runs of this length, or of a
    /// length taken from the data. Where neighbouring runs are correlated, up to half of each is
    /// left out to part them.
    Blocks(Option<usize>),
    /// Rows with the same number, in the same sample, are one patient, device or other unit.
    /// There is a number for each row: those of X and then those of Y in a two-sample test.
    Clusters(&'a [u64]),
}

impl Dependence<'_> {
    /// Whether the caller asks for blocks or clusters.
    pub(crate) fn groups_rows(self) -> bool {
        !matches!(self, Self::Auto | Self::Independent | Self::Blocks(Some(1)))
    }
}

/// Rows grouped into units. The first sample's units come first.
pub(crate) struct Units {
    /// Indexes of prepared rows, unit after unit.
    pub rows: Vec<u32>,
    /// Where each unit ends in `rows`; `None` when each row is a unit.
    ends: Option<Vec<u32>>,
    /// Units in the first sample.
    pub first: usize,
    /// The share of the data set's units that these are.
    share: f64,
    /// The units of the data set's smaller sample, before any split.
    fewest: usize,
    pub block_length: Option<usize>,
    /// What the rows' order showed, if the caller left that open.
    pub order: Order,
}

impl Units {
    /// `series` holds each sample's prepared rows. Where rows are `paired` across the series,
    /// there is one set of units for all of them.
    pub fn new(run: &Run, dependence: Dependence, series: &[View], paired: bool) -> Result<Self> {
        let samples = if paired { &series[..1] } else { series };
        let total: usize = samples.iter().map(|sample| sample.rows).sum();
        let mut units = Self::independent(total, samples[0].rows)?;
        let ranges = [0..samples[0].rows, samples[0].rows..total];
        let variables = series.chunks(if paired { 1 } else { series.len() });
        if dependence == Dependence::Auto {
            // Pairings are exact if either variable's rows are independent, so the least order counts.
            units.order = Order::Series;
            for variable in variables.clone() {
                units.order = units.order.min(Order::of(run.isa, variable)?);
            }
        }
        match if units.order == Order::Series { Dependence::Blocks(None) } else { dependence } {
            Dependence::Auto | Dependence::Independent => {}
            Dependence::Blocks(length) => {
                let mut gap = 0;
                for group in variables {
                    gap = gap.max(block_gap(run.isa, group)?);
                }
                units.group_blocks(ranges, length.unwrap_or((2 * gap).max(1)), gap)?;
            }
            Dependence::Clusters(ids) if ids.len() == total => units.group_clusters(ranges, ids)?,
            Dependence::Clusters(ids) => {
                let error = Error::new(ErrorKind::Shape, "there are {} labels for {} rows");
                return Err(error.with([ids.len(), total]).about("clusters"));
            }
        }
        let second = units.count() - units.first;
        units.fewest = if samples.len() == 1 { units.first } else { units.first.min(second) };
        Ok(units)
    }

    pub fn independent(total: usize, first: usize) -> Result<Self> {
        let rows = collected(0..total as u32)?;
        Ok(Self {
            rows,
            ends: None,
            first,
            share: 1.0,
            fewest: 0,
            block_length: None,
            order: Order::Random,
        })
    }

    fn group_blocks(
        &mut self,
        samples: [Range<usize>; 2],
        length: usize,
        gap: usize,
    ) -> Result<()> {
        self.block_length = Some(length);
        if length == 1 {
            return Ok(());
        }
        let kept = length - gap.min(length / 2);
        let mut ends = Vec::new();
        self.rows.clear();
        for sample in samples {
            self.first = ends.len();
            // A short last block would differ from the others in law, so it is left out.
            for start in sample.clone().step_by(length).filter(|start| sample.end - start >= kept) {
                self.rows.extend(start as u32..(start + kept) as u32);
                push(&mut ends, self.rows.len() as u32)?;
            }
        }
        self.ends = Some(ends);
        Ok(())
    }

    fn group_clusters(&mut self, samples: [Range<usize>; 2], ids: &[u64]) -> Result<()> {
        let mut ends = Vec::new();
        for sample in samples {
            self.first = ends.len();
            let mut end = sample.start as u32;
            let rows = &mut self.rows[sample];
            rows.sort_unstable_by_key(|&row| (ids[row as usize], row));
            for cluster in rows.chunk_by(|&a, &b| ids[a as usize] == ids[b as usize]) {
                end += cluster.len() as u32;
                push(&mut ends, end)?;
            }
        }
        self.ends = Some(ends);
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.ends.as_ref().map_or(self.rows.len(), Vec::len)
    }

    /// Whether units are blocks or clusters, not single rows.
    pub fn grouped(&self) -> bool {
        self.ends.is_some()
    }

    fn start(&self, unit: usize) -> usize {
        match &self.ends {
            Some(ends) if unit > 0 => ends[unit - 1] as usize,
            _ => unit,
        }
    }

    /// Where a unit lies in `rows`.
    pub fn span(&self, unit: usize) -> Range<usize> {
        self.start(unit)..self.start(unit + 1)
    }

    /// The rows of the first sample, and those of the second.
    pub fn sides(&self) -> (&[u32], &[u32]) {
        self.rows.split_at(self.start(self.first))
    }

    /// Draws `share` of each sample's units for training, and returns them and the rest. Each part
    /// gets at least one unit from each sample. Training takes about `most_rows` rows at most,
    /// and never half as many again.
    pub fn split(
        &self,
        run: &Run,
        round: usize,
        share: f64,
        most_rows: usize,
    ) -> Result<[Self; 2]> {
        let mut stream = run.stream(Purpose::Split, round);
        let (mut training, mut testing) = (self.emptied()?, self.emptied()?);
        let samples = [0..self.first, self.first..self.count()];
        let rows_each =
            most_rows / samples.iter().filter(|sample| !sample.is_empty()).count().max(1);
        let mut wanted = [0; 2];
        for (sample, wanted) in samples.iter().zip(&mut wanted).filter(|s| s.0.len() > 1) {
            let rows = self.start(sample.end) - self.start(sample.start);
            let share = share.min(rows_each as f64 / rows as f64);
            *wanted = ((sample.len() as f64 * share) as usize).clamp(1, sample.len() - 1);
        }
        if !self.grouped() {
            training.rows = reserved(wanted[0] + wanted[1])?;
            testing.rows = reserved(self.count() - wanted[0] - wanted[1])?;
        }
        for (sample, wanted) in samples.into_iter().zip(wanted) {
            (training.first, testing.first) = (training.count(), testing.count());
            let mut chosen = stream.subset(sample.len(), wanted)?.into_iter().peekable();
            // A few huge units are cut short, so that training stays within its memory.
            let longest = (rows_each.saturating_add(rows_each / 2) / wanted.max(1)).max(1);
            for (offset, unit) in (0..).zip(sample) {
                let (part, longest) = match chosen.next_if_eq(&offset) {
                    Some(_) => (&mut training, longest),
                    None => (&mut testing, usize::MAX),
                };
                match &mut part.ends {
                    None => part.rows.push(self.rows[unit]),
                    Some(ends) => {
                        part.rows.extend(self.rows[self.span(unit)].iter().take(longest));
                        ends.push(part.rows.len() as u32);
                    }
                }
            }
        }
        testing.share *= 1.0 - share;
        Ok([training, testing])
    }

    /// Pairs the units of a whole sample at random, and their rows in order. Returns the pairs of rows, and units
    /// whose "rows" are indexes of those pairs.
    pub fn pair_up(&self, run: &Run) -> Result<(Vec<[u32; 2]>, Self)> {
        // One unit of each pair is met in order, which halves the reads that miss the cache.
        let (mut stream, count) = (run.stream(Purpose::Pairing, 0), self.count());
        let (leading, mut partners) = (stream.subset(count, count / 2)?, reserved(count)?);
        let mut taken = leading.iter().peekable();
        partners.extend((0..count as u32).filter(|unit| taken.next_if_eq(&unit).is_none()));
        stream.shuffle(&mut partners);
        let (mut pairs, mut paired) = (reserved(self.rows.len() / 2)?, self.emptied()?);
        for (&a, b) in leading.iter().zip(partners) {
            // Single rows are not yet split, so each is its own unit's number.
            let Some(ends) = &mut paired.ends else {
                pairs.push([a, b]);
                continue;
            };
            let places = self.span(a as usize).zip(self.span(b as usize));
            pairs.extend(places.map(|(a, b)| [self.rows[a], self.rows[b]]));
            ends.push(pairs.len() as u32);
        }
        (paired.rows, paired.first) = (collected(0..pairs.len() as u32)?, count / 2);
        paired.share /= 2.0;
        Ok((pairs, paired))
    }

    fn emptied(&self) -> Result<Self> {
        let rows = reserved(if self.grouped() { self.rows.len() } else { 0 })?;
        let ends = self.ends.as_ref().map(|ends| reserved(ends.len())).transpose()?;
        Ok(Self { rows, ends, first: 0, ..*self })
    }

    /// Refuses rows that turned out to be a series, where blocks are not possible.
    pub fn require_single_rows(&self) -> Result<()> {
        let cause = "the rows look like a series, but an asymptotic null or a fitted model needs independent rows; thin them or, if they are independent, set this to 1";
        let error = Error::new(ErrorKind::Value, cause).about("block_length");
        if self.grouped() { Err(error) } else { Ok(()) }
    }

    /// Refuses a sample with fewer than `needed` blocks or clusters here, or with only one in all.
    pub fn require(&self, needed: usize) -> Result<()> {
        let enough =
            !self.grouped() || self.fewest >= 2 && self.fewest as f64 * self.share >= needed as f64;
        if enough { Ok(()) } else { Err(self.too_few(needed)) }
    }

    /// The error for blocks or clusters so few that no p-value could reach alpha, when the units
    /// that are tested would have to number `needed`.
    pub fn too_few(&self, needed: usize) -> Error {
        let needed = libm::ceil(needed as f64 / self.share - 1e-9) as usize;
        match self.block_length {
            Some(length) => Error::new(
                ErrorKind::TooFewRows,
                if self.order == Order::Series {
                    "the rows look like a series, and its {} blocks of {} rows are too few: a sample needs at least {} blocks, or {} rows; if the rows are independent, set this to 1"
                } else {
                    "{} blocks of {} rows are too few: a sample needs at least {} blocks, or {} rows"
                },
            )
            .with([self.fewest, length, needed, needed.saturating_mul(length)])
            .about("block_length"),
            None => Error::new(
                ErrorKind::TooFewRows,
                "{} clusters are too few: a sample needs at least {} clusters",
            )
            .with([self.fewest, needed])
            .about("clusters"),
        }
    }
}
