//! A model on the heap, and its C header.

use super::model::{Contents, ModelView};
use super::watch::TOO_FINE;
use crate::error::Result;
use crate::witness::{container, export::CSource};

/// A calibrated monitor that owns its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(pub(crate) container::Owned);

impl Model {
    /// Reads what [`Model::as_bytes`] gave. The bytes may lie at any address.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let model = Self(container::Owned::copied(bytes)?);
        model.view()?;
        Ok(model)
    }

    /// The saved form: versioned, checksummed and little-endian.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The borrowed form, which a [`Monitor`](super::Monitor) runs.
    pub fn view(&self) -> Result<ModelView<'_>> {
        ModelView::open(self.as_bytes())
    }

    /// A C header that holds the saved form as `NAME_bytes`, and defines `NAME_STATE_SIZE`.
    /// It refuses a column that neither a float nor an `int32_t` can hold.
    pub fn to_c<'a>(&'a self, name: &'a str) -> Result<impl core::fmt::Display + 'a> {
        let view = self.view()?;
        if let Some(column) = beyond_a_device(&view) {
            return Err(TOO_FINE.about("monitor").in_column(column as usize));
        }
        let sizes = [
            ("STATE_SIZE", size_of::<f32>() * view.state_len()),
            ("SAVED_STATE_SIZE", view.saved_state_size()),
        ];
        CSource::new(name, self.as_bytes(), view.columns(), sizes)
    }
}

fn beyond_a_device(view: &ModelView) -> Option<u32> {
    match view.contents {
        Contents::FirstFormat(model, _) => model.too_fine(),
        Contents::Series(all) => {
            let mut too_fine = all.iter().filter(|series| series.outgrows_f32());
            too_fine.find(|series| series.source.whole == 0).map(|series| series.source.column)
        }
    }
}
