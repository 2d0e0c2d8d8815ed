//! How each sample's shares of the probes vary from one data set to the next.
//!
//! Plain rows have the binomial variance. Otherwise it is the sum of the squared errors of parts that
//! are independent: units, pairs of units, or a series' slow cosine coefficients.

use super::probes::{PROBES, Probe};
use super::rows::Rows;
use crate::design::stretches::Stretches;
use crate::error::Result;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::Run;
use alloc::vec::Vec;
use core::array::from_fn;

/// Past this many samples that share their pairs or their time, a covariance for every two would take
/// too long, and the worst one is assumed.
const MOST_RELATED: usize = 16;

/// A number for each probe.
type ByProbe = [f64; PROBES];

/// What a sample is worth, in any column.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    /// The share of it that one independent draw makes up: 1/n for plain rows.
    pub grain: f64,
    /// The degrees of freedom of its variances, which are infinite if those follow from the shares.
    pub degrees: f64,
}

/// A unit, and the pair that it is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    pair: u32,
    sample: u32,
    unit: u32,
}

/// What is independent of what.
enum Parts<'a> {
    PlainRows,
    Units,
    /// In the order of the pairs.
    Pairs(Vec<Member>),
    /// With the number of coefficients that are used.
    Series(Stretches<'a>, usize),
}

/// Where the noise of every column comes from.
pub(super) struct Sources<'a> {
    pub rows: &'a Rows<'a>,
    parts: Parts<'a>,
    worths: Vec<Worth>,
    /// Whether the errors of different samples go together.
    are_related: bool,
}

impl<'a> Sources<'a> {
    pub fn new(rows: &'a Rows) -> Result<Self> {
        let units = rows.units;
        let parts = if units.ordered().is_some() {
            let stretches = Stretches::new(units)?;
            let used = stretches.series.band.used(stretches.count - 1);
            Parts::Series(stretches, used)
        } else if units.layout.are_pairs {
            Parts::Pairs(members(rows)?)
        } else if units.grouped() || rows.are_weighted() {
            Parts::Units
        } else {
            Parts::PlainRows
        };
        let shares_time = matches!(&parts, Parts::Series(stretches, _) if stretches.share_time());
        let worths = collected((0..rows.totals.len()).map(|sample| parts.worth(rows, sample)))?;
        Ok(Self { rows, parts, worths, are_related: units.layout.are_pairs || shares_time })
    }

    pub fn noise(&self, run: &Run, probes: &[Probe], cells: &[f64]) -> Result<Noise<'_>> {
        let samples = self.worths.len();
        let related = if self.are_related && samples <= MOST_RELATED { samples } else { 0 };
        let mut noise = Noise {
            worths: &self.worths,
            is_binomial: matches!(self.parts, Parts::PlainRows),
            are_related: self.are_related,
            variances: filled(samples, [0.0; PROBES])?,
            covariances: filled(related * related, [0.0; PROBES])?,
        };
        let errors = Errors::new(self, probes, cells)?;
        match &self.parts {
            Parts::PlainRows => {
                for (sample, shares) in errors.shares.iter().enumerate() {
                    let grain = self.worths[sample].grain;
                    noise.variances[sample] = shares.map(|share| grain * share * (1.0 - share));
                }
            }
            Parts::Units => vectorized!(run.isa, _ => {
                for (sample, units) in self.rows.units.samples().enumerate() {
                    for unit in units {
                        noise.add(&[(sample, errors.of_unit(sample, unit))]);
                    }
                }
            }),
            Parts::Pairs(members) => {
                let mut part: Vec<(usize, ByProbe)> = reserved(samples)?;
                vectorized!(run.isa, _ => for pair in members.chunk_by(|a, b| a.pair == b.pair) {
                    part.clear();
                    for members in pair.chunk_by(|a, b| a.sample == b.sample) {
                        let (sample, mut sum) = (members[0].sample as usize, [0.0; PROBES]);
                        for member in members {
                            let error = errors.of_unit(sample, member.unit as usize);
                            sum = from_fn(|probe| sum[probe] + error[probe]);
                        }
                        part.push((sample, sum));
                    }
                    noise.add(&part);
                });
            }
            Parts::Series(stretches, used) => errors.add_slow(run, stretches, *used, &mut noise)?,
        }
        Ok(noise)
    }
}

impl Parts<'_> {
    fn worth(&self, rows: &Rows, sample: usize) -> Worth {
        let (units, total) = (rows.units, rows.totals[sample]);
        let per_row = 1.0 / units.rows_of(units.sample(sample)).len() as f64;
        // Kish's effective number of units is the inverse of this.
        let of_units = || {
            let shares =
                units.sample(sample).map(|unit| units.mass(units.rows_of(unit..unit + 1)) / total);
            shares.map(|share| share * share).sum::<f64>()
        };
        match self {
            Self::PlainRows => Worth { grain: per_row, degrees: f64::INFINITY },
            Self::Units | Self::Pairs(_) => {
                let grain = of_units();
                Worth { grain, degrees: (1.0 / grain - 1.0).max(1.0) }
            }
            Self::Series(stretches, used) => {
                let inflation = stretches.series.inflation[sample.min(1)];
                Worth { grain: of_units().max(inflation * per_row), degrees: (*used).max(1) as f64 }
            }
        }
    }
}

