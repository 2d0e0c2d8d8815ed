//! Which slow coefficients serve as copies of a contrast.

use crate::design::band::{Band, Spectrum};
use crate::design::units::Series;

/// A few coefficients hide a slope that many would show, so a lone statistic's variance is raised by
/// this over its degrees of freedom. It is what holds the level at 5% in series worth five rows.
/// Scores need none, as each takes the steeper of its own slope and its family's.
const UNSEEN_SLOPE: f32 = 1.1;
/// Keeps shares of the power finite where there is none.
const LEAST_POWER: f32 = 1e-35;

/// The copies that a contrast has.
///
/// With two samples, their coefficients' difference at each frequency is a copy, and so is their
/// sum. The two are independent where the samples add equal variance, and the same where one adds
/// it all, so as many sums are taken as give Welch's degrees of freedom.
#[derive(Clone, Copy)]
pub(super) struct Mix {
    /// The slowest frequencies that are used.
    pub differences: usize,
    /// Those of them whose sums are used too.
    pub sums: usize,
    /// The variance of the contrast over that of a copy.
    pub tilt: f32,
}

impl Mix {
    /// `powers` gives each sample's sum of squares over so many of the slowest frequencies.
    pub fn new(
        series: Series,
        band: Band,
        frequencies: usize,
        powers: impl Fn(usize) -> [f32; 2],
    ) -> Self {
        let band = Band { width: band.width.min(series.widest), ..band };
        let differences = band.used(frequencies);
        let [x, y] = powers(differences);
        let [x_share, y_share] = [x, y].map(|power| power / (x + y + LEAST_POWER));
        // Welch's degrees of freedom are 1 + balance times those of one sample.
        let balance =
            2.0 * x_share * y_share / (x_share * x_share + y_share * y_share + LEAST_POWER);
        let sums = (balance * differences as f32 + 0.5) as usize;
        Self { differences, sums, tilt: band.tilt }
    }

    /// The mix for a statistic of many features as they are, whose power is in `spectrum`.
    pub fn joint(series: Series, spectrum: &Spectrum, powers: impl Fn(usize) -> [f32; 2]) -> Self {
        let mix =
            Self::new(series, spectrum.band_within(series.band), spectrum.frequencies, powers);
        let allowance =
            if series.band.is_whole() { 0.0 } else { UNSEEN_SLOPE / mix.degrees().max(1) as f32 };
        Self { tilt: mix.tilt * (1.0 + allowance), ..mix }
    }

    pub fn degrees(self) -> usize {
        self.differences + self.sums
    }

    /// The rows of a table of copies: the contrast, and then each frequency's `parts` in turn.
    pub fn depth(self, parts: usize) -> usize {
        1 + parts * self.differences
    }

    /// Each copy's row in that table, its frequency, and the sign of Y in it.
    pub fn copies(self, parts: usize) -> impl Iterator<Item = (usize, usize, f32)> + Clone {
        let differences = (0..self.differences).map(move |at| (1 + parts * at, at, -1.0));
        differences.chain((0..self.sums).map(|at| (2 + 2 * at, at, 1.0)))
    }
}
