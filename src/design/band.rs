//! How many of a series' slowest cosine coefficients vary as its mean does.
//!
//! The mean is the coefficient at frequency 0. Others stand in for it only where the spectrum is
//! still flat, so the band is halved until no slower part of it differs from the rest. A slope too
//! slight to be seen still grows with the square of the frequency, so only a third of it is used.

use crate::numeric::tails::variance_ratio_score;

/// A band is this many times as wide as the part that is used.
pub(super) const MARGIN: usize = 3;
/// Coefficients that a sample gives its null, at most. More would add under 1% of power.
pub(crate) const MOST_USED: usize = 64;
pub(crate) const MOST_FREQUENCIES: usize = MARGIN * MOST_USED;
/// Coefficients that are used however slow the series. With one, nothing could be found.
const FEWEST_USED: usize = 2;
/// The z-score at which a slower part is stronger than the rest. It is lenient, since a band that is
/// too narrow costs a little power, and one that is too wide costs the level.
const STRONGER: f32 = 1.5;
/// The z-score at which it is weaker, as below a cycle. Narrowing on a chance weakness would
/// understate the variance, so this is stricter.
const WEAKER: f32 = -3.0;
/// The z-score at which one feature among hundreds is slower than the rows as a whole.
const PLAINLY_STRONGER: f32 = 3.0;
/// The z-score at which a family of features has memory of its own, and cannot be faster than the rows.
const CLEARLY_STRONGER: f32 = 2.0;
/// Power within this ratio counts as flat, however many features agree: the bias is then about 1%.
const NEARLY_FLAT: f32 = 1.15;
/// Features must be flat over this many times the rows' band to count as faster than they are.
const PLAINLY_FASTER: usize = 4;
/// The ratio of the used part's power to the rest's in a random walk, the steepest that is allowed for.
const STEEPEST: f32 = 10.0;
/// Keep a ratio of powers finite, and 1 if both are 0.
const LEAST_POWER: f64 = 1e-40;
const LARGEST_RATIO: f64 = 1e12;
/// Keeps the degrees of freedom finite where neighbouring coefficients are at right angles.
const LEAST_COSINES: f32 = 1e-3;
/// Neighbouring coefficients whose angles give the degrees of freedom.
pub(crate) const ANGLES: usize = 24;

/// The slow coefficients of one feature, or of several together.
pub(crate) struct Spectrum {
    /// The power of no frequency, of the slowest, of the two slowest, and so on.
    totals: [f64; MOST_FREQUENCIES + 1],
    pub frequencies: usize,
    /// The independent squares in each frequency's power.
    degrees: f32,
}

/// The part of a spectrum that is flat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub width: usize,
    /// The power at frequency 0 over that in the used part, from the slope that is left.
    pub tilt: f32,
}

impl Band {
    /// The band of independent units, every coefficient of which can be used.
    pub const WHOLE: Self = Self { width: usize::MAX, tilt: 1.0 };

    /// That of a series of which nothing is known.
    pub const NARROWEST: Self = Self { width: MARGIN * FEWEST_USED, tilt: 1.0 };

    pub fn is_whole(self) -> bool {
        self.width == usize::MAX
    }

    /// How many of `available` coefficients stand in for the mean.
    pub fn used(self, available: usize) -> usize {
        (self.width / MARGIN).max(FEWEST_USED).min(available)
    }

    /// The band of a share of the same series.
    pub fn of_part(self, share: f64) -> Self {
        if self.is_whole() {
            return self;
        }
        Self { width: (self.width as f64 * share) as usize, ..self }
    }
}

