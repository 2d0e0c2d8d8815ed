//! The Hilbert-Schmidt independence criterion (Gretton and others 2005), biased:
//!
//! HSIC = (1/n²) Σ K̃ᵢⱼ L̃ᵢⱼ,
//!
//! for the doubly centred Gaussian kernel matrices of X and Y. A task takes one layer of rows
//! against 16 others, one in each lane, so no n × n matrix is held.

use super::centring::{Centring, TIE};
use super::paired::Paired;
use super::product_kernel::ProductKernel;
use crate::kernel::Kernel;
use crate::limits;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, F64, Size};
use crate::numeric::lanes::{LANES, dot, load, splat, store};
use crate::numeric::matrix::Matrix;
use crate::resample::{pairing::Pairing, significance::Significance};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::{Options, Outcome, Result, Sample};
use alloc::vec::Vec;
use core::{cmp::Ordering, ops::ControlFlow};

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 12,
        name: "hsic",
        title: "Hilbert-Schmidt independence test",
        statistic: "HSIC",
        takes: &["bandwidth", "y_bandwidth"],
        most_rows: limits::HSIC_ROWS,
        ..About::new(Question::Independence, 4)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    let copies_of_rows = (4.0 * F32 * size.rows + 4608.0) * size.padded_columns();
    let values = 64.0 * size.labelings;
    let tiles_and_sums = size.threads * (700_000.0 + F64 * size.labelings);
    size.median_distance() + copies_of_rows + values + tiles_and_sums
}

/// The HSIC test, at median bandwidths by default. Its time grows with the square of the rows.
pub fn hsic(x: Sample, y: Sample, options: &Options) -> Result<Outcome> {
    Paired::test(&DEFINITION, x, y, options, test)
}

fn test(paired: &Paired) -> Result<Outcome> {
    let (run, pairing) = (&paired.run, paired.pairing(&paired.units)?);
    let [k, l] = paired.variables().map(|variable| Centring::new(run, variable, &pairing.rows));
    let centrings = [k?, l?];
    let (significance, row_witness) = match paired.units.series {
        Some(_) => ProductKernel::new(&centrings, &paired.units)?.test(paired, pairing.rules)?,
        None => permuted(run, &pairing, &centrings)?,
    };
    let bandwidths = centrings.map(|centring| centring.bandwidth);
    Ok(Outcome { row_witness, ..paired.outcome(&pairing, significance, bandwidths)? })
}

/// The significance of permutations, and each row's share in the evidence.
fn permuted(
    run: &Run,
    pairing: &Pairing,
    centrings: &[Centring; 2],
) -> Result<(Significance, Vec<f64>)> {
    let [k, l] = centrings.each_ref().map(|centring| Centred::new(centring, pairing));
    let (kernels, slots, rows) = ([k?, l?], pairing.slots, pairing.rows.len() as f64);

    let blocks = collected(
        (0..pairing.layers())
            .flat_map(|layer| (0..=layer / LANES).map(move |group| (layer, group))),
    )?;
    let tasks = Tasks {
        stage: Stage::Resampling,
        count: blocks.len(),
        cost: slots * slots * LANES * pairing.count(),
    };
    let ordered_pairs = rows * rows;
    let mut values = filled(pairing.count(), 0.0)?;
    let mut shares = filled(centrings[0].rows.rows, 0.0)?;
    // By Cauchy and Schwarz, no permutation's terms add up to more than this.
    let mut size = 0.0;
    let isa = run.isa;
    let scratch = || {
        let table = || Matrix::zeros(slots, slots * LANES);
        Ok(([table()?, table()?], filled(pairing.count(), 0.0)?))
    };
    let work = |run: &Run, (tables, sums): &mut ([Matrix; 2], Vec<f64>), task: usize| {
        let (layer, group) = blocks[task];
        // A pair of different layers stands for its mirror image too.
        let mirror = core::array::from_fn(|lane| match (group * LANES + lane).cmp(&layer) {
            Ordering::Less => 2.0,
            Ordering::Equal => 1.0,
            Ordering::Greater => 0.0,
        });
        kernels[0].table(run.isa, pairing, blocks[task], mirror, &mut tables[0]);
        kernels[1].table(run.isa, pairing, blocks[task], [1.0; LANES], &mut tables[1]);
        pairing.pair_sums(run.isa, &tables[0], &tables[1], sums);
        Ok(())
    };
    run.fold(tasks, scratch, work, |([k, l], sums), task| {
        values.iter_mut().zip(sums).for_each(|(value, sum)| *value += *sum / ordered_pairs);
        let [k_squares, l_squares] = [&*k, &*l].map(|table| dot(isa, table.data(), table.data()));
        size += libm::sqrt(k_squares * l_squares) / ordered_pairs;
        add_shares(pairing, blocks[task], [k, l], 0.5 / rows, &mut shares);
        ControlFlow::Continue(())
    })?;
    let significance = Significance::from_values(values, pairing.rules.with_tolerance(TIE * size))?;
    Ok((significance, shares))
}

