//! Borrowed row-major f32 matrices, as the kernels take them.

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub data: &'a [f32],
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl<'a> View<'a> {
    pub fn new(data: &'a [f32], rows: usize, cols: usize, stride: usize) -> Self {
        Self { data, rows, cols, stride }
    }

    pub fn single_row(data: &'a [f32]) -> Self {
        Self::new(data, 1, data.len(), data.len())
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.data[index * self.stride..][..self.cols]
    }

    pub fn row_range(self, start: usize, rows: usize) -> Self {
        Self { data: &self.data[start * self.stride..], rows, ..self }
    }

    pub fn col_range(self, start: usize, cols: usize) -> Self {
        Self { data: &self.data[start..], cols, ..self }
    }
}

/// Where a kernel writes. Rows have room for whole vectors.
pub(crate) struct Target<'a> {
    pub data: &'a mut [f32],
    pub stride: usize,
}

impl<'a> Target<'a> {
    pub fn new(data: &'a mut [f32], stride: usize) -> Self {
        Self { data, stride }
    }
}
