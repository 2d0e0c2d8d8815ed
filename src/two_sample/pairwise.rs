//! What `mmd` and `energy` share: a kernel's means within and between the samples.

use super::between::Between;
use super::pooled::Pooled;
use crate::design::units::Units;
use crate::kernel::Kernel;
use crate::method::memory::{F32, PADDING, Size};
use crate::method::options::Options;
use crate::numeric::lanes::LANES;
use crate::numeric::{matrix::Matrix, view::View};
use crate::resample::quadratic::{Labelled, PairSums, Request, Tiles, cell_sums, pair_sums};
use crate::resample::significance::Significance;
use crate::resample::{cells::Partition, labels::Scheme};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{isa::Isa, workers::Run};
use crate::witness::{forms::Expansion, function::Function};
use crate::{Outcome, Result};
use core::ops::Range;

/// The most bytes that a test on all pairs of rows takes.
pub(super) fn memory(size: &Size, _: &Options) -> f64 {
    let copies_of_rows = 4.0 * F32 * (size.rows + PADDING) * size.padded_columns();
    size.median_distance() + size.quadratic_resampling() + size.cell_pairs() + copies_of_rows
}

/// Values are ties within this share of the mean size of their terms, which are summed in f32. The
/// offset's share is for terms that are all 0 once it is taken out.
const TIE: f64 = 1e-6;
const TIE_OF_OFFSET: f64 = 1e-9;