impl Spectrum {
    /// `power` is the sum of squares at each frequency, from the slowest. `overlaps` is the sum of
    /// the products of each frequency's coefficients and the next's, for the first few.
    pub fn new(power: &[f32], overlaps: &[f32]) -> Self {
        let (mut totals, mut total) = ([0.0; MOST_FREQUENCIES + 1], 0.0);
        for (out, &power) in totals[1..].iter_mut().zip(power) {
            total += f64::from(power.max(0.0));
            *out = total;
        }
        // Random vectors of d numbers meet at a squared cosine of 1/d.
        let (mut cosines, mut count) = (0.0, 0.0);
        for (overlap, pair) in overlaps.iter().zip(power.windows(2)) {
            if pair[0] > 0.0 && pair[1] > 0.0 {
                cosines += (overlap / pair[0]) * (overlap / pair[1]);
                count += 1.0;
            }
        }
        let degrees = (count / (cosines + LEAST_COSINES)).max(1.0);
        Self { totals, frequencies: power.len(), degrees }
    }

    /// The mean power of the `slow` slowest frequencies, over that of the others below `width`.
    fn power_ratio(&self, slow: usize, width: usize) -> f32 {
        let slower = self.totals[slow] / slow as f64;
        let rest = (self.totals[width] - self.totals[slow]) / (width - slow) as f64;
        ((slower + LEAST_POWER) / (rest + LEAST_POWER)).min(LARGEST_RATIO) as f32
    }

    /// Whether that ratio is far from 1, and has a z-score outside the two bars.
    fn differs(&self, slow: usize, width: usize, [weaker, stronger]: [f32; 2]) -> bool {
        let ratio = self.power_ratio(slow, width);
        let degrees = [slow, width - slow].map(|count| self.degrees * count as f32);
        let score = || variance_ratio_score(ratio, degrees);
        (ratio > NEARLY_FLAT && score() > stronger)
            || (ratio < 1.0 / NEARLY_FLAT && score() < weaker)
    }

    /// The widest band, up to `width`, of which no slower part differs from the rest.
    fn flat_band(&self, mut width: usize, bars: [f32; 2]) -> Band {
        let narrowest = Band::NARROWEST.width;
        while width > narrowest {
            let halves = core::iter::successors(Some(width / MARGIN), |slow| Some(slow / 2));
            let mut slower_parts = halves.take_while(|&slow| slow >= FEWEST_USED);
            if !slower_parts.any(|slow| self.differs(slow, width, bars)) {
                break;
            }
            width = (width / 2).max(narrowest);
        }
        // Near 0, the inverse of the power is linear in the squared frequency. That has a mean of 1/3
        // over the used part and of 13/3 over the rest, so 0 lies a twelfth of their gap below.
        let steepness =
            if width < narrowest { 1.0 } else { self.power_ratio(width / MARGIN, width) };
        let inverse_at_zero = 1.0 - (steepness.clamp(1.0, STEEPEST) - 1.0) / 12.0;
        Band { width, tilt: 1.0 / inverse_at_zero }
    }

    /// The band that this spectrum shows by itself.
    pub fn own_band(&self) -> Band {
        self.flat_band(self.frequencies, [WEAKER, STRONGER])
    }

    /// The band of a family of functions of rows that have the band `usual`. One spectrum is noisy, so it
    /// decides only where it plainly differs.
    pub fn band(&self, usual: Band) -> Band {
        let (whole, own) = (self.frequencies, self.own_band());
        let free_of_memory = self.flat_band(whole, [f32::NEG_INFINITY, CLEARLY_STRONGER]).width;
        let narrowest = usual.width.max(Band::NARROWEST.width);
        if free_of_memory / PLAINLY_FASTER >= narrowest {
            let width = if own.width < whole { own.width / 2 } else { whole };
            return Band { width: width.max(narrowest), tilt: own.tilt };
        }
        self.band_within(usual)
    }

    /// The same for one feature or one statistic. It is never wider: that would look flat just when it
    /// had by chance the least variance.
    pub fn band_within(&self, usual: Band) -> Band {
        let width = usual.width.min(self.frequencies);
        if usual.is_whole() {
            usual
        } else if self.flat_band(width, [WEAKER, PLAINLY_STRONGER]).width < width {
            let own = self.flat_band(width, [WEAKER, STRONGER]);
            Band { tilt: own.tilt.max(usual.tilt), ..own }
        } else {
            Band { width, ..usual }
        }
    }
}
