//! One optimiser of test locations and bandwidths, for all three families of linear-time tests.
//!
//! A method supplies a [`Criterion`]: a measure of power and its slope in each kernel value. This
//! module starts from the best of many candidate rows and a grid of bandwidths, and climbs.

pub(crate) mod hotelling;
mod lbfgs;
pub(crate) mod side;
mod start;

use crate::design::units::Units;
use crate::error::Result;
use crate::kernel::bandwidth::{Bandwidth, median_distance, quantile, sampled_squares};
use crate::numeric::{matrix::Matrix, view::View};
use crate::runtime::buffer::{collected, filled, reserved, try_collected};
use crate::runtime::isa::Isa;
use crate::runtime::workers::Run;
use crate::table::{encoding::Encoding, sample::Sample};
use alloc::vec::Vec;
use side::Side;
use start::random_locations;

/// Where a linear-time test looks. A count of `None` is the method's default.
#[derive(Clone, Copy, Debug)]
pub enum Locations<'a> {
    /// Learned on a training part of the rows, which the test then leaves out.
    Optimised(Option<usize>),
    /// Drawn from a normal distribution with the data's means and variances.
    Random(Option<usize>),
    /// These points, in the data's units. For an independence test, each row holds the columns of
    /// X and then those of Y.
    Given(Sample<'a>),
}

impl Default for Locations<'_> {
    fn default() -> Self {
        Self::Optimised(None)
    }
}

/// Training rows, at most. More would barely move the locations, and are better tested.
pub(crate) const TRAINING_ROWS: usize = 10_000;
/// Threads that try candidates, at most. Each needs a copy of the training rows.
pub(crate) const SCANNING_THREADS: usize = 4;
/// The bandwidth stays within this factor of its start.
const BANDWIDTH_RANGE: f64 = 2.0;

/// What the optimiser maximises.
pub(crate) trait Criterion {
    /// A squared step of one bandwidth must gain this share of the value, over the training rows.
    /// It holds back criteria that overfit, and fades as the rows grow.
    const CAUTION: f64 = 0.0;

    /// The value for the sides' current kernel values. With `gradients`, also fills each side's
    /// gradients, and adds to its gradient whatever does not act through the kernel values.
    fn evaluate(&mut self, isa: Isa, sides: &mut [Side], gradients: bool) -> Result<f64>;
}

/// One variable of a test: the pooled sample, the modelled sample, or X or Y of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'a> {
    pub rows: View<'a>,
    pub encoding: &'a Encoding,
    pub bandwidth: Bandwidth,
}

/// A variable's locations, one in each row, and bandwidth, in prepared units.
pub(crate) struct Placed {
    pub locations: Matrix,
    pub bandwidth: f64,
}

pub(crate) struct Request<'a> {
    pub variables: &'a [Variable<'a>],
    pub locations: Locations<'a>,
    pub count: usize,
}

