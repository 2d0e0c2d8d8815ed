//! The units of a data set (rows, clusters, or rows with their copies), and seeded splits of them.

use super::band::Band;
use super::layout::Layout;
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled, push, reserve, reserved};
use crate::runtime::random::{Purpose, Stream};
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use core::ops::Range;

/// Between the training and tested parts of a series lie this many times the rows that one
/// independent row is worth, over which its correlation falls to about 2%.
const GAP: f64 = 2.0;
/// The gap takes at most this share of the training part.
const WIDEST_GAP: f64 = 0.3;

/// Units that cannot be permuted, so that each sample gives its own null.
#[derive(Clone, Copy)]
pub(crate) struct Series {
    /// That of the rows as a whole; [`Band::WHOLE`] if the units are independent of each other.
    pub band: Band,
    /// No feature's band is wider than this.
    pub widest: usize,
    /// The variance of a slow column's mean over that of independent rows of equal weight: in the
    /// first sample, and in the slowest of the others.
    pub inflation: [f64; 2],
}

impl Series {
    /// Independent units, of which nothing has been measured.
    pub const UNORDERED: Self = Self { band: Band::WHOLE, widest: usize::MAX, inflation: [1.0; 2] };

    /// Takes the `inflation` from that of each sample.
    pub fn inflated(self, mut of_samples: impl Iterator<Item = f64>) -> Self {
        let first = of_samples.next().unwrap_or(1.0);
        Self { inflation: [first, of_samples.fold(1.0, f64::max)], ..self }
    }
}

/// Rows grouped into units. The first sample's units come first, and those of a series are in order.
pub(crate) struct Units {
    /// Indexes of prepared rows, unit after unit.
    pub rows: Vec<u32>,
    /// Where each unit ends in `rows`; `None` when each row is a unit.
    ends: Option<Vec<u32>>,
    /// Units in the first sample.
    pub first: usize,
    /// The share of the data set's units that these are.
    share: f64,
    /// The clusters of the data set's smaller sample, before any split.
    clusters: usize,
    /// That of the whole data set.
    pub series: Option<Series>,
    /// For series that are mingled in one table, or are paired, each unit's place there. Otherwise nothing.
    pub times: Vec<u32>,
    pub layout: Layout,
}

impl Units {
    pub fn independent(total: usize, first: usize) -> Result<Self> {
        let rows = collected(0..total as u32)?;
        Ok(Self {
            rows,
            ends: None,
            first,
            share: 1.0,
            clusters: 0,
            series: None,
            times: Vec::new(),
            layout: Layout::default(),
        })
    }

    /// The same rows of one sample, as if they were independent.
    pub fn single_rows(&self) -> Result<Self> {
        let rows = collected(self.rows.iter().copied())?;
        Ok(Self { first: rows.len(), rows, ..Self::independent(0, 0)? })
    }

    /// A copy of units that are still single rows.
    pub(super) fn copy_of_single_rows(&self) -> Result<Self> {
        let mut copy = Self { first: self.first, ..self.single_rows()? };
        copy.layout.later_starts = collected(self.layout.later_starts.iter().copied())?;
        Ok(copy)
    }

    /// Makes a unit of each sample's single rows with the same key, in the order of the keys.
    pub(super) fn group_by(&mut self, key: impl Fn(u32) -> u64) -> Result<()> {
        let mut ends = Vec::new();
        for (side, sample) in collected(self.samples())?.into_iter().enumerate() {
            let mut end = sample.start as u32;
            let rows = &mut self.rows[sample];
            rows.sort_unstable_by_key(|&row| (key(row), row));
            for unit in rows.chunk_by(|&a, &b| key(a) == key(b)) {
                end += unit.len() as u32;
                push(&mut ends, end)?;
            }
            self.end_sample(side, ends.len());
        }
        self.ends = Some(ends);
        self.clusters = self.fewest();
        Ok(())
    }

    /// Moves each single row to where its leader is, and makes them a unit.
    pub(super) fn group_with(&mut self, leaders: &[u32]) -> Result<()> {
        let mut places = filled(leaders.len(), 0u32)?;
        (0..).zip(&self.rows).for_each(|(place, &row)| places[row as usize] = place);
        self.group_by(|row| places[leaders[row as usize] as usize].into())
    }

    /// Puts each sample's units in a random order.
    pub(super) fn shuffle(&mut self, run: &Run) -> Result<()> {
        let (mut order, mut shuffled) = (collected(0..self.count())?, self.emptied()?);
        self.samples()
            .for_each(|sample| run.stream(Purpose::Bins, sample.start).shuffle(&mut order[sample]));
        order.into_iter().try_for_each(|unit| shuffled.add(self, unit, usize::MAX))?;
        *self = Self { first: self.first, layout: core::mem::take(&mut self.layout), ..shuffled };
        Ok(())
    }

