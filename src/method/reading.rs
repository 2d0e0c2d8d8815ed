//! From the options' design to the units that a test resamples.

use super::given::Given;
use super::options::Options;
use crate::design::prepared::{Prepared, Table};
use crate::design::{Design, Reading, RowFacts, check_length, given::Fixed, units::Units};
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, try_collected};
use crate::runtime::workers::Run;
use crate::table::{feature::Feature, sample::Sample};
use alloc::vec::Vec;

impl Options<'_> {
    /// The design of some prepared variables, whose samples have these `sizes`.
    fn design<'d>(&'d self, variables: &'d [Prepared], sizes: &'d [usize]) -> Design<'d> {
        let Self { dependence, paired, pairs, weights, .. } = *self;
        let table = Table(variables);
        Design {
            table,
            unadjusted: table,
            sizes,
            dependence,
            order: &[],
            paired,
            pairs,
            weights,
            given: None,
        }
    }

    /// The units of one prepared sample.
    pub(crate) fn units(&self, run: &Run, sample: Prepared) -> Result<(Units, RowFacts)> {
        let reading = self.design(&[sample], &[sample.rows.rows]).read(run)?;
        Ok((reading.units, reading.facts))
    }

    /// Holds any given columns fixed in some prepared variables, and then finds their units.
    pub(crate) fn read_study(
        &self,
        run: &Run,
        (sizes, order): (&[usize], &[u32]),
        variables: &mut [(&mut Matrix, &[Feature])],
    ) -> Result<Reading> {
        let Some(Given { rows: cells, columns }) = self.given else {
            let table = prepared(variables.iter().map(|(rows, features)| (&**rows, *features)))?;
            return Design { order, ..self.design(&table, sizes) }.read(run);
        };
        check_length("given", cells.rows(), variables[0].0.rows)?;
        let (keyed_rows, keyed_features) = keyed(variables[0].0, variables[0].1, cells)?;
        let copies = try_collected(variables[1..].iter().map(|variable| variable.0.copied()))?;
        let (is_weighted, scale) = (!self.weights.is_empty(), self.scale);
        let strata = Fixed { cells, columns, sizes, is_weighted, scale }.hold(run, variables)?;
        let table = prepared(variables.iter().map(|(rows, features)| (&**rows, *features)))?;
        let others = copies.iter().zip(variables[1..].iter().map(|variable| variable.1));
        let unadjusted = prepared([(&keyed_rows, &keyed_features[..])].into_iter().chain(others))?;
        let (unadjusted, given) = (Table(&unadjusted), Some(&strata));
        Design { unadjusted, order, given, ..self.design(&table, sizes) }.read(run)
    }
}

/// Some rows with one more feature, a label for their `given` cells, in which copies must agree too.
fn keyed(rows: &Matrix, features: &[Feature], given: Sample) -> Result<(Matrix, Vec<Feature>)> {
    /// Odd, with its bits well mixed.
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut keyed = Matrix::packed(rows.rows, rows.cols + 1)?;
    for row in 0..rows.rows {
        let cells = (0..given.columns()).map(|column| given.get(row, column).to_bits());
        let hash = cells.fold(0, |hash: u64, bits| (hash ^ bits ^ bits >> 32).wrapping_mul(MIXER));
        let (own, key) = keyed.row_mut(row).split_at_mut(rows.cols);
        own.copy_from_slice(rows.row(row));
        key[0] = (hash >> (u64::BITS - f32::MANTISSA_DIGITS)) as f32;
    }
    let key = Feature { role: Feature::FIRST_LEVEL, ..features[0] };
    Ok((keyed, collected(features.iter().copied().chain([key]))?))
}

fn prepared<'a>(
    variables: impl Iterator<Item = (&'a Matrix, &'a [Feature])>,
) -> Result<Vec<Prepared<'a>>> {
    collected(variables.map(|(rows, features)| Prepared { rows: rows.view(), features }))
}
