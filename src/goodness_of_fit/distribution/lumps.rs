//! Statistics of a column with a few likely values, free of the noise that makes it uniform.
//!
//! That noise is a third of the variance for a fair coin, and more for a rare event. Here values are
//! joined into lumps large enough for their counts to be nearly normal.

use super::bins::{mean_score, orthonormalise};
use super::cells::Cells;
use super::statistics::deviance;
use super::weights::{self, Kind};
use crate::numeric::tails::{chi_square_tail, normal_tail};
use crate::resample::fusion::Weight;
use crate::runtime::buffer::{collected, push};
use crate::{Change, Result};
use alloc::vec::Vec;
use libm::{cbrt, exp, lgamma, log, log1p, sqrt};

/// In the order of [`Lumps::evidence`].
pub(super) const WEIGHTS: [Weight<Kind>; 4] =
    [weights::LUMP_MEAN, weights::LUMP_VARIANCE, weights::LUMP_CHI_SQUARE, weights::ONE_LUMP];

/// With a mean probability under this, a value's noise is too little to matter.
const LIKELY: f64 = 0.04;
/// Where all values but one have less probability than this, they are a rare event.
const RARE: f64 = 0.1;
/// Logarithms of probabilities that are this close differ by rounding alone.
const SAME_LOG: f64 = 1e-6;
/// The rows that a lump expects at least, by the usual rule for a chi-square test.
const FEWEST_EXPECTED: f64 = 5.0;
/// The probability of a lump at least, which bounds their number.
const LEAST_MASS: f64 = 1.0 / 200.0;
/// A score with less skew than this needs no correction for it.
const LEAST_SKEW: f64 = 1e-6;
/// Evidence under this, a p-value of 5%, is not what a misfit was found by.
const LEAST_TELLING: f32 = 6.0;
/// The counts show any change, so as an explanation, "shape" gets only this share of its evidence.
const SHAPE_CREDIT: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Lumps {
    /// −2 ln of the p-values of the mean, the variance, all the counts and the oddest count.
    pub evidence: [f32; 4],
    /// The normal scores of the mean and the variance.
    scores: [f64; 2],
}

impl Lumps {
    /// Nothing if the values are too unlikely, or the rows too few.
    pub fn of(cells: &Cells) -> Result<Option<Self>> {
        let rows = cells.list.len() as f64;
        if cells.list.iter().map(|cell| cell.mass()).sum::<f64>() < LIKELY * rows {
            return Ok(None);
        }
        let (edges, counts) = lumps(cells)?;
        if counts.len() < 2 {
            return Ok(Self::of_rare_event(cells));
        }
        let masses = collected(edges.windows(2).map(|lump| lump[1] - lump[0]))?;
        let mut levels = collected(edges.windows(2).map(|lump| mean_score(lump[0], lump[1])))?;
        orthonormalise(&mut levels, &masses, &[]);
        let mut scores = [score_of_sum(&levels, &masses, &counts), 0.0];
        if counts.len() > 2 {
            let mut squares = collected(levels.iter().map(|level| level * level))?;
            orthonormalise(&mut squares, &masses, &[&levels]);
            scores[1] = score_of_sum(&squares, &masses, &counts);
        }

        let (mut pearson, mut deviances, mut oddest) = (0.0, 0.0, 0.0f64);
        for (&count, mass) in counts.iter().zip(&masses) {
            let expected = rows * mass;
            let (square, own) =
                ((count - expected) * (count - expected), deviance(count, expected));
            let against_the_rest = own + deviance(rows - count, rows - expected);
            pearson += square / expected;
            deviances += own;
            oddest = oddest.max(against_the_rest.min(square / (expected * (1.0 - mass))));
        }
        let [mean_p, variance_p] = scores.map(|z| 2.0 * normal_tail(z.abs()));
        // Pearson's overstates a surplus and the deviance a gap, so the smaller is safe for both.
        let counts_p = chi_square_tail(pearson.min(deviances), counts.len() - 1);
        let oddest_p = counts.len() as f64 * chi_square_tail(oddest, 1);
        let evidence = [mean_p, variance_p, counts_p, oddest_p].map(evidence);
        Ok(Some(Self { evidence, scores }))
    }

