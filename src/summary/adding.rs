//! Adding rows to a summary.

use super::view::{PlanView, STAMP};
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::{Kernel, precision};
use crate::numeric::lanes::padded;
use crate::numeric::view::{Target, View};
use crate::runtime::isa::Isa;
use crate::table::sample::{INFINITE, NOT_A_NUMBER, Sample};
use crate::witness::container::lent;

/// Some consecutive rows of a sample.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Share<'a> {
    /// Rows of X, for `me`. NaN is a missing cell.
    X(Sample<'a>),
    /// Rows of Y, for `me`.
    Y(Sample<'a>),
    /// Rows, and the model's score at each, for `fssd`.
    Scored(Sample<'a>, Sample<'a>),
}

impl PlanView<'_> {
    /// Adds rows to a summary, which starts as [`PlanView::summary_len`] zeros. After an error the
    /// summary is just as it was.
    ///
    /// `first_row` is the place of the first of them in their whole sample, counted from 0 over all
    /// processes. Any order will do, so long as every place is used once.
    pub fn add(
        &self,
        summary: &mut [f64],
        share: Share,
        first_row: u64,
        scratch: &mut [f32],
    ) -> Result<()> {
        let (side, argument, rows, scores) = match share {
            Share::X(rows) => (0, "x", rows, None),
            Share::Y(rows) => (1, "y", rows, None),
            Share::Scored(rows, scores) => (0, "sample", rows, Some(scores)),
        };
        self.check("summary", summary)?;
        let scratch = lent("scratch", scratch, self.scratch_len())?;
        if scores.is_some() != self.is_of_a_model() {
            let cause =
                "a plan for two samples takes X and Y, and a plan for a model takes scored rows";
            return Err(Error::new(ErrorKind::Mismatch, cause));
        } else if first_row.saturating_add(rows.rows() as u64) > self.rows()[side] {
            let error = Error::new(
                ErrorKind::Shape,
                "{} rows from place {} on pass the {} that were planned",
            );
            return Err(error
                .with_wide([rows.rows() as u64, first_row, self.rows()[side]])
                .about(argument));
        }
        self.check_cells(argument, rows, rows.rows())?;
        scores.map_or(Ok(()), |scores| self.check_cells("scores", scores, rows.rows()))?;

        if summary[0] == 0.0 {
            summary[..STAMP].copy_from_slice(&self.stamp());
        }
        let (products, bins) = summary[STAMP..].split_at_mut(self.products());
        let (isa, inputs, stride) = (Isa::best(), self.features.len(), padded(self.locations()));
        let centres = View::new(self.centres, inputs, self.locations(), stride);
        let (kernel, rest) = scratch.split_at_mut(stride);
        let (point, score) = rest.split_at_mut(inputs);
        for row in 0..rows.rows() {
            for (value, feature) in point.iter_mut().zip(self.features) {
                *value = feature.apply(rows.get(row, feature.column as usize));
            }
            let out = Target::new(kernel, stride);
            Kernel::Gaussian(self.settings.bandwidth).evaluate(
                isa,
                View::single_row(point),
                centres,
                out,
            );
            let kernel = &kernel[..self.locations()];
            let bin = self.layout.bin_of(side, first_row + row as u64) * (1 + self.width());
            bins[bin] += 1.0;
            let sums = &mut bins[bin + 1..][..self.width()];
            if let Some(scores) = scores {
                // Dividing a column by its spread multiplies the score by it.
                for (column, (to, feature)) in score.iter_mut().zip(self.features).enumerate() {
                    *to = (scores.get(row, column) / feature.factor)
                        .clamp(-feature.knee, feature.knee) as f32;
                }
                products[0] += self.add_stein(sums, kernel, point, score);
            } else {
                add_kernel(sums, products, kernel);
            }
        }
        Ok(())
    }

    fn check_cells(&self, argument: &'static str, table: Sample, rows: usize) -> Result<()> {
        if (table.rows(), table.columns()) != (rows, self.columns()) {
            let error =
                Error::new(ErrorKind::Shape, "there are {} rows of {} columns, not {} of {}");
            return Err(error
                .with([table.rows(), table.columns(), rows, self.columns()])
                .about(argument));
        }
        for row in 0..rows {
            for column in 0..table.columns() {
                let cell = table.get(row, column);
                if cell.is_infinite() || cell.is_nan() && self.is_of_a_model() {
                    let error = if cell.is_nan() { NOT_A_NUMBER } else { INFINITE };
                    return Err(error.about(argument).at(row, column));
                }
            }
        }
        Ok(())
    }

    /// Adds one row's features, as `fssd` defines them, and returns the sum of their squares.
    fn add_stein(&self, sums: &mut [f64], kernel: &[f32], point: &[f32], score: &[f32]) -> f64 {
        let precision = f64::from(precision(self.settings.bandwidth));
        let (features, divergences) = sums.split_at_mut(kernel.len() * point.len());
        let mut squares = 0.0;
        for (j, sums) in features.chunks_exact_mut(point.len()).enumerate() {
            let (k, location) =
                (f64::from(kernel[j]), self.centres[j..].iter().step_by(padded(kernel.len())));
            divergences[j] += k * point.len() as f64;
            for ((sum, &s), (x, v)) in sums.iter_mut().zip(score).zip(point.iter().zip(location)) {
                let offset = f64::from(x - v);
                let feature = k * (f64::from(s) - precision * offset);
                (*sum, squares) = (*sum + feature, squares + feature * feature);
                divergences[j] += offset * feature;
            }
        }
        squares
    }
}

fn add_kernel(sums: &mut [f64], products: &mut [f64], kernel: &[f32]) {
    for ((sum, products), &k) in
        sums.iter_mut().zip(products.chunks_exact_mut(kernel.len())).zip(kernel)
    {
        *sum += f64::from(k);
        products.iter_mut().zip(kernel).for_each(|(sum, &l)| *sum += f64::from(k) * f64::from(l));
    }
}
