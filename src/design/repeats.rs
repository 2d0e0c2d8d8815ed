//! Rows that were resampled, or that a sampler kept again: a row and its copies are one unit.
//!
//! Rows also tie by nature, when their columns are coarse or one value is a point mass. Those ties
//! are evidence like any other, so copies are taken for repeats only where nature would give far fewer.

use super::prepared::{Cells, Table};
use super::units::Units;
use crate::error::Result;
use crate::numeric::order::sort_by_high_half;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::vectorized;
use crate::runtime::workers::{Run, Stage};
use crate::table::feature::Feature;
use crate::table::lattice::{Lattice, pairs};
use alloc::vec::Vec;

/// Tied pairs for each row, below which they raise a level of 5% by about one point at most.
const FEWEST_PAIRS: f64 = 0.06;
/// Resampling repeats many rows. Fewer than this may all be point masses.
const FEWEST_REPEATED: usize = 5;
/// A point mass recurs at least this many times as often as the row in that place by frequency.
const POINT_MASS: usize = 8;
/// A typical repeated row has at most this many copies. More are the values of a discrete variable.
const MOST_COPIES: usize = 32;
/// Repeats are at least this many times the ties that nature gives, beyond chance.
const EXCESS: f64 = 2.0;
/// Chance is this many standard deviations of a Poisson count.
const CHANCE: f64 = 3.0;
/// The screen sees only some of the rows, so it lets through this share of the fewest pairs.
const SCREEN_LENIENCE: f64 = 0.5;
/// A column with so few values is coarse, however they are spaced.
const FEW_VALUES: usize = 12;
/// Columns that are each left out in turn, to see how many rows nearly tie.
const LEFT_OUT_COLUMNS: usize = 16;
/// Rows that are sorted first, to see whether there is anything to find.
const SCREENED_ROWS: usize = 2048;

/// A sample's rows, each under a hash of its cells: the hash in the high half, in order.
struct Hashed(Vec<u64>);

impl Hashed {
    fn new(run: &Run, table: Table, rows: &[u32]) -> Result<Self> {
        Self::sorted(&hashes(run, table, rows)?, rows, 0)
    }

    /// Of `rows`, those whose hash has `skipped_bits` of 0, so that copies are kept or skipped together.
    fn sorted(hashes: &[u32], rows: &[u32], skipped_bits: u32) -> Result<Self> {
        let kept =
            hashes.iter().zip(rows).filter(|(hash, _)| hash.trailing_zeros() >= skipped_bits);
        let mut keys = collected(kept.map(|(&hash, &row)| u64::from(hash) << 32 | u64::from(row)))?;
        sort_by_high_half(&mut keys)?;
        Ok(Self(keys))
    }

    fn groups(&self) -> impl Iterator<Item = &[u64]> {
        self.0.chunk_by(|a, b| a >> 32 == b >> 32)
    }

    fn tied_pairs(&self) -> f64 {
        self.groups().map(|group| pairs(group.len())).sum()
    }

    /// How many of the rows have the hash of `key`.
    fn matches(&self, key: u64) -> usize {
        let start = self.0.partition_point(|other| other >> 32 < key >> 32);
        self.0[start..].partition_point(|other| other >> 32 == key >> 32)
    }
}

/// Each row's sum of its cells' hashes, from which any one can be taken out again.
fn hashes(run: &Run, table: Table, rows: &[u32]) -> Result<Vec<u32>> {
    run.report(Stage::Preparing, 0, rows.len())?;
    let (mut hashes, mut first) = (filled(rows.len(), 0u32)?, 0);
    for variable in table.0 {
        vectorized!(run.isa, _ => for (hash, &row) in hashes.iter_mut().zip(rows) {
            let cells = variable.rows.row(row as usize).iter().enumerate();
            *hash = cells.fold(*hash, |sum, (at, &cell)| sum.wrapping_add(cell_hash(first + at, cell)));
        });
        first += variable.rows.cols;
    }
    Ok(hashes)
}