    /// The rows that lack the usual value are too few for a normal law, so their count is judged exactly.
    fn of_rare_event(cells: &Cells) -> Option<Self> {
        let usual = cells.groups().find(|group| group[0].mass() > 1.0 - RARE)?;
        let (rows, cell) = (cells.list.len(), usual[0]);
        let (events, chance) = (rows - usual.len(), 1.0 - cell.mass());
        if chance <= 0.0 {
            return None;
        }
        let evidence = evidence(binomial_p_value(events, rows, chance));
        let (are_many, are_high) =
            (events as f64 > rows as f64 * chance, cell.below < 1.0 - cell.at);
        let score = if are_many == are_high { 1.0 } else { -1.0 } * sqrt(evidence.into());
        Some(Self { evidence: [evidence, 0.0, evidence, evidence], scores: [score, 0.0] })
    }

    /// What the lumps show, if they show anything.
    pub fn change(&self) -> Option<Change> {
        let [mean, variance, counts, oddest] = self.evidence;
        let shape = counts.max(oddest);
        let (is_location, location_or_spread) =
            (self.scores[0].abs() >= self.scores[1].abs(), mean.max(variance));
        if location_or_spread.max(shape) < LEAST_TELLING {
            return None;
        }
        Some(match self.scores {
            _ if SHAPE_CREDIT * shape > location_or_spread => Change::WrongShape,
            [z, _] if is_location && z > 0.0 => Change::TooHigh,
            _ if is_location => Change::TooLow,
            [_, z] if z > 0.0 => Change::TooWide,
            _ => Change::TooNarrow,
        })
    }
}

fn evidence(p_value: f64) -> f32 {
    -2.0 * log(p_value.clamp(f64::MIN_POSITIVE, 1.0)) as f32
}

/// The chance of a count that is no likelier than this one.
fn binomial_p_value(count: usize, rows: usize, chance: f64) -> f64 {
    let log_odds = log(chance) - log1p(-chance);
    let of_none = lgamma(rows as f64 + 1.0) + rows as f64 * log1p(-chance);
    let log_mass = |count: usize| {
        let (count, rest) = (count as f64, (rows - count) as f64);
        of_none + count * log_odds - lgamma(count + 1.0) - lgamma(rest + 1.0)
    };
    let (own, mean) = (log_mass(count), (rows as f64 * chance) as usize);
    let is_no_likelier = |mass: &f64| *mass <= own + SAME_LOG;
    // Each tail ends where its terms no longer add to the sum.
    let adds = |mass: &f64| *mass > own + log(f64::EPSILON);
    let lower = (0..=mean).rev().map(log_mass).take_while(adds);
    let upper = (mean + 1..=rows).map(log_mass).take_while(adds);
    lower.chain(upper).filter(is_no_likelier).map(exp).sum()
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

/// The normal score of the sum of a function with mean 0 and variance 1.
fn score_of_sum(function: &[f64], masses: &[f64], counts: &[f64]) -> f64 {
    let root_of_rows = sqrt(counts.iter().sum());
    let z = function.iter().zip(counts).map(|(f, count)| f * count).sum::<f64>() / root_of_rows;
    let third_moment: f64 = function.iter().zip(masses).map(|(f, mass)| f * f * f * mass).sum();
    // Wilson and Hilferty's correction, on the side where the tail is longer than a normal one.
    let skew = (third_moment / root_of_rows * z.signum()).max(LEAST_SKEW);
    let corrected = 6.0 / skew * (cbrt(1.0 + 0.5 * skew * z.abs()) - 1.0) + skew / 6.0;
    corrected.min(z.abs()).copysign(z)
}

#[test]
fn a_binomial_count_has_the_p_value_of_its_tails() {
    // Four trials with a chance of 1/4 give 0 to 4 in 81, 108, 54, 12 and 1 of 256 cases.
    for (count, cases) in [148.0, 256.0, 67.0, 13.0, 1.0].into_iter().enumerate() {
        assert!((binomial_p_value(count, 4, 0.25) - cases / 256.0).abs() < 1e-12, "{count}");
    }
}
