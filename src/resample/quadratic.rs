//! Sums of a kernel over pairs of rows, under every labeling, without an n × n matrix.
//!
//! Blocking: a task is a strip of 16 rows, one in each lane, against all earlier rows. Its kernel
//! values are made 48 columns at a time and go straight into the subset-sum tables. A labeling
//! ends up with each strip row's sum over marked columns, from which its own bits pick the marked
//! rows. Strips are added in order, in f64. A series, or a design, has only the observed labeling,
//! and its kernel values are also summed over each pair of [`Cells`].

use super::cell_pairs::{CellPairs, Cells};
use super::labels::{Batch, Labelings, Scheme};
use super::rotation::pairs::excesses;
use crate::design::stretches::Stretches;
use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::lanes::{LANES, load, splat, store};
use crate::numeric::matrix::{Line, Matrix};
use crate::numeric::subset_sums::{SubsetSums, WORD_ROWS};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use fearless_simd::{mask32x16, prelude::*};

/// Rough multiply-adds for the kernel values between a strip and one row.
const KERNEL_COST: usize = 500;

/// A symmetric kernel between the rows of some units, numbered in the units' order.
pub(crate) trait Tiles: Sync {
    /// Writes k(top + lane, column) to `out`, a row of 16 lanes for each of `columns`.
    fn fill(&self, isa: Isa, top: usize, columns: Range<usize>, out: &mut Matrix);
}

/// How the pairs are summed.
pub(crate) struct Request<'a> {
    pub scheme: Scheme,
    pub resamples: usize,
    /// Is taken from every kernel value, so that f32 sums stay small.
    pub offset: f32,
    /// One number for each row, padded with zeros to whole vectors.
    pub weights: &'a [f32],
    /// Each row's kernel value with itself, less the offset.
    pub diagonal: &'a dyn Fn(usize) -> f32,
}

/// For one labeling, sums over unordered pairs of different rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Labelled {
    pub marked_rows: usize,
    /// Over pairs with both rows marked.
    pub both: f64,
    /// Over all pairs, each counted once for every marked row in it.
    touching: f64,
}

impl Labelled {
    /// Over pairs with just one row marked.
    pub fn mixed(&self) -> f64 {
        self.touching - 2.0 * self.both
    }
}

/// Every kernel value has the offset taken from it.
pub(crate) struct PairSums {
    pub labelings: Vec<Labelled>,
    /// For each rotation of a series, how far its statistic lies above the observed one.
    excesses: Vec<f64>,
    /// Over all pairs.
    pub total: f64,
    /// For each row i, Σ weights[j] k(i, j) over the other rows.
    pub weighted: Vec<f64>,
    /// The mean size of a kernel value, which sets the size of rounding errors.
    pub magnitude: f64,
}

impl PairSums {
    /// A statistic as observed and in each resample.
    pub fn values(&self, statistic: impl Fn(&Labelled) -> f64) -> Result<Vec<f64>> {
        let observed = statistic(&self.labelings[0]);
        let rotated = self.excesses.iter().map(|excess| observed + excess);
        collected(self.labelings.iter().map(statistic).chain(rotated))
    }

    fn add_labelings(&mut self, strip: &Strip, first: usize) {
        for (sum, part) in self.labelings[first..].iter_mut().zip(&strip.labelings) {
            sum.marked_rows += part.marked_rows;
            sum.both += part.both;
            sum.touching += part.touching;
        }
    }

    /// Adds what no labeling changes, for the strip of these `own` rows.
    fn add_unlabelled(&mut self, strip: &Strip, own: Range<usize>, rows: usize) {
        for (sum, &part) in self.weighted.iter_mut().zip(&strip.weighted_columns[..own.end]) {
            *sum += f64::from(part);
        }
        for (sum, part) in self.weighted[own.start..].iter_mut().zip(strip.weighted_rows) {
            *sum += part;
        }
        self.total += strip.total;
        let ordered_pairs = rows as f64 * (rows - 1) as f64;
        self.magnitude += strip.magnitude * 2.0 / ordered_pairs;
    }
}

struct Strip<'a> {
    cells: &'a Cells,
    /// For each cell, each strip row's weighted sum over the columns in it.
    cell_sums: Vec<Line>,
    tile: Matrix,
    tables: SubsetSums,
    /// For each labeling, each strip row's sum over the marked columns.
    marked_sums: Vec<Line>,
    labelings: Vec<Labelled>,
    weighted_columns: Vec<f32>,
    weighted_rows: [f64; LANES],
    total: f64,
    magnitude: f64,
}

