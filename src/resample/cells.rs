//! A kernel's means within and between any number of groups, under a design's resamples.
//!
//! The kernel is summed once over each pair of cells: the bins that are permuted, or the stretches
//! that are rotated. Every resample then comes from that small table.

use super::blocks::Blocks;
use super::quadratic::Cells;
use super::rotation::pairs::{excesses, turned_means};
use crate::design::stretches::{MOST_STRETCHES, Stretches};
use crate::design::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Cells whose pairs are held, at most.
pub(crate) const MOST_CELLS: usize = MOST_STRETCHES;
/// Resamples between two reports of progress.
const PER_REPORT: usize = 64;

/// The kernel's mean over a row of one group and a row of another, or of the same.
pub(crate) struct Means {
    pub groups: usize,
    values: Vec<f64>,
    /// The rows of each group.
    pub rows: Vec<f64>,
}

impl Means {
    pub(super) fn new(rows: Vec<f64>) -> Result<Self> {
        Ok(Self { groups: rows.len(), values: filled(rows.len() * rows.len(), 0.0)?, rows })
    }

    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.values[a * self.groups + b]
    }

    pub(super) fn set(&mut self, a: usize, b: usize, mean: f64) {
        (self.values[a * self.groups + b], self.values[b * self.groups + a]) = (mean, mean);
    }

    /// The squared distance between two groups' mean features.
    pub fn squared_gap(&self, a: usize, b: usize) -> f64 {
        self.get(a, a) + self.get(b, b) - 2.0 * self.get(a, b)
    }
}

/// The cells of some units, and how they are resampled.
pub(crate) struct Partition<'a> {
    units: &'a Units,
    source: Source<'a>,
    /// The units' rows, cell after cell.
    pub rows: Vec<u32>,
    pub cells: Cells,
}

