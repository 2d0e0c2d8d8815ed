//! Witness functions that own their numbers, each of which lends a [`Function`].

use super::forms::{Expansion, Layers, Logit};
use super::function::Function;
use super::surface::Surface;
use crate::error::Result;
use crate::kernel::{Kernel, stein::Scored};
use crate::net::{dense::Dense, train::Trainer};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::collected;
use crate::runtime::{random::Purpose, workers::Run};
use alloc::vec::Vec;

/// Rows of each sample that a surface keeps, at most. This bounds its size and its cost at a point.
const SURFACE_ROWS: usize = 4096;

/// A network, without the buffers of its training.
pub(crate) struct FittedNetwork {
    inputs: usize,
    hidden: Vec<u32>,
    #[cfg(feature = "conv")]
    image_shape: Option<[u32; 3]>,
    parameters: Matrix,
}

impl FittedNetwork {
    /// What `trainer` has fitted so far.
    pub fn of(trainer: &Trainer) -> Result<Self> {
        let mut parameters = Matrix::zeros(1, trainer.fitted().len())?;
        parameters.row_mut(0).copy_from_slice(trainer.fitted());
        Ok(Self {
            inputs: trainer.dense.inputs,
            hidden: trainer.dense.hidden.into(),
            #[cfg(feature = "conv")]
            image_shape: trainer.image_shape().copied(),
            parameters,
        })
    }

    pub fn logit(&self) -> Logit<'_> {
        let layers = Layers::Dense(Dense { inputs: self.inputs, hidden: &self.hidden });
        #[cfg(feature = "conv")]
        let layers = self.image_shape.map_or(layers, Layers::Convolutional);
        Logit { layers, parameters: self.parameters.row(0) }
    }

    pub fn function(&self) -> Function<'_> {
        Function::Logit(self.logit())
    }
}

/// An [`Expansion`] in a Gaussian kernel.
pub(crate) struct FittedExpansion {
    centres: Matrix,
    weights: Matrix,
    bandwidth: f64,
    offset: f64,
}

impl FittedExpansion {
    /// `centres` has one in each row.
    pub fn new(centres: View, weights: &[f64], bandwidth: f64, offset: f64) -> Result<Self> {
        let mut padded = Matrix::zeros(1, centres.rows)?;
        padded.row_mut(0).iter_mut().zip(weights).for_each(|(to, &weight)| *to = weight as f32);
        Ok(Self { centres: Matrix::transposed(centres)?, weights: padded, bandwidth, offset })
    }

    pub fn function(&self) -> Function<'_> {
        Function::Expansion(Expansion {
            kernel: Kernel::Gaussian(self.bandwidth),
            centres: self.centres.view(),
            weights: self.weights.padded_row(0),
            factor: 1.0,
            offset: self.offset,
        })
    }
}

/// A [`Surface`] over a seeded subset of the rows.
pub(crate) enum FittedSurface {
    Mean { rows: Matrix, x_rows: usize, bandwidth: f64 },
    Stein { rows: Matrix, scores: Matrix, bandwidth: f64 },
    Pair { x: Matrix, y: Matrix, x_bandwidth: f64, y_bandwidth: f64 },
}

impl FittedSurface {
    pub fn mean(run: &Run, pooled: View, (x, y): (&[u32], &[u32]), bandwidth: f64) -> Result<Self> {
        let x = kept_rows(run, 0, x)?;
        let y = kept_rows(run, 1, y)?;
        let both = collected(x.iter().chain(&y).copied())?;
        Ok(Self::Mean { rows: as_columns(pooled, &both)?, x_rows: x.len(), bandwidth })
    }

    pub fn stein(run: &Run, data: Scored, rows: &[u32], bandwidth: f64) -> Result<Self> {
        let kept = kept_rows(run, 0, rows)?;
        let (rows, scores) = (as_columns(data.rows, &kept)?, as_columns(data.scores, &kept)?);
        Ok(Self::Stein { rows, scores, bandwidth })
    }

    pub fn pair(run: &Run, [x, y]: [View; 2], rows: &[u32], bandwidths: [f64; 2]) -> Result<Self> {
        let kept = kept_rows(run, 0, rows)?;
        let [x_bandwidth, y_bandwidth] = bandwidths;
        let (x, y) = (as_columns(x, &kept)?, as_columns(y, &kept)?);
        Ok(Self::Pair { x, y, x_bandwidth, y_bandwidth })
    }

    pub fn function(&self) -> Function<'_> {
        Function::Surface(match *self {
            Self::Mean { ref rows, x_rows, bandwidth } => {
                Surface::Mean { rows: rows.view(), x_rows, bandwidth }
            }
            Self::Stein { ref rows, ref scores, bandwidth } => {
                Surface::Stein { rows: rows.view(), scores: scores.view(), bandwidth }
            }
            Self::Pair { ref x, ref y, x_bandwidth, y_bandwidth } => {
                Surface::Pair { x: x.view(), y: y.view(), x_bandwidth, y_bandwidth }
            }
        })
    }
}

fn kept_rows(run: &Run, sample: usize, rows: &[u32]) -> Result<Vec<u32>> {
    run.stream(Purpose::Landmarks, sample).choose(rows, SURFACE_ROWS)
}

/// The `chosen` rows of `table`, one in each column.
fn as_columns(table: View, chosen: &[u32]) -> Result<Matrix> {
    let mut columns = Matrix::zeros(table.cols, chosen.len())?;
    for (at, &row) in chosen.iter().enumerate() {
        for (feature, &cell) in table.row(row as usize).iter().enumerate() {
            columns.row_mut(feature)[at] = cell;
        }
    }
    Ok(columns)
}
