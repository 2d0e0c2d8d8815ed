//! What `nfsic` and `fsic` share: each variable's centred kernel features at J pairs of locations
//! (vⱼ, wⱼ), and the means of their products under each permutation.

use super::paired::Paired;
use crate::design::{stretches::CHUNKS_PER_REPORT, units::Units};
use crate::kernel::Kernel;
use crate::method::memory::{F32, PADDING, Size};
use crate::method::options::Options;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::{Line, Matrix};
use crate::numeric::view::Target;
use crate::optimize::hotelling::{Hotelling, centre};
use crate::optimize::{Criterion, Placed, Request, TRAINING_ROWS, side::Side};
use crate::resample::linear::CHUNK_ROWS;
use crate::resample::{pairing::Pairing, significance::Significance};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::isa::{Isa, vectorized};
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::witness::fitted::FittedSurface;
use crate::{Outcome, Result, Witness};
use alloc::vec::Vec;

/// The most bytes that a test at a few pairs of locations takes.
pub(super) fn memory(size: &Size, _: &Options) -> f64 {
    let kernel_values = 4.0 * F32 * size.rows * (size.locations + 10.0);
    let moments = (size.locations + 1.0) * (size.locations / 2.0 + PADDING);
    let resampled = size.labelings * (F32 * moments + 64.0);
    let tiles = size.threads * 500_000.0;
    size.optimiser() + kernel_values + resampled + size.feature_covariance() + tiles
}

/// Smaller centred features are 0, which keeps their fourth powers from turning subnormal.
const LEAST_FEATURE: f32 = 1e-9;

pub(super) struct FiniteSet<'a> {
    paired: &'a Paired<'a>,
    held_out: Option<Units>,
    pub pairing: Pairing,
    pub count: usize,
    placed: Vec<Placed>,
    progressed: bool,
    /// The row at each of the pairing's places, and then the rows without one.
    order: Vec<Option<u32>>,
    /// For X and for Y, in that order of rows, so that sums read them in one sweep: each row's
    /// features, centred on the tested rows, and then a 1.
    features: [Matrix; 2],
}

/// Writing Pⱼ for a row's product of its two features j, and 1 for j = J: the means of PⱼPₗ under
/// each permutation.
pub(super) struct Products {
    /// For each j from `first` on, and each vector of l, the sums under each permutation.
    sums: Vec<Vec<Line>>,
    first: usize,
    vectors: usize,
    per_row: f64,
}

impl Products {
    /// For l ≤ j.
    pub fn mean(&self, permutation: usize, j: usize, l: usize) -> f64 {
        let sums = &self.sums[(j - self.first) * self.vectors + l / LANES];
        f64::from(sums[permutation].0[l % LANES]) * self.per_row
    }
}

impl<'a> FiniteSet<'a> {
    pub fn new(paired: &'a Paired<'a>) -> Result<Self> {
        let (run, options) = (&paired.run, paired.options);
        let count = options.location_count(paired.method);
        let request =
            Request { variables: &paired.variables(), locations: options.locations, count };
        let mut placed = request.untrained(run)?;
        let (pairing, progressed, held_out) = if request.needs_training() {
            let [training, tested] =
                paired.units.split(run, 0, options.training_share(paired.method), TRAINING_ROWS)?;
            let power = |count| Power::new(training.rows.len(), count);
            (
                paired.pairing(&tested)?,
                request.train(run, &training, &mut placed, power)?,
                Some(tested),
            )
        } else {
            (paired.pairing(&paired.units)?, true, None)
        };
        let mut left = filled(paired.rows[0].rows, true)?;
        pairing.rows.iter().for_each(|&row| left[row as usize] = false);
        let mut order = reserved(pairing.places.len() + left.len() - pairing.rows.len())?;
        order.extend_from_slice(&pairing.places);
        order.extend((0..).zip(left).filter(|row| row.1).map(|row| Some(row.0)));
        let rows = &paired.rows;
        let tasks = Tasks { stage: Stage::Resampling, count: 2, cost: 1000 * order.len() };
        let features = run.map(tasks, |run, side| {
            centred_features(run, &rows[side], &placed[side], &order, &pairing)
        })?;
        let Ok(features) = features.try_into() else { unreachable!("there are two tasks") };
        Ok(Self { paired, held_out, order, features, pairing, count, placed, progressed })
    }