    /// The number of samples, which may be 1.
    pub fn sample_count(&self) -> usize {
        1 + usize::from(self.first < self.count()) + self.layout.later_starts.len()
    }

    /// The units of one sample.
    pub fn sample(&self, index: usize) -> Range<usize> {
        let start = |index: usize| match index {
            0 => 0,
            1 => self.first,
            _ => self.layout.later_starts.get(index - 2).copied().unwrap_or(self.count()),
        };
        start(index)..start(index + 1)
    }

    /// The units of each sample.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        (0..self.sample_count()).map(|index| self.sample(index))
    }

    /// The rows of some units.
    pub fn rows_of(&self, units: Range<usize>) -> &[u32] {
        &self.rows[self.start(units.start)..self.start(units.end)]
    }

    /// What a prepared row counts for.
    pub fn weight(&self, row: u32) -> f32 {
        self.layout.weights.get(row as usize).copied().unwrap_or(1.0)
    }

    /// A prepared row's pair or stratum, or 0 if there are none.
    #[inline]
    pub fn stratum(&self, row: u32) -> usize {
        self.layout.strata.get(row as usize).map_or(0, |&stratum| stratum as usize)
    }

    /// Records that the sample `index` ends after so many units.
    pub(super) fn end_sample(&mut self, index: usize, units: usize) {
        match index.checked_sub(1) {
            None => self.first = units,
            Some(later) => self
                .layout
                .later_starts
                .iter_mut()
                .skip(later)
                .take(1)
                .for_each(|start| *start = units),
        }
    }

    /// The units of the smaller sample.
    pub fn fewest(&self) -> usize {
        self.samples().map(|sample| sample.len()).min().unwrap_or(0)
    }

    /// The mean size of the unit that a row of `sample` is in.
    pub(super) fn typical_size(&self, sample: Range<usize>) -> f64 {
        let sizes = sample.map(|unit| self.span(unit).len() as f64);
        sizes.clone().map(|size| size * size).sum::<f64>() / sizes.sum::<f64>()
    }

    /// The first row of each unit, if that is not all of them.
    pub(super) fn leaders(&self) -> Result<Option<Vec<u32>>> {
        let leaders = (0..self.count()).map(|unit| self.rows[self.start(unit)]);
        self.grouped().then(|| collected(leaders)).transpose()
    }

    /// Whether the rows are single, independent and exchangeable, as a limiting law or a simulation assumes.
    pub fn are_plain(&self) -> bool {
        !self.grouped() && self.series.is_none() && !self.layout.has_blocks()
    }

    /// The series, if the order of the units matters.
    pub fn ordered(&self) -> Option<Series> {
        self.series.filter(|series| !series.band.is_whole())
    }

    pub fn count(&self) -> usize {
        self.ends.as_ref().map_or(self.rows.len(), Vec::len)
    }

    /// Whether units are groups of rows, not single rows.
    pub fn grouped(&self) -> bool {
        self.ends.is_some()
    }

    /// Where a unit starts in `rows`.
    pub fn start(&self, unit: usize) -> usize {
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
    /// and never half as many again. A series is trained on its start, and tested after a gap.
    pub fn split(
        &self,
        run: &Run,
        round: usize,
        share: f64,
        most_rows: usize,
    ) -> Result<[Self; 2]> {
        let mut stream = run.stream(Purpose::Split, round);
        let (mut training, mut testing) = (self.emptied()?, self.emptied()?);
        let rows_each = most_rows / self.sample_count();
        for (side, sample) in self.samples().enumerate() {
            let (count, rows) = (sample.len(), self.start(sample.end) - self.start(sample.start));
            let part = |share: f64| ((count as f64 * share) as usize).max(1).min(count - 1);
            let wanted = part(share.min(rows_each as f64 / rows as f64));
            // Training units come from the first `pool`, and tested ones from `first_tested` on.
            let (pool, first_tested) = self.ordered().map_or((count, 0), |series| {
                let gap = (GAP * series.inflation[side] / rows as f64).min(WIDEST_GAP * share);
                (part(share - gap), part(share))
            });
            if self.layout.are_pairs {
                // Partners have the same place in their samples, and must go to the same part.
                stream = run.stream(Purpose::Split, round);
            }
            let chosen = stream.subset(pool, wanted)?;
            // A few huge units are cut short, so that training stays within its memory.
            let longest = (rows_each.saturating_add(rows_each / 2) / chosen.len().max(1)).max(1);
            reserve(&mut training.rows, chosen.len())?;
            reserve(&mut testing.rows, count - chosen.len())?;
            let mut chosen = chosen.into_iter().peekable();
            for (offset, unit) in (0..).zip(sample) {
                if chosen.next_if_eq(&offset).is_some() {
                    training.add(self, unit, longest)?;
                } else if offset as usize >= first_tested {
                    testing.add(self, unit, usize::MAX)?;
                }
            }
            if side == 0 {
                (training.first, testing.first) = (training.count(), testing.count());
            }
        }
        Ok([training.shrunk(share), testing.shrunk(1.0 - share)])
    }

    /// Pairs the units of a whole sample at random, and their rows in order. Returns the pairs of
    /// rows, and units whose "rows" are indexes of those pairs.
    pub fn pair_up(&self, run: &Run) -> Result<(Vec<[u32; 2]>, Self)> {
        // One unit of each pair is met in order, which halves the reads that miss the cache.
        let (mut stream, count) = (run.stream(Purpose::Pairing, 0), self.count());
        if self.series.is_some() {
            return self.pair_halves(&mut stream);
        }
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
        Ok((pairs, paired.shrunk(0.5)))
    }

    /// The same for a series. Every row of its first half stays in its unit, so that copies keep their
    /// weight, and meets a random row of the second half.
    fn pair_halves(&self, stream: &mut Stream) -> Result<(Vec<[u32; 2]>, Self)> {
        let (count, mut paired) = (self.count() / 2, self.emptied()?);
        let (leading, rest) = self.rows.split_at(self.start(count));
        let mut partners = collected(rest.iter().copied())?;
        stream.shuffle(&mut partners);
        let pairs = collected(leading.iter().zip(partners.iter().cycle()).map(|(&a, &b)| [a, b]))?;
        paired.ends.iter_mut().zip(&self.ends).for_each(|(ends, all)| ends.extend(&all[..count]));
        (paired.rows, paired.first) = (collected(0..pairs.len() as u32)?, count);
        Ok((pairs, paired.shrunk(0.5)))
    }

    fn emptied(&self) -> Result<Self> {
        let rows = reserved(if self.grouped() { self.rows.len() } else { 0 })?;
        let ends = self.ends.as_ref().map(|ends| reserved(ends.len())).transpose()?;
        let times = reserved(self.times.len())?;
        let layout = Layout { are_pairs: self.layout.are_pairs, ..Layout::default() };
        Ok(Self { rows, ends, first: 0, times, layout, ..*self })
    }

    /// Appends up to `longest` rows of one of the units of `source`.
    #[inline]
    fn add(&mut self, source: &Self, unit: usize, longest: usize) -> Result<()> {
        self.times.extend(source.times.get(unit));
        let Some(ends) = &mut self.ends else { return push(&mut self.rows, source.rows[unit]) };
        self.rows.extend(source.rows[source.span(unit)].iter().take(longest));
        push(ends, self.rows.len() as u32)
    }

    /// Records that these are a `share` of the units that they were taken from.
    fn shrunk(self, share: f64) -> Self {
        Self { share: self.share * share, ..self }
    }

    /// The series, with its bands counted in the frequencies of these units and not of all.
    pub fn own_series(&self) -> Series {
        let series = self.series.unwrap_or(Series::UNORDERED);
        let widest = (series.widest as f64 * self.share) as usize;
        Series { band: series.band.of_part(self.share), widest, ..series }
    }

    /// Whether the units are clusters that the caller named, and are to be resampled whole.
    pub fn are_clusters(&self) -> bool {
        self.grouped() && self.series.is_none()
    }

    /// Refuses a sample with fewer than `needed` clusters here, or with only one in all.
    pub fn require(&self, needed: usize) -> Result<()> {
        let enough = self.clusters >= 2 && self.clusters as f64 * self.share >= needed as f64;
        if enough || !self.are_clusters() { Ok(()) } else { Err(self.too_few(needed)) }
    }

    /// The error for clusters so few that no p-value could reach alpha, when those that are tested
    /// would have to number `needed`.
    pub fn too_few(&self, needed: usize) -> Error {
        // A whole number that the division leaves a little too high must not be rounded up.
        const ROUNDING: f64 = 1e-9;
        let needed = libm::ceil(needed as f64 / self.share - ROUNDING) as usize;
        let template = "{} clusters are too few: a sample needs at least {} clusters";
        Error::new(ErrorKind::TooFewRows, template).with([self.clusters, needed]).about("clusters")
    }
}
