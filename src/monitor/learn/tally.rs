//! What calibration keeps of the course of one series' signals and channels.

use crate::monitor::channels::*;
use crate::monitor::cycle::Cycle;
use crate::monitor::series::Series;
use crate::monitor::track::{Reading, Track};
use bytemuck::{Pod, Zeroable};

/// The errors past this many usual ones are the tail. A normal one holds 0.6% of them on each side.
pub(super) const TAIL: f32 = 2.5;
/// No error counts as more than this many times that, so that an error code is not a heavy tail.
const WILDEST: f32 = 10.0;
/// Large errors come in bursts, so only the largest of each run of this many rows counts.
const BURST_ROWS: f32 = 16.0;
/// Means are of about the last this many rows, past which f32 could not take in another.
const LONGEST_MEAN: f32 = 262_144.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Moments {
    pub rows: f32,
    pub variance: f32,
    /// The mean third and fourth powers, for a signal that is bounded.
    pub third: f32,
    pub fourth: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tail {
    pub count: f32,
    /// The mean logarithm of the errors' ratios to [`TAIL`], which is Hill's estimate of the tail index.
    pub index: f32,
    /// The largest error, and the next.
    pub peaks: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Runs {
    /// The longest that has ended, and the next.
    pub longest: [f32; 2],
    present: f32,
}

impl Runs {
    fn note(&mut self, length: f32) {
        if length < self.present {
            rank(&mut self.longest, self.present);
        }
        self.present = length;
    }
}

/// Keeps the two largest sizes, in order.
fn rank([first, second]: &mut [f32; 2], size: f32) {
    (*first, *second) = (larger(*first, size), larger(*second, smaller(*first, size)));
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tally {
    pub signals: [Moments; SIGNALS],
    pub variances: [f32; COUNT],
    pub extremes: [Sides; COUNT],
    /// Below and above.
    pub tails: [Tail; 2],
    /// The largest in the present few rows.
    burst: Sides,
    burst_rows: f32,
    pub gaps: Runs,
    pub repeats: Runs,
    pub least_swing: f32,
    pub range: [f32; 2],
}

impl Tally {
    pub fn new() -> Self {
        Self { least_swing: NEVER, range: [NEVER, -NEVER], ..Self::zeroed() }
    }

    /// Counts the burst and the runs that the reference ends in.
    pub fn conclude(&mut self) {
        self.end_burst();
        self.gaps.note(0.0);
        self.repeats.note(0.0);
    }

    fn end_burst(&mut self) {
        for (tail, size) in self.tails.iter_mut().zip(core::mem::take(&mut self.burst)) {
            rank(&mut tail.peaks, size);
        }
        self.burst_rows = 0.0;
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
        let mut reading = Reading::default();
        track.measure(series, value, cycle.as_mut(), false, &mut reading);
        let signals = reading.signals;
        let mut weights = [0.0; SIGNALS];
        for (signal, moments) in self.signals.iter_mut().enumerate() {
            if !signals[signal].is_nan() {
                moments.rows += 1.0;
                let weight = 1.0 / smaller(moments.rows, LONGEST_MEAN);
                if signal != JUMP {
                    blend(&mut track.centres[signal], signals[signal], weight);
                }
                let distance = signals[signal] - track.centres[signal];
                let square = distance * distance;
                blend(&mut moments.variance, square, weight);
                if signal > LEVEL {
                    blend(&mut moments.third, square * distance, weight);
                    blend(&mut moments.fourth, square * square, weight);
                }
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
        self.burst[side(error)] = larger(self.burst[side(error)], error.abs());
        if error.abs() > TAIL {
            let tail = &mut self.tails[side(error)];
            tail.count += 1.0;
            let ratio = smaller(error.abs() / TAIL, WILDEST);
            blend(&mut tail.index, libm::logf(ratio), 1.0 / smaller(tail.count, LONGEST_MEAN));
        }
        self.burst_rows += 1.0;
        if self.burst_rows >= BURST_ROWS {
            self.end_burst();
        }
        self.gaps.note(track.health.gap);
        self.repeats.note(track.health.repeats);
        let swing = cycle.and_then(|cycle| cycle.swing());
        self.least_swing = smaller(self.least_swing, swing.unwrap_or(NEVER));
        let in_units = series.shape.in_units(value);
        self.range = [smaller(self.range[0], in_units), larger(self.range[1], in_units)];
    }
}
