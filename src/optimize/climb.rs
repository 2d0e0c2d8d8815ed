//! The climb from the start: its coordinates, its penalties, and the chain rule through both.
//!
//! Each variable has one coordinate t for its bandwidth, σ = σ₀ exp(ln R × tanh t), and one for each
//! cell of its locations, which is the step from the start in units of σ₀. So nothing depends on the
//! data's units. With θ for all coordinates, the objective is
//!
//! criterion × exp(−caution ‖θ‖² / rows − straying).

use super::criterion::{Criterion, differentiate};
use super::lbfgs;
use super::request::{Placed, Request};
use super::side::{Leash, Side};
use crate::design::units::Units;
use crate::error::Result;
use crate::numeric::linalg::dot;
use crate::runtime::buffer::{collected, filled, try_collected};
use crate::runtime::{isa::Isa, workers::Run};

/// Training rows, at most. More would barely move the locations, and are better tested.
pub(crate) const TRAINING_ROWS: usize = 10_000;
/// R: the bandwidth stays within this factor of its start, which is the step of the starting grid.
const BANDWIDTH_RANGE: f64 = 2.0;

impl Request<'_> {
    /// Improves `placed` on the training rows, and returns whether the climb got anywhere.
    /// `criterion_for` makes the criterion for up to so many locations.
    pub fn train<C: Criterion>(
        &self,
        run: &Run,
        training: &Units,
        placed: &mut [Placed],
        criterion_for: impl Fn(usize) -> Result<C> + Sync,
    ) -> Result<bool> {
        let isa = run.isa;
        let workspace = |count| {
            let sides = self.variables.iter().map(|v| Side::new(v.rows, &training.rows, count));
            Ok((try_collected(sides)?, criterion_for(count)?))
        };
        let (mut sides, mut criterion) = workspace(self.count)?;
        let medians = placed.iter().map(|placed| placed.bandwidth);
        let leashes = collected(sides.iter_mut().zip(medians).map(|(s, m)| s.leash(isa, m)))?;
        self.start(run, (&mut sides, &mut criterion), || workspace(1), placed)?;

        let caution = C::CAUTION / training.rows.len() as f64;
        let mut point = filled(sides.iter().map(|side| side.gradient.len()).sum(), 0.0)?;
        let progressed = lbfgs::maximise(run, &mut point, |point, gradient| {
            move_to(isa, point, placed, &mut sides);
            let value = differentiate(isa, &mut criterion, &mut sides)?;
            let straying = self.restrain(isa, &mut sides, &leashes, value);
            self.write_gradient(point, placed, &sides, gradient);
            let damping = libm::exp(-caution * dot(point, point) - straying);
            for (derivative, coordinate) in gradient.iter_mut().zip(point) {
                *derivative = damping * (*derivative - 2.0 * caution * coordinate * value);
            }
            Ok(value * damping)
        })?;
        move_to(isa, &point, placed, &mut sides);
        for (placed, side) in placed.iter_mut().zip(sides) {
            *placed = Placed { locations: side.locations, bandwidth: side.bandwidth };
        }
        Ok(progressed)
    }

    /// The penalty for straying, whose gradient, times `value`, is taken from that of each side.
    fn restrain(&self, isa: Isa, sides: &mut [Side], leashes: &[Leash], value: f64) -> f64 {
        if !self.moves_locations() {
            return 0.0;
        }
        sides.iter_mut().zip(leashes).map(|(side, &leash)| side.restrain(isa, leash, value)).sum()
    }

    /// The sides' gradients in the coordinates of the climb. What is not trained gets 0.
    fn write_gradient(&self, point: &[f64], starts: &[Placed], sides: &[Side], out: &mut [f64]) {
        let moving = f64::from(self.moves_locations());
        let mut at = 0;
        for ((side, start), variable) in sides.iter().zip(starts).zip(self.variables) {
            let free = f64::from(self.trains_bandwidth(variable));
            let tanh = libm::tanh(point[at]);
            out[at] = side.gradient[0] * libm::log(BANDWIDTH_RANGE) * (1.0 - tanh * tanh) * free;
            for (out, derivative) in out[at + 1..].iter_mut().zip(&side.gradient[1..]) {
                *out = derivative * start.bandwidth * moving;
            }
            at += side.gradient.len();
        }
    }
}

/// Gives each side the locations and the bandwidth at `point`, and their kernel values.
fn move_to(isa: Isa, mut point: &[f64], starts: &[Placed], sides: &mut [Side]) {
    for (side, start) in sides.iter_mut().zip(starts) {
        let own;
        (own, point) = point.split_at(side.gradient.len());
        let cells = side.locations.data_mut().iter_mut().zip(start.locations.data());
        for ((cell, from), step) in cells.zip(&own[1..]) {
            *cell = from + (step * start.bandwidth) as f32;
        }
        let stretch = libm::exp(libm::log(BANDWIDTH_RANGE) * libm::tanh(own[0]));
        side.measure(isa, start.locations.rows);
        side.set_bandwidth(isa, start.bandwidth * stretch);
    }
}
