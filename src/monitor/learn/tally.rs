//! What calibration keeps of the course of one series' signals and channels.

use crate::monitor::channels::*;
use crate::monitor::cycle::Cycle;
use crate::monitor::series::Series;
use crate::monitor::track::Track;
use bytemuck::{Pod, Zeroable};

/// The largest errors that are kept on each side.
pub(super) const PEAKS: usize = 4;
/// Means are of about the last this many rows, past which f32 could not take in another.
const LONGEST_MEAN: f32 = 262_144.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Moments {
    pub rows: f32,
    pub variance: f32,
    /// The mean cube.
    pub lean: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tally {
    pub signals: [Moments; SIGNALS],
    pub variances: [f32; COUNT],
    pub extremes: [Sides; COUNT],
    /// The largest errors below and above, from the largest down.
    pub peaks: [[f32; PEAKS]; 2],
    pub longest_gap: f32,
    pub longest_repeats: f32,
    pub least_swing: f32,
    pub range: [f32; 2],
}

impl Tally {
    pub fn new() -> Self {
        Self { least_swing: NEVER, range: [NEVER, -NEVER], ..Self::zeroed() }
    }

    /// Runs the series over one value. Each signal's centre is its mean so far, so its channels
    /// never gain from knowing the rows that are yet to come.
    pub fn take(
        &mut self,
        series: &mut Series,
        track: &mut Track,
        value: f32,
        mut cycle: Option<Cycle>,
    ) {
        let signals = track.measure(series, value, cycle.as_mut(), false).signals;
        let mut weights = [0.0; SIGNALS];
        for (signal, moments) in self.signals.iter_mut().enumerate() {
            if !signals[signal].is_nan() {
                moments.rows += 1.0;
                let weight = 1.0 / smaller(moments.rows, LONGEST_MEAN);
                if signal != JUMP {
                    blend(&mut track.centres[signal], signals[signal], weight);
                }
                let distance = signals[signal] - track.centres[signal];
                blend(&mut moments.variance, distance * distance, weight);
                blend(&mut moments.lean, distance * distance * distance, weight);
                weights[signal] = weight;
            }
        }
        series.norms.centres = track.centres;
        track.absorb(&signals);
        for (index, &average) in track.averages.iter().enumerate() {
            blend(&mut self.variances[index], average * average, weights[CHANNELS[index].signal]);
            let extreme = &mut self.extremes[index][side(average)];
            *extreme = larger(*extreme, average.abs());
        }

        let error = track.averages[LATEST_ERROR];
        let mut size = error.abs();
        for peak in &mut self.peaks[side(error)] {
            if size > *peak {
                core::mem::swap(peak, &mut size);
            }
        }
        self.longest_gap = larger(self.longest_gap, track.health.gap);
        self.longest_repeats = larger(self.longest_repeats, track.health.repeats);
        let swing = cycle.and_then(|cycle| cycle.swing());
        self.least_swing = smaller(self.least_swing, swing.unwrap_or(NEVER));
        let in_units = series.shape.in_units(value);
        self.range = [smaller(self.range[0], in_units), larger(self.range[1], in_units)];
    }
}
