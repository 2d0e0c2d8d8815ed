//! What is worked out from one variable alone: its ranks, components and landmarks. None of it knows
//! which rows of the other variable these go with, so permuting those is exact.

use super::terms::{Function, Term, WAVES};
use super::weights;
use crate::Result;
use crate::design::units::Units;
use crate::kernel::landmarks::{self, Landmarks};
use crate::kernel::principal::Components;
use crate::numeric::{lanes::dot, matrix::Matrix, tails::normal_quantile, view::View};
use crate::runtime::buffer::{collected, filled, push};
use crate::runtime::random::Purpose;
use crate::runtime::workers::{Run, Stage, Tasks};
use crate::table::encoding::{Encoding, Reading};
use crate::table::feature::Feature;
use crate::table::ranks::{grade_count, grades_of, share_of, tails_at, waves_at};
use alloc::vec::Vec;

/// Rows from which components and landmarks are found.
pub(super) const PILOT_ROWS: usize = 512;
/// The bandwidths of the landmarks.
pub(super) const BANDS: [f32; 2] = [landmarks::BROAD, landmarks::FINE];
/// The landmarks of several features, and of one, which a few cover.
pub(super) const LANDMARKS: usize = 32;
const LANDMARKS_ON_A_LINE: usize = 8;
/// A sign is whole past this score, since the median of a few rows is only roughly known.
const WHOLE_SIGN: f32 = 0.4;
/// An indicator with a smaller share of the rows is too rare to show in a product.
const RAREST_FACTOR: f64 = 0.1;

/// Values are even if no rank's share strays by more than this over √rows, as 99% of uniform samples.
const EVEN_STRAYING: f32 = 1.63;
/// With fewer rows a bell curve would pass for even, and with more, ranks stray too little to matter.
const EVENED_ROWS: core::ops::Range<usize> = 64..50_000;

/// The rows of [`Grading::table`].
const FUNCTIONS: usize = 6 + WAVES + WAVES / 2;

fn row_of(function: Function) -> usize {
    match function {
        Function::Score => 0,
        Function::Square => 1,
        Function::Sign => 2,
        Function::Tail(side) => 3 + usize::from(side),
        Function::Value | Function::Step => 5,
        Function::Wave(frequency) => 5 + usize::from(frequency),
        Function::Ripple(frequency) => 5 + WAVES + usize::from(frequency / 2),
    }
}

/// Each ripple at a share of the rows, by Chebyshev's recurrence.
fn ripples_at(share: f64) -> impl Iterator<Item = (Function, f32)> {
    let (sine, cosine) = libm::sincosf(core::f32::consts::TAU * share as f32);
    let next = move |&(before, ripple): &(f32, f32)| Some((ripple, 2.0 * cosine * ripple - before));
    let ripples = core::iter::successors(Some((0.0, sine)), next).map(|(_, ripple)| ripple);
    (2..=WAVES as u8).step_by(2).map(Function::Ripple).zip(ripples)
}

/// Grades evenly spread values, such as times and angles, by their place in their range. Ranks stray
/// from that by chance, which would put a fast wave out of step.
fn even_out(column: View, grades: &mut [u16], missing: u16) {
    let ranked = || (0..column.rows).filter(|&row| grades[row] != missing);
    let cell = |row: usize| column.row(row)[0];
    let by_cell = |&a: &usize, &b: &usize| cell(a).total_cmp(&cell(b));
    let (Some(low), Some(high)) = (ranked().min_by(by_cell), ranked().max_by(by_cell)) else {
        return;
    };
    let (origin, slope) =
        (f32::from(grades[low]), f32::from(grades[high] - grades[low]) / (cell(high) - cell(low)));
    let placed = |row: usize| origin + slope * (cell(row) - cell(low));
    let straying = EVEN_STRAYING * f32::from(missing) / libm::sqrtf(column.rows as f32);
    if ranked().all(|row| (placed(row) - f32::from(grades[row])).abs() <= straying) {
        for (row, grade) in grades.iter_mut().enumerate().filter(|at| *at.1 != missing) {
            *grade = ((placed(row) + 0.5) as u16).min(missing - 1);
        }
    }
}

/// The functions of rank, which both variables share.
pub(super) struct Grading {
    /// A row for each function, and a column for each grade. The last is that of a missing cell.
    table: Matrix,
}

