//! Feature means under every labeling, in time linear in the rows.
//!
//! Past a few thousand units, each sample's units are dealt at random into equal bins, and the
//! bins are permuted. Units left over keep their labels. That is a permutation test over a
//! subgroup, so it is still exact, and its cost no longer grows with the rows.

use super::labels::{Batch, Labelings, Scheme};
pub(crate) use crate::design::stretches::CHUNK_ROWS;
use crate::design::{stretches::CHUNKS_PER_REPORT, units::Units};
use crate::error::Result;
use crate::numeric::lanes::{LANES, load, store};
use crate::numeric::matrix::{Line, Matrix};
use crate::numeric::subset_sums::{SubsetSums, WORD_ROWS};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Bins that a sample permutes, at most.
pub(crate) const MOST_BINS: usize = 2048;
/// Bins grow only while the smaller sample still has this many.
const FEWEST_BINS: usize = 256;
/// Left-over units are summed this many at a time, which f32 can do accurately.
pub(crate) const FIXED_BIN: usize = 1024;

/// Bins lie in this order: those permuted, of each sample, then those fixed, of each sample.
pub(crate) struct Bins<'a> {
    pub rows: &'a [u32],
    pub(super) bin_of_row: Vec<u32>,
    pub(super) sizes: Vec<u32>,
    /// The fixed bins of the sample that labelings mark.
    always_marked: core::ops::Range<usize>,
    pub labelings: Labelings,
}

/// Each bin's sum of each feature. Under permutation the features are centred first.
pub(crate) struct BinSums {
    pub(super) sums: Matrix,
    pub means: Vec<f64>,
    /// Σ (bin's sum)² / rows, which is a feature's variance, allowing for clusters.
    pub variances: Vec<f64>,
}

/// For each labeling of a batch, the mean features of X less those of Y, or their signed mean.
pub(crate) struct Contrasts {
    pub values: Matrix,
    /// Rows labelled X.
    pub first_rows: Vec<u32>,
}

impl<'a> Bins<'a> {
    pub fn new(run: &Run, units: &'a Units, scheme: Scheme, resamples: usize) -> Result<Self> {
        let counts = [units.first, units.count() - units.first];
        let (size, moving) = match scheme {
            Scheme::SignFlips => {
                let size = counts[0].div_ceil(MOST_BINS);
                (size, [counts[0].div_ceil(size), 0])
            }
            Scheme::Permutation => {
                let size =
                    (units.count() / MOST_BINS).min(counts[0].min(counts[1]) / FEWEST_BINS).max(1);
                (size, counts.map(|count| (count / size).min(MOST_BINS)))
            }
        };
        let fixed = [0, 1].map(|s| counts[s].saturating_sub(moving[s] * size).div_ceil(FIXED_BIN));
        let labelings = Labelings::new(scheme, moving[0] + moving[1], moving[0], resamples);
        let fixed_start = [labelings.units, labelings.units + fixed[0]];

        let mut bin_of_row = filled(units.rows.len(), 0)?;
        let mut sizes = filled(fixed_start[1] + fixed[1], 0)?;
        for side in 0..2 {
            let mut bins = collected((0..counts[side]).map(|place| {
                (match place.checked_sub(moving[side] * size) {
                    None => side * moving[0] + place / size,
                    Some(extra) => fixed_start[side] + extra / FIXED_BIN,
                }) as u32
            }))?;
            if moving[side] < counts[side] {
                run.stream(Purpose::Bins, side).shuffle(&mut bins);
            }
            for (unit, bin) in (side * counts[0]..).zip(bins) {
                sizes[bin as usize] += units.span(unit).len() as u32;
                bin_of_row[units.span(unit)].fill(bin);
            }
        }
        let side = usize::from(!labelings.marks_first_sample());
        let always_marked = fixed_start[side]..fixed_start[side] + fixed[side];
        Ok(Self { rows: &units.rows, bin_of_row, sizes, always_marked, labelings })
    }

    /// Bins that are already dealt, and that [`Blocks`](super::blocks::Blocks) will label.
    pub(super) fn dealt(
        rows: &'a [u32],
        bin_of_row: Vec<u32>,
        sizes: Vec<u32>,
        resamples: usize,
    ) -> Self {
        let labelings = Labelings::new(Scheme::Permutation, sizes.len(), 0, resamples);
        Self { rows, bin_of_row, sizes, always_marked: 0..0, labelings }
    }

