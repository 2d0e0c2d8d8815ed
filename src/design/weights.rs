//! What each row counts for: the caller's weights, and those that give all samples one mix of strata.

use super::layout::count_of;
use super::membership::check_length;
use super::units::Units;
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::{random::Purpose, random::Stream, workers::Run};
use alloc::vec::Vec;

pub(super) const TOO_FEW_WEIGHED: (&str, &str) =
    ("weights", "the sample that starts here needs 2 rows with a weight above 0, and has {}");

/// Checks the caller's weights, and says whether any two of one sample differ, 0 aside.
pub(super) fn check(weights: &[f64], units: &Units) -> Result<bool> {
    if weights.is_empty() {
        return Ok(false);
    }
    check_length("weights", weights.len(), units.rows.len())?;
    if let Some(row) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        let cause = match weights[row] {
            weight if weight.is_nan() => "the weight is missing",
            weight if weight < 0.0 => "the weight is negative",
            _ => "the weight is infinite",
        };
        return Err(Error::new(ErrorKind::Value, cause).about("weights").in_row(row));
    }
    Ok(units.samples().any(|sample| {
        let mut positive = weights[sample].iter().filter(|&&weight| weight > 0.0);
        positive.next().is_some_and(|first| positive.any(|weight| weight != first))
    }))
}

/// [`Layout::weights`](super::layout::Layout::weights), from the caller's `own` and from each row's
/// stratum of the given columns. Either may be empty.
pub(super) fn combined(
    units: &Units,
    rows: usize,
    own: &[f64],
    strata: &[u32],
) -> Result<Vec<f32>> {
    let mut weights = filled(rows, 0.0)?;
    for &row in &units.rows {
        weights[row as usize] = own.get(row as usize).copied().unwrap_or(1.0);
    }
    normalise(units, &mut weights, TOO_FEW_WEIGHED)?;
    if !strata.is_empty() && units.sample_count() > 1 {
        balance(units, &mut weights, strata)?;
        let template = "the sample that starts here needs 2 rows that are like some of every other sample, and has {}";
        normalise(units, &mut weights, ("given", template))?;
    }
    collected(weights.into_iter().map(|weight| weight as f32))
}

/// Gives each sample's weights a mean of 1.
fn normalise(
    units: &Units,
    weights: &mut [f64],
    (argument, template): (&'static str, &'static str),
) -> Result<()> {
    for rows in units.samples().map(|sample| units.rows_of(sample)) {
        let own = rows.iter().map(|&row| weights[row as usize]);
        let positive = own.clone().filter(|&weight| weight > 0.0).count();
        if positive < 2 {
            let first_row = rows.iter().min().map_or(0, |&row| row as usize);
            let error = Error::new(ErrorKind::TooFewRows, template).with([positive]);
            return Err(error.about(argument).in_row(first_row));
        }
        // Dividing by the largest first keeps the sum finite.
        let largest = own.clone().fold(0.0, f64::max);
        let mean = own.map(|weight| weight / largest).sum::<f64>() / rows.len() as f64;
        rows.iter().for_each(|&row| weights[row as usize] = weights[row as usize] / largest / mean);
    }
    Ok(())
}

/// Gives a stratum the same total in every sample: the harmonic mean of their own, which is the mix
/// that can be compared most precisely. It is 0 if any sample lacks the stratum.
fn balance(units: &Units, weights: &mut [f64], strata: &[u32]) -> Result<()> {
    let count = count_of(strata);
    let (mut totals, mut inverse_sums) = (filled(count, 0.0)?, filled(count, 0.0)?);
    let stratum = |row: u32| strata[row as usize] as usize;
    for rows in units.samples().map(|sample| units.rows_of(sample)) {
        totals.fill(0.0);
        rows.iter().for_each(|&row| totals[stratum(row)] += weights[row as usize]);
        inverse_sums.iter_mut().zip(&totals).for_each(|(sum, total)| *sum += 1.0 / total);
        for &row in rows {
            weights[row as usize] /= totals[stratum(row)].max(f64::MIN_POSITIVE);
        }
    }
    units.rows.iter().for_each(|&row| weights[row as usize] /= inverse_sums[stratum(row)]);
    Ok(())
}

impl Units {
    /// The weight of some rows together.
    pub fn mass(&self, rows: &[u32]) -> f64 {
        if self.layout.weights.is_empty() {
            return rows.len() as f64;
        }
        rows.iter().map(|&row| f64::from(self.weight(row))).sum()
    }

    /// The sum of the squares of some rows' shares of their weight. That is 1 over the rows of equal
    /// weight that they are worth, which is Kish's number.
    pub fn concentration(&self, rows: &[u32]) -> f64 {
        let squares = rows.iter().map(|&row| f64::from(self.weight(row))).map(|w| w * w);
        let mass = self.mass(rows);
        squares.sum::<f64>() / (mass * mass).max(f64::MIN_POSITIVE)
    }

    /// The weight of the heaviest of some rows, over their mean weight.
    pub fn heaviest(&self, rows: &[u32]) -> f64 {
        let heaviest = rows.iter().map(|&row| self.weight(row)).fold(0.0, f32::max);
        f64::from(heaviest) * rows.len() as f64 / self.mass(rows).max(f64::MIN_POSITIVE)
    }

    /// The weight of a typical unit of some rows' mass, over that of a typical unit of their variance.
    /// The rows are worth that share of Kish's number for estimating a variance.
    pub fn evenness(&self, rows: &[u32]) -> f64 {
        if self.layout.weights.is_empty() {
            return 1.0;
        }
        let weights = rows.iter().map(|&row| f64::from(self.weight(row)));
        let [squares, cubes] = weights.fold([0.0; 2], |[a, b], w| [a + w * w, b + w * w * w]);
        if cubes > 0.0 { squares * squares / (self.mass(rows) * cubes) } else { 1.0 }
    }

    /// Keeps each of some `rows` with a chance that follows its weight, for what could not take one twice.
    /// Those above the weight of a typical unit of mass are all kept.
    pub fn thin(&self, stream: &mut Stream, rows: &mut Vec<u32>) {
        if !self.layout.weights.is_empty() {
            let typical = self.concentration(rows) * self.mass(rows);
            rows.retain(|&row| stream.uniform() * typical < self.weight(row).into());
        }
    }

    /// Single rows of two samples, each repeated as its weight in `whole` says, for what learns
    /// from rows that count alike.
    pub fn drawn_by_weight(&self, run: &Run, whole: &Self) -> Result<Self> {
        let (x, y) = self.sides();
        let mut drawn = self.single_rows()?;
        drawn.first = x.len();
        if whole.layout.weights.is_empty() {
            return Ok(drawn);
        }
        let (x_drawn, y_drawn) = drawn.rows.split_at_mut(x.len());
        let offset = run.stream(Purpose::Split, 0).uniform();
        for (rows, drawn) in [(x, x_drawn), (y, y_drawn)] {
            let step = whole.mass(rows) / rows.len() as f64;
            let (mut next, mut passed) = (0, 0.0);
            for (index, drawn) in drawn.iter_mut().enumerate() {
                while next < rows.len() && passed <= (index as f64 + offset) * step {
                    passed += f64::from(whole.weight(rows[next]));
                    next += 1;
                }
                *drawn = rows[next - 1];
            }
        }
        Ok(drawn)
    }
}
