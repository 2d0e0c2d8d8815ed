//! Where a series' values lie, and which of them are no readings at all.

use crate::monitor::channels::{NEVER, larger, smaller};

/// The bulk of the values lies between the quantiles that leave out this share on each side.
const TAIL: f32 = 0.01;
/// In widths of the bulk: the fences, past which a value is rare, and how far past the bulk a value
/// is an error code even if it comes only once.
const FENCE: f32 = 1.0;
const ABSURD: f32 = 50.0;

/// A series' value at each kept row, or NaN.
pub(super) type Values<'a> = &'a dyn Fn(usize) -> f32;

pub(super) struct Bulk {
    pub median: f32,
    low: f32,
    high: f32,
}

impl Bulk {
    /// `scratch` has a number for each row.
    pub fn of(values: Values, scratch: &mut [f32]) -> Self {
        let mut count = 0;
        for value in (0..scratch.len()).map(values).filter(|value| !value.is_nan()) {
            scratch[count] = value;
            count += 1;
        }
        let mut quantile = |share: f32| {
            let Some(last) = count.checked_sub(1) else { return 0.0 };
            let rank = ((share * last as f32 + 0.5) as usize).min(last);
            *scratch[..count].select_nth_unstable_by(rank, f32::total_cmp).1
        };
        Self { low: quantile(TAIL), median: quantile(0.5), high: quantile(1.0 - TAIL) }
    }

    fn widened(&self, widths: f32) -> [f32; 2] {
        let margin = widths * (self.high - self.low);
        [self.low - margin, self.high + margin]
    }

    /// The value, drawn in to the fences.
    pub fn fenced(&self, value: f32) -> f32 {
        let [low, high] = self.widened(FENCE);
        smaller(larger(value, low), high)
    }

    /// The values strictly between which readings lie. A rare extreme that comes again exactly is a
    /// code, such as -999. Where the bulk is one value, anything may be a reading.
    pub fn readings(&self, values: &[f32]) -> [f32; 2] {
        if self.low == self.high {
            return [-NEVER, NEVER];
        }
        let is_code = |extreme: f32| {
            self.fenced(extreme) != extreme
                && values.iter().filter(|&&value| value == extreme).count() > 1
        };
        let [low, high] = self.widened(ABSURD);
        let lowest = values.iter().fold(NEVER, |least, &value| smaller(least, value));
        let highest = values.iter().fold(-NEVER, |most, &value| larger(most, value));
        [
            if is_code(lowest) { larger(low, lowest) } else { low },
            if is_code(highest) { smaller(high, highest) } else { high },
        ]
    }
}

/// The value if it is a reading, or else NaN.
pub(super) fn reading(value: f32, [low, high]: [f32; 2]) -> f32 {
    if low < value && value < high { value } else { f32::NAN }
}
