//! The products of terms under permutations of the slots of a [`Pairing`].
//!
//! For two terms, a table holds the sum over the layers for each slot of X with each slot of Y, and a
//! permutation adds up one entry from each of its rows. The mean and variance of those sums follow
//! from the table (Hoeffding 1951), and no permutation changes them, so scaling by them is exact. It
//! allows for clusters, and keeps one strong pair of columns from filling the others' null.

use super::evaluation::Evaluator;
use super::moments::{Moments, Powers};
use super::products::{Product, Tile, Visit};
use crate::Result;
use crate::design::{layout::count_of, units::Units};
use crate::numeric::lanes::{LANES, load, padded, splat, store};
use crate::numeric::matrix::{Line, Matrix, transpose_blocks};
use crate::numeric::product::{Finish, multiply};
use crate::numeric::view::{Target, View};
use crate::resample::pairing::Pairing;
use crate::runtime::buffer::{filled, reserved, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Places in a chunk of layers, at most.
pub(super) const CHUNK_PLACES: usize = 1024;
/// Entries in the tables of a tile, at most: 4 MB.
pub(super) const TABLE_ENTRIES: usize = 1 << 20;
/// Permutations that are added up side by side, so that no addition waits for another.
const ABREAST: usize = 4;
/// A variance under this share of the table's squares holds only their rounding errors.
const ROUNDING_SHARE: f32 = 1e-9;
/// A sum with less skew than this is as good as normal.
const LEAST_SKEW: f32 = 0.2;
/// With x for z times the skew, z² / √(1 + this × x) is close to a Poisson count's deviance.
const DAMPING: f32 = 0.75;

pub(super) struct Permuted {
    pub pairing: Pairing,
    /// The rows that move, in chunks of layers. Within a chunk they go slot by slot.
    moving: Vec<u32>,
    /// The rows without a place, which are paired alike in every permutation. Those of clusters are
    /// left out, since they resemble rows that move, and so are those of strata.
    staying: Vec<u32>,
    /// With X's slots for the table's rows, and with Y's: the entries that each permutation adds up.
    entries: [Vec<[u16; ABREAST]>; 2],
}

/// The terms of a tile at a chunk of rows, laid out to be multiplied.
struct Chunk<'a> {
    /// Those of the narrow side, and of the wide one.
    evaluators: [Evaluator<'a>; 2],
    powers: [Powers; 2],
    /// For each vector of the wide side's terms, a row for each of the chunk's rows.
    panels: Vec<Matrix>,
}

impl<'a> Chunk<'a> {
    fn new(tile: Tile<'a>, most_rows: usize) -> Result<Self> {
        let sides = tile.sides();
        let [narrow, wide] =
            sides.map(|side| Evaluator::new(&tile.variables[side], tile.terms[side], most_rows));
        let [first, second] = sides.map(|side| Powers::new(tile.terms[side].len()));
        let vectors = tile.terms[sides[1]].len().div_ceil(LANES);
        let panels = (0..vectors).map(|_| Matrix::zeros(padded(most_rows), LANES));
        let panels = try_collected(panels)?;
        Ok(Self { evaluators: [narrow?, wide?], powers: [first?, second?], panels })
    }

    /// The narrow side's terms, one in each row, and the panels of the wide side's.
    fn load(&mut self, isa: Isa, rows: &[u32]) -> (View<'_>, &[Matrix]) {
        let [narrow, wide] = self.evaluators.each_mut().map(|terms| terms.evaluate(isa, rows));
        self.powers[0].add(isa, narrow);
        self.powers[1].add(isa, wide);
        for (first, panel) in (0..).step_by(LANES).zip(&mut self.panels) {
            transpose_blocks(
                isa,
                wide.row_range(first, LANES.min(wide.rows - first)),
                panel.target(),
            );
        }
        (narrow, &self.panels)
    }
}

/// Adds a chunk's layers to the tables of some `terms` with a panel, which lie one below another.
fn tabulate(
    isa: Isa,
    slots: usize,
    terms: View,
    panel: &Matrix,
    finish: Finish,
    tables: &mut [f32],
) {
    let layers = terms.cols / slots;
    let by_slot = View::new(terms.data, terms.rows * slots, layers, layers);
    for slot in 0..slots {
        let out = Target::new(&mut tables[slot * LANES..], slots * LANES);
        multiply(isa, by_slot, panel.view().row_range(slot * layers, layers), finish, out);
    }
}

/// The mean, variance and third central moment of a table's sums, in each lane.
struct Cumulants([Line; 3]);

/// Takes from each block on a table's diagonal the means of its rows and columns, and so from each of
/// its sums their mean. There is a place in `column_means` for each slot of a block.
fn centre(isa: Isa, slots: usize, table: &mut [f32], column_means: &mut [Line]) -> Cumulants {
    let block = column_means.len();
    let (count, mut out) = (block as f32, [Line::ZERO; 3]);
    vectorized!(isa, simd => {
        let [mut mean, mut offsets, mut squares, mut cubes] = [splat(simd, 0.0); 4];
        for (first, table) in (0..).step_by(block).zip(table.chunks_exact_mut(block * slots * LANES)) {
            let own = first * LANES..(first + block) * LANES;
            column_means.fill(Line::ZERO);
            for row in table.chunks_exact_mut(slots * LANES) {
                let (row, mut sum) = (&mut row[own.clone()], splat(simd, 0.0));
                for entry in row.chunks_exact(LANES) {
                    sum += load(simd, entry);
                }
                let row_mean = sum * (1.0 / count);
                (mean, offsets) = (mean + row_mean, row_mean.mul_add(row_mean, offsets));
                for (entry, column) in row.chunks_exact_mut(LANES).zip(column_means.iter_mut()) {
                    let centred = load(simd, entry) - row_mean;
                    store(centred, entry);
                    store(centred.mul_add(splat(simd, 1.0 / count), load(simd, &column.0)), &mut column.0);
                }
            }
            for row in table.chunks_exact_mut(slots * LANES) {
                for (entry, column) in row[own.clone()].chunks_exact_mut(LANES).zip(column_means.iter()) {
                    let centred = load(simd, entry) - load(simd, &column.0);
                    let square = centred * centred;
                    (squares, cubes) = (squares + square, square.mul_add(centred, cubes));
                    store(centred, entry);
                }
            }
            for column in column_means.iter() {
                offsets = load(simd, &column.0).mul_add(load(simd, &column.0), offsets);
            }
        }
        store(mean, &mut out[0].0);
        store(squares * (1.0 / (count - 1.0)) + offsets * ROUNDING_SHARE, &mut out[1].0);
        store(cubes * (1.0 / count), &mut out[2].0);
    });
    Cumulants(out)
}

/// What turns the sums of a centred table into evidence, in each lane.
struct Scaling {
    /// The part of the covariance that no permutation moves.
    shifts: Line,
    factors: Line,
    skews: Line,
}

/// Room to turn one table into evidence.
struct Scorer<'a> {
    entries: &'a [[u16; ABREAST]],
    slots: usize,
    /// Whether there are strata, to which all that no permutation moves belongs.
    has_strata: bool,
    column_means: Vec<Line>,
    /// A row for each permutation.
    evidence: Matrix,
}

