//! Random directions among a contrast and its copies. Number 0 is the contrast itself, so it goes
//! through the same code.

use super::mix::Mix;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::resample::labels::BATCH;
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage};

/// Consecutive directions, one in each column.
pub(crate) struct Directions {
    pub first: usize,
    /// Normal draws, with a row for each of a table of copies.
    pub(super) normals: Matrix,
    /// Their squares, summed over the rows so far that are the contrast or differences, or are sums.
    squares: Matrix,
    parts: usize,
}

impl Directions {
    /// The observed direction and `resamples` more, for `frequencies` of so many `parts` each.
    pub fn batches(
        run: &Run,
        resamples: usize,
        frequencies: usize,
        parts: usize,
    ) -> impl Iterator<Item = Result<Self>> {
        (0..=resamples).step_by(BATCH).map(move |first| {
            run.report(Stage::Resampling, first, resamples + 1)?;
            let (count, depth) = (BATCH.min(resamples + 1 - first), 1 + parts * frequencies);
            let (mut normals, mut squares) =
                (Matrix::zeros(depth, count)?, Matrix::zeros(depth, count)?);
            for row in 0..depth {
                let mut stream = run.stream(Purpose::Labels, first * depth + row);
                stream.fill_normal(run.isa, normals.padded_row_mut(row));
                if first == 0 {
                    normals.row_mut(row)[0] = f32::from(row == 0);
                }
                let earlier = match row {
                    0 => None,
                    2 if parts == 2 => None,
                    _ => Some(row.saturating_sub(parts)),
                };
                if let Some(earlier) = earlier {
                    let stride = squares.stride;
                    squares
                        .data_mut()
                        .copy_within(earlier * stride..(earlier + 1) * stride, row * stride);
                }
                let terms = squares.padded_row_mut(row).iter_mut().zip(normals.padded_row(row));
                terms.for_each(|(sum, normal)| *sum += normal * normal);
            }
            Ok(Self { first, normals, squares, parts })
        })
    }

    pub fn count(&self) -> usize {
        self.normals.cols
    }

    /// Each direction's squared length within a mix is the first of these plus the second, if any.
    pub(super) fn squared_lengths(&self, mix: Mix) -> (&[f32], Option<&[f32]>) {
        let last_difference = (1 + self.parts * mix.differences).saturating_sub(self.parts);
        let sums = (mix.sums > 0).then(|| self.squares.padded_row(2 * mix.sums));
        (self.squares.padded_row(last_difference), sums)
    }

    pub(super) fn squared_length(&self, mix: Mix, direction: usize) -> f32 {
        let (differences, sums) = self.squared_lengths(mix);
        differences[direction] + sums.map_or(0.0, |sums| sums[direction])
    }
}
