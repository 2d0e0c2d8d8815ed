//! The finite set Stein discrepancy (Jitkrittum and others 2017). Each row has the features
//!
//! τ(x) = k(x, vⱼ) (s(x) − (x − vⱼ)/σ²) / √(dJ), over J locations,
//!
//! whose mean is 0 under the model, and FSSD² is the mean of τ(xᵢ)·τ(xₗ) over i ≠ l.

use super::model::Model;
use super::modelled::{Modelled, NullLaw};
use super::{fssd_features::Features, fssd_power::Power};
use crate::design::units::Units;
use crate::kernel::stein::Scored;
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, Size};
use crate::numeric::lanes::{LANES, dot, padded};
use crate::numeric::linalg::{Moments, eigen};
use crate::optimize::{Placed, Request, TRAINING_ROWS, Variable};
use crate::report::findings::squared_score;
use crate::resample::labels::Scheme;
use crate::resample::significance::{Rules, Significance};
use crate::resample::{linear::CHUNK_ROWS, means::Summed};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::isa::Isa;
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::witness::fitted::FittedSurface;
use crate::{
    Error, ErrorKind, Location, Meaning, Options, Outcome, Result, Sample, SteinKernel, Witness,
};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Values within this share of the terms that cancel in them are ties. Those are summed in f32.
const TIE: f64 = 1e-5;
/// The spectral null decomposes the features' covariance, in time that grows with their cube.
const MOST_SPECTRAL_FEATURES: usize = 512;
/// A divergence is about as clear as a component if its squared score is this share of the other's.
const ABOUT_AS_CLEAR: f64 = 0.5;

/// The paper's number of locations.
pub(super) const LOCATIONS: usize = 5;
/// Rows that the locations of a picture are learned from, at most, so that it costs little beside the
/// test that it shows.
const PICTURE_ROWS: usize = 400;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 7,
        name: "fssd",
        title: "Finite set Stein discrepancy test",
        statistic: "unbiased FSSD^2",
        takes: &["bandwidth", "locations", "training_share", "null"],
        trains_bandwidth: true,
        locations: Some(LOCATIONS),
        training_share: 0.2,
        ..About::new(Question::GoodnessOfFit, 20)
    },
    memory,
};

fn memory(size: &Size, _: &Options) -> f64 {
    let scores = F32 * size.rows * size.columns;
    let width = size.locations * (size.columns + 1.0);
    let chunks = size.threads * 1024.0 * (width + 2.0 * size.padded_columns());
    scores + size.optimiser() + size.linear_resampling(width) + chunks
}

/// The FSSD test. It takes time linear in the rows, and returns where the model is most wrong.
pub fn fssd(sample: Sample, model: Model, options: &Options) -> Result<Outcome> {
    Modelled::test(&DEFINITION, sample, model, options, test)
}

/// The locations and the bandwidth, and how they were found.
struct Placement {
    placed: Placed,
    /// The units left to test, if some were trained on.
    held_out: Option<Units>,
    progressed: bool,
}

/// Learns from a `share` of the rows, and from about `most_rows` at most. `check` may refuse the rest
/// before the training, not after it.
fn place(
    modelled: &Modelled,
    count: usize,
    (share, most_rows): (f64, usize),
    check: impl Fn(&Units) -> Result<()>,
) -> Result<Placement> {
    let (run, options) = (modelled.run, modelled.options);
    let (rows, encoding) = (modelled.rows.view(), &modelled.encoding);
    let variables = &[Variable { rows, encoding, bandwidth: options.bandwidth }];
    let request = Request { variables, locations: options.locations, count };
    let (mut placed, mut held_out, mut progressed) = (request.untrained(&run)?, None, true);
    if request.needs_training() {
        let [training, tested] = modelled.units.split(&run, 0, share, most_rows)?;
        check(&tested)?;
        let data = modelled.data();
        let power = |count| Power::new(data, &training.rows, count);
        progressed = request.train(&run, &training, &mut placed, power)?;
        held_out = Some(tested);
    }
    Ok(Placement { placed: placed.remove(0), held_out, progressed })
}

/// The outcome of another test of all the rows, with FSSD's locations and surface.
pub(super) fn picture(modelled: &Modelled, significance: Significance) -> Result<Outcome> {
    let Placement { placed, held_out, .. } =
        place(modelled, LOCATIONS, (0.5, PICTURE_ROWS), |_| Ok(()))?;
    let scored = held_out.as_ref().unwrap_or(&modelled.units);
    let (_, sums, _) = flipped(&modelled.run, &placed, modelled.data(), scored, 0)?;
    let outcome = modelled.outcome(&modelled.units, significance, placed.bandwidth)?;
    // The verdict does not rest on the optimiser, so its progress needs no note.
    described(modelled, &placed, (&sums, scored), true, outcome)
}

