//! Building the kernel witnesses and surfaces from rows.

use super::function::{Form, Function};
use crate::error::Result;
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::collected;
use crate::runtime::{random::Purpose, workers::Run};
use alloc::vec::Vec;

/// Rows of each sample that a surface keeps, at most.
const SURFACE_ROWS: usize = 4096;

/// A [`Function`] that owns its numbers.
pub(crate) struct Fitted {
    form: Form,
    inputs: usize,
    sizes: Vec<u32>,
    constants: [f64; 3],
    numbers: Matrix,
    length: usize,
}

impl Fitted {
    pub fn new(function: Function) -> Result<Self> {
        let Function { form, inputs, constants, numbers, .. } = function;
        let (sizes, length) = (function.sizes.into(), numbers.len());
        let mut copy = Matrix::zeros(1, length)?;
        copy.row_mut(0).copy_from_slice(numbers);
        Ok(Self { form, inputs, sizes, constants, numbers: copy, length })
    }

    /// offset + Σ weights[j] k(·, centres[j]), for a Gaussian kernel.
    pub fn expansion(centres: View, weights: &[f64], bandwidth: f64, offset: f64) -> Result<Self> {
        let mut numbers = Matrix::zeros(centres.cols + 1, centres.rows)?;
        numbers.transpose_from(centres);
        numbers
            .row_mut(centres.cols)
            .iter_mut()
            .zip(weights)
            .for_each(|(to, &weight)| *to = weight as f32);
        let (sizes, length) = ([centres.rows as u32].into(), numbers.data().len());
        let constants = [bandwidth, 1.0, offset];
        Ok(Self { form: Form::Expansion, inputs: centres.cols, sizes, constants, numbers, length })
    }

    /// A surface over seeded subsets of the `samples` of rows, with the `tables` side by side.
    pub fn surface(
        run: &Run,
        form: Form,
        tables: &[View],
        samples: &[&[u32]],
        bandwidths: [f64; 2],
    ) -> Result<Self> {
        let mut chosen = Vec::new();
        let mut first = 0;
        for (index, rows) in samples.iter().enumerate() {
            let places = run.stream(Purpose::Landmarks, index).subset(rows.len(), SURFACE_ROWS)?;
            first = chosen.len();
            let both = chosen.iter().copied().chain(places.iter().map(|&at| rows[at as usize]));
            chosen = collected(both)?;
        }
        let mut numbers = Matrix::zeros(tables.iter().map(|table| table.cols).sum(), chosen.len())?;
        let (stride, data) = (numbers.stride, numbers.data_mut());
        for (at, &row) in chosen.iter().enumerate() {
            let cells = tables.iter().flat_map(|table| table.row(row as usize));
            cells.enumerate().for_each(|(column, &cell)| data[column * stride + at] = cell);
        }
        let (inputs, split) = match form {
            Form::SteinSurface => (tables[0].cols, None),
            Form::PairSurface => (numbers.rows, Some(tables[0].cols as u32)),
            _ => (numbers.rows, Some(first as u32)),
        };
        let sizes = [chosen.len() as u32].into_iter().chain(split).collect();
        let constants = [bandwidths[0], bandwidths[1], 0.0];
        Ok(Self { form, inputs, sizes, constants, length: numbers.data().len(), numbers })
    }

    pub fn function(&self) -> Function<'_> {
        let (form, inputs, constants) = (self.form, self.inputs, self.constants);
        Function {
            form,
            inputs,
            sizes: &self.sizes,
            constants,
            numbers: &self.numbers.data()[..self.length],
        }
    }
}
