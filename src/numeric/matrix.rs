//! Owned f32 matrices, aligned to cache lines.

use super::lanes::{LANES, padded};
use super::view::{Target, View};
use crate::error::Result;
use crate::runtime::buffer::{collected, filled, out_of_memory};
use crate::runtime::isa::{Isa, vectorized};
use alloc::vec::Vec;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, prelude::*};

/// One vector's worth of storage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [f32; LANES]);

impl Line {
    pub const ZERO: Self = Self([0.0; LANES]);
}

pub(crate) struct Matrix {
    lines: Vec<Line>,
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl Matrix {
    /// Zeros, with rows padded to whole vectors: fit for any operand of a product.
    pub fn zeros(rows: usize, cols: usize) -> Result<Self> {
        Self::with_stride(rows, cols, padded(cols))
    }

    /// Zeros, with no padding: fit only for the left operand of a product.
    pub fn packed(rows: usize, cols: usize) -> Result<Self> {
        Self::with_stride(rows, cols, cols)
    }

    fn with_stride(rows: usize, cols: usize, stride: usize) -> Result<Self> {
        let count = rows.checked_mul(stride).ok_or_else(|| out_of_memory(usize::MAX))?;
        Ok(Self { lines: filled(count.div_ceil(LANES), Line::ZERO)?, rows, cols, stride })
    }

    pub fn copied(&self) -> Result<Self> {
        Ok(Self { lines: collected(self.lines.iter().copied())?, ..*self })
    }

    /// The chosen rows of `source`, padded.
    pub fn gathered(source: View, rows: &[u32]) -> Result<Self> {
        let mut matrix = Self::zeros(rows.len(), source.cols)?;
        matrix.gather(source, rows);
        Ok(matrix)
    }

    /// The transpose of `source`, padded.
    pub fn transposed(source: View) -> Result<Self> {
        let mut matrix = Self::zeros(source.cols, source.rows)?;
        matrix.transpose_from(source);
        Ok(matrix)
    }

    /// Writes the transpose of `source` to the top left of this matrix.
    pub fn transpose_from(&mut self, source: View) {
        transpose(source, self.target());
    }

    /// Copies the chosen rows of `source` to the top of this matrix, and returns them.
    pub fn gather(&mut self, source: View, rows: &[u32]) -> View<'_> {
        let (stride, data) = (self.stride, self.data_mut());
        // A tight first pass lets the rows' cache misses overlap, and is all that one column needs.
        for (to, &row) in data.chunks_exact_mut(stride).zip(rows) {
            to[0] = source.data[row as usize * source.stride];
        }
        if source.cols > 1 {
            for (to, &row) in data.chunks_exact_mut(stride).zip(rows) {
                to[..source.cols].copy_from_slice(source.row(row as usize));
            }
        }
        self.top(rows.len())
    }

    #[inline(always)]
    pub fn data(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines)
    }

    #[inline(always)]
    pub fn data_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.data()[index * self.stride..][..self.cols]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        let (stride, cols) = (self.stride, self.cols);
        &mut self.data_mut()[index * stride..][..cols]
    }

    #[inline(always)]
    pub fn padded_row(&self, index: usize) -> &[f32] {
        &self.data()[index * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn padded_row_mut(&mut self, index: usize) -> &mut [f32] {
        let stride = self.stride;
        &mut self.data_mut()[index * stride..][..stride]
    }

    pub fn column(&self, index: usize) -> impl ExactSizeIterator<Item = f32> + Clone {
        self.data().chunks_exact(self.stride).take(self.rows).map(move |row| row[index])
    }

    pub fn view(&self) -> View<'_> {
        self.top(self.rows)
    }

    pub fn top(&self, rows: usize) -> View<'_> {
        View::new(self.data(), rows, self.cols, self.stride)
    }

    pub fn target(&mut self) -> Target<'_> {
        let stride = self.stride;
        Target::new(self.data_mut(), stride)
    }
}

fn transpose(source: View, out: Target) {
    for row in 0..source.rows {
        for (col, &value) in source.row(row).iter().enumerate() {
            out.data[col * out.stride + row] = value;
        }
    }
}

/// Transposes a padded matrix in squares of 16 × 16, each of which spans whole cache lines, and
/// those in blocks of 4 × 4, which two rounds of interleaving transpose. Wider blocks are slower,
/// as their shuffles cross the halves of a register. The output needs room for whole squares.
pub(crate) fn transpose_blocks(isa: Isa, source: View, out: Target) {
    if cfg!(target_os = "none") {
        return transpose(source, out);
    }
    vectorized!(isa, simd => for square in (0..source.rows).step_by(LANES) {
        for left in (0..source.cols).step_by(LANES) {
            for top in (square..square + LANES).step_by(4) {
                let mut lines = [&[0.0; LANES][..]; 4];
                for (row, line) in (top..source.rows).zip(&mut lines) {
                    *line = &source.data[row * source.stride + left..][..LANES];
                }
                for at in [0, 4, 8, 12] {
                    let mut block = [f32x4::splat(simd, 0.0); 4];
                    for (row, line) in block.iter_mut().zip(lines) {
                        *row = f32x4::from_slice(simd, &line[at..at + 4]);
                    }
                    for _ in 0..2 {
                        let [a, b, c, d] = block;
                        (block[0], block[1]) = a.interleave(c);
                        (block[2], block[3]) = b.interleave(d);
                    }
                    for (col, row) in (left + at..).zip(block) {
                        row.store_slice(&mut out.data[col * out.stride + top..][..4]);
                    }
                }
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{every_isa, noise_matrix};

    #[test]
    fn block_transpose_matches_the_plain_one() {
        let source = noise_matrix(1, 32, 48);
        for isa in every_isa() {
            let mut out = Matrix::zeros(48, 32).unwrap();
            transpose_blocks(isa, source.view(), out.target());
            assert_eq!(out.data(), Matrix::transposed(source.view()).unwrap().data());
        }
    }
}
