//! HSIC for a series. It is the V-statistic of the product of the two centred kernels, so it is
//! rotated as any sum over pairs is.

use super::centring::{Centring, TIE};
use super::paired::Paired;
use crate::Result;
use crate::design::units::Units;
use crate::kernel::Kernel;
use crate::numeric::lanes::{LANES, load, store};
use crate::numeric::subset_sums::WORD_ROWS;
use crate::numeric::{matrix::Matrix, view::Target};
use crate::resample::labels::Scheme;
use crate::resample::quadratic::{Request, Tiles, pair_sums};
use crate::resample::rotation::copies::corrected_variance;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::buffer::filled;
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;
use core::ops::Range;

/// One variable, in the order of the units.
struct Side {
    kernel: Kernel,
    rows: Matrix,
    /// The rows again, one in each column, and then a row of their [`Centring::means`].
    columns: Matrix,
}

impl Side {
    fn new(centring: &Centring, order: &[u32]) -> Result<Self> {
        let width = centring.rows.cols;
        let (mut rows, mut columns) =
            (Matrix::packed(order.len(), width)?, Matrix::zeros(width + 1, order.len())?);
        columns.transpose_from(rows.gather(centring.rows, order));
        let means = columns.row_mut(width).iter_mut().zip(order);
        means.for_each(|(mean, &row)| *mean = centring.means[row as usize]);
        Ok(Self { kernel: Kernel::Gaussian(centring.bandwidth), rows, columns })
    }

    fn diagonal(&self, row: usize) -> f32 {
        1.0 - 2.0 * self.means()[row]
    }

    fn means(&self) -> &[f32] {
        self.columns.padded_row(self.rows.cols)
    }
}

pub(super) struct ProductKernel([Side; 2]);

impl Tiles for ProductKernel {
    fn fill(&self, isa: Isa, top: usize, columns: Range<usize>, out: &mut Matrix) {
        let mut second = [0.0; WORD_ROWS * LANES];
        for (side, out) in self.0.iter().zip([out.target(), Target::new(&mut second, LANES)]) {
            let strip = side.columns.top(side.rows.cols).col_range(top, LANES);
            side.kernel.evaluate(
                isa,
                side.rows.view().row_range(columns.start, columns.len()),
                strip,
                out,
            );
        }
        let [x, y] = self.0.each_ref().map(Side::means);
        let pairs = out.data_mut().chunks_exact_mut(LANES).zip(second.chunks_exact(LANES));
        vectorized!(isa, simd => for (column, (k, l)) in columns.zip(pairs) {
            let centred = load(simd, k) - load(simd, &x[top..]) - x[column];
            store(centred * (load(simd, l) - load(simd, &y[top..]) - y[column]), k);
        });
    }
}

impl ProductKernel {
    pub fn new([x, y]: &[Centring; 2], units: &Units) -> Result<Self> {
        Ok(Self([Side::new(x, &units.rows)?, Side::new(y, &units.rows)?]))
    }

    /// The significance, and each row's share in the evidence.
    pub fn test(&self, paired: &Paired, rules: Rules) -> Result<(Significance, Vec<f64>)> {
        let (units, count) = (&paired.units, paired.units.rows.len());
        let diagonal = |row: usize| self.0.iter().map(|side| side.diagonal(row)).product();
        let mut weights = Matrix::zeros(1, count)?;
        weights.row_mut(0).fill(1.0 / count as f32);
        let request = Request {
            scheme: Scheme::SignFlips,
            resamples: paired.options.resamples,
            offset: 0.0,
            weights: weights.data(),
            diagonal: &diagonal,
        };
        let sums = pair_sums(&paired.run, self, units, request)?;
        let mut shares = filled(count, 0.0)?;
        for (place, (&row, others)) in units.rows.iter().zip(&sums.weighted).enumerate() {
            shares[row as usize] = others + f64::from(diagonal(place)) / count as f64;
        }
        let statistic = shares.iter().sum::<f64>() / count as f64;
        let mut values = sums.values(|_| statistic)?;

        // The mean of the diagonal is the variance of the product's features.
        let mean = |value: &dyn Fn(usize) -> f32| {
            (0..count).map(value).map(f64::from).sum::<f64>() / count as f64
        };
        let own = mean(&diagonal);
        let expected = self.0.iter().map(|side| mean(&|row| side.diagonal(row))).product();
        if own > 0.0 {
            let factor = corrected_variance(own, expected) / own;
            values[1..].iter_mut().for_each(|value| *value *= factor);
        }
        let rules = rules.with_tolerance(TIE * sums.magnitude);
        Ok((Significance::from_values(values, rules)?, shares))
    }
}