impl Grading {
    pub fn new(rows: usize) -> Result<Self> {
        let count = grade_count(rows);
        let mut table = Matrix::zeros(FUNCTIONS, count + 1)?;
        for grade in 0..count {
            let share = share_of(grade, count);
            let score = normal_quantile(share) as f32;
            let [upper, lower] = tails_at(score);
            let others = [
                (Function::Score, score),
                (Function::Square, score * score),
                (Function::Sign, (score / WHOLE_SIGN).clamp(-1.0, 1.0)),
                (Function::Tail(0), upper),
                (Function::Tail(1), lower),
            ];
            let waves = (1..=WAVES as u8).map(Function::Wave).zip(waves_at(share));
            for (function, value) in others.into_iter().chain(waves).chain(ripples_at(share)) {
                table.row_mut(row_of(function))[grade] = value;
            }
        }
        Ok(Self { table })
    }

    /// A function's value at each grade.
    pub fn values(&self, function: Function) -> &[f32] {
        self.table.row(row_of(function))
    }

    /// The grade of a missing cell.
    pub fn missing(&self) -> u16 {
        (self.table.cols - 1) as u16
    }
}

/// One prepared column, ranked.
pub(super) struct Graded {
    /// Its place among the prepared columns.
    pub place: usize,
    pub feature: Feature,
    pub grades: Vec<u16>,
    /// Each function's mean over the cells that are not missing. Those that are take this value, so
    /// that they count for nothing, and their indicator alone tells of them.
    means: [f32; FUNCTIONS],
    /// With only two values, all its functions are the same.
    pub is_binary: bool,
    /// Its weight beforehand, against 1 for a numeric column.
    pub prior: f32,
    /// Whether it is a level of a column that has several more.
    pub is_one_of_many: bool,
}

impl Graded {
    fn new(
        run: &Run,
        grading: &Grading,
        rows: View,
        encoding: &Encoding,
        place: usize,
    ) -> Result<Self> {
        let feature = encoding.features[place];
        let is_gap = |other: &Feature| other.role == Feature::MISSING;
        let later = encoding.features.iter().enumerate().skip(place + 1);
        let mut siblings = later.take_while(|(_, other)| other.column == feature.column);
        let gaps = siblings.find(|(_, other)| is_gap(other)).map(|(gaps, _)| gaps);
        let is_present = |row: usize| gaps.is_none_or(|gaps| rows.row(row)[gaps] <= 0.0);
        let mut grades = grades_of(rows.col_range(place, 1), is_present)?;
        if EVENED_ROWS.contains(&rows.rows) {
            even_out(rows.col_range(place, 1), &mut grades, grading.missing());
        }

        let (mut counts, mut total) = (filled(grading.table.stride, 0u32)?, 0.0);
        for (row, &grade) in grades.iter().enumerate().filter(|at| *at.1 != grading.missing()) {
            counts[usize::from(grade)] += 1;
            total += f64::from(rows.row(row)[place]);
        }
        let present = f64::from(counts.iter().sum::<u32>().max(1));
        let shares = collected(counts.iter().map(|&count| (f64::from(count) / present) as f32))?;
        let mean = |row| dot(run.isa, grading.table.padded_row(row), &shares) as f32;
        let mut means = core::array::from_fn(mean);
        means[row_of(Function::Value)] = (total / present) as f32;

        let reading = encoding.columns[feature.column as usize].reading;
        let has_many = matches!(reading, Reading::Categorical { levels } if levels > 2);
        let is_one_of_many = has_many && !is_gap(&feature);
        let prior = match (is_gap(&feature), is_one_of_many) {
            (true, _) => weights::OF_GAPS,
            (_, true) => weights::of_level(feature.centre as f32),
            _ => 1.0,
        };
        let is_binary = counts.iter().filter(|&&count| count > 0).count() <= 2;
        Ok(Self { place, feature, grades, means, is_binary, prior, is_one_of_many })
    }

    pub fn mean(&self, function: Function) -> f32 {
        self.means[row_of(function)]
    }

    fn is_factor(&self) -> bool {
        let share = self.feature.centre;
        self.feature.role == Feature::VALUE || share.min(1.0 - share) >= RAREST_FACTOR
    }
}

