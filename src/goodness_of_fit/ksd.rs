//! The kernel Stein discrepancy (Liu and others 2016; Chwialkowski and others 2016):
//!
//! KSD² = mean of h(xᵢ, xⱼ) over i ≠ j,
//!
//! for the Stein kernel h. The wild bootstrap multiplies each term by random signs wᵢwⱼ.

use super::model::Model;
use super::modelled::{Modelled, NullLaw};
use crate::design::units::Units;
use crate::kernel::stein::{Scored, Stein};
use crate::limits;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, PADDING, Size};
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::Matrix;
use crate::resample::labels::Scheme;
use crate::resample::quadratic::{PairSums, Request, Tiles, pair_sums};
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::{isa::Isa, workers::Run};
use crate::{Options, Outcome, Result, Sample, SteinKernel};
use alloc::vec::Vec;
use core::ops::Range;

/// Values within this share of the size of the kernel's values are ties: one rounding of f32.
const TIE: f64 = 1e-7;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 8,
        name: "ksd",
        title: "Kernel Stein discrepancy test",
        statistic: "unbiased KSD^2",
        takes: &["bandwidth", "kernel"],
        most_rows: limits::QUADRATIC_ROWS,
        ..About::new(Question::GoodnessOfFit, 20)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    // The scores, and a copy and a transpose of both the rows and the scores.
    let tables = 5.0 * F32 * (size.rows + PADDING) * size.padded_columns();
    size.median_distance() + size.quadratic_resampling() + tables
}

/// The KSD test, with the inverse multiquadric kernel by default. Its time grows with the square
/// of the rows.
pub fn ksd(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    Modelled::test(&DEFINITION, sample, model, options, test)
}

fn test(modelled: &mut Modelled) -> Result<Outcome> {
    let (run, data, units) = (&modelled.run, modelled.data(), &modelled.units);
    let (rules, stein) = (modelled.rules(units, true)?, modelled.stein(SteinKernel::Imq)?);
    let own_pairs = collected(units.rows.iter().map(|&row| [row, row]))?;
    let mut diagonal = reserved(own_pairs.len())?;
    for pairs in own_pairs.chunks(LANES) {
        diagonal.extend_from_slice(&stein.pairs(run.isa, data, pairs)[..pairs.len()]);
    }
    let (values, sums) = flipped(run, stein, data, units, (modelled.flips(), &diagonal))?;
    let rules = rules.with_tolerance(TIE * sums.magnitude);
    let simulated = |run: &Run, data: Scored, units: &Units| {
        Ok(flipped(run, stein, data, units, (0, &[]))?.0[0])
    };
    let (unit, count) = (modelled.statistic_unit(stein.kind), units.rows.len() as f64);
    let noise = diagonal.into_iter().map(f64::from).sum::<f64>() / (count * count);
    let significance = modelled
        .significance(values, rules, units, NullLaw::quadratic(noise), simulated)?
        .scaled(unit);

    let biased = 2.0 * sums.total / (count * count) + noise;
    let mut row_witness = filled(data.rows.rows, 0.0)?;
    units
        .rows
        .iter()
        .zip(&sums.weighted)
        .for_each(|(&row, mean)| row_witness[row as usize] = unit * mean);
    Ok(Outcome {
        biased_statistic: Some(unit * biased),
        row_witness,
        ..modelled.outcome(units, significance, stein.bandwidth)?
    })
}

struct SteinTiles {
    stein: Stein,
    /// The rows and the scores, and each transposed.
    tables: [[Matrix; 2]; 2],
}

impl Tiles for SteinTiles {
    fn fill(&self, isa: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
        let [rows, scores] = self
            .tables
            .each_ref()
            .map(|table| table[0].view().row_range(columns.start, columns.len()));
        let others = Scored { rows, scores };
        let [rows, scores] =
            self.tables.each_ref().map(|table| table[1].view().col_range(top, LANES));
        self.stein.tile(isa, Scored { rows, scores }, others, out.data_mut());
    }
}

/// KSD² as observed and in each resample. Those need the `diagonal`: each row's h with itself.
fn flipped(
    run: &Run,
    stein: Stein,
    data: Scored,
    units: &Units,
    (resamples, diagonal): (usize, &[f32]),
) -> Result<(Vec<f64>, PairSums)> {
    let count = units.rows.len();
    let table = |source| -> Result<[Matrix; 2]> {
        let mut rows = Matrix::packed(count, data.rows.cols)?;
        let transposed = Matrix::transposed(rows.gather(source, &units.rows))?;
        Ok([rows, transposed])
    };
    let tiles = SteinTiles { stein, tables: [table(data.rows)?, table(data.scores)?] };
    let mut weights = Matrix::zeros(1, count)?;
    weights.row_mut(0).fill(1.0 / (count - 1) as f32);
    let request = Request {
        scheme: Scheme::SignFlips,
        resamples,
        offset: 0.0,
        weights: weights.data(),
        diagonal: &|row| diagonal[row],
    };
    let sums = pair_sums(run, &tiles, units, request)?;
    let pairs = count as f64 * (count - 1) as f64 / 2.0;
    Ok((sums.values(|signs| (sums.total - 2.0 * signs.mixed()) / pairs)?, sums))
}
