//! The simplest classifier of `auto`: the log density ratio of independent normal columns, to second
//! order, with each term shrunk by how much of it is noise.

use crate::Result;
use crate::design::units::Units;
use crate::numeric::view::View;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::witness::{forms::Additive, function::Function};
use alloc::vec::Vec;

/// This share of the squared gap between the means joins a column's variance, so that a column which
/// is constant within each sample has a finite coefficient.
const GAP_IN_VARIANCE: f64 = 0.01;
/// A little of every linear term is kept, so that the witness is never flat by mistake.
const LEAST_LINEAR_SHARE: f64 = 0.02;
/// Squares are wilder than values, so a quadratic term needs this much more z² to count alone,
const QUADRATIC_HANDICAP: f64 = 4.0;
/// and the quadratic terms together keep this much less of themselves.
const QUADRATIC_DISCOUNT: f64 = 0.5;
/// Keep divisions finite where a column is constant.
const LEAST_VARIANCE: f64 = 1e-30;
const LEAST_SQUARE: f64 = 1e-300;

pub(super) struct FittedAdditive {
    linear: Vec<f32>,
    quadratic: Vec<f32>,
    constant: f32,
}

/// Those of one column in one sample.
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f64,
    variance: f64,
    /// The variance of the squared deviations.
    variance_of_squares: f64,
}

/// A coefficient before it is shrunk, and its squared standard score.
#[derive(Clone, Copy)]
struct Term {
    coefficient: f64,
    z_squared: f64,
}

impl Term {
    /// For a feature whose means differ by `difference`. `per_row` is 1/n + 1/m.
    fn new(difference: f64, variance: f64, per_row: f64) -> Self {
        let z_squared = difference * difference / (variance * per_row);
        Self { coefficient: difference / variance, z_squared }
    }

    /// The coefficient, less the share of its z² that is `noise`, but at least `least_share` of it.
    fn shrunk(self, noise: f64, least_share: f64) -> f64 {
        self.coefficient * share_beyond(noise, self.z_squared).max(least_share)
    }
}

fn share_beyond(noise: f64, z_squared: f64) -> f64 {
    1.0 - noise / z_squared.max(LEAST_SQUARE)
}

/// One column's terms in z − middle, and in (z − middle)² − spread.
struct Column {
    linear: Term,
    quadratic: Term,
    /// The mean and variance of an even mixture of the samples.
    middle: f64,
    spread: f64,
}

impl Column {
    fn new(x: Moments, y: Moments, per_row: f64) -> Self {
        let gap = x.mean - y.mean;
        let within = 0.5 * (x.variance + y.variance);
        let variance = within + GAP_IN_VARIANCE * gap * gap + LEAST_VARIANCE;
        let variance_of_squares =
            (0.5 * (x.variance_of_squares + y.variance_of_squares)).max(variance * variance);
        Self {
            linear: Term::new(gap, variance, per_row),
            quadratic: Term::new(x.variance - y.variance, variance_of_squares, per_row),
            middle: 0.5 * (x.mean + y.mean),
            spread: within + 0.25 * gap * gap,
        }
    }
}

impl FittedAdditive {
    pub fn new(rows: View, training: &Units) -> Result<Self> {
        let (x, y) = training.sides();
        let per_row = 1.0 / x.len() as f64 + 1.0 / y.len() as f64;
        let both = moments(rows, x)?.into_iter().zip(moments(rows, y)?);
        let columns = collected(both.map(|(x, y)| Column::new(x, y, per_row)))?;

        // If few of the d columns changed, each term must stand out from d of noise by itself. If
        // many did, their sum stands out from a chi-square's mean and standard deviation.
        let d = rows.cols as f64;
        let noise_alone = 1.0 + libm::log(d);
        let noise_together = d + libm::sqrt(2.0 * d);
        let share_together = |term: fn(&Column) -> Term| {
            share_beyond(noise_together, columns.iter().map(|c| term(c).z_squared).sum())
        };
        let linear_share = share_together(|column| column.linear).max(LEAST_LINEAR_SHARE);
        let quadratic_share =
            (share_together(|column| column.quadratic) - QUADRATIC_DISCOUNT).max(0.0);

        let (mut linear, mut quadratic) = (reserved(rows.cols)?, reserved(rows.cols)?);
        let mut constant = 0.0;
        for column @ &Column { middle, spread, .. } in &columns {
            let a = column.linear.shrunk(noise_alone, linear_share);
            let b = column.quadratic.shrunk(noise_alone + QUADRATIC_HANDICAP, quadratic_share);
            linear.push((a - 2.0 * b * middle) as f32);
            quadratic.push(b as f32);
            constant += b * (middle * middle - spread) - a * middle;
        }
        Ok(Self { linear, quadratic, constant: constant as f32 })
    }

    pub fn function(&self) -> Function<'_> {
        let Self { linear, quadratic, constant } = self;
        Function::Additive(Additive { linear, quadratic, constant: *constant })
    }
}

/// Those of each column, over the `chosen` rows.
fn moments(rows: View, chosen: &[u32]) -> Result<Vec<Moments>> {
    let count = chosen.len() as f64;
    let mut columns = filled(rows.cols, Moments::default())?;
    for &row in chosen {
        for (column, &value) in columns.iter_mut().zip(rows.row(row as usize)) {
            column.mean += f64::from(value);
        }
    }
    columns.iter_mut().for_each(|column| column.mean /= count);
    let share = 1.0 / count;
    for &row in chosen {
        for (column, &value) in columns.iter_mut().zip(rows.row(row as usize)) {
            let deviation = f64::from(value) - column.mean;
            let square = deviation * deviation;
            column.variance += share * square;
            column.variance_of_squares += share * square * square;
        }
    }
    for column in &mut columns {
        column.variance_of_squares -= column.variance * column.variance;
    }
    Ok(columns)
}