enum Source<'a> {
    Permuted(Blocks<'a>),
    Rotated(Stretches<'a>),
}

impl<'a> Partition<'a> {
    pub fn new(run: &Run, units: &'a Units) -> Result<Self> {
        if units.series.is_some() {
            let (stretches, rows) =
                (Stretches::new(units)?, collected(units.rows.iter().copied())?);
            let cells = Cells::of_stretches(&stretches, units)?;
            return Ok(Self { units, source: Source::Rotated(stretches), rows, cells });
        }
        let blocks = Blocks::new(run, units, 0)?;
        let (count, bin_of_row) = (blocks.bins.sizes.len(), &blocks.bins.bin_of_row);
        if count > MOST_CELLS {
            let template = "this design moves {} sets of rows apart, and a quadratic-time method can follow {}; use auto";
            return Err(Error::new(ErrorKind::Limit, template)
                .with([count, MOST_CELLS])
                .about("method"));
        }
        let mut binned = collected(bin_of_row.iter().zip(&units.rows))?;
        binned.sort_unstable();
        let of_row = collected(binned.iter().map(|(bin, _)| **bin as u16))?;
        let rows = collected(binned.iter().map(|(_, row)| **row))?;
        let cells = Cells { count, masses: filled(of_row.len(), 1.0)?, of_row };
        Ok(Self { units, source: Source::Permuted(blocks), rows, cells })
    }

    /// The means as observed, from the kernel's `sums` over pairs of cells, and with no regard to strata.
    pub fn observed(&self, run: &Run, sums: &Matrix) -> Result<Means> {
        let mut means = Means::new(self.group_rows()?)?;
        let (mut groups, mut masses) = (filled(sums.rows, 0)?, filled(sums.rows, 0.0)?);
        match &self.source {
            Source::Permuted(blocks) => blocks.draw(run, 0, &mut groups),
            Source::Rotated(stretches) => {
                (0..).zip(groups.chunks_mut(stretches.count)).for_each(|(at, own)| own.fill(at));
            }
        }
        for (&cell, &mass) in self.cells.of_row.iter().zip(&self.cells.masses) {
            masses[usize::from(cell)] += f64::from(mass);
        }
        Tally::new(means.groups, sums.rows)?.write(run.isa, sums, &groups, &masses, &mut means);
        means.rows = self.group_rows()?;
        Ok(means)
    }

    fn group_rows(&self) -> Result<Vec<f64>> {
        collected(self.units.samples().map(|sample| self.units.rows_of(sample).len() as f64))
    }

    /// Two samples that are rotated have more copies than [`Self::resample`] uses: for each resample, how
    /// far their squared gap lies above the observed one.
    pub fn excesses(&self, run: &Run, sums: &Matrix, resamples: usize) -> Result<Option<Vec<f64>>> {
        match &self.source {
            Source::Rotated(stretches) if self.units.sample_count() == 2 => {
                excesses(run, stretches, sums, resamples).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Shows `visit` the means as observed and in each resample. Within strata, they are those of
    /// features that are centred in each.
    pub fn resample(
        &self,
        run: &Run,
        mut sums: Matrix,
        resamples: usize,
        visit: &mut dyn FnMut(usize, &Means),
    ) -> Result<()> {
        let mut means = Means::new(self.group_rows()?)?;
        let blocks = match &self.source {
            Source::Permuted(blocks) => blocks,
            Source::Rotated(stretches) => {
                return turned_means(run, stretches, &sums, resamples, &mut |labeling, mean| {
                    let pairs = (0..means.groups).flat_map(|a| (0..=a).map(move |b| (a, b)));
                    pairs.for_each(|(a, b)| means.set(a, b, mean(a, b)));
                    visit(labeling, &means);
                });
            }
        };
        if !self.units.layout.strata.is_empty() {
            blocks.centre(run.isa, &mut sums)?;
            sums = Matrix::transposed(sums.view())?;
            blocks.centre(run.isa, &mut sums)?;
        }
        let masses = collected(blocks.bins.sizes.iter().map(|&size| f64::from(size)))?;
        let (mut groups, mut tally) = (filled(sums.rows, 0)?, Tally::new(means.groups, sums.rows)?);
        for labeling in 0..=resamples {
            if labeling.is_multiple_of(PER_REPORT) {
                run.report(Stage::Resampling, labeling, resamples + 1)?;
            }
            blocks.draw(run, labeling, &mut groups);
            tally.write(run.isa, &sums, &groups, &masses, &mut means);
            visit(labeling, &means);
        }
        Ok(())
    }
}

/// Room to add up a table of cells by their groups.
struct Tally {
    /// For each group, its cells' sums with each earlier cell.
    by_cell: Matrix,
    /// The same by the group of that cell, in rows of the later one.
    by_group: Vec<f64>,
}

impl Tally {
    fn new(groups: usize, cells: usize) -> Result<Self> {
        Ok(Self { by_cell: Matrix::zeros(groups, cells)?, by_group: filled(groups * groups, 0.0)? })
    }

    fn write(&mut self, isa: Isa, sums: &Matrix, groups: &[u16], masses: &[f64], out: &mut Means) {
        let count = out.groups;
        self.by_cell.data_mut().fill(0.0);
        self.by_group.fill(0.0);
        out.rows.fill(0.0);
        vectorized!(isa, _ => for (cell, &group) in groups.iter().enumerate() {
            let totals = self.by_cell.padded_row_mut(group.into());
            totals.iter_mut().zip(sums.padded_row(cell)).for_each(|(total, sum)| *total += sum);
        });
        for (cell, (&group, mass)) in groups.iter().zip(masses).enumerate() {
            let group = usize::from(group);
            out.rows[group] += mass;
            for (other, total) in self.by_group[group * count..][..=group].iter_mut().enumerate() {
                *total += f64::from(self.by_cell.padded_row(other)[cell]);
            }
        }
        for (a, b) in (0..count).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            out.set(a, b, self.by_group[a * count + b] / (out.rows[a] * out.rows[b]));
        }
    }
}
