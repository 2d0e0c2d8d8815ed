//! The shape that turns rows into images, and what follows from it before any training.

#[cfg(feature = "conv")]
use super::conv::{Conv, SMALLEST_SIDE};
use crate::error::{Error, ErrorKind, Result};

/// The shape of an image. A row holds its lines from the top, each pixel's channels together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    /// Lines of pixels.
    pub height: usize,
    /// Pixels in a line.
    pub width: usize,
    /// Numbers in a pixel.
    pub channels: usize,
}

#[cfg(not(feature = "conv"))]
impl Image {
    pub(crate) fn check(self, _columns: usize) -> Result<()> {
        let cause = "this build has no convolutional classifier; build with the feature `conv`";
        Err(Error::new(ErrorKind::Option, cause).about("image"))
    }
}

#[cfg(feature = "conv")]
impl Image {
    /// Refuses a shape that does not suit rows of this many columns, or the filters.
    pub(crate) fn check(self, columns: usize) -> Result<()> {
        let Self { height, width, channels } = self;
        let error = if height.saturating_mul(width).saturating_mul(channels) != columns {
            let template =
                "{} x {} x {} (height, width and channels) does not match the data's {} columns";
            Error::new(ErrorKind::Shape, template).with([height, width, channels, columns])
        } else if height.min(width) < SMALLEST_SIDE {
            let template = "{} x {} pixels are too few for the filters, which need {} x {}; leave the shape out to use the dense network";
            Error::new(ErrorKind::Shape, template).with([
                height,
                width,
                SMALLEST_SIDE,
                SMALLEST_SIDE,
            ])
        } else {
            return Ok(());
        };
        Err(error.about("image"))
    }

    /// The network, for a shape that passes [`Self::check`].
    pub(super) fn network(self) -> Option<Conv> {
        Conv::new([self.height, self.width, self.channels].map(|size| size.try_into().unwrap_or(0)))
    }

    /// The most bytes that fitting the network takes, beyond the rows and their logits.
    pub(crate) fn training_bytes(self, batch: usize, threads: usize) -> f64 {
        // A shape without a network is refused before anything is allocated.
        self.network().map_or(0.0, |conv| {
            let per_thread = super::conv_backward::ConvStep::scratch_count(&conv) as f64;
            // The parameters, their gradient, two moments, the transposes and the fitted copy.
            let shared = 6.0 * conv.parameter_count() as f64 + 6.0 * batch as f64;
            // Scaling reads a sample of the cells, twice over.
            4.0 * (shared + threads as f64 * per_thread)
                + 24.0 * crate::table::encoding::SCALING_CELLS as f64
        })
    }
}
