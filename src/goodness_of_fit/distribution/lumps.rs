//! Statistics of a column with a few likely values, free of the noise that makes it uniform.
//!
//! That noise is a third of the variance for a fair coin, and more for a rare event. Here values are
//! joined into lumps large enough for their counts to be nearly normal.

use super::bins::{mean_score, orthonormalise};
use super::cells::Cells;
use super::statistics::deviance;
use super::weights::{self, Kind};
use crate::Result;
use crate::numeric::tails::{chi_square_tail, normal_tail};
use crate::resample::fusion::Weight;
use crate::runtime::buffer::{collected, push};
use alloc::vec::Vec;
use libm::{cbrt, log, sqrt};

/// In the order of [`evidence`].
pub(super) const WEIGHTS: [Weight<Kind>; 3] =
    [weights::LUMP_MEAN, weights::LUMP_VARIANCE, weights::LUMP_CHI_SQUARE];

/// With a mean probability under this, a value's noise is too little to matter.
const LIKELY: f64 = 0.08;
/// The rows that a lump expects at least, by the usual rule for a chi-square test.
const FEWEST_EXPECTED: f64 = 5.0;
/// The probability of a lump at least, which bounds their number.
const LEAST_MASS: f64 = 1.0 / 200.0;
/// A score with less skew than this needs no correction for it.
const LEAST_SKEW: f64 = 1e-6;

/// −2 ln of the p-values of the mean, the variance and the counts, if the column has lumps.
pub(super) fn evidence(cells: &Cells) -> Result<Option<[f32; 3]>> {
    let rows = cells.list.len() as f64;
    if cells.list.iter().map(|cell| cell.mass()).sum::<f64>() < LIKELY * rows {
        return Ok(None);
    }
    let (edges, counts) = lumps(cells)?;
    if counts.len() < 2 {
        return Ok(None);
    }
    let masses = collected(edges.windows(2).map(|lump| lump[1] - lump[0]))?;
    let mut scores = collected(edges.windows(2).map(|lump| mean_score(lump[0], lump[1])))?;
    orthonormalise(&mut scores, &masses, &[]);
    let mean_p = score_p_value(&scores, &masses, &counts);
    let mut variance_p = 1.0;
    if counts.len() > 2 {
        let mut squares = collected(scores.iter().map(|score| score * score))?;
        orthonormalise(&mut squares, &masses, &[&scores]);
        variance_p = score_p_value(&squares, &masses, &counts);
    }

    // Pearson's overstates a surplus and the deviance a gap, so the smaller is safe for both.
    let lumps = || counts.iter().zip(&masses).map(|(&count, mass)| (count, rows * mass));
    let pearson: f64 =
        lumps().map(|(n, expected)| (n - expected) * (n - expected) / expected).sum();
    let deviances: f64 = lumps().map(|(count, expected)| deviance(count, expected)).sum();
    let counts_p = chi_square_tail(pearson.min(deviances), counts.len() - 1);
    Ok(Some([mean_p, variance_p, counts_p].map(|p| -2.0 * log(p.max(f64::MIN_POSITIVE)) as f32)))
}

/// The lumps' edges, from 0 to 1, and their rows. They are cut only at the ends of likely values.
fn lumps(cells: &Cells) -> Result<(Vec<f64>, Vec<f64>)> {
    let rows = cells.list.len() as f64;
    let least = LEAST_MASS.max(FEWEST_EXPECTED / rows);
    let (mut edges, mut counts) = (collected([0.0])?, Vec::new());
    let (mut start, mut count) = (0.0, 0.0);
    for group in cells.groups() {
        let cell = group[0];
        for (edge, passed) in [(cell.below, 0), (cell.at, group.len())] {
            count += passed as f64;
            if cell.mass() >= LEAST_MASS && edge - start >= least && 1.0 - edge >= least {
                push(&mut edges, edge)?;
                push(&mut counts, count)?;
                (start, count) = (edge, 0.0);
            }
        }
    }
    push(&mut edges, 1.0)?;
    push(&mut counts, count)?;
    Ok((edges, counts))
}

/// The two-sided p-value of the sum of a function with mean 0 and variance 1.
fn score_p_value(function: &[f64], masses: &[f64], counts: &[f64]) -> f64 {
    let root_of_rows = sqrt(counts.iter().sum());
    let z = function.iter().zip(counts).map(|(f, count)| f * count).sum::<f64>() / root_of_rows;
    let third_moment: f64 = function.iter().zip(masses).map(|(f, mass)| f * f * f * mass).sum();
    // Wilson and Hilferty's correction, on the side where the tail is longer than a normal one.
    let skew = (third_moment / root_of_rows * z.signum()).max(LEAST_SKEW);
    let corrected = 6.0 / skew * (cbrt(1.0 + 0.5 * skew * z.abs()) - 1.0) + skew / 6.0;
    2.0 * normal_tail(corrected.min(z.abs()))
}
