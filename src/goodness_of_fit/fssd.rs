//! The finite set Stein discrepancy (Jitkrittum and others 2017). Each row has the features
//!
//! τ(x) = k(x, vⱼ) (s(x) − (x − vⱼ)/σ²) / √(dJ), over J locations,
//!
//! whose mean is 0 under the model, and FSSD² is the mean of τ(xᵢ)·τ(xₗ) over i ≠ l.

use super::{fssd_power::Power, model::Model, modelled::Modelled};
use crate::design::units::Units;
use crate::kernel::{Kernel, precision, stein::Scored};
use crate::method::definition::Definition;
use crate::method::description::{About, Question};
use crate::method::memory::{F32, Size};
use crate::numeric::lanes::{LANES, dot, load, padded, splat, store};
use crate::numeric::linalg::{Moments, eigen};
use crate::numeric::matrix::Matrix;
use crate::optimize::{Placed, Request, TRAINING_ROWS, Variable};
use crate::report::findings::squared_score;
use crate::resample::labels::Scheme;
use crate::resample::significance::{Rules, Significance};
use crate::resample::{linear::CHUNK_ROWS, means::Summed};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::witness::fitted::FittedSurface;
use crate::{
    Error, ErrorKind, Location, Meaning, Options, Outcome, Result, Sample, SteinKernel, Witness,
};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use fearless_simd::prelude::*;

pub(super) const DEFINITION: Definition = Definition {
    about: &About {
        number: 7,
        name: "fssd",
        title: "Finite set Stein discrepancy test",
        statistic: "unbiased FSSD^2",
        takes: &["bandwidth", "locations", "training_share", "null"],
        trains_bandwidth: true,
        locations: Some(5),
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

fn test(modelled: &mut Modelled) -> Result<Outcome> {
    let (run, options) = (modelled.run, modelled.options);
    let variable = Variable {
        rows: modelled.rows.view(),
        encoding: &modelled.encoding,
        bandwidth: options.bandwidth,
    };
    let count = options.location_count(DEFINITION.method());
    let request = Request { variables: &[variable], locations: options.locations, count };
    let (mut placed, mut held_out, mut progressed) = (request.untrained(&run)?, None, true);
    if request.needs_training() {
        let [training, tested] = modelled.units.split(
            &run,
            0,
            options.training_share(DEFINITION.method()),
            TRAINING_ROWS,
        )?;
        modelled.rules(&tested, true)?;
        let data = modelled.data();
        let power = |count| Power::new(data, &training.rows, count);
        progressed = request.train(&run, &training, &mut placed, power)?;
        modelled.refit(held_out.insert(tested))?;
    }
    let (placed, data, tested) =
        (&placed[0], modelled.data(), held_out.as_ref().unwrap_or(&modelled.units));

    let rules = modelled.rules(tested, true)?;
    let (values, sums, statistic) = flipped(&run, placed, data, tested, modelled.flips())?;
    let (rows, biased) = (tested.rows.len(), statistic.biased(values[0]));
    let rules = rules.with_tolerance(statistic.tolerance(values[0]));
    let significance = if options.is_asymptotic(tested) {
        spectral(modelled, placed, tested, values[0], rules)?
    } else {
        let simulated =
            |run: &Run, data: Scored, units: &Units| Ok(flipped(run, placed, data, units, 0)?.0[0]);
        modelled.significance(values, rules, (tested, 1.0, statistic.noise()), simulated)?
    };

    let unit = modelled.statistic_unit(SteinKernel::Gaussian);
    let surface = FittedSurface::stein(&run, data, &modelled.units.rows, placed.bandwidth)?;
    let outcome = Outcome {
        biased_statistic: Some(unit * biased),
        row_witness: row_shares(&run, placed, data, &sums.means, unit)?,
        surface: Some(Witness::new(surface.function(), &[(&modelled.encoding, options.columns)])?),
        ..modelled.outcome(tested, significance.scaled(unit), placed.bandwidth)?
    };
    let point = |j| modelled.encoding.restore(placed.locations.row(j));
    Ok(outcome.with_locations(
        explain([count, data.rows.cols], point, [&sums.means, &sums.variances], rows)?,
        progressed,
    ))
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
        (self.rows * square / self.width as f64 - self.mean_square) / (self.rows - 1.0).max(1.0)
    }

    pub fn biased(&self, unbiased: f64) -> f64 {
        (unbiased * (self.rows - 1.0) + self.mean_square) / self.rows
    }

    /// What the biased statistic is on average, for independent rows of the model.
    pub fn noise(&self) -> f64 {
        self.mean_square / self.rows
    }

    pub fn tolerance(&self, observed: f64) -> f64 {
        1e-5 * (self.biased(observed) + self.noise())
    }
}

/// Computes τ without its constant factor. The J·d features of a row are followed by J more: the
/// divergence of each location's part, which says whether mass is missing there.
struct Features<'a> {
    placed: &'a Placed,
    data: Scored<'a>,
    centres: Matrix,
    locations: Matrix,
    rows: Matrix,
    scores: Matrix,
    kernel: Matrix,
}

