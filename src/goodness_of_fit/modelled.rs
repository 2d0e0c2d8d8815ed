//! What every Stein test shares: scaled rows with scores scaled to match, and the choice between
//! the wild bootstrap and, for a fitted mixture, the parametric one.

use super::rounding::{self, Steps};
use super::{em, mixture::Mixture, model::Model};
use crate::design::{RowFacts, prepared::Prepared, units::Units};
use crate::kernel::bandwidth::median_distance;
use crate::kernel::stein::{Scored, Stein};
use crate::method::{definition::Definition, staged::staged};
use crate::numeric::matrix::Matrix;
use crate::report::{observation::Fact, outcome::Basis};
use crate::resample::labels::Scheme;
use crate::resample::sequential::sequential;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::{buffer::filled, random::Purpose, workers::Run};
use crate::table::encoding::{Coding, Encoding, LINEAR_KNEE, Pool};
use crate::{Bandwidth, Error, ErrorKind, Method, Note, Null, Options, Outcome, Result};
use crate::{Sample, SteinKernel, limits};
use alloc::vec::Vec;

pub(super) struct Modelled<'a> {
    pub method: Method,
    pub options: &'a Options<'a>,
    pub run: Run<'a>,
    pub encoding: Encoding,
    pub rows: Matrix,
    scores: Matrix,
    pub units: Units,
    /// In prepared units.
    fitted: Option<Mixture>,
    /// The rounded columns, if a mixture was fitted.
    steps: Vec<Steps>,
    facts: RowFacts,
}

/// The parametric bootstrap simulates at most this many rows, or [`ROWS_PER_PARAMETER`] for each
/// parameter if that is more. Beyond, the null distribution only shrinks, at a known rate.
const SIMULATED_ROWS: usize = 1000;
const ROWS_PER_PARAMETER: usize = 20;

/// A component needs this many rows for each column, and as many more, for a usable covariance.
const FITTED_ROWS_PER_COLUMN: usize = 5;
/// Keeps scores that are all 0 from giving 0/0.
const LEAST_MEAN_SQUARE: f64 = 1e-30;

/// How a statistic's null values depend on the number of rows.
#[derive(Clone, Copy)]
pub(super) struct NullLaw {
    /// They shrink as rows^(−rate).
    rate: f64,
    /// What has been taken from them: their mean for independent rows.
    noise: f64,
}

impl NullLaw {
    /// That of a mean of independent terms.
    pub const LINEAR: Self = Self { rate: 0.5, noise: 0.0 };

    /// That of a squared mean, less its `noise`.
    pub fn quadratic(noise: f64) -> Self {
        Self { rate: 1.0, noise }
    }
}

impl<'a> Modelled<'a> {
    /// Runs `test` on the prepared rows.
    pub fn test(
        definition: &Definition,
        sample: Sample,
        model: Model,
        options: &Options,
        test: fn(&mut Modelled) -> Result<Outcome>,
    ) -> Result<Outcome> {
        staged(options, |options| test(&mut Modelled::new(definition, sample, model, options)?))
    }

    pub fn new(
        definition: &Definition,
        sample: Sample,
        model: Model,
        options: &'a Options<'a>,
    ) -> Result<Self> {
        let pool = Pool(&[("sample", sample)]);
        let method = definition.method();
        let run = options.start(definition, pool.0)?;
        if let Model::FittedMixture(components) = model {
            check_mixture(components, sample, options)?;
        }
        let encoding = Encoding::fit(&run, pool, options.columns, options.scale, Coding::Linear)?;
        let mut rows = encoding.encode(&run, pool)?;
        let prepared = Prepared { rows: rows.view(), features: &encoding.features };
        let (units, facts) = options.units(&run, prepared)?;
        let (mut scores, mut fitted, mut steps) =
            (Matrix::packed(rows.rows, rows.cols)?, None, Vec::new());
        if let Model::FittedMixture(components) = model {
            steps = rounding::find(&rows)?;
            rounding::blur(&steps, &mut run.stream(Purpose::Rounding, 0), &mut rows);
            score_rows(fitted.insert(em::fit(&run, rows.view(), components)?), &rows, &mut scores)?;
        } else {
            // Dividing a column by its spread multiplies the score by it.
            let spreads = crate::runtime::buffer::collected(
                encoding.features.iter().map(|f| 1.0 / f.factor),
            )?;
            model.each_score(&run, sample, |row, score| {
                for (to, (score, spread)) in
                    scores.row_mut(row).iter_mut().zip(score.iter().zip(&spreads))
                {
                    *to = narrowed(score * spread);
                }
            })?;
        }
        Ok(Self { method, options, run, encoding, rows, scores, units, fitted, steps, facts })
    }