fn test(modelled: &mut Modelled) -> Result<Outcome> {
    let (options, method) = (modelled.options, modelled.method);
    let (count, share) = (options.location_count(method), options.training_share(method));
    let Placement { ref placed, held_out, progressed } =
        place(modelled, count, (share, TRAINING_ROWS), |tested| {
            modelled.rules(tested, true).map(drop)
        })?;
    held_out.iter().try_for_each(|tested| modelled.refit(tested))?;
    let (run, data) = (modelled.run, modelled.data());
    let tested = held_out.as_ref().unwrap_or(&modelled.units);

    let rules = modelled.rules(tested, true)?;
    let (values, sums, statistic) = flipped(&run, placed, data, tested, modelled.flips())?;
    let biased = statistic.biased(values[0]);
    let rules = rules.with_tolerance(statistic.tolerance(values[0]));
    let significance = if options.is_asymptotic(tested) {
        spectral(modelled, placed, tested, values[0], rules)?
    } else {
        let simulated =
            |run: &Run, data: Scored, units: &Units| Ok(flipped(run, placed, data, units, 0)?.0[0]);
        modelled.significance(
            values,
            rules,
            tested,
            NullLaw::quadratic(statistic.noise()),
            simulated,
        )?
    };

    let unit = modelled.statistic_unit(SteinKernel::Gaussian);
    let outcome = Outcome {
        biased_statistic: Some(unit * biased),
        ..modelled.outcome(tested, significance.scaled(unit), placed.bandwidth)?
    };
    described(modelled, placed, (&sums, tested), progressed, outcome)
}

pub(super) fn surface(modelled: &Modelled, bandwidth: f64) -> Result<Witness> {
    let surface =
        FittedSurface::stein(&modelled.run, modelled.data(), &modelled.units.rows, bandwidth)?;
    Witness::new(surface.function(), &[(&modelled.encoding, modelled.options.columns)])
}

/// Adds the locations, the surface and each row's share, from the features' sums over some units.
fn described(
    modelled: &Modelled,
    placed: &Placed,
    (sums, summed): (&Summed, &Units),
    progressed: bool,
    outcome: Outcome,
) -> Result<Outcome> {
    let (run, data, encoding) = (&modelled.run, modelled.data(), &modelled.encoding);
    let unit = modelled.statistic_unit(SteinKernel::Gaussian);
    let outcome = Outcome {
        row_witness: row_shares(run, placed, data, &sums.means, unit)?,
        surface: Some(surface(modelled, placed.bandwidth)?),
        ..outcome
    };
    let point = |j| encoding.restore(placed.locations.row(j));
    let shape = [placed.locations.rows, data.rows.cols];
    let locations = explain(shape, point, [&sums.means, &sums.variances], summed.rows.len())?;
    Ok(outcome.with_locations(locations, progressed))
}

/// FSSD², for one set of rows and any signs. Features come without τ's constant factor.
pub(crate) struct Statistic {
    rows: f64,
    width: usize,
    /// The mean of ‖τ‖².
    mean_square: f64,
}

impl Statistic {
    /// `squares` is the sum, over the rows, of their `width` squared features.
    pub fn new(rows: f64, width: usize, squares: f64) -> Self {
        Self { rows, width, mean_square: squares / (rows * width as f64) }
    }

    /// From the features' means, which may be followed by others.
    pub fn at(&self, isa: Isa, mean: &[f32]) -> f64 {
        let whole = self.width - self.width % LANES;
        let rest: f32 = mean[whole..self.width].iter().map(|mean| mean * mean).sum();
        let square = dot(isa, &mean[..whole], mean) + f64::from(rest);
        self.unbiased(square)
    }

    /// From the sum of the features' squared means.
    pub fn unbiased(&self, square: f64) -> f64 {
        let n_times_biased = self.rows * square / self.width as f64;
        (n_times_biased - self.mean_square) / (self.rows - 1.0).max(1.0)
    }

    pub fn biased(&self, unbiased: f64) -> f64 {
        (unbiased * (self.rows - 1.0) + self.mean_square) / self.rows
    }

    /// What the biased statistic is on average, for independent rows of the model.
    pub fn noise(&self) -> f64 {
        self.mean_square / self.rows
    }

    pub fn tolerance(&self, observed: f64) -> f64 {
        TIE * (self.biased(observed) + self.noise())
    }
}

