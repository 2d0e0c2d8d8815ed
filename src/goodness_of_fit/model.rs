//! The ways to give a model.

use super::mixture::{Gaussian, Mixture};
use super::rbm::Rbm;
use crate::runtime::buffer::filled;
use crate::runtime::workers::{Run, Stage};
use crate::table::encoding::check_finite;
use crate::{Error, ErrorKind, Options, Result, Sample};
use alloc::vec::Vec;

/// Writes the score at a row (the first argument) to the second.
pub type ScoreFunction<'a> = &'a dyn Fn(&[f64], &mut [f64]);

/// A [`ScoreFunction`] that can fail, with the cause in words.
pub type TryScoreFunction<'a> =
    &'a dyn Fn(&[f64], &mut [f64]) -> core::result::Result<(), &'static str>;

/// A column's distribution function at a value: `[P(X < value), P(X ≤ value)]`, or the cause of a
/// failure in words. For a continuous `cdf`, it is `&|_column, value| Ok([cdf(value); 2])`.
pub type CdfFunction<'a> = &'a dyn Fn(usize, f64) -> core::result::Result<[f64; 2], &'static str>;

/// The model that a sample is tested against.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Model<'a> {
    /// The model's score at each row of the sample, in the sample's shape.
    Scores(Sample<'a>),
    /// The same, for a model that is known to have no edge but those that the options give.
    UnboundedScores(Sample<'a>),
    /// A function that gives the score. It runs on the calling thread.
    Function(ScoreFunction<'a>),
    /// The same, for a function that can fail. Its first error ends the test, with the kind
    /// [`ErrorKind::Model`], its cause and the row.
    TryFunction(TryScoreFunction<'a>),
    /// A normal distribution.
    Gaussian(&'a Gaussian),
    /// A mixture of normal distributions.
    Mixture(&'a Mixture),
    /// A restricted Boltzmann machine.
    Rbm(&'a Rbm),
    /// A mixture of this many normal distributions, fitted to the sample. The null distribution
    /// comes from a parametric bootstrap that fits it again each time.
    FittedMixture(usize),
    /// Each column's distribution function at each cell of the sample, in the sample's shape. Only
    /// [`auto`](super::auto()) takes it. Errors call the two arguments `cdf` and `cdf_below`.
    Cdf {
        /// P(X ≤ value).
        at: Sample<'a>,
        /// P(X < value), which a model with discrete values needs.
        below: Option<Sample<'a>>,
    },
    /// The same, from a function of a column's number and a value. It runs on the calling thread.
    /// Its first error ends the test, with the kind [`ErrorKind::Model`], its cause and the cell.
    /// Where the sample is rounded, it is also called half a step to each side of a value.
    CdfFunction(CdfFunction<'a>),
}

impl Model<'_> {
    /// Whether the model is given by distribution functions, and so has no scores.
    pub fn is_distribution(&self) -> bool {
        matches!(self, Self::Cdf { .. } | Self::CdfFunction(_))
    }

    /// The score at each row of `sample`, row after row.
    pub fn scores(&self, sample: Sample) -> Result<Vec<f64>> {
        self.scores_in(&Options::default().run(), sample)
    }

    pub(super) fn scores_in(&self, run: &Run, sample: Sample) -> Result<Vec<f64>> {
        check_finite(run, "sample", sample)?;
        let mut scores = filled(sample.rows().saturating_mul(sample.columns()), 0.0)?;
        self.each_score(run, sample, |row, score| {
            scores[row * score.len()..][..score.len()].copy_from_slice(score)
        })?;
        Ok(scores)
    }

    /// Gives `emit` each row's number and its score, which is finite.
    pub(super) fn each_score(
        &self,
        run: &Run,
        sample: Sample,
        mut emit: impl FnMut(usize, &[f64]),
    ) -> Result<()> {
        let (rows, columns) = (sample.rows(), sample.columns());
        self.check_shape(sample)?;
        let (mut point, mut score, mut scratch) =
            (filled(columns, 0.0)?, filled(columns, 0.0)?, filled(columns, 0.0)?);
        for row in 0..rows {
            if row.is_multiple_of(4096) {
                run.report(Stage::Preparing, row, rows)?;
            }
            // A cell that a function forgets must not keep the last row's value.
            score.fill(f64::NAN);
            match self {
                Self::Scores(scores) | Self::UnboundedScores(scores) => {
                    scores.read_row(row, &mut score)
                }
                _ => sample.read_row(row, &mut point),
            }
            let failure = |cause| Error::new(ErrorKind::Model, cause).about("model").in_row(row);
            match self {
                Self::Function(function) => function(&point, &mut score),
                Self::TryFunction(function) => function(&point, &mut score).map_err(failure)?,
                Self::Gaussian(gaussian) => _ = gaussian.score(&point, &mut score),
                Self::Mixture(mixture) => mixture.score(&point, &mut score, &mut scratch),
                Self::Rbm(rbm) => rbm.score(&point, &mut score),
                // The shape's check refused the others.
                _ => {}
            }
            if let Some(column) = score.iter().position(|value| !value.is_finite()) {
                return Err(Error::new(ErrorKind::Value, "the score is NaN or infinite")
                    .about("scores")
                    .at(row, column));
            }
            emit(row, &score);
        }
        Ok(())
    }

    pub(super) fn check_shape(&self, sample: Sample) -> Result<()> {
        let columns = sample.columns();
        let dimension = match self {
            Self::Scores(scores) | Self::UnboundedScores(scores) => {
                return check_beside(sample, "scores", *scores);
            }
            Self::FittedMixture(_) => {
                return Err(Error::new(
                    ErrorKind::Option,
                    "a mixture has no scores until a test fits it",
                )
                .about("model"));
            }
            Self::Cdf { .. } | Self::CdfFunction(_) => {
                let cause =
                    "a distribution function gives no scores; only the method auto takes it";
                return Err(Error::new(ErrorKind::Option, cause).about("method"));
            }
            Self::Function(_) | Self::TryFunction(_) => columns,
            Self::Gaussian(gaussian) => gaussian.mean.len(),
            Self::Mixture(mixture) => mixture.dimension(),
            Self::Rbm(rbm) => rbm.dimension(),
        };
        if dimension != columns {
            let error =
                Error::new(ErrorKind::Shape, "it has {} dimensions, but the sample has {} columns");
            return Err(error.with([dimension, columns]).about("model"));
        }
        Ok(())
    }
}

/// Refuses `values` that should have one for each cell of the sample, and have another shape.
pub(super) fn check_beside(sample: Sample, argument: &'static str, values: Sample) -> Result<()> {
    let numbers = [values.rows(), values.columns(), sample.rows(), sample.columns()];
    if numbers[..2] == numbers[2..] {
        return Ok(());
    }
    let template = "there are {} rows and {} columns, but the sample has {} and {}";
    Err(Error::new(ErrorKind::Shape, template).with(numbers).about(argument))
}
