//! The sums over pairs of rows behind HSIC, a block at a time, so that no n × n matrix is held.
//!
//! A block is one layer of a [`Pairing`] against a group of 16 layers, one in each lane.

use super::centring::Centring;
use crate::Result;
use crate::kernel::Kernel;
use crate::numeric::lanes::{LANES, dot, load, splat, store};
use crate::numeric::matrix::Matrix;
use crate::resample::pairing::Pairing;
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::ControlFlow;

#[derive(Clone, Copy)]
struct Block {
    layer: usize,
    group: usize,
}

impl Block {
    /// How often each lane's pairs count. A pair of different layers is visited once, from the
    /// later one, and stands for its mirror image too.
    fn multiplicities(self) -> [f32; LANES] {
        core::array::from_fn(|lane| match self.layer.cmp(&(self.group * LANES + lane)) {
            Ordering::Less => 0.0,
            Ordering::Equal => 1.0,
            Ordering::Greater => 2.0,
        })
    }
}

/// One block's part of the sums over pairs.
pub(super) struct Tile<'a> {
    isa: Isa,
    pairing: &'a Pairing,
    block: Block,
    /// K̃ times each pair's multiplicity, and L̃.
    tables: &'a [Matrix; 2],
    /// Σ K̃ᵢⱼ L̃ᵢⱼ, under each permutation of Y.
    pub sums: &'a [f64],
}

impl Tile<'_> {
    /// ‖K̃‖ ‖L̃‖, which bounds every one of the sums.
    pub fn magnitude(&self) -> f64 {
        let [k, l] = self.tables.each_ref().map(|table| dot(self.isa, table.data(), table.data()));
        libm::sqrt(k * l)
    }

    /// Adds `factor` times each observed product K̃ᵢⱼ L̃ᵢⱼ to the shares of both of its rows.
    pub fn add_shares(&self, factor: f64, shares: &mut [f64]) {
        let (pairing, Block { layer, group }, [k, l]) = (self.pairing, self.block, self.tables);
        let mut credit = |layer: usize, slot: usize, amount: f32| {
            if let Some(Some(row)) = pairing.places.get(layer * pairing.slots + slot) {
                shares[*row as usize] += factor * f64::from(amount);
            }
        };
        for slot in 0..pairing.slots {
            let products = k.row(slot).iter().zip(l.row(slot)).map(|(k, l)| k * l);
            credit(layer, slot, products.sum());
        }
        for column in 0..k.cols {
            let (slot, lane) = (column / LANES, column % LANES);
            let products = (0..k.rows).map(|i| k.row(i)[column] * l.row(i)[column]);
            credit(group * LANES + lane, slot, products.sum());
        }
    }
}

/// Gives `merge` every tile, in one order whatever the threads.
pub(super) fn each_tile(
    run: &Run,
    pairing: &Pairing,
    [x, y]: &[Centring; 2],
    mut merge: impl FnMut(Tile) + Send,
) -> Result<()> {
    let (k, l) = (Centred::new(x, pairing)?, Centred::new(y, pairing)?);
    let (isa, slots) = (run.isa, pairing.slots);
    let blocks_of = |layer| (0..=layer / LANES).map(move |group| Block { layer, group });
    let blocks = collected((0..pairing.layers()).flat_map(blocks_of))?;
    let cost = slots * slots * LANES * pairing.count();
    let tasks = Tasks { stage: Stage::Resampling, count: blocks.len(), cost };
    let scratch = || {
        let table = || Matrix::zeros(slots, slots * LANES);
        Ok(([table()?, table()?], filled(pairing.count(), 0.0)?))
    };
    let work = |_: &Run, (tables, sums): &mut ([Matrix; 2], Vec<f64>), task: usize| {
        let block = blocks[task];
        k.table(isa, slots, block, block.multiplicities(), &mut tables[0]);
        l.table(isa, slots, block, [1.0; LANES], &mut tables[1]);
        pairing.pair_sums(isa, &tables[0], &tables[1], sums);
        Ok(())
    };
    run.fold(tasks, scratch, work, |(tables, sums), task| {
        merge(Tile { isa, pairing, block: blocks[task], tables, sums });
        ControlFlow::Continue(())
    })
}

/// One variable's doubly centred kernel, laid out by a pairing.
struct Centred {
    bandwidth: f64,
    /// The row at each place.
    rows: Matrix,
    /// For each 16 layers, their rows in columns, slot by slot; then a row of each one's
    /// [`Centring::means`]; then a row that is 1 where there is a row at all.
    groups: Vec<Matrix>,
}

impl Centred {
    fn new(centring: &Centring, pairing: &Pairing) -> Result<Self> {
        let (prepared, slots) = (centring.rows, pairing.slots);
        let mut groups = Vec::new();
        for places in pairing.places.chunks(LANES * slots) {
            let mut group = Matrix::zeros(prepared.cols + 2, slots * LANES)?;
            for (place, row) in places.iter().enumerate() {
                let Some(row) = row.map(|row| row as usize) else { continue };
                let (lane, slot) = (place / slots, place % slots);
                let extras = [centring.means[row], 1.0];
                for (line, &value) in prepared.row(row).iter().chain(&extras).enumerate() {
                    group.row_mut(line)[slot * LANES + lane] = value;
                }
            }
            push(&mut groups, group)?;
        }
        let placed = collected(pairing.places.iter().map(|row| row.unwrap_or(0)))?;
        let rows = Matrix::gathered(prepared, &placed)?;
        Ok(Self { bandwidth: centring.bandwidth, rows, groups })
    }

    /// Writes a block of K̃, times each lane's weight, and 0 where a slot is empty.
    fn table(&self, isa: Isa, slots: usize, block: Block, weights: [f32; LANES], out: &mut Matrix) {
        let (columns, layer) = (self.rows.cols, block.layer);
        let (own, others) = (&self.groups[layer / LANES], &self.groups[block.group]);
        let (own_means, own_present) = (own.row(columns), own.row(columns + 1));
        let (other_means, others_present) = (others.row(columns), others.row(columns + 1));
        let rows = self.rows.view().row_range(layer * slots, slots);
        Kernel::Gaussian(self.bandwidth).evaluate(isa, rows, others.top(columns), out.target());
        vectorized!(isa, simd => for slot in 0..slots {
            let place = slot * LANES + layer % LANES;
            let own_mean = splat(simd, own_means[place]);
            let weights = load(simd, &weights) * own_present[place];
            let others = other_means.chunks_exact(LANES).zip(others_present.chunks_exact(LANES));
            let kernels = out.row_mut(slot).chunks_exact_mut(LANES);
            for (kernel, (other_mean, present)) in kernels.zip(others) {
                let centred = load(simd, kernel) - own_mean - load(simd, other_mean);
                store(centred * load(simd, present) * weights, kernel);
            }
        });
    }
}
