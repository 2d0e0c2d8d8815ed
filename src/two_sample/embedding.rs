//! What `ume` and `me` share: kernel features at a few locations, and their explanation.

use super::pooled::Pooled;
use crate::design::units::Units;
use crate::kernel::Kernel;
use crate::method::{memory::Size, options::Options};
use crate::numeric::{linalg::dot, matrix::Matrix};
use crate::optimize::{Criterion, Placed, Request, TRAINING_ROWS, Variable};
use crate::report::findings::squared_score;
use crate::resample::labels::Scheme;
use crate::resample::significance::Significance;
use crate::resample::{linear::CHUNK_ROWS, means::Summed};
use crate::witness::fitted::{FittedExpansion, FittedSurface};
use crate::{Location, Meaning, Outcome, Result};
use alloc::vec::Vec;

/// The most bytes that a test at a few locations takes.
pub(super) fn memory(size: &Size, _: &Options) -> f64 {
    size.optimiser() + size.linear_resampling(2.0 * size.locations) + size.feature_covariance()
}

pub(super) struct Embedding<'a> {
    pooled: &'a Pooled<'a>,
    held_out: Option<Units>,
    placed: Placed,
    progressed: bool,
}

impl<'a> Embedding<'a> {
    /// `criterion` is made from the training rows of X and all training rows.
    pub fn place<C: Criterion>(
        pooled: &'a Pooled<'a>,
        criterion: fn(usize, usize) -> Result<C>,
    ) -> Result<Self> {
        let (run, options) = (&pooled.run, pooled.options);
        let variable = Variable {
            rows: pooled.rows.view(),
            encoding: &pooled.encoding,
            bandwidth: options.bandwidth,
        };
        let count = options.location_count(pooled.method);
        let request = Request { variables: &[variable], locations: options.locations, count };
        let (mut placed, mut held_out, mut progressed) = (request.untrained(run)?, None, true);
        if request.needs_training() {
            let [training, tested] = pooled.split(TRAINING_ROWS)?;
            pooled.rules(&tested, true)?;
            let criterion = |_| criterion(training.sides().0.len(), training.rows.len());
            progressed = request.train(run, &training, &mut placed, criterion)?;
            held_out = Some(tested);
        }
        Ok(Self { pooled, held_out, placed: placed.remove(0), progressed })
    }

    pub fn tested(&self) -> &Units {
        self.held_out.as_ref().unwrap_or(&self.pooled.units)
    }

    pub fn count(&self) -> usize {
        self.placed.locations.rows
    }

    /// Sums each location's kernel values, and `extra` more features. `finish` sees each chunk's
    /// values, with its number of rows, and writes those.
    pub fn sum(
        &self,
        extra: usize,
        mut finish: impl FnMut(&mut Matrix, usize),
    ) -> Result<Summed<'_>> {
        let (pooled, run) = (self.pooled, &self.pooled.run);
        pooled.rules(self.tested(), true)?;
        let scheme = (Scheme::Permutation, pooled.options.drawn(self.tested()));
        let centres = Matrix::transposed(self.placed.locations.view())?;
        let mut chunk = Matrix::packed(CHUNK_ROWS, pooled.rows.cols)?;
        Summed::new(run, self.tested(), scheme, self.count() + extra, |rows, out| {
            let points = chunk.gather(pooled.rows.view(), rows);
            Kernel::Gaussian(self.placed.bandwidth).evaluate(
                run.isa,
                points,
                centres.view(),
                out.target(),
            );
            finish(out, rows.len());
        })
    }

    /// The witness at each location, on the tested rows.
    pub fn witness_values(&self, sums: &Summed) -> Result<Vec<f64>> {
        let mut values = sums.observed(&self.pooled.run)?;
        values.truncate(self.count());
        Ok(values)
    }

    /// The witness function is Σ weights[j] k(·, vⱼ), centred on the tested rows.
    pub fn outcome(
        &self,
        significance: Significance,
        sums: &Summed,
        values: &[f64],
        weights: &[f64],
    ) -> Result<Outcome> {
        let (pooled, Placed { locations, bandwidth }) = (self.pooled, &self.placed);
        let (x, y) = self.tested().sides();
        let mut found = crate::runtime::buffer::reserved(values.len())?;
        for (index, &witness) in values.iter().enumerate() {
            let variance = sums.variances[index] * (1.0 / x.len() as f64 + 1.0 / y.len() as f64);
            let meaning = if witness >= 0.0 { Meaning::MoreX } else { Meaning::MoreY };
            let (point, score) =
                (pooled.encoding.restore(locations.row(index))?, squared_score(witness, variance));
            found.push(Location { point, witness, score, meaning });
        }
        let offset = -dot(weights, &sums.means);
        let fitted = FittedExpansion::new(locations.view(), weights, *bandwidth, offset)?;
        let sides = pooled.units.sides();
        let surface = FittedSurface::mean(&pooled.run, pooled.rows.view(), sides, *bandwidth)?;
        let outcome = Outcome {
            bandwidths: [bandwidth * pooled.encoding.unit].into(),
            row_witness: fitted.function().at_rows(&pooled.run, pooled.rows.view())?,
            witness: pooled.witness(fitted.function())?,
            surface: pooled.witness(surface.function())?,
            ..pooled.outcome(self.tested(), significance)?
        };
        Ok(outcome.with_locations(found, self.progressed))
    }
}