    /// Sums `width` features, which `fill` writes for a chunk of rows at a time.
    pub fn sum(
        &self,
        run: &Run,
        width: usize,
        mut fill: impl FnMut(&[u32], &mut Matrix),
    ) -> Result<BinSums> {
        let mut sums = Matrix::zeros(self.sizes.len(), width)?;
        let mut features = Matrix::zeros(CHUNK_ROWS, width)?;
        // Sums are taken about the first row, so that a constant feature comes out as exactly 0.
        let (mut origin, centred) =
            (Matrix::zeros(1, width)?, self.labelings.scheme == Scheme::Permutation);
        let chunks = self.rows.chunks(CHUNK_ROWS).zip(self.bin_of_row.chunks(CHUNK_ROWS));
        for (index, (rows, bins)) in chunks.enumerate() {
            if index.is_multiple_of(CHUNKS_PER_REPORT) {
                run.report(Stage::Resampling, index * CHUNK_ROWS, self.rows.len())?;
            }
            fill(rows, &mut features);
            if index == 0 && centred {
                origin.row_mut(0).copy_from_slice(features.row(0));
            }
            vectorized!(run.isa, simd => for (row, &bin) in bins.iter().enumerate() {
                let sums = sums.padded_row_mut(bin as usize).chunks_exact_mut(LANES);
                let features = features.padded_row(row).chunks_exact(LANES);
                for (sum, (feature, origin)) in sums.zip(features.zip(origin.data().chunks_exact(LANES))) {
                    store(load(simd, sum) + (load(simd, feature) - load(simd, origin)), sum);
                }
            });
        }
        let (mut means, mut variances) = (filled(sums.stride, 0.0)?, filled(sums.stride, 0.0)?);
        let per_row = 1.0 / self.rows.len() as f64;
        let centring = f64::from(centred);
        vectorized!(run.isa, _ => {
            for bin in 0..sums.rows {
                means.iter_mut().zip(sums.padded_row(bin)).for_each(|(m, &s)| *m += f64::from(s));
            }
            means.iter_mut().for_each(|mean| *mean *= per_row);
            for (bin, &size) in self.sizes.iter().enumerate() {
                let moments = means.iter().zip(&mut variances);
                for (sum, (mean, variance)) in sums.padded_row_mut(bin).iter_mut().zip(moments) {
                    let centred = f64::from(*sum) - mean * f64::from(size) * centring;
                    (*sum, *variance) = (centred as f32, *variance + centred * centred * per_row);
                }
            }
        });
        means.iter_mut().zip(origin.data()).for_each(|(mean, &origin)| *mean += f64::from(origin));
        Ok(BinSums { sums, means, variances })
    }

    pub fn contrasts(&self, isa: Isa, sums: &BinSums, batch: &Batch) -> Result<Contrasts> {
        let (labelings, total) = (&self.labelings, self.rows.len() as f64);
        let mut rows = self.marked_rows(batch)?;
        let scales = collected(rows.iter().map(|&marked| match labelings.scheme {
            Scheme::SignFlips => (-2.0 / total) as f32,
            Scheme::Permutation => {
                let sign = if labelings.marks_first_sample() { 1.0 } else { -1.0 };
                // The sums are centred, so those of the unmarked rows are their negatives.
                let marked = f64::from(marked);
                (sign * total / (marked * (total - marked))) as f32
            }
        }))?;
        let values = self.marked_sums(isa, sums, batch, &scales)?;
        if !labelings.marks_first_sample() {
            rows.iter_mut().for_each(|marked| *marked = self.rows.len() as u32 - *marked);
        }
        Ok(Contrasts { values, first_rows: rows })
    }

    /// For each labeling of a batch, its scale times the features' sums over its marked bins.
    pub(super) fn marked_sums(
        &self,
        isa: Isa,
        sums: &BinSums,
        batch: &Batch,
        scales: &[f32],
    ) -> Result<Matrix> {
        let (labelings, mut values) =
            (&self.labelings, Matrix::zeros(batch.count, sums.sums.cols)?);
        let (mut tables, mut marked) = (SubsetSums::new()?, filled(batch.count, Line::ZERO)?);
        for at in (0..values.stride).step_by(LANES) {
            let strip = sums.sums.view().col_range(at, LANES);
            marked.fill(Line(core::array::from_fn(|lane| self.starting_sum(sums, at + lane))));
            for (block, top) in (0..labelings.units).step_by(WORD_ROWS).enumerate() {
                let bins = strip.row_range(top, WORD_ROWS.min(labelings.units - top));
                tables.add(isa, bins, batch.words(block), &mut marked);
            }
            vectorized!(isa, simd => for (labeling, (sum, &scale)) in marked.iter().zip(scales).enumerate() {
                store(load(simd, &sum.0) * scale, &mut values.padded_row_mut(labeling)[at..]);
            });
        }
        Ok(values)
    }

