//! The prepared rows of one variable, or of two side by side.

use crate::numeric::view::View;
use crate::table::feature::Feature;

/// Some prepared rows, and what each of their columns is.
#[derive(Clone, Copy)]
pub(crate) struct Prepared<'a> {
    pub rows: View<'a>,
    pub features: &'a [Feature],
}

/// One of the columns of some prepared rows.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    rows: View<'a>,
    /// One of [`Feature`]'s roles.
    pub role: u32,
}

impl Cells<'_> {
    #[inline(always)]
    pub fn at(&self, row: u32) -> f32 {
        self.rows.data[row as usize * self.rows.stride]
    }
}

/// Variables whose rows go together.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(pub &'a [Prepared<'a>]);

impl<'a> Table<'a> {
    pub(super) fn width(self) -> usize {
        self.0.iter().map(|variable| variable.rows.cols).sum()
    }

    pub(super) fn column(self, index: usize) -> Cells<'a> {
        let (variable, index) = match index.checked_sub(self.0[0].rows.cols) {
            None => (self.0[0], index),
            Some(index) => (self.0[1], index),
        };
        Cells { rows: variable.rows.col_range(index, 1), role: variable.features[index].role }
    }

    pub(super) fn columns(self) -> impl ExactSizeIterator<Item = Cells<'a>> + Clone {
        (0..self.width()).map(move |index| self.column(index))
    }

    /// Each variable as a table of its own.
    pub(super) fn variables(self) -> impl Iterator<Item = Self> {
        self.0.chunks(1).map(Self)
    }
}