impl Scorer<'_> {
    /// Scores a table of one term with some `others`, and returns their correlations. `staying` is
    /// the sum of their products over the rows that do not move.
    fn score(
        &mut self,
        isa: Isa,
        table: &mut [f32],
        staying: &[f32],
        (own, others): (Moments, &[Moments]),
        rows: f64,
    ) -> Line {
        let Cumulants([means, variances, thirds]) =
            centre(isa, self.slots, table, &mut self.column_means);
        let mut scaling = Scaling { shifts: Line::ZERO, factors: Line::ZERO, skews: Line::ZERO };
        let mut correlations = Line::ZERO;
        for (lane, other) in others.iter().enumerate() {
            let uncentred = f64::from(means.0[lane]) + f64::from(staying[lane]);
            let unmoved = uncentred - rows * own.mean * other.mean;
            let shift = if self.has_strata { 0.0 } else { unmoved as f32 };
            let mean_square = variances.0[lane] + shift * shift;
            let precision = own.precision * other.precision;
            if precision == 0.0 || mean_square < f32::MIN_POSITIVE {
                continue;
            }
            let factor = 1.0 / libm::sqrtf(mean_square);
            // A dependence skews the table too, so the terms' own skews set a limit.
            let limit = (own.skew * other.skew / libm::sqrt(rows)).abs() as f32;
            let skew = (thirds.0[lane] * factor * factor * factor).clamp(-limit, limit);
            (scaling.shifts.0[lane], scaling.factors.0[lane]) = (shift, factor);
            scaling.skews.0[lane] = if skew.abs() > LEAST_SKEW { DAMPING * skew } else { 0.0 };
            let diagonal = table[lane..].iter().step_by((self.slots + 1) * LANES);
            correlations.0[lane] = (diagonal.sum::<f32>() + shift) * (precision / rows) as f32;
        }
        self.permute(isa, table, &scaling);
        correlations
    }

    // Indexing, unlike iterator chains, reliably keeps the sums in registers.
    #[allow(clippy::needless_range_loop)]
    fn permute(&mut self, isa: Isa, table: &[f32], scaling: &Scaling) {
        let (table, out) =
            (table.as_chunks::<LANES>().0, self.evidence.data_mut().as_chunks_mut::<LANES>().0);
        let is_skewed = scaling.skews.0 != Line::ZERO.0;
        vectorized!(isa, simd => for (entries, out) in self.entries.chunks_exact(self.slots).zip(out.as_chunks_mut::<ABREAST>().0) {
            let mut sums = [load(simd, &scaling.shifts.0); ABREAST];
            for entries in entries {
                for at in 0..ABREAST {
                    sums[at] += load(simd, &table[usize::from(entries[at])]);
                }
            }
            for at in 0..ABREAST {
                let z = sums[at] * load(simd, &scaling.factors.0);
                let mut evidence = z * z;
                if is_skewed {
                    evidence /= ((z * load(simd, &scaling.skews.0)).max(0.0) + 1.0).sqrt();
                }
                store(evidence, &mut out[at]);
            }
        });
    }
}