    /// What a feature's sum over the marked bins starts from. A signed sum is −2 times the sum over
    /// the marked bins less half the total.
    fn starting_sum(&self, sums: &BinSums, feature: usize) -> f32 {
        let of_bin = |bin: usize| f64::from(sums.sums.padded_row(bin)[feature]);
        match self.labelings.scheme {
            Scheme::SignFlips => (-0.5 * self.rows.len() as f64 * sums.means[feature]) as f32,
            Scheme::Permutation => self.always_marked.clone().map(of_bin).sum::<f64>() as f32,
        }
    }

    fn marked_rows(&self, batch: &Batch) -> Result<Vec<u32>> {
        let moving = &self.sizes[..self.labelings.units];
        let fixed: u32 = self.sizes[self.always_marked.clone()].iter().sum();
        let count = |labeling: usize| -> u32 {
            let marked =
                moving.iter().enumerate().filter(|(bin, _)| batch.is_marked(labeling, *bin));
            fixed + marked.map(|(_, size)| size).sum::<u32>()
        };
        if self.labelings.scheme == Scheme::SignFlips
            || moving.iter().all(|&size| size == moving[0])
        {
            filled(batch.count, count(0))
        } else {
            collected((0..batch.count).map(count))
        }
    }

    /// The contrasts of the observed labeling.
    pub fn observed(&self, run: &Run, sums: &BinSums) -> Result<Vec<f64>> {
        let contrasts = self.contrasts(run.isa, sums, &self.labelings.batch(run, 0, 1)?)?;
        collected(contrasts.values.row(0).iter().map(|&value| value.into()))
    }

    /// A statistic's value under each labeling, from its contrasts and its rows labelled X.
    pub fn resample(
        &self,
        run: &Run,
        sums: &BinSums,
        mut statistic: impl FnMut(&[f32], usize) -> f64,
    ) -> Result<Vec<f64>> {
        let mut values = crate::runtime::buffer::reserved(self.labelings.count)?;
        for batch in self.labelings.batches(run) {
            run.report(Stage::Resampling, values.len(), self.labelings.count)?;
            let Contrasts { values: contrasts, first_rows } =
                self.contrasts(run.isa, sums, &batch?)?;
            let labelings = first_rows.into_iter().enumerate();
            values.extend(labelings.map(|(at, rows)| statistic(contrasts.row(at), rows as usize)));
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise_matrix};

    #[test]
    fn contrasts_are_differences_of_plain_means() {
        for (total, first) in [(50, 31), (9001, 4000), (6000, 20)] {
            let (rows, units) =
                (noise_matrix(1, total, 19), Units::independent(total, first).unwrap());
            for isa in every_isa() {
                let run = Run::plain(isa);
                let bins = Bins::new(&run, &units, Scheme::Permutation, 3).unwrap();
                let sums =
                    bins.sum(&run, 19, |chunk, out| _ = out.gather(rows.view(), chunk)).unwrap();
                let batch = bins.labelings.batch(&run, 0, 4).unwrap();
                let contrasts = bins.contrasts(isa, &sums, &batch).unwrap();
                for labeling in 0..4 {
                    let in_first = |row: usize| match bins.bin_of_row[row] as usize {
                        bin if bin >= bins.labelings.units || labeling == 0 => row < first,
                        bin => {
                            batch.is_marked(labeling, bin) == bins.labelings.marks_first_sample()
                        }
                    };
                    assert_eq!((0..total).filter(|&row| in_first(row)).count(), first);
                    let weight = |row| {
                        if in_first(row) {
                            1.0 / first as f64
                        } else {
                            -1.0 / (total - first) as f64
                        }
                    };
                    let plain =
                        (0..total).map(|row| weight(row) * f64::from(rows.row(row)[17])).sum();
                    assert_close(contrasts.values.row(labeling)[17].into(), plain, 1e-6);
                }
            }
        }
    }
}
