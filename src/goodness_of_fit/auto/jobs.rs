//! Which statistics a sample of some shape gets, shared out among threads.

use super::functions::{LOCATION, SKEW};
use super::landmarks::{self, Width};
use super::pairs::{self, BEND_COLUMNS, PAIR_COLUMNS, Wanted};
use super::{axes, coordinates, pilot::Pilot, scan::Scan, standard::Tested, whole_rows::RowSums};
use crate::Result;
use crate::design::units::Units;
use crate::numeric::matrix::Matrix;
use crate::runtime::workers::{Run, Stage, Tasks};
use alloc::vec::Vec;

/// The pilot takes at most one in so many rows, and of units.
const ROWS_PER_PILOT_ROW: usize = 3;
/// With fewer rows for each landmark, too few are left near it.
const ROWS_PER_LANDMARK: usize = 10;
/// Rough multiply-adds in a job.
const COST_PER_CELL: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// A fitted model has the sample's own means and correlations, so those say nothing.
    is_fitted: bool,
    pairs: Wanted,
    axes: bool,
    landmarks: bool,
}

impl Plan {
    pub fn new(units: &Units, columns: usize, is_fitted: bool) -> Self {
        let count = units.count();
        let pairs = Wanted {
            correlations: (2..=PAIR_COLUMNS).contains(&columns) && !is_fitted,
            bends: (2..=BEND_COLUMNS).contains(&columns),
        };
        let has_pilot = count >= ROWS_PER_PILOT_ROW * axes::fewest_pilot_rows(columns);
        let axes = has_pilot && (2..=axes::MOST_COLUMNS).contains(&columns);
        Self { is_fitted, pairs, axes, landmarks: count >= ROWS_PER_LANDMARK * landmarks::FEWEST }
    }
}

/// The places of the jobs in [`Scans::all`].
pub(super) const PAIRS: usize = 0;
pub(super) const COLUMNS: usize = 1;
pub(super) const AXES: usize = 2;
const BROAD_LANDMARKS: usize = 3;
const FINE_LANDMARKS: usize = 4;
pub(super) const WHOLE_ROWS: usize = 5;
pub(super) const JOBS: usize = 6;

pub(super) struct Scans {
    pub all: Vec<Scan>,
    /// A column for each of the model's axes.
    pub axes: Option<Matrix>,
    /// How far each row strays.
    pub remoteness: Vec<f32>,
    pub is_reversed: bool,
}

pub(super) fn compute(run: &Run, tested: &Tested, plan: Plan) -> Result<Scans> {
    let data = tested.data;
    let fewest = if plan.axes { axes::fewest_pilot_rows(data.rows.cols) } else { 0 };
    let pilot = Pilot::new(run, tested, fewest)?;
    let axes = plan.axes.then(|| axes::find(data, &pilot)).transpose()?;
    let sums = RowSums::new(run, tested)?;
    let first_lane = if plan.is_fitted { SKEW } else { LOCATION };

    let cost = COST_PER_CELL.saturating_mul(data.rows.rows * data.rows.cols);
    let tasks = Tasks { stage: Stage::Resampling, count: JOBS, cost };
    let all = run.map(tasks, |run, job| match (job, &axes) {
        (PAIRS, _) => pairs::scan(run, tested, plan.pairs),
        (COLUMNS, _) => coordinates::columns(run, tested, first_lane),
        (AXES, Some(axes)) => axes::scan(run, tested, &pilot, axes, first_lane),
        (BROAD_LANDMARKS, _) if plan.landmarks && data.rows.cols <= landmarks::BROAD_COLUMNS => {
            landmarks::scan(run, tested, &pilot, Width::Broad)
        }
        (FINE_LANDMARKS, _) if plan.landmarks => landmarks::scan(run, tested, &pilot, Width::Fine),
        (WHOLE_ROWS, _) => sums.scan(run, tested, !plan.is_fitted),
        _ => Ok(Scan::default()),
    })?;
    Ok(Scans {
        all,
        axes,
        is_reversed: sums.is_reversed(data.rows.cols),
        remoteness: sums.remoteness,
    })
}