pub(crate) fn pair_sums(
    run: &Run,
    tiles: &impl Tiles,
    units: &Units,
    request: Request,
) -> Result<PairSums> {
    if units.series.is_none() {
        let labelings =
            Labelings::new(request.scheme, units.count(), units.first, request.resamples);
        return Ok(sum_strips(
            run,
            tiles,
            Marks::of(run, units, &labelings),
            &Cells::default(),
            &request,
        )?
        .0);
    }
    let stretches = Stretches::new(units)?;
    let (mut sums, by_cells) =
        cell_sums(run, tiles, units, &Cells::of_stretches(&stretches, units)?, &request)?;
    if request.resamples > 0 {
        sums.excesses = excesses(run, &stretches, &by_cells, request.resamples)?;
    }
    Ok(sums)
}

/// The sums of the observed labeling alone, and those over the ordered pairs of rows in each two cells,
/// each row with itself too.
pub(crate) fn cell_sums(
    run: &Run,
    tiles: &impl Tiles,
    units: &Units,
    cells: &Cells,
    request: &Request,
) -> Result<(PairSums, Matrix)> {
    let labelings = Labelings::new(request.scheme, units.count(), units.first, 0);
    let (sums, by_cells) =
        sum_strips(run, tiles, Marks::of(run, units, &labelings), cells, request)?;
    Ok((sums, by_cells.both_ways(request.diagonal)?))
}

/// So many labelings of so many rows.
pub(super) struct Marks<B> {
    pub rows: usize,
    pub count: usize,
    pub batches: B,
}

impl Marks<()> {
    fn of(
        run: &Run,
        units: &Units,
        labelings: &Labelings,
    ) -> Marks<impl Iterator<Item = Result<Batch>>> {
        let batches = labelings.batches(run).map(|batch| batch?.for_rows(units));
        Marks { rows: units.rows.len(), count: labelings.count, batches }
    }
}

/// A kernel that is already in a table.
impl Tiles for Matrix {
    fn fill(&self, _: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
        for (at, column) in columns.enumerate() {
            out.padded_row_mut(at).copy_from_slice(&self.padded_row(column)[top..top + LANES]);
        }
    }
}

/// Each labeling's sums of a symmetric `table`.
pub(super) fn table_sums(
    run: &Run,
    table: &Matrix,
    marks: Marks<impl Iterator<Item = Result<Batch>>>,
) -> Result<Vec<Labelled>> {
    let (scheme, weights) = (Scheme::Permutation, &filled(table.stride, 0.0)?);
    let request =
        Request { scheme, resamples: marks.count - 1, offset: 0.0, weights, diagonal: &|_| 0.0 };
    Ok(sum_strips(run, table, marks, &Cells::default(), &request)?.0.labelings)
}

fn sum_strips<'a>(
    run: &Run,
    tiles: &impl Tiles,
    Marks { rows, count, batches }: Marks<impl Iterator<Item = Result<Batch>>>,
    cells: &'a Cells,
    &Request { offset, weights, .. }: &Request,
) -> Result<(PairSums, CellPairs<'a>)> {
    let mut by_cells = CellPairs::new(cells)?;
    let mut sums = PairSums {
        labelings: filled(count, Labelled::default())?,
        excesses: Vec::new(),
        total: 0.0,
        weighted: filled(weights.len(), 0.0)?,
        magnitude: 0.0,
    };
    let strip_rows = |task: usize| task * LANES..rows.min((task + 1) * LANES);
    for batch in batches {
        let batch = batch?;
        let cost = rows * (batch.count + KERNEL_COST);
        let tasks = Tasks { stage: Stage::Resampling, count: rows.div_ceil(LANES), cost };
        let work = |run: &Run, strip: &mut Strip, task: usize| {
            strip.sum(run.isa, tiles, &batch, strip_rows(task), (offset, weights));
            Ok(())
        };
        let merge = |strip: &mut Strip, task: usize| {
            sums.add_labelings(strip, batch.first);
            by_cells.add(&strip.cell_sums, task * LANES);
            if batch.first == 0 {
                sums.add_unlabelled(strip, strip_rows(task), rows);
            }
            ControlFlow::Continue(())
        };
        run.fold(tasks, || Strip::new(rows, batch.count, cells), work, merge)?;
    }
    sums.weighted.truncate(rows);
    Ok((sums, by_cells))
}

impl<'a> Strip<'a> {
    fn new(rows: usize, labelings: usize, cells: &'a Cells) -> Result<Self> {
        Ok(Self {
            cells,
            cell_sums: filled(cells.count, Line::ZERO)?,
            tile: Matrix::zeros(WORD_ROWS, LANES)?,
            tables: SubsetSums::new()?,
            marked_sums: filled(labelings, Line::ZERO)?,
            labelings: filled(labelings, Labelled::default())?,
            weighted_columns: filled(rows, 0.0)?,
            weighted_rows: [0.0; LANES],
            total: 0.0,
            magnitude: 0.0,
        })
    }

