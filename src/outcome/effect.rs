//! How large a difference is, from a classifier's scores on rows that it was not trained on.

use crate::data::units::Units;
use crate::error::Result;
use crate::numeric::buffer::{collected, filled};
use crate::numeric::tails::normal_quantile;
use libm::sqrt;

/// The size of a difference. Intervals and bounds hold with probability 1 − alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// The chance that the witness ranks a new row of X above one of Y: 0.5 if it cannot tell
    /// them apart, and 1 if it always can. A better classifier might reach more.
    pub auc: f64,
    /// A confidence interval for that chance.
    pub auc_interval: [f64; 2],
    /// A lower confidence bound on the total variation distance: at least this share of one
    /// distribution's mass would have to move to give the other.
    pub total_variation: f64,
}

impl Effect {
    /// `scores` has an entry for every row, and is above `cut` where X is the better guess.
    pub(crate) fn new(scores: &[f64], cut: f64, tested: &Units, alpha: f64) -> Result<Self> {
        let (x_rows, y_rows) = tested.sides();
        let sizes = [x_rows.len() as f64, y_rows.len() as f64];
        let fewest_units = tested.first.min(tested.count() - tested.first) as f64;
        // Widens a normal quantile towards Student's.
        let quantile = |tail: f64| {
            let z = -normal_quantile(tail.min(0.5));
            z * (1.0 + (z * z + 1.0) / (4.0 * fewest_units))
        };

        // DeLong's placements: the share of the other sample that each row ranks rightly against.
        let placements = placements(scores, tested)?;
        let [(auc, x_variance), (_, y_variance)] = side_means(tested, |at| placements[at].into());
        let most = 3.0 * sizes[0] * sizes[1] / (sizes[0] + sizes[1]);
        let trials = effective_trials(auc, x_variance + y_variance, most, fewest_units);

        // Any set's mass under X less that under Y is at most the distance. Newcombe's method
        // joins the two shares' Wilson bounds.
        let shares = side_means(tested, |at| (scores[tested.rows[at] as usize] > cut).into());
        let slack = [0, 1].map(|side| {
            let (share, variance) = shares[side];
            let trials = effective_trials(share, variance, sizes[side], fewest_units);
            share - wilson(share, trials, quantile(alpha))[side]
        });
        Ok(Self {
            auc,
            auc_interval: wilson(auc, trials, quantile(alpha / 2.0)),
            total_variation: (shares[0].0 - shares[1].0 - libm::hypot(slack[0], slack[1])).max(0.0),
        })
    }
}

/// The score that best parts the samples of some training rows, or 0 if that does nearly as well.
pub(crate) fn best_cut(scores: &[f64], training: &Units) -> Result<f64> {
    let (x, y) = training.sides();
    let steps = [(x, -1.0), (y, 1.0)].into_iter().flat_map(|(rows, sign)| {
        rows.iter().map(move |&row| (scores[row as usize], sign / rows.len() as f64))
    });
    let mut steps = collected(steps)?;
    steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let at_zero: f64 = steps.iter().filter(|step| step.0 <= 0.0).map(|step| step.1).sum();
    let (mut gap, mut best) = (0.0, (at_zero + 0.05, 0.0));
    for pair in steps.windows(2) {
        gap += pair[0].1;
        if gap > best.0 && pair[0].0 < pair[1].0 {
            best = (gap, 0.5 * (pair[0].0 + pair[1].0));
        }
    }
    Ok(best.1)
}

fn placements(scores: &[f64], tested: &Units) -> Result<alloc::vec::Vec<f32>> {
    let (first, total) = (tested.sides().0.len(), tested.rows.len());
    let key = |at: usize| {
        u64::from(crate::numeric::order::ordered_bits(scores[tested.rows[at] as usize] as f32))
            << 32
            | at as u64
    };
    let mut order = collected((0..total).map(key))?;
    crate::numeric::order::sort_by_high_half(&mut order)?;
    let mut placements = filled(total, 0.0)?;
    let (mut x_below, mut y_below) = (0, 0);
    for tied in order.chunk_by(|a, b| a >> 32 == b >> 32) {
        let places = tied.iter().map(|&key| key as u32 as usize);
        let x_tied = places.clone().filter(|&at| at < first).count();
        let y_tied = tied.len() - x_tied;
        for at in places {
            placements[at] = if at < first {
                (y_below as f32 + 0.5 * y_tied as f32) / (total - first) as f32
            } else {
                1.0 - (x_below as f32 + 0.5 * x_tied as f32) / first as f32
            };
        }
        (x_below, y_below) = (x_below + x_tied, y_below + y_tied);
    }
    Ok(placements)
}

/// Each sample's mean of a value, and that mean's variance, taking units as independent.
fn side_means(tested: &Units, value: impl Fn(usize) -> f64) -> [(f64, f64); 2] {
    [0..tested.first, tested.first..tested.count()].map(|units| {
        let places = tested.span(units.start).start..tested.span(units.end - 1).end;
        let (rows, count) = (places.len() as f64, units.len() as f64);
        let mean = places.map(&value).sum::<f64>() / rows;
        let residuals = units.map(|unit| tested.span(unit).map(|at| value(at) - mean).sum::<f64>());
        (
            mean,
            residuals.map(|r| r * r).sum::<f64>() / (rows * rows) * count / (count - 1.0).max(1.0),
        )
    })
}

/// The number of coin tosses whose share would have this variance.
fn effective_trials(share: f64, variance: f64, most: f64, fallback: f64) -> f64 {
    if variance > 1e-18 { (share * (1.0 - share) / variance).min(most) } else { fallback }
}

fn wilson(share: f64, trials: f64, z: f64) -> [f64; 2] {
    let pull = z * z / trials;
    let reach = sqrt(pull * share * (1.0 - share) + pull * pull / 4.0);
    [-reach, reach].map(|reach| ((share + pull / 2.0 + reach) / (1.0 + pull)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::testing::{assert_close, noise};

    #[test]
    fn auc_is_the_share_of_rightly_ordered_pairs() {
        let scores: std::vec::Vec<f64> =
            noise(1, 700).iter().map(|v| f64::from(v * 3.0).round()).collect();
        let (x, y) = scores.split_at(290);
        let pairs =
            x.iter().flat_map(|a| y.iter().map(move |b| f64::from(a > b) + f64::from(a >= b)));
        let effect =
            Effect::new(&scores, 0.0, &Units::independent(700, 290).unwrap(), 0.05).unwrap();
        assert_close(effect.auc, pairs.sum::<f64>() / (2.0 * 290.0 * 410.0), 1e-6);
    }
}