    pub fn data(&self) -> Scored<'_> {
        Scored { rows: self.rows.view(), scores: self.scores.view() }
    }

    /// Fits the mixture, if there is one, to just the rows that will be tested, as each bootstrap
    /// draw will.
    pub fn refit(&mut self, tested: &Units) -> Result<()> {
        let Some(mixture) = &mut self.fitted else { return Ok(()) };
        *mixture = em::refine(
            &self.run,
            mixture,
            Matrix::gathered(self.rows.view(), &tested.rows)?.view(),
        )?
        .0;
        score_rows(mixture, &self.rows, &mut self.scores)
    }

    pub fn stein(&self, default: SteinKernel) -> Result<Stein> {
        let kind = self.options.kernel.unwrap_or(default);
        let bandwidth = match (self.options.bandwidth, kind) {
            (Bandwidth::Given(bandwidth), _) => bandwidth / self.encoding.unit,
            (Bandwidth::Auto, SteinKernel::Imq) => 1.0,
            _ => median_distance(&self.run, self.rows.view())?,
        };
        Ok(Stein { kind, bandwidth })
    }

    /// Takes a statistic in prepared units to the units that are reported.
    pub fn statistic_unit(&self, kind: SteinKernel) -> f64 {
        kind.statistic_unit(self.encoding.unit)
    }

    pub fn rules(&self, tested: &Units, two_sided: bool) -> Result<Rules> {
        Rules::new(self.options.alpha, tested, Scheme::SignFlips, two_sided)
    }

    /// The independent rows that the sample is worth.
    pub fn worth(&self) -> f64 {
        self.rows.rows as f64 / (1.0 + self.facts.excess[0])
    }

    /// For a fitted mixture, what stands in for the `tested` rows.
    pub fn simulator(&self, tested: &Units) -> Result<Option<Simulator<'_>>> {
        let Some(mixture) = &self.fitted else { return Ok(None) };
        let columns = self.rows.cols;
        let parameters = mixture.components.len() * (columns + 1) * (columns + 2) / 2;
        let count = tested.rows.len().min(SIMULATED_ROWS.max(ROWS_PER_PARAMETER * parameters));
        Ok(Some(Simulator {
            mixture,
            steps: &self.steps,
            units: Units::independent(count, count)?,
        }))
    }

    /// The resamples for the engine to draw: none if the null distribution comes from elsewhere.
    pub fn flips(&self) -> usize {
        if self.fitted.is_none() { self.options.drawn(&self.units) } else { 0 }
    }

    /// `values` holds the observed statistic and one for each resample. For a fitted mixture,
    /// `statistic` is applied to simulated rows instead.
    pub fn significance(
        &self,
        values: Vec<f64>,
        rules: Rules,
        tested: &Units,
        NullLaw { rate, noise }: NullLaw,
        statistic: impl Fn(&Run, Scored, &Units) -> Result<f64> + Sync,
    ) -> Result<Significance> {
        let Some(simulator) = self.simulator(tested)? else {
            return Significance::from_values(values, rules);
        };
        let (units, steepness) = (&simulator.units, mean_square(&self.scores, &tested.rows));
        let shrink = libm::pow(units.count() as f64 / tested.rows.len() as f64, rate);
        // Dependent rows give the statistic of fewer independent ones. The slowest column says how
        // few, and what the fit leaves of the features is no slower.
        let inflation = libm::pow(1.0 + self.facts.excess[0], rate);
        sequential(&self.run, values[0], self.options.resamples, rules, |run, draw| {
            let [rows, scores] = simulator.draw(run, draw)?;
            // A fit is steeper than the truth, and a fit to its own draws steeper again. Measuring
            // each statistic against its scores' size takes that bias out.
            let shrink = shrink * steepness / mean_square(&scores, &units.rows);
            let simulated = Scored { rows: rows.view(), scores: scores.view() };
            Ok(inflation * shrink * statistic(run, simulated, units)? + (inflation - 1.0) * noise)
        })
    }

    pub fn outcome(
        &self,
        tested: &Units,
        significance: Significance,
        bandwidth: f64,
    ) -> Result<Outcome> {
        let Self { method, options, run, encoding, .. } = self;
        let basis = Basis {
            method: *method,
            run,
            options,
            encodings: &[encoding],
            rows: [self.rows.rows, 0],
            facts: RowFacts {
                approximate: self.facts.approximate || self.fitted.is_some() && !tested.are_plain(),
                ..self.facts
            },
        };
        let mut outcome = Outcome::new(basis, tested, significance)?;
        outcome.bandwidths.push(bandwidth * encoding.unit);
        outcome.observe(self.steps.iter().map(|&Steps { column, step }| Fact::Rounded {
            column,
            step: f64::from(step) / encoding.features[column].factor,
        }))?;
        outcome.notes.extend(self.fitted.is_none().then_some(Note::ModelTakenAsFixed));
        Ok(outcome)
    }
}

