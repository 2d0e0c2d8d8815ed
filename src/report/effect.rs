//! How large a difference is, from a classifier's scores on rows that it was not trained on.

use crate::design::{stretches::Stretches, units::Units};
use crate::error::Result;
use crate::numeric::tails::normal_quantile;
use crate::resample::rotation::copies::Copies;
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::Run;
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
    pub(crate) fn new(
        run: &Run,
        scores: &[f64],
        cut: f64,
        tested: &Units,
        alpha: f64,
    ) -> Result<Self> {
        let (x_rows, y_rows) = tested.sides();
        let sizes = [x_rows.len() as f64, y_rows.len() as f64];
        let fewest_draws = fewest_draws(tested);

        // DeLong's placements: the share of the other sample that each row ranks rightly against.
        // Y's are negated, so that the AUC's error is that of a difference of means.
        let placements = placements(scores, tested)?;
        let signed = |at: usize| if at < x_rows.len() { placements[at] } else { -placements[at] };
        let ranked = SideMeans::new(run, tested, signed)?;
        let (auc, most) = (ranked.means[0], 3.0 * sizes[0] * sizes[1] / (sizes[0] + sizes[1]));
        let trials = effective_trials(auc, ranked.variances.iter().sum(), most, fewest_draws);

        // Any set's mass under X less that under Y is at most the distance. Newcombe's method
        // joins the two shares' Wilson bounds.
        let above =
            SideMeans::new(run, tested, |at| (scores[tested.rows[at] as usize] > cut).into())?;
        let slack = [0, 1].map(|side| {
            let share = above.means[side];
            let trials = effective_trials(share, above.variances[side], sizes[side], fewest_draws);
            share - wilson(share, trials, above.quantile(alpha))[side]
        });
        Ok(Self {
            auc,
            auc_interval: wilson(auc, trials, ranked.quantile(alpha / 2.0)),
            total_variation: (above.means[0] - above.means[1] - libm::hypot(slack[0], slack[1]))
                .max(0.0),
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
        crate::numeric::order::indexed_key((at, scores[tested.rows[at] as usize] as f32))
    };
    let mut order = collected((0..total).map(key))?;
    crate::numeric::order::sort_by_high_half(&mut order)?;
    let mut placements = filled(total, 0.0)?;
    let (x, y) = tested.sides();
    let (masses, mut below) =
        ([x, y].map(|rows| tested.mass(rows).max(f64::MIN_POSITIVE)), [0.0; 2]);
    for tied in order.chunk_by(|a, b| a >> 32 == b >> 32) {
        let (places, mut here) = (tied.iter().map(|&key| key as u32 as usize), [0.0; 2]);
        for at in places.clone() {
            here[usize::from(at >= first)] += f64::from(tested.weight(tested.rows[at]));
        }
        let [of_x, of_y] = [0, 1].map(|side| (below[side] + 0.5 * here[side]) / masses[side]);
        places.for_each(|at| placements[at] = if at < first { of_y } else { 1.0 - of_x } as f32);
        below = [below[0] + here[0], below[1] + here[1]];
    }
    Ok(placements)
}

/// The independent draws behind a share that shows no variance.
fn fewest_draws(tested: &Units) -> f64 {
    let (x, y) = tested.sides();
    tested.series.map_or(tested.fewest() as f64, |series| {
        (x.len() as f64 / series.inflation[0]).min(y.len() as f64 / series.inflation[1]).max(1.0)
    })
}

/// Each sample's mean of a value, and that mean's variance.
struct SideMeans {
    means: [f64; 2],
    variances: [f64; 2],
    degrees: f64,
}

impl SideMeans {
    /// `value` takes a place among the units' rows.
    fn new(run: &Run, tested: &Units, value: impl Fn(usize) -> f32) -> Result<Self> {
        if tested.series.is_some() {
            let (stretches, mut places) = (Stretches::new(tested)?, 0..);
            let samples = stretches.transform(run, 1, |rows, out| {
                (0..rows.len())
                    .zip(&mut places)
                    .for_each(|(row, at)| out.row_mut(row)[0] = value(at));
            })?;
            let means = [0, 1].map(|side| samples[side].means[0]);
            let (variances, degrees) =
                Copies::new(&stretches, samples)?.contrast_variances(run.isa)?[0];
            let degrees =
                if variances == [0.0; 2] { fewest_draws(tested) } else { degrees.max(1) as f64 };
            return Ok(Self { means, variances, degrees });
        }
        let (value, weight) =
            (|at| f64::from(value(at)), |at| f64::from(tested.weight(tested.rows[at])));
        let [x, y] = [0..tested.first, tested.first..tested.count()].map(|units| {
            let places = tested.start(units.start)..tested.start(units.end);
            // All the weight may have gone to the rows that were trained on.
            let rows = tested.mass(tested.rows_of(units.clone())).max(f64::EPSILON);
            let count = units.len() as f64;
            let mean = places.map(|at| weight(at) * value(at)).sum::<f64>() / rows;
            let residual = |at| weight(at) * (value(at) - mean);
            let residuals = units.map(|unit| tested.span(unit).map(residual).sum::<f64>());
            let squares: f64 = residuals.map(|residual| residual * residual).sum();
            (mean, squares / (rows * rows) * count / (count - 1.0).max(1.0))
        });
        Ok(Self { means: [x.0, y.0], variances: [x.1, y.1], degrees: tested.fewest() as f64 })
    }

    /// A normal quantile, widened towards Student's.
    fn quantile(&self, tail: f64) -> f64 {
        let z = -normal_quantile(tail.min(0.5));
        z * (1.0 + (z * z + 1.0) / (4.0 * self.degrees))
    }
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
        let effect = Effect::new(
            &crate::Options::default().run(),
            &scores,
            0.0,
            &Units::independent(700, 290).unwrap(),
            0.05,
        )
        .unwrap();
        assert_close(effect.auc, pairs.sum::<f64>() / (2.0 * 290.0 * 410.0), 1e-6);
    }
}
