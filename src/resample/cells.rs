//! A kernel's means within and between any number of groups, under a design's resamples.
//!
//! The kernel is summed once over each pair of cells: the bins that are permuted, or the stretches
//! that are rotated. Every resample then comes from that small table.

use super::blocks::Blocks;
use super::cell_pairs::Cells;
use super::labels::BATCH;
use super::quadratic::{Marks, table_sums};
use super::rotation::pairs::{excesses, turned_means};
use crate::design::stretches::{MOST_STRETCHES, Stretches};
use crate::design::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::numeric::lanes::{LANES, load, padded, store};
use crate::numeric::matrix::{Matrix, transpose_blocks};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Cells whose pairs are held, at most.
pub(crate) const MOST_CELLS: usize = MOST_STRETCHES;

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
            Source::Permuted(blocks) => groups.copy_from_slice(&blocks.observed),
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

    /// The squared gap of two samples, as observed and in each resample. Within strata, it is that of
    /// features that are centred in each.
    pub fn squared_gaps(&self, run: &Run, sums: Matrix, resamples: usize) -> Result<Vec<f64>> {
        let blocks = match &self.source {
            Source::Permuted(blocks) => blocks,
            Source::Rotated(stretches) => {
                let observed = self.observed(run, &sums)?.squared_gap(0, 1);
                let excesses = excesses(run, stretches, &sums, resamples)?;
                return collected(
                    [0.0].into_iter().chain(excesses).map(|excess| observed + excess),
                );
            }
        };
        let (sums, count) = (centred(run.isa, blocks, sums)?, resamples + 1);
        let batch =
            |first: usize| Ok(blocks.batches(run, 1, first, BATCH.min(count - first))?.remove(0));
        let marks = Marks { rows: sums.rows, count, batches: (0..count).step_by(BATCH).map(batch) };
        // Centred features add up to 0, so one sample's sum is the negative of the other's.
        let per_row: f64 = self.group_rows()?.into_iter().map(|rows| 1.0 / rows).sum();
        collected(
            table_sums(run, &sums, marks)?.iter().map(|sums| -sums.mixed() * per_row * per_row),
        )
    }

    /// Shows `visit` the means of more than two samples, as observed and in each resample.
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
            sums = centred(run.isa, blocks, sums)?;
        }
        let masses = collected(blocks.bins.sizes.iter().map(|&size| f64::from(size)))?;
        let (mut groups, mut tally) = (filled(sums.rows, 0)?, Tally::new(means.groups, sums.rows)?);
        blocks.draw(run, (0, resamples + 1), |done, drawn| {
            run.report(Stage::Resampling, done, resamples + 1)?;
            for (lane, labeling) in (done..=resamples).take(LANES).enumerate() {
                groups.iter_mut().zip(drawn).for_each(|(group, drawn)| *group = drawn[lane] as u16);
                tally.write(run.isa, &sums, &groups, &masses, &mut means);
                visit(labeling, &means);
            }
            Ok(())
        })
    }
}

/// A kernel's sums over pairs of bins, for features that are centred in each block.
fn centred(isa: Isa, blocks: &Blocks, mut sums: Matrix) -> Result<Matrix> {
    blocks.centre(isa, &mut sums)?;
    let mut transposed = Matrix::transposed(sums.view())?;
    blocks.centre(isa, &mut transposed).map(|()| transposed)
}

/// Room to add up a table of cells by their groups.
struct Tally {
    /// For each group, its cells' sums with each cell.
    by_cell: Matrix,
    /// The transpose of that, so that it too is added up a vector at a time.
    with_groups: Matrix,
    /// For each group, its cells' sums with each group, in padded rows.
    by_group: Vec<f64>,
}

impl Tally {
    fn new(groups: usize, cells: usize) -> Result<Self> {
        let with_groups = Matrix::zeros(padded(cells), groups)?;
        let by_group = filled(groups * with_groups.stride, 0.0)?;
        Ok(Self { by_cell: Matrix::zeros(groups, cells)?, with_groups, by_group })
    }

    fn write(&mut self, isa: Isa, sums: &Matrix, groups: &[u16], masses: &[f64], out: &mut Means) {
        self.by_cell.data_mut().fill(0.0);
        self.by_group.fill(0.0);
        out.rows.fill(0.0);
        vectorized!(isa, simd => for (cell, &group) in groups.iter().enumerate() {
            let totals = self.by_cell.padded_row_mut(group.into()).chunks_exact_mut(LANES);
            for (total, sum) in totals.zip(sums.padded_row(cell).chunks_exact(LANES)) {
                store(load(simd, total) + load(simd, sum), total);
            }
        });
        transpose_blocks(isa, self.by_cell.view(), self.with_groups.target());
        let stride = self.with_groups.stride;
        vectorized!(isa, _ => for (cell, (&group, mass)) in groups.iter().zip(masses).enumerate() {
            let group = usize::from(group);
            out.rows[group] += mass;
            let totals = self.by_group[group * stride..].as_chunks_mut::<LANES>().0.iter_mut();
            for (totals, sums) in totals.zip(self.with_groups.padded_row(cell).as_chunks::<LANES>().0) {
                *totals = core::array::from_fn(|lane| totals[lane] + f64::from(sums[lane]));
            }
        });
        for a in 0..out.groups {
            for b in 0..=a {
                out.set(a, b, self.by_group[a * stride + b] / (out.rows[a] * out.rows[b]));
            }
        }
    }
}