/// Some units' rows, laid out for the kernel.
pub(super) struct Pairwise<'a> {
    kernel: Kernel,
    units: &'a Units,
    /// The units' rows, in the order in which they are laid out.
    order: &'a [u32],
    rows: Matrix,
    /// The rows again, one in each column, and then a row of weights: each row's share of X, or
    /// less its share of Y.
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
        Self::in_order(kernel, prepared, units, &units.rows)
    }

    fn in_order(
        kernel: Kernel,
        prepared: View,
        units: &'a Units,
        order: &'a [u32],
    ) -> Result<Self> {
        let (count, cols, (x, y)) = (order.len(), prepared.cols, units.sides());
        let mut rows = Matrix::packed(count, cols)?;
        let mut expansion = Matrix::zeros(cols + 1, count)?;
        expansion.transpose_from(rows.gather(prepared, order));
        let (first_of_y, masses) = (y.iter().min(), [units.mass(x) as f32, -units.mass(y) as f32]);
        for (weight, row) in expansion.row_mut(cols).iter_mut().zip(order) {
            *weight = units.weight(*row) / masses[usize::from(Some(row) >= first_of_y)];
        }
        Ok(Self { kernel, units, order, rows, expansion })
    }

    /// The kernel's mean over pairs of a few rows, spread over both samples.
    fn typical_value(&self, isa: Isa) -> Result<f32> {
        const PROBES: usize = 64;
        let count = self.rows.rows;
        let chosen = collected((0..count as u32).step_by(count.div_ceil(PROBES)))?;
        let probes = Matrix::gathered(self.rows.view(), &chosen)?;
        let (centres, mut values) =
            (Matrix::transposed(probes.view())?, Matrix::zeros(PROBES, PROBES)?);
        self.kernel.evaluate(isa, probes.view(), centres.view(), values.target());
        let below_diagonal = (0..probes.rows).flat_map(|row| &values.row(row)[..row]);
        let sum: f64 = below_diagonal.map(|&value| f64::from(value)).sum();
        let pairs = probes.rows * (probes.rows - 1) / 2;
        Ok((sum / pairs as f64) as f32)
    }

    /// Gives `sum` the request for the kernel's sums. Returns what it finds, and the offset and diagonal.
    fn requested<T>(
        &self,
        run: &Run,
        resamples: usize,
        sum: impl FnOnce(Request) -> Result<T>,
    ) -> Result<(T, [f64; 2])> {
        let offset = f64::from(self.typical_value(run.isa)?);
        let diagonal = f64::from(matches!(self.kernel, Kernel::Gaussian(_))) - offset;
        let request = Request {
            scheme: Scheme::Permutation,
            resamples,
            offset: offset as f32,
            weights: self.expansion.padded_row(self.rows.cols),
            diagonal: &|_| diagonal as f32,
        };
        Ok((sum(request)?, [offset, diagonal]))
    }

    /// For two samples whose rows all count alike.
    pub fn discrepancy(&self, run: &Run, resamples: usize) -> Result<Discrepancy> {
        let (sums, [offset, diagonal]) =
            self.requested(run, resamples, |request| pair_sums(run, self, self.units, request))?;
        Ok(Discrepancy { sums, offset, diagonal, rows: self.rows.rows })
    }

    /// The test of some `units`. `factor` takes kernel values to the units that are reported.
    pub fn test(
        pooled: &Pooled,
        kernel: Kernel,
        units: &Units,
        biased: bool,
        factor: f64,
    ) -> Result<Outcome> {
        let (run, resamples, prepared) =
            (&pooled.run, pooled.options.resamples, pooled.rows.view());
        let rules = pooled.rules(units, true)?;
        let judge = |found: &Discrepancy, values, scale: f64| {
            let tolerance = TIE * found.sums.magnitude + TIE_OF_OFFSET * found.offset.abs();
            let significance =
                Significance::from_values(values, rules.with_tolerance(scale * tolerance))?;
            pooled.outcome(units, significance.scaled(factor))
        };
        if units.layout.is_empty() {
            let pairwise = Pairwise::new(kernel, prepared, units)?;
            let found = pairwise.discrepancy(run, resamples)?;
            let values = found.sums.values(|labelled| found.value(labelled, biased))?;
            let biased_statistic = (!biased).then(|| found.observed(true));
            let outcome = Outcome { biased_statistic, ..judge(&found, values, 1.0)? };
            return pairwise.with_witness(pooled, &found, factor, outcome);
        }

        let partition = Partition::new(run, units)?;
        let pairwise = Pairwise::in_order(kernel, prepared, units, &partition.rows)?;
        let sum = |request: Request| cell_sums(run, &pairwise, units, &partition.cells, &request);
        let ((sums, by_cells), [offset, diagonal]) = pairwise.requested(run, 0, sum)?;
        let found = Discrepancy { sums, offset, diagonal, rows: units.rows.len() };
        let between = Between::new(run, (units, &partition), (by_cells, diagonal), resamples)?;
        let bias = if biased { 0.0 } else { between.bias };
        let values = collected(between.values.iter().map(|value| value - bias))?;
        let biased_statistic = (!biased).then_some(between.values[0]);
        let mut outcome = Outcome { biased_statistic, ..judge(&found, values, between.scale)? };
        if units.sample_count() == 2 {
            return pairwise.with_witness(pooled, &found, factor, outcome);
        }
        let p_values = between.p_values(run, outcome.p_value)?;
        outcome
            .groups
            .iter_mut()
            .zip(p_values)
            .for_each(|(group, p_value)| group.p_value = p_value);
        Ok(outcome)
    }

    fn with_witness(
        &self,
        pooled: &Pooled,
        found: &Discrepancy,
        factor: f64,
        outcome: Outcome,
    ) -> Result<Outcome> {
        let (cols, count) = (self.rows.cols, self.rows.rows);
        let function = Function::Expansion(Expansion {
            kernel: self.kernel,
            centres: self.expansion.top(cols),
            weights: self.expansion.padded_row(cols),
            factor,
            offset: 0.0,
        });
        let row_witness = if count < pooled.rows.rows {
            function.at_rows(&pooled.run, pooled.rows.view())?
        } else {
            let mut values = filled(count, 0.0)?;
            for ((&row, sum), &weight) in
                self.order.iter().zip(&found.sums.weighted).zip(self.expansion.row(cols))
            {
                values[row as usize] = factor * (sum + f64::from(weight) * found.diagonal);
            }
            values
        };
        Ok(Outcome { witness: pooled.witness(function)?, row_witness, ..outcome })
    }
}