impl Permuted {
    pub fn new(pairing: Pairing, units: &Units) -> Result<Self> {
        let (slots, rows) = (pairing.slots, units.rows.len());
        let (mut moving, mut stays) =
            (reserved(pairing.rows.len())?, filled(count_of(&units.rows), true)?);
        for chunk in pairing.rows.chunks(chunk_places(slots)) {
            (0..slots).for_each(|slot| moving.extend(chunk[slot..].iter().step_by(slots)));
        }
        pairing.rows.iter().for_each(|&row| stays[row as usize] = false);
        let mut staying = reserved(rows - moving.len())?;
        staying.extend(units.rows.iter().filter(|&&row| units.are_plain() && stays[row as usize]));

        let length = pairing.count().div_ceil(ABREAST) * slots;
        let mut entries = [filled(length, [0; ABREAST])?, filled(length, [0; ABREAST])?];
        for (index, permutation) in pairing.permutations.chunks(slots).enumerate() {
            let (start, at) = (index / ABREAST * slots, index % ABREAST);
            for (x_slot, y_slot) in permutation.iter().map(|&slot| usize::from(slot)).enumerate() {
                entries[0][start + x_slot][at] = (x_slot * slots + y_slot) as u16;
                entries[1][start + y_slot][at] = (y_slot * slots + x_slot) as u16;
            }
        }
        Ok(Self { pairing, moving, staying, entries })
    }

    /// The rows that count.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.moving.iter().chain(&self.staying).copied()
    }

    /// The products that a tile may have. One chunk of layers needs just one table at a time.
    pub fn tile_products(&self) -> Option<usize> {
        let slots = self.pairing.slots;
        (self.moving.len() > chunk_places(slots)).then_some(TABLE_ENTRIES / (slots * slots))
    }

    pub fn cross(&self, run: &Run, tile: Tile, visit: Visit) -> Result<()> {
        let (isa, slots, labelings) = (run.isa, self.pairing.slots, self.pairing.count());
        let [narrow, wide] = tile.sides().map(|side| tile.terms[side].len());
        let (vectors, table_size) = (wide.div_ceil(LANES), slots * slots * LANES);
        let step = chunk_places(slots).min(self.moving.len());
        let moving = &self.moving[..tile.rows.next_multiple_of(step).min(self.moving.len())];
        let mut chunk = Chunk::new(tile, step)?;

        let mut staying = Matrix::zeros(vectors * narrow, LANES)?;
        for rows in self.staying.chunks(step).filter(|_| moving.len() == self.moving.len()) {
            let (terms, panels) = chunk.load(isa, rows);
            for (panel, out) in panels.iter().zip(staying.data_mut().chunks_mut(narrow * LANES)) {
                multiply(isa, terms, panel.top(rows.len()), Finish::Add, Target::new(out, LANES));
            }
        }
        let (first, later) = moving.split_at(step);
        let mut tables =
            Matrix::zeros(if later.is_empty() { 1 } else { vectors * narrow }, table_size)?;
        for (done, rows) in later.chunks(step).enumerate() {
            run.report(Stage::Resampling, done * step, moving.len())?;
            let (terms, panels) = chunk.load(isa, rows);
            for (panel, out) in panels.iter().zip(tables.data_mut().chunks_mut(narrow * table_size))
            {
                tabulate(isa, slots, terms, panel, Finish::Add, out);
            }
        }

        // Each table is finished just before it is used, while it is in the cache.
        chunk.load(isa, first);
        let moments = [chunk.powers[0].moments()?, chunk.powers[1].moments()?];
        let (terms, rows) = (chunk.evaluators[0].last(first.len()), chunk.powers[0].rows);
        let mut scorer = Scorer {
            entries: &self.entries[tile.sides()[0]],
            slots,
            has_strata: self.pairing.block.is_some(),
            column_means: filled(self.pairing.block.unwrap_or(slots), Line::ZERO)?,
            evidence: Matrix::zeros(labelings.next_multiple_of(ABREAST), LANES)?,
        };
        for at in 0..vectors * narrow {
            run.report(Stage::Resampling, at, vectors * narrow)?;
            let (vector, term) = (at / narrow, at % narrow);
            let (place, finish) =
                if later.is_empty() { (0, Finish::Store) } else { (at, Finish::Add) };
            let table = tables.row_mut(place);
            tabulate(isa, slots, terms.row_range(term, 1), &chunk.panels[vector], finish, table);
            let others = &moments[1][vector * LANES..wide.min((vector + 1) * LANES)];
            let correlations =
                scorer.score(isa, table, staying.row(at), (moments[0][term], others), rows);
            let products: [Product; LANES] = core::array::from_fn(|lane| Product {
                terms: tile.terms_at([term, (vector * LANES + lane).min(wide - 1)]),
                correlation: correlations.0[lane],
            });
            visit(&products[..others.len()], &scorer.evidence.data().as_chunks().0[..labelings])?;
        }
        Ok(())
    }
}