/// Every unit. One with rows of several pairs goes by the lowest, as its partners then do.
fn members(rows: &Rows) -> Result<Vec<Member>> {
    let (units, mut members) = (rows.units, reserved(rows.units.count())?);
    for (sample, range) in (0..).zip(units.samples()) {
        members.extend(range.map(|unit| {
            let pairs =
                units.rows[units.span(unit)].iter().map(|&row| units.layout.strata[row as usize]);
            Member { pair: pairs.min().unwrap_or(0), sample, unit: unit as u32 }
        }));
    }
    members.sort_unstable();
    Ok(members)
}

/// What rows add to the errors of one column's shares.
struct Errors<'a> {
    rows: &'a Rows<'a>,
    cells: &'a [f64],
    least: ByProbe,
    greatest: ByProbe,
    /// By sample.
    shares: Vec<ByProbe>,
    /// By sample: takes a mass to a share, and restores the variance that centring took away.
    scales: Vec<f64>,
}

impl<'a> Errors<'a> {
    fn new(sources: &'a Sources, probes: &[Probe], cells: &'a [f64]) -> Result<Self> {
        let rows = sources.rows;
        // Spare lanes repeat the last probe.
        let probe = |at: usize| &probes[at.min(probes.len() - 1)];
        let shares = (0..rows.totals.len()).map(|sample| from_fn(|at| probe(at).shares[sample]));
        let scale = |(worth, total): (&Worth, &f64)| libm::sqrt(1.0 + 1.0 / worth.degrees) / total;
        Ok(Self {
            rows,
            cells,
            least: from_fn(|at| probe(at).least),
            greatest: from_fn(|at| probe(at).greatest),
            shares: collected(shares)?,
            scales: collected(sources.worths.iter().zip(&rows.totals).map(scale))?,
        })
    }

    /// 1 for each probe that holds the cell at a place, and otherwise 0.
    #[inline(always)]
    fn indicators(&self, place: usize) -> ByProbe {
        let cell = self.cells[place];
        from_fn(|at| if (self.least[at] <= cell) & (cell <= self.greatest[at]) { 1.0 } else { 0.0 })
    }

    #[inline(always)]
    fn of_unit(&self, sample: usize, unit: usize) -> ByProbe {
        let (shares, mut error) = (&self.shares[sample], [0.0; PROBES]);
        for place in self.rows.units.span(unit) {
            let weight = self.scales[sample] * self.rows.weight(place);
            let indicators = self.indicators(place);
            error = from_fn(|at| error[at] + weight * (indicators[at] - shares[at]));
        }
        error
    }

    /// Adds the `used` slowest coefficients, each of which varies as the shares do.
    fn add_slow(
        &self,
        run: &Run,
        stretches: &Stretches,
        used: usize,
        noise: &mut Noise,
    ) -> Result<()> {
        let mut places = 0..;
        let samples = stretches.transform(run, PROBES, |rows, out| {
            for (row, place) in (0..rows.len()).zip(&mut places) {
                out.row_mut(row).copy_from_slice(&self.indicators(place).map(|one| one as f32));
            }
        })?;
        let scale = libm::sqrt(f64::from(stretches.series.band.tilt) / used as f64);
        for frequency in 0..used {
            let slow = samples.iter().map(|sample| sample.slow.row(frequency));
            let errors = slow.map(|slow| from_fn(|at| scale * f64::from(slow[at])));
            noise.add(&collected(errors.enumerate())?);
        }
        Ok(())
    }
}

/// The noise of one column's shares.
pub(super) struct Noise<'a> {
    pub worths: &'a [Worth],
    pub is_binomial: bool,
    are_related: bool,
    /// By sample.
    pub variances: Vec<ByProbe>,
    /// By an earlier sample and then a later one, if they were measured.
    covariances: Vec<ByProbe>,
}

impl Noise<'_> {
    /// Adds the errors that one independent part gives some samples, in the order of those.
    #[inline(always)]
    fn add(&mut self, part: &[(usize, ByProbe)]) {
        let add_products = |sums: &mut ByProbe, a: &ByProbe, b: &ByProbe| {
            *sums = from_fn(|probe| sums[probe] + a[probe] * b[probe]);
        };
        for (at, (sample, error)) in part.iter().enumerate() {
            add_products(&mut self.variances[*sample], error, error);
            if !self.covariances.is_empty() {
                for (later, other) in &part[at + 1..] {
                    add_products(
                        &mut self.covariances[sample * self.worths.len() + later],
                        error,
                        other,
                    );
                }
            }
        }
    }

    /// The variance of the difference of two samples' shares, each times its `factors`.
    pub fn of_difference(&self, probe: usize, [a, b]: [usize; 2], factors: [f64; 2]) -> f64 {
        let [of_a, of_b] = [a, b].map(|sample| self.variances[sample][probe]);
        let covariance = match self.covariances.get(a.min(b) * self.worths.len() + a.max(b)) {
            Some(covariances) => covariances[probe],
            None if self.are_related => -libm::sqrt(of_a * of_b),
            None => 0.0,
        };
        let apart = factors[0] * factors[0] * of_a + factors[1] * factors[1] * of_b;
        (apart - 2.0 * factors[0] * factors[1] * covariance).max(0.0)
    }
}
