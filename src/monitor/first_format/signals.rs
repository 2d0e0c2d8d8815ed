//! From a row to its signals, and from their moving averages to a score.
//!
//! Signals lie in this order: one for each feature, one more for each column (its spread, or
//! whether its category is a known one), and one for each landmark. None is larger than [`BOUND`],
//! so one wild row cannot raise an alarm.

use crate::table::feature::Feature;
use bytemuck::{Pod, Zeroable};

pub(super) const LANDMARKS: usize = 16;
/// In standard deviations.
pub(super) const BOUND: f32 = 4.0;
/// The longest that the landmarks' signals get together. Unbounded, they would raise the alarm for
/// a large change before the column at fault could be named.
const JOINT_BOUND: f32 = 6.0;
/// The weight of the newest row in each moving average.
const WEIGHT: f32 = 0.04;
/// No moving average is taken to be steadier than this, so a rare category takes a few rows to count.
pub(super) const LEAST_DEVIATION: f32 = 0.1;
/// What each squared average must pass to add to the score. Without it, the noise of the many
/// signals that did not move would drown the one that did.
const ALLOWANCE: f32 = 3.0;

/// Smaller averages are 0, and kernel values stop at e to the least exponent. Both would otherwise
/// reach subnormal numbers, which are slow.
const LEAST_AVERAGE: f32 = 1e-12;
const LEAST_EXPONENT: f32 = -40.0;
/// Steps of Heron's square root, which takes 400 bytes less flash than the library's.
const HERON_STEPS: usize = 6;

/// Standardises one signal. The layout is part of the saved format.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Standard {
    pub centre: f32,
    pub factor: f32,
}

impl Standard {
    /// The moving average after one more row.
    #[inline(always)]
    pub fn advance(self, average: f32, signal: f32) -> f32 {
        let standardised = (signal - self.centre) * self.factor;
        let next = average + WEIGHT * (standardised - average);
        if next.abs() < LEAST_AVERAGE { 0.0 } else { next }
    }
}

/// What one moving average adds to the score.
#[inline(always)]
pub(super) fn evidence(average: f32) -> f32 {
    (average * average - ALLOWANCE).max(0.0)
}

#[derive(Clone, Copy)]
pub(crate) struct Signals<'a> {
    pub columns: usize,
    /// In the order of their columns.
    pub features: &'a [Feature],
    /// The kernel's 1/σ².
    pub precision: f32,
    /// A row of [`LANDMARKS`] numbers for each feature.
    pub landmarks: &'a [f32],
    /// The kernel values' means, and then the rows of the matrix that whitens them.
    pub whitening: &'a [f32],
}

impl Signals<'_> {
    pub const WHITENING_LEN: usize = LANDMARKS * (1 + LANDMARKS);

    /// The signals that belong to one column or another.
    pub fn of_columns(&self) -> usize {
        self.features.len() + self.columns
    }

    pub fn count(&self) -> usize {
        self.of_columns() + LANDMARKS
    }

    /// Turns the features of a row, at the start of `signals`, into all its signals.
    pub fn expand(&self, signals: &mut [f32]) {
        let (values, rest) = signals.split_at_mut(self.features.len());
        let (extras, joint) = rest.split_at_mut(self.columns);

        let (means, matrix) = self.whitening.split_at(LANDMARKS);
        let kernel = kernel_values(values, self.landmarks, self.precision);
        joint.fill(0.0);
        for ((value, mean), row) in kernel.iter().zip(means).zip(matrix.as_chunks::<LANDMARKS>().0)
        {
            joint.iter_mut().zip(row).for_each(|(sum, weight)| *sum += (value - mean) * weight);
        }
        let square: f32 = joint.iter().map(|value| value * value).sum();
        let length = (0..HERON_STEPS).fold(JOINT_BOUND, |root, _| 0.5 * (root + square / root));
        let shrink = (JOINT_BOUND / length).min(1.0);
        joint.iter_mut().for_each(|value| *value *= shrink);

        extras.fill(0.0);
        for (value, feature) in values.iter_mut().zip(self.features) {
            let extra = &mut extras[feature.column as usize];
            if feature.role == Feature::VALUE {
                *extra = 0.5 * *value * *value;
            } else {
                *value *= BOUND;
                // A column's centred indicators add up to 0, unless the level is a new one.
                *extra -= if feature.role == Feature::MISSING { 0.0 } else { *value };
            }
        }
        signals.iter_mut().for_each(|signal| *signal = signal.clamp(-BOUND, BOUND));
    }
}

/// The Gaussian kernel from a row to each landmark. Unlike the vector kernels, plain arithmetic gives
/// the same bits on every processor, so a device raises just the host's alarms; and it takes a tenth
/// of their flash.
fn kernel_values(row: &[f32], landmarks: &[f32], precision: f32) -> [f32; LANDMARKS] {
    let mut values = [0.0; LANDMARKS];
    for (cell, coordinates) in row.iter().zip(landmarks.as_chunks::<LANDMARKS>().0) {
        values.iter_mut().zip(coordinates).for_each(|(sum, at)| *sum += (cell - at) * (cell - at));
    }
    values
        .iter_mut()
        .for_each(|value| *value = libm::expf((-0.5 * precision * *value).max(LEAST_EXPONENT)));
    values
}
