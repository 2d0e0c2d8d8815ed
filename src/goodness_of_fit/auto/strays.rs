//! A few rows far beyond the rest. No mean can show them: with random signs, k rows are worth no more
//! than k coins.
//!
//! Where a model's density falls steeply, its rows' remoteness has a tail that is exponential or lighter.
//! Then the gap below the k-th most remote row, times k, is at most about an exponential draw, and the
//! gaps further down give its mean (Rényi 1953).

use super::standard::Tested;
use crate::Result;
use crate::runtime::buffer::collected;
use crate::runtime::random::Purpose;
use crate::runtime::workers::Run;
use alloc::vec::Vec;

/// Gaps that are looked at, at most, and their share of the rows.
const MOST_GAPS: usize = 48;
const ROWS_PER_GAP: usize = 3;
/// The share of those that may be the one below the strays.
const GAPS_PER_CANDIDATE: usize = 4;
/// That of a chi-square's tail. Gaps that are narrower belong to a bulk that says nothing of the tail.
const LEAST_MEAN_GAP: f64 = 2.0;
/// One trip of a series into its tail lasts up to this many times the rows that one draw is worth.
const TRIP: f64 = 4.0;
/// More evidence than this would only distort the fit of the fusion.
const MOST_EVIDENCE: f64 = 30.0;

/// −2 ln p, as observed, and as it would be for each resample if p were uniform. `push` is the most that
/// any row's score points outwards. Where a model curves, that has as long a tail as the pull inwards,
/// and wider gaps are no surprise.
pub(super) fn evidence(
    run: &Run,
    tested: &Tested,
    remoteness: &[f32],
    push: f32,
) -> Result<Vec<f32>> {
    let mut values = tested.draws.zeros()?;
    let mut stream = run.stream(Purpose::Landmarks, 3);
    values.fill_with(|| (-2.0 * libm::log(stream.uniform())) as f32);
    let p_value = p_value(&mut peaks(tested, remoteness)?, LEAST_MEAN_GAP + f64::from(push));
    values[0] = (-2.0 * libm::log(p_value)).min(MOST_EVIDENCE) as f32;
    Ok(values)
}

/// The greatest remoteness of each unit or, in a series, of each trip.
fn peaks(tested: &Tested, remoteness: &[f32]) -> Result<Vec<f32>> {
    let (units, count) = (tested.units, tested.units.count());
    let trip = units.ordered().map(|_| libm::ceil(TRIP * count as f64 / tested.worth) as usize);
    let length = trip.unwrap_or(1);
    let peak = |first: usize| {
        let rows = &units.rows[units.start(first)..units.start(count.min(first + length))];
        rows.iter().map(|&row| remoteness[row as usize]).fold(0.0, f32::max)
    };
    let peaks = collected((0..count).step_by(length).map(peak))?;
    if trip.is_none() {
        return Ok(peaks);
    }
    // A trip that spans two stretches counts in the higher one.
    let is_top = |at: &usize| {
        let is_above_last = at.checked_sub(1).is_none_or(|last| peaks[last] < peaks[*at]);
        is_above_last && peaks.get(at + 1).is_none_or(|&next| next <= peaks[*at])
    };
    collected((0..peaks.len()).filter(is_top).map(|at| peaks[at]))
}

fn p_value(peaks: &mut [f32], least_mean_gap: f64) -> f64 {
    let count = MOST_GAPS.min(peaks.len() / ROWS_PER_GAP);
    let descending = |a: &f32, b: &f32| b.total_cmp(a);
    peaks.select_nth_unstable_by(count, descending).0.sort_unstable_by(descending);
    let gap = |rank: usize| rank as f64 * f64::from(peaks[rank - 1] - peaks[rank]);
    let adjusted = |rank: usize| {
        let lower = (count - rank) as f64;
        let lower_gaps = (rank + 1..=count).map(gap).sum::<f64>().max(least_mean_gap * lower);
        // The F law of one gap over the mean of the lower ones. The ranks' shares add up to 1.
        let tail = libm::pow(1.0 + gap(rank) / lower_gaps, -lower);
        tail * (rank * (rank + 1)) as f64
    };
    (1..=count / GAPS_PER_CANDIDATE).map(adjusted).fold(1.0, f64::min)
}