/// Credits each product of a block to both of its rows.
fn add_shares(
    pairing: &Pairing,
    (layer, group): (usize, usize),
    [k, l]: [&Matrix; 2],
    factor: f64,
    shares: &mut [f64],
) {
    let mut credit = |layer: usize, slot: usize, amount: f32| {
        if let Some(Some(row)) = pairing.places.get(layer * pairing.slots + slot) {
            shares[*row as usize] += factor * f64::from(amount);
        }
    };
    for slot in 0..pairing.slots {
        credit(layer, slot, k.row(slot).iter().zip(l.row(slot)).map(|(k, l)| k * l).sum());
    }
    for column in 0..k.cols {
        let amount = (0..k.rows).map(|i| k.row(i)[column] * l.row(i)[column]).sum();
        credit(group * LANES + column % LANES, column / LANES, amount);
    }
}

/// One variable's doubly centred kernel, laid out by a pairing.
struct Centred {
    bandwidth: f64,
    /// The row at each place.
    rows: Matrix,
    /// For each 16 layers, their rows in columns, slot by slot; then a row of each one's mean
    /// kernel value less half the grand mean; then a row that is 1 where there is a row at all.
    groups: Vec<Matrix>,
}

impl Centred {
    fn new(centring: &Centring, pairing: &Pairing) -> Result<Self> {
        let (prepared, bandwidth) = (centring.rows, centring.bandwidth);
        let mut groups = Vec::new();
        for places in pairing.places.chunks(LANES * pairing.slots) {
            let mut group = Matrix::zeros(prepared.cols + 2, pairing.slots * LANES)?;
            for (at, row) in
                places.iter().enumerate().filter_map(|(at, row)| Some((at, (*row)? as usize)))
            {
                let extras = [centring.means[row], 1.0];
                for (line, &value) in prepared.row(row).iter().chain(&extras).enumerate() {
                    group.row_mut(line)[at % pairing.slots * LANES + at / pairing.slots] = value;
                }
            }
            crate::runtime::buffer::push(&mut groups, group)?;
        }
        let rows = Matrix::gathered(
            prepared,
            &collected(pairing.places.iter().map(|row| row.unwrap_or(0)))?,
        )?;
        Ok(Self { bandwidth, rows, groups })
    }

    fn table(
        &self,
        isa: Isa,
        pairing: &Pairing,
        (layer, group): (usize, usize),
        weights: [f32; LANES],
        out: &mut Matrix,
    ) {
        let (columns, others, own) =
            (self.rows.cols, &self.groups[group], &self.groups[layer / LANES]);
        let rows = self.rows.view().row_range(layer * pairing.slots, pairing.slots);
        Kernel::Gaussian(self.bandwidth).evaluate(isa, rows, others.top(columns), out.target());
        vectorized!(isa, simd => for slot in 0..pairing.slots {
            let at = slot * LANES + layer % LANES;
            let own_mean = splat(simd, own.row(columns)[at]);
            let weights = load(simd, &weights) * own.row(columns + 1)[at];
            let means = others.row(columns).chunks_exact(LANES);
            let presence = others.row(columns + 1).chunks_exact(LANES);
            for (values, (means, present)) in out.row_mut(slot).chunks_exact_mut(LANES).zip(means.zip(presence)) {
                let centred = load(simd, values) - own_mean - load(simd, means);
                store(centred * load(simd, present) * weights, values);
            }
        });
    }
}