/// The row before each in a series, or nothing if its steps must not be used. Rows repeat in a Metropolis
/// chain, whose coordinates can step together even where they are independent. A step has no one stratum
/// or weight.
pub(super) fn previous_rows(units: &Units) -> Result<Vec<u32>> {
    if units.ordered().is_none() || units.grouped() || !units.layout.is_empty() {
        return Ok(Vec::new());
    }
    let mut previous = filled(units.rows.len(), units.rows[0])?;
    units.rows.windows(2).for_each(|pair| previous[pair[1] as usize] = pair[0]);
    Ok(previous)
}

pub(super) struct Variable<'a> {
    pub rows: View<'a>,
    pub grading: &'a Grading,
    /// All but the second level of a column with two, which says the same as the first.
    pub features: Vec<Graded>,
    /// The features that enter products and totals.
    pub factors: Vec<u32>,
    /// The row before each, if the rows have steps. The first comes after itself.
    pub previous: &'a [u32],
    pub components: Option<Components>,
    pub landmarks: Option<Landmarks>,
}

impl<'a> Variable<'a> {
    pub fn new(
        run: &Run,
        side: usize,
        rows: View<'a>,
        encoding: &Encoding,
        grading: &'a Grading,
        previous: &'a [u32],
    ) -> Result<Self> {
        let mut places = Vec::new();
        for (place, feature) in encoding.features.iter().enumerate() {
            let reading = encoding.columns[feature.column as usize].reading;
            let is_second = reading == Reading::Categorical { levels: 2 }
                && feature.role != Feature::MISSING
                && place > 0
                && encoding.features[place - 1].column == feature.column;
            if !is_second {
                push(&mut places, place)?;
            }
        }
        let tasks = Tasks { stage: Stage::Preparing, count: places.len(), cost: 500 * rows.rows };
        let features =
            run.map(tasks, |run, at| Graded::new(run, grading, rows, encoding, places[at]))?;
        let factors =
            collected((0..features.len() as u32).filter(|&at| features[at as usize].is_factor()))?;

        // Each side draws its own rows. A landmark that both had would stand out in the observed pairing.
        let mut stream = run.stream(Purpose::Landmarks, 2 + side);
        let mut chosen = stream.subset(rows.rows, PILOT_ROWS)?;
        stream.shuffle(&mut chosen);
        let pilot = Matrix::gathered(rows, &chosen)?;
        let count = if features.len() > 1 { LANDMARKS } else { LANDMARKS_ON_A_LINE };
        let mut squares = Matrix::zeros(pilot.rows, count.min(pilot.rows))?;
        let landmarks = (pilot.rows >= landmarks::FEWEST_ROWS)
            .then(|| Landmarks::new(run, pilot.view(), BANDS.into_iter(), &mut squares))
            .transpose()?;
        let components = Components::exist(pilot.rows, features.len())
            .then(|| Components::new(run, pilot))
            .transpose()?;
        Ok(Self { rows, grading, features, factors, previous, components, landmarks })
    }

    pub fn feature(&self, index: u32) -> &Graded {
        &self.features[index as usize]
    }

    /// A term's weight beforehand, for the feature that it is of.
    pub fn prior(&self, term: Term) -> f32 {
        if let Term::Single(feature, _) = term { self.feature(feature).prior } else { 1.0 }
    }

    /// The factors in a product of signs.
    pub fn signed(&self, bits: u16) -> impl Iterator<Item = u32> {
        (0..u16::BITS as usize).filter(move |bit| bits >> bit & 1 == 1).map(|bit| self.factors[bit])
    }

    /// A feature's step to a row, or 0 if either cell is missing.
    pub fn step(&self, feature: u32, row: u32) -> f32 {
        let feature = self.feature(feature);
        let rows = [row as usize, self.previous[row as usize] as usize];
        let [now, before] = rows.map(|row| self.rows.row(row)[feature.place]);
        if rows.iter().any(|&row| feature.grades[row] == self.grading.missing()) {
            0.0
        } else {
            now - before
        }
    }

    /// A function of a feature at one row, less its mean.
    pub fn centred(&self, feature: u32, function: Function, row: u32) -> f32 {
        let feature = self.feature(feature);
        let grade = feature.grades[row as usize];
        let value = self.grading.values(function)[usize::from(grade)] - feature.mean(function);
        if grade == self.grading.missing() { 0.0 } else { value }
    }
}
