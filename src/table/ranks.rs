//! Pooled ranks of each feature, and the functions of rank that the statistics use.

use crate::error::Result;
use crate::numeric::lanes::LANES;
use crate::numeric::matrix::{Line, Matrix};
use crate::numeric::order::{indexed_key, sort_by_high_half};
use crate::numeric::{tails::normal_quantile, view::View};
use crate::runtime::buffer::{collected, filled};
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;
use core::ops::Range;

/// Ranks are rounded to this many grades, so that their table stays in the cache.
const GRADES: usize = 4096;

/// The lanes of a grade's functions.
pub(crate) const SCORE: usize = 0;
pub(crate) const SQUARED_SCORE: usize = 1;
pub(crate) const TAILS: Range<usize> = 2..4;
/// Free for the feature's own value.
pub(crate) const VALUE: usize = 4;
/// cos(πku) for k = 1, 2, …, where u is the rank's share: Neyman's smooth test, in the cosine basis.
pub(crate) const WAVES: Range<usize> = 5..LANES;
/// The normal score where a tail begins, which leaves it about a tenth of the rows.
const TAIL_START: f32 = 1.3;

pub(crate) struct Ranks {
    /// For each feature, each row's grade. Tied rows share their middle rank.
    pub grades: Vec<Vec<u16>>,
    pub functions: Vec<Line>,
    scores: Vec<f32>,
}

impl Ranks {
    pub fn new(run: &Run, rows: View) -> Result<Self> {
        let count = grade_count(rows.rows);
        let tasks = Tasks { stage: Stage::Preparing, count: rows.cols, cost: 500 * rows.rows };
        let grades = run.map(tasks, |_, column| grades_of(rows.col_range(column, 1), |_| true))?;
        let functions = collected((0..count).map(|grade| functions_at(share_of(grade, count))))?;
        Ok(Self {
            grades,
            scores: collected(functions.iter().map(|line| line.0[SCORE]))?,
            functions,
        })
    }

    /// Writes the normal scores of some rows.
    pub fn scores(&self, rows: &[u32], out: &mut Matrix) {
        self.write(0..out.cols, rows, out, |grade| self.scores[usize::from(grade)]);
    }

    /// Writes ranks from −1 to 1.
    pub fn shares(&self, rows: &[u32], out: &mut Matrix) {
        let step = 2.0 / self.scores.len() as f32;
        self.write(0..out.cols, rows, out, |grade| f32::from(grade) * step - 1.0);
    }

    pub fn write(
        &self,
        features: impl Iterator<Item = usize>,
        rows: &[u32],
        out: &mut Matrix,
        value: impl Fn(u16) -> f32,
    ) {
        let (stride, data) = (out.stride, out.data_mut());
        for (column, feature) in features.enumerate() {
            let grades = &self.grades[feature];
            for (at, &row) in rows.iter().enumerate() {
                data[at * stride + column] = value(grades[row as usize]);
            }
        }
    }
}

/// The grades that so many rows have.
pub(crate) fn grade_count(rows: usize) -> usize {
    GRADES.min(2 * rows - 1)
}

/// The share of the rows below one of `count` grades.
pub(crate) fn share_of(grade: usize, count: usize) -> f64 {
    (grade + 1) as f64 / (count + 1) as f64
}

/// Each cell's middle rank among its ties, rounded down to a grade. A row that is not `ranked` gets
/// the grade after the last.
pub(crate) fn grades_of(column: View, ranked: impl Fn(usize) -> bool) -> Result<Vec<u16>> {
    let key = |row: usize| indexed_key((row, column.row(row)[0]));
    let mut keys = collected((0..column.rows).filter(|&row| ranked(row)).map(key))?;
    sort_by_high_half(&mut keys)?;
    let count = grade_count(column.rows);
    // Middle ranks are multiples of a half, so there are 2n − 1 of them.
    let grades_per_half_rank = count as f64 / (2.0 * keys.len() as f64 - 1.0);
    let (mut grades, mut below) = (filled(column.rows, count as u16)?, 0);
    for tied in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        let half_ranks = (2 * below + tied.len()) as f64 - 0.5;
        let grade = (half_ranks * grades_per_half_rank) as u16;
        tied.iter().for_each(|&key| grades[key as u32 as usize] = grade);
        below += tied.len();
    }
    Ok(grades)
}

/// How far a normal score lies in the upper tail, and in the lower.
pub(crate) fn tails_at(score: f32) -> [f32; 2] {
    [(score - TAIL_START).max(0.0), (-score - TAIL_START).max(0.0)]
}

/// cos(πku) for k = 1, 2, …, by Chebyshev's recurrence.
pub(crate) fn waves_at(share: f64) -> impl Iterator<Item = f32> {
    let first = libm::cosf(core::f32::consts::PI * share as f32);
    let next = move |&(before, wave): &(f32, f32)| Some((wave, 2.0 * first * wave - before));
    core::iter::successors(Some((1.0, first)), next).map(|(_, wave)| wave)
}

fn functions_at(share: f64) -> Line {
    let (mut line, score) = ([0.0; LANES], normal_quantile(share) as f32);
    (line[SCORE], line[SQUARED_SCORE]) = (score, score * score);
    line[TAILS].copy_from_slice(&tails_at(score));
    line[WAVES].iter_mut().zip(waves_at(share)).for_each(|(lane, wave)| *lane = wave);
    Line(line)
}