    /// The units that are tested.
    pub fn tested(&self) -> &Units {
        self.held_out.as_ref().unwrap_or(&self.paired.units)
    }

    /// The centred features of X and of Y at the tested rows, in the order of the units.
    pub fn in_order(&self) -> Result<[Matrix; 2]> {
        let mut places = filled(self.paired.rows[0].rows, 0u32)?;
        for (place, row) in (0..).zip(&self.order).filter_map(|(place, row)| Some((place, (*row)?)))
        {
            places[row as usize] = place;
        }
        let order = collected(self.tested().rows.iter().map(|&row| places[row as usize]))?;
        let [k, l] = self.features.each_ref().map(|features| {
            let mut ordered = Matrix::packed(order.len(), self.count)?;
            ordered.gather(features.view().col_range(0, self.count), &order);
            Ok(ordered)
        });
        Ok([k?, l?])
    }

    /// The products for j from `first` to J.
    pub fn products(&self, first: usize) -> Result<Products> {
        let (pairing, [k, l], vectors) =
            (&self.pairing, &self.features, self.count.div_ceil(LANES));
        let count = (self.count + 1 - first) * vectors;
        let tasks = Tasks { stage: Stage::Resampling, count, cost: 1024 * pairing.rows.len() };
        let sums = self.paired.run.map(tasks, |run, task| {
            let (j, at) = (first + task / vectors, task % vectors * LANES);
            if at > j {
                return Ok(Vec::new());
            }
            let line = |features: &Matrix, place: usize| {
                let (row, mut line) = (features.padded_row(place), Line::ZERO);
                line.0
                    .iter_mut()
                    .zip(&row[at..at + LANES])
                    .for_each(|(to, from)| *to = row[j] * from);
                line
            };
            pairing.product_sums(run, |place| [line(k, place), line(l, place)])
        })?;
        Ok(Products { sums, first, vectors, per_row: 1.0 / pairing.rows.len() as f64 })
    }

    /// A row's share in the evidence is Σ weights[j] Pⱼ.
    pub fn outcome(&self, significance: Significance, weights: &[f64]) -> Result<Outcome> {
        let (paired, [k, l]) = (self.paired, &self.features);
        let bandwidths = [0, 1].map(|side| self.placed[side].bandwidth);
        let mut outcome = paired.outcome(&self.pairing, significance, bandwidths)?;
        let (mut sums, mut squares) = (filled(self.count, 0.0)?, filled(self.count, 0.0)?);
        outcome.row_witness = filled(paired.rows[0].rows, 0.0)?;
        for (place, row) in self.order.iter().enumerate() {
            let Some(row) = row else { continue };
            let products = k.row(place).iter().zip(l.row(place)).map(|(k, l)| f64::from(k * l));
            if place < self.pairing.places.len() {
                for (product, (sum, square)) in
                    products.clone().zip(sums.iter_mut().zip(&mut squares))
                {
                    (*sum, *square) = (*sum + product, *square + product * product);
                }
            }
            outcome.row_witness[*row as usize] =
                products.zip(weights).map(|(p, weight)| p * weight).sum();
        }
        let location = |j: usize| {
            let point = [0, 1].map(|side| self.placed[side].locations.row(j));
            paired.location(point, [sums[j], squares[j]], self.pairing.rows.len())
        };
        let tables = paired.rows.each_ref().map(Matrix::view);
        let surface = FittedSurface::pair(&paired.run, tables, &paired.units.rows, bandwidths)?;
        outcome.surface = Some(Witness::new(
            surface.function(),
            &[0, 1].map(|side| (&paired.encodings[side], paired.columns[side])),
        )?);
        Ok(outcome.with_locations(try_collected((0..self.count).map(location))?, self.progressed))
    }
}