/// Samples of a fitted mixture.
pub(super) struct Simulator<'a> {
    mixture: &'a Mixture,
    steps: &'a [Steps],
    pub units: Units,
}

impl Simulator<'_> {
    /// One sample's rows, and their scores under a mixture that is fitted to them.
    pub fn draw(&self, run: &Run, draw: usize) -> Result<[Matrix; 2]> {
        let (count, columns) = (self.units.count(), self.mixture.dimension());
        let (mut rows, mut scores) =
            (Matrix::packed(count, columns)?, Matrix::packed(count, columns)?);
        let (mut stream, mut point) =
            (run.stream(Purpose::Simulation, draw), filled(columns, 0.0)?);
        for row in 0..count {
            self.mixture.draw(&mut stream, &mut point);
            rows.row_mut(row).iter_mut().zip(&point).for_each(|(to, &from)| *to = narrowed(from));
        }
        rounding::blur(self.steps, &mut stream, &mut rows);
        score_rows(&em::refine(run, self.mixture, rows.view())?.0, &rows, &mut scores)?;
        Ok([rows, scores])
    }
}

fn mean_square(scores: &Matrix, rows: &[u32]) -> f64 {
    let cells = rows.iter().flat_map(|&row| scores.row(row as usize));
    cells.map(|&score| f64::from(score) * f64::from(score)).sum::<f64>() / rows.len() as f64
        + LEAST_MEAN_SQUARE
}

fn narrowed(value: f64) -> f32 {
    value.clamp(-LINEAR_KNEE, LINEAR_KNEE) as f32
}

fn score_rows(mixture: &Mixture, rows: &Matrix, scores: &mut Matrix) -> Result<()> {
    let (mut point, mut score, mut scratch) =
        (filled(rows.cols, 0.0)?, filled(rows.cols, 0.0)?, filled(rows.cols, 0.0)?);
    for row in 0..rows.rows {
        point.iter_mut().zip(rows.row(row)).for_each(|(to, &from)| *to = from.into());
        mixture.score(&point, &mut score, &mut scratch);
        scores.row_mut(row).iter_mut().zip(&score).for_each(|(to, &from)| *to = narrowed(from));
    }
    Ok(())
}

fn check_mixture(components: usize, sample: Sample, options: &Options) -> Result<()> {
    let needed = components.saturating_mul(FITTED_ROWS_PER_COLUMN * (sample.columns() + 1));
    let error = if !(1..=limits::MIXTURE_COMPONENTS).contains(&components) {
        Error::new(ErrorKind::Option, "must have from 1 to {} components, not {}")
            .with([limits::MIXTURE_COMPONENTS, components])
    } else if sample.columns() > limits::MIXTURE_COLUMNS {
        Error::new(ErrorKind::Limit, "can be fitted to {} columns at most, not {}")
            .with([limits::MIXTURE_COLUMNS, sample.columns()])
    } else if sample.rows() < needed {
        Error::new(
            ErrorKind::TooFewRows,
            "{} components in {} columns need at least {} rows, and there are {}",
        )
        .with([components, sample.columns(), needed, sample.rows()])
    } else if options.null != Null::Resampled {
        Error::new(ErrorKind::Option, "a fitted model needs a resampled null")
    } else {
        return Ok(());
    };
    Err(error.about("mixture"))
}
