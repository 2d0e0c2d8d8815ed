//! Finding the length of a series' cycle, from how unlike the series is at each lag.

use crate::monitor::series::LONGEST_PERIOD;

/// The predictor's own lags follow anything quicker.
const SHORTEST_PERIOD: usize = 4;
/// Each lag that is tried is longer than the last by 1, and by 1 in this many.
const LAG_GROWTH: usize = 512;
/// The search compares this many pairs of rows at each lag, or this many cycles of them.
const SEARCH_PAIRS: usize = 4096;
const SEARCH_CYCLES: usize = 4;
/// At its period, a series must be at most this share as unlike itself as at shorter lags.
const DEPTH: f32 = 0.75;
/// The depth's logarithm must be this many standard errors, since hundreds of lags are tried.
const CONFIDENCE: f32 = 8.0;
/// A later dip, such as the week's after the day's, wins only if it is deeper by this factor, and
/// by this share of the usual unlikeness.
const DEEPER: f32 = 0.75;
const WORTHWHILE: f32 = 0.02;
/// Lags within this factor of a dip belong to it.
const SAME_DIP: f32 = 1.3;
/// The share of a period at which no harmonic is in step with it: the golden section.
const OUT_OF_STEP: f32 = 0.382;
/// An oscillation that loses half its contrast within this many turns has no shape to learn.
const COHERENT_TURNS: usize = 4;
/// The period is measured across up to this many turns.
const MOST_TURNS: usize = 128;
/// Most cycles follow the clock, so a length that divides the seconds of a week is tried first.
const WEEK: usize = 604_800;
/// A round length is taken unless the series is more unlike itself at it, by this many pairs' worth.
const ROUNDING: f32 = 12.0;

/// The mean squared difference of rows `lag` apart, over this many pairs.
fn unlikeness(values: &[f32], lag: usize, pairs: usize) -> f32 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    let (early, late) =
        (values[..pairs].as_chunks::<LANES>().0, values[lag..].as_chunks::<LANES>().0);
    for (early, late) in early.iter().zip(late) {
        for lane in 0..LANES {
            let difference = late[lane] - early[lane];
            sums[lane] += difference * difference;
        }
    }
    sums.iter().sum::<f32>() / (early.len() * LANES) as f32
}

/// The cycle's length in rows, if the values hold at least two whole cycles. None is missing.
pub(super) fn period(values: &[f32]) -> Option<f32> {
    let longest = (values.len() / 2).min(LONGEST_PERIOD as usize - 2);
    let mut best: Option<(usize, f32)> = None;
    let (mut lag, mut total) = (1, 0.0);
    while lag <= longest {
        let pairs = (values.len() - lag).min(SEARCH_PAIRS.max(SEARCH_CYCLES * lag));
        let (unlike, step) = (unlikeness(values, lag, pairs), 1 + lag / LAG_GROWTH);
        let usual = total / (lag - 1).max(1) as f32;
        let is_better = match best {
            None => true,
            Some((at, least)) if (lag as f32) < SAME_DIP * at as f32 => unlike < least,
            Some((_, least)) => unlike < DEEPER * least - WORTHWHILE * usual,
        };
        let is_dip = lag >= SHORTEST_PERIOD && unlike < DEPTH * usual;
        if is_dip && is_better && is_significant(&values[..pairs + lag], lag, unlike, usual) {
            best = Some((lag, unlike));
        }
        total += unlike * step as f32;
        lag += step;
    }
    refined(values, best?.0).filter(|period| (2.0..=longest as f32 + 1.0).contains(period))
}

/// A slow series can seem to repeat by chance. Its differences are then slow too, and count as few.
fn is_significant(values: &[f32], lag: usize, unlike: f32, usual: f32) -> bool {
    let block = lag / SHORTEST_PERIOD;
    let blocks = values.chunks_exact(block).zip(values[lag..].chunks_exact(block));
    let (mut squares, count) = (0.0, blocks.len() as f32);
    for (early, late) in blocks {
        let mean = (late.iter().sum::<f32>() - early.iter().sum::<f32>()) / block as f32;
        squares += mean * mean;
    }
    let independent = (count * count * unlike / squares).min(count * block as f32);
    libm::logf(usual / unlike) * libm::sqrtf(independent) > CONFIDENCE
}

/// Measures the period across ever more turns. `None` if the cycle does not keep time.
fn refined(values: &[f32], lag: usize) -> Option<f32> {
    let (mut period, mut turns, mut first_contrast) = (lag as f32, 1, 0.0);
    let reach = (lag / 8).max(1);
    while turns <= MOST_TURNS {
        let near = (period * turns as f32 + 0.5) as usize;
        let pairs = pairs_at(values, period, near + 2 * reach + 1);
        if pairs < (lag / 2).max(8) {
            break;
        }
        let at = |lag| unlikeness(values, lag, pairs);
        let contrast = at(near - (OUT_OF_STEP * period + 0.5) as usize) - at(near);
        if turns == 1 {
            first_contrast = contrast;
        } else if contrast < first_contrast / 2.0 {
            if turns <= COHERENT_TURNS {
                return None;
            }
            break;
        }
        period = bottom(&at, near, reach) / turns as f32;
        turns *= 2;
    }
    Some(rounded(values, period, (turns / 2).max(1), reach))
}

/// The pairs at lags up to `lag`, in whole half cycles so that no part of a wave counts twice.
fn pairs_at(values: &[f32], period: f32, lag: usize) -> usize {
    let halves = (values.len().saturating_sub(lag) as f32 / (period / 2.0)) as usize;
    (halves as f32 * period / 2.0) as usize
}

/// A few cycles place the period only roughly, and its error adds up with every turn that is watched.
fn rounded(values: &[f32], period: f32, turns: usize, reach: usize) -> f32 {
    let (whole, measured) = ((period + 0.5) as usize, (period * turns as f32 + 0.5) as usize);
    let pairs = pairs_at(values, period, measured + reach);
    let most = unlikeness(values, measured, pairs) * (1.0 + ROUNDING / pairs as f32);
    let fits = |&length: &usize| {
        (length * turns).abs_diff(measured) <= reach
            && unlikeness(values, length * turns, pairs) <= most
    };
    let mut nearby = (0..reach).flat_map(|offset| [whole.saturating_sub(offset), whole + offset]);
    let by_clock = nearby.find(|&length| WEEK.is_multiple_of(length));
    by_clock.into_iter().chain([whole]).find(fits).map_or(period, |length| length as f32)
}

/// The lag within `reach` of `near` about which the dip is symmetric. Its sides are steep where its
/// bottom is flat, so they place it far better.
fn bottom(unlikeness: &dyn Fn(usize) -> f32, near: usize, reach: usize) -> f32 {
    let tilt = |lag: usize| {
        let offsets =
            core::iter::successors(Some(reach), |&offset| (offset > 1).then_some(offset / 2));
        offsets.map(|offset| unlikeness(lag + offset) - unlikeness(lag - offset)).sum::<f32>()
    };
    let mut low = (near, tilt(near));
    let mut high = low;
    while low.1 > 0.0 && low.0 + reach > near {
        (low, high) = ((low.0 - 1, tilt(low.0 - 1)), low);
    }
    while high.1 < 0.0 && high.0 < near + reach {
        (low, high) = (high, (high.0 + 1, tilt(high.0 + 1)));
    }
    let crosses = low.1 <= 0.0 && high.1 >= 0.0 && low.1 < high.1;
    if crosses { low.0 as f32 + low.1 / (low.1 - high.1) } else { near as f32 }
}