impl<'a> Features<'a> {
    fn new(placed: &'a Placed, data: Scored<'a>) -> Result<Self> {
        let (count, chunk) = (placed.locations.rows, |cols| Matrix::zeros(CHUNK_ROWS, cols));
        Ok(Self {
            placed,
            data,
            centres: Matrix::transposed(placed.locations.view())?,
            locations: Matrix::gathered(placed.locations.view(), &collected(0..count as u32)?)?,
            rows: chunk(data.rows.cols)?,
            scores: chunk(data.rows.cols)?,
            kernel: chunk(count)?,
        })
    }

    /// The number of τ's features.
    fn width(&self) -> usize {
        self.locations.rows * self.locations.cols
    }

    /// Room for τ and the divergences, and for the last location's store of a whole vector.
    fn room(&self) -> usize {
        (self.width() + self.locations.rows)
            .max(self.width() - self.locations.cols + self.locations.stride)
    }

    /// Writes the features of `rows`, and returns Σ ‖τ‖².
    fn fill(&mut self, isa: Isa, rows: &[u32], out: &mut Matrix) -> f64 {
        let (columns, width, c) =
            (self.locations.cols, self.width(), precision(self.placed.bandwidth));
        self.scores.gather(self.data.scores, rows);
        let points = self.rows.gather(self.data.rows, rows);
        Kernel::Gaussian(self.placed.bandwidth).evaluate(
            isa,
            points,
            self.centres.view(),
            self.kernel.target(),
        );
        vectorized!(isa, simd => {
            let mut squares = splat(simd, 0.0);
            for row in 0..rows.len() {
                let (x, s, out) = (self.rows.padded_row(row), self.scores.padded_row(row), out.padded_row_mut(row));
                let kernel = self.kernel.row_mut(row);
                for (j, k) in kernel.iter_mut().enumerate() {
                    let (v, mut divergence) = (self.locations.padded_row(j), splat(simd, 0.0));
                    // Padding lanes hold 0, which the next location's features overwrite.
                    for at in (0..v.len()).step_by(LANES) {
                        let offset = load(simd, &x[at..]) - load(simd, &v[at..]);
                        let feature = offset.mul_add(-c, load(simd, &s[at..])) * *k;
                        divergence = offset.mul_add(feature, divergence);
                        squares = feature.mul_add(feature, squares);
                        store(feature, &mut out[j * columns + at..]);
                    }
                    *k = divergence.reduce_sum() + *k * columns as f32;
                }
                out[width..][..kernel.len()].copy_from_slice(kernel);
            }
            squares.reduce_sum().into()
        })
    }

    /// Gives `each` the features of every chunk of `rows`.
    fn each_chunk(
        &mut self,
        run: &Run,
        rows: &[u32],
        mut each: impl FnMut(&Matrix, usize),
    ) -> Result<()> {
        let mut features = Matrix::zeros(CHUNK_ROWS, self.room())?;
        for (index, chunk) in rows.chunks(CHUNK_ROWS).enumerate() {
            if index.is_multiple_of(64) {
                run.report(Stage::Resampling, index * CHUNK_ROWS, rows.len())?;
            }
            self.fill(run.isa, chunk, &mut features);
            each(&features, chunk.len());
        }
        Ok(())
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
    const MOST_FEATURES: usize = 512;
    let (run, mut features) = (&modelled.run, Features::new(placed, modelled.data())?);
    let width = features.width();
    if width > MOST_FEATURES {
        let template = "the spectral null takes up to {} locations times columns, not {}; use the resampled null";
        return Err(Error::new(ErrorKind::Limit, template)
            .with([MOST_FEATURES, width])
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
        let terms = eigenvalues
            .iter()
            .map(|eigenvalue| eigenvalue * (libm::pow(stream.normal(), 2.0) - 1.0));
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
        let meaning = match (2.0 * score(divergence) >= score(clearest), witness > 0.0) {
            (true, true) => Meaning::TooLittleMass,
            (true, false) => Meaning::TooMuchMass,
            _ if means[clearest] > 0.0 => Meaning::SlopeTooHigh(clearest - own.start),
            _ => Meaning::SlopeTooLow(clearest - own.start),
        };
        Ok(Location { point: point(j)?, witness, score: own.map(score).sum(), meaning })
    };
    try_collected((0..count).map(location))
}