/// An empty place has only zeros.
fn centred_features(
    run: &Run,
    rows: &Matrix,
    placed: &Placed,
    order: &[Option<u32>],
    pairing: &Pairing,
) -> Result<Matrix> {
    let (count, centres) = (placed.locations.rows, Matrix::transposed(placed.locations.view())?);
    let mut features = Matrix::zeros(order.len(), count + 1)?;
    let (stride, mut points) = (features.stride, Matrix::packed(CHUNK_ROWS, rows.cols)?);
    let mut means = filled(count, 0.0)?;
    for (top, places) in (0..).step_by(CHUNK_ROWS).zip(order.chunks(CHUNK_ROWS)) {
        if top % (CHUNKS_PER_REPORT * CHUNK_ROWS) == 0 {
            run.report(Stage::Resampling, top, order.len())?;
        }
        let mut chosen = [0; CHUNK_ROWS];
        chosen.iter_mut().zip(places).for_each(|(row, place)| *row = place.unwrap_or(0));
        let points = points.gather(rows.view(), &chosen[..places.len()]);
        let out = Target::new(&mut features.data_mut()[top * stride..], stride);
        Kernel::Gaussian(placed.bandwidth).evaluate(run.isa, points, centres.view(), out);
        for (place, _) in (top..pairing.places.len()).zip(places).filter(|at| at.1.is_some()) {
            means.iter_mut().zip(features.row(place)).for_each(|(sum, &k)| *sum += f64::from(k));
        }
    }
    let means = collected(means.iter().map(|sum| (sum / pairing.rows.len() as f64) as f32))?;
    for (place, occupant) in order.iter().enumerate() {
        let row = features.row_mut(place);
        for (value, mean) in row.iter_mut().zip(&means) {
            let centred = *value - mean;
            *value = if centred.abs() > LEAST_FEATURE { centred } else { 0.0 };
        }
        row[count] = 1.0;
        if occupant.is_none() {
            row.fill(0.0);
        }
    }
    Ok(features)
}

/// NFSIC² on the training rows.
pub(super) struct Power {
    hotelling: Hotelling,
    products: Matrix,
}

impl Power {
    pub fn new(rows: usize, count: usize) -> Result<Self> {
        let mut weights = Matrix::zeros(1, rows)?;
        weights.row_mut(0).fill(1.0 / rows as f32);
        Ok(Self { hotelling: Hotelling::new(weights)?, products: Matrix::zeros(count, rows)? })
    }
}

impl Criterion for Power {
    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], with_gradient: bool) -> Result<f64> {
        let (count, rows) = (sides[0].count, sides[0].rows.rows);
        // The centred features wait in the derivatives, where each is later needed for the other's.
        for side in sides.iter_mut() {
            for j in 0..count {
                side.derivatives.padded_row_mut(j).copy_from_slice(side.kernel.padded_row(j));
                centre(isa, side.derivatives.padded_row_mut(j), rows);
            }
        }
        let (x, y) = sides.split_at_mut(1);
        let (k, l, used) =
            (&mut x[0].derivatives, &mut y[0].derivatives, count * self.products.stride);
        let (terms, out) = (k.data().iter().zip(l.data()), &mut self.products.data_mut()[..used]);
        vectorized!(isa, _ => out.iter_mut().zip(terms).for_each(|(product, (k, l))| *product = k * l));
        let value = self.hotelling.evaluate(isa, &mut self.products, count, with_gradient)?;
        if with_gradient {
            let terms = k.data_mut().iter_mut().zip(l.data_mut()).zip(self.products.data());
            vectorized!(isa, _ => terms.for_each(|((k, l), derivative)| (*k, *l) = (derivative * *l, derivative * *k)));
            for j in 0..count {
                centre(isa, k.padded_row_mut(j), rows);
                centre(isa, l.padded_row_mut(j), rows);
            }
        }
        Ok(value)
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (x, y) = (
        crate::numeric::testing::noise_matrix(1, 37, 3),
        crate::numeric::testing::noise_matrix(2, 37, 2),
    );
    crate::optimize::check_gradient(&[x.view(), y.view()], Power::new(37, 3).unwrap());
}
