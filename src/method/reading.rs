//! From the options' design to the units that a test resamples.

use super::given::Given;
use super::options::Options;
use crate::design::prepared::{Prepared, Table};
use crate::design::{Design, Reading, RowFacts, given::Fixed, units::Units};
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, try_collected};
use crate::runtime::workers::Run;
use crate::table::feature::Feature;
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
        let copies = try_collected(variables.iter().map(|variable| variable.0.copied()))?;
        let (is_weighted, scale) = (!self.weights.is_empty(), self.scale);
        let strata = Fixed { cells, columns, sizes, is_weighted, scale }.hold(run, variables)?;
        let table = prepared(variables.iter().map(|(rows, features)| (&**rows, *features)))?;
        let unadjusted = prepared(copies.iter().zip(variables.iter().map(|variable| variable.1)))?;
        let (unadjusted, given) = (Table(&unadjusted), Some(&strata));
        Design { unadjusted, order, given, ..self.design(&table, sizes) }.read(run)
    }
}

fn prepared<'a>(
    variables: impl Iterator<Item = (&'a Matrix, &'a [Feature])>,
) -> Result<Vec<Prepared<'a>>> {
    collected(variables.map(|(rows, features)| Prepared { rows: rows.view(), features }))
}
