//! What is asked of the optimiser, and the part of the answer that needs no training.

use super::drawn::random_locations;
use crate::error::Result;
use crate::kernel::bandwidth::{Bandwidth, median_distance, rough_median_distance};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::reserved;
use crate::runtime::workers::Run;
use crate::table::{encoding::Encoding, sample::Sample};
use alloc::vec::Vec;

/// Pairs of rows that give the median from which a trained bandwidth starts. It need only be rough.
const MEDIAN_PAIRS: usize = 1024;

/// Where a linear-time test looks. A count of `None` is the method's default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Locations<'a> {
    /// Learned on a training part of the rows, which the test then leaves out.
    Optimised(Option<usize>),
    /// Drawn from a normal distribution with the data's means and variances.
    Random(Option<usize>),
    /// These points, in the data's units. For an independence test, each row holds the columns of
    /// X and then those of Y.
    Given(Sample<'a>),
}

impl Default for Locations<'_> {
    fn default() -> Self {
        Self::Optimised(None)
    }
}

/// One variable of a test: the pooled sample, the modelled sample, or X or Y of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'a> {
    pub rows: View<'a>,
    pub encoding: &'a Encoding,
    pub bandwidth: Bandwidth,
}

/// A variable's locations, one in each row, and bandwidth, in prepared units.
pub(crate) struct Placed {
    pub locations: Matrix,
    pub bandwidth: f64,
}

pub(crate) struct Request<'a> {
    pub variables: &'a [Variable<'a>],
    pub locations: Locations<'a>,
    pub count: usize,
}

impl Request<'_> {
    pub(super) fn moves_locations(&self) -> bool {
        matches!(self.locations, Locations::Optimised(_))
    }

    pub(super) fn trains_bandwidth(&self, variable: &Variable) -> bool {
        variable.bandwidth == Bandwidth::Trained
            || variable.bandwidth == Bandwidth::Auto && self.moves_locations()
    }

    /// Whether anything is learned, so that rows must be set aside.
    pub fn needs_training(&self) -> bool {
        self.moves_locations()
            || self.variables.iter().any(|variable| self.trains_bandwidth(variable))
    }

    /// Whatever can be settled without the labels: the answer, if nothing is learned.
    pub fn untrained(&self, run: &Run) -> Result<Vec<Placed>> {
        let columns: usize = self.variables.iter().map(|v| v.encoding.columns.len()).sum();
        let (mut placed, mut first_column) = (reserved(self.variables.len())?, 0);
        for (index, variable @ &Variable { rows, encoding, .. }) in
            self.variables.iter().enumerate()
        {
            let bandwidth = match variable.bandwidth {
                Bandwidth::Given(bandwidth) => bandwidth / encoding.unit,
                _ if self.trains_bandwidth(variable) => {
                    rough_median_distance(run, rows, MEDIAN_PAIRS)?
                }
                _ => median_distance(run, rows)?,
            };
            let locations = match self.locations {
                Locations::Given(points) => {
                    encoding.encode_points(run, "locations", points, first_column, columns)?
                }
                Locations::Random(_) => random_locations(run, rows, self.count, index, 1.0)?,
                Locations::Optimised(_) => Matrix::packed(self.count, rows.cols)?,
            };
            first_column += encoding.columns.len();
            placed.push(Placed { locations, bandwidth });
        }
        Ok(placed)
    }
}