/// MurmurHash3's finaliser, after a step of the golden ratio for each column.
#[inline(always)]
fn cell_hash(column: usize, cell: f32) -> u32 {
    let bits = (cell + 0.0).to_bits().wrapping_add((column as u32 + 1).wrapping_mul(0x9e37_79b9));
    let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// How many of each sample's single rows repeat another and, if any do, the leader of every row: the
/// one of its copies that stands for them all.
pub(super) fn find(run: &Run, table: Table, units: &Units) -> Result<([usize; 2], Vec<u32>)> {
    let (count, mut leaders, mut copies) = (units.sample_count(), Vec::new(), [0; 2]);
    for sample in units.samples() {
        let (before, after) =
            (units.rows_of(0..sample.start), units.rows_of(sample.end..units.count()));
        // Of many samples, a few thousand of the other rows show how they tie.
        let step = if count > 2 { (before.len() + after.len()).div_ceil(SCREENED_ROWS) } else { 1 };
        let others = collected(after.iter().chain(before).copied().step_by(step))?;
        let side = usize::from(sample.start > 0);
        copies[side] += join(run, table, [units.rows_of(sample), &others], &mut leaders)?;
    }
    Ok((copies, leaders))
}

/// If `rows` hold repeats, points each at one of its copies in `leaders`, and returns how many point
/// at another. `others` are the rows of the other sample, if there is one.
fn join(
    run: &Run,
    table: Table,
    [rows, others]: [&[u32]; 2],
    leaders: &mut Vec<u32>,
) -> Result<usize> {
    let fewest = FEWEST_PAIRS * rows.len() as f64;
    let all = hashes(run, table, rows)?;
    let has_numbers = table.columns().any(|column| column.role == Feature::VALUE);
    if !has_numbers || estimated_pairs(&all, rows)? < SCREEN_LENIENCE * fewest {
        return Ok(0);
    }

    let hashed = Hashed::sorted(&all, rows, 0)?;
    let Some(most_copies) = most_copies(&hashed)? else { return Ok(0) };
    let ordinary = || hashed.groups().filter(|group| group.len() <= most_copies);
    let found: f64 = ordinary().map(|group| pairs(group.len())).sum();
    let explained =
        |natural: f64| found < fewest || found < EXCESS * natural + CHANCE * libm::sqrt(natural);

    // Two samples of one distribution tie with each other as often as each does within.
    let theirs = Hashed::new(run, table, others)?;
    let between: f64 = ordinary().map(|own| own.len() as f64 * theirs.matches(own[0]) as f64).sum();
    let expected_within = between * (rows.len() - 1) as f64 / (2 * others.len().max(1)) as f64;
    if explained(expected_within) {
        return Ok(0);
    }
    let kept = collected(ordinary().flatten().map(|&key| key as u32))?;
    if explained(natural_pairs(run, table, &kept, ordinary().count(), found)?) {
        return Ok(0);
    }

    if leaders.is_empty() {
        *leaders = collected(0..table.0[0].rows.rows as u32)?;
    }
    for group in ordinary() {
        // The first copy would put the commonest rows first, which would look like a trend.
        let leader = group[(group[0] >> 32) as usize % group.len()] as u32;
        group.iter().for_each(|&key| leaders[key as u32 as usize] = leader);
    }
    Ok(ordinary().map(|group| group.len() - 1).sum())
}

/// The tied pairs among the rows, from those among about [`SCREENED_ROWS`] of them.
fn estimated_pairs(hashes: &[u32], rows: &[u32]) -> Result<f64> {
    let skipped_bits = (rows.len() / SCREENED_ROWS).max(1).ilog2();
    let screened = Hashed::sorted(hashes, rows, skipped_bits)?.tied_pairs();
    Ok(libm::scalbn(screened, skipped_bits as i32))
}

/// The copies past which a row is a point mass, if the ties could come from resampling at all.
fn most_copies(hashed: &Hashed) -> Result<Option<usize>> {
    let mut sizes = collected(hashed.groups().map(<[u64]>::len).filter(|&size| size > 1))?;
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let Some(&common) = sizes.get(FEWEST_REPEATED - 1) else { return Ok(None) };
    let typical = sizes[sizes.len() / 2];
    // Weights with a heavy tail leave their top rows far above the rest too, so a point mass must
    // stand out the more, the more the common rows do.
    let for_heavy_tails = (common / typical).saturating_pow(2).saturating_mul(2);
    Ok((typical <= MOST_COPIES).then(|| common.saturating_mul(POINT_MASS.max(for_heavy_tails))))
}

/// How many of the `tied` pairs among some rows, `distinct` of them different, nature would give.
///
/// That is at least what independent columns would give. Related columns give more, and then many
/// rows agree in all columns but one, as copies never do.
fn natural_pairs(run: &Run, table: Table, rows: &[u32], distinct: usize, tied: f64) -> Result<f64> {
    let (all, step) = (hashes(run, table, rows)?, table.width().div_ceil(LEFT_OUT_COLUMNS));
    let (mut if_unrelated, mut by_near_ties) = (pairs(rows.len()), 0.0f64);
    for (index, column) in table.columns().enumerate() {
        run.report(Stage::Preparing, index, table.width())?;
        let is_left_out = index.is_multiple_of(step) && table.width() > 1;
        if if_unrelated < 1.0 && !is_left_out {
            continue;
        }
        let chance = natural_ties(column, rows, distinct)? / pairs(rows.len());
        if_unrelated *= chance;
        if is_left_out && chance < 1.0 {
            let without =
                |(hash, &row): (&u32, &u32)| hash.wrapping_sub(cell_hash(index, column.at(row)));
            let others = Hashed::sorted(&collected(all.iter().zip(rows).map(without))?, rows, 0)?;
            let near_ties = others.tied_pairs() - tied;
            by_near_ties = by_near_ties.max(near_ties * chance / (1.0 - chance));
        }
    }
    Ok(if_unrelated.max(by_near_ties))
}

/// The pairs of cells that would be equal if none of the `distinct` rows had been repeated.
fn natural_ties(column: Cells, rows: &[u32], distinct: usize) -> Result<f64> {
    let mut cells = collected(rows.iter().map(|&row| column.at(row)))?;
    let lattice = Lattice::of(&mut cells);
    let different_rows_tie = 2 * lattice.distinct < distinct;
    if lattice.distinct <= FEW_VALUES || lattice.is_coarse() || different_rows_tie {
        return Ok(lattice.tied_pairs);
    }
    let mut sizes = collected(cells.chunk_by(|a, b| a == b).map(<[f32]>::len))?;
    let (commonest, &mut usual, _) =
        sizes.select_nth_unstable_by(FEWEST_REPEATED - 1, |a, b| b.cmp(a));
    let masses = commonest.iter().filter(|&&size| size > POINT_MASS * usual);
    let in_masses: f64 = masses.map(|&size| pairs(size)).sum();
    // Each value has two neighbours, so a smooth density gives half as many ties as adjacent pairs.
    Ok(0.5 * lattice.adjacent_pairs + in_masses)
}
