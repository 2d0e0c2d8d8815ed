//! What is measured of a series, and over which spans. The order is part of the saved format.

/// The error of the prediction, in units of the usual error.
pub(super) const JUMP: usize = 0;
/// The value without its cycle, in the same units.
pub(super) const LEVEL: usize = 1;
/// The error, clipped so that one wild row counts as a large one.
pub(super) const ERROR: usize = 2;
/// The clipped error's distance from its recent mean.
pub(super) const NOISE: usize = 3;
/// 1 if the error stayed on its side of that mean, -1 if it crossed.
pub(super) const PITCH: usize = 4;
/// 1 if the cell is missing.
pub(super) const MISSING: usize = 5;
/// 1 if the value equals the highest or the lowest of recent rows.
pub(super) const RAIL: usize = 6;
pub(super) const SIGNALS: usize = 7;

/// One row's signals. NaN stands for one that the row does not give.
pub(super) type Signals = [f32; SIGNALS];

/// A moving average of one signal.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub signal: usize,
    /// The weight of the newest row.
    pub weight: f32,
}

const fn over(rows: f32, signal: usize) -> Channel {
    Channel { signal, weight: 1.0 / rows }
}

/// A signal's channels lie together, the quickest first. Spans that differ by 3 or 4 times lose
/// little against the best span for any size of change.
pub(super) const CHANNELS: [Channel; COUNT] = [
    over(1.0, JUMP),
    over(16.0, LEVEL),
    over(4.0, ERROR),
    over(12.0, ERROR),
    over(32.0, ERROR),
    over(128.0, ERROR),
    over(8.0, NOISE),
    over(32.0, NOISE),
    over(128.0, NOISE),
    over(32.0, PITCH),
    over(128.0, PITCH),
    over(64.0, MISSING),
    over(64.0, RAIL),
];
pub(super) const COUNT: usize = 13;
/// The first this many grow with the noise.
pub(super) const WITH_UNITS: usize = 9;
/// The weight in the channels with the longest span.
pub(super) const SLOWEST: f32 = 1.0 / 128.0;

/// The channels that other parts read by name.
pub(super) const LATEST_ERROR: usize = 0;
pub(super) const RECENT_LEVEL: usize = 1;
pub(super) const RECENT_ERROR: usize = 2;
pub(super) const RECENT_NOISE: usize = 7;

/// For each signal, the channel that stands for it while a change lasts: quick enough to catch up
/// soon after the alarm, and slow enough to be steady.
pub(super) static LEADERS: [usize; SIGNALS] = [0, 1, 3, 6, 9, 11, 12];

/// The channels that have a quicker one of the same signal just before them.
pub(super) static FOLLOWERS: [usize; 6] = [3, 4, 5, 7, 8, 10];

/// The two sides of a limit or an envelope. Each is a distance from the centre, so not negative.
pub(super) const BELOW: usize = 0;
pub(super) const ABOVE: usize = 1;
pub(super) type Sides = [f32; 2];

#[inline(always)]
pub(super) fn side(value: f32) -> usize {
    if value.is_sign_negative() { BELOW } else { ABOVE }
}

/// Values are kept within this, so that their squares and sums are finite.
pub(super) const LARGEST: f32 = 1e12;
/// Keeps a ratio to a limit finite.
pub(super) const LEAST_LIMIT: f32 = 1e-3;
/// A limit that nothing reaches.
pub(super) const NEVER: f32 = 1e20;

/// `value`, but no further than `reach` from 0. NaN stays NaN.
#[inline(always)]
pub(super) fn clipped(value: f32, reach: f32) -> f32 {
    if value.abs() > reach { reach.copysign(value) } else { value }
}

/// Added to what an average takes in, it keeps one of zeros from subnormal numbers, which are slow.
pub(super) const NUDGE: f32 = 1e-15;

/// Moves an average `weight` of the way to `value`.
#[inline(always)]
pub(super) fn blend(average: &mut f32, value: f32, weight: f32) {
    *average += weight * (value + NUDGE - *average);
}

/// The larger of two numbers, or the first if the second is NaN. `f32::max` is a call on devices.
#[inline(always)]
pub(super) fn larger(first: f32, second: f32) -> f32 {
    if second > first { second } else { first }
}

#[inline(always)]
pub(super) fn smaller(first: f32, second: f32) -> f32 {
    if second < first { second } else { first }
}
