//! The features τ of FSSD, for a chunk of rows at a time, with the columns in the vector lanes.

use crate::Result;
use crate::kernel::{Kernel, precision, stein::Scored};
use crate::numeric::lanes::{LANES, load, splat, store};
use crate::numeric::matrix::Matrix;
use crate::optimize::Placed;
use crate::resample::linear::CHUNK_ROWS;
use crate::runtime::buffer::collected;
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage};
use fearless_simd::prelude::*;

/// Chunks between reports of progress, so that reports cost next to nothing.
const CHUNKS_PER_REPORT: usize = 64;

/// Computes τ without its constant factor. The J·d features of a row are followed by J more: the
/// divergence of each location's part, which says whether mass is missing there.
pub(super) struct Features<'a> {
    placed: &'a Placed,
    data: Scored<'a>,
    centres: Matrix,
    locations: Matrix,
    rows: Matrix,
    scores: Matrix,
    kernel: Matrix,
}

impl<'a> Features<'a> {
    pub fn new(placed: &'a Placed, data: Scored<'a>) -> Result<Self> {
        let (count, chunk) = (placed.locations.rows, |cols| Matrix::zeros(CHUNK_ROWS, cols));
        Ok(Self {
            placed,
            data,
            centres: Matrix::transposed(placed.locations.view())?,
            locations: Matrix::gathered(placed.locations.view(), &collected(0..count as u32)?)?,
            rows: chunk(data.rows.cols)?,
            scores: chunk(data.rows.cols)?,
            kernel: chunk(count)?,
        })
    }

    /// The number of τ's features.
    pub fn width(&self) -> usize {
        self.locations.rows * self.locations.cols
    }

    /// Room for τ and the divergences, and for the last location's store of a whole vector.
    pub fn room(&self) -> usize {
        (self.width() + self.locations.rows)
            .max(self.width() - self.locations.cols + self.locations.stride)
    }

    /// Writes the features of `rows`, and returns Σ ‖τ‖².
    pub fn fill(&mut self, isa: Isa, rows: &[u32], out: &mut Matrix) -> f64 {
        let (columns, width) = (self.locations.cols, self.width());
        let precision = precision(self.placed.bandwidth);
        self.scores.gather(self.data.scores, rows);
        let points = self.rows.gather(self.data.rows, rows);
        Kernel::Gaussian(self.placed.bandwidth).evaluate(
            isa,
            points,
            self.centres.view(),
            self.kernel.target(),
        );
        vectorized!(isa, simd => {
            let mut squares = splat(simd, 0.0);
            for row in 0..rows.len() {
                let (x, s) = (self.rows.padded_row(row), self.scores.padded_row(row));
                let (kernel, out) = (self.kernel.row_mut(row), out.padded_row_mut(row));
                for (j, k) in kernel.iter_mut().enumerate() {
                    let (v, mut divergence) = (self.locations.padded_row(j), splat(simd, 0.0));
                    // Padding lanes hold 0, which the next location's features overwrite.
                    for at in (0..v.len()).step_by(LANES) {
                        let offset = load(simd, &x[at..]) - load(simd, &v[at..]);
                        // k (s − (x − v)/σ²)
                        let feature = offset.mul_add(-precision, load(simd, &s[at..])) * *k;
                        divergence = offset.mul_add(feature, divergence);
                        squares = feature.mul_add(feature, squares);
                        store(feature, &mut out[j * columns + at..]);
                    }
                    *k = divergence.reduce_sum() + *k * columns as f32;
                }
                out[width..][..kernel.len()].copy_from_slice(kernel);
            }
            squares.reduce_sum().into()
        })
    }

    /// Gives `each` the features of every chunk of `rows`.
    pub fn each_chunk(
        &mut self,
        run: &Run,
        rows: &[u32],
        mut each: impl FnMut(&Matrix, usize),
    ) -> Result<()> {
        let mut features = Matrix::zeros(CHUNK_ROWS, self.room())?;
        for (index, chunk) in rows.chunks(CHUNK_ROWS).enumerate() {
            if index.is_multiple_of(CHUNKS_PER_REPORT) {
                run.report(Stage::Resampling, index * CHUNK_ROWS, rows.len())?;
            }
            self.fill(run.isa, chunk, &mut features);
            each(&features, chunk.len());
        }
        Ok(())
    }
}
