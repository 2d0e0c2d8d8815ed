//! A fitted witness. It is held in its saved form, so there is one way to evaluate it.

use super::all_rows::CHUNK_SCRATCH;
use super::container::{self, Content, Owned, Sections};
use super::export::CSource;
use super::function::Function;
use super::height::Height;
use super::schema::SavedColumns;
use super::view::WitnessView;
use crate::error::Result;
use crate::numeric::matrix::Matrix;
use crate::runtime::buffer::{collected, push, reserved};
use crate::table::encoding::Encoding;
use crate::table::sample::{Column, Sample};
use alloc::vec::Vec;
use bytemuck::cast_slice;

/// Points that are evaluated at once, at most.
const MOST_CHUNK_ROWS: usize = 64;

/// A function of a row that says where the difference lies, with the columns' coding and scaling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness(Owned);

impl Witness {
    /// `tables` describes the columns; a witness of two variables has both, side by side.
    pub(crate) fn new(function: Function, tables: &[(&Encoding, &[Column])]) -> Result<Self> {
        let (mut schema, mut features, mut columns) = (Vec::new(), Vec::new(), 0);
        for (encoding, described) in tables {
            SavedColumns::write(
                described,
                encoding.columns.len(),
                &encoding.features,
                &mut schema,
            )?;
            for mut feature in encoding.features.iter().copied() {
                feature.column += columns;
                push(&mut features, feature)?;
            }
            columns += encoding.columns.len() as u32;
        }
        let saved = function.saved();
        let head = [saved.form, columns];
        let sections: [&[u8]; 5] = [
            cast_slice(&head),
            &schema,
            cast_slice(&features),
            cast_slice(&saved.sizes),
            cast_slice(&saved.constants),
        ];
        Owned::ending_in(Content::Witness, &sections, &saved.numbers.map(cast_slice)).map(Self)
    }

    /// Reads what [`Witness::to_bytes`] wrote. The bytes may lie at any address.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let copy = Owned::copied(bytes)?;
        WitnessView::open(copy.bytes())?;
        Ok(Self(copy))
    }

    /// The saved form: versioned, checksummed and little-endian.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = collected(self.0.bytes().iter().copied())?;
        container::seal(&mut bytes);
        Ok(bytes)
    }

    /// A C header that holds the saved form as `NAME_bytes`, and defines `NAME_SCRATCH_SIZE`.
    pub fn to_c<'a>(&'a self, name: &'a str) -> Result<impl core::fmt::Display + 'a> {
        let view = self.view()?;
        let sizes = [("SCRATCH_SIZE", size_of::<f32>() * view.scratch_len())];
        CSource::new(name, self.to_bytes()?, view.columns(), sizes)
    }

    /// The borrowed form, which also lists the columns.
    pub fn view(&self) -> Result<WitnessView<'_>> {
        WitnessView::read(Sections::trusted(self.0.bytes()))
    }

    /// The witness at each row of `points`, which are in the data's own units.
    pub fn evaluate(&self, points: Sample) -> Result<Vec<f64>> {
        self.collect(points, |height| height.witness)
    }

    /// The witness and, for a surface, the score at each row of `points`.
    pub fn heights(&self, points: Sample) -> Result<Vec<Height>> {
        self.collect(points, |height| height)
    }

    fn collect<T>(&self, points: Sample, pick: impl Fn(Height) -> T) -> Result<Vec<T>> {
        let view = self.view()?;
        let chunk_rows = (CHUNK_SCRATCH / view.scratch_len()).clamp(1, MOST_CHUNK_ROWS);
        let mut scratch = Matrix::packed(chunk_rows, view.scratch_len())?;
        let mut values = reserved(points.rows())?;
        view.evaluate(points, scratch.data_mut(), |height| values.push(pick(height)))?;
        Ok(values)
    }
}