impl Request<'_> {
    fn moves_locations(&self) -> bool {
        matches!(self.locations, Locations::Optimised(_))
    }

    fn trains_bandwidth(&self, variable: &Variable) -> bool {
        variable.bandwidth == Bandwidth::Trained
            || variable.bandwidth == Bandwidth::Auto && self.moves_locations()
    }

    /// Whether anything is learned, so that rows must be set aside.
    pub fn needs_training(&self) -> bool {
        self.moves_locations()
            || self.variables.iter().any(|variable| self.trains_bandwidth(variable))
    }

    /// Whatever can be settled without the labels: the answer, if nothing is learned.
    pub fn untrained(&self, run: &Run) -> Result<Vec<Placed>> {
        let (mut placed, mut first_column) = (reserved(self.variables.len())?, 0);
        let columns: usize =
            self.variables.iter().map(|variable| variable.encoding.columns.len()).sum();
        for (index, variable) in self.variables.iter().enumerate() {
            let bandwidth = match variable.bandwidth {
                Bandwidth::Given(bandwidth) => bandwidth / variable.encoding.unit,
                _ if self.trains_bandwidth(variable) => libm::sqrt(
                    quantile(&mut sampled_squares(run, variable.rows, 1024)?, 0.5).into(),
                ),
                _ => median_distance(run, variable.rows)?,
            };
            let locations = match self.locations {
                Locations::Given(points) => variable.encoding.encode_points(
                    run,
                    "locations",
                    points,
                    first_column,
                    columns,
                )?,
                Locations::Random(_) => {
                    random_locations(run, variable.rows, self.count, index, 1.0)?
                }
                Locations::Optimised(_) => Matrix::packed(self.count, variable.rows.cols)?,
            };
            first_column += variable.encoding.columns.len();
            placed.push(Placed { locations, bandwidth });
        }
        Ok(placed)
    }

    /// Improves `placed` on the training rows, and returns whether the climb got anywhere.
    /// `criterion_for` makes the criterion for up to so many locations.
    pub fn train<C: Criterion>(
        &self,
        run: &Run,
        training: &Units,
        placed: &mut [Placed],
        criterion_for: impl Fn(usize) -> Result<C> + Sync,
    ) -> Result<bool> {
        let workspace = |count| {
            let sides = self.variables.iter().map(|v| Side::new(v.rows, &training.rows, count));
            Ok((try_collected(sides)?, criterion_for(count)?))
        };
        let (mut sides, mut criterion) = workspace(self.count)?;
        let leashes = collected(
            sides
                .iter_mut()
                .zip(placed.iter())
                .map(|(side, placed)| side.leash(run.isa, placed.bandwidth)),
        )?;
        self.start(run, (&mut sides, &mut criterion), || workspace(1), placed)?;

        // Coordinates are steps from the start in bandwidths, so nothing depends on the units.
        let free = |index: usize| f64::from(self.trains_bandwidth(&self.variables[index]));
        let (moving, range) = (f64::from(self.moves_locations()), libm::log(BANDWIDTH_RANGE));
        let place = |sides: &mut [Side], mut point: &[f64]| {
            for (side, start) in sides.iter_mut().zip(placed.iter()) {
                let steps = point
                    .split_off(..=start.locations.rows * start.locations.cols)
                    .unwrap_or(&[0.0]);
                let coordinates = side.locations.data_mut().iter_mut().zip(start.locations.data());
                for ((to, from), step) in coordinates.zip(&steps[1..]) {
                    *to = from + (step * start.bandwidth) as f32;
                }
                side.measure(run.isa, self.count);
                side.set_bandwidth(
                    run.isa,
                    start.bandwidth * libm::exp(range * libm::tanh(steps[0])),
                );
            }
        };
        let mut point = filled(sides.iter().map(|side| side.gradient.len()).sum(), 0.0)?;
        let progressed = lbfgs::maximise(run, &mut point, |point, gradient| {
            place(&mut sides, point);
            let value = differentiate(run.isa, &mut criterion, &mut sides)?;
            let straying: f64 = sides
                .iter_mut()
                .zip(&leashes)
                .map(|(side, leash)| moving * side.restrain(run.isa, *leash, value))
                .sum();
            let mut at = 0;
            let penalty = C::CAUTION / training.rows.len() as f64;
            for (index, (side, start)) in sides.iter().zip(placed.iter()).enumerate() {
                let bend = libm::tanh(point[at]);
                for (to, slope) in gradient[at..].iter_mut().zip(&side.gradient) {
                    *to = slope * start.bandwidth * moving;
                }
                gradient[at] = side.gradient[0] * range * (1.0 - bend * bend) * free(index);
                at += side.gradient.len();
            }
            let damping =
                libm::exp(-penalty * crate::numeric::linalg::dot(point, point) - straying);
            gradient.iter_mut().zip(point).for_each(|(slope, step)| {
                *slope = damping * (*slope - 2.0 * penalty * step * value)
            });
            Ok(value * damping)
        })?;
        place(&mut sides, &point);
        for (placed, side) in placed.iter_mut().zip(sides) {
            *placed = Placed { locations: side.locations, bandwidth: side.bandwidth };
        }
        Ok(progressed)
    }
}

/// The criterion, leaving its gradient in each side.
fn differentiate(isa: Isa, criterion: &mut impl Criterion, sides: &mut [Side]) -> Result<f64> {
    sides.iter_mut().for_each(|side| side.gradient.fill(0.0));
    let value = criterion.evaluate(isa, sides, true)?;
    sides.iter_mut().for_each(|side| side.propagate(isa));
    Ok(value)
}

/// Checks a criterion's gradient against central differences, on 37 training rows.
#[cfg(test)]
pub(crate) fn check_gradient(variables: &[View], mut criterion: impl Criterion) {
    use crate::numeric::testing::{every_isa, noise_matrix};
    let rows: Vec<u32> = (0..37).collect();
    for isa in every_isa() {
        let mut sides: Vec<Side> =
            variables.iter().map(|&v| Side::new(v, &rows, 3).unwrap()).collect();
        let mut at = |sides: &mut [Side], moved: usize, coordinate: usize, step: f64| {
            for (index, side) in sides.iter_mut().enumerate() {
                side.locations = noise_matrix(9 + index as u64, 3, side.rows.cols);
                let step = if index == moved { step } else { 0.0 };
                if coordinate > 0 && index == moved {
                    side.locations.data_mut()[coordinate - 1] += step as f32;
                }
                side.measure(isa, 3);
                side.set_bandwidth(isa, 1.3 * if coordinate == 0 { step.exp() } else { 1.0 });
            }
            differentiate(isa, &mut criterion, sides).unwrap()
        };
        for moved in 0..sides.len() {
            at(&mut sides, moved, 0, 0.0);
            let gradient = sides[moved].gradient.clone();
            let size = gradient.iter().fold(0.0, |most, slope| slope.abs().max(most));
            for (coordinate, slope) in gradient.into_iter().enumerate() {
                let [above, below] =
                    [0.004, -0.004].map(|step| at(&mut sides, moved, coordinate, step));
                let difference = (above - below) / 0.008;
                assert!((slope - difference).abs() < 2e-3 * size, "{slope} against {difference}");
            }
        }
    }
}
