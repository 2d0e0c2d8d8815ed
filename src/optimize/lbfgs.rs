//! Limited-memory BFGS (Nocedal 1980) with a backtracking line search. Its first step and its
//! stopping rule are relative, so neither depends on the scale of the objective.

use crate::error::Result;
use crate::numeric::linalg::dot;
use crate::runtime::buffer::{collected, filled, reserved};
use crate::runtime::workers::{Run, Stage};
use alloc::vec::Vec;

/// Steps that the curvature is estimated from.
const MEMORY: usize = 8;
const MOST_STEPS: usize = 100;
/// Stop when so many steps in a row each gain less than this share of the value. The value is a
/// noisy estimate of power, so smaller gains only fit the noise.
const SMALL_GAINS: usize = 3;
const SMALL_GAIN: f64 = 1e-3;
/// The longest move in one step, and that of a step with no curvature to go by. A move of 1 is
/// one bandwidth, past which the kernel values say nothing.
const LONGEST_STEP: f64 = 1.0;
const FIRST_STEP: f64 = 0.3;
/// Armijo's condition: a step must gain this share of what the gradient promises.
const SUFFICIENT_GAIN: f64 = 1e-4;
/// A step that does not is shortened by this factor, and tried so many times in all.
const BACKTRACK: f64 = 0.3;
const MOST_TRIES: usize = 8;

/// Climbs from `point`, and returns whether any step gained. `objective` writes its gradient.
pub(super) fn maximise(
    run: &Run,
    point: &mut [f64],
    mut objective: impl FnMut(&[f64], &mut [f64]) -> Result<f64>,
) -> Result<bool> {
    let zeros = || filled(point.len(), 0.0);
    let (mut gradient, mut trial, mut trial_gradient) = (zeros()?, zeros()?, zeros()?);
    let mut value = objective(point, &mut gradient)?;
    // Each step, and the fall in the gradient over it.
    let mut history: Vec<[Vec<f64>; 2]> = reserved(MEMORY)?;
    let mut small_gains = 0;
    for step in 0..MOST_STEPS {
        run.report(Stage::Training, step, MOST_STEPS)?;
        let direction = direction(&gradient, &history)?;
        let slope = dot(&direction, &gradient);
        let norm = libm::sqrt(dot(&direction, &direction));
        if !(slope > 0.0 && slope.is_finite()) {
            return Ok(step > 0);
        }
        let mut length =
            if history.is_empty() { FIRST_STEP / norm } else { (LONGEST_STEP / norm).min(1.0) };
        let mut tries = 0..MOST_TRIES;
        let gain = loop {
            if tries.next().is_none() {
                return Ok(step > 0);
            }
            trial
                .iter_mut()
                .zip(point.iter().zip(&direction))
                .for_each(|(t, (p, d))| *t = p + length * d);
            let gain = objective(&trial, &mut trial_gradient)? - value;
            if gain > SUFFICIENT_GAIN * length * slope && gain.is_finite() {
                break gain;
            }
            length *= BACKTRACK;
        };
        let moved = collected(direction.iter().map(|d| length * d))?;
        let fall = collected(gradient.iter().zip(&trial_gradient).map(|(old, new)| old - new))?;
        if dot(&moved, &fall) > 0.0 {
            history.truncate(MEMORY - 1);
            history.insert(0, [moved, fall]);
        }
        point.copy_from_slice(&trial);
        gradient.copy_from_slice(&trial_gradient);
        value += gain;
        small_gains = if gain < SMALL_GAIN * value.abs() { small_gains + 1 } else { 0 };
        if small_gains == SMALL_GAINS {
            break;
        }
    }
    Ok(true)
}

/// The two-loop recursion, over a history that is newest first.
fn direction(gradient: &[f64], history: &[[Vec<f64>; 2]]) -> Result<Vec<f64>> {
    let add = |to: &mut [f64], factor: f64, from: &[f64]| {
        to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
    };
    let mut direction = collected(gradient.iter().copied())?;
    let mut shares = [0.0; MEMORY];
    for ([moved, fall], share) in history.iter().zip(&mut shares) {
        *share = dot(moved, &direction) / dot(moved, fall);
        add(&mut direction, -*share, fall);
    }
    if let Some([moved, fall]) = history.first() {
        let scale = dot(moved, fall) / dot(fall, fall);
        direction.iter_mut().for_each(|d| *d *= scale);
    }
    for ([moved, fall], share) in history.iter().zip(shares).rev() {
        let back = dot(fall, &direction) / dot(moved, fall);
        add(&mut direction, share - back, moved);
    }
    Ok(direction)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::isa::Isa;

    #[test]
    fn finds_a_peak_at_any_scale_and_admits_a_flat_start() {
        let run = Run::plain(Isa::Portable);
        for scale in [1e-12, 1.0, 1e12, 0.0] {
            let mut point = [0.0, 0.0];
            let progressed = maximise(&run, &mut point, |p, gradient| {
                gradient
                    .copy_from_slice(&[-2.0 * scale * (p[0] - 2.0), -20.0 * scale * (p[1] + 1.0)]);
                Ok(scale * (1.0 - (p[0] - 2.0).powi(2) - 10.0 * (p[1] + 1.0).powi(2)))
            });
            assert_eq!(progressed.unwrap(), scale > 0.0);
            assert!(scale == 0.0 || (point[0] - 2.0).abs() + (point[1] + 1.0).abs() < 0.01);
        }
    }
}
