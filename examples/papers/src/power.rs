//! Cheng and Cloninger's protocol: train once, test on many fresh draws, and repeat.

use crate::estimate::Replicas;
use crate::points::{Points, Random};
use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use samedist::two_sample::{logit, logit_scores, mmd};
use samedist::{Bandwidth, Network, Options, Outcome, Sample, Scale, Witness};
use std::fmt::Debug;

/// The first four test half of the rows, and the last two all of them.
pub const TESTS: [&str; 6] = ["gmmd", "gmmd-ad", "net-acc", "net-logit", "gmmd+", "gmmd++"];

#[derive(Clone, Copy)]
pub struct Effort {
    pub replicas: usize,
    pub runs: usize,
    pub resamples: usize,
    pub epochs: usize,
    pub seed: u64,
}

impl Effort {
    pub const PAPER: Self = Self { replicas: 20, runs: 400, resamples: 999, epochs: 100, seed: 0 };
    pub const QUICK: Self = Self { replicas: 2, runs: 5, resamples: 99, epochs: 3, seed: 0 };

    /// The same effort on draws of its own.
    pub fn branch(self, name: impl Debug) -> Self {
        let stir = |seed: u64, byte: u8| Random::seed_from_u64(seed ^ u64::from(byte)).random();
        Self { seed: format!("{name:?}/").bytes().fold(self.seed, stir), ..self }
    }

    pub fn random(self) -> Random {
        Random::seed_from_u64(self.seed)
    }

    /// The papers leave the data in its own units.
    pub fn options(self, random: &mut Random) -> Options<'static> {
        let (resamples, seed) = (self.resamples, random.random());
        Options { resamples, seed, scale: Scale::None, ..Options::default() }
    }

    /// The results of `count` trials, each on draws of its own.
    pub fn repeat<T: Send>(
        self,
        count: usize,
        trial: impl Fn(Self) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        (0..count).into_par_iter().map(|index| trial(self.branch(index))).collect()
    }

    /// For each of several tests, the percentage of the runs in which it rejects.
    pub fn rejections<const N: usize>(
        self,
        run: impl Fn(&mut Random) -> Result<[Outcome; N]> + Sync,
    ) -> Result<[f64; N]> {
        let runs = self.repeat(self.runs, |own| {
            Ok(run(&mut own.random())?.map(|outcome| outcome.rejected()))
        })?;
        let count = |test: usize| runs.iter().filter(|rejected| rejected[test]).count();
        Ok(std::array::from_fn(|test| 100.0 * count(test) as f64 / self.runs as f64))
    }
}

/// Where the rows are finite in number, training and testing draw on different ones.
#[derive(Clone, Copy)]
pub enum Part {
    Training,
    Testing,
}

pub trait Problem: Sync {
    /// X and Y, with this many rows each.
    fn draw(&self, rows: usize, part: Part, random: &mut Random) -> Result<[Points; 2]>;

    fn network(&self, effort: Effort) -> Network<'static> {
        Network { epochs: effort.epochs, ..Network::default() }
    }
}

/// What the tests learn from their training rows.
pub struct Trained {
    pub witness: Witness,
    pub loss_by_epoch: Vec<f64>,
    bandwidth: Bandwidth,
    effort: Effort,
}

impl Trained {
    /// The library trains on half of the `rows` in each sample.
    pub fn new(problem: &dyn Problem, rows: usize, effort: Effort) -> Result<Self> {
        let random = &mut effort.random();
        let ([x, y], options) =
            (problem.draw(rows, Part::Training, random)?, effort.options(random));
        let kernel =
            mmd(x.sample(), y.sample(), &Options { bandwidth: Bandwidth::Trained, ..options })?;
        let net = logit(
            x.sample(),
            y.sample(),
            &Options { network: problem.network(effort), ..options },
        )?;
        let witness = net.witness.context("the logit test gave no witness")?;
        let bandwidth = Bandwidth::Given(kernel.bandwidths[0]);
        Ok(Self { witness, loss_by_epoch: net.loss_by_epoch, bandwidth, effort })
    }

    /// The first four of [`TESTS`], on fresh rows.
    pub fn test(&self, [x, y]: &[Points; 2], random: &mut Random) -> Result<[Outcome; 4]> {
        let (x, y, options) = (x.sample(), y.sample(), self.effort.options(random));
        let logits = [self.witness.evaluate(x)?, self.witness.evaluate(y)?];
        let signs = logits.each_ref().map(|side| side.iter().map(|logit| logit.signum()).collect());
        let compare = |[x, y]: [Vec<f64>; 2]| {
            logit_scores(Sample::from_column(&x), Sample::from_column(&y), &options)
        };
        let adapted = Options { bandwidth: self.bandwidth, ..options };
        Ok([mmd(x, y, &options)?, mmd(x, y, &adapted)?, compare(signs)?, compare(logits)?])
    }
}

/// The first four of [`TESTS`]. `all_rows` counts X and Y, for training and for testing.
pub fn on_held_out_rows(
    problem: &dyn Problem,
    all_rows: usize,
    effort: Effort,
) -> Result<[Replicas; 4]> {
    let replicas = effort.branch("held out").repeat(effort.replicas, |replica| {
        let trained = Trained::new(problem, all_rows / 2, replica)?;
        replica.rejections(|random| {
            trained.test(&problem.draw(all_rows / 4, Part::Testing, random)?, random)
        })
    })?;
    Ok(Replicas::of_each(&replicas))
}

/// gmmd+, at the median bandwidth, and gmmd++, the best in hindsight of 2⁻³ to 2³.
pub fn on_all_rows(
    problem: &dyn Problem,
    all_rows: usize,
    effort: Effort,
) -> Result<[Replicas; 2]> {
    let replicas = effort.branch("all").repeat(effort.replicas, |replica| {
        let power_at = |bandwidth| {
            let [power] = replica.rejections(|random| {
                let [x, y] = problem.draw(all_rows / 2, Part::Testing, random)?;
                Ok([mmd(x.sample(), y.sample(), &Options { bandwidth, ..effort.options(random) })?])
            })?;
            anyhow::Ok(power)
        };
        let mut best = 0.0;
        for exponent in -3..=3 {
            best = power_at(Bandwidth::Given(2f64.powi(exponent)))?.max(best);
        }
        Ok([power_at(Bandwidth::Median)?, best])
    })?;
    Ok(Replicas::of_each(&replicas))
}
