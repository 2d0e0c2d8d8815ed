//! The work of `auto`, cut into tiles and shared out among threads.

use super::findings::Findings;
use super::neighbours;
use super::permuted::Permuted;
use super::plan::{self, Block, Resampling};
use super::products::{Product, Tile};
use super::rotated::{self, Rotated};
use super::tallies::{Numbering, Tallies, Totals};
use super::variable::Variable;
use super::weights::Family;
use crate::Result;
use crate::independence::paired::Paired;
use crate::numeric::lanes::{LANES, padded};
use crate::resample::{labels::Scheme, pairing::Pairing, significance::Rules};
use crate::runtime::buffer::push;
use crate::runtime::workers::{Stage, Tasks};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Terms of either side in a tile, at most, so that their values stay in the cache.
pub(super) const TILE_TERMS: usize = 128;
/// Products in a tile, at most, so that threads can share a wide table.
const MOST_PRODUCTS: usize = 96 * 96;
/// Rough multiply-adds in a tile.
const TILE_COST: usize = 1 << 24;

pub(super) enum Resamples<'a> {
    Permuted(Permuted),
    /// With the independent rows that the series is worth.
    Rotated(Rotated<'a>, f64),
}

impl<'a> Resamples<'a> {
    pub fn new(paired: &'a Paired, variables: &[Variable; 2]) -> Result<(Self, Rules)> {
        let (run, units, rows) = (&paired.run, &paired.units, paired.units.rows.len());
        let (resamples, alpha) = (paired.options.resamples, paired.options.alpha);
        if let Some(series) = units.series {
            let rotated = Self::Rotated(
                Rotated::new(run, units, resamples)?,
                rows as f64 / series.inflation[0] * units.evenness(&units.rows),
            );
            return Ok((rotated, Rules::new(alpha, units, Scheme::SignFlips, true)?));
        }
        let pairing =
            Pairing::of_whole_layers(run, units, resamples, alpha, plan::most_slots(variables))?;
        let rules = pairing.rules;
        Ok((Self::Permuted(Permuted::new(pairing, units)?), rules))
    }
}

/// Cuts the blocks into tiles of about `most` products.
fn tiles<'a>(
    variables: &'a [Variable<'a>; 2],
    blocks: &'a [Block],
    most: usize,
) -> Result<Vec<(Family, Tile<'a>)>> {
    let mut tiles = Vec::new();
    for Block { family, terms, rows } in blocks {
        let whole = Tile { variables, terms: [&terms[0], &terms[1]], rows: *rows };
        let [narrow, wide] = whole.sides();
        // A square tile evaluates the fewest terms for its products.
        let height = terms[narrow].len().clamp(1, most.isqrt().min(most / LANES).min(TILE_TERMS));
        let width =
            (most / height / LANES * LANES).min(TILE_TERMS).min(padded(terms[wide].len().max(1)));
        for few in terms[narrow].chunks(height) {
            for many in terms[wide].chunks(width) {
                let terms = if narrow == 0 { [few, many] } else { [many, few] };
                push(&mut tiles, (*family, Tile { terms, ..whole }))?;
            }
        }
    }
    Ok(tiles)
}

/// Every statistic, and what points to each column.
pub(super) fn compute(
    paired: &Paired,
    numbering: Numbering,
    resamples: &Resamples,
) -> Result<(Totals, Findings)> {
    let (run, variables) = (&paired.run, numbering.variables);
    let (resampling, most) = match resamples {
        Resamples::Permuted(permuted) => {
            let most = permuted.tile_products().unwrap_or(MOST_PRODUCTS).min(MOST_PRODUCTS);
            (Resampling::Permutations { slots: permuted.pairing.slots }, most)
        }
        &Resamples::Rotated(_, worth) => (Resampling::Rotations { worth }, rotated::TILE_PRODUCTS),
    };
    let blocks = plan::blocks(variables, resampling)?;
    let tiles = tiles(variables, &blocks, most)?;

    let mut findings = Findings::new(numbering.x_columns + paired.encodings[1].columns.len())?;
    let (mut all, mut merged) = (Tallies::default(), Ok(()));
    run.fold(
        Tasks { stage: Stage::Resampling, count: tiles.len(), cost: TILE_COST },
        || Ok(Tallies::default()),
        |run, tallies, task| {
            let (family, tile) = tiles[task];
            let visit = &mut |products: &[Product], evidence: &[[f32; LANES]]| {
                tallies.add(run.isa, numbering, family, products, evidence)
            };
            match resamples {
                Resamples::Permuted(permuted) => permuted.cross(run, tile, visit),
                Resamples::Rotated(rotated, _) => rotated.cross(run, tile, visit),
            }
        },
        |tallies, _| {
            merged = all.merge(core::mem::take(tallies), numbering, &mut findings);
            if merged.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    )?;
    merged?;

    let mut totals = all.totals(run.isa, paired.units.layout.has_blocks())?;
    if let Resamples::Permuted(Permuted { pairing, .. }) = resamples {
        let tasks = Tasks { stage: Stage::Resampling, count: 2, cost: TILE_COST };
        let found =
            run.map(tasks, |run, side| neighbours::statistics(run, variables, pairing, side))?;
        totals.statistics.extend(found.into_iter().flatten());
    }
    Ok((totals, findings))
}