    fn sum(
        &mut self,
        isa: Isa,
        tiles: &impl Tiles,
        batch: &Batch,
        rows: Range<usize>,
        (offset, weights): (f32, &[f32]),
    ) {
        let top = rows.start;
        let mut row_sums = [0.0; LANES];
        (self.weighted_rows, self.magnitude) = ([0.0; LANES], 0.0);
        self.marked_sums.fill(Line::ZERO);
        self.cell_sums.fill(Line::ZERO);
        for (block, left) in (0..rows.end).step_by(WORD_ROWS).enumerate() {
            let columns = left..rows.end.min(left + WORD_ROWS);
            tiles.fill(isa, top, columns.clone(), &mut self.tile);
            vectorized!(isa, simd => {
                let zero = splat(simd, 0.0);
                let (mut plain, mut weighted, mut sizes) = (zero, zero, zero);
                let (row_weights, present) = (load(simd, &weights[top..]), (1u64 << rows.len()) - 1);
                for (column, values) in columns.clone().zip(self.tile.data_mut().chunks_exact_mut(LANES)) {
                    let mut value = load(simd, values) - offset;
                    if column >= top || rows.len() < LANES {
                        let later = present & u64::MAX << (column + 1).saturating_sub(top);
                        value = mask32x16::from_bitmask(simd, later).select(value, zero);
                    }
                    store(value, values);
                    if let Some(&cell) = self.cells.of_row.get(column) {
                        let sum = &mut self.cell_sums[usize::from(cell)].0;
                        store(load(simd, sum) + value * self.cells.masses[column], sum);
                    }
                    (plain, sizes) = (plain + value, sizes + value.abs());
                    weighted += value * weights[column];
                    self.weighted_columns[column] = (value * row_weights).reduce_sum();
                }
                for lane in 0..LANES {
                    row_sums[lane] += f64::from(plain[lane]);
                    self.weighted_rows[lane] += f64::from(weighted[lane]);
                }
                self.magnitude += f64::from(sizes.reduce_sum());
            });
            self.tables.add(
                isa,
                self.tile.top(columns.len()),
                batch.words(block),
                &mut self.marked_sums,
            );
        }
        self.total = row_sums.iter().sum();

        let row_sums = row_sums.map(|sum| sum as f32);
        let labelings = batch.words(top / WORD_ROWS).iter().zip(&self.marked_sums);
        vectorized!(isa, simd => for ((word, sums), out) in labelings.zip(&mut self.labelings) {
            let bits = word >> (top % WORD_ROWS) & 0xffff;
            let (marked, sums) = (mask32x16::from_bitmask(simd, bits), load(simd, &sums.0));
            *out = Labelled {
                marked_rows: bits.count_ones() as usize,
                both: marked.select(sums, splat(simd, 0.0)).reduce_sum().into(),
                touching: marked.select(sums + load(simd, &row_sums), sums).reduce_sum().into(),
            };
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, every_isa, noise};

    struct Wavy;

    fn wavy(i: usize, j: usize) -> f32 {
        ((i * j) as f32).sin()
    }

    impl Tiles for Wavy {
        fn fill(&self, _: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
            for (row, column) in columns.enumerate() {
                (0..LANES).for_each(|lane| out.row_mut(row)[lane] = wavy(top + lane, column));
            }
        }
    }

    #[test]
    fn matches_plain_double_loops() {
        for rows in [3, 16, 49, 131] {
            let (units, weights) = (Units::independent(rows, rows / 3).unwrap(), noise(1, 144));
            let labelings = Labelings::new(Scheme::Permutation, rows, rows / 3, 5);
            let value = |i, j| f64::from(wavy(i, j)) - 0.25;
            for isa in every_isa() {
                let run = Run::plain(isa);
                let request = Request {
                    scheme: Scheme::Permutation,
                    resamples: 5,
                    offset: 0.25,
                    weights: &weights,
                    diagonal: &|_| 0.0,
                };
                let sums = pair_sums(&run, &Wavy, &units, request).unwrap();
                let batch = labelings.batch(&run, 0, 6).unwrap();
                for (labeling, got) in sums.labelings.iter().enumerate() {
                    let mut by_marks = [0.0; 3];
                    for (i, j) in (0..rows).flat_map(|i| (0..i).map(move |j| (i, j))) {
                        let marks = [i, j].map(|row| usize::from(batch.is_marked(labeling, row)));
                        by_marks[marks[0] + marks[1]] += value(i, j);
                    }
                    assert_close(got.both, by_marks[2], 1e-5);
                    assert_close(got.mixed(), by_marks[1], 1e-5);
                    assert_close(sums.total, by_marks.iter().sum(), 1e-5);
                }
                for (i, &got) in sums.weighted.iter().enumerate() {
                    let others = (0..rows).filter(|&j| j != i);
                    assert_close(
                        got,
                        others.map(|j| f64::from(weights[j]) * value(i, j)).sum(),
                        1e-5,
                    );
                }
            }
        }
    }
}
