//! The null distribution of rows that cannot be permuted.
//!
//! A statistic depends on a contrast of feature means: X's less Y's, or one sample's alone. Each slow
//! cosine coefficient of the features is a copy of what that contrast would be if nothing differed
//! ([`copies`]). The contrast and its copies are then independent normal vectors with one covariance,
//! so turning them by a random rotation changes nothing. A resample is the contrast after such a turn:
//! their combination along a random unit vector ([`directions`]). For one feature that is Student's
//! t test, and for many it keeps their correlations, however few the copies.
//!
//! [`copies`] serves statistics of feature means as they are, [`scores`] those that weigh each feature
//! by its own memory, and [`pairs`] sums of a kernel over pairs of rows.

pub(crate) mod copies;
pub(crate) mod directions;
pub(crate) mod pairs;
pub(crate) mod scores;

use crate::design::band::{Band, Spectrum};
use crate::design::units::Series;

/// A few coefficients hide a slope that many would show, so a lone statistic's variance is raised by
/// this over its degrees of freedom. It is what holds the level at 5% in series worth five rows.
/// Scores need none, as each takes the steeper of its own slope and its family's.
const UNSEEN_SLOPE: f32 = 1.1;

/// The copies that a contrast has.
///
/// With two samples, their coefficients' difference at each frequency is a copy, and so is their
/// sum. The two are independent where the samples add equal variance, and the same where one adds
/// it all, so as many sums are taken as give Welch's degrees of freedom.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    /// The slowest frequencies that are used.
    differences: usize,
    /// Those of them whose sums are used too.
    sums: usize,
    /// The variance of the contrast over that of a copy.
    tilt: f32,
}

impl Mix {
    /// `powers` gives each sample's sum of squares over so many of the slowest frequencies.
    fn new(
        series: Series,
        band: Band,
        frequencies: usize,
        powers: impl Fn(usize) -> [f32; 2],
    ) -> Self {
        let band = Band { width: band.width.min(series.widest), ..band };
        let differences = band.used(frequencies);
        let [x, y] = powers(differences);
        let (x_share, y_share) = (x / (x + y + 1e-35), y / (x + y + 1e-35));
        let balance = 2.0 * x_share * y_share / (x_share * x_share + y_share * y_share + 1e-35);
        Self { differences, sums: (balance * differences as f32 + 0.5) as usize, tilt: band.tilt }
    }

    /// The mix for a statistic of many features as they are, whose power is in `spectrum`.
    fn joint(series: Series, spectrum: &Spectrum, powers: impl Fn(usize) -> [f32; 2]) -> Self {
        let mix =
            Self::new(series, spectrum.band_within(series.band), spectrum.frequencies, powers);
        let allowance =
            if series.band.is_whole() { 0.0 } else { UNSEEN_SLOPE / mix.degrees().max(1) as f32 };
        Self { tilt: mix.tilt * (1.0 + allowance), ..mix }
    }

    fn degrees(self) -> usize {
        self.differences + self.sums
    }

    /// The rows of a table of copies: the contrast, and then each frequency's `parts` in turn.
    fn depth(self, parts: usize) -> usize {
        1 + parts * self.differences
    }

    /// Each copy's row in that table, its frequency, and the sign of Y in it.
    fn copies(self, parts: usize) -> impl Iterator<Item = (usize, usize, f32)> + Clone {
        let differences = (0..self.differences).map(move |at| (1 + parts * at, at, -1.0));
        differences.chain((0..self.sums).map(|at| (2 + 2 * at, at, 1.0)))
    }
}