fn chunk_places(slots: usize) -> usize {
    CHUNK_PLACES / slots * slots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::independence::auto::terms::{Function, Term};
    use crate::independence::auto::variable::{Grading, Variable};
    use crate::numeric::testing::{assert_close, every_isa, noise};
    use crate::table::encoding::{Coding, Encoding, Pool};
    use crate::{Sample, Scale};

    #[test]
    fn evidence_follows_the_correlation_of_the_permuted_rows() {
        // One chunk and several, with rows left over, and with either side across the lanes.
        let cases = [(47, [1, 18]), (2503, [18, 2])];
        for (isa, (rows, widths)) in
            every_isa().into_iter().flat_map(|isa| cases.map(|case| (isa, case)))
        {
            let (run, grading) = (Run::plain(isa), Grading::new(rows).unwrap());
            let cells = [0, 1].map(|side| noise(1 + side as u64, rows * widths[side]));
            let samples =
                [0, 1].map(|side| [("x", Sample::row_major(&cells[side], widths[side]).unwrap())]);
            let pools = samples.each_ref().map(|sample| Pool(sample));
            let encodings = pools
                .map(|pool| Encoding::fit(&run, pool, &[], Scale::Pooled, Coding::Table).unwrap());
            let prepared = [0, 1].map(|side| encodings[side].encode(&run, pools[side]).unwrap());
            let variables = [0, 1].map(|side| {
                Variable::new(&run, side, prepared[side].view(), &encodings[side], &grading, &[])
                    .unwrap()
            });
            let units = Units::independent(rows, rows).unwrap();
            let pairing = Pairing::of_whole_layers(&run, &units, 5, 0.05, 16).unwrap();
            let permuted = Permuted::new(pairing, &units).unwrap();
            let Pairing { slots, rows: placed, permutations, .. } = &permuted.pairing;
            assert!(placed.len() < rows);

            let correlation = |terms: [Term; 2], permutation: &[u8]| {
                let mut partners = units.rows.clone();
                for (place, &row) in placed.iter().enumerate() {
                    partners[row as usize] =
                        placed[place - place % slots + usize::from(permutation[place % slots])];
                }
                let value = |side: usize, row| match terms[side] {
                    Term::Single(feature, function) => {
                        f64::from(variables[side].centred(feature, function, row))
                    }
                    _ => unreachable!(),
                };
                let sum = |powers: [i32; 2]| -> f64 {
                    (0..)
                        .zip(&partners)
                        .map(|(x, &y)| value(0, x).powi(powers[0]) * value(1, y).powi(powers[1]))
                        .sum()
                };
                sum([1, 1]) / (sum([2, 0]) * sum([0, 2])).sqrt()
            };
            let terms = widths.map(|width| {
                Vec::from_iter((0..width as u32).map(|at| Term::Single(at, Function::Score)))
            });
            let tile = Tile { variables: &variables, terms: [&terms[0], &terms[1]], rows };
            let mut seen = 0;
            let visit = &mut |products: &[Product], evidence: &[[f32; LANES]]| {
                for (lane, product) in products.iter().enumerate() {
                    let plain = Vec::from_iter(
                        permutations.chunks(*slots).map(|order| correlation(product.terms, order)),
                    );
                    assert_close(product.correlation.into(), plain[0], 1e-4);
                    // A z² is near rows × r², and in the same ratio to it under every permutation.
                    let factor = evidence.iter().map(|lanes| f64::from(lanes[lane])).sum::<f64>()
                        / plain.iter().map(|r| r * r).sum::<f64>();
                    assert!((0.5..2.0).contains(&(factor / rows as f64)));
                    for (lanes, r) in evidence.iter().zip(plain) {
                        assert_close(lanes[lane].into(), factor * r * r, 1e-3);
                    }
                }
                seen += products.len();
                Ok(())
            };
            permuted.cross(&run, tile, visit).unwrap();
            assert_eq!(seen, widths[0] * widths[1]);
        }
    }
}