/// FSSD² as observed and in each of `flips` resamples, and what it is made of.
fn flipped<'a>(
    run: &Run,
    placed: &Placed,
    data: Scored,
    units: &'a Units,
    flips: usize,
) -> Result<(Vec<f64>, Summed<'a>, Statistic)> {
    let mut features = Features::new(placed, data)?;
    let (width, rows, mut squares) = (features.width(), units.rows.len() as f64, 0.0);
    let sums =
        Summed::new(run, units, (Scheme::SignFlips, flips), features.room(), |rows, out| {
            squares += features.fill(run.isa, rows, out)
        })?;
    let statistic = Statistic::new(rows, width, squares);
    let values = sums.resample(run, |mean, _| statistic.at(run.isa, mean))?;
    Ok((values, sums, statistic))
}

/// Draws from the limit Σ λ (Z² − 1) / n, for the eigenvalues λ of τ's covariance.
fn spectral(
    modelled: &Modelled,
    placed: &Placed,
    tested: &Units,
    observed: f64,
    rules: Rules,
) -> Result<Significance> {
    let (run, mut features) = (&modelled.run, Features::new(placed, modelled.data())?);
    let width = features.width();
    if width > MOST_SPECTRAL_FEATURES {
        let template = "the spectral null takes up to {} locations times columns, not {}; use the resampled null";
        return Err(Error::new(ErrorKind::Limit, template)
            .with([MOST_SPECTRAL_FEATURES, width])
            .about("null"));
    }
    let mut moments = Moments::new(width)?;
    features.each_chunk(run, &tested.rows, |chunk, rows| {
        moments.add(chunk.top(rows).col_range(0, width))
    })?;
    let (eigenvalues, _) = eigen(moments.covariance(), width)?;
    let (mut stream, mut values) =
        (run.stream(Purpose::Simulation, 0), reserved(modelled.options.resamples + 1)?);
    values.push(observed);
    for draw in 0..modelled.options.resamples {
        if draw.is_multiple_of(4096) {
            run.report(Stage::Resampling, draw, modelled.options.resamples)?;
        }
        let mut centred_chi_square = || libm::pow(stream.normal(), 2.0) - 1.0;
        let terms = eigenvalues.iter().map(|eigenvalue| eigenvalue * centred_chi_square());
        values.push(terms.sum::<f64>() / (width as f64 * tested.rows.len() as f64));
    }
    Significance::from_values(values, rules)
}

/// Each row's τ times the mean τ.
fn row_shares(
    run: &Run,
    placed: &Placed,
    data: Scored,
    means: &[f64],
    unit: f64,
) -> Result<Vec<f64>> {
    const TASK_ROWS: usize = 16 * CHUNK_ROWS;
    let (rows, width) =
        (collected(0..data.rows.rows as u32)?, placed.locations.rows * data.rows.cols);
    let (mut direction, mut shares) = (filled(padded(width), 0.0)?, reserved(rows.len())?);
    direction.iter_mut().zip(&means[..width]).for_each(|(to, &mean)| *to = mean as f32);
    let count = rows.len().div_ceil(TASK_ROWS);
    let tasks = Tasks { stage: Stage::Resampling, count, cost: 20 * TASK_ROWS * width };
    let work = |run: &Run, (features, found): &mut (Features, Vec<f64>), task: usize| {
        let rows = &rows[task * TASK_ROWS..rows.len().min((task + 1) * TASK_ROWS)];
        features.each_chunk(run, rows, |chunk, rows| {
            let share = |row| unit * dot(run.isa, &direction, chunk.padded_row(row)) / width as f64;
            found.extend((0..rows).map(share));
        })
    };
    let scratch = || Ok((Features::new(placed, data)?, reserved(TASK_ROWS)?));
    run.fold(tasks, scratch, work, |(_, found), _| {
        shares.append(found);
        ControlFlow::Continue(())
    })?;
    Ok(shares)
}

/// A location is put down to mass if the witness's divergence is about as clear as its clearest
/// component, and otherwise to the slope along that component.
pub(crate) fn explain(
    [count, columns]: [usize; 2],
    point: impl Fn(usize) -> Result<Vec<f64>>,
    [means, variances]: [&[f64]; 2],
    rows: usize,
) -> Result<Vec<Location>> {
    let score = |at: usize| squared_score(means[at], variances[at] / rows as f64);
    let location = |j: usize| {
        let (own, divergence) = (j * columns..(j + 1) * columns, count * columns + j);
        let clearest =
            own.clone().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(own.start);
        let witness = means[divergence];
        let is_mass = score(divergence) >= ABOUT_AS_CLEAR * score(clearest);
        let meaning = match (is_mass, witness > 0.0) {
            (true, true) => Meaning::TooLittleMass,
            (true, false) => Meaning::TooMuchMass,
            _ if means[clearest] > 0.0 => Meaning::SlopeTooHigh(clearest - own.start),
            _ => Meaning::SlopeTooLow(clearest - own.start),
        };
        Ok(Location { point: point(j)?, witness, score: own.map(score).sum(), meaning })
    };
    try_collected((0..count).map(location))
}
