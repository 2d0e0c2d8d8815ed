//! What `mmd` and `energy` share: a kernel's means within and between the samples.

use super::pooled::{Pooled, contrast_weights};
use crate::design::units::Units;
use crate::kernel::Kernel;
use crate::method::memory::{F32, PADDING, Size};
use crate::method::options::Options;
use crate::numeric::lanes::LANES;
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::labels::Scheme;
use crate::resample::quadratic::{Labelled, PairSums, Request, Tiles, pair_sums};
use crate::resample::significance::Significance;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{isa::Isa, workers::Run};
use crate::witness::{forms::Expansion, function::Function};
use crate::{Outcome, Result};
use core::ops::Range;

/// The most bytes that a test on all pairs of rows takes.
pub(super) fn memory(size: &Size, _: &Options) -> f64 {
    let copies_of_rows = 4.0 * F32 * (size.rows + PADDING) * size.padded_columns();
    size.median_distance() + size.quadratic_resampling() + copies_of_rows
}

/// Some units' rows, laid out for the kernel.
pub(super) struct Pairwise<'a> {
    kernel: Kernel,
    units: &'a Units,
    rows: Matrix,
    /// The rows again, one in each column, and then a row of weights: 1/n in X and −1/m in Y.
    /// This is also the saved witness.
    expansion: Matrix,
}

impl Tiles for Pairwise<'_> {
    fn fill(&self, isa: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
        let strip = self.expansion.top(self.rows.cols).col_range(top, LANES);
        let rows = self.rows.view().row_range(columns.start, columns.len());
        self.kernel.evaluate(isa, rows, strip, out.target());
    }
}

/// MMD² of a kernel under each labeling.
pub(super) struct Discrepancy {
    sums: PairSums,
    offset: f64,
    /// k(a, a), less the offset.
    diagonal: f64,
    rows: usize,
}

impl Discrepancy {
    /// The V-statistic counts each row with itself, and the U-statistic does not. Neither changes
    /// when a constant is taken from the kernel.
    pub fn value(&self, labelled: &Labelled, biased: bool) -> f64 {
        let (n, m) = (labelled.marked_rows as f64, (self.rows - labelled.marked_rows) as f64);
        let within = |pairs: f64, n: f64| match biased {
            true => (2.0 * pairs + n * self.diagonal) / (n * n),
            false => 2.0 * pairs / (n * (n - 1.0).max(1.0)),
        };
        let unmarked = self.sums.total - labelled.both - labelled.mixed();
        within(labelled.both, n) + within(unmarked, m) - 2.0 * labelled.mixed() / (n * m)
    }

    pub fn observed(&self, biased: bool) -> f64 {
        self.value(&self.sums.labelings[0], biased)
    }
}

impl<'a> Pairwise<'a> {
    pub fn new(kernel: Kernel, prepared: View, units: &'a Units) -> Result<Self> {
        let (count, cols, first) = (units.rows.len(), prepared.cols, units.sides().0.len());
        let mut rows = Matrix::packed(count, cols)?;
        let mut expansion = Matrix::zeros(cols + 1, count)?;
        expansion.transpose_from(rows.gather(prepared, &units.rows));
        contrast_weights(expansion.row_mut(cols), first);
        Ok(Self { kernel, units, rows, expansion })
    }

    pub fn discrepancy(&self, run: &Run, resamples: usize) -> Result<Discrepancy> {
        let (units, count) = (self.units, self.rows.rows);
        // A typical kernel value, from rows spread over both samples.
        let probes = collected((0..count as u32).step_by(count.div_ceil(64)))?;
        let (probes, mut values) =
            (Matrix::gathered(self.rows.view(), &probes)?, Matrix::zeros(64, 64)?);
        self.kernel.evaluate(
            run.isa,
            probes.view(),
            Matrix::transposed(probes.view())?.view(),
            values.target(),
        );
        let pairs = (0..probes.rows).flat_map(|row| &values.row(row)[..row]);
        let offset = pairs.map(|&value| f64::from(value)).sum::<f64>()
            / (probes.rows * (probes.rows - 1) / 2) as f64;

        let offset = f64::from(offset as f32);
        let diagonal = f64::from(matches!(self.kernel, Kernel::Gaussian(_))) - offset;
        let request = Request {
            scheme: Scheme::Permutation,
            resamples,
            offset: offset as f32,
            weights: self.expansion.padded_row(self.rows.cols),
            diagonal: &|_| diagonal as f32,
        };
        Ok(Discrepancy {
            sums: pair_sums(run, self, units, request)?,
            offset,
            diagonal,
            rows: count,
        })
    }

    /// The test. `factor` takes kernel values to the units that are reported.
    pub fn test(&self, pooled: &Pooled, biased: bool, factor: f64) -> Result<Outcome> {
        let (run, rules) = (&pooled.run, pooled.rules(self.units, true)?);
        let found = self.discrepancy(run, pooled.options.resamples)?;
        let values = found.sums.values(|labelled| found.value(labelled, biased))?;
        let tolerance = 1e-6 * found.sums.magnitude + 1e-9 * found.offset.abs();
        let significance =
            Significance::from_values(values, rules.with_tolerance(tolerance))?.scaled(factor);

        let (cols, count) = (self.rows.cols, self.rows.rows);
        let function = Function::Expansion(Expansion {
            kernel: self.kernel,
            centres: self.expansion.top(cols),
            weights: self.expansion.padded_row(cols),
            factor,
            offset: 0.0,
        });
        let row_witness = if count < pooled.rows.rows {
            function.at_rows(run, pooled.rows.view())?
        } else {
            let mut values = filled(count, 0.0)?;
            for ((&row, sum), &weight) in
                self.units.rows.iter().zip(&found.sums.weighted).zip(self.expansion.row(cols))
            {
                values[row as usize] = factor * (sum + f64::from(weight) * found.diagonal);
            }
            values
        };
        Ok(Outcome {
            biased_statistic: (!biased).then(|| found.observed(true)),
            witness: Some(pooled.witness(function)?),
            row_witness,
            ..pooled.outcome(self.units, significance)?
        })
    }
}
