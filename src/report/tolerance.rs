//! The distance, and the answer about a tolerance, in words.

use super::distance::Distance;
use super::subject::Report;
use crate::text::number;
use alloc::{format, string::String, vec, vec::Vec};
use libm::{ceil, exp10, floor, log10};

/// Decimal places of a distance: the usual, and the most, which a billion rows do not pass.
const DECIMALS: [f64; 2] = [2.0, 9.0];

impl Distance {
    /// Enough to give the interval's width two digits.
    fn decimals(&self) -> usize {
        let [low, high] = self.interval;
        (1.0 - floor(log10(high - low))).clamp(DECIMALS[0], DECIMALS[1]) as usize
    }

    /// The interval, with more decimals if an end would otherwise seem to be on the tolerance or past it.
    fn shown_interval(&self) -> [String; 2] {
        let show = |decimals: usize| self.interval.map(|end| format!("{end:.decimals$}"));
        let side = |end: f64| self.tolerance.map(|tolerance| end.total_cmp(&tolerance));
        let is_faithful = |shown: &[String; 2]| {
            shown
                .iter()
                .zip(self.interval)
                .all(|(shown, end)| shown.parse().map(side) == Ok(side(end)))
        };
        let most = DECIMALS[1] as usize;
        (self.decimals()..most).map(show).find(is_faithful).unwrap_or_else(|| show(most))
    }
}

impl Report<'_> {
    /// The distance's line under "Size".
    pub(super) fn distance(&self) -> Option<String> {
        let distance = self.outcome.distance?;
        let (decimals, [low, high]) = (distance.decimals(), distance.shown_interval());
        let mut column = format!(" in {}", self.short_name(distance.column));
        if self.has_many_groups() {
            let [one, other] = distance.groups.map(|group| self.group_name(group));
            column += &format!(", between {one} and {other}");
        }
        let place = if distance.value > 0.0 { &column } else { "" };
        Some(format!(
            "distance {:.decimals$}{place} ({} interval {low} to {high}; the largest gap in a share of the rows, in any one column)",
            distance.value,
            self.confidence()
        ))
    }

    /// 1 − alpha, as a percentage.
    pub(super) fn confidence(&self) -> String {
        format!("{}%", number(100.0 * (1.0 - self.outcome.alpha)))
    }

    /// Nothing unless a tolerance was given.
    pub(super) fn tolerance(&self) -> Vec<String> {
        let Some(distance @ Distance { tolerance: Some(tolerance), .. }) = self.outcome.distance
        else {
            return Vec::new();
        };
        let [low, high] = distance.shown_interval();
        match distance.within_tolerance {
            Some(true) => vec![
                format!("within {tolerance}: the distance is at most {high}"),
                "this holds for each column alone; no test can bound every joint difference".into(),
            ],
            Some(false) if distance.interval[0] > tolerance => {
                vec![format!("beyond {tolerance}: the distance is at least {low}")]
            }
            Some(false) => {
                vec![format!("beyond {tolerance}: a classifier shows a larger total variation")]
            }
            None => {
                let advice = distance.rows_to_decide.map(|rows| {
                    format!("; about {} rows in all would decide", number(rounded_up(rows)))
                });
                let advice = advice.unwrap_or_default();
                vec![format!(
                    "undecided at {tolerance}: the distance is from {low} to {high}{advice}"
                )]
            }
        }
    }
}

/// To two significant digits, since the number is rough.
fn rounded_up(rows: f64) -> f64 {
    let step = exp10(floor(log10(rows)) - 1.0).max(1.0);
    ceil(rows / step) * step
}
